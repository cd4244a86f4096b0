//! `cargo xtask gen-docs`: the pages and tables that follow from the code, and checks of the rest.

mod checks;
mod learned;
mod markdown;
mod overview;
mod task_page;

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use target_gym::eval::{Studies, Suite, Summary, learned_studies, recorded};
use target_gym::files::write_atomically;
use target_gym::{Baseline, Task, threads};

use crate::in_checkout;

/// Markdown pages by their path in the checkout, with `/` as the separator.
type Pages = BTreeMap<String, String>;

#[derive(clap::Args)]
pub struct Args {
    /// Write nothing, and fail if a page is out of date.
    #[arg(long)]
    pub check: bool,
}

/// A task with its records.
struct Documented {
    task: Task,
    /// The summary of each of [`Baseline::LINES`], for each suite.
    records: Vec<(Suite, Vec<Summary>)>,
    /// The published learned results.
    studies: Studies,
    /// The file of its physics, under `docs/physics`.
    physics: String,
}

impl Documented {
    fn new(name: &str, pages: &Pages, studies: &Studies) -> Result<Self> {
        let summaries = |suite: Suite| {
            let task = suite.task(name)?;
            Baseline::LINES
                .iter()
                .map(|&line| Summary::of(&recorded(&task, line)?))
                .collect::<Result<_, _>>()
        };
        let records = Suite::ALL.iter().map(|&suite| summaries(suite).map(|lines| (suite, lines)));
        let physics = pages.keys().filter_map(|path| path.strip_prefix("docs/physics/"));
        let physics = physics.filter(|file| name.starts_with(file.trim_end_matches(".md")));
        Ok(Self {
            task: target_gym::task(name)?,
            records: records.collect::<Result<_, _>>()?,
            studies: Studies(
                studies.0.iter().filter(|study| study.task == name).cloned().collect(),
            ),
            physics: physics
                .max_by_key(|file| file.len())
                .with_context(|| format!("`{name}` has no page under docs/physics"))?
                .to_owned(),
        })
    }

    /// A link to its page, from where the manual is in `folder`.
    fn link(&self, folder: &str) -> String {
        format!("[{0}]({folder}tasks/{0}.md)", self.task.name())
    }

    /// That link, then each baseline's score on `suite`.
    fn scores(&self, folder: &str, suite: Suite) -> Vec<String> {
        let lines = self.records.iter().filter(|(own, _)| *own == suite).flat_map(|(_, all)| all);
        let scores = lines.map(|line| format!("{:.3}", line.reward_per_step.value));
        [self.link(folder)].into_iter().chain(scores).collect()
    }

    /// How hard it is, by what the PID earns per step on the nominal suite.
    fn tier(&self) -> &'static str {
        match self.records[0].1[0].reward_per_step.value {
            0.95.. => "easy",
            0.85.. => "medium",
            _ => "hard",
        }
    }
}

pub fn run(args: &Args) -> Result<()> {
    let mut on_disk = Pages::new();
    for path in ["README.md", "CHANGELOG.md", "docs"] {
        read_pages(path, &mut on_disk)?;
    }
    let names: Vec<_> = target_gym::task_names().collect();
    let studies = learned_studies(&in_checkout(crate::LEARNED))?;
    let tasks = threads::map(&names, |name| Documented::new(name, &on_disk, &studies));
    let tasks = tasks.into_iter().collect::<Result<Vec<_>>>()?;

    let mut pages = on_disk.clone();
    pages.retain(|path, _| !path.starts_with("docs/tasks/"));
    for (path, text) in &mut pages {
        *text = markdown::fill_blocks(text, |block| overview::block(block, &tasks, &studies))
            .with_context(|| path.clone())?;
    }
    for task in &tasks {
        pages.insert(format!("docs/tasks/{}.md", task.task.name()), task_page::page(task)?);
    }

    let mut problems = checks::links(&pages, &|path| in_checkout(path).exists());
    for (file, sharing) in overview::by_physics(&tasks) {
        let path = format!("docs/physics/{file}");
        let team =
            (file == "patrol.md").then(|| target_gym::task("multi_agent_patrol")).transpose()?;
        let tasks: Vec<Task> =
            sharing.iter().map(|documented| documented.task.clone()).chain(team).collect();
        problems.extend(checks::names(&path, &pages[&path], &tasks));
    }
    let paths = pages.keys().chain(on_disk.keys().filter(|path| !pages.contains_key(*path)));
    for path in paths.filter(|path| pages.get(*path) != on_disk.get(*path)) {
        match (args.check, pages.get(path)) {
            (true, _) => {
                problems.push(format!("{path} is out of date: run `cargo xtask gen-docs`"))
            }
            (false, Some(text)) => {
                std::fs::create_dir_all(in_checkout("docs/tasks"))?;
                write_atomically(&in_checkout(path), text)?;
            }
            (false, None) => std::fs::remove_file(in_checkout(path))?,
        }
    }
    ensure!(problems.is_empty(), "{}", problems.join("\n"));
    Ok(())
}

/// Builds the manual with mdBook, beside the pictures that its pages point to.
pub fn book() -> Result<()> {
    crate::test::succeed(Command::new("mdbook").arg("build"))
        .context("`cargo install mdbook` provides it")?;
    let (site, pictures) = (in_checkout("target/site"), Path::new("videos"));
    std::fs::create_dir_all(site.join(pictures))?;
    for entry in std::fs::read_dir(in_checkout("videos"))? {
        let entry = entry?;
        std::fs::copy(entry.path(), site.join(pictures).join(entry.file_name()))?;
    }
    let redirect = "<!doctype html><meta http-equiv=refresh content='0; url=manual/index.html'>\n";
    write_atomically(&site.join("index.html"), redirect)?;
    println!("{}", site.join("index.html").display());
    Ok(())
}

fn read_pages(path: &str, pages: &mut Pages) -> Result<()> {
    let full = in_checkout(path);
    if full.is_dir() {
        for entry in std::fs::read_dir(full)? {
            read_pages(&format!("{path}/{}", entry?.file_name().to_string_lossy()), pages)?;
        }
    } else if path.ends_with(".md") {
        pages.insert(
            path.to_owned(),
            std::fs::read_to_string(full).with_context(|| path.to_owned())?,
        );
    }
    Ok(())
}
