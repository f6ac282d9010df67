// Scans the 64-byte headers of 8,192 buffers, each of which lies on a page of its own.
// RUN: %rustc -O %s -o %t && %run %t && memprof report findings %t.out | FileCheck %s
// CHECK: 1. More pages than the TLB
#![allow(dead_code)]

#[derive(Clone)]
#[repr(align(64))]
struct Buffer {
    signature: [u64; 8],
    payload: [u8; 4096],
}

fn count_matches(buffers: &[Buffer], key: u64) -> usize {
    let mut matches = 0;
    for buffer in buffers {
        // CHECK: tlb_stride.rs:[[@LINE+1]] in test::count_matches
        let folded = buffer.signature.iter().fold(0, |all, word| all ^ word);
        // CHECK-NEXT: data buffer_pool{{.*}} 32.5 MiB
        matches += usize::from(folded & key == key);
    }
    matches
}

fn main() {
    let mut buffer_pool = vec![Buffer { signature: [0; 8], payload: [0; 4096] }; 8192];
    for (i, buffer) in buffer_pool.iter_mut().enumerate() {
        buffer.signature = std::array::from_fn(|w| (i * 8 + w) as u64 * 2654435761);
    }
    let matches: usize = (0..200).map(|scan| count_matches(&buffer_pool, scan << 8)).sum();
    println!("matches {matches}");
}
