//! A scenario checked against a task, in the form that the batch runs.

use super::randomize::Drawn;
use super::{ActuatorModel, Refusal, Scenario, SensorModel, is_finite};
use crate::random::{Key, Purpose, Stream};
use crate::{Error, Exact, Field, Result, Role, Task, position};

/// What a task's scenario does to it besides setting parameters. The default does nothing.
#[derive(Clone, Debug, Default)]
pub struct Effects {
    sensors: Vec<SensorModel>,
    actuators: Vec<ActuatorModel>,
    /// One standard normal per noisy sensor.
    sensor_noise: Vec<Field>,
    /// The memory rows of the sensors, which come first, and of the actuators, which follow.
    instrument_rows: [usize; 2],
    /// What is shown of the drawn parameters, in the last rows of the memory.
    shown: Vec<Field>,
    drawn: Vec<Drawn>,
    scheduled: Vec<usize>,
    schedules: Vec<Vec<f32>>,
    initial_state: Vec<(usize, f64)>,
}

/// Room for one episode's draw, so that drawing allocates nothing.
#[derive(Clone, Debug)]
pub(crate) struct Draw {
    /// The value of every parameter.
    pub slots: Vec<f64>,
    pub coefficients: Vec<f64>,
    pub shown: Vec<f32>,
    pub noisy: bool,
}

impl Draw {
    pub fn new(task: &Task) -> Self {
        Self {
            slots: task.params().slots().to_vec(),
            coefficients: task.coefficients().to_vec(),
            shown: Vec::with_capacity(task.effects().shown.len()),
            noisy: task.is_noisy(),
        }
    }
}

impl Effects {
    /// Checks `scenario` against a `task` that has its parameters already.
    pub(crate) fn new(task: &Task, scenario: &Scenario) -> Result<Self> {
        let (layout, step_s) = (task.layout(), task.terms().seconds_per_step);
        let mut effects = Self::default();
        for (name, sensor) in &scenario.sensors {
            let model = part(scenario, "sensors", name, || {
                let index = position("observation", &layout.observations, name).map_err(whole)?;
                sensor.check(index, &layout.observations[index], step_s)
            })?;
            effects.sensors.extend(model);
        }
        for (name, actuator) in &scenario.actuators {
            let index = || position("action", &layout.actions, name).map_err(whole);
            effects
                .actuators
                .extend(part(scenario, "actuators", name, || actuator.check(index()?, step_s))?);
        }
        for (name, setpoint) in &scenario.setpoints {
            let which = part(scenario, "setpoints", name, || adjustable(task, name))?;
            effects
                .schedules
                .push(part(scenario, "setpoints", name, || setpoint.table(task.terms()))?);
            effects.scheduled.push(which);
        }
        for (name, &value) in &scenario.initial_state {
            effects.initial_state.push((
                part(scenario, "initial_state", name, || settable(task, name, value))?,
                value,
            ));
        }
        for (name, randomize) in &scenario.randomize {
            let spec =
                part(scenario, "randomize", name, || task.params().spec(name).map_err(whole))?;
            let drawn = part(scenario, "randomize", name, || randomize.check(spec))?;
            effects.shown.extend(drawn.fields(spec));
            effects.drawn.push(drawn);
        }
        effects.check_extremes(task, scenario)?;
        effects.sensor_noise =
            vec![Field::default(); effects.sensors.iter().filter(|s| s.noise > 0.0).count()];
        effects.instrument_rows = [
            effects.sensors.iter().map(SensorModel::rows).sum(),
            effects.actuators.iter().map(ActuatorModel::rows).sum(),
        ];
        Ok(effects)
    }

    /// Refuses ranges at whose ends the plant cannot be run: each end alone, then corners.
    fn check_extremes(&self, task: &Task, scenario: &Scenario) -> Result<()> {
        const MOST_CORNERS: usize = 64;
        let mut coefficients = task.coefficients().to_vec();
        let mut check = |end_of: &dyn Fn(usize) -> Option<usize>| {
            let mut slots = task.params().slots().to_vec();
            for (index, drawn) in self.drawn.iter().enumerate() {
                slots[drawn.slot] = end_of(index).map_or(drawn.at(0.5).0, |end| drawn.ends[end]);
            }
            task.coefficients_under(&slots, &mut coefficients).map(drop)
        };
        if !self.drawn.is_empty() {
            check(&|_| None).map_err(|why| {
                scenario.refusal(&["randomize"], format!("in the middle of its ranges, {why}"))
            })?;
        }
        for (index, drawn) in self.drawn.iter().enumerate() {
            for end in 0..2 {
                let refusal = |why| {
                    scenario.refusal(
                        &["randomize", drawn.name],
                        format!("at {}, {why}", drawn.ends[end]),
                    )
                };
                check(&|other| (other == index).then_some(end)).map_err(refusal)?;
            }
        }
        // Every corner of the first six parameters, the others at random ends.
        let (corners, mut stream) =
            (MOST_CORNERS.min(1 << self.drawn.len().min(16)), Stream::new(0));
        for corner in (0..corners).filter(|_| self.drawn.len() > 1) {
            let end = |index: usize| if index < 6 { corner >> index & 1 } else { stream.index(2) };
            let ends: Vec<usize> = (0..self.drawn.len()).map(end).collect();
            let refusal = |why| {
                scenario.refusal(&["randomize"], format!("with all at their ends together, {why}"))
            };
            check(&|index| Some(ends[index])).map_err(refusal)?;
        }
        Ok(())
    }

    /// Draws the parameters of the episode `key`. A combination that the plant refuses, although it
    /// accepts the ends of the ranges, is drawn again, and at last replaced by their middles.
    pub(crate) fn draw(&self, task: &Task, key: Key, draw: &mut Draw) {
        const ATTEMPTS: usize = 32;
        let mut stream = key.stream(Purpose::Randomisation);
        for attempt in 0..=ATTEMPTS {
            draw.shown.clear();
            for drawn in &self.drawn {
                let value = drawn.at(if attempt < ATTEMPTS { stream.uniform() } else { 0.5 });
                draw.slots[drawn.slot] = value.0;
                draw.shown.extend(drawn.encode(value));
            }
            if let Ok(noisy) = task.coefficients_under(&draw.slots, &mut draw.coefficients) {
                draw.noisy = noisy;
                return;
            }
        }
    }

    /// The imperfect sensors.
    pub fn sensors(&self) -> &[SensorModel] {
        &self.sensors
    }

    /// The imperfect actuators.
    pub fn actuators(&self) -> &[ActuatorModel] {
        &self.actuators
    }

    /// The names of the parameters that are drawn for each episode, each with its least and
    /// greatest value.
    pub fn randomized(&self) -> impl ExactSizeIterator<Item = (&'static str, [f64; 2])> {
        self.drawn.iter().map(|drawn| (drawn.name, drawn.ends))
    }

    /// The positions in [`Terms::tracked`](crate::Terms) of the quantities that follow a schedule:
    /// [`Targets::which`](crate::kernel::Targets).
    pub fn scheduled(&self) -> &[usize] {
        &self.scheduled
    }

    /// The setpoint of each of them after `time` steps. The last holds past the episode's end.
    #[inline]
    pub fn setpoints(&self, time: usize) -> impl Iterator<Item = f32> {
        self.schedules.iter().map(move |table| table[time.min(table.len() - 1)])
    }

    /// The state fields that every reset overwrites, by position, with their values.
    pub fn initial_state(&self) -> &[(usize, f64)] {
        &self.initial_state
    }

    pub(crate) fn sensor_noise(&self) -> &[Field] {
        &self.sensor_noise
    }

    pub(crate) fn shown(&self) -> &[Field] {
        &self.shown
    }

    pub(crate) fn sensor_rows(&self) -> usize {
        self.instrument_rows[0]
    }

    /// The rows that a block needs for its instruments and for what it shows of its parameters.
    #[inline]
    pub(crate) fn memory_rows(&self) -> usize {
        self.instrument_rows[0] + self.instrument_rows[1] + self.shown.len()
    }
}

/// Runs the check of one entry, and locates its refusal.
fn part<T>(
    scenario: &Scenario,
    table: &str,
    name: &str,
    check: impl FnOnce() -> Result<T, Refusal>,
) -> Result<T> {
    check().map_err(|(key, problem)| scenario.refusal(&[table, name, key], problem))
}

fn whole(error: Error) -> Refusal {
    ("", error.to_string())
}

/// The position of the tracked quantity that a setpoint named `name` is for.
fn adjustable(task: &Task, name: &str) -> Result<usize, Refusal> {
    let tracked = task.terms().tracked.iter().enumerate().filter(|(_, tracked)| tracked.adjustable);
    let (positions, names): (Vec<_>, Vec<_>) =
        tracked.map(|(which, tracked)| (which, tracked.name())).unzip();
    match (names.iter().position(|&known| known == name), names.join("`, `")) {
        (Some(found), _) => Ok(positions[found]),
        (None, valid) if valid.is_empty() => {
            Err(("", format!("`{}` has no target that is a value", task.name())))
        }
        (None, valid) => {
            Err(("", format!("is not a setpoint of `{}`, which has `{valid}`", task.name())))
        }
    }
}

/// The position of the state field `name`, if a reset can give it `value`.
fn settable(task: &Task, name: &str, value: f64) -> Result<usize, Refusal> {
    let fields = &task.layout().state;
    let index = position("state field", &fields[..fields.len() - 1], name).map_err(whole)?;
    super::refuse_unless(is_finite(value), "", "must be finite")?;
    let mut start = Exact::new(task, 0);
    start.set(name, value).map_err(whole)?;
    let holds = fields[index].role != Role::Derived && start.state()[index] == value;
    super::refuse_unless(holds, "", "follows from other fields: set those")?;
    let finite = start.state().iter().chain(start.observation()).copied().all(is_finite);
    super::refuse_unless(finite, "", "leaves the plant without a finite state").map(|()| index)
}
