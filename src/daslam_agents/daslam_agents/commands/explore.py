"""`daslam explore`: one run in the simulator, with its files."""

from pathlib import Path

import numpy as np

from daslam_agents.agents import make_agent, robot_for
from daslam_agents.exploration import Exploration, ExploreSettings
from daslam_agents.mission import Ending
from daslam_agents.outputs import MAP_FILES, prepare_folder, write_map_files, write_result
from daslam_agents.report import render_report
from daslam_agents.report.replay import Replay
from daslam_agents.scoring import score
from daslam_agents.terminal import progress_bar
from daslam_env.files import write_text
from daslam_env.maps import Pose
from daslam_env.scenario import Scenario
from daslam_env.settings import override
from daslam_env.signals import stop_requests
from daslam_env.worlds import load_world


def explore(
    world: str,
    agent: str,
    start: Pose | None,
    robot: str | None,
    resolution: float | None,
    seed: int,
    assignments: list[str],
    out: Path | None,
) -> bool:
    settings = override(ExploreSettings(robot=robot_for(agent, robot)), assignments)
    scenario = Scenario(load_world(world, resolution), settings.robot, start)
    run = Exploration(scenario, make_agent(agent, settings.robot, seed), seed, settings)
    world_name, agent_name = scenario.world.name, Path(agent).stem
    if start is None and scenario.world.start is None:
        print("{} names no start; using --start {:g} {:g} {:g}".format(world_name, *scenario.start))

    replay, truth = Replay(run), run.rollout.simulator
    with stop_requests() as stop:
        files = [*MAP_FILES, "result.json", "report.html"]
        folder = prepare_folder(out, f"{world_name}-{agent_name}-{seed}", files)
        with progress_bar(f"{agent_name} in {world_name}", total=1) as show:

            def watch() -> Ending | None:
                if replay.capture_if_due():
                    show(truth.coverage.completeness, f"{truth.path:.0f} m")
                return Ending("cancelled", "interrupted by the user") if stop.is_set() else None

            ending = run.run(watch)
            replay.capture()
            show(truth.coverage.completeness, f"{truth.path:.0f} m")

        rollout = run.rollout
        trajectory = np.column_stack([rollout.times, rollout.estimated_poses, rollout.true_poses])
        write_map_files(folder, rollout.belief.grid, "t,x,y,yaw,true_x,true_y,true_yaw", trajectory)
        result = score(run, ending) | {
            "world": world_name,
            "agent": agent_name,
            "seed": seed,
            "start": scenario.start,
            "settings": settings.model_dump(),
        }
        write_result(folder, result)
        write_text(folder / "report.html", render_report(run, replay, result))

    handed_over = f", {run.fallback_m:.1f} m of it by frontier" if run.fallback_m else ""
    print(f"{ending.outcome}: {ending.reason}")
    print(
        f"Saw {truth.coverage.completeness:.1%} of the floor in {truth.time:.0f} s "
        f"and {truth.path:.1f} m{handed_over}"
    )
    print(f"Report: {(folder / 'report.html').resolve()}")
    return ending.outcome == "complete"
