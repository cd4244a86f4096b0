//! The two controllers: a planner on the true state, and one behind an estimator.

use std::sync::{Mutex, MutexGuard, PoisonError};

use tg_core::random::Key;
use tg_core::{Batch, Controller, Error, Health, Isa, Policy, Result, Task, check_length, threads};

use super::guide::Guide;
use super::model::Sizes;
use super::plan::Plan;
use super::settings::Settings;
use super::solver::Solver;
use crate::estimator::{Belief, Filter, check_finite};

/// Plans on each lane's true state and true parameters, with the noise at its mean.
#[derive(Debug)]
pub struct Mpc {
    crew: Crew,
    /// Each lane's episode and its task, which is costly to draw under randomisation.
    drawn: Vec<Option<(Key, Task)>>,
}

/// Plans on a state estimated from observations and its own past actions, under the nominal
/// parameters. As a [`Policy`] it is never shown the plant.
#[derive(Debug)]
pub struct CausalMpc(Crew);

impl Mpc {
    /// A controller of `lanes` lanes of `task`.
    pub fn new(
        task: &Task,
        settings: &Settings,
        guide: Option<&Guide>,
        lanes: usize,
    ) -> Result<Self> {
        Self::on(Isa::best(), task, settings, guide, lanes)
    }

    /// The same on a chosen instruction set. Every one gives the same actions.
    pub fn on(
        isa: Isa,
        task: &Task,
        settings: &Settings,
        guide: Option<&Guide>,
        lanes: usize,
    ) -> Result<Self> {
        let crew = Crew::new(isa, task, settings, guide, lanes, false)?;
        Ok(Self { crew, drawn: vec![None; lanes] })
    }

    /// The true state and task of `lane`.
    fn truth(&mut self, plant: &Batch, lane: usize) -> Result<(Vec<f32>, Task)> {
        let (key, randomised) = (plant.key(lane)?, plant.task().effects().randomized().len() > 0);
        let known = self.drawn[lane].take().filter(|(episode, _)| randomised && *episode == key);
        let task = known.map_or_else(|| plant.lane_task(lane), |(_, task)| Ok(task))?;
        self.drawn[lane] = Some((key, task.clone()));
        Ok((plant.state(lane)?.collect(), task))
    }
}

impl CausalMpc {
    /// A policy for `lanes` lanes of `task`.
    pub fn new(
        task: &Task,
        settings: &Settings,
        guide: Option<&Guide>,
        lanes: usize,
    ) -> Result<Self> {
        Crew::new(Isa::best(), task, settings, guide, lanes, true).map(Self)
    }
}

impl Controller for Mpc {
    fn restart(&mut self, lane: usize) {
        self.crew.restart(lane);
        self.drawn.get_mut(lane).map(Option::take);
    }

    fn decide(&mut self, plant: &Batch, _: &[f32], actions: &mut [f32]) -> Result<()> {
        let (own, shown) = (&self.crew.task, plant.task());
        if own.name() != shown.name() || own.layout() != shown.layout() {
            let (own, shown) = (own.name(), shown.name());
            return Err(Error::Invalid(format!(
                "this MPC was built for `{own}`, not this `{shown}`"
            )));
        }
        check_length("the plant's lanes", self.crew.lanes, plant.lanes())?;
        let truth = |lane| self.truth(plant, lane);
        let truths: Vec<(Vec<f32>, Task)> = (0..plant.lanes()).map(truth).collect::<Result<_>>()?;
        self.crew.decide(actions, |solver, _, lane, index, action| {
            let (state, task) = &truths[index];
            solver.course.model.set_coefficients(task.coefficients());
            solver.decide(&mut lane.plan, state, action);
        })
    }

    fn save(&self) -> Vec<f64> {
        self.crew.save()
    }

    fn load(&mut self, memory: &[f64]) -> Result<()> {
        self.crew.load(memory)
    }

    fn health(&self) -> Option<Health> {
        Some(self.crew.health())
    }
}

impl Policy for CausalMpc {
    fn reset(&mut self, lane: usize) {
        self.0.restart(lane);
    }

    fn act(&mut self, observations: &[f32], actions: &mut [f32]) -> Result<()> {
        let fields = self.0.task.observations();
        let each = fields.len();
        check_length("the observations", self.0.lanes * each, observations.len())?;
        check_finite("observation", fields, observations)?;
        self.0.decide(actions, |solver, filter, lane, index, action| {
            let (Some(filter), Some(belief)) = (filter, &mut lane.belief) else { return };
            let state = filter.observe(belief, &observations[index * each..][..each]);
            solver.course.model.set_coefficients(&filter.coefficients(belief));
            solver.course.model.drift.copy_from_slice(&belief.drift);
            solver.decide(&mut lane.plan, &state, action);
            belief.act(&lane.plan.actuators.positions);
        })
    }

    fn memory(&self) -> Vec<f64> {
        self.0.save()
    }

    fn recall(&mut self, memory: &[f64]) -> Result<()> {
        self.0.load(memory)
    }

    fn solver_health(&self) -> Option<Health> {
        Some(self.0.health())
    }
}

/// All that one lane remembers.
#[derive(Clone)]
struct Lane {
    plan: Plan,
    belief: Option<Belief>,
}

/// Some consecutive lanes, and the working memory that they take turns with.
struct Worker {
    solver: Solver,
    filter: Option<Filter>,
    first: usize,
    lanes: Vec<Lane>,
}

/// The lanes, shared out among a worker per thread.
struct Crew {
    task: Task,
    lanes: usize,
    share: usize,
    blank: Lane,
    workers: Vec<Mutex<Worker>>,
}

impl Crew {
    /// The most lanes: each holds a whole plan.
    const MAX_LANES: usize = 1 << 14;

    fn new(
        isa: Isa,
        task: &Task,
        settings: &Settings,
        guide: Option<&Guide>,
        lanes: usize,
        causal: bool,
    ) -> Result<Self> {
        if !(1..=Self::MAX_LANES).contains(&lanes) {
            let most = Self::MAX_LANES;
            return Err(Error::Invalid(format!("an MPC has 1 to {most} lanes, not {lanes}")));
        }
        let solver = || Solver::new(task, settings, guide, isa);
        let filter = causal.then(|| Filter::new(task, &settings.estimator)).transpose()?;
        let blank = Lane { plan: solver()?.blank, belief: filter.as_ref().map(Filter::blank) };
        let share = lanes.div_ceil(threads::count());
        let worker = |first: usize| {
            let lanes = vec![blank.clone(); share.min(lanes - first)];
            Ok(Mutex::new(Worker { solver: solver()?, filter: filter.clone(), first, lanes }))
        };
        let workers = (0..lanes).step_by(share).map(worker).collect::<Result<_>>()?;
        Ok(Self { task: task.clone(), lanes, share, blank, workers })
    }

    fn restart(&mut self, lane: usize) {
        if lane < self.lanes {
            lock(&self.workers[lane / self.share]).lanes[lane % self.share].clone_from(&self.blank);
        }
    }

    /// Has `decide` write the action of each lane, given its position.
    fn decide(
        &self,
        actions: &mut [f32],
        decide: impl Fn(&mut Solver, Option<&mut Filter>, &mut Lane, usize, &mut [f32]) + Sync,
    ) -> Result<()> {
        let each = Sizes::of(&self.task).actions;
        check_length("the actions", self.lanes * each, actions.len())?;
        let parts = threads::map(&self.workers, |worker| {
            let Worker { solver, filter, first, lanes } = &mut *lock(worker);
            let mut actions = vec![0.0; lanes.len() * each];
            for (own, (lane, action)) in lanes.iter_mut().zip(actions.chunks_mut(each)).enumerate()
            {
                decide(solver, filter.as_mut(), lane, *first + own, action);
            }
            actions
        });
        actions.copy_from_slice(&parts.concat());
        Ok(())
    }

    fn save(&self) -> Vec<f64> {
        let mut memory = Vec::new();
        for worker in &self.workers {
            for lane in &mut lock(worker).lanes {
                lane.plan.save(&mut memory);
                lane.belief.iter().for_each(|belief| belief.save(&mut memory));
            }
        }
        memory
    }

    fn load(&mut self, memory: &[f64]) -> Result<()> {
        check_length("the MPC's memory", self.save().len(), memory.len())?;
        if !memory.iter().all(|value| value.is_finite()) {
            return Err(Error::Invalid(
                "the MPC's memory holds a value that is not finite".to_owned(),
            ));
        }
        let mut saved = memory.iter().copied();
        for worker in &self.workers {
            for lane in &mut lock(worker).lanes {
                lane.plan.load(&mut saved);
                lane.belief.iter_mut().for_each(|belief| belief.load(&mut saved));
            }
        }
        Ok(())
    }

    fn health(&self) -> Health {
        self.workers.iter().map(|worker| lock(worker).solver.health).sum()
    }
}

fn lock(worker: &Mutex<Worker>) -> MutexGuard<'_, Worker> {
    worker.lock().unwrap_or_else(PoisonError::into_inner)
}

impl std::fmt::Debug for Crew {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{} lanes of {:?}", self.lanes, self.task)
    }
}
