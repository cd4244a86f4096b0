//! The dashboard of one environment.

mod board;
mod frame;
mod gauges;
mod history;
mod scene;

use std::sync::Arc;

use board::Strip;
pub use board::{Board, Design, Reading, Schematic, generic};
pub use frame::{FRAME_SIZE, SCHEMATIC_SIZE};
use history::History;
pub use scene::{Kind, Scene, Step};
use scene::{Names, Sample};
use tg_core::{Batch, Error, Result, Single, Task};

use crate::picture::{Image, Painter, Picture};

/// The dashboard of one environment, with the history of its episode.
///
/// Tell it of every reset and every step, and ask for a frame as seldom as you like.
#[derive(Clone)]
pub struct Dashboard {
    design: Design,
    controller: String,
    episode: Option<Episode>,
    painter: Painter,
}

#[derive(Clone)]
struct Episode {
    names: Arc<Names>,
    board: Board,
    strips: Vec<Strip>,
    history: History,
    now: Sample,
    total_reward: f64,
    trip: Option<String>,
}

impl Dashboard {
    /// A dashboard of this design. [`generic`] suits any task.
    pub fn new(design: Design) -> Self {
        Self { design, controller: String::new(), episode: None, painter: Painter::default() }
    }

    /// The same, showing the name of the controller.
    pub fn controlled_by(self, controller: &str) -> Self {
        Self { controller: controller.to_owned(), ..self }
    }

    /// Starts anew from `env`, which has just been reset or been given a state.
    pub fn reset(&mut self, env: &Single) -> Result<()> {
        self.follow(env.batch(), 0, env.observation(), None)
    }

    /// Records the step that `env` has just taken.
    pub fn step(&mut self, env: &Single, action: &[f32], reward: f32) -> Result<()> {
        self.follow(env.batch(), 0, env.observation(), Some((action, reward)))
    }

    /// Records the step that a lane has just taken, given its own observation, action and reward.
    /// Without an action, or if the lane has just been reset, it starts anew.
    pub fn follow(
        &mut self,
        plant: &Batch,
        lane: usize,
        observation: &[f32],
        paid: Option<(&[f32], f32)>,
    ) -> Result<()> {
        let state: Vec<f32> = plant.state(lane)?.collect();
        let trip = plant.ending(lane).filter(|ending| ending.is_termination());
        let trip = trip.map(|trip| plant.task().reason(trip));
        let step = Step { state: &state, observation, paid, trip };
        if paid.is_none() || plant.time(lane)? == 0 {
            return self.start(&plant.lane_task(lane)?, Step { paid: None, ..step });
        }
        self.record(step)
    }

    /// Starts an episode of `task`, which has that episode's own parameters.
    pub fn start(&mut self, task: &Task, step: Step) -> Result<()> {
        let (names, now) = (Arc::new(Names::new(task)), Sample::new(task, step)?);
        let scene = Scene { names: &names, now: &now, past: &[] };
        let board = (self.design)(&scene);
        let strips = board.all_strips(&scene);
        let history = History::new(signals(&strips).count());
        let mut episode =
            Episode { names, board, strips, history, now, total_reward: 0.0, trip: None };
        episode.remember(step);
        episode.names.check()?;
        self.episode = Some(episode);
        Ok(())
    }

    /// Records the next step. If time has gone back, the history and the return start there.
    pub fn record(&mut self, step: Step) -> Result<()> {
        let episode = self.episode.as_mut().ok_or(Error::NotReset)?;
        let now = Sample::new(&episode.names.task, step)?;
        if now.step < episode.now.step {
            let task = episode.names.task.clone();
            return self.start(&task, step);
        }
        episode.now = now;
        episode.remember(step);
        Ok(())
    }

    /// The steps that the episode has taken.
    pub fn steps(&self) -> u32 {
        self.episode.as_ref().map_or(0, |episode| episode.now.step)
    }

    /// The sum of the rewards that it has been told of in this episode.
    pub fn total_reward(&self) -> f64 {
        self.episode.as_ref().map_or(0.0, |episode| episode.total_reward)
    }

    /// The latest step, as a picture of [`FRAME_SIZE`].
    pub fn picture(&self) -> Result<Picture> {
        let episode = self.episode()?;
        let picture = episode.frame(&self.controller);
        episode.names.check().map(|()| picture)
    }

    /// The latest step, as pixels.
    pub fn frame(&mut self) -> Result<&Image> {
        let picture = self.picture()?;
        Ok(self.painter.paint(&picture))
    }

    /// The plant alone at the latest step, if the design has a schematic.
    pub fn schematic(&self) -> Result<Option<Picture>> {
        Ok(self.episode()?.schematic())
    }

    fn episode(&self) -> Result<&Episode> {
        self.episode.as_ref().ok_or(Error::NotReset)
    }
}

impl std::fmt::Debug for Dashboard {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "Dashboard({:?})", self.episode.as_ref().map(|episode| &episode.names.task))
    }
}

/// What the history keeps: the value of each reading, then its target if it has one.
fn signals(strips: &[Strip]) -> impl Iterator<Item = &board::Signal> {
    let readings = strips.iter().flat_map(|strip| &strip.readings);
    readings.flat_map(|reading| [&reading.value].into_iter().chain(&reading.target))
}

impl Episode {
    fn remember(&mut self, step: Step) {
        let scene = Scene { names: &self.names, now: &self.now, past: &[] };
        self.history.push(&self.now, signals(&self.strips).map(|signal| signal(&scene)));
        self.total_reward += step.paid.map_or(0.0, |(_, reward)| reward.into());
        self.trip = step.trip.map(str::to_owned);
    }

    fn scene(&self) -> Scene<'_> {
        Scene { names: &self.names, now: &self.now, past: &self.history.samples }
    }
}
