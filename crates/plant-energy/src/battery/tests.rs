use tg_core::{Exact, assert_near};

use super::params::Params;
use super::physics::Pack;
use super::*;

fn pack() -> Pack<f64> {
    Pack::new(&Params::default()).unwrap()
}

fn cell_voltage(soc: f64) -> f64 {
    pack().curve.near(soc)[0] / 192.0
}

fn at_charge(task: &Task, soc: f64) -> Exact {
    let mut plant = Exact::new(task, 0);
    plant.set("soc", soc).unwrap();
    plant
}

/// The steps that `action` takes to bring the charge past `soc`, whatever trips on the way.
fn steps_to(plant: &mut Exact, action: f64, soc: f64) -> usize {
    let mut arrived = || {
        plant.step(&[action]).unwrap();
        (soc - plant.get("soc").unwrap()) * action >= 0.0
    };
    (1..5000).find(|_| arrived()).unwrap()
}

#[test]
fn the_voltage_rises_with_charge_and_stays_in_a_cells_window() {
    for (soc, volts) in [(0.05, 2.84286), (0.5, 3.52462), (0.95, 4.12570), (1.0, 4.19168)] {
        assert_near!(cell_voltage(soc), volts, 1e-5);
    }
    assert!(
        (0..=1000).map(|share| cell_voltage(f64::from(share) / 1e3)).is_sorted_by(|a, b| a < b)
    );
}

#[test]
fn the_cubic_follows_the_voltage_over_the_largest_step() {
    for percent in 0..100 {
        let (soc, step) = (f64::from(percent) / 100.0, 1.1e-3);
        let cubic = tg_core::Real::polynomial(step, pack().curve.near(soc));
        assert_near!(cubic / 192.0, cell_voltage(soc + step), 1e-9);
    }
}

#[test]
fn the_pack_stores_1_69_megawatt_hours() {
    let mean_volts = (0..1000).map(|i| cell_voltage((f64::from(i) + 0.5) / 1e3)).sum::<f64>() / 1e3;
    assert_near!(mean_volts * 192.0 * 2500.0 / 1e6, 1.687, 1e-3);
}

#[test]
fn the_series_resistance_alone_gives_a_typical_efficiency_and_warming() {
    let (current, _) = pack().draw(cell_voltage(0.5) * 192.0, 1e6);
    let loss = current * current * 0.02;
    assert_near!((1.0 - loss / 1e6).powi(2), 0.906, 1e-3);
    assert_near!(loss / 3000.0, 15.99, 0.01);
}

#[test]
fn a_full_cycle_is_a_known_deviation() {
    let mut plant = at_charge(&task().unwrap(), 0.9);
    let (out, back) = (steps_to(&mut plant, 1.0, 0.1), steps_to(&mut plant, -1.0, 0.9));
    assert_near!(out as f64 * 5.0 / 60.0, 75.6, 0.1);
    assert_near!(out as f64 / back as f64, 0.877, 1e-3);
}

#[test]
fn the_settled_warming_is_a_known_deviation_and_fades_in_50_minutes() {
    let mut plant = at_charge(&task().unwrap().with("capacity_As", 1e20).unwrap(), 0.5);
    let mut warming_after = |action, steps| {
        (0..steps).for_each(|_| drop(plant.step(&[action]).unwrap()));
        plant.get("T_cell").unwrap() - 25.0
    };
    assert_near!(warming_after(1.0, 8000), 25.27, 0.01);
    let rested = warming_after(0.0, 300);
    assert_near!(warming_after(0.0, 600) / rested, (-1.0f64).exp(), 1e-4);
}

#[test]
fn charge_and_energy_are_conserved_through_reversals() {
    let task = task().unwrap().with_toml("UA_thermal = 0.0\ndelta_t = 0.05").unwrap();
    let mut plant = at_charge(&task, 0.5);
    let (mut charge, mut released, mut delivered) = (0.0, 0.0, 0.0);
    for step in 0..8000 {
        let (before, warmth) = (plant.get("soc").unwrap(), plant.get("T_cell").unwrap());
        plant.step(&[if step < 6000 { 1.0 } else { -0.2 }]).unwrap();
        let after = plant.get("soc").unwrap();
        assert!(plant.get("T_cell").unwrap() > warmth, "the pack cooled itself at step {step}");
        charge += plant.get("current").unwrap() * 0.05;
        released += cell_voltage(0.5 * (before + after)) * 192.0 * (before - after) * 9e6;
        delivered += plant.get("power").unwrap() * 0.05;
    }
    assert_near!(charge / ((0.5 - plant.get("soc").unwrap()) * 9e6), 1.0, 1e-5);
    let heat = (plant.get("T_cell").unwrap() - 25.0) * 9e6;
    let stored = 0.5 * 2e4 * plant.get("v_rc").unwrap().powi(2);
    assert_near!((delivered + heat + stored) / released, 1.0, 1e-7);
}

#[test]
fn at_full_power_the_voltage_trips_before_the_charge() {
    let task = task().unwrap();
    for (soc, action, steps, reason) in
        [(0.75, -1.0, 218, "cell_overvoltage"), (0.35, 1.0, 242, "cell_undervoltage")]
    {
        let mut plant = at_charge(&task, soc);
        let ending = (0..360).find_map(|_| plant.step(&[action]).unwrap().ending).unwrap();
        assert_eq!((plant.get("time").unwrap(), task.reason(ending)), (steps.into(), reason));
    }
}

#[test]
fn the_request_changes_every_five_minutes_and_repeats_after_an_hour() {
    let mut plant = Exact::new(&task().unwrap(), 0);
    for time in 1..1500 {
        plant.step(&[0.0]).unwrap();
        let level = plant.get(&format!("dispatch_schedule[{}]", time / 60 % 12)).unwrap();
        assert_eq!(plant.get("target_power").unwrap(), level, "at step {time}");
    }
}

#[test]
fn the_voltage_shown_is_the_one_that_trips() {
    let mut plant = at_charge(&task().unwrap().with("R0", 0.04).unwrap(), 0.5);
    let undervoltage = plant.step(&[1.0]).unwrap().margins[2];
    assert_near!(plant.observation()[1], 2.7 + undervoltage, 1e-12);
}

#[test]
fn impossible_packs_are_refused() {
    for (change, cause) in [
        ("C1 = 100.0", "RC branch"),
        ("capacity_As = 1e4", "capacity_As"),
        ("V_cell_max = 3.6", "voltage trip"),
        ("T_ambient = 70.0", "T_max"),
    ] {
        tg_core::testing::assert_refused(task().unwrap().with_toml(change), cause);
    }
}
