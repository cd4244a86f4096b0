"""Spread a score's episodes over Ray tasks. The result is the local one, to the last bit.

It joins the cluster that `RAY_ADDRESS` names, or else starts one on this machine.
"""

import numpy as np
import ray
from numpy.typing import NDArray

import target_gym_rs as tg
from target_gym_rs.scoring import Policy


def score_on_ray(task: tg.Task, policy: Policy | str, episodes: int, pieces: int) -> tg.Score:
    """`tg.score` against the PID, with the policy's episodes run as `pieces` Ray tasks."""
    seeds, run = tg.episode_seeds(episodes), ray.remote(tg.run_episodes)
    running = [run.remote(task, policy, seeds[first::pieces]) for first in range(pieces)]
    return tg.combine(task, ray.get(running), against=["pid"])


def proportional(observations: NDArray[np.float32]) -> NDArray[np.float32]:
    """Warm the jacket when there is too much reactant."""
    return 100 * (observations[:, :1] - observations[:, 2:])


if __name__ == "__main__":
    ray.init(ignore_reinit_error=True)
    print(score_on_ray(tg.task("cstr", {"q": 102}), proportional, episodes=256, pieces=8))
