// Totals each sensor's readings in a table with a row for each sample, a column at a time.
// RUN: %rustc -O %s -o %t && %run %t && memprof report findings %t.out | FileCheck %s
// CHECK: 1. Loops in the wrong order
const SAMPLES: usize = 20000;
const SENSORS: usize = 72;

fn sum_sensors(readings: &[f64], totals: &mut [f64]) {
    for sensor in 0..SENSORS {
        for sample in 0..SAMPLES {
            // CHECK: column_walk.rs:[[@LINE+1]] in test::sum_sensors
            totals[sensor] += readings[sample * SENSORS + sensor];
            // CHECK-NEXT: data readings, 11.0 MiB
            // CHECK: fix swap the loops at lines [[@LINE-5]] and [[@LINE-4]]
        }
    }
}

fn main() {
    let readings: Vec<f64> = (0..SAMPLES * SENSORS).map(|i| (i % 101) as f64).collect();
    let mut totals = vec![0.0; SENSORS];
    for _ in 0..2 {
        sum_sensors(&readings, &mut totals);
    }
    println!("checksum {}", totals.iter().sum::<f64>());
}
