//! The engine's behaviour, on a plant whose every value can be foreseen.

mod batch;
mod params;
mod plant;
mod scenario;
mod wrappers;

use tg_core::testing::assert_refused;
use tg_core::{Autoreset, Batch, Buffers, Options, Result, Task};

/// A batch that has been reset under seed 1, with its buffers.
struct Rig {
    batch: Batch,
    out: Buffers,
}

impl Rig {
    fn new(task: &Task, lanes: usize, autoreset: Autoreset) -> Self {
        Self::with_options(task, lanes, Options { autoreset, ..Options::default() })
    }

    fn with_options(task: &Task, lanes: usize, options: Options) -> Self {
        let mut batch = Batch::with_options(task, lanes, options).unwrap();
        let mut out = Buffers::new(&batch);
        batch.reset(1, &mut out.observations).unwrap();
        Self { batch, out }
    }

    /// Steps with each lane's speed, and no turn.
    fn try_step(&mut self, speed: impl Fn(usize) -> f32) -> Result<()> {
        let actions: Vec<f32> =
            (0..self.batch.lanes()).flat_map(|lane| [speed(lane), 0.0]).collect();
        self.batch.step(&actions, self.out.output())
    }

    fn step(&mut self, speed: f32) {
        self.try_step(|_| speed).unwrap();
    }

    /// Observation number `index` of every lane.
    fn column(&self, index: usize) -> Vec<f64> {
        let rows = self.out.observations.chunks(self.batch.observations().len());
        rows.map(|row| row[index].into()).collect()
    }
}
