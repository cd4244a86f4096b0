//! Fixed-step integrators over any [`Record`].

use crate::{Real, Record, Result, require};

/// RK4 damps a real decaying mode only while its rate times the step stays below this.
pub const RK4_STABILITY_LIMIT: f64 = 2.785;

/// Advances `x` by `substeps` classical Runge-Kutta steps, each of length `h`.
///
/// The stages are written out: as a loop, they would copy the coefficients for every block.
#[inline(always)]
pub fn rk4<S: Real, R: Record<S>>(
    x: &mut R,
    h: S,
    substeps: usize,
    mut rates: impl FnMut(&R) -> R,
) {
    for _ in 0..substeps {
        let mut sum = rates(x);
        let mut slope = rates(&moved(x, &sum, h * 0.5));
        add_scaled(&mut sum, &slope, S::from(2.0));
        slope = rates(&moved(x, &slope, h * 0.5));
        add_scaled(&mut sum, &slope, S::from(2.0));
        slope = rates(&moved(x, &slope, h));
        add_scaled(&mut sum, &slope, S::from(1.0));
        add_scaled(x, &sum, h * (1.0 / 6.0));
    }
}

/// `x + slope · h`.
#[inline(always)]
fn moved<S: Real, R: Record<S>>(x: &R, slope: &R, h: S) -> R {
    let mut moved = *x;
    add_scaled(&mut moved, slope, h);
    moved
}

/// Adds `slope · h` to `x`: one explicit Euler step.
#[inline(always)]
pub fn add_scaled<S: Real, R: Record<S>>(x: &mut R, slope: &R, h: S) {
    x.combine(
        slope,
        #[inline(always)]
        |value, slope| slope.mul_add(h, value),
    );
}

/// What one RK4 step multiplies a linear mode by, where `z` is its eigenvalue times the step.
#[inline(always)]
pub fn rk4_gain<S: Real>(z: S) -> S {
    z.polynomial([1.0, 1.0, 1.0 / 2.0, 1.0 / 6.0, 1.0 / 24.0])
}

/// Refuses `delta_t` if RK4 in `substeps` is unstable for a mode that decays at `fastest_rate`.
/// `mode` names that mode, and the parameters behind it, for the message.
pub fn require_stable(delta_t: f64, substeps: usize, fastest_rate: f64, mode: &str) -> Result<()> {
    let limit = RK4_STABILITY_LIMIT * substeps as f64 / fastest_rate;
    let problem = format_args!("= {delta_t} is unstable: {mode} needs a step below {limit:.4}");
    require(delta_t < limit, "delta_t", problem)
}
