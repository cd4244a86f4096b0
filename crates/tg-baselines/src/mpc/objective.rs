//! What a plan costs: the reward it forgoes, with the cusp rounded off, and a few soft charges.

use tg_core::{Result, Role, Task, position};

use super::matrix::Quadratic;
use super::model::{LANES, Model, Row, Sizes, Tangent};
use super::settings::Cost;

/// The reward per step charged for a margin that has just run out.
pub(super) const TRIP_WEIGHT: f32 = 10.0;

/// A [`Band`](super::Band) over positions among a step's outputs.
#[derive(Clone, Debug)]
struct Limit {
    of: Vec<usize>,
    within: [f32; 2],
    weight: f32,
}

impl Limit {
    /// The quantity, and by how much it is outside the range.
    #[inline]
    fn excess(&self, output: impl Fn(usize) -> f32) -> (f32, f32) {
        let value = match self.of[..] {
            [only] => output(only),
            _ => self.of.iter().map(|&part| output(part) * output(part)).sum::<f32>().sqrt(),
        };
        (value, value - value.clamp(self.within[0], self.within[1]))
    }

    fn add_to(&self, model: &mut Quadratic, step: &Tangent) {
        let (value, excess) = self.excess(|output| step.outputs[output]);
        if excess == 0.0 {
            return;
        }
        let mut slopes = vec![0.0; model.gradient.len()];
        for &part in &self.of {
            let share =
                if self.of.len() == 1 { 1.0 } else { step.outputs[part] / value.max(1e-20) };
            slopes.iter_mut().zip(step.slopes(part)).for_each(|(sum, slope)| *sum += share * slope);
        }
        model.add_square((2.0 * self.weight).into(), excess.into(), &slopes);
    }
}

/// A [`Cost`], bound to a task.
#[derive(Clone, Debug)]
pub(super) struct Objective {
    /// The lowest and highest value of each action.
    pub bounds: Vec<[f32; 2]>,
    pub movement: f32,
    /// For each margin, the size below which it is charged for.
    pub buffers: Vec<f32>,
    /// Multiplies the smoothing, while a first plan is found.
    pub blur: f32,
    sizes: Sizes,
    smoothing: f32,
    smoothing_growth: f32,
    /// For each residual, its floor and the most smoothing that leaves the reward a slope.
    widths: Vec<[f32; 2]>,
    bands: Vec<Limit>,
    trips: Vec<Limit>,
    smoothed: Vec<Row>,
    reward: Tangent,
}

impl Objective {
    pub fn new(task: &Task, model: &Model, cost: &Cost) -> Result<Self> {
        let (layout, sizes) = (task.layout(), model.sizes);
        let mut bounds = vec![[-1.0, 1.0]; sizes.actions];
        for (name, limits) in &cost.action_limits {
            bounds[position("action", &layout.actions, name)?] = limits.map(|limit| limit as f32);
        }
        let mut bands = Vec::new();
        for band in &cost.bands {
            let of = band.of.iter().map(|name| position("state field", &layout.state, name));
            let (within, weight) = (band.within.map(|end| end as f32), band.weight as f32);
            bands.push(Limit { of: of.collect::<Result<_>>()?, within, weight });
        }
        let buffers: Vec<f32> =
            margins_at_reset(model).iter().map(|size| size * cost.trip_buffer as f32).collect();
        let trip = |(margin, &buffer): (usize, &f32)| Limit {
            of: vec![margin],
            within: [buffer, f32::INFINITY],
            weight: TRIP_WEIGHT / (buffer * buffer),
        };
        Ok(Self {
            bounds,
            movement: cost.movement as f32,
            blur: 1.0,
            sizes,
            smoothing: cost.smoothing as f32,
            smoothing_growth: cost.smoothing_growth as f32,
            widths: widths(task, cost)?,
            bands,
            trips: sizes.margin_outputs().zip(&buffers).map(trip).collect(),
            buffers,
            smoothed: vec![[0.0; LANES]; sizes.residuals],
            reward: Tangent::new(sizes.residuals, 1, sizes.residuals).along(0..sizes.residuals),
        })
    }

    /// The width over which `residual` is smoothed, `ahead` steps from now.
    fn width(&self, residual: usize, ahead: usize) -> f32 {
        let [floor, most] = self.widths[residual];
        (floor * self.blur * (self.smoothing + self.smoothing_growth * ahead as f32)).min(most)
    }

    /// The cost of the step `ahead` steps from now, given its `outputs`, less that of moving.
    pub fn cost(&mut self, model: &mut Model, outputs: &[Row], ahead: usize) -> Row {
        for (residual, row) in outputs[self.sizes.residual_outputs()].iter().enumerate() {
            let width = self.width(residual, ahead);
            self.smoothed[residual] = row.map(|value| smoothed(value, width));
        }
        let mut costs = model.reward(&mut self.smoothed).map(|reward| 1.0 - reward);
        let short = |trip: &&Limit| outputs[trip.of[0]].iter().any(|&size| size < trip.within[0]);
        for limit in self.bands.iter().chain(self.trips.iter().filter(short)) {
            for (lane, cost) in costs.iter_mut().enumerate() {
                let (_, excess) = limit.excess(|output| outputs[output][lane]);
                *cost += limit.weight * excess * excess;
            }
        }
        costs
    }

    /// Adds a quadratic that touches a step's cost, trips and moves aside.
    ///
    /// The reward is convex in each squared residual, so least squares with the weights of its
    /// slope there bounds the cost from above: whatever lowers the one lowers the other.
    pub fn add_step(&mut self, to: &mut Quadratic, model: &Model, step: &Tangent, ahead: usize) {
        let residuals = self.sizes.residual_outputs().enumerate();
        for (residual, output) in residuals.clone() {
            self.reward.inputs[residual] =
                smoothed(step.outputs[output], self.width(residual, ahead));
        }
        model.differentiate_reward(&mut self.reward);
        for (residual, output) in residuals {
            let weight = -self.reward.slopes(0)[residual] / self.reward.inputs[residual];
            if weight > 0.0 {
                to.add_square(weight.into(), step.outputs[output].into(), step.slopes(output));
            }
        }
        self.bands.iter().for_each(|band| band.add_to(to, step));
    }

    /// Adds the charge for the margins of a step that are short.
    pub fn add_trips(&self, to: &mut Quadratic, step: &Tangent) {
        self.trips.iter().for_each(|trip| trip.add_to(to, step));
    }
}

#[inline]
fn smoothed(residual: f32, width: f32) -> f32 {
    (residual * residual + width * width).sqrt().copysign(residual)
}

fn widths(task: &Task, cost: &Cost) -> Result<Vec<[f32; 2]>> {
    const UNTRACKED_FLOOR: f64 = 1e-3;
    const SHARE_OF_ENVELOPE: f64 = 0.1;
    let (fields, tracked) = (&task.layout().residuals, &task.terms().tracked);
    let unit_of = |name: &str| fields.iter().find(|field| field.name == name).map(|f| f.unit);
    let mut widths = Vec::new();
    for field in fields {
        let own = tracked.iter().find(|tracked| tracked.residual == field.name);
        let alike = tracked.iter().find(|tracked| unit_of(&tracked.residual) == Some(field.unit));
        widths.push(match own.or(alike) {
            _ if field.role == Role::Constant => [0.0; 2],
            Some(tracked) => [tracked.floor, SHARE_OF_ENVELOPE * tracked.envelope],
            None => [UNTRACKED_FLOOR, f64::INFINITY],
        });
    }
    for (name, &floor) in &cost.floors {
        widths[position("residual", fields, name)?] = [floor, f64::INFINITY];
    }
    Ok(widths.into_iter().map(|pair| pair.map(|width| width as f32)).collect())
}

/// The median size of each margin, one idle step after a reset.
fn margins_at_reset(model: &Model) -> Vec<f32> {
    const STARTS: usize = 15;
    let mut tangent = model.tangent(1);
    let mut outputs = |seed| {
        model.place(&mut tangent, &model.start(seed), &vec![0.0; model.sizes.actions]);
        model.differentiate(&mut tangent);
        tangent.outputs.clone()
    };
    let starts: Vec<Vec<f32>> = (0..STARTS as u64).map(&mut outputs).collect();
    let median = |margin: usize| {
        let mut sizes: Vec<f32> = starts.iter().map(|start| start[margin].abs()).collect();
        sizes.sort_by(f32::total_cmp);
        sizes[STARTS / 2].max(1e-9)
    };
    model.sizes.margin_outputs().map(median).collect()
}
