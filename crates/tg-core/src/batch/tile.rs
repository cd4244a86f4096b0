//! A tile: as many blocks of lanes as one thread steps at a time, within its fastest cache.

use super::io::{Autoreset, Output, Traffic};
use crate::kernel::{Ending, Kernels, Look, Step, Targets};
use crate::random::{KEY_ROWS, Key, LaneStreams, Purpose, ResetDraws};
use crate::rows::{Blocks, Rows, uniform_block, zeroed};
use crate::{Isa, Task};

/// What the tiles of a batch share.
#[derive(Clone, Debug)]
pub(super) struct Engine {
    pub task: Task,
    pub isa: Isa,
    pub autoreset: Autoreset,
    pub blocks: Blocks,
    kernels: Kernels,
    reset_draws: ResetDraws,
    coefficients: Rows,
    mean_noise: Rows,
}

/// One thread's rows for the values that pass through a step.
#[derive(Clone, Debug)]
pub(super) struct Scratch {
    actions: Rows,
    noise: Rows,
    pub observations: Rows,
    rewards: Rows,
    endings: Rows,
    uniforms: Rows,
    fresh_state: Rows,
    fresh_observations: Rows,
}

/// Lanes past the batch's last fill its final block. They run like any other, unseen.
#[derive(Clone, Debug)]
pub(super) struct Tile {
    /// The lanes that the caller sees.
    pub lanes: usize,
    pub state: Rows,
    keys: Rows<u32>,
    noise: Option<LaneStreams>,
    /// Empty while every lane has the task's own.
    coefficients: Rows,
    /// Empty unless asked for.
    pub residuals: Rows,
    /// Each lane's ending code from the last step.
    endings: Rows,
    /// One bit per block that has a nonzero code.
    ended_blocks: u64,
}

/// The positions of the bits that are set.
fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let position = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        position
    })
}

/// One bit per lane of a block whose ending code is not zero.
fn ended_lanes(codes: &[f32]) -> u64 {
    codes.iter().enumerate().fold(0, |bits, (lane, &code)| bits | u64::from(code != 0.0) << lane)
}

/// Block number `block` of rows in which a block takes `size` values.
fn part<T>(rows: &mut [T], block: usize, size: usize) -> &mut [T] {
    &mut rows[block * size..][..size]
}

/// Copies the lanes whose bits are set from one block to another.
fn copy_lanes(from: &[f32], to: &mut [f32], lanes: u64, width: usize) {
    if lanes.count_ones() as usize == width {
        return to.copy_from_slice(from);
    }
    for lane in ones(lanes) {
        (lane..from.len()).step_by(width).for_each(|index| to[index] = from[index]);
    }
}

impl Engine {
    pub fn new(task: &Task, isa: Isa, autoreset: Autoreset) -> Self {
        Self {
            task: task.clone(),
            isa,
            autoreset,
            blocks: Blocks::new(isa),
            kernels: task.kernels(isa),
            reset_draws: ResetDraws::new(isa),
            coefficients: uniform_block(task.coefficients(), isa.width()),
            mean_noise: uniform_block(&task.mean_noise(), isa.width()),
        }
    }

    /// The coefficients of one block of a tile that has `own`, or none.
    fn coefficients_of<'a>(&'a self, own: &'a [f32], block: usize) -> &'a [f32] {
        let size = self.coefficients.len();
        if own.is_empty() { &self.coefficients } else { &own[block * size..][..size] }
    }
}

impl Scratch {
    pub fn new(engine: &Engine, lanes: usize) -> Self {
        let (layout, width) = (engine.task.layout(), engine.blocks.width());
        Self {
            actions: zeroed(layout.actions.len() * lanes),
            noise: zeroed(layout.noise.len() * lanes),
            observations: zeroed(layout.observations.len() * lanes),
            rewards: zeroed(lanes),
            endings: zeroed(lanes),
            uniforms: zeroed(engine.task.reset_draws() * width),
            fresh_state: zeroed(layout.state.len() * width),
            fresh_observations: zeroed(layout.observations.len() * width),
        }
    }
}

impl Tile {
    /// The most blocks in a tile: one bit each.
    pub const MAX_BLOCKS: usize = u64::BITS as usize;

    pub fn new(engine: &Engine, lanes: usize, keep_residuals: bool) -> Self {
        let (layout, width) = (engine.task.layout(), engine.blocks.width());
        let padded = lanes.next_multiple_of(width);
        let streams = || LaneStreams::new(engine.isa, Purpose::Process, padded / width);
        Self {
            lanes,
            state: zeroed(layout.state.len() * padded),
            keys: zeroed(KEY_ROWS * padded),
            noise: engine.task.is_noisy().then(streams),
            coefficients: zeroed(0),
            residuals: zeroed(if keep_residuals { layout.residuals.len() * padded } else { 0 }),
            endings: zeroed(padded),
            ended_blocks: 0,
        }
    }

    /// The lanes, unseen ones included.
    pub fn padded(&self) -> usize {
        self.endings.len()
    }

    pub fn step(&mut self, engine: &Engine, scratch: &mut Scratch, traffic: Traffic) {
        let (layout, blocks, padded) = (engine.task.layout(), &engine.blocks, self.padded());
        let Traffic { actions, noise: given_noise, mut out, .. } = traffic;
        // One value per lane, or one lane per block, is in rows already if it fills its blocks.
        let in_rows = |fields| self.lanes == padded && (fields == 1 || blocks.width() == 1);
        let (actions_in_rows, rewards_in_rows) = (in_rows(layout.actions.len()), in_rows(1));
        if !actions_in_rows {
            blocks.gather(actions, layout.actions.len(), &mut scratch.actions);
        }
        let noise = &mut scratch.noise[..layout.noise.len() * padded];
        let noise: &[f32] = if !given_noise.is_empty() {
            blocks.gather(given_noise, layout.noise.len(), noise);
            noise
        } else if let Some(streams) = &mut self.noise {
            streams.draw(&self.keys, &layout.noise, noise);
            noise
        } else {
            &engine.mean_noise
        };
        let own = &self.coefficients;
        let ended_blocks = (engine.kernels.step)(Step {
            coefficients: if own.is_empty() { &engine.coefficients } else { own },
            state: &mut self.state,
            actions: if actions_in_rows { actions } else { &scratch.actions },
            noise,
            targets: Targets::default(),
            steps: engine.task.terms().steps,
            observations: &mut scratch.observations,
            residuals: &mut self.residuals,
            margins: &mut [],
            rewards: if rewards_in_rows { out.rewards } else { &mut scratch.rewards[..padded] },
            endings: &mut scratch.endings,
        });
        if !given_noise.is_empty() {
            (0..padded).for_each(|lane| self.seek_noise(engine, lane));
        }
        if !rewards_in_rows {
            blocks.scatter(&scratch.rewards, 1, out.rewards);
        }
        out.terminated.fill(false);
        out.truncated.fill(false);
        for block in ones(ended_blocks | self.ended_blocks) {
            self.settle(engine, scratch, block, &mut out);
        }
        blocks.scatter(&scratch.observations, layout.observations.len(), out.observations);
    }

    /// Deals with a block in which an episode ended, in this step or the one before.
    fn settle(&mut self, engine: &Engine, scratch: &mut Scratch, block: usize, out: &mut Output) {
        let (layout, blocks, width) = (engine.task.layout(), &engine.blocks, engine.blocks.width());
        let (first, fields) = (block * width, layout.observations.len());
        if engine.autoreset == Autoreset::NextStep {
            let waiting = ended_lanes(part(&mut self.endings, block, width));
            self.restart_next(engine, scratch, block, waiting);
            for lane in ones(waiting).map(|lane| first + lane) {
                scratch.endings[lane] = 0.0;
                if let Some(reward) = out.rewards.get_mut(lane) {
                    *reward = 0.0;
                }
            }
        }
        let codes = part(&mut scratch.endings, block, width);
        part(&mut self.endings, block, width).copy_from_slice(codes);
        let ended = ended_lanes(codes);
        self.ended_blocks = self.ended_blocks & !(1 << block) | u64::from(ended != 0) << block;

        for lane in ones(ended).map(|lane| first + lane) {
            let ending = self.ending(lane);
            if ending == Some(Ending::NotFinite) {
                zero_lost(blocks, &mut self.state, layout.state.len(), lane);
                zero_lost(blocks, &mut scratch.observations, fields, lane);
                let kept = if self.residuals.is_empty() { 0 } else { layout.residuals.len() };
                zero_lost(blocks, &mut self.residuals, kept, lane);
            }
            if lane >= self.lanes {
                continue;
            }
            if ending == Some(Ending::NotFinite) {
                out.rewards[lane] = 0.0;
            }
            out.terminated[lane] = ending.is_some_and(Ending::is_termination);
            out.truncated[lane] = self.time(engine, lane) >= engine.task.terms().steps;
            if engine.autoreset == Autoreset::SameStep && !out.final_observations.is_empty() {
                let last = blocks.lane(&scratch.observations, fields, lane);
                let kept = part(out.final_observations, lane, fields);
                kept.iter_mut().zip(last).for_each(|(kept, value)| *kept = value);
            }
        }
        if engine.autoreset == Autoreset::SameStep {
            self.restart_next(engine, scratch, block, ended);
        }
    }

    fn restart_next(&mut self, engine: &Engine, scratch: &mut Scratch, block: usize, lanes: u64) {
        let episodes = part(&mut self.keys, (block + 1) * KEY_ROWS - 1, engine.blocks.width());
        ones(lanes).for_each(|lane| episodes[lane] = episodes[lane].wrapping_add(1));
        self.restart(engine, scratch, block, lanes);
    }

    /// Starts the episodes that their keys name in the `lanes` of `block`, and observes them.
    pub fn restart(&mut self, engine: &Engine, scratch: &mut Scratch, block: usize, lanes: u64) {
        if lanes == 0 {
            return;
        }
        let width = engine.blocks.width();
        let keys = part(&mut self.keys, block, KEY_ROWS * width);
        engine.reset_draws.fill(keys, Purpose::Reset, &mut scratch.uniforms);
        let coefficients = engine.coefficients_of(&self.coefficients, block);
        (engine.kernels.reset)(coefficients, &scratch.uniforms, &mut scratch.fresh_state);
        self.adopt_fresh(engine, scratch, block, lanes);
        if let Some(streams) = &mut self.noise {
            ones(lanes).for_each(|lane| streams.seek(block * width + lane, 0));
        }
    }

    /// Derives and observes the scratch block's state, and takes it over in `lanes`.
    fn adopt_fresh(&mut self, engine: &Engine, scratch: &mut Scratch, block: usize, lanes: u64) {
        let Scratch { fresh_state, fresh_observations: fresh, observations, .. } = scratch;
        (engine.kernels.look)(Look {
            coefficients: engine.coefficients_of(&self.coefficients, block),
            state: fresh_state,
            derive: true,
            targets: Targets::default(),
            observations: fresh,
        });
        let width = engine.blocks.width();
        copy_lanes(fresh_state, part(&mut self.state, block, fresh_state.len()), lanes, width);
        copy_lanes(fresh, part(observations, block, fresh.len()), lanes, width);
    }

    /// Recomputes the derived fields of `lane`, after its state or parameters were set by hand.
    pub fn derive(&mut self, engine: &Engine, scratch: &mut Scratch, lane: usize) {
        let (block, lane) = (lane / engine.blocks.width(), lane % engine.blocks.width());
        let size = scratch.fresh_state.len();
        scratch.fresh_state.copy_from_slice(part(&mut self.state, block, size));
        self.adopt_fresh(engine, scratch, block, 1 << lane);
    }

    /// Writes the observation of every lane, changing nothing.
    pub fn observe(&mut self, engine: &Engine, scratch: &mut Scratch, observations: &mut [f32]) {
        let (layout, width) = (engine.task.layout(), engine.blocks.width());
        let fields = layout.observations.len();
        for block in 0..self.padded() / width {
            (engine.kernels.look)(Look {
                coefficients: engine.coefficients_of(&self.coefficients, block),
                state: part(&mut self.state, block, layout.state.len() * width),
                derive: false,
                targets: Targets::default(),
                observations: part(&mut scratch.observations, block, fields * width),
            });
        }
        for lane in self.ended().filter(|&lane| self.ending(lane) == Some(Ending::NotFinite)) {
            zero_lost(&engine.blocks, &mut scratch.observations, fields, lane);
        }
        engine.blocks.scatter(&scratch.observations, fields, observations);
    }

    #[inline]
    pub fn ending(&self, lane: usize) -> Option<Ending> {
        Ending::from_code(self.endings[lane].into())
    }

    pub fn set_ending(&mut self, engine: &Engine, lane: usize, ending: Option<Ending>) {
        self.endings[lane] = ending.map_or(0.0, Ending::code) as f32;
        // A stale bit costs one idle visit to `settle`, which clears it.
        self.ended_blocks |= u64::from(ending.is_some()) << (lane / engine.blocks.width());
    }

    /// The caller's lanes that ended in the last step.
    #[inline]
    pub fn ended(&self) -> impl Iterator<Item = usize> {
        let lanes = if self.ended_blocks == 0 { 0 } else { self.lanes };
        (0..lanes).filter(|&lane| self.endings[lane] != 0.0)
    }

    #[inline]
    pub fn time(&self, engine: &Engine, lane: usize) -> u32 {
        let fields = engine.task.layout().state.len();
        self.state[engine.blocks.index(fields, lane, fields - 1)] as u32
    }

    pub fn key(&self, engine: &Engine, lane: usize) -> Key {
        Key::from_words(std::array::from_fn(|row| {
            self.keys[engine.blocks.index(KEY_ROWS, lane, row)]
        }))
    }

    pub fn set_key(&mut self, engine: &Engine, lane: usize, key: Key) {
        engine.blocks.set_lane(&mut self.keys, KEY_ROWS, lane, key.words());
    }

    /// Puts the noise of `lane` where its time says, so that a state alone fixes the future.
    pub fn seek_noise(&mut self, engine: &Engine, lane: usize) {
        let draws = self.time(engine, lane).wrapping_mul(engine.task.layout().noise.len() as u32);
        if let Some(streams) = &mut self.noise {
            streams.seek(lane, draws);
        }
    }

    /// Gives `lane` coefficients of its own, under which noise may have an effect.
    pub fn set_coefficients(&mut self, engine: &Engine, lane: usize, values: &[f64], noisy: bool) {
        let blocks = self.padded() / engine.blocks.width();
        if self.coefficients.is_empty() {
            self.coefficients = Rows::from_slice(64, &engine.coefficients.repeat(blocks));
        }
        let rounded = values.iter().map(|&value| value as f32);
        engine.blocks.set_lane(&mut self.coefficients, values.len(), lane, rounded);
        if noisy && self.noise.is_none() {
            self.noise = Some(LaneStreams::new(engine.isa, Purpose::Process, blocks));
            (0..self.padded()).for_each(|lane| self.seek_noise(engine, lane));
        }
    }
}

/// Replaces the values of `lane` that are not finite by zero.
fn zero_lost(blocks: &Blocks, rows: &mut [f32], fields: usize, lane: usize) {
    for field in 0..fields {
        let value = &mut rows[blocks.index(fields, lane, field)];
        if !value.is_finite() {
            *value = 0.0;
        }
    }
}
