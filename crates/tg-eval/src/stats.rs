//! Means, interquartile means, seeded bootstrap intervals and performance profiles.

use serde::{Deserialize, Serialize};
use tg_core::random::Stream;
use tg_core::{Error, Result};

/// The resamples behind every interval.
pub const RESAMPLES: usize = 2000;
/// The share of resamples beyond each end of an interval: a 95 % interval.
const TAIL: f64 = 0.025;
/// Every bootstrap starts from this seed, so that the same scores give the same interval.
const SEED: u64 = 0;

/// A statistic with its 95 % percentile-bootstrap interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Estimate {
    /// The statistic of the sample itself.
    pub value: f64,
    /// The lower end.
    pub low: f64,
    /// The upper end.
    pub high: f64,
}

/// Shows `value [low, high]`, with the formatter's sign and precision (3 by default).
impl std::fmt::Display for Estimate {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let (Self { value, low, high }, digits) = (self, out.precision().unwrap_or(3));
        match out.sign_plus() {
            true => write!(out, "{value:+.digits$} [{low:+.digits$}, {high:+.digits$}]"),
            false => write!(out, "{value:.digits$} [{low:.digits$}, {high:.digits$}]"),
        }
    }
}

/// The mean. It is NaN for no values.
pub fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// The interquartile mean: the mean without the lowest and the highest quarter, rounded down.
pub fn iqm(values: &[f64]) -> f64 {
    let cut = values.len() / 4;
    mean(&sorted(values)[cut..values.len() - cut])
}

/// The share of `leads` that are positive, a zero counting half.
pub fn win_rate(leads: &[f64]) -> f64 {
    let win = |&lead: &f64| if lead == 0.0 { 0.5 } else { f64::from(lead > 0.0) };
    leads.iter().map(win).sum::<f64>() / leads.len() as f64
}

/// The value below which `share` of them lie, interpolated linearly. It is NaN for no values.
pub fn quantile(values: &[f64], share: f64) -> f64 {
    let Some(last) = values.len().checked_sub(1) else { return f64::NAN };
    let (values, place) = (sorted(values), share.clamp(0.0, 1.0) * last as f64);
    let (below, above) = (values[place.floor() as usize], values[place.ceil() as usize]);
    below + (above - below) * place.fract()
}

fn sorted(values: &[f64]) -> Vec<f64> {
    let mut values = values.to_vec();
    values.sort_unstable_by(f64::total_cmp);
    values
}

/// `statistic` of `values`, with its interval over resamples of them.
pub fn bootstrap(values: &[f64], statistic: fn(&[f64]) -> f64) -> Result<Estimate> {
    Ok(stratified(&[values], &|values| vec![statistic(values)])?[0])
}

/// Several statistics of all the values of equally large `strata`, each resampled within itself.
fn stratified<S: AsRef<[f64]>>(
    strata: &[S],
    statistics: &dyn Fn(&[f64]) -> Vec<f64>,
) -> Result<Vec<Estimate>> {
    let each = strata.first().map_or(0, |first| first.as_ref().len());
    let pooled: Vec<f64> = strata.iter().flat_map(S::as_ref).copied().collect();
    if let Some(other) = strata.iter().map(|s| s.as_ref().len()).find(|&len| len != each) {
        let problem = format!("every task needs as many runs: one has {each}, another {other}");
        return Err(Error::Invalid(problem));
    }
    if pooled.is_empty() || !pooled.iter().all(|value| value.is_finite()) {
        return Err(Error::Invalid("a statistic needs scores, all of them finite".to_owned()));
    }
    let (mut stream, mut resample) = (Stream::new(SEED), pooled.clone());
    let mut draw = |_| {
        for (drawn, stratum) in resample.chunks_mut(each).zip(pooled.chunks(each)) {
            drawn.fill_with(|| stratum[stream.index(each)]);
        }
        statistics(&resample)
    };
    let resamples: Vec<Vec<f64>> = (0..RESAMPLES).map(&mut draw).collect();
    let estimates = statistics(&pooled).into_iter().enumerate().map(|(which, value)| {
        let spread: Vec<f64> = resamples.iter().map(|resample| resample[which]).collect();
        Estimate { value, low: quantile(&spread, TAIL), high: quantile(&spread, 1.0 - TAIL) }
    });
    Ok(estimates.collect())
}

/// Scores summarised across tasks, with intervals from a bootstrap stratified by task.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Aggregate {
    /// The mean of all the scores.
    pub mean: Estimate,
    /// The interquartile mean of all the scores.
    pub iqm: Estimate,
    /// The median of the tasks' means.
    pub median: Estimate,
}

/// Summarises `scores[task][run]`, a run being a training run or an episode. Every task must have
/// as many, so that all weigh the same.
pub fn aggregate<S: AsRef<[f64]>>(scores: &[S]) -> Result<Aggregate> {
    let found = stratified(scores, &|all| {
        let task_means: Vec<f64> = all.chunks(all.len() / scores.len()).map(mean).collect();
        vec![mean(all), iqm(all), quantile(&task_means, 0.5)]
    })?;
    Ok(Aggregate { mean: found[0], iqm: found[1], median: found[2] })
}

/// The performance profile of `scores[task][run]`: for each threshold, the share of the scores
/// that are above it, with a pointwise interval as in [`aggregate`].
pub fn performance_profile<S: AsRef<[f64]>>(
    scores: &[S],
    thresholds: &[f64],
) -> Result<Vec<Estimate>> {
    if thresholds.iter().any(|threshold| threshold.is_nan()) {
        return Err(Error::Invalid("a threshold of the profile is not a number".to_owned()));
    }
    stratified(scores, &|all| {
        let above = |threshold| all.iter().filter(|&score| score > threshold).count();
        thresholds.iter().map(|threshold| above(threshold) as f64 / all.len() as f64).collect()
    })
}
