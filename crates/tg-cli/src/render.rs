//! `tg render`.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Result;
use clap::value_parser;
use serde_json::json;
use target_gym::eval::trajectory::Run;
use target_gym::media::{self, Clip, Dashboard, FRAME_SIZE, Format};

use crate::args::{Changes, Control};
use crate::output::{line, progress};

/// The most frames that a clip has by default.
const FRAMES: u32 = 400;

#[derive(clap::Args)]
pub struct Args {
    /// The task.
    #[arg(value_name = "TASK", required_unless_present = "replay")]
    task: Option<String>,
    /// Where to write: .png or .svg for the last step, .gif or .mp4 for a clip. MP4 needs ffmpeg.
    #[arg(long, short, value_name = "FILE", required_unless_present = "time")]
    out: Option<PathBuf>,
    #[command(flatten)]
    control: Control,
    #[command(flatten)]
    changes: Changes,
    /// The episode's seed.
    #[arg(long, default_value_t = 0, value_name = "N")]
    seed: u64,
    /// Show a run that `tg run --out` saved, in place of a new episode.
    #[arg(long, value_name = "DIR", conflicts_with_all = ["task", "seed", "Control", "Changes"])]
    replay: Option<PathBuf>,
    /// Which episode of the saved run to show, from 0 [default: 0].
    #[arg(long, value_name = "N", conflicts_with = "task")]
    episode: Option<u64>,
    /// Stop at this step, if the episode gets there.
    #[arg(long, value_name = "STEP")]
    until: Option<u32>,
    /// The steps from one frame of a clip to the next [default: as few as give at most 400 frames].
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    every: Option<u32>,
    /// The frames a second of a clip.
    #[arg(long, default_value_t = 20, value_name = "N", value_parser = value_parser!(u32).range(1..=Clip::MAX_FPS.into()))]
    fps: u32,
    /// Draw every step, write nothing, and print how long a frame takes.
    #[arg(long, conflicts_with_all = ["out", "every"])]
    time: bool,
}

pub fn run(args: &Args, json: bool) -> Result<()> {
    let format = args.out.as_deref().map(Format::of).transpose()?;
    let saved = args.replay.as_deref().map(|path| Run::open(path, target_gym::task)).transpose()?;
    let task = match &saved {
        Some(run) => run.task.clone(),
        None => args.changes.task(args.task.as_deref().unwrap_or_default())?,
    };
    let steps = task.terms().steps.min(args.until.unwrap_or(u32::MAX));
    let every = args.every.unwrap_or(if args.time { 1 } else { steps.div_ceil(FRAMES).max(1) });
    let clip = args.out.as_deref().filter(|_| format.is_some_and(Format::is_clip));
    let mut clip = clip.map(|path| Clip::create(path, FRAME_SIZE, args.fps)).transpose()?;

    let (bar, mut drawing) = (progress(steps as usize, task.name())?, Vec::new());
    let mut viewer = |dashboard: &mut Dashboard, last: bool| {
        let step = dashboard.steps();
        bar.set_position(step.into());
        if (args.time || clip.is_some()) && (last || step == steps || step.is_multiple_of(every)) {
            let start = Instant::now();
            let frame = dashboard.frame()?;
            drawing.extend(args.time.then(|| start.elapsed()));
            clip.as_mut().map_or(Ok(()), |clip| clip.push(frame))?;
        }
        Ok(if step < steps { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
    };
    let dashboard = match &saved {
        Some(run) => media::replay(run, args.episode.unwrap_or(0), &mut viewer)?,
        None => {
            let mut controller = args.control.build(&task, 1)?;
            media::play(&task, args.seed, args.control.name(), &mut *controller, &mut viewer)?
        }
    };
    drop(bar);

    let Some(path) = &args.out else { return report_time(task.name(), drawing, json) };
    match clip {
        Some(clip) => clip.finish()?,
        None => dashboard.picture()?.save(path)?,
    }
    let (file, steps, total) = (path.display(), dashboard.steps(), dashboard.total_reward());
    match json {
        true => line(
            json!({"task": task.name(), "file": file.to_string(), "steps": steps, "return": total}),
        ),
        false => line(format_args!("wrote {file}: {steps} steps, return {total:.2}")),
    }
}

fn report_time(task: &str, mut times: Vec<Duration>, json: bool) -> Result<()> {
    times.sort_unstable();
    let frames = times.len();
    let percentile = |p: usize| times.get(frames * p / 100).map_or(0.0, |t| t.as_secs_f64() * 1e3);
    let (median, slow) = (percentile(50), percentile(95));
    match json {
        true => line(json!({"task": task, "frames": frames, "median_ms": median, "p95_ms": slow})),
        false => line(format_args!(
            "{task}: {frames} frames, median {median:.2} ms, 95th percentile {slow:.2} ms"
        )),
    }
}
