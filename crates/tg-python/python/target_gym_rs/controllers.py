"""The baselines, and the search for a PID's gains."""

import os
from collections.abc import Mapping
from typing import Any, TypeAlias

import gymnasium
import numpy as np
from gymnasium.vector import VectorEnv
from numpy.typing import ArrayLike

from . import _native, tasks
from ._lanes import at_least_one, checked_seed
from ._native import Task
from .env import TargetEnv
from .tasks import Floats, plain
from .vector import TargetVectorEnv

Gains: TypeAlias = Mapping[str, float] | str | os.PathLike[str]


class Controller:
    """A baseline with its memory. `controller()` builds one."""

    def __init__(self, native: _native.Controller) -> None:
        self._native = native

    def __call__(
        self,
        observation: ArrayLike,
        env: gymnasium.Env[Any, Any] | VectorEnv[Any, Any, Any] | None = None,
    ) -> Floats:
        """The action for a flat, unscaled observation. `mpc` reads the true state of `env`."""
        if env is None:
            return self._native.act(observation, None)
        plant = env.unwrapped
        if not isinstance(plant, TargetEnv | TargetVectorEnv):
            raise TypeError(f"env must come from `make` or `make_vec`, not be {plant!r}")
        return self._native.act(observation, plant._engine)

    def reset(self, mask: ArrayLike | None = None) -> None:
        """Forget the past of the lanes where `mask` is true, or of all: an episode starts."""
        self._native.reset(None if mask is None else np.asarray(mask).tolist())

    @property
    def name(self) -> str:
        """What results call it."""
        return self._native.name

    @property
    def health(self) -> dict[str, int] | None:
        """A planner's `calls` and `iterations`, and how many calls were `capped` or `failed`."""
        return self._native.health

    def __repr__(self) -> str:
        return f"Controller({self.name})"


def controller(
    task: str | Task, name: str = "pid", *, num_envs: int | None = None, gains: Gains | None = None
) -> Controller:
    """The baseline `pid`, `causal-mpc` or `mpc`, for one environment or for a batch of `num_envs`.

    `gains`, a dictionary or a file from `tg tune`, replace the PID's shipped ones.
    """
    lanes = None if num_envs is None else at_least_one("num_envs", num_envs)
    return Controller(_native.Controller(tasks.task(task), name, lanes, plain(gains)))


def tune(
    task: str | Task,
    *,
    start: Gains | None = None,
    seed: int = 0,
    episodes: int | None = None,
    candidates: int | None = None,
) -> dict[str, Any]:
    """Search for the PID gains that suit `task`, on the tuning seeds.

    It gives the `gains`, how the loops did `before` and `after`, and the gains that ended
    `on_bound` of their search range.
    """
    episodes = None if episodes is None else at_least_one("episodes", episodes)
    candidates = None if candidates is None else at_least_one("candidates", candidates)
    return _native.tune(tasks.task(task), plain(start), checked_seed(seed), episodes, candidates)
