// A program's own global allocator is called as often as before, and its blocks are seen.
// RUN: %rustc -O %s -o %t && %run MEMPROF_ANALYSES=heap %t | FileCheck %s --check-prefix=OUTPUT
// RUN: memprof report heap %t.out -f csv --columns object,blocks,allocated | FileCheck %s
// OUTPUT: 10 calls
// CHECK: row,10,1000
use std::alloc::{GlobalAlloc, Layout};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

const SLOT: usize = 4096;
#[repr(align(4096))]
struct Slots([u8; 64 * SLOT]);
static mut SLOTS: Slots = Slots([0; 64 * SLOT]);
static CALLS: AtomicUsize = AtomicUsize::new(0);

struct Bump;

unsafe impl GlobalAlloc for Bump {
    unsafe fn alloc(&self, _: Layout) -> *mut u8 {
        std::ptr::addr_of_mut!(SLOTS.0).cast::<u8>().add(SLOT * CALLS.fetch_add(1, Relaxed))
    }
    unsafe fn dealloc(&self, _: *mut u8, _: Layout) {}
}

#[global_allocator]
static ALLOCATOR: Bump = Bump;

fn main() {
    let before = CALLS.load(Relaxed);
    for _ in 0..10 {
        let row = vec![1u8; 100];
        std::hint::black_box(&row);
    }
    println!("{} calls", CALLS.load(Relaxed) - before);
}
