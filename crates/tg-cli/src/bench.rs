//! `tg bench`: the public `step`, timed as a learner would call it.

use std::time::{Duration, Instant};

use anyhow::Result;
use serde_json::json;
use target_gym::random::Stream;
use target_gym::{Batch, Buffers, Isa, Options, Seed, Single, Task, threads};

use crate::args::Changes;
use crate::output::{line, progress, table};

const BATCHES: [usize; 3] = [256, 4096, 65536];
/// The reference's timing draws its actions from this share of the range.
const GENTLE: f64 = 0.2;
/// Each lane cycles through this many actions of its own.
const ACTION_SETS: usize = 64;
/// Each rate is the best of this many stretches, so that a busy moment does not count.
const STRETCHES: u32 = 4;

#[derive(clap::Args)]
pub struct Args {
    /// The tasks; all of them if none is given.
    #[arg(value_name = "TASK")]
    tasks: Vec<String>,
    #[command(flatten)]
    changes: Changes,
    /// Use exactly this many threads [default: as many cores as the work repays].
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
    /// Use this instruction set, such as avx2 or scalar [default: the fastest].
    #[arg(long, value_name = "NAME", value_parser = isa)]
    isa: Option<Isa>,
    /// The least time spent on each rate, in milliseconds.
    #[arg(long, default_value_t = 300, value_name = "N")]
    millis: u32,
}

fn isa(name: &str) -> Result<Isa, String> {
    let names = || Isa::available().map(Isa::name).collect::<Vec<_>>().join(", ");
    Isa::available()
        .find(|isa| isa.name() == name)
        .ok_or_else(|| format!("this processor has {}", names()))
}

pub fn run(args: &Args, json: bool) -> Result<()> {
    let tasks = args.changes.tasks(&args.tasks)?;
    let options = Options { threads: args.threads, isa: args.isa, ..Options::default() };
    let time = Duration::from_millis(args.millis.into());
    let (isa, threads) =
        (args.isa.unwrap_or_else(Isa::best), args.threads.unwrap_or_else(threads::count));
    let (bar, mut rows) = (progress(tasks.len(), "timing")?, Vec::new());
    for task in &tasks {
        let mut rates = [0.0; BATCHES.len()];
        for (rate, lanes) in rates.iter_mut().zip(BATCHES) {
            *rate = batch_rate(task, lanes, options, GENTLE, time)?;
        }
        let best = (0..rates.len()).max_by(|&a, &b| rates[a].total_cmp(&rates[b])).unwrap_or(0);
        let full_range = batch_rate(task, BATCHES[best], options, 1.0, time)?;
        let single = single_rate(task, time)?;
        if json {
            let mut object = json!({"task": task.name(), "steps_per_s": rates[best] as u64});
            for (rate, lanes) in rates.iter().zip(BATCHES) {
                object[format!("batch_{lanes}")] = json!(*rate as u64);
            }
            object["full_range_steps_per_s"] = json!(full_range as u64);
            object["single_steps_per_s"] = json!(single as u64);
            (object["isa"], object["threads"]) = (json!(isa.name()), json!(threads));
            bar.suspend(|| line(object))?;
        }
        let shown = [rates[best]].into_iter().chain(rates).chain([full_range, single]);
        let shown = shown.map(|rate| format!("{:.2}", rate / 1e6));
        rows.push([task.name().to_owned()].into_iter().chain(shown).collect());
        bar.inc(1);
    }
    drop(bar);
    if json {
        return Ok(());
    }
    line(format_args!("Million steps per second ({}, {threads} threads)", isa.name()))?;
    table(
        &["task", ">best", ">256 lanes", ">4096 lanes", ">65536 lanes", ">full range", ">single"],
        rows,
    )
}

/// `ACTION_SETS` actions of `len` values each, uniform in ±`reach`.
fn actions(len: usize, reach: f64) -> Vec<Vec<f32>> {
    let mut stream = Stream::new(1);
    let set = |_| (0..len).map(|_| stream.between(-reach, reach) as f32).collect();
    (0..ACTION_SETS).map(set).collect()
}

fn batch_rate(
    task: &Task,
    lanes: usize,
    options: Options,
    reach: f64,
    time: Duration,
) -> Result<f64> {
    let mut batch = Batch::with_options(task, lanes, options)?;
    let mut buffers = Buffers::new(&batch);
    batch.reset(0, &mut buffers.observations)?;
    let actions = actions(lanes * task.layout().actions.len(), reach);
    let step = |index: usize| Ok(batch.step(&actions[index % ACTION_SETS], buffers.output())?);
    Ok(lanes as f64 * calls_per_second(time, (1 << 18) / lanes, step)?)
}

fn single_rate(task: &Task, time: Duration) -> Result<f64> {
    let (mut env, actions) = (Single::new(task)?, actions(task.layout().actions.len(), GENTLE));
    env.reset(0)?;
    calls_per_second(time, 1024, |index| {
        let step = env.step(&actions[index % ACTION_SETS])?;
        if step.terminated || step.truncated {
            env.reset(Seed::Continue)?;
        }
        Ok(())
    })
}

/// Times `call`, reading the clock once in `burst` calls.
fn calls_per_second(
    time: Duration,
    burst: usize,
    mut call: impl FnMut(usize) -> Result<()>,
) -> Result<f64> {
    let (mut best, mut calls) = (0.0, 0);
    for _ in 0..STRETCHES {
        let (start, first) = (Instant::now(), calls);
        while calls == first || start.elapsed() < time / STRETCHES {
            (calls..calls + burst).try_for_each(&mut call)?;
            calls += burst;
        }
        best = f64::max(best, (calls - first) as f64 / start.elapsed().as_secs_f64());
    }
    Ok(best)
}
