//! Plots of learned results beside the baselines.

use tg_core::{Error, Result};
use tg_eval::{Lead, Studies, Study};
use tg_media::Picture;
use tg_media::plot::{self, Earned};

/// Each task's baselines and learners, the latter at their longest training.
pub fn learned_plot(studies: &Studies) -> Result<Picture> {
    plot::scores(&lines(studies)?)
}

/// The performance profile of the same lines, for those that cover every task.
pub fn learned_profile(studies: &Studies) -> Result<Picture> {
    let tasks = lines(studies)?;
    let pooled = tasks[0].1.iter().filter_map(|Earned { controller, episodes, .. }| {
        // Tasks weigh the same only if they have as many runs.
        let same = |line: &&Earned| {
            line.controller == *controller && line.episodes.len() == episodes.len()
        };
        let runs = tasks.iter().map(|(_, lines)| Some(lines.iter().find(same)?.episodes.clone()));
        Some((controller.clone(), runs.collect::<Option<Vec<_>>>()?.concat()))
    });
    let subtitle =
        format!("The share of the runs on {} tasks that score above each level", tasks.len());
    plot::profile(&subtitle, &pooled.collect::<Vec<_>>())
}

/// For each task, its lines with one score for each run. A baseline has one run.
fn lines(studies: &Studies) -> Result<Vec<(String, Vec<Earned>)>> {
    let refused = |problem: &str| Err(Error::Invalid(problem.to_owned()));
    let Some(first) = studies.0.first() else { return refused("there is no result to plot") };
    if studies.0.iter().any(|study| study.method.suite != first.method.suite) {
        return refused("results of two suites cannot share a plot");
    }
    let one_tag = studies.0.iter().all(|study| study.method.tag == first.method.tag);
    let name = |study: &Study| match one_tag {
        true => study.method.name(),
        false => format!("{} {}", study.method.tag, study.method.name()),
    };
    let baseline = |lead: &Lead| {
        let score = lead.reward_per_step as f32;
        Earned { controller: lead.baseline.clone(), mean: [score; 3], episodes: vec![score] }
    };
    let learner = |budgets: &[Study]| {
        let study = &budgets[budgets.len() - 1];
        let mean = study.reward_per_step;
        Earned {
            controller: name(study),
            mean: [mean.value, mean.low, mean.high].map(|score| score as f32),
            episodes: study.runs.iter().map(|&score| score as f32).collect(),
        }
    };
    let tasks = studies.0.chunk_by(|a, b| a.task == b.task).map(|own| {
        let learners = own.chunk_by(|a, b| name(a) == name(b)).map(learner);
        (own[0].task.clone(), own[0].baselines.iter().map(baseline).chain(learners).collect())
    });
    Ok(tasks.collect())
}
