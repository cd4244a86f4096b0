//! Axes with round ticks, and numbers as people write them.

/// How far `value` is from `low` to `high`.
pub fn share(value: f32, [low, high]: [f32; 2]) -> f32 {
    (value - low) / (high - low)
}

/// The least and the greatest of the finite `values`.
pub fn extent(values: impl IntoIterator<Item = f32>) -> Option<[f32; 2]> {
    let finite = values.into_iter().filter(|value| value.is_finite()).map(|value| [value; 2]);
    finite.reduce(|[low, high], [value, _]| [low.min(value), high.max(value)])
}

/// The least of 1, 2 or 5 times a power of ten that is at least `rough`.
pub fn round_up(rough: f32) -> f32 {
    let power = 10f32.powf(rough.log10().floor());
    [1.0, 2.0, 5.0].into_iter().find(|n| n * power >= rough * 0.999).unwrap_or(10.0) * power
}

/// `value` with this many decimals and a true minus sign.
pub fn fixed(value: f32, decimals: usize) -> String {
    let digits = match value.abs() {
        size if !size.is_finite() => return "–".to_owned(),
        size if size >= 1e6 || decimals > 6 && size > 0.0 => format!("{size:.1e}"),
        size => format!("{size:.decimals$}", decimals = if decimals > 6 { 0 } else { decimals }),
    };
    let negative = value < 0.0 && digits.contains(|digit| ('1'..='9').contains(&digit));
    if negative { format!("−{digits}") } else { digits }
}

/// The decimals that show a difference of `step`.
pub fn decimals(step: f32) -> usize {
    (-step.log10() - 0.01).ceil().clamp(0.0, 12.0) as usize
}

/// `value` to about three figures, without trailing zeros.
pub fn brief(value: f32) -> String {
    let text = fixed(value, decimals(value.abs() / 100.0));
    match text.contains('.') && !text.contains('e') {
        true => text.trim_end_matches('0').trim_end_matches('.').to_owned(),
        false => text,
    }
}

/// The name and the seconds of a unit in which `seconds` is a handy number.
pub fn time_unit(seconds: f32) -> (&'static str, f32) {
    match seconds {
        ..=900.0 => ("s", 1.0),
        ..=14_400.0 => ("min", 60.0),
        ..=259_200.0 => ("h", 3600.0),
        _ => ("d", 86_400.0),
    }
}

/// A range, and the ticks within it.
#[derive(Clone, Debug)]
pub struct Axis {
    pub range: [f32; 2],
    pub ticks: Vec<(f32, String)>,
}

impl Axis {
    /// Exactly `range`, with round ticks at most `intervals` apart from end to end.
    pub fn over([low, high]: [f32; 2], intervals: f32) -> Self {
        let step = round_up((high - low) / intervals);
        let first = (low / step - 1e-3).ceil();
        let ticks = (0..=intervals as u32 + 1).map(|index| (first + index as f32) * step);
        let ticks = ticks.filter(|&tick| tick <= high + step * 1e-3);
        let ticks = ticks.map(|tick| (tick, fixed(tick, decimals(step)))).collect();
        Self { range: [low, high], ticks }
    }

    /// From a round tick to a round tick, covering `range` and at least `least` wide.
    pub fn around([low, high]: [f32; 2], least: f32, intervals: f32) -> Self {
        let least = least.max(1e-4 * low.abs().max(high.abs())).max(1e-12);
        let padding = (least - (high - low)).max(0.0) / 2.0;
        // What is never negative gets no negative ticks.
        let start = if low >= 0.0 { (low - padding).max(0.0) } else { low - padding };
        let end = (start + least).max(high);
        let mut step = round_up((end - start) / intervals);
        let ends = |step: f32| [(start / step + 1e-3).floor(), (end / step - 1e-3).ceil()];
        if ends(step)[1] - ends(step)[0] > intervals.ceil() {
            step = round_up(step * 1.5);
        }
        let [first, last] = ends(step);
        Self::over([first * step, last * step], (last - first).min(2.0 * intervals))
    }

    /// Over the logarithms from 0.1 to at least `10^high`, with ticks at powers of ten.
    pub fn decades(high: f32) -> Self {
        let stride = ((high + 1.0) / 3.0).ceil().clamp(1.0, 13.0) as i32;
        let label = |power: i32| match power {
            ..=4 => brief(10f32.powi(power)),
            _ => format!("1e{power}"),
        };
        let high = high.ceil().max(1.0);
        let powers = (0..=high as i32).step_by(stride as usize);
        Self { range: [-1.0, high], ticks: powers.map(|p| (p as f32, label(p))).collect() }
    }

    pub fn share(&self, value: f32) -> f32 {
        share(value, self.range)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(0), ..Default::default() })]

        #[test]
        fn an_axis_covers_its_data_with_a_few_distinct_ticks(
            low in -1e4f32..1e4, power in -3f32..4.0, intervals in 2u8..7,
        ) {
            let high = low + 10f32.powf(power);
            let axis = Axis::around([low, high], 0.0, intervals.into());
            prop_assert!(axis.share(low) > -0.01 && axis.share(high) < 1.01);
            prop_assert!((2..=usize::from(intervals) + 2).contains(&axis.ticks.len()), "{axis:?}");
            prop_assert!(axis.ticks.windows(2).all(|pair| pair[0].1 != pair[1].1));
        }
    }

    #[test]
    fn numbers_read_as_people_write_them() {
        assert_eq!([fixed(-0.004, 2), fixed(-1.26, 1), fixed(f32::NAN, 1)], ["0.00", "−1.3", "–"]);
        assert_eq!([0.0, 0.25, 1500.0, 3.5e6].map(brief), ["0", "0.25", "1500", "3.5e6"]);
    }
}
