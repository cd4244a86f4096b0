//! The statistics, against SciPy's. `data/statistics/regenerate.py` writes the fixture.

use serde::Deserialize;
use tg_core::assert_near;
use tg_eval::stats::{Estimate, aggregate, bootstrap, iqm, mean, performance_profile, quantile};

use crate::assert_refused;

#[derive(Deserialize)]
struct Fixture {
    thresholds: Vec<f64>,
    cases: Vec<Case>,
}

#[derive(Deserialize)]
struct Case {
    scores: Vec<Vec<f64>>,
    mean: Estimate,
    iqm: Estimate,
    median: Estimate,
    profile: Vec<Estimate>,
    first_decile: f64,
}

/// The draws differ from SciPy's. With 2000 of them an end has a standard error of 1.5 % of the
/// interval's width, and more in a long tail; a 90 % interval would be 8 % off. A share moves in
/// steps of `grain`.
#[track_caller]
fn assert_agrees(ours: Estimate, scipy: Estimate, grain: f64) {
    let tolerance = (0.05 * (scipy.high - scipy.low)).max(grain) + 1e-12;
    assert_near!(ours.value, scipy.value, 1e-12);
    assert_near!(ours.low, scipy.low, tolerance);
    assert_near!(ours.high, scipy.high, tolerance);
}

#[test]
fn they_agree_with_scipy() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../data/statistics/scipy.json");
    let fixture: Fixture = serde_json::from_str(&std::fs::read_to_string(path).unwrap()).unwrap();
    assert_eq!(fixture.cases.len(), 3);
    for case in fixture.cases {
        let (ours, all) = (aggregate(&case.scores).unwrap(), case.scores.concat());
        assert_agrees(ours.mean, case.mean, 0.0);
        assert_agrees(ours.iqm, case.iqm, 0.0);
        assert_agrees(ours.median, case.median, 0.0);
        assert_near!(quantile(&all, 0.1), case.first_decile, 1e-12);
        let profile = performance_profile(&case.scores, &fixture.thresholds).unwrap();
        assert_eq!(profile.len(), case.profile.len());
        for (ours, scipy) in profile.into_iter().zip(case.profile) {
            assert_agrees(ours, scipy, 1.0 / all.len() as f64);
        }
        if let [only] = &case.scores[..] {
            assert_eq!(bootstrap(only, iqm).unwrap(), ours.iqm);
        }
    }
}

#[test]
fn scores_that_cannot_be_summarised_are_refused() {
    assert_refused(bootstrap(&[], mean), "needs scores");
    assert_refused(bootstrap(&[1.0, f64::NAN], iqm), "finite");
    assert_refused(aggregate::<Vec<f64>>(&[]), "needs scores");
    assert_refused(aggregate(&[vec![1.0, 2.0], vec![1.0]]), "as many runs");
    assert_refused(performance_profile(&[[1.0]], &[f64::NAN]), "threshold");
}
