//! Each pump acts on all four levels' distances from the steady state at the setpoints, which is
//! fed forward. A slow integral trims that steady state, and an override keeps the upper tanks
//! off their low trip.

use crate::pid::prelude::*;

/// The levels' movement is judged across the second of two filters of this time constant, s.
const MOVEMENT_TIME: f64 = 20.0;
/// How far above `h_min` the override holds an upper tank, m.
const GUARD: f64 = 0.01;
/// The override lets an upper tank approach its guard level with this time constant, in steps.
const APPROACH_STEPS: f64 = 4.0;

parameters! {
    /// Gains. The first eight are a pump's flow per volume missing from a tank.
    pub struct Gains {
        /// Pump 1 on tank 1, which it feeds directly.
        pump_1_level_1: f64 = 0.0 => param("1/s").within(-2.0, 2.0),
        /// Pump 1 on tank 2, which it feeds through tank 4.
        pump_1_level_2: f64 = 0.2 => param("1/s").within(-2.0, 2.0),
        /// Pump 1 on tank 3.
        pump_1_level_3: f64 = 0.0 => param("1/s").within(-1.0, 1.0),
        /// Pump 1 on tank 4.
        pump_1_level_4: f64 = 0.03 => param("1/s").within(-1.0, 1.0),
        /// Pump 2 on tank 1, which it feeds through tank 3.
        pump_2_level_1: f64 = 0.2 => param("1/s").within(-2.0, 2.0),
        /// Pump 2 on tank 2, which it feeds directly.
        pump_2_level_2: f64 = 0.0 => param("1/s").within(-2.0, 2.0),
        /// Pump 2 on tank 3.
        pump_2_level_3: f64 = 0.03 => param("1/s").within(-1.0, 1.0),
        /// Pump 2 on tank 4.
        pump_2_level_4: f64 = 0.0 => param("1/s").within(-1.0, 1.0),
        /// Time constant of the filter on the levels.
        filter: f64 = 0.5 => param("s").within(0.05, 30.0),
        /// Integral time of the trim.
        trim_time: f64 = 200.0 => param("s").within(10.0, 500.0),
        /// The trim waits while the levels move fast enough to close their errors in this time.
        settling_time: f64 = 100.0 => param("s").within(2.0, 400.0),
    }
}

record! {
    /// One pump's loop.
    pub struct Pump<S> {
        /// Flow per metre missing from each tank, m²/s.
        gains: [S; 4],
        /// Steady flow per unit of outflow from each lower tank.
        steady: [S; 2],
        /// The flow that holds its upper tank, per root of that tank's level.
        holding: S,
        /// The flow that the override adds per metre below the guard level, m²/s.
        approach: S,
        /// V·s/m³.
        per_flow: S,
    }

    /// The loops and the plant's nominal steady state.
    pub struct Coefficients<S> {
        pumps: [Pump<S>; 2],
        /// The outflow of each lower tank per root of its level.
        outlets: [S; 2],
        voltage: Span<S>,
        guard_level: S,
        trim_rate: S,
        filter: Lag<S>,
        movement: Lag<S>,
        /// The settling time over the movement filter's.
        patience: S,
    }

    /// What it reads.
    pub struct Readings<S> {
        level_1: S,
        level_2: S,
        level_3: S,
        level_4: S,
        target_level_1: S,
        target_level_2: S,
    }

    /// What it remembers.
    pub struct Memory<S> {
        /// What is added to each setpoint, m.
        trim: [S; 2],
        levels: [S; 4],
        /// The levels after each of the two movement filters.
        past_levels: [[S; 4]; 2],
    }
}

/// The loops of `four_tank`.
#[derive(Debug)]
pub struct Loops;

impl Law for Loops {
    type Gains = Gains;
    type Coefficients<S: Real> = Coefficients<S>;
    type Readings<S: Real> = Readings<S>;
    type Memory<S: Real> = Memory<S>;
    type Action<S: Real> = [S; 2];
    const SEARCH: Search = Search { episodes: 128, candidates: 6000, ..Search::DEFAULT };

    fn coefficients(g: &Gains, task: &Task) -> Result<Coefficients<f64>> {
        let (p, dt) = (task.params(), task.terms().seconds_per_step);
        let of_tank = |prefix: &str, tank: usize| p.number(&format!("{prefix}{}", tank + 1));
        let (splits, jet) =
            ([of_tank("gamma", 0)?, of_tank("gamma", 1)?], (2.0 * p.number("g")?).sqrt());
        let determinant = splits[0] + splits[1] - 1.0;
        let problem = "and `gamma2` must not add up to 1, or the two levels cannot be set apart";
        require(determinant.abs() > 1e-6, "gamma1", problem)?;

        let mut pumps = [Pump::zeros(); 2];
        let gains = [
            [g.pump_1_level_1, g.pump_1_level_2, g.pump_1_level_3, g.pump_1_level_4],
            [g.pump_2_level_1, g.pump_2_level_2, g.pump_2_level_3, g.pump_2_level_4],
        ];
        for (own, pump) in pumps.iter_mut().enumerate() {
            let (other, upper, crossing) = (1 - own, 3 - own, 1.0 - splits[own]);
            let problem = "must be below 1, or an upper tank runs dry";
            require(crossing > 0.0, ["gamma1", "gamma2"][own], problem)?;
            for tank in 0..4 {
                pump.gains[tank] = gains[own][tank] * of_tank("A", tank)?;
            }
            pump.steady[own] = splits[other] / determinant;
            pump.steady[other] = (splits[other] - 1.0) / determinant;
            pump.holding = jet * of_tank("a", upper)? / crossing;
            pump.approach = of_tank("A", upper)? / (crossing * APPROACH_STEPS * dt);
            pump.per_flow = 1.0 / of_tank("k", own)?;
        }
        Ok(Coefficients {
            pumps,
            outlets: [jet * of_tank("a", 0)?, jet * of_tank("a", 1)?],
            voltage: span_of(task, "v_min", "v_max")?,
            guard_level: p.number("h_min")? + GUARD,
            trim_rate: dt / g.trim_time,
            filter: Lag::new(g.filter, dt),
            patience: g.settling_time / MOVEMENT_TIME,
            movement: Lag::new(MOVEMENT_TIME, dt),
        })
    }

    #[inline(always)]
    fn start<S: Real>(_: &Coefficients<S>, y: &Readings<S>) -> Memory<S> {
        Memory { trim: [S::from(0.0); 2], levels: y.levels(), past_levels: [y.levels(); 2] }
    }

    #[inline(always)]
    fn act<S: Real>(c: &Coefficients<S>, memory: &mut Memory<S>, y: &Readings<S>) -> [S; 2] {
        let (mut levels, targets) = (y.levels(), [y.target_level_1, y.target_level_2]);
        let mut moved = S::from(0.0);
        for tank in 0..4 {
            levels[tank] = c.filter.follow(&mut memory.levels[tank], levels[tank]);
            let recent = c.movement.follow(&mut memory.past_levels[0][tank], levels[tank]);
            moved += (recent - c.movement.follow(&mut memory.past_levels[1][tank], recent)).abs();
        }

        let (mut wanted, mut outflows, mut flows) = (levels, targets, targets);
        for tank in 0..2 {
            wanted[tank] = (targets[tank] + memory.trim[tank]).max(0.0);
            outflows[tank] = c.outlets[tank] * wanted[tank].sqrt();
        }
        for (index, pump) in [(0, &c.pumps[0]), (1, &c.pumps[1])] {
            flows[index] = pump.steady[0].mul_add(outflows[0], pump.steady[1] * outflows[1]);
            wanted[3 - index] = (flows[index].max(0.0) / pump.holding).square();
        }

        let (mut actions, mut limited) = (flows, S::from(0.0));
        for (index, pump) in [(0, &c.pumps[0]), (1, &c.pumps[1])] {
            let mut flow = flows[index];
            for tank in 0..4 {
                flow = pump.gains[tank].mul_add(wanted[tank] - levels[tank], flow);
            }
            let upper = levels[3 - index].max(0.0);
            let least = pump.approach.mul_add(c.guard_level - upper, pump.holding * upper.sqrt());
            let asked = c.voltage.action_for(flow * pump.per_flow);
            actions[index] = asked.max(c.voltage.action_for(least * pump.per_flow)).clip(-1.0, 1.0);
            limited += (actions[index] - asked).abs();
        }

        let errors = [targets[0] - levels[0], targets[1] - levels[1]];
        let stuck = (moved * c.patience).below(errors[0].abs() + errors[1].abs());
        let rate = S::select(stuck & limited.equals(0.0), c.trim_rate, 0.0);
        for tank in 0..2 {
            memory.trim[tank] = rate.mul_add(errors[tank], memory.trim[tank]);
        }
        actions
    }
}

impl<S: Real> Readings<S> {
    #[inline(always)]
    fn levels(&self) -> [S; 4] {
        [self.level_1, self.level_2, self.level_3, self.level_4]
    }
}
