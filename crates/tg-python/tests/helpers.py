import re
import subprocess
import sys
from pathlib import Path

import gymnasium
import numpy as np
from gymnasium.utils.env_checker import data_equivalence

CHECKOUT = Path(__file__).parents[3]
EXAMPLES = Path(__file__).parents[1] / "examples"

# Something of every kind that has a memory or a stream of its own.
SCENARIO = {
    "randomize": {"UA": {"candidates": [4.9e4, 5e4, 5.1e4], "encoding": {"type": "categorical"}}},
    "sensors": {"temperature": {"noise": 0.1, "delay": 2}},
    "actuators": {"jacket": {"delay": 1}},
}
# The jacket can heat the reactor past this limit within a few steps.
TRIPPING = {"T_max": 335.0, "T_c_max": 400.0}


def make(name, **options):
    return gymnasium.make(f"target_gym_rs:TargetGym/{name}-v1", **options)


def make_vec(name, num_envs, **options):
    return gymnasium.make_vec(f"target_gym_rs:TargetGym/{name}-v1", num_envs, **options)


def actions_for(env, rng):
    return rng.uniform(-1, 1, env.action_space.shape).astype(np.float32)


def assert_same(ours, theirs):
    assert data_equivalence(ours, theirs, exact=True), f"{ours}\ndiffers from\n{theirs}"


def python(*arguments, **options):
    """What a new interpreter prints, which must succeed."""
    done = subprocess.run(
        [sys.executable, *arguments], capture_output=True, text=True, timeout=300, **options
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def run_examples(page, needing=None):
    """Runs a page's Python blocks in order: those that import `needing`, or else the light ones."""
    blocks = re.findall(r"^```python\n(.*?)^```", page.read_text("utf-8"), re.S | re.M)

    def heavy(block):
        return set(re.findall(r"^(?:import|from) (jax|ray|stable_baselines3)\b", block, re.M))

    chosen = [block for block in blocks if heavy(block) == ({needing} if needing else set())]
    names = {}
    for block in chosen:
        exec(compile(block, page.name, "exec"), names)
    return len(chosen)
