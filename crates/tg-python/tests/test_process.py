"""Imports, threads, forks and signals."""

import json
import multiprocessing
import os
import shutil
import signal
import subprocess
import sys
import sysconfig
import threading
from pathlib import Path

import numpy as np
import pytest
from helpers import assert_same, make_vec, python

import target_gym_rs as tg

posix = pytest.mark.skipif(os.name != "posix", reason="needs fork and POSIX signals")


def test_import_loads_no_other_library_and_starts_no_thread():
    report = python(
        "-c",
        "import sys, psutil, gymnasium\n"
        "modules, threads = set(sys.modules), psutil.Process().num_threads()\n"
        "import target_gym_rs\n"
        "added = {name.split('.')[0] for name in set(sys.modules) - modules}\n"
        "print(added - sys.stdlib_module_names, psutil.Process().num_threads() - threads)",
    )
    assert report.strip() == "{'target_gym_rs'} 0"


def test_the_stubs_declare_all_of_the_native_module():
    assert (Path(tg.__file__).parent / "py.typed").exists()
    declared = Path(tg.__file__).with_name("_native.pyi").read_text()
    for name in tg._native.__all__:
        assert f'"{name}"' in declared
        item = getattr(tg._native, name)
        for member in vars(item) if isinstance(item, type) else ():
            assert member.startswith("_") or f"def {member}(" in declared


def test_the_wheel_installs_the_tg_command():
    command = shutil.which("tg", path=sysconfig.get_path("scripts"))
    listed = subprocess.run([command, "list", "--json"], capture_output=True, check=True).stdout
    assert [json.loads(line)["task"] for line in listed.splitlines()] == tg.task_names()
    refused = subprocess.run([command, "info", "csrt"], capture_output=True, text=True)
    assert refused.returncode == 1
    assert "the nearest is `cstr`" in refused.stderr


@posix
@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_child_steps_on_threads_of_its_own():
    envs, actions = make_vec("cstr", 4096, threads=2), np.zeros((4096, 1))
    envs.reset(seed=0)
    envs.step(actions)
    context = multiprocessing.get_context("fork")
    results = context.Queue()
    child = context.Process(target=lambda: results.put(envs.step(actions)), daemon=True)
    child.start()
    assert_same(results.get(timeout=60), envs.step(actions))
    child.join()


def test_a_call_during_another_threads_step_is_an_ordinary_exception():
    envs, actions = make_vec("distillation", 4096), np.zeros((4096, 2), np.float32)
    envs.reset(seed=0)
    refusals = []

    def keep_stepping():
        # Were the GIL held through a step, the two would never meet.
        for _ in range(2000):
            try:
                if refusals:
                    return
                envs.step(actions)
            except RuntimeError as error:
                refusals.append(str(error))

    other = threading.Thread(target=keep_stepping)
    other.start()
    keep_stepping()
    other.join()
    assert refusals[0] == "this object is in use by another call"
    envs.step(actions)


def test_a_panic_is_an_ordinary_exception():
    envs = make_vec("cstr", 2, max_episode_steps=1)
    envs.reset()
    envs.step(np.zeros((2, 1)))
    with pytest.raises(RuntimeError, match="internal error"):
        envs._engine.final_observations()  # There are none to index in this autoreset mode.
    envs.step(np.zeros((2, 1)))


@posix
@pytest.mark.parametrize(
    "work",
    [
        "tg.score(endless, 'pid', episodes=1000, against=[])",
        "tg.score(endless, 'mpc', against=[])",
        "tg.score(endless, lambda observations: observations[:, :1] * 0, against=[])",
        "tg.tune('cstr', episodes=1000, candidates=10**9)",
    ],
)
def test_ctrl_c_stops_work_that_would_take_hours(work):
    program = (
        "import os, signal, threading, target_gym_rs as tg\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "endless = tg.task('cstr', {'max_steps_in_episode': 10**7})\n"
        "threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()\n"
        f"{work}"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, timeout=60)
    assert done.returncode == -signal.SIGINT
    assert b"_native." in done.stderr
    assert done.stderr.endswith(b"KeyboardInterrupt\n")
