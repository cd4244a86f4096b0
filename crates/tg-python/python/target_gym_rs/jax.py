"""A functional environment with gymnax's interface, for `jit`, `vmap`, `lax.scan` and `grad`.

Under `vmap` a step is one call into Rust for the whole batch. Derivatives are the plant's exact
Jacobians. Everything is single precision.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array
from jax.experimental.buffer_callback import buffer_callback
from jax.typing import ArrayLike

from . import _native, tasks
from ._native import Task
from .tasks import Params, Scenario

__all__ = ["Box", "EnvParams", "EnvState", "Environment", "make"]


@jax.tree_util.register_static
@dataclass(frozen=True)
class EnvParams:
    """A task's parameters, as attributes. They are static: other values compile anew."""

    task: Task

    def replace(self, **changes: Any) -> EnvParams:
        """The same with some parameters changed. They are checked, so they cannot be traced."""
        return EnvParams(tasks.task(self.task, changes))

    def __getattr__(self, name: str) -> Any:
        if name != "task" and name in self.task.params:
            return self.task.params[name]
        raise AttributeError(f"there is no parameter `{name}`")


@partial(jax.tree_util.register_dataclass, data_fields=["values"], meta_fields=["names"])
@dataclass(frozen=True)
class EnvState:
    """The true state. Read a field as `state.T`, or as `state["lead.z"]`."""

    values: Array
    names: tuple[str, ...]

    def replace(self, **changes: ArrayLike) -> EnvState:
        """The same with some fields overwritten."""
        values = jnp.asarray(self.values)
        for name, value in changes.items():
            values = values.at[..., self._index(name)].set(value)
        return EnvState(values, self.names)

    def _index(self, name: str) -> int:
        if name not in self.names:
            raise KeyError(f"there is no state field `{name}`; there are {self.names}")
        return self.names.index(name)

    def __getitem__(self, name: str) -> Array:
        value = self.values[..., self._index(name)]
        return value.astype(jnp.int32) if name == "time" else value

    def __getattr__(self, name: str) -> Array:
        if name not in vars(self).get("names", ()):
            raise AttributeError(f"there is no state field `{name}`")
        return self[name]


@dataclass(frozen=True)
class Box:
    """A space of vectors between two bounds."""

    low: float
    high: float
    shape: tuple[int, ...]
    dtype: Any = jnp.float32

    def sample(self, key: Array) -> Array:
        """A uniform draw, or a standard normal one where there are no bounds."""
        if np.isinf(self.high):
            return jax.random.normal(key, self.shape, self.dtype)
        return jax.random.uniform(key, self.shape, self.dtype, self.low, self.high)

    def contains(self, value: Array) -> Array:
        """Whether `value` is within the bounds."""
        return jnp.all((self.low <= value) & (value <= self.high))


def _call(native: Callable[..., None], outputs: list[Any], *inputs: Array) -> Any:
    """Call a function that takes its inputs and then the arrays to fill, as one JAX operation."""

    def in_place(_: object, filled: list[Any], *given: Any) -> None:
        native(*map(np.asarray, given), *map(np.asarray, filled))

    def by_copy(*given: Any) -> list[Any]:
        lanes = given[0].shape[:-1]
        filled = [np.empty(lanes + output.shape, output.dtype) for output in outputs]
        native(*map(np.ascontiguousarray, given), *filled)
        return filled

    if _buffers_are_on_host():
        return buffer_callback(in_place, outputs, vmap_method="broadcast_all")(*inputs)
    return jax.pure_callback(by_copy, outputs, *inputs, vmap_method="broadcast_all")


def _buffers_are_on_host() -> bool:
    return jax.default_backend() == "cpu"


def _floats(*shape: int) -> jax.ShapeDtypeStruct:
    return jax.ShapeDtypeStruct(shape, jnp.float32)


def _words(key: Array) -> Array:
    """The two words of an old or a new key. A wider key is drawn from."""
    words = jax.random.key_data(key)
    if words.ndim != 1:
        raise ValueError("expected one key: use jax.vmap for a batch")
    return words if words.shape == (2,) else jax.random.bits(key, (2,), jnp.uint32)


def _vector(what: str, value: ArrayLike, size: int) -> Array:
    vector = jnp.atleast_1d(jnp.asarray(value, jnp.float32))
    if vector.shape != (size,):
        raise ValueError(f"{what} must have shape ({size},), not {jnp.shape(value)}")
    return vector


@partial(jax.custom_jvp, nondiff_argnums=(0, 1))
def _step(task: Task, restart: bool, words: Array, state: Array, action: Array) -> list[Array]:
    """State, observation, reward, terminated, truncated, and the final observation if `restart`."""
    seen, flag = _floats(len(task.observations)), jax.ShapeDtypeStruct((), jnp.bool_)
    outputs = [_floats(state.size), seen, _floats(), flag, flag] + [seen] * restart
    return _call(_native.Functional(task).step, outputs, words, state, action)


@_step.defjvp
def _step_slopes(task: Task, restart: bool, point: Any, change: Any) -> tuple[Any, Any]:
    result = _step(task, restart, *point)
    states, seen, inputs = result[0].size, result[1].size, jnp.concatenate(change[1:])
    shape = _floats(states + seen + 1, inputs.size)
    (slopes,) = _call(_native.Functional(task).differentiate, [shape], *point)
    moved = jnp.dot(slopes, inputs, precision="highest")
    state, observation, flag = moved[:states], moved[states:-1], np.zeros((), jax.dtypes.float0)
    if not restart:
        return result, [state, observation, moved[-1], flag, flag]
    # A new episode owes nothing to the old one.
    kept = [jnp.where(result[3] | result[4], 0.0, part) for part in (state, observation)]
    return result, [*kept, moved[-1], flag, flag, observation]


@dataclass(frozen=True)
class Environment:
    """One task as pure functions. `params` may be left out for `default_params`."""

    default_params: EnvParams

    def __post_init__(self) -> None:
        _native.Functional(self.default_params.task)

    @partial(jax.jit, static_argnums=0)
    def reset(self, key: Array, params: EnvParams | None = None) -> tuple[Array, EnvState]:
        """The first observation and state of an episode."""
        task = self._task(params)
        names = tuple(field["name"] for field in task.state_fields)
        outputs = [_floats(len(names)), _floats(len(task.observations))]
        values, observation = _call(_native.Functional(task).reset, outputs, _words(key))
        return observation, EnvState(values, names)

    reset_env = reset

    @partial(jax.jit, static_argnums=0)
    def step(
        self, key: Array, state: EnvState, action: ArrayLike, params: EnvParams | None = None
    ) -> tuple[Array, EnvState, Array, Array, Array, dict[str, Array]]:
        """`(observation, state, reward, terminated, truncated, info)`.

        Where an episode ends, the observation and state are those of a new one, and the last
        observation is `info["final_observation"]`.
        """
        values, observation, reward, terminated, truncated, final = self._advance(
            True, key, state, action, params
        )
        info = {"terminated": terminated, "truncated": truncated, "final_observation": final}
        return observation, EnvState(values, state.names), reward, terminated, truncated, info

    @partial(jax.jit, static_argnums=0)
    def step_env(
        self, key: Array, state: EnvState, action: ArrayLike, params: EnvParams | None = None
    ) -> tuple[Array, EnvState, Array, Array, dict[str, Array]]:
        """`(observation, state, reward, terminated, info)`, with no reset and no time limit."""
        values, observation, reward, terminated, _ = self._advance(
            False, key, state, action, params
        )
        return observation, EnvState(values, state.names), reward, terminated, {}

    @partial(jax.jit, static_argnums=0)
    def get_obs(self, state: EnvState, params: EnvParams | None = None) -> Array:
        """The observation of a state. Unlike a step's, it has no derivative."""
        task = self._task(params)
        values = _vector("the state", state.values, len(task.state_fields))
        return _call(_native.Functional(task).observe, [_floats(len(task.observations))], values)[0]

    def is_truncated(self, state: EnvState, params: EnvParams | None = None) -> Array:
        """Whether the episode has run its full length."""
        return state["time"] >= self._task(params).steps

    def action_space(self, params: EnvParams | None = None) -> Box:
        """The space of actions."""
        return Box(-1.0, 1.0, (len(self._task(params).actions),))

    def observation_space(self, params: EnvParams | None = None) -> Box:
        """The space of observations."""
        return Box(-np.inf, np.inf, (len(self._task(params).observations),))

    @property
    def name(self) -> str:
        """The task's id."""
        return self.default_params.task.id

    @cached_property
    def num_actions(self) -> int:
        """The size of an action."""
        return len(self.default_params.task.actions)

    def _task(self, params: EnvParams | None) -> Task:
        own = self.default_params.task
        task = own if params is None else params.task
        if task.name != own.name:
            raise ValueError(f"`{own.name}` cannot take the parameters of `{task.name}`")
        return task

    def _advance(
        self, restart: bool, key: Array, state: EnvState, action: ArrayLike, params: Any
    ) -> list[Array]:
        task = self._task(params)
        values = _vector("the state", state.values, len(task.state_fields))
        action = _vector("the action", action, len(task.actions))
        return _step(task, restart, _words(key), values, action)


def make(
    task: str | Task, params: Params | None = None, scenario: Scenario | None = None
) -> tuple[Environment, EnvParams]:
    """An environment and its parameters, as `gymnax.make` gives them."""
    defaults = EnvParams(tasks.task(task, params, scenario))
    return Environment(defaults), defaults
