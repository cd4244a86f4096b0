//! A cart that moves by its action each second, from 0, and trips at ±10.

use tg_core::prelude::*;

parameters! {
    pub struct Params {
        /// Metres per step at full action.
        gain: f64 = 1.0 => param("m").at_least(0.0),
        /// What the position is multiplied by each step.
        growth: f64 = 1.0 => param("").positive(),
        /// Size of the disturbance.
        jitter: f64 = 0.0 => param("m").at_least(0.0),
        /// Range of the target.
        targets: [f64; 2] = [1.0, 2.0] => param("m"),
        /// Where it trips.
        wall: f64 = 10.0 => param("m").positive(),
        /// Length of an episode.
        steps: u32 = 20 => ParamSpec::episode_length(),
    }
}

record! {
    pub struct Coefficients<S> { gain: S, growth: S, jitter: S, targets: Span<S>, wall: S }
    pub struct State<S> { position: S, heading: S, target: S => unit("m").constant(), doubled: S => unit("m").derived() }
    pub struct Action<S> { speed: S, turn: S }
    pub struct Observation<S> {
        position: S => unit("m").range(-10.0, 30.0),
        target: S => unit("m").constant(),
        gap: S => unit("m").derived(),
        heading: S => unit("rad").range(-std::f64::consts::PI, std::f64::consts::PI),
    }
    pub struct Residuals<S> { error: S }
    pub struct Margins<S> { left_wall: S, right_wall: S }
}

struct Cart;

impl Env for Cart {
    type Params = Params;
    type Coefficients<S: Real> = Coefficients<S>;
    type State<S: Real> = State<S>;
    type Action<S: Real> = Action<S>;
    type Noise<S: Real> = S;
    type Observation<S: Real> = Observation<S>;
    type Residuals<S: Real> = Residuals<S>;
    type Margins<S: Real> = Margins<S>;
    const RESET_DRAWS: usize = 1;

    fn coefficients(p: &Params) -> Result<Coefficients<f64>> {
        require(p.gain < p.wall, "gain", "must be below `wall`")?;
        let Params { gain, growth, jitter, wall, .. } = *p;
        Ok(Coefficients { gain, growth, jitter, targets: Span::new(p.targets), wall })
    }
    fn terms(p: &Params) -> Terms {
        let tracked = Tracked::new("error", 1.0, 1.0).measured("position").adjustable();
        Terms { steps: p.steps, seconds_per_step: 2.0, tracked: vec![tracked] }
    }
    fn is_noisy(p: &Params) -> bool {
        p.jitter > 0.0
    }
    fn reset<S: Real>(c: &Coefficients<S>, draws: &mut Draws<S>) -> State<S> {
        State { target: draws.within(&c.targets), ..State::zeros() }
    }
    fn advance<S: Real>(c: &Coefficients<S>, x: &mut State<S>, a: &Action<S>, noise: &S, _: S) {
        x.position = x.position * c.growth * c.growth + a.speed * c.gain + *noise * c.jitter;
        x.heading = (x.heading + a.turn).wrapped();
    }
    fn derive<S: Real>(_: &Coefficients<S>, x: &mut State<S>, _: S) {
        x.doubled = x.position * 2.0;
    }
    fn set_target<S: Real>(x: &mut State<S>, _: usize, target: S) {
        x.target = target;
    }
    fn observe<S: Real>(_: &Coefficients<S>, x: &State<S>, _: S) -> Observation<S> {
        Observation {
            position: x.position,
            target: x.target,
            gap: x.target - x.position,
            heading: x.heading,
        }
    }
    fn derive_observation<S: Real>(seen: &mut Observation<S>) {
        seen.gap = seen.target - seen.position;
    }
    fn residuals<S: Real>(_: &Coefficients<S>, x: &State<S>) -> Residuals<S> {
        Residuals { error: x.position - x.target }
    }
    fn reward<S: Real>(_: &Coefficients<S>, r: &Residuals<S>) -> S {
        (r.error.abs() + 1.0).recip()
    }
    fn margins<S: Real>(c: &Coefficients<S>, x: &State<S>) -> Margins<S> {
        Margins { left_wall: x.position + c.wall, right_wall: c.wall - x.position }
    }
}

pub fn cart() -> Task {
    Task::new::<Cart>("cart", "Reach the target", Params::default()).unwrap()
}
