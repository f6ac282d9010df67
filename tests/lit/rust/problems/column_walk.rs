// Totals each sensor's readings in a table with a row for each sample, a column at a time.
const SAMPLES: usize = 20000;
const SENSORS: usize = 72;

fn sum_sensors(readings: &[f64], totals: &mut [f64]) {
    for sensor in 0..SENSORS {
        for sample in 0..SAMPLES {
            totals[sensor] += readings[sample * SENSORS + sensor]; // culprit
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
