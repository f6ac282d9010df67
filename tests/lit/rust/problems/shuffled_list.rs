// Adds up a ring whose nodes lie in one pool, and are linked in shuffled order.
// RUN: %rustc -O %s -o %t && %run %t && memprof report findings %t.out | FileCheck %s
// CHECK: 1. Pointer chasing
const NODES: usize = 150_000;

struct Node {
    next: usize,
    value: u64,
}

fn sum_list(nodes: &[Node], least: u64) -> u64 {
    let (mut sum, mut at) = (0, 0);
    loop {
        // CHECK: shuffled_list.rs:[[@LINE+1]] in test::sum_list
        let Node { next, value } = nodes[at];
        // CHECK-NEXT: data node_pool{{.*}} 2.3 MiB
        if value >= least {
            sum += value;
        }
        at = next;
        if at == 0 {
            return sum;
        }
    }
}

fn main() {
    let mut node_pool = Vec::with_capacity(NODES);
    node_pool.extend((0..NODES).map(|i| Node { next: i, value: i as u64 % 1000 }));
    let mut state = 1u64;
    for i in (1..NODES).rev() {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        let other = (state >> 33) as usize % i;
        (node_pool[i].next, node_pool[other].next) = (node_pool[other].next, node_pool[i].next);
    }
    let total: u64 = (0..4).map(|pass| sum_list(&node_pool, pass * 100)).sum();
    println!("total {total}");
}
