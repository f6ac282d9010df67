static mut TOTALS: [u64; 100] = [0; 100];

fn main() {
    for i in 0..100 {
        unsafe { TOTALS[i] = shared::double(std::hint::black_box(i as u64)) };
    }
    println!("{} {} {}", env!("BUILT"), twice::twice!(21), unsafe { TOTALS[std::hint::black_box(99)] });
}
