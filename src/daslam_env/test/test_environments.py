import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import daslam_env  # noqa: F401
from daslam_env.conditions import Conditions, Randomisation
from daslam_env.errors import InputError
from daslam_env.robots import load_robot
from daslam_env.scenario import Scenario
from daslam_env.settings import override
from daslam_env.tasks import Task
from daslam_env.worlds import load_world
from daslam_native import Beliefs

IDS = [name for name in gymnasium.registry if name.startswith("DASLAM/")]
COMPLETENESS = "DASLAM/Completeness-v0"


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize("name", IDS)
def test_gymnasiums_checker_passes(name):
    check_env(gymnasium.make(name, render_mode="rgb_array").unwrapped)


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize("name", IDS)
def test_stable_baselines3s_checker_passes(name):
    pytest.importorskip("stable_baselines3.common.env_checker").check_env(gymnasium.make(name))


def test_the_thesis_observation_at_a_known_pose():
    robot = override(load_robot("thesis"), ["lidar.sigma=0"])
    belief = Scenario(load_world("ring"), robot, (1, 0.5, 0)).rollout(0).belief
    controls = Task().controls(1)
    controls.commands(np.array([2]))
    observation = Task().observe(Beliefs([belief]), controls)[0]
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
    env = pytest.importorskip("daslam_env.sb3_env").TaskVecEnv(2, task=Task(max_steps=3))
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


def test_latency_delays_the_robot_by_that_long():
    scenario = Scenario(load_world("ring"), load_robot("burger"))
    paths = []
    for latency_s in (0, 0.3):
        rollout = scenario.rollout(0, conditions=Conditions(latency_s=latency_s))
        for _ in range(20):
            rollout.step_velocity(0.2, 0)
        paths.append(rollout.simulator.path)
    assert paths[0] - paths[1] == pytest.approx(0.3 * 0.2)


def test_each_episode_draws_its_own_drift():
    def odometry_errors(drift):
        env = gymnasium.make_vec(COMPLETENESS, 32, randomise=Randomisation(drift=drift))
        env.reset(seed=0)
        for _ in range(5):
            env.step(np.ones(32, int))
        robots = [env.episodes.fleet.batch[i].simulator for i in range(32)]
        return np.array([np.linalg.norm(np.subtract(each.odometry, each.pose)) for each in robots])

    factors = odometry_errors((2, 6)) / odometry_errors((1, 1))
    assert 1.99 < factors.min() < 3
    assert 5 < factors.max() < 6.01
