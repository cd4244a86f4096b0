//! Running a controller that can be built anew on every core.

use std::ops::ControlFlow;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicUsize};
use std::sync::{OnceLock, mpsc};
use std::time::{Duration, Instant};

use tg_core::{Batch, Controller, Error, Result, Rollout, Task, threads};

use crate::measure::{measure, panic_text};
use crate::trials::check_seeds;
use crate::{OnStatus, Status, Trial, Trials, stats};

const STATUS_PERIOD: Duration = Duration::from_millis(50);

/// Builds a controller with the given number of lanes.
pub type Build<'a> = &'a (dyn Fn(usize) -> Result<Box<dyn Controller + Send>> + Sync);

/// An episode that is taking far longer than its peers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Straggler {
    /// Its seed, or the first of those that run side by side.
    pub seed: u64,
    /// The wall time that it has taken so far, s.
    pub seconds: f64,
    /// The median wall time of those that have finished, s.
    pub usual_seconds: f64,
}

impl Straggler {
    /// It takes this many times the median, and [`Self::LEAST_SECONDS`] at least.
    const FACTOR: f64 = 4.0;
    const LEAST_SECONDS: f64 = 1.0;
    /// The finished peers that make a median.
    const PEERS: usize = 3;
}

/// Episodes that run side by side under one controller.
#[derive(Default)]
struct Job<'a> {
    seeds: &'a [u64],
    steps: AtomicU32,
    started: OnceLock<Instant>,
    took: OnceLock<Duration>,
    named: AtomicBool,
}

/// As [`evaluate`](crate::evaluate), on every core, with a new controller for every `lanes`
/// episodes. The controller is taken to be ours: a panic in it is a system fault. With one lane,
/// each episode has its solver's health.
pub fn evaluate_parallel(
    task: &Task,
    seeds: &[u64],
    build: Build,
    lanes: usize,
    on_status: OnStatus,
) -> Result<Trials> {
    check_seeds(seeds)?;
    Batch::check_lanes(lanes)?;
    let jobs: Vec<Job> = seeds.chunks(lanes).map(|seeds| Job { seeds, ..Job::default() }).collect();
    let (next, stop) = (AtomicUsize::new(0), AtomicBool::new(false));
    let work = || {
        let mut trials = Vec::new();
        while let Some(job) = jobs.get(next.fetch_add(1, Relaxed)) {
            let result = job.run(task, build, lanes == 1, &stop);
            trials.extend(result.inspect_err(|_| stop.store(true, Relaxed))?);
        }
        Ok(trials)
    };
    // Threads of its own, not the pool's: the caller must stay free to report and to cancel, and
    // may itself be one of the pool's.
    let mut results: Vec<Result<Vec<Trial>>> = std::thread::scope(|scope| {
        let (alive, all_gone) = mpsc::channel::<()>();
        let spawn = |alive| scope.spawn(|| (work(), drop(alive)).0);
        let count = threads::count().min(jobs.len());
        let workers: Vec<_> = std::iter::repeat_n(alive, count).map(spawn).collect();
        let (mut results, mut running) = (Vec::new(), true);
        while running {
            running = all_gone.recv_timeout(STATUS_PERIOD) == Err(mpsc::RecvTimeoutError::Timeout);
            let done = jobs.iter().map(|job| job.done(task)).sum();
            if on_status(Status { done, total: seeds.len(), straggler: straggler(&jobs) })
                .is_break()
            {
                stop.store(true, Relaxed);
                results.push(Err(Error::Cancelled));
                break;
            }
        }
        results.extend(workers.into_iter().map(|worker| {
            worker.join().unwrap_or_else(|panic| Err(Error::SystemFault(panic_text(&*panic))))
        }));
        results
    });
    // One worker's error cancels the others, and is the one to report.
    results.sort_by_key(|result| matches!(result, Err(Error::Cancelled)));
    let trials = results.into_iter().collect::<Result<Vec<_>>>()?;
    Ok(Trials::empty(task)?.with(trials.concat()))
}

impl Job<'_> {
    fn run(&self, task: &Task, build: Build, alone: bool, stop: &AtomicBool) -> Result<Vec<Trial>> {
        let started = *self.started.get_or_init(Instant::now);
        let mut controller = build(self.seeds.len())?;
        let mut trials = measure(Rollout::new(task, self.seeds)?, &mut *controller, &mut |_| {
            self.steps.fetch_add(1, Relaxed);
            Ok(if stop.load(Relaxed) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })?;
        trials[0].health = controller.health().filter(|_| alone);
        self.steps.store(task.terms().steps, Relaxed);
        self.took.get_or_init(|| started.elapsed());
        Ok(trials)
    }

    fn done(&self, task: &Task) -> f64 {
        f64::from(self.steps.load(Relaxed)) / f64::from(task.terms().steps)
            * self.seeds.len() as f64
    }
}

/// A job that is far slower than the finished ones, and has not been named before.
fn straggler(jobs: &[Job]) -> Option<Straggler> {
    let times: Vec<f64> =
        jobs.iter().filter_map(|job| job.took.get()).map(Duration::as_secs_f64).collect();
    let usual_seconds = (times.len() >= Straggler::PEERS).then(|| stats::quantile(&times, 0.5))?;
    jobs.iter().find_map(|job| {
        let seconds = job.took.get().copied().unwrap_or(job.started.get()?.elapsed()).as_secs_f64();
        let slow = seconds > Straggler::LEAST_SECONDS.max(Straggler::FACTOR * usual_seconds);
        let straggler = Straggler { seed: job.seeds[0], seconds, usual_seconds };
        (slow && !job.named.swap(true, Relaxed)).then_some(straggler)
    })
}
