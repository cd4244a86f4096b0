//! The planners against LQR and a time-optimal law, and the estimator against Kalman's filter.

use target_gym::baselines::estimator::Estimator;
use target_gym::baselines::mpc::{CausalMpc, Effort, Mpc, Planner, Settings, Trust};
use target_gym::random::Stream;
use target_gym::{Rollout, Single, assert_near, mean_return};

use super::cart::{self, DT, PUSH, START, WEIGHTS};
use super::{PLANNERS, drive};

type Square = [[f64; 2]; 2];

const A: Square = [[1.0, DT], [0.0, 1.0]];
const B: [f64; 2] = [PUSH * DT * DT, PUSH * DT];

fn times(matrix: Square, vector: [f64; 2]) -> [f64; 2] {
    matrix.map(|row| dot(row, vector))
}

fn dot(a: [f64; 2], b: [f64; 2]) -> f64 {
    a[0] * b[0] + a[1] * b[1]
}

/// `outer · inner · outerᵀ + weight · extra · extraᵀ`, for a symmetric `inner`.
fn sandwich(outer: Square, inner: Square, weight: f64, extra: [f64; 2]) -> Square {
    let entry =
        |i: usize, j: usize| dot(outer[i], times(inner, outer[j])) + weight * extra[i] * extra[j];
    [0, 1].map(|i| [0, 1].map(|j| entry(i, j)))
}

/// The cart's optimal feedback gain and the matrix of its cost to go.
fn lqr() -> ([f64; 2], Square) {
    let transposed = [[A[0][0], A[1][0]], [A[0][1], A[1][1]]];
    (0..200).fold(([0.0; 2], [[0.0; 2]; 2]), |(_, mut next), _| {
        next[0][0] += WEIGHTS[0];
        let (coupling, curvature) =
            (times(transposed, times(next, B)), WEIGHTS[1] + dot(B, times(next, B)));
        (coupling.map(|c| -c / curvature), sandwich(transposed, next, -1.0 / curvature, coupling))
    })
}

fn thorough(planner: Planner) -> Settings {
    let effort = Effort { horizon: 12, knots: 12, tolerance: 0.0, ..Effort::default() };
    let sampling = Effort { iterations: 12, first_iterations: 100, ..effort };
    let mut settings =
        Settings { planner, qp: effort, gradient: effort, sampling, ..Settings::default() };
    settings.cost.movement = 0.0;
    settings
}

#[test]
fn each_planner_finds_the_lqr_solution() {
    let (task, (gain, to_go)) = (cart::task(), lqr());
    for (planner, tolerance) in PLANNERS.into_iter().zip([2e-3, 2e-3, 3e-2]) {
        let mut mpc = Mpc::new(&task, &thorough(planner), None, 1).unwrap();
        let steps = drive(&task, 3, &mut mpc, 30);
        let state = |step: usize| [0, 1].map(|field| f64::from(steps[step].state[field]));
        for (index, step) in steps.iter().enumerate() {
            assert_near!(step.action[0].into(), dot(gain, state(index)), tolerance);
        }
        let (cost, least) = (
            steps.iter().map(|step| 1.0 - f64::from(step.reward)).sum(),
            dot(state(0), times(to_go, state(0))),
        );
        assert!(least > 0.01, "the start is too easy: {least}");
        assert_near!(cost, least, tolerance * least);
    }
}

#[cfg(feature = "process")]
#[test]
fn each_planner_reaches_the_optimum_of_the_first_order_lag() {
    use target_gym::Baseline;
    let (task, seeds) = (target_gym::task("first_order").unwrap(), [1, 2, 3]);
    let number = |name| task.params().number(name).unwrap();
    let kept = target_gym::integrate::rk4_gain(-number("delta_t") / number("tau"));
    let per_action = (number("K") * (1.0 - kept) * number("u_max")) as f32;
    // Closing as much of the error as the input allows, at every step, cannot be bettered.
    let mut deadbeat = |observations: &[f32], actions: &mut [f32]| {
        for (seen, action) in observations.chunks(2).zip(actions) {
            *action = (seen[1] - kept as f32 * seen[0]) / per_action;
        }
    };
    let optimum = mean_return(&Rollout::new(&task, &seeds).unwrap().run(&mut deadbeat).unwrap());
    for baseline in &Baseline::ALL[1..] {
        let mut controller = baseline.controller(&task, seeds.len()).unwrap();
        let episodes = Rollout::new(&task, &seeds).unwrap().run(&mut *controller).unwrap();
        println!("{}", baseline.name());
        assert_near!(mean_return(&episodes), optimum, 1e-3 * optimum);
    }
}

#[test]
fn on_a_linear_plant_the_estimator_is_the_kalman_filter() {
    const JOLT: f64 = 0.03;
    const NOISE: f64 = 0.05;
    let task = cart::task().with("jolt", JOLT).unwrap();
    let trust =
        Trust { measurement_noise: [("position".into(), NOISE)].into(), ..Trust::default() };
    let (mut env, mut estimator) =
        (Single::new(&task).unwrap(), Estimator::new(&task, &trust).unwrap());
    let (mut stream, prior) = (Stream::new(1), START * START / 12.0);
    let (mut mean, mut covariance, mut action) = ([0.0; 2], [[prior, 0.0], [0.0, prior]], None);
    env.reset(5).unwrap();
    for _ in 0..100 {
        let seen = [env.observation()[0] + (NOISE * stream.normal()) as f32];
        let estimate = match action {
            None => estimator.start(&seen),
            Some(action) => estimator.step(&[action], &seen),
        };
        let (shared, variance) = (covariance[0], covariance[0][0] + NOISE * NOISE);
        mean = [0, 1].map(|i| mean[i] + shared[i] / variance * (f64::from(seen[0]) - mean[0]));
        covariance = sandwich([[1.0, 0.0], [0.0, 1.0]], covariance, -1.0 / variance, shared);
        for (&estimate, exact) in estimate.unwrap().iter().zip(mean) {
            assert_near!(estimate.into(), exact, 1e-5);
        }

        let push = *action.insert(dot(lqr().0, mean).clamp(-1.0, 1.0) as f32);
        env.step(&[push]).unwrap();
        mean = [0, 1].map(|i| dot(A[i], mean) + B[i] * f64::from(push));
        covariance = sandwich(A, covariance, JOLT * JOLT, [DT, 1.0]);
    }
}

#[test]
fn the_causal_controller_leaves_no_offset_under_model_error() {
    let nominal = cart::task();
    let real = nominal.with("slope", 0.1).unwrap().with("strength", 1.05).unwrap();
    let final_error = |drift_gain| {
        let estimator = Trust { drift_gain, ..Trust::default() };
        let settings = Settings { estimator, ..thorough(Planner::Gradient) };
        let mut policy = CausalMpc::new(&nominal, &settings, None, 1).unwrap();
        drive(&real, 3, &mut policy, 100)[99].state[0].abs()
    };
    assert!(final_error(0.0) > 1e-2, "without the drift there should be an offset");
    let error = final_error(Trust::default().drift_gain);
    assert!(error < 1e-3, "{error}");
}
