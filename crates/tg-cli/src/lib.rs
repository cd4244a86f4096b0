//! The `tg` command, as a function so that the Python package can install it too.

mod args;
mod bench;
mod info;
mod learned;
mod output;
mod plot;
mod render;
mod run;
mod score;
mod tune;

use std::ffi::OsString;
use std::io::ErrorKind;

use clap::{Parser, Subcommand};

/// Industrial setpoint-tracking tasks, and the classical controllers to beat on them.
#[derive(Parser)]
#[command(name = "tg", bin_name = "tg", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Print one JSON object per line, each with a `task` key.
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    /// List the tasks.
    List,
    /// Describe a task: its actions, observations, trips and parameters.
    Info(info::Args),
    /// Score a controller against the baselines, on the scored episodes.
    Score(score::Args),
    /// Summarise a store of learned results, beside the baselines.
    Learned(learned::Args),
    /// Run a controller, and print each episode's return or write its trajectory.
    Run(run::Args),
    /// Draw an episode on its dashboard, as a picture or a clip.
    Render(render::Args),
    /// Compare controllers in a picture.
    #[command(subcommand)]
    Plot(plot::Args),
    /// Search for a task's PID gains, and write them to a file that `--gains` reads.
    Tune(tune::Args),
    /// Time the batch, the single environment and, on request, every other interface.
    Bench(bench::Args),
}

/// Runs the command line `args`, the program's name first, and returns its exit status.
pub fn main(args: impl IntoIterator<Item = OsString>) -> u8 {
    let Cli { command, json } = match Cli::try_parse_from(args) {
        Ok(cli) => cli,
        Err(error) => {
            let _ = error.print();
            return error.exit_code() as u8;
        }
    };
    let result = match command {
        Command::List => info::list(json),
        Command::Info(args) => info::describe(&args, json),
        Command::Score(args) => score::run(&args, json),
        Command::Learned(args) => learned::run(&args, json),
        Command::Run(args) => run::run(&args, json),
        Command::Render(args) => render::run(&args, json),
        Command::Plot(args) => plot::run(&args, json),
        Command::Tune(args) => tune::run(&args, json),
        Command::Bench(args) => bench::run(&args, json),
    };
    let Err(error) = result else { return 0 };
    // A reader such as `head` that has seen enough is no failure.
    if error.downcast_ref::<std::io::Error>().is_some_and(|e| e.kind() == ErrorKind::BrokenPipe) {
        return 0;
    }
    eprintln!("error: {error:#}");
    1
}
