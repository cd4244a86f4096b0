//! One moment of an episode, read by declared names.

use std::collections::HashMap;
use std::sync::OnceLock;

use tg_core::{Error, Field, Result, Task};

/// A moment of an episode, as a dashboard is told of it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Step<'a> {
    /// The true state, time last.
    pub state: &'a [f32],
    /// What the controller sees of it.
    pub observation: &'a [f32],
    /// The action that led to it, and the reward that was paid. There are none at the start.
    pub paid: Option<(&'a [f32], f32)>,
    /// Why the plant ended the episode here, if it did.
    pub trip: Option<&'a str>,
}

/// The sorts of number that a task declares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A field of the true state.
    State,
    /// What the controller sees.
    Observation,
    /// What the controller asked for, in ±1.
    Action,
    /// What the reward is paid on.
    Residual,
    /// The distance to a trip.
    Margin,
}

impl Kind {
    const ALL: [Self; 5] =
        [Self::State, Self::Observation, Self::Action, Self::Residual, Self::Margin];

    fn fields(self, task: &Task) -> &[Field] {
        match self {
            Self::State => &task.layout().state,
            Self::Observation => task.observations(),
            Self::Action => &task.layout().actions,
            Self::Residual => &task.layout().residuals,
            Self::Margin => &task.layout().margins,
        }
    }
}

/// The numbers of one moment.
#[derive(Clone, Debug, Default)]
pub struct Sample {
    /// By [`Kind`]. At the start there is no action.
    values: [Vec<f32>; 5],
    pub reward: f32,
    pub step: u32,
}

impl Sample {
    pub fn new(task: &Task, step: Step) -> Result<Self> {
        let state: Vec<f64> = step.state.iter().copied().map(f64::from).collect();
        let [residuals, margins] =
            task.assess(&state)?.map(|values| values.into_iter().map(|v| v as f32).collect());
        let seen = task.observations().len();
        tg_core::check_length("the observation", seen, step.observation.len())?;
        let (action, reward) = step.paid.unwrap_or((&[], f32::NAN));
        if step.paid.is_some() {
            tg_core::check_length("the action", task.layout().actions.len(), action.len())?;
        }
        let action = action.iter().map(|action| action.clamp(-1.0, 1.0)).collect();
        let values = [step.state.into(), step.observation.into(), action, residuals, margins];
        Ok(Self { values, reward, step: state[state.len() - 1] as u32 })
    }
}

/// A task, and where each of its names is.
#[derive(Clone, Debug)]
pub struct Names {
    pub task: Task,
    positions: [HashMap<String, usize>; 5],
    /// The first name that was asked for and is not declared.
    missing: OnceLock<String>,
}

impl Names {
    pub fn new(task: &Task) -> Self {
        let positions = Kind::ALL.map(|kind| {
            kind.fields(task).iter().map(|field| field.name.clone()).zip(0..).collect()
        });
        Self { task: task.clone(), positions, missing: OnceLock::new() }
    }

    /// Refuses a design that has asked for a name that the task does not declare.
    pub fn check(&self) -> Result<()> {
        let Some(name) = self.missing.get() else { return Ok(()) };
        let task = self.task.name();
        Err(Error::Invalid(format!(
            "the dashboard reads `{name}`, which `{task}` does not declare"
        )))
    }

    fn or_missing<T>(&self, name: &str, found: Option<T>) -> Option<T> {
        if found.is_none() {
            self.missing.get_or_init(|| name.to_owned());
        }
        found
    }
}

/// One moment of an episode. A name that is not declared reads NaN, and the dashboard is refused.
#[derive(Clone, Copy, Debug)]
pub struct Scene<'a> {
    pub(super) names: &'a Names,
    pub(super) now: &'a Sample,
    pub(super) past: &'a [Sample],
}

impl<'a> Scene<'a> {
    /// The task, with this episode's parameters.
    pub fn task(&self) -> &'a Task {
        &self.names.task
    }

    /// The number `name` of a kind.
    pub fn get(&self, kind: Kind, name: &str) -> f32 {
        self.position(kind, name).map_or(f32::NAN, |position| self.at(kind, position))
    }

    /// The state field `name`.
    pub fn state(&self, name: &str) -> f32 {
        self.get(Kind::State, name)
    }

    /// The members of the state's array `name`.
    pub fn array(&self, name: &str) -> &'a [f32] {
        let Some(first) = self.position(Kind::State, &format!("{name}[0]")) else { return &[] };
        let fields = self.task().layout().state[first..].iter();
        &self.now.values[0][first..][..fields.take_while(|field| field.group() == name).count()]
    }

    /// The observation `name`.
    pub fn seen(&self, name: &str) -> f32 {
        self.get(Kind::Observation, name)
    }

    /// The parameter `name`.
    pub fn param(&self, name: &str) -> f32 {
        let found = self.task().params().number(name).ok();
        self.names.or_missing(name, found).map_or(f32::NAN, |value| value as f32)
    }

    /// Whether the task declares this name.
    pub fn has(&self, kind: Kind, name: &str) -> bool {
        self.names.positions[kind as usize].contains_key(name)
    }

    /// The steps taken.
    pub fn step(&self) -> u32 {
        self.now.step
    }

    /// The plant's time since the start, s.
    pub fn seconds(&self) -> f32 {
        self.step() as f32 * self.task().terms().seconds_per_step as f32
    }

    /// The episode up to and including now. A long one has only every so many steps.
    pub fn history(&self) -> impl DoubleEndedIterator<Item = Scene<'a>> + use<'a> {
        let names = self.names;
        self.past.iter().chain([self.now]).map(move |now| Scene { names, now, past: &[] })
    }

    pub(crate) fn position(&self, kind: Kind, name: &str) -> Option<usize> {
        self.names.or_missing(name, self.names.positions[kind as usize].get(name).copied())
    }

    pub(crate) fn field(&self, kind: Kind, position: usize) -> &'a Field {
        &kind.fields(self.task())[position]
    }

    pub(super) fn at(&self, kind: Kind, position: usize) -> f32 {
        self.now.values[kind as usize].get(position).copied().unwrap_or(f32::NAN)
    }
}
