//! The plant's own step, with the noise at its mean, as planners and the estimator call it.

use std::ops::Range;

use tg_core::kernel::{Kernels, Look, Step, Targets};
use tg_core::random::Stream;
use tg_core::slopes::{SlopeKernels, Slopes};
use tg_core::{Isa, Role, Task};

/// The candidates that are stepped together, whatever the instruction set.
pub(crate) const LANES: usize = 16;

/// One number of every candidate.
pub(crate) type Row = [f32; LANES];

/// How many of each kind of number a task has. The state includes the time.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sizes {
    pub state: usize,
    pub actions: usize,
    pub noise: usize,
    pub observations: usize,
    pub residuals: usize,
    pub margins: usize,
}

impl Sizes {
    pub fn of(task: &Task) -> Self {
        let layout = task.layout();
        Self {
            state: layout.state.len(),
            actions: layout.actions.len(),
            noise: layout.noise.len(),
            observations: layout.observations.len(),
            residuals: layout.residuals.len(),
            margins: layout.margins.len(),
        }
    }

    /// Where the residuals lie among a step's outputs, which are the state, the observation, the
    /// residuals and the margins.
    pub fn residual_outputs(&self) -> Range<usize> {
        let first = self.state + self.observations;
        first..first + self.residuals
    }

    pub fn margin_outputs(&self) -> Range<usize> {
        let first = self.residual_outputs().end;
        first..first + self.margins
    }

    pub fn outputs(&self) -> usize {
        self.margin_outputs().end
    }
}

/// A function's point and value, each with its slopes along some directions.
#[derive(Clone, Debug)]
pub(crate) struct Tangent {
    directions: usize,
    pub inputs: Vec<f32>,
    pub input_slopes: Vec<f32>,
    pub outputs: Vec<f32>,
    output_slopes: Vec<f32>,
}

impl Tangent {
    pub fn new(inputs: usize, outputs: usize, directions: usize) -> Self {
        let directions = directions.next_multiple_of(SlopeKernels::DIRECTIONS);
        Self {
            directions,
            inputs: vec![0.0; inputs],
            input_slopes: vec![0.0; inputs * directions],
            outputs: vec![0.0; outputs],
            output_slopes: vec![0.0; outputs * directions],
        }
    }

    /// Gives each of the inputs `varied` a direction of its own, in order.
    pub fn along(mut self, varied: impl IntoIterator<Item = usize>) -> Self {
        for (direction, input) in varied.into_iter().enumerate() {
            self.input_mut(input)[direction] = 1.0;
        }
        self
    }

    pub fn input_mut(&mut self, input: usize) -> &mut [f32] {
        &mut self.input_slopes[input * self.directions..][..self.directions]
    }

    pub fn slopes(&self, output: usize) -> &[f32] {
        &self.output_slopes[output * self.directions..][..self.directions]
    }

    /// Hands the slopes of the first `count` outputs on to the inputs, for the next step.
    pub fn chain(&mut self, count: usize) {
        let len = count * self.directions;
        self.input_slopes[..len].copy_from_slice(&self.output_slopes[..len]);
    }

    fn io<'a>(&'a mut self, coefficients: &'a [f32], targets: Targets<'a>) -> Slopes<'a> {
        Slopes {
            coefficients,
            targets,
            inputs: &self.inputs,
            input_slopes: &self.input_slopes,
            outputs: &mut self.outputs,
            output_slopes: &mut self.output_slopes,
        }
    }
}

/// A task's kernels under one set of parameters.
#[derive(Clone, Debug)]
pub(crate) struct Model {
    pub sizes: Sizes,
    /// What the estimator finds the model to miss: an addition to the state before every step,
    /// then the [`bias`](Model::bias) of each action.
    pub drift: Vec<f32>,
    kernels: Kernels,
    slope_kernels: SlopeKernels,
    coefficients: Vec<f32>,
    coefficient_block: Vec<f32>,
    noise: Vec<f32>,
    noise_block: Vec<f32>,
    task: Task,
    actions: Vec<Row>,
    scratch: Vec<f32>,
}

impl Model {
    pub fn new(task: &Task, isa: Isa) -> Self {
        let (sizes, kernels) = (Sizes::of(task), task.kernels(isa.narrow()));
        let noise: Vec<f32> = task.mean_noise().iter().map(|&mean| mean as f32).collect();
        let mut model = Self {
            sizes,
            drift: vec![0.0; sizes.state + sizes.actions],
            kernels,
            slope_kernels: task.slope_kernels(isa),
            coefficients: Vec::new(),
            coefficient_block: Vec::new(),
            noise_block: block(&noise, kernels.width),
            noise,
            task: task.clone(),
            actions: vec![[0.0; LANES]; sizes.actions],
            scratch: Vec::new(),
        };
        model.set_coefficients(task.coefficients());
        model
    }

    pub fn set_coefficients(&mut self, coefficients: &[f64]) {
        let single = coefficients.iter().map(|&value| value as f32);
        if !single.clone().eq(self.coefficients.iter().copied()) {
            self.coefficients = single.collect();
            self.coefficient_block = block(&self.coefficients, self.kernels.width);
        }
    }

    /// How much further each action goes than it is told to.
    pub fn bias(&self) -> &[f32] {
        &self.drift[self.sizes.state..]
    }

    /// The scenario's setpoints for the end of the step that starts at `time`.
    fn setpoints(&self, time: f32) -> Vec<f32> {
        self.task.effects().setpoints((time + 1.0) as usize).collect()
    }

    /// Room for a step's derivatives along `directions` directions.
    pub fn tangent(&self, directions: usize) -> Tangent {
        let Sizes { state, actions, noise, .. } = self.sizes;
        Tangent::new(state + actions + noise, self.sizes.outputs() + 1, directions)
    }

    /// Makes `tangent`'s point the step that `action` takes from `state`.
    pub fn place(&self, tangent: &mut Tangent, state: &[f32], action: &[f32]) {
        let drifted = state.iter().zip(&self.drift).map(|(value, drift)| value + drift);
        let values = drifted.chain(action.iter().chain(&self.noise).copied());
        tangent.inputs.iter_mut().zip(values).for_each(|(input, value)| *input = value);
    }

    pub fn differentiate(&self, tangent: &mut Tangent) {
        let rows = self.setpoints(tangent.inputs[self.sizes.state - 1]);
        let targets = Targets { which: self.task.effects().scheduled(), rows: &rows };
        (self.slope_kernels.step)(tangent.io(&self.coefficients, targets));
    }

    pub fn differentiate_reward(&self, tangent: &mut Tangent) {
        (self.slope_kernels.reward)(tangent.io(&self.coefficients, Targets::default()));
    }

    /// Steps the state in `outputs`, and fills in the rest of them.
    pub fn step(&mut self, outputs: &mut [Row], actions: &[Row], observe: bool) {
        let setpoints = self.setpoints(outputs[self.sizes.state - 1][0]);
        let (width, scratch) = (self.kernels.width, &mut self.scratch);
        let setpoints = block(&setpoints, width).repeat(LANES / width);
        let (state, rest) = outputs.split_at_mut(self.sizes.state);
        let (observations, rest) = rest.split_at_mut(self.sizes.observations);
        let (residuals, margins) = rest.split_at_mut(self.sizes.residuals);
        for (row, &drift) in state.iter_mut().zip(&self.drift).filter(|(_, drift)| **drift != 0.0) {
            row.iter_mut().for_each(|value| *value += drift);
        }
        self.actions.copy_from_slice(actions);
        regroup(state, width, Layout::Blocks, scratch);
        regroup(&mut self.actions, width, Layout::Blocks, scratch);
        (self.kernels.step)(Step {
            coefficients: &self.coefficient_block,
            varying: &[],
            state: state.as_flattened_mut(),
            actions: self.actions.as_flattened(),
            noise: &self.noise_block,
            targets: Targets { which: self.task.effects().scheduled(), rows: &setpoints },
            steps: u32::MAX,
            observations: if observe { observations.as_flattened_mut() } else { &mut [] },
            residuals: residuals.as_flattened_mut(),
            margins: margins.as_flattened_mut(),
            rewards: &mut [0.0; LANES],
            endings: &mut [0.0; LANES],
        });
        for rows in [state, observations, residuals, margins] {
            regroup(rows, width, Layout::Rows, scratch);
        }
    }

    /// The reward that `residuals` earn. They are left in no useful order.
    pub fn reward(&mut self, residuals: &mut [Row]) -> Row {
        let mut rewards = [0.0; LANES];
        regroup(residuals, self.kernels.width, Layout::Blocks, &mut self.scratch);
        (self.kernels.reward)(&self.coefficient_block, residuals.as_flattened(), &mut rewards);
        rewards
    }

    /// Puts `state` and its observation in every lane of `outputs`.
    pub fn look(&self, state: &[f32], outputs: &mut [Row]) {
        let width = self.kernels.width;
        let mut observations = vec![0.0; self.sizes.observations * width];
        (self.kernels.look)(Look {
            coefficients: &self.coefficient_block,
            state: &mut block(state, width),
            derive: false,
            targets: Targets::default(),
            observations: &mut observations,
        });
        let values = state.iter().chain(observations.iter().step_by(width));
        outputs.iter_mut().zip(values).for_each(|(row, &value)| *row = [value; LANES]);
    }

    /// The start of an episode, the same for each `seed`.
    pub fn start(&self, seed: u64) -> Vec<f32> {
        let (width, mut stream) = (self.kernels.width, Stream::new(seed));
        let uniforms: Vec<f32> =
            (0..self.task.reset_draws()).map(|_| stream.uniform() as f32).collect();
        let mut state = vec![0.0; self.sizes.state * width];
        (self.kernels.reset)(&self.coefficient_block, &block(&uniforms, width), &mut state);
        (self.kernels.look)(Look {
            coefficients: &self.coefficient_block,
            state: &mut state,
            derive: true,
            targets: Targets::default(),
            observations: &mut vec![0.0; self.sizes.observations * width],
        });
        state.into_iter().step_by(width).collect()
    }

    /// The dynamic fields of the state that actions can move, found along a few rollouts.
    pub fn steerable(&self) -> Vec<usize> {
        const ROLLOUTS: u64 = 4;
        const STEPS: usize = 32;
        let Sizes { state: size, actions, .. } = self.sizes;
        let (mut moved, mut stream) = (vec![false; size], Stream::new(0));
        for seed in 0..ROLLOUTS {
            let (mut state, mut tangent) = (self.start(seed), self.tangent(actions));
            tangent = tangent.along(size..size + actions);
            for _ in 0..STEPS {
                let action: Vec<f32> = (0..actions).map(|_| 0.3 * stream.normal() as f32).collect();
                self.place(&mut tangent, &state, &action);
                self.differentiate(&mut tangent);
                tangent.chain(size);
                state.copy_from_slice(&tangent.outputs[..size]);
                for (field, moved) in moved.iter_mut().enumerate() {
                    *moved |= tangent.slopes(field).iter().any(|slope| slope.abs() > 0.0);
                }
            }
        }
        let fields = &self.task.layout().state;
        (0..size).filter(|&field| moved[field] && fields[field].role == Role::Dynamic).collect()
    }
}

/// One block with the same `values` in each of `width` lanes.
fn block(values: &[f32], width: usize) -> Vec<f32> {
    values.iter().flat_map(|&value| std::iter::repeat_n(value, width)).collect()
}

#[derive(Clone, Copy)]
enum Layout {
    /// One [`Row`] per field.
    Rows,
    /// As many of the kernels' blocks as make up a row.
    Blocks,
}

#[inline]
fn regroup(rows: &mut [Row], width: usize, into: Layout, scratch: &mut Vec<f32>) {
    if width == LANES {
        return;
    }
    let (fields, values) = (rows.len(), rows.as_flattened_mut());
    scratch.clear();
    scratch.extend_from_slice(values);
    for field in 0..fields {
        for first in (0..LANES).step_by(width) {
            let (in_rows, in_blocks) = (field * LANES + first, first * fields + field * width);
            let (to, from) = match into {
                Layout::Rows => (in_rows, in_blocks),
                Layout::Blocks => (in_blocks, in_rows),
            };
            values[to..to + width].copy_from_slice(&scratch[from..from + width]);
        }
    }
}
