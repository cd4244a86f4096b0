use super::parts::*;

/// A row of modules, their inverter and the grid.
pub fn battery(s: &Scene) -> Board {
    let charge = s.observed("state_of_charge").trips(s.limits("soc_min", "soc_max"));
    let charge = charge.in_unit("%", 100.0);
    let voltage = s.observed("cell_voltage").trips(s.limits("V_cell_min", "V_cell_max"));
    Board {
        schematic: Some(schematic),
        gauges: vec![
            s.observed("power"),
            charge.clone(),
            voltage.clone(),
            s.observed("cell_temperature").trips([s.param("T_max")]),
            s.unseen("v_rc", "Polarisation"),
            s.unseen("q_loss", "Capacity faded").in_unit("ppm", 1e6),
        ],
        strips: vec![vec![s.observed("power")], vec![charge], vec![voltage]],
    }
}

fn pylon(p: &mut Picture, x: f32) {
    let lattice: [&[Point]; 4] = [
        &[[-24.0, 150.0], [-7.0, 56.0], [0.0, 22.0], [7.0, 56.0], [24.0, 150.0]],
        &[[-24.0, 150.0], [17.0, 114.0], [-12.0, 84.0], [7.0, 56.0]],
        &[[24.0, 150.0], [-17.0, 114.0], [12.0, 84.0], [-7.0, 56.0]],
        &[[-30.0, 56.0], [30.0, 56.0], [0.0, 40.0], [-30.0, 56.0]],
    ];
    for member in lattice {
        p.line(member.iter().map(|[across, y]| [x + across, *y]), WALL, 2.0);
    }
}

fn schematic(p: &mut Picture, s: &Scene) {
    let cell = |index: u8| 52.0 + 69.0 * f32::from(index);
    let cells = || (0..8).map(|index| area(cell(index), 232.0, cell(index) + 53.0, 360.0));
    let sag = |u: f32| [110.0 + 420.0 * u, 56.0 - 4.0 * (2.0 * u - 1.0).powi(2) + 4.0];
    p.line(evenly(20).map(sag), WALL, 2.0);
    [80.0, 560.0].into_iter().for_each(|x| pylon(p, x));
    p.line([[cell(0) + 25.0, 208.0], [cell(7) + 28.0, 208.0]], STEEL, 4.0);
    for cell in cells() {
        let x = cell.x(0.5);
        p.line([[x, 208.0], [x, 226.0]], STEEL, 3.0);
        p.fill(area(x - 10.0, 223.0, x + 10.0, 234.0).rounded(3.0), WALL);
        p.vessel(cell.rounded(7.0), VOID);
    }
    p.vessel(area(296.0, 112.0, 344.0, 156.0).rounded(5.0), GRID);
    p.line(evenly(16).map(|u| [306.0 + 28.0 * u, 127.0 - 5.0 * (u * TAU).sin()]), INK, 2.0);
    p.line([[306.0, 144.0], [334.0, 144.0]], INK, 2.0);
    p.settle();

    let (power, inside) = (s.state("power"), |cell: Area| cell.inset(5.0));
    cells().for_each(|cell| {
        p.fill(inside(cell).filled(s.state("soc")).rounded(3.0), GREEN.faded(0.85))
    });
    for limit in s.limits("soc_min", "soc_max") {
        p.trip_level([38.0, 602.0], inside(area(0.0, 232.0, 0.0, 360.0)).y(limit));
    }
    let (colour, word) = if power < 0.0 { (GREEN, "Charging") } else { (AMBER, "Discharging") };
    for [low, high] in [[206.0, 159.0], [110.0, 62.0]] {
        let route = if power < 0.0 { [high, low] } else { [low, high] };
        p.pipe(&route.map(|y| [320.0, y]), colour, 1.3 * power.abs() / s.param("power_max"));
    }

    p.label([320.0, 40.0], "Grid");
    p.tag([220.0, 134.0], "Request", amount(s.state("target_power") / 1e6, 3, "MW"));
    p.tag([420.0, 134.0], word, amount(power / 1e6, 3, "MW"));
    let (charge, heat) = (amount(100.0 * s.state("soc"), 1, "%"), s.quote("T_cell", 1));
    p.text(
        [320.0, 386.0],
        format!("{charge} charged, at {heat}"),
        Style::VALUE.size(15.0).centred(),
    );
}
