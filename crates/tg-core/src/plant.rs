//! An [`Env`] with its types erased.

use std::marker::PhantomData;

use serde::Serialize;

use crate::kernel::Kernels;
use crate::record::{load, store};
use crate::slopes::SlopeKernels;
use crate::{Env, Field, Isa, Parameters, Record, Result, Terms, kernel, slopes, unit};

/// The named numbers of a task, in the order of every slice that holds them.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Layout {
    /// The plant's own fields, then `time`.
    pub state: Vec<Field>,
    /// The inputs, each in ±1.
    pub actions: Vec<Field>,
    /// One step's draws.
    pub noise: Vec<Field>,
    /// What a policy sees.
    pub observations: Vec<Field>,
    /// What the reward is paid on.
    pub residuals: Vec<Field>,
    /// The distance to each trip.
    pub margins: Vec<Field>,
}

/// A compiled [`Env`], not yet given parameters.
#[derive(Debug)]
pub struct Plant {
    pub(crate) layout: Layout,
    pub(crate) reset_draws: usize,
    pub(crate) coefficient_count: usize,
    pub(crate) coefficients: fn(&[f64], &mut [f64]) -> Result<bool>,
    pub(crate) terms: fn(&[f64]) -> Terms,
    pub(crate) kernels: fn(Isa) -> Kernels,
    pub(crate) slopes: fn(Isa) -> SlopeKernels,
    pub(crate) exact: Kernels<f64>,
    pub(crate) exact_slopes: SlopeKernels<f64>,
    /// From coefficients and a state, writes its residuals and margins.
    pub(crate) assess: fn(&[f64], &[f64], [&mut [f64]; 2]),
}

impl Plant {
    /// Compiles `E` for every number type.
    pub fn of<E: Env>() -> Self {
        const {
            assert!(E::Action::<f64>::LEN > 0, "a task needs an action");
            assert!(E::Observation::<f64>::LEN > 0, "a task needs an observation");
            assert!(E::Residuals::<f64>::LEN > 0, "a task needs a residual");
        }
        let mut state = E::State::<f64>::fields();
        state.push(unit("steps").constant().inside(&Field::default(), "time", "Steps taken."));
        Self {
            layout: Layout {
                state,
                actions: E::Action::<f64>::fields(),
                noise: E::Noise::<f64>::fields(),
                observations: E::Observation::<f64>::fields(),
                residuals: E::Residuals::<f64>::fields(),
                margins: E::Margins::<f64>::fields(),
            },
            reset_draws: E::RESET_DRAWS,
            coefficient_count: E::Coefficients::<f64>::LEN,
            coefficients: |mut slots, coefficients| {
                let params = E::Params::read(&mut slots);
                store::<f64, _>(&E::coefficients(&params)?, coefficients);
                Ok(E::Noise::<f64>::LEN > 0 && E::is_noisy(&params))
            },
            terms: |mut slots| E::terms(&E::Params::read(&mut slots)),
            kernels: |isa| isa.run(kernel::Compile::<E>(PhantomData)),
            slopes: |isa| isa.run_narrow(slopes::Compile::<E>(PhantomData)),
            exact: Kernels::of::<E, f64>(),
            exact_slopes: SlopeKernels::of::<E, f64, f64>(),
            assess: |coefficients, state, [residuals, margins]| {
                let (c, x) = (load::<f64, _>(coefficients), load::<f64, _>(state));
                store::<f64, _>(&E::residuals::<f64>(&c, &x), residuals);
                store::<f64, _>(&E::margins::<f64>(&c, &x), margins);
            },
        }
    }
}
