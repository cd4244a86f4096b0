use super::parts::*;

/// The lag, drawn as a tank that fills and drains.
pub fn first_order(s: &Scene) -> Board {
    let output = s.observed("output").trips(s.limits("x_min", "x_max"));
    let input = s.input("u", "Input", ["u_min", "u_max"]);
    Board {
        schematic: Some(schematic),
        gauges: vec![output.clone(), input.clone(), s.error("output_error").over(-2.0, 2.0)],
        strips: vec![vec![output], vec![input]],
    }
}

fn schematic(p: &mut Picture, s: &Scene) {
    let (tank, [low, high]) = (area(230.0, 84.0, 410.0, 350.0), s.limits("x_min", "x_max"));
    let full = |value| 0.06 + 0.88 * share(value, [low, high]);
    p.pipe(&[[410.0, 336.0], [540.0, 336.0], [540.0, 384.0]], WATER, 0.7 * full(s.state("x")));
    p.valve([475.0, 336.0], 0.0);
    p.tag([485.0, 298.0], "Time constant", amount(s.param("tau"), 2, "s"));
    p.tank(tank, full(s.state("x")), WATER);
    for trip in [low, high] {
        p.trip_level([tank.left - 12.0, tank.right], tank.y(full(trip)));
        p.text([tank.left - 18.0, tank.y(full(trip))], brief(trip), Style::LABEL.right());
    }
    p.setpoint([tank.left - 12.0, tank.right + 12.0], tank.y(full(s.state("target_x"))));
    p.tag([485.0, 180.0], "Output", s.quote("x", 3));
    p.tag([160.0, 180.0], "Setpoint", s.quote("target_x", 3));

    let (input, mut route) = (s.state("u"), [[90.0, 40.0], [290.0, 40.0], [290.0, 90.0]]);
    if input < 0.0 {
        route.reverse();
    }
    let most = s.param("u_min").abs().max(s.param("u_max"));
    p.pipe(&route, if input < 0.0 { AMBER } else { BLUE }, input.abs() / most);
    p.valve([190.0, 40.0], 0.0);
    p.tag([120.0, 76.0], "Input", s.quote("u", 2));
}
