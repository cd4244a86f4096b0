//! Reading and changing one lane of a batch.

use super::Batch;
use super::tile::Tile;
use crate::random::Key;
use crate::{Ending, Error, Result, Task, check_length, require};

impl Batch {
    /// Why the episode of `lane` ended in the last step, if it did.
    #[inline]
    pub fn ending(&self, lane: usize) -> Option<Ending> {
        self.locate(lane).ok().and_then(|(tile, own)| tile.ending(own))
    }

    /// The lanes whose episodes ended in the last step.
    #[inline]
    pub fn ended(&self) -> impl Iterator<Item = usize> {
        let tiles = self.tiles.iter().enumerate();
        tiles.flat_map(move |(index, tile)| {
            tile.ended().map(move |own| index * self.tile_lanes + own)
        })
    }

    /// Which episode `lane` is in.
    pub fn key(&self, lane: usize) -> Result<Key> {
        self.locate(lane).map(|(tile, own)| tile.key(&self.engine, own))
    }

    /// The steps that `lane` has taken in its episode.
    pub fn time(&self, lane: usize) -> Result<u32> {
        self.locate(lane).map(|(tile, own)| tile.time(&self.engine, own))
    }

    /// The true state of `lane`, time last.
    pub fn state(&self, lane: usize) -> Result<impl Iterator<Item = f32>> {
        self.check_started()?;
        let (tile, own) = self.locate(lane)?;
        Ok(self.engine.blocks.lane(&tile.state, self.task().layout().state.len(), own))
    }

    /// The residuals that the last step of `lane` was paid on, if the options keep them.
    pub fn residuals(&self, lane: usize) -> Result<impl Iterator<Item = f32>> {
        let (tile, own) = self.locate(lane)?;
        if tile.residuals.is_empty() {
            return Err(Error::Invalid("this batch was built without `keep_residuals`".to_owned()));
        }
        Ok(self.engine.blocks.lane(&tile.residuals, self.task().layout().residuals.len(), own))
    }

    /// Overwrites the state of `lane`, time last, and recomputes its derived fields. An episode
    /// that had ended runs again. The noise goes on from the time given, and instruments start anew.
    pub fn set_state(&mut self, lane: usize, state: &[f32]) -> Result<()> {
        self.check_started()?;
        let (_, own) = self.locate(lane)?;
        self.check_state(lane, state, self.task().terms().steps - 1)?;
        let tile = &mut self.tiles[lane / self.tile_lanes];
        self.engine.blocks.set_lane(&mut tile.state, state.len(), own, state.iter().copied());
        tile.derive(&self.engine, &mut self.scratch[0], own);
        tile.set_ending(&self.engine, own, None);
        tile.seek_noise(&self.engine, own);
        Ok(())
    }

    /// The task that `lane` runs in its present episode: the batch's, with the parameters that
    /// were drawn for it or given to it.
    pub fn lane_task(&self, lane: usize) -> Result<Task> {
        self.lane_tasks.get(&lane).unwrap_or(self.task()).of_episode(self.key(lane)?)
    }

    /// Gives `lane` the parameters of `task` from its next step or reset on. `task` must be the
    /// batch's with no structural parameter changed, and the batch must not be randomised.
    pub fn set_lane_task(&mut self, lane: usize, task: &Task) -> Result<()> {
        let (_, own) = self.locate(lane)?;
        self.check_lane_task(task)?;
        let tile = &mut self.tiles[lane / self.tile_lanes];
        tile.set_coefficients(&self.engine, own, task.coefficients(), task.is_noisy());
        self.lane_tasks.insert(lane, task.clone());
        Ok(())
    }

    pub(super) fn check_lane_task(&self, task: &Task) -> Result<()> {
        let own = self.task();
        if task.name() != own.name() || task.params().specs() != own.params().specs() {
            let (own, other) = (own.name(), task.name());
            return Err(Error::Invalid(format!("a lane of `{own}` cannot run `{other}`")));
        }
        if own.effects().randomized().len() > 0 || task.scenario() != own.scenario() {
            let problem = "a lane takes parameters of its own only under the batch's scenario, \
                           and only if that randomises none";
            return Err(Error::Invalid(problem.to_owned()));
        }
        let mut pairs = own.params().iter().zip(task.params().iter());
        pairs.try_for_each(|((spec, shared), (_, value))| {
            require(!spec.structural || shared == value, spec.name, "is shared by every lane")
        })
    }

    pub(super) fn check_state(&self, lane: usize, state: &[f32], latest: u32) -> Result<()> {
        let fields = &self.task().layout().state;
        check_length("the state", fields.len(), state.len())?;
        if let Some(field) = state.iter().position(|value| !value.is_finite()) {
            return Err(Error::not_finite("state field", fields, lane * fields.len() + field));
        }
        let time = state[fields.len() - 1];
        if time.fract() != 0.0 || !(0.0..=latest as f32).contains(&time) {
            let problem = format!("must be a whole number from 0 to {latest}, not {time}");
            return Err(Error::Invalid(format!("`time` of lane {lane} {problem}")));
        }
        Ok(())
    }

    /// The tile of `lane`, and the lane's place in it.
    #[inline]
    fn locate(&self, lane: usize) -> Result<(&Tile, usize)> {
        if lane >= self.lanes {
            return Err(Error::Invalid(format!("no lane {lane} in a batch of {}", self.lanes)));
        }
        Ok((&self.tiles[lane / self.tile_lanes], lane % self.tile_lanes))
    }
}
