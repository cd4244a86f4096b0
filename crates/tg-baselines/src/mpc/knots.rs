//! A few knots that stand for all the steps of a plan: close together now, sparse later.

/// Knots joined by straight lines, the last one held.
///
/// They sit at multiples of powers of two of the episode's own clock, so each stays a knot until
/// it is reached, and a plan made on them can still be made at the next decision.
#[derive(Clone, Debug)]
pub(super) struct Knots {
    spacings: Vec<usize>,
    /// The steps from now to each knot. The last few may lie beyond the horizon.
    pub ahead: Vec<usize>,
    /// For each step, the knot at or before it, and the share of the way to the next.
    between: Vec<(usize, f32)>,
}

impl Knots {
    /// `count` knots that span about `horizon` steps.
    pub fn new(count: usize, horizon: usize) -> Self {
        let mut spacings = vec![1; count.min(horizon) - 1];
        while let Some(last) = spacings.len().checked_sub(1) {
            if spacings.iter().sum::<usize>() + 1 >= horizon {
                break;
            }
            let level = (1..=last).rev().find(|&knot| spacings[knot] == spacings[knot - 1]);
            spacings[level.unwrap_or(last)] *= 2;
        }
        Self { ahead: vec![0; spacings.len() + 1], spacings, between: vec![(0, 0.0); horizon] }
    }

    pub fn count(&self) -> usize {
        self.ahead.len()
    }

    /// Lays the knots out for a decision at `time`.
    pub fn place(&mut self, time: usize) {
        for (knot, &spacing) in self.spacings.iter().enumerate() {
            self.ahead[knot + 1] = (time + self.ahead[knot] + 1).next_multiple_of(spacing) - time;
        }
        for (step, between) in self.between.iter_mut().enumerate() {
            let knot = self.ahead.partition_point(|&ahead| ahead <= step) - 1;
            let from = self.ahead[knot];
            let share = |&to: &usize| (step - from) as f32 / (to - from) as f32;
            *between = (knot, self.ahead.get(knot + 1).map_or(0.0, share));
        }
    }

    /// The two knots that `step` lies between, each with its weight.
    pub fn weights(&self, step: usize) -> [(usize, f32); 2] {
        let (knot, share) = self.between[step];
        [(knot, 1.0 - share), ((knot + 1).min(self.count() - 1), share)]
    }

    /// The value at `step` of the line through each knot's `value`.
    pub fn at(&self, step: usize, value: impl Fn(usize) -> f32) -> f32 {
        self.weights(step).iter().map(|&(knot, weight)| weight * value(knot)).sum()
    }
}
