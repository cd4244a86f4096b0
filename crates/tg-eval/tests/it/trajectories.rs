//! Runs on disk.

use std::path::Path;

use tg_core::{Controller, Error, Outcome, Result, Single, assert_near};
use tg_eval::trajectory::{Frame, Run, Writer};
use tg_eval::{Fingerprint, Trial, unwatched};

use crate::{Failing, assert_refused, disk_error, proportional, run, toy};

/// Writes one episode with each outcome, under a changed parameter.
fn write(folder: &Path) -> Vec<Trial> {
    let task = toy::task().with("roughness", 0.03).unwrap();
    let mut writer = Writer::create(folder, &task, "mixed").unwrap();
    let policies: [&mut dyn Controller; 4] = [
        &mut proportional(1.7),
        &mut |_: &[f32], action: &mut [f32]| action.fill(1.0),
        &mut Failing::new(|n| n == 4, || Error::Policy("=SUM(1, \"2\")\nline two".into())),
        &mut Failing::new(|n| n == 1, disk_error),
    ];
    let episodes = policies.into_iter().zip(10..);
    let trials = episodes.map(|(p, seed)| writer.run(seed, p, &mut unwatched).unwrap()).collect();
    writer.finish().unwrap();
    trials
}

fn open(path: &Path) -> Run {
    Run::open(path, |_| Ok(toy::task())).unwrap()
}

fn frames(path: &Path, episode: u64) -> Result<Vec<Frame>> {
    open(path).frames(episode)?.collect()
}

#[test]
fn the_files_join_on_the_episode_whatever_its_outcome() {
    let folder = tempfile::tempdir().unwrap();
    let trials = write(folder.path());
    let saved: Vec<_> = open(folder.path()).episodes().unwrap().map(Result::unwrap).collect();
    let names: Vec<_> = saved.iter().map(|episode| episode.outcome.name()).collect();
    assert_eq!(names, ["completed", "tripped", "policy_fault", "system_fault"]);
    for ((saved, trial), rows) in saved.iter().zip(&trials).zip([20, 3, 4, 1]) {
        assert_eq!((saved.seed, &saved.outcome), (trial.seed, &trial.outcome));
        assert_eq!(saved.total_reward, trial.total_reward);
        let frames = frames(folder.path(), saved.episode).unwrap();
        assert_eq!(frames.len(), 1 + rows);
        let faulted = matches!(trial.outcome, Outcome::PolicyFault(_) | Outcome::SystemFault(_));
        assert_eq!(frames[rows].reward.is_none(), faulted, "no reward is filled in");
    }
    let text = |name| std::fs::read_to_string(folder.path().join(name)).unwrap();
    assert_eq!(text("trajectory.csv").lines().count(), 1 + 28);
    assert!(text("trajectory.csv").starts_with(
        "episode,step,time (s),reward,action.push,residual.error (m),observation.level (m),"
    ));
    assert!(text("episodes.csv").contains("\"'=SUM("), "a reason must stay text");
}

#[test]
fn a_saved_episode_replays_bit_for_bit() {
    let folder = tempfile::tempdir().unwrap();
    let trials = write(folder.path());
    let task = open(&folder.path().join("trajectory.csv")).task;
    assert_eq!(run(&task, &[10], &mut proportional(1.7), 1).episodes[0], trials[0]);
    let (frames, mut env) = (frames(folder.path(), 0).unwrap(), Single::new(&task).unwrap());
    assert_eq!(env.reset(10).unwrap(), frames[0].observation);
    for frame in &frames[1..] {
        let step = env.step(&frame.action).unwrap();
        assert_eq!((Some(step.reward), step.observation), (frame.reward, &frame.observation[..]));
        assert_eq!(env.state().unwrap(), frame.state);
        assert_eq!(frame.residuals, [frame.state[0] - frame.state[1]]);
    }
}

#[test]
fn an_unfinished_run_leaves_the_earlier_one_alone() {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path());
    let before = frames(folder.path(), 0).unwrap();
    let mut writer = Writer::create(folder.path(), &toy::calm(), "other").unwrap();
    writer.run(0, &mut proportional(0.1), &mut unwatched).unwrap();
    drop(writer);
    assert_eq!(frames(folder.path(), 0).unwrap(), before);
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 3);
}

#[test]
fn an_edited_file_reads_the_same_or_says_what_is_wrong() {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path());
    let path = folder.path().join("trajectory.csv");
    let (text, clean) =
        (std::fs::read_to_string(&path).unwrap(), frames(folder.path(), 1).unwrap());
    let edited = |text: String| {
        std::fs::write(&path, text).unwrap();
        frames(folder.path(), 1)
    };
    let resaved = format!("\u{feff}{}", text.to_uppercase().replace('\n', "\r\n\r\n"));
    assert_eq!(edited(resaved).unwrap(), clean);
    assert_refused(edited(text.replace(',', ";")), "separated by commas");
    assert_refused(edited(text.replace("\n1,2,", "\n1,9,")), "line 23: `step` is `9`");
    assert_refused(edited(text.replace("\n1,3,", "\n7,3,")), "step 3 of episode 1 is missing");
    assert_refused(frames(folder.path(), 4), "no episode 4");
}

#[test]
fn a_run_keeps_its_scenario_and_each_episodes_draws() {
    let scenario = serde_json::json!({
        "randomize": {"roughness": {"candidates": [0.01, 0.02, 0.04], "encoding": {"type": "log"}}},
        "sensors": {"level": {"bias": 0.25}},
    });
    let task = toy::task().with_scenario(&serde_json::from_value(scenario).unwrap()).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let mut writer = Writer::create(folder.path(), &task, "idle").unwrap();
    let mut idle = |_: &[f32], action: &mut [f32]| action.fill(0.0);
    (0..6).for_each(|seed| drop(writer.run(seed, &mut idle, &mut unwatched).unwrap()));
    writer.finish().unwrap();

    let run = open(folder.path());
    assert_eq!(Fingerprint::of_task(&run.task).unwrap(), run.manifest.fingerprint);
    assert_ne!(Fingerprint::of_task(&toy::task()).unwrap(), run.manifest.fingerprint);
    for saved in run.episodes().unwrap().map(Result::unwrap) {
        let last = run.frames(saved.episode).unwrap().last().unwrap().unwrap();
        assert_near!(last.observation[3].into(), saved.drawn["roughness"].log10(), 1e-6);
        assert_ne!(last.observation[0], last.state[0]);
    }
}
