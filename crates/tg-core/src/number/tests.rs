use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;

const OPERATIONS: usize = 20;

#[inline(always)]
fn every_operation<S: Real>(a: S, b: S) -> [S; OPERATIONS] {
    let (sin, cos) = a.sin_cos();
    let flag = S::select(a.below(b) | (a.equals(b) & !a.at_most(0.0)), 1.0, 0.0);
    [
        a + b,
        a - b,
        a * b,
        a / b,
        -a,
        a.mul_add(b, a),
        a.max(b),
        a.min(b),
        a.abs().sqrt(),
        a.floor(),
        a.nearest(),
        a.exp(),
        a.ln(),
        sin,
        cos,
        a.atan2(b),
        flag,
        a.wrapped(),
        a.lookup(&[0.1, 0.2, 0.3]),
        b.pick(&[a, b, sin]),
    ]
}

/// The bits of every operation on each pair, NaNs made alike.
struct Bits<'a>(&'a [f32], &'a [f32]);

impl OnLanes for Bits<'_> {
    type Output = Vec<u32>;
    fn run<S: Lanes>(self) -> Vec<u32> {
        let mut values = vec![0.0; OPERATIONS * Isa::WIDEST];
        for first in (0..Isa::WIDEST).step_by(S::WIDTH) {
            let results = S::compiled(
                #[inline(always)]
                || every_operation(S::load(&self.0[first..]), S::load(&self.1[first..])),
            );
            for (operation, result) in results.into_iter().enumerate() {
                result.store(&mut values[operation * Isa::WIDEST + first..]);
            }
        }
        values
            .into_iter()
            .map(|value| if value.is_nan() { u32::MAX } else { value.to_bits() })
            .collect()
    }
}

fn lanes() -> impl Strategy<Value = Vec<f32>> {
    let special = prop::sample::select(vec![0.0, -0.0, 0.5, 1.5, -2.5, f32::INFINITY, f32::NAN]);
    prop::collection::vec(prop_oneof![-100f32..100.0, any::<f32>(), special], Isa::WIDEST)
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn every_instruction_set_gives_the_scalars_bits(a in lanes(), b in lanes()) {
        for isa in Isa::available() {
            prop_assert_eq!(isa.run(Bits(&a, &b)), Isa::SCALAR.run(Bits(&a, &b)));
        }
    }

    #[test]
    fn duals_give_the_slope_of_every_operation(a in 0.1f64..0.4, b in 0.6f64..0.9, sign in any::<bool>()) {
        let (b, h) = (if sign { b } else { -b }, 1e-7);
        let duals = every_operation::<Dual<f64>>(Dual { value: a, slope: 1.0 }, Dual { value: b, slope: -2.0 });
        let (ahead, behind) = (every_operation(a + h, b - 2.0 * h), every_operation(a - h, b + 2.0 * h));
        for (index, dual) in duals.into_iter().enumerate() {
            prop_assert_eq!(dual.value, every_operation(a, b)[index]);
            prop_assert!((dual.slope - (ahead[index] - behind[index]) / (2.0 * h)).abs() < 1e-6, "{}", index);
        }
    }
}

/// The worst error over a range, in units of single precision's epsilon times the larger of the
/// true value and `least_scale`.
fn worst(range: [f64; 2], least_scale: f64, ours: fn(F32) -> F32, truth: fn(f64) -> f64) -> f64 {
    let error = |point: u32| {
        let x = F32::from(range[0] + (range[1] - range[0]) * f64::from(point) / 100_003.0);
        let truth = truth(x.0.into());
        (f64::from(ours(x).0) - truth).abs() / truth.abs().max(least_scale)
    };
    (0..=100_003).map(error).fold(0.0, f64::max) / f64::from(f32::EPSILON)
}

#[test]
fn elementary_functions_are_within_two_epsilons_of_double_precision() {
    let errors = [
        worst([-87.0, 88.0], 0.0, Real::exp, f64::exp),
        worst([-1.0, 1.0], 0.0, Real::exp, f64::exp),
        worst([0.01, 4.0], 1e-30, Real::ln, f64::ln),
        worst([1e-30, 1e30], 0.0, Real::ln, f64::ln),
        worst([-3.0, 3.0], 1e-30, |x| x.sin_cos().0, f64::sin),
        worst([-1e5, 1e5], 1.0, |x| x.sin_cos().0, f64::sin),
        worst([-1e5, 1e5], 1.0, |x| x.sin_cos().1, f64::cos),
        worst([-20.0, 20.0], 1e-30, |y| y.atan2(F32(1.0)), f64::atan),
        worst([-20.0, 20.0], 0.0, |x| F32(-3.0).atan2(x), |x| (-3f64).atan2(x)),
    ];
    assert!(errors.iter().all(|&error| error < 2.0), "{errors:?}");
}

#[test]
fn a_nan_is_never_clipped_into_a_number() {
    let nan = F32(f32::NAN);
    for lost in [nan.clip(-1.0, 1.0), nan.exp(), nan.ln(), F32(-1.0).ln(), nan.sin_cos().1] {
        assert!(lost.0.is_nan());
    }
}
