//! The generated blocks within written pages.

use anyhow::{Result, bail};
use target_gym::eval::{Studies, Suite};

use super::markdown::{duration, table};
use super::{Documented, learned};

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

pub(super) fn block(name: &str, tasks: &[Documented], studies: &Studies) -> Result<String> {
    Ok(match name {
        "scores" => learned::beside_baselines(tasks, studies, "docs/", learned::longest),
        "early-scores" => learned::beside_baselines(tasks, studies, "", learned::early),
        "cross-check" => learned::cross_check(tasks, studies),
        "learned-summary" => learned::summary(studies)?,
        "field-scores" => {
            let rows = tasks.iter().map(|task| task.scores("", Suite::Field));
            table(&["task", ">`pid`", ">`causal-mpc`", ">`mpc`"], rows)
        }
        "tasks" => {
            let row = |d: &Documented| {
                let (task, terms) = (&d.task, d.task.terms());
                let sizes =
                    [task.layout().actions.len(), task.observations().len(), terms.steps as usize];
                let rest = [duration(terms.seconds_per_step), d.tier().to_owned()];
                [d.link(""), task.summary().to_owned()]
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
            let pages = tasks.iter().map(|d| format!("  - {}\n", d.link("")));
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
