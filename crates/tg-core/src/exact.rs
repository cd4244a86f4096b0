//! A task in double precision, for physics tests, comparisons and Jacobians.

use crate::kernel::{Ending, Look, Step, Targets};
use crate::random::{Key, Purpose};
use crate::slopes::Slopes;
use crate::{Result, Task, check_length, position};

/// One plant in `f64`, stepped with the caller's noise. It steps on past a trip or the time limit.
/// Of a scenario it takes the parameters only.
#[derive(Clone, Debug)]
pub struct Exact {
    task: Task,
    state: Vec<f64>,
    observation: Vec<f64>,
}

/// What one step of an [`Exact`] gives besides its state and observation.
#[derive(Clone, Debug, PartialEq)]
pub struct Verdict {
    /// The reward.
    pub reward: f64,
    /// What it was paid on.
    pub residuals: Vec<f64>,
    /// The distance to each trip.
    pub margins: Vec<f64>,
    /// Why an episode would end here.
    pub ending: Option<Ending>,
}

/// The derivatives of one step: `[output][input]`, the inputs being the state (time last), then
/// the action, then the noise.
#[derive(Clone, Debug, PartialEq)]
pub struct Jacobian {
    /// Of the next state.
    pub state: Vec<Vec<f64>>,
    /// Of the next observation.
    pub observation: Vec<Vec<f64>>,
    /// Of the residuals.
    pub residuals: Vec<Vec<f64>>,
    /// Of the margins.
    pub margins: Vec<Vec<f64>>,
    /// Of the reward.
    pub reward: Vec<f64>,
}

impl Exact {
    /// The start of the episode that a single environment has under `seed`.
    pub fn new(task: &Task, seed: u64) -> Self {
        let mut stream = Key::new(seed).stream(Purpose::Reset);
        let uniforms: Vec<f64> = (0..task.reset_draws()).map(|_| stream.uniform()).collect();
        let mut exact = Self {
            task: task.clone(),
            state: vec![0.0; task.layout().state.len()],
            observation: vec![0.0; task.layout().observations.len()],
        };
        (task.plant().exact.reset)(task.coefficients(), &uniforms, &mut exact.state);
        exact.derive();
        exact
    }

    /// The state, time last.
    pub fn state(&self) -> &[f64] {
        &self.state
    }

    /// The observation of the state.
    pub fn observation(&self) -> &[f64] {
        &self.observation
    }

    /// The state field `name`.
    pub fn get(&self, name: &str) -> Result<f64> {
        Ok(self.state[position("state field", &self.task.layout().state, name)?])
    }

    /// Overwrites the state field `name`, and recomputes those derived from it.
    pub fn set(&mut self, name: &str, value: f64) -> Result<()> {
        self.state[position("state field", &self.task.layout().state, name)?] = value;
        self.derive();
        Ok(())
    }

    /// Overwrites the whole state, and recomputes its derived fields.
    pub fn set_state(&mut self, state: &[f64]) -> Result<()> {
        check_length("the state", self.state.len(), state.len())?;
        self.state.copy_from_slice(state);
        self.derive();
        Ok(())
    }

    /// Takes a step with the noise at its mean.
    pub fn step(&mut self, action: &[f64]) -> Result<Verdict> {
        self.step_with_noise(action, &self.task.mean_noise())
    }

    /// Takes a step with these standard draws.
    pub fn step_with_noise(&mut self, action: &[f64], noise: &[f64]) -> Result<Verdict> {
        self.check(action, noise)?;
        let layout = self.task.layout();
        let mut residuals = vec![0.0; layout.residuals.len()];
        let mut margins = vec![0.0; layout.margins.len()];
        let (mut reward, mut ending) = ([0.0], [0.0]);
        (self.task.plant().exact.step)(Step {
            coefficients: self.task.coefficients(),
            varying: &[],
            state: &mut self.state,
            actions: action,
            noise,
            targets: Targets::default(),
            steps: self.task.terms().steps,
            observations: &mut self.observation,
            residuals: &mut residuals,
            margins: &mut margins,
            rewards: &mut reward,
            endings: &mut ending,
        });
        Ok(Verdict { reward: reward[0], residuals, margins, ending: Ending::from_code(ending[0]) })
    }

    /// The exact derivatives of the step that `action` and `noise` would take from here.
    pub fn jacobian(&self, action: &[f64], noise: &[f64]) -> Result<Jacobian> {
        self.check(action, noise)?;
        let layout = self.task.layout();
        let inputs = [&self.state[..], action, noise].concat();
        let mut identity = vec![0.0; inputs.len() * inputs.len()];
        identity.iter_mut().step_by(inputs.len() + 1).for_each(|diagonal| *diagonal = 1.0);
        let groups = [&layout.state, &layout.observations, &layout.residuals, &layout.margins];
        let outputs = groups.iter().map(|group| group.len()).sum::<usize>() + 1;
        let mut slopes = vec![0.0; outputs * inputs.len()];
        (self.task.plant().exact_slopes.step)(Slopes {
            coefficients: self.task.coefficients(),
            targets: Targets::default(),
            inputs: &inputs,
            input_slopes: &identity,
            outputs: &mut vec![0.0; outputs],
            output_slopes: &mut slopes,
        });
        let mut rows = slopes.chunks(inputs.len()).map(<[f64]>::to_vec);
        let [state, observation, residuals, margins] =
            groups.map(|group| rows.by_ref().take(group.len()).collect());
        Ok(Jacobian { state, observation, residuals, margins, reward: rows.flatten().collect() })
    }

    fn check(&self, action: &[f64], noise: &[f64]) -> Result<()> {
        let layout = self.task.layout();
        check_length("the action", layout.actions.len(), action.len())?;
        check_length("the noise", layout.noise.len(), noise.len())?;
        match action.iter().position(|value| !value.is_finite()) {
            None => Ok(()),
            Some(index) => Err(crate::Error::not_finite("action", &layout.actions, index)),
        }
    }

    fn derive(&mut self) {
        (self.task.plant().exact.look)(Look {
            coefficients: self.task.coefficients(),
            state: &mut self.state,
            derive: true,
            targets: Targets::default(),
            observations: &mut self.observation,
        });
    }
}
