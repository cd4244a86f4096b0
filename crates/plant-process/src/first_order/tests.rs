use tg_core::{Exact, assert_near};

use super::*;

#[test]
fn the_step_response_is_the_analytic_one() {
    let mut plant = Exact::new(&task().unwrap(), 0);
    plant.set("x", 0.0).unwrap();
    let mut last = 0.0;
    for step in 1..=100 {
        plant.step(&[0.5]).unwrap();
        let output = plant.get("x").unwrap();
        assert_near!(output, 1.0 - (-f64::from(step) / 10.0).exp(), 1e-6);
        assert!(last < output && output < 1.0, "no overshoot and no reversal");
        last = output;
    }
    assert_near!(last, 1.0, 1e-4);
}

#[test]
fn every_target_can_be_reached_and_held() {
    for seed in 0..50 {
        let mut plant = Exact::new(&task().unwrap(), seed);
        let hold = [plant.get("target_x").unwrap() / 2.0];
        let last = (0..100).map(|_| plant.step(&hold).unwrap()).last().unwrap();
        assert!(last.reward > 0.99);
    }
}

#[test]
fn a_lag_too_fast_for_the_step_is_refused() {
    assert!(task().unwrap().with("tau", 0.017).unwrap_err().to_string().contains("unstable"));
}
