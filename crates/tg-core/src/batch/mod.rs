//! Many environments of one task, stepped together across vector lanes and threads.

mod engine;
mod io;
mod lanes;
mod pace;
mod restart;
mod snapshot;
mod tile;

use std::collections::BTreeMap;
use std::hash::{BuildHasher, RandomState};

use engine::{Engine, Scratch};
use io::Traffic;
pub use io::{Autoreset, Buffers, Options, Output, Seed};
use pace::Pace;
pub use snapshot::Snapshot;
use tile::Tile;

use crate::random::Key;
use crate::{Error, Field, Isa, Result, Task, check_length, threads};

/// Many environments of one task.
///
/// A lane's results depend on its seed, actions and parameters alone: never on the number of
/// lanes or threads, the instruction set or its neighbours.
#[derive(Clone, Debug)]
pub struct Batch {
    engine: Engine,
    lanes: usize,
    tile_lanes: usize,
    tiles: Vec<Tile>,
    /// One per thread.
    scratch: Vec<Scratch>,
    pace: Pace,
    started: bool,
    /// The lanes that have parameters of their own.
    lane_tasks: BTreeMap<usize, Task>,
}

impl Batch {
    /// The most lanes in one batch.
    pub const MAX_LANES: usize = 1 << 24;

    /// `lanes` environments that reset on the step after an episode's end.
    pub fn new(task: &Task, lanes: usize) -> Result<Self> {
        Self::with_options(task, lanes, Options::default())
    }

    /// `lanes` environments. [`Batch::reset`] must come before the first step.
    pub fn with_options(task: &Task, lanes: usize, options: Options) -> Result<Self> {
        /// The values that pass through a tile's step: 64 kB, well within an L2 cache.
        const TILE_VALUES: usize = 16384;
        Self::check_lanes(lanes)?;
        let isa = options.isa.unwrap_or(Isa::for_lanes(lanes));
        let engine = Engine::new(task, isa, options.autoreset);
        let (layout, width) = (task.layout(), isa.width());
        let values = layout.actions.len() + layout.noise.len() + layout.observations.len() + 2;
        let values = values + task.effects().memory_rows();
        let blocks = lanes.div_ceil(width);
        let threads = options.threads.unwrap_or_else(threads::count).clamp(1, blocks);
        let most_blocks = (TILE_VALUES / (values * width)).clamp(1, Tile::MAX_BLOCKS);
        let tile_count = blocks.div_ceil(most_blocks).next_multiple_of(threads);
        let tile_lanes = blocks.div_ceil(tile_count) * width;

        let tile =
            |first| Tile::new(&engine, tile_lanes.min(lanes - first), options.keep_residuals);
        let mut batch = Self {
            tiles: (0..lanes).step_by(tile_lanes).map(tile).collect(),
            scratch: vec![Scratch::new(&engine, tile_lanes); threads],
            pace: options.threads.map_or(Pace::measured(threads, lanes), |_| Pace::fixed(threads)),
            engine,
            lanes,
            tile_lanes,
            started: false,
            lane_tasks: BTreeMap::new(),
        };
        let seed = RandomState::new().hash_one(std::process::id());
        for lane in 0..lanes {
            let key = Key { seed, lane: lane as u32, episode: u32::MAX };
            batch.tiles[lane / tile_lanes].set_key(&batch.engine, lane % tile_lanes, key);
        }
        Ok(batch)
    }

    /// Refuses a number of lanes that no batch can have.
    pub fn check_lanes(lanes: usize) -> Result<()> {
        if (1..=Self::MAX_LANES).contains(&lanes) {
            return Ok(());
        }
        Err(Error::Invalid(format!("a batch has 1 to {} lanes, not {lanes}", Self::MAX_LANES)))
    }

    /// Its task.
    pub fn task(&self) -> &Task {
        &self.engine.task
    }

    /// How many environments it holds.
    pub fn lanes(&self) -> usize {
        self.lanes
    }

    /// What each lane's observation holds.
    #[inline]
    pub fn observations(&self) -> &[Field] {
        self.task().observations()
    }

    /// What it does when an episode ends.
    pub fn autoreset(&self) -> Autoreset {
        self.engine.autoreset
    }

    /// The instruction set it runs on.
    pub fn isa(&self) -> Isa {
        self.engine.isa
    }

    /// Starts an episode in every lane, and writes the first observations.
    pub fn reset<'a>(&mut self, seed: impl Into<Seed<'a>>, observations: &mut [f32]) -> Result<()> {
        self.restart(&|_| true, seed.into(), observations)
    }

    /// Starts an episode in the lanes where `mask` is true, and writes every lane's observation.
    pub fn reset_where<'a>(
        &mut self,
        mask: &[bool],
        seed: impl Into<Seed<'a>>,
        observations: &mut [f32],
    ) -> Result<()> {
        check_length("the reset mask", self.lanes, mask.len())?;
        if !self.started && mask.contains(&false) {
            return Err(Error::NotReset);
        }
        self.restart(&|lane| mask[lane], seed.into(), observations)
    }

    fn restart(
        &mut self,
        chosen: &dyn Fn(usize) -> bool,
        seed: Seed,
        observations: &mut [f32],
    ) -> Result<()> {
        self.check_observations(observations)?;
        if let Seed::Each(seeds) = seed {
            check_length("the seeds", self.lanes, seeds.len())?;
        }
        let (engine, width) = (&self.engine, self.engine.blocks.width());
        for (index, tile) in self.tiles.iter_mut().enumerate() {
            for block in 0..tile.padded() / width {
                let mut restarted = 0;
                for bit in 0..width {
                    let own = block * width + bit;
                    // Unseen lanes follow the last, so that they end no episode out of turn.
                    let lane = (index * self.tile_lanes + own).min(self.lanes - 1);
                    if !chosen(lane) {
                        continue;
                    }
                    let last = tile.key(engine, own);
                    let key = match seed {
                        Seed::Continue => Key { episode: last.episode.wrapping_add(1), ..last },
                        Seed::Shared(seed) => Key { lane: lane as u32, ..Key::new(seed) },
                        Seed::Each(seeds) => Key::new(seeds[lane]),
                    };
                    tile.set_key(engine, own, key);
                    tile.set_ending(engine, own, None);
                    restarted |= 1 << bit;
                }
                tile.restart(engine, &mut self.scratch[0], block, restarted);
            }
        }
        self.started = true;
        self.observe(observations)
    }

    /// Writes the observation of every lane's present state.
    pub fn observe(&mut self, observations: &mut [f32]) -> Result<()> {
        self.check_started()?;
        self.check_observations(observations)?;
        let parts = observations.chunks_mut(self.tile_lanes * self.observations().len());
        for (tile, part) in self.tiles.iter_mut().zip(parts) {
            tile.observe(&self.engine, &mut self.scratch[0], part);
        }
        Ok(())
    }

    /// Takes one step in every lane. `actions` holds one action per lane, and is clipped to ±1.
    ///
    /// A wrong length, an action that is not finite, or an ended lane under
    /// [`Autoreset::Disabled`] is refused before any lane changes.
    #[inline]
    pub fn step(&mut self, actions: &[f32], out: Output) -> Result<()> {
        self.step_lanes(actions, &[], out)
    }

    /// As [`Batch::step`], with the caller's standard draws in place of the lanes' own.
    pub fn step_with_noise(&mut self, actions: &[f32], noise: &[f32], out: Output) -> Result<()> {
        self.check_values("noise", &self.task().layout().noise, noise)?;
        self.step_lanes(actions, noise, out)
    }

    fn step_lanes(&mut self, actions: &[f32], noise: &[f32], out: Output) -> Result<()> {
        self.check_step(actions, &out)?;
        let (engine, tile_lanes, layout) =
            (&self.engine, self.tile_lanes, self.engine.task.layout());
        let sizes = [layout.actions.len(), layout.noise.len(), engine.task.observations().len()];
        let mut traffic = Traffic { actions, noise, out, sizes };
        let work = |(tiles, scratch, mut traffic): (&mut [Tile], &mut Scratch, Traffic)| {
            if let [tile] = tiles {
                return tile.step(engine, scratch, traffic);
            }
            for tile in tiles {
                tile.step(engine, scratch, traffic.split_off(tile_lanes));
            }
        };
        let (threads, tiles, scratch) = (self.pace.threads(), &mut self.tiles, &mut self.scratch);
        self.pace.time(|| {
            if threads == 1 {
                return work((tiles, &mut scratch[0], traffic));
            }
            let share = tiles.len().div_ceil(threads);
            let shares = tiles.chunks_mut(share).zip(scratch);
            let lanes = share * tile_lanes;
            threads::share_out(shares.map(|(t, s)| (t, s, traffic.split_off(lanes))), work);
        });
        Ok(())
    }

    #[inline]
    pub(crate) fn check_step(&self, actions: &[f32], out: &Output) -> Result<()> {
        self.check_started()?;
        self.check_observations(out.observations)?;
        if !out.final_observations.is_empty() {
            self.check_observations(out.final_observations)?;
        }
        check_length("the rewards", self.lanes, out.rewards.len())?;
        check_length("the termination flags", self.lanes, out.terminated.len())?;
        check_length("the truncation flags", self.lanes, out.truncated.len())?;
        self.check_values("action", &self.task().layout().actions, actions)?;
        if self.autoreset() == Autoreset::Disabled
            && let Some(lane) = self.ended().next()
        {
            return Err(Error::Ended { lane });
        }
        Ok(())
    }

    #[inline]
    fn check_values(&self, what: &'static str, fields: &[Field], values: &[f32]) -> Result<()> {
        let (each, lanes, given) = (fields.len(), self.lanes, values.len());
        if given != each * lanes {
            let expected = format!("{} {what} values, {each} for each lane", each * lanes);
            let lane = given.checked_div(each).filter(|&lane| lane < lanes);
            let short = lane.map(|lane| format!(": lane {lane} is the first without its own"));
            let short = short.unwrap_or_default();
            return Err(Error::Invalid(format!("expected {expected}, got {given}{short}")));
        }
        match self.engine.blocks.first_not_finite(values) {
            None => Ok(()),
            Some(index) => Err(Error::not_finite(what, fields, index)),
        }
    }

    #[inline]
    fn check_observations(&self, observations: &[f32]) -> Result<()> {
        check_length("the observations", self.lanes * self.observations().len(), observations.len())
    }

    #[inline]
    fn check_started(&self) -> Result<()> {
        if self.started { Ok(()) } else { Err(Error::NotReset) }
    }
}
