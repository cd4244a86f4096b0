//! What the tests of plants share.

use crate::record::load;
use crate::{F32, Record, Result};

/// Asserts that a value is within an absolute tolerance of the expected one, for physics tests.
#[macro_export]
macro_rules! assert_near {
    ($actual:expr, $expected:expr, $tolerance:expr $(,)?) => {{
        let (actual, expected, tolerance): (f64, f64, f64) = ($actual, $expected, $tolerance);
        let what = stringify!($actual);
        assert!(
            (actual - expected).abs() <= tolerance,
            "{what} = {actual}, not {expected} ± {tolerance}"
        );
    }};
}

/// Asserts that `result` is an error whose message names the `cause`.
#[track_caller]
pub fn assert_refused<T>(result: Result<T>, cause: &str) {
    let refusal = result.err().expect("it was accepted").to_string();
    assert!(refusal.contains(cause), "`{refusal}` does not say `{cause}`");
}

/// The same record in single precision, for holding a plant's shortcuts to its full model.
pub fn narrowed<R: Record<F32>>(record: &impl Record<f64>) -> R {
    let mut values = Vec::new();
    record.for_each(|_, value| values.push(value as f32));
    load(&values)
}
