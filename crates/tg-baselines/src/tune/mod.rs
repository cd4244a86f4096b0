//! A seeded CMA-ES search over a loop structure's gains, on the tuning seeds.

mod trial;

use std::ops::{Bound, ControlFlow};
use std::sync::atomic::{AtomicUsize, Ordering};

use cmaes::{CMAESOptions, DVector, Mode};
use tg_core::{Error, ParamSet, ParamSpec, Result, Task, threads};
use trial::Conditions;
pub use trial::{Trial, Tuner, trial};

use crate::pid::{Design, Search};

/// Gains are kept to this many digits, so that a gains file holds exactly what was scored.
const DIGITS: usize = 5;
/// A gain within this share of its search range from an end is on that bound.
const NEAR_BOUND: f64 = 0.005;
/// The first spread of candidates, as a share of each search range.
const FIRST_SPREAD: f64 = 0.12;

/// The result of a search.
#[derive(Clone, Debug)]
pub struct Tuned {
    /// The best gains found, the starting ones included.
    pub gains: ParamSet,
    /// How the starting gains do.
    pub before: Trial,
    /// How the best gains do.
    pub after: Trial,
    /// The gains that ended on a bound of their search range.
    pub on_bound: Vec<&'static str>,
}

/// [`Tuner::tune`] with a new tuner.
pub fn tune(
    task: &Task,
    design: &Design,
    start: &ParamSet,
    search: Search,
    seed: u64,
    progress: &mut dyn FnMut(usize) -> ControlFlow<()>,
) -> Result<Tuned> {
    Tuner::default().tune(task, design, start, search, seed, progress)
}

impl Tuner {
    /// Searches from `start` for the gains that suit `task`. The same `seed` gives the same gains.
    ///
    /// `progress` is told how many candidates have been tried; breaking off keeps the best so far.
    /// It is an error if no candidate completes a single episode.
    pub fn tune(
        &self,
        task: &Task,
        design: &Design,
        start: &ParamSet,
        search: Search,
        seed: u64,
        progress: &mut dyn FnMut(usize) -> ControlFlow<()>,
    ) -> Result<Tuned> {
        let conditions = Conditions::new(task, design, search)?;
        let run = |gains: &ParamSet| {
            self.remembered(&conditions, gains, || trial(task, design, gains, search))
        };
        let before = run(start)?;
        let axes = start.specs().iter().map(Axis::new).collect::<Result<Vec<_>>>()?;
        let gains_at = |point: &DVector<f64>| {
            let mut gains = start.clone();
            axes.iter()
                .zip(point)
                .try_for_each(|(axis, &at)| gains.set(axis.name, axis.gain(at)))?;
            Ok::<_, Error>(gains)
        };
        let tried = AtomicUsize::new(0);
        let objective = |point: &DVector<f64>| {
            tried.fetch_add(1, Ordering::Relaxed);
            // A slope outside the box leads the search back in, where the clipped gains are flat.
            let outside: f64 = point.iter().map(|at| (at - at.clamp(0.0, 1.0)).powi(2)).sum();
            let steps = f64::from(task.terms().steps);
            let trial = gains_at(point).and_then(|gains| run(&gains));
            trial.map_or(-1e3 * steps, |trial| trial.objective) - 0.01 * steps * outside
        };

        let first: Vec<f64> =
            axes.iter().zip(start.slots()).map(|(axis, &gain)| axis.place(gain)).collect();
        let mut searcher = CMAESOptions::new(first, FIRST_SPREAD)
            .mode(Mode::Maximize)
            .population_size(12 + 2 * axes.len())
            .max_function_evals(search.candidates)
            .tol_x(1e-4)
            .seed(seed)
            .build(objective)
            .map_err(|error| Error::Invalid(format!("the search cannot start: {error:?}")))?;
        while threads::install(|| searcher.next_parallel()).is_none()
            && progress(tried.load(Ordering::Relaxed)).is_continue()
        {}

        let (mut gains, mut after) = (start.clone(), before);
        if let Some(best) = searcher.overall_best_individual() {
            let found = gains_at(&best.point)?;
            let result = run(&found)?;
            if result.objective > before.objective {
                (gains, after) = (found, result);
            }
        }
        if after.failures == search.episodes {
            let (tried, name) = (tried.load(Ordering::Relaxed), task.name());
            return Err(Error::Invalid(format!(
                "the best of {tried} candidates failed every episode of `{name}`: these loops cannot \
             control the plant as it is set"
            )));
        }
        let on_bound = axes.iter().zip(gains.slots()).filter_map(|(axis, &gain)| {
            (!(NEAR_BOUND..=1.0 - NEAR_BOUND).contains(&axis.place(gain))).then_some(axis.name)
        });
        Ok(Tuned { on_bound: on_bound.collect(), gains, before, after })
    }
}

/// One gain's search range, mapped to 0..1.
struct Axis {
    name: &'static str,
    low: f64,
    high: f64,
}

impl Axis {
    fn new(spec: &ParamSpec) -> Result<Self> {
        match (spec.kind, spec.valid) {
            (tg_core::Kind::Number, (Bound::Included(low), Bound::Included(high)))
                if low < high =>
            {
                Ok(Self { name: spec.name, low, high })
            }
            _ => Err(Error::Invalid(format!(
                "gain `{}` is not a number `within` a range",
                spec.name
            ))),
        }
    }

    fn place(&self, gain: f64) -> f64 {
        match self.low > 0.0 {
            true => (gain / self.low).ln() / (self.high / self.low).ln(),
            false => (gain - self.low) / (self.high - self.low),
        }
    }

    fn gain(&self, place: f64) -> f64 {
        let gain = match self.low > 0.0 {
            true => self.low * (self.high / self.low).powf(place),
            false => self.low + (self.high - self.low) * place,
        };
        let rounded = format!("{gain:.*e}", DIGITS - 1).parse().unwrap_or(gain);
        rounded.clamp(self.low, self.high)
    }
}
