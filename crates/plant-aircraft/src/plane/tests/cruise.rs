//! Trimmed level flight, and the modes about it.

use tg_core::assert_near;

use crate::airframe::{Airframe, ELEVATOR_TRAVEL, FlightParams, Systems, atmosphere, integrate};
use crate::plane::physics::{Motion, accelerations, fly};

const CALM: [f64; 2] = [0.0; 2];

fn airframe() -> Airframe<f64> {
    Airframe::new(&FlightParams::default()).unwrap()
}

/// Level flight with full tanks.
#[derive(Clone, Copy)]
struct Flight {
    speed: f64,
    altitude: f64,
    /// Pitch and elevator in rad, then the engine setting.
    settings: [f64; 3],
}

impl Flight {
    /// The flight without acceleration. Each setting in turn is solved for the one that it rules.
    fn trimmed(speed: f64, altitude: f64) -> Self {
        let mut flight = Self { speed, altitude, settings: [0.0, 0.0, 0.5] };
        for _ in 0..60 {
            for (setting, axis) in [(0, 1), (1, 2), (2, 0)] {
                flight.settings[setting] -=
                    flight.accelerations()[axis] / flight.slope(setting, axis);
            }
        }
        assert!(flight.accelerations().iter().all(|a| a.abs() < 1e-8));
        flight
    }

    fn cruise() -> Self {
        Self::trimmed(0.78 * atmosphere::sound_speed_squared(10_668.0f64).sqrt(), 10_668.0)
    }

    /// The systems, and the controls that keep them still.
    fn systems(&self) -> (Systems<f64>, [f64; 2]) {
        let [_, stick, power] = self.settings;
        (Systems { power, stick, fuel: 19_088.0 }, [2.0 * power - 1.0, stick / ELEVATOR_TRAVEL])
    }

    fn accelerations(&self) -> [f64; 3] {
        let (mut systems, controls) = self.systems();
        let held = airframe().actuate(&mut systems, controls, self.altitude, self.speed.powi(2));
        let position = [0.0, self.altitude, self.settings[0]];
        accelerations(&airframe(), &held, position, [self.speed, 0.0, 0.0], CALM)
    }

    fn slope(&self, setting: usize, axis: usize) -> f64 {
        let mut moved = *self;
        moved.settings[setting] += 1e-6;
        (moved.accelerations()[axis] - self.accelerations()[axis]) / 1e-6
    }

    fn motion(&self) -> Motion<f64> {
        let (z, x_dot, theta) = (self.altitude, self.speed, self.settings[0]);
        Motion { x: 0.0, z, x_dot, z_dot: 0.0, theta, theta_dot: 0.0 }
    }
}

#[test]
fn it_cruises_on_an_a320s_fuel_flow_with_thrust_to_spare() {
    let cruise = Flight::cruise();
    assert_near!(cruise.settings[0].to_degrees(), 1.468, 0.002);
    assert_near!(1.0 / cruise.settings[2], 1.471, 0.002);
    let (mut systems, controls) = cruise.systems();
    fly(&airframe(), &mut cruise.motion(), &mut systems, controls, CALM);
    assert_near!((19_088.0 - systems.fuel) * 3600.0, 2443.0, 2.0);
}

#[test]
fn it_is_statically_stable_and_the_stick_pitches_up() {
    assert_near!(Flight::cruise().slope(0, 2), -3.377, 0.005);
    assert_near!(Flight::cruise().slope(1, 2), 1.365, 0.005);
}

#[test]
fn the_trim_is_the_references_across_the_envelope() {
    let table = [
        (230.0, 3000.0, [-0.469, -6.642, 0.5795]),
        (230.0, 5500.0, [0.005, -5.470, 0.5952]),
        (230.0, 8000.0, [0.634, -3.914, 0.6222]),
        (200.0, 5500.0, [1.114, -2.730, 0.4543]),
    ];
    for (speed, altitude, expected) in table {
        let [pitch, stick, power] = Flight::trimmed(speed, altitude).settings;
        assert_near!(pitch.to_degrees(), expected[0], 1e-3);
        assert_near!(stick.to_degrees(), expected[1], 1e-3);
        assert_near!(power, expected[2], 1e-4);
    }
}

#[test]
fn the_phugoid_lasts_82_seconds_and_barely_decays() {
    let trim = Flight::trimmed(230.0, 5500.0);
    let (mut motion, (mut systems, controls)) = (trim.motion(), trim.systems());
    motion.x_dot += 2.0;
    let step = |_| {
        fly(&airframe(), &mut motion, &mut systems, controls, CALM);
        motion.z_dot
    };
    let climb: Vec<f64> = (0..200).map(step).collect();
    let peaks: Vec<usize> =
        (10..199).filter(|&t| climb[t] > climb[t - 1] && climb[t] > climb[t + 1]).collect();
    assert_near!((peaks[2] - peaks[0]) as f64 / 2.0, 82.0, 1.0);
    assert_near!(climb[peaks[1]] / climb[peaks[0]], 0.78, 0.04);
}

#[test]
fn two_substeps_are_within_a_decimetre_of_twenty() {
    let start = Flight { speed: 200.0, altitude: 5000.0, settings: [0.0, 0.0, 1.0] };
    let (mut coarse, mut systems, controls) = (start.motion(), start.systems().0, [0.0, 0.1]);
    let (mut position, mut velocity, mut fine) =
        ([0.0, 5000.0, 0.0], [200.0f64, 0.0, 0.0], systems);
    for _ in 0..100 {
        fly(&airframe(), &mut coarse, &mut systems, controls, CALM);
        let speed_squared = velocity[0].powi(2) + velocity[1].powi(2);
        let held = airframe().actuate(&mut fine, controls, position[1], speed_squared);
        for _ in 0..10 {
            integrate(&mut position, &mut velocity, 0.05, |at, moving| {
                accelerations(&airframe(), &held, at, moving, CALM)
            });
        }
    }
    assert_near!(coarse.z, position[1], 0.1);
}
