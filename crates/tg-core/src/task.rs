//! A plant with its parameters: what everything else is built from.

use std::sync::Arc;

use crate::kernel::{Ending, Kernels};
use crate::plant::{Layout, Plant};
use crate::random::Key;
use crate::scenario::{Draw, Effects, Scenario};
use crate::slopes::SlopeKernels;
use crate::{
    Env, Error, Exact, Isa, ParamSet, ParamSpec, Parameters, Result, Terms, Value, require,
};
use crate::{Field, Leaf};

type Choose = dyn Fn(&[f64]) -> Plant + Send + Sync;

/// A named plant with valid parameters. It is immutable and cheap to clone.
#[derive(Clone)]
pub struct Task(Arc<Resolved>);

#[derive(Clone)]
struct Resolved {
    identity: Identity,
    plant: Arc<Plant>,
    params: ParamSet,
    coefficients: Vec<f64>,
    noisy: bool,
    terms: Terms,
    /// Without its parameters, which are in `params`.
    scenario: Arc<Scenario>,
    effects: Effects,
    observations: Vec<Field>,
}

#[derive(Clone)]
struct Identity {
    name: &'static str,
    summary: &'static str,
    choose: Arc<Choose>,
}

impl Task {
    /// The version in every task's id. A change of behaviour after a release raises it.
    pub const VERSION: u32 = 1;

    /// Compiles `E` and checks `params`. `summary` is one line on what must be controlled.
    pub fn new<E: Env>(
        name: &'static str,
        summary: &'static str,
        params: E::Params,
    ) -> Result<Self> {
        Self::choosing(name, summary, params, |_| Plant::of::<E>())
    }

    /// As [`Task::new`], where a structural parameter chooses among `Env`s that share `P`.
    pub fn choosing<P: Parameters>(
        name: &'static str,
        summary: &'static str,
        params: P,
        choose: fn(&P) -> Plant,
    ) -> Result<Self> {
        let choose = Arc::new(move |mut slots: &[f64]| choose(&P::read(&mut slots)));
        Self::resolve(Identity { name, summary, choose }, ParamSet::new(&params))
    }

    fn resolve(identity: Identity, params: ParamSet) -> Result<Self> {
        params.validate()?;
        let plant = Arc::new((identity.choose)(params.slots()));
        let mut coefficients = vec![0.0; plant.coefficient_count];
        let noisy = fill_coefficients(&plant, params.slots(), &mut coefficients)?;
        let terms = (plant.terms)(params.slots());
        let steps = (1..=ParamSpec::MAX_STEPS).contains(&terms.steps);
        require(
            steps,
            "max_steps_in_episode",
            format_args!("must be 1 to {}", ParamSpec::MAX_STEPS),
        )?;
        for tracked in &terms.tracked {
            crate::position("residual", &plant.layout.residuals, &tracked.residual)?;
            for name in tracked.measured.iter().chain(&tracked.target) {
                crate::position("observation", &plant.layout.observations, name)?;
            }
        }
        let task = Self(Arc::new(Resolved {
            observations: plant.layout.observations.clone(),
            identity,
            plant,
            params,
            coefficients,
            noisy,
            terms,
            scenario: Arc::default(),
            effects: Effects::default(),
        }));
        let start = Exact::new(&task, 0);
        match start.state().iter().position(|value| !value.is_finite()) {
            None => Ok(task),
            Some(field) => Err(Error::Invalid(format!(
                "the reset of `{}` leaves `{}` not finite: check the parameters, and that it takes \
                 no more than RESET_DRAWS draws",
                task.name(),
                task.layout().state[field].name
            ))),
        }
    }

    /// The same task with one parameter changed.
    pub fn with(&self, name: &str, value: impl Into<Value>) -> Result<Self> {
        self.with_all([(name, value.into())])
    }

    /// The same task with several parameters changed at once.
    pub fn with_all<N: AsRef<str>>(
        &self,
        changes: impl IntoIterator<Item = (N, Value)>,
    ) -> Result<Self> {
        let mut params = self.params().clone();
        for (name, value) in changes {
            params.set(name.as_ref(), value)?;
        }
        self.with_params(params)
    }

    /// The same task with the `name = value` lines of a TOML text applied.
    pub fn with_toml(&self, text: &str) -> Result<Self> {
        let mut params = self.params().clone();
        params.apply_toml(text)?;
        self.with_params(params)
    }

    fn with_params(&self, params: ParamSet) -> Result<Self> {
        for (name, _) in self.effects().randomized() {
            let unchanged = params.get(name)? == self.params().get(name)?;
            require(unchanged, name, "cannot be both set and randomised")?;
        }
        Self::resolve(self.0.identity.clone(), params)?.under(self.0.scenario.clone())
    }

    /// The same task under `scenario`, which takes the place of any earlier one's randomisation,
    /// instruments, setpoints and initial state.
    pub fn with_scenario(&self, scenario: &Scenario) -> Result<Self> {
        let mut scenario = scenario.with_csv_read()?;
        let params = scenario.take_params(self)?;
        let bare =
            Self::resolve(self.0.identity.clone(), params).map_err(|error| match &error {
                Error::Parameter { name, .. } => scenario.refusal(&["params", name], &error),
                _ => scenario.refusal(&["params"], error),
            })?;
        bare.under(Arc::new(scenario))
    }

    /// This task, which has no scenario, under one whose parameters it has already.
    fn under(self, scenario: Arc<Scenario>) -> Result<Self> {
        let effects = Effects::new(&self, &scenario)?;
        let mut resolved = Arc::unwrap_or_clone(self.0);
        resolved.observations.extend_from_slice(effects.shown());
        Ok(Self(Arc::new(Resolved { scenario, effects, ..resolved })))
    }

    /// Its scenario, less the parameters and the episode length, which are in [`Task::params`].
    pub fn scenario(&self) -> &Scenario {
        &self.0.scenario
    }

    /// What its scenario does, checked and per step.
    #[inline]
    pub fn effects(&self) -> &Effects {
        &self.0.effects
    }

    /// The name and value of each parameter that is drawn for the episode `key`.
    pub fn drawn(&self, key: Key) -> Vec<(&'static str, f64)> {
        if self.effects().randomized().len() == 0 {
            return Vec::new();
        }
        let mut draw = Draw::new(self);
        self.effects().draw(self, key, &mut draw);
        let specs =
            self.effects().randomized().filter_map(|(name, _)| self.params().spec(name).ok());
        specs.map(|spec| (spec.name, draw.slots[spec.slot])).collect()
    }

    /// The task of the episode `key`: its drawn parameters are set, and no longer randomised.
    pub fn of_episode(&self, key: Key) -> Result<Self> {
        let (drawn, mut params) = (self.drawn(key), self.params().clone());
        if drawn.is_empty() {
            return Ok(self.clone());
        }
        drawn.into_iter().try_for_each(|(name, value)| params.set(name, value))?;
        let scenario = Scenario { randomize: Default::default(), ..self.scenario().clone() };
        Self::resolve(self.0.identity.clone(), params)?.under(Arc::new(scenario))
    }

    /// What a policy sees: the plant's observations, then what the scenario shows of its draws.
    #[inline]
    pub fn observations(&self) -> &[Field] {
        &self.0.observations
    }

    /// The same, as named leaves for a dictionary of observations.
    pub fn leaves(&self) -> Vec<Leaf> {
        Leaf::of(self.observations())
    }

    /// Its name, such as `cstr`.
    pub fn name(&self) -> &'static str {
        self.0.identity.name
    }

    /// Its name and version, such as `cstr-v1`.
    pub fn id(&self) -> String {
        format!("{}-v{}", self.name(), Self::VERSION)
    }

    /// One line on what must be controlled.
    pub fn summary(&self) -> &'static str {
        self.0.identity.summary
    }

    /// Its parameters.
    pub fn params(&self) -> &ParamSet {
        &self.0.params
    }

    /// Its named numbers.
    #[inline]
    pub fn layout(&self) -> &Layout {
        &self.0.plant.layout
    }

    /// Its episode length, step size and tracked quantities.
    #[inline]
    pub fn terms(&self) -> &Terms {
        &self.0.terms
    }

    /// Whether noise has any effect under these parameters.
    pub fn is_noisy(&self) -> bool {
        self.0.noisy
    }

    /// The name of an ending: the margin's for a trip.
    pub fn reason(&self, ending: Ending) -> &str {
        match ending {
            Ending::TimeLimit => "time_limit",
            Ending::NotFinite => "state_not_finite",
            Ending::Trip(margin) => self.layout().margins.get(margin).map_or("trip", |m| &m.name),
        }
    }

    /// The mean of each noise draw: what a planner passes.
    pub fn mean_noise(&self) -> Vec<f64> {
        self.layout().noise.iter().map(crate::Field::mean).collect()
    }

    /// The coefficients that its kernels take.
    pub fn coefficients(&self) -> &[f64] {
        &self.0.coefficients
    }

    /// Writes the coefficients under other parameter `slots`, each already within its own range,
    /// and says whether noise has an effect under them. It allocates nothing.
    pub fn coefficients_under(&self, slots: &[f64], coefficients: &mut [f64]) -> Result<bool> {
        crate::check_length("the parameters", self.params().slots().len(), slots.len())?;
        crate::check_length("the coefficients", self.coefficients().len(), coefficients.len())?;
        fill_coefficients(&self.0.plant, slots, coefficients)
    }

    /// The residuals and the margins of `state`, without taking a step.
    pub fn assess(&self, state: &[f64]) -> Result<[Vec<f64>; 2]> {
        let layout = self.layout();
        crate::check_length("the state", layout.state.len(), state.len())?;
        let mut residuals = vec![0.0; layout.residuals.len()];
        let mut margins = vec![0.0; layout.margins.len()];
        (self.0.plant.assess)(self.coefficients(), state, [&mut residuals, &mut margins]);
        Ok([residuals, margins])
    }

    /// How many uniforms its reset kernel takes.
    pub fn reset_draws(&self) -> usize {
        self.0.plant.reset_draws
    }

    /// Its single-precision kernels.
    pub fn kernels(&self, isa: Isa) -> Kernels {
        (self.0.plant.kernels)(isa)
    }

    /// Its double-precision kernels, of one lane.
    pub fn exact_kernels(&self) -> Kernels<f64> {
        self.0.plant.exact
    }

    /// Its single-precision derivatives.
    pub fn slope_kernels(&self, isa: Isa) -> SlopeKernels {
        (self.0.plant.slopes)(isa)
    }

    pub(crate) fn plant(&self) -> &Plant {
        &self.0.plant
    }
}

fn fill_coefficients(plant: &Plant, slots: &[f64], coefficients: &mut [f64]) -> Result<bool> {
    let noisy = (plant.coefficients)(slots, coefficients)?;
    if coefficients.iter().all(|&value| (value as f32).is_finite()) {
        return Ok(noisy);
    }
    Err(Error::Invalid("the parameters are too extreme for single precision".to_owned()))
}

impl std::fmt::Debug for Task {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "Task({})", self.id())
    }
}
