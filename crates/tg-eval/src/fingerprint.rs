//! SHA-256 over behaviour, not source text: a refactor keeps records alive, and a change of
//! behaviour kills them.

use std::ops::ControlFlow;

use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};
use sha2::{Digest, Sha256};
use tg_core::random::Stream;
use tg_core::{Controller, Exact, Result, Role, Rollout, SeedSet, Task};

/// The open-loop probe: this many stretches, spread over the episode's clock.
const STRETCHES: u32 = 8;
const STRETCH_STEPS: u32 = 32;
/// The significant bits that the open-loop probe keeps: a little under five digits.
const KEPT_BITS: u32 = 16;
/// The finest step that it keeps.
const FINEST_STEP: f64 = 1e-8;
/// The step to which a control law's actions are kept, summed over a stretch.
const LAW_STEP: f64 = 0.03;

/// A digest of behaviour, as 64 hexadecimal digits.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fingerprint(String);

/// The size of a closed-loop probe.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Probe {
    /// The episodes, which run side by side.
    pub lanes: usize,
    /// The most steps of each.
    pub steps: u32,
}

impl Fingerprint {
    /// Covers the task's id and parameters, and what it observes, pays and trips on in short
    /// `f64` runs, coarsely rounded. It survives a faster kernel.
    pub fn of_task(task: &Task) -> Result<Self> {
        let mut hasher = Hasher::default();
        hasher.text(&task.id());
        hasher.settings(task);
        for stretch in 0..STRETCHES {
            hasher.open_loop(task, stretch)?;
        }
        Ok(hasher.finish())
    }

    /// Covers the task's fingerprint, the controller's `settings` (those of any controller that it
    /// uses too), and the exact bits of a short run under it. It must have `probe.lanes` lanes.
    pub fn of_controller(
        task: &Task,
        settings: &Json,
        controller: &mut dyn Controller,
        probe: Probe,
    ) -> Result<Self> {
        let (mut hasher, mut steps) = (Hasher::default(), 0);
        hasher.text(&Self::of_task(task)?.0);
        hasher.json(settings);
        Rollout::new(task, &SeedSet::Validation.first(probe.lanes))?.watch(
            controller,
            &mut |step| {
                let values = [step.actions, &step.step.observations, &step.step.rewards];
                values.into_iter().flatten().for_each(|x| hasher.0.update(x.to_le_bytes()));
                steps += 1;
                Ok(if steps < probe.steps {
                    ControlFlow::Continue(())
                } else {
                    ControlFlow::Break(())
                })
            },
        )?;
        Ok(hasher.finish())
    }

    /// Covers the task's fingerprint and a control law, but not the plant's last bits: what
    /// a residual policy depends on. `policy` has one lane, and answers fixed observations.
    pub fn of_law(task: &Task, settings: &Json, policy: &mut dyn tg_core::Policy) -> Result<Self> {
        let mut hasher = Hasher::default();
        hasher.text(&Self::of_task(task)?.0);
        hasher.json(settings);
        let mut action = vec![0.0; task.layout().actions.len()];
        for stretch in 0..STRETCHES {
            let mut sums = vec![0.0; action.len()];
            policy.reset(0);
            open_loop(task, stretch, &mut |observation, _| {
                let mut seen: Vec<f32> = observation.iter().map(|&x| coarse(x) as f32).collect();
                seen.resize(task.observations().len(), 0.0);
                if seen.iter().all(|x| x.is_finite()) {
                    policy.act(&seen, &mut action)?;
                    sums.iter_mut().zip(&action).for_each(|(sum, &a)| *sum += f64::from(a));
                }
                Ok(())
            })?;
            // Few and coarse figures, since single precision leaves each with few good bits.
            sums.iter()
                .for_each(|sum| hasher.0.update(((sum / LAW_STEP).round() as i64).to_le_bytes()));
        }
        Ok(hasher.finish())
    }

    pub(crate) fn of_text(text: &str) -> Self {
        let mut hasher = Hasher::default();
        hasher.text(text);
        hasher.finish()
    }

    /// Its digits.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

#[derive(Default)]
struct Hasher(Sha256);

impl Hasher {
    fn text(&mut self, text: &str) {
        self.0.update((text.len() as u64).to_le_bytes());
        self.0.update(text);
    }

    fn json(&mut self, value: &Json) {
        self.text(&canonical(value).to_string());
    }

    /// Everything that the task was set up with, which its open-loop probe may not show.
    fn settings(&mut self, task: &Task) {
        self.json(&json!(task.params()));
        self.json(&json!(task.scenario()));
    }

    fn open_loop(&mut self, task: &Task, stretch: u32) -> Result<()> {
        open_loop(task, stretch, &mut |observation, verdict| {
            observation.iter().chain(verdict).for_each(|&x| self.0.update(coarse(x).to_le_bytes()));
            Ok(())
        })
    }

    fn finish(self) -> Fingerprint {
        Fingerprint(self.0.finalize().iter().map(|byte| format!("{byte:02x}")).collect())
    }
}

/// JSON in which neither the order of declaration shows, nor any option that is left unset.
fn canonical(value: &Json) -> Json {
    let Json::Object(entries) = value else { return value.clone() };
    let mut entries: serde_json::Map<_, _> =
        entries.iter().map(|(key, value)| (key.clone(), canonical(value))).collect();
    entries.retain(|_, value| !value.is_null() && *value != json!({}));
    entries.sort_keys();
    entries.into()
}

/// Is shown an observation, and the reward and margins that came with it.
type Witness<'a> = &'a mut dyn FnMut(&[f64], &[f64]) -> Result<()>;

/// Runs one stretch from a reset, under seeded noise and actions that are wider in later ones.
fn open_loop(task: &Task, stretch: u32, witness: Witness) -> Result<()> {
    let (layout, mut stream) = (task.layout(), Stream::new(stretch.into()));
    let mut plant = Exact::new(task, stretch.into());
    witness(plant.observation(), &[])?;
    let latest = task.terms().steps.saturating_sub(STRETCH_STEPS);
    plant.set("time", (latest * stretch / (STRETCHES - 1)).into())?;
    let reach = f64::from(stretch + 1) / f64::from(STRETCHES);
    for _ in 0..STRETCH_STEPS {
        let action: Vec<f64> =
            layout.actions.iter().map(|_| stream.between(-reach, reach)).collect();
        // Not true normals, whose last bits follow the single-precision kernels.
        let mut draw =
            |role| if role == Role::Uniform { stream.uniform() } else { stream.between(-2.0, 2.0) };
        let noise: Vec<f64> = layout.noise.iter().map(|field| draw(field.role)).collect();
        let mut verdict = plant.step_with_noise(&action, &noise)?;
        verdict.margins.push(verdict.reward);
        witness(plant.observation(), &verdict.margins)?;
        if verdict.ending.is_some() {
            break;
        }
    }
    Ok(())
}

/// `value`, rounded to [`KEPT_BITS`].
fn coarse(value: f64) -> f64 {
    const DROPPED: u32 = f64::MANTISSA_DIGITS - KEPT_BITS;
    if !value.is_finite() {
        return f64::INFINITY;
    }
    // A small difference of large terms has few good bits, so the steps get no finer than this.
    let value = (value / FINEST_STEP).round() * FINEST_STEP + 0.0;
    f64::from_bits((value.to_bits() + (1 << (DROPPED - 1))) >> DROPPED << DROPPED)
}
