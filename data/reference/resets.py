#!/usr/bin/env python3
"""Quantiles of each state field over many resets of the reference package (target-gym 0.6.1).

python resets.py > resets.json
"""

import json
from collections.abc import Iterator
from typing import Any

import jax
import numpy as np
from export import plain
from target_gym.registry import REGISTRY

RESETS = 20_000
LEVELS = (0.02, 0.25, 0.5, 0.75, 0.98)


def columns(name: str, value: Any) -> Iterator[tuple[str, np.ndarray]]:
    """Each number of a batched state, under its flat name such as `lead.z` or `T_wall[3]`."""
    if isinstance(value, dict):
        for field, inner in value.items():
            yield from columns(f"{name}.{field}".lstrip("."), inner)
    elif np.ndim(value) == 2:
        for index, column in enumerate(np.transpose(value)):
            yield f"{name}[{index}]", column
    else:
        yield name, np.asarray(value)


def quantiles(spec: Any) -> dict[str, list[float]]:
    keys = jax.random.split(jax.random.PRNGKey(0), RESETS)
    reset = jax.vmap(spec.make_env().reset_env, in_axes=(0, None))
    _, states = reset(keys, spec.make_test_params())
    return {
        name: [float(f"{q:.7g}") for q in np.quantile(column, LEVELS)]
        for name, column in columns("", plain(states))
    }


if __name__ == "__main__":
    tasks = {name: quantiles(spec) for name, spec in REGISTRY.items()}
    print(json.dumps({"levels": LEVELS, "tasks": tasks}, separators=(",", ":")))
