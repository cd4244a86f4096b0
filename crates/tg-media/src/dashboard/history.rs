//! An episode's past, in bounded memory however long it runs.

use super::scene::Sample;
use crate::picture::Point;

/// The most runs of steps that are kept. When they are full, neighbours merge.
const CAPACITY: usize = 512;

/// The lowest and the highest point of a run of steps, so that no spike is lost.
#[derive(Clone, Copy, Debug)]
struct Extremes([Point; 2]);

impl Extremes {
    fn merged(self, later: Self) -> Self {
        let ([low, high], [new_low, new_high]) = (self.0, later.0);
        Self([
            if new_low[1] < low[1] || low[1].is_nan() { new_low } else { low },
            if new_high[1] >= high[1] || high[1].is_nan() { new_high } else { high },
        ])
    }
}

#[derive(Clone, Debug)]
pub struct History {
    /// The steps in a run.
    stride: usize,
    count: usize,
    /// The first of each run.
    pub samples: Vec<Sample>,
    /// For each signal, its runs.
    signals: Vec<Vec<Extremes>>,
}

impl History {
    pub fn new(signals: usize) -> Self {
        Self { stride: 1, count: 0, samples: Vec::new(), signals: vec![Vec::new(); signals] }
    }

    /// Adds a step, with the value of each signal.
    pub fn push(&mut self, sample: &Sample, values: impl Iterator<Item = f32>) {
        if self.count == CAPACITY * self.stride {
            self.stride *= 2;
            self.samples = self.samples.drain(..).step_by(2).collect();
            for runs in &mut self.signals {
                *runs = runs.chunks(2).map(|pair| pair[0].merged(pair[1])).collect();
            }
        }
        let opens = self.count.is_multiple_of(self.stride);
        self.samples.extend(opens.then(|| sample.clone()));
        for (runs, value) in self.signals.iter_mut().zip(values) {
            let point = Extremes([[sample.step as f32, value]; 2]);
            match runs.last_mut() {
                Some(run) if !opens => *run = run.merged(point),
                _ => runs.push(point),
            }
        }
        self.count += 1;
    }

    /// The step and value of each point kept of each signal, in order of time.
    pub fn lines(&self) -> impl Iterator<Item = Vec<Point>> {
        self.signals.iter().map(|runs| {
            let ordered = |&Extremes([a, b]): &Extremes| if a[0] < b[0] { [a, b] } else { [b, a] };
            let mut points: Vec<Point> = runs.iter().flat_map(ordered).collect();
            points.dedup();
            points
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_history_stays_bounded_and_keeps_its_spikes() {
        let (mut history, mut sample) = (History::new(1), Sample::default());
        for step in 0..50_000 {
            sample.step = step;
            let spike = [(777, 9.0), (31_001, -4.0)].into_iter().find(|&(at, _)| at == step);
            history.push(&sample, [spike.map_or(0.0, |(_, height)| height)].into_iter());
        }
        let line = history.lines().next().unwrap();
        assert!(history.samples.len() <= CAPACITY && line.len() <= 2 * CAPACITY);
        assert!(line.is_sorted_by_key(|point| point[0]));
        for point in [[0.0, 0.0], [777.0, 9.0], [31_001.0, -4.0], [49_999.0, 0.0]] {
            assert!(line.contains(&point), "{point:?}");
        }
    }
}
