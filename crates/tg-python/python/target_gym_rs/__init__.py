"""Industrial setpoint-tracking tasks, and the classical controllers to beat on them.

Importing it registers `TargetGym/NAME-v1` with Gymnasium for every task. The modules `sb3`,
`pettingzoo` and `jax` need those libraries, and are imported only when asked for.
"""

import gymnasium

from . import _native
from ._native import Task, task_names
from .controllers import Controller, controller, tune
from .env import TargetEnv
from .learned import learned_results, learned_studies, record_learned
from .scoring import Score, combine, episode_seeds, group, recorded, run_episodes, score, table
from .tasks import jacobian, task
from .vector import TargetVectorEnv

__version__ = _native.VERSION
__all__ = [
    "Controller",
    "Score",
    "TargetEnv",
    "TargetVectorEnv",
    "Task",
    "combine",
    "controller",
    "episode_seeds",
    "group",
    "jacobian",
    "learned_results",
    "learned_studies",
    "record_learned",
    "recorded",
    "run_episodes",
    "score",
    "table",
    "task",
    "task_names",
    "tune",
]

for _name in task_names():
    # The engine keeps the time limit and checks every call itself, so `make` adds no wrapper.
    gymnasium.register(
        f"TargetGym/{_name}-v{_native.TASK_VERSION}",
        entry_point="target_gym_rs:TargetEnv",
        vector_entry_point="target_gym_rs:TargetVectorEnv",
        kwargs={"task": _name},
        order_enforce=False,
        disable_env_checker=True,
    )
