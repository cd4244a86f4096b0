"""One Gymnasium environment."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import gymnasium
import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import tasks
from ._lanes import RENDER_FPS, RENDER_MODES, Lanes, Options, checked_seed, warn_of_unknown
from ._native import Task

if TYPE_CHECKING:
    from typing_extensions import Unpack


class TargetEnv(gymnasium.Env[Any, Any]):
    """What `gymnasium.make` gives. The step that ends an episode says why in `info["reason"]`."""

    metadata = {"render_modes": RENDER_MODES, "render_fps": RENDER_FPS}  # noqa: RUF012

    def __init__(self, task: str | Task, **options: Unpack[Options]) -> None:
        self._lanes = lanes = Lanes(task, 1, "disabled", **options)
        self._engine = lanes.engine
        self._plain = lanes.present.leaves is None and lanes.window is None
        self.task = lanes.task
        # A copy, since Gymnasium's vector environments write to their first member's.
        self.metadata = dict(self.metadata)
        self.observation_space = lanes.present.space
        self.action_space = lanes.action_space
        self.render_mode = lanes.render_mode

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        """Start the first episode of `seed`, or without one the next episode."""
        seed = None if seed is None else checked_seed(seed)
        warn_of_unknown(options)
        super().reset(seed=seed)
        observation = self._engine.reset(seed)[0]
        self._lanes.show()
        return self._lanes.present(observation), {}

    def step(self, action: ArrayLike) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        """Take one step. The action is clipped to ±1."""
        if self._plain:
            return self._engine.step_one(action)
        observation, reward, terminated, truncated, info = self._engine.step_one(action)
        self._lanes.show()
        return self._lanes.present(observation), reward, terminated, truncated, info

    def render(self) -> Any:
        """Under `rgb_array`, the dashboard at the latest step. A window keeps up by itself."""
        return self._lanes.render(0)

    def close(self) -> None:
        """Close the window, if there is one."""
        self._lanes.close()

    def get_state(self) -> dict[str, float]:
        """The true state by name, `time` last."""
        return {name: float(lanes[0]) for name, lanes in self._lanes.get_state().items()}

    def set_state(self, state: Mapping[str, float]) -> Any:
        """Overwrite some or all state fields, and give the new observation."""
        fields = {name: [value] for name, value in state.items()}
        return self._lanes.present(self._lanes.set_state(fields)[0])

    def episode_task(self) -> Task:
        """The task with the parameters that its scenario drew for this episode."""
        return self._engine.lane_task(0)

    def jacobian(self, action: ArrayLike) -> dict[str, dict[str, NDArray[np.float64]]]:
        """`target_gym_rs.jacobian` of the step that `action` would take from here."""
        return tasks.jacobian(self.episode_task(), self.get_state(), action)
