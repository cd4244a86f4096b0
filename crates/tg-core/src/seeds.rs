//! Three disjoint sets of episode seeds, so that nothing is tuned on what it is scored on.

/// A set of [`SeedSet::SIZE`] consecutive seeds, far from the small ones that people train on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SeedSet {
    /// Reported results, and nothing else: from 1 000 000 000.
    Scored = 1,
    /// Choosing between finished candidates: from 2 000 000 000.
    Validation = 2,
    /// Searching for gains and settings: from 3 000 000 000.
    Tuning = 3,
}

impl SeedSet {
    /// The seeds in each set.
    pub const SIZE: u64 = 1_000_000_000;

    /// The seeds, in order.
    pub fn seeds(self) -> std::ops::Range<u64> {
        self as u64 * Self::SIZE..(self as u64 + 1) * Self::SIZE
    }

    /// The first `count` seeds.
    pub fn first(self, count: usize) -> Vec<u64> {
        self.seeds().take(count).collect()
    }
}
