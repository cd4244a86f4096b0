use std::f64::consts::PI;

use tg_core::kernel::Targets;
use tg_core::random::Stream;
use tg_core::slopes::{SlopeKernels, Slopes};
use tg_core::{Ending, Exact, Isa, Parameters, Record, assert_near, position};

use super::params::Params;
use super::physics::{Kiln, Profile, SOLID_BOUNDS, ZONES};
use super::*;

const CELSIUS: f64 = 273.15;

/// The kiln without noise, so that it starts at its nominal feed.
fn calm() -> Task {
    task().unwrap().with("feed_noise_std", 0.0).unwrap()
}

fn action(fuel: f64, rpm: f64) -> [f64; 2] {
    [(fuel - 1.8) / 0.6, (rpm - 3.25) / 1.25]
}

fn zones(plant: &Exact, name: &str) -> Vec<f64> {
    (0..ZONES).map(|zone| plant.get(&format!("{name}[{zone}]")).unwrap()).collect()
}

/// The free lime at each of `steps` steps from the start, %.
fn lime_response(action: [f64; 2], steps: usize) -> Vec<f64> {
    let mut plant = Exact::new(&calm(), 0);
    let mut step = |_| plant.step(&action).map(|_| plant.observation()[0]).unwrap();
    (0..steps).map(&mut step).collect()
}

#[test]
fn the_nominal_point_has_the_figures_of_a_precalciner_kiln() {
    let (p, plant) = (Params::default(), Exact::new(&calm(), 0));
    assert_near!(p.length / p.diameter, 15.0, 2.0);
    let transport =
        Kiln::new(&p).flows(p.fuel_nominal, p.rpm_nominal, p.raw_meal_nominal).transport;
    assert_near!(ZONES as f64 / transport / 60.0, 24.93, 0.01);
    // The kiln burns 40 % of the plant's fuel.
    let clinker = p.raw_meal_nominal * (1.0 - 0.44 * p.caco3_fraction);
    assert_near!(p.fuel_nominal * p.fuel_lhv / (0.4 * clinker) / 1e6, 3.295, 1e-3);
    assert_near!(plant.observation()[0], 1.713, 1e-3);
    assert_near!(plant.observation()[1] - CELSIUS, 1481.1, 0.1);
    assert_near!(plant.observation()[2] - CELSIUS, 1029.6, 0.1);
    assert!(plant.get("alpha[15]").unwrap() > 0.99);
    // A known deviation: a real lining, under its coating, stays at 1300 to 1500 °C.
    assert_near!(zones(&plant, "T_wall").into_iter().fold(0.0, f64::max) - CELSIUS, 1816.0, 0.5);
}

#[test]
fn fuel_and_air_account_for_exhaust_shell_and_charge() {
    let (p, plant) = (Params::default(), Exact::new(&calm(), 0));
    let get = |name| plant.get(name).unwrap();
    let flow = p.raw_meal_nominal * (1.0 - 0.44 * p.calcination_upstream * p.caco3_fraction);
    let sensible = p.cp_solid * (get("T_solid[15]") - p.feed_temperature);
    let calcining = (1.0 - p.calcination_upstream) * p.caco3_fraction * p.h_calcination;
    let burning = p.h_clinkerisation * (1.0 - get("lime[15]"));
    let charge = flow * (sensible + calcining * get("alpha[15]") + burning);
    assert_near!(charge / 1e6, 43.94, 0.01);

    let lining = zones(&plant, "T_wall").iter().sum::<f64>() / ZONES as f64;
    let shell = p.shell_loss * PI * p.diameter * p.length * (lining - p.ambient);
    let fuel = p.fuel_nominal * p.fuel_lhv;
    assert_near!(shell / fuel, 0.088, 1e-3);
    let gas = p.fuel_nominal * p.air_fuel_ratio * p.excess_air * p.cp_gas;
    assert_near!((charge + shell + gas * (get("T_exhaust") - p.air_temperature)) / fuel, 1.0, 1e-8);
}

/// The settled values are the reference's at 32 substeps.
#[test]
fn fuel_is_slow_and_speed_is_quick() {
    let start = Exact::new(&calm(), 0).observation()[0];
    let cases = [
        (1.88, 3.0, 0.4182, 35.0),
        (1.68, 3.0, 4.857, 65.0),
        (1.78, 2.4, 1.1071, 1.0),
        (1.78, 4.2, 3.0321, 1.0),
    ];
    for (fuel, rpm, settled, minutes_to_half) in cases {
        let lime = lime_response(action(fuel, rpm), 1500);
        assert_near!(lime[1499], settled, 1e-3 * settled);
        let half = lime.iter().position(|now| (now - start) / (lime[1499] - start) >= 0.5).unwrap();
        assert_near!((half + 1) as f64 / 2.0, minutes_to_half, 0.04 * minutes_to_half);
    }
}

#[test]
fn either_fuel_limit_trips() {
    for (fuel, trip, time) in [(2.4, 0, 92.0), (1.2, 1, 185.0)] {
        let mut plant = Exact::new(&calm(), 0);
        let ending = (0..700).find_map(|_| plant.step(&action(fuel, 3.0)).unwrap().ending);
        assert_eq!(ending, Some(Ending::Trip(trip)));
        assert_near!(plant.get("time").unwrap(), time, 1.0);
    }
}

#[test]
fn the_start_is_found_and_at_rest_with_every_parameter_off_by_up_to_a_tenth() {
    let (mut stream, mut nominal) = (Stream::new(1), Vec::new());
    Params::default().write(&mut nominal);
    for _ in 0..500 {
        let slots: Vec<_> = nominal.iter().map(|value| value * stream.between(0.9, 1.1)).collect();
        let p = Params::read(&mut &slots[..]);
        let kiln =
            Kiln::new(&Params { calcination_upstream: p.calcination_upstream.min(1.0), ..p });
        let flows = kiln.flows(p.fuel_nominal, p.rpm_nominal, p.raw_meal_nominal);
        let Some(start) = kiln.steady_state(&flows) else {
            // Only a kiln whose lining is driven onto the model's bound may have none.
            let mut x = Profile::filled(1000.0);
            (x.calcined, x.lime) = ([0.0; ZONES], [1.0; ZONES]);
            (0..4000).for_each(|_| kiln.advance(&mut x, &flows, 30.0));
            assert!(x.lining.contains(&SOLID_BOUNDS[1]), "{p:?}");
            continue;
        };
        let mut x = start;
        (0..20).for_each(|_| kiln.advance(&mut x, &flows, 30.0));
        for zone in 0..ZONES {
            assert_near!(x.charge[zone], start.charge[zone], 1e-6);
            assert_near!(x.lining[zone], start.lining[zone], 1e-6);
            assert_near!(x.lime[zone], start.lime[zone], 1e-8);
        }
    }
}

#[test]
fn calcination_settles_without_chatter() {
    let mut plant = Exact::new(&calm(), 0);
    let mut step = |_| plant.step(&action(1.95, 3.0)).map(|_| zones(&plant, "alpha")).unwrap();
    let path: Vec<_> = (0..300).map(&mut step).collect();
    for zone in 6..ZONES {
        assert!(path.windows(2).all(|pair| pair[1][zone] >= pair[0][zone] - 1e-15), "zone {zone}");
    }
}

#[test]
fn one_step_is_close_to_sixteen_through_jumps_of_fuel_and_speed() {
    let (coarse, mut stream) = (calm(), Stream::new(2));
    let mut fine = Exact::new(&coarse.with("delta_t", 30.0 / 16.0).unwrap(), 0);
    let bounds = [
        ("T_solid", 0.065),
        ("T_wall", 7e-4),
        ("T_gas", 0.01),
        ("alpha", 2.3e-4),
        ("lime", 1.3e-4),
    ];
    for seed in 0..24 {
        let (mut plant, mut held) = (Exact::new(&coarse, seed), [0.0; 2]);
        for step in 0..200 {
            if step % 25 == 0 {
                held = held.map(|_| stream.between(-1.0, 1.0));
            }
            fine.set_state(plant.state()).unwrap();
            (0..16).for_each(|_| drop(fine.step(&held).unwrap()));
            if plant.step(&held).unwrap().ending.is_some() {
                break;
            }
            // The step after a jump is the hardest.
            for (name, bound) in bounds.into_iter().filter(|_| step % 25 == 0) {
                for (ours, finer) in zones(&plant, name).into_iter().zip(zones(&fine, name)) {
                    assert_near!(ours, finer, bound);
                }
            }
        }
    }
}

#[test]
fn single_precision_slopes_hold_over_a_hundred_steps() {
    const DIRECTIONS: usize = SlopeKernels::DIRECTIONS;
    let (task, held) = (calm(), action(1.85, 3.0));
    let single = |values: &[f64]| values.iter().map(|&value| value as f32).collect::<Vec<_>>();
    let (layout, start) = (task.layout(), Exact::new(&task, 0));
    let states = layout.state.len();
    let outputs =
        states + layout.observations.len() + layout.residuals.len() + layout.margins.len() + 1;
    let (mut values, mut slopes) = (vec![0.0; outputs], vec![0.0; outputs * DIRECTIONS]);
    values[..states].copy_from_slice(&single(start.state()));
    let lime = position("state field", &layout.state, "lime[15]").unwrap();

    // Direction k is channel k of the first action. `nudged` moves it by a small step instead.
    let mut nudged = [0, 1].map(|_| start.clone());
    let mut plain = start;
    for step in 0..100 {
        let mut input_slopes = [&slopes[..states * DIRECTIONS], &[0.0; 3 * DIRECTIONS]].concat();
        let first = f32::from(step == 0);
        (0..2).for_each(|k| input_slopes[(states + k) * DIRECTIONS + k] = first);
        (task.slope_kernels(Isa::best()).step)(Slopes {
            coefficients: &single(task.coefficients()),
            targets: Targets::default(),
            inputs: &[&values[..states], &single(&held), &[0.0]].concat(),
            input_slopes: &input_slopes,
            outputs: &mut values,
            output_slopes: &mut slopes,
        });
        plain.step(&held).unwrap();
        for (k, plant) in nudged.iter_mut().enumerate() {
            let mut action = held;
            action[k] += 1e-5 * f64::from(first);
            plant.step(&action).unwrap();
            let expected = (plant.state()[lime] - plain.state()[lime]) / 1e-5;
            assert_near!(
                slopes[lime * DIRECTIONS + k].into(),
                expected,
                1e-3 * expected.abs() + 1e-8
            );
        }
    }
}

#[test]
fn observations_follow_the_actuator_ranges() {
    let mut plant = Exact::new(&calm().with_toml("fuel_max = 3\nrpm_max = 6").unwrap(), 0);
    plant.step(&[1.0, 1.0]).unwrap();
    assert_near!(plant.observation()[5], 100.0, 1e-9);
    assert_near!(plant.observation()[6], 100.0, 1e-9);
}

#[test]
fn impossible_settings_are_refused() {
    let refusal = |toml| task().unwrap().with_toml(toml).unwrap_err().to_string();
    assert!(refusal("delta_t = 90").contains("delta_t"));
    assert!(refusal("rpm_max = 15").contains("unstable"));
    assert!(refusal("fuel_nominal = 1.3").contains("outside `T_bz_min`"));
    assert!(refusal("fuel_lhv = 80e6").contains("no steady state"));
}
