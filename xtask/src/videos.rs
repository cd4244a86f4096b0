//! `cargo xtask videos`: the stills, clips, mosaic and plots under `videos/`.

use std::ops::ControlFlow;
use std::path::PathBuf;

use anyhow::{Context, Result};
use target_gym::media::{self, Clip, Dashboard, FRAME_SIZE};
use target_gym::{Baseline, Task};

const SEED: u64 = 0;
/// How far through the episode a still is taken.
const STILL_AT: f32 = 0.87;
/// The same, for the tasks whose schematic would show only level flight then.
const EARLIER_STILLS: [(&str, f32); 2] = [("plane", 0.35), ("plane_energy", 0.8)];
/// The longest that an episode is shown for, in steps.
const LONGEST: u32 = 2000;
/// The tasks that also get a clip.
const CLIPS: [&str; 4] = ["plane3d_figure8", "four_tank", "glass_furnace", "wind_turbine"];
const CLIP_FRAMES: u32 = 100;
const CLIP_FPS: u32 = 12;

#[derive(clap::Args)]
pub struct Args {
    /// Write to this folder, not to videos/.
    #[arg(long, short, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Leave the clips out.
    #[arg(long)]
    stills: bool,
}

pub fn run(args: &Args) -> Result<()> {
    let folder = args.out.clone().unwrap_or_else(|| crate::in_checkout("videos"));
    std::fs::create_dir_all(&folder).with_context(|| folder.display().to_string())?;
    let mut tasks: Vec<Task> =
        target_gym::task_names().map(target_gym::task).collect::<Result<_, _>>()?;
    #[cfg(feature = "aircraft")]
    tasks.push(target_gym::multi_agent_patrol()?);
    let mut tiles = Vec::new();
    for task in tasks.drain(..) {
        let (name, steps) = (task.name(), task.terms().steps.min(LONGEST));
        let clip = (CLIPS.contains(&name) && !args.stills).then(|| format!("{name}.gif"));
        let clip = clip.map(|file| Clip::create(&folder.join(file), FRAME_SIZE, CLIP_FPS));
        let (mut clip, mut still) = (clip.transpose()?, None);
        let earlier = EARLIER_STILLS.iter().find(|(task, _)| *task == name);
        let still_at = earlier.map_or(STILL_AT, |&(_, share)| share);
        let mut viewer = |dashboard: &mut Dashboard, last: bool| {
            let step = dashboard.steps();
            if still.is_none() && (last || step as f32 >= still_at * steps as f32) {
                still = Some(dashboard.clone());
            }
            if let (Some(clip), 0) = (&mut clip, step % steps.div_ceil(CLIP_FRAMES)) {
                clip.push(dashboard.frame()?)?;
            }
            Ok(if step < steps { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
        };
        let mut pid = Baseline::Pid.controller(&task, 1)?;
        let end = media::play(&task, SEED, Baseline::Pid.name(), &mut *pid, &mut viewer)?;
        clip.map_or(Ok(()), Clip::finish)?;
        let still = still.unwrap_or(end);
        still.picture()?.save(&folder.join(format!("{name}.png")))?;
        tiles.extend(still.schematic()?.map(|schematic| (name, schematic)));
    }
    let count = tiles.len();
    media::plot::mosaic(tiles).save(&folder.join("mosaic.png"))?;
    let mut studies = target_gym::eval::learned_studies(&crate::in_checkout(crate::LEARNED))?;
    studies.0.retain(|study| study.method.algorithm == crate::MAIN_ALGORITHM);
    media::learned_plot(&studies)?.save(&folder.join("learned.png"))?;
    media::learned_profile(&studies)?.save(&folder.join("learned_profile.png"))?;
    println!("wrote {count} dashboards, their mosaic and two plots to {}", folder.display());
    Ok(())
}
