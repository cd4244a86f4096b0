"""A policy's score beside the baselines', on the same episodes."""

import base64
import copy
import sys
import traceback
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native, tasks
from ._lanes import at_least_one, checked_seed
from ._native import Task
from .controllers import Controller, controller
from .tasks import Floats

Policy: TypeAlias = Callable[[Any], ArrayLike]
SeedSet: TypeAlias = Literal["scored", "validation", "tuning"]
Episodes: TypeAlias = dict[str, Any]


class Score:
    """A controller's score on one task. It prints as a table, and a notebook adds its plot."""

    def __init__(self, data: dict[str, Any], residual: float | None = None) -> None:
        self._data = data
        self.residual = residual
        """The bound under which the policy corrected the PID, if it did."""

    @property
    def reward_per_step(self) -> float:
        """The score: the mean return over the steps of a whole episode, from 0 to 1."""
        return float(self._data["reward_per_step"]["value"])

    @property
    def returns(self) -> NDArray[np.float64]:
        """The return of each episode, in the order of the seeds."""
        return np.array([episode["return"] for episode in self._data["trials"]["episodes"]])

    @property
    def policy_faults(self) -> dict[str, int]:
        """How many episodes the policy itself lost, by reason. Each counts with zero return."""
        return dict(self._data["policy_faults"])

    def against(self, baseline: str) -> dict[str, Any]:
        """The paired `difference` from a baseline, the `win_rate`, and the baseline's figures."""
        comparisons = {each["baseline"]: each for each in self._data["baselines"]}
        if baseline not in comparisons:
            why = self._data["absent"].get(baseline, "not asked for").replace("_", " ")
            raise KeyError(f"`{baseline}` is {why}; this score has {list(comparisons)}")
        return copy.deepcopy(dict(comparisons[baseline]))

    def to_dict(self) -> dict[str, Any]:
        """Every figure and episode, as plain data that JSON can hold."""
        return copy.deepcopy(self._data)

    def png(self) -> bytes:
        """A plot of every episode's return beside the baselines', as a PNG file."""
        return _native.score_plot(self._data)

    def _repr_html_(self) -> str:
        import html  # Only notebooks need it, and it is slow to import.

        picture = base64.b64encode(self.png()).decode()
        return (
            f"<pre>{html.escape(repr(self))}</pre>"
            f'<img alt="Returns by episode" src="data:image/png;base64,{picture}">'
        )

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Score) and vars(self) == vars(other)

    def __repr__(self) -> str:
        return _native.score_table(self._data)


class _Learner:
    """A user's policy as the scoring loop calls it."""

    def __init__(
        self,
        task: Task,
        policy: Policy,
        lanes: int,
        as_dict: bool,
        scale: bool,
        residual: float | None,
    ) -> None:
        if not callable(policy):
            raise TypeError(f"a policy must be callable, not {policy!r}")
        self.policy, self.lanes, self.scale, self.residual = policy, lanes, scale, residual
        self.present = tasks.Observations(task, as_dict)
        self.shown: set[str] = set()

    def act(self, observations: Floats, starting: bool) -> ArrayLike:
        if starting and hasattr(self.policy, "reset"):
            self.policy.reset()
        return self.policy(self.present(observations))

    def report(self, error: Exception) -> None:
        text = "".join(traceback.format_exception(error))
        if text not in self.shown:
            self.shown.add(text)
            print(f"Policy fault: its episodes score zero.\n{text}", end="", file=sys.stderr)


def episode_seeds(episodes: int | None = None, seed_set: SeedSet = "scored") -> list[int]:
    """The first seeds of one of the three disjoint sets; by default the 32 that are scored."""
    count = None if episodes is None else at_least_one("episodes", episodes)
    return _native.episode_seeds(seed_set, count)


def score(
    task: str | Task,
    policy: Policy | str,
    *,
    episodes: int | None = None,
    seed_set: SeedSet = "scored",
    against: Sequence[str] | None = None,
    name: str | None = None,
    batch_size: int | None = None,
    dict_observations: bool = False,
    scale_observations: bool = False,
    residual: float | None = None,
) -> Score:
    """Score a policy, a `Controller` or the name of a baseline, and compare it with the baselines.

    `policy` maps a batch of observations to a batch of actions. All episodes run side by side,
    unless `batch_size` is smaller. If it has a `reset()`, that is called whenever episodes start.
    An exception in it is a policy fault: the traceback is shown, and those episodes score zero.

    Baselines are quoted from their records where there are any. Under other parameters or seeds
    they are run afresh, which takes a planner a while: `against=["pid"]` leaves the planners out.
    Give the last three keywords the values that the policy was trained with.
    """
    task = tasks.task(task)
    if isinstance(policy, str):
        policy = controller(task, policy)
    piece = run_episodes(
        task,
        policy,
        episode_seeds(episodes, seed_set),
        batch_size=batch_size,
        dict_observations=dict_observations,
        scale_observations=scale_observations,
        residual=residual,
    )
    name = name or (policy.name if isinstance(policy, Controller) else "policy")
    return combine(task, [piece], against=against, name=name)


def run_episodes(
    task: str | Task,
    policy: Policy | str,
    seeds: Iterable[int],
    *,
    batch_size: int | None = None,
    dict_observations: bool = False,
    scale_observations: bool = False,
    residual: float | None = None,
) -> Episodes:
    """The first half of `score`: run one episode per seed, and give plain data for `combine`."""
    task, seeds = tasks.task(task), [checked_seed(seed) for seed in seeds]
    if isinstance(policy, str):
        policy = controller(task, policy)
    if isinstance(policy, Controller):
        if dict_observations or scale_observations or residual is not None:
            raise ValueError("a baseline sees plain observations, and is no residual")
        return _native.run_episodes(task, policy._native, seeds)
    lanes = max(len(seeds), 1) if batch_size is None else at_least_one("batch_size", batch_size)
    learner = _Learner(task, policy, lanes, dict_observations, scale_observations, residual)
    return {**_native.run_episodes(task, learner, seeds), "residual": residual}


def combine(
    task: str | Task,
    pieces: Iterable[Episodes],
    *,
    against: Sequence[str] | None = None,
    name: str = "policy",
) -> Score:
    """The second half of `score`: join what `run_episodes` gave, in any order, and score it."""
    pieces = list(pieces)
    bounds = {piece.get("residual") for piece in pieces}
    if len(bounds) > 1:
        raise ValueError(f"the pieces were run under different residual bounds: {bounds}")
    if isinstance(against, str):
        against = [against]
    return Score(_native.combine(tasks.task(task), name, pieces, against), bounds.pop())


def recorded(task: str | Task, baseline: str) -> Score:
    """The shipped record of a baseline. A stale one, or a changed task, is refused."""
    task = tasks.task(task)
    return combine(task, [_native.recorded(task, baseline)], name=baseline)


def table(scores: Iterable[Score]) -> str:
    """The scores of several tasks as one table, with their aggregate."""
    return _native.suite_table([each._data for each in scores])


def group(
    task: str | Task,
    policy: Policy,
    seed: int,
    size: int,
    *,
    normalise: Literal["mean", "mean_and_std"] = "mean",
    min_usable: int = 2,
    dict_observations: bool = False,
    scale_observations: bool = False,
    residual: float | None = None,
) -> list[dict[str, Any]]:
    """Run the episode `seed` in `size` lanes, for group-relative methods such as GRPO.

    The rollouts differ only by the policy's own randomness. Each has its `outcome`, `return` and
    `advantage`.
    """
    task, lanes = tasks.task(task), at_least_one("size", size)
    learner = _Learner(task, policy, lanes, dict_observations, scale_observations, residual)
    return list(_native.group(task, learner, checked_seed(seed), min_usable, normalise)["members"])
