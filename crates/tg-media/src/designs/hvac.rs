use super::parts::*;

/// A section through the house, under the sky of the hour.
pub fn hvac(s: &Scene) -> Board {
    let air = s.observed("air_temperature").trips(s.limits("T_air_min", "T_air_max"));
    let (mass, outdoors) = (s.unseen("T_mass", "Building mass"), s.observed("outdoor_temperature"));
    Board {
        schematic: Some(schematic),
        gauges: vec![
            air.clone(),
            outdoors.clone(),
            s.observed("heat"),
            s.observed("sunshine").in_unit("%", 100.0),
            mass.clone(),
            s.unseen("T_surface", "Inner surfaces"),
        ],
        strips: vec![vec![air, mass], vec![outdoors]],
    }
}

fn schematic(p: &mut Picture, s: &Scene) {
    let (hours, sunshine) = (s.seconds() / 3600.0, s.seen("sunshine").clamp(0.0, 1.0));
    let (hour, sky) =
        (hours % 24.0, Colour::hex(0x111a2e).towards(Colour::hex(0x23486e), sunshine));
    p.fill(area(0.0, 0.0, 640.0, 410.0).rounded(8.0), sky);
    p.fill(area(0.0, 356.0, 640.0, 410.0).rounded(8.0), LAND);
    let light = [84.0, 150.0 - 84.0 * sunshine];
    if sunshine > 0.0 {
        p.fill(Shape::circle(light, 24.0), glow(0.85));
        for angle in evenly(10).skip(1) {
            let ray = Shape::line([[32.0, 0.0], [36.0 + 10.0 * sunshine, 0.0]]);
            p.stroke(ray.placed(light, angle * TAU, 1.0), glow(0.85), 3.0);
        }
    } else {
        p.fill(Shape::circle([84.0, 80.0], 22.0), INK.faded(0.85));
        p.fill(Shape::circle([95.0, 73.0], 19.0), sky);
    }

    let tint = |name| warmth(share(s.state(name), [10.0, 26.0]));
    p.fill(area(436.0, 64.0, 464.0, 130.0), STEEL);
    p.fill(area(190.0, 160.0, 510.0, 362.0), tint("T_mass").faded(0.8));
    p.fill(area(208.0, 176.0, 492.0, 346.0), VOID.towards(tint("T_air"), 0.28));
    p.vessel(Shape::polygon([[164.0, 164.0], [350.0, 52.0], [536.0, 164.0]]), GRID);
    let beam = [[208.0, 204.0], [340.0, 346.0], [268.0, 346.0], [208.0, 280.0]];
    p.fill(Shape::polygon(beam), glow(0.9).opacity(0.35 * sunshine));
    p.vessel(area(191.0, 204.0, 207.0, 280.0), BLUE.faded(0.6));

    let heat = s.state("Q_emitter") / s.param("Q_heat_max");
    for left in evenly(5).map(|part| 402.0 + 65.0 * part) {
        p.fill(
            area(left, 288.0, left + 10.0, 338.0).rounded(5.0),
            STEEL.towards(glow(0.6), 2.0 * heat),
        );
    }
    for x in [416.0, 440.0, 464.0].into_iter().filter(|_| heat > 0.02) {
        let wave =
            evenly(12).map(|up| [x + 4.0 * (up * TAU).sin(), 280.0 - 56.0 * heat.sqrt() * up]);
        p.line(wave, glow(0.7), 2.5);
    }
    let occupied = (s.param("occupied_start_h")..s.param("occupied_end_h")).contains(&hour);
    if occupied {
        p.fill(Shape::circle([350.0, 268.0], 10.0), INK);
        p.fill(area(338.0, 281.0, 362.0, 320.0).rounded(8.0), INK);
        [345.0, 355.0].into_iter().for_each(|x| p.line([[x, 312.0], [x, 346.0]], INK, 7.0));
    }

    p.tag([320.0, 212.0], "Air", s.quote("T_air", 1));
    p.tag([84.0, 300.0], "Outdoors", s.quote("T_out", 1));
    p.hidden_tag([574.0, 220.0], "Walls", s.quote("T_mass", 1));
    p.tag([574.0, 310.0], "Radiator", amount(s.state("Q_emitter") / 1e3, 1, "kW"));
    let minutes = (hour * 60.0).round() as u32;
    let clock = format!("{:02}:{:02}", minutes / 60, minutes % 60);
    p.tag([574.0, 46.0], &format!("Day {}", (hours / 24.0) as u32 + 1), clock);
    let mode = if occupied { "Occupied" } else { "Setback" };
    p.label([350.0, 386.0], &format!("{mode}: {}", s.quote("target_T", 1)));
}
