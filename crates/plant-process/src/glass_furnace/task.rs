//! The order of a step, what is observed, rewarded and tripped on, and how an episode starts.

use tg_core::prelude::*;

use super::cycles::Cycles;
use super::params::Params;
use super::physics::{Furnace, Interior, Load};
use super::regenerators::{Checkers, NODES, by_chamber, by_stream};

/// The slots of the schedule.
const SLOTS: usize = 5;
/// The share of the pull's disturbance that outlasts a step.
const PULL_MEMORY: f64 = 0.99;
/// kg/s.
const LEAST_PULL: f64 = 0.1;

record! {
    pub struct Coefficients<S> {
        furnace: Furnace<S>,
        checkers: Checkers<S>,
        cycles: Cycles<S>,
        delta_t: S,
        fuel: Span<S>,
        /// 100 over the greatest fuel flow.
        fuel_percent: S,
        pull: S,
        pull_wander: Wander<S>,
        /// The share of its error that the thermocouple closes in a step.
        thermocouple: S,
        /// The step at which each slot after the first begins.
        slot_starts: [S; SLOTS - 1],
        safe_crown: Span<S>,
        safe_glass: Span<S>,
        tracking: Tracking<S>,
        fuel_cost: S,
        start: Start<S>,
    }

    pub struct Start<S> {
        first_target: Span<S>,
        trim: Span<S>,
        targets: Span<S>,
        error: Span<S>,
        crown: Span<S>,
        melt_offset: S,
        work_offset: S,
        blanket: S,
        checkers: [S; NODES],
    }

    pub struct State<S> {
        interior: Interior<S> => unit("").named(""),
        /// Temperature of regenerator A, hot end first.
        checkers_a: [S; NODES] => unit("°C").named("T_rA").range(400.0, 1500.0),
        /// Temperature of regenerator B, hot end first.
        checkers_b: [S; NODES] => unit("°C").named("T_rB").range(400.0, 1500.0),
        /// Departure of the pull from its mean.
        pull_disturbance: S => unit("kg/s").named("m_pull_disturbance").range(-1.2, 1.2),
        /// Reading of the crown thermocouple.
        reading: S => unit("°C").named("T_crown_meas").range(1565.0, 1610.0),
        /// Fuel that is ordered and not yet burnt, oldest first.
        fuel_pipeline: [S; 2] => unit("kg/s").range(0.513, 0.698),
        /// The setpoint of each slot.
        target_schedule: [S; SLOTS] => unit("°C").constant().range(1565.0, 1610.0),
        /// Crown setpoint.
        target: S => unit("°C").named("target_T_crown").constant().range(1565.0, 1610.0),
        /// Fuel burnt in the last step.
        fuel_flow: S => unit("kg/s").derived().range(0.0, 0.698),
        /// Temperature of the flame.
        flame: S => unit("°C").named("T_gas").derived().range(1530.0, 1660.0),
        /// Temperature of the air that leaves its regenerator.
        preheat: S => unit("°C").named("T_air_preheat").derived().range(1100.0, 1430.0),
        /// Temperature of the exhaust that leaves its regenerator.
        stack: S => unit("°C").named("T_stack").derived().range(400.0, 750.0),
    }

    pub struct Action<S> {
        /// Fuel flow, from `fuel_min` to `fuel_max`. It burns two steps later.
        fuel: S,
    }

    pub struct Noise<S> {
        /// Drives the pull's disturbance.
        pull: S,
    }

    pub struct Observation<S> {
        /// Reading of the crown thermocouple, which lags.
        crown_temperature: S => unit("°C").range(1565.0, 1610.0),
        /// Temperature of the preheated air.
        air_preheat: S => unit("°C").range(1100.0, 1430.0),
        /// Fuel burnt in the last step, against `fuel_max`.
        fuel_burning: S => unit("%").range(0.0, 100.0),
        /// 0 while regenerator A heats the air, and 1 while B does.
        reversal_phase: S => unit("").discrete(2),
        /// Crown setpoint.
        target_crown_temperature: S => unit("°C").constant().range(1565.0, 1610.0),
    }

    pub struct Residuals<S> {
        /// The true crown temperature less its setpoint.
        crown_error: S => unit("K"),
        /// Fuel burnt beyond `fuel_min`, as a share of the range.
        fuel_use: S,
    }

    pub struct Margins<S> {
        /// The crown falls to `T_crown_min`.
        crown_too_cold: S => unit("K"),
        /// The crown rises to `T_crown_max`.
        crown_overheated: S => unit("K"),
        /// The melt or the working end falls to `T_glass_min`.
        glass_too_cold: S => unit("K"),
        /// The melt or the working end rises to `T_glass_max`.
        glass_overheated: S => unit("K"),
    }
}

impl Start<f64> {
    fn new(p: &Params, safe_crown: &Span<f64>, safe_glass: &Span<f64>) -> Result<Self> {
        safe_crown.require_inside("target_T_crown_range", p.target_range, "the trips")?;
        safe_crown.require_inside("initial_T_crown_range", p.initial_crown_range, "the trips")?;
        let (melt_offset, work_offset) = (p.initial_melt_offset, p.initial_work_offset);
        for (name, offset) in
            [("initial_T_melt_offset", melt_offset), ("initial_T_work_offset", work_offset)]
        {
            let glass = p.initial_crown_range.map(|crown| crown + offset);
            safe_glass.require_inside(name, glass, "the glass trips once added to the crown")?;
        }
        let drop = (p.initial_hot_end - p.initial_cold_end) / (NODES - 1) as f64;
        Ok(Self {
            first_target: Span::new(p.first_target_range),
            trim: Span::new([-p.target_trim, p.target_trim]),
            targets: Span::new(p.target_range),
            error: Span::new([-p.initial_error, p.initial_error]),
            crown: Span::new(p.initial_crown_range),
            melt_offset,
            work_offset,
            blanket: p.initial_blanket,
            checkers: std::array::from_fn(|node| p.initial_hot_end - drop * node as f64),
        })
    }
}

pub struct GlassFurnace;

impl Env for GlassFurnace {
    type Params = Params;
    type Coefficients<S: Real> = Coefficients<S>;
    type State<S: Real> = State<S>;
    type Action<S: Real> = Action<S>;
    type Noise<S: Real> = Noise<S>;
    type Observation<S: Real> = Observation<S>;
    type Residuals<S: Real> = Residuals<S>;
    type Margins<S: Real> = Margins<S>;
    const RESET_DRAWS: usize = SLOTS + 1;

    fn coefficients(p: &Params) -> Result<Coefficients<f64>> {
        let safe_crown = Span::between("T_crown_min", p.crown_min, "T_crown_max", p.crown_max)?;
        let safe_glass = Span::between("T_glass_min", p.glass_min, "T_glass_max", p.glass_max)?;
        let (furnace, checkers) = (Furnace::new(p), Checkers::new(p));
        let interior = furnace.fastest_rate(p.crown_max.max(p.glass_max), p.pull);
        require_stable(p.delta_t, 1, interior, "heat exchange among crown, glass and blanket")?;
        // A chain of nodes is as hard to integrate as one node of twice the rate.
        let stream = p.fuel_max * furnace.air_per_fuel.max(furnace.gas_per_fuel);
        let chain = 2.0 * (checkers.uptake * stream + checkers.cooling);
        require_stable(p.delta_t, 1, chain, "a regenerator with this `C_regen_node`")?;
        let kick = p.pull_deviation * (1.0 - PULL_MEMORY * PULL_MEMORY).sqrt();
        let slot_start = |slot: usize| ((slot + 1) * p.steps as usize).div_ceil(SLOTS) as f64;
        Ok(Coefficients {
            furnace,
            checkers,
            cycles: Cycles::new(p)?,
            delta_t: p.delta_t,
            fuel: Span::between("fuel_min", p.fuel_min, "fuel_max", p.fuel_max)?,
            fuel_percent: 100.0 / p.fuel_max,
            pull: p.pull,
            pull_wander: Wander { pull: 1.0 - PULL_MEMORY, kick },
            thermocouple: -(-p.delta_t / p.tau_thermocouple.max(1e-6)).exp_m1(),
            slot_starts: std::array::from_fn(slot_start),
            safe_crown,
            safe_glass,
            tracking: Tracking::new(p.precision_floor, safe_crown.width()),
            fuel_cost: p.fuel_cost_weight,
            start: Start::new(p, &safe_crown, &safe_glass)?,
        })
    }

    fn terms(p: &Params) -> Terms {
        let crown = Tracked::new("crown_error", p.precision_floor, p.crown_max - p.crown_min)
            .measured("crown_temperature")
            .target("target_crown_temperature")
            .adjustable();
        Terms { steps: p.steps, seconds_per_step: p.delta_t, tracked: vec![crown] }
    }

    fn is_noisy(p: &Params) -> bool {
        p.pull_deviation > 0.0
    }

    #[inline(always)]
    fn reset<S: Real>(c: &Coefficients<S>, draws: &mut Draws<S>) -> State<S> {
        let (start, fuel) = (&c.start, c.fuel.middle);
        let mut walk = draws.within(&start.first_target);
        let mut target_schedule = [start.targets.clip(walk); SLOTS];
        for slot in 1..SLOTS {
            walk += draws.within(&start.trim);
            target_schedule[slot] = start.targets.clip(walk);
        }
        let crown = start.crown.clip(target_schedule[0] + draws.within(&start.error));
        let (melt, work) = (crown + start.melt_offset, crown + start.work_offset);
        let interior = Interior { crown, melt, work, blanket: start.blanket };
        let [air, exhaust] = by_stream(&start.checkers, &start.checkers, S::from(0.0));
        let preheat = c.checkers.outlet(&air, c.checkers.ambient);
        let flame = c.furnace.flame(&interior, fuel, preheat);
        State {
            interior,
            checkers_a: start.checkers,
            checkers_b: start.checkers,
            pull_disturbance: S::from(0.0),
            reading: crown,
            fuel_pipeline: [fuel; 2],
            target_schedule,
            target: target_schedule[0],
            fuel_flow: fuel,
            flame,
            preheat,
            stack: c.checkers.outlet(&exhaust, flame),
        }
    }

    #[inline(always)]
    fn advance<S: Real>(
        c: &Coefficients<S>,
        x: &mut State<S>,
        a: &Action<S>,
        noise: &Noise<S>,
        time: S,
    ) {
        let fuel = c.cycles.firing(time) * x.fuel_pipeline[0];
        x.fuel_pipeline = [x.fuel_pipeline[1], c.fuel.at(a.fuel)];
        let (phase, ambient) = (c.cycles.phase(time), c.checkers.ambient);
        let [mut air, mut exhaust] = by_stream(&x.checkers_a, &x.checkers_b, phase);
        let flame = c.furnace.flame(&x.interior, fuel, c.checkers.outlet(&air, ambient));
        x.pull_disturbance = c.pull_wander.next(x.pull_disturbance, 0.0, noise.pull);
        let pull = (c.pull + x.pull_disturbance).max(LEAST_PULL);
        let load = Load { flame, pull, charge: pull * c.cycles.charging(time) };

        // A second substep changes less than single precision resolves.
        let (substeps, h) = if S::DOUBLE { (2, c.delta_t * 0.5) } else { (1, c.delta_t) };
        for _ in 0..substeps {
            c.checkers.advance(&mut air, ambient, fuel * c.furnace.air_per_fuel, h);
            c.checkers.advance(&mut exhaust, flame, fuel * c.furnace.gas_per_fuel, h);
        }
        (x.preheat, x.stack) =
            (c.checkers.outlet(&air, ambient), c.checkers.outlet(&exhaust, flame));
        [x.checkers_a, x.checkers_b] = by_chamber([air, exhaust], phase);
        (x.fuel_flow, x.flame) = (fuel, flame);
        rk4(
            &mut x.interior,
            h,
            substeps,
            #[inline(always)]
            |interior| c.furnace.rates(interior, &load),
        );
        x.interior.blanket = x.interior.blanket.max(0.0);
        x.reading = c.thermocouple.mul_add(x.interior.crown - x.reading, x.reading);
    }

    #[inline(always)]
    fn derive<S: Real>(c: &Coefficients<S>, x: &mut State<S>, time: S) {
        x.target = x.target_schedule[0];
        for slot in 1..SLOTS {
            let begun = time.at_least(c.slot_starts[slot - 1]);
            x.target = S::select(begun, x.target_schedule[slot], x.target);
        }
    }

    #[inline(always)]
    fn set_target<S: Real>(x: &mut State<S>, _: usize, target: S) {
        x.target = target;
    }

    #[inline(always)]
    fn observe<S: Real>(c: &Coefficients<S>, x: &State<S>, time: S) -> Observation<S> {
        Observation {
            crown_temperature: x.reading,
            air_preheat: x.preheat,
            fuel_burning: x.fuel_flow * c.fuel_percent,
            reversal_phase: c.cycles.phase(time),
            target_crown_temperature: x.target,
        }
    }

    #[inline(always)]
    fn residuals<S: Real>(c: &Coefficients<S>, x: &State<S>) -> Residuals<S> {
        let fuel_use = c.fuel.share(x.fuel_flow).max(0.0);
        Residuals { crown_error: x.interior.crown - x.target, fuel_use }
    }

    #[inline(always)]
    fn reward<S: Real>(c: &Coefficients<S>, r: &Residuals<S>) -> S {
        c.tracking.score(r.crown_error) * (c.fuel_cost * r.fuel_use.abs()).complement().max(0.0)
    }

    #[inline(always)]
    fn margins<S: Real>(c: &Coefficients<S>, x: &State<S>) -> Margins<S> {
        let Interior { crown, melt, work, .. } = x.interior;
        Margins {
            crown_too_cold: crown - c.safe_crown.low,
            crown_overheated: c.safe_crown.high - crown,
            glass_too_cold: melt.min(work) - c.safe_glass.low,
            glass_overheated: c.safe_glass.high - melt.max(work),
        }
    }
}
