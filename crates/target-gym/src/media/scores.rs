//! Plots of scores.

use tg_core::Result;
use tg_eval::Score;
use tg_media::Picture;
use tg_media::plot::{self, Earned};

/// The returns behind `score`, beside those of its baselines.
pub fn score_plot(score: &Score) -> Result<Picture> {
    plot::returns(&score.task, &earned(score, score.trials.episode_steps.into())?)
}

/// The scores of several tasks beside their baselines', with intervals.
pub fn suite_plot(scores: &[Score]) -> Result<Picture> {
    let rows = scores.iter().map(|score| Ok((score.task.clone(), earned(score, 1.0)?)));
    plot::scores(&rows.collect::<Result<Vec<_>>>()?)
}

/// The baselines, then the controller unless it is one of them, as rewards over `steps` steps.
fn earned(score: &Score, steps: f64) -> Result<Vec<Earned>> {
    let returns = score.trials.returns()?;
    let own = (&score.controller, &score.summary, &returns);
    let baselines = score.baselines.iter().map(|b| (&b.baseline, &b.summary, &b.returns));
    let mut all: Vec<_> = baselines.collect();
    match all.iter().position(|(name, ..)| *name == own.0) {
        Some(itself) => all[itself] = own,
        None => all.push(own),
    }
    let share = steps / f64::from(score.trials.episode_steps);
    let all = all.into_iter().map(|(name, summary, returns)| {
        let mean = summary.reward_per_step;
        Earned {
            controller: name.clone(),
            mean: [mean.value, mean.low, mean.high].map(|value| (value * steps) as f32),
            episodes: returns.iter().map(|total| (total * share) as f32).collect(),
        }
    });
    Ok(all.collect())
}
