//! The pipes, vessels, flames and labels that schematics are made of.

pub use std::f32::consts::{FRAC_PI_2, PI, TAU};

use crate::chart::hidden_mark;
pub use crate::scale::{brief, fixed, share};
pub use crate::theme::*;
pub use crate::{Area, Board, Kind, Picture, Point, Reading, Scene, Shape, Style, area};

/// Water in a vessel.
pub const WATER: Colour = Colour::hex(0x2d74a8);
/// The inside of a vessel.
pub const VOID: Colour = Colour::hex(0x101720);

/// `count + 1` shares from 0 to 1.
pub fn evenly(count: usize) -> impl DoubleEndedIterator<Item = f32> + Clone {
    (0..=count).map(move |index| index as f32 / count as f32)
}

/// Points of an ellipse, anticlockwise from one angle to another.
pub fn arc([x, y]: Point, [a, b]: [f32; 2], [from, to]: [f32; 2]) -> impl Iterator<Item = Point> {
    let angles = evenly(36).map(move |part| from + (to - from) * part);
    angles.map(move |angle| [x + a * angle.cos(), y - b * angle.sin()])
}

/// Points spread evenly over `within`, which have risen by `risen` of its height and come round.
pub fn scatter(within: Area, count: f32, risen: f32) -> impl Iterator<Item = Point> {
    let place =
        move |n: f32| [within.x((n * 0.754_878).fract()), within.y((n * 0.569_84 + risen).fract())];
    (1..=count.clamp(0.0, 200.0) as u32).map(move |n| place(n as f32))
}

impl Picture {
    /// A filled shape with a wall round it.
    pub(super) fn vessel(&mut self, shape: impl Into<Shape>, inside: Colour) {
        let shape = shape.into();
        self.fill(shape.clone(), inside);
        self.stroke(shape, WALL, 2.5);
    }

    /// An open tank, `full` of a liquid.
    pub(super) fn tank(&mut self, tank: Area, full: f32, liquid: Colour) {
        let Area { left, top, right, bottom } = tank;
        self.fill(tank, VOID);
        self.fill(tank.filled(full), liquid);
        self.line([[left, tank.y(full)], [right, tank.y(full)]], liquid.towards(INK, 0.45), 2.0);
        self.line([[left, top], [left, bottom], [right, bottom], [right, top]], WALL, 3.0);
    }

    /// A pipe with an arrowhead at its end. Its width follows `flow`, from 0 to 1.
    pub(super) fn pipe(&mut self, route: &[Point], colour: Colour, flow: f32) {
        let [before @ .., from, to] = route else { return };
        let width = 2.0 + 8.0 * flow.clamp(0.0, 1.0);
        let (angle, head) = ((from[1] - to[1]).atan2(to[0] - from[0]), 7.0 + width);
        let neck = [to[0] - (head - 1.0) * angle.cos(), to[1] + (head - 1.0) * angle.sin()];
        self.line(before.iter().copied().chain([*from, neck]), colour, width);
        let arrowhead = Shape::polygon([[0.0, 0.0], [-1.0, -0.6], [-1.0, 0.6]]);
        self.fill(arrowhead.placed(*to, angle, head), colour);
    }

    /// A valve in a pipe that runs at `angle`.
    pub(super) fn valve(&mut self, at: Point, angle: f32) {
        let bow = Shape::polygon([[-14.0, -10.0], [14.0, 10.0], [14.0, -10.0], [-14.0, 10.0]]);
        self.vessel(bow.placed(at, angle, 1.0), PANEL);
    }

    /// A pump that delivers upwards.
    pub(super) fn pump(&mut self, at: Point) {
        self.vessel(Shape::circle(at, 19.0), PANEL);
        let impeller = Shape::polygon([[0.0, -12.0], [10.0, 7.0], [-10.0, 7.0]]);
        self.fill(impeller.placed(at, 0.0, 1.0), BLUE);
    }

    /// A motor, its shaft, and a paddle at `depth` that turns from step to step.
    pub(super) fn stirrer(&mut self, [x, y]: Point, depth: f32, scene: &Scene) {
        self.line([[x, y], [x, depth]], INK.faded(0.85), 4.0);
        self.vessel(area(x - 18.0, y - 26.0, x + 18.0, y).rounded(4.0), STEEL);
        let reach = 9.0 + 14.0 * (scene.step() as f32 * 0.6).cos().abs();
        for side in [-reach, reach] {
            self.fill(Shape::ellipse([x + side, depth], [reach, 8.0]), INK.faded(0.85));
        }
    }

    /// A flame from `root` towards `angle`, of this length and width.
    pub(super) fn flame(&mut self, root: Point, angle: f32, [length, width]: [f32; 2]) {
        let edge = |side: f32| {
            move |along: f32| [along * length, side * width * 1.3 * along.sqrt() * (1.0 - along)]
        };
        let along = evenly(16).map(|part| part * part);
        let outline = along.clone().map(edge(1.0)).chain(along.rev().map(edge(-1.0)));
        let tongue = Shape::polygon(outline);
        for (scale, heat) in [(1.0, 0.55), (0.74, 0.78), (0.45, 1.0)] {
            self.fill(tongue.clone().placed(root, angle, scale), glow(heat));
        }
    }

    /// The dashed level of a target.
    pub(super) fn setpoint(&mut self, [left, right]: [f32; 2], y: f32) {
        self.dash(Shape::line([[left, y], [right, y]]), TARGET, 1.6);
    }

    /// The level at which the plant trips.
    pub(super) fn trip_level(&mut self, [left, right]: [f32; 2], y: f32) {
        self.line([[left, y], [right, y]], TRIP, 1.6);
    }

    /// A label, centred on a point.
    pub(super) fn label(&mut self, at: Point, label: &str) {
        self.text(at, label, Style::LABEL.centred());
    }

    /// The label of something that the controller cannot see, centred on a point.
    pub(super) fn hidden_label(&mut self, [x, y]: Point, label: &str) {
        let width = self.text([x + 10.0, y], label, Style::LABEL.colour(HIDDEN).centred());
        hidden_mark(self, [x - width / 2.0 - 3.0, y]);
    }

    /// A label over a value, centred on a point.
    pub(super) fn tag(&mut self, [x, y]: Point, label: &str, value: String) {
        self.label([x, y - 10.0], label);
        self.text([x, y + 10.0], value, Style::VALUE.size(15.0).centred());
    }

    /// The same, for something that the controller cannot see.
    pub(super) fn hidden_tag(&mut self, [x, y]: Point, label: &str, value: String) {
        self.hidden_label([x, y - 10.0], label);
        self.text([x, y + 10.0], value, Style::VALUE.size(15.0).centred());
    }
}

/// `value` with this many decimals, and its unit.
pub fn amount(value: f32, decimals: usize, unit: &str) -> String {
    let space = if unit.is_empty() || unit == "°" { "" } else { " " };
    format!("{}{space}{unit}", fixed(value, decimals))
}

impl Scene<'_> {
    /// The state field `name` with this many decimals, and its declared unit.
    pub(super) fn quote(&self, name: &str, decimals: usize) -> String {
        let unit = self.position(Kind::State, name).map(|at| self.field(Kind::State, at).unit);
        amount(self.state(name), decimals, unit.unwrap_or_default())
    }

    /// How far the state field `name` is from one parameter to another.
    pub(super) fn between(&self, name: &str, low: &str, high: &str) -> f32 {
        share(self.state(name), self.limits(low, high))
    }

    /// The state field `name` under a label, on a gauge from one parameter to another.
    pub(super) fn input(&self, name: &str, label: &str, [low, high]: [&str; 2]) -> Reading {
        self.actual(name, label).over(self.param(low), self.param(high))
    }
}
