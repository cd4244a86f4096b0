use super::parts::*;

/// A stirred tank in the colours of universal indicator.
pub fn ph_neutralization(s: &Scene) -> Board {
    let ph = s.observed("ph").called("Outlet").trips(s.limits("pH_min", "pH_max"));
    let buffer = s.unseen("q2", "Buffer flow");
    Board {
        schematic: Some(schematic),
        gauges: vec![
            ph.clone(),
            s.input("q3", "Base flow", ["q3_min", "q3_max"]),
            s.observed("base_valve"),
            buffer.clone(),
            s.unseen("Wa", "Charge balance").in_unit("mmol/L", 1e3),
            s.unseen("Wb", "Carbonate").in_unit("mmol/L", 1e3),
        ],
        strips: vec![vec![ph], vec![buffer]],
    }
}

fn indicator(ph: f32) -> Colour {
    let stops = [0xd7352e, 0xee8a2b, 0xd9cf3a, 0x37a862, 0x2a8fb0, 0x3f5cc4, 0x8146ba];
    Colour::along(&stops.map(Colour::hex), share(ph, [2.0, 12.0]))
}

fn schematic(p: &mut Picture, s: &Scene) {
    let scale = area(556.0, 48.0, 578.0, 378.0);
    let y = |ph| scale.y(share(ph, [1.5, 12.5]));
    for ph in (2..=12u8).map(f32::from) {
        p.fill(Area { top: y(ph + 0.5), bottom: y(ph - 0.5), ..scale }, indicator(ph));
        p.text([scale.right + 18.0, y(ph)], brief(ph), Style::TICK);
    }
    p.label([567.0, 30.0], "pH");
    p.settle();
    let (ph, tank) = (s.state("pH"), area(130.0, 160.0, 390.0, 376.0));
    p.setpoint([scale.left - 6.0, scale.right + 12.0], y(s.state("target_pH")));
    p.pipe(&[[524.0, y(ph)], [552.0, y(ph)]], INK, 0.1);

    p.pipe(&[[390.0, 356.0], [490.0, 356.0]], indicator(ph), 0.9);
    p.tank(tank, 0.76, indicator(ph).faded(0.85));
    p.stirrer([270.0, 150.0], 326.0, s);
    let most = s.param("q3_max");
    p.pipe(&[[30.0, 110.0], [156.0, 110.0], [156.0, 202.0]], indicator(2.0), s.param("q1") / most);
    p.pipe(&[[206.0, 72.0], [206.0, 202.0]], HIDDEN.faded(0.9), s.state("q2") / 4.0);
    p.pipe(&[[490.0, 84.0], [326.0, 84.0], [326.0, 202.0]], indicator(10.5), s.state("q3") / most);
    p.valve([410.0, 84.0], 0.0);
    p.line([[364.0, 270.0], [364.0, 140.0], [420.0, 140.0], [420.0, 176.0]], WALL, 2.0);
    p.fill(area(359.0, 180.0, 369.0, 280.0).rounded(5.0), INK);
    p.vessel(area(404.0, 176.0, 494.0, 214.0).rounded(6.0), VOID);
    p.text([449.0, 195.0], format!("pH {}", fixed(ph, 2)), Style::VALUE.size(17.0).centred());

    p.tag([76.0, 76.0], "Acid", amount(s.param("q1"), 1, "mL/s"));
    p.hidden_tag([206.0, 42.0], "Buffer", s.quote("q2", 2));
    p.tag([410.0, 44.0], "Base", s.quote("q3", 2));
    p.label([440.0, 332.0], "Effluent");
}
