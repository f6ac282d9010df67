// Loops over ranges and iterators lie at the user's lines and have verdicts, but no pragma.
// RUN: for level in 0 3; do %rustc -Copt-level=$level %s -o %t && %run MEMPROF_ANALYSES=deps %t \
// RUN:   && memprof report loops %t.out --match test::work --sort line --reverse --format csv \
// RUN:        --columns line,verdict,reduction,pragma,reason > %t.$level \
// RUN:   && FileCheck %s --implicit-check-not=omp --implicit-check-not=OpenMP < %t.$level \
// RUN:   || exit 1; done
// The source view counts what was written.
// RUN: memprof-rustc --edition 2021 --crate-name test --view=source -O %s -o %t && %run %t
// RUN: memprof report loops %t.out --match test::work --sort line --reverse --format csv \
// RUN:   --columns line,entries,iterations | FileCheck %s --check-prefix=TRIPS

#[inline(never)]
fn work(a: &mut [f64], b: &[f64]) -> f64 {
    let n = a.len();
    // CHECK: [[@LINE+2]],parallel,,,rayon
    // TRIPS: [[@LINE+1]],1,1000
    for i in 0..n {
        a[i] = 2.0 * b[i];
    }
    // CHECK: [[@LINE+2]],serial,,,"RAW on a at line [[@LINE+3]], distance 1
    // TRIPS: [[@LINE+1]],1,999
    for i in 1..n {
        a[i] += a[i - 1];
    }
    // CHECK: [[@LINE+1]],parallel,
    for i in (0..=n - 1).step_by(2) {
        a[i] = 1.0;
    }
    // CHECK: [[@LINE+2]],parallel,
    // TRIPS: [[@LINE+1]],1,10
    for row in a.chunks_mut(100) {
        // CHECK: [[@LINE+2]],parallel,
        // TRIPS: [[@LINE+1]],10,1000
        for (x, y) in row.iter_mut().zip(b) {
            *x += y;
        }
    }
    let mut count = 0u64;
    // CHECK: [[@LINE+1]],parallel-with-clauses,count,
    for (i, x) in a.iter().enumerate().rev() {
        if *x < 50.0 {
            continue;
        }
        count += i as u64;
    }
    let mut state = 1u64;
    // CHECK: [[@LINE+1]],serial,,,"state carries {{.*}} at line [[@LINE+2]]
    for x in a.iter_mut() {
        state = state.wrapping_mul(31).wrapping_add(7);
        *x += (state >> 60) as f64;
    }
    // CHECK: [[@LINE+1]],serial,
    for x in a.iter_mut().take_while(|x| **x < 1e5) {
        *x += 1.0;
    }
    // CHECK: [[@LINE+1]],parallel,
    a.iter_mut().for_each(|x| *x *= 0.5);
    // CHECK: [[@LINE+1]],parallel-with-clauses,the result,
    let dot: f64 = a.iter().zip(b).map(|(x, y)| x * y).sum();
    // CHECK: [[@LINE+1]],serial,,,"the result carries
    let horner = a.iter().fold(0.0, |value, x| value * 0.5 + x);
    dot + horner + count as f64
}

fn main() {
    let n = std::hint::black_box(1000);
    let b: Vec<f64> = (0..n).map(|i| i as f64).collect();
    println!("{}", work(&mut vec![0.0; n], &b));
}
