//! What the tiles of a batch share, and what each thread keeps for stepping them.

use super::Autoreset;
use crate::kernel::{Kernels, Targets};
use crate::random::ResetDraws;
use crate::rows::{Blocks, Rows, uniform_block, zeroed};
use crate::scenario::{Draw, Instruments, Sample};
use crate::{Isa, Task};

#[derive(Clone, Debug)]
pub(super) struct Engine {
    pub task: Task,
    pub isa: Isa,
    pub autoreset: Autoreset,
    pub blocks: Blocks,
    pub kernels: Kernels,
    pub instruments: Instruments,
    pub reset_draws: ResetDraws,
    pub coefficients: Rows,
    pub mean_noise: Rows,
}

/// One thread's rows for the values that pass through a step. The fresh ones hold one block.
#[derive(Clone, Debug)]
pub(super) struct Scratch {
    pub actions: Rows,
    /// The plant's noise, then the sensors'.
    pub noise: Rows,
    pub targets: Rows,
    pub observations: Rows,
    /// The observations with what is shown of the drawn parameters, if anything is.
    pub widened: Rows,
    pub rewards: Rows,
    pub endings: Rows,
    pub uniforms: Rows,
    pub fresh_state: Rows,
    pub fresh_observations: Rows,
    pub fresh_memory: Rows,
    pub draw: Draw,
}

impl Engine {
    pub fn new(task: &Task, isa: Isa, autoreset: Autoreset) -> Self {
        Self {
            task: task.clone(),
            isa,
            autoreset,
            blocks: Blocks::new(isa),
            kernels: task.kernels(isa),
            instruments: Instruments::new(isa),
            reset_draws: ResetDraws::new(isa),
            coefficients: uniform_block(task.coefficients(), isa.width()),
            mean_noise: uniform_block(&task.mean_noise(), isa.width()),
        }
    }

    /// The coefficients of one block of a tile that has `own`, or none.
    pub fn coefficients_of<'a>(&'a self, own: &'a [f32], block: usize) -> &'a [f32] {
        let size = self.coefficients.len();
        if own.is_empty() { &self.coefficients } else { &own[block * size..][..size] }
    }

    /// The scenario's setpoints for the blocks of `state`, `ahead` steps from their time.
    #[inline]
    pub fn targets<'a>(&'a self, state: &[f32], ahead: usize, rows: &'a mut [f32]) -> Targets<'a> {
        let effects = self.task.effects();
        let which = effects.scheduled();
        if !which.is_empty() {
            let fields = self.task.layout().state.len();
            for lane in 0..state.len() / fields {
                let time = state[self.blocks.index(fields, lane, fields - 1)] as usize;
                self.blocks.set_lane(rows, which.len(), lane, effects.setpoints(time + ahead));
            }
        }
        Targets { which, rows }
    }

    /// Turns the true observations of the blocks that have this `memory` into the sensors'.
    #[inline]
    pub fn measure(&self, memory: &mut [f32], observations: &mut [f32], sample: Sample) {
        let (effects, fields) = (self.task.effects(), self.task.layout().observations.len());
        if !effects.sensors().is_empty() {
            let observations = &mut observations[..memory.len() / effects.memory_rows() * fields];
            (self.instruments.measure)(effects, memory, observations, fields, sample);
            (self.kernels.derive_observation)(observations);
        }
    }
}

impl Scratch {
    pub fn new(engine: &Engine, lanes: usize) -> Self {
        let (task, width) = (&engine.task, engine.blocks.width());
        let (layout, effects) = (task.layout(), task.effects());
        let widened = if effects.shown().is_empty() { 0 } else { task.observations().len() };
        let uniforms = task.reset_draws().max(Sample::FIRST_DRAWS * effects.sensors().len());
        Self {
            actions: zeroed(layout.actions.len() * lanes),
            noise: zeroed(layout.noise.len().max(effects.sensor_noise().len()) * lanes),
            targets: zeroed(effects.scheduled().len() * lanes),
            observations: zeroed(layout.observations.len() * lanes),
            widened: zeroed(widened * lanes),
            rewards: zeroed(lanes),
            endings: zeroed(lanes),
            uniforms: zeroed(uniforms * width),
            fresh_state: zeroed(layout.state.len() * width),
            fresh_observations: zeroed(layout.observations.len() * width),
            fresh_memory: zeroed(effects.memory_rows() * width),
            draw: Draw::new(task),
        }
    }
}
