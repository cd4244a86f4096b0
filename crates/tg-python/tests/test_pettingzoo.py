import pickle

import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from helpers import assert_same
from pettingzoo.test import parallel_api_test, parallel_seed_test

import target_gym_rs as tg
from target_gym_rs.pettingzoo import parallel_env


@pytest.mark.parametrize("wingmen", [1, 2, 3, 4])
def test_the_api_and_seed_tests_pass(wingmen):
    with pytest.warns(UserWarning, match="unknown reset options"):
        parallel_api_test(parallel_env({"num_wingmen": wingmen}), num_cycles=300)
    parallel_seed_test(lambda: parallel_env({"num_wingmen": wingmen}), num_cycles=50)


def test_the_agents_share_out_the_joint_task_and_end_together():
    env = parallel_env({"num_wingmen": 2, "max_steps_in_episode": 3})
    joint, pid = tg.TargetEnv(env.task), tg.controller(env.task)
    assert env.possible_agents == ["lead", "wingman_0", "wingman_1"]
    env.reset(seed=2)
    observation, _ = joint.reset(seed=2)
    while env.agents:
        action = pid(observation)
        step = env.step(dict(zip(env.agents[::-1], np.split(action, 3)[::-1], strict=True)))
        observation, reward, *_ = joint.step(action)
        assert_same(np.concatenate(list(step[0].values())), observation)
        assert step[1] == dict.fromkeys(env.possible_agents, reward)
    assert step[3] == dict.fromkeys(env.possible_agents, True)
    assert env.state() in env.state_space
    with pytest.raises(ResetNeeded):
        env.step({})


def test_a_missing_or_misshapen_action_is_refused_and_changes_nothing():
    env = parallel_env({"num_wingmen": 1})
    env.reset(seed=0)
    twin, level = pickle.loads(pickle.dumps(env)), np.zeros(3)
    with pytest.raises(ValueError, match="expected actions for"):
        env.step({"lead": level})
    with pytest.raises(ValueError, match="the action of `lead`"):
        env.step({"lead": np.zeros(2), "wingman_0": np.zeros(4)})
    actions = dict.fromkeys(env.agents, level)
    assert_same(env.step(actions), twin.step(actions))
