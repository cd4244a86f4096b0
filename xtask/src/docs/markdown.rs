//! Writing Markdown.

use anyhow::{Context, Result};
use target_gym::eval::stats::Estimate;

const OPEN: &str = "<!-- generated: ";
const CLOSE: &str = "<!-- end -->";

/// `text`, with what stands between each `<!-- generated: NAME -->` and `<!-- end -->` made anew.
pub fn fill_blocks(mut text: &str, make: impl Fn(&str) -> Result<String>) -> Result<String> {
    let mut filled = String::new();
    while let Some((before, rest)) = text.split_once(OPEN) {
        let (name, rest) = rest.split_once(" -->").context("a generated block has no name")?;
        (_, text) = rest.split_once(CLOSE).with_context(|| format!("block `{name}` has no end"))?;
        filled += &format!("{before}{OPEN}{name} -->\n{}{CLOSE}", make(name)?);
    }
    Ok(filled + text)
}

/// A table. A column whose heading starts with `>` is aligned to the right.
pub fn table(headings: &[impl AsRef<str>], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let headings: Vec<&str> = headings.iter().map(AsRef::as_ref).collect();
    let line = |cells: Vec<String>| {
        format!(
            "| {} |\n",
            cells.iter().map(|cell| cell.replace('|', "\\|")).collect::<Vec<_>>().join(" | ")
        )
    };
    let rule: String = headings
        .iter()
        .map(|heading| if heading.starts_with('>') { "--:|" } else { "---|" })
        .collect();
    let headings =
        line(headings.iter().map(|heading| heading.trim_start_matches('>').to_owned()).collect());
    format!("{headings}|{rule}\n{}", rows.into_iter().map(line).collect::<String>())
}

/// `value` to this many significant digits, without trailing zeros.
pub fn figure(value: f64, digits: usize) -> String {
    let rounded = format!("{value:.*e}", digits - 1).parse().unwrap_or(value) + 0.0;
    target_gym::Value::Number(rounded).to_string()
}

/// "a to b", or "a" if the two read the same.
pub fn span([low, high]: [f64; 2], digits: usize) -> String {
    let (low, high) = (figure(low, digits), figure(high, digits));
    if low == high { low } else { format!("{low} to {high}") }
}

/// "value (low to high)", to this many decimals.
pub fn interval(Estimate { value, low, high }: Estimate, decimals: usize) -> String {
    format!("{value:.decimals$} ({low:.decimals$} to {high:.decimals$})")
}

/// A time in the largest unit that it has at least two of.
pub fn duration(seconds: f64) -> String {
    let units = [(86400.0, "days"), (3600.0, "h"), (60.0, "min")];
    let (size, unit) =
        units.into_iter().find(|(size, _)| seconds >= 2.0 * size).unwrap_or((1.0, "s"));
    format!("{} {unit}", figure(seconds / size, 3))
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_the_inside_of_a_block_is_replaced() {
        let text = "a\n<!-- generated: x -->\nold\n<!-- end -->\nb";
        let filled = super::fill_blocks(text, |name| Ok(format!("new {name}\n"))).unwrap();
        assert_eq!(filled, text.replace("old", "new x"));
        assert!(super::fill_blocks("<!-- generated: x -->", |_| Ok(String::new())).is_err());
    }
}
