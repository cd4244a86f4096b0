"""Tasks, their spaces and their derivatives."""

import json
import os
from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike, NDArray

from ._native import Task

Floats: TypeAlias = NDArray[np.float32]
Params: TypeAlias = Mapping[str, Any]
Scenario: TypeAlias = str | os.PathLike[str] | Mapping[str, Any]


def task(name: str | Task, params: Params | None = None, scenario: Scenario | None = None) -> Task:
    """The task with this name or id, or a changed copy of a task.

    `scenario` is `"field"`, the path of a scenario file, or a dictionary with such a file's
    tables. `params` go over it.
    """
    if isinstance(name, str):
        name = name.removeprefix("target_gym_rs:").removeprefix("TargetGym/")
    return Task(name, plain(params), plain(scenario))


def plain(data: Any) -> Any:
    """`data` with arrays, paths and mappings turned into lists, text and dictionaries."""

    def convert(value: Any) -> Any:
        if isinstance(value, Mapping):
            return dict(value)
        if isinstance(value, os.PathLike):
            return os.fspath(value)
        if hasattr(value, "tolist"):
            return value.tolist()
        raise TypeError(f"expected numbers, text, lists or dictionaries, not {value!r}")

    return json.loads(json.dumps(data, default=convert))


def action_space(size: int) -> spaces.Box:
    """Every action is in ±1."""
    return spaces.Box(-1.0, 1.0, (size,), np.float32)


def flat_space(size: int) -> spaces.Box:
    """An observation's declared range is where it usually lies, and no bound."""
    return spaces.Box(-np.inf, np.inf, (size,), np.float32)


class Observations:
    """How a task's observations are handed over: as they are, or as a dictionary of leaves."""

    def __init__(self, task: Task, as_dict: bool) -> None:
        self.leaves = task.leaves if as_dict else None
        self.space: spaces.Space[Any] = flat_space(len(task.observations))
        if self.leaves:
            self.space = spaces.Dict([(leaf["name"], _leaf_space(leaf)) for leaf in self.leaves])

    def __call__(self, flat: Floats) -> Any:
        if self.leaves is None:
            return flat
        return {leaf["name"]: _leaf_value(leaf, flat) for leaf in self.leaves}


def _leaf_space(leaf: Mapping[str, Any]) -> spaces.Space[Any]:
    return spaces.Discrete(leaf["discrete"]) if leaf["discrete"] else flat_space(leaf["width"])


def _leaf_value(leaf: Mapping[str, Any], flat: Floats) -> Any:
    start = leaf["start"]
    if leaf["discrete"]:
        return flat[..., start].astype(np.int64)[()]
    return flat[..., start : start + leaf["width"]].copy()


def jacobian(
    task: Task, state: Mapping[str, float] | ArrayLike, action: ArrayLike
) -> dict[str, dict[str, NDArray[np.float64]]]:
    """The exact derivatives of one step of the plant, with the noise at its mean.

    `result[output][input]` is an array. The outputs are the next `state`, its `observation` and
    the `reward`; the inputs are the `state`, the `action` and the `noise`. A scenario's instruments
    and setpoints take no part.
    """
    if isinstance(state, Mapping):
        state = [state[field["name"]] for field in task.state_fields]
    edges = np.cumsum([len(task.state_fields), len(task.actions)])
    return {
        output: dict(zip(("state", "action", "noise"), np.split(rows, edges, -1), strict=True))
        for output, rows in task.jacobian(state, action).items()
    }
