//! The views and gauges that the aircraft's dashboards share.

use super::airliner::{Airliner, SEEN_FROM_ABOVE, View};
use super::parts::*;
use crate::chart::level;
use crate::scale::{Axis, extent, round_up};

/// The steps of the past that a side view shows.
const TRAIL_STEPS: f32 = 110.0;

/// The panes of a schematic with three views.
pub const PLAN: Area = area(0.0, 0.0, 400.0, 410.0);
pub const UPPER: Area = area(408.0, 0.0, 640.0, 190.0);
pub const LOWER: Area = area(408.0, 198.0, 640.0, 410.0);

/// A pane of sky, named in its corner.
pub fn pane(p: &mut Picture, pane: Area, name: &str) {
    p.fill(pane.rounded(8.0), SKY);
    p.text([pane.left + 12.0, pane.top + 18.0], name, Style::LABEL);
}

/// A bar of a round length in the corner of a plan.
pub fn scale_bar(p: &mut Picture, pixels_per_metre: f32) {
    let metres = round_up(40.0 / pixels_per_metre);
    let (left, y) = (PLAN.left + 14.0, PLAN.bottom - 16.0);
    let right = left + metres * pixels_per_metre;
    p.line([[left, y - 5.0], [left, y], [right, y], [right, y - 5.0]], MUTED, 1.5);
    let (length, unit) = if metres < 1e3 { (metres, "m") } else { (metres / 1e3, "km") };
    p.text([right + 8.0, y - 3.0], format!("{} {unit}", brief(length)), Style::TICK);
}

/// The aircraft from the side, with its trail and its target. Heights are magnified to fit them.
pub fn side_view(p: &mut Picture, s: &Scene, pane: Area, length: f32, target: fn(&Scene) -> f32) {
    let margin = 0.22 * length;
    let plot = area(
        pane.left + 54.0,
        pane.top + 30.0 + margin,
        pane.right - 10.0,
        pane.bottom - 6.0 - margin,
    );
    let nose = plot.right - 0.75 * length;
    let age = |moment: &Scene| s.step().saturating_sub(moment.step()) as f32 / TRAIL_STEPS;
    let recent: Vec<Scene> = s.history().rev().take_while(|moment| age(moment) <= 1.0).collect();
    let heights = extent(recent.iter().flat_map(|moment| [moment.state("z"), target(moment)]));
    let axis = Axis::around(heights.unwrap_or([0.0; 2]), 300.0, (plot.height() / 36.0).floor());
    let y = |height| plot.y(axis.share(height));
    if length > 100.0 {
        clouds(p, plot, s.state("x") / 60.0);
    }
    for (tick, label) in &axis.ticks {
        level(p, plot, y(*tick), SKY.towards(INK, 0.1));
        p.text([plot.left - 8.0, y(*tick)], label, Style::TICK.right());
    }
    let [ground, ceiling] = s.limits("min_alt", "max_alt");
    for limit in [ground, ceiling].into_iter().filter(|&z| (0.0..=1.0).contains(&axis.share(z))) {
        if limit == ground {
            p.fill(area(plot.left, y(ground), plot.right, pane.bottom - 2.0), LAND);
        }
        p.trip_level([plot.left, plot.right], y(limit));
    }
    let x = |moment: &Scene| nose - (nose - plot.left) * age(moment);
    p.line(recent.iter().map(|moment| [x(moment), y(moment.state("z"))]), BLUE, 2.5);
    let targets = recent.iter().map(|moment| [x(moment), y(target(moment))]);
    p.dash(Shape::line([[plot.right, y(target(s))]].into_iter().chain(targets)), TARGET, 1.4);
    let (at, angle) = ([nose, y(s.state("z"))], s.state("theta"));
    // In a dive it shrinks to stay within the pane.
    let length = length.min(1.9 * (at[1] - pane.top).min(pane.bottom - at[1]) / angle.sin().abs());
    Airliner { view: View::Side, length, angle, bank: SEEN_FROM_ABOVE, colour: INK }.draw(p, at);
}

/// Clouds that drift back as the aircraft advances, and fade out at the edges.
fn clouds(p: &mut Picture, plot: Area, advanced: f32) {
    let sky = plot.inset(44.0);
    for (start, height) in [(0.1, 0.95), (0.36, 0.05), (0.62, 0.7), (0.85, 0.22)] {
        let across = (start - advanced / sky.width()).rem_euclid(1.0);
        let colour = SKY.towards(INK, 0.09 * (8.0 * across.min(1.0 - across)).min(1.0));
        let [x, y] = [sky.x(across), sky.y(height)];
        p.fill(area(x - 42.0, y - 4.0, x + 42.0, y + 16.0).rounded(10.0), colour);
        p.fill(Shape::circle([x - 12.0, y - 4.0], 18.0), colour);
        p.fill(Shape::circle([x + 14.0, y - 1.0], 13.0), colour);
    }
}

/// The observed altitude, between its trips. `of` names the aircraft, where there are several.
pub fn altitude(s: &Scene, of: &str) -> Reading {
    s.observed(&format!("{of}altitude")).trips(s.limits("min_alt", "max_alt"))
}

/// The speed over the ground of an aircraft that flies in three dimensions.
pub fn ground_speed(of: &'static str) -> Reading {
    let [x, y] = ["x_dot", "y_dot"].map(|field| format!("{of}{field}"));
    Reading::new("Ground speed", "m/s", move |s| s.state(&x).hypot(s.state(&y))).over(150.0, 270.0)
}

/// The strength of the gust.
pub fn gust() -> Reading {
    let strength = |s: &Scene| {
        let parts =
            ["gust_x", "gust_y", "gust_z"].into_iter().filter(|name| s.has(Kind::State, name));
        parts.map(|name| s.state(name)).fold(0.0, f32::hypot)
    };
    Reading::new("Gust", "m/s", strength).over(0.0, 20.0).hidden()
}

/// The fuel left.
pub fn fuel(s: &Scene, of: &str) -> Reading {
    let full = s.param("initial_fuel_quantity");
    s.unseen(&format!("{of}fuel"), "Fuel").over(0.0, full).in_unit("t", 1e-3)
}
