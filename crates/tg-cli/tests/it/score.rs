//! `tg score` and `tg run --out`.

use std::path::Path;

use target_gym::eval::trajectory::Run;
use target_gym::eval::{Score, Scoring};

use crate::{printed, tg};

#[test]
fn the_table_has_a_line_for_every_task() {
    let table = printed(tg(Path::new("."), 2, "score --episodes 2 --against pid"));
    for name in target_gym::task_names().chain(["all"]) {
        assert!(table.contains(&format!("\n{name} ")), "{table}");
    }
}

#[test]
fn a_score_is_the_same_at_any_thread_count() {
    for baseline in Scoring::default().against {
        let options = format!("-c {} --episodes {}", baseline.name(), 2 * baseline.lanes() + 1);
        let command =
            format!("score cstr --json --against pid --set max_steps_in_episode=12 {options}");
        let [one, three] = [1, 3].map(|threads| printed(tg(Path::new("."), threads, &command)));
        assert_eq!(one, three);
        assert!(serde_json::from_str::<Score>(&one).unwrap().against("pid").is_some());
    }
}

#[test]
fn the_users_own_settings_are_scored_under_another_name() {
    let folder = tempfile::tempdir().unwrap();
    let task = target_gym::task("cstr").unwrap();
    let guess = target_gym::pid_design(&task).unwrap().first_guess();
    let gains = target_gym::baselines::pid::gains_to_toml("cstr", &guess);
    std::fs::write(folder.path().join("gains.toml"), gains).unwrap();
    let command = "score cstr --json --afresh --against pid --gains gains.toml";
    let score: Score = serde_json::from_str(&printed(tg(folder.path(), 2, command))).unwrap();
    assert_eq!(score.controller, "custom-pid");
    assert!(score.against("pid").unwrap().difference.high < 0.0);
}

#[test]
fn a_saved_run_has_the_returns_of_an_unsaved_one() {
    let folder = tempfile::tempdir().unwrap();
    let command = "run cstr first_order --scenario field --seed 5 --episodes 3 --json";
    let unsaved = printed(tg(folder.path(), 2, command));
    assert_eq!(printed(tg(folder.path(), 2, &format!("{command} --out runs"))), unsaved);
    let run = Run::open(&folder.path().join("runs/cstr"), target_gym::task).unwrap();
    let rewards = run.frames(2).unwrap().filter_map(|frame| frame.unwrap().reward);
    let third: serde_json::Value = serde_json::from_str(unsaved.lines().nth(2).unwrap()).unwrap();
    assert_eq!(third["return"], rewards.map(f64::from).sum::<f64>());
}

#[test]
fn a_run_that_cannot_start_or_be_written_fails_and_leaves_nothing() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("taken"), "mine").unwrap();
    for (command, cause) in [
        ("run cstr --out taken", "taken"),
        ("run cstr --out new --gains absent.toml", "absent.toml"),
        ("run cstr cstrr --out new", "unknown task"),
    ] {
        let output = tg(folder.path(), 2, command);
        assert_eq!(output.status.code(), Some(1));
        assert!(String::from_utf8_lossy(&output.stderr).contains(cause));
    }
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
    assert_eq!(std::fs::read(folder.path().join("taken")).unwrap(), b"mine");
}
