import copy
import json
import pickle

import numpy as np
import pytest
from helpers import SCENARIO, assert_same, make, make_vec

import target_gym_rs as tg

PID = {"against": ["pid"]}
# Under other parameters the baselines run afresh, so no test waits for a record.
SHORT = tg.task("cstr", {"max_steps_in_episode": 30})
BASELINES = ["pid", "causal-mpc", "mpc"]


def idle(observations):
    return np.zeros((len(observations), 1))


class PidInPython:
    def __init__(self, task, lanes):
        self.pid = tg.controller(task, num_envs=lanes)
        self.reset = self.pid.reset

    def __call__(self, observations):
        return self.pid(observations)


def episode_return(env, controller, seed):
    observation, _ = env.reset(seed=seed)
    controller.reset()
    total, ended = 0.0, False
    while not ended:
        observation, reward, *flags, _ = env.step(controller(observation, env))
        total, ended = total + reward, any(flags)
    return total


@pytest.mark.parametrize("baseline", BASELINES)
def test_a_controller_in_a_loop_earns_its_scored_returns(baseline):
    env, controller = tg.TargetEnv(SHORT), tg.controller(SHORT, baseline)
    by_hand = [episode_return(env, controller, seed) for seed in tg.episode_seeds(2)]
    score = tg.score(SHORT, baseline, episodes=2, against=[baseline])
    assert by_hand == pytest.approx(score.returns.tolist(), rel=1e-6)
    assert score.against(baseline)["difference"] == {"value": 0, "low": 0, "high": 0}
    assert (controller.health is None) == (baseline == "pid")


@pytest.mark.parametrize("baseline", BASELINES)
def test_a_batched_controller_resets_per_lane_and_pickles_with_its_memory(baseline):
    envs, batched = make_vec("cstr", 2), tg.controller("cstr", baseline, num_envs=2)
    first, _ = envs.reset(seed=[4, 4])
    first_action, observations = batched(first, envs), first
    for _ in range(3):
        observations = envs.step(batched(observations, envs))[0]
    twins = [pickle.loads(pickle.dumps(batched)), copy.deepcopy(batched)]
    expected = batched(observations, envs)
    for twin in twins:
        assert_same(twin(observations, envs), expected)
    mask = np.array([True, False])
    observations, _ = envs.reset(seed=[4, 4], options={"reset_mask": mask})
    batched.reset(mask)
    actions = batched(observations, envs)
    assert_same(actions[0], first_action[0])
    assert_same(actions[1], twins[0](observations, envs)[1])


def test_controllers_refuse_what_they_cannot_use():
    observation, _ = make("cstr").reset(seed=0)
    refusals = {
        "reads the true state": lambda: tg.controller("cstr", "mpc")(observation),
        "cannot run `hvac`": lambda: tg.controller("cstr", "mpc")(observation, make("hvac")),
        "the nearest is `pid`": lambda: tg.controller("cstr", "PID"),
        "not finite": lambda: tg.controller("cstr")(observation * np.nan),
        r"shape \(2, 3\)": lambda: tg.controller("cstr", num_envs=2)(observation),
        "gains go with `pid`": lambda: tg.controller("cstr", "mpc", gains={}),
        "unknown parameter": lambda: tg.controller("cstr", gains={"no_such_gain": 1}),
    }
    for cause, call in refusals.items():
        with pytest.raises(ValueError, match=cause):
            call()


def test_tuned_gains_improve_on_their_start_and_can_be_scored():
    tuned = tg.tune(SHORT, episodes=4, candidates=60)
    assert tuned["after"]["objective"] > tuned["before"]["objective"]
    custom = pickle.loads(pickle.dumps(tg.controller(SHORT, gains=tuned["gains"])))
    score = tg.score(SHORT, custom, episodes=4, seed_set="tuning", **PID)
    assert score.to_dict()["controller"] == "custom-pid"
    assert score.returns.mean() == pytest.approx(tuned["after"]["mean_return"])


@pytest.mark.parametrize("batch_size", [1, 3, 8])
def test_a_stateful_policy_is_reset_and_meets_the_baselines_episodes(batch_size):
    task = tg.task(SHORT, scenario=SCENARIO)
    score = tg.score(task, PidInPython(task, batch_size), episodes=8, batch_size=batch_size, **PID)
    assert score.returns.tolist() == score.against("pid")["returns"]
    assert score.against("pid")["source"] == "fresh"


def test_a_score_prints_converts_and_pickles():
    score = tg.score(SHORT, idle, name="idle", **PID)
    data = json.loads(json.dumps(score.to_dict()))
    assert data["episodes"] == len(score.returns) == 32
    assert score.reward_per_step == pytest.approx(score.returns.mean() / 30)
    assert data["iqm"]["low"] < data["iqm"]["value"] < data["iqm"]["high"]
    assert {"iae", "overshoot", "settling_time"} <= set(data["tracking"][0])
    assert {"trip_rate", "travel"} <= set(data)
    assert score.against("pid")["difference"]["high"] < 0
    for text in (str(score), tg.table([score])):
        assert f"{score.reward_per_step:.3f}" in text
        assert "pid" in text
    assert pickle.loads(pickle.dumps(score)) == score
    with pytest.raises(KeyError, match="`mpc` is not asked for"):
        score.against("mpc")


def test_a_policy_is_scored_with_the_options_it_was_trained_with():
    options = {"dict_observations": True, "scale_observations": True, "residual": 0.1}
    seen = []

    def policy(observations):
        seen.append(observations["temperature"][0])
        return 0 * observations["temperature"]

    score = tg.score(SHORT, policy, episodes=2, **options, **PID)
    assert score.against("pid")["difference"]["value"] == 0
    assert_same(
        seen[0], make("cstr", **options).reset(seed=tg.episode_seeds()[0])[0]["temperature"]
    )


def test_an_exception_is_a_policy_fault_whose_traceback_is_shown_once(capsys):
    def broken_policy(observations):
        return 1 / 0

    score = tg.score(SHORT, broken_policy, episodes=4, batch_size=2, **PID)
    assert score.returns.tolist() == [0] * 4
    assert score.policy_faults == {"ZeroDivisionError: division by zero": 4}
    assert "ZeroDivisionError" in str(score)
    assert capsys.readouterr().err.count("in broken_policy") == 1


def test_a_misshapen_action_faults_every_episode_and_a_nan_its_own(capsys):
    flat = tg.score(SHORT, lambda observations: np.zeros(4), episodes=4, **PID)
    assert sum(flat.policy_faults.values()) == 4
    assert "must have shape (4, 1), not (4,)" in capsys.readouterr().err
    one_lost = tg.score(SHORT, lambda observations: [[0], [np.nan], [0]], episodes=3, **PID)
    assert (one_lost.returns > 0).tolist() == [True, False, True]


@pytest.mark.parametrize("signal", [KeyboardInterrupt, SystemExit])
def test_an_interruption_is_no_policy_fault(signal):
    def policy(observations):
        raise signal

    with pytest.raises(signal):
        tg.score(SHORT, policy, **PID)


def test_pieces_combine_into_the_same_score():
    seeds = tg.episode_seeds(9)
    pieces = [tg.run_episodes(SHORT, idle, seeds[first::3]) for first in (2, 0, 1)]
    sent = json.loads(json.dumps(pieces))
    assert tg.combine(SHORT, sent, **PID) == tg.score(SHORT, idle, episodes=9, **PID)
    with pytest.raises(ValueError, match="twice"):
        tg.combine(SHORT, pieces * 2, **PID)
    with pytest.raises(ValueError, match="other parameters"):
        tg.combine("cstr", pieces, **PID)


def test_a_record_is_quoted_exactly_where_a_score_quotes_it():
    score = tg.score("first_order", "pid", **PID)
    if score.to_dict()["absent"]:
        with pytest.raises(ValueError, match="record-baselines"):
            tg.recorded("first_order", "pid")
    else:
        assert_same(tg.recorded("first_order", "pid").returns, score.returns)
    with pytest.raises(ValueError, match="no record applies"):
        tg.recorded(SHORT, "pid")


def test_a_group_shares_one_episode(rng):
    assert [member["advantage"] for member in tg.group(SHORT, idle, 3, 4)] == [0] * 4
    noisy = tg.group(SHORT, lambda _: rng.uniform(-1, 1, (6, 1)), 3, 6, normalise="mean_and_std")
    returns = np.array([member["return"] for member in noisy])
    expected = (returns - returns.mean()) / returns.std()
    assert [member["advantage"] for member in noisy] == pytest.approx(expected.tolist())
    assert {(member["seed"], member["outcome"]) for member in noisy} == {(3, "completed")}


def test_the_store_keeps_a_scored_result_and_refuses_any_other(tmp_path):
    run = {"algorithm": "PPO", "library": "none", "training_steps": 10, "wall_seconds": 1}
    score, config = tg.score("cstr", idle, residual=0.25, **PID), {"z": [1, 2.5], "a": None}
    assert tg.record_learned(tmp_path, score, config=config, **run).parent == tmp_path
    for cause, other in {
        "other parameters": tg.score(SHORT, idle, **PID),
        "scored seeds": tg.score("cstr", idle, seed_set="validation", **PID),
    }.items():
        with pytest.raises(ValueError, match=cause):
            tg.record_learned(tmp_path, other, **run)
    (stored,) = tg.learned_results(tmp_path)
    assert (stored["task"], stored["residual"]["bound"]) == ("cstr", 0.25)
    assert stored["returns"] == score.returns.tolist()
    assert json.dumps(stored["config"]) == json.dumps(config)
