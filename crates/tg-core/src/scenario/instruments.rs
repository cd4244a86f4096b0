//! Imperfect sensors and actuators, run in lanes. Each keeps its memory in some rows of a block.

use std::f64::consts::PI;

use serde::{Deserialize, Serialize};

use super::{Effects, Refusal, Scenario, is_finite, refuse_unless};
use crate::number::{Lanes, OnLanes};
use crate::{Field, Isa, Role};

/// What stands between a true value and its observation, in the observation's unit and in the
/// order of these fields. Zero leaves an effect out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Sensor {
    /// The time constant of a first-order lag, s.
    pub lag: f64,
    /// A constant offset.
    pub bias: Spread,
    /// The growth of the offset per second.
    pub drift: Spread,
    /// The standard deviation of white noise.
    pub noise: f64,
    /// The reading is rounded to a multiple of this.
    #[serde(alias = "quantisation")]
    pub quantization: f64,
    /// The steps that a reading takes to arrive.
    pub delay: u32,
}

/// A value, or a range that one is drawn from uniformly for each episode.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "expected a number or a pair [low, high]")]
pub enum Spread {
    /// Always this value.
    Fixed(f64),
    /// A value between these, the lower first.
    Between([f64; 2]),
}

/// What stands between an action and the plant, in action units and in the order of these fields.
/// It starts each episode at rest on the first command. Zero leaves an effect out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Actuator {
    /// The steps that a command takes to arrive.
    pub delay: u32,
    /// It does not move until the command is further away than this, then breaks free.
    pub stiction: f64,
    /// Backlash: it stops this far short of the command.
    #[serde(alias = "deadband")]
    pub dead_band: f64,
    /// The furthest it moves in a second.
    pub rate_limit: Option<f64>,
}

/// A checked [`Sensor`], per step.
#[derive(Clone, Debug, PartialEq)]
pub struct SensorModel {
    /// The position of its observation.
    pub observation: usize,
    /// The share of the gap to the true value that the lag closes in a step; 1 is no lag.
    pub approach: f64,
    /// The range of the initial offset.
    pub bias: [f64; 2],
    /// The range of the offset's growth per step.
    pub drift: [f64; 2],
    /// The standard deviation of white noise.
    pub noise: f64,
    /// The resolution, or zero.
    pub quantum: f64,
    /// The delay in steps.
    pub delay: usize,
    /// Whether it reads an angle that wraps at ±π.
    pub circular: bool,
}

/// A checked [`Actuator`], per step.
#[derive(Clone, Debug, PartialEq)]
pub struct ActuatorModel {
    /// The position of its action.
    pub action: usize,
    /// The delay in steps.
    pub delay: usize,
    /// The distance at which it breaks free.
    pub stiction: f64,
    /// How far short of the command it stops.
    pub dead_band: f64,
    /// The furthest it moves in a step.
    pub reach: f64,
}

impl Default for Spread {
    fn default() -> Self {
        Self::Fixed(0.0)
    }
}

impl Spread {
    fn ends(self, key: &'static str) -> Result<[f64; 2], Refusal> {
        let ends = match self {
            Self::Fixed(value) => [value; 2],
            Self::Between(ends) => ends,
        };
        refuse_unless(ends.into_iter().all(is_finite), key, "must be finite")?;
        refuse_unless(ends.is_sorted(), key, "is a reversed range").map(|()| ends)
    }
}

fn size(key: &'static str, value: f64) -> Result<f64, Refusal> {
    let usable = value == 0.0 || (1e-20..=1e20).contains(&value);
    refuse_unless(usable, key, format!("must be zero or from 1e-20 to 1e20, not {value}"))
        .map(|()| value)
}

fn delay(steps: u32) -> Result<usize, Refusal> {
    let most = Scenario::MAX_DELAY;
    refuse_unless(steps <= most, "delay", format!("is limited to {most} steps"))
        .map(|()| steps as usize)
}

impl Sensor {
    /// Its model for `field`, or none if it is perfect.
    pub(super) fn check(
        &self,
        observation: usize,
        field: &Field,
        step_s: f64,
    ) -> Result<Option<SensorModel>, Refusal> {
        let model = SensorModel {
            observation,
            approach: -(-step_s / size("lag", self.lag)?.abs()).exp_m1(),
            bias: self.bias.ends("bias")?,
            drift: self.drift.ends("drift")?.map(|per_second| per_second * step_s),
            noise: size("noise", self.noise)?,
            quantum: size("quantization", self.quantization)?,
            delay: delay(self.delay)?,
            circular: field.unit == "rad"
                && field.range.is_some_and(|[low, high]| high - low > 1.99 * PI),
        };
        let sizes = [self.lag, model.noise, model.quantum, model.delay as f64];
        if sizes.into_iter().chain(model.bias).chain(model.drift).all(|size| size == 0.0) {
            return Ok(None);
        }
        match field.role {
            Role::Dynamic => Ok(Some(model)),
            Role::Derived => {
                Err(("", "is computed from other observations: give those the sensors".into()))
            }
            _ => Err(("", "is known exactly, as a setpoint is, and has no sensor".into())),
        }
    }
}

impl Actuator {
    /// Its model, or none if it is perfect.
    pub(super) fn check(
        &self,
        action: usize,
        step_s: f64,
    ) -> Result<Option<ActuatorModel>, Refusal> {
        let rate = self.rate_limit.unwrap_or(f64::INFINITY);
        refuse_unless(rate > 0.0, "rate_limit", format!("must be positive, not {rate}"))?;
        let (stiction, dead_band) =
            (size("stiction", self.stiction)?, size("dead_band", self.dead_band)?);
        // Nothing is further than 2 from an action; twice that is no limit even after rounding.
        let reach = (rate * step_s).min(4.0);
        let model = ActuatorModel { action, delay: delay(self.delay)?, stiction, dead_band, reach };
        Ok((stiction > 0.0 || dead_band > 0.0 || reach < 2.0 || model.delay > 0).then_some(model))
    }
}

impl SensorModel {
    /// The lagged value, the offset, the drift, then the readings on their way, newest first.
    pub(super) fn rows(&self) -> usize {
        4 + self.delay
    }
}

impl ActuatorModel {
    /// Whether it has started, its position, then the commands on their way, newest first.
    pub(super) fn rows(&self) -> usize {
        3 + self.delay
    }

    /// Where it is after one more step, given the command that has now arrived.
    #[inline(always)]
    pub fn follow<S: crate::Real>(&self, position: S, command: S) -> S {
        let slack = position.clip(command - self.dead_band, command + self.dead_band);
        let free = S::select((command - position).abs().above(self.stiction), slack, position);
        free.clip(position - self.reach, position + self.reach)
    }
}

/// Which reading the sensors give.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Sample<'a> {
    /// An episode's first, from [`Sample::FIRST_DRAWS`] rows of uniforms per sensor.
    First(&'a [f32]),
    /// The next, from one row of standard normals per noisy sensor.
    Next(&'a [f32]),
    /// The latest again.
    Again,
}

impl Sample<'_> {
    pub const FIRST_DRAWS: usize = 3;
}

/// The instruments' routines for one instruction set. Each takes blocks of memory, and changes as
/// many blocks of actions or observations in place.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Instruments {
    pub actuate: fn(&Effects, &mut [f32], &mut [f32], usize),
    pub measure: fn(&Effects, &mut [f32], &mut [f32], usize, Sample),
}

impl Instruments {
    pub fn new(isa: Isa) -> Self {
        struct Compile;
        impl OnLanes for Compile {
            type Output = Instruments;
            fn run<S: Lanes>(self) -> Instruments {
                Instruments { actuate: actuate::<S>, measure: measure::<S> }
            }
        }
        isa.run(Compile)
    }
}

/// Puts `newest` on a delay line, filling it in the lanes that are `starting`.
#[inline(always)]
fn push<S: Lanes>(line: &mut [f32], newest: S, starting: S::Mask) {
    let mut carried = newest;
    for row in line.chunks_exact_mut(S::WIDTH) {
        let older = S::select(starting, newest, S::load(row));
        carried.store(row);
        carried = older;
    }
}

#[inline(always)]
fn oldest<S: Lanes>(line: &[f32]) -> S {
    S::load(&line[line.len() - S::WIDTH..])
}

fn actuate<S: Lanes>(effects: &Effects, memory: &mut [f32], actions: &mut [f32], fields: usize) {
    S::compiled(
        #[inline(always)]
        || {
            let mut first = effects.sensor_rows() * S::WIDTH;
            for actuator in effects.actuators() {
                for (block, memory) in
                    memory.chunks_exact_mut(effects.memory_rows() * S::WIDTH).enumerate()
                {
                    let (started, rest) =
                        memory[first..][..actuator.rows() * S::WIDTH].split_at_mut(S::WIDTH);
                    let (position, line) = rest.split_at_mut(S::WIDTH);
                    let action = &mut actions[(block * fields + actuator.action) * S::WIDTH..];
                    let (command, starting) =
                        (S::load(action).clip(-1.0, 1.0), S::load(started).equals(0.0));
                    push(line, command, starting);
                    let moved = S::select(
                        starting,
                        command,
                        actuator.follow(S::load(position), oldest(line)),
                    );
                    S::from(1.0).store(started);
                    moved.store(position);
                    moved.store(action);
                }
                first += actuator.rows() * S::WIDTH;
            }
        },
    );
}

fn measure<S: Lanes>(
    effects: &Effects,
    memory: &mut [f32],
    observations: &mut [f32],
    fields: usize,
    sample: Sample,
) {
    S::compiled(
        #[inline(always)]
        || {
            let (mut first, mut noisy, noisy_count) = (0, 0, effects.sensor_noise().len());
            for (index, sensor) in effects.sensors().iter().enumerate() {
                for (block, memory) in
                    memory.chunks_exact_mut(effects.memory_rows() * S::WIDTH).enumerate()
                {
                    let (own, line) =
                        memory[first..][..sensor.rows() * S::WIDTH].split_at_mut(3 * S::WIDTH);
                    let observation =
                        &mut observations[(block * fields + sensor.observation) * S::WIDTH..];
                    let truth = S::load(observation);
                    match sample {
                        Sample::First(uniforms) => {
                            let uniforms = &uniforms[index * Sample::FIRST_DRAWS * S::WIDTH..];
                            start(sensor, own, line, truth, crate::record::load::<S, _>(uniforms));
                        }
                        Sample::Next(normals) if sensor.noise > 0.0 => {
                            next(
                                sensor,
                                own,
                                line,
                                truth,
                                S::load(&normals[(block * noisy_count + noisy) * S::WIDTH..]),
                            );
                        }
                        Sample::Next(_) => next(sensor, own, line, truth, S::from(0.0)),
                        Sample::Again => {}
                    }
                    oldest::<S>(line).store(observation);
                }
                first += sensor.rows() * S::WIDTH;
                noisy += usize::from(sensor.noise > 0.0);
            }
        },
    );
}

#[inline(always)]
fn start<S: Lanes>(
    sensor: &SensorModel,
    own: &mut [f32],
    line: &mut [f32],
    truth: S,
    uniforms: [S; 3],
) {
    let offset = uniforms[0].mul_add(sensor.bias[1] - sensor.bias[0], sensor.bias[0]);
    let drift = uniforms[1].mul_add(sensor.drift[1] - sensor.drift[0], sensor.drift[0]);
    crate::record::store::<S, _>(&[truth, offset, drift], own);
    let reading = reading(sensor, truth + offset, crate::random::normal(uniforms[2]));
    push(line, reading, S::from(0.0).equals(0.0));
}

#[inline(always)]
fn next<S: Lanes>(sensor: &SensorModel, own: &mut [f32], line: &mut [f32], truth: S, normal: S) {
    let [last, offset, drift] = crate::record::load::<S, [S; 3]>(own);
    let mut lagged = truth;
    if sensor.approach < 1.0 {
        let gap = if sensor.circular { (last - truth).wrapped() } else { last - truth };
        lagged = gap.mul_add(1.0 - sensor.approach, truth);
    }
    crate::record::store::<S, _>(&[lagged, offset + drift], own);
    push(line, reading(sensor, lagged + (offset + drift), normal), S::from(0.0).equals(1.0));
}

#[inline(always)]
fn reading<S: Lanes>(sensor: &SensorModel, value: S, normal: S) -> S {
    let mut reading = normal.mul_add(sensor.noise, value);
    if sensor.circular {
        reading = reading.wrapped();
    }
    if sensor.quantum > 0.0 {
        reading = (reading * (1.0 / sensor.quantum)).nearest() * sensor.quantum;
    }
    reading
}
