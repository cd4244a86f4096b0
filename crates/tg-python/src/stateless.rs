//! Resets, steps and derivatives that remember nothing: the caller holds the states, and gives
//! each lane a key. A key that is kept for a whole episode gives the single environment's episode
//! of that seed, bit for bit.

use target_gym::kernel::{Kernels, Look, Step, Targets};
use target_gym::random::{KEY_ROWS, Key, LaneStreams, Purpose, ResetDraws};
use target_gym::rows::{Blocks, Rows, uniform_block, zeroed};
use target_gym::slopes::{SlopeKernels, Slopes};
use target_gym::{Ending, Error, Isa, Result, Task, threads};

/// The lanes that one thread takes at a time.
const TILE_LANES: usize = 256;
/// Fewer tiles than this do not repay waking the other threads.
const TILES_WORTH_SHARING: usize = 8;

/// What a call reads, lane after lane. A slice that the call has no use for is empty.
#[derive(Clone, Copy)]
pub struct Inputs<'a> {
    /// The high and the low half of a seed.
    pub keys: &'a [[u32; 2]],
    pub states: &'a [f32],
    pub actions: &'a [f32],
}

/// What a call writes, lane after lane. A slice that the call has no use for is empty.
#[derive(Default)]
pub struct Outputs<'a> {
    pub states: &'a mut [f32],
    pub observations: &'a mut [f32],
    pub rewards: &'a mut [f32],
    pub terminated: &'a mut [bool],
    pub truncated: &'a mut [bool],
    /// The step's own observations. Where they are asked for, the lanes that end start anew.
    pub final_observations: &'a mut [f32],
    /// Rows for the state, the observation and the reward; columns for the state and the action.
    pub slopes: &'a mut [f32],
}

/// Refuses a scenario that needs more memory than the plant's state.
pub fn check_task(task: &Task) -> Result<()> {
    let effects = task.effects();
    let ideal = effects.sensors().is_empty() && effects.actuators().is_empty();
    if ideal && effects.randomized().len() == 0 {
        return Ok(());
    }
    Err(Error::Invalid(
        "a functional environment takes no `sensors`, `actuators` or `randomize`: use make_vec"
            .to_owned(),
    ))
}

/// Does `work` on every tile of `lanes` lanes, whose slices have been checked to be that long.
pub fn run(
    task: &Task,
    lanes: usize,
    inputs: Inputs,
    mut outputs: Outputs,
    work: fn(&mut Worker, Inputs, Outputs),
) -> Result<()> {
    let isa = Isa::for_lanes(lanes);
    if let Some(index) = Blocks::new(isa).first_not_finite(inputs.actions) {
        return Err(Error::not_finite("action", &task.layout().actions, index));
    }
    let tiles = (0..lanes).step_by(TILE_LANES).map(|first| {
        let count = TILE_LANES.min(lanes - first);
        (inputs.part(first, count, lanes), outputs.split_off(count, lanes - first))
    });
    let mut tiles: Vec<_> = tiles.collect();
    let run_share = |share: &mut [(Inputs, Outputs)]| {
        let mut worker = Worker::new(task, isa, lanes.min(TILE_LANES));
        share.iter_mut().for_each(|(from, to)| work(&mut worker, *from, std::mem::take(to)));
    };
    if tiles.len() < TILES_WORTH_SHARING {
        run_share(&mut tiles);
    } else {
        let share = tiles.len().div_ceil(threads::count());
        threads::share_out(tiles.chunks_mut(share), run_share);
    }
    Ok(())
}

impl Inputs<'_> {
    fn part(self, first: usize, count: usize, lanes: usize) -> Self {
        let range = |len: usize| first * (len / lanes)..(first + count) * (len / lanes);
        Self {
            keys: &self.keys[range(self.keys.len())],
            states: &self.states[range(self.states.len())],
            actions: &self.actions[range(self.actions.len())],
        }
    }
}

impl Outputs<'_> {
    fn split_off(&mut self, count: usize, lanes: usize) -> Self {
        fn front<'a, T>(slice: &mut &'a mut [T], count: usize, lanes: usize) -> &'a mut [T] {
            slice.split_off_mut(..slice.len() / lanes * count).unwrap_or_default()
        }
        Self {
            states: front(&mut self.states, count, lanes),
            observations: front(&mut self.observations, count, lanes),
            rewards: front(&mut self.rewards, count, lanes),
            terminated: front(&mut self.terminated, count, lanes),
            truncated: front(&mut self.truncated, count, lanes),
            final_observations: front(&mut self.final_observations, count, lanes),
            slopes: front(&mut self.slopes, count, lanes),
        }
    }
}

/// One thread's rows, for one tile at a time.
pub struct Worker {
    task: Task,
    blocks: Blocks,
    kernels: Kernels,
    streams: LaneStreams,
    reset_draws: ResetDraws,
    coefficients: Rows,
    keys: Rows<u32>,
    state: Rows,
    actions: Rows,
    noise: Rows,
    uniforms: Rows,
    targets: Rows,
    observations: Rows,
    rewards: Rows,
    endings: Rows,
    /// The values in a state and in an observation.
    sizes: [usize; 2],
}

impl Worker {
    fn new(task: &Task, isa: Isa, lanes: usize) -> Self {
        let (layout, width) = (task.layout(), isa.width());
        let lanes = lanes.next_multiple_of(width);
        let mean_noise = uniform_block(&task.mean_noise(), width);
        Self {
            task: task.clone(),
            blocks: Blocks::new(isa),
            kernels: task.kernels(isa),
            streams: LaneStreams::new(isa, Purpose::Process, lanes / width),
            reset_draws: ResetDraws::new(isa),
            coefficients: uniform_block(task.coefficients(), width),
            keys: zeroed(KEY_ROWS * lanes),
            state: zeroed(layout.state.len() * lanes),
            actions: zeroed(layout.actions.len() * lanes),
            noise: Rows::from_slice(64, &mean_noise.repeat(lanes / width)),
            uniforms: zeroed(task.reset_draws() * width),
            targets: zeroed(task.effects().scheduled().len() * lanes),
            observations: zeroed(layout.observations.len() * lanes),
            rewards: zeroed(lanes),
            endings: zeroed(lanes),
            sizes: [layout.state.len(), layout.observations.len()],
        }
    }

    /// The first state of each key's episode, and its observation.
    pub fn reset(&mut self, from: Inputs, to: Outputs) {
        self.set_keys(from.keys, 0);
        (0..from.keys.len().div_ceil(self.blocks.width())).for_each(|block| self.start(block));
        self.blocks.scatter(&self.state, self.sizes[0], to.states);
        self.blocks.scatter(&self.observations, self.sizes[1], to.observations);
    }

    /// The observation of each state.
    pub fn observe(&mut self, from: Inputs, to: Outputs) {
        self.blocks.gather(from.states, self.sizes[0], &mut self.state);
        let lanes = from.states.len() / self.sizes[0];
        (0..lanes.div_ceil(self.blocks.width())).for_each(|block| self.look(block));
        self.blocks.scatter(&self.observations, self.sizes[1], to.observations);
    }

    /// One step from each state.
    pub fn step(&mut self, from: Inputs, to: Outputs) {
        let ([states, seen], steps) = (self.sizes, self.task.terms().steps);
        self.prepare(from);
        let ended = (self.kernels.step)(Step {
            coefficients: &self.coefficients,
            varying: &[],
            state: &mut self.state,
            actions: &self.actions,
            noise: &self.noise,
            targets: Targets { which: self.task.effects().scheduled(), rows: &self.targets },
            steps,
            observations: &mut self.observations,
            residuals: &mut [],
            margins: &mut [],
            rewards: &mut self.rewards,
            endings: &mut self.endings,
        });
        self.blocks.scatter(&self.state, states, to.states);
        self.blocks.scatter(&self.observations, seen, to.observations);
        self.blocks.scatter(&self.rewards, 1, to.rewards);
        to.terminated.fill(false);
        to.truncated.fill(false);
        let restart = !to.final_observations.is_empty();
        if restart {
            to.final_observations.copy_from_slice(to.observations);
        }
        let mut started = None;
        for lane in 0..if ended == 0 { 0 } else { from.keys.len() } {
            let Some(ending) = Ending::from_code(self.endings[lane].into()) else { continue };
            let state = &mut to.states[lane * states..][..states];
            let observation = &mut to.observations[lane * seen..][..seen];
            to.terminated[lane] = ending.is_termination();
            to.truncated[lane] = state[states - 1] >= steps as f32;
            if ending == Ending::NotFinite {
                to.rewards[lane] = 0.0;
                zero_lost(state);
                zero_lost(observation);
            }
            if restart {
                to.final_observations[lane * seen..][..seen].copy_from_slice(observation);
                let block = lane / self.blocks.width();
                if started.is_none() {
                    self.set_keys(from.keys, 1);
                }
                if started.replace(block) != Some(block) {
                    self.start(block);
                }
                copy(self.blocks.lane(&self.state, states, lane), state);
                copy(self.blocks.lane(&self.observations, seen, lane), observation);
            }
        }
    }

    /// The derivatives of that step.
    pub fn differentiate(&mut self, from: Inputs, to: Outputs) {
        self.prepare(from);
        let (layout, [states, seen]) = (self.task.layout(), self.sizes);
        let (actions, draws) = (layout.actions.len(), layout.noise.len());
        let (columns, which) = (states + actions, self.task.effects().scheduled());
        let directions = columns.next_multiple_of(SlopeKernels::DIRECTIONS);
        let mut identity = vec![0.0; (columns + draws) * directions];
        (0..columns).for_each(|column| identity[column * (directions + 1)] = 1.0);
        let rows = states + seen + layout.residuals.len() + layout.margins.len() + 1;
        let (mut outputs, mut slopes) = (vec![0.0; rows], vec![0.0; rows * directions]);
        let coefficients: Vec<f32> = self.task.coefficients().iter().map(|&c| c as f32).collect();
        let kernel = self.task.slope_kernels(Isa::best()).step;
        for (lane, kept) in to.slopes.chunks_exact_mut((states + seen + 1) * columns).enumerate() {
            let own = |rows, fields| self.blocks.lane(rows, fields, lane);
            let inputs = own(&self.state, states).chain(own(&self.actions, actions));
            let inputs: Vec<f32> = inputs.chain(own(&self.noise, draws)).collect();
            let targets: Vec<f32> = own(&self.targets, which.len()).collect();
            kernel(Slopes {
                coefficients: &coefficients,
                targets: Targets { which, rows: &targets },
                inputs: &inputs,
                input_slopes: &identity,
                outputs: &mut outputs,
                output_slopes: &mut slopes,
            });
            let wanted = (0..states + seen).chain([rows - 1]);
            for (kept, row) in kept.chunks_exact_mut(columns).zip(wanted) {
                kept.copy_from_slice(&slopes[row * directions..][..columns]);
            }
            if outputs.iter().any(|value| !value.is_finite()) {
                kept.fill(0.0);
            }
        }
    }

    /// Fills the rows that a step reads.
    fn prepare(&mut self, from: Inputs) {
        self.blocks.gather(from.states, self.sizes[0], &mut self.state);
        self.blocks.gather(from.actions, self.task.layout().actions.len(), &mut self.actions);
        self.set_targets(0..from.keys.len(), 1);
        if self.task.is_noisy() {
            self.set_keys(from.keys, 0);
            let kinds = &self.task.layout().noise;
            for (lane, state) in from.states.chunks_exact(self.sizes[0]).enumerate() {
                let time = state[state.len() - 1] as u32;
                self.streams.seek(lane, time.wrapping_mul(kinds.len() as u32));
            }
            self.streams.draw(&self.keys, kinds, &mut self.noise);
        }
    }

    fn set_keys(&mut self, keys: &[[u32; 2]], episode: u32) {
        for (lane, &[high, low]) in keys.iter().enumerate() {
            let key = Key { episode, ..Key::new(u64::from(high) << 32 | u64::from(low)) };
            self.blocks.set_lane(&mut self.keys, KEY_ROWS, lane, key.words());
        }
    }

    /// Writes the scenario's setpoints for these lanes, `ahead` steps from their time.
    fn set_targets(&mut self, lanes: std::ops::Range<usize>, ahead: usize) {
        let (effects, fields) = (self.task.effects(), self.sizes[0]);
        let count = effects.scheduled().len();
        for lane in if count == 0 { 0..0 } else { lanes } {
            let time = self.state[self.blocks.index(fields, lane, fields - 1)] as usize;
            let setpoints = effects.setpoints(time.saturating_add(ahead));
            self.blocks.set_lane(&mut self.targets, count, lane, setpoints);
        }
    }

    /// Starts the episodes that the keys of `block` name, and observes them.
    fn start(&mut self, block: usize) {
        let width = self.blocks.width();
        let keys = &self.keys[block * KEY_ROWS * width..][..KEY_ROWS * width];
        self.reset_draws.fill(keys, Purpose::Reset, &mut self.uniforms);
        let state = &mut self.state[block * self.sizes[0] * width..][..self.sizes[0] * width];
        (self.kernels.reset)(&self.coefficients, &self.uniforms, state);
        for &(field, value) in self.task.effects().initial_state() {
            state[field * width..][..width].fill(value as f32);
        }
        self.look(block);
    }

    fn look(&mut self, block: usize) {
        let (first, width) = (block * self.blocks.width(), self.blocks.width());
        self.set_targets(first..first + width, 0);
        let ([states, seen], which) = (self.sizes, self.task.effects().scheduled());
        (self.kernels.look)(Look {
            coefficients: &self.coefficients,
            state: &mut self.state[first * states..][..width * states],
            derive: true,
            targets: Targets { which, rows: &self.targets[first * which.len()..] },
            observations: &mut self.observations[first * seen..][..width * seen],
        });
    }
}

fn copy(from: impl Iterator<Item = f32>, to: &mut [f32]) {
    to.iter_mut().zip(from).for_each(|(to, value)| *to = value);
}

fn zero_lost(values: &mut [f32]) {
    values.iter_mut().filter(|value| !value.is_finite()).for_each(|value| *value = 0.0);
}
