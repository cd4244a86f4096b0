//! A step compiled over dual numbers: exact derivatives along any directions.

use std::marker::PhantomData;

use crate::kernel::{Targets, clipped};
use crate::number::{Dual, Lanes, OnLanes, Scales};
use crate::{Env, F32, Real, Record, Stored};

/// The compiled derivatives of a plant.
#[derive(Clone, Copy, Debug)]
pub struct SlopeKernels<F: 'static = f32> {
    /// The directions carried by one pass. The number of directions must be a multiple of it;
    /// a multiple of [`SlopeKernels::DIRECTIONS`] always is.
    pub width: usize,
    /// Differentiates a step. Its inputs are the state (time last), the action and the noise; its
    /// outputs the next state (time last), observation, residuals, margins and reward.
    pub step: fn(Slopes<F>),
    /// Differentiates the reward alone. Its inputs are the residuals; its output is the reward.
    pub reward: fn(Slopes<F>),
}

/// A point with some directions of change, and room for where a function takes them.
///
/// Slopes hold one row per input or output, with one value per direction. Identity rows give the
/// Jacobian; handing the state's rows on from step to step differentiates a whole rollout.
#[derive(Debug)]
pub struct Slopes<'a, F = f32> {
    /// The plant's coefficients, one value each.
    pub coefficients: &'a [F],
    /// The user's setpoints for the new state, one value each.
    pub targets: Targets<'a, F>,
    /// The point. An action on its bound has the slope it has inside.
    pub inputs: &'a [F],
    /// How each input changes along each direction.
    pub input_slopes: &'a [F],
    /// The function's value: the bits that the plain step gives.
    pub outputs: &'a mut [F],
    /// How each output changes along each direction.
    pub output_slopes: &'a mut [F],
}

impl SlopeKernels {
    /// A number of directions that suits every instruction set.
    pub const DIRECTIONS: usize = 16;
}

impl<F> SlopeKernels<F> {
    pub(crate) fn of<E: Env, V: Scales<T>, T: Stored<Element = F>>() -> Self {
        Self { width: T::WIDTH, step: E::step_slopes::<V, T>, reward: E::reward_slopes::<V, T> }
    }
}

pub(crate) struct Compile<E>(pub PhantomData<E>);

impl<E: Env> OnLanes for Compile<E> {
    type Output = SlopeKernels;
    fn run<S: Lanes>(self) -> SlopeKernels {
        SlopeKernels::of::<E, F32, S>()
    }
}

/// Methods of the plant, so that they are built in its codegen unit.
trait Differentiated: Env {
    fn step_slopes<V: Scales<T>, T: Stored>(io: Slopes<T::Element>);
    fn reward_slopes<V: Scales<T>, T: Stored>(io: Slopes<T::Element>);
}

impl<E: Env> Differentiated for E {
    #[inline(never)]
    fn step_slopes<V: Scales<T>, T: Stored>(io: Slopes<T::Element>) {
        passes::<E, V, T>(
            io,
            #[inline(always)]
            |c, pass| {
                let (mut x, time) = (pass.take(), pass.take::<Dual<V, T>>().frozen());
                let (action, noise) = (clipped::<Dual<V, T>, _>(pass.take()), pass.take());
                E::advance(c, &mut x, &action, &noise, time);
                let time = time + 1.0;
                E::derive(c, &mut x, time);
                let targets = pass.io.targets;
                for row in 0..targets.which.len() {
                    let target = Dual::constant(V::load(&targets.rows[row..]));
                    E::set_target(&mut x, targets.which[row], target);
                }
                let residuals = E::residuals::<Dual<V, T>>(c, &x);
                pass.put(&x);
                pass.put(&time);
                pass.put(&E::observe(c, &x, time));
                pass.put(&residuals);
                pass.put(&E::margins::<Dual<V, T>>(c, &x));
                pass.put(&E::reward::<Dual<V, T>>(c, &residuals));
            },
        );
    }

    #[inline(never)]
    fn reward_slopes<V: Scales<T>, T: Stored>(io: Slopes<T::Element>) {
        passes::<E, V, T>(
            io,
            #[inline(always)]
            |c, pass| {
                let reward = E::reward::<Dual<V, T>>(c, &pass.take());
                pass.put(&reward);
            },
        );
    }
}

/// Runs `function` once for each `T::WIDTH` directions.
#[inline(always)]
fn passes<E: Env, V: Scales<T>, T: Stored>(
    mut io: Slopes<T::Element>,
    function: impl Fn(&E::Coefficients<Dual<V, T>>, &mut Pass<V, T>),
) {
    Dual::<V, T>::compiled(
        #[inline(always)]
        || {
            let directions = io.input_slopes.len() / io.inputs.len();
            let mut c = E::Coefficients::<Dual<V, T>>::zeros();
            c.for_each_mut(
                #[inline(always)]
                |index, number: &mut Dual<V, T>| number.value = V::load(&io.coefficients[index..]),
            );
            for pass in 0..directions / T::WIDTH {
                let (first, value) = (pass * T::WIDTH, PhantomData);
                function(&c, &mut Pass { io: &mut io, directions, first, taken: 0, put: 0, value });
            }
        },
    );
}

/// Reads inputs and writes outputs in order, for the directions from `first` on.
struct Pass<'a, 'io, V, T: Stored> {
    io: &'a mut Slopes<'io, T::Element>,
    directions: usize,
    first: usize,
    taken: usize,
    put: usize,
    value: PhantomData<V>,
}

impl<V: Scales<T>, T: Stored> Pass<'_, '_, V, T> {
    #[inline(always)]
    fn take<R: Record<Dual<V, T>>>(&mut self) -> R {
        let mut record = R::zeros();
        record.for_each_mut(
            #[inline(always)]
            |index, number: &mut Dual<V, T>| {
                let index = self.taken + index;
                number.value = V::load(&self.io.inputs[index..]);
                number.slope =
                    T::load(&self.io.input_slopes[index * self.directions + self.first..]);
            },
        );
        self.taken += R::LEN;
        record
    }

    #[inline(always)]
    fn put<R: Record<Dual<V, T>>>(&mut self, record: &R) {
        record.for_each(
            #[inline(always)]
            |index, number: Dual<V, T>| {
                let index = self.put + index;
                number.value.store(&mut self.io.outputs[index..]);
                number
                    .slope
                    .store(&mut self.io.output_slopes[index * self.directions + self.first..]);
            },
        );
        self.put += R::LEN;
    }
}
