use super::airliner::{Airliner, View};
use super::flight::{
    LOWER, PLAN, UPPER, altitude, fuel, ground_speed, gust, pane, scale_bar, side_view,
};
use super::parts::*;
use crate::Schematic;
use crate::scale::extent;

/// The turn onto a heading, with the commanded direction as a ray.
pub fn plane3d_heading(s: &Scene) -> Board {
    let ray: Schematic = |p, s| {
        let (sin, cos) = s.state("target_heading").sin_cos();
        let ahead = [0.0, 9e3].map(|far| [s.state("x") + far * cos, s.state("y") + far * sin]);
        views(p, s, &ahead, |s| s.state("target_altitude"));
    };
    board(s, ray, altitude(s, ""), s.observed("track").in_degrees())
}

/// The circle.
pub fn plane3d_circle(s: &Scene) -> Board {
    let circle: Schematic = |p, s| {
        let path = pattern(s, 0.0, evenly(96).map(|part| [(part * TAU).cos(), (part * TAU).sin()]));
        views(p, s, &path, |s| s.state("target_altitude"));
    };
    board(s, circle, altitude(s, ""), s.error("radius_error").over(-200.0, 200.0))
}

/// The holding pattern.
pub fn plane3d_racetrack(s: &Scene) -> Board {
    let racetrack: Schematic = |p, s| {
        let turn = |end: f32| arc([2.0 * end, 0.0], [end; 2], [-FRAC_PI_2, FRAC_PI_2]);
        let outline = turn(1.0).chain(turn(-1.0)).chain(turn(1.0).take(1));
        views(p, s, &pattern(s, s.state("target_heading"), outline), |s| {
            s.state("target_altitude")
        });
    };
    board(s, racetrack, altitude(s, ""), s.error("cross_track_error").over(-200.0, 200.0))
}

/// The figure-8.
pub fn plane3d_figure8(s: &Scene) -> Board {
    fn path_altitude(s: &Scene) -> f32 {
        s.state("z") + s.state("to_path_z")
    }
    let figure8: Schematic = |p, s| {
        let lemniscate = evenly(128).map(|part| {
            let (sin, cos) = (part * TAU).sin_cos();
            [cos, sin * cos].map(|side| side / (1.0 + sin * sin))
        });
        views(p, s, &pattern(s, s.state("target_heading"), lemniscate), path_altitude);
    };
    let aside = |s: &Scene| s.state("to_path_x").hypot(s.state("to_path_y"));
    let aside = Reading::new("Distance beside the path", "m", aside).over(0.0, 200.0);
    board(s, figure8, altitude(s, "").following(Reading::new("", "", path_altitude)), aside)
}

fn board(s: &Scene, schematic: Schematic, altitude: Reading, lateral: Reading) -> Board {
    let bank = s.observed("bank").in_degrees();
    Board {
        schematic: Some(schematic),
        gauges: vec![
            altitude.clone(),
            lateral.clone(),
            s.observed("climb_rate"),
            bank.clone(),
            ground_speed(""),
            s.observed("pitch").in_degrees(),
            s.observed("power").called("Engine power").in_unit("%", 100.0),
            s.observed("aileron").in_degrees(),
            gust(),
            fuel(s, ""),
        ],
        strips: vec![vec![altitude], vec![lateral], vec![bank]],
    }
}

/// An outline in radii, turned by `angle` and put in its place on the ground, m.
fn pattern(s: &Scene, angle: f32, outline: impl Iterator<Item = Point>) -> Vec<Point> {
    let [x, y, radius] = ["target_x", "target_y", "target_radius"].map(|name| s.state(name));
    let (sin, cos) = angle.sin_cos();
    outline
        .map(|[u, v]| [x + radius * (u * cos - v * sin), y + radius * (u * sin + v * cos)])
        .collect()
}

fn views(p: &mut Picture, s: &Scene, path: &[Point], target_altitude: fn(&Scene) -> f32) {
    pane(p, PLAN, "From above");
    pane(p, UPPER, "From astern");
    pane(p, LOWER, "Altitude, m");
    let [x, y] = [UPPER.x(0.5), UPPER.y(0.45)];
    p.line([[UPPER.left + 14.0, y], [UPPER.right - 14.0, y]], SKY.towards(INK, 0.25), 1.0);
    p.settle();

    let trail: Vec<Point> =
        s.history().map(|moment| [moment.state("x"), moment.state("y")]).collect();
    let bounds = |axis: usize| extent(path.iter().chain(&trail).map(|point| point[axis]));
    let [[west, east], [south, north]] = [0, 1].map(|axis| bounds(axis).unwrap_or([0.0; 2]));
    let map = PLAN.inset(42.0);
    let scale = map.width() / (east - west).max(north - south).max(15e3);
    let place = |&[x, y]: &Point| {
        [
            map.x(0.5) + (x - (west + east) / 2.0) * scale,
            map.y(0.5) - (y - (south + north) / 2.0) * scale,
        ]
    };
    p.line(trail.iter().map(place), BLUE, 3.0);
    p.dash(Shape::line(path.iter().map(place)), TARGET, 1.4);
    scale_bar(p, scale);
    let (angle, bank) = (s.state("psi"), s.state("phi"));
    let airliner = Airliner { view: View::Above, length: 60.0, angle, bank, colour: INK };
    airliner.draw(p, place(&[s.state("x"), s.state("y")]));
    Airliner { view: View::Astern, length: 170.0, angle: 0.0, ..airliner }.draw(p, [x, y]);
    side_view(p, s, LOWER, 62.0, target_altitude);
}
