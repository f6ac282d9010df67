#[inline(never)]
pub fn double(number: u64) -> u64 {
    2 * number
}
