//! What one lane carries from a decision to the next.

use tg_core::Task;

use super::actuators::Actuators;
use super::model::Sizes;

/// A lane's plan, with what its planner and its guide remember.
#[derive(Clone, Debug)]
pub(super) struct Plan {
    pub sizes: Sizes,
    /// The time of the next decision, if it is to start from this plan; otherwise negative.
    pub due: f32,
    /// The weight on changing the plan, which rises while linear predictions fail.
    pub damping: f32,
    /// The action last applied.
    pub applied: Vec<f32>,
    /// For each step.
    pub actions: Vec<f32>,
    /// Before each step, and after the last.
    pub states: Vec<f32>,
    /// The planner's own numbers, as many for each step.
    pub notes: Vec<f32>,
    pub guide: Vec<f64>,
    pub actuators: Actuators,
}

impl Plan {
    pub fn blank(task: &Task, horizon: usize, notes_per_step: usize, guide: &[f64]) -> Self {
        let sizes = Sizes::of(task);
        Self {
            sizes,
            due: -1.0,
            damping: 1e-2,
            applied: vec![0.0; sizes.actions],
            actions: vec![0.0; horizon * sizes.actions],
            states: vec![0.0; (horizon + 1) * sizes.state],
            notes: vec![0.0; horizon * notes_per_step],
            guide: guide.to_vec(),
            actuators: Actuators::new(task),
        }
    }

    pub fn action(&self, step: usize) -> &[f32] {
        &self.actions[step * self.sizes.actions..][..self.sizes.actions]
    }

    /// The action before that of `step`.
    pub fn previous(&self, step: usize) -> &[f32] {
        step.checked_sub(1).map_or(&self.applied, |step| self.action(step))
    }

    pub fn state(&self, step: usize) -> &[f32] {
        &self.states[step * self.sizes.state..][..self.sizes.state]
    }

    /// Takes the first action as applied, and moves the rest up. The last step is repeated.
    pub fn advance(&mut self) {
        let Sizes { state, actions, .. } = self.sizes;
        let notes = self.notes.len() / (self.actions.len() / actions);
        self.applied.copy_from_slice(&self.actions[..actions]);
        self.actions.copy_within(actions.., 0);
        self.states.copy_within(state.., 0);
        self.notes.copy_within(notes.., 0);
    }

    /// Sets the damping by how much of a full step the line search took; zero for none.
    pub fn adapt_damping(&mut self, step_taken: f32) {
        let factor = match step_taken {
            0.6.. => 0.25,
            0.2.. => 1.0,
            0.01.. => 4.0,
            _ => 10.0,
        };
        self.damping = (self.damping * factor).clamp(1e-6, 1e4);
    }

    fn singles(&mut self) -> impl Iterator<Item = &mut f32> {
        let Actuators { positions, on_their_way, .. } = &mut self.actuators;
        let parts =
            [&mut self.applied, &mut self.actions, &mut self.states, &mut self.notes, positions];
        let parts = parts.into_iter().chain(on_their_way).flatten();
        [&mut self.due, &mut self.damping].into_iter().chain(parts)
    }

    pub fn save(&mut self, to: &mut Vec<f64>) {
        to.extend(self.singles().map(|value| f64::from(*value)));
        to.extend(&self.guide);
    }

    pub fn load(&mut self, from: &mut impl Iterator<Item = f64>) {
        self.singles().zip(&mut *from).for_each(|(value, saved)| *value = saved as f32);
        self.guide.iter_mut().zip(from).for_each(|(value, saved)| *value = saved);
    }
}
