"""Time every interface, from Rust and from Python, and the reference package beside them.

    cargo xtask bench [TASK ...] [--reference PYTHON] [--only PART ...] [--json]

`PYTHON` is an interpreter that has target-gym 0.6.1. Every figure is a rate per second. The Rust
parts are those of `tg bench`. The reference's MPC takes about 15 minutes on the aircraft.
"""

import argparse
import json
import statistics
import subprocess
import sys
from pathlib import Path
from typing import Any

from ours import Ours
from timing import LANES, Rates

import target_gym_rs as tg

RUST = [
    "throughput",
    "lanes",
    "field",
    "jacobian",
    "pid",
    "mpc",
    "planners",
    "score",
    "csv",
    "render",
]
PYTHON = ["make", "make_vec", "sb3", "scan", "python_score"]


def printed(*command: str) -> Any:
    """The JSON on the last line that a command prints."""
    return json.loads(subprocess.check_output(command).splitlines()[-1])


def rust(task: str, parts: list[str], seconds: float) -> Rates:
    options = ["--json", "--millis", str(round(seconds * 1000)), "--only", ",".join(parts)]
    rates = printed(sys.executable, "-m", "target_gym_rs", "bench", task, *options)
    return {key: rate for key, rate in rates.items() if key not in ("task", "isa", "threads")}


def measure(task: str, args: argparse.Namespace) -> Rates:
    """Our rates, the reference's and their ratios, taken one after the other."""
    ours, rates = Ours(task, args.seconds), Rates()
    for part in args.only:
        rates.update(getattr(ours, part)() if part in PYTHON else rust(task, [part], args.seconds))
        if part == "make_vec":
            batch = rust(task, ["throughput"], args.seconds)[f"batch_{LANES}"]
            rates["make_vec / Rust"] = rates["make_vec"] / batch
    if args.reference:
        script = str(Path(__file__).with_name("reference.py"))
        theirs = printed(args.reference, "-BWignore", script, task, str(args.seconds), *args.only)
        for key in [key for key in theirs if key in rates]:
            rates[f"reference {key}"] = theirs[key]
            rates[f"{key} / reference"] = rates[key] / theirs[key]
    return rates


def import_milliseconds() -> float:
    """What importing the package adds to importing Gymnasium: the least of five."""
    program = (
        "import gymnasium, time; start = time.perf_counter(); import target_gym_rs;"
        "print(1e3 * (time.perf_counter() - start))"
    )
    return float(min(printed(sys.executable, "-c", program) for _ in range(5)))


def summarise(rows: dict[str, Rates]) -> None:
    """For each rate, its geometric mean over the tasks and its extremes."""
    print(f"\n{'':40}{'geometric mean':>16}{'least':>16}{'':22}{'most':>16}")
    for key in dict.fromkeys(key for rates in rows.values() for key in rates):
        found = sorted((rates[key], task) for task, rates in rows.items() if key in rates)
        mean, form = statistics.geometric_mean(rate for rate, _ in found), number_form(key)
        ends = (f"{rate:16{form}}  {task:20}" for rate, task in (found[0], found[-1]))
        print(f"{key:40}{mean:16{form}}", *ends, sep="")


def number_form(key: str) -> str:
    return ",.2f" if "/" in key else ",.0f"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("tasks", nargs="*", metavar="TASK", help="all, if none is given")
    parser.add_argument("--reference", metavar="PYTHON", help="time the reference there too")
    parser.add_argument("--only", nargs="+", choices=RUST + PYTHON, default=RUST + PYTHON)
    parser.add_argument("--seconds", type=float, default=0.3, help="the least time for each rate")
    parser.add_argument("--json", action="store_true", help="print one JSON object per task")
    args, rows = parser.parse_args(), {}
    for task in args.tasks or tg.task_names():
        rows[task] = rates = measure(task, args)
        lines = (f"\n  {key:38}{rate:16{number_form(key)}}" for key, rate in rates.items())
        print(
            json.dumps({"task": task, **rates}) if args.json else task + "".join(lines), flush=True
        )
    if not args.json:
        summarise(rows)
        print(f"\nImporting adds {import_milliseconds():.0f} ms to importing Gymnasium.")


if __name__ == "__main__":
    main()
