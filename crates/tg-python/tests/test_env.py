import copy
import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env
from helpers import SCENARIO, TRIPPING, actions_for, assert_same, make

import target_gym_rs as tg

IDLE = np.zeros(1, np.float32)
UNBOUNDED = "ignore:.*Box observation space m..imum value is -?infinity"


def test_every_task_is_registered_with_its_scored_defaults():
    ids = [id for id in gymnasium.registry if id.startswith("TargetGym/")]
    assert len(ids) == 21
    for id in ids:
        assert gymnasium.make(id).unwrapped.task == tg.task(id)


@pytest.mark.filterwarnings("error", UNBOUNDED)
def test_check_env(name):
    check_env(make(name, render_mode="rgb_array"))


@pytest.mark.filterwarnings(UNBOUNDED)
def test_check_env_with_every_option():
    options = {"dict_observations": True, "scale_observations": True, "residual": 0.2}
    check_env(make("cstr", scenario=SCENARIO, **options), skip_render_check=True)


def test_a_step_gives_plain_types_and_new_arrays():
    env = make("cstr", max_episode_steps=2)
    first, _ = env.reset(seed=0)
    kept = first.copy()
    observation, reward, terminated, truncated, info = env.step(IDLE)
    assert observation.dtype == np.float32
    assert [type(x) for x in (reward, terminated, truncated, info)] == [float, bool, bool, dict]
    assert not np.shares_memory(observation, env.step(IDLE)[0])
    assert_same(first, kept)


def test_unseeded_resets_continue_the_stream_and_unseeded_environments_differ():
    def starts(seed):
        env = make("cstr")
        return [env.reset(seed=each)[0].tobytes() for each in (seed, None, None)]

    assert starts(3) == starts(3)
    assert len(set(starts(3))) == 3
    assert starts(None) != starts(None)


def test_all_64_bits_of_a_seed_count():
    env = make("cstr")
    seeds = [1, 1 + 2**32, 1 + 2**63, 2**64 - 1]
    assert len({env.reset(seed=seed)[0].tobytes() for seed in seeds}) == len(seeds)
    assert env.np_random_seed == seeds[-1]
    assert_same(env.reset(seed=np.int64(1)), env.reset(seed=1))
    for seed in (-1, 2**64):
        with pytest.raises(ValueError, match="a seed must be from 0"):
            env.reset(seed=seed)


def test_an_episode_is_as_many_calls_as_its_limit(name):
    env, pid = make(name), tg.controller(name)
    observation, _ = env.reset(seed=0)
    for _ in range(env.task.steps - 1):
        observation, _, terminated, truncated, info = env.step(pid(observation))
        assert (terminated, truncated, info) == (False, False, {})
    assert env.step(pid(observation))[2:] == (False, True, {"reason": "time_limit"})


def test_the_reactor_counts_control_steps():
    assert tg.task("reactor").steps == 864


def test_stepping_outside_an_episode_raises():
    env = make("cstr", params=TRIPPING)
    with pytest.raises(ResetNeeded, match="call reset first"):
        env.step(IDLE)
    env.reset(seed=0)
    while not (step := env.step([1.0]))[2]:
        pass
    assert step[4] == {"reason": "thermal_runaway"}
    with pytest.raises(ResetNeeded, match="has ended"):
        env.step(IDLE)


@pytest.mark.parametrize(
    ("action", "error", "cause"),
    [
        ([np.nan, 0], ValueError, "not finite"),
        (np.float32([0, np.inf]), ValueError, "not finite"),
        (0.5, ValueError, r"shape \(2,\), not \(\)"),
        ([0.5], ValueError, r"shape \(2,\), not \(1,\)"),
        (np.zeros((1, 2), np.float32), ValueError, r"shape \(2,\), not \(1, 2\)"),
        (None, TypeError, "real numbers"),
        (["0", "1"], TypeError, "real numbers"),
        ([1j, 0], TypeError, "real numbers"),
    ],
)
def test_a_bad_action_is_refused_and_changes_nothing(action, error, cause):
    env = make("four_tank", residual=0.5)
    env.reset(seed=0)
    twin = copy.deepcopy(env)
    with pytest.raises(error, match=cause):
        env.step(action)
    assert_same(env.step([0, 0]), twin.step([0, 0]))


def test_every_channel_is_clipped(name):
    env = make(name)
    for sign in (-1.0, 1.0):
        steps = []
        for size in (1.0, 1e300):
            env.reset(seed=0)
            steps.append(env.step(np.full(env.action_space.shape, sign * size)))
        assert_same(*steps)


def test_a_state_that_stops_being_finite_terminates_with_finite_outputs():
    env = make("cstr")
    env.reset(seed=0)
    env.set_state({"C_a": 3e38})
    observation, reward, terminated, _, info = env.step(IDLE)
    assert (reward, terminated, info) == (0.0, True, {"reason": "state_not_finite"})
    assert np.isfinite(observation).all()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"params": {"Ua": 1}}, "unknown parameter `Ua`; the nearest is `UA`"),
        ({"params": {"V": -1}}, "`V`"),
        ({"params": {"q": float("nan")}}, "`q`"),
        ({"params": {"q": "fast"}}, "q: expected a number"),
        ({"params": {"delta_t": 0}}, "`delta_t`"),
        ({"params": {"target_CA_range": (0.9, 0.8)}}, "`target_CA_range`"),
        ({"scenario": {"randomize": {"UA": {"uniform": [6e4, 4e4]}}}}, "UA"),
        ({"scenario": {"randomize": {"V": {"uniform": [-1, 100]}}}}, "V"),
        ({"scenario": {"sensor": {}}}, "unknown field `sensor`"),
        ({"residual": -0.1}, "bound must be 0 to 2"),
        ({"render_mode": "ansi"}, "render_mode must be"),
    ],
)
def test_bad_options_are_refused_at_construction(options, cause):
    with pytest.raises(ValueError, match=cause):
        tg.TargetEnv("cstr", **options)


def test_unknown_names_are_refused():
    with pytest.raises(ValueError, match="the nearest is `cstr`"):
        tg.task("csrt")
    with pytest.raises(OSError, match=r"missing\.toml"):
        tg.task("cstr", scenario="missing.toml")
    with pytest.raises(TypeError, match="'param'"):
        make("cstr", param={})


def test_a_scenario_file_is_the_same_as_its_tables(tmp_path):
    (tmp_path / "s.toml").write_text(
        "steps = 7\n[params]\nq = 102\n[sensors.temperature]\nnoise = 0.5\n"
    )
    tables = {
        "steps": 7,
        "params": {"q": np.float32(102)},
        "sensors": {"temperature": {"noise": 0.5}},
    }
    from_file = tg.task("cstr", scenario=tmp_path / "s.toml")
    assert from_file == tg.task("cstr", scenario=tables) != tg.task("cstr")
    assert (from_file.steps, from_file.params["q"]) == (7, 102)
    assert tg.task("cstr", {"q": 99}, tables).params["q"] == 99


def test_changed_parameters_reach_observations_and_rewards():
    def first_step(**params):
        env = make("cstr", params=params)
        env.reset(seed=0)
        return env.step(IDLE)

    names = [field["name"] for field in tg.task("cstr").observations]
    target = first_step(target_CA_range=np.array([0.86, 0.86]))[0][
        names.index("target_concentration")
    ]
    assert target == np.float32(0.86)
    coarse, nominal = first_step(precision_floor=0.01), first_step()
    assert_same(coarse[0], nominal[0])
    assert coarse[1] > nominal[1]


def test_randomisation_of_zero_width_changes_nothing():
    envs = make("cstr"), make("cstr", scenario={"randomize": {"q": {"uniform": [100, 100]}}})
    assert_same(*[(env.reset(seed=1), env.step(IDLE), env.reset()) for env in envs])


def test_setpoints_and_initial_states_are_the_users():
    scenario = {
        "initial_state": {"T": 322.0},
        "setpoints": {"concentration": {"ramps": [[0, 0.87]]}},
    }
    env = make("cstr", scenario=scenario, dict_observations=True)
    observation, _ = env.reset(seed=0)
    assert observation["temperature"] == 322
    assert observation["target_concentration"] == np.float32(0.87)


def test_a_dictionary_holds_the_flat_observation_by_name():
    flat = make("cstr", scenario=SCENARIO)
    named = make("cstr", scenario=SCENARIO, dict_observations=True)
    observation, _ = named.reset(seed=0)
    assert observation in named.observation_space
    assert list(observation) == [field["name"] for field in flat.task.observations]
    assert np.hstack(list(observation.values())).tolist() == flat.reset(seed=0)[0].tolist()
    candidates = SCENARIO["randomize"]["UA"]["candidates"]
    assert named.episode_task().params["UA"] == candidates[list(observation.values())[-1]]


def test_fields_have_names_and_units_and_scale_by_their_ranges():
    fields = tg.task("cstr").observations
    assert (fields[1]["name"], fields[1]["unit"]) == ("temperature", "K")
    low, high = np.array([field["range"] for field in fields]).T
    scaled = make("cstr", scale_observations=True).reset(seed=0)[0]
    plain = make("cstr").reset(seed=0)[0]
    np.testing.assert_allclose(low + (scaled + 1) / 2 * (high - low), plain, rtol=1e-6)


def test_a_residual_of_zero_is_the_pid():
    plain, residual, pid = make("cstr"), make("cstr", residual=0.3), tg.controller("cstr")
    observation, _ = plain.reset(seed=0)
    residual.reset(seed=0)
    for _ in range(20):
        observation = plain.step(pid(observation))[0]
        assert_same(residual.step(IDLE)[0], observation)


def test_setting_a_state_goes_back_to_it(name, rng):
    env = make(name)
    env.reset(seed=0)
    observation = env.step(actions_for(env, rng))[0]
    state, action = env.get_state(), actions_for(env, rng)
    expected = env.step(action)
    assert_same(env.set_state(state), observation)
    assert_same(env.step(action), expected)


def test_a_bad_state_is_refused_and_changes_nothing():
    env = make("cstr")
    env.reset(seed=0)
    before = env.get_state()
    for state, cause in [({"Ca": 1}, "nearest is `C_a`"), ({"C_a": 1, "T": np.nan}, "`T`")]:
        with pytest.raises(ValueError, match=cause):
            env.set_state(state)
    assert env.get_state() == before


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_has_the_same_future(clone, rng):
    env = make("cstr", params={"q": 101}, scenario=SCENARIO, residual=0.1)
    assert_same(clone(env).reset(seed=5), env.reset(seed=5))
    for _ in range(5):
        env.step(actions_for(env, rng))
    twin = clone(env)
    for _ in range(2):
        for action in [actions_for(env, rng) for _ in range(5)]:
            assert_same(twin.step(action), env.step(action))
        assert_same(twin.reset(), env.reset())
    assert twin.np_random.random() == env.np_random.random()


def test_every_task_pickles(name):
    for task in (tg.task(name), tg.task(name, {"max_steps_in_episode": 9})):
        assert pickle.loads(pickle.dumps(task)) == task


def test_the_jacobian_predicts_a_small_change():
    env = make("four_tank")
    env.reset(seed=0)
    slopes, state = env.jacobian([0.1, 0.2]), env.get_state()
    assert slopes["state"]["state"].shape == (len(state), len(state))
    steps = []
    for change in (-0.05, 0.05):
        env.set_state(state)
        steps.append(env.step([0.1, 0.2 + change]))
    measured = (steps[1][0] - steps[0][0]) / 0.1
    assert np.abs(measured).max() > 1e-4
    np.testing.assert_allclose(slopes["observation"]["action"][:, 1], measured, 1e-2, 1e-6)
    reward = (steps[1][1] - steps[0][1]) / 0.1
    assert slopes["reward"]["action"][1] == pytest.approx(reward, rel=0.02)
