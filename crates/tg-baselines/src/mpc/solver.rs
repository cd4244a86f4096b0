//! One decision: start from the last plan, improve it, and take its first action.

use tg_core::{Error, Health, Isa, Result, Task, position};

use super::course::{Course, Score};
use super::gradient::Gradient;
use super::guide::Guide;
use super::knots::Knots;
use super::model::Model;
use super::objective::Objective;
use super::plan::Plan;
use super::qp::Qp;
use super::sampling::Sampling;
use super::settings::{Effort, Planner, Settings};

/// A first plan is found under this much more smoothing, stage by stage: a blurred reward has
/// fewer local optima.
const FIRST_BLURS: [f32; 3] = [64.0, 8.0, 1.0];

/// A way of improving a plan. `None` means that the numbers broke down; the plan stays usable.
pub(super) trait Search: Send {
    /// How many numbers it keeps for each step of a plan.
    fn notes_per_step(&self) -> usize;

    /// Whether an iteration may gain where the one before did not.
    fn is_random(&self) -> bool {
        false
    }

    /// Takes up the plan from the course's start.
    fn start(&mut self, course: &mut Course, plan: &mut Plan) -> Option<()>;

    /// One iteration, and the cost that it saved.
    fn improve(&mut self, course: &mut Course, plan: &mut Plan) -> Option<f64>;
}

/// A planner with its working memory, which keeps nothing from one decision to the next: any
/// number of lanes can share it.
pub(super) struct Solver {
    pub course: Course,
    pub health: Health,
    /// The plan of a lane that has not decided yet.
    pub blank: Plan,
    search: Box<dyn Search>,
    effort: Effort,
    episode: usize,
}

impl Solver {
    pub fn new(task: &Task, settings: &Settings, guide: Option<&Guide>, isa: Isa) -> Result<Self> {
        settings.validate()?;
        let (model, effort) = (Model::new(task, isa), settings.effort());
        if guide.is_some_and(|guide| !guide.fits(task)) {
            return Err(Error::Invalid(format!("the guide is not one for `{}`", task.name())));
        }
        let mut steered = model.steerable();
        for name in &settings.cost.ignored {
            let ignored = position("state field", &task.layout().state, name)?;
            steered.retain(|&field| field != ignored);
        }
        let knots = Knots::new(effort.knots, effort.horizon);
        let search: Box<dyn Search> = match settings.planner {
            Planner::Qp => Box::new(Qp::new(&model, knots)?),
            Planner::Gradient => Box::new(Gradient::new(&model, steered, effort.horizon)),
            Planner::Sampling => Box::new(Sampling::new(model.sizes.actions, knots)),
        };
        let (objective, fresh) =
            (Objective::new(task, &model, &settings.cost)?, guide.map(Guide::fresh));
        Ok(Self {
            blank: Plan::blank(task, effort.horizon, search.notes_per_step(), fresh.unwrap_or(&[])),
            course: Course::new(model, objective, guide.cloned(), effort.horizon),
            health: Health::default(),
            search,
            effort,
            episode: task.terms().steps as usize,
        })
    }

    /// Writes the action for `state`, which is finite and within the bounds whatever happens.
    pub fn decide(&mut self, plan: &mut Plan, state: &[f32], action: &mut [f32]) {
        let (course, time) = (&mut self.course, state[state.len() - 1]);
        course.start.copy_from_slice(state);
        course.first = plan.due != time;
        let left = self.episode.checked_sub(course.time()).filter(|&left| left > 0);
        course.steps = left.unwrap_or(usize::MAX).min(self.effort.horizon);
        if course.first {
            plan.clone_from(&self.blank);
        }
        course.guide_memory.clone_from(&plan.guide);
        course.set_bounds(&plan.actuators);

        let (blurs, iterations) = match course.first {
            true => (&FIRST_BLURS[..], self.effort.first_iterations),
            false => (&[1.0][..], self.effort.iterations),
        };
        let mut converged = None;
        for &blur in blurs {
            self.course.objective.blur = blur;
            converged = self.search(plan, iterations);
        }
        self.health.calls += 1;
        self.health.capped += u64::from(converged == Some(false));
        self.health.failed += u64::from(converged.is_none() || self.course.score.trips);
        if converged.is_none() {
            plan.adapt_damping(0.0);
        }

        let course = &self.course;
        for (own, (command, bias)) in action.iter_mut().zip(course.model.bias()).enumerate() {
            let arrival = plan.actuators.delay(own).min(course.steps - 1);
            let step = if course.first { 0 } else { arrival };
            let [low, high] = course.bounds(step)[own];
            let wanted = (plan.action(step)[own] - bias).max(low - bias).min(high - bias);
            *command = plan.actuators.send(own, wanted, course.first);
        }
        plan.advance();
        plan.due = time + 1.0;
        plan.guide.clone_from(&course.guide_memory);
    }

    /// Improves the plan, and says whether it stopped gaining within so many `iterations`.
    fn search(&mut self, plan: &mut Plan, iterations: usize) -> Option<bool> {
        // While a first plan is sought, a failed line search only calls for more damping.
        let patience = if self.course.first { 3 } else { 1 };
        let mut idle = 0;
        self.course.score = Score::NONE;
        self.search.start(&mut self.course, plan)?;
        for _ in 0..iterations {
            self.health.iterations += 1;
            let saved = self.search.improve(&mut self.course, plan)?;
            idle = if saved > self.effort.tolerance { 0 } else { idle + 1 };
            if idle >= patience && !self.search.is_random() {
                break;
            }
        }
        Some(idle > 0)
    }
}
