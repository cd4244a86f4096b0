//! The gains file that `tg tune` writes and `--gains` reads.

use std::collections::BTreeMap;

use serde::Deserialize;
use tg_core::{Error, ParamSet, Result, Value};
use toml::Spanned;

const FORMAT: u32 = 1;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct GainsFile {
    format: u32,
    task: String,
    gains: BTreeMap<Spanned<String>, Value>,
}

/// The text of the gains file of the task named `task`.
pub fn gains_to_toml(task: &str, gains: &ParamSet) -> String {
    let mut text = format!("format = {FORMAT}\ntask = {}\n\n[gains]\n", toml::Value::from(task));
    for (spec, value) in gains.iter() {
        let unit = if spec.unit.is_empty() { String::new() } else { format!(" [{}]", spec.unit) };
        text += &format!("# {}{unit}\n{} = {value}\n", spec.meaning, spec.name);
    }
    text
}

/// `gains`, with those that the gains file `text` names replaced.
pub fn gains_from_toml(task: &str, gains: &ParamSet, text: &str) -> Result<ParamSet> {
    let file: GainsFile =
        toml::from_str(text).map_err(|error| Error::Invalid(error.to_string()))?;
    if file.format != FORMAT {
        let problem = format!("gains format {} is not one that this release reads", file.format);
        return Err(Error::Invalid(problem));
    }
    if !file.task.eq_ignore_ascii_case(task) {
        return Err(Error::Invalid(format!("these gains are for `{}`, not `{task}`", file.task)));
    }
    let mut gains = gains.clone();
    gains.apply_lines(text, file.gains)?;
    Ok(gains)
}
