//! All that the estimator remembers of one lane.

use crate::mpc::matrix::Matrix;

/// What is believed of one lane.
#[derive(Clone, Debug)]
pub(crate) struct Belief {
    /// The observations taken in since the reset.
    pub(super) seen: usize,
    /// The latest of them, oldest first: as many as the slowest sensor is behind, and one.
    pub(super) observations: Vec<f32>,
    /// The actions that led to each of those.
    pub(super) actions: Vec<f32>,
    /// The state that the slowest sensor last reported on.
    pub(super) state: Vec<f32>,
    /// The [extras](super::scope::Scope) at that time.
    pub(super) extras: Vec<f64>,
    /// Of the unknowns, then of the extras.
    pub(super) covariance: Matrix,
    /// The error assumed of one step of the model, as a share of each field's range.
    pub(super) doubt: f64,
    /// The running mean of each reading's surprises.
    pub(super) lean: Vec<f64>,
    /// What the model keeps missing, as an addition to the state and then to the action.
    pub drift: Vec<f32>,
}

impl Belief {
    /// Notes the action that reaches the plant next.
    pub fn act(&mut self, action: &[f32]) {
        push(&mut self.actions, action);
    }

    pub fn save(&self, to: &mut Vec<f64>) {
        let singles = [&self.observations, &self.actions, &self.state, &self.drift];
        to.extend([self.seen as f64, self.doubt]);
        to.extend(singles.into_iter().flatten().map(|&value| f64::from(value)));
        to.extend(self.extras.iter().chain(&self.lean).copied().chain(self.covariance.entries()));
    }

    pub fn load(&mut self, from: &mut impl Iterator<Item = f64>) {
        let mut next = || from.next().unwrap_or_default();
        (self.seen, self.doubt) = (next() as u32 as usize, next());
        let singles = [&mut self.observations, &mut self.actions, &mut self.state, &mut self.drift];
        singles.into_iter().flatten().for_each(|value| *value = next() as f32);
        self.extras.iter_mut().chain(&mut self.lean).for_each(|value| *value = next());
        (0..self.covariance.rows()).for_each(|row| self.covariance[row].fill_with(&mut next));
    }
}

/// Puts `newest` at the end of `history`, in place of as many values at its start.
pub(super) fn push(history: &mut Vec<f32>, newest: &[f32]) {
    history.drain(..newest.len());
    history.extend_from_slice(newest);
}
