//! The steady profile, by Newton's method on the temperatures of gas, charge and lining.

use tg_core::prelude::*;

use super::physics::{Flows, GAS_BOUNDS, Kiln, Profile, REACTIONS, SOLID_BOUNDS, ZONES};

const ITERATIONS: usize = 40;
/// The furthest that one iteration moves a temperature, K.
const LONGEST_MOVE: f64 = 200.0;
/// A profile that is this close to the steady one is taken for it, K.
const SETTLED: f64 = 1e-7;

/// The temperatures of each zone's gas, charge and lining, K.
type Temperatures = [[f64; 3]; ZONES];

impl Kiln<f64> {
    /// The profile that `flows` hold still, if one is found within the model's bounds.
    pub fn steady_state(&self, flows: &Flows<f64>) -> Option<Profile<f64>> {
        let mut temperatures: Temperatures = std::array::from_fn(|i| {
            let charge = self.feed_temperature + 700.0 * (i + 1) as f64 / ZONES as f64;
            [charge + 350.0, charge, charge + 200.0]
        });
        for _ in 0..ITERATIONS {
            let (profile, moves) = self.newton(flows, &temperatures);
            let moves = moves.as_flattened();
            let longest = moves.iter().fold(0.0, |longest: f64, step| longest.max(step.abs()));
            if moves.iter().all(|step| step.abs() < SETTLED) {
                let inside = |value, [low, high]: [f64; 2]| low < value && value < high;
                let bounded = |&[gas, charge, lining]: &[f64; 3]| {
                    inside(gas, GAS_BOUNDS)
                        && inside(charge, SOLID_BOUNDS)
                        && inside(lining, SOLID_BOUNDS)
                };
                return temperatures.iter().all(bounded).then_some(profile);
            }
            let damping = (LONGEST_MOVE / longest).min(1.0);
            for (temperature, step) in temperatures.as_flattened_mut().iter_mut().zip(moves) {
                *temperature += damping * step;
            }
        }
        None
    }

    /// The profile with its reactants at rest under `temperatures`, and Newton's move of those.
    ///
    /// Each zone's move follows from its upstream neighbour's, and the first zone's from the
    /// exhaust temperature. So two cases are marched to the burner, the balances with an exhaust
    /// at zero and the response to a kelvin more of it, and mixed to match the incoming air.
    fn newton(
        &self,
        flows: &Flows<f64>,
        temperatures: &Temperatures,
    ) -> (Profile<f64>, Temperatures) {
        let (mut profile, mut moves) = (Profile::zeros(), [[[0.0; 3]; ZONES]; 2]);
        let (per_gas, per_charge) = (flows.per_gas, flows.per_holdup / flows.transport);
        let mut left = [1.0; REACTIONS];
        // For each case, what the zone upstream hands on or expects after its move.
        let mut gas_out = [0.0, 1.0];
        let mut enthalpy_in = [self.feed_temperature - self.cooling(left), 0.0];
        let mut left_moves = [[0.0; REACTIONS]; 2];
        for (i, &[gas, charge, lining]) in temperatures.iter().enumerate() {
            let (mut passing, mut left_slopes) = ([0.0; REACTIONS], [0.0; REACTIONS]);
            for (r, reaction) in self.reactions.iter().enumerate() {
                passing[r] = flows.transport / (flows.transport + reaction.rate(1.0 / charge));
                left[r] *= passing[r];
                left_slopes[r] =
                    left[r] * (passing[r] - 1.0) * reaction.activation / charge.square();
            }
            (profile.charge[i], profile.lining[i]) = (charge, lining);
            (profile.calcined[i], profile.lime[i]) = (1.0 - left[0], left[1]);

            // The rows are the balances of gas, charge and lining.
            let heat = self.exchange(per_gas, gas, charge, lining);
            let (enthalpy, capacity) =
                (charge - self.cooling(left), 1.0 - self.cooling(left_slopes));
            let (bed, bare) = (self.bed_area, self.bare_area);
            let (by_gas, by_charge) = (self.film(gas), bed * self.film(charge));
            let (by_lining, contact) = (bare * self.film(lining), self.contact);
            let jacobian = [
                [1.0 - per_gas * (bed + bare) * by_gas, per_gas * by_charge, per_gas * by_lining],
                [
                    per_charge * bed * by_gas,
                    -per_charge * (by_charge + contact) - capacity,
                    per_charge * contact,
                ],
                [bare * by_gas, contact, -by_lining - contact - self.shell],
            ];
            let balances = [heat.gas_out, per_charge * heat.to_charge - enthalpy, heat.to_lining];
            for (case, own) in [1.0, 0.0].into_iter().enumerate() {
                let carried = std::array::from_fn(|r| passing[r] * left_moves[case][r]);
                let wanted = [gas_out[case], -enthalpy_in[case] - self.cooling(carried), 0.0];
                let step = solve(jacobian, std::array::from_fn(|k| wanted[k] - own * balances[k]));
                left_moves[case] = std::array::from_fn(|r| carried[r] + left_slopes[r] * step[1]);
                enthalpy_in[case] = own * enthalpy + step[1] - self.cooling(left_moves[case]);
                gas_out[case] = own * (gas - self.flame[i]) + step[0];
                moves[case][i] = step;
            }
        }
        let exhaust = (self.air_temperature - gas_out[0]) / gas_out[1];
        let mixed = |i: usize| std::array::from_fn(|k| moves[0][i][k] + exhaust * moves[1][i][k]);
        (profile, std::array::from_fn(mixed))
    }
}

/// Cramer's rule.
fn solve([a, b, c]: [[f64; 3]; 3], right: [f64; 3]) -> [f64; 3] {
    let cross = |u: [f64; 3], v: [f64; 3]| {
        [u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]]
    };
    let [bc, ca, ab] = [cross(b, c), cross(c, a), cross(a, b)];
    let scale = 1.0 / (a[0] * bc[0] + a[1] * bc[1] + a[2] * bc[2]);
    std::array::from_fn(|k| (right[0] * bc[k] + right[1] * ca[k] + right[2] * ab[k]) * scale)
}
