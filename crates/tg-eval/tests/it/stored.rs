//! Fingerprints, baselines' records and the store of learned results.

use serde_json::json;
use tg_core::Task;
use tg_eval::{Absence, Fingerprint, Learned, Probe, Recorded, Store, TaskRecords, Training};

use crate::{Failing, assert_refused, disk_error, proportional, run, toy};

fn of_task(task: &Task) -> Fingerprint {
    Fingerprint::of_task(task).unwrap()
}

/// Of a controller whose settings say `stated` and that acts with the gain `actual`.
fn of_controller(task: &Task, stated: f32, actual: f32) -> Fingerprint {
    let (settings, probe) = (json!({"gain": stated}), Probe { lanes: 2, steps: 20 });
    Fingerprint::of_controller(task, &settings, &mut proportional(actual), probe).unwrap()
}

fn of_law(task: &Task, stated: f32, actual: f32) -> Fingerprint {
    Fingerprint::of_law(task, &json!({"gain": stated}), &mut proportional(actual)).unwrap()
}

/// Whether a learned result, a residual one and a baseline's record would survive a move to `task`.
fn survivors(task: &Task) -> [bool; 3] {
    let old = toy::task();
    [
        of_task(task) == of_task(&old),
        of_law(task, 0.4, 0.4) == of_law(&old, 0.4, 0.4),
        of_controller(task, 0.4, 0.4) == of_controller(&old, 0.4, 0.4),
    ]
}

#[test]
fn a_plant_constant_or_a_parameter_stales_every_kind_of_record() {
    assert_eq!(survivors(&toy::altered::task()), [false; 3]);
    assert_eq!(survivors(&toy::task().with("roughness", 0.020_000_001).unwrap()), [false; 3]);
}

#[test]
fn a_comment_stales_nothing_and_other_rounding_only_the_cheap_records() {
    assert_ne!(toy::reworded::task().params().specs(), toy::task().params().specs());
    assert_eq!(survivors(&toy::reworded::task()), [true; 3]);
    assert_eq!(survivors(&toy::reordered::task()), [true, true, false]);
}

#[test]
fn a_gain_or_a_law_stales_only_the_records_that_use_it() {
    let (task, mut records) = (toy::task(), TaskRecords::default());
    for (name, gain) in [("gentle", 0.4), ("brisk", 0.9)] {
        let trials = run(&task, &[1, 2], &mut proportional(gain), 2);
        let fingerprint = of_controller(&task, gain, gain);
        records.insert(name, Recorded { fingerprint, settings: json!(gain), trials }).unwrap();
    }
    let reread = TaskRecords::from_json(&records.to_json().unwrap()).unwrap();
    assert_eq!(reread, records);
    let standing = |name, stated, actual| {
        reread.current(name, || Ok(of_controller(&task, stated, actual))).unwrap().err()
    };
    assert_eq!(standing("brisk", 0.9, 0.9), None);
    assert_eq!(standing("gentle", 0.41, 0.41), Some(Absence::Stale));
    assert_eq!(standing("gentle", 0.41, 0.4), Some(Absence::Stale), "a gain the probe misses");
    assert_eq!(standing("gentle", 0.4, 0.41), Some(Absence::Stale), "a change in the code");
    assert_eq!(standing("other", 0.4, 0.4), Some(Absence::NotRecorded));
    assert_ne!(of_law(&task, 0.41, 0.4), of_law(&task, 0.4, 0.4));
    assert_ne!(of_law(&task, 0.4, 0.41), of_law(&task, 0.4, 0.4));
}

#[test]
fn a_record_has_no_system_fault_and_a_known_format() {
    let trials = run(&toy::task(), &[1], &mut Failing::new(|_| true, disk_error), 1);
    let record = Recorded { fingerprint: trials.fingerprint.clone(), settings: json!({}), trials };
    assert_refused(TaskRecords::default().insert("pid", record), "system fault");
    assert_refused(TaskRecords::from_json(r#"{"format": 2}"#), "format 2");
}

fn learned(change: impl FnOnce(&mut Training)) -> tg_core::Result<Learned> {
    let mut training = Training {
        algorithm: "PPO".into(),
        episode_steps: 20,
        returns: vec![17.1, 0.0, 20.0],
        config: json!({"zeta": [1, 0.1, null], "alpha": {"seed": u64::MAX, "note": "a\n\"b\""}}),
        ..Training::default()
    };
    change(&mut training);
    Learned::new(&toy::task(), "nominal", None, training)
}

#[test]
fn writers_at_once_lose_nothing_and_the_configuration_is_kept_as_given() {
    let folder = tempfile::tempdir().unwrap();
    let store = Store::at(folder.path().join("new/store"));
    assert_eq!(store.all().unwrap(), []);
    let results: Vec<_> = (0..16).map(|seed| learned(|t| t.agent_seed = seed).unwrap()).collect();
    std::thread::scope(|scope| {
        // Neighbours write some of the same results.
        for part in results.windows(7).step_by(3) {
            scope.spawn(|| part.iter().for_each(|result| drop(store.add(result).unwrap())));
        }
    });
    let mut found = store.all().unwrap();
    found.sort_by_key(|result| result.training.agent_seed);
    assert_eq!(found, results);
    assert_eq!(found[0].training.config.to_string(), results[0].training.config.to_string());
    assert_eq!(learned(|t| t.config = json!(1)).unwrap().fingerprint, found[0].fingerprint);

    std::fs::write(folder.path().join("new/store/torn.json"), "{\"format\": 1, \"task").unwrap();
    assert_refused(store.all(), "torn.json");
}

#[test]
fn a_result_that_the_task_cannot_give_is_refused() {
    assert_refused(learned(|t| t.episode_steps = 200), "has 20 steps, not 200");
    assert_refused(learned(|t| t.returns[1] = f64::NAN), "return 1 is NaN");
    assert_refused(learned(|t| t.returns[2] = 20.5), "return 2 is 20.5");
    assert_refused(learned(|t| t.returns.clear()), "not 0");
    assert_refused(learned(|t| (t.trips, t.policy_faults) = (2, 2)), "more than its 3 episodes");
    assert_refused(learned(|t| t.wall_seconds = f64::INFINITY), "wall time");
    assert_refused(learned(|t| t.algorithm.clear()), "algorithm");
}
