// Cargo compiles this and then runs it, as it does for many libraries.
fn main() {
    println!("cargo:rustc-env=PROTOCOL=1");
}
