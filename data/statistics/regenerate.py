"""Writes scipy.json beside this script: what SciPy makes of some samples, for tg-eval's tests.

Run it with NumPy and SciPy installed: `python data/statistics/regenerate.py`.
"""

import json
from pathlib import Path

import numpy as np
import scipy
from scipy import stats

RESAMPLES = 100_000
THRESHOLDS = [0.2, 0.5, 0.8]
rng = np.random.default_rng(1)


def estimate(strata, statistic):
    """The statistic and its 95 % percentile interval. SciPy resamples each stratum by itself."""

    def stacked(*samples, axis):
        return statistic(np.stack(samples, axis=-2))

    found = stats.bootstrap(
        strata, stacked, n_resamples=RESAMPLES, method="percentile", vectorized=True, rng=rng
    )
    return {
        "value": float(statistic(np.stack(strata))),
        "low": float(found.confidence_interval.low),
        "high": float(found.confidence_interval.high),
    }


def pooled(scores):
    return scores.reshape(*scores.shape[:-2], -1)


def case(scores):
    strata = list(scores.round(4))
    return {
        "scores": [stratum.tolist() for stratum in strata],
        "mean": estimate(strata, lambda s: pooled(s).mean(-1)),
        "iqm": estimate(strata, lambda s: stats.trim_mean(pooled(s), 0.25, axis=-1)),
        "median": estimate(strata, lambda s: np.median(s.mean(-1), axis=-1)),
        "profile": [estimate(strata, lambda s, t=t: (pooled(s) > t).mean(-1)) for t in THRESHOLDS],
        "first_decile": float(np.quantile(strata, 0.1)),
    }


cases = [
    case(rng.beta(8, 2, (1, 32))),
    # A size that four does not divide, with the low scores of trips.
    case(rng.beta(20, 2, (1, 30)) * np.where(rng.random((1, 30)) < 0.2, 0.1, 1.0)),
    # Tasks far apart, where a bootstrap that is not stratified is several times too wide.
    case(np.linspace(0.1, 0.9, 21)[:, None] + rng.normal(0, 0.04, (21, 5))),
]
fixture = {"scipy": scipy.__version__, "thresholds": THRESHOLDS, "cases": cases}
Path(__file__).with_name("scipy.json").write_text(json.dumps(fixture) + "\n")
