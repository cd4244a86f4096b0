use super::parts::*;

/// The level at the brim of a tank in the picture, m. The true brim is far above normal running.
const SHOWN_DEPTH: [f32; 2] = [0.4, 0.7];

/// Two tanks above two, and the pumps that feed them crosswise.
pub fn four_tank(s: &Scene) -> Board {
    let level =
        |n| s.observed(&format!("level_{n}")).trips([s.param("h_min")]).in_unit("cm", 100.0);
    let pump = |n| s.input(&format!("v{n}"), &format!("Pump {n}"), ["v_min", "v_max"]);
    Board {
        schematic: Some(schematic),
        gauges: vec![level(3), level(4), level(1), level(2), pump(1), pump(2)],
        strips: vec![vec![level(1)], vec![level(2)], vec![level(3), level(4)]],
    }
}

fn schematic(p: &mut Picture, s: &Scene) {
    p.tank(area(36.0, 366.0, 604.0, 394.0), 0.6, WATER);
    for (own, side, colour, over) in [(1, -1.0, BLUE, 22.0), (2, 1.0, AMBER, 42.0)] {
        let x = |from_centre: f32| 320.0 + side * from_centre;
        let (volts, split) = (format!("v{own}"), s.param(&format!("gamma{own}")));
        let flow = s.between(&volts, "v_min", "v_max");
        p.line([[x(260.0), 384.0], [x(260.0), 204.0]], colour, 2.0 + 8.0 * flow);
        let across = [[x(260.0), 204.0], [x(260.0), over], [x(-130.0), over], [x(-130.0), 70.0]];
        p.pipe(&across, colour, flow * (1.0 - split));
        p.pipe(&[[x(260.0), 204.0], [x(158.0), 204.0], [x(158.0), 231.0]], colour, flow * split);
        p.valve([x(260.0), 204.0], FRAC_PI_2);
        p.pump([x(260.0), 326.0]);
        p.tag([x(219.0), 276.0], &format!("Pump {own}"), s.quote(&volts, 1));

        for (number, top, depth) in [(own, 232.0, SHOWN_DEPTH[0]), (own + 2, 72.0, SHOWN_DEPTH[1])]
        {
            let tank = area(x(130.0) - 50.0, top, x(130.0) + 50.0, top + 108.0);
            let level = s.state(&format!("h{number}"));
            let fall = if number == own { 32.0 } else { 52.0 };
            p.pipe(&[[x(112.0), tank.bottom], [x(112.0), tank.bottom + fall]], WATER, level.sqrt());
            p.tank(tank, level / depth, WATER);
            p.trip_level([tank.left, tank.right], tank.y(s.param("h_min") / depth));
            if number == own {
                let target = s.state(&format!("target_h{own}"));
                p.setpoint([tank.left - 6.0, tank.right + 6.0], tank.y(target / depth));
            }
            let value = amount(100.0 * level, 1, "cm");
            p.tag([x(39.0), top + 40.0], &format!("Tank {number}"), value);
        }
    }
}
