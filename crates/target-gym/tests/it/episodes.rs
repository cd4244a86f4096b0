//! Declarations, starts, and what episodes return.

use std::collections::HashSet;

use target_gym::{Batch, Buffers, Ending, Role};

use crate::{Erratic, check_all, every_context, every_task, registered, single};

#[test]
fn everything_is_named_once_and_explained() {
    every_task(|task| {
        let layout = task.layout();
        for fields in [
            &layout.state,
            &layout.actions,
            &layout.observations,
            &layout.residuals,
            &layout.margins,
        ] {
            let mut names = HashSet::new();
            for field in fields {
                assert!(names.insert(&field.name), "`{}` is declared twice", field.name);
                assert!(!field.meaning.is_empty(), "`{}` has no meaning", field.name);
            }
        }
        for field in &layout.observations {
            assert!(
                field.range.is_some_and(|[low, high]| low < high),
                "`{}` has no range",
                field.name
            );
        }
        let mut names = HashSet::new();
        for spec in task.params().specs() {
            assert!(
                names.insert(spec.name) && !spec.meaning.is_empty(),
                "parameter `{}`",
                spec.name
            );
        }
        assert!(names.contains("delta_t") && !task.terms().tracked.is_empty());
    });
}

#[test]
fn the_registry_gives_each_task_its_own_name() {
    for (name, task) in target_gym::task_names().zip(registered()) {
        assert_eq!(task.name(), name);
        assert_eq!(target_gym::task(&task.id()).unwrap().name(), name);
        let refusal =
            target_gym::task(&format!("{}q", name.to_uppercase())).unwrap_err().to_string();
        assert!(refusal.ends_with(&format!("the nearest is `{name}`")), "{refusal}");
    }
}

#[test]
fn wild_actions_give_finite_outputs_and_rewards_from_0_to_1() {
    const LANES: usize = 64;
    every_context(|task| {
        let mut batch = Batch::new(task, LANES).unwrap();
        let mut out = Buffers::new(&batch);
        batch.reset(3, &mut out.observations).unwrap();
        let first = out.observations.clone();
        let mut actors: Vec<_> =
            (0..LANES as u64).map(|lane| Erratic::new(task, lane, 1.0)).collect();
        let fields = &task.layout().observations;
        let mut varied = vec![false; fields.len()];
        for _ in 0..task.terms().steps.min(1600) {
            let actions: Vec<_> = actors.iter_mut().flat_map(Erratic::next).collect();
            batch.step(&single(&actions), out.output()).unwrap();
            assert!(
                out.rewards.iter().all(|reward| (0.0..=1.0).contains(reward)),
                "{:?}",
                out.rewards
            );
            assert!(batch.ended().all(|lane| batch.ending(lane) != Some(Ending::NotFinite)));
            for (index, value) in out.observations.iter().enumerate() {
                assert!(value.is_finite());
                varied[index % fields.len()] |= *value != first[index];
            }
        }
        for (field, varied) in fields.iter().zip(varied) {
            assert!(varied || field.role == Role::Constant, "`{}` never changes", field.name);
        }
    });
}

/// Our resets against quantiles of 20 000 of the reference's, from `data/reference/resets.py`.
#[test]
fn resets_vary_as_the_references_do() {
    const LANES: usize = 8192;
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../data/reference/resets.json");
    let reference: serde_json::Value =
        serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    let numbers =
        |list: &serde_json::Value| serde_json::from_value::<Vec<f64>>(list.clone()).unwrap();
    check_all(registered(), |task| {
        let mut batch = Batch::new(task, LANES).unwrap();
        let mut out = Buffers::new(&batch);
        batch.reset(0, &mut out.observations).unwrap();
        let states: Vec<Vec<f32>> =
            (0..LANES).map(|lane| batch.state(lane).unwrap().collect()).collect();
        assert!(states.windows(2).all(|pair| pair[0] != pair[1]), "two lanes start alike");

        let fields = task.layout().state.iter().enumerate();
        for (index, field) in fields.filter(|(_, field)| field.role != Role::Derived) {
            let quantiles = numbers(&reference["tasks"][task.name()][&field.name]);
            for (level, quantile) in numbers(&reference["levels"]).into_iter().zip(quantiles) {
                // The slack lets a fixed value differ as a profile solved more exactly does.
                let slack = 1e-4 * quantile.abs()
                    + 1e-4 * field.range.map_or(0.0, |[low, high]| high - low);
                let share_below = |limit: f64| {
                    states.iter().filter(|state| f64::from(state[index]) <= limit).count() as f64
                        / LANES as f64
                };
                let (least, most) =
                    (share_below(quantile - slack - 1e-12), share_below(quantile + slack));
                let name = &field.name;
                assert!(
                    least - 0.03 <= level && level <= most + 0.03,
                    "`{name}`: {most} are below {quantile}, not {level}"
                );
            }
        }
    });
}
