//! The parameters that a scenario draws for each episode, which are estimated with the state.

use tg_core::kernel::{Step, Targets};
use tg_core::{Kind, ParamSpec, Result, Task};

use crate::mpc::model::Sizes;

/// The step of a finite difference, as a share of a variable's range.
pub(super) const NUDGE: f64 = 1e-6;

/// The drawn parameters. Each is estimated as its distance from the middle of its range, as a
/// share of that range.
#[derive(Clone, Debug)]
pub(super) struct Drawn {
    task: Task,
    ranges: Vec<(ParamSpec, [f64; 2])>,
}

impl Drawn {
    pub fn new(task: &Task) -> Result<Self> {
        let range = |(name, ends)| Ok((task.params().spec(name)?.clone(), ends));
        let mut ranges: Vec<_> = task.effects().randomized().map(range).collect::<Result<_>>()?;
        ranges.retain(|(spec, _)| spec.kind == Kind::Number);
        Ok(Self { task: task.clone(), ranges })
    }

    pub fn count(&self) -> usize {
        self.ranges.len()
    }

    /// The plant's coefficients at these `shares`, or the nominal ones if it refuses them.
    pub fn coefficients(&self, shares: &[f64]) -> Vec<f64> {
        let nominal = self.task.coefficients();
        if shares.is_empty() {
            return nominal.to_vec();
        }
        let (mut slots, mut coefficients) = (self.task.params().slots().to_vec(), nominal.to_vec());
        for ((spec, [low, high]), share) in self.ranges.iter().zip(shares) {
            let value = low + (high - low) * (share + 0.5);
            slots[spec.slot] = spec.check(&[value]).map_or(value.max(*low).min(*high), |()| value);
        }
        self.task
            .coefficients_under(&slots, &mut coefficients)
            .map_or(nominal.to_vec(), |_| coefficients)
    }

    /// For each parameter, the slopes of the state and observation after the step from `inputs`.
    pub fn slopes(&self, shares: &[f64], inputs: &[f32]) -> Vec<Vec<f64>> {
        if shares.is_empty() {
            return Vec::new();
        }
        let inputs: Vec<f64> = inputs.iter().map(|&input| input.into()).collect();
        let outputs = self.step(shares, &inputs);
        let slopes = |parameter: usize| {
            let mut nudged = shares.to_vec();
            nudged[parameter] += NUDGE;
            self.step(&nudged, &inputs).iter().zip(&outputs).map(|(a, b)| (a - b) / NUDGE).collect()
        };
        (0..shares.len()).map(slopes).collect()
    }

    fn step(&self, shares: &[f64], inputs: &[f64]) -> Vec<f64> {
        let sizes = Sizes::of(&self.task);
        let (actions, noise) = inputs[sizes.state..].split_at(sizes.actions);
        let mut outputs = [&inputs[..sizes.state], &vec![0.0; sizes.observations]].concat();
        let (state, observations) = outputs.split_at_mut(sizes.state);
        (self.task.exact_kernels().step)(Step {
            coefficients: &self.coefficients(shares),
            varying: &[],
            state,
            actions,
            noise,
            targets: Targets::default(),
            steps: u32::MAX,
            observations,
            residuals: &mut [],
            margins: &mut [],
            rewards: &mut [0.0],
            endings: &mut [0.0],
        });
        outputs
    }
}
