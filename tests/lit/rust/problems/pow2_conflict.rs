// A vertical blur of an image whose rows are 4,096 bytes, so that all 16 taps lie in one set.
// RUN: %rustc -O %s -o %t && %run %t && memprof report findings %t.out | FileCheck %s
// CHECK: 1. Lines that compete
const WIDTH: usize = 1024;
const HEIGHT: usize = 128;

fn brightest_blurred(image: &[[f32; WIDTH]], weights: &[f32]) -> f32 {
    let mut brightest = 0.0f32;
    for y in 0..=HEIGHT - weights.len() {
        for x in 0..WIDTH {
            let mut blurred = 0.0;
            for (t, weight) in weights.iter().enumerate() {
                // CHECK: pow2_conflict.rs:[[@LINE+1]] in test::brightest_blurred
                blurred += weight * image[y + t][x];
                // CHECK-NEXT: data image, 512.0 KiB
                // CHECK: from 4,096 B to 4,160 B
            }
            brightest = brightest.max(blurred);
        }
    }
    brightest
}

fn main() {
    let taps = std::hint::black_box(16);
    let weights: Vec<f32> = (0..taps).map(|t| (t + 1).min(taps - t) as f32).collect();
    let mut image = vec![[0.0; WIDTH]; HEIGHT];
    for (y, row) in image.iter_mut().enumerate() {
        for (x, pixel) in row.iter_mut().enumerate() {
            *pixel = ((x * 31 + y * y * 17) % 251) as f32;
        }
    }
    println!("brightest {}", brightest_blurred(&image, &weights));
}
