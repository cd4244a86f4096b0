use tg_core::random::Key;
use tg_core::{Autoreset, Isa, Options, Result, Scenario, Task, assert_near};

use crate::plant::cart;
use crate::{Rig, assert_refused};

fn try_under(toml: &str) -> Result<Task> {
    cart().with_scenario(&Scenario::from_toml(toml)?)
}

fn rig(toml: &str, lanes: usize) -> Rig {
    Rig::new(&try_under(toml).unwrap(), lanes, Autoreset::NextStep)
}

/// Observation `index` of one lane, at the reset and after each of `speeds`.
fn seen(toml: &str, index: usize, speeds: &[f32]) -> Vec<f64> {
    let mut rig = rig(toml, 1);
    let mut seen = rig.column(index);
    for &speed in speeds {
        rig.step(speed);
        seen.extend(rig.column(index));
    }
    seen
}

fn mean_and_deviation(values: &[f64]) -> (f64, f64) {
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    (
        mean,
        (values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / values.len() as f64)
            .sqrt(),
    )
}

/// The cart under every kind of effect at once.
pub fn everything() -> Task {
    let toml = "steps = 17
        params.jitter = 0.3
        initial_state.heading = 3
        randomize.gain = { uniform = [0.5, 2], encoding = { type = 'log' } }
        randomize.wall = { candidates = [5, 9], encoding = { type = 'categorical' } }
        sensors.position = { noise = 0.1, bias = [-1, 1], drift = [0, 0.1], lag = 3, delay = 2, quantization = 0.01 }
        sensors.heading = { noise = 0.2 }
        actuators.speed = { delay = 1, stiction = 0.1, dead_band = 0.05, rate_limit = 0.2 }
        setpoints.position.sine = { mean = 1, amplitude = 2, period = 30 }";
    try_under(toml).unwrap()
}

/// All that the first 3 lanes return in 60 steps. With `reload`, each step is of a restored batch.
fn trace(task: &Task, lanes: usize, options: Options, reload: bool) -> Vec<f32> {
    let (mut rig, mut trace) = (Rig::with_options(task, lanes, options), Vec::new());
    for step in 0..60 {
        if reload {
            let (text, shown) =
                (serde_json::to_string(&rig.batch.snapshot().unwrap()).unwrap(), rig.out.clone());
            rig.batch.reset(77, &mut rig.out.observations).unwrap();
            rig.batch.restore(&serde_json::from_str(&text).unwrap()).unwrap();
            rig.batch.observe(&mut rig.out.observations).unwrap();
            assert_eq!(rig.out, shown);
        }
        rig.try_step(|lane| ((step / 5 + lane) % 4) as f32 * 0.5 - 0.5).unwrap();
        let values = 3 * task.observations().len();
        trace.extend(rig.out.observations[..values].iter().chain(&rig.out.rewards[..3]));
        trace.extend(rig.out.final_observations.iter().take(values));
    }
    trace
}

#[test]
fn effects_are_the_same_bits_in_any_batch_and_across_snapshots() {
    for autoreset in [Autoreset::NextStep, Autoreset::SameStep] {
        let options = |isa, threads| Options {
            autoreset,
            isa: Some(isa),
            threads: Some(threads),
            ..Options::default()
        };
        let expected = trace(&everything(), 3, options(Isa::SCALAR, 1), false);
        for isa in Isa::available() {
            assert_eq!(trace(&everything(), 100, options(isa, 2), false), expected);
            assert_eq!(trace(&everything(), 19, options(isa, 1), true), expected);
        }
    }
    let snapshot = Rig::new(&everything(), 1, Autoreset::NextStep).batch.snapshot().unwrap();
    assert_refused(
        rig("steps = 17\nparams.jitter = 0.3", 1).batch.restore(&snapshot),
        "another scenario",
    );
}

#[test]
fn empty_and_zero_width_scenarios_give_the_nominal_bits() {
    let noisy = cart().with("jitter", 0.3).unwrap();
    let zero_width = "randomize = { gain.uniform = [1, 1], growth.log_uniform = [1, 1], wall.candidates = [10] }
        sensors.position = { noise = 0, bias = 0, drift = [0, 0], lag = 0, delay = 0, quantization = 0 }
        actuators.speed = { delay = 0, stiction = 0, dead_band = 0, rate_limit = inf }";
    for toml in ["", zero_width] {
        let task = noisy.with_scenario(&Scenario::from_toml(toml).unwrap()).unwrap();
        assert_eq!(
            trace(&task, 20, Options::default(), false),
            trace(&noisy, 20, Options::default(), false)
        );
    }
}

#[test]
fn sensors_lag_shift_round_and_delay() {
    let speeds = [1.0, 0.0, 0.0];
    assert_eq!(seen("sensors.position.delay = 2", 0, &speeds), [0.0, 0.0, 0.0, 1.0]);
    assert_eq!(
        seen("sensors.position = { bias = 0.5, drift = 0.125 }", 0, &speeds),
        [0.5, 1.75, 2.0, 2.25]
    );
    assert_eq!(
        seen("sensors.position.quantization = 0.5", 0, &[0.2, 0.2, 0.4]),
        [0.0, 0.0, 0.5, 1.0]
    );
    assert_near!(seen("sensors.position.lag = 6", 0, &speeds)[3], 1.0 - (-1f64).exp(), 1e-6);
}

#[test]
fn a_lagging_compass_goes_the_short_way_past_south() {
    let mut rig = rig("initial_state.heading = 3\nsensors.heading.lag = 2", 1);
    rig.batch.step(&[0.0, 0.5], rig.out.output()).unwrap();
    assert_near!(rig.column(3)[0], 3.5 - 0.5 * (-1f64).exp() - std::f64::consts::TAU, 1e-5);
}

#[test]
fn sensor_noise_is_white_leaks_nothing_and_leaves_the_plant_alone() {
    let (mut noisy, mut clean) = (
        rig("params.jitter = 0.1\nsensors.position.noise = 0.5", 8000),
        rig("params.jitter = 0.1", 8000),
    );
    let mut last = vec![0.0; 8000];
    for _ in 0..3 {
        let errors: Vec<f64> =
            noisy.column(0).iter().zip(clean.column(0)).map(|(seen, truth)| seen - truth).collect();
        let (mean, deviation) = mean_and_deviation(&errors);
        assert_near!(mean, 0.0, 0.02);
        assert_near!(deviation, 0.5, 0.015);
        assert_near!(errors.iter().zip(&last).map(|(a, b)| a * b).sum::<f64>() / 8000.0, 0.0, 0.01);
        assert!(noisy.out.observations.chunks(4).all(|seen| seen[2] == seen[1] - seen[0]));
        assert_eq!(noisy.out.rewards, clean.out.rewards);
        last = errors;
        [&mut noisy, &mut clean].into_iter().for_each(|rig| rig.step(0.3));
    }
}

#[test]
fn a_bias_range_is_drawn_once_per_episode() {
    let mut rig = rig("sensors.position.bias = [1, 3]", 8000);
    let first = rig.column(0);
    assert_near!(mean_and_deviation(&first).0, 2.0, 0.025);
    assert_near!(mean_and_deviation(&first).1, 2.0 / 12f64.sqrt(), 0.015);
    (0..20).for_each(|_| rig.step(0.0));
    assert_eq!(rig.column(0), first);
    rig.step(0.0);
    assert_ne!(rig.column(0), first);
}

#[test]
fn actuators_wait_stick_fall_short_and_slew() {
    let applied = |toml: &str, speeds: &[f32]| {
        seen(&format!("actuators.speed.{toml}"), 0, speeds)
            .windows(2)
            .map(|p| p[1] - p[0])
            .collect::<Vec<_>>()
    };
    assert_eq!(applied("delay = 2", &[0.25, 1.0, 0.5, 0.0, 0.0]), [0.25, 0.25, 0.25, 1.0, 0.5]);
    assert_eq!(applied("stiction = 0.3", &[0.0, 0.25, 0.5, 0.25, 0.0]), [0.0, 0.0, 0.5, 0.5, 0.0]);
    assert_eq!(
        applied("dead_band = 0.25", &[0.0, 0.125, 1.0, 0.625, 0.0]),
        [0.0, 0.0, 0.75, 0.75, 0.25]
    );
    assert_eq!(applied("rate_limit = 0.25", &[-1.0, 5.0, 5.0, 0.25]), [-1.0, -0.5, 0.0, 0.25]);
}

#[test]
fn setpoints_follow_their_schedule_and_are_what_is_paid_on() {
    let targets = |shape: &str| seen(&format!("setpoints.position.{shape}"), 1, &[0.0; 4]);
    assert_eq!(targets("steps = [[1, 3], [4, 5], [7, 6]]"), [3.0, 3.0, 5.0, 5.0, 6.0]);
    assert_eq!(targets("ramps = [[2, 1], [6, 5]]"), [1.0, 1.0, 3.0, 5.0, 5.0]);
    assert_eq!(
        targets("sine = { mean = 2, amplitude = 1, period = 8 }"),
        [2.0, 3.0, 2.0, 1.0, 2.0]
    );
    let mut rig = rig("setpoints.position.steps = [[0, 9], [2, 1]]", 1);
    rig.step(1.0);
    assert_eq!(rig.out.rewards, [1.0]);
}

#[test]
fn a_csv_is_found_beside_its_scenario_and_refusals_name_both_files() {
    let folder = tempfile::tempdir().unwrap();
    let (path, csv) = (folder.path().join("plan.toml"), folder.path().join("plan.csv"));
    std::fs::write(&path, "[setpoints.position]\ncsv = 'plan.csv'\ninterpolation = 'hold'")
        .unwrap();
    std::fs::write(&csv, "time,position\n0,1\n3,2\n").unwrap();
    let expected = Scenario::from_toml("setpoints.position.steps = [[0, 1], [3, 2]]").unwrap();
    assert_eq!(Scenario::load(&path).unwrap(), expected);
    std::fs::write(&csv, "time,position\n0,1\n3,two\n").unwrap();
    assert_refused(Scenario::load(&path), "plan.toml: line 2: `setpoints.position.csv`");
    assert_refused(Scenario::load(&path), "plan.csv: line 3: `two`");
}

/// The gain that each of many lanes runs under, and the rig after that step.
fn gains(table: &str) -> (Vec<f64>, Rig) {
    let mut rig = rig(&format!("[randomize.gain]\n{table}"), 8000);
    rig.step(1.0);
    (rig.column(0), rig)
}

#[test]
fn parameters_are_drawn_from_their_distributions() {
    let (drawn, _) = gains("candidates = [1, 2, 3, 4]\nweights = [1, 0, 2, 1]");
    for (value, share) in [(1.0, 0.25), (2.0, 0.0), (3.0, 0.5), (4.0, 0.25)] {
        assert_near!(
            drawn.iter().filter(|&&gain| gain == value).count() as f64 / 8e3,
            share,
            0.04 * share.sqrt()
        );
    }
    let logs: Vec<f64> = gains("log_uniform = [0.01, 1]").0.into_iter().map(f64::log10).collect();
    for (values, middle) in [(gains("uniform = [2, 4]").0, 3.0), (logs, -1.0)] {
        assert_near!(mean_and_deviation(&values).0, middle, 0.025);
        assert_near!(mean_and_deviation(&values).1, 2.0 / 12f64.sqrt(), 0.015);
    }
}

#[test]
fn draws_are_reported_change_with_the_episode_and_leave_other_randomness_alone() {
    let (drawn, randomised) = gains("uniform = [2, 4]");
    assert_eq!(randomised.column(1), rig("", 8000).column(1), "the targets are as they were");
    let (batch, key) = (&randomised.batch, randomised.batch.key(77).unwrap());
    let reported = batch.task().drawn(key);
    assert_eq!((reported[0].0, reported[0].1 as f32), ("gain", drawn[77] as f32));
    assert_eq!(batch.lane_task(77).unwrap().params().number("gain").unwrap(), reported[0].1);
    assert_ne!(batch.task().drawn(Key { episode: 1, ..key }), reported);
    assert_refused(batch.task().with("gain", 3.0), "both set and randomised");
}

#[test]
fn encodings_show_the_draw_as_named_leaves() {
    let shown = |encoding: &str| {
        let (drawn, rig) = gains(&format!("candidates = [0, 0.01]\nencoding.type = '{encoding}'"));
        let lanes = [0.0, 0.01f32.into()]
            .map(|gain| drawn.iter().position(|&drawn| drawn == gain).unwrap());
        let (width, leaves) = (rig.batch.observations().len(), rig.batch.task().leaves());
        let leaf =
            leaves.get(4).map(|leaf| (leaf.name.clone(), leaf.start, leaf.width, leaf.discrete));
        (lanes.map(|lane| rig.out.observations[lane * width..][4..width].to_vec()), leaf)
    };
    let leaf = |width, discrete| Some(("param_gain".to_owned(), 4, width, discrete));
    assert_eq!(shown("hidden"), ([vec![], vec![]], None));
    assert_eq!(shown("categorical"), ([vec![0.0], vec![1.0]], leaf(1, Some(2))));
    assert_eq!(shown("linear"), ([vec![0.0], vec![0.01]], leaf(1, None)));
    assert_eq!(shown("log"), ([vec![1.0, 0.0], vec![0.0, -2.0]], leaf(2, None)));
}

#[test]
fn bad_scenarios_are_refused_with_line_key_and_cause() {
    for (toml, cause) in [
        ("[sensor.position]", "expected one of `format`"),
        (
            "[randomize.gain]\nuniform = [1, 2]\nencoding.type = 'sqrt'",
            "`hidden`, `categorical`, `linear`, `log`",
        ),
        (
            "[randomize.gain]\nuniform = [1, 2]\nencoding = { type = 'log', base = 2 }",
            "unknown field `base`",
        ),
        ("[randomize.gain]\ncandidates = []", "line 2: `randomize.gain.candidates`: is empty"),
        (
            "[randomize.gain]\ncandidates = [1]\nweights = [-1]",
            "line 3: `randomize.gain.weights`: cannot be negative",
        ),
        ("[randomize.gain]\ncandidates = [1]\nweights = [nan]", "must be finite"),
        ("[randomize.gain]\ncandidates = [1]\nweights = [0]", "cannot all be zero"),
        ("[randomize.gain]\ncandidates = [1]\nweights = [1, 1]", "2 values for 1 candidates"),
        ("[randomize.gain]\ncandidates = [inf]\nencoding.type = 'log'", "must be finite"),
        ("[randomize.gain]\ncandidates = [1, -1]", "must be ≥ 0"),
        ("[randomize.gain]\nuniform = [2, 1]", "reversed range"),
        ("[randomize.gain]\nlog_uniform = [0, 1]", "must be positive"),
        (
            "[randomize.gain]\nuniform = [1, 12]",
            "line 1: `randomize.gain`: at 12, parameter `gain` must be below",
        ),
        ("randomize = { gain.uniform = [1, 5], wall.uniform = [4, 9] }", "at their ends together"),
        ("[randomize.gain]", "exactly one of"),
        ("[randomize.max_steps_in_episode]\ncandidates = [5]", "is structural"),
        (
            "params.gain = 1\nrandomize.gain.uniform = [1, 2]",
            "line 2: `randomize.gain`: cannot be both",
        ),
        ("[params]\ngain = 11", "line 2: `params.gain`"),
        ("sensors.positon.noise = 1", "the nearest is `position`"),
        ("sensors.position.noise = -1", "`sensors.position.noise`: must be zero or"),
        ("sensors.position.delay = 1001", "limited to 1000 steps"),
        ("sensors.gap.noise = 1", "computed from other observations"),
        ("sensors.target.noise = 1", "known exactly"),
        ("actuators.speed.rate_limit = 0", "must be positive"),
        ("setpoints.heading.steps = [[0, 1]]", "which has `position`"),
        ("setpoints.position.steps = [[2, 1], [1, 1]]", "times must rise"),
        ("setpoints.position = { steps = [[0, 1]], ramps = [[0, 1]] }", "exactly one of"),
        ("initial_state.doubled = 1", "follows from other fields"),
        ("task = 'cstr'", "it is for `cstr`, not `cart`"),
        ("format = 2", "cannot read format 2"),
    ] {
        assert_refused(try_under(toml), cause);
    }
}
