fn main() {
    println!("cargo:rustc-env=BUILT={}", shared::double(5));
}
