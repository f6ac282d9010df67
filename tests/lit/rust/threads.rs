// Spawning, joining, scopes and barriers keep threads apart: neighbours that take turns share nothing.
// RUN: %rustc -O %s -o %t && %run MEMPROF_ANALYSES=sharing %t
// RUN: memprof report sharing %t.out -f csv --columns object \
// RUN:   | FileCheck %s --implicit-check-not=APART
// CHECK: TOGETHER
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::Barrier;
use std::thread;

#[repr(align(64))]
struct Pair([AtomicU64; 2]);

const NEW: Pair = Pair([AtomicU64::new(0), AtomicU64::new(0)]);
static APART_BY_JOIN: Pair = NEW;
static APART_BY_SCOPE: Pair = NEW;
static APART_BY_BARRIER: Pair = NEW;
static TOGETHER: Pair = NEW;

fn count(pair: &Pair, side: usize) {
    for _ in 0..1000 {
        pair.0[side].fetch_add(1, Relaxed);
    }
}

fn main() {
    count(&APART_BY_JOIN, 0);
    thread::spawn(|| count(&APART_BY_JOIN, 1)).join().unwrap();
    count(&APART_BY_JOIN, 0);

    let barrier = Barrier::new(2);
    count(&APART_BY_SCOPE, 0);
    thread::scope(|scope| {
        scope.spawn(|| {
            count(&APART_BY_SCOPE, 1);
            count(&APART_BY_BARRIER, 1);
            barrier.wait();
            count(&TOGETHER, 1);
        });
        barrier.wait();
        count(&APART_BY_BARRIER, 0);
        count(&TOGETHER, 0);
    });
    count(&APART_BY_SCOPE, 0);
}
