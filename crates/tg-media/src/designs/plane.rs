use super::flight::{altitude, fuel, gust, pane, side_view};
use super::parts::*;

const WHOLE: Area = area(0.0, 0.0, 640.0, 410.0);

/// The aircraft that flies in a vertical plane, from the side.
pub fn plane(s: &Scene) -> Board {
    let mut speed = s.observed("horizontal_speed");
    if s.param("speed_weight") > 0.0 {
        speed = speed.following(s.observed("target_speed"));
    }
    let pitch = s.observed("pitch").in_degrees();
    Board {
        schematic: Some(schematic),
        gauges: vec![
            altitude(s, ""),
            speed.clone(),
            s.observed("climb_rate"),
            pitch.clone(),
            s.observed("power").called("Engine power").in_unit("%", 100.0),
            s.observed("elevator").in_degrees(),
            gust(),
            fuel(s, ""),
        ],
        strips: vec![vec![altitude(s, "")], vec![speed], vec![pitch]],
    }
}

fn schematic(p: &mut Picture, s: &Scene) {
    pane(p, WHOLE, "From the side: altitude in m, magnified");
    p.settle();
    side_view(p, s, WHOLE, 170.0, |s| s.state("target_altitude"));
}
