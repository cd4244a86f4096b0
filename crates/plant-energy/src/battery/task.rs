//! What is observed, rewarded and tripped on, and how an episode starts.

use tg_core::prelude::*;

use super::params::Params;
use super::physics::{Cells, Pack};

/// The levels in a dispatch schedule, which then repeats.
const LEVELS: usize = 12;

record! {
    pub struct Coefficients<S> {
        pack: Pack<S>,
        per_cell: S,
        power: Span<S>,
        steps_per_level: S,
        level: Span<S>,
        jitter: S,
        safe_soc: Span<S>,
        safe_voltage: Span<S>,
        temperature_max: S,
        tracking: Tracking<S>,
        cost_weight: S,
        /// Each cost is a share of `max_step_cost`.
        calendar_cost: S,
        cycle_cost: S,
        imbalance_cost: S,
        initial_soc: Span<S>,
    }

    pub struct State<S> {
        cells: Cells<S> => unit("").named(""),
        /// Current, positive on discharge.
        current: S => unit("A").derived().range(-1500.0, 1500.0),
        /// Power delivered, positive on discharge.
        power: S => unit("W").derived().range(-1e6, 1e6),
        /// Terminal voltage of one cell.
        voltage: S => unit("V").named("V_cell").derived().range(2.9, 4.2),
        /// The request: the scheduled level with this step's jitter.
        target_power: S => unit("W").derived().range(-1e6, 1e6),
        /// The level of the request in each block of time.
        dispatch_schedule: [S; LEVELS] => unit("W").constant().range(-8e5, 8e5),
    }

    pub struct Action<S> {
        /// Power, as a share of `power_max`. Positive discharges.
        power: S,
    }

    pub struct Noise<S> {
        /// The jitter on the request.
        jitter: S,
    }

    pub struct Observation<S> {
        /// State of charge.
        state_of_charge: S => unit("").range(0.15, 0.9),
        /// Terminal voltage of one cell.
        cell_voltage: S => unit("V").range(2.9, 4.2),
        /// Temperature of the cells.
        cell_temperature: S => unit("°C").range(25.0, 31.0),
        /// Power delivered, positive on discharge.
        power: S => unit("MW").range(-1.0, 1.0),
        /// The dispatch request.
        target_power: S => unit("MW").constant().range(-1.0, 1.0),
    }

    pub struct Residuals<S> {
        /// Power less the request.
        power_error: S => unit("W"),
        /// Cost of the fade with time, as a share of `max_step_cost`.
        calendar_wear: S,
        /// Cost of the fade with current, as a share of `max_step_cost`, signed as the current is.
        cycle_wear: S,
        /// State of charge less one half.
        charge_imbalance: S,
    }

    pub struct Margins<S> {
        /// The state of charge falls to `soc_min`.
        pack_empty: S,
        /// The state of charge rises to `soc_max`.
        pack_full: S,
        /// The cell voltage falls to `V_cell_min`.
        cell_undervoltage: S => unit("V"),
        /// The cell voltage rises to `V_cell_max`.
        cell_overvoltage: S => unit("V"),
        /// The temperature rises to `T_max`.
        overtemperature: S => unit("K"),
    }
}

pub struct Battery;

impl Env for Battery {
    type Params = Params;
    type Coefficients<S: Real> = Coefficients<S>;
    type State<S: Real> = State<S>;
    type Action<S: Real> = Action<S>;
    type Noise<S: Real> = Noise<S>;
    type Observation<S: Real> = Observation<S>;
    type Residuals<S: Real> = Residuals<S>;
    type Margins<S: Real> = Margins<S>;
    const RESET_DRAWS: usize = 1 + LEVELS;

    fn coefficients(p: &Params) -> Result<Coefficients<f64>> {
        let pack = Pack::new(p)?;
        let safe_soc = Span::between("soc_min", p.soc_min, "soc_max", p.soc_max)?;
        let safe_voltage = Span::between("V_cell_min", p.voltage_min, "V_cell_max", p.voltage_max)?;
        Span::between("T_ambient", p.ambient, "T_max", p.temperature_max)?;
        safe_soc.require_inside("initial_soc_range", p.initial_soc_range, "the trips")?;
        let [low, high] = p.initial_soc_range.map(|soc| pack.curve.near(soc)[0] / p.cells);
        let problem = format_args!("gives cells of {low:.3} to {high:.3} V, past a voltage trip");
        require(p.voltage_min < low && high < p.voltage_max, "initial_soc_range", problem)?;
        let fade_cost = p.degradation_weight * p.delta_t / p.max_step_cost;
        Ok(Coefficients {
            pack,
            per_cell: 1.0 / p.cells,
            power: Span::new([-p.power_max, p.power_max]),
            steps_per_level: (p.dispatch_block_seconds / p.delta_t).max(1.0),
            level: Span::new([-p.dispatch_range, p.dispatch_range]),
            jitter: p.dispatch_noise_std,
            safe_soc,
            safe_voltage,
            temperature_max: p.temperature_max,
            tracking: Tracking::new(p.precision_floor, p.power_max),
            cost_weight: p.cost_weight,
            calendar_cost: fade_cost * p.calendar_fade,
            cycle_cost: fade_cost * p.cycle_fade * 1e-3,
            imbalance_cost: p.soc_comfort_weight / p.max_step_cost,
            initial_soc: Span::new(p.initial_soc_range),
        })
    }

    fn terms(p: &Params) -> Terms {
        let power = Tracked::new("power_error", p.precision_floor, p.power_max)
            .measured("power")
            .target("target_power")
            .adjustable();
        Terms { steps: p.steps, seconds_per_step: p.delta_t, tracked: vec![power] }
    }

    fn is_noisy(p: &Params) -> bool {
        p.dispatch_noise_std > 0.0
    }

    #[inline(always)]
    fn reset<S: Real>(c: &Coefficients<S>, draws: &mut Draws<S>) -> State<S> {
        let mut x = State::<S>::zeros();
        (x.cells.soc, x.cells.temperature) = (draws.within(&c.initial_soc), c.pack.ambient);
        for block in 0..LEVELS {
            x.dispatch_schedule[block] = draws.within(&c.level);
        }
        x.target_power = c.power.clip(x.dispatch_schedule[0]);
        x
    }

    #[inline(always)]
    fn advance<S: Real>(
        c: &Coefficients<S>,
        x: &mut State<S>,
        a: &Action<S>,
        noise: &Noise<S>,
        time: S,
    ) {
        // A reciprocal could round a change of level onto the wrong step.
        let block = ((time + 1.0) / c.steps_per_level).floor();
        let rounds = ((block + 0.5) * (1.0 / LEVELS as f64)).floor();
        let level = rounds.mul_add(-(LEVELS as f64), block).pick(&x.dispatch_schedule);
        x.target_power = c.power.clip(noise.jitter.mul_add(c.jitter, level));
        (x.current, x.power) = c.pack.advance(&mut x.cells, c.power.at(a.power));
    }

    #[inline(always)]
    fn derive<S: Real>(c: &Coefficients<S>, x: &mut State<S>, _: S) {
        let source = c.pack.curve.near(x.cells.soc)[0] - x.cells.branch_voltage;
        x.voltage = x.current.mul_add(-c.pack.resistance, source) * c.per_cell;
    }

    #[inline(always)]
    fn set_target<S: Real>(x: &mut State<S>, _: usize, target: S) {
        x.target_power = target;
    }

    #[inline(always)]
    fn observe<S: Real>(_: &Coefficients<S>, x: &State<S>, _: S) -> Observation<S> {
        Observation {
            state_of_charge: x.cells.soc,
            cell_voltage: x.voltage,
            cell_temperature: x.cells.temperature,
            power: x.power * 1e-6,
            target_power: x.target_power * 1e-6,
        }
    }

    #[inline(always)]
    fn residuals<S: Real>(c: &Coefficients<S>, x: &State<S>) -> Residuals<S> {
        let ageing = c.pack.ageing(x.cells.temperature);
        Residuals {
            power_error: x.power - x.target_power,
            calendar_wear: c.calendar_cost * ageing,
            cycle_wear: c.cycle_cost * x.current * ageing,
            charge_imbalance: x.cells.soc - 0.5,
        }
    }

    #[inline(always)]
    fn reward<S: Real>(c: &Coefficients<S>, r: &Residuals<S>) -> S {
        let wear = r.calendar_wear.abs() + r.cycle_wear.abs();
        let cost = c.imbalance_cost.mul_add(r.charge_imbalance.square(), wear).min(1.0);
        c.tracking.score(r.power_error) * cost.mul_add(-c.cost_weight, 1.0)
    }

    #[inline(always)]
    fn margins<S: Real>(c: &Coefficients<S>, x: &State<S>) -> Margins<S> {
        Margins {
            pack_empty: x.cells.soc - c.safe_soc.low,
            pack_full: c.safe_soc.high - x.cells.soc,
            cell_undervoltage: x.voltage - c.safe_voltage.low,
            cell_overvoltage: c.safe_voltage.high - x.voltage,
            overtemperature: c.temperature_max - x.cells.temperature,
        }
    }
}
