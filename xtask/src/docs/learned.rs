//! The tables of learned results.

use anyhow::Result;
use target_gym::Baseline;
use target_gym::eval::stats::{aggregate, iqm, mean};
use target_gym::eval::{Lead, Method, Studies, Study, Suite, percent};

use super::Documented;
use super::markdown::{interval, table};
use crate::MAIN_ALGORITHM;

/// Between its two budgets, in steps.
const MIDWAY: u64 = 500_000;

pub fn longest(method: &Method) -> bool {
    method.algorithm == MAIN_ALGORITHM && method.training_steps > MIDWAY
}

pub fn early(method: &Method) -> bool {
    method.algorithm == MAIN_ALGORITHM && method.training_steps <= MIDWAY
}

fn budget(method: &Method) -> String {
    format!("{:.0e}", method.training_steps as f64)
}

fn lines(prefix: &str) -> impl Iterator<Item = String> {
    Baseline::LINES.iter().map(move |line| format!(">{prefix}`{}`", line.name()))
}

/// A row for each task: the baselines, then each chosen method with its wins over the PID.
pub fn beside_baselines<'a>(
    tasks: impl IntoIterator<Item = &'a Documented>,
    studies: &Studies,
    folder: &str,
    chosen: fn(&Method) -> bool,
) -> String {
    let methods = studies.by_method().into_iter().map(|(method, _)| method);
    let methods: Vec<_> = methods.filter(|method| chosen(method)).collect();
    let learners = methods.iter().flat_map(|m| [format!(">{}", m.name()), ">wins".to_owned()]);
    let headings = ["task".to_owned()].into_iter().chain(lines("")).chain(learners);
    let row = |task: &Documented| {
        let mut cells = task.scores(folder, Suite::Nominal);
        for &method in &methods {
            let own = task.studies.0.iter().find(|study| study.method == *method);
            cells.extend(own.map_or(["-", "-"].map(str::to_owned), score_and_wins));
        }
        cells
    };
    table(&headings.collect::<Vec<_>>(), tasks.into_iter().map(row))
}

/// The score is bold where its whole interval is above the PID's.
fn score_and_wins(study: &Study) -> [String; 2] {
    let (score, pid) = (study.reward_per_step, &study.baselines[0]);
    let bold = if pid.difference.low > 0.0 { "**" } else { "" };
    let ends = format!("<sub>{:.3}–{:.3}</sub>", score.low, score.high);
    [format!("{bold}{:.3}{bold} {ends}", score.value), percent(pid.win_rate)]
}

/// The other algorithms beside the main one, from scratch and at the first budget.
pub fn cross_check(tasks: &[Documented], studies: &Studies) -> String {
    let checked =
        |task: &&Documented| task.studies.0.iter().any(|s| s.method.algorithm != MAIN_ALGORITHM);
    let chosen = |method: &Method| method.residual.is_none() && method.training_steps <= MIDWAY;
    beside_baselines(tasks.iter().filter(checked), studies, "", chosen)
}

/// The baselines and each arm and budget of the main algorithm, across its tasks.
pub fn summary(studies: &Studies) -> Result<String> {
    let (mut rows, mut methods) = (Vec::new(), studies.by_method());
    methods.retain(|(method, _)| method.algorithm == MAIN_ALGORITHM);
    for (_, studies) in methods.iter().take(1) {
        for (index, line) in Baseline::LINES.iter().enumerate() {
            let scores: Vec<_> =
                studies.iter().map(|s| s.baselines[index].reward_per_step).collect();
            let mut cells = vec![format!("`{}`", line.name()), String::new()];
            cells.extend([mean(&scores), iqm(&scores)].map(|score| format!("{score:.3}")));
            cells.resize(5 + Baseline::LINES.len(), String::new());
            rows.push(cells);
        }
    }
    for (method, studies) in methods {
        let all = aggregate(&studies.iter().map(|study| &study.runs).collect::<Vec<_>>())?;
        let trips = mean(&studies.iter().map(|study| study.trip_rate).collect::<Vec<_>>());
        let mut cells = vec![method.name(), budget(method)];
        cells.extend([interval(all.mean, 3), interval(all.iqm, 3), percent(trips)]);
        cells.extend((0..Baseline::LINES.len()).map(|index| {
            let leads = studies.iter().map(|study| study.baselines[index].difference);
            leads.filter(|lead| lead.low > 0.0).count().to_string()
        }));
        rows.push(cells);
    }
    let own = ["controller", ">steps", ">mean", ">interquartile mean", ">trips"].map(str::to_owned);
    Ok(table(&own.into_iter().chain(lines("ahead of ")).collect::<Vec<_>>(), rows))
}

/// Every study of one task.
pub fn of_task(studies: &Studies) -> String {
    let own = ["learner", ">steps", ">runs", ">reward per step", ">interquartile mean", ">trips"];
    let row = |study: &Study| {
        let lead =
            |lead: &Lead| format!("{:+.4}, {}", lead.difference.value, percent(lead.win_rate));
        let mut cells =
            vec![study.method.name(), budget(&study.method), study.runs.len().to_string()];
        cells.extend([interval(study.reward_per_step, 4), interval(study.iqm, 4)]);
        cells.push(percent(study.trip_rate));
        cells.into_iter().chain(study.baselines.iter().map(lead)).collect()
    };
    let headings = own.map(str::to_owned).into_iter().chain(lines("over "));
    table(&headings.collect::<Vec<_>>(), studies.0.iter().map(row))
}
