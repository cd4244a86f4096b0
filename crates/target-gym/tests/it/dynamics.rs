//! What any plant's physics must satisfy.

use target_gym::{Batch, Buffers, Exact, Kind, ParamSpec, Task, Value};

use crate::{Erratic, contexts, double, dynamic, every_context, every_task, probes, scale, single};

#[test]
fn single_precision_is_close_to_double() {
    every_context(|task| {
        let mut batch = Batch::new(task, 1).unwrap();
        let mut out = Buffers::new(&batch);
        for seed in 0..4 {
            let (mut exact, mut erratic) = (Exact::new(task, seed), Erratic::new(task, seed, 0.25));
            batch.reset(seed, &mut out.observations).unwrap();
            for step in 0..12 {
                let (fields, ours) =
                    (&task.layout().state, batch.state(0).unwrap().collect::<Vec<_>>());
                for index in dynamic(task) {
                    let (ours, exact) = (f64::from(ours[index]), exact.state()[index]);
                    let tolerance = 1e-3 * scale(&fields[index], exact) + 1e-5 * exact.abs();
                    let name = &fields[index].name;
                    assert!(
                        (ours - exact).abs() <= tolerance,
                        "{name}, step {step}: {ours}, not {exact}"
                    );
                }
                let (action, noise) = (single(&erratic.next()), single(&erratic.noise(task)));
                batch.step_with_noise(&action, &noise, out.output()).unwrap();
                let verdict = exact.step_with_noise(&double(&action), &double(&noise)).unwrap();
                assert!(
                    (f64::from(out.rewards[0]) - verdict.reward).abs() < 5e-3,
                    "reward, step {step}"
                );
                if verdict.ending.is_some() || batch.ending(0).is_some() {
                    break;
                }
            }
        }
    });
}

/// For each dynamic field that noise moves in one step, its mean shift over its spread.
fn noise_bias(task: &Task, mut plant: Exact, action: &[f64]) -> Vec<(usize, f64)> {
    const LANES: usize = 1024;
    let mut batch = Batch::new(task, LANES).unwrap();
    let mut out = Buffers::new(&batch);
    batch.reset(1, &mut out.observations).unwrap();
    (0..LANES).for_each(|lane| batch.set_state(lane, &single(plant.state())).unwrap());
    batch.step(&single(action).repeat(LANES), out.output()).unwrap();
    plant.step(action).unwrap();
    let states: Vec<Vec<f32>> =
        (0..LANES).map(|lane| batch.state(lane).unwrap().collect()).collect();
    let bias = |field: usize| {
        let calm = plant.state()[field];
        let shifts = || states.iter().map(|state| f64::from(state[field]) - calm);
        let spread = (shifts().map(|shift| shift * shift).sum::<f64>() / LANES as f64).sqrt();
        let moved = spread > 1e-3 * scale(&task.layout().state[field], calm) + 1e-5 * calm.abs();
        moved.then(|| (field, shifts().sum::<f64>().abs() / LANES as f64 / spread))
    };
    dynamic(task).into_iter().filter_map(bias).collect()
}

#[test]
fn disturbances_have_zero_mean() {
    every_context(|task| {
        let biases =
            probes(task).into_iter().map(|(plant, action, _)| noise_bias(task, plant, &action));
        let biases: Vec<_> = biases.flatten().collect();
        assert!(task.is_noisy() || biases.is_empty(), "it claims to have no noise");
        // The disturbance itself is unbiased wherever it is off its limits; what it drives may curve.
        let least = biases.iter().map(|(_, bias)| *bias).reduce(f64::min);
        assert!(least.is_none_or(|bias| bias < 0.1), "{biases:?}");
    });
}

#[test]
fn nothing_runs_away_without_input() {
    every_task(|task| {
        let (mut plant, still) = (Exact::new(task, 2), vec![0.0; task.layout().actions.len()]);
        let mut path = vec![plant.state().to_vec()];
        while plant.step(&still).unwrap().ending.is_none() {
            path.push(plant.state().to_vec());
        }
        for index in dynamic(task) {
            let moves: Vec<_> =
                path.windows(2).map(|pair| (pair[1][index] - pair[0][index]).abs()).collect();
            let (early, late) = moves.split_at(moves.len() / 2);
            let [early, late] =
                [early, late].map(|moves| moves.iter().fold(0.0, |a, &b| f64::max(a, b)));
            let field = &task.layout().state[index];
            let limit = 4.0 * early + 0.02 * scale(field, path[0][index]);
            assert!(late <= limit, "`{}` moves {early} a step early and {late} late", field.name);
        }
    });
}

#[test]
fn the_step_has_no_jump() {
    const POINTS: usize = 100;
    every_context(|task| {
        for (plant, _, noise) in probes(task).into_iter().take(2) {
            for channel in 0..task.layout().actions.len() {
                // Two steps, so that a jump in the state's effect shows as well as the action's.
                let after = |level: f64| {
                    let (mut plant, mut action) =
                        (plant.clone(), vec![0.0; task.layout().actions.len()]);
                    action[channel] = level;
                    (0..2).for_each(|_| drop(plant.step_with_noise(&action, &noise).unwrap()));
                    plant.state().to_vec()
                };
                let level = |point: usize| 2.0 * point as f64 / POINTS as f64 - 1.0;
                let sweep: Vec<_> = (0..=POINTS).map(|point| after(level(point))).collect();
                for index in dynamic(task) {
                    // Halving closes in on the steepest place: a jump keeps its size, a slope does not.
                    let gap = |point: usize| (sweep[point + 1][index] - sweep[point][index]).abs();
                    let steepest = (0..POINTS).max_by(|&a, &b| gap(a).total_cmp(&gap(b))).unwrap();
                    let mut ends =
                        [steepest, steepest + 1].map(|point| (level(point), sweep[point][index]));
                    for _ in 0..12 {
                        let middle = 0.5 * (ends[0].0 + ends[1].0);
                        let value = after(middle)[index];
                        let flatter =
                            usize::from((value - ends[0].1).abs() > (value - ends[1].1).abs());
                        ends[flatter] = (middle, value);
                    }
                    let (left, field) =
                        ((ends[1].1 - ends[0].1).abs(), &task.layout().state[index]);
                    let limit = 0.01 * gap(steepest) + 1e-7 * scale(field, ends[0].1);
                    assert!(
                        left <= limit,
                        "`{}` jumps by {left} at action {}",
                        field.name,
                        ends[0].0
                    );
                }
            }
        }
    });
}

/// Everything that a user sees of one erratic episode, step by step, run on past any trip.
fn visible(task: &Task, seed: u64) -> impl Iterator<Item = Vec<u64>> {
    let mut erratic = Erratic::new(task, seed, [0.2, 1.0][seed as usize % 2]);
    let mut plant = Exact::new(task, seed);
    (0..task.terms().steps).map(move |_| {
        let before = plant.observation().to_vec();
        let verdict = plant.step_with_noise(&erratic.next(), &erratic.noise(task)).unwrap();
        let values = [&before[..], &verdict.margins, &[verdict.reward]].concat();
        values.into_iter().map(f64::to_bits).collect()
    })
}

/// Nearby values of a parameter, some of which will be valid.
fn nudges(spec: &ParamSpec, value: Value) -> Vec<Value> {
    let moved = |x: f64, share: f64| if x == 0.0 { share } else { x * (1.0 + share) };
    let shares = [0.1, -0.1, 0.003, -0.003];
    match value {
        Value::Flag(flag) => vec![Value::Flag(!flag)],
        Value::Number(x) if spec.kind == Kind::Count => vec![(x + 1.0).into(), (x - 1.0).into()],
        Value::Number(x) => shares.map(|share| moved(x, share).into()).into(),
        Value::Range([low, high]) => {
            vec![[0.5 * (low + high), high].into(), [low, high + 0.1].into()]
        }
    }
}

#[test]
fn every_parameter_changes_something_that_a_user_sees() {
    every_task(|task| {
        let contexts = contexts::of(task);
        let has_effect = |spec: &ParamSpec| {
            (0..6).any(|seed| {
                contexts.iter().any(|context| {
                    let nudges = nudges(spec, context.params().get(spec.name).unwrap());
                    let changed =
                        nudges.into_iter().filter_map(|value| context.with(spec.name, value).ok());
                    changed
                        .take(2)
                        .any(|changed| visible(context, seed).ne(visible(&changed, seed)))
                })
            })
        };
        let idle = task.params().specs().iter().filter(|spec| !has_effect(spec));
        assert_eq!(
            idle.map(|spec| spec.name).collect::<Vec<_>>(),
            [""; 0],
            "no effect in any context"
        );
    });
}
