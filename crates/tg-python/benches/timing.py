"""The loops that time both our package and the reference."""

import itertools
import time
from collections.abc import Callable
from typing import Any

import numpy as np

LANES = 4096
DEPTH = 64
REACH = 0.2
STRETCHES = 4
Rates = dict[str, float]
"""How often each thing is done in a second."""


def calls_per_second(
    call: Callable[[], object], seconds: float, stretches: int = STRETCHES
) -> float:
    """The best of several stretches, after one call that may compile."""
    call()
    best, tried, end = 0.0, 0, time.perf_counter() + seconds
    while tried < 3 or time.perf_counter() < end:
        start, calls = time.perf_counter(), 0
        while (elapsed := time.perf_counter() - start) < seconds / stretches or not calls:
            call()
            calls += 1
        best, tried = max(best, calls / elapsed), tried + 1
    return best


def actions(*shape: int) -> Any:
    return np.random.default_rng(1).uniform(-REACH, REACH, shape).astype(np.float32)


def single_rate(env: Any, seconds: float, burst: int) -> float:
    """Steps of a Gymnasium environment, with its resets."""
    cycle = itertools.cycle(list(actions(DEPTH, *env.action_space.shape)))
    env.reset(seed=0)

    def run() -> None:
        for action in itertools.islice(cycle, burst):
            _, _, terminated, truncated, _ = env.step(action)
            if terminated or truncated:
                env.reset()

    return burst * calls_per_second(run, seconds)


def action_size(env: Any, params: Any) -> int:
    return int((env.action_space(params).shape or (1,))[0])


def scan_rate(env: Any, params: Any, seconds: float, lanes: int = LANES) -> float:
    """Steps of a gymnax environment in one compiled scan, each lane with its own noise and actions.

    Observations and rewards are computed. Nothing is reset, and the quickest scan counts.
    """
    import jax

    keys, depth = jax.random.split(jax.random.PRNGKey(0), lanes), min(DEPTH, 2**19 // lanes)
    first, state = jax.jit(jax.vmap(lambda key: env.reset_env(key, params)))(keys)
    each = jax.numpy.asarray(actions(depth, lanes, action_size(env, params)))
    step = jax.vmap(env.step_env, (0, 0, 0, None))

    def body(carry: Any, action: Any) -> Any:
        seen, state, reward, *_ = step(keys, carry[0], action, params)
        return (state, carry[1] + seen, carry[2] + reward), None

    rollout = jax.jit(lambda start, each: jax.lax.scan(body, start, each)[0])
    start = (state, first, jax.numpy.zeros(lanes))
    rate = calls_per_second(lambda: jax.block_until_ready(rollout(start, each)), seconds, 10**6)
    return depth * lanes * rate
