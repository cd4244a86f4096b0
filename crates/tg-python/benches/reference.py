"""The rates of the reference package, target-gym 0.6.1, under the names that ours have.

speed.py runs it with the reference's interpreter: reference.py TASK SECONDS PART ...
Set-up and compilation are never timed.
"""

import json
import statistics
import sys
import time
from typing import Any

import jax
import numpy as np
from target_gym import gym_wrapper_factory
from target_gym.registry import REGISTRY
from target_gym.runners.runners import baseline_policy, rollout
from timing import Rates, action_size, actions, calls_per_second, scan_rate, single_rate


class Reference:
    """One method for each part of the benchmark that the reference has."""

    def __init__(self, task: str, seconds: float) -> None:
        self.spec, self.seconds = REGISTRY[task], seconds
        self.env, self.params = self.spec.make_env(), self.spec.make_test_params()
        self.key = jax.random.PRNGKey(0)
        self.scans: dict[int, float] = {}

    def scanned(self, lanes: int) -> float:
        if lanes not in self.scans:
            self.scans[lanes] = scan_rate(self.env, self.params, 2 * self.seconds, lanes)
        return self.scans[lanes]

    def wrapped(self, **options: Any) -> Any:
        return gym_wrapper_factory(lambda: self.env)(env_params=self.params, **options)

    def throughput(self) -> Rates:
        return {"steps_per_s": max(self.scanned(256), self.scanned(4096))}

    def lanes(self) -> Rates:
        return {f"lanes_{lanes}": self.scanned(lanes) for lanes in (1, 64, 4096, 65536)}

    def scan(self) -> Rates:
        return {"scan": self.scanned(4096)}

    def make(self) -> Rates:
        return {"make": single_rate(self.wrapped(), self.seconds, 1)}

    def jacobian(self) -> Rates:
        """Of the next state, observation and reward, by the real-valued state and the action."""
        fields, layout = jax.tree.flatten(self.env.reset_env(self.key, self.params)[1])

        def real(fields: list[Any]) -> dict[int, Any]:
            arrays = enumerate(map(jax.numpy.asarray, fields))
            return {index: each for index, each in arrays if each.dtype.kind == "f"}

        def step(changed: dict[int, Any], action: Any) -> Any:
            state = jax.tree.unflatten(layout, (dict(enumerate(fields)) | changed).values())
            seen, state, reward, *_ = self.env.step_env(self.key, state, action, self.params)
            return real(jax.tree.leaves(state)), seen, reward

        slopes = jax.jit(jax.jacfwd(step, (0, 1)))
        at = real(fields), jax.numpy.asarray(actions(action_size(self.env, self.params)))
        rate = calls_per_second(lambda: jax.block_until_ready(slopes(*at)), self.seconds)
        return {"jacobians_per_s": rate}

    def pid(self) -> Rates:
        """Its own runner, which takes one episode at a time. That is also how it scores."""
        rewards: list[float] = []

        def run() -> None:
            pid = baseline_policy(self.spec, "pid", self.params)
            rewards[:] = rollout(self.spec, self.params, pid)[2]

        rate = calls_per_second(run, self.seconds) * len(rewards)
        return {"pid_steps_per_s": rate, "score_steps_per_s": rate}

    def mpc(self) -> Rates:
        """From the median of 15 decisions, after 3 that warm it up."""
        if not self.spec.has_mpc:
            return {}
        mpc, step = baseline_policy(self.spec, "mpc", self.params), jax.jit(self.env.step_env)
        (seen, state), times = self.env.reset_env(self.key, self.params), []
        for _ in range(3 + 15):
            start = time.perf_counter()
            action = np.asarray(mpc(np.asarray(seen), state))
            times.append(time.perf_counter() - start)
            seen, state, *_ = step(self.key, state, jax.numpy.asarray(action), self.params)
        return {"mpc_decisions_per_s": 1 / statistics.median(times[3:])}

    def render(self) -> Rates:
        """The median of its first calls that draw a frame. Those between repeat the last one."""
        env, times = self.wrapped(render_mode="rgb_array"), list[float]()
        env.reset(seed=0)
        while len(times) < 4:
            env.step(actions(*env.action_space.shape))
            drawn, start = len(env.frames), time.perf_counter()
            env.render()
            if len(env.frames) > drawn:
                times.append(time.perf_counter() - start)
        return {"frames_per_s": 1 / statistics.median(times[1:])}


if __name__ == "__main__":
    reference, rates = Reference(sys.argv[1], float(sys.argv[2])), Rates()
    for part in sys.argv[3:]:
        rates.update(getattr(reference, part, dict)())
    print(json.dumps(rates))
