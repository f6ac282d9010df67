// Panics end as they would without memprof, and leave a profile.
// RUN: %rustc -O %s -o %t
// RUN: (%run RUST_BACKTRACE=1 %t 2>&1; echo "status $?") | FileCheck %s --check-prefix=PANIC
// PANIC: caught: true, thread: true
// PANIC: the len is 3 but the index is 3
// PANIC: {{[0-9]+}}: {{.*}}Table{{.*}}::get
// PANIC: exited with status 101
// PANIC: status 101
// RUN: memprof report functions %t.out --match Table -f csv --columns name,calls | FileCheck %s
// CHECK: test::Table<u8>::get,3

// RUN: (%run %t overflow 2>&1; echo "status $?") | FileCheck %s --check-prefix=OVERFLOW
// OVERFLOW: has overflowed its stack
// OVERFLOW: status 134

// RUN: %rustc -O -Cpanic=abort %s -o %t && rm -r %t.out
// RUN: (%run %t; echo "status $?") | grep 'status 134' && test -e %t.out/profile.json
use std::hint::black_box;

struct Table<T>(Vec<T>);

impl<T: Copy> Table<T> {
    #[inline(never)]
    fn get(&self, index: usize) -> T {
        self.0[index]
    }
}

fn descend(depth: u64) -> u64 {
    if black_box(depth) == u64::MAX { 0 } else { black_box(descend(depth + 1)) + 1 }
}

fn main() {
    if std::env::args().len() > 1 {
        descend(0);
    }
    let table = Table(vec![1u8, 2, 3]);
    let caught = std::panic::catch_unwind(|| table.get(black_box(5))).is_err();
    let thread = std::thread::scope(|scope| scope.spawn(|| table.get(black_box(4))).join().is_err());
    println!("caught: {caught}, thread: {thread}");
    black_box(table.get(black_box(3)));
}
