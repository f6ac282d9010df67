// Two threads throw darts at a quarter circle, and count their hits side by side.
// RUN: %rustc -O %s -o %t && %run %t && memprof report findings %t.out | FileCheck %s
// CHECK: 1. False sharing
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::thread;

const DARTS: u64 = 1_000_000;

fn throw_darts(seed: u64, hits: &AtomicU64) {
    let mut state = seed;
    for _ in 0..DARTS {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        let (x, y) = (state >> 48, (state >> 32) & 0xffff);
        if x * x + y * y < 1 << 32 {
            // CHECK: false_sharing.rs:[[@LINE+1]] in test::throw_darts
            hits.fetch_add(1, Relaxed);
            // CHECK-NEXT: data hit_counters, 16 B
            // CHECK: pad by 56 B, with #[repr(align(64))]
        }
    }
}

fn main() {
    let hit_counters: Vec<AtomicU64> = (0..2).map(|_| AtomicU64::new(0)).collect();
    thread::scope(|scope| {
        for (id, hits) in hit_counters.iter().enumerate() {
            scope.spawn(move || throw_darts(id as u64 + 1, hits));
        }
    });
    let hits: u64 = hit_counters.iter().map(|hits| hits.load(Relaxed)).sum();
    println!("pi is about {:.5}", 2.0 * hits as f64 / DARTS as f64);
}
