//! `tg list` and `tg info`.

use anyhow::Result;
use serde_json::{Value, json};
use target_gym::{Field, Task};

use crate::args::Changes;
use crate::output::{line, table};

#[derive(clap::Args)]
pub struct Args {
    /// The task, as `tg list` names it.
    task: String,
    #[command(flatten)]
    changes: Changes,
}

fn headline(task: &Task) -> Value {
    json!({
        "task": task.name(),
        "id": task.id(),
        "summary": task.summary(),
        "steps": task.terms().steps,
        "seconds_per_step": task.terms().seconds_per_step,
        "action_size": task.layout().actions.len(),
        "observation_size": task.observations().len(),
    })
}

pub fn list(json: bool) -> Result<()> {
    let tasks = target_gym::task_names().map(target_gym::task).collect::<Result<Vec<_>, _>>()?;
    if json {
        return tasks.iter().try_for_each(|task| line(headline(task)));
    }
    let row = |task: &Task| {
        vec![
            task.name().to_owned(),
            task.layout().actions.len().to_string(),
            task.observations().len().to_string(),
            task.terms().steps.to_string(),
            task.terms().seconds_per_step.to_string(),
            task.summary().to_owned(),
        ]
    };
    table(
        &["task", ">actions", ">observations", ">steps", ">s/step", "goal"],
        tasks.iter().map(row),
    )
}

pub fn describe(args: &Args, json: bool) -> Result<()> {
    let task = args.changes.task(&args.task)?;
    let (layout, terms) = (task.layout(), task.terms());
    if json {
        let params = task.params().iter().map(|(spec, value)| {
            json!({
                "name": spec.name, "value": value, "unit": spec.unit, "valid": spec.valid_text(),
                "structural": spec.structural, "meaning": spec.meaning, "source": spec.source,
            })
        });
        let mut object = headline(&task);
        object["params"] = params.collect();
        object["tracked"] = json!(terms.tracked);
        for (group, fields) in json!(layout).as_object().into_iter().flatten() {
            object[group] = fields.clone();
        }
        object["observations"] = json!(task.observations());
        return line(object);
    }
    line(format_args!("{}: {}", task.id(), task.summary()))?;
    line(format_args!("{} steps of {} s", terms.steps, terms.seconds_per_step))?;
    fields("action (±1)", &layout.actions)?;
    fields("observation", task.observations())?;
    fields("residual", &layout.residuals)?;
    fields("trip", &layout.margins)?;
    line("")?;
    let rows = task.params().iter().map(|(spec, value)| {
        let text = [spec.name, &value.to_string(), spec.unit, &spec.valid_text(), spec.meaning];
        text.map(str::to_owned).to_vec()
    });
    table(&["parameter", ">value", "unit", "valid", "meaning"], rows)
}

/// Lists fields, an array as one row.
fn fields(heading: &str, fields: &[Field]) -> Result<()> {
    let rows = fields.chunk_by(|a, b| a.group() == b.group()).map(|group| {
        let first = &group[0];
        let name = match group.len() {
            1 => first.name.clone(),
            len => format!("{}[0..{len}]", first.group()),
        };
        vec![name, first.unit.to_owned(), first.meaning.clone()]
    });
    line("")?;
    table(&[heading, "unit", "meaning"], rows)
}
