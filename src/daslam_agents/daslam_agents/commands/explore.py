"""`daslam explore`: one run in the simulator, with its files."""

import time
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import daslam_native as native
from daslam_agents.agents import make_agent, robot_for
from daslam_agents.exploration import Exploration, ExploreSettings
from daslam_agents.history import save_history
from daslam_agents.leftovers import frontiers_left
from daslam_agents.mission import Ending
from daslam_agents.outputs import (
    RUN_FILES,
    SAVE_SECONDS,
    check_folder,
    claim_folder,
    write_map_files,
    write_result,
)
from daslam_agents.report import render_report
from daslam_agents.report.replay import Replay
from daslam_agents.scoring import score
from daslam_agents.terminal import progress_bar
from daslam_env.errors import InputError
from daslam_env.files import write_text
from daslam_env.maps import Pose
from daslam_env.scenario import Scenario
from daslam_env.settings import override
from daslam_env.signals import stop_requests
from daslam_env.worlds import load_world

_COLUMNS = "t,x,y,yaw,true_x,true_y,true_yaw"
_SECONDS_PER_M2 = 0.03  # between frames of the replay; a good explorer then needs about 100


def explore(
    world: str,
    agent: str,
    start: Pose | None,
    robot: str | None,
    resolution: float | None,
    seed: int,
    assignments: list[str],
    out: Path | None,
    keepout: Path | None = None,
    resume: Path | None = None,
) -> bool:
    given = ExploreSettings(
        robot=robot_for(agent, robot), keepout=str(keepout or ""), resume=str(resume or "")
    )
    settings = override(given, assignments)
    check_folder(out, RUN_FILES)
    loaded, earlier = load_world(world, resolution), _true_poses(settings.resume)
    if start is None and len(earlier):
        x, y, yaw = earlier[-1].tolist()
        if not native.World(loaded.grid).collides(x, y, settings.robot.body.radius):
            start = x, y, yaw  # where the earlier run left the robot
    scenario = Scenario(loaded, settings.robot, start)
    run = Exploration(scenario, make_agent(agent, settings.robot, seed), seed, settings)
    world_name, agent_name = scenario.world.name, Path(agent).stem
    if start is None and scenario.world.start is None:
        print("{} names no start; using --start {:g} {:g} {:g}".format(world_name, *scenario.start))
    belief, truth = run.rollout.belief, run.rollout.simulator
    run.earlier_poses = earlier

    replay = Replay(max(1.0, _SECONDS_PER_M2 * scenario.arena.observable_area))
    name = f"{world_name}-{agent_name}-{seed}"
    with stop_requests() as stop, claim_folder(out, name, RUN_FILES) as folder:
        with progress_bar(f"{agent_name} in {world_name}", total=1) as show:
            saved_at = time.monotonic()

            def capture() -> None:
                replay.capture(
                    belief, truth.path, truth.coverage.completeness, run.mission.overlays()
                )
                show(truth.coverage.completeness, f"{truth.path:.0f} m")

            def watch() -> Ending | None:
                nonlocal saved_at
                if replay.is_due(belief):
                    capture()
                if time.monotonic() > saved_at + SAVE_SECONDS:
                    _save_map(run, folder)
                    saved_at = time.monotonic()
                return Ending("cancelled", "interrupted by the user") if stop.is_set() else None

            capture()
            ending = run.run(watch)
            capture()

        trajectory = _save_map(run, folder)
        result = score(run, ending) | {
            "frontiers_left": frontiers_left(belief, run.mission, ending),
            "homecoming": None,
            "world": world_name,
            "agent": agent_name,
            "seed": seed,
            "start": scenario.start,
            "settings": settings.model_dump(),
        }
        write_result(folder, result)
        page = render_report(
            result, belief, replay, trajectory, run.mission.handed_over_at, loaded.grid
        )
        write_text(folder / "report.html", page)

    handed_over = f", {run.fallback_m:.1f} m of it by frontier" if run.fallback_m else ""
    print(f"{ending.outcome}: {ending.reason}")
    print(
        f"Saw {truth.coverage.completeness:.1%} of the floor in {truth.time:.0f} s "
        f"and {truth.path:.1f} m{handed_over}"
    )
    print(f"Report: {(folder / 'report.html').resolve()}")
    return ending.outcome == "complete"


def _save_map(run: Exploration, folder: Path) -> NDArray[np.float64]:
    rollout = run.rollout
    trajectory = np.column_stack([rollout.times, rollout.estimated_poses, rollout.true_poses])
    write_map_files(folder, rollout.belief.grid, _COLUMNS, trajectory)
    write_text(folder / "decisions.csv", run.mission.log.csv())
    save_history(rollout.belief.history(), folder)
    return trajectory


def _true_poses(resumed: str) -> NDArray[np.float64]:
    """Where the run to resume truly went, if it was simulated. Only the scoring is told."""
    path = Path(resumed, "trajectory.csv")
    try:
        if resumed and path.is_file() and path.read_text().startswith(_COLUMNS):
            return np.loadtxt(path, delimiter=",", skiprows=1, usecols=(4, 5, 6), ndmin=2)
    except ValueError as error:
        raise InputError(f"{path} is damaged; restore it, or move it away") from error
    return np.zeros((0, 3))
