"""What the single environment, the vector environment and the other adapters share."""

import operator
import warnings
from collections.abc import Collection, Iterable, Mapping
from typing import Any, TypedDict

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import tasks
from ._endings import Endings
from ._native import Engine, Task
from ._window import Window
from .tasks import Floats, Params, Scenario

RENDER_MODES = ["rgb_array", "human"]
RENDER_FPS = 30
Flags = NDArray[np.bool_]
Outputs = tuple[Floats, Floats, Flags, Flags]
"""Observations, rewards, terminations and truncations."""


class Options(TypedDict, total=False):
    """The keywords that every environment class takes."""

    params: Params | None
    """Parameters to change."""
    scenario: Scenario | None
    """`"field"`, a scenario file, or a dictionary with such a file's tables."""
    dict_observations: bool
    """Give a dictionary of named observations in place of one vector."""
    scale_observations: bool
    """Map each observation's declared range to ±1."""
    residual: float | None
    """Apply `clip(PID + residual * action)` in place of the action."""
    render_mode: str | None
    """`"rgb_array"` or `"human"`."""
    max_episode_steps: int | None
    """The length of an episode."""
    threads: int | None
    """Use exactly this many threads, in place of as many as the work repays."""


class Lanes:
    """Some lanes of one task, under these `Options`."""

    def __init__(
        self,
        task: str | Task,
        count: int,
        autoreset: str,
        *,
        params: Params | None = None,
        scenario: Scenario | None = None,
        dict_observations: bool = False,
        scale_observations: bool = False,
        residual: float | None = None,
        render_mode: str | None = None,
        max_episode_steps: int | None = None,
        threads: int | None = None,
    ) -> None:
        if render_mode is not None and render_mode not in RENDER_MODES:
            raise ValueError(f"render_mode must be None or in {RENDER_MODES}, not {render_mode!r}")
        if max_episode_steps is not None:
            params = {**(params or {}), "max_steps_in_episode": max_episode_steps}
        self.task = tasks.task(task, params, scenario)
        self.count = at_least_one("num_envs", count)
        threads = None if threads is None else at_least_one("threads", threads)
        self.window = Window(self.task.id, RENDER_FPS) if render_mode == "human" else None
        self.engine = Engine(
            self.task, count, autoreset, scale_observations, residual, threads, bool(render_mode)
        )
        self.present = tasks.Observations(self.task, dict_observations)
        self.action_space = tasks.action_space(len(self.task.actions))
        self.render_mode = render_mode
        self._observed_shape = (self.count, len(self.task.observations))
        self.endings = Endings(self.engine, self.count)

    def outputs(self) -> Outputs:
        """Arrays for a step to fill. Clearing them would pull them out of other cores' caches."""
        seen, lanes = np.empty(self._observed_shape, np.float32), self.count
        return seen, np.empty(lanes, np.float32), np.empty(lanes, bool), np.empty(lanes, bool)

    def final_observations(self) -> Iterable[Any]:
        """Under same-step reset, the last observation of each lane that has just ended."""
        finals = self.engine.final_observations()
        return finals if self.present.leaves is None else map(self.present, finals)

    def render(self, lane: int) -> NDArray[np.uint8] | None:
        """What `render` gives for one lane."""
        if self.render_mode is None:
            warnings.warn("there is nothing to render without a render_mode", stacklevel=3)
        return self.engine.frame(lane) if self.render_mode == "rgb_array" else None

    def show(self) -> None:
        """Bring the window up to date, if there is one. It follows the first lane."""
        if self.window:
            self.window.show(self.engine.frame(0))

    def close(self) -> None:
        """Close the window, if there is one."""
        if self.window:
            self.window.close()

    def get_state(self) -> dict[str, Floats]:
        """Every lane's value of each state field."""
        names = [field["name"] for field in self.task.state_fields]
        return dict(zip(names, self.engine.states().T, strict=True))

    def set_state(self, fields: Mapping[str, ArrayLike], mask: Any = None) -> Floats:
        """Overwrite these fields in the lanes of `mask`, and observe every lane."""
        states = self.engine.states()
        for name, values in fields.items():
            column, shape = self.task.state_index(name), np.shape(values)
            if shape != (self.count,):
                raise ValueError(f"`{name}` must have shape ({self.count},), not {shape}")
            states[:, column] = values
        return self.engine.set_states(states, None if mask is None else self.checked_mask(mask))

    def checked_mask(self, mask: Any) -> list[bool]:
        """The lanes that `mask` chooses."""
        if not isinstance(mask, np.ndarray) or mask.dtype != np.bool_:
            raise TypeError(f"a mask must be a NumPy array of bool, not {mask!r}")
        if mask.shape != (self.count,):
            raise ValueError(f"a mask must have shape ({self.count},), not {mask.shape}")
        if not mask.any():
            raise ValueError("a mask must be true for at least one lane")
        chosen: list[bool] = mask.tolist()
        return chosen


def at_least_one(name: str, count: int) -> int:
    """`count`, unless it is too small to be one."""
    if operator.index(count) < 1:
        raise ValueError(f"{name} must be at least 1, not {count}")
    return operator.index(count)


def checked_seed(seed: int) -> int:
    """`seed` as a Python integer. All of its 64 bits count."""
    if not 0 <= operator.index(seed) < 2**64:
        raise ValueError(f"a seed must be from 0 to 2**64 - 1, not {seed}")
    return operator.index(seed)


def warn_of_unknown(options: Mapping[str, Any] | None, known: Collection[str] = ()) -> None:
    """Wrappers and test suites pass options of their own, so these are no error."""
    if unknown := [name for name in options or () if name not in known]:
        warnings.warn(f"unknown reset options are ignored: {unknown}", stacklevel=3)
