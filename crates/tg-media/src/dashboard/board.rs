//! What a dashboard shows: its schematic, gauges and strips.

use std::sync::Arc;

use tg_core::{Role, Tracked};

use super::{Kind, Scene};
use crate::Picture;
use crate::chart::Range;

/// Chooses what to show of a task, given the start of an episode.
pub type Design = fn(&Scene) -> Board;

/// Draws the plant on a picture of [`SCHEMATIC_SIZE`](super::SCHEMATIC_SIZE).
pub type Schematic = fn(&mut Picture, &Scene);

/// A number that can be read at any moment.
pub(super) type Signal = Arc<dyn Fn(&Scene) -> f32 + Send + Sync>;

/// What a dashboard shows, besides the tracking error, the actions and the reward.
#[derive(Clone, Default)]
pub struct Board {
    /// The plant's picture.
    pub schematic: Option<Schematic>,
    /// The first 10 are shown under a schematic, and the first 28 without one.
    pub gauges: Vec<Reading>,
    /// The first 3 are shown. Each has the title and the unit of its first reading.
    pub strips: Vec<Vec<Reading>>,
}

/// A quantity on a gauge or a strip.
#[derive(Clone)]
pub struct Reading {
    pub(super) label: String,
    pub(super) unit: String,
    pub(super) value: Signal,
    pub(super) target: Option<Signal>,
    pub(super) range: Option<[f32; 2]>,
    pub(super) trips: Vec<f32>,
    pub(super) hidden: bool,
}

impl Reading {
    /// A quantity that is worked out from the scene.
    pub fn new(
        label: &str,
        unit: &str,
        value: impl Fn(&Scene) -> f32 + Send + Sync + 'static,
    ) -> Self {
        let (label, unit, value) = (label.to_owned(), unit.to_owned(), Arc::new(value));
        Self { label, unit, value, target: None, range: None, trips: Vec::new(), hidden: false }
    }

    /// The same under another name.
    pub fn called(self, label: &str) -> Self {
        Self { label: label.to_owned(), ..self }
    }

    /// The same, with the range that its gauge covers at least.
    pub fn over(self, low: f32, high: f32) -> Self {
        Self { range: Some([low, high]), ..self }
    }

    /// The same, with the value of `target` as its target.
    pub fn following(self, target: Self) -> Self {
        Self { target: Some(target.value), ..self }
    }

    /// The same, with the values at which the plant trips.
    pub fn trips(self, trips: impl Into<Vec<f32>>) -> Self {
        Self { trips: trips.into(), ..self }
    }

    /// The same, marked as something that the controller cannot see.
    pub fn hidden(self) -> Self {
        Self { hidden: true, ..self }
    }

    /// The same in another unit, its numbers being multiplied by `factor`.
    pub fn in_unit(self, unit: &str, factor: f32) -> Self {
        let scaled = |signal: Signal| -> Signal { Arc::new(move |scene| signal(scene) * factor) };
        Self {
            unit: unit.to_owned(),
            value: scaled(self.value),
            target: self.target.map(scaled),
            range: self.range.map(|range| range.map(|end| end * factor)),
            trips: self.trips.iter().map(|trip| trip * factor).collect(),
            ..self
        }
    }

    /// The same angle, in degrees.
    pub fn in_degrees(self) -> Self {
        self.in_unit("°", 1f32.to_degrees())
    }
}

/// `wingman[0].slot_back` as "Wingman[0] slot back".
pub(super) fn in_words(name: &str) -> String {
    let mut letters = name.chars().map(|c| if c == '_' || c == '.' { ' ' } else { c });
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

impl Scene<'_> {
    /// The number `name` of a kind, with its declared unit and range.
    pub fn reading(&self, kind: Kind, name: &str) -> Reading {
        let Some(position) = self.position(kind, name) else {
            return Reading::new(name, "", |_| f32::NAN);
        };
        let field = self.field(kind, position);
        let reading = Reading::new(&in_words(name), field.unit, move |s| s.at(kind, position));
        Reading { range: field.range.map(|range| range.map(|end| end as f32)), ..reading }
    }

    /// The observation `name`, with its target if it measures something that is tracked.
    pub fn observed(&self, name: &str) -> Reading {
        let reading = self.reading(Kind::Observation, name);
        let tracked = self.task().terms().tracked.iter().find(|t| t.measured == Some(name));
        match tracked.and_then(|tracked| tracked.target) {
            Some(target) => reading.following(self.reading(Kind::Observation, target)),
            None => reading,
        }
    }

    /// The state field `name` under a label.
    pub fn actual(&self, name: &str, label: &str) -> Reading {
        self.reading(Kind::State, name).called(label)
    }

    /// The state field `name` under a label, marked as hidden.
    pub fn unseen(&self, name: &str, label: &str) -> Reading {
        self.actual(name, label).hidden()
    }

    /// The values of two parameters, such as the limits of a trip.
    pub fn limits(&self, low: &str, high: &str) -> [f32; 2] {
        [self.param(low), self.param(high)]
    }

    /// A tracked quantity with its target, or else its error with a target of zero.
    pub fn tracked(&self, tracked: &Tracked) -> Reading {
        match tracked.measured.filter(|_| tracked.target.is_some()) {
            Some(measured) => self.observed(measured),
            None => self.error(&tracked.residual),
        }
    }

    /// The residual `name`, with a target of zero.
    pub fn error(&self, name: &str) -> Reading {
        self.reading(Kind::Residual, name).following(Reading::new("", "", |_| 0.0))
    }

    /// The largest tracking error as a multiple of its floor.
    pub(super) fn worst_error(&self) -> f32 {
        let errors = self.task().terms().tracked.iter().map(|tracked| {
            self.get(Kind::Residual, &tracked.residual).abs() / tracked.floor as f32
        });
        errors.fold(f32::NAN, f32::max)
    }
}

/// The design of a task that has none: what it tracks, what it observes, and its trips.
pub fn generic(scene: &Scene) -> Board {
    let (task, tracked) = (scene.task(), &scene.task().terms().tracked);
    let shown = |name: &str| tracked.iter().any(|t| t.target.is_some() && t.measured == Some(name));
    let others = task.observations().iter().filter(|f| f.role != Role::Constant && !shown(&f.name));
    let observed = tracked.iter().map(|tracked| scene.tracked(tracked));
    let observed: Vec<_> = observed.chain(others.map(|f| scene.observed(&f.name))).collect();
    let margins = task.layout().margins.iter().map(|field| {
        let label = format!("Margin: {}", in_words(&field.name).to_lowercase());
        scene.reading(Kind::Margin, &field.name).called(&label).trips([0.0]).hidden()
    });
    Board {
        schematic: None,
        strips: observed.iter().map(|reading| vec![reading.clone()]).collect(),
        gauges: observed.into_iter().chain(margins).collect(),
    }
}

/// A chart of a dashboard.
#[derive(Clone)]
pub(super) struct Strip {
    pub title: String,
    pub range: Range,
    pub weight: f32,
    pub readings: Vec<Reading>,
}

impl Board {
    /// Its own strips, then the three that every dashboard has.
    pub(super) fn all_strips(&self, scene: &Scene) -> Vec<Strip> {
        let own = self.strips.iter().take(3).filter_map(|readings| {
            let first = readings.first()?;
            let least = first.range.map_or(0.0, |[low, high]| (high - low) / 20.0);
            let (title, readings) = (first.label.clone(), readings.clone());
            Some(Strip { title, range: Range::Fitted(least), weight: 1.5, readings })
        });
        let error = |scene: &Scene| scene.worst_error().clamp(0.1, f32::MAX).log10();
        let several = scene.task().terms().tracked.len() > 1;
        let actions = &scene.task().layout().actions;
        let title = match actions.len() {
            1 => "Action".to_owned(),
            ..=4 => "Actions".to_owned(),
            all => format!("Actions, 3 of {all}"),
        };
        let actions = actions.iter().take(if actions.len() > 4 { 3 } else { 4 });
        let actions = actions.map(|field| scene.reading(Kind::Action, &field.name)).collect();
        let strip = |title: &str, range, readings| Strip {
            title: title.to_owned(),
            range,
            weight: 1.0,
            readings,
        };
        own.chain([
            strip(
                if several { "Largest tracking error" } else { "Tracking error" },
                Range::Decades,
                vec![Reading::new("", "× precision floor", error)],
            ),
            strip(&title, Range::Fixed([-1.0, 1.0]), actions),
            strip("Reward", Range::Fixed([0.0, 1.0]), vec![Reading::new("", "", |s| s.now.reward)]),
        ])
        .collect()
    }
}
