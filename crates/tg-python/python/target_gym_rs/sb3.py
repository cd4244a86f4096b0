"""The native batch as a stable-baselines3 `VecEnv`. Importing this module imports torch."""

from __future__ import annotations

import time
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

import gymnasium
import numpy as np
from numpy.typing import NDArray
from stable_baselines3.common.vec_env import VecEnv

from ._lanes import Lanes, Options, checked_seed, warn_of_unknown
from ._native import Task
from .env import TargetEnv
from .tasks import Floats

if TYPE_CHECKING:
    from typing_extensions import Unpack

    Indices = int | Iterable[int] | None


class _Lane:
    """What `get_attr`, `set_attr` and `env_method` reach: one lane, as if it were on its own."""

    metadata = TargetEnv.metadata
    spec = None

    def __init__(self, lanes: Lanes, index: int) -> None:
        self._lanes, self._index = lanes, index
        self.task = lanes.task
        self.render_mode = lanes.render_mode
        self.observation_space = lanes.present.space
        self.action_space = lanes.action_space

    def render(self) -> Any:
        return self._lanes.render(self._index)

    def get_state(self) -> dict[str, float]:
        return {name: float(each[self._index]) for name, each in self._lanes.get_state().items()}

    def set_state(self, state: dict[str, float]) -> Any:
        fields = {name: np.full(self._lanes.count, value) for name, value in state.items()}
        mask = np.arange(self._lanes.count) == self._index
        return self._lanes.present(self._lanes.set_state(fields, mask)[self._index])

    def episode_task(self) -> Task:
        return self._lanes.engine.lane_task(self._index)


class TargetVecEnv(VecEnv):
    """`num_envs` lanes, stepped in one call. It logs returns itself, so needs no `VecMonitor`.

    Lanes that start together stay in step, so a short rollout shows one part of an episode only.
    `stagger=True` truncates their first episodes at evenly spread times, and logs none of those.
    """

    def __init__(
        self,
        task: str | Task,
        num_envs: int = 1,
        *,
        stagger: bool = False,
        **options: Unpack[Options],
    ) -> None:
        self._lanes = lanes = Lanes(task, num_envs, "same_step", **options)
        self._each = [_Lane(lanes, index) for index in range(lanes.count)]
        self._next_seed: int | None = None
        self._actions: NDArray[Any] | None = None
        self._returns = np.zeros(lanes.count)
        self._lengths = np.zeros(lanes.count, np.int64)
        self._stagger = stagger
        self._cut_at = np.zeros(lanes.count, np.int64)  # Zero where no cut is to come.
        self._started = time.time()
        self.task = lanes.task
        super().__init__(lanes.count, lanes.present.space, lanes.action_space)

    def seed(self, seed: int | None = None) -> Sequence[int | None]:
        """Seed the next reset. Lanes get independent streams, where `seed + i` would overlap."""
        self._next_seed = None if seed is None else checked_seed(seed)
        return [self._next_seed] * self.num_envs

    def reset(self) -> Any:
        """Start an episode in every lane."""
        warn_of_unknown({name: None for options in self._options for name in options})
        observations = self._lanes.engine.reset(self._next_seed)
        self._next_seed = None
        self._reset_options()
        self._returns[:], self._lengths[:] = 0.0, 0
        if self._stagger:
            self._cut_at = np.arange(self.num_envs) * self.task.steps // self.num_envs
        self.reset_infos: list[dict[str, Any]] = [{} for _ in range(self.num_envs)]
        self._lanes.show()
        return self._lanes.present(observations)

    def step_async(self, actions: NDArray[Any]) -> None:
        """Keep the actions for `step_wait`."""
        self._actions = actions

    def step_wait(self) -> tuple[Any, Floats, NDArray[np.bool_], list[dict[str, Any]]]:
        """Take one step in every lane, and start a new episode where one ended."""
        if self._actions is None:
            raise RuntimeError("step_async must come before step_wait")
        engine, present = self._lanes.engine, self._lanes.present
        observations, rewards, terminated, truncated = out = self._lanes.outputs()
        any_ended = engine.step(self._actions, out)
        self._actions = None
        self._returns += rewards
        self._lengths += 1
        dones = terminated | truncated
        infos: list[dict[str, Any]] = [{"TimeLimit.truncated": False} for _ in self._each]
        if any_ended:
            lanes, reasons = self._lanes.endings.latest()
            seconds = round(time.time() - self._started, 6)
            finals = self._lanes.final_observations()
            for lane, final in zip(lanes.tolist(), finals, strict=True):
                total, length = float(self._returns[lane]), int(self._lengths[lane])
                infos[lane] = {
                    "TimeLimit.truncated": not terminated[lane],
                    "terminal_observation": final,
                    "reason": reasons[lane],
                    "episode": {"r": total, "l": length, "t": seconds},
                }
        if self._stagger and (cut := (self._lengths == self._cut_at) & ~dones).any():
            for lane in cut.nonzero()[0].tolist():
                final = present(observations[lane])
                infos[lane] = {"TimeLimit.truncated": True, "terminal_observation": final}
            observations, any_ended = engine.reset(None, cut.tolist()), True
            dones |= cut
        if any_ended:
            self._returns[dones], self._lengths[dones], self._cut_at[dones] = 0.0, 0, 0
        self._lanes.show()
        return present(observations), rewards, dones, infos

    def close(self) -> None:
        """Close the window, if there is one."""
        self._lanes.close()

    def get_images(self) -> list[Any]:
        """Under `rgb_array`, every lane's dashboard."""
        return self.env_method("render")

    def get_attr(self, attr_name: str, indices: Indices = None) -> list[Any]:
        """An attribute of each chosen lane."""
        return [getattr(self._each[index], attr_name) for index in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: Indices = None) -> None:
        """Keep a value of the caller's own on each chosen lane. The lanes' own are read-only."""
        if hasattr(_Lane(self._lanes, 0), attr_name):
            raise AttributeError(f"`{attr_name}` is fixed when the environment is built")
        for index in self._get_indices(indices):
            setattr(self._each[index], attr_name, value)

    def env_method(
        self, method_name: str, *args: Any, indices: Indices = None, **kwargs: Any
    ) -> list[Any]:
        """Call `render`, `get_state`, `set_state` or `episode_task` on each chosen lane."""
        return [method(*args, **kwargs) for method in self.get_attr(method_name, indices)]

    def env_is_wrapped(
        self, wrapper_class: type[gymnasium.Wrapper[Any, Any, Any, Any]], indices: Indices = None
    ) -> list[bool]:
        """No lane has a Gymnasium wrapper."""
        return [False for _ in self._get_indices(indices)]
