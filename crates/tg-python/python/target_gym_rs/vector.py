"""The native batch as a Gymnasium vector environment."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike

from ._lanes import Flags, Lanes, Options, checked_seed, warn_of_unknown
from ._native import Task
from .env import TargetEnv
from .tasks import Floats

if TYPE_CHECKING:
    from typing_extensions import Unpack


class TargetVectorEnv(VectorEnv[Any, Any, Any]):
    """What `gymnasium.make_vec` gives: `num_envs` lanes, stepped in one call.

    With `copy=False`, every step overwrites the arrays that the one before returned.
    """

    metadata = TargetEnv.metadata

    def __init__(
        self,
        task: str | Task,
        num_envs: int = 1,
        *,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        copy: bool = True,
        **options: Unpack[Options],
    ) -> None:
        mode = AutoresetMode(autoreset_mode)
        self._lanes = lanes = Lanes(task, num_envs, mode.name.lower(), **options)
        self._engine = lanes.engine
        self._same_step = mode is AutoresetMode.SAME_STEP
        self._reused = None if copy else lanes.outputs()
        self.task = lanes.task
        self.num_envs = lanes.count
        self.metadata = {**TargetEnv.metadata, "autoreset_mode": mode}
        self.render_mode = lanes.render_mode
        self.single_observation_space = lanes.present.space
        self.single_action_space = lanes.action_space
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    def reset(
        self, *, seed: int | Sequence[int] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        """Start an episode in every lane, or in those of `options["reset_mask"]`.

        One seed gives the lanes independent streams. A list gives each lane the episodes that a
        single environment has under that seed.
        """
        warn_of_unknown(options, ["reset_mask"])
        mask = None
        if options and "reset_mask" in options:
            mask = self._lanes.checked_mask(options["reset_mask"])
        seeds: int | list[int] | None = None
        if isinstance(seed, Sequence | np.ndarray):
            seeds = [checked_seed(each) for each in seed]
        elif seed is not None:
            seeds = checked_seed(seed)
        observations = self._engine.reset(seeds, mask)
        super().reset(seed=seeds[0] if isinstance(seeds, list) else seeds)
        self._lanes.show()
        return self._lanes.present(observations), {}

    def step(self, actions: ArrayLike) -> tuple[Any, Floats, Flags, Flags, dict[str, Any]]:
        """Take one step in every lane. Actions are clipped to ±1."""
        observations, rewards, terminated, truncated = out = self._reused or self._lanes.outputs()
        any_ended = self._engine.step(actions, out)
        info = self._endings(terminated | truncated) if any_ended else {}
        self._lanes.show()
        return self._lanes.present(observations), rewards, terminated, truncated, info

    def render(self) -> tuple[Any, ...]:
        """Under `rgb_array`, every lane's dashboard. A window follows the first lane by itself."""
        return tuple(map(self._lanes.render, range(self.num_envs)))

    def close_extras(self, **kwargs: Any) -> None:
        """Close the window, if there is one."""
        self._lanes.close()

    def _endings(self, ended: Flags) -> dict[str, Any]:
        lanes, reasons = self._lanes.endings.latest()
        info = {"reason": reasons, "_reason": ended}
        if not self._same_step:
            return info
        finals = np.empty(self.num_envs, object)
        finals[lanes] = np.fromiter(self._lanes.final_observations(), object)
        return {
            "final_obs": finals,
            "_final_obs": ended.copy(),
            "final_info": info,
            "_final_info": ended.copy(),
        }

    def get_state(self) -> dict[str, Floats]:
        """Every lane's true state by name, `time` last."""
        return self._lanes.get_state()

    def set_state(self, state: Mapping[str, ArrayLike], mask: Flags | None = None) -> Any:
        """Overwrite some or all state fields in the lanes of `mask`, and observe every lane."""
        return self._lanes.present(self._lanes.set_state(state, mask))

    def episode_task(self, lane: int) -> Task:
        """The task with the parameters that its scenario drew for the episode of `lane`."""
        return self._engine.lane_task(lane)
