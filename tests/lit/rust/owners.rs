// Each block is named after its owner, also if the compiled part of the library allocates it.
// RUN: for level in 0 3; do %rustc -Copt-level=$level %s -o %t && %run MEMPROF_ANALYSES=heap %t \
// RUN:   && memprof report heap %t.out --format csv --columns line,object,peak,at_end \
// RUN:   | FileCheck %s || exit 1; done
use std::collections::HashMap;
use std::hint::black_box;
use std::io::Read;
use std::sync::Arc;

struct Graph {
    edges: Vec<u32>,
    weights: Box<[f32]>,
    index: HashMap<u32, u32>,
}

impl Graph {
    #[inline(never)]
    fn new(n: usize) -> Graph {
        let mut list = Vec::with_capacity(n);
        list.push(1);
        Graph { edges: list, weights: vec![1.0; 2 * n].into_boxed_slice(), index: HashMap::new() }
    }

    #[inline(never)]
    fn add(&mut self) {
        // CHECK-DAG: [[@LINE+1]],self.index,{{[0-9]+}},0
        self.index.insert(1, 2);
    }
}

struct Node {
    _next: Option<Box<Node>>,
}

fn main() -> std::io::Result<()> {
    let n = black_box(1000);
    // CHECK-DAG: [[@LINE+1]],zeros,8000,0
    let zeros = vec![0u64; n];
    // CHECK-DAG: [[@LINE+1]],squares,4000,0
    let squares: Vec<u32> = (0..n as u32).map(|i| i * i).collect();
    // CHECK-DAG: [[@LINE+1]],boxed,512,0
    let boxed = Box::new([1u8; 512]);
    // Ten rows, and a Vec of 24 bytes for each.
    // CHECK-DAG: [[@LINE+1]],grid,10240,0
    let grid: Vec<Vec<u8>> = (0..10).map(|_| vec![1; n]).collect();
    // The Arc holds two counts and the Vec.
    // CHECK-DAG: [[@LINE+1]],shared,2040,0
    let shared = Arc::new(vec![3u16; n]);
    // CHECK-DAG: [[@LINE+2]],graph.edges,4000,0
    // CHECK-DAG: [[@LINE+1]],graph.weights,8000,0
    let mut graph = Graph::new(n);
    graph.add();
    let mut head = None;
    for _ in 0..100 {
        // CHECK-DAG: [[@LINE+1]],head,800,0
        head = Some(Box::new(Node { _next: head }));
    }
    // CHECK-DAG: [[@LINE+1]],text,1000,0
    let text = "x".repeat(n);
    // CHECK-DAG: [[@LINE+1]],copy,1000,0
    let copy = text.clone();
    // CHECK-DAG: [[@LINE+1]],loaded,{{[0-9]+}},0
    let loaded = std::fs::read("/proc/self/stat")?;
    let mut residual = String::new();
    let mut file = std::fs::File::open("/proc/self/stat")?;
    // CHECK-DAG: [[@LINE+1]],residual,{{[0-9]+}},0
    file.read_to_string(&mut residual)?;
    black_box((&zeros, &squares, &boxed, &grid, &shared, &graph.edges, &graph.weights));
    black_box((&head, &copy, &loaded, &residual));
    Ok(())
}
