//! The task of following a demand that moves, and is scored, ten times between decisions.

use tg_core::prelude::*;

use crate::kinetics::{GROUPS, Neutrons, delayed_fraction, steady_precursors};
use crate::params::Params;
use crate::physics::{Condition, Core};
use crate::thermal::Temperatures;

/// The sub-steps in one control step.
pub const SUBSTEPS: usize = 10;
/// The sub-steps before the one that the state itself describes.
const EARLIER: usize = SUBSTEPS - 1;

record! {
    pub struct Coefficients<S> {
        core: Core<S>,
        rods: Span<S>,
        /// How far the rods can go in, and come out, in a sub-step.
        rod_travel: [S; 2],
        /// One over the rods' longer travel from zero.
        per_stroke: S,
        demand: Span<S>,
        wander: Wander<S>,
        safe_power: Span<S>,
        safe_fuel: Span<S>,
        safe_coolant: Span<S>,
        tracking: Tracking<S>,
        /// An error that earns nothing, which stands in for a sub-step that was not run.
        forfeit: S,
        rod_cost: S,
        initial_power: Span<S>,
        past_power: Span<S>,
        initial_temperatures: Temperatures<S>,
        steady_precursors: [S; GROUPS],
    }

    /// What a sub-step changes.
    pub struct Moment<S> {
        core: Condition<S> => unit("").named(""),
        /// The grid's demand, as a share of rated power.
        demand: S => unit("").named("target_n").range(0.3, 1.0),
        /// Reactivity of the rods where they are.
        rods: S => unit("Δk/k").named("rho_ext").range(-0.01, 0.005),
    }

    /// What a sub-step is paid on.
    pub struct Sample<S> {
        /// Power.
        power: S,
        /// Demand.
        demand: S,
        /// Reactivity of the rods.
        rods: S => unit("Δk/k"),
    }

    pub struct State<S> {
        now: Moment<S> => unit("").named(""),
        /// Reactivity of the rods where the last step sent them.
        rod_demand: S => unit("Δk/k").named("rho_ext_cmd").derived().range(-0.01, 0.005),
        /// An earlier sub-step of the last step.
        earlier: [Sample<S>; EARLIER] => unit("").derived(),
        /// How many sub-steps the last step ran: ten, unless it tripped.
        substeps_run: S => unit("").derived(),
    }

    pub struct Action<S> {
        /// Where the rods are sent, from `rho_ext_min`, fully in, to `rho_ext_max`.
        rods: S,
    }

    pub struct Noise<S> {
        /// Moves the demand in each sub-step.
        demand: [S; SUBSTEPS],
    }

    pub struct Observation<S> {
        /// Power, as a share of rated.
        power: S => unit("").range(0.2, 1.1),
        /// Coolant temperature.
        coolant_temperature: S => unit("K").range(562.0, 590.0),
        /// Where the rods are, on the action's scale.
        rod_position: S => unit("").range(-1.0, 1.0),
        /// The grid's demand, as a share of rated power.
        target_power: S => unit("").constant().range(0.2, 1.1),
    }

    pub struct Residuals<S> {
        /// Power less the demand, at the end of the step.
        power_error: S,
        /// The rods' demand less their position at the end of the step, over their longer travel.
        rod_lag: S,
        /// The power error after each earlier sub-step; twice the envelope for one not run.
        earlier_power_error: [S; EARLIER],
        /// The rod lag after each earlier sub-step.
        earlier_rod_lag: [S; EARLIER],
    }

    pub struct Margins<S> {
        /// The power falls to `n_min`.
        low_power: S,
        /// The power rises to `n_max`.
        overpower: S,
        /// The fuel cools to `T_fuel_min`.
        fuel_cold: S => unit("K"),
        /// The fuel heats to `T_fuel_max`.
        fuel_hot: S => unit("K"),
        /// The coolant cools to `T_coolant_min`.
        coolant_cold: S => unit("K"),
        /// The coolant heats to `T_coolant_max`.
        coolant_hot: S => unit("K"),
    }
}

pub struct Reactor;

impl Env for Reactor {
    type Params = Params;
    type Coefficients<S: Real> = Coefficients<S>;
    type State<S: Real> = State<S>;
    type Action<S: Real> = Action<S>;
    type Noise<S: Real> = Noise<S>;
    type Observation<S: Real> = Observation<S>;
    type Residuals<S: Real> = Residuals<S>;
    type Margins<S: Real> = Margins<S>;
    const RESET_DRAWS: usize = 3;

    fn coefficients(p: &Params) -> Result<Coefficients<f64>> {
        let safe_power = Span::between("n_min", p.power_min, "n_max", p.power_max)?;
        let safe_fuel = Span::between("T_fuel_min", p.fuel_min, "T_fuel_max", p.fuel_max)?;
        let safe_coolant =
            Span::between("T_coolant_min", p.coolant_min, "T_coolant_max", p.coolant_max)?;
        safe_power.require_inside("initial_n_range", p.initial_power, "the trips")?;
        safe_fuel.require_inside("initial_T_fuel", [p.initial_fuel; 2], "the trips")?;
        safe_coolant.require_inside("initial_T_coolant", [p.initial_coolant; 2], "the trips")?;

        let (core, beta) = (Core::new(p)?, delayed_fraction());
        let problem = format_args!("must be below {beta:.6}, which makes the core prompt critical");
        require(p.rods_max < beta, "rho_ext_max", problem)?;
        let temperatures = Temperatures { fuel: p.initial_fuel, coolant: p.initial_coolant };
        let start = core.reactivity(&temperatures, core.chain.settled(p.past_power[0]).xenon, 0.0);
        let problem = format_args!(
            "and the initial temperatures start the core prompt critical: its reactivity of \
             {start:.6} must be below {beta:.6}"
        );
        require(start < beta, "initial_xenon_power_range", problem)?;

        let pull = p.demand_theta * p.delta_t;
        require(pull < 1.0, "demand_theta", "times `delta_t` must be below 1")?;
        Ok(Coefficients {
            core,
            rods: Span::between("rho_ext_min", p.rods_min, "rho_ext_max", p.rods_max)?,
            rod_travel: [p.rod_speed_insert * p.delta_t, p.rod_speed_withdraw * p.delta_t],
            per_stroke: 1.0 / p.rods_max.max(-p.rods_min),
            demand: Span::new(p.demand_range),
            wander: Wander { pull, kick: p.demand_sigma * p.delta_t.sqrt() },
            safe_power,
            safe_fuel,
            safe_coolant,
            tracking: Tracking::new(p.precision_floor, safe_power.width()),
            forfeit: 2.0 * safe_power.width(),
            rod_cost: p.rod_motion_weight,
            initial_power: Span::new(p.initial_power),
            past_power: Span::new(p.past_power),
            initial_temperatures: temperatures,
            steady_precursors: steady_precursors(p.generation_time),
        })
    }

    fn terms(p: &Params) -> Terms {
        let power = Tracked::new("power_error", p.precision_floor, p.power_max - p.power_min);
        let tracked = vec![power.measured("power").target("target_power").adjustable()];
        Terms { steps: p.steps, seconds_per_step: SUBSTEPS as f64 * p.delta_t, tracked }
    }

    fn is_noisy(p: &Params) -> bool {
        p.demand_sigma > 0.0
    }

    #[inline(always)]
    fn reset<S: Real>(c: &Coefficients<S>, draws: &mut Draws<S>) -> State<S> {
        let (power, demand) = (draws.within(&c.initial_power), draws.within(&c.demand));
        let mut precursors = c.steady_precursors;
        for group in 0..GROUPS {
            precursors[group] *= power;
        }
        let core = Condition {
            neutrons: Neutrons { power, precursors },
            temperatures: c.initial_temperatures,
            poisons: c.core.chain.settled(draws.within(&c.past_power)),
        };
        let rods = S::from(0.0);
        State {
            now: Moment { core, demand, rods },
            rod_demand: rods,
            earlier: [Sample { power, demand, rods }; EARLIER],
            substeps_run: S::from(SUBSTEPS as f64),
        }
    }

    #[inline(always)]
    fn advance<S: Real>(c: &Coefficients<S>, x: &mut State<S>, a: &Action<S>, n: &Noise<S>, _: S) {
        x.rod_demand = c.rods.at(a.rods);
        x.substeps_run = S::from(SUBSTEPS as f64);
        // A lane that trips is run on with the others; the moment of its trip waits in `x.now`.
        let mut now = x.now;
        for substep in 0..SUBSTEPS {
            now.rods = x.rod_demand.clip(now.rods - c.rod_travel[0], now.rods + c.rod_travel[1]);
            c.core.advance(&mut now.core, now.rods);
            now.demand =
                c.demand.clip(c.wander.next(now.demand, c.demand.middle, n.demand[substep]));
            if substep == EARLIER {
                break;
            }
            let Moment { demand, rods, .. } = now;
            x.earlier[substep] = Sample { power: now.core.neutrons.power, demand, rods };
            let tripped = c.least_margin(&now.core).at_most(0.0);
            if tripped.any() {
                let first = tripped & x.substeps_run.equals(SUBSTEPS as f64);
                x.now.replace_where(first, &now);
                x.substeps_run = S::select(first, (substep + 1) as f64, x.substeps_run);
            }
        }
        let stopped = x.substeps_run.below(SUBSTEPS as f64);
        if stopped.any() {
            now.replace_where(stopped, &x.now);
            for substep in 0..EARLIER {
                let not_run = x.substeps_run.at_most(substep as f64);
                x.earlier[substep].replace_where(not_run, &Sample::zeros());
            }
        }
        x.now = now;
    }

    #[inline(always)]
    fn set_target<S: Real>(x: &mut State<S>, _: usize, demand: S) {
        x.now.demand = demand;
        for substep in 0..EARLIER {
            x.earlier[substep].demand = demand;
        }
    }

    #[inline(always)]
    fn observe<S: Real>(c: &Coefficients<S>, x: &State<S>, _: S) -> Observation<S> {
        Observation {
            power: x.now.core.neutrons.power,
            coolant_temperature: x.now.core.temperatures.coolant,
            rod_position: c.rods.action_for(x.now.rods),
            target_power: x.now.demand,
        }
    }

    #[inline(always)]
    fn residuals<S: Real>(c: &Coefficients<S>, x: &State<S>) -> Residuals<S> {
        let mut r = Residuals {
            power_error: x.now.core.neutrons.power - x.now.demand,
            rod_lag: (x.rod_demand - x.now.rods) * c.per_stroke,
            ..Residuals::zeros()
        };
        for substep in 0..EARLIER {
            let Sample { power, demand, rods } = x.earlier[substep];
            let before_last = x.substeps_run.above((substep + 1) as f64);
            r.earlier_power_error[substep] = S::select(before_last, power - demand, c.forfeit);
            r.earlier_rod_lag[substep] = (x.rod_demand - rods) * c.per_stroke;
        }
        r
    }

    #[inline(always)]
    fn reward<S: Real>(c: &Coefficients<S>, r: &Residuals<S>) -> S {
        let mut sum = c.pay(r.power_error, r.rod_lag);
        for substep in 0..EARLIER {
            sum += c.pay(r.earlier_power_error[substep], r.earlier_rod_lag[substep]);
        }
        sum / SUBSTEPS as f64
    }

    #[inline(always)]
    fn margins<S: Real>(c: &Coefficients<S>, x: &State<S>) -> Margins<S> {
        c.margins(&x.now.core)
    }
}

impl<S: Real> Coefficients<S> {
    /// The reward of one sub-step.
    #[inline(always)]
    fn pay(&self, power_error: S, rod_lag: S) -> S {
        self.tracking.score(power_error) * (-self.rod_cost).mul_add(rod_lag.abs(), 1.0).max(0.0)
    }

    #[inline(always)]
    fn margins(&self, core: &Condition<S>) -> Margins<S> {
        let (power, Temperatures { fuel, coolant }) = (core.neutrons.power, core.temperatures);
        Margins {
            low_power: power - self.safe_power.low,
            overpower: self.safe_power.high - power,
            fuel_cold: fuel - self.safe_fuel.low,
            fuel_hot: self.safe_fuel.high - fuel,
            coolant_cold: coolant - self.safe_coolant.low,
            coolant_hot: self.safe_coolant.high - coolant,
        }
    }

    #[inline(always)]
    fn least_margin(&self, core: &Condition<S>) -> S {
        let m = self.margins(core);
        let temperatures = m.fuel_cold.min(m.fuel_hot).min(m.coolant_cold.min(m.coolant_hot));
        m.low_power.min(m.overpower).min(temperatures)
    }
}
