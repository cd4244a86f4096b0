"""Time the Python interfaces, beside the Rust batch and the reference package.

    python crates/tg-python/benches/speed.py [TASK ...] [--reference PYTHON] [--json]

`PYTHON` is an interpreter that has target-gym 0.6.1. Rates are steps per second, each the best of
four stretches, under actions drawn from ±0.2 as `tg bench` draws them. Ours include resets. In the
`scan` columns both sides run data/reference/throughput.py's loop, at 4096 lanes.
"""

import argparse
import importlib.util
import itertools
import json
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from typing import Any

import gymnasium
import numpy as np

LANES = 4096
DEPTH = 64
REACH = 0.2
STRETCHES = 4
# The rate that `make_vec` is held to: this share of the Rust batch's, or the ceiling.
SHARE, CEILING = 0.7, 150e6
Rates = dict[str, float]


def calls_per_second(call: Callable[[], object], seconds: float) -> float:
    """The best of several stretches, after one call that may compile."""
    call()
    best = 0.0
    for _ in range(STRETCHES):
        start, calls = time.perf_counter(), 0
        while (elapsed := time.perf_counter() - start) < seconds / STRETCHES or not calls:
            call()
            calls += 1
        best = max(best, calls / elapsed)
    return best


def actions(*shape: int) -> Any:
    return np.random.default_rng(1).uniform(-REACH, REACH, (DEPTH, *shape)).astype(np.float32)


def single_rate(env: Any, seconds: float, burst: int) -> float:
    cycle = itertools.cycle(list(actions(*env.action_space.shape)))
    env.reset(seed=0)

    def run() -> None:
        for action in itertools.islice(cycle, burst):
            _, _, terminated, truncated, _ = env.step(action)
            if terminated or truncated:
                env.reset()

    return burst * calls_per_second(run, seconds)


def batch_rate(envs: Any, size: int, seconds: float) -> float:
    each = list(actions(LANES, size))

    def run() -> None:
        for action in each:
            envs.step(action)

    return DEPTH * LANES * calls_per_second(run, seconds)


def scan_rate(env: Any, params: Any, seconds: float) -> float:
    import jax

    keys = jax.random.split(jax.random.PRNGKey(0), LANES)
    first, state = jax.vmap(env.reset_env, (0, None))(keys, params)
    each = jax.numpy.asarray(actions(LANES, (env.action_space(params).shape or (1,))[0]))

    def body(carry: Any, action: Any) -> Any:
        seen, state, reward, *_ = jax.vmap(env.step_env, (0, 0, 0, None))(
            keys, carry[0], action, params
        )
        return (state, carry[1] + seen, carry[2] + reward), None

    rollout = jax.jit(lambda start, each: jax.lax.scan(body, start, each)[0])
    start = (state, first, jax.numpy.zeros(LANES))
    rate = calls_per_second(lambda: jax.block_until_ready(rollout(start, each)), seconds)
    return DEPTH * LANES * rate


def ours(name: str, seconds: float, interfaces: list[str]) -> Rates:
    import target_gym_rs as tg

    task, rates = tg.task(name), {}
    id, size = f"TargetGym/{task.id}", len(task.actions)
    if "make" in interfaces:
        rates["make"] = single_rate(gymnasium.make(id), seconds, 1024)
    if "make_vec" in interfaces:
        envs = gymnasium.make_vec(id, LANES)
        envs.reset(seed=0)
        rates["make_vec"] = batch_rate(envs, size, seconds)
        millis = str(round(seconds * 1000))
        rust = printed(
            sys.executable, "-m", "target_gym_rs", "bench", name, "--json", "--millis", millis
        )
        rates["rust"] = rust[f"batch_{LANES}"]
        rates["make_vec / target"] = rates["make_vec"] / min(SHARE * rates["rust"], CEILING)
    if "sb3" in interfaces and importlib.util.find_spec("stable_baselines3"):
        from target_gym_rs.sb3 import TargetVecEnv

        adapter = TargetVecEnv(task, LANES)
        adapter.reset()
        rates["sb3"] = batch_rate(adapter, size, seconds)
    if "scan" in interfaces and importlib.util.find_spec("jax"):
        from target_gym_rs.jax import make

        rates["scan"] = scan_rate(*make(task), seconds)
    if "score" in interfaces:
        policy = tg.controller(task, num_envs=32)

        def score() -> None:
            policy.reset()
            tg.score(task, lambda observations: policy(observations), against=[])

        rates["score"] = 32 * task.steps * calls_per_second(score, seconds)
    return rates


def reference(name: str, seconds: float, interfaces: list[str]) -> Rates:
    from target_gym import gym_wrapper_factory
    from target_gym.registry import REGISTRY

    spec, rates = REGISTRY[name], {}
    env, params = spec.make_env(), spec.make_test_params()
    if "make" in interfaces:
        rates["make"] = single_rate(gym_wrapper_factory(lambda: env)(env_params=params), seconds, 1)
    if "scan" in interfaces:
        rates["scan"] = scan_rate(env, params, seconds)
    return rates


def printed(*command: str) -> Any:
    """The JSON on the last line that a command prints."""
    return json.loads(subprocess.check_output(command).splitlines()[-1])


def import_milliseconds() -> float:
    """What importing the package adds to importing Gymnasium: the least of five."""
    program = (
        "import gymnasium, time; start = time.perf_counter(); import target_gym_rs;"
        "print(1e3 * (time.perf_counter() - start))"
    )
    return float(min(printed(sys.executable, "-c", program) for _ in range(5)))


def show(label: str, rates: Rates, as_json: bool, heading: bool = False) -> None:
    if as_json:
        print(json.dumps({"task": label, **rates}), flush=True)
        return
    if heading:
        print(f"{'task':20}", *(f"{column:>17}" for column in rates))
    cells = (f"{rate:17,.{2 if '/' in column else 0}f}" for column, rate in rates.items())
    print(f"{label:20}", *cells, flush=True)


def main() -> None:
    interfaces = ["make", "make_vec", "sb3", "scan", "score"]
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("tasks", nargs="*", metavar="TASK", help="all, if none is given")
    parser.add_argument("--reference", metavar="PYTHON", help="time the reference there too")
    parser.add_argument("--only", nargs="+", choices=interfaces, default=interfaces)
    parser.add_argument("--seconds", type=float, default=0.3, help="the least time for each rate")
    parser.add_argument("--json", action="store_true", help="print one JSON object per line")
    parser.add_argument("--as-reference", action="store_true", help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.as_reference:
        print(json.dumps(reference(args.tasks[0], args.seconds, args.only)))
        return

    import target_gym_rs as tg

    rows: list[Rates] = []
    for name in args.tasks or tg.task_names():
        rates = ours(name, args.seconds, args.only)
        if args.reference:
            options = ["--as-reference", "--seconds", str(args.seconds), "--only", *args.only]
            theirs = printed(args.reference, "-W", "ignore", __file__, name, *options)
            for column in sorted(theirs.keys() & rates.keys()):
                rates[f"reference {column}"] = theirs[column]
                rates[f"{column} / reference"] = rates[column] / theirs[column]
        show(name, rates, args.json, heading=not rows)
        rows.append(rates)
    means = {column: statistics.geometric_mean(row[column] for row in rows) for column in rows[0]}
    show("geometric mean", means, args.json)
    show("import", {"added ms": import_milliseconds()}, args.json, heading=True)


if __name__ == "__main__":
    main()
