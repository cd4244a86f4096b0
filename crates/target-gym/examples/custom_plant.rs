//! A plant of your own: a draining tank whose level must be held against a wandering demand.
//!
//! `cargo run --release -p target-gym --example custom_plant`

use target_gym::prelude::*;
use target_gym::{Rollout, mean_return};

parameters! {
    struct Params {
        /// Cross-section of the tank.
        area: f64 = 2.0 => param("m²").positive(),
        /// Outflow per square root of the level.
        drain: f64 = 0.05 => param("m^2.5/s").positive(),
        /// Standard deviation of the extra demand.
        demand_spread: f64 = 0.005 => param("m³/s").at_least(0.0),
    }
}

record! {
    struct Coefficients<S> { per_area: S, drain: S, pump: Span<S>, demand: Wander<S>, tracking: Tracking<S> }
    struct State<S> {
        /// Height of the water.
        level: S => unit("m").range(0.5, 1.5),
        /// Extra outflow, unmeasured.
        demand: S => unit("m³/s").range(-0.015, 0.015),
        /// Level setpoint.
        target: S => unit("m").constant(),
    }
    struct Action<S> { pump: S }
    struct Observation<S> { level: S => unit("m").range(0.5, 1.5), target: S => unit("m").constant().range(0.5, 1.5) }
    struct Residuals<S> { level_error: S => unit("m") }
    struct Margins<S> { dry: S => unit("m"), overflow: S => unit("m") }
}

struct Tank;

impl Env for Tank {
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
        let (pump, tracking) = (Span::new([0.0, 0.1]), Tracking::new(1e-3, 2.0));
        let demand = Wander::new(0.02, p.demand_spread, 1.0)?;
        Ok(Coefficients { per_area: 1.0 / p.area, drain: p.drain, pump, demand, tracking })
    }
    fn terms(_: &Params) -> Terms {
        let level = Tracked::new("level_error", 1e-3, 2.0).measured("level").target("target");
        Terms { steps: 200, seconds_per_step: 1.0, tracked: vec![level] }
    }
    #[inline(always)]
    fn reset<S: Real>(_: &Coefficients<S>, draws: &mut Draws<S>) -> State<S> {
        State { level: S::from(1.0), demand: S::from(0.0), target: draws.uniform() + 0.5 }
    }
    #[inline(always)]
    fn advance<S: Real>(c: &Coefficients<S>, x: &mut State<S>, a: &Action<S>, noise: &S, _: S) {
        x.demand = c.demand.next(x.demand, 0.0, *noise);
        let inflow = c.pump.at(a.pump) - x.demand;
        rk4(
            &mut x.level,
            S::from(1.0),
            1,
            #[inline(always)]
            |&level: &S| (inflow - c.drain * level.max(0.0).sqrt()) * c.per_area,
        );
    }
    #[inline(always)]
    fn observe<S: Real>(_: &Coefficients<S>, x: &State<S>, _: S) -> Observation<S> {
        Observation { level: x.level, target: x.target }
    }
    #[inline(always)]
    fn residuals<S: Real>(_: &Coefficients<S>, x: &State<S>) -> Residuals<S> {
        Residuals { level_error: x.level - x.target }
    }
    #[inline(always)]
    fn reward<S: Real>(c: &Coefficients<S>, r: &Residuals<S>) -> S {
        c.tracking.score(r.level_error)
    }
    #[inline(always)]
    fn margins<S: Real>(_: &Coefficients<S>, x: &State<S>) -> Margins<S> {
        Margins { dry: x.level - 0.1, overflow: S::from(2.1) - x.level }
    }
}

fn main() -> Result<()> {
    let task =
        Task::new::<Tank>("tank", "Hold a tank's level", Params::default())?.with("area", 1.5)?;

    // 1024 episodes at once, in vector lanes, under a proportional controller.
    let mut policy = |observations: &[f32], actions: &mut [f32]| {
        for (seen, action) in observations.chunks(2).zip(actions) {
            *action = 20.0 * (seen[1] - seen[0]);
        }
    };
    let episodes = Rollout::new(&task, &Vec::from_iter(0..1024))?.run(&mut policy)?;
    println!("proportional control: {:.1} of 200", mean_return(&episodes));
    #[cfg(feature = "mpc")]
    plan(&task)?;
    Ok(())
}

/// The planners and the estimator need nothing more than the plant above.
#[cfg(feature = "mpc")]
fn plan(task: &Task) -> Result<()> {
    use target_gym::baselines::mpc::{CausalMpc, Mpc, Planner, Settings};

    let seeds = [0, 1, 2, 3];
    for planner in [Planner::Qp, Planner::Gradient, Planner::Sampling] {
        let mut mpc =
            Mpc::new(task, &Settings::default().with_planner(planner), None, seeds.len())?;
        let episodes = Rollout::new(task, &seeds)?.run(&mut mpc)?;
        println!("MPC, {planner:?} planner: {:.1} of 200", mean_return(&episodes));
    }
    // This one sees the level alone, and works out the demand.
    let mut causal = CausalMpc::new(task, &Settings::default(), None, seeds.len())?;
    let episodes = Rollout::new(task, &seeds)?.run(&mut causal)?;
    println!("causal MPC: {:.1} of 200", mean_return(&episodes));
    Ok(())
}
