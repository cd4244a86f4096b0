use super::parts::*;

const BRICK: Colour = Colour::hex(0x5b4a48);

/// A section through the furnace, between its two regenerators.
pub fn glass_furnace(s: &Scene) -> Board {
    let crown = s.observed("crown_temperature").trips(s.limits("T_crown_min", "T_crown_max"));
    let melt = s.unseen("T_melt", "Melt").trips(s.limits("T_glass_min", "T_glass_max"));
    let batch = s.unseen("m_batch", "Batch blanket").in_unit("t", 1e-3);
    let pull = Reading::new("Pull", "kg/s", |s| s.param("m_pull") + s.state("m_pull_disturbance"));
    Board {
        schematic: Some(schematic),
        gauges: vec![
            crown.clone(),
            melt,
            s.observed("air_preheat"),
            s.unseen("T_work", "Working end"),
            s.observed("fuel_burning"),
            batch.clone(),
            s.unseen("T_stack", "Exhaust"),
            pull.over(0.0, 1.5 * s.param("m_pull")).hidden(),
        ],
        strips: vec![
            vec![crown.called("Crown"), s.unseen("T_crown", "True")],
            vec![s.observed("air_preheat")],
            vec![batch],
        ],
    }
}

fn schematic(p: &mut Picture, s: &Scene) {
    let heat = |celsius| glow(share(celsius, [350.0, 1900.0]));
    let vault = |rise: f32| arc([320.0, 140.0], [170.0 + rise, 52.0 + rise], [0.0, PI]);
    p.fill(area(134.0, 140.0, 506.0, 316.0), BRICK);
    p.fill(area(36.0, 146.0, 604.0, 204.0).rounded(10.0), BRICK);
    p.fill(area(46.0, 158.0, 594.0, 192.0), VOID);
    p.fill(Shape::polygon(vault(0.0).chain([[150.0, 300.0], [490.0, 300.0]])), glow(0.02));
    p.settle();
    let crown = glow(s.between("T_crown", "T_crown_min", "T_crown_max") * 0.85);
    p.stroke(Shape::line(vault(8.0)), crown, 16.0);
    p.fill(area(150.0, 240.0, 490.0, 300.0), heat(s.state("T_melt")));
    p.fill(area(416.0, 240.0, 490.0, 300.0), heat(s.state("T_work")));
    p.fill(area(404.0, 226.0, 418.0, 282.0), BRICK);
    let covered = (s.state("m_batch") / s.param("m_batch_full")).clamp(0.0, 1.0) * 250.0;
    let piles = evenly(24).map(|x| [150.0 + covered * x, 236.0 - 8.0 * (x * 4.0 * PI).sin().abs()]);
    p.fill(Shape::polygon(piles.chain([[150.0 + covered, 244.0], [150.0, 244.0]])), WALL);
    p.pipe(&[[454.0, 300.0], [454.0, 340.0]], heat(s.state("T_work")), 0.6);

    let firing_side = if s.seen("reversal_phase") < 0.5 { -1.0 } else { 1.0 };
    for (name, side) in [("T_rA", -1.0), ("T_rB", 1.0)] {
        let (x, cells) = (320.0 + side * 243.0, s.array(name));
        p.fill(area(x - 41.0, 196.0, x + 41.0, 346.0), BRICK);
        p.fill(area(x - 31.0, 190.0, x + 31.0, 338.0), VOID);
        for row in 0..3 * cells.len() {
            let top = 196.0 + (141.0 / (3 * cells.len()) as f32 * row as f32).round();
            for left in [-29.0, -14.0, 1.0, 16.0].map(|left| x + left) {
                p.fill(area(left, top, left + 13.0, top + 9.0), heat(cells[row / 3]));
            }
        }
        match side == firing_side {
            true => p.pipe(&[[x, 378.0], [x, 348.0]], BLUE, 0.6),
            false => p.pipe(&[[x, 346.0], [x, 378.0]], WALL, 0.6),
        }
        p.label([x, 393.0], if side == firing_side { "Air" } else { "Exhaust" });
        p.hidden_label([x - 6.0, 130.0], "Regenerator");
    }
    let length = 310.0 * s.state("fuel_flow") / s.param("fuel_max");
    let (root, angle) = ([320.0 + firing_side * 180.0, 175.0], FRAC_PI_2 * (1.0 + firing_side));
    p.flame(root, angle, [length, length / 5.0]);

    p.tag([320.0, 42.0], "Crown thermocouple", s.quote("T_crown_meas", 1));
    p.hidden_tag([196.0, 346.0], "Batch", amount(s.state("m_batch") / 1e3, 1, "t"));
    p.hidden_tag([320.0, 346.0], "Melt", s.quote("T_melt", 0));
    p.label([454.0, 356.0], "Glass");
}
