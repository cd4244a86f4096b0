//! The gradient planner: iterative LQR with bounded actions.

use super::box_step::BoxStep;
use super::course::{Course, Moment, STEP_SIZES};
use super::matrix::{Matrix, Quadratic, add_scaled, dot};
use super::model::{LANES, Model, Row, Tangent};
use super::plan::Plan;
use super::solver::Search;

/// A Riccati pass over the steerable states and the last action, then a line search under the
/// feedback that the pass gives. The plan's notes hold that feedback, so that the next decision
/// starts from a plan already corrected for what the disturbances did.
#[derive(Clone, Debug)]
pub(super) struct Gradient {
    steered: Vec<usize>,
    /// Along each steered state, then each action.
    step: Tangent,
    /// How the steered states and the action, after a step, follow from those before.
    transition: Matrix,
    /// The cost to go, over the steered states and the last action.
    to_go: Quadratic,
    /// The same from one step earlier, over the steered states and that step's action.
    stage: Quadratic,
    /// The mixed derivatives of `stage` by the action and by the variables of `to_go`.
    coupling: Matrix,
    feedback: Matrix,
    products: [Matrix; 2],
    box_step: BoxStep,
    /// The change to each step's action.
    changes: Vec<f32>,
}

impl Gradient {
    pub fn new(model: &Model, steered: Vec<usize>, horizon: usize) -> Self {
        let (first_action, actions) = (model.sizes.state, model.sizes.actions);
        let size = steered.len() + actions;
        let varied = steered.iter().copied().chain(first_action..first_action + actions);
        let identity = |row, column| f64::from(row == column);
        Self {
            step: model.tangent(size).along(varied),
            steered,
            transition: Matrix::from_fn(size, size, identity),
            to_go: Quadratic::zeros(size),
            stage: Quadratic::zeros(size),
            coupling: Matrix::zeros(actions, size),
            feedback: Matrix::zeros(actions, size),
            products: [Matrix::zeros(size, size), Matrix::zeros(size, size)],
            box_step: BoxStep::new(actions),
            changes: vec![0.0; horizon * actions],
        }
    }

    /// Sets `stage` to the cost of the step `ahead` steps from now and of all later ones.
    fn expand(&mut self, course: &mut Course, plan: &Plan, ahead: usize) {
        course.model.place(&mut self.step, plan.state(ahead), plan.action(ahead));
        course.model.differentiate(&mut self.step);
        for (row, &field) in self.steered.iter().enumerate() {
            let slopes = self.transition[row].iter_mut().zip(self.step.slopes(field));
            slopes.for_each(|(to, &slope)| *to = slope.into());
        }
        self.stage.clear();
        course.objective.add_step(&mut self.stage, &course.model, &self.step, ahead);
        course.objective.add_trips(&mut self.stage, &self.step);

        let [half, turned] = &mut self.products;
        half.clear();
        half.add_product(&self.transition, &self.to_go.hessian);
        turned.fill_with(|row, column| half[column][row]);
        self.stage.hessian.add_product(&self.transition, turned);
        for (row, &slope) in self.to_go.gradient.iter().enumerate() {
            add_scaled(&mut self.stage.gradient, slope, &self.transition[row]);
        }
    }

    /// Chooses that step's change and feedback, moves `to_go` back over it, and returns the
    /// saving that they promise.
    fn reduce(&mut self, course: &Course, plan: &mut Plan, ahead: usize) -> Option<f64> {
        let (states, actions) = (self.steered.len(), plan.sizes.actions);
        let (movement, damping) =
            (2.0 * f64::from(course.movement(ahead)), f64::from(plan.damping));
        let before = plan.previous(ahead);
        let (stage, to_go, solver) = (&self.stage, &mut self.to_go, &mut self.box_step);

        to_go.clear();
        to_go.gradient[..states].copy_from_slice(&stage.gradient[..states]);
        for row in 0..states {
            to_go.hessian[row][..states].copy_from_slice(&stage.hessian[row][..states]);
        }
        for (action, &planned) in plan.action(ahead).iter().enumerate() {
            let (own, pull) = (states + action, movement * f64::from(planned - before[action]));
            solver.cost.gradient[action] = stage.gradient[own] + pull;
            solver.cost.hessian[action].copy_from_slice(&stage.hessian[own][states..]);
            solver.cost.hessian[action][action] += movement + damping;
            let ([low, high], stride) =
                (course.bounds(ahead)[action], plan.actuators.stride(action));
            let [back, on] = if ahead == 0 {
                [low, high]
            } else {
                [before[action] - stride, before[action] + stride]
            };
            solver.trails[action] = [back > low, on < high];
            solver.room[action] =
                [(low.max(back) - planned).min(0.0), (high.min(on) - planned).max(0.0)]
                    .map(f64::from);
            self.coupling[action][..states].copy_from_slice(&stage.hessian[own][..states]);
            self.coupling[action][own] = -movement;
            (to_go.gradient[own], to_go.hessian[own][own]) = (-pull, movement);
        }
        solver.solve()?;
        solver.feedback(&self.coupling, &mut self.feedback);

        to_go.hessian.add_product(&self.coupling, &self.feedback);
        // The slope left on a free action is zero, but one on its rate limit hands it to the last.
        for action in (0..actions).filter(|&action| solver.is_trailing(action)) {
            let (own, curvatures) = (states + action, &solver.cost.hessian[action]);
            to_go.gradient[own] += solver.cost.gradient[action] + dot(curvatures, &solver.change);
            add_scaled(&mut to_go.hessian[own], 1.0, &self.coupling[action]);
            for (other, &curvature) in curvatures.iter().enumerate() {
                add_scaled(&mut to_go.hessian[own], curvature, &self.feedback[other]);
            }
        }
        to_go.hessian.symmetrise();
        for (action, &change) in solver.change.iter().enumerate() {
            add_scaled(&mut to_go.gradient, change, &self.coupling[action]);
            self.changes[ahead * actions + action] = change as f32;
        }
        let notes = plan.notes[ahead * self.notes_per_step()..].iter_mut();
        notes.zip(self.feedback.entries()).for_each(|(note, gain)| *note = gain as f32);
        Some(-dot(&self.box_step.change, &self.box_step.cost.gradient))
    }

    /// What the plan's feedback adds to `action` in each lane.
    fn correction(&self, plan: &Plan, moment: &Moment, action: usize) -> Row {
        let (ahead, size) = (moment.ahead, self.transition.rows());
        let gains = &plan.notes[ahead * self.notes_per_step() + action * size..][..size];
        let before = plan.previous(ahead);
        let planned = plan.state(ahead);
        let mut sum = [0.0; LANES];
        let mut add = |gain: f32, row: &Row, planned: f32| {
            sum.iter_mut().zip(row).for_each(|(sum, value)| *sum += gain * (value - planned));
        };
        for (&gain, &field) in gains.iter().zip(&self.steered) {
            add(gain, &moment.state[field], planned[field]);
        }
        for (other, &gain) in gains[self.steered.len()..].iter().enumerate() {
            add(gain, &moment.previous[other], before[other]);
        }
        sum
    }
}

impl Search for Gradient {
    fn notes_per_step(&self) -> usize {
        self.feedback.rows() * self.transition.rows()
    }

    fn start(&mut self, course: &mut Course, plan: &mut Plan) -> Option<()> {
        course.choose_start(plan, |plan, moment, action| self.correction(plan, moment, action)[0])
    }

    fn improve(&mut self, course: &mut Course, plan: &mut Plan) -> Option<f64> {
        self.to_go.clear();
        let mut promised = 0.0;
        for ahead in (0..course.steps).rev() {
            self.expand(course, plan, ahead);
            promised += self.reduce(course, plan, ahead)?;
        }
        let best = course.try_out(plan, false, |moment, actions| {
            let changes = &self.changes[moment.ahead * actions.len()..];
            for (action, row) in actions.iter_mut().enumerate() {
                let planned = plan.action(moment.ahead)[action];
                *row = self.correction(plan, &moment, action);
                for (value, size) in row.iter_mut().zip(STEP_SIZES) {
                    *value += planned + size * changes[action];
                }
            }
        });
        Some(course.settle(plan, best, promised))
    }
}
