use super::parts::*;

/// A stirred vessel in its cooling jacket.
pub fn cstr(s: &Scene) -> Board {
    let concentration = s.observed("concentration").trips(s.limits("C_a_min", "C_a_max"));
    let temperature = s.observed("temperature").trips(s.limits("T_min", "T_max"));
    let jacket = s.input("T_c", "Jacket", ["T_c_min", "T_c_max"]);
    let converted = Reading::new("Conversion", "%", |s| 100.0 * conversion(s)).over(0.0, 30.0);
    Board {
        schematic: Some(schematic),
        gauges: vec![concentration.clone(), temperature.clone(), converted, jacket],
        strips: vec![vec![concentration], vec![temperature]],
    }
}

fn conversion(s: &Scene) -> f32 {
    1.0 - s.state("C_a") / s.param("Caf")
}

fn schematic(p: &mut Picture, s: &Scene) {
    let liquid = warmth(0.55 + 0.45 * s.between("T", "T_min", "T_max"));
    let coolant = warmth(0.35 * s.between("T_c", "T_c_min", "T_c_max"));
    let vessel = area(226.0, 76.0, 414.0, 326.0);
    p.pipe(&[[320.0, 330.0], [320.0, 380.0], [580.0, 380.0]], liquid, 0.55);
    p.pipe(&[[70.0, 300.0], [200.0, 300.0]], coolant, 0.55);
    p.pipe(&[[440.0, 176.0], [570.0, 176.0]], coolant, 0.55);
    p.valve([130.0, 300.0], 0.0);
    p.vessel(area(202.0, 150.0, 438.0, 350.0).rounded(44.0), coolant);
    p.fill(vessel.rounded(44.0), VOID);
    p.fill(Area { top: 134.0, ..vessel }.rounded(44.0), liquid);
    p.fill(Area { top: 134.0, bottom: 200.0, ..vessel }, liquid);
    let product = area(244.0, 146.0, 396.0, 306.0);
    for at in scatter(product, 300.0 * conversion(s), s.step() as f32 * 0.013) {
        p.fill(Shape::circle(at, 3.0), glow(0.95));
    }
    p.stroke(vessel.rounded(44.0), WALL, 3.0);
    p.stirrer([320.0, 62.0], 270.0, s);
    p.pipe(&[[70.0, 48.0], [266.0, 48.0], [266.0, 120.0]], GREEN, 0.55);

    let feed = format!("{} mol/L, {} K", brief(s.param("Caf")), brief(s.param("Ti")));
    p.tag([128.0, 84.0], "Feed", feed);
    p.tag([120.0, 260.0], "Jacket", s.quote("T_c", 1));
    p.tag([500.0, 106.0], "Reactor", s.quote("T", 1));
    p.tag([520.0, 342.0], "Outlet", s.quote("C_a", 4));
}
