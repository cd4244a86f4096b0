//! The steps ahead of one decision, on which candidates are tried side by side.

use super::actuators::Actuators;
use super::guide::Guide;
use super::model::{LANES, Model, Row, Sizes};
use super::objective::Objective;
use super::plan::Plan;

/// The shares of a Gauss-Newton step that a line search tries. Reweighted least squares
/// overstates the curvature, so steps beyond the full one often pay.
pub(super) const STEP_SIZES: Row =
    [1.0, 1.3, 1.7, 2.3, 3.2, 5.0, 0.75, 0.55, 0.4, 0.27, 0.17, 0.1, 0.05, 0.02, 0.006, 0.001];

/// Where the candidates stand before a step.
pub(super) struct Moment<'a> {
    /// The steps from now.
    pub ahead: usize,
    pub state: &'a [Row],
    /// The actions of the step before.
    pub previous: &'a [Row],
}

/// How a candidate fared.
#[derive(Clone, Copy, Debug)]
pub(super) struct Score {
    /// Infinite if the model blew up.
    pub cost: f64,
    pub trips: bool,
}

impl Score {
    pub const NONE: Self = Self { cost: f64::INFINITY, trips: true };
}

/// The model, the cost and room for the candidates' trajectories.
#[derive(Clone, Debug)]
pub(super) struct Course {
    pub model: Model,
    pub objective: Objective,
    pub guide: Option<Guide>,
    /// The state that the decision starts from.
    pub start: Vec<f32>,
    /// The steps planned: the horizon, or what is left of the episode.
    pub steps: usize,
    /// Whether there is no last action to move from.
    pub first: bool,
    /// That of the plan.
    pub score: Score,
    /// Those of the candidates last tried.
    pub scores: [Score; LANES],
    /// The guide's memory once it has seen the start.
    pub guide_memory: Vec<f64>,
    /// For each step, the lowest and highest value of each action.
    bounds: Vec<[f32; 2]>,
    outputs: Vec<Row>,
    states: Vec<Row>,
    /// The action last applied, then those of each step.
    actions: Vec<Row>,
}

impl Course {
    pub fn new(model: Model, objective: Objective, guide: Option<Guide>, horizon: usize) -> Self {
        let (sizes, rows) = (model.sizes, |count| vec![[0.0; LANES]; count]);
        Self {
            model,
            objective,
            guide,
            start: vec![0.0; sizes.state],
            steps: horizon,
            first: true,
            score: Score::NONE,
            scores: [Score::NONE; LANES],
            guide_memory: Vec::new(),
            bounds: vec![[-1.0, 1.0]; horizon * sizes.actions],
            outputs: rows(sizes.outputs()),
            states: rows((horizon + 1) * sizes.state),
            actions: rows((horizon + 1) * sizes.actions),
        }
    }

    /// The time at the start.
    pub fn time(&self) -> usize {
        self.start[self.start.len() - 1] as u32 as usize
    }

    /// Bounds each step's actions to what the settings allow and the actuators can reach by then.
    pub fn set_bounds(&mut self, actuators: &Actuators) {
        let limits = &self.objective.bounds;
        for (action, (&[low, high], bias)) in limits.iter().zip(self.model.bias()).enumerate() {
            let steps = self.bounds.iter_mut().skip(action).step_by(limits.len());
            for (bounds, reach) in steps.zip(actuators.reach(action)) {
                *bounds = if self.first {
                    [low, high]
                } else {
                    reach.map(|end| (end + bias).max(low).min(high))
                };
            }
        }
    }

    pub fn bounds(&self, ahead: usize) -> &[[f32; 2]] {
        &self.bounds[ahead * self.model.sizes.actions..][..self.model.sizes.actions]
    }

    /// The weight of the squared change of action into the step `ahead` steps from now.
    pub fn movement(&self, ahead: usize) -> f32 {
        if self.first && ahead == 0 { 0.0 } else { self.objective.movement }
    }

    /// Runs the candidates whose actions `choose` writes, and returns the best. If `guided`, it
    /// is handed the guide's actions, or zeros where there is no guide.
    pub fn try_out(
        &mut self,
        plan: &Plan,
        guided: bool,
        mut choose: impl FnMut(Moment, &mut [Row]),
    ) -> Option<usize> {
        let sizes = self.model.sizes;
        let Sizes { state: size, actions: count, observations, .. } = sizes;
        let observe = guided && self.guide.is_some();
        self.model.look(&self.start, &mut self.outputs);
        self.states[..size].copy_from_slice(&self.outputs[..size]);
        self.actions.iter_mut().zip(&plan.applied).for_each(|(row, &last)| *row = [last; LANES]);
        let (mut costs, mut least) = ([0.0; LANES], [f32::INFINITY; LANES]);

        for ahead in 0..self.steps {
            let movement = self.movement(ahead);
            let (previous, actions) =
                self.actions[ahead * count..][..2 * count].split_at_mut(count);
            actions.fill([0.0; LANES]);
            if let Some(guide) = self.guide.as_mut().filter(|_| guided) {
                if ahead == 0 {
                    guide.recall(&plan.guide)?;
                }
                guide.act(&self.outputs[size..size + observations], actions)?;
                if ahead == 0 {
                    self.guide_memory = guide.memory();
                }
            }
            choose(Moment { ahead, state: &self.outputs[..size], previous }, actions);
            for (action, (row, before)) in actions.iter_mut().zip(&*previous).enumerate() {
                let [low, high] = self.bounds[ahead * count + action];
                let stride = if ahead == 0 { f32::INFINITY } else { plan.actuators.stride(action) };
                for (value, before) in row.iter_mut().zip(before) {
                    let too_far = (*value - before).abs() > stride;
                    let reached =
                        if too_far { before + stride.copysign(*value - before) } else { *value };
                    *value = reached.clamp(low, high);
                }
            }

            self.model.step(&mut self.outputs, actions, observe);
            self.states[(ahead + 1) * size..][..size].copy_from_slice(&self.outputs[..size]);
            let mut cost = self.objective.cost(&mut self.model, &self.outputs, ahead);
            for (now, before) in actions.iter().zip(&*previous) {
                for lane in 0..LANES {
                    cost[lane] +=
                        movement * (now[lane] - before[lane]) * (now[lane] - before[lane]);
                }
            }
            costs.iter_mut().zip(cost).for_each(|(sum, cost)| *sum += f64::from(cost));
            for margin in &self.outputs[sizes.margin_outputs()] {
                least.iter_mut().zip(margin).for_each(|(least, &size)| *least = least.min(size));
            }
        }
        self.scores = std::array::from_fn(|lane| match costs[lane].is_finite() {
            true => Score { cost: costs[lane], trips: least[lane] <= 0.0 },
            false => Score::NONE,
        });
        let best = (0..LANES).min_by(|&a, &b| self.scores[a].cost.total_cmp(&self.scores[b].cost));
        best.filter(|&lane| self.scores[lane].cost.is_finite())
    }

    /// Makes the candidate in `lane` the plan, and returns the cost saved.
    pub fn adopt(&mut self, lane: usize, plan: &mut Plan) -> f64 {
        let Sizes { state, actions, .. } = self.model.sizes;
        let states = self.states[..(self.steps + 1) * state].iter().zip(&mut plan.states);
        let actions = self.actions[actions..][..self.steps * actions].iter().zip(&mut plan.actions);
        states.for_each(|(row, value)| *value = row[lane]);
        actions.for_each(|(row, value)| *value = row[lane]);
        std::mem::replace(&mut self.score, self.scores[lane]).cost - self.score.cost
    }

    /// Starts the search from the best of the last plan under `correct`, the same uncorrected,
    /// the guide, the last action held, and some constant actions.
    pub fn choose_start(
        &mut self,
        plan: &mut Plan,
        mut correct: impl FnMut(&Plan, &Moment, usize) -> f32,
    ) -> Option<()> {
        const CONSTANTS: usize = LANES - 4;
        let best = self.try_out(plan, true, |moment, actions| {
            for (action, row) in actions.iter_mut().enumerate() {
                let planned = plan.action(moment.ahead)[action];
                (row[0], row[1]) = (planned + correct(plan, &moment, action), planned);
                row[3] = plan.applied[action];
                for (index, value) in row[4..].iter_mut().enumerate() {
                    // Strides that share no factor with the count spread the actions differently.
                    let level = index * [1, 5, 7, 11][action % 4] % CONSTANTS;
                    *value = (2 * level + 1) as f32 / CONSTANTS as f32 - 1.0;
                }
            }
        })?;
        self.adopt(best, plan);
        Some(())
    }

    /// Ends a line search over [`STEP_SIZES`] whose `best` lane is given; returns the cost saved.
    ///
    /// A step that promises less than rounding can confirm is taken on trust, since the last
    /// digits of the error are paid as well as the first.
    pub fn settle(&mut self, plan: &mut Plan, best: Option<usize>, promised: f64) -> f64 {
        let rounding = 1e-6 * self.steps as f64;
        let trusted = promised < rounding && self.scores[0].cost < self.score.cost + rounding;
        let better = best.filter(|&lane| self.scores[lane].cost < self.score.cost);
        let taken = if trusted { Some(0) } else { better };
        plan.adapt_damping(taken.map_or(0.0, |lane| STEP_SIZES[lane]));
        taken.map_or(0.0, |lane| self.adopt(lane, plan))
    }
}
