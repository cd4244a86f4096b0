//! The classical controllers of TargetGym.
//!
//! They know a task only through `tg-core`: its declared names, its parameters and its kernels.

#[cfg(feature = "mpc")]
pub mod estimator;
#[cfg(feature = "mpc")]
pub mod mpc;
#[cfg(feature = "pid")]
pub mod pid;
#[cfg(feature = "tune")]
pub mod tune;
