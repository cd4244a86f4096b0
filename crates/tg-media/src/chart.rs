//! The strip chart that dashboards and plots share, and the marks that they have in common.

use crate::picture::{Area, Picture, Point, Shape, Style, area};
use crate::scale::{Axis, extent, time_unit};
use crate::theme::{Colour, GRID, HIDDEN, MUTED, TRIP};

/// The room for a chart's heading and legend, which lie above it and never over a trace.
const HEADING: f32 = 30.0;
/// The room left of a chart, for its ticks.
const TICKS: f32 = 58.0;
/// The room under the last chart, for the time.
const TIME: f32 = 34.0;
/// A trace with more corners than this is noisy.
const NOISY_CORNERS: usize = 200;

/// Values against steps.
pub struct Line {
    /// Empty for one that is not in the legend.
    pub label: String,
    pub colour: Colour,
    pub look: Look,
    pub points: Vec<Point>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Look {
    Solid,
    Target,
    Hidden,
}

/// How a chart chooses its vertical range.
#[derive(Clone, Copy, Debug)]
pub enum Range {
    Fixed([f32; 2]),
    /// To fit the lines, and at least this wide.
    Fitted(f32),
    /// The values are logarithms.
    Decades,
}

pub struct Chart {
    pub title: String,
    pub unit: String,
    pub range: Range,
    pub lines: Vec<Line>,
    pub trips: Vec<f32>,
    /// Its height, relative to the others'.
    pub weight: f32,
}

/// Draws charts one above another, on one axis of time that is `steps` long.
pub fn stack(picture: &mut Picture, panel: Area, charts: &[Chart], steps: f32, step_seconds: f32) {
    let (unit, seconds) = time_unit(steps * step_seconds);
    let time = Axis::over([0.0, steps * step_seconds / seconds], 9.0);
    let room = panel.height() - TIME - 4.0 - HEADING * charts.len() as f32;
    let per_weight = room / charts.iter().map(|chart| chart.weight).sum::<f32>();
    let mut plot = area(panel.left + TICKS, 0.0, panel.right - 22.0, panel.top + 4.0);
    for chart in charts {
        plot.top = plot.bottom + HEADING;
        plot.bottom = (plot.top + chart.weight * per_weight).round();
        for (tick, _) in &time.ticks {
            upright(picture, plot, plot.x(time.share(*tick)), GRID.faded(0.6));
        }
        chart.draw(picture, plot, steps);
    }
    for (tick, label) in time.ticks.iter().skip(1) {
        let at = [plot.x(time.share(*tick)), plot.bottom + 18.0];
        picture.text(at, label, Style::TICK.centred());
    }
    picture.text([plot.left - 3.0, plot.bottom + 18.0], format!("0 {unit}"), Style::TICK);
}

/// A crisp vertical line through `plot`.
pub fn upright(picture: &mut Picture, plot: Area, x: f32, colour: Colour) {
    picture.fill(Area { left: x.floor(), right: x.floor() + 1.0, ..plot }, colour);
}

/// A crisp horizontal line through `plot`.
pub fn level(picture: &mut Picture, plot: Area, y: f32, colour: Colour) {
    picture.fill(Area { top: y.floor(), bottom: y.floor() + 1.0, ..plot }, colour);
}

/// The struck-out eye that marks what the controller cannot see. It is 14 pixels wide.
pub fn hidden_mark(picture: &mut Picture, [x, y]: Point) {
    picture.stroke(Shape::ellipse([x, y], [6.2, 3.7]), HIDDEN, 1.0);
    picture.fill(Shape::circle([x, y], 1.9), HIDDEN);
    picture.line([[x - 5.5, y + 5.5], [x + 5.5, y - 5.5]], HIDDEN, 1.3);
}

impl Chart {
    fn draw(&self, picture: &mut Picture, plot: Area, steps: f32) {
        let values = self.lines.iter().flat_map(|line| &line.points).map(|point| point[1]);
        let extent = extent(values).unwrap_or([0.0; 2]);
        let intervals = (plot.height() / 19.0).floor().clamp(2.0, 6.0);
        let axis = match self.range {
            Range::Fixed(range) => Axis::over(range, 2.0),
            Range::Fitted(least) => Axis::around(extent, least, intervals),
            Range::Decades => Axis::decades(extent[1]),
        };
        for (tick, label) in &axis.ticks {
            let y = plot.y(axis.share(*tick));
            level(picture, plot, y, GRID);
            picture.text([plot.left - 8.0, y], label, Style::TICK.right());
        }
        let mut trip_key = None;
        for &trip in self.trips.iter().filter(|&&trip| (0.0..=1.0).contains(&axis.share(trip))) {
            let label = "Trip".to_owned();
            trip_key = Some(Line { label, colour: TRIP, look: Look::Solid, points: Vec::new() });
            level(picture, plot, plot.y(axis.share(trip)), TRIP);
        }
        let place = |&[step, value]: &Point| [plot.x(step / steps), plot.y(axis.share(value))];
        // The first line lies on top, but under the dashes of its target.
        let (targets, values) =
            self.lines.iter().partition::<Vec<_>, _>(|l| l.look == Look::Target);
        for line in values.into_iter().rev().chain(targets) {
            let finite = line.points.iter().filter(|point| point[1].is_finite());
            let points: Vec<Point> = finite.map(place).collect();
            line.stroke(picture, &points);
            if let (Some(&last), true) = (points.last(), line.look != Look::Target) {
                picture.fill(Shape::circle(last, 2.8), line.colour);
            }
        }
        self.heading(picture, plot, trip_key);
    }

    fn heading(&self, picture: &mut Picture, plot: Area, trip_key: Option<Line>) {
        let (title, y) = (Style::VALUE.size(13.0), plot.top - 14.0);
        let mut left = plot.left;
        left += picture.text([left, y], title.fit(&self.title, plot.width() * 0.4), title) + 8.0;
        let unit = if self.unit == "°" { "deg" } else { &self.unit };
        left += picture.text([left, y], unit, Style::LABEL) + 16.0;
        let named = self.lines.iter().filter(|line| !line.label.is_empty());
        let named: Vec<&Line> = named.chain(&trip_key).collect();
        let (style, mut right) = (Style::LABEL.size(12.0), plot.right);
        let wanted: f32 = named.iter().map(|line| style.width(&line.label)).sum();
        let allowed = ((right - left - 40.0 * named.len() as f32) / wanted).min(2.0);
        for line in named.into_iter().rev() {
            let room = allowed * style.width(&line.label);
            right -= picture.text([right, y], style.fit(&line.label, room), style.right()) + 6.0;
            match line.look {
                Look::Hidden => hidden_mark(picture, [right - 8.0, y]),
                _ => line.stroke(picture, &[[right - 17.0, y], [right, y]]),
            }
            right -= 34.0;
        }
    }
}

impl Line {
    /// The line of a target.
    pub fn target(label: &str, colour: Colour, points: Vec<Point>) -> Self {
        Self { label: label.to_owned(), colour, look: Look::Target, points }
    }

    fn stroke(&self, picture: &mut Picture, points: &[Point]) {
        let corners = simplified(points);
        // A noisy trace is clearer as a hairline, and far quicker to paint.
        let width = if corners.len() > NOISY_CORNERS { 1.0 } else { 1.7 };
        let shape = Shape::line(corners);
        match self.look {
            Look::Target => {
                picture.dash(shape, self.colour.towards(MUTED, 0.2), f32::min(width, 1.3))
            }
            Look::Solid | Look::Hidden => picture.stroke(shape, self.colour, width),
        }
    }
}

/// `points`, from left to right, less those that lie within a fraction of a pixel of the line.
fn simplified(points: &[Point]) -> Vec<Point> {
    const TOLERANCE: f32 = 0.15;
    let mut kept: Vec<Point> = points.first().copied().into_iter().collect();
    // The slopes from the last point kept that pass close to every point since.
    let mut slopes = [f32::NEG_INFINITY, f32::INFINITY];
    for pair in points.windows(2) {
        let towards =
            |[x, y]: Point, offset: f32| (pair[1][1] + offset - y) / (pair[1][0] - x).max(1e-3);
        if !(slopes[0]..=slopes[1]).contains(&towards(kept[kept.len() - 1], 0.0)) {
            kept.push(pair[0]);
            slopes = [f32::NEG_INFINITY, f32::INFINITY];
        }
        let from = kept[kept.len() - 1];
        slopes =
            [slopes[0].max(towards(from, -TOLERANCE)), slopes[1].min(towards(from, TOLERANCE))];
    }
    kept.extend(points.last());
    kept
}
