import copy
import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, SyncVectorEnv
from gymnasium.wrappers.vector import NormalizeObservation, RecordEpisodeStatistics
from helpers import SCENARIO, TRIPPING, actions_for, assert_same, make, make_vec

import target_gym_rs as tg


def check_against_sync(name, mode, rng, steps=25, **options):
    seeds = [11, 5, 2**63]
    ours = make_vec(name, 3, autoreset_mode=mode, **options)
    theirs = SyncVectorEnv([lambda: make(name, **options)] * 3, autoreset_mode=mode)
    assert ours.observation_space == theirs.observation_space
    assert ours.action_space == theirs.action_space
    assert_same(ours.reset(seed=seeds), theirs.reset(seed=seeds))
    flags = []
    for _ in range(steps):
        actions = actions_for(ours, rng)
        observations, rewards, terminated, truncated, info = ours.step(actions)
        step = (observations, rewards.astype(np.float64), terminated, truncated, info)
        assert_same(step, theirs.step(actions))
        flags.append((terminated, truncated))
        if mode is AutoresetMode.DISABLED and (ended := terminated | truncated).any():
            assert_same(*[env.reset(options={"reset_mask": ended}) for env in (ours, theirs)])
    return np.array(flags)


@pytest.mark.parametrize("mode", AutoresetMode)
def test_it_equals_sync_vector_env(name, mode, rng):
    assert check_against_sync(name, mode, rng, params={"max_steps_in_episode": 7}).any()


@pytest.mark.parametrize("mode", AutoresetMode)
def test_it_equals_sync_vector_env_through_trips_and_with_every_option(mode, rng):
    options = {"dict_observations": True, "scale_observations": True, "residual": 2.0}
    flags = check_against_sync("cstr", mode, rng, 60, params=TRIPPING, scenario=SCENARIO, **options)
    lanes_tripped = flags[:, 0].sum(axis=1)
    assert ((lanes_tripped > 0) & (lanes_tripped < 3)).any()


def test_make_vec_gives_the_native_batch():
    envs = make_vec("cstr", 4, max_episode_steps=3)
    assert type(envs) is tg.TargetVectorEnv
    assert (envs.num_envs, envs.task.steps, envs.render_mode) == (4, 3, None)
    assert envs.single_action_space == make("cstr").action_space
    assert envs.single_observation_space == make("cstr").observation_space
    assert gymnasium.make_vec(envs.spec).task == envs.task
    envs.close()
    envs.close()
    for count in (0, -1, 2**30):
        with pytest.raises(ValueError, match=f"not {count}"):
            tg.TargetVectorEnv("cstr", count)


def test_the_autoreset_mode_is_each_instances_own():
    SyncVectorEnv([lambda: make("cstr")], autoreset_mode=AutoresetMode.DISABLED)
    assert "autoreset_mode" not in make("cstr").metadata
    default, same = make_vec("cstr", 2), make_vec("cstr", 2, autoreset_mode="SameStep")
    assert default.metadata["autoreset_mode"] is AutoresetMode.NEXT_STEP
    assert same.metadata["autoreset_mode"] is AutoresetMode.SAME_STEP
    with pytest.raises(ValueError, match="sometimes"):
        make_vec("cstr", 2, autoreset_mode="sometimes")


def test_one_seed_gives_independent_lanes_and_lane_0_is_the_single_environment():
    envs = make_vec("cstr", 8)
    starts = np.concatenate([envs.reset(seed=seed)[0] for seed in (0, 1, None)])
    assert len(np.unique(starts, axis=0)) == 24
    assert_same(starts[0], make("cstr").reset(seed=0)[0])
    assert len(np.unique(make_vec("cstr", 8).reset()[0], axis=0)) == 8
    with pytest.raises(ValueError, match="expected 8 values for the seeds, got 2"):
        envs.reset(seed=[1, 2])


def test_results_depend_on_neither_threads_nor_batch_size(rng):
    actions = rng.uniform(-1, 1, (12, 700, 1))

    def run(lanes, threads):
        envs = make_vec("cstr", lanes, threads=threads, scenario=SCENARIO, max_episode_steps=5)
        envs.reset(seed=0)
        return np.array([envs.step(each[:lanes])[0][:3] for each in actions])

    assert_same(run(700, 2), run(700, 1))
    assert_same(run(700, 2), run(3, 1))


def test_any_layout_of_the_same_numbers_is_the_same_action(rng):
    envs = make_vec("four_tank", 5)
    actions = actions_for(envs, rng)
    frozen = actions.copy()
    frozen.flags.writeable = False
    unaligned = np.frombuffer(b"\0" + actions.tobytes(), np.float32, offset=1).reshape(5, 2)
    layouts = [
        actions.tolist(),
        actions.astype(np.float64),
        actions.astype(">f4"),
        np.asfortranarray(actions),
        np.asfortranarray(actions, np.float64),
        np.repeat(actions, 2, axis=1)[:, ::2],
        actions[::-1].copy()[::-1],
        frozen,
        unaligned,
    ]
    envs.reset(seed=0)
    expected = envs.step(actions)
    for layout in layouts:
        envs.reset(seed=0)
        assert_same(envs.step(layout), expected)


@pytest.mark.parametrize(
    ("actions", "cause"),
    [
        ([[0, 0], [0, 0], [0, np.nan]], "lane 2 is not finite"),
        ([[0, 0], [0], [0, 0]], r"lane 1 must have shape \(2,\)"),
        (np.zeros(2, np.float32), r"shape \(3, 2\), not \(2,\)"),
        (np.zeros((1, 2), np.float32), r"not \(1, 2\)"),
        (np.zeros((2, 3), np.float32), r"not \(2, 3\)"),
    ],
)
def test_bad_actions_are_refused_before_any_lane_changes(actions, cause):
    envs = make_vec("four_tank", 3)
    envs.reset(seed=0)
    before = envs.get_state()
    with pytest.raises(ValueError, match=cause):
        envs.step(actions)
    assert_same(envs.get_state(), before)


def test_stepping_an_ended_lane_raises_when_autoreset_is_disabled():
    envs = make_vec("cstr", 2, autoreset_mode="Disabled", max_episode_steps=1)
    with pytest.raises(ResetNeeded):
        envs.step(np.zeros((2, 1)))
    envs.reset(seed=0)
    envs.step(np.zeros((2, 1)))
    envs.reset(options={"reset_mask": np.array([True, False])})
    with pytest.raises(ResetNeeded, match="lane 1"):
        envs.step(np.zeros((2, 1)))


def test_a_reset_mask_leaves_other_lanes_and_the_options_alone():
    envs = make_vec("cstr", 3)
    envs.reset(seed=0)
    before, options = envs.step(np.ones((3, 1)))[0], {"reset_mask": np.array([False, True, False])}
    after, _ = envs.reset(options=options)
    assert (after != before).any(axis=1).tolist() == options["reset_mask"].tolist()
    for mask in (np.zeros(3, bool), np.ones(2, bool), np.ones(3, int), [True] * 3):
        with pytest.raises((TypeError, ValueError), match="a mask must"):
            envs.reset(options={"reset_mask": mask})
    with pytest.warns(UserWarning, match="reset_masks"):
        envs.reset(options={"reset_masks": None})


def test_arrays_are_reused_only_on_request():
    for reuse in (False, True):
        envs = make_vec("cstr", 2, copy=not reuse)
        envs.reset(seed=0)
        first, second = (envs.step(np.zeros((2, 1)))[:4] for _ in range(2))
        assert list(map(np.shares_memory, first, second)) == [reuse] * 4


def test_stock_wrappers_work():
    envs = RecordEpisodeStatistics(NormalizeObservation(make_vec("cstr", 2, max_episode_steps=4)))
    envs.reset(seed=0)
    steps = [envs.step(np.zeros((2, 1))) for _ in range(9)]
    episode = steps[-1][4]["episode"]
    assert episode["l"].tolist() == [4, 4]
    np.testing.assert_allclose(episode["r"], sum(step[1] for step in steps[5:]), rtol=1e-6)


def test_states_are_set_in_all_chosen_lanes_or_in_none():
    envs = make_vec("cstr", 3)
    envs.reset(seed=0)
    before = envs.get_state()
    for state, cause in [({"T": [320, 321, np.inf]}, "lane 2"), ({"T": 320}, r"shape \(3,\)")]:
        with pytest.raises(ValueError, match=cause):
            envs.set_state(state)
    assert_same(envs.get_state(), before)
    observations = envs.set_state({"T": [320, 321, 322]}, np.array([True, False, True]))
    assert observations[:, 1].tolist() == [320, before["T"][1], 322]


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda envs: pickle.loads(pickle.dumps(envs))])
@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
def test_a_copy_made_at_any_step_has_the_same_future(clone, mode, rng):
    options = {"scenario": SCENARIO, "residual": 0.5, "max_episode_steps": 3}
    envs = make_vec("cstr", 20, autoreset_mode=mode, **options)
    envs.reset(seed=0)
    twins = []
    for _ in range(9):
        twins.append(clone(envs))
        actions = actions_for(envs, rng)
        expected = envs.step(actions)
        for twin in twins:
            assert_same(twin.step(actions), expected)


@pytest.mark.parametrize("keep", [lambda reasons: reasons, lambda reasons: reasons[:]])
def test_reasons_that_are_kept_never_change_and_new_ones_are_clean(keep):
    envs, kept = make_vec("cstr", 8, max_episode_steps=8, autoreset_mode="SameStep"), {}
    envs.reset(seed=0)
    envs.unwrapped.set_state({"time": 7 - np.arange(8)})
    for step in range(32):
        reasons = envs.step(np.zeros((8, 1)))[4]["final_info"]["reason"]
        expected = ["time_limit" if lane == step % 8 else None for lane in range(8)]
        assert reasons.tolist() == expected
        if step % 5 < 3:
            kept[step] = (keep(reasons), expected)
    assert all(reasons.tolist() == expected for reasons, expected in kept.values())
