//! A level that moves by the action. Its target is 1 m for ten steps of 2 s, then 0 m for ten.

use tg_core::Task;

macro_rules! toy {
    ($module:ident, $comment:literal, |$level:ident, $push:ident| $next:expr) => {
        pub mod $module {
            use tg_core::prelude::*;

            parameters! {
                pub struct Params {
                    #[doc = $comment]
                    roughness: f64 = 0.02 => param("m").at_least(0.0),
                    /// Length of an episode.
                    steps: u32 = 20 => ParamSpec::episode_length(),
                }
            }

            record! {
                pub struct Coefficients<S> { roughness: S, }
                pub struct State<S> {
                    #[doc = $comment]
                    level: S => unit("m"),
                    target: S => unit("m").constant(),
                }
                pub struct Action<S> { push: S, }
                pub struct Noise<S> { draw: S, }
                pub struct Residuals<S> { error: S => unit("m"), }
                pub struct Margins<S> { overflow: S => unit("m"), }
            }

            struct Toy;

            impl Env for Toy {
                type Params = Params;
                type Coefficients<S: Real> = Coefficients<S>;
                type State<S: Real> = State<S>;
                type Action<S: Real> = Action<S>;
                type Noise<S: Real> = Noise<S>;
                type Observation<S: Real> = State<S>;
                type Residuals<S: Real> = Residuals<S>;
                type Margins<S: Real> = Margins<S>;
                const RESET_DRAWS: usize = 1;

                fn coefficients(p: &Params) -> Result<Coefficients<f64>> {
                    Ok(Coefficients { roughness: p.roughness })
                }

                fn terms(p: &Params) -> Terms {
                    let tracked = vec![Tracked::new("error", 0.01, 4.0).target("target")];
                    Terms { steps: p.steps, seconds_per_step: 2.0, tracked }
                }

                #[inline(always)]
                fn reset<S: Real>(c: &Coefficients<S>, draws: &mut Draws<S>) -> State<S> {
                    State { level: c.roughness * draws.normal(), target: S::from(1.0) }
                }

                #[inline(always)]
                fn advance<S: Real>(
                    c: &Coefficients<S>,
                    x: &mut State<S>,
                    a: &Action<S>,
                    n: &Noise<S>,
                    time: S,
                ) {
                    let ($level, $push) = (x.level, a.push + c.roughness * n.draw);
                    x.level = $next;
                    x.target = S::select(time.at_least(10.0), 0.0, 1.0);
                }

                #[inline(always)]
                fn observe<S: Real>(_: &Coefficients<S>, x: &State<S>, _: S) -> State<S> {
                    *x
                }

                #[inline(always)]
                fn residuals<S: Real>(_: &Coefficients<S>, x: &State<S>) -> Residuals<S> {
                    Residuals { error: x.level - x.target }
                }

                #[inline(always)]
                fn reward<S: Real>(_: &Coefficients<S>, r: &Residuals<S>) -> S {
                    (r.error.abs() * 0.25).complement().clip(0.0, 1.0)
                }

                #[inline(always)]
                fn margins<S: Real>(_: &Coefficients<S>, x: &State<S>) -> Margins<S> {
                    Margins { overflow: -x.level + 2.5 }
                }
            }

            pub fn task() -> Task {
                Task::new::<Toy>("toy", $comment, Params::default()).unwrap()
            }
        }
    };
}

toy!(original, "As first written.", |level, push| level + push);
toy!(reworded, "Other words, the same sums.", |level, push| push + level);
toy!(reordered, "The same sums, rounded otherwise.", |level, push| (level * 3.0 + push * 3.0)
    / 3.0);
toy!(altered, "As first written.", |level, push| level + push * 1.001);

pub use original::task;

/// The toy without its noise.
pub fn calm() -> Task {
    task().with("roughness", 0.0).unwrap()
}
