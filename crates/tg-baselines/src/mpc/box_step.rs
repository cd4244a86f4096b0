//! The minimum of a quadratic over one step's few actions, each between bounds.

use super::matrix::{Matrix, Quadratic, dot};

/// An active-set solver, with its problem and its answer.
#[derive(Clone, Debug)]
pub(super) struct BoxStep {
    pub cost: Quadratic,
    /// How far each action may fall and rise.
    pub room: Vec<[f64; 2]>,
    /// Whether each end of that room is set by a rate limit, and so moves with the last action.
    pub trails: Vec<[bool; 2]>,
    pub change: Vec<f64>,
    held: Vec<bool>,
    /// Of the Hessian, with the identity in place of the held actions' rows and columns.
    factor: Matrix,
    column: Vec<f64>,
}

impl BoxStep {
    pub fn new(actions: usize) -> Self {
        Self {
            cost: Quadratic::zeros(actions),
            room: vec![[0.0; 2]; actions],
            trails: vec![[false; 2]; actions],
            change: vec![0.0; actions],
            held: vec![false; actions],
            factor: Matrix::zeros(actions, actions),
            column: vec![0.0; actions],
        }
    }

    /// Finds `change`, unless the cost is not convex.
    pub fn solve(&mut self) -> Option<()> {
        let actions = self.change.len();
        self.change.fill(0.0);
        self.held.fill(false);
        // Each round holds or frees one action; the limit only guards against cycling on a tie.
        for round in (0..4 * actions + 1).rev() {
            let Self { cost, room, change, held, factor, column, .. } = self;
            factor.fill_with(|row, other| match held[row] || held[other] {
                true => f64::from(row == other),
                false => cost.hessian[row][other],
            });
            factor.factorise()?;
            let slope = |change: &[f64], i| cost.gradient[i] + dot(&cost.hessian[i], change);
            (0..actions).for_each(|i| column[i] = if held[i] { 0.0 } else { -slope(change, i) });
            factor.solve(column);

            let bound = |i: usize| room[i][usize::from(column[i] > 0.0)];
            let reaches = (0..actions).map(|i| (i, (bound(i) - change[i]) / column[i]));
            let blocked = reaches.filter(|&(i, reach)| column[i] != 0.0 && reach < 1.0);
            let blocked = blocked.min_by(|a, b| a.1.total_cmp(&b.1));
            let reach = blocked.map_or(1.0, |(_, reach)| reach.max(0.0));
            (0..actions).for_each(|i| change[i] += reach * column[i]);

            let pulled_in = |&i: &usize| {
                let at_top = change[i] >= room[i][1];
                held[i] && room[i][0] < room[i][1] && (slope(change, i) > 0.0) == at_top
            };
            match (blocked, (0..actions).find(pulled_in)) {
                _ if round == 0 => break,
                (Some((action, _)), _) => (held[action], change[action]) = (true, bound(action)),
                (None, Some(action)) => held[action] = false,
                (None, None) => break,
            }
        }
        self.change.iter().all(|change| change.is_finite()).then_some(())
    }

    /// Whether the answer has `action` on its rate limit.
    pub fn is_trailing(&self, action: usize) -> bool {
        let at_top = self.change[action] >= self.room[action][1];
        self.held[action] && self.trails[action][usize::from(at_top)]
    }

    /// How the answer moves with some variables, the last of which are the last actions. The
    /// gradient moves by their columns of `coupling`.
    pub fn feedback(&mut self, coupling: &Matrix, gains: &mut Matrix) {
        let (actions, variables) = (self.column.len(), coupling[0].len());
        for variable in 0..variables {
            let dragged =
                (variable + actions).checked_sub(variables).filter(|&own| self.is_trailing(own));
            for (action, value) in self.column.iter_mut().enumerate() {
                let drag = dragged.map_or(0.0, |own| self.cost.hessian[action][own]);
                *value = match self.held[action] {
                    true => f64::from(dragged == Some(action)),
                    false => -coupling[action][variable] - drag,
                };
            }
            self.factor.solve(&mut self.column);
            self.column
                .iter()
                .enumerate()
                .for_each(|(action, &gain)| gains[action][variable] = gain);
        }
    }
}
