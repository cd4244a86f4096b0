//! How many threads a batch's step repays. It is measured, since plants differ a thousandfold.

use std::time::{Duration, Instant};

/// Below this much work, handing a share to another thread costs more than it saves.
const LEAST_SHARE: Duration = Duration::from_micros(10);
/// The first steps are timed, and the quickest taken: the earliest run on cold caches.
const TIMED_STEPS: u8 = 6;

#[derive(Clone, Debug)]
pub(super) struct Pace {
    most: usize,
    threads: usize,
    timed_steps_left: u8,
    least_work: Duration,
}

impl Pace {
    /// Always `threads`.
    pub fn fixed(threads: usize) -> Self {
        Self { most: threads, threads, timed_steps_left: 0, least_work: Duration::MAX }
    }

    /// Up to `most`, starting from the guess that a lane takes a nanosecond.
    pub fn measured(most: usize, lanes: usize) -> Self {
        let timed_steps_left = if most > 1 { TIMED_STEPS } else { 0 };
        let mut pace = Self { timed_steps_left, ..Self::fixed(most) };
        pace.suit(Duration::from_nanos(lanes as u64));
        pace
    }

    #[inline]
    pub fn threads(&self) -> usize {
        self.threads
    }

    /// Takes a step, and learns from it.
    #[inline]
    pub fn time(&mut self, step: impl FnOnce()) {
        let start = (self.timed_steps_left > 0).then(Instant::now);
        step();
        if let Some(start) = start {
            self.timed_steps_left -= 1;
            self.least_work = self.least_work.min(start.elapsed() * self.threads as u32);
            // One slow step must not start threads, whose wake-up would pass for work.
            if self.timed_steps_left <= TIMED_STEPS / 2 {
                self.suit(self.least_work);
            }
        }
    }

    fn suit(&mut self, work: Duration) {
        self.threads = (work.div_duration_f64(LEAST_SHARE) as usize).clamp(1, self.most);
    }
}
