//! A scenario's imperfect actuators, followed from the commands that they are sent.

use tg_core::Task;
use tg_core::scenario::ActuatorModel;

/// Where each actuator is, and the commands that are on their way to it.
#[derive(Clone, Debug)]
pub(super) struct Actuators {
    /// One per action, the perfect ones included.
    models: Vec<ActuatorModel>,
    pub positions: Vec<f32>,
    /// For each actuator, oldest first.
    pub on_their_way: Vec<Vec<f32>>,
}

impl Actuators {
    pub fn new(task: &Task) -> Self {
        let model = |action| {
            let perfect =
                ActuatorModel { action, delay: 0, stiction: 0.0, dead_band: 0.0, reach: 4.0 };
            let imperfect = task.effects().actuators().iter().find(|model| model.action == action);
            imperfect.cloned().unwrap_or(perfect)
        };
        let models: Vec<ActuatorModel> = (0..task.layout().actions.len()).map(model).collect();
        let on_their_way = models.iter().map(|model| vec![0.0; model.delay]).collect();
        Self { positions: vec![0.0; models.len()], on_their_way, models }
    }

    /// The steps before a command for `action` arrives.
    pub fn delay(&self, action: usize) -> usize {
        self.models[action].delay
    }

    /// The furthest that `action` moves in a step.
    pub fn stride(&self, action: usize) -> f32 {
        self.models[action].reach as f32
    }

    /// The lowest and highest position that `action` can have in each coming step.
    pub fn reach(&self, action: usize) -> impl Iterator<Item = [f32; 2]> {
        let (model, commands) = (&self.models[action], &self.on_their_way[action]);
        let (mut position, mut spread) = (self.positions[action], 0.0);
        (0..).map(move |ahead| {
            match commands.get(ahead) {
                Some(&command) => position = follow(model, position, command),
                None => spread += model.reach as f32,
            }
            [position - spread, position + spread]
        })
    }

    /// Sends the command that takes `action` to `wanted`, across any backlash, and returns it.
    /// An episode's `first` finds the actuator at rest on it.
    pub fn send(&mut self, action: usize, wanted: f32, first: bool) -> f32 {
        let next = self.reach(action).nth(self.delay(action));
        let way = next.map_or(0.0, |[low, high]| wanted - 0.5 * (low + high));
        let (model, commands) = (&self.models[action], &mut self.on_their_way[action]);
        let slack = if first || way == 0.0 { 0.0 } else { (model.dead_band as f32).copysign(way) };
        let command = (wanted + slack).clamp(-1.0, 1.0);
        if first {
            commands.fill(command);
            self.positions[action] = command;
        }
        commands.push(command);
        self.positions[action] = follow(model, self.positions[action], commands.remove(0));
        command
    }
}

fn follow(model: &ActuatorModel, position: f32, command: f32) -> f32 {
    model.follow(f64::from(position), f64::from(command)) as f32
}
