use tg_core::{Exact, assert_near};

use super::params::Params;
use super::physics::{Column, STAGES, TOP};
use super::*;

/// A reflux of 2.706 and a boilup of 3.206 kmol/min.
const NOMINAL: [f64; 2] = [0.015, 0.015];

fn column(settings: &str) -> Exact {
    let calm = task().unwrap().with("zF_noise_std", 0.0).unwrap();
    Exact::new(&calm.with_toml(settings).unwrap(), 0)
}

fn profile(plant: &Exact) -> &[f64] {
    &plant.state()[..STAGES]
}

/// The rate, per step, at which a step's own Jacobian shrinks its slowest mode.
fn slowest_decay(plant: &Exact) -> f64 {
    let rows = plant.jacobian(&NOMINAL, &[0.0]).unwrap().state;
    let (mut mode, mut size) = (vec![1.0; STAGES], 0.0);
    for _ in 0..300 {
        let dot = |row: &Vec<f64>| row.iter().zip(&mode).map(|(a, b)| a * b).sum();
        let next: Vec<f64> = rows[..STAGES].iter().map(dot).collect();
        size = next.iter().sum::<f64>() / mode.iter().sum::<f64>();
        mode = next;
    }
    -size.ln()
}

#[test]
fn the_start_is_the_published_steady_state() {
    let plant = column("");
    let x = profile(&plant);
    assert_near!(x[TOP], 0.989996, 1e-6);
    assert_near!(x[0], 0.010004, 1e-6);
    assert!(x.windows(2).all(|pair| pair[1] - pair[0] > 0.004));
    assert_near!(plant.get("V").unwrap() - plant.get("L").unwrap(), 0.5, 1e-12);
}

#[test]
fn the_start_is_steady_under_other_parameters_too() {
    let cases =
        [("", 3.206), ("alpha = 1.4", 3.206), ("zF_nominal = 0.45", 3.156), ("qF = 0.8", 3.006)];
    for (settings, boilup) in cases {
        let mut plant = column(settings);
        let start = profile(&plant).to_vec();
        plant.step(&[NOMINAL[0], (boilup - 3.2) / 0.4]).unwrap();
        profile(&plant).iter().zip(start).for_each(|(&x, start)| assert_near!(x, start, 1e-12));
    }
    assert_near!(profile(&column("alpha = 1.4"))[TOP], 0.9596, 1e-4);
}

#[test]
fn the_steady_gains_are_as_ill_conditioned_as_published() {
    let column = Column::new(&Params::default()).unwrap();
    let settled = |reflux, boilup| steady::profile(&column, &column.flows(reflux, boilup), 0.5);
    let h = 1e-6;
    let [[a, c], [b, d]] = [(h, 0.0), (0.0, h)].map(|(reflux, boilup)| {
        let up = settled(2.706 + reflux, 3.206 + boilup);
        let down = settled(2.706 - reflux, 3.206 - boilup);
        [TOP, 0].map(|stage| (up[stage] - down[stage]) / (2.0 * h))
    });
    let determinant = a * d - b * c;
    assert_near!(a + c, 1.96, 1e-3);
    assert_near!(a * d / determinant, 35.92, 0.02);
    // The squares of the singular values add up to those of the entries.
    let half = (a * a + b * b + c * c + d * d) / (2.0 * determinant.abs());
    assert_near!(half + (half * half - 1.0).sqrt(), 145.4, 0.1);
}

#[test]
fn the_slowest_mode_takes_194_minutes() {
    assert_near!(1.0 / slowest_decay(&column("")), 193.9, 0.05);
}

#[test]
fn the_light_component_is_conserved_in_every_corner_of_the_actions() {
    let settings = "delta_t = 1e-4\nqF = 0.9\nM_drum = 2.0";
    let held = |x: &[f64]| 0.5 * x[1..TOP].iter().sum::<f64>() + 2.0 * (x[0] + x[TOP]);
    for action in [[0.2, 0.0], [1.0, 1.0], [1.0, -1.0], [-1.0, 1.0]] {
        let mut plant = column(settings);
        let before = profile(&plant).to_vec();
        plant.step(&action).unwrap();
        let (x, top) = (profile(&plant), plant.get("V").unwrap() + 0.1 - plant.get("L").unwrap());
        assert!((0.0999..0.9001).contains(&top));
        let mean = |stage: usize| 0.5 * (x[stage] + before[stage]);
        let gained = 0.5 - top * mean(TOP) - (1.0 - top) * mean(0);
        assert_near!((held(x) - held(&before)) / 1e-4, gained, 1e-8);
    }
}

#[test]
fn more_reflux_purifies_the_top_even_at_the_distillate_limit() {
    let top_after = |action: [f64; 2]| {
        let mut plant = column("");
        plant.step(&action).unwrap();
        profile(&plant)[TOP]
    };
    let tops = [[-1.0, 1.0], NOMINAL, [1.0, -1.0]].map(top_after);
    assert!(0.985 < tops[0] && tops[0] < tops[1] && tops[1] < tops[2] && tops[2] < 0.993);
}

#[test]
fn the_longest_step_allowed_is_stable_and_accurate_at_the_greatest_flows() {
    let (mut coarse, mut fine) = (column("delta_t = 1.17"), column("delta_t = 0.2925"));
    for _ in 0..20 {
        coarse.step(&[1.0, 1.0]).unwrap();
        (0..4).for_each(|_| drop(fine.step(&[1.0, 1.0]).unwrap()));
        profile(&coarse).iter().zip(profile(&fine)).for_each(|(&a, &b)| assert_near!(a, b, 1e-7));
    }
}

#[test]
fn the_positions_read_against_the_limits_in_force() {
    let mut plant = column("L_max = 3.5\nV_max = 4.0");
    plant.step(&[1.0, 1.0]).unwrap();
    plant.observation()[2..4].iter().for_each(|&position| assert_near!(position, 1.0, 1e-12));
}

#[test]
fn impossible_settings_are_refused_with_their_cause() {
    let cases = [
        ("M_tray", 0.35, "unstable"),
        ("delta_t", 1.18, "unstable"),
        ("F", 0.8, "`D_max`"),
        ("alpha", 1.2, "`yD_floor`"),
    ];
    for (name, value, cause) in cases {
        tg_core::testing::assert_refused(task().unwrap().with(name, value), cause);
    }
}
