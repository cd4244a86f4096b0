use tg_core::{Exact, assert_near};

use super::*;

const HEATER: f64 = 7200.0;
const CAPACITY: f64 = 165e3 * 150.0;
/// Walls, roof, windows and ventilation, W/K, without the surface films.
const NOMINAL_LOSS: f64 = 159.4;

/// The building at 20 °C with 0 °C outdoors, and no sun, gains or weather but for `changes`.
fn still(changes: &str) -> Exact {
    let calm = "T_out_mean = 0.0\nT_out_amplitude = 0.0\nT_out_noise_std = 0.0\nsolar_peak = 0.0\n\
                gain_occupied = 0.0\ngain_unoccupied = 0.0\ninitial_T_range = [20.0, 20.0]";
    Exact::new(&task().unwrap().with_toml(calm).unwrap().with_toml(changes).unwrap(), 0)
}

/// The field `name` after some steps at a heat demand in watts.
fn after(plant: &mut Exact, steps: usize, watts: f64, name: &str) -> f64 {
    (0..steps).for_each(|_| drop(plant.step(&[2.0 * watts / HEATER - 1.0]).unwrap()));
    plant.get(name).unwrap()
}

#[test]
fn the_heat_loss_is_that_of_a_well_insulated_dwelling() {
    let loss = 3600.0 / after(&mut still(""), 3000, 3600.0, "T_air");
    assert_near!(loss, NOMINAL_LOSS, 0.03 * NOMINAL_LOSS);
    assert_near!(loss, 155.8, 0.05);
}

#[test]
fn the_heater_is_half_as_large_again_as_the_design_load() {
    let design_load = HEATER / 1.54;
    assert_near!(after(&mut still("T_out_mean = -10.0"), 3000, design_load, "T_air"), 20.0, 0.05);
    assert_near!(after(&mut still(""), 3000, 3120.0, "T_air"), 20.0, 0.05);
}

#[test]
fn an_unheated_night_costs_a_few_kelvin() {
    let mut plant = still("");
    let mass = after(&mut plant, 32, 0.0, "T_mass");
    assert_near!(mass, 16.68, 0.01);
    assert_near!(plant.get("T_air").unwrap(), 15.77, 0.01);
    assert_near!(8.0 / (20.0 / mass).ln(), 44.1, 0.05);
}

#[test]
fn a_sealed_building_keeps_every_joule_of_sun_and_gains() {
    let sealed = "U_wall = 0.0\nU_roof = 0.0\nU_window = 0.0\nair_changes_per_hour = 0.0\n\
                  solar_peak = 350.0\ngain_occupied = 8.0\ngain_unoccupied = 2.0";
    let stored = (after(&mut still(sealed), 96, 0.0, "T_mass") - 20.0) * CAPACITY;
    let sun = 350.0 * 25.0 * 0.55 * 24.0 / std::f64::consts::PI;
    let gains = 150.0 * (8.0 * 15.0 + 2.0 * 9.0);
    assert_near!(stored / ((sun + gains) * 3600.0), 1.0, 5e-4);
}

#[test]
fn settled_gains_leave_through_the_envelope_less_the_standards_window_share() {
    let mut plant = still("gain_occupied = 20.0\ngain_unoccupied = 20.0");
    let (air, surface) = (after(&mut plant, 5000, 0.0, "T_air"), plant.get("T_surface").unwrap());
    let lost = 66.3 * air + 32.5 * surface + 61.6956 * plant.get("T_mass").unwrap();
    assert_near!(lost, 3000.0 - 1500.0 * 32.5 / (9.1 * 675.0), 0.01);
}

#[test]
fn full_heat_lifts_the_air_within_two_steps() {
    let lift = |steps| [HEATER, 0.0].map(|watts| after(&mut still(""), steps, watts, "T_air"));
    assert_near!(lift(1)[0] - lift(1)[1], 3.2, 0.05);
    assert_near!(lift(2)[0] - lift(2)[1], 4.5, 0.1);
}

#[test]
fn the_setpoint_switches_on_the_step_in_single_precision_too() {
    let task = task().unwrap().with("max_steps_in_episode", 20_000.0).unwrap();
    let mut batch = tg_core::Batch::new(&task, 1).unwrap();
    let mut out = tg_core::Buffers::new(&batch);
    batch.reset(0, &mut out.observations).unwrap();
    for time in 1..20_000 {
        batch.step(&[-1.0], out.output()).unwrap();
        assert_eq!(out.observations[6] > 17.0, (28..88).contains(&(time % 96)), "at step {time}");
    }
}

#[test]
fn the_observation_follows_the_parameters() {
    let mut plant = still("Q_heat_max = 3600.0\ndelta_t = 1800.0\nsolar_peak = 350.0");
    after(&mut plant, 24, HEATER, "T_air");
    for (index, expected) in [(2, 100.0), (3, 0.966), (4, 0.0), (5, -1.0)] {
        assert_near!(plant.observation()[index], expected, 1e-3);
    }
}

#[test]
fn impossible_buildings_are_refused() {
    for (change, cause) in [
        ("emitter_tau = 150.0", "radiator"),
        ("f_class = 5.0", "lambda_at"),
        ("h_ms = 0.1", "envelope"),
        ("occupied_start_h = 23.0", "occupied_end_h"),
    ] {
        tg_core::testing::assert_refused(task().unwrap().with_toml(change), cause);
    }
}
