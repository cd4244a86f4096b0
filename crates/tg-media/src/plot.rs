//! Plots that compare controllers.

use tg_core::{Error, Result};

use crate::chart::{Chart, Line, Look, level, stack, upright};
use crate::picture::{Area, Picture, Shape, Style, area};
use crate::scale::{Axis, extent, fixed};
use crate::theme::{Colour, GRID, INK, PANEL, SERIES, TARGET};
use crate::{Dashboard, FRAME_SIZE, SCHEMATIC_SIZE};

/// The most controllers in one plot: each has a colour of its own.
pub const MAX_CONTROLLERS: usize = SERIES.len();
const WIDTH: f32 = 1000.0;
const TOP: f32 = 72.0;

/// What one controller earned on one task.
#[derive(Clone, Debug, PartialEq)]
pub struct Earned {
    /// What the controller is called.
    pub controller: String,
    /// The mean, and the two ends of its 95 % interval.
    pub mean: [f32; 3],
    /// What each episode earned, in the unit of the mean.
    pub episodes: Vec<f32>,
}

/// The strips of several dashboards of the same task, with one colour for each controller.
pub fn episode(subtitle: &str, dashboards: &[Dashboard]) -> Result<Picture> {
    check_count(dashboards.len())?;
    let (task, ..) = dashboards[0].traces()?;
    let (mut merged, mut names) = (Vec::<Chart>::new(), Vec::new());
    for (dashboard, colour) in dashboards.iter().zip(SERIES) {
        let (own, controller, charts) = dashboard.traces()?;
        if own.name() != task.name() {
            let (first, other) = (task.name(), own.name());
            return Err(Error::Invalid(format!("`{first}` and `{other}` cannot share a plot")));
        }
        let charts = apart(charts, colour);
        match names.is_empty() {
            true => merged = charts,
            false => merged.iter_mut().zip(charts).for_each(|(chart, mut other)| {
                // Targets are drawn once, from the episode that lasted longest.
                let end = |chart: &Chart| chart.lines[0].points.last().map(|point| point[0]);
                let longest = chart.lines.iter().filter_map(|line| line.points.last());
                let shorter = if longest.map(|p| p[0]).reduce(f32::max) < end(&other) {
                    &mut *chart
                } else {
                    &mut other
                };
                shorter.lines.retain(|line| line.look != Look::Target);
                chart.lines.append(&mut other.lines);
            }),
        }
        names.push((controller, dashboard.total_reward()));
    }
    let height = TOP + 60.0 + 124.0 * merged.len() as f32;
    let (mut picture, panel) = page([FRAME_SIZE[0] as f32, height], task.name(), subtitle);
    let names = names.into_iter().map(|(name, total)| format!("{}: {total:.1}", short(name)));
    legend(&mut picture, panel, names.collect());
    let terms = task.terms();
    stack(&mut picture, panel, &merged, terms.steps as f32, terms.seconds_per_step as f32);
    Ok(picture)
}

/// A chart for each action, and for the first quantity of every other strip, in one colour.
fn apart(charts: Vec<Chart>, colour: Colour) -> Vec<Chart> {
    let (actions, mut parts) = (charts.len() - 2, Vec::new());
    for (index, Chart { title, unit, range, lines, trips, .. }) in charts.into_iter().enumerate() {
        let values = lines.into_iter().scan(0, |values, line| {
            *values += usize::from(line.look != Look::Target);
            (index == actions || *values == 1).then_some(line)
        });
        for line in values {
            if line.look != Look::Target {
                let action = (index == actions).then(|| format!("Action: {}", line.label));
                let (title, unit) = (action.unwrap_or(title.clone()), unit.clone());
                let lines = vec![Line { label: String::new(), colour, look: Look::Solid, ..line }];
                parts.push(Chart { title, unit, range, lines, trips: trips.clone(), weight: 1.0 });
            } else if let Some(chart) = parts.last_mut() {
                chart.lines.push(Line { colour: TARGET, ..line });
            }
        }
    }
    parts
}

/// The return of every episode of `task` under each controller, with the mean and its interval.
pub fn returns(task: &str, controllers: &[Earned]) -> Result<Picture> {
    const ROW: f32 = 84.0;
    check_count(controllers.len())?;
    let subtitle = "The return of each episode, and the mean with its 95 % interval";
    let height = TOP + 84.0 + ROW * controllers.len() as f32;
    let (mut picture, panel) = page([WIDTH, height], task, subtitle);
    let plot = area(panel.left + 210.0, panel.top + 14.0, panel.right - 36.0, panel.bottom - 56.0);
    let all = controllers.iter().flat_map(|earned| earned.episodes.iter().chain(&earned.mean));
    let axis = Axis::around(extent(all.copied()).unwrap_or([0.0, 1.0]), 0.0, 9.0);
    across(&mut picture, plot, &axis, "Return");
    for (row, (earned, colour)) in controllers.iter().zip(SERIES).enumerate() {
        let (y, style) = (plot.top + ROW * (row as f32 + 0.5), Style::VALUE.size(15.0));
        let [mean, low, high] = earned.mean.map(|value| fixed(value, 1));
        let left = panel.left + 18.0;
        picture.text([left, y - 10.0], style.fit(&earned.controller, 180.0), style.colour(colour));
        picture.text([left, y + 11.0], format!("{mean} [{low}, {high}]"), Style::LABEL);
        for (index, &value) in earned.episodes.iter().enumerate() {
            // The golden ratio spreads the dots evenly, and the same way every time.
            let spread = (index as f64 * 0.618_034).fract() as f32;
            let at = [plot.x(axis.share(value)), y - 28.0 + 34.0 * spread];
            picture.fill(Shape::circle(at, 3.5), colour.opacity(0.7));
        }
        interval(&mut picture, earned.mean.map(|end| plot.x(axis.share(end))), y + 22.0, INK);
    }
    Ok(picture)
}

/// The score of each controller on each task, from 0 to 1, with its interval.
pub fn scores(tasks: &[(String, Vec<Earned>)]) -> Result<Picture> {
    let mut names: Vec<String> = Vec::new();
    for earned in tasks.iter().flat_map(|(_, controllers)| controllers) {
        names.extend((!names.contains(&earned.controller)).then(|| earned.controller.clone()));
    }
    check_count(names.len())?;
    let row = 18.0 + 9.0 * names.len() as f32;
    let subtitle = "The mean reward per step, with its 95 % interval";
    let height = TOP + 84.0 + row * tasks.len() as f32;
    let (mut picture, panel) = page([WIDTH, height], "Scores", subtitle);
    legend(&mut picture, panel, names.iter().map(|name| short(name)).collect());
    let right = panel.right - 30.0 - 54.0 * names.len() as f32;
    let plot = area(panel.left + 180.0, panel.top + 14.0, right, panel.bottom - 56.0);
    let axis = Axis::over([0.0, 1.0], 10.0);
    across(&mut picture, plot, &axis, "Reward per step");
    for (index, (task, controllers)) in tasks.iter().enumerate() {
        let (top, style) = (plot.top + row * index as f32, Style::LABEL.colour(INK));
        level(&mut picture, panel.inset(18.0), top + row, GRID);
        picture.text([panel.left + 18.0, top + row / 2.0], style.fit(task, 150.0), style);
        for earned in controllers {
            let place = names.iter().position(|name| *name == earned.controller).unwrap_or(0);
            let (colour, place) = (SERIES[place], place as f32);
            interval(
                &mut picture,
                earned.mean.map(|end| plot.x(end)),
                top + 14.0 + 9.0 * place,
                colour,
            );
            let at = [plot.right + 66.0 + 54.0 * place, top + row / 2.0];
            picture.text(at, fixed(earned.mean[0], 3), style.colour(colour).right());
        }
    }
    Ok(picture)
}

/// For each named controller, the share of its scores that are above each level. The axis is
/// logarithmic in the distance from 1, towards which good scores crowd.
pub fn profile(subtitle: &str, controllers: &[(String, Vec<f32>)]) -> Result<Picture> {
    const DECADES: f32 = 3.0;
    check_count(controllers.len())?;
    let (mut picture, panel) = page([WIDTH, 520.0], "Performance profile", subtitle);
    legend(&mut picture, panel, controllers.iter().map(|(name, _)| short(name)).collect());
    let plot = area(panel.left + 64.0, panel.top + 20.0, panel.right - 36.0, panel.bottom - 56.0);
    let x = |score: f32| plot.x((-(1.0 - score).max(0.0).log10() / DECADES).clamp(0.0, 1.0));
    let y = |share: f32| plot.bottom - share * plot.height();
    for score in [0.0, 0.5, 0.8, 0.9, 0.95, 0.98, 0.99, 0.995, 0.998, 0.999] {
        upright(&mut picture, plot, x(score), GRID);
        picture.text([x(score), plot.bottom + 15.0], score.to_string(), Style::TICK.centred());
    }
    for percent in [0.0, 25.0, 50.0, 75.0, 100.0] {
        let height = y(percent / 100.0);
        level(&mut picture, plot, height, GRID);
        picture.text([plot.left - 10.0, height], format!("{percent} %"), Style::TICK.right());
    }
    picture.text([plot.x(0.5), plot.bottom + 37.0], "Reward per step", Style::LABEL.centred());
    for ((_, scores), colour) in controllers.iter().zip(SERIES) {
        let (mut scores, count) = (scores.clone(), scores.len() as f32);
        scores.sort_by(f32::total_cmp);
        let stairs = scores.iter().enumerate().flat_map(|(below, &score)| {
            [below, below + 1].map(|passed| [x(score), y(1.0 - passed as f32 / count)])
        });
        picture.line([[plot.left, y(1.0)]].into_iter().chain(stairs), colour, 2.0);
    }
    Ok(picture)
}

/// Refuses a number of controllers that one plot cannot show.
pub fn check_count(controllers: usize) -> Result<()> {
    if (1..=MAX_CONTROLLERS).contains(&controllers) {
        return Ok(());
    }
    let limit = format!("a plot shows 1 to {MAX_CONTROLLERS} controllers, not {controllers}");
    Err(Error::Invalid(limit))
}

/// A picture with a title, and its one panel.
fn page([width, height]: [f32; 2], title: &str, subtitle: &str) -> (Picture, Area) {
    let mut picture = Picture::new([width as u32, height as u32]);
    let (panel, style) = (area(14.0, TOP, width - 14.0, height - 14.0), Style::LABEL.size(14.0));
    picture.fill(panel.rounded(8.0), PANEL);
    picture.text([18.0, 25.0], Style::TITLE.fit(title, 340.0), Style::TITLE);
    picture.text([18.0, 52.0], style.fit(subtitle, panel.width()), style);
    (picture, panel)
}

/// A controller's name, cut to its room in a legend.
fn short(name: &str) -> String {
    Style::LABEL.fit(name, 90.0)
}

fn legend(picture: &mut Picture, panel: Area, names: Vec<String>) {
    let (mut right, style) = (panel.right - 4.0, Style::LABEL.colour(INK).right());
    for (name, colour) in names.into_iter().zip(SERIES).rev() {
        right -= picture.text([right, 27.0], name, style) + 11.0;
        picture.fill(Shape::circle([right, 27.0], 5.0), colour);
        right -= 22.0;
    }
}

/// A horizontal axis under `plot`, with its grid.
fn across(picture: &mut Picture, plot: Area, axis: &Axis, title: &str) {
    for (tick, label) in &axis.ticks {
        let x = plot.x(axis.share(*tick));
        upright(picture, plot, x, GRID);
        picture.text([x, plot.bottom + 15.0], label, Style::TICK.centred());
    }
    picture.text([plot.x(0.5), plot.bottom + 37.0], title, Style::LABEL.centred());
}

fn interval(picture: &mut Picture, [mean, low, high]: [f32; 3], y: f32, colour: Colour) {
    picture.line([[low, y], [high, y]], colour, 2.0);
    for end in [low, high] {
        picture.line([[end, y - 4.0], [end, y + 4.0]], colour, 1.5);
    }
    picture.fill(Shape::circle([mean, y], 3.8), colour);
}

/// A gallery of named schematics, six to a row.
pub fn mosaic(tiles: Vec<(&str, Picture)>) -> Picture {
    const COLUMNS: usize = 6;
    const SCALE: f32 = 0.45;
    const GAP: f32 = 8.0;
    /// The cells that the title takes.
    const TITLE: usize = 2;
    let [width, height] = SCHEMATIC_SIZE.map(|side| (side as f32 * SCALE).round());
    let cell = |index: usize| {
        let left = GAP + (width + GAP) * (index % COLUMNS) as f32;
        let top = GAP + (height + 34.0 + GAP) * (index / COLUMNS) as f32;
        area(left, top, left + width, top + height + 34.0)
    };
    let size = [cell(COLUMNS - 1).right, cell(tiles.len() + TITLE - 1).bottom];
    let mut picture = Picture::new(size.map(|side| (side + GAP) as u32));
    let ([x, y], style) = ([cell(0).right + GAP / 2.0, cell(0).y(0.5)], Style::TITLE.centred());
    picture.text([x, y - 22.0], "TargetGym", style.size(76.0));
    let style = Style::LABEL.size(26.0).centred();
    picture.text([x, y + 48.0], "Industrial setpoint-tracking tasks", style);
    let cells = || (TITLE..).map(cell);
    cells().take(tiles.len()).for_each(|cell| picture.fill(cell.rounded(8.0), PANEL));
    picture.settle();
    for ((name, schematic), cell) in tiles.into_iter().zip(cells()) {
        picture.place(schematic.wordless(), [cell.left, cell.top], SCALE);
        picture.text([cell.x(0.5), cell.bottom - 20.0], name, Style::VALUE.size(21.0).centred());
    }
    picture
}
