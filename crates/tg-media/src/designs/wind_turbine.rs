use super::parts::*;

const HUB: Point = [340.0, 156.0];

/// The turbine from the front.
pub fn wind_turbine(s: &Scene) -> Board {
    let trips = s.limits("underspeed_factor", "overspeed_factor");
    let speed = s.observed("rotor_speed").trips(trips.map(|f| f * s.param("omega_rated_rpm")));
    let wind = s.unseen("v_wind", "Wind");
    Board {
        schematic: Some(schematic),
        gauges: vec![
            s.observed("power"),
            speed.clone(),
            s.observed("pitch").following(s.actual("pitch_cmd", "")),
            s.observed("torque"),
            wind.clone(),
            s.unseen("v_mean", "Mean wind"),
        ],
        strips: vec![vec![s.observed("power")], vec![speed], vec![wind]],
    }
}

fn schematic(p: &mut Picture, s: &Scene) {
    let [x, y] = HUB;
    p.fill(area(0.0, 0.0, 640.0, 410.0).rounded(8.0), SKY);
    let hills = evenly(40).map(|u| [640.0 * u, 372.0 + 9.0 * (7.0 * u + 1.0).sin()]);
    p.fill(Shape::polygon(hills.chain([[640.0, 402.0], [0.0, 402.0]])), LAND);
    p.fill(area(0.0, 386.0, 640.0, 410.0).rounded(8.0), LAND);
    p.stroke(Shape::circle(HUB, 140.0), SKY.towards(INK, 0.12), 1.0);
    p.fill(
        Shape::polygon([[x - 5.0, y], [x + 5.0, y], [x + 11.0, 388.0], [x - 11.0, 388.0]]),
        WALL,
    );
    p.fill(area(x - 14.0, y - 15.0, x + 14.0, y + 14.0).rounded(6.0), WALL);
    p.settle();

    let (mut turned, mut before) = (0.0, 0.0);
    for moment in s.history() {
        turned += moment.state("omega") * (moment.seconds() - before);
        before = moment.seconds();
    }
    let chord = 1.0 - 0.6 * (s.state("pitch") / 40.0).clamp(0.0, 1.0);
    let outline = [
        [0.0, -4.0],
        [30.0, -6.0],
        [140.0, -1.5],
        [139.0, 2.0],
        [80.0, 11.0],
        [30.0, 19.0],
        [14.0, 5.0],
        [0.0, 4.0],
    ];
    let blade = Shape::polygon(outline.map(|[along, across]| [along, -across * chord]));
    for third in evenly(3).skip(1) {
        p.fill(blade.clone().placed(HUB, FRAC_PI_2 + third * TAU - turned, 1.0), INK);
    }
    p.vessel(Shape::circle(HUB, 8.0), INK);
    let wind = (s.state("v_wind") / s.param("v_max")).clamp(0.0, 1.0);
    for (y, left) in [(106.0, 28.0), (146.0, 48.0), (186.0, 24.0), (226.0, 44.0)] {
        p.pipe(&[[left, y], [left + 20.0 + 125.0 * wind, y]], HIDDEN.faded(0.9), 0.6 * wind);
    }
    p.pipe(&[[x + 12.0, 380.0], [610.0, 380.0]], AMBER, s.seen("power") / 7.0);

    p.hidden_tag([92.0, 58.0], "Wind", s.quote("v_wind", 1));
    p.tag([562.0, 110.0], "Rotor", amount(s.state("omega") * 60.0 / TAU, 1, "rpm"));
    p.tag([562.0, 180.0], "Blade pitch", amount(s.state("pitch"), 1, "°"));
    p.tag([562.0, 334.0], "To the grid", amount(s.seen("power"), 3, "MW"));
}
