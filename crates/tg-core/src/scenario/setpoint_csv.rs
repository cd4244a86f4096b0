//! A time series of setpoints, as a spreadsheet or a historian saves it.

use std::path::Path;

use super::Scenario;
use crate::files::read_text;
use crate::{Error, Result};

/// A row that is not empty: its line number and its cells.
type Row = (u64, csv::StringRecord);

/// Which of a file's columns holds the values.
#[derive(Clone, Copy)]
pub enum Column<'a> {
    /// The one with this heading.
    Headed(&'a str),
    /// The only one, or else the one headed as the setpoint is named.
    For(&'a str),
}

/// The `[seconds, value]` points of the file.
pub fn read(path: &Path, column: Column) -> Result<Vec<[f64; 2]>> {
    points(&read_text(path, Scenario::MAX_CSV_BYTES)?, column).map_err(|why| Error::file(path, why))
}

fn points(text: &str, column: Column) -> Result<Vec<[f64; 2]>, String> {
    let rows = rows(text)?;
    // Titles and headings hold words; the data start at the first row that opens with a number.
    let is_data = |(_, cells): &Row| {
        let mut filled = cells.iter().filter(|cell| !cell.is_empty());
        filled.next().is_some_and(|cell| number(cell).is_some()) && filled.next().is_some()
    };
    let first =
        rows.iter().position(is_data).ok_or("no row starts with a number and has two columns")?;
    let (above, data) = rows.split_at(first);
    let has_figure = |(_, cells): &&Row| cells.iter().any(|cell| number(cell).is_some());
    if let Some((line, _)) = above.last().filter(has_figure) {
        return Err(format!("line {line} is neither a heading nor a time and a value"));
    }
    let [time, value] = columns(above, data, column)?;
    check_decimal_marks(data, [time, value])?;

    let mut points: Vec<[f64; 2]> = Vec::with_capacity(data.len());
    for (line, cells) in data {
        let read = |index: usize| {
            let cell = cells.get(index).unwrap_or_default();
            number(cell).ok_or_else(|| format!("line {line}: `{cell:.40}` is not a number"))
        };
        let point = [read(time)?, read(value)?];
        if let Some([before, _]) = points.last().filter(|last| last[0] >= point[0]) {
            return Err(format!(
                "line {line}: times must rise, but {} s follows {before} s",
                point[0]
            ));
        }
        points.push(point);
    }
    Ok(points)
}

fn rows(text: &str) -> Result<Vec<Row>, String> {
    // A comma may be a decimal mark, so it separates only where nothing else does.
    let last = text.rsplit(['\n', '\r']).find(|line| line.contains(|c: char| c.is_ascii_digit()));
    let separator =
        b"\t;|".iter().find(|&&mark| last.is_some_and(|line| line.contains(char::from(mark))));
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(*separator.unwrap_or(&b','))
        .has_headers(false)
        .flexible(true)
        .trim(csv::Trim::All)
        .from_reader(text.as_bytes());
    let mut rows = Vec::new();
    for record in reader.records() {
        let cells = record.map_err(|error| error.to_string())?;
        if cells.iter().any(|cell| !cell.is_empty()) {
            rows.push((cells.position().map_or(0, csv::Position::line), cells));
        }
        if rows.len() > Scenario::MAX_POINTS {
            return Err(format!("it has more than {} rows", Scenario::MAX_POINTS));
        }
    }
    Ok(rows)
}

fn number(cell: &str) -> Option<f64> {
    cell.replace(',', ".").replace('−', "-").parse().ok().filter(|value: &f64| value.is_finite())
}

/// The positions of the time column and of the value column.
fn columns(above: &[Row], data: &[Row], column: Column) -> Result<[usize; 2], String> {
    let mut used = Vec::new();
    for (index, _) in
        data.iter().flat_map(|(_, cells)| cells.iter().enumerate()).filter(|(_, c)| !c.is_empty())
    {
        used.resize(used.len().max(index + 1), false);
        used[index] = true;
    }
    let used: Vec<usize> = (0..used.len()).filter(|&index| used[index]).collect();
    // The words above a column, so that a row of units counts as part of its heading.
    let headings =
        above.iter().filter(|(_, cells)| cells.iter().filter(|c| !c.is_empty()).count() > 1);
    let heading = |index: usize| headings.clone().filter_map(move |(_, cells)| cells.get(index));
    let says = |index: usize, words: &[&str]| {
        let mut own = heading(index).flat_map(|cell| cell.split(|c: char| !c.is_alphabetic()));
        own.any(|word| words.iter().any(|wanted| word.eq_ignore_ascii_case(wanted)))
    };

    let headed = headings.clone().map(|(_, cells)| cells.len()).max();
    if headed.is_some_and(|headed| used.last() >= Some(&headed)) {
        let problem = "its rows have more cells than its heading: if commas are its decimal marks, \
                       separate the columns with semicolons";
        return Err(problem.to_owned());
    }

    let time =
        used.iter().copied().find(|&index| says(index, &["time", "seconds"])).unwrap_or(used[0]);
    if says(
        time,
        &[
            "ms", "min", "mins", "minute", "minutes", "h", "hr", "hour", "hours", "days", "step",
            "steps",
        ],
    ) {
        let heading = heading(time).collect::<Vec<_>>().join(" ");
        return Err(format!(
            "times must be in seconds, but their column is headed `{heading:.40}`"
        ));
    }
    let others: Vec<usize> = used.into_iter().filter(|&index| index != time).collect();
    let named = |name: &str| -> Vec<usize> {
        let is_named =
            |&index: &usize| heading(index).any(|cell| cell.eq_ignore_ascii_case(name.trim()));
        others.iter().copied().filter(is_named).collect()
    };
    let found = match column {
        Column::Headed(name) => named(name),
        Column::For(name) if named(name).len() == 1 => named(name),
        Column::For(_) => others.clone(),
    };
    match (column, &found[..]) {
        (_, &[value]) => Ok([time, value]),
        (Column::Headed(name), []) => {
            Err(Error::unknown("column", name, others.iter().flat_map(|&i| heading(i))).to_string())
        }
        (Column::Headed(name), _) => Err(format!("several columns are headed `{name}`")),
        (Column::For(_), several) => Err(format!(
            "it has {} columns besides the time: name one with `column`, or, if commas are its \
             decimal marks, separate the columns with semicolons",
            several.len()
        )),
    }
}

/// Refuses commas that may separate thousands, and dots that may where commas mark decimals.
fn check_decimal_marks(data: &[Row], columns: [usize; 2]) -> Result<(), String> {
    let cells = data
        .iter()
        .flat_map(|(line, cells)| columns.map(|i| (line, cells.get(i).unwrap_or_default())));
    let mut with_comma = cells.clone().filter(|(_, cell)| cell.contains(','));
    let Some((line, cell)) = with_comma.clone().next() else { return Ok(()) };
    let may_be_thousands = |(_, cell): (&u64, &str)| {
        let parts = cell.trim_start_matches(['-', '−', '+']).split_once(',');
        parts.is_some_and(|(whole, rest)| {
            whole.len() <= 3 && !whole.starts_with('0') && rest.len() == 3
        })
    };
    if with_comma.all(may_be_thousands) || cells.clone().any(|(_, cell)| cell.contains('.')) {
        return Err(format!(
            "line {line}: `{cell:.40}` is ambiguous: write numbers without thousands separators"
        ));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::{Column, points};

    #[test]
    fn files_as_people_save_them_give_the_clean_points() {
        for text in [
            "time,level\n0,0.5\n60,1.25\n",
            "time,note,level\n0,start,0.5\n60,,1.25\n",
            "0,0.5\r\n\r\n60,1.25",
            "Setpoints for 2027\n\nTime (s);Level\n0;0,5\n;\n60;1,25\n",
            "level\ttime\n0.5\t0\n1.25\t6e1\n",
            "# plan\n,\"time\",\"level\",\n, 0 ,0.5,\n,60,+1.25,\n",
        ] {
            assert_eq!(
                points(text, Column::For("level")),
                Ok(vec![[0.0, 0.5], [60.0, 1.25]]),
                "{text}"
            );
        }
        assert_eq!(points("t,a,B\n0,1,2\n", Column::Headed("b")), Ok(vec![[0.0, 2.0]]));
    }

    #[test]
    fn what_cannot_be_told_is_refused_with_its_cause() {
        for (text, cause) in [
            ("time;level\n0;1,250\n", "line 2: `1,250` is ambiguous"),
            ("time,level\n0,0,5\n60,1,25\n", "more cells than its heading"),
            ("0,0,5\n60,1,25\n", "2 columns besides the time"),
            ("time [min],level\n0,1\n", "must be in seconds"),
            ("time,level\n0,1\n60,n/a\n", "line 3: `n/a` is not a number"),
            ("time,level\n0,\n60,1\n", "line 2 is neither"),
            ("time,level\n5,1\n5,2\n", "line 3: times must rise"),
            ("time,level\n0,1\n#REF!,2\n9,3\n", "line 3: `#REF!`"),
            ("time,level\n", "no row"),
        ] {
            let refusal = points(text, Column::For("level")).unwrap_err();
            assert!(refusal.contains(cause), "{refusal}");
        }
    }
}
