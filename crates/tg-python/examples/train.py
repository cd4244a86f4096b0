"""Train stable-baselines3 agents by docs/protocol.md, and record their scores in a store.

    python train.py STORE [TASK ...] [--algorithm SAC] [--jobs 2]
    tg learned STORE

Runs that STORE holds are skipped, so the same command resumes after an interruption. With
`--validate` nothing is recorded: it prints scores on the validation seeds, for choosing settings.
"""

import argparse
import itertools
import json
import multiprocessing
import time
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import stable_baselines3
import torch
from gpu_ppo import GpuPPO
from stable_baselines3.common.utils import LinearSchedule
from stable_baselines3.common.vec_env import VecNormalize

import target_gym_rs as tg
from target_gym_rs.sb3 import TargetVecEnv

# `lanes`, `units`, `log_std_init` and `anneal` are read here; the rest goes to the algorithm.
CONFIGS: dict[str, dict[str, Any]] = {
    "PPO": {
        "lanes": 128,
        "units": 256,
        "log_std_init": -1,
        "anneal": True,
        "learning_rate": 1e-3,
        "n_steps": 64,
        "batch_size": 1024,
        "n_epochs": 10,
        "gae_lambda": 0.95,
        "clip_range": 0.2,
    },
    "SAC": {
        "lanes": 16,
        "units": 64,
        "anneal": False,
        "learning_rate": 3e-3,
        "batch_size": 256,
        "tau": 0.02,
        "gradient_steps": 1,
        "learning_starts": 1000,
    },
}


@dataclass
class Run:
    """One agent's training."""

    task: str
    algorithm: str
    config: dict[str, Any]
    residual: float | None
    seed: int
    stages: list[int]
    """The steps after which it is scored."""


def whole_rollouts(budget: float, config: dict[str, Any]) -> int:
    """The most steps within `budget` after which the agent has just been updated."""
    rollout: int = config["lanes"] * config.get("n_steps", 1)
    if budget < rollout:
        raise SystemExit(f"a budget of {budget:g} steps is less than one rollout of {rollout}")
    return int(budget) // rollout * rollout


def build(run: Run, suite: str, device: str) -> Any:
    scenario, options = None if suite == "nominal" else suite, dict(run.config)
    lanes = TargetVecEnv(
        run.task,
        options.pop("lanes"),
        stagger=True,
        scenario=scenario,
        residual=run.residual,
        threads=1,
    )
    gamma = 1 - 1 / lanes.task.steps
    policy = {"net_arch": [options.pop("units")] * 2, "optimizer_kwargs": {"fused": True}}
    if "log_std_init" in options:
        policy["log_std_init"] = options.pop("log_std_init")
    del options["anneal"]
    on_gpu = run.algorithm == "PPO" and device != "cpu"
    return (GpuPPO if on_gpu else getattr(stable_baselines3, run.algorithm))(
        "MlpPolicy",
        VecNormalize(lanes, gamma=gamma),
        gamma=gamma,
        policy_kwargs=policy,
        seed=run.seed,
        device=device,
        **options,
    )


def train(run: Run, suite: str, device: str, validate: bool) -> Iterator[tuple[tg.Score, float]]:
    """After each stage, the deterministic policy's score and the seconds of training so far."""
    model, seconds, last = build(run, suite, device), 0.0, run.stages[-1]
    envs = model.get_env()

    def policy(observations: Any) -> Any:
        return model.predict(envs.normalize_obs(observations), deterministic=True)[0]

    for steps in run.stages:
        if run.config["anneal"]:
            # The algorithm measures its progress against this stage's end, and the rate falls
            # to zero at the last one's.
            rate = run.config["learning_rate"]
            model.lr_schedule = LinearSchedule(rate, rate * (1 - steps / last), 1.0)
        start = time.perf_counter()
        model.learn(steps - model.num_timesteps, reset_num_timesteps=False)
        seconds += time.perf_counter() - start
        seeds: tg.scoring.SeedSet = "validation" if validate else "scored"
        task = envs.unwrapped.task
        yield (
            tg.score(task, policy, seed_set=seeds, against=["pid"], residual=run.residual),
            seconds,
        )


def work(job: tuple[Run, set[int], argparse.Namespace]) -> None:
    """Train one run, and record the stages that the store lacks."""
    run, stored, args = job
    torch.set_num_threads(1)
    torch.distributions.Distribution.set_default_validate_args(False)
    scores = train(run, args.suite, args.device, args.validate)
    for steps, (score, seconds) in zip(run.stages, scores, strict=True):
        if not args.validate and steps not in stored:
            tg.record_learned(
                args.store,
                score,
                algorithm=run.algorithm,
                library=f"stable-baselines3 {stable_baselines3.__version__}",
                training_steps=steps,
                wall_seconds=round(seconds, 1),
                agent_seed=run.seed,
                tag=args.tag,
                config={**described(run), "device": args.device},
                suite=args.suite,
            )
        line = {"task": run.task, "residual": run.residual, "seed": run.seed, "steps": steps}
        lead = score.against("pid")["difference"]["value"]
        figures = {"score": score.reward_per_step, "over_pid": lead, "seconds": seconds}
        print(json.dumps(line | {k: round(v, 4) for k, v in figures.items()}), flush=True)


def described(run: Run) -> dict[str, Any]:
    return {**run.config, "budget": run.stages[-1]}


def stored_stages(run: Run, results: list[dict[str, Any]]) -> set[int]:
    """The stages of `run` among the `results` of its task and arm. Other settings are refused."""
    stages = set()
    for result in results:
        config = {key: value for key, value in result["config"].items() if key != "device"}
        if config != described(run):
            raise SystemExit(f"the store has {run.task} under other settings: give a new --tag")
        if result["agent_seed"] == run.seed:
            stages.add(result["training_steps"])
    return stages


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("store", type=Path, help="the folder of results")
    add("tasks", nargs="*", metavar="TASK", help="all, if none is given")
    add("--algorithm", choices=CONFIGS, default="PPO")
    add("--bounds", nargs="+", type=float, default=[0, 0.05, 0.25], help="0 learns from scratch")
    add("--seeds", nargs="+", type=int, default=range(5), help="the agents' seeds")
    add("--budgets", nargs="+", type=float, default=[1e5, 1e6], help="steps at which to score")
    add("--config", type=json.loads, default={}, help="a JSON object of settings to change")
    add("--suite", choices=["nominal", "field"], default="nominal")
    add("--tag", default="", help="a label for the study")
    add("--validate", action="store_true", help="score on the validation seeds, and record nothing")
    add("--jobs", type=int, default=1, help="runs at a time")
    add("--device", default="cpu", help="where gradient steps are taken, such as cuda")
    return parser.parse_intermixed_args()


def main() -> None:
    args = arguments()
    config = CONFIGS[args.algorithm] | args.config
    stages = sorted({whole_rollouts(budget, config) for budget in args.budgets})
    tasks = [tg.task(name).name for name in args.tasks or tg.task_names()]
    results = defaultdict(list)
    for each in [] if args.validate else tg.learned_results(args.store):
        if (each["tag"], each["suite"], each["algorithm"]) == (
            args.tag,
            args.suite,
            args.algorithm,
        ):
            results[each["task"], (each["residual"] or {}).get("bound")].append(each)
    jobs = []
    # Seeds go outermost, so that an interrupted study covers every task and arm alike.
    for seed, task, bound in dict.fromkeys(itertools.product(args.seeds, tasks, args.bounds)):
        run = Run(task, args.algorithm, config, bound or None, seed, stages)
        if not (stored := stored_stages(run, results[task, run.residual])).issuperset(stages):
            jobs.append((run, stored, args))
    with multiprocessing.get_context("spawn").Pool(args.jobs) as pool:
        for _ in pool.imap_unordered(work, jobs):
            pass


if __name__ == "__main__":
    main()
