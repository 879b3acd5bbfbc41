import gc
import inspect
import types

import numpy as np
import pytest

import daslam_native as native
from daslam_agents.agents import make_agent, robot_for
from daslam_agents.agents.base import Agent, Done, Velocity
from daslam_agents.commands.catalogue import describe_agents
from daslam_agents.exploration import Exploration, RunSettings
from daslam_agents.mission import Ending, Mission, MissionSettings
from daslam_agents.scoring import normalised_pose_error, score
from daslam_env.maps import crop_to_known
from daslam_env.poses import rigid_alignment, rotation
from daslam_env.robots import load_robot
from daslam_env.scenario import Scenario
from daslam_env.worlds import World, load_world


def start(world, agent="frontier", seed=0, robot=None, **settings):
    profile = robot_for(agent, robot) if isinstance(agent, str) else load_robot(robot or "burger")
    scenario = Scenario(load_world(world), profile)
    agent = make_agent(agent, scenario.robot, seed) if isinstance(agent, str) else agent
    return Exploration(scenario, agent, seed, RunSettings(**settings))


def explore(*arguments, **settings):
    run = start(*arguments, **settings)
    return score(run, run.run())


class Scripted(Agent):
    def __init__(self, answer, is_learned=False):
        self.answer, self.is_learned = answer, is_learned

    def decide(self, belief, last_goal):
        return self.answer()


@pytest.mark.parametrize(
    ("world", "robot"),
    [
        ("rooms", "burger"),
        ("ring", "burger"),
        ("maze", "thesis"),
        ("house:1", "waffle"),
        ("office:0", "burger"),
    ],
)
def test_frontier_maps_a_world_and_stops(world, robot):
    result = explore(world, robot=robot)
    assert (result["outcome"], result["collisions"]) == ("complete", 0)
    assert result["completeness"] > 0.97
    assert result["ate_m"] < 0.1
    assert min(result["map_precision"], result["map_recall"]) > 0.9


def test_the_shipped_policy_beats_random_with_no_hand_over():
    def median_completeness(agent):
        return np.median(
            [
                explore("rooms", agent, seed, fallback=False, time_limit_s=200)["completeness"]
                for seed in range(5)
            ]
        )

    assert median_completeness("completeness") > 0.95
    assert median_completeness("random") < 0.8


def test_the_covariance_matches_the_error_and_odometry_drifts_as_stated():
    errors, drifts = [], []
    for seed in range(24):
        run, run_errors = start(f"house:{500 + seed}", seed=seed), []
        result = score(
            run,
            run.run(
                lambda run=run, kept=run_errors: kept.append(normalised_pose_error(run.rollout))
            ),
        )
        errors.append(np.mean(run_errors))
        drifts.append(result["odometry_error_m"] / result["path_m"])
    assert 3 / 3 < np.mean(errors) < 3 * 3
    assert 0.01 < np.mean(drifts) < 0.03


@pytest.mark.parametrize("name", describe_agents())
def test_no_agent_holds_a_way_to_the_truth(name):
    """Follows every Python reference, and every property of a native object."""

    def reachable(root):
        seen, queue = {}, [root]
        while queue:
            each = queue.pop()
            if id(each) in seen or isinstance(each, type | types.ModuleType | types.FunctionType):
                continue
            seen[id(each)] = each
            queue += gc.get_referents(each)
            if type(each).__module__.startswith("daslam_native") and not isinstance(
                each, native.GoalStatus
            ):
                properties = inspect.getmembers(
                    type(each), lambda member: isinstance(member, property)
                )
                queue += [getattr(each, key) for key, _ in properties]
        return {type(each) for each in seen.values()}

    truth = {native.Rollout, native.Simulator, native.Arena, native.World, World, Scenario}
    run = start("rooms", name, time_limit_s=20)
    run.run()
    assert reachable(run) >= truth
    assert not reachable((run.mission, run.rollout.belief)) & truth


@pytest.mark.parametrize("name", describe_agents())
def test_an_agent_acts_alike_in_worlds_that_differ_only_out_of_sight(name):
    robot, world = robot_for(name, None), load_world("ring")
    settings = RunSettings(time_limit_s=4.2 / robot.body.max_speed)  # too short to see the far half
    cells = world.grid.cells.copy()
    cells[:, cells.shape[1] // 2 :] = 100
    halved = World(
        "halved", native.OccupancyGrid(cells, world.grid.resolution, world.grid.origin), world.start
    )
    commands = []
    for each in (world, halved):
        run = Exploration(Scenario(each, robot), make_agent(name, robot, 0), 0, settings)
        run.run()
        commands.append(run.rollout.commands)
    assert np.abs(commands[0]).sum() > 10
    assert np.array_equal(*commands)


def test_exploring_through_an_outside_grid_whose_size_and_origin_jump():
    scenario, rng = Scenario(load_world("rooms"), load_robot("burger")), np.random.default_rng(0)
    outside = scenario.rollout(0)  # its own belief plays the other SLAM
    sensors, shift = outside.simulator, np.array([40.0, -7.0])
    robot, lidar = scenario.robot.native_model(), scenario.robot.native_lidar()
    belief = native.Belief(robot, lidar, 0, sensors.odometry, sensors.ranges, native.SlamConfig())
    mission = Mission(make_agent("frontier", scenario.robot, 0), MissionSettings())
    navigator, shapes = None, set()
    for step in range(5000):
        if step % 5 == 0:
            grid = crop_to_known(outside.belief.grid, margin=int(rng.integers(3)))
            jump = shift + rng.uniform(-0.02, 0.02, 2)
            cells = np.where(grid.cells >= 50, 100, np.minimum(grid.cells, 0))
            x, y, yaw = outside.belief.pose
            belief.adopt_map(
                native.OccupancyGrid(cells, grid.resolution, grid.origin + jump),
                (x + jump[0], y + jump[1], yaw),
            )
            shapes.add(cells.shape)
        if navigator is None or navigator.status != native.GoalStatus.DRIVING:
            decision = mission.decide(belief, navigator and navigator.status)
            if isinstance(decision, Ending):
                break
            navigator = native.Navigator(decision)
        outside.step_velocity(*belief.shield(*navigator.drive(belief)), shield=False)
        belief.observe(
            sensors.time, sensors.odometry, sensors.ranges if sensors.has_new_scan else None
        )
    assert len(shapes) > 10
    assert (decision.outcome, outside.collisions) == ("complete", 0)
    assert sensors.coverage.completeness > 0.97
    assert belief.keyframes[0, :2] == pytest.approx(shift + scenario.start[:2], abs=0.1)


def test_a_learned_agent_that_stalls_hands_over():
    circling = Scripted(lambda: Velocity(0, 1), is_learned=True)
    alone, helped = explore("rooms", circling, fallback=False), explore("rooms", circling)
    assert (alone["outcome"], alone["fallback_m"]) == ("stalled", 0)
    assert helped["outcome"] == "complete"
    assert helped["fallback_m"] == pytest.approx(helped["path_m"])


def test_each_way_of_ending_is_named_truthfully():
    assert explore("rooms", Scripted(lambda: Done("bored")))["outcome"] == "stalled"
    assert explore("rooms", time_limit_s=5)["outcome"] == "timeout"
    failed = explore("rooms", Scripted(lambda: 1 / 0))
    assert failed["outcome"] == "failed"
    assert "ZeroDivisionError" in failed["reason"]


def test_alignment_recovers_a_rigid_motion():
    points = np.random.default_rng(0).normal(size=(20, 2))
    turn, shift = rigid_alignment(points, points @ rotation(2.0).T + (3, -1))
    assert turn == pytest.approx(rotation(2.0))
    assert shift == pytest.approx([3, -1])


@pytest.mark.parametrize("answer", [None, (0.2, 0), native.Goal(np.nan, 0)])
def test_an_agent_that_answers_nonsense_ends_the_run_with_its_map(answer):
    result = explore("rooms", Scripted(lambda: answer))
    assert (result["outcome"], result["path_m"]) == ("failed", 0)
    assert result["known_area_m2"] > 5
