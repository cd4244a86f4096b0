//! The iterated Kalman update, which also decides how far the model is to be doubted.

use crate::mpc::matrix::{Matrix, add_scaled, dot};

/// A reading this many deviations from its prediction contradicts the model.
pub(super) const SURPRISE: f64 = 5.0;

/// What is believed of some variables, each measured from its expected value.
pub(super) struct Prior {
    pub covariance: Matrix,
    /// The deviation that each variable gains per unit of doubt.
    pub doubtful: Vec<f64>,
    /// The least doubt.
    pub doubt: f64,
}

/// What is known of one reading's error.
#[derive(Clone, Copy, Debug)]
pub(super) struct Precision {
    pub deviation: f64,
    /// The width of its range.
    pub scale: f64,
    /// Whether it may jump at the user's will, which says nothing against the model.
    pub is_setpoint: bool,
}

/// The readings at one value of the variables.
pub(super) struct Linearised {
    /// Each reading less its prediction.
    pub misfit: Vec<f64>,
    /// Of the predictions: a row for each variable.
    pub slopes: Matrix,
}

/// What is believed once the readings are in.
pub(super) struct Posterior {
    pub mean: Vec<f64>,
    pub covariance: Matrix,
    pub doubt: f64,
    /// The part of `mean` that is put down to doubt.
    pub model_error: Vec<f64>,
    /// The innovations, made independent and of unit variance.
    pub surprises: Vec<f64>,
}

/// Finds the likeliest variables by Gauss-Newton steps from `start`, calling `linearise` at most
/// about `limit` times and last at the answer, whose linearisation it returns too.
pub(super) fn update(
    prior: &Prior,
    precisions: &[Precision],
    start: Vec<f64>,
    limit: usize,
    mut linearise: impl FnMut(&[f64]) -> Linearised,
) -> Option<(Posterior, Linearised)> {
    let size = |misfit: &[f64]| -> f64 {
        misfit.iter().zip(precisions).map(|(misfit, p)| (misfit / p.deviation).powi(2)).sum()
    };
    let (mut here, mut point) = (linearise(&start), start);
    let mut posterior = linear_update(prior, precisions, &point, &here)?;
    let mut reach = 1.0;
    for _ in 1..limit {
        let change = posterior.mean.iter().zip(&point).map(|(to, from)| reach * (to - from));
        let change: Vec<f64> = change.collect();
        let trial: Vec<f64> = point.iter().zip(&change).map(|(a, b)| a + b).collect();
        let there = linearise(&trial);
        let mut curvature: Vec<f64> =
            there.misfit.iter().zip(&here.misfit).map(|(a, b)| a - b).collect();
        for (variable, &change) in change.iter().enumerate() {
            add_scaled(&mut curvature, change, &here.slopes[variable]);
        }
        let straight = size(&curvature) < 4.0 * precisions.len() as f64;
        if straight && reach == 1.0 {
            return Some((posterior, there));
        }
        if straight || size(&there.misfit) < size(&here.misfit) {
            (here, point, reach) = (there, trial, 1.0);
            posterior = linear_update(prior, precisions, &point, &here)?;
        } else {
            reach *= 0.4;
        }
    }
    let last = linearise(&point);
    Some((Posterior { mean: point, ..posterior }, last))
}

/// The Kalman update under the linearisation `at` of `point`, with the least doubt under which no
/// reading is a surprise.
fn linear_update(
    prior: &Prior,
    precisions: &[Precision],
    point: &[f64],
    at: &Linearised,
) -> Option<Posterior> {
    /// Doubt reaches the instruments too, or a reading that nothing explains would raise it forever.
    const ON_INSTRUMENTS: f64 = 1e-2;
    const MOST_DOUBT: f64 = 10.0;
    let (variables, readings, slopes) = (point.len(), precisions.len(), &at.slopes);
    let mut innovation = at.misfit.clone();
    (0..variables)
        .for_each(|variable| add_scaled(&mut innovation, point[variable], &slopes[variable]));

    let mut covariance = prior.covariance.clone();
    let mut noise: Vec<f64> = precisions.iter().map(|p| p.deviation.powi(2)).collect();
    let mut spread = slopes.transposed_times(&covariance);
    let mut expected = slopes.transposed_times(&spread.transposed());
    let jumped = |&reading: &usize| {
        let variance = expected[reading][reading] + noise[reading];
        precisions[reading].is_setpoint && innovation[reading].powi(2) > SURPRISE.powi(2) * variance
    };
    let jumps: Vec<usize> = (0..readings).filter(jumped).collect();
    for &reading in &jumps {
        let causes: Vec<usize> = (0..variables).filter(|&v| slopes[v][reading] != 0.0).collect();
        for &cause in &causes {
            covariance[cause][cause] += (innovation[reading] / slopes[cause][reading]).powi(2);
        }
        noise[reading] += if causes.is_empty() { innovation[reading].powi(2) } else { 0.0 };
    }
    if !jumps.is_empty() {
        spread = slopes.transposed_times(&covariance);
        expected = slopes.transposed_times(&spread.transposed());
    }

    let doubted = Matrix::from_fn(variables, readings, |v, r| prior.doubtful[v] * slopes[v][r]);
    let per_doubt = doubted.transposed_times(&doubted);
    let mut doubt = prior.doubt;
    let (factor, surprises) = loop {
        let mut factor = Matrix::from_fn(readings, readings, |row, column| {
            let own = noise[row] + (doubt * ON_INSTRUMENTS * precisions[row].scale).powi(2);
            let shared = expected[row][column] + doubt * doubt * per_doubt[row][column];
            if row == column { shared + own } else { shared }
        });
        let mut surprises = innovation.clone();
        if factor.factorise().is_some() {
            factor.whiten(&mut surprises);
            if surprises.iter().all(|surprise| surprise.abs() <= SURPRISE) {
                break (factor, surprises);
            }
        }
        doubt *= 2.0;
        (doubt < MOST_DOUBT).then_some(())?;
    };

    // Each variable's covariance with the independent innovations.
    let mut gains = spread.transposed();
    let (mut mean, mut model_error) = (vec![0.0; variables], vec![0.0; variables]);
    let mut weights = innovation;
    factor.solve(&mut weights);
    for variable in 0..variables {
        let added = (doubt * prior.doubtful[variable]).powi(2);
        covariance[variable][variable] += added;
        add_scaled(&mut gains[variable], added, &slopes[variable]);
        mean[variable] = dot(&gains[variable], &weights);
        model_error[variable] = added * dot(&slopes[variable], &weights);
        factor.whiten(&mut gains[variable]);
    }
    let negated = Matrix::from_fn(readings, variables, |reading, v| -gains[v][reading]);
    covariance.add_product(&negated, &gains.transposed());
    Some(Posterior { mean, covariance, doubt, model_error, surprises })
}

/// The covariance of outputs whose `slopes` have a row for each variable.
pub(super) fn propagated(covariance: &Matrix, slopes: &Matrix) -> Matrix {
    let mut result = slopes.transposed_times(&slopes.transposed_times(covariance).transposed());
    result.symmetrise();
    result
}
