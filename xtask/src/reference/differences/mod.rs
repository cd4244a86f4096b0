//! Where we differ from the reference on purpose. Nothing else may differ.

mod aircraft;
mod energy;
mod process;
mod reactor;

use crate::align::Row;

/// How one task differs.
#[derive(Clone, Copy)]
pub struct Differences {
    /// Parameters that do nothing in the reference, which we leave out.
    pub dead_parameters: &'static [&'static str],
    /// How far the reference's `time` counts in one step.
    pub ticks_per_step: f64,
    /// The quantities that a correction changes.
    pub rules: &'static [Rule],
    /// Quantities that a correction moves in every row, each with its relative tolerance.
    pub relative: &'static [(&'static str, f64)],
}

/// Widens the tolerance of some quantities in some rows, because of one correction.
pub struct Rule {
    /// The correction.
    pub why: &'static str,
    /// Whether the correction touches this row.
    pub applies: fn(&Row) -> bool,
    /// State fields (`T_wall` covers the array), `obs[i]`, `reward` or `terminated`, each with its
    /// absolute tolerance. An infinite one leaves the quantity out; `*` stands for the whole row.
    pub tolerances: &'static [(&'static str, f64)],
}

impl Differences {
    const NONE: Self =
        Self { dead_parameters: &[], ticks_per_step: 1.0, rules: &[], relative: &[] };

    pub fn of(task: &str) -> Self {
        let families = [aircraft::of, energy::of, process::of, reactor::of];
        families.iter().find_map(|of| of(task)).unwrap_or(Self::NONE)
    }
}
