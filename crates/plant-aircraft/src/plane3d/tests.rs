use std::f64::consts::{PI, TAU};

use tg_core::random::Stream;
use tg_core::{Ending, Exact, F32, Real, assert_near, position};

use super::lemniscate::{Lemniscate, POINTS};
use super::*;
use crate::airframe::Angle;

fn observed(task: &Task, plant: &Exact, name: &str) -> f64 {
    plant.observation()[position("observation", &task.layout().observations, name).unwrap()]
}

/// The distance to the nearer chord at the nearest point, found by trying every point. Points within
/// `tie` metres of the nearest each give an answer.
fn distances_by_trying_all(curve: Lemniscate<f64>, position: [f64; 3], tie: f64) -> Vec<f64> {
    let point = |index: usize| curve.point(Angle::new(TAU * index as f64 / POINTS as f64));
    let distance = |to: [f64; 3]| length([0, 1, 2].map(|axis| to[axis] - position[axis]));
    let distances: Vec<_> = (0..POINTS).map(|index| distance(point(index))).collect();
    let least = distances.iter().copied().fold(f64::INFINITY, f64::min);
    let to_chord = |nearest: usize, other: usize| {
        let (from, to) = (point(nearest), point(other));
        let side = length([0, 1, 2].map(|axis| to[axis] - from[axis]));
        let along = (distance(from).powi(2) + side * side - distance(to).powi(2)) / (2.0 * side);
        (distance(from).powi(2) - along.max(0.0).powi(2)).sqrt()
    };
    let tied = (0..POINTS).filter(|&index| distances[index] <= least + tie);
    tied.map(|index| to_chord(index, index + 1).min(to_chord(index, index + POINTS - 1))).collect()
}

fn length([x, y, z]: [f64; 3]) -> f64 {
    x.hypot(y).hypot(z)
}

#[test]
fn one_quarter_of_the_figure_gives_the_nearest_point_of_the_whole() {
    let mut stream = Stream::new(8);
    for trial in 0..3000 {
        let (radius, amplitude) = (stream.between(8e3, 12e3), [200.0, 0.0, 3000.0][trial % 3]);
        let curve = Lemniscate { radius, amplitude };
        // Every fourth trial is near the crossing, where the two passes compete.
        let phase = if trial % 4 == 0 { 0.5 * PI } else { stream.between(0.0, TAU) };
        let spread = 10f64.powf(stream.between(0.0, 4.7));
        let position =
            curve.point(Angle::new(phase)).map(|on| on + stream.between(-spread, spread));
        let check = |gap: [f64; 3], tolerance: f64| {
            let (found, allowed) =
                (length(gap), distances_by_trying_all(curve, position, tolerance));
            let agrees = allowed.iter().any(|expected| (found - expected).abs() <= tolerance);
            assert!(agrees, "{found}, not {allowed:?}, at {position:?} from {curve:?}");
        };
        check(curve.nearest(position).gap, 1e-6);
        let single = Lemniscate::<F32> { radius: radius.into(), amplitude: amplitude.into() };
        check(single.nearest(position.map(F32::from)).gap.map(|part| part.0.into()), 0.05);
    }
}

#[test]
fn the_racetracks_guidance_is_continuous_for_a_whole_lap() {
    let task = racetrack().unwrap();
    let mut plant = Exact::new(&task, 0);
    plant.set("target_heading", 0.0).unwrap();
    let radius = plant.get("target_radius").unwrap();
    // Clockwise and 100 m outside: the front turn, then the rear one, with a leg after each.
    for degrees in (1..360).step_by(2).map(f64::from) {
        let bearing = 0.5 * PI - degrees.to_radians();
        let centre = if degrees < 180.0 { 2.0 * radius } else { -2.0 * radius };
        plant.set("x", centre + (radius + 100.0) * bearing.cos()).unwrap();
        plant.set("y", (radius + 100.0) * bearing.sin()).unwrap();
        assert_near!(observed(&task, &plant, "cross_track"), 100.0, 1e-5);
        let turned = observed(&task, &plant, "path_heading") + degrees.to_radians();
        assert_near!(turned.wrapped(), 0.0, 1e-9);
        assert_near!(observed(&task, &plant, "path_curvature") * radius, -1.0, 1e-12);
    }
}

#[test]
fn every_path_is_joined_along_its_tangent() {
    for task in [circle(), racetrack(), figure8()].map(Result::unwrap) {
        let task = task.with("delta_t", 0.01).unwrap();
        for seed in 0..20 {
            let residuals = Exact::new(&task, seed).step(&[0.0; 3]).unwrap().residuals;
            for tracked in task.terms().tracked.iter().filter(|t| t.residual != "altitude_error") {
                let index = position("residual", &task.layout().residuals, &tracked.residual);
                assert_near!(residuals[index.unwrap()], 0.0, 0.06);
            }
        }
    }
}

#[test]
fn nothing_is_paid_from_one_radius_off_the_path() {
    let task = circle().unwrap().with("delta_t", 1e-6).unwrap();
    for seed in 0..5 {
        let reward = |radii: f64| {
            let mut plant = Exact::new(&task, seed);
            plant.set("x", radii * plant.get("target_radius").unwrap()).unwrap();
            plant.set("y", 0.0).unwrap();
            plant.step(&[0.0; 3]).unwrap().reward
        };
        assert!(reward(1.99) > 0.0 && reward(2.01) == 0.0);
    }
}

#[test]
fn a_held_aileron_rolls_the_aircraft_into_the_ground() {
    let mut plant = Exact::new(&heading().unwrap(), 0);
    let ending = (0..200).find_map(|_| plant.step(&[0.0, 0.0, 0.3]).unwrap().ending);
    assert_eq!(ending, Some(Ending::Trip(0)));
}

#[test]
fn a_high_target_is_started_near() {
    let task = heading().unwrap().with("target_altitude_range", [10e3, 11e3]).unwrap();
    for plant in (0..50).map(|seed| Exact::new(&task, seed)) {
        assert_near!(plant.get("z").unwrap(), plant.get("target_altitude").unwrap(), 600.0);
    }
}

#[test]
fn impossible_settings_are_refused_by_name() {
    let cases = [
        ("delta_t", 1.5, "stick_response_rate"),
        ("aileron_response_rate", 1.5, "aileron_response_rate"),
        ("I", 1e6, "pitch mode"),
        ("I_x", 2e5, "roll mode"),
        ("initial_mass", 1e4, "initial_fuel_quantity"),
        ("max_alt", 7000.0, "target_altitude_range"),
        ("figure8_altitude_amplitude", 3500.0, "min_alt"),
    ];
    for (name, value, cause) in cases {
        tg_core::testing::assert_refused(figure8().unwrap().with(name, value), cause);
    }
}

#[test]
fn with_the_wings_level_it_is_the_airliner_in_a_plane() {
    let mut spatial = Exact::new(&heading().unwrap(), 0);
    let mut planar = Exact::new(&crate::plane::hold().unwrap(), 0);
    planar.set("z", spatial.get("z").unwrap()).unwrap();
    for step in 0..60 {
        let elevator = 0.6 * f64::from(step).sin() - 0.2;
        spatial.step(&[0.3, elevator, 0.0]).unwrap();
        planar.step(&[0.3, elevator]).unwrap();
        for name in ["x", "z", "x_dot", "z_dot", "theta", "theta_dot", "fuel"] {
            assert_near!(spatial.get(name).unwrap(), planar.get(name).unwrap(), 1e-9);
        }
    }
}
