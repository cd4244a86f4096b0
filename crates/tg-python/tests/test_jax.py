import pickle

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from helpers import CHECKOUT, SCENARIO, TRIPPING, assert_same, make, make_vec, run_examples

import target_gym_rs as tg
import target_gym_rs.jax as tgx


def keys_of(seeds):
    return jnp.array([[seed >> 32, seed & 0xFFFFFFFF] for seed in seeds], jnp.uint32)


def check_against_batch(task, lanes, steps, rng):
    """With one key per lane throughout, the first two episodes are those of the batch."""
    env, params = tgx.make(task)
    seeds = [2**40 + lane for lane in range(lanes)]
    keys, batch = keys_of(seeds), tg.TargetVectorEnv(task, lanes, autoreset_mode="SameStep")
    actions = rng.uniform(-1, 1, (steps, *batch.action_space.shape)).astype(np.float32)

    def step(state, action):
        observation, state, *rest = jax.vmap(env.step, (0, 0, 0, None))(keys, state, action, params)
        return state, (observation, *rest)

    first, state = jax.vmap(env.reset, (0, None))(keys, params)
    assert_same(np.asarray(first), batch.reset(seed=seeds)[0])
    assert_same(np.asarray(jax.vmap(env.get_obs)(state)), np.asarray(first))
    *results, info = jax.tree.map(np.asarray, jax.lax.scan(step, state, actions)[1])
    live = np.ones(lanes, bool)
    for index, action in enumerate(actions):
        *expected, batch_info = batch.step(action)
        assert_same([each[index][live] for each in results], [each[live] for each in expected])
        ended = live & (expected[2] | expected[3])
        for lane in np.flatnonzero(ended):
            assert_same(info["final_observation"][index, lane], batch_info["final_obs"][lane])
        live &= ~ended
    assert not live.any()
    return results[2]


def test_scan_over_vmap_gives_the_batchs_bits(name, rng):
    check_against_batch(tg.task(name, {"max_steps_in_episode": 6}), 19, 6, rng)


def test_trips_setpoints_and_threads_change_nothing_about_that(rng):
    scenario = {
        "steps": 8,
        "initial_state": {"C_a": 0.85},
        "setpoints": {"concentration": {"ramps": [[0, 0.85], [30, 0.9]]}},
    }
    assert check_against_batch(tg.task("cstr", TRIPPING, scenario), 2500, 8, rng).any()


def test_the_copying_path_that_accelerators_take_gives_the_same(rng, monkeypatch):
    monkeypatch.setattr(tgx, "_buffers_are_on_host", lambda: False)
    check_against_batch(tg.task("plane", {"max_steps_in_episode": 5}), 3, 5, rng)


def test_one_environment_takes_either_kind_of_key_and_a_scalar_action():
    (env, params), single = tgx.make("cstr"), make("cstr")
    for key in (jax.random.key(7), jax.random.PRNGKey(7)):
        observation, state = env.reset(key, params)
        assert_same(np.asarray(observation), single.reset(seed=7)[0])
        observation, state, reward, terminated, _ = env.step_env(key, state, 0.5, params)
        assert_same((np.asarray(observation), float(reward)), single.step([0.5])[:2])
        assert (state.time, state.T, terminated) == (1, single.get_state()["T"], False)
    assert env.get_obs(state.replace(T=321.0))[1] == 321
    assert pickle.loads(pickle.dumps(state)).T == state.T
    assert env.action_space().contains(env.action_space(params).sample(key))
    assert env.observation_space(params).shape == observation.shape


def test_vmap_nests_and_broadcasts():
    (env, _), key = tgx.make("four_tank"), jax.random.key(0)
    _, state = env.reset(key)
    actions = jax.random.uniform(key, (2, 3, 2))
    rewards = jax.vmap(jax.vmap(lambda action: env.step(key, state, action)[2]))(actions)
    assert rewards.tolist() == [[env.step(key, state, a)[2] for a in row] for row in actions]


def test_other_keys_draw_other_noise():
    (env, _), keys = tgx.make("wind_turbine"), jax.random.split(jax.random.key(0), 8)
    _, state = env.reset(keys[0])
    states = jax.vmap(lambda key: env.step(key, state, jnp.zeros(2))[1])(keys)
    assert len(np.unique(states.values, axis=0)) == 8


def test_parameters_are_replaced_and_passed_through_jit():
    env, params = tgx.make("cstr")
    changed, key = params.replace(q=110), jax.random.key(3)
    assert (params.q, changed.q, changed.max_steps_in_episode) == (100, 110, params.task.steps)
    step = jax.jit(lambda params: env.step(key, env.reset(key, params)[1], 0.0, params)[0])
    for each in (params, changed):
        single = tg.TargetEnv(each.task)
        single.reset(seed=3)
        assert_same(np.asarray(step(each)), single.step([0.0])[0])


def test_bad_input_is_refused():
    env, key = tgx.make("four_tank")[0], jax.random.key(0)
    _, state = env.reset(key)
    with pytest.raises(ValueError, match=r"shape \(2,\), not \(\)"):
        env.step(key, state, 0.0)
    with pytest.raises(ValueError, match="cannot take the parameters of `cstr`"):
        env.reset(key, tgx.make("cstr")[1])
    with pytest.raises(ValueError, match="use make_vec"):
        tgx.make("cstr", scenario=SCENARIO)
    with pytest.raises(Exception, match="lane 1 is not finite"):
        jax.block_until_ready(
            jax.vmap(lambda a: env.step(key, state, a))(jnp.array([[0, 0], [0, jnp.nan]]))
        )


def test_a_lost_state_terminates_as_in_the_batch():
    env, key, batch = tgx.make("cstr")[0], jax.random.key(0), make_vec("cstr", 1)
    batch.reset(seed=0)
    batch.set_state({"C_a": [3e38]})
    observation, _, reward, terminated, _ = env.step_env(
        key, env.reset(key)[1].replace(C_a=3e38), 0
    )
    assert (reward, terminated) == (0, True)
    assert_same(np.asarray(observation), batch.step([[0]])[0][0])


@pytest.mark.parametrize("name", ["four_tank", "plane"])
def test_a_steps_derivatives_are_the_jacobian(name):
    (env, _), key, single = tgx.make(name), jax.random.key(1), make(name)
    (_, state), action = env.reset(key), jnp.array([0.2, -0.1])
    single.reset(seed=1)
    exact = single.jacobian(action)["observation"]
    for mode in (jax.jacfwd, jax.jacrev):
        by_state, by_action = mode(lambda *point: env.step(key, *point)[0], (0, 1))(state, action)
        np.testing.assert_allclose(by_action, exact["action"], rtol=2e-3, atol=1e-5)
        np.testing.assert_allclose(by_state.values, exact["state"], rtol=2e-3, atol=1e-4)


def test_the_gradient_of_a_return_predicts_its_change_and_stops_at_a_reset():
    env, _ = tgx.make("four_tank", {"max_steps_in_episode": 5})
    keys = jax.random.split(jax.random.key(0), 4)

    def total(actions, key, first=0):
        def step(state, action):
            return env.step(key, state, action)[1:3]

        return jax.lax.scan(step, env.reset(key)[1], actions)[1][first:].sum()

    actions = jnp.zeros((8, 2))
    slopes = jax.jit(jax.vmap(jax.grad(total), (None, 0)))(actions, keys)
    totals = jax.vmap(total, (None, 0))
    measured = (totals(actions + 0.01, keys) - totals(actions - 0.01, keys)) / 0.02
    np.testing.assert_allclose(slopes.sum((1, 2)), measured, rtol=0.02)
    later = jax.grad(total)(actions, keys[0], 5)
    assert not later[:5].any()
    assert later[5:].all()


@pytest.mark.parametrize("page", ["python.md", "from-target-gym.md"])
def test_the_manuals_examples(page):
    assert run_examples(CHECKOUT / "docs" / page, "jax")
