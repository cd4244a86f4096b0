//! What stands between a learner and a task: scaled observations, and actions that are a bounded
//! correction to a base controller. Train on a [`WrappedBatch`], and score the learner inside a
//! [`WrappedPolicy`] with the same [`Wrappers`].

use crate::{Autoreset, Batch, Error, Output, Policy, Result, Role, Seed, Task, check_length};

/// The wrappers to apply, for a fixed number of lanes of one task. A new one applies none.
pub struct Wrappers {
    task: Task,
    /// For each observation, the middle of its range and one over half its width.
    scaling: Option<Vec<[f32; 2]>>,
    base: Option<(Box<dyn Policy + Send>, f32)>,
}

impl Wrappers {
    /// None yet.
    pub fn new(task: &Task) -> Self {
        Self { task: task.clone(), scaling: None, base: None }
    }

    /// Maps each observation's declared range to ±1, without clipping. Discrete observations, and
    /// any without a range, stay as they are.
    pub fn scaled(self) -> Self {
        let scaling =
            self.task.observations().iter().map(|field| match (field.role, field.range) {
                (Role::Discrete(_), _) | (_, None) => [0.0, 1.0],
                (_, Some([low, high])) => {
                    [0.5 * (low + high), if high > low { 2.0 / (high - low) } else { 1.0 }]
                }
            });
        Self { scaling: Some(scaling.map(|pair| pair.map(|value| value as f32)).collect()), ..self }
    }

    /// Applies `clip(base + bound · action)`. `base` sees the unscaled observations.
    pub fn residual(self, base: impl Policy + Send + 'static, bound: f32) -> Result<Self> {
        if !(0.0..=2.0).contains(&bound) {
            return Err(Error::Invalid(format!(
                "the residual's bound must be 0 to 2, not {bound}"
            )));
        }
        Ok(Self { base: Some((Box::new(base), bound)), ..self })
    }

    /// Whether any wrapper applies.
    pub fn is_active(&self) -> bool {
        self.scaling.is_some() || self.base.is_some()
    }

    /// Scales whole observations in place, if scaling applies.
    pub fn scale(&self, observations: &mut [f32]) {
        let Some(scaling) = &self.scaling else { return };
        for observation in observations.chunks_exact_mut(scaling.len()) {
            for (value, [middle, per_half]) in observation.iter_mut().zip(scaling) {
                *value = (*value - middle) * per_half;
            }
        }
    }

    /// What the base controller remembers.
    pub fn memory(&self) -> Vec<f64> {
        self.base.as_ref().map_or(Vec::new(), |(base, _)| base.memory())
    }

    /// Takes over what [`Wrappers::memory`] gave.
    pub fn recall(&mut self, memory: &[f64]) -> Result<()> {
        match &mut self.base {
            Some((base, _)) => base.recall(memory),
            None => check_length("the base controller's memory", 0, memory.len()),
        }
    }

    fn reset(&mut self, lane: usize) {
        if let Some((base, _)) = &mut self.base {
            base.reset(lane);
        }
    }

    /// Writes the actions that the learner's `own` stand for, given the unscaled observations.
    fn apply(&mut self, observations: &[f32], own: &[f32], applied: &mut [f32]) -> Result<()> {
        let Some((base, bound)) = &mut self.base else {
            applied.copy_from_slice(own);
            return Ok(());
        };
        base.act(observations, applied)?;
        for (applied, &own) in applied.iter_mut().zip(own) {
            // Clipping must not hide an action that is not finite.
            let corrected = (*applied + *bound * own.clamp(-1.0, 1.0)).clamp(-1.0, 1.0);
            *applied = if own.is_finite() { corrected } else { own };
        }
        Ok(())
    }
}

/// A [`Batch`] seen through [`Wrappers`].
pub struct WrappedBatch {
    batch: Batch,
    wrappers: Wrappers,
    /// The latest observations, unscaled, if a base controller needs them.
    unscaled: Vec<f32>,
    applied: Vec<f32>,
}

impl WrappedBatch {
    /// `batch`, wrapped. A base controller must have as many lanes.
    pub fn new(batch: Batch, wrappers: Wrappers) -> Result<Self> {
        check_length(
            "the wrappers' observation",
            batch.observations().len(),
            wrappers.task.observations().len(),
        )?;
        let lanes = if wrappers.base.is_some() { batch.lanes() } else { 0 };
        let unscaled = vec![0.0; lanes * batch.observations().len()];
        let applied = vec![0.0; lanes * batch.task().layout().actions.len()];
        Ok(Self { batch, wrappers, unscaled, applied })
    }

    /// The batch inside.
    pub fn batch(&self) -> &Batch {
        &self.batch
    }

    /// The actions that the last step gave the batch, if a base controller had a part in them.
    pub fn applied(&self) -> Option<&[f32]> {
        self.wrappers.base.is_some().then_some(&self.applied)
    }

    /// The batch and the wrappers, to change. Call [`WrappedBatch::observe`] before the next step.
    pub fn parts_mut(&mut self) -> (&mut Batch, &mut Wrappers) {
        (&mut self.batch, &mut self.wrappers)
    }

    /// As [`Batch::reset`].
    pub fn reset<'a>(&mut self, seed: impl Into<Seed<'a>>, observations: &mut [f32]) -> Result<()> {
        self.reset_where(&vec![true; self.batch.lanes()], seed, observations)
    }

    /// As [`Batch::reset_where`].
    pub fn reset_where<'a>(
        &mut self,
        mask: &[bool],
        seed: impl Into<Seed<'a>>,
        observations: &mut [f32],
    ) -> Result<()> {
        self.batch.reset_where(mask, seed, observations)?;
        (0..mask.len()).filter(|&lane| mask[lane]).for_each(|lane| self.wrappers.reset(lane));
        self.hand_over(observations);
        Ok(())
    }

    /// As [`Batch::observe`].
    pub fn observe(&mut self, observations: &mut [f32]) -> Result<()> {
        self.batch.observe(observations)?;
        self.hand_over(observations);
        Ok(())
    }

    /// As [`Batch::step`].
    pub fn step(&mut self, actions: &[f32], mut out: Output) -> Result<()> {
        let same_step = self.batch.autoreset() == Autoreset::SameStep;
        if self.wrappers.base.is_some() {
            // A refused step must leave the base controller as it was, too.
            self.batch.check_step(actions, &out)?;
            self.wrappers.apply(&self.unscaled, actions, &mut self.applied)?;
            if !same_step {
                self.batch.ended().for_each(|lane| self.wrappers.reset(lane));
            }
            self.batch.step(&self.applied, out.reborrow())?;
        } else {
            self.batch.step(actions, out.reborrow())?;
        }
        if same_step && self.wrappers.is_active() {
            let width = self.batch.observations().len();
            for lane in self.batch.ended() {
                self.wrappers.reset(lane);
                self.wrappers.scale(
                    out.final_observations
                        .get_mut(lane * width..(lane + 1) * width)
                        .unwrap_or_default(),
                );
            }
        }
        self.hand_over(out.observations);
        Ok(())
    }

    fn hand_over(&mut self, observations: &mut [f32]) {
        if self.wrappers.base.is_some() {
            self.unscaled.copy_from_slice(observations);
        }
        self.wrappers.scale(observations);
    }
}

/// A learner with its [`Wrappers`], as a policy of the plain task.
pub struct WrappedPolicy<P> {
    learner: P,
    wrappers: Wrappers,
    scaled: Vec<f32>,
    own: Vec<f32>,
}

impl<P: Policy> WrappedPolicy<P> {
    /// `learner`, given what it saw in training.
    pub fn new(learner: P, wrappers: Wrappers) -> Self {
        Self { learner, wrappers, scaled: Vec::new(), own: Vec::new() }
    }
}

impl<P: Policy> Policy for WrappedPolicy<P> {
    fn reset(&mut self, lane: usize) {
        self.learner.reset(lane);
        self.wrappers.reset(lane);
    }

    fn act(&mut self, observations: &[f32], actions: &mut [f32]) -> Result<()> {
        observations.clone_into(&mut self.scaled);
        self.wrappers.scale(&mut self.scaled);
        (*actions).clone_into(&mut self.own);
        self.learner.act(&self.scaled, &mut self.own)?;
        self.wrappers.apply(observations, &self.own, actions)
    }

    fn memory(&self) -> Vec<f64> {
        [self.wrappers.memory(), self.learner.memory()].concat()
    }

    fn recall(&mut self, memory: &[f64]) -> Result<()> {
        let (base, learner) = memory.split_at(self.wrappers.memory().len().min(memory.len()));
        self.wrappers.recall(base)?;
        self.learner.recall(learner)
    }
}
