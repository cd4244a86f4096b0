use tg_core::assert_near;

use super::*;
use crate::airframe::ELEVATOR_TRAVEL;

const CALM: [f64; 3] = [0.0; 3];
const GRAVITY: f64 = 9.81;

/// The airliner, and an aircraft at 5000 m and `speed`.
fn cruising(params: &SpatialParams, speed: f64) -> (Airliner<f64>, Aircraft<f64>) {
    let mut aircraft = Aircraft::initial(params);
    (aircraft.motion.z, aircraft.motion.x_dot) = (5000.0, speed);
    (Airliner::new(params).unwrap(), aircraft)
}

/// The aircraft after each of `steps` steps under `pilot`, who is told the step's number.
fn flight(
    params: &SpatialParams,
    speed: f64,
    steps: usize,
    mut pilot: impl FnMut(usize, &Motion<f64>) -> [f64; 3],
) -> Vec<Aircraft<f64>> {
    let (airliner, mut aircraft) = cruising(params, speed);
    let step = |step| {
        let [throttle, elevator, aileron] = pilot(step, &aircraft.motion);
        airliner.step(&mut aircraft, &Controls { throttle, elevator, aileron }, &CALM);
        airliner.derive(&mut aircraft);
        aircraft
    };
    (0..steps).map(step).collect()
}

fn speed(m: &Motion<f64>) -> f64 {
    m.x_dot.hypot(m.y_dot)
}

/// The turn rate, speed and load factor in a settled level turn at 230 m/s and `bank` radians.
fn level_turn(bank: f64) -> (f64, f64, f64) {
    let (params, mut trim) = (SpatialParams::default(), [0.2, -0.35]);
    let path = flight(&params, 230.0, 400, |_, m| {
        trim = [trim[0] + 1e-3 * (230.0 - speed(m)), trim[1] - 3e-3 * m.z_dot];
        let throttle = (trim[0] + 0.05 * (230.0 - speed(m))).clamp(-1.0, 1.0);
        [throttle, trim[1] - 0.02 * m.z_dot, 0.8 * (bank - m.phi) - 0.5 * m.phi_dot]
    });
    let [before, mut last] = *path.last_chunk().unwrap();
    let m = last.motion;
    assert_near!(m.z_dot, 0.0, 0.01);
    let airframe = Airliner::new(&params).unwrap().airframe;
    let flow = airflow([m.x_dot, m.y_dot, m.z_dot, 0.0, 0.0], &CALM).0;
    let steady = [2.0 * last.systems.power - 1.0, last.systems.stick / ELEVATOR_TRAVEL];
    let held = airframe.actuate(&mut last.systems, steady, m.z, flow.speed_squared);
    let lift = airframe.accelerations(&held, flow, m.z, [m.theta, m.theta_dot], 1.0).lift;
    ((last.track - before.track).wrapped(), speed(&m), lift / GRAVITY)
}

#[test]
fn level_turns_are_coordinated() {
    for bank in [10.0, 20.0, 30.0, 45.0].map(f64::to_radians) {
        let (rate, speed, load_factor) = level_turn(bank);
        assert_near!(rate * speed / (GRAVITY * bank.tan()), 1.0, 0.005);
        assert_near!(load_factor * bank.cos(), 1.0, 0.005);
    }
}

#[test]
fn the_turn_radius_at_30_degrees_is_the_textbook_one() {
    let (rate, speed, _) = level_turn(30f64.to_radians());
    assert_near!(speed / rate, 9340.0, 0.02 * 9340.0);
}

#[test]
fn full_aileron_rolls_as_fast_as_an_a320() {
    for speed in [200.0, 230.0] {
        let path = flight(&SpatialParams::default(), speed, 6, |_, _| [0.4, 0.0, 1.0]);
        let rate = path[5].motion.phi_dot.to_degrees();
        assert!((0.9 * 25.0..1.1 * 30.0).contains(&rate), "{rate} °/s at {speed} m/s");
    }
}

fn aileron_pulse(step: usize) -> [f64; 3] {
    [0.4, 0.05, if step < 4 { 0.2 } else { 0.0 }]
}

#[test]
fn the_bank_stays_where_the_roll_stops() {
    let path = flight(&SpatialParams::default(), 230.0, 14, |step, _| aileron_pulse(step));
    let bank = |seconds: usize| path[seconds - 1].motion.phi.to_degrees();
    assert_near!(bank(14), 24.9, 0.3);
    assert_near!(bank(14), bank(12), 0.01);
}

#[test]
fn two_substeps_are_within_a_decimetre_of_eight() {
    let params = SpatialParams::default();
    let coarse = flight(&params, 230.0, 150, |step, _| aileron_pulse(step))[149].motion.z;

    let (airliner, Aircraft { mut systems, mut aileron, .. }) = cruising(&params, 230.0);
    let mut fine = [[0.0, 0.0, 5000.0, 0.0, 0.0], [230.0, 0.0, 0.0, 0.0, 0.0]];
    for [throttle, elevator, roll] in (0..150).map(aileron_pulse) {
        aileron = airliner.ailerons.follow(aileron, roll * AILERON_TRAVEL);
        let airspeed_squared = airflow(fine[1], &CALM).0.speed_squared;
        let held = airliner.airframe.actuate(
            &mut systems,
            [throttle, elevator],
            fine[0][2],
            airspeed_squared,
        );
        let drive = aileron * airliner.roll_authority;
        rk4(&mut fine, 0.125, 8, |&[position, velocity]| {
            [velocity, airliner.accelerations(position, velocity, &held, drive, &CALM)]
        });
    }
    assert_near!(coarse, fine[0][2], 0.1);
}

#[test]
fn a_steady_wind_carries_the_whole_flight_with_it() {
    let (params, wind) = (SpatialParams::default(), [-20.0, 15.0, 0.0]);
    let calm = flight(&params, 230.0, 60, |step, _| aileron_pulse(step))[59].motion;
    let (airliner, mut aircraft) = cruising(&params, 230.0 + wind[0]);
    aircraft.motion.y_dot = wind[1];
    for [throttle, elevator, aileron] in (0..60).map(aileron_pulse) {
        airliner.step(&mut aircraft, &Controls { throttle, elevator, aileron }, &wind);
    }
    assert_near!(aircraft.motion.x, calm.x + 60.0 * wind[0], 1e-6);
    assert_near!(aircraft.motion.y, calm.y + 60.0 * wind[1], 1e-6);
    assert_near!(aircraft.motion.z, calm.z, 1e-6);
}

#[test]
fn with_empty_tanks_the_throttle_does_nothing_and_energy_only_falls() {
    let mut params = SpatialParams::default();
    params.flight.engine.initial_fuel_quantity = 0.0;
    let [idle, full] =
        [-1.0, 1.0].map(|throttle| flight(&params, 230.0, 60, |_, _| [throttle, -0.3, 0.0]));
    assert_eq!(idle[59].motion.x, full[59].motion.x);
    let energy = |Aircraft { motion: m, .. }: &Aircraft<f64>| {
        GRAVITY * m.z + 0.5 * (speed(m).powi(2) + m.z_dot.powi(2))
    };
    assert!(full.windows(2).all(|pair| energy(&pair[1]) < energy(&pair[0])));
}

#[test]
fn the_ailerons_follow_their_own_rate() {
    let params = SpatialParams { aileron_response_rate: 0.1, ..SpatialParams::default() };
    let aileron = flight(&params, 230.0, 1, |_, _| [0.0, 0.0, 1.0])[0].aileron;
    assert_near!(aileron.to_degrees(), 2.5, 1e-12);
}
