use tg_core::{
    Autoreset, Batch, Buffers, Options, Outcome, Policy, Result, Rollout, WrappedBatch,
    WrappedPolicy, Wrappers,
};

use crate::assert_refused;
use crate::plant::cart;

/// A base controller whose speed is an eighth of the steps it has taken in its episode.
struct Ramp(f32);

impl Policy for Ramp {
    fn reset(&mut self, _: usize) {
        self.0 = 0.0;
    }
    fn act(&mut self, observations: &[f32], actions: &mut [f32]) -> Result<()> {
        assert!(observations[0] >= 0.0, "it sees unscaled observations");
        actions.copy_from_slice(&[self.0 / 8.0, 0.0]);
        self.0 += 1.0;
        Ok(())
    }
}

fn wrappers() -> Wrappers {
    Wrappers::new(&cart()).scaled().residual(Ramp(0.0), 0.25).unwrap()
}

#[test]
fn a_wrapped_batch_scales_corrects_and_restarts_its_base() {
    let scaled = |position: f32| (position - 10.0) * 0.05;
    for autoreset in [Autoreset::NextStep, Autoreset::SameStep] {
        let batch =
            Batch::with_options(&cart(), 1, Options { autoreset, ..Options::default() }).unwrap();
        let mut out = Buffers::new(&batch);
        let mut wrapped = WrappedBatch::new(batch, wrappers()).unwrap();
        wrapped.reset(0, &mut out.observations).unwrap();
        for _ in 0..2 {
            assert_eq!(out.observations[0], scaled(0.0));
            assert_refused(wrapped.step(&[f32::NAN, 0.0], out.output()), "not finite");
            let mut position = 0.0;
            for taken in 0..13 {
                wrapped.step(&[7.0, 0.0], out.output()).unwrap();
                position += f32::min(taken as f32 / 8.0 + 0.25, 1.0);
                let reset_already = out.terminated[0] && autoreset == Autoreset::SameStep;
                let last = if reset_already { &out.final_observations } else { &out.observations };
                assert_eq!((last[0], out.terminated[0]), (scaled(position), taken == 12));
            }
            if autoreset == Autoreset::NextStep {
                wrapped.step(&[0.0; 2], out.output()).unwrap();
            }
        }
    }
}

#[test]
fn a_wrapped_policy_that_adds_nothing_is_its_base_and_its_faults_stay_faults() {
    let run = |policy: &mut dyn tg_core::Controller| {
        Rollout::new(&cart(), &[4]).unwrap().run(policy).unwrap()
    };
    let constant = |value: f32| {
        WrappedPolicy::new(move |_: &[f32], actions: &mut [f32]| actions.fill(value), wrappers())
    };
    assert_eq!(run(&mut constant(0.0)), run(&mut Ramp(0.0)));
    assert!(matches!(run(&mut constant(f32::INFINITY))[0].outcome, Outcome::PolicyFault(_)));
}
