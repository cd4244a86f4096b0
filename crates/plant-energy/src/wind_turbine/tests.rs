use std::f64::consts::{PI, TAU};

use tg_core::{Exact, F32, assert_near};

use super::params::Params;
use super::physics::{Machine, Turbine};
use super::*;

const RATED_SPEED: f64 = 12.1 * TAU / 60.0;

fn turbine() -> Turbine<f64> {
    Turbine::new(&Params::default()).unwrap()
}

/// The electrical power that `wind` sustains at rated speed, MW.
fn sustained(wind: f64, pitch: f64) -> f64 {
    let share = turbine().blades.power_coefficient(RATED_SPEED, 63.0 / wind, pitch);
    0.944 * 0.5 * 1.225 * PI * 63.0 * 63.0 * wind.powi(3) * share / 1e6
}

/// The largest pitch that still gives 5 MW.
fn trim_pitch(wind: f64) -> f64 {
    let mut pitches = (0..8000).rev().map(|step| f64::from(step) / 200.0);
    pitches.find(|&pitch| sustained(wind, pitch) >= 5.0).unwrap()
}

#[test]
fn rated_torque_is_the_published_one() {
    let task = task().unwrap().with("target_power_range", [5e6; 2]).unwrap();
    assert_near!(Exact::new(&task, 0).get("torque").unwrap(), 43_093.55, 0.01);
}

#[test]
fn the_best_power_coefficient_is_the_published_one() {
    let share = |ratio: f64| turbine().blades.power_coefficient(ratio, 1.0, 0.0);
    let ratios = (100..1500).map(|step| f64::from(step) / 100.0);
    let best = ratios.max_by(|&a, &b| share(a).total_cmp(&share(b))).unwrap();
    assert_near!(share(best), 0.482, 0.00482);
    assert_near!(best, 7.55, 0.755);
    assert_near!(sustained(11.4, 0.0), 5.0, 0.25);
}

#[test]
fn trim_pitch_rises_with_wind_to_a_known_deviation() {
    let winds = [12.0, 14.0, 15.0, 16.0, 18.0, 20.0, 25.0];
    for (wind, pitch) in winds.into_iter().zip([0.65, 1.85, 9.19, 14.87, 21.62, 26.11, 33.14]) {
        assert_near!(trim_pitch(wind), pitch, 0.015);
    }
}

#[test]
fn in_strong_wind_a_little_pitch_adds_power() {
    assert!(sustained(20.0, 3.0) < sustained(20.0, 14.0));
    assert!(sustained(20.0, 14.0) > sustained(20.0, 25.0));
}

#[test]
fn at_trim_the_rotor_keeps_its_speed() {
    let mut x = Machine { speed: RATED_SPEED, pitch: trim_pitch(18.0), torque: 43_093.55 };
    let (pitch, torque) = (x.pitch, x.torque);
    (0..400).for_each(|_| turbine().advance(&mut x, 18.0, pitch, torque));
    assert_near!(x.speed, RATED_SPEED, 1e-3);
}

#[test]
fn a_feathered_rotor_gives_up_its_speed_in_14_seconds_at_rated_torque() {
    let mut x = Machine { speed: RATED_SPEED, pitch: 40.0, torque: 5e6 / (97.0 * RATED_SPEED) };
    let torque = x.torque;
    (0..4).for_each(|_| turbine().advance(&mut x, 13.5, 40.0, torque));
    assert_near!(RATED_SPEED / (RATED_SPEED - x.speed), 14.06, 0.01);
}

#[test]
fn pitch_moves_at_its_rate_limit() {
    let mut x = Machine { speed: RATED_SPEED, pitch: 5.0, torque: 4e4 };
    (0..4).for_each(|_| turbine().advance(&mut x, 15.0, 40.0, 4e4));
    assert_near!(x.pitch, 13.0, 1e-12);
}

#[test]
fn the_single_precision_series_costs_no_more_than_rounding() {
    let mut values = Vec::new();
    tg_core::Record::for_each(&turbine(), |_, value: f64| values.push(value));
    let mut single: Turbine<F32> = tg_core::Record::zeros();
    tg_core::Record::for_each_mut(&mut single, |index, value: &mut F32| {
        *value = values[index].into();
    });
    let mut stream = tg_core::random::Stream::new(0);
    for _ in 0..5000 {
        let [speed, pitch, torque, wind, pitch_demand, torque_demand] =
            [[0.5, 1.6], [0.0, 30.0], [0.0, 47e3], [8.0, 26.0], [0.0, 40.0], [0.0, 47e3]]
                .map(|[low, high]| f64::from(stream.between(low, high) as f32));
        let mut exact = Machine { speed, pitch, torque };
        let mut x = Machine { speed: speed.into(), pitch: pitch.into(), torque: torque.into() };
        turbine().advance(&mut exact, wind, pitch_demand, torque_demand);
        single.advance(&mut x, wind.into(), pitch_demand.into(), torque_demand.into());
        assert_near!(x.speed.0.into(), exact.speed, 2.0 * f64::from(f32::EPSILON));
    }
}

#[test]
fn extreme_actions_trip_on_speed() {
    let task = task().unwrap();
    for (action, reason) in [(-1.0, "overspeed"), (1.0, "rotor_stall")] {
        let mut plant = Exact::new(&task, 0);
        let ending = (0..80).find_map(|_| plant.step(&[action; 2]).unwrap().ending).unwrap();
        assert_eq!(task.reason(ending), reason);
    }
}

#[test]
fn the_start_follows_the_parameters() {
    let task = task().unwrap().with_toml("pitch_max = 10.0\neta_gen = 0.9").unwrap();
    for plant in (0..50).map(|seed| Exact::new(&task, seed)) {
        assert!(plant.get("pitch").unwrap() <= 10.0);
        assert_near!(plant.observation()[3], plant.observation()[4], 1e-12);
    }
}

#[test]
fn unstable_drives_are_refused() {
    for change in ["torque_tau = 0.04", "pitch_tau = 0.04", "delta_t = 1.0"] {
        assert!(task().unwrap().with_toml(change).unwrap_err().to_string().contains("unstable"));
    }
}
