use super::parts::*;

/// The column with its trays, condenser and reboiler.
pub fn distillation(s: &Scene) -> Board {
    let top = s.observed("top_purity").trips([s.param("yD_floor")]).in_unit("%", 100.0);
    let bottom = s.observed("bottom_impurity").trips([s.param("xB_ceiling")]).in_unit("%", 100.0);
    let feed = s.unseen("zF", "Feed composition").in_unit("%", 100.0);
    Board {
        schematic: Some(schematic),
        gauges: vec![
            top.clone(),
            bottom.clone(),
            s.input("L", "Reflux", ["L_min", "L_max"]),
            s.input("V", "Boilup", ["V_min", "V_max"]),
            Reading::new("Distillate flow", "kmol/min", distillate).over(0.0, s.param("F")),
            feed.clone(),
        ],
        strips: vec![vec![top], vec![bottom], vec![feed]],
    }
}

/// The vapour that reaches the condenser, less the reflux, kmol/min.
fn distillate(s: &Scene) -> f32 {
    s.state("V") + (1.0 - s.param("qF")) * s.param("F") - s.state("L")
}

/// The heavy component is blue and the light one yellow.
fn tint(light: f32) -> Colour {
    Colour::along(&[0x2d64a8, 0x58a39a, 0xeed85a].map(Colour::hex), light)
}

fn schematic(p: &mut Picture, s: &Scene) {
    let [bottoms, trays @ .., top] = s.array("x") else { return };
    let (column, flow) = (area(226.0, 44.0, 306.0, 366.0), |kmol_per_min: f32| kmol_per_min / 4.0);
    let (light, heavy, drawn) = (tint(*top), tint(*bottoms), distillate(s));
    p.pipe(&[[266.0, 44.0], [266.0, 22.0], [400.0, 22.0], [400.0, 40.0]], WALL, flow(s.state("V")));
    p.pipe(
        &[[400.0, 80.0], [400.0, 148.0], [350.0, 148.0], [350.0, 84.0], [308.0, 84.0]],
        light,
        flow(s.state("L")),
    );
    p.pipe(&[[400.0, 148.0], [600.0, 148.0]], light, flow(drawn));
    p.pipe(&[[266.0, 366.0], [266.0, 388.0], [400.0, 388.0], [400.0, 360.0]], heavy, 0.6);
    p.pipe(&[[400.0, 388.0], [600.0, 388.0]], heavy, flow(s.param("F") - drawn));
    p.pipe(&[[400.0, 330.0], [400.0, 296.0], [308.0, 296.0]], WALL, flow(s.state("V")));
    p.pipe(&[[60.0, 205.0], [224.0, 205.0]], tint(s.state("zF")), flow(s.param("F")));
    let fired = glow(0.3 + 0.4 * s.between("V", "V_min", "V_max"));
    for (y, colour) in [(62.0, WATER), (336.0, fired)] {
        p.vessel(Shape::circle([400.0, y], 22.0), colour);
        let coil =
            [[-32.0, 0.0], [-14.0, 0.0], [-6.0, -10.0], [6.0, 10.0], [14.0, 0.0], [32.0, 0.0]];
        p.stroke(Shape::line(coil).placed([400.0, y], 0.0, 1.0), INK, 2.0);
    }
    p.vessel(area(372.0, 98.0, 428.0, 124.0).rounded(13.0), light.faded(0.8));

    p.vessel(column.rounded(30.0), VOID);
    let stack = area(column.left + 4.0, 68.0, column.right - 4.0, 341.0);
    for (index, &light) in trays.iter().enumerate() {
        let bottom = stack.y(index as f32 / trays.len() as f32).round();
        let (left, right) = if index % 2 == 0 { (0.0, 9.0) } else { (9.0, 0.0) };
        p.fill(area(stack.left + left, bottom - 5.0, stack.right - right, bottom), tint(light));
    }

    let percent = |light: f32| amount(100.0 * light, 2, "% light");
    p.tag([536.0, 116.0], "Distillate", percent(*top));
    p.tag([536.0, 356.0], "Bottoms", percent(*bottoms));
    p.hidden_tag([126.0, 172.0], "Feed", percent(s.state("zF")));
    p.hidden_label([142.0, 100.0], "Tray compositions");
    p.label([478.0, 50.0], "Condenser");
    p.tag([378.0, 182.0], "Reflux", s.quote("L", 2));
    p.tag([378.0, 264.0], "Boilup", s.quote("V", 2));
    if drawn <= s.param("D_min") + 1e-4 || drawn >= s.param("D_max") - 1e-4 {
        p.text([536.0, 172.0], "Flow at its limit", Style::LABEL.colour(AMBER).centred());
    }
}
