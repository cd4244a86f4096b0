import pickle

import numpy as np
import pytest
import torch
from helpers import CHECKOUT, SCENARIO, TRIPPING, assert_same, make_vec, run_examples
from stable_baselines3 import PPO
from stable_baselines3.common.monitor import Monitor
from stable_baselines3.common.vec_env import VecMonitor, VecNormalize

import target_gym_rs as tg
from target_gym_rs.sb3 import TargetVecEnv

torch.set_num_threads(1)


def test_steps_are_the_same_step_batch_in_stable_baselines_form(rng):
    options = {"params": TRIPPING, "max_episode_steps": 3}
    ours, batch = (
        TargetVecEnv("cstr", 8, **options),
        make_vec("cstr", 8, autoreset_mode="SameStep", **options),
    )
    monitored, limits = VecMonitor(TargetVecEnv("cstr", 8, **options)), set()
    for env in (ours, monitored):
        env.seed(7)
        assert_same(env.reset(), batch.reset(seed=7)[0])
    for actions in rng.uniform(-1, -0.7, (20, 8, 1)):
        observations, rewards, dones, infos = ours.step(actions)
        *expected, terminated, truncated, info = batch.step(actions)
        assert_same([observations, rewards, dones], [*expected, terminated | truncated])
        assert len({id(each) for each in infos}) == 8
        for lane, (own, stock) in enumerate(zip(infos, monitored.step(actions)[3], strict=True)):
            assert own["TimeLimit.truncated"] is bool(truncated[lane] and not terminated[lane])
            assert ("episode" in own) == ("terminal_observation" in own) == dones[lane]
            if dones[lane]:
                limits.add(own["TimeLimit.truncated"])
                assert_same(own["terminal_observation"], info["final_obs"][lane])
                assert own["episode"]["l"] == stock["episode"]["l"]
                assert own["episode"]["r"] == pytest.approx(stock["episode"]["r"])
    assert limits == {True, False}


@pytest.mark.parametrize("options", [{}, {"residual": 0.1, "scenario": "field"}])
def test_staggered_lanes_end_in_turn_and_leave_their_neighbours_alone(options, rng):
    staggered, plain = (
        TargetVecEnv("cstr", 4, stagger=stagger, max_episode_steps=8, **options)
        for stagger in (True, False)
    )
    for envs in (staggered, plain):
        envs.seed(3)
        envs.reset()
    ends, logged, uncut = [[] for _ in range(4)], [], np.ones(4, bool)
    for step, actions in enumerate(rng.uniform(-0.2, 0.2, (16, 4, 1)), 1):
        (seen, rewards, dones, infos), expected = staggered.step(actions), plain.step(actions)
        assert_same(rewards[uncut], expected[1][uncut])
        for lane in dones.nonzero()[0]:
            ends[lane].append(step)
            assert infos[lane]["TimeLimit.truncated"]
            if "episode" in infos[lane]:
                logged.append(infos[lane]["episode"]["l"])
            else:
                assert_same(infos[lane]["terminal_observation"], expected[0][lane])
                uncut[lane] = False
        assert_same(seen[uncut], expected[0][uncut])
    assert ends == [[8, 16], [2, 10], [4, 12], [6, 14]]
    assert logged == [8] * 5


def test_a_seed_and_options_apply_once(recwarn):
    envs = TargetVecEnv("cstr", 2)
    envs.seed(1)
    envs.set_options({"unknown": 1})
    first, second = envs.reset(), envs.reset()
    assert len(recwarn) == 1
    assert (first != second).any(axis=1).all()
    assert envs.reset_infos == [{}, {}]
    envs.seed(1)
    assert_same(envs.reset(), first)


def test_attributes_and_methods_honour_indices():
    envs = TargetVecEnv("cstr", 3)
    before = envs.reset()
    assert envs.get_attr("render_mode") == [None] * 3
    assert envs.env_is_wrapped(Monitor, [0, 2]) == [False, False]
    envs.set_attr("label", "mine", 1)
    assert envs.get_attr("label", 1) == ["mine"]
    assert not envs.has_attr("label")
    for call in (lambda: envs.env_method("fly"), lambda: envs.set_attr("task", None)):
        with pytest.raises(AttributeError):
            call()
    envs.env_method("set_state", {"T": 322.0}, indices=[2])
    assert [state["T"] for state in envs.env_method("get_state")] == [*before[:2, 1], 322]
    envs.close()


def test_every_lane_renders():
    envs = TargetVecEnv("cstr", 2, render_mode="rgb_array")
    envs.reset()
    first, second = envs.get_images()
    assert (first != second).any()
    assert envs.render().size == 2 * first.size


def test_it_pickles_mid_episode():
    envs, actions = TargetVecEnv("cstr", 3, scenario=SCENARIO), np.zeros((3, 1))
    envs.reset()
    envs.step(actions)
    assert_same(pickle.loads(pickle.dumps(envs)).step(actions), envs.step(actions))


def test_ppo_takes_dictionaries_and_normalisation():
    envs = TargetVecEnv("cstr", 4, scenario=SCENARIO, dict_observations=True, max_episode_steps=5)
    envs = VecNormalize(envs, norm_obs_keys=["concentration", "temperature"])
    model = PPO("MultiInputPolicy", envs, n_steps=16, n_epochs=1, device="cpu").learn(64)
    assert [episode["l"] for episode in model.ep_info_buffer] == [5] * 12


def test_ppo_learns_first_order():
    envs = TargetVecEnv("first_order", 64, scale_observations=True)
    settings = {"n_steps": 32, "batch_size": 512, "learning_rate": 3e-3, "gamma": 0.9}
    model = PPO("MlpPolicy", envs, seed=0, device="cpu", **settings)

    def score():
        def policy(observations):
            return model.predict(observations, deterministic=True)[0]

        options = {"seed_set": "validation", "scale_observations": True, "against": ["pid"]}
        return tg.score("first_order", policy, **options)

    before = score().reward_per_step
    model.learn(60_000)
    after = score()
    pid = after.against("pid")["reward_per_step"]["value"]
    assert after.reward_per_step - before > 0.5 * (pid - before)


def test_the_manuals_example(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert run_examples(CHECKOUT / "docs/python.md", "stable_baselines3")
