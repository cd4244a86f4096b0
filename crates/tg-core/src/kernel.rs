//! An [`Env`] compiled for one number type: where generics stop.
//!
//! Kernels work on [rows](crate::rows). The state has one more row than the plant's own record,
//! the time. They check no input and panic on a short slice: the batch and the planners own that.

use std::marker::PhantomData;

use crate::number::{Lanes, OnLanes};
use crate::random::Draws;
use crate::record::{load, load_into, store};
use crate::{Env, Mask, Real, Record, Stored};

/// The compiled functions of a plant, on blocks of `width` lanes.
#[derive(Clone, Copy, Debug)]
pub struct Kernels<F: 'static = f32> {
    /// The lanes in a block.
    pub width: usize,
    /// Takes one step. Bit `b % 64` of the result is set if a lane of block `b` ended.
    pub step: fn(Step<F>) -> u64,
    /// From coefficients and uniforms, writes one block's initial state. `look` must follow.
    pub reset: fn(&[F], &[F], &mut [F]),
    /// Observes one block without stepping it.
    pub look: fn(Look<F>),
    /// Applies [`Env::derive_observation`] to blocks of observations.
    pub derive_observation: fn(&mut [F]),
    /// From one block of coefficients and blocks of residuals, writes a row of rewards for each.
    pub reward: fn(&[F], &[F], &mut [F]),
}

/// The rows that a step reads and writes, for as many blocks as `rewards` has.
#[derive(Debug)]
pub struct Step<'a, F = f32> {
    /// One block for all, or one for each.
    pub coefficients: &'a [F],
    /// If not empty, the coefficients that differ from block to block: no others are read again.
    pub varying: &'a [bool],
    /// Stepped in place.
    pub state: &'a mut [F],
    /// Clipped to ±1 on the way in.
    pub actions: &'a [F],
    /// One block for all, or one for each.
    pub noise: &'a [F],
    /// The user's setpoints for the new state.
    pub targets: Targets<'a, F>,
    /// The time at which an episode is truncated.
    pub steps: u32,
    /// Left out if empty.
    pub observations: &'a mut [F],
    /// Left out if empty.
    pub residuals: &'a mut [F],
    /// Left out if empty.
    pub margins: &'a mut [F],
    /// One row per block.
    pub rewards: &'a mut [F],
    /// One row per block, of [`Ending`] codes.
    pub endings: &'a mut [F],
}

/// The rows of one block that is observed without being stepped.
#[derive(Debug)]
pub struct Look<'a, F = f32> {
    /// The block's coefficients.
    pub coefficients: &'a [F],
    /// Changed only by `derive` and `targets`.
    pub state: &'a mut [F],
    /// Whether to apply [`Env::derive`] first, as a new or hand-set state needs.
    pub derive: bool,
    /// The user's setpoints.
    pub targets: Targets<'a, F>,
    /// The result.
    pub observations: &'a mut [F],
}

/// Setpoints that replace the task's own. The default replaces none.
#[derive(Clone, Copy, Debug, Default)]
pub struct Targets<'a, F = f32> {
    /// Positions in [`Terms::tracked`](crate::Terms).
    pub which: &'a [usize],
    /// One row for each of `which`, per block.
    pub rows: &'a [F],
}

/// Why an episode ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    /// It ran its full length.
    TimeLimit,
    /// The state stopped being finite. That step pays nothing, and lost values read zero.
    NotFinite,
    /// The margin at this position ran out.
    Trip(usize),
}

impl Ending {
    const TIME_LIMIT: f64 = 1.0;
    const NOT_FINITE: f64 = 2.0;
    const FIRST_TRIP: f64 = 3.0;

    /// The ending that a kernel's code stands for; zero is none.
    #[inline]
    pub fn from_code(code: f64) -> Option<Self> {
        match code {
            0.0 => None,
            Self::TIME_LIMIT => Some(Self::TimeLimit),
            Self::NOT_FINITE => Some(Self::NotFinite),
            _ => Some(Self::Trip((code - Self::FIRST_TRIP) as usize)),
        }
    }

    /// The code of this ending.
    pub fn code(self) -> f64 {
        match self {
            Self::TimeLimit => Self::TIME_LIMIT,
            Self::NotFinite => Self::NOT_FINITE,
            Self::Trip(margin) => Self::FIRST_TRIP + margin as f64,
        }
    }

    /// Whether the plant ended the episode, and not the clock.
    #[inline]
    pub fn is_termination(self) -> bool {
        self != Self::TimeLimit
    }
}

impl<F> Kernels<F> {
    pub(crate) fn of<E: Env, S: Stored<Element = F>>() -> Self {
        Self {
            width: S::WIDTH,
            step: E::step_rows::<S>,
            reset: E::reset_rows::<S>,
            look: E::look_rows::<S>,
            derive_observation: E::derive_observation_rows::<S>,
            reward: E::reward_rows::<S>,
        }
    }
}

pub(crate) struct Compile<E>(pub PhantomData<E>);

impl<E: Env> OnLanes for Compile<E> {
    type Output = Kernels;
    fn run<S: Lanes>(self) -> Kernels {
        Kernels::of::<E, S>()
    }
}

/// The kernels are methods of the plant, so that the compiler gives each plant its own codegen
/// unit: plants then build in parallel, and editing one leaves the others alone.
trait Compiled: Env {
    fn step_rows<S: Stored>(io: Step<S::Element>) -> u64;
    fn reset_rows<S: Stored>(c: &[S::Element], uniforms: &[S::Element], state: &mut [S::Element]);
    fn look_rows<S: Stored>(io: Look<S::Element>);
    fn derive_observation_rows<S: Stored>(rows: &mut [S::Element]);
    fn reward_rows<S: Stored>(c: &[S::Element], residuals: &[S::Element], to: &mut [S::Element]);
}

impl<E: Env> Compiled for E {
    #[inline(never)]
    fn step_rows<S: Stored>(mut io: Step<S::Element>) -> u64 {
        S::compiled(
            #[inline(always)]
            || step::<E, S>(&mut io),
        )
    }

    #[inline(never)]
    fn reset_rows<S: Stored>(c: &[S::Element], uniforms: &[S::Element], state: &mut [S::Element]) {
        const { assert!(E::RESET_DRAWS <= Draws::<f64>::MAX, "too many RESET_DRAWS") };
        S::compiled(
            #[inline(always)]
            || {
                let mut draws = [S::from(0.0); Draws::<f64>::MAX];
                for row in 0..E::RESET_DRAWS {
                    draws[row] = S::load(&uniforms[row * S::WIDTH..]);
                }
                let x = E::reset::<S>(&load(c), &mut Draws::new(&draws[..E::RESET_DRAWS]));
                store(&x, state);
                S::from(0.0).store(&mut state[E::State::<S>::LEN * S::WIDTH..]);
            },
        );
    }

    #[inline(never)]
    fn look_rows<S: Stored>(io: Look<S::Element>) {
        S::compiled(
            #[inline(always)]
            || {
                let (c, mut x) = (load(io.coefficients), load(io.state));
                let time = S::load(&io.state[E::State::<S>::LEN * S::WIDTH..]);
                if io.derive {
                    E::derive::<S>(&c, &mut x, time);
                }
                set_targets::<E, S>(&mut x, io.targets, 0);
                store(&x, io.state);
                store(&E::observe::<S>(&c, &x, time), io.observations);
            },
        );
    }

    #[inline(never)]
    fn derive_observation_rows<S: Stored>(rows: &mut [S::Element]) {
        S::compiled(
            #[inline(always)]
            || {
                for rows in rows.chunks_exact_mut(E::Observation::<S>::LEN * S::WIDTH) {
                    let mut observation = load(rows);
                    E::derive_observation::<S>(&mut observation);
                    store(&observation, rows);
                }
            },
        );
    }

    #[inline(never)]
    fn reward_rows<S: Stored>(c: &[S::Element], residuals: &[S::Element], to: &mut [S::Element]) {
        S::compiled(
            #[inline(always)]
            || {
                let c = load(c);
                for first in (0..to.len()).step_by(S::WIDTH) {
                    let residuals = load(&residuals[first * E::Residuals::<S>::LEN..]);
                    E::reward::<S>(&c, &residuals).store(&mut to[first..]);
                }
            },
        );
    }
}

#[inline(always)]
fn step<E: Env, S: Stored>(io: &mut Step<S::Element>) -> u64 {
    let coefficient_size = E::Coefficients::<S>::LEN * S::WIDTH;
    let noise_size = E::Noise::<S>::LEN * S::WIDTH;
    let noise_stride = if io.noise.len() > noise_size { noise_size } else { 0 };
    let time_row = E::State::<S>::LEN * S::WIDTH;
    let steps = S::from(f64::from(io.steps));

    let (state_size, blocks) = (time_row + S::WIDTH, io.rewards.len() / S::WIDTH);
    // Blocks that share their coefficients go through two short passes, in each of which the
    // processor can work on several at once.
    let sharing = if io.coefficients.len() > coefficient_size { 1 } else { blocks };

    let (mut c, mut first, mut ended_blocks) = (E::Coefficients::<S>::zeros(), 0, 0);
    let mut x = E::State::<S>::zeros();
    while first < blocks {
        let rows = &io.coefficients[first * coefficient_size..];
        if first > 0 && !io.varying.is_empty() {
            reload::<S, _>(&mut c, rows, io.varying);
        } else if const { S::WIDTH == 1 } {
            load_into::<S, _>(&mut c, rows);
        } else {
            load_out_of_line::<S, _>(&mut c, rows);
        }
        for block in first..first + sharing {
            let state = &mut io.state[block * state_size..][..state_size];
            load_into::<S, _>(&mut x, state);
            let time = S::load(&state[time_row..]);
            let action = load(&io.actions[block * E::Action::<S>::LEN * S::WIDTH..]);
            let noise = load(&io.noise[block * noise_stride..]);
            E::advance::<S>(&c, &mut x, &clipped::<S, _>(action), &noise, time);
            let time = time + 1.0;
            E::derive::<S>(&c, &mut x, time);
            set_targets::<E, S>(&mut x, io.targets, block);
            store(&x, state);
            time.store(&mut state[time_row..]);
        }
        for block in first..first + sharing {
            let state = &io.state[block * state_size..][..state_size];
            let (x, time) = (load(state), S::load(&state[time_row..]));
            let (residuals, margins) = (E::residuals::<S>(&c, &x), E::margins::<S>(&c, &x));
            let reward = E::reward::<S>(&c, &residuals);
            // A sum is finite only if every term is.
            let mut total = sum(&x, reward);
            let mut least = steps - time;
            margins.for_each(
                #[inline(always)]
                |_, margin: S| least = least.min(margin),
            );
            if !io.observations.is_empty() {
                let observation = E::observe::<S>(&c, &x, time);
                store_if_wanted(&observation, io.observations, block);
                total = sum(&observation, total);
            }
            reward.store(&mut io.rewards[block * S::WIDTH..]);
            store_if_wanted(&residuals, io.residuals, block);
            store_if_wanted(&margins, io.margins, block);
            let mut ending = S::from(0.0);
            if !total.mul_add(0.0, least).above(0.0).all() {
                std::hint::cold_path();
                ending = ending_code(&margins, total, time.at_least(steps));
                ended_blocks |= 1 << (block % 64);
            }
            ending.store(&mut io.endings[block * S::WIDTH..]);
        }
        first += sharing;
    }
    ended_blocks
}

/// Out of line, the record stays in memory as operands, and is not spilled anew for each block.
#[inline(never)]
fn load_out_of_line<S: Stored, R: Record<S>>(record: &mut R, rows: &[S::Element]) {
    S::compiled(
        #[inline(always)]
        || load_into(record, rows),
    );
}

/// Reads again the numbers of `record` that are `varying`.
#[inline(never)]
fn reload<S: Stored, R: Record<S>>(record: &mut R, rows: &[S::Element], varying: &[bool]) {
    S::compiled(
        #[inline(always)]
        || {
            let (rows, varying) = (&rows[..R::LEN * S::WIDTH], &varying[..R::LEN]);
            record.for_each_mut(
                #[inline(always)]
                |row, number: &mut S| {
                    if varying[row] {
                        *number = S::load(&rows[row * S::WIDTH..]);
                    }
                },
            );
        },
    );
}

/// An action with every channel held within ±1.
#[inline(always)]
pub fn clipped<S: Real, R: Record<S>>(mut action: R) -> R {
    action.for_each_mut(
        #[inline(always)]
        |_, value: &mut S| *value = value.clip(-1.0, 1.0),
    );
    action
}

#[inline(always)]
fn set_targets<E: Env, S: Stored>(x: &mut E::State<S>, targets: Targets<S::Element>, block: usize) {
    for row in 0..targets.which.len() {
        let target = S::load(&targets.rows[(block * targets.which.len() + row) * S::WIDTH..]);
        E::set_target(x, targets.which[row], target);
    }
}

#[inline(always)]
fn store_if_wanted<S: Stored, R: Record<S>>(record: &R, rows: &mut [S::Element], block: usize) {
    if !rows.is_empty() {
        store(record, &mut rows[block * R::LEN * S::WIDTH..]);
    }
}

#[inline(always)]
fn sum<S: Real, R: Record<S>>(record: &R, start: S) -> S {
    // `start` is the last value to be ready, so it is added last.
    let mut totals = [S::from(-0.0); 2];
    record.for_each(
        #[inline(always)]
        |index, value: S| totals[index % 2] += value,
    );
    totals[0] + totals[1] + start
}

#[inline(always)]
fn ending_code<S: Real, R: Record<S>>(margins: &R, total: S, out_of_time: S::Mask) -> S {
    let mut code = S::select((total * 0.0).equals(0.0), 0.0, Ending::NOT_FINITE);
    margins.for_each(
        #[inline(always)]
        |index, margin: S| {
            let first = code.equals(0.0) & margin.at_most(0.0);
            code = S::select(first, Ending::Trip(index).code(), code);
        },
    );
    S::select(code.equals(0.0) & out_of_time, Ending::TIME_LIMIT, code)
}
