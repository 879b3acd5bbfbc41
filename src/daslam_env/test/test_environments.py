import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from stable_baselines3.common.env_checker import check_env as check_for_sb3

import daslam_env  # noqa: F401
from daslam_env.errors import InputError
from daslam_env.robots import load_robot
from daslam_env.sb3_env import TaskVecEnv
from daslam_env.scenario import Scenario
from daslam_env.settings import override
from daslam_env.tasks import Task
from daslam_env.worlds import load_world
from daslam_native import Beliefs

IDS = [name for name in gymnasium.registry if name.startswith("DASLAM/")]
COMPLETENESS = "DASLAM/Completeness-v0"


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize("name", IDS)
def test_both_checkers_pass(name):
    check_env(gymnasium.make(name, render_mode="rgb_array").unwrapped)
    check_for_sb3(gymnasium.make(name))


def test_the_thesis_observation_at_a_known_pose():
    robot = override(load_robot("thesis"), ["lidar.sigma=0"])
    belief = Scenario(load_world("ring"), robot, (1, 0.5, 0)).rollout(0).belief
    observation = Task().observe(Beliefs([belief]), np.array([2]))[0]
    ahead, left, right, front_right = 1, 1, 0.5 / 3.5, 0.707 / 3.5
    assert observation[[0, 2, 3, 4]] == pytest.approx([ahead, left, right, front_right], abs=0.011)
    assert observation[5:] == pytest.approx([1, belief.known_area / 100], abs=0.006)


def test_driving_straight_earns_the_new_area_and_ends_in_a_collision():
    env = gymnasium.make(COMPLETENESS)
    env.reset(seed=0)
    belief = env.unwrapped.episodes.fleet.beliefs[0]
    first_area, rewards, terminated = belief.known_area, [], False
    while not terminated:
        _, reward, terminated, truncated, _ = env.step(0)
        rewards.append(reward)
        assert not truncated
    assert rewards[-1] == pytest.approx(-100, abs=1)
    assert sum(rewards) + 100 == pytest.approx(belief.known_area - first_area)


def test_the_native_batch_equals_single_environments():
    options = {"worlds": ["rooms", "pillars"], "task": Task(max_steps=40)}
    batch = gymnasium.make_vec(COMPLETENESS, 3, **options)
    same_step = {"autoreset_mode": gymnasium.vector.AutoresetMode.SAME_STEP}
    singles = gymnasium.make_vec(COMPLETENESS, 3, "sync", vector_kwargs=same_step, **options)
    assert np.array_equal(batch.reset(seed=5)[0], singles.reset(seed=5)[0])
    endings = 0
    for actions in np.random.default_rng(0).integers(3, size=(100, 3)):
        (*ours, our_info), (*theirs, their_info) = batch.step(actions), singles.step(actions)
        assert all(map(np.array_equal, ours, theirs))
        for i in np.flatnonzero(ours[2] | ours[3]):
            assert np.array_equal(our_info["final_obs"][i], their_info["final_obs"][i])
            endings += 1
    assert endings >= 6


def test_the_sb3_batch_reports_a_timeout_as_truncation():
    env = TaskVecEnv(2, task=Task(max_steps=3))
    env.seed(0)
    env.reset()
    for _ in range(3):
        observations, _, dones, infos = env.step(np.array([1, 2]))
    assert dones.all()
    assert infos[0]["TimeLimit.truncated"]
    assert infos[0]["episode"]["l"] == 3
    assert (infos[1]["terminal_observation"][5], observations[1, 5]) == (1, 0)


def test_a_misspelt_term_is_refused_with_the_right_name():
    with pytest.raises(InputError, match="did you mean 'collision'"):
        override(Task(), ["rewards.colision=-1"])
