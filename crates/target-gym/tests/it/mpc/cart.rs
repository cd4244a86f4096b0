//! A linear plant with a quadratic reward, for which the best controller and filter are known.

use target_gym::prelude::*;

pub const DT: f64 = 0.5;
/// The acceleration of a full push.
pub const PUSH: f64 = 1.0;
/// The reward lost per squared position error, and per squared action.
pub const WEIGHTS: [f64; 2] = [0.5, 0.2];
/// The width of the range that the position and the speed start in.
pub const START: f64 = 0.6;

parameters! {
    pub struct Params {
        /// Standard deviation of each step's change of speed.
        jolt: f64 = 0.0 => param("m/s").at_least(0.0),
        /// Acceleration along the track.
        slope: f64 = 0.0 => param("m/s²").within(-1.0, 1.0),
        /// Strength of the motor, as a share of its rating.
        strength: f64 = 1.0 => param("").positive(),
    }
}

record! {
    pub struct Coefficients<S> { jolt: S, slope: S, strength: S }
    pub struct State<S> {
        position: S => unit("m").range(-1.0, 1.0),
        speed: S => unit("m/s").range(-1.0, 1.0),
        push: S => unit("").derived(),
    }
    pub struct Action<S> { push: S }
    pub struct Observation<S> { position: S => unit("m").range(-1.0, 1.0) }
    pub struct Residuals<S> { error: S => unit("m"), push: S }
    pub struct Margins<S> { left_end: S => unit("m"), right_end: S => unit("m") }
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
    const RESET_DRAWS: usize = 2;

    fn coefficients(p: &Params) -> Result<Coefficients<f64>> {
        Ok(Coefficients { jolt: p.jolt, slope: p.slope, strength: p.strength })
    }

    fn terms(_: &Params) -> Terms {
        Terms { steps: 120, seconds_per_step: DT, tracked: vec![Tracked::new("error", 1e-3, 1.0)] }
    }

    #[inline(always)]
    fn reset<S: Real>(_: &Coefficients<S>, draws: &mut Draws<S>) -> State<S> {
        let (position, speed) = ((draws.uniform() - 0.5) * START, (draws.uniform() - 0.5) * START);
        State { position, speed, push: S::from(0.0) }
    }

    #[inline(always)]
    fn advance<S: Real>(c: &Coefficients<S>, x: &mut State<S>, a: &Action<S>, noise: &S, _: S) {
        x.speed += (a.push * c.strength * PUSH + c.slope) * DT + c.jolt * *noise;
        x.position += x.speed * DT;
        x.push = a.push;
    }

    #[inline(always)]
    fn observe<S: Real>(_: &Coefficients<S>, x: &State<S>, _: S) -> Observation<S> {
        Observation { position: x.position }
    }

    #[inline(always)]
    fn residuals<S: Real>(_: &Coefficients<S>, x: &State<S>) -> Residuals<S> {
        Residuals { error: x.position, push: x.push }
    }

    #[inline(always)]
    fn reward<S: Real>(_: &Coefficients<S>, r: &Residuals<S>) -> S {
        (r.error.square() * WEIGHTS[0] + r.push.square() * WEIGHTS[1]).complement()
    }

    #[inline(always)]
    fn margins<S: Real>(_: &Coefficients<S>, x: &State<S>) -> Margins<S> {
        Margins { left_end: x.position + 5.0, right_end: S::from(5.0) - x.position }
    }
}

pub fn task() -> Task {
    Task::new::<Cart>("cart", "Park a cart", Params::default()).unwrap()
}
