//! `list`, `info`, `run`, `tune` and `bench`.

use std::path::Path;

use serde_json::Value;

use crate::{assert_fails, printed, tg};

fn objects(folder: &Path, arguments: &str) -> Vec<Value> {
    let lines = printed(tg(folder, 2, &format!("{arguments} --json")));
    let objects: Vec<Value> =
        lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(objects.iter().all(|object| object["task"].is_string()), "{lines}");
    objects
}

#[test]
fn the_getting_started_commands_run() {
    let folder = tempfile::tempdir().unwrap();
    let guide = include_str!("../../../../docs/getting-started.md");
    let commands: Vec<_> = guide.lines().filter_map(|line| line.strip_prefix("$ tg ")).collect();
    assert!(commands.len() > 5);
    for command in commands {
        assert!(printed(tg(folder.path(), 2, command)).lines().count() > 1, "{command}");
    }
}

#[test]
fn json_lines_name_their_task_and_show_changes() {
    let here = Path::new(".");
    assert_eq!(objects(here, "list").len(), target_gym::task_names().count());
    let info = objects(here, "info cstr-v1 --set q=102 --set target_CA_range=0.85,0.9").remove(0);
    let value = |name: &str| {
        &info["params"].as_array().unwrap().iter().find(|p| p["name"] == name).unwrap()["value"]
    };
    assert_eq!((value("q"), value("target_CA_range")), (&102.0.into(), &vec![0.85, 0.9].into()));

    let run = |arguments: &str| objects(here, &format!("run cstr {arguments}"));
    assert_eq!(run("--seed 3 --episodes 2")[1]["return"], run("--seed 4")[0]["return"]);
    assert_ne!(run("--set q=102")[0]["return"], run("--seed 0")[0]["return"]);

    let rates = objects(here, "bench first_order --all --millis 1").remove(0);
    let all = rates.as_object().unwrap();
    assert!(all.values().filter_map(Value::as_u64).all(|rate| rate > 0), "{rates}");
    assert!(all.contains_key("qp_mpc_decisions_per_s") && all.contains_key("frames_per_s"));
    let batches =
        ["batch_256", "batch_4096", "batch_65536"].map(|key| rates[key].as_u64().unwrap());
    assert_eq!(rates["steps_per_s"].as_u64(), batches.into_iter().max());
}

#[test]
fn tuned_gains_repeat_at_any_thread_count_and_are_read_back() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, search) = (folder.path(), "tune cstr --episodes 16 --candidates 200");
    let tuned = objects(folder, search).remove(0);
    printed(tg(folder, 1, &format!("{search} --out again.toml")));
    let [first, again] =
        ["cstr-gains.toml", "again.toml"].map(|file| std::fs::read(folder.join(file)).unwrap());
    assert_eq!(first, again);
    assert!(!tg(folder, 2, search).status.success(), "it replaced a file that it was not given");

    let episodes = objects(folder, "run cstr --gains again.toml --seed 3000000000 --episodes 16");
    let mean =
        episodes.iter().map(|episode| episode["return"].as_f64().unwrap()).sum::<f64>() / 16.0;
    assert_eq!(mean, tuned["after"]["mean_return"]);
}

#[test]
fn bad_input_fails_with_its_cause_and_writes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("other.toml"), "format = 1\ntask = 'plane'\n[gains]\n")
        .unwrap();
    for (arguments, cause) in [
        ("run cstrr", "the nearest is `cstr`"),
        ("run cstr --controller pdi", "the nearest is `pid`"),
        ("run cstr --set ua=1", "the nearest is `UA`"),
        ("run cstr --set V=-1", "`V` must be > 0"),
        ("run cstr --set q=1,5", "decimal point"),
        ("run cstr --set delta_t=5", "unstable"),
        ("run cstr --set q", "NAME=VALUE"),
        ("run cstr --gains other.toml", "are for `plane`"),
        ("run cstr --scenario absent.toml", "absent.toml"),
        ("run cstr --scenario field --set UA=5.1e4", "both set and randomised"),
        ("tune cstr --set Ti=400 --episodes 4 --candidates 30", "failed every episode"),
        ("tune cstr --out absent/gains.toml", "absent/gains.toml"),
    ] {
        assert_fails(tg(folder.path(), 2, arguments), cause);
    }
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
}
