//! Group rollouts and their advantages.

use tg_core::{Controller, Error, Result, assert_near};
use tg_eval::{Group, Grouping, Normalise, unwatched};

use crate::{Failing, assert_refused, disk_error, proportional, toy};

fn advantages(
    grouping: Grouping,
    policy: &mut dyn Controller,
    lanes: usize,
) -> Result<Vec<Option<f64>>> {
    let group = Group::run(&toy::calm(), 3, grouping, policy, lanes, &mut unwatched)?;
    Ok(group.members.iter().map(|member| member.advantage).collect())
}

#[test]
fn the_rollouts_share_their_noise_so_one_policy_gives_zeros() {
    for normalise in [Normalise::Mean, Normalise::MeanAndStd] {
        let grouping = Grouping { normalise, ..Grouping::of(7) };
        let group =
            Group::run(&toy::task(), 3, grouping, &mut proportional(0.3), 3, &mut unwatched);
        let advantages: Vec<_> = group.unwrap().members.iter().map(|m| m.advantage).collect();
        assert_eq!(advantages, [Some(0.0); 7]);
    }
}

#[test]
fn a_policy_fault_stays_in_the_group_and_a_system_fault_leaves_it() {
    // An idle episode earns 17.5. The second of four fails.
    let faulty = || Failing::new(|n| n == 21, || Error::Policy("no".into()));
    let plain = advantages(Grouping::of(4), &mut faulty(), 1).unwrap();
    assert_eq!(plain, [4.375, -13.125, 4.375, 4.375].map(Some));
    let grouping = Grouping { normalise: Normalise::MeanAndStd, ..Grouping::of(4) };
    let scaled = advantages(grouping, &mut faulty(), 1).unwrap();
    assert_near!(scaled[0].unwrap(), 1.0 / 3f64.sqrt(), 1e-12);
    assert_near!(scaled[1].unwrap(), -(3f64.sqrt()), 1e-12);

    let lost = || Failing::new(|n| n == 21, disk_error);
    let kept = advantages(Grouping::of(4), &mut lost(), 1).unwrap();
    assert_eq!(kept, [Some(0.0), None, Some(0.0), Some(0.0)]);
    let strict = Grouping { min_usable: 4, ..Grouping::of(4) };
    assert_refused(advantages(strict, &mut lost(), 1), "3 of the 4 rollouts");
}

#[test]
fn a_group_needs_two_rollouts_of_one_seed() {
    assert_refused(advantages(Grouping::of(1), &mut proportional(0.3), 1), "a group needs");
    let trials = crate::run(&toy::task(), &[1, 2], &mut proportional(0.3), 2);
    assert_refused(Group::new(trials.episodes, Grouping::of(2)), "one seed");
}
