//! Derivatives, and the roles that planners rely on.

use target_gym::kernel::Targets;
use target_gym::slopes::{SlopeKernels, Slopes};
use target_gym::{Batch, Buffers, Exact, Field, Isa, Role, Task};

use crate::{bits, dynamic, every_context, probes, scale, single};

/// The fields of the next state, observation, residuals and margins.
fn output_fields(task: &Task) -> Vec<Field> {
    let layout = task.layout();
    [&layout.state[..], &layout.observations, &layout.residuals, &layout.margins].concat()
}

/// Their values, for the state, action and noise in `inputs`.
fn outputs(task: &Task, mut plant: Exact, inputs: &[f64]) -> Vec<f64> {
    let (state, rest) = inputs.split_at(task.layout().state.len());
    let (action, noise) = rest.split_at(task.layout().actions.len());
    plant.set_state(state).unwrap();
    let verdict = plant.step_with_noise(action, noise).unwrap();
    [plant.state(), plant.observation(), &verdict.residuals, &verdict.margins].concat()
}

/// The inputs that can vary, each with the size of a change that matters.
fn columns(task: &Task, inputs: &[f64]) -> Vec<(usize, f64)> {
    let fields = &task.layout().state;
    let states = dynamic(task).into_iter().map(|i| (i, scale(&fields[i], inputs[i])));
    states.chain((fields.len()..inputs.len()).map(|i| (i, 1.0))).collect()
}

fn jacobian_rows(plant: &Exact, action: &[f64], noise: &[f64]) -> Vec<Vec<f64>> {
    let jacobian = plant.jacobian(action, noise).unwrap();
    [jacobian.state, jacobian.observation, jacobian.residuals, jacobian.margins].concat()
}

#[test]
fn jacobians_match_finite_differences() {
    every_context(|task| {
        let fields = output_fields(task);
        for (plant, action, noise) in probes(task) {
            let (inputs, rows) =
                ([plant.state(), &action, &noise].concat(), jacobian_rows(&plant, &action, &noise));
            let base = outputs(task, plant.clone(), &inputs);
            for (column, size) in columns(task, &inputs) {
                let [forward, backward] = [1e-6 * size, -1e-6 * size].map(|h| {
                    let mut moved = inputs.clone();
                    moved[column] += h;
                    let moved = outputs(task, plant.clone(), &moved);
                    moved.iter().zip(&base).map(|(a, b)| (a - b) / h).collect::<Vec<_>>()
                });
                for (row, field) in fields.iter().enumerate() {
                    // On a kink, the slope is that of one side.
                    let (exact, sides) = (rows[row][column], [forward[row], backward[row]]);
                    let floor = (1e-5 * scale(field, base[row]) + 1e-7 * base[row].abs()) / size;
                    let near = |slope: f64| (slope - exact).abs() <= 1e-4 * exact.abs() + floor;
                    let matches = sides.into_iter().any(near) || near(0.5 * (sides[0] + sides[1]));
                    assert!(matches, "d {} / d input {column}: {exact}, not {sides:?}", field.name);
                }
            }
        }
    });
}

#[test]
fn derived_fields_feed_nothing_back_and_constants_hear_nothing() {
    every_context(|task| {
        let fields = &task.layout().state;
        for (plant, action, noise) in probes(task) {
            let rows = plant.jacobian(&action, &noise).unwrap().state;
            for (field, row) in fields.iter().zip(&rows) {
                for (column, &slope) in row.iter().enumerate() {
                    let role = fields.get(column).map_or(Role::Dynamic, |input| input.role);
                    let allowed = match (role, field.role) {
                        // A root-find may start from its last answer, which leaves rounding only.
                        (Role::Derived, _) => slope.abs() < 1e-9,
                        (Role::Dynamic, Role::Constant) => slope == 0.0,
                        _ => slope.is_finite(),
                    };
                    assert!(
                        allowed,
                        "`{}` has slope {slope} on input {column}, {role:?}",
                        field.name
                    );
                }
            }
        }
    });
}

/// The single-precision outputs, and their slopes along each input in turn.
fn fast_slopes(task: &Task, isa: Isa, inputs: &[f32]) -> (Vec<f32>, Vec<Vec<f32>>) {
    let directions = inputs.len().next_multiple_of(SlopeKernels::DIRECTIONS);
    let mut identity = vec![0.0; inputs.len() * directions];
    (0..inputs.len()).for_each(|input| identity[input * directions + input] = 1.0);
    let mut outputs = vec![0.0; output_fields(task).len() + 1];
    let mut slopes = vec![0.0; outputs.len() * directions];
    (task.slope_kernels(isa).step)(Slopes {
        coefficients: &single(task.coefficients()),
        targets: Targets::default(),
        inputs,
        input_slopes: &identity,
        outputs: &mut outputs,
        output_slopes: &mut slopes,
    });
    (outputs, slopes.chunks(directions).map(<[f32]>::to_vec).collect())
}

#[test]
fn fast_derivatives_ride_on_the_plain_step_and_are_close_to_exact() {
    every_context(|task| {
        let fields = output_fields(task);
        for (plant, action, noise) in probes(task) {
            let mut batch = Batch::new(task, 1).unwrap();
            let mut out = Buffers::new(&batch);
            batch.reset(0, &mut out.observations).unwrap();
            batch.set_state(0, &single(plant.state())).unwrap();
            let inputs: Vec<f32> =
                batch.state(0).unwrap().chain(single(&[&action[..], &noise].concat())).collect();
            batch.step_with_noise(&single(&action), &single(&noise), out.output()).unwrap();
            let stepped: Vec<f32> = batch.state(0).unwrap().chain(out.observations).collect();

            let (values, slopes) = fast_slopes(task, Isa::best(), &inputs);
            assert_eq!(bits(&values[..stepped.len()]), bits(&stepped));
            assert_eq!(values.last(), Some(&out.rewards[0]));
            assert!(slopes == fast_slopes(task, Isa::SCALAR, &inputs).1, "instruction sets differ");

            let exact = jacobian_rows(&plant, &action, &noise);
            for row in dynamic(task) {
                for (column, size) in columns(task, &crate::double(&inputs)) {
                    let (fast, exact) = (f64::from(slopes[row][column]), exact[row][column]);
                    let tolerance =
                        1e-2 * exact.abs() + 1e-3 * scale(&fields[row], values[row].into()) / size;
                    let name = &fields[row].name;
                    assert!(
                        (fast - exact).abs() <= tolerance,
                        "d {name} / d {column}: {fast}, not {exact}"
                    );
                }
            }
        }
    });
}
