//! Every dashboard can be read, and shows what happened.

use std::ops::ControlFlow;

use target_gym::eval::trajectory::{Run, Writer};
use target_gym::eval::unwatched;
use target_gym::media::{self, Dashboard, Picture, area, plot, to_the_end};
use target_gym::{Rollout, Single, Task};

use crate::every_task;

fn assert_legible(picture: &Picture) {
    let [width, height] = picture.size().map(|side| side as f32);
    let (page, texts) = (area(0.0, 0.0, width, height), picture.texts().collect::<Vec<_>>());
    for (index, &(text, room)) in texts.iter().enumerate() {
        let corners = [[room.left, room.top], [room.right, room.bottom]];
        assert!(corners.iter().all(|&corner| page.contains(corner)), "`{text}` is clipped");
        for (other, taken) in &texts[..index] {
            assert!(!room.overlaps(*taken), "`{text}` collides with `{other}`");
        }
    }
}

fn shows(picture: &Picture, wanted: &str) -> bool {
    picture.texts().any(|(text, _)| text == wanted)
}

/// The dashboard at the end of an episode in which every action stays at `level`.
fn held(task: &Task, level: f32, viewer: media::Viewer) -> Dashboard {
    let mut hold = |_: &[f32], actions: &mut [f32]| actions.fill(level);
    media::play(task, 1, "held", &mut hold, viewer).unwrap()
}

fn short(task: &Task) -> Task {
    task.with("max_steps_in_episode", 30).unwrap()
}

#[test]
fn no_text_is_clipped_cut_short_or_overlapping_from_the_start_to_a_trip() {
    every_task(|task| {
        for level in [-1.0, 0.0, 1.0] {
            held(task, level, &mut |dashboard, last| {
                if last || dashboard.steps() % 97 < 2 {
                    let picture = dashboard.picture()?;
                    assert_legible(&picture);
                    assert_legible(&dashboard.schematic()?.expect("a schematic"));
                    assert_eq!(picture.texts().find(|(text, _)| text.ends_with('…')), None);
                }
                Ok(ControlFlow::Continue(()))
            });
        }
    });
}

#[test]
fn the_generic_dashboard_shows_any_task_with_its_step_and_reward() {
    every_task(|task| {
        let (mut env, mut dashboard) = (Single::new(task).unwrap(), Dashboard::new(media::generic));
        let action = vec![0.1; task.layout().actions.len()];
        env.reset(0).unwrap();
        dashboard.reset(&env).unwrap();
        let reward = env.step(&action).unwrap().reward;
        dashboard.step(&env, &action, reward).unwrap();
        let picture = dashboard.picture().unwrap();
        assert_legible(&picture);
        assert!(shows(&picture, &format!("1 / {}", task.terms().steps)));
        assert!(shows(&picture, &format!("{reward:.3}")));
    });
}

#[test]
fn the_return_and_the_trip_are_those_of_a_rollout() {
    every_task(|task| {
        let mut full = |_: &[f32], actions: &mut [f32]| actions.fill(1.0);
        let episode = Rollout::new(task, &[1]).unwrap().run(&mut full).unwrap().remove(0);
        let dashboard = held(task, 1.0, &mut to_the_end);
        assert_eq!(dashboard.steps(), episode.steps);
        assert_eq!(dashboard.total_reward(), episode.total_reward);
        let tripped = shows(&dashboard.picture().unwrap(), "TRIPPED");
        assert_eq!(tripped, episode.outcome.reason().is_some());
    });
}

#[test]
fn a_frame_does_not_depend_on_the_frames_before_it() {
    every_task(|task| {
        let mut often = held(&short(task), 0.0, &mut |dashboard, _| {
            if dashboard.steps() % 20 == 0 {
                dashboard.frame()?;
            }
            Ok(ControlFlow::Continue(()))
        });
        let once = held(&short(task), 0.0, &mut to_the_end).picture().unwrap().image();
        assert!(*often.frame().unwrap() == once);
    });
}

#[test]
fn a_replay_looks_like_the_episode_that_was_saved() {
    every_task(|task| {
        let (task, folder) = (short(task), tempfile::tempdir().unwrap());
        let mut writer = Writer::create(folder.path(), &task, "held").unwrap();
        let mut hold = |_: &[f32], actions: &mut [f32]| actions.fill(-1.0);
        writer.run(1, &mut hold, &mut unwatched).unwrap();
        writer.finish().unwrap();
        let run = Run::open(folder.path(), target_gym::task).unwrap();
        let replayed = media::replay(&run, 0, &mut to_the_end).unwrap().picture().unwrap();
        assert!(replayed == held(&task, -1.0, &mut to_the_end).picture().unwrap());
    });
}

#[test]
fn plots_of_episodes_and_scores_are_legible() {
    every_task(|task| {
        let task = short(task);
        let dashboards = [-1.0, 0.0].map(|level| held(&task, level, &mut to_the_end));
        assert_legible(&plot::episode("Two levels", &dashboards).unwrap());
        let scoring = target_gym::eval::Scoring {
            episodes: 4,
            against: vec![target_gym::Baseline::Pid],
            ..Default::default()
        };
        let mut idle = |_: &[f32], actions: &mut [f32]| actions.fill(0.0);
        let score = scoring.policy(&task, "idle", &mut idle, 4, &mut unwatched).unwrap();
        assert_legible(&media::score_plot(&score).unwrap());
        let suite = media::suite_plot(std::slice::from_ref(&score)).unwrap();
        assert_legible(&suite);
        assert!(shows(&suite, &format!("{:.3}", score.summary.reward_per_step.value)));
    });
}

#[cfg(feature = "process")]
#[test]
fn a_changed_parameter_reaches_the_schematic() {
    let task = target_gym::task("first_order").unwrap().with("tau", 0.75).unwrap();
    assert!(shows(&held(&task, 0.0, &mut to_the_end).picture().unwrap(), "0.75 s"));
}

#[cfg(feature = "process")]
#[test]
fn a_design_that_reads_an_undeclared_name_is_refused() {
    let mut env = Single::new(&target_gym::task("cstr").unwrap()).unwrap();
    let mut dashboard = Dashboard::new(media::designs::first_order);
    assert!(matches!(dashboard.picture(), Err(target_gym::Error::NotReset)));
    env.reset(0).unwrap();
    assert!(dashboard.reset(&env).unwrap_err().to_string().contains("`output`"));
}
