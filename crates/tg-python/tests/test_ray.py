import runpy
import tempfile
from pathlib import Path

import numpy as np
import pytest
from helpers import EXAMPLES, SCENARIO, assert_same, make_vec

import target_gym_rs as tg


@pytest.fixture(scope="module")
def ray():
    """A cluster that talks to nothing but loopback."""
    with tempfile.TemporaryDirectory() as home, pytest.MonkeyPatch.context() as patch:
        # Unless this file names a provider, Ray asks the clouds' metadata services which one it
        # runs on, even with usage statistics off.
        Path(home, "ray_bootstrap_config.yaml").write_text("provider: {type: local}\n")
        patch.setenv("HOME", home)
        patch.setenv("USERPROFILE", home)
        patch.setenv("RAY_USAGE_STATS_ENABLED", "0")
        # Despite its name, this is what keeps 127.0.0.1 on Linux too. It is read on import.
        patch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
        import ray

        assert ray.__version__.startswith("2.49."), "pyproject.toml says why it must be this one"
        assert not ray._private.ray_constants.ENABLE_RAY_CLUSTER
        ray.init(
            "local",
            num_cpus=2,
            resources={"TPU": 0},
            object_store_memory=100 << 20,
            include_dashboard=False,
            _node_ip_address="127.0.0.1",
            _temp_dir=home,
        )
        assert [node["NodeManagerAddress"] for node in ray.nodes()] == ["127.0.0.1"]
        yield ray
        ray.shutdown()


def test_the_example_gives_the_local_score_exactly(ray, capsys):
    example = runpy.run_path(EXAMPLES / "score_on_ray.py", run_name="__main__")
    local = tg.score(
        tg.task("cstr", {"q": 102}), example["proportional"], episodes=256, against=["pid"]
    )
    assert str(local) in capsys.readouterr().out
    task = tg.task("cstr", scenario=SCENARIO)
    local = tg.score(task, "pid", episodes=10, against=["pid"], name="policy")
    assert example["score_on_ray"](task, tg.controller(task), 10, 3) == local


def test_an_environment_and_its_controller_go_on_in_another_process(ray):
    def go_on(envs, pid, observations):
        for _ in range(10):
            observations = envs.step(pid(observations))[0]
        return observations

    envs, pid = make_vec("glass_furnace", 4), tg.controller("glass_furnace", num_envs=4)
    observations = go_on(envs, pid, envs.reset(seed=0)[0])
    remote = np.array(ray.get(ray.remote(go_on).remote(envs, pid, observations)))
    assert_same(remote, go_on(envs, pid, observations))
