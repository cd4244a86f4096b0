//! Starting some lanes of a tile anew, while their neighbours keep their bits.

use super::engine::{Engine, Scratch};
use super::tile::{Tile, part};
use crate::kernel::Look;
use crate::random::{KEY_ROWS, LaneStreams, Purpose};
use crate::rows::{Rows, ones};
use crate::scenario::Sample;

/// Copies the lanes whose bits are set from the rows of one block to those of another.
fn copy_lanes(from: &[f32], to: &mut [f32], lanes: u64, width: usize) {
    if lanes.count_ones() as usize == width {
        return to[..from.len()].copy_from_slice(from);
    }
    for lane in ones(lanes) {
        (lane..from.len()).step_by(width).for_each(|index| to[index] = from[index]);
    }
}

impl Tile {
    /// Starts the next episode in the `lanes` of `block`.
    pub fn restart_next(
        &mut self,
        engine: &Engine,
        scratch: &mut Scratch,
        block: usize,
        lanes: u64,
    ) {
        let episodes = part(&mut self.keys, (block + 1) * KEY_ROWS - 1, engine.blocks.width());
        ones(lanes).for_each(|lane| episodes[lane] = episodes[lane].wrapping_add(1));
        self.restart(engine, scratch, block, lanes);
    }

    /// Starts the episodes that their keys name in the `lanes` of `block`, and observes them.
    pub fn restart(&mut self, engine: &Engine, scratch: &mut Scratch, block: usize, lanes: u64) {
        if lanes == 0 {
            return;
        }
        let (width, effects) = (engine.blocks.width(), engine.task.effects());
        if effects.randomized().len() > 0 {
            ones(lanes).for_each(|lane| self.randomize(engine, scratch, block * width + lane));
        }
        let uniforms = &mut scratch.uniforms[..engine.task.reset_draws() * width];
        engine.reset_draws.fill_lanes(
            part(&mut self.keys, block, KEY_ROWS * width),
            Purpose::Reset,
            lanes,
            uniforms,
        );
        let coefficients = engine.coefficients_of(&self.coefficients, block);
        (engine.kernels.reset)(coefficients, uniforms, &mut scratch.fresh_state);
        for &(field, value) in effects.initial_state() {
            part(&mut scratch.fresh_state, field, width).fill(value as f32);
        }
        self.adopt_fresh(engine, scratch, block, lanes);
        for streams in self.noise.iter_mut().chain(&mut self.sensor_noise) {
            streams.restart(block, lanes, part(&mut self.keys, block, KEY_ROWS * width));
        }
    }

    /// Recomputes the derived fields of `lane`, after its state was set by hand.
    pub fn derive(&mut self, engine: &Engine, scratch: &mut Scratch, lane: usize) {
        let (block, lane) = (lane / engine.blocks.width(), lane % engine.blocks.width());
        let size = scratch.fresh_state.len();
        scratch.fresh_state.copy_from_slice(part(&mut self.state, block, size));
        self.adopt_fresh(engine, scratch, block, 1 << lane);
    }

    /// Derives the fresh state, starts instruments on it, and takes it all over in `lanes`.
    fn adopt_fresh(&mut self, engine: &Engine, scratch: &mut Scratch, block: usize, lanes: u64) {
        let (width, effects) = (engine.blocks.width(), engine.task.effects());
        let Scratch { fresh_state: state, fresh_observations: seen, fresh_memory: memory, .. } =
            scratch;
        (engine.kernels.look)(Look {
            coefficients: engine.coefficients_of(&self.coefficients, block),
            targets: engine.targets(state, 0, &mut scratch.targets),
            state,
            derive: true,
            observations: seen,
        });
        let instrument_rows = effects.memory_rows() - effects.shown().len();
        if instrument_rows > 0 {
            let uniforms =
                &mut scratch.uniforms[..Sample::FIRST_DRAWS * effects.sensors().len() * width];
            engine.reset_draws.fill_lanes(
                part(&mut self.keys, block, KEY_ROWS * width),
                Purpose::SensorStart,
                lanes,
                uniforms,
            );
            engine.measure(memory, seen, Sample::First(uniforms));
            // The actuators' fresh rows are never written, so they say "not started".
            let own = part(&mut self.memory, block, memory.len());
            copy_lanes(&memory[..instrument_rows * width], own, lanes, width);
        }
        copy_lanes(state, part(&mut self.state, block, state.len()), lanes, width);
        copy_lanes(seen, part(&mut scratch.observations, block, seen.len()), lanes, width);
    }

    /// Gives `lane` the parameters that the scenario draws for its key, if it draws any.
    pub fn randomize(&mut self, engine: &Engine, scratch: &mut Scratch, lane: usize) {
        let (effects, draw) = (engine.task.effects(), &mut scratch.draw);
        if effects.randomized().len() == 0 {
            return;
        }
        effects.draw(&engine.task, self.key(engine, lane), draw);
        self.set_coefficients(engine, lane, &draw.coefficients, draw.noisy);
        let rows = effects.memory_rows();
        for (row, &value) in (rows - draw.shown.len()..).zip(&draw.shown) {
            self.memory[engine.blocks.index(rows, lane, row)] = value;
        }
    }

    /// Gives `lane` coefficients of its own, under which noise may have an effect.
    pub fn set_coefficients(&mut self, engine: &Engine, lane: usize, values: &[f64], noisy: bool) {
        let blocks = self.padded() / engine.blocks.width();
        if self.coefficients.is_empty() {
            self.coefficients = Rows::from_slice(64, &engine.coefficients.repeat(blocks));
            self.varying = vec![false; values.len()];
        }
        for (row, (&value, shared)) in values.iter().zip(engine.task.coefficients()).enumerate() {
            self.varying[row] |= value.to_bits() != shared.to_bits();
            if self.varying[row] {
                self.coefficients[engine.blocks.index(values.len(), lane, row)] = value as f32;
            }
        }
        if noisy && self.noise.is_none() {
            self.noise = Some(LaneStreams::new(engine.isa, Purpose::Process, blocks));
            (0..self.padded()).for_each(|lane| self.seek_noise(engine, lane));
        }
    }

    /// Puts the streams of `lane` where its time says, so that a state alone fixes the future.
    pub fn seek_noise(&mut self, engine: &Engine, lane: usize) {
        let (task, time) = (&engine.task, self.time(engine, lane));
        let draws_per_step = [task.layout().noise.len(), task.effects().sensor_noise().len()];
        for (streams, draws) in
            [&mut self.noise, &mut self.sensor_noise].into_iter().zip(draws_per_step)
        {
            if let Some(streams) = streams {
                streams.seek(lane, time.wrapping_mul(draws as u32));
            }
        }
    }
}
