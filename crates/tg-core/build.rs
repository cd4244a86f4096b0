//! Chooses which vector kernels are compiled. Results are the same bits whichever are.

fn main() {
    println!("cargo::rustc-check-cfg=cfg(scalar_only, skip_avx512)");
    println!("cargo::rerun-if-env-changed=TG_SKIP_AVX512");
    // Without optimisation a vector kernel is slower than a scalar one and overflows the stack.
    if std::env::var("OPT_LEVEL").as_deref() == Ok("0") {
        println!("cargo::rustc-cfg=scalar_only");
    }
    if std::env::var_os("TG_SKIP_AVX512").is_some() {
        println!("cargo::rustc-cfg=skip_avx512");
    }
}
