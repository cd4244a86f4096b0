//! The sampling planner: cross-entropy search for what to add to the guide's actions.

use tg_core::random::Stream;

use super::course::Course;
use super::knots::Knots;
use super::model::{LANES, Row};
use super::plan::Plan;
use super::solver::Search;

/// The draws whose mean is tried in the next round.
const ELITES: usize = 4;
/// The lanes before the random ones: the plan, the guide alone, and the elites' mean.
const KEPT: usize = 3;
/// How far the size of each lane's draws is from the size that last paid. The reward pays for
/// every halving of the error, so no single size serves for long.
const SIZES: Row = [0., 0., 0., 0.06, 0.12, 0.25, 0.35, 0.5, 0.7, 1., 1., 1.4, 2., 3., 5., 10.];

/// The plan's notes hold each step's offsets from the guide, and its damping the size of draw
/// that last paid. Feedback keeps the candidates of an unstable plant close enough to compare.
#[derive(Clone, Debug)]
pub(super) struct Sampling {
    knots: Knots,
    actions: usize,
    stream: Stream,
    /// Each candidate's change at each action of each knot.
    draws: Vec<Row>,
}

impl Sampling {
    pub fn new(actions: usize, knots: Knots) -> Self {
        let draws = vec![[0.0; LANES]; knots.count() * actions];
        Self { knots, actions, stream: Stream::new(0), draws }
    }

    /// Draws the random lanes. Each moves about half of the actions, at a few knots or at all
    /// from one on, since a move of everything at once is seldom an improvement.
    fn draw(&mut self, size: f32) {
        let knots = self.knots.count();
        for lane in KEPT..LANES {
            let (first, certain) =
                (self.stream.index(knots).saturating_sub(knots / 4), lane % self.actions);
            let last = first + [0, 1, 2, knots][self.stream.index(4)];
            for action in 0..self.actions {
                let moved = action == certain || self.stream.index(2) == 0;
                let shared = self.stream.normal();
                for knot in 0..knots {
                    let draw = match moved && (first..=last).contains(&knot) {
                        true if last >= knots => shared,
                        true => self.stream.normal(),
                        false => 0.0,
                    };
                    self.draws[knot * self.actions + action][lane] =
                        size * SIZES[lane] * draw as f32;
                }
            }
        }
    }

    fn offset(&self, plan: &Plan, step: usize, action: usize, lane: usize) -> f32 {
        let change = self.knots.at(step, |knot| self.draws[knot * self.actions + action][lane]);
        if lane == 1 { 0.0 } else { plan.notes[step * self.actions + action] + change }
    }
}

impl Search for Sampling {
    fn notes_per_step(&self) -> usize {
        self.actions
    }

    fn is_random(&self) -> bool {
        true
    }

    fn start(&mut self, course: &mut Course, _: &mut Plan) -> Option<()> {
        self.knots.place(course.time());
        self.stream =
            Stream::new(course.time() as u64 | u64::from(course.objective.blur as u32) << 32);
        self.draws.fill([0.0; LANES]);
        Some(())
    }

    fn improve(&mut self, course: &mut Course, plan: &mut Plan) -> Option<f64> {
        self.draw(plan.damping);
        let best = course.try_out(plan, true, |moment, actions| {
            for (action, row) in actions.iter_mut().enumerate() {
                for (lane, value) in row.iter_mut().enumerate() {
                    *value += self.offset(plan, moment.ahead, action, lane);
                }
            }
        })?;
        course.score = course.scores[0];
        let saved = course.adopt(best, plan);
        for index in 0..plan.notes.len() {
            let offset = self.offset(plan, index / self.actions, index % self.actions, best);
            plan.notes[index] = offset.clamp(-2.0, 2.0);
        }
        let resized = if best < KEPT { 0.7 } else { 1.2 * SIZES[best].sqrt() };
        plan.damping = (plan.damping * resized).clamp(1e-4, 0.5);

        let mut ranked: Vec<usize> = (KEPT..LANES).collect();
        ranked.sort_by(|&a, &b| course.scores[a].cost.total_cmp(&course.scores[b].cost));
        for row in &mut self.draws {
            row[2] = ranked[..ELITES].iter().map(|&lane| row[lane]).sum::<f32>() / ELITES as f32;
        }
        Some(saved)
    }
}
