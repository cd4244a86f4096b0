//! A [`Law`] with its types erased, run in lanes.

use std::marker::PhantomData;

use tg_core::number::{Lanes, OnLanes};
use tg_core::record::{load, store};
use tg_core::rows::{Blocks, Rows, uniform_block, zeroed};
use tg_core::{
    Batch, Error, Field, Isa, Mask, ParamSet, Parameters, Policy, Record, Result, Task,
    check_length, position,
};

use super::{Law, Search};

/// A compiled loop structure, not yet given gains.
#[derive(Clone, Copy, Debug)]
pub struct Design {
    /// How the tuner searches its gains.
    pub search: Search,
    first_guess: fn() -> ParamSet,
    coefficients: fn(&[f64], &Task) -> Result<Vec<f64>>,
    readings: fn() -> Vec<Field>,
    memory: usize,
    actions: usize,
    kernel: fn(Isa) -> fn(&mut PidController),
}

impl Design {
    /// Compiles `L`.
    pub const fn of<L: Law>() -> Self {
        Self {
            search: L::SEARCH,
            first_guess: || ParamSet::new(&L::Gains::default()),
            coefficients: |mut slots, task| {
                let mut values = vec![0.0; L::Coefficients::<f64>::LEN];
                store::<f64, _>(&L::coefficients(&L::Gains::read(&mut slots), task)?, &mut values);
                Ok(values)
            },
            readings: L::Readings::<f64>::fields,
            memory: L::Memory::<f64>::LEN,
            actions: L::Action::<f64>::LEN,
            kernel: |isa| isa.run_narrow(Compile::<L>(PhantomData)),
        }
    }

    /// Its gains, at the values that a search starts from.
    pub fn first_guess(&self) -> ParamSet {
        (self.first_guess)()
    }

    /// A controller of `lanes` lanes of `task`.
    pub fn controller(&self, task: &Task, gains: &ParamSet, lanes: usize) -> Result<PidController> {
        if gains.specs() != self.first_guess().specs() {
            return Err(Error::Invalid(format!("these are not the gains of `{}`", task.name())));
        }
        Batch::check_lanes(lanes)?;
        let layout = task.layout();
        check_length("the loops' outputs", layout.actions.len(), self.actions)?;
        let observed = |field: &Field| position("observation", &layout.observations, &field.name);
        let isa = Isa::for_lanes(lanes).narrow();
        let padded = lanes.next_multiple_of(isa.width());
        let mut controller = PidController {
            kernel: (self.kernel)(isa),
            blocks: Blocks::new(isa),
            lanes,
            observations_each: task.observations().len(),
            actions_each: self.actions,
            read: (self.readings)().iter().map(observed).collect::<Result<_>>()?,
            coefficients: uniform_block(&(self.coefficients)(gains.slots(), task)?, isa.width()),
            readings: zeroed(0),
            memory: zeroed(self.memory * padded),
            started: zeroed(padded),
            actions: zeroed(self.actions * padded),
        };
        controller.readings = zeroed(controller.read.len() * padded);
        Ok(controller)
    }
}

/// A task's PID loops, for a fixed number of lanes. Each lane's actions are the same bits
/// whatever that number.
#[derive(Clone, Debug)]
pub struct PidController {
    kernel: fn(&mut Self),
    blocks: Blocks,
    lanes: usize,
    observations_each: usize,
    actions_each: usize,
    /// The observation behind each reading.
    read: Vec<usize>,
    coefficients: Rows,
    readings: Rows,
    memory: Rows,
    /// 1 in the lanes whose memory belongs to their present episode.
    started: Rows,
    actions: Rows,
}

impl PidController {
    fn memory_each(&self) -> usize {
        self.memory.len() / self.started.len()
    }
}

impl Policy for PidController {
    fn reset(&mut self, lane: usize) {
        if let Some(started) = self.started.get_mut(lane) {
            *started = 0.0;
        }
    }

    fn act(&mut self, observations: &[f32], actions: &mut [f32]) -> Result<()> {
        check_length("the observations", self.lanes * self.observations_each, observations.len())?;
        check_length("the actions", self.lanes * self.actions_each, actions.len())?;
        if let Some(index) = self.blocks.first_not_finite(observations) {
            let (lane, name) = (index / self.observations_each, index % self.observations_each);
            return Err(Error::NotFinite { what: "observation", name: name.to_string(), lane });
        }
        for (lane, observation) in observations.chunks_exact(self.observations_each).enumerate() {
            let readings = self.read.iter().map(|&index| observation[index]);
            self.blocks.set_lane(&mut self.readings, self.read.len(), lane, readings);
        }
        (self.kernel)(self);
        self.blocks.scatter(&self.actions, self.actions_each, actions);
        Ok(())
    }

    fn memory(&self) -> Vec<f64> {
        let lane = |lane| self.blocks.lane(&self.memory, self.memory_each(), lane);
        (0..self.lanes).flat_map(|i| lane(i).chain([self.started[i]])).map(f64::from).collect()
    }

    fn recall(&mut self, memory: &[f64]) -> Result<()> {
        let each = self.memory_each();
        check_length("the PID's memory", self.lanes * (each + 1), memory.len())?;
        for (lane, saved) in memory.chunks_exact(each + 1).enumerate() {
            self.blocks.set_lane(&mut self.memory, each, lane, saved.iter().map(|&x| x as f32));
            self.started[lane] = saved[each] as f32;
        }
        Ok(())
    }
}

struct Compile<L>(PhantomData<L>);

impl<L: Law> OnLanes for Compile<L> {
    type Output = fn(&mut PidController);
    fn run<S: Lanes>(self) -> Self::Output {
        L::act_on_rows::<S>
    }
}

/// A method of the law, so that each law is built in a codegen unit of its own.
trait Compiled: Law {
    fn act_on_rows<S: Lanes>(rows: &mut PidController);
}

impl<L: Law> Compiled for L {
    #[inline(never)]
    fn act_on_rows<S: Lanes>(rows: &mut PidController) {
        S::compiled(
            #[inline(always)]
            || {
                let c = load(&rows.coefficients);
                for first in (0..rows.started.len()).step_by(S::WIDTH) {
                    let readings = load(&rows.readings[first * L::Readings::<S>::LEN..]);
                    let memory_rows = &mut rows.memory[first * L::Memory::<S>::LEN..];
                    let mut memory: L::Memory<S> = load(memory_rows);
                    let starting = S::load(&rows.started[first..]).equals(0.0);
                    if starting.any() {
                        memory.replace_where(starting, &L::start::<S>(&c, &readings));
                        S::from(1.0).store(&mut rows.started[first..]);
                    }
                    let action =
                        tg_core::kernel::clipped::<S, _>(L::act::<S>(&c, &mut memory, &readings));
                    store(&memory, memory_rows);
                    store(&action, &mut rows.actions[first * L::Action::<S>::LEN..]);
                }
            },
        );
    }
}
