//! A dashboard for each lane of an environment that renders.

use target_gym::media::{self, Dashboard, Image};
use target_gym::{Batch, Error, Result, WrappedBatch};

/// Told of every reset and step, so that a frame does not depend on how often one is asked for.
/// The default has none, and does nothing.
#[derive(Default)]
pub struct Dashboards {
    each: Vec<Dashboard>,
    /// Unscaled.
    observations: Vec<f32>,
}

impl Dashboards {
    /// A frame of each takes about 3 MB.
    const MAX_LANES: usize = 256;

    pub fn new(batch: &Batch) -> Result<Self> {
        let (lanes, most) = (batch.lanes(), Self::MAX_LANES);
        if lanes > most {
            return Err(Error::Invalid(format!("at most {most} lanes can render, not {lanes}")));
        }
        Ok(Self {
            each: vec![media::dashboard(batch.task()); lanes],
            observations: vec![0.0; lanes * batch.observations().len()],
        })
    }

    /// Starts anew in the lanes of `mask`, or in all.
    pub fn start(&mut self, wrapped: &mut WrappedBatch, mask: Option<&[bool]>) -> Result<()> {
        self.visit(wrapped, |dashboard, wrapped, lane, observation| {
            match mask.is_none_or(|mask| mask[lane]) {
                true => dashboard.follow(wrapped.batch(), lane, observation, None),
                false => Ok(()),
            }
        })
    }

    /// Records the step that `wrapped` has just taken.
    #[inline]
    pub fn step(&mut self, wrapped: &mut WrappedBatch, given: &[f32], paid: &[f32]) -> Result<()> {
        self.visit(wrapped, |dashboard, wrapped, lane, observation| {
            let width = given.len() / paid.len();
            let action = &wrapped.applied().unwrap_or(given)[lane * width..][..width];
            dashboard.follow(wrapped.batch(), lane, observation, Some((action, paid[lane])))
        })
    }

    pub fn frame(&mut self, lane: usize) -> Result<&Image> {
        let missing = || Error::Invalid(format!("lane {lane} does not render"));
        self.each.get_mut(lane).ok_or_else(missing)?.frame()
    }

    #[inline]
    fn visit(
        &mut self,
        wrapped: &mut WrappedBatch,
        tell: impl Fn(&mut Dashboard, &WrappedBatch, usize, &[f32]) -> Result<()>,
    ) -> Result<()> {
        if self.each.is_empty() {
            return Ok(());
        }
        wrapped.parts_mut().0.observe(&mut self.observations)?;
        let observations = self.observations.chunks_exact(wrapped.batch().observations().len());
        let mut lanes = self.each.iter_mut().zip(observations).enumerate();
        lanes.try_for_each(|(lane, (dashboard, seen))| tell(dashboard, wrapped, lane, seen))
    }
}
