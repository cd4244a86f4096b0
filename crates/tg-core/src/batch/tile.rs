//! A tile: as many blocks of lanes as one thread steps at a time, within its own cache.

use super::engine::{Engine, Scratch};
use super::io::{Autoreset, Output, Traffic};
use crate::kernel::{Ending, Look, Step, Targets};
use crate::random::{KEY_ROWS, Key, LaneStreams, Purpose};
use crate::rows::{Blocks, Rows, ones, zeroed};
use crate::scenario::Sample;

/// Lanes past the batch's last fill its final block. They run like any other, unseen.
#[derive(Clone, Debug)]
pub(super) struct Tile {
    /// The lanes that the caller sees.
    pub lanes: usize,
    /// The lanes in a block.
    width: usize,
    pub state: Rows,
    pub keys: Rows<u32>,
    pub noise: Option<LaneStreams>,
    pub sensor_noise: Option<LaneStreams>,
    /// What the scenario's instruments remember, then what it shows of the drawn parameters.
    pub memory: Rows,
    /// Empty while every lane has the task's own.
    pub coefficients: Rows,
    /// Whether each coefficient has differed from the task's own in some lane.
    pub varying: Vec<bool>,
    /// Empty unless asked for.
    pub residuals: Rows,
    /// Each lane's ending code from the last step.
    endings: Rows,
    /// One bit per block that has a nonzero code.
    ended_blocks: u64,
}

/// One bit per lane of a block whose ending code is not zero.
fn ended_lanes(codes: &[f32]) -> u64 {
    // In fours, the shifts are constants.
    let bits =
        |codes: &[f32]| codes.iter().rfold(0, |bits, &code| bits << 1 | u64::from(code != 0.0));
    let (fours, rest) = codes.as_chunks::<4>();
    fours.iter().rfold(bits(rest), |later, four| later << 4 | bits(four))
}

/// Block number `block` of rows in which a block takes `size` values.
pub(super) fn part<T>(rows: &mut [T], block: usize, size: usize) -> &mut [T] {
    &mut rows[block * size..][..size]
}

impl Tile {
    /// The most blocks in a tile: one bit each.
    pub const MAX_BLOCKS: usize = u64::BITS as usize;

    pub fn new(engine: &Engine, lanes: usize, keep_residuals: bool) -> Self {
        let (layout, width) = (engine.task.layout(), engine.blocks.width());
        let padded = lanes.next_multiple_of(width);
        let (effects, streams) = (engine.task.effects(), |purpose| {
            LaneStreams::new(engine.isa, purpose, padded / width)
        });
        Self {
            lanes,
            width,
            state: zeroed(layout.state.len() * padded),
            keys: zeroed(KEY_ROWS * padded),
            noise: engine.task.is_noisy().then(|| streams(Purpose::Process)),
            sensor_noise: (!effects.sensor_noise().is_empty()).then(|| streams(Purpose::Sensor)),
            memory: zeroed(effects.memory_rows() * padded),
            coefficients: zeroed(0),
            varying: Vec::new(),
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
        let effects = engine.task.effects();
        let actions_in_rows = in_rows(layout.actions.len()) && effects.actuators().is_empty();
        let rewards_in_rows = in_rows(1);
        if !actions_in_rows {
            blocks.gather(actions, layout.actions.len(), &mut scratch.actions);
        }
        if !effects.actuators().is_empty() {
            (engine.instruments.actuate)(
                effects,
                &mut self.memory,
                &mut scratch.actions,
                layout.actions.len(),
            );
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
            varying: &self.varying,
            targets: engine.targets(&self.state, 1, &mut scratch.targets),
            state: &mut self.state,
            actions: if actions_in_rows { actions } else { &scratch.actions },
            noise,
            steps: engine.task.terms().steps,
            observations: &mut scratch.observations,
            residuals: &mut self.residuals,
            margins: &mut [],
            rewards: if rewards_in_rows { out.rewards } else { &mut scratch.rewards[..padded] },
            endings: &mut scratch.endings,
        });
        if let Some(streams) = &mut self.sensor_noise {
            streams.draw(&self.keys, effects.sensor_noise(), &mut scratch.noise);
        }
        engine.measure(&mut self.memory, &mut scratch.observations, Sample::Next(&scratch.noise));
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
        self.hand_over(engine, scratch, out.observations);
    }

    /// Writes the scratch observations to the caller's slice, with what the scenario shows.
    #[inline]
    fn hand_over(&self, engine: &Engine, scratch: &mut Scratch, observations: &mut [f32]) {
        let (task, width) = (&engine.task, engine.blocks.width());
        let (fields, shown) = (task.observations().len(), task.effects().shown().len() * width);
        if shown == 0 {
            return engine.blocks.scatter(&scratch.observations, fields, observations);
        }
        let own = scratch.observations.chunks_exact(fields * width - shown);
        let memory = self.memory.chunks_exact(task.effects().memory_rows() * width);
        for ((widened, own), memory) in
            scratch.widened.chunks_exact_mut(fields * width).zip(own).zip(memory)
        {
            widened[..own.len()].copy_from_slice(own);
            widened[own.len()..].copy_from_slice(&memory[memory.len() - shown..]);
        }
        engine.blocks.scatter(&scratch.widened, fields, observations);
    }

    /// Deals with a block in which an episode ended, in this step or the one before.
    fn settle(&mut self, engine: &Engine, scratch: &mut Scratch, block: usize, out: &mut Output) {
        let (layout, blocks, width) = (engine.task.layout(), &engine.blocks, engine.blocks.width());
        let (first, fields) = (block * width, layout.observations.len());
        let (memory_rows, shown) =
            (engine.task.effects().memory_rows(), engine.task.effects().shown().len());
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
                zero_lost(blocks, &mut self.memory, memory_rows, lane);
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
                let last = last
                    .chain(blocks.lane(&self.memory, memory_rows, lane).skip(memory_rows - shown));
                let kept = part(out.final_observations, lane, fields + shown);
                kept.iter_mut().zip(last).for_each(|(kept, value)| *kept = value);
            }
        }
        if engine.autoreset == Autoreset::SameStep {
            self.restart_next(engine, scratch, block, ended);
        }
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
        engine.measure(&mut self.memory, &mut scratch.observations, Sample::Again);
        for lane in self.ended().filter(|&lane| self.ending(lane) == Some(Ending::NotFinite)) {
            zero_lost(&engine.blocks, &mut scratch.observations, fields, lane);
        }
        self.hand_over(engine, scratch, observations);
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
        let in_block = move |block: usize| {
            let first = block * self.width;
            ones(ended_lanes(&self.endings[first..][..self.width])).map(move |lane| first + lane)
        };
        ones(self.ended_blocks).flat_map(in_block).filter(move |&lane| lane < self.lanes)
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
