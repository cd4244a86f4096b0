"""The rates of the Python interfaces."""

from typing import Any

import gymnasium
from timing import DEPTH, LANES, Rates, actions, calls_per_second, scan_rate, single_rate

import target_gym_rs as tg


class Ours:
    """One method for each part of the benchmark that is timed from Python."""

    def __init__(self, task: str, seconds: float) -> None:
        self.task, self.seconds = tg.task(task), seconds
        self.id = f"TargetGym/{self.task.id}"

    def stepped(self, envs: Any) -> float:
        each = list(actions(DEPTH, LANES, len(self.task.actions)))

        def run() -> None:
            for action in each:
                envs.step(action)

        return DEPTH * LANES * calls_per_second(run, self.seconds)

    def make(self) -> Rates:
        return {"make": single_rate(gymnasium.make(self.id), self.seconds, 1024)}

    def make_vec(self) -> Rates:
        envs = gymnasium.make_vec(self.id, LANES)
        envs.reset(seed=0)
        return {"make_vec": self.stepped(envs)}

    def sb3(self) -> Rates:
        from target_gym_rs.sb3 import TargetVecEnv

        envs = TargetVecEnv(self.task, LANES)
        envs.reset()
        return {"sb3": self.stepped(envs)}

    def scan(self) -> Rates:
        from target_gym_rs.jax import make

        return {"scan": scan_rate(*make(self.task), self.seconds)}

    def python_score(self) -> Rates:
        """A policy in Python, which passes each batch on to the PID."""
        pid = tg.controller(self.task, num_envs=32)

        def score() -> None:
            pid.reset()
            tg.score(self.task, lambda observations: pid(observations))

        return {"python_score": 32 * self.task.steps * calls_per_second(score, self.seconds)}
