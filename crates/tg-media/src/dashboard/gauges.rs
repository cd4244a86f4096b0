//! Bars with a value, a target and trips.

use super::{Reading, Scene};
use crate::chart::hidden_mark;
use crate::picture::{Area, Picture, Point, Shape, Style, area};
use crate::scale::{Axis, decimals, extent, fixed};
use crate::theme::{BLUE, GRID, HIDDEN, INK, TARGET, TRIP};

const ROW: f32 = 42.0;
/// The room at the foot of the panel, for the key.
const KEY: f32 = 28.0;

/// How many gauges `panel` has room for.
pub fn capacity(panel: Area) -> usize {
    2 * ((panel.height() - KEY) / ROW) as usize
}

/// Draws the gauges in one column or two, and the key to their marks.
pub fn draw(picture: &mut Picture, panel: Area, gauges: &[Reading], scene: &Scene) {
    let columns = if 2 * gauges.len() <= capacity(panel) { 1 } else { 2 };
    let rows = gauges.len().div_ceil(columns).max(1);
    let (width, height) =
        (panel.width() / columns as f32, (panel.height() - KEY - 6.0) / rows as f32);
    let height = height.min(1.7 * ROW);
    for (index, gauge) in gauges.iter().enumerate() {
        let left = panel.left + width * (index % columns) as f32;
        let top = (panel.top + 6.0 + height * ((index / columns) as f32 + 0.5) - ROW / 2.0).round();
        gauge.draw(picture, area(left + 18.0, top, left + width - 18.0, top + ROW), scene);
    }
    let ([mut x, y], style) = ([panel.left + 24.0, panel.bottom - 15.0], Style::LABEL.size(12.0));
    target_mark(picture, [x, y + 4.0]);
    x += picture.text([x + 11.0, y], "Target", style) + 34.0;
    trip_mark(picture, [x, y]);
    x += picture.text([x + 8.0, y], "Trip", style) + 36.0;
    hidden_mark(picture, [x, y]);
    picture.text([x + 13.0, y], "Hidden from the controller", style.colour(HIDDEN));
}

fn target_mark(picture: &mut Picture, [x, y]: Point) {
    picture.fill(Shape::polygon([[x, y], [x - 4.5, y - 7.0], [x + 4.5, y - 7.0]]), TARGET);
}

fn trip_mark(picture: &mut Picture, [x, y]: Point) {
    picture.fill(area(x.round() - 1.0, y - 7.0, x.round() + 2.0, y + 7.0), TRIP);
}

impl Reading {
    fn draw(&self, picture: &mut Picture, cell: Area, scene: &Scene) {
        let (value, target) = ((self.value)(scene), self.target.as_ref().map(|read| read(scene)));
        let normal = self.range.unwrap_or_else(|| {
            let values = scene.history().map(|scene| (self.value)(&scene));
            extent(values.chain(target)).unwrap_or([0.0, 1.0])
        });
        let marks = self.trips.iter().copied().chain([value]).chain(target);
        let ends = extent(normal.into_iter().chain(marks));
        let axis = Axis::around(ends.unwrap_or([0.0, 1.0]), 0.0, 12.0);

        let (y, mut right) = (cell.top + 11.0, cell.right);
        if !self.unit.is_empty() {
            let gap = if self.unit == "°" { 1.0 } else { 4.0 };
            let unit = Style::LABEL.fit(&self.unit, 70.0);
            right -= picture.text([right, y], unit, Style::LABEL.right()) + gap;
        }
        let span = if self.range.is_some() { normal } else { axis.range };
        let digits = fixed(value, decimals((span[1] - span[0]) / 200.0));
        right -= picture.text([right, y], digits, Style::VALUE.right()) + 10.0;
        let (mut left, mut style) = (cell.left, Style::LABEL.colour(INK.faded(0.88)));
        if self.hidden {
            hidden_mark(picture, [left + 7.0, y]);
            (left, style) = (left + 20.0, style.colour(HIDDEN));
        }
        picture.text([left, y], style.fit(&self.label, right - left), style);

        let y = cell.top + 30.0;
        let bar = area(cell.left + 48.0, y - 2.0, cell.right - 48.0, y + 2.0);
        if let [(_, low), .., (_, high)] = &axis.ticks[..] {
            picture.text([cell.left, y], low, Style::TICK);
            picture.text([cell.right, y], high, Style::TICK.right());
        }
        let (x, colour) =
            (|value| bar.x(axis.share(value)), if self.hidden { HIDDEN } else { BLUE });
        picture.fill(bar, GRID);
        let (from, to) = (x(0.0).round(), x(value).round());
        picture.fill(Area { left: from.min(to), right: from.max(to), ..bar }, colour.faded(0.55));
        self.trips.iter().for_each(|&trip| trip_mark(picture, [x(trip), y]));
        picture.fill(Shape::circle([x(value), y], 4.5), colour);
        if let Some(target) = target {
            target_mark(picture, [x(target), y - 3.0]);
        }
    }
}
