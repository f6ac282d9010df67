// Each row of the product sweeps all 1.2 MiB of `right`, which is more than either cache holds.
// RUN: %rustc -O %s -o %t && %run %t && memprof report findings %t.out | FileCheck %s
// CHECK: 1. Data evicted before its reuse
const N: usize = 400;

struct Matrix {
    cells: Vec<f64>,
}

impl Matrix {
    fn new(cell: impl Fn(usize, usize) -> usize) -> Self {
        let cells = (0..N * N).map(|at| cell(at / N, at % N) as f64).collect();
        Matrix { cells }
    }
}

fn multiply(left: &Matrix, right: &Matrix, product: &mut Matrix) {
    for i in 0..N {
        for k in 0..N {
            for j in 0..N {
                // CHECK: untiled_matmul.rs:[[@LINE+1]] in test::multiply
                product.cells[i * N + j] += left.cells[i * N + k] * right.cells[k * N + j];
                // CHECK-NEXT: data right.cells, 1.2 MiB
            }
        }
    }
}

fn main() {
    let left = Matrix::new(|i, j| (i + 2 * j) % 7);
    let right = Matrix::new(|i, j| (3 * i + j) % 5);
    let mut product = Matrix::new(|_, _| 0);
    multiply(&left, &right, &mut product);
    println!("checksum {}", product.cells.iter().sum::<f64>());
}
