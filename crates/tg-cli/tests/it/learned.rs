//! `learned`.

use std::path::Path;

use serde_json::Value;
use target_gym::Baseline;
use target_gym::eval::{Suite, Training, record_learned, recorded};

use crate::{assert_fails, printed, tg};

/// Stores a run on `cstr` that earns `gains` more per step than the PID, in turn by episode.
fn store(folder: &Path, residual: Option<f64>, agent_seed: u64, gains: [f64; 2], trips: usize) {
    let pid = recorded(&target_gym::task("cstr").unwrap(), Baseline::Pid).unwrap();
    let returns = pid.returns().unwrap().into_iter().zip(gains.into_iter().cycle());
    let training = Training {
        algorithm: "PPO".into(),
        agent_seed,
        episode_steps: 100,
        returns: returns.map(|(total, gain)| total + 100.0 * gain).collect(),
        trips,
        ..Training::default()
    };
    record_learned(&folder.join("store"), Suite::Nominal, "cstr", residual, training).unwrap();
}

#[test]
fn runs_are_paired_with_the_baselines_and_arms_stay_apart() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    store(folder, None, 0, [-0.1, -0.1], 16);
    store(folder, None, 1, [-0.601, 0.001], 0);
    store(folder, Some(0.1), 0, [0.0, 0.0], 0);
    let lines = printed(tg(folder, 2, "learned store --json --plot a.png --profile b.svg"));
    let studies: Vec<Value> = lines.lines().map(|line| line.parse().unwrap()).collect();
    let [scratch, residual] = &studies[..] else { panic!("{lines}") };

    let (lead, same) = (&scratch["baselines"][0], &residual["baselines"][0]);
    for (end, expected) in [("value", -0.2), ("low", -0.3), ("high", -0.1)] {
        assert!((lead["difference"][end].as_f64().unwrap() - expected).abs() < 1e-12, "{lead}");
        assert_eq!(same["difference"][end], 0.0);
    }
    assert_eq!([&lead["win_rate"], &same["win_rate"], &scratch["trip_rate"]], [0.25, 0.5, 0.25]);
    assert!(folder.join("a.png").exists() && folder.join("b.svg").exists());
    assert!(printed(tg(folder, 2, "learned store cstr")).contains("PPO ±0.1"));

    store(folder, None, 1, [-0.2, -0.2], 0);
    for (arguments, cause) in [("store", "agent seed 1 twice"), ("absent", "holds no such")] {
        assert_fails(tg(folder, 2, &format!("learned {arguments}")), cause);
    }
}
