use super::parts::*;

const DRUM: Point = [236.0, 132.0];
const RADIUS: f32 = 88.0;

/// The drum over its downcomer and its fired risers.
pub fn boiler_drum(s: &Scene) -> Board {
    let trip = s.param("level_trip");
    let level = s.observed("level").trips([-trip, trip]).in_unit("cm", 100.0);
    let pressure = s.observed("pressure").trips(s.limits("pressure_min", "pressure_max"));
    let feed = s.actual("q_feed", "Feedwater").over(0.0, s.param("q_feed_max"));
    Board {
        schematic: Some(schematic),
        gauges: vec![
            level.clone(),
            pressure.clone(),
            feed,
            s.actual("Q_fuel", "Firing").over(0.0, s.param("Q_max")).in_unit("MW", 1e-6),
            s.observed("steam_flow"),
            s.unseen("V_wt", "Water volume"),
            s.unseen("m_sr", "Steam in the risers"),
            s.unseen("m_sd", "Steam under the surface"),
        ],
        strips: vec![vec![level], vec![pressure], vec![s.observed("steam_flow")]],
    }
}

fn schematic(p: &mut Picture, s: &Scene) {
    let ([x, y], risers) = (DRUM, [356.0, 416.0, 476.0]);
    p.fill(area(310.0, 196.0, 522.0, 396.0).rounded(8.0), glow(0.0).faded(0.7));
    p.stroke(area(310.0, 196.0, 522.0, 396.0).rounded(8.0), STEEL, 4.0);
    p.settle();
    let (firing, risen) = (s.state("Q_fuel") / s.param("Q_max"), s.step() as f32 * 0.04);
    for x in [386.0, 446.0] {
        p.flame([x, 364.0], FRAC_PI_2, [165.0 * firing, 20.0 + 26.0 * firing]);
    }
    let froth = WATER.towards(INK, 0.3 * s.state("m_sr") / 1e3);
    p.line([[x - 24.0, y], [x - 24.0, 374.0], [485.0, 374.0]], WATER, 18.0);
    p.line([[485.0, 168.0], [x, 168.0]], froth, 16.0);
    for x in risers {
        p.line([[x, 366.0], [x, 168.0]], froth, 18.0);
        for at in scatter(area(x - 5.0, 170.0, x + 5.0, 340.0), s.state("m_sr") / 60.0, risen) {
            p.fill(Shape::circle(at, 2.2), INK);
        }
    }
    let most = s.param("q_feed_max");
    p.pipe(&[[x, 50.0], [x, 24.0], [600.0, 24.0]], INK.faded(0.85), s.state("q_steam") / most);
    p.pipe(&[[24.0, 176.0], [x - 76.0, 176.0]], BLUE, s.state("q_feed") / most);
    p.valve([84.0, 176.0], 0.0);

    // The trips are drawn at half the radius, so the level is magnified.
    let height = |level: f32| (0.5 * level / s.param("level_trip")).clamp(-0.95, 0.95);
    let surface = height(s.state("level"));
    p.fill(Shape::circle(DRUM, RADIUS), VOID.towards(INK, 0.12));
    let wetted = arc(DRUM, [RADIUS; 2], [PI - surface.asin(), TAU + surface.asin()]);
    p.fill(Shape::polygon(wetted), WATER);
    let under = area(x - 52.0, y - RADIUS * surface + 6.0, x + 52.0, y + 66.0);
    for at in scatter(under, s.state("m_sd").sqrt() * 2.0, risen) {
        p.fill(Shape::circle(at, 2.6), WATER.towards(INK, 0.7));
    }
    p.stroke(Shape::circle(DRUM, RADIUS), WALL, 5.0);
    for side in [-0.5, 0.5] {
        p.trip_level([x - 74.0, x + 74.0], y + side * RADIUS);
    }
    p.setpoint(
        [x - RADIUS - 12.0, x + RADIUS + 12.0],
        y - RADIUS * height(s.state("target_level")),
    );

    p.tag([84.0, 108.0], "Level", amount(100.0 * s.state("level"), 1, "cm"));
    p.tag([84.0, 216.0], "Feedwater", s.quote("q_feed", 1));
    p.tag([384.0, 86.0], "Pressure", s.quote("pressure", 2));
    p.tag([548.0, 58.0], "Steam", s.quote("q_steam", 1));
    p.tag([580.0, 330.0], "Firing", amount(s.state("Q_fuel") / 1e6, 0, "MW"));
    p.hidden_tag([580.0, 230.0], "Bubbles", s.quote("m_sr", 0));
    p.label([152.0, 320.0], "Downcomer");
}
