import numpy as np
import pytest

import target_gym_rs as tg

HEAVY = ["test_sb3.py", "test_training.py", "test_jax.py", "test_ray.py"]


def pytest_addoption(parser):
    parser.addoption("--full", action="store_true", help="also test with torch, JAX and Ray")


def pytest_ignore_collect(collection_path, config):
    return (collection_path.name in HEAVY and not config.getoption("--full")) or None


@pytest.fixture(params=tg.task_names())
def name(request):
    return request.param


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture(autouse=True)
def _no_display(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
