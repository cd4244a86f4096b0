use tg_core::{Exact, assert_near};

use super::steam::{STEAM_DENSITY, STEAM_ENTHALPY, TEMPERATURE, WATER_DENSITY, WATER_ENTHALPY};
use super::*;

const DRAW: f64 = 93.35;
const FIRING: f64 = 159_997_717.03;

/// The boiler in balance at normal level, with no noise and these `changes`.
fn balanced(changes: &str) -> Exact {
    let calm = "q_steam_noise_std = 0.0\ninitial_level_range = [0.0, 0.0]";
    Exact::new(&task().unwrap().with_toml(calm).unwrap().with_toml(changes).unwrap(), 0)
}

/// The level in millimetres every 2 s, from the nominal balance under these flows, and the end.
fn response(draw: f64, firing: f64, feed: f64, seconds: usize) -> (Vec<f64>, Exact) {
    let mut plant = balanced(&format!("q_steam_nominal = {draw:?}"));
    plant.set_state(balanced("").state()).unwrap();
    plant.set("q_steam", draw).unwrap();
    let mut level = || {
        plant.step(&[firing / 1.2e8 - 1.0, feed / 100.0 - 1.0]).unwrap();
        plant.get("level").unwrap() * 1e3
    };
    ((0..seconds / 2).map(|_| level()).collect(), plant)
}

/// The seconds to the first turning point of `levels`, and the level there.
fn first_turn(levels: &[f64]) -> (usize, f64) {
    let index = levels.windows(2).position(|pair| pair[1].abs() < pair[0].abs()).unwrap();
    (2 * index + 2, levels[index])
}

#[test]
fn the_steam_tables_are_within_half_a_percent_of_iapws() {
    let fits = [TEMPERATURE, WATER_DENSITY, STEAM_DENSITY, WATER_ENTHALPY, STEAM_ENTHALPY];
    for (pressure, table) in [
        (60.0, [275.59, 757.99, 30.82, 1213.7e3, 2784.6e3]),
        (85.0, [299.27, 713.63, 45.61, 1340.7e3, 2751.0e3]),
        (110.0, [318.08, 671.80, 62.52, 1450.3e3, 2706.4e3]),
    ] {
        for (fit, value) in fits.into_iter().zip(table) {
            assert_near!(fit.at(pressure), value, 0.005 * value);
        }
    }
    assert_near!(STEAM_ENTHALPY.at(85.0) - WATER_ENTHALPY.at(85.0), 1410e3, 7e3);
}

#[test]
fn the_risers_void_drives_a_typical_circulation() {
    let (water, steam) = (WATER_DENSITY.at(85.0), STEAM_DENSITY.at(85.0));
    let void = |draw: f64| {
        balanced(&format!("q_steam_nominal = {draw:?}")).get("m_sr").unwrap() / (steam * 37.0)
    };
    assert_near!(void(DRAW), 0.467, 1e-3);
    // Buoyancy against friction in the loop. The plant does not model the flow itself.
    let head = 2.0 * water * (water - steam) * 0.355 * 11.0 * 9.81 / 25.0;
    for (draw, ratio) in [(70.0, 10.21), (DRAW, 8.84), (112.0, 8.07)] {
        assert_near!((head * void(draw)).sqrt() / draw, ratio, 0.01);
    }
}

#[test]
fn the_metal_stores_over_half_of_the_heat_and_slows_the_pressure() {
    let metal = |p: f64| 3e5 * 550.0 * TEMPERATURE.at(p);
    let stored = |p: f64| {
        let water = 58.0 * WATER_DENSITY.at(p) * WATER_ENTHALPY.at(p);
        water + 30.0 * STEAM_DENSITY.at(p) * STEAM_ENTHALPY.at(p) - 88.0 * 1e5 * p + metal(p)
    };
    assert_near!((metal(85.5) - metal(84.5)) / (stored(85.5) - stored(84.5)), 0.576, 1e-3);
    // The share is smaller at constant mass, where the water also expands.
    let rise = |changes| {
        let mut plant = balanced(changes);
        plant.step(&[(FIRING + 1e6) / 1.2e8 - 1.0, DRAW / 100.0 - 1.0]).unwrap();
        plant.get("pressure").unwrap() - 85.0
    };
    assert_near!(1.0 - rise("") / rise("m_metal = 0.0"), 0.407, 1e-3);
}

#[test]
fn the_balance_does_not_drift() {
    let (levels, plant) = response(DRAW, FIRING, DRAW, 800);
    assert!(levels.iter().all(|level| level.abs() < 1e-3));
    assert_near!(plant.get("pressure").unwrap(), 85.0, 1e-6);
}

#[test]
fn mass_is_conserved() {
    let mass = |plant: &Exact| {
        let (p, water) = (plant.get("pressure").unwrap(), plant.get("V_wt").unwrap());
        WATER_DENSITY.at(p) * water + STEAM_DENSITY.at(p) * (88.0 - water)
    };
    let (_, plant) = response(100.0, 1.9e8, 110.0, 200);
    assert_near!(mass(&plant) - mass(&balanced("")), 10.0 * 200.0, 1e-4);
}

#[test]
fn a_larger_draw_swells_the_level() {
    for (extra, seconds, peak) in [(5.0, 34, 25.1), (10.0, 36, 51.0), (20.0, 40, 105.9)] {
        let (when, level) = first_turn(&response(DRAW + extra, FIRING, DRAW, 100).0);
        assert_eq!(when, seconds);
        assert_near!(level, peak, 0.1);
    }
}

#[test]
fn cold_feedwater_first_shrinks_the_level() {
    let (levels, _) = response(DRAW, FIRING, DRAW + 10.0, 30);
    assert_eq!(first_turn(&levels).0, 6);
    assert_near!(first_turn(&levels).1, -2.35, 0.01);
    assert_eq!(levels.iter().position(|&level| level > 0.0), Some(16 / 2 - 1));
}

#[test]
fn the_level_does_not_regulate_itself() {
    let (levels, plant) = response(DRAW, FIRING, DRAW * 1.02, 600);
    assert_near!(levels[299], 86.5, 0.1);
    assert_near!(plant.get("pressure").unwrap(), 84.24, 0.01);
}

#[test]
fn firing_lifts_the_level_and_then_lowers_it() {
    let (levels, plant) = response(DRAW, FIRING + 1e7, DRAW, 300);
    assert_near!(levels[9], 23.0, 0.1);
    assert_near!(levels[149], -32.2, 0.1);
    assert_near!(plant.get("pressure").unwrap(), 94.7, 0.05);
}

#[test]
fn the_flows_shown_at_the_start_hold_the_pressure() {
    let task = task().unwrap().with_toml("Q_max = 3e8\nq_feed_max = 250.0").unwrap();
    for mut plant in (0..20).map(|seed| Exact::new(&task, seed)) {
        let shown = [3, 4].map(|index| plant.observation()[index] / 50.0 - 1.0);
        plant.step(&shown).unwrap();
        assert_near!(plant.get("pressure").unwrap(), 85.0, 3e-3);
    }
}

#[test]
fn impossible_boilers_are_refused() {
    for (change, cause) in [
        ("f_cd = 0.6", "f_carry"),
        ("f_carry = 0.03", "f_carry"),
        ("tau_sr = 0.5", "unstable"),
        ("q_steam_nominal = 150.0", "Q_max"),
        ("V_wt_nominal = 40.0", "the drum"),
    ] {
        tg_core::testing::assert_refused(task().unwrap().with_toml(change), cause);
    }
}
