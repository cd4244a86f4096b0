//! `tg bench`: the public interfaces, timed as their users call them.

mod parts;
mod timer;

use std::time::Duration;

use anyhow::{Context, Result};
use clap::ValueEnum;
use parts::Part;
use serde_json::json;
use target_gym::{Isa, Options, threads};
use timer::Timer;

use crate::args::Changes;
use crate::output::{line, progress, table};

#[derive(clap::Args)]
pub struct Args {
    /// The tasks; all of them if none is given.
    #[arg(value_name = "TASK")]
    tasks: Vec<String>,
    #[command(flatten)]
    changes: Changes,
    /// What to time, separated by commas.
    #[arg(long, value_name = "PARTS", value_delimiter = ',', default_value = "throughput")]
    only: Vec<Part>,
    /// Time every part.
    #[arg(long, conflicts_with = "only")]
    all: bool,
    /// Step batches on exactly this many threads [default: as many cores as the work repays].
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
    /// Step batches with this instruction set, such as avx2 or scalar [default: the fastest].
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
    let parts = if args.all { Part::value_variants() } else { &args.only };
    let timer = Timer {
        time: Duration::from_millis(args.millis.into()),
        options: Options { threads: args.threads, isa: args.isa, ..Options::default() },
    };
    let (isa, threads) =
        (args.isa.unwrap_or_else(Isa::best).name(), args.threads.unwrap_or_else(threads::count));
    let (bar, mut found) = (progress(tasks.len(), "timing")?, Vec::new());
    for task in &tasks {
        let rates = parts.iter().map(|part| part.rates(task, &timer));
        let rates = rates.collect::<Result<Vec<_>>>().with_context(|| task.name())?;
        if json {
            let mut object = json!({"task": task.name(), "isa": isa, "threads": threads});
            for rate in rates.iter().flatten() {
                object[&rate.key] = json!(rate.per_second as u64);
            }
            bar.suspend(|| line(object))?;
        }
        found.push(rates);
        bar.inc(1);
    }
    drop(bar);
    if json {
        return Ok(());
    }
    for (index, part) in parts.iter().enumerate() {
        let (title, unit) = part.title();
        line(format_args!("{}{title} ({isa}, {threads} threads)", "\n".repeat(index.min(1))))?;
        let headings = found[0][index].iter().map(|rate| format!(">{}", rate.heading));
        let rows = tasks.iter().zip(&found).map(|(task, rates)| {
            let shown = rates[index].iter().map(|rate| format!("{:.2}", rate.per_second / unit));
            [task.name().to_owned()].into_iter().chain(shown).collect()
        });
        table(&["task".to_owned()].into_iter().chain(headings).collect::<Vec<_>>(), rows)?;
    }
    Ok(())
}
