"""The multi-agent patrol as a PettingZoo `ParallelEnv`."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from numpy.typing import ArrayLike
from pettingzoo import ParallelEnv

from . import tasks
from .env import TargetEnv
from .tasks import Floats, Params, Scenario

Infos = dict[str, dict[str, Any]]


class PatrolEnv(ParallelEnv):
    """A `lead` and `wingman_0`, `wingman_1` and so on. All earn the team's reward and end together.

    `params={"num_wingmen": 2}` sets the size of the team.
    """

    metadata = {  # noqa: RUF012
        **TargetEnv.metadata,
        "name": "multi_agent_patrol_v1",
        "is_parallelizable": True,
    }

    def __init__(
        self,
        params: Params | None = None,
        scenario: Scenario | None = None,
        *,
        scale_observations: bool = False,
        residual: float | None = None,
        render_mode: str | None = None,
    ) -> None:
        self.joint = TargetEnv(
            tasks.task("multi_agent_patrol", params, scenario),
            scale_observations=scale_observations,
            residual=residual,
            render_mode=render_mode,
        )
        """The same flight as one environment, with every agent's observation and action."""
        self.task = self.joint.task
        self.render_mode = render_mode
        parts, everything = self.task.agents(), np.arange(len(self.task.observations))
        # What a scenario shows of its drawn parameters comes last, and every agent sees it.
        shown = everything[parts[-1][1][1] :]
        self._seen = {name: np.r_[slice(*seen), shown] for name, seen, _ in parts}
        self.possible_agents = list(self._seen)
        self.agents: list[str] = []
        self.observation_spaces = {
            name: tasks.flat_space(len(seen)) for name, seen in self._seen.items()
        }
        self.action_spaces = {
            name: tasks.action_space(end - start) for name, _, (start, end) in parts
        }
        self.state_space = tasks.flat_space(len(self.task.state_fields))

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        """The space of an agent's observations."""
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        """The space of an agent's actions."""
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Floats], Infos]:
        """Start the first episode of `seed`, or without one the next episode."""
        observation, _ = self.joint.reset(seed=seed, options=options)
        self.agents = list(self.possible_agents)
        return self._split(observation), {agent: {} for agent in self.agents}

    def step(
        self, actions: Mapping[str, ArrayLike]
    ) -> tuple[dict[str, Floats], dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        """Take one step with an action for every agent."""
        agents = self.agents
        if not agents:
            raise ResetNeeded("no episode is under way: call reset first")
        if set(actions) != set(agents):
            raise ValueError(f"expected actions for {agents}, got them for {list(actions)}")
        for agent in agents:
            expected, given = self.action_spaces[agent].shape, np.shape(actions[agent])
            if given != expected:
                raise ValueError(f"the action of `{agent}` must have shape {expected}, not {given}")
        joint = np.concatenate([actions[agent] for agent in agents])
        observation, reward, terminated, truncated, info = self.joint.step(joint)
        if terminated or truncated:
            self.agents = []
        return (
            self._split(observation),
            dict.fromkeys(agents, reward),
            dict.fromkeys(agents, terminated),
            dict.fromkeys(agents, truncated),
            {agent: dict(info) for agent in agents},
        )

    def state(self) -> Floats:
        """The true state of the whole team, for a centralised critic."""
        return np.array(list(self.joint.get_state().values()), np.float32)

    def render(self) -> Any:
        """The team's dashboard."""
        return self.joint.render()

    def close(self) -> None:
        """Close the window, if there is one."""
        self.joint.close()

    def _split(self, observation: Floats) -> dict[str, Floats]:
        return {agent: observation[seen] for agent, seen in self._seen.items()}


parallel_env = PatrolEnv
