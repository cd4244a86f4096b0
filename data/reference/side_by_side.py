#!/usr/bin/env python3
"""Our batch throughput beside the reference package's, task by task in one run, as a table.

python side_by_side.py PATH_TO_TG [TASK ...]
"""

import json
import statistics
import subprocess
import sys

from target_gym.registry import REGISTRY
from throughput import BATCHES, steps_per_second


def bench(tg: str, *arguments: str) -> dict[str, float]:
    done = subprocess.run([tg, "bench", "--json", *arguments], check=True, capture_output=True)
    rates: dict[str, float] = json.loads(done.stdout)
    return rates


if __name__ == "__main__":
    tg, ratios = sys.argv[1], []
    print("| task | reference | ours | ratio | full range | `field` | single |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for task in sys.argv[2:] or REGISTRY:
        theirs = max(steps_per_second(task, batch) for batch in BATCHES)
        ours, field = bench(tg, task), bench(tg, task, "--scenario", "field")
        ratios.append(ours["steps_per_s"] / theirs)
        rates = (ours["full_range_steps_per_s"], field["steps_per_s"], ours["single_steps_per_s"])
        cells = [
            task,
            f"{theirs / 1e6:.3g}",
            f"{ours['steps_per_s'] / 1e6:.4g}",
            f"{ratios[-1]:.1f}",
        ]
        print("|", " | ".join(cells + [f"{rate / 1e6:.3g}" for rate in rates]), "|", flush=True)
    print(f"\nGeometric mean of the ratios: {statistics.geometric_mean(ratios):.1f}")
