//! What can be checked of the written pages. Each check returns the problems that it finds.

use std::collections::HashSet;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use target_gym::Task;

use super::Pages;

const CONTENTS: &str = "docs/SUMMARY.md";

fn events(text: &str) -> Parser<'_> {
    Parser::new_ext(text, Options::ENABLE_TABLES)
}

/// The anchor of each heading, as GitHub and mdBook make it.
fn anchors(text: &str) -> Vec<String> {
    let (mut anchors, mut heading) = (Vec::new(), None::<String>);
    for event in events(text) {
        match (event, &mut heading) {
            (Event::Start(Tag::Heading { .. }), _) => heading = Some(String::new()),
            (Event::Text(words) | Event::Code(words), Some(heading)) => *heading += &words,
            (Event::End(TagEnd::Heading(_)), _) => anchors.extend(heading.take()),
            _ => {}
        }
    }
    let kept = |c: char| c.is_alphanumeric() || "-_".contains(c);
    anchors
        .iter()
        .map(|heading| heading.to_lowercase().replace(' ', "-").replace(|c| !kept(c), ""))
        .collect()
}

/// The path in the checkout that `target` means on the page `from`.
fn resolve(from: &str, target: &str) -> String {
    let mut parts: Vec<&str> = from.split('/').collect();
    if !target.is_empty() {
        parts.pop();
    }
    for part in target.split('/').filter(|part| !matches!(*part, "" | ".")) {
        if part == ".." { _ = parts.pop() } else { parts.push(part) }
    }
    parts.join("/")
}

/// Broken links and images, links that the book would break, and pages that its contents lack.
pub fn links(pages: &Pages, exists: &dyn Fn(&str) -> bool) -> Vec<String> {
    let (mut problems, mut listed) = (Vec::new(), HashSet::from([CONTENTS.to_owned()]));
    for (path, text) in pages {
        for event in events(text) {
            let Event::Start(Tag::Link { dest_url: link, .. } | Tag::Image { dest_url: link, .. }) =
                event
            else {
                continue;
            };
            if link.contains("://") {
                continue;
            }
            let (file, anchor) = link.split_once('#').unwrap_or((&link, ""));
            let target = resolve(path, file);
            let found = match pages.get(&target) {
                Some(page) => {
                    anchor.is_empty() || anchors(page).iter().any(|known| known == anchor)
                }
                None => !target.starts_with("docs/tasks/") && exists(&target),
            };
            if !found {
                problems.push(format!("{path}: `{link}` leads nowhere"));
            } else if path.starts_with("docs/")
                && !target.starts_with("docs/")
                && !target.starts_with("videos/")
            {
                problems.push(format!("{path}: `{link}` leaves the book"));
            }
            listed.extend((path == CONTENTS).then_some(target));
        }
    }
    let unlisted = pages.keys().filter(|path| path.starts_with("docs/") && !listed.contains(*path));
    problems.extend(unlisted.map(|path| format!("{path} is not linked from {CONTENTS}")));
    problems
}

/// The names in code spans of a physics page that none of its `tasks` declares.
pub fn names(path: &str, text: &str, tasks: &[Task]) -> Vec<String> {
    let mut known: HashSet<&str> = target_gym::task_names().collect();
    for task in tasks {
        let layout = task.layout();
        let fields = [
            &layout.state,
            &layout.actions,
            &layout.observations,
            &layout.residuals,
            &layout.margins,
        ];
        known.extend(fields.into_iter().flatten().flat_map(|field| field.name.split(['.', '['])));
        known.extend(task.params().specs().iter().map(|spec| spec.name).chain([task.name()]));
    }
    let is_name = |code: &str| {
        code.starts_with(char::is_alphabetic)
            && code.chars().all(|c| c.is_alphanumeric() || c == '_')
    };
    let unknown = events(text).filter_map(|event| match event {
        Event::Code(code) if is_name(&code) && !known.contains(&*code) => Some(code),
        _ => None,
    });
    unknown.map(|name| format!("{path}: `{name}` is no parameter, field or task")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn broken_links_and_unlisted_pages_are_found() {
        let pages = [
            (CONTENTS, "[a](a.md)"),
            (
                "docs/a.md",
                "# A `b`, c\n[ok](#a-b-c) [x](a.md#d) ![y](../videos/no.png) [z](../Cargo.toml)",
            ),
            ("docs/b.md", "![ok](../videos/yes.png) [ok](https://example.org)"),
        ];
        let pages = pages.map(|(path, text)| (path.to_owned(), text.to_owned())).into();
        assert_eq!(
            links(&pages, &|path| ["videos/yes.png", "Cargo.toml"].contains(&path)),
            [
                "docs/a.md: `a.md#d` leads nowhere",
                "docs/a.md: `../videos/no.png` leads nowhere",
                "docs/a.md: `../Cargo.toml` leaves the book",
                "docs/b.md is not linked from docs/SUMMARY.md",
            ]
        );
    }

    #[test]
    fn a_parameter_that_does_not_exist_is_found() {
        let task = target_gym::task(target_gym::task_names().next().unwrap()).unwrap();
        let found = names("page", "`delta_t` and `delta_x`, under `tg run`", &[task]);
        assert_eq!(found, ["page: `delta_x` is no parameter, field or task"]);
    }
}
