use super::parts::*;

/// The slope at which the kiln is drawn, rad.
const TILT: f32 = -0.09;
const CENTRE: Point = [326.0, 176.0];
const HALF_LENGTH: f32 = 216.0;

/// The inclined kiln, from its preheater down to its burner.
pub fn cement_kiln(s: &Scene) -> Board {
    let trips = s.limits("T_bz_min", "T_bz_max");
    let zone = s.observed("burning_zone_temperature").called("Burning zone").trips(trips);
    let lining = |s: &Scene| s.array("T_wall").iter().copied().fold(f32::NAN, f32::max);
    Board {
        schematic: Some(schematic),
        gauges: vec![
            s.observed("free_lime"),
            zone.clone(),
            s.input("fuel", "Fuel", ["fuel_min", "fuel_max"]),
            s.observed("exhaust_temperature").called("Exhaust"),
            s.input("rpm", "Speed", ["rpm_min", "rpm_max"]),
            s.observed("back_end_temperature").called("Back end"),
            s.observed("raw_meal_feed"),
            Reading::new("Hottest lining", "K", lining).over(1800.0, 2400.0).hidden(),
        ],
        strips: vec![vec![s.observed("free_lime")], vec![zone], vec![s.observed("raw_meal_feed")]],
    }
}

fn tilted(part: Area) -> Shape {
    Shape::from(part).placed(CENTRE, TILT, 1.0)
}

/// The place on the kiln's axis this far from its middle.
fn on_axis(along: f32) -> Point {
    [CENTRE[0] + along * TILT.cos(), CENTRE[1] - along * TILT.sin()]
}

fn schematic(p: &mut Picture, s: &Scene) {
    let tyres = [-140.0, 0.0, 140.0];
    for [x, y] in tyres.map(on_axis) {
        let pier =
            [[x - 20.0, y + 66.0], [x + 12.0, y + 66.0], [x + 20.0, 284.0], [x - 28.0, 284.0]];
        p.fill(Shape::polygon(pier), GRID);
        p.vessel(Shape::circle([x - 4.0, y + 60.0], 10.0), STEEL);
    }
    p.line([[24.0, 284.0], [616.0, 284.0]], STEEL, 2.0);
    tyres.iter().for_each(|x| p.fill(tilted(area(x - 9.0, -51.0, x + 9.0, 51.0)), WALL));
    p.fill(tilted(area(-HALF_LENGTH, -43.0, HALF_LENGTH, 43.0)), STEEL);
    p.settle();

    let (lime, heat) = (s.array("lime"), |kelvin| glow(share(kelvin, [950.0, 2000.0])));
    let cell = 2.0 * HALF_LENGTH / lime.len() as f32;
    for (index, (&gas, &solid)) in s.array("T_gas").iter().zip(s.array("T_solid")).enumerate() {
        let (left, gas) = (cell * index as f32 - HALF_LENGTH, VOID.towards(heat(gas), 0.38));
        p.fill(tilted(area(left, -37.0, left + cell + 1.0, 18.0)), gas);
        p.fill(tilted(area(left, 17.0, left + cell + 1.0, 37.0)), heat(solid));
        let x = on_axis(left)[0];
        p.fill(area(x + 2.0, 312.0, x + cell - 2.0, 372.0), GRID.faded(0.6));
        p.fill(area(x + 2.0, 312.0, x + cell - 2.0, 372.0).filled(lime[index]), HIDDEN);
    }
    let ([x, y], fuel) = (on_axis(HALF_LENGTH), s.state("fuel") / s.param("fuel_max"));
    p.flame([x, y - 9.0], PI + TILT, [230.0 * fuel, 48.0 * fuel]);
    p.vessel(area(x - 4.0, y - 56.0, x + 32.0, y + 56.0).rounded(6.0), GRID);
    p.pipe(&[[620.0, y - 6.0], [x + 4.0, y - 6.0]], AMBER, 0.7 * fuel);
    p.pipe(&[[x + 14.0, y + 58.0], [x + 14.0, 312.0]], glow(0.5), 0.7);
    p.pipe(&[[62.0, 70.0], [62.0, 16.0]], WALL, 0.6);
    p.pipe(&[[62.0, 150.0], [62.0, 176.0], [108.0, 176.0]], glow(0.25), s.state("raw_meal") / 70.0);
    p.line([[112.0, 134.0], [102.0, 134.0], [102.0, 72.0], [84.0, 72.0]], STEEL, 12.0);
    let cyclone =
        [[36.0, 58.0], [88.0, 58.0], [88.0, 106.0], [68.0, 152.0], [56.0, 152.0], [36.0, 106.0]];
    p.vessel(Shape::polygon(cyclone), GRID);

    p.tag([122.0, 32.0], "Exhaust", s.quote("T_exhaust", 0));
    p.tag([58.0, 212.0], "Raw meal", s.quote("raw_meal", 1));
    p.tag([240.0, 84.0], "Speed", s.quote("rpm", 2));
    p.hidden_label([400.0, 104.0], "Temperature profiles");
    p.tag([578.0, 108.0], "Fuel", s.quote("fuel", 2));
    p.hidden_label([326.0, 390.0], "Free lime along the kiln");
    let discharged = lime.last().map_or(f32::NAN, |lime| 100.0 * lime);
    p.tag([588.0, 344.0], "Free lime", amount(discharged, 2, "%"));
}
