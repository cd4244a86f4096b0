use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use tg_core::Value;
use tg_core::files::{read_text, write_atomically};

use crate::assert_refused;
use crate::plant::cart;

#[test]
fn bad_parameters_are_refused_with_their_cause() {
    for (toml, cause) in [
        ("\n\ngian = 2", "line 3: unknown parameter `gian`; the nearest is `gain`"),
        ("gain = -1", "`gain` must be ≥ 0, not -1"),
        ("gain = nan", "must be finite"),
        ("growth = 1e300", "must be finite"),
        ("gain = [1, 2]", "must be a number"),
        ("gain = \"2\"", "expected a number"),
        ("targets = [2, 1]", "reversed range"),
        ("max_steps_in_episode = 2.5", "whole number"),
        ("max_steps_in_episode = 0", "≥ 1"),
        ("gain = 11", "must be below `wall`"),
    ] {
        assert_refused(cart().with_toml(toml), cause);
    }
}

#[test]
fn parameters_that_are_valid_only_together_can_be_set_together() {
    let task = cart().with_toml("gain = 11\r\nwall = 12\r\ntargets = [3, 4.5]").unwrap();
    assert_eq!(task.params().range("targets").unwrap(), [3.0, 4.5]);
}

#[test]
fn text_is_read_whatever_its_byte_order_mark_and_within_its_limit() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("params.toml");
    for bytes in [&b"\xef\xbb\xbfa=1"[..], b"\xff\xfea\0=\x001\0", b"a=1"] {
        write_atomically(&path, bytes).unwrap();
        assert_eq!(read_text(&path, 8).unwrap(), "a=1");
    }
    assert_refused(read_text(&path, 2), "larger than the limit of 2 bytes");
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1, "no draft is left behind");
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_printed_value_reads_back_exactly_as_text_and_as_toml(digits in 1f64..10.0, power in -30i32..30) {
        let value = Value::Range([-digits, digits * 10f64.powi(power)]);
        prop_assert_eq!(value.to_string().parse::<Value>().unwrap(), value);
        let task = cart().with_toml(&format!("targets = {value}")).unwrap();
        prop_assert_eq!(task.params().get("targets").unwrap(), value);
    }
}
