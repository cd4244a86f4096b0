//! The QP planner: successive linearisation, condensed onto a few knots and solved by Clarabel.

use clarabel::algebra::CscMatrix;
use clarabel::solver::{DefaultSettings, DefaultSolver, IPSolver, NonnegativeConeT, SolverStatus};
use tg_core::{Error, Result};

use super::course::{Course, STEP_SIZES};
use super::knots::Knots;
use super::matrix::{Matrix, Quadratic, dot};
use super::model::{Model, Sizes, Tangent};
use super::objective::TRIP_WEIGHT;
use super::plan::Plan;
use super::solver::Search;

/// The stretches of the horizon in each of which a margin's least value is constrained.
const STRETCHES: usize = 2;

/// The variables are the scaled changes at the knots, then a slack for each constraint on a
/// margin. The rows are the knots' upper bounds, their lower bounds, then those constraints.
pub(super) struct Qp {
    knots: Knots,
    /// Along each action of each knot.
    step: Tangent,
    cost: Quadratic,
    /// The slopes of each constrained margin, in units of its buffer, and then its value.
    margins: Matrix,
    solver: DefaultSolver<f64>,
    pattern: Pattern,
}

/// The row and column of each stored entry of the programme's matrices.
struct Pattern {
    hessian: Vec<(usize, usize)>,
    constraints: Vec<(usize, usize)>,
}

impl Qp {
    pub fn new(model: &Model, knots: Knots) -> Result<Self> {
        let (moves, slacks) =
            (knots.count() * model.sizes.actions, model.sizes.margins * STRETCHES);
        let (variables, rows) = (moves + slacks, 2 * moves + slacks);
        let (hessian, hessian_entries) = sparse(variables, variables, |row, column| {
            row == column || (row < column && column < moves)
        });
        let (constraints, entries) = sparse(rows, variables, |row, column| match column < moves {
            true => row >= 2 * moves || row % moves == column,
            false => row == moves + column,
        });
        // The data are scaled here and overwritten in place, so nothing may be fitted to the first.
        let settings = DefaultSettings {
            verbose: false,
            presolve_enable: false,
            equilibrate_enable: false,
            iterative_refinement_enable: false,
            max_iter: 50,
            tol_gap_abs: 1e-7,
            tol_gap_rel: 1e-5,
            tol_feas: 1e-6,
            ..DefaultSettings::default()
        };
        let (linear, limits) = (vec![0.0; variables], vec![1.0; rows]);
        let cones = [NonnegativeConeT(rows)];
        let solver = DefaultSolver::new(&hessian, &linear, &constraints, &limits, &cones, settings)
            .map_err(|error| Error::Invalid(format!("the QP cannot be set up: {error}")))?;
        Ok(Self {
            step: model.tangent(moves),
            knots,
            cost: Quadratic::zeros(moves),
            margins: Matrix::zeros(slacks, moves + 1),
            solver,
            pattern: Pattern { hessian: hessian_entries, constraints: entries },
        })
    }

    /// Differentiates the whole rollout by the knots, filling `cost` and `margins`.
    fn linearise(&mut self, course: &mut Course, plan: &Plan) {
        let (sizes, moves) = (plan.sizes, self.cost.gradient.len());
        let Sizes { state, actions, .. } = sizes;
        self.cost.clear();
        self.margins.fill_with(|_, column| if column == moves { f64::MAX } else { 0.0 });
        self.step.input_slopes.fill(0.0);
        let mut moved = vec![0.0; moves];
        for ahead in 0..course.steps {
            let before = plan.previous(ahead);
            for (action, &planned) in plan.action(ahead).iter().enumerate() {
                let slopes = self.step.input_mut(state + action);
                moved.copy_from_slice(&slopes[..moves]);
                slopes.fill(0.0);
                for (knot, weight) in self.knots.weights(ahead) {
                    slopes[knot * actions + action] += weight;
                }
                moved.iter_mut().zip(slopes).for_each(|(moved, now)| *moved = *now - *moved);
                let weight = 2.0 * course.movement(ahead);
                self.cost.add_square(weight.into(), (planned - before[action]).into(), &moved);
            }
            course.model.place(&mut self.step, plan.state(ahead), plan.action(ahead));
            course.model.differentiate(&mut self.step);
            self.step.chain(state);
            course.objective.add_step(&mut self.cost, &course.model, &self.step, ahead);

            for (margin, output) in sizes.margin_outputs().enumerate() {
                let row = &mut self.margins[margin * STRETCHES + ahead * STRETCHES / course.steps];
                let scaled = |value: &f32| f64::from(value / course.objective.buffers[margin]);
                if scaled(&self.step.outputs[output]) < row[moves] {
                    row.iter_mut()
                        .zip(self.step.slopes(output))
                        .for_each(|(to, s)| *to = scaled(s));
                    row[moves] = scaled(&self.step.outputs[output]);
                }
            }
        }
        (0..moves).for_each(|own| self.cost.hessian[own][own] += f64::from(plan.damping));
    }

    /// The change at each knot that minimises the linearised cost.
    fn solve(&mut self, course: &Course, plan: &Plan) -> Option<Vec<f64>> {
        // A limit this far off in scaled units never binds, and a larger one only slows the solver.
        const FAR: f64 = 1e3;
        let Self { cost, margins, knots, pattern, solver, .. } = self;
        let (moves, actions) = (cost.gradient.len(), plan.sizes.actions);
        let scales: Vec<f64> =
            (0..moves).map(|own| cost.hessian[own][own].sqrt().recip()).collect();

        let hessian = pattern.hessian.iter().map(|&(row, column)| match column < moves {
            true => cost.hessian[row][column] * scales[row] * scales[column],
            false => 2.0 * f64::from(TRIP_WEIGHT) * course.steps.div_ceil(STRETCHES) as f64,
        });
        let constraints = pattern.constraints.iter().map(|&(row, column)| match row {
            _ if row < moves => 1.0,
            _ if row < 2 * moves || column >= moves => -1.0,
            _ => -margins[row - 2 * moves][column] * scales[column],
        });
        let room = |side: usize, own: usize| {
            let (step, action) = (knots.ahead[own / actions].min(course.steps - 1), own % actions);
            let room = course.bounds(step)[action][side] - plan.action(step)[action];
            f64::from(room.abs()) / scales[own]
        };
        let rooms = [1, 0].into_iter().flat_map(|side| (0..moves).map(move |own| room(side, own)));
        let limits = rooms.chain((0..margins.rows()).map(|row| margins[row][moves] - 1.0));
        let mut linear: Vec<f64> = cost.gradient.iter().zip(&scales).map(|(g, s)| g * s).collect();
        linear.resize(moves + margins.rows(), 0.0);

        let (hessian, constraints): (Vec<f64>, Vec<f64>) =
            (hessian.collect(), constraints.collect());
        let limits: Vec<f64> = limits.map(|limit| limit.clamp(-FAR, FAR)).collect();
        let data = [&hessian, &linear, &constraints, &limits];
        data.iter().all(|values| values.iter().all(|value| value.is_finite())).then_some(())?;
        solver.update_data(&hessian, &linear, &constraints, &limits).ok()?;
        solver.solve();
        // An iterate short of the tolerances is still a direction that the line search can judge.
        let usable = solver.solution.status != SolverStatus::NumericalError;
        usable.then(|| solver.solution.x.iter().zip(scales).map(|(x, scale)| x * scale).collect())
    }
}

impl Search for Qp {
    fn notes_per_step(&self) -> usize {
        0
    }

    fn start(&mut self, course: &mut Course, plan: &mut Plan) -> Option<()> {
        self.knots.place(course.time());
        course.choose_start(plan, |_, _, _| 0.0)
    }

    fn improve(&mut self, course: &mut Course, plan: &mut Plan) -> Option<f64> {
        self.linearise(course, plan);
        let changes = self.solve(course, plan)?;
        let best = course.try_out(plan, false, |moment, actions| {
            let count = actions.len();
            for (action, row) in actions.iter_mut().enumerate() {
                let change =
                    self.knots.at(moment.ahead, |knot| changes[knot * count + action] as f32);
                *row = STEP_SIZES.map(|size| plan.action(moment.ahead)[action] + size * change);
            }
        });
        Some(course.settle(plan, best, -dot(&changes, &self.cost.gradient)))
    }
}

/// A matrix of ones wherever `stored`, and the row and column of each in the order of storage.
fn sparse(
    rows: usize,
    columns: usize,
    stored: impl Fn(usize, usize) -> bool,
) -> (CscMatrix, Vec<(usize, usize)>) {
    let all = (0..columns).flat_map(|column| (0..rows).map(move |row| (row, column)));
    let entries: Vec<(usize, usize)> = all.filter(|&(row, column)| stored(row, column)).collect();
    let (in_rows, in_columns) = entries.iter().copied().unzip();
    let ones = vec![1.0; entries.len()];
    (CscMatrix::new_from_triplets(rows, columns, in_rows, in_columns, ones), entries)
}
