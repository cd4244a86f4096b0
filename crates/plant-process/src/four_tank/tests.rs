use tg_core::{Exact, assert_near};

use super::params::Params;
use super::physics::{Levels, Rig};
use super::*;

/// The voltages that hold the middle of the setpoint ranges.
const MIDPOINT: [f64; 2] = [7.197498, 6.290442];

fn levels(plant: &Exact) -> [f64; 4] {
    std::array::from_fn(|tank| plant.observation()[tank])
}

fn action(voltages: [f64; 2]) -> [f64; 2] {
    voltages.map(|voltage| voltage / 5.0 - 1.0)
}

fn settled(voltages: [f64; 2]) -> Exact {
    let mut plant = Exact::new(&task().unwrap(), 0);
    (0..5000).for_each(|_| drop(plant.step(&action(voltages)).unwrap()));
    plant
}

/// The midpoint's voltages with one pump turned up by `volts`.
fn nudged(pump: usize, volts: f64) -> [f64; 2] {
    std::array::from_fn(|index| MIDPOINT[index] + if index == pump { volts } else { 0.0 })
}

/// The determinant of the transfer matrix from pumps to lower levels, at a real `s` in 1/s.
fn transfer_determinant(s: f64) -> f64 {
    let (rig, [h1, h2, h3, h4]) =
        (Rig::new(&Params::default()).unwrap(), levels(&settled(MIDPOINT)));
    let (x, h) = (Levels { h1, h2, h3, h4 }, 1e-7);
    let slopes = |moved: Levels<f64>, voltages| {
        let (a, b) = (rig.rates(&moved, voltages), rig.rates(&x, MIDPOINT));
        [a.h1 - b.h1, a.h2 - b.h2, a.h3 - b.h3, a.h4 - b.h4].map(|change| change / h)
    };
    let by_lower = slopes(Levels { h1: h1 + h, h2: h2 + h, ..x }, MIDPOINT);
    let by_upper = slopes(Levels { h3: h3 + h, h4: h4 + h, ..x }, MIDPOINT);
    let [[a, c], [b, d]] = [0, 1].map(|pump| {
        let by_pump = slopes(x, nudged(pump, h));
        [0, 1].map(|tank| {
            let upper = by_pump[tank + 2] / (s - by_upper[tank + 2]);
            (by_pump[tank] + by_upper[tank] * upper) / (s - by_lower[tank])
        })
    });
    a * d - b * c
}

#[test]
fn the_crossed_paths_dominate_and_the_relative_gain_is_negative() {
    let [[g11, g21], [g12, g22]] = [0, 1].map(|pump| {
        let [up, down] = [0.01, -0.01].map(|volts| levels(&settled(nudged(pump, volts))));
        [0, 1].map(|tank| (up[tank] - down[tank]) / 0.02)
    });
    assert!((3.0..5.0).contains(&(g12 / g11)) && (3.0..5.0).contains(&(g21 / g22)));
    assert_near!(g11 * g22 / (g11 * g22 - g12 * g21), -1.0 / 15.0, 1e-5);
}

#[test]
fn one_zero_is_in_the_right_half_plane() {
    for zero in [0.030251, -0.050986] {
        assert!(transfer_determinant(zero - 1e-5) * transfer_determinant(zero + 1e-5) < 0.0);
    }
}

#[test]
fn an_episode_lasts_four_of_the_slowest_time_constants() {
    for (tank, expected) in [50.0, 69.0, 121.8, 79.8].into_iter().enumerate() {
        let mut plant = settled(MIDPOINT);
        let rest = levels(&plant)[tank];
        plant.set(&format!("h{}", tank + 1), rest + 1e-6).unwrap();
        plant.step(&action(MIDPOINT)).unwrap();
        let time_constant = -1.0 / ((levels(&plant)[tank] - rest) / 1e-6).ln();
        assert_near!(time_constant, expected, 0.06);
        assert!(4.0 * time_constant < f64::from(task().unwrap().terms().steps));
    }
}

#[test]
fn full_voltage_settles_far_below_the_overflow() {
    let settled = levels(&settled([10.0, 10.0]));
    for (level, expected) in settled.into_iter().zip([0.360, 0.429, 0.736, 0.377]) {
        assert_near!(level, expected, 1e-3);
    }
}

#[test]
fn every_corner_of_the_setpoints_can_be_held_clear_of_the_low_trip() {
    let corners = [
        ([0.11, 0.14], [5.783, 5.472]),
        ([0.11, 0.28], [9.013, 4.749]),
        ([0.19, 0.14], [5.149, 7.740]),
        ([0.19, 0.28], [8.380, 7.017]),
    ];
    for (targets, voltages) in corners {
        let [h1, h2, h3, h4] = levels(&settled(voltages));
        assert_near!(h1, targets[0], 1e-4);
        assert_near!(h2, targets[1], 1e-4);
        assert!(h3.min(h4) > 0.0999);
    }
}

#[test]
fn with_the_outlets_shut_the_tanks_gain_what_the_pumps_bring() {
    let shut = "a1 = 1e-15\na2 = 1e-15\nA1 = 2.0\nA2 = 3.0\nA3 = 0.5\nA4 = 0.7";
    let mut plant = Exact::new(&task().unwrap().with_toml(shut).unwrap(), 0);
    let volume = |plant: &Exact| {
        levels(plant).into_iter().zip([2.0, 3.0, 0.5, 0.7]).map(|(h, area)| h * area).sum::<f64>()
    };
    let before = volume(&plant);
    (0..100).for_each(|_| drop(plant.step(&action([4.0, 6.0])).unwrap()));
    assert_near!(volume(&plant) - before, 100.0 * (4.0 * 0.00085 + 6.0 * 0.00095), 1e-9);
}

#[test]
fn stopping_a_pump_trips_the_tank_that_it_fills() {
    let task = task().unwrap();
    let mut plant = Exact::new(&task, 0);
    let ending = (0..500).find_map(|_| plant.step(&[-1.0, 1.0]).unwrap().ending).unwrap();
    assert_eq!(task.reason(ending), "tank_4_low");
}

#[test]
fn a_step_too_long_for_the_quickest_tank_is_refused() {
    assert!(task().unwrap().with("delta_t", 80.0).is_ok());
    assert!(task().unwrap().with("delta_t", 81.0).unwrap_err().to_string().contains("unstable"));
}
