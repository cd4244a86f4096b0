import pickle

import imageio.v3 as imageio
import numpy as np
import pygame
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.wrappers import RecordVideo
from helpers import assert_same, make, make_vec

import target_gym_rs as tg
from target_gym_rs.pettingzoo import parallel_env

RGB = {"render_mode": "rgb_array"}


def frame_after(env, steps, every_step=False):
    env.reset(seed=0)
    for _ in range(steps):
        env.step([0.0])
        if every_step:
            env.render()
    return env.render()


def test_a_frame_shows_the_present_step_however_often_one_is_taken():
    env = make("cstr", **RGB)
    with pytest.raises(ResetNeeded):
        env.render()
    fifth = frame_after(env, 5)
    assert (fifth.shape, fifth.dtype) == ((750, 1400, 3), np.uint8)
    assert (frame_after(env, 4) != fifth).any()
    assert_same(frame_after(env, 5, every_step=True), fifth)


def test_changed_parameters_reach_the_dashboard():
    nominal, changed = make("cstr", **RGB), make("cstr", params={"T_max": 333}, **RGB)
    assert (frame_after(nominal, 0) != frame_after(changed, 0)).any()


def test_the_dashboard_shows_true_units_and_the_applied_action():
    plain, pid = make("cstr", **RGB), tg.controller("cstr")
    observation, _ = plain.reset(seed=0)
    for _ in range(5):
        observation = plain.step(pid(observation))[0]
    wrapped = make("cstr", scale_observations=True, residual=0.5, **RGB)
    assert_same(frame_after(wrapped, 5), plain.render())


def test_each_lane_has_the_history_of_its_own_episode():
    options = {"params": {"max_steps_in_episode": 3}, **RGB}
    envs, env = make_vec("cstr", 2, **options), make("cstr", **options)
    envs.reset(seed=[1, 0])
    for _ in range(2):
        envs.step(np.zeros((2, 1)))
    envs.reset(options={"reset_mask": np.array([True, False])})
    frames = envs.render()
    assert type(frames) is tuple
    assert_same(frames[1], frame_after(env, 2))
    for _ in range(2):
        envs.step(np.zeros((2, 1)))
    env.reset()
    assert_same(envs.render()[1], env.render())
    with pytest.raises(ValueError, match="at most 256 lanes can render"):
        make_vec("cstr", 257, **RGB)


def test_record_video_writes_a_frame_for_every_step(tmp_path):
    env = RecordVideo(make("cstr", **RGB), str(tmp_path / "clips"))
    env.reset(seed=0)
    for _ in range(3):
        env.step([0.0])
    env.close()
    (clip,) = (tmp_path / "clips").glob("*.mp4")
    assert imageio.imread(clip).shape == (4, 750, 1400, 3)


def test_a_window_keeps_up_by_itself_until_it_is_closed():
    env = make("cstr", render_mode="human")
    assert frame_after(env, 2) is None
    shown = pygame.surfarray.array3d(pygame.display.get_surface()).swapaxes(0, 1)
    assert_same(shown, frame_after(make("cstr", **RGB), 2))
    assert pickle.loads(pickle.dumps(env)).get_state() == env.get_state()
    pygame.event.post(pygame.event.Event(pygame.QUIT))
    frame_after(env, 2)
    assert not pygame.display.get_init()
    env.close()


def test_the_team_renders():
    team = parallel_env(**RGB)
    team.reset(seed=0)
    assert team.render().std() > 0


def test_a_scores_page_holds_its_plot_and_keeps_its_name_as_text():
    score = tg.score("cstr", "pid", name="<b>mine</b>", against=["pid"])
    assert imageio.imread(score.png()).std() > 0
    assert "&lt;b&gt;mine" in score._repr_html_()
