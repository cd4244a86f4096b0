//! `tg render` and `tg plot`.

use std::fs;

use crate::{assert_fails, printed, tg};

#[test]
fn a_replay_gives_the_picture_of_the_same_episode_run_afresh() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments| printed(tg(folder.path(), 1, arguments));
    run("run cstr --scenario field --episodes 2 --out run");
    run("render --replay run --episode 1 --until 40 -o saved.svg");
    assert!(
        run("render cstr --scenario field --seed 1 --until 40 -o new.svg").contains("40 steps")
    );
    let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
    assert!(read("saved.svg").contains(">40 / 100<") && read("saved.svg") == read("new.svg"));
}

#[test]
fn each_picture_is_written_in_the_format_of_its_name() {
    let folder = tempfile::tempdir().unwrap();
    printed(tg(folder.path(), 1, "run first_order --out run"));
    let cases: [(&str, &str, &[u8]); 5] = [
        ("render cstr", "still.png", b"\x89PNG"),
        ("render cstr --until 2", "clip.gif", b"GIF89a"),
        ("plot episode first_order --replay run", "episode.svg", b"<svg"),
        ("plot returns cstr -c pid --episodes 4", "returns.svg", b"<svg"),
        ("plot scores cstr first_order -c pid --episodes 4", "scores.png", b"\x89PNG"),
    ];
    for (command, file, start) in cases {
        printed(tg(folder.path(), 1, &format!("{command} -o {file}")));
        assert!(fs::read(folder.path().join(file)).unwrap().starts_with(start), "{file}");
    }
}

#[test]
fn what_cannot_be_drawn_is_refused_and_writes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    printed(tg(folder.path(), 1, "run cstr --set q=101 --out run"));
    for (command, cause) in [
        ("render cstr -o clip.avi", ".gif"),
        ("render --replay run --episode 3 -o clip.gif", "no episode 3"),
        ("plot returns cstr -o plot.gif", ".svg"),
        ("plot episode cstr --replay run -o plot.png", "as it is set here"),
        ("plot episode cstr --set q=101 --seed 9 --replay run -o plot.png", "seed 9"),
    ] {
        assert_fails(tg(folder.path(), 1, command), cause);
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}
