//! Saving a batch, and going on from there with the same bits.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Autoreset, Batch};
use crate::random::Key;
use crate::{Ending, Error, Result, Scenario, Task, Value, check_length, require};

type Values = BTreeMap<String, Value>;

/// Everything that fixes the future of a batch or a single environment. It serialises with serde.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    format: u32,
    task: String,
    params: Values,
    scenario: Scenario,
    /// The names of the state fields, in the order of each lane's values.
    fields: Vec<String>,
    lanes: Vec<Lane>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Lane {
    key: Key,
    state: Vec<f32>,
    /// The memory of the scenario's instruments.
    instruments: Vec<f32>,
    /// Set if the lane still awaits its reset.
    ending: Option<Ending>,
    /// Where its parameters differ from the batch's.
    params: Values,
}

impl Snapshot {
    /// The version of its layout.
    pub const FORMAT: u32 = 1;
}

fn values(task: &Task) -> impl Iterator<Item = (&'static str, Value)> {
    task.params().iter().map(|(spec, value)| (spec.name, value))
}

impl Batch {
    /// The present state, streams and parameters of every lane.
    pub fn snapshot(&self) -> Result<Snapshot> {
        let task = self.task();
        let owned = |(name, value): (&str, Value)| (name.to_owned(), value);
        let lane = |lane| {
            let (own, tile) =
                (self.lane_tasks.get(&lane).unwrap_or(task), &self.tiles[lane / self.tile_lanes]);
            let memory = self.engine.blocks.lane(
                &tile.memory,
                task.effects().memory_rows(),
                lane % self.tile_lanes,
            );
            let changed = values(own).zip(values(task)).filter(|(own, shared)| own != shared);
            Ok(Lane {
                key: self.key(lane)?,
                state: self.state(lane)?.collect(),
                instruments: memory.collect(),
                ending: self.ending(lane).filter(|_| self.autoreset() != Autoreset::SameStep),
                params: changed.map(|(own, _)| owned(own)).collect(),
            })
        };
        Ok(Snapshot {
            format: Snapshot::FORMAT,
            task: task.id(),
            params: values(task).map(owned).collect(),
            scenario: task.scenario().clone(),
            fields: task.layout().state.iter().map(|field| field.name.clone()).collect(),
            lanes: (0..self.lanes).map(lane).collect::<Result<_>>()?,
        })
    }

    /// Goes back to a snapshot of a batch with the same task, parameters, scenario and number of lanes.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<()> {
        let lane_tasks = self.check_snapshot(snapshot)?;
        let nominal = self.task().clone();
        for lane in self.lane_tasks.keys().copied().collect::<Vec<_>>() {
            self.set_lane_task(lane, &nominal)?;
        }
        self.lane_tasks.clear();
        for (lane, task) in &lane_tasks {
            self.set_lane_task(*lane, task)?;
        }
        let engine = &self.engine;
        for (index, tile) in self.tiles.iter_mut().enumerate() {
            for own in 0..tile.padded() {
                let saved = &snapshot.lanes[(index * self.tile_lanes + own).min(self.lanes - 1)];
                let state = saved.state.iter().copied();
                engine.blocks.set_lane(&mut tile.state, saved.state.len(), own, state);
                tile.set_key(engine, own, saved.key);
                tile.randomize(engine, &mut self.scratch[0], own);
                let memory = saved.instruments.iter().copied();
                engine.blocks.set_lane(&mut tile.memory, saved.instruments.len(), own, memory);
                tile.set_ending(engine, own, saved.ending);
                tile.seek_noise(engine, own);
            }
        }
        self.started = true;
        Ok(())
    }

    /// The tasks of the lanes that have their own, if all of `snapshot` fits this batch.
    fn check_snapshot(&self, snapshot: &Snapshot) -> Result<Vec<(usize, Task)>> {
        let task = self.task();
        let refuse = |problem: String| Err(Error::Invalid(format!("the snapshot {problem}")));
        if snapshot.format != Snapshot::FORMAT {
            return refuse(format!(
                "has format {}, which this release cannot read",
                snapshot.format
            ));
        }
        let fields = task.layout().state.iter().map(|field| &field.name);
        if snapshot.task != task.id() || !fields.eq(&snapshot.fields) {
            return refuse(format!(
                "holds the state of {}, not of this {}",
                snapshot.task,
                task.id()
            ));
        }
        for (name, &saved) in &snapshot.params {
            let here = task.params().get(name)?;
            require(
                saved == here,
                name,
                format_args!("is {here} here but {saved} in the snapshot"),
            )?;
        }
        if snapshot.scenario != *task.scenario() {
            return refuse("was taken under another scenario".to_owned());
        }
        check_length("the snapshot's lanes", self.lanes, snapshot.lanes.len())?;
        let mut lane_tasks = Vec::new();
        for (lane, saved) in snapshot.lanes.iter().enumerate() {
            self.check_state(lane, &saved.state, task.terms().steps)?;
            check_length(
                "a lane's instruments",
                task.effects().memory_rows(),
                saved.instruments.len(),
            )?;
            if saved.ending.is_some() && self.autoreset() == Autoreset::SameStep {
                return refuse(format!(
                    "has lane {lane} awaiting a reset that this batch never owes"
                ));
            }
            if !saved.params.is_empty() {
                let own = task.with_all(saved.params.iter().map(|(name, &value)| (name, value)))?;
                self.check_lane_task(&own)?;
                lane_tasks.push((lane, own));
            }
        }
        Ok(lane_tasks)
    }
}
