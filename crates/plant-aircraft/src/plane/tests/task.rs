//! The commands, the weather and the trips.

use tg_core::random::Stream;
use tg_core::{Exact, Task, assert_near};

use crate::plane::{energy, hold};

fn under(toml: &str) -> Task {
    hold().unwrap().with_toml(toml).unwrap()
}

/// The command less its base after each number of steps, from none to a whole episode.
fn excursions(task: &Task) -> Vec<f64> {
    let mut plant = Exact::new(task, 0);
    let at = |time: u32| {
        plant.set("time", time.into()).unwrap();
        plant.get("target_altitude").unwrap() - plant.get("base_target_altitude").unwrap()
    };
    (0..=task.terms().steps).map(at).collect()
}

#[test]
fn the_staircase_changes_level_seven_times_and_holds_its_last_tread() {
    let levels = excursions(&energy().unwrap());
    let changes = (1..levels.len()).map(|time| (time, (levels[time] - levels[time - 1]).round()));
    let expected = [450.0, -360.0, -360.0, 540.0, -720.0, 360.0, 450.0];
    assert_eq!(
        changes.filter(|(_, change)| *change != 0.0).collect::<Vec<_>>(),
        (150..).step_by(150).zip(expected).collect::<Vec<_>>()
    );
}

#[test]
fn a_long_staircase_repeats_after_eight_treads() {
    let levels = excursions(&under("target_pattern = 1\ntarget_steps = 14"));
    assert_eq!(levels[..120], levels[160..280]);
}

#[test]
fn the_ramp_starts_at_its_foot() {
    let ramp = excursions(&under("target_pattern = 2"));
    for (time, expected) in [(0, -800.0), (140, 0.0), (280, 800.0)] {
        assert_near!(ramp[time], expected, 1e-9);
    }
}

#[test]
fn the_chirp_fits_twice_the_cycles_of_the_sine() {
    let crests = |pattern: u32| {
        let wave = excursions(&under(&format!("target_pattern = {pattern}\ntarget_period = 40")));
        wave.windows(3).filter(|w| w[1] > w[0] && w[1] >= w[2]).count()
    };
    assert_eq!([crests(3), crests(4)], [7, 14]);
}

#[test]
fn a_low_command_is_raised_only_by_an_amplitude_in_use() {
    let command = |pattern: u32| {
        let task = under(&format!(
            "target_altitude_range = [100, 100]\ninitial_altitude_offset_range = [0, 0]\n\
             target_pattern = {pattern}"
        ));
        let plant = Exact::new(&task, 0);
        assert_eq!(plant.get("z").unwrap(), 100.0);
        plant.get("target_altitude").unwrap()
    };
    assert_eq!([command(0), command(3)], [100.0, 160.0]);
}

/// The vertical gust after each of many steps.
fn gusts(task: &Task) -> Vec<f64> {
    let (mut plant, mut stream) = (Exact::new(task, 0), Stream::new(1));
    let step = |_| {
        let noise = [0, 1, 2, 3, 4, 5]
            .map(|draw| if draw / 2 == 1 { stream.uniform() } else { stream.normal() });
        plant.step_with_noise(&[0.0, -0.3], &noise).unwrap();
        plant.get("gust_z").unwrap()
    };
    (0..10_000).map(step).collect()
}

fn deviation(values: &[f64]) -> f64 {
    (values.iter().map(|value| value * value).sum::<f64>() / values.len() as f64).sqrt()
}

#[test]
fn continuous_gusts_deviate_by_five_thirds_of_sigma() {
    assert_near!(deviation(&gusts(&under("turbulence_sigma = 3"))), 5.0, 0.2);
}

#[test]
fn impulses_come_at_their_rate_and_size_whatever_the_step() {
    let gusts = gusts(&under("turbulence_sigma = 3\nimpulse_prob = 0.2\ndelta_t = 0.5"));
    let kicks = gusts.windows(2).map(|pair| pair[1] - 0.9 * pair[0]);
    let kicks: Vec<f64> = kicks.filter(|kick| kick.abs() > 1e-9).collect();
    assert_near!(kicks.len() as f64 / gusts.len() as f64, 0.2, 0.015);
    assert_near!(deviation(&kicks), 3.0, 0.2);
}

#[test]
fn with_lookahead_the_observed_wind_is_that_of_the_coming_step() {
    let weather = "turbulence_sigma = 3\nwind_shear_x = 0.002\nwind_z = 1";
    let task = under(&format!("{weather}\nwind_lookahead = true\nobserve_wind = true"));
    let mut gusty = Exact::new(&task, 0);
    gusty.step_with_noise(&[0.0; 2], &[1.0, -2.0, 0.5, 0.5, 0.0, 0.0]).unwrap();
    let &[along, up] = &gusty.observation()[10..] else { panic!("two winds are observed") };

    let mut steady = Exact::new(&under(&format!("wind_x = {along}\nwind_z = {up}")), 0);
    steady.set_state(gusty.state()).unwrap();
    ["gust_x", "gust_z"].iter().for_each(|gust| steady.set(gust, 0.0).unwrap());
    steady.step(&[0.0; 2]).unwrap();
    gusty.step_with_noise(&[0.0; 2], &[3.0, 3.0, 0.5, 0.5, 0.0, 0.0]).unwrap();
    for field in ["x_dot", "z_dot", "theta"] {
        assert_near!(gusty.get(field).unwrap(), steady.get(field).unwrap(), 1e-10);
    }
}

#[test]
fn a_dive_meets_the_ground_and_a_climb_the_ceiling() {
    for (toml, stick, trip) in [
        ("", -1.0, "ground_contact"),
        (
            "max_alt = 3500\ntarget_altitude_range = [3000, 3000]\ninitial_altitude_range = [3000, 3000]",
            0.0,
            "ceiling",
        ),
    ] {
        let task = under(toml);
        let mut plant = Exact::new(&task, 0);
        let ending = (0..280).find_map(|_| plant.step(&[1.0, stick]).unwrap().ending);
        assert_eq!(task.reason(ending.unwrap()), trip);
    }
}

#[test]
fn impossible_settings_are_refused_by_name() {
    for (toml, name) in [
        ("target_pattern = 7", "target_pattern"),
        ("delta_t = 2.3", "stick_response_rate"),
        ("target_pattern = 3\ntarget_amplitude = 40000", "target_amplitude"),
    ] {
        tg_core::testing::assert_refused(hold().unwrap().with_toml(toml), name);
    }
}
