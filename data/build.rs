//! Rebuilds the crate when a file is added to, changed in or removed from `embedded/`.

fn main() {
    println!("cargo::rerun-if-changed=embedded");
}
