use super::parts::*;

/// The core and its rods, with a steam generator, inside the containment.
pub fn reactor(s: &Scene) -> Board {
    let power = s.observed("power").trips(s.limits("n_min", "n_max")).in_unit("%", 100.0);
    let rods =
        |name, label| s.input(name, label, ["rho_ext_min", "rho_ext_max"]).in_unit("pcm", 1e5);
    let xenon = s.unseen("Xe_hat", "Xenon").in_unit("%", 100.0);
    let coolant = s.observed("coolant_temperature");
    Board {
        schematic: Some(schematic),
        gauges: vec![
            power.clone(),
            s.unseen("T_fuel", "Fuel temperature").trips(s.limits("T_fuel_min", "T_fuel_max")),
            rods("rho_ext", "Rod reactivity").following(rods("rho_ext_cmd", "")),
            xenon.clone(),
            coolant.clone().trips(s.limits("T_coolant_min", "T_coolant_max")),
            s.unseen("I_hat", "Iodine").in_unit("%", 100.0),
        ],
        strips: vec![vec![power], vec![coolant], vec![xenon]],
    }
}

fn schematic(p: &mut Picture, s: &Scene) {
    let dome =
        arc([324.0, 150.0], [204.0, 132.0], [0.0, PI]).chain([[120.0, 394.0], [528.0, 394.0]]);
    let dome = Shape::polygon(dome);
    p.fill(dome.clone(), VOID);
    p.stroke(dome, STEEL, 7.0);
    p.settle();
    let tint = |kelvin| warmth(share(kelvin, [545.0, 590.0]));
    let (hot, cold, power) = (tint(s.state("T_coolant")), tint(s.param("T_inlet")), s.state("n"));
    p.pipe(&[[456.0, 130.0], [456.0, 112.0], [616.0, 112.0]], INK.faded(0.8), power);
    let generator = area(420.0, 128.0, 492.0, 320.0);
    p.vessel(generator.rounded(30.0), WATER.faded(0.45));
    p.pipe(&[[456.0, 200.0], [472.0, 200.0], [472.0, 348.0], [330.0, 348.0]], cold, 0.9);
    p.line(
        [
            [330.0, 214.0],
            [380.0, 214.0],
            [380.0, 290.0],
            [440.0, 290.0],
            [440.0, 200.0],
            [458.0, 200.0],
        ],
        hot,
        9.0,
    );
    p.pump([400.0, 348.0]);

    let core = area(198.0, 226.0, 314.0, 346.0);
    p.vessel(area(178.0, 150.0, 334.0, 380.0).rounded(52.0), WATER.faded(0.5));
    p.fill(
        core.inset(-9.0).rounded(16.0),
        WATER.faded(0.5).towards(Colour::hex(0x6fd8ff), 0.7 * power),
    );
    let withdrawn = s.between("rho_ext", "rho_ext_min", "rho_ext_max");
    let tip = core.y(0.96 * withdrawn).round();
    for index in 0..6 {
        let left = core.left + 21.0 * index as f32;
        let fuel = glow(share(s.state("T_fuel"), [400.0, 1300.0]));
        p.fill(Area { left, right: left + 11.0, ..core }, fuel);
        if index < 5 {
            p.fill(area(left + 13.0, tip - 150.0, left + 19.0, tip), INK);
        }
    }
    p.fill(area(core.left + 8.0, tip - 156.0, core.right - 8.0, tip - 148.0).rounded(3.0), INK);
    for at in scatter(core, 22.0 * s.state("Xe_hat"), 0.0) {
        p.fill(Shape::circle(at, 2.6), HIDDEN.towards(PAGE, 0.35));
    }

    p.tag([60.0, 150.0], "Rods out", amount(100.0 * withdrawn, 1, "%"));
    p.hidden_tag([60.0, 250.0], "Fuel", s.quote("T_fuel", 0));
    p.hidden_tag([60.0, 320.0], "Xenon", amount(100.0 * s.state("Xe_hat"), 0, "%"));
    p.tag([377.0, 182.0], "Coolant", s.quote("T_coolant", 0));
    p.tag([584.0, 76.0], "Power", amount(100.0 * power, 1, "%"));
    p.tag([584.0, 150.0], "Demand", amount(100.0 * s.state("target_n"), 1, "%"));
}
