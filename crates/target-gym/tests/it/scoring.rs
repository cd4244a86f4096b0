//! Scoring, records and learned results, on every registered task.

use target_gym::eval::{
    Learned, Scoring, Source, Store, Suite, Training, check_learned, learned_results,
    record_learned, recorded, unwatched,
};
use target_gym::{Baseline, Task, pid};

use crate::{check_all, registered};

fn in_every_suite(check: impl Fn(Suite, &Task)) {
    for &suite in Suite::ALL {
        let tasks = target_gym::task_names().map(|name| suite.task(name).unwrap());
        check_all(tasks.collect(), |task| check(suite, task));
    }
}

#[test]
fn every_baseline_has_a_current_record() {
    in_every_suite(|_, task| {
        for baseline in Scoring::default().against {
            recorded(task, baseline).unwrap().returns().unwrap();
        }
    });
}

#[test]
fn the_pid_as_a_users_policy_differs_from_the_baseline_by_exactly_zero() {
    let scoring =
        Scoring { episodes: 5, against: vec![Baseline::Pid], afresh: true, ..Scoring::default() };
    in_every_suite(|suite, task| {
        assert_eq!(Suite::of(task).unwrap(), Some(suite));
        let score =
            scoring.policy(task, "mine", &mut pid(task, 2).unwrap(), 2, &mut unwatched).unwrap();
        let baseline = score.against("pid").unwrap();
        assert_eq!(baseline.summary, score.summary);
        assert_eq!([baseline.difference.low, baseline.difference.high], [0.0; 2]);
        assert!(score.summary.tracking.iter().all(|t| t.iae.is_some_and(|iae| iae > 0.0)));
    });
}

#[test]
fn changed_parameters_run_the_baselines_afresh() {
    let scoring = Scoring { episodes: 2, against: vec![Baseline::Pid], ..Scoring::default() };
    check_all(registered(), |task| {
        let changed = task.with("max_steps_in_episode", task.terms().steps - 1).unwrap();
        let score = scoring.baseline(&changed, Baseline::Pid, &mut unwatched).unwrap();
        assert_eq!(score.against("pid").unwrap().source, Source::Fresh);
        assert!(recorded(&changed, Baseline::Pid).is_err());
    });
}

#[test]
fn a_learned_result_is_quoted_only_while_its_task_and_its_pid_stand() {
    let stranger = "0".repeat(64);
    in_every_suite(|suite, task| {
        let folder = tempfile::tempdir().unwrap();
        let (episode_steps, algorithm) = (task.terms().steps, "PPO".to_owned());
        let training =
            Training { algorithm, episode_steps, returns: vec![1.5], ..Training::default() };
        let add = |name, bound| record_learned(folder.path(), suite, name, bound, training.clone());
        assert!(add("cstrr", None).unwrap_err().to_string().contains("unknown task"));
        assert!(add(task.name(), Some(f64::NAN)).is_err());
        let text = std::fs::read_to_string(add(task.name(), Some(0.1)).unwrap()).unwrap();
        let [learned] = learned_results(folder.path()).unwrap().try_into().unwrap();

        let pid = &learned.residual.as_ref().unwrap().pid;
        for (fingerprint, cause) in [(&learned.fingerprint, "the task"), (pid, "its PID")] {
            let stale = Learned::from_json(&text.replace(fingerprint.as_str(), &stranger)).unwrap();
            assert!(check_learned(&stale).unwrap_err().to_string().contains(cause));
            Store::at(folder.path()).add(&stale).unwrap();
            assert!(learned_results(folder.path()).unwrap_err().to_string().contains("stale"));
        }
    });
}
