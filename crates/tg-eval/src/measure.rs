//! The one path by which every controller's episodes are run and measured.

use std::any::Any;
use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};

use tg_core::{Batch, Controller, Error, Outcome, Progress, Result, Rollout, position};

use crate::Trial;
use crate::response::Gauge;

pub(crate) type Watcher<'a> = &'a mut dyn FnMut(Progress) -> Result<ControlFlow<()>>;

/// Runs `rollout`. An error or a panic on the way is a system fault of all its episodes.
pub(crate) fn measure(
    rollout: Rollout,
    controller: &mut dyn Controller,
    watcher: Watcher,
) -> Result<Vec<Trial>> {
    let plant = rollout.plant();
    let sources = Source::of(plant)?;
    let meters = (0..plant.lanes()).map(|lane| Meter::new(plant, lane));
    let mut meters = meters.collect::<Result<Vec<_>>>()?;
    let mut read = |step: Progress| {
        for (lane, meter) in meters.iter_mut().enumerate().filter(|(lane, _)| step.live[*lane]) {
            meter.read(&sources, &step, lane)?;
        }
        watcher(step)
    };
    let result = catch_unwind(AssertUnwindSafe(|| rollout.watch(controller, &mut read)));
    let reason = match result {
        Ok(Ok(Some(episodes))) => {
            let pairs = meters.into_iter().zip(episodes);
            return Ok(pairs.map(|(m, e)| m.finish(Some(e.total_reward), e.outcome)).collect());
        }
        Ok(Ok(None) | Err(Error::Cancelled)) => return Err(Error::Cancelled),
        Ok(Err(Error::SystemFault(reason))) => reason,
        Ok(Err(error)) => error.to_string(),
        Err(panic) => panic_text(&*panic),
    };
    let lost = |meter: Meter| meter.finish(None, Outcome::SystemFault(reason.clone()));
    Ok(meters.into_iter().map(lost).collect())
}

pub(crate) fn panic_text(panic: &(dyn Any + Send)) -> String {
    let owned = panic.downcast_ref::<String>().map(String::as_str);
    format!("panicked: {}", owned.or(panic.downcast_ref().copied()).unwrap_or("no message"))
}

/// Where a tracked quantity's error and target are read.
struct Source {
    residual: usize,
    target: Option<usize>,
}

impl Source {
    fn of(plant: &Batch) -> Result<Vec<Self>> {
        let observed = |name| position("observation", plant.observations(), name);
        let sources = plant.task().terms().tracked.iter().map(|tracked| {
            let residuals = &plant.task().layout().residuals;
            let residual = position("residual", residuals, &tracked.residual)?;
            Ok(Self { residual, target: tracked.target.map(observed).transpose()? })
        });
        sources.collect()
    }
}

/// One lane's running measurements.
struct Meter {
    seed: u64,
    steps: u32,
    gauges: Vec<Gauge>,
    travel: f64,
    last_action: Vec<f32>,
    drawn: BTreeMap<String, f64>,
}

impl Meter {
    fn new(plant: &Batch, lane: usize) -> Result<Self> {
        let (terms, key) = (plant.task().terms(), plant.key(lane)?);
        let gauges = terms.tracked.iter().map(|t| Gauge::new(t.floor, terms.seconds_per_step));
        let drawn = plant.task().drawn(key).into_iter();
        Ok(Self {
            seed: key.seed,
            steps: 0,
            gauges: gauges.collect(),
            travel: 0.0,
            last_action: Vec::new(),
            drawn: drawn.map(|(name, value)| (name.to_owned(), value)).collect(),
        })
    }

    fn read(&mut self, sources: &[Source], step: &Progress, lane: usize) -> Result<()> {
        self.steps += 1;
        let observation = &step.step.observations[lane * step.plant.observations().len()..];
        for (gauge, source) in self.gauges.iter_mut().zip(sources) {
            let error = step.plant.residuals(lane)?.nth(source.residual).unwrap_or(f32::NAN);
            gauge.read(error.into(), source.target.map_or(0.0, |index| observation[index]));
        }
        let each = step.plant.task().layout().actions.len();
        let action = step.actions[lane * each..][..each].iter().map(|a| a.clamp(-1.0, 1.0));
        for (now, &before) in action.clone().zip(&self.last_action) {
            self.travel += (f64::from(now) - f64::from(before)).abs();
        }
        self.last_action.clear();
        self.last_action.extend(action);
        Ok(())
    }

    fn finish(self, total_reward: Option<f64>, outcome: Outcome) -> Trial {
        let Self { seed, steps, travel, drawn, .. } = self;
        let responses = self.gauges.into_iter().map(Gauge::finish).collect();
        Trial { seed, steps, total_reward, outcome, responses, travel, health: None, drawn }
    }
}
