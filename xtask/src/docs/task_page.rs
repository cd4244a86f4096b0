//! One task's page, from its declarations and its records.

use anyhow::Result;
use target_gym::{Baseline, Batch, Buffers, Field, Role, Task};

use super::Documented;
use super::markdown::{duration, figure, interval, span, table};

/// The resets that the table of starts is taken from.
const RESETS: usize = 65536;

pub(super) fn page(documented: &Documented) -> Result<String> {
    let Documented { task, physics, .. } = documented;
    let (name, terms, layout) = (task.name(), task.terms(), task.layout());
    let (step, episode) = (terms.seconds_per_step, terms.seconds_per_step * f64::from(terms.steps));
    Ok(format!(
        "<!-- Written by `cargo xtask gen-docs`: change the code, not this page. -->\n\
         # {name}\n\n\
         {}. `{}` runs {} steps of {}, which is {}. Its [tier](../tasks.md) is **{}**.\n\
         The model and its validation are on [the physics page](../physics/{physics}).\n\n\
         ![The dashboard of {name}](../../videos/{name}.png)\n\n\
         ## Baselines\n\n\
         On the scored episodes, with 95 % bootstrap intervals.\n\n{}\n\
         ## Learned policies\n\n\
         On the nominal suite, with 95 % intervals over the runs. Each lead is followed by the share of episodes won.\n\
         [Learned results](../learned.md) has the method and its limits.\n\n{}\n\
         ## Actions\n\nEach lies in ±1.\n\n{}\n\
         ## Observations\n\n{}\n\
         ## Reward\n\n\
         A step pays from 0 to 1, as a function of these residuals.\n\n{}\n\
         The tracked ones are scored on [the log shape](../tasks.md#the-reward).\n\n{}\n\
         ## Start\n\n\
         The range of each state field over {RESETS} resets. Those not listed start at zero or follow from these.\n\n{}\n\
         ## Trips\n\nA trip ends the episode; its step is paid as usual.\n\n{}\n\
         ## Parameters\n\nThose marked ˢ are structural, and cannot be randomised.\n\n{}",
        task.summary(),
        task.id(),
        terms.steps,
        duration(step),
        duration(episode),
        documented.tier(),
        baselines(documented),
        super::learned::of_task(&documented.studies),
        indexed(&layout.actions, false),
        indexed(&layout.observations, true),
        grouped("residual", &layout.residuals),
        tracked(task),
        start(task)?,
        grouped("trip", &layout.margins),
        parameters(task),
    ))
}

fn baselines(documented: &Documented) -> String {
    let rows = documented.records.iter().flat_map(|(suite, summaries)| {
        Baseline::LINES.iter().zip(summaries).map(|(line, summary)| {
            let [mean, iqm] = [summary.reward_per_step, summary.iqm].map(|e| interval(e, 4));
            let trips =
                format!("{} of {}", summary.trips.values().sum::<usize>(), summary.episodes);
            vec![
                suite.name().to_owned(),
                format!("`{}`", line.name()),
                format!("{:.1}", summary.mean_return),
                mean,
                iqm,
                trips,
            ]
        })
    });
    table(
        &["suite", "controller", ">return", ">reward per step", ">interquartile mean", ">trips"],
        rows,
    )
}

fn indexed(fields: &[Field], measured: bool) -> String {
    let row = |(index, field): (usize, &Field)| {
        let range = field.range.map(|range| span(range, 4)).unwrap_or_default();
        let measures = [field.unit.to_owned(), range].into_iter().filter(|_| measured);
        [index.to_string(), format!("`{}`", field.name)]
            .into_iter()
            .chain(measures)
            .chain([field.meaning.clone()])
            .collect()
    };
    let headings: &[&str] = if measured {
        &[">index", "name", "unit", "usual range", "meaning"]
    } else {
        &[">index", "name", "meaning"]
    };
    table(headings, fields.iter().enumerate().map(row))
}

/// The fields, an array being one group.
fn groups(fields: &[Field]) -> impl Iterator<Item = (String, &[Field])> {
    fields.chunk_by(|a, b| a.group() == b.group()).map(|group| match group.len() {
        1 => (format!("`{}`", group[0].name), group),
        len => (format!("`{}` ({len})", group[0].group()), group),
    })
}

fn grouped(heading: &str, fields: &[Field]) -> String {
    let rows = groups(fields)
        .map(|(name, group)| vec![name, group[0].unit.to_owned(), group[0].meaning.clone()]);
    table(&[heading, "unit", "meaning"], rows)
}

fn tracked(task: &Task) -> String {
    let rows = task.terms().tracked.iter().map(|tracked| {
        let setpoint =
            if tracked.adjustable { format!("`{}`", tracked.name()) } else { "none".to_owned() };
        vec![
            format!("`{}`", tracked.residual),
            figure(tracked.floor, 5),
            figure(tracked.envelope, 5),
            setpoint,
        ]
    });
    table(&["residual", ">floor", ">envelope", "setpoint in a scenario"], rows)
}

fn start(task: &Task) -> Result<String> {
    let mut batch = Batch::new(task, RESETS)?;
    batch.reset(0, &mut Buffers::new(&batch).observations)?;
    let fields = &task.layout().state;
    let widen = |[low, high]: [f64; 2], [least, most]: [f64; 2]| [low.min(least), high.max(most)];
    let mut ranges = vec![[f64::INFINITY, f64::NEG_INFINITY]; fields.len()];
    for lane in 0..RESETS {
        ranges
            .iter_mut()
            .zip(batch.state(lane)?)
            .for_each(|(range, value)| *range = widen(*range, [value.into(); 2]));
    }
    let mut ranges = ranges.into_iter();
    let rows = groups(fields).filter_map(|(name, group)| {
        let range = ranges.by_ref().take(group.len()).reduce(widen)?;
        let Field { unit, meaning, role, .. } = &group[0];
        (*role != Role::Derived && range != [0.0; 2])
            .then(|| vec![name, span(range, 4), (*unit).to_owned(), meaning.clone()])
    });
    Ok(table(&["state field", "range", "unit", "meaning"], rows))
}

fn parameters(task: &Task) -> String {
    let rows = task.params().iter().map(|(spec, value)| {
        let name = format!("`{}`{}", spec.name, if spec.structural { " ˢ" } else { "" });
        [&name, &value.to_string(), spec.unit, &spec.valid_text(), spec.meaning, spec.source]
            .map(str::to_owned)
            .to_vec()
    });
    table(&["name", ">value", "unit", "valid", "meaning", "source"], rows)
}
