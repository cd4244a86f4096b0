import json
import subprocess
import sys

import pytest
import torch
from helpers import EXAMPLES, python
from stable_baselines3 import PPO

import target_gym_rs as tg
from target_gym_rs.sb3 import TargetVecEnv

SMALL = {"lanes": 16, "n_steps": 16, "batch_size": 128, "n_epochs": 2, "units": 16}


def train(store, *options, config=SMALL):
    script = [str(EXAMPLES / "train.py"), str(store), "first_order", "--config", json.dumps(config)]
    return ["-B", *script, "--budgets", "300", "1100", "--seeds", "0", *options]


def test_an_interrupted_study_resumes_to_the_same_results(tmp_path):
    def results():
        return sorted(
            (bool(each["residual"]), each["training_steps"], each["returns"])
            for each in tg.learned_results(tmp_path)
        )

    python(*train(tmp_path, "--bounds", "0", "0.1"))
    whole = results()
    assert [each[:2] for each in whole] == [(False, 256), (False, 1024), (True, 256), (True, 1024)]
    for path in tmp_path.iterdir():
        stored = json.loads(path.read_text())
        if stored["residual"] and stored["training_steps"] == 1024:
            path.unlink()
    printed = python(*train(tmp_path, "--bounds", "0", "0.1"))
    assert {json.loads(line)["residual"] for line in printed.splitlines()} == {0.1}
    assert results() == whole
    assert [len(study["runs"]) for study in tg.learned_studies(tmp_path)] == [1] * 4

    changed = train(tmp_path, config=SMALL | {"units": 8})
    done = subprocess.run([sys.executable, *changed], capture_output=True, text=True)
    assert "other settings" in done.stderr
    assert results() == whole


def test_validation_records_nothing(tmp_path):
    options = ["--algorithm", "SAC", "--bounds", "0", "--validate"]
    printed = python(*train(tmp_path, *options, config={"learning_starts": 900}))
    assert [json.loads(line)["steps"] for line in printed.splitlines()] == [288, 1088]
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("device", ["cpu", *["cuda"] * torch.cuda.is_available()])
def test_the_gpu_update_is_the_stock_one(device, monkeypatch):
    monkeypatch.syspath_prepend(EXAMPLES)
    from gpu_ppo import GpuPPO

    def weights(algorithm, device, steps):
        options = {"n_steps": 16, "batch_size": 64, "n_epochs": 3, "ent_coef": 0.01, "seed": 0}
        envs = TargetVecEnv("four_tank", 16, scale_observations=True)
        model = algorithm("MlpPolicy", envs, 3e-3, device=device, **options).learn(steps)
        return torch.nn.utils.parameters_to_vector(model.policy.parameters()).detach()

    start, stock = weights(PPO, "cpu", 0), weights(PPO, "cpu", 512)
    assert (weights(GpuPPO, device, 512) - stock).norm() < 1e-3 * (stock - start).norm()
