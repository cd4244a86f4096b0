//! The generated blocks within written pages.

use anyhow::{Result, bail};

use super::Documented;
use super::markdown::{duration, table};

/// The tasks that share each physics page, in the registry's order.
pub(super) fn by_physics(tasks: &[Documented]) -> Vec<(&str, Vec<&Documented>)> {
    let mut groups: Vec<(&str, Vec<&Documented>)> = Vec::new();
    for task in tasks {
        match groups.iter_mut().find(|(file, _)| *file == task.physics) {
            Some((_, group)) => group.push(task),
            None => groups.push((&task.physics, vec![task])),
        }
    }
    groups
}

pub(super) fn block(name: &str, tasks: &[Documented]) -> Result<String> {
    let link = |folder: &str, d: &Documented| format!("[{0}]({folder}tasks/{0}.md)", d.task.name());
    Ok(match name {
        "scores" => {
            let row = |d: &Documented| {
                let lines = d.records.iter().flat_map(|(_, lines)| lines);
                let scores = lines.map(|line| format!("{:.3}", line.reward_per_step.value));
                [link("docs/", d)].into_iter().chain(scores).collect()
            };
            let headings = [
                "task",
                ">`pid`",
                ">`causal-mpc`",
                ">`mpc`",
                ">field: `pid`",
                ">`causal-mpc`",
                ">`mpc`",
            ];
            table(&headings, tasks.iter().map(row))
        }
        "tasks" => {
            let row = |d: &Documented| {
                let (task, terms) = (&d.task, d.task.terms());
                let sizes =
                    [task.layout().actions.len(), task.observations().len(), terms.steps as usize];
                let rest = [duration(terms.seconds_per_step), d.tier().to_owned()];
                [link("", d), task.summary().to_owned()]
                    .into_iter()
                    .chain(sizes.map(|size| size.to_string()))
                    .chain(rest)
                    .collect()
            };
            table(
                &["task", "goal", ">actions", ">observations", ">steps", ">step", "tier"],
                tasks.iter().map(row),
            )
        }
        "contents" => {
            let pages = tasks.iter().map(|d| format!("  - {}\n", link("", d)));
            let physics = by_physics(tasks).into_iter().map(|(file, _)| {
                format!("  - [{}](physics/{file})\n", file.trim_end_matches(".md"))
            });
            format!(
                "- [Tasks](tasks.md)\n{}- [Physics]()\n{}",
                pages.collect::<String>(),
                physics.collect::<String>()
            )
        }
        _ => bail!("there is no generated block `{name}`"),
    })
}
