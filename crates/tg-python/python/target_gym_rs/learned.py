"""A folder of learned policies' results, each tied to its task as it was."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any

from . import _native
from .scoring import Score
from .tasks import plain

if TYPE_CHECKING:
    from pathlib import Path


def record_learned(
    folder: str | os.PathLike[str],
    score: Score,
    *,
    algorithm: str,
    library: str,
    training_steps: int,
    wall_seconds: float,
    agent_seed: int = 0,
    tag: str = "",
    config: Any = None,
    suite: str = "nominal",
) -> Path:
    """Store a trained policy's score in `folder`, and give its file.

    The score must be of the task as `suite` sets it, on the scored seeds. `config` is kept as
    given. Several processes may write to one folder at once.
    """
    scored = score.to_dict()
    trials = scored["trials"]
    training = {
        "algorithm": algorithm,
        "library": library,
        "tag": tag,
        "agent_seed": agent_seed,
        "training_steps": training_steps,
        "wall_seconds": wall_seconds,
        "episode_steps": trials["episode_steps"],
        "returns": score.returns,
        "trips": sum(scored["trips"].values()),
        "policy_faults": sum(score.policy_faults.values()),
        "config": config,
    }
    return _native.record_learned(folder, trials, suite, score.residual, plain(training))


def learned_results(folder: str | os.PathLike[str]) -> list[dict[str, Any]]:
    """Every result in `folder`. It is refused if one has outlived its task."""
    return _native.learned_results(folder)


def learned_studies(folder: str | os.PathLike[str]) -> list[dict[str, Any]]:
    """The results in `folder`, summarised over agent seeds and paired with the baselines.

    The command `tg learned FOLDER` prints the same as a table.
    """
    return _native.learned_studies(folder)
