"""report.html: one file that works offline."""

from typing import Any

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined

from daslam_agents.exploration import Exploration
from daslam_agents.report.replay import Replay, picture
from daslam_env.maps import crop_to_known

_MOST_PATH_POINTS = 8000


def render_report(run: Exploration, replay: Replay, result: dict[str, Any]) -> str:
    rollout, belief = run.rollout, run.rollout.belief
    times = rollout.times
    rows = np.unique(np.linspace(0, len(times) - 1, _MOST_PATH_POINTS).astype(int))
    data = {
        "frames": replay.frames,
        "world": picture(run.scenario.world.grid),
        # Entropy is taken over the final map's extent, so that the curve ignores the grid's growth.
        "mapCells": crop_to_known(belief.grid).cells.size,
        "times": times[rows].round(1).tolist(),
        "truePath": rollout.true_poses[rows, :2].round(3).tolist(),
        "estimatedPath": rollout.estimated_poses[rows, :2].round(3).tolist(),
        "loops": belief.keyframes[belief.loops][..., :2].round(3).tolist(),
        "robotRadius": belief.robot.radius,
        "handedOverAt": run.mission.handed_over_at,
    }
    return render_page("report.html", result=result, data=data)


def render_page(name: str, **values: Any) -> str:
    templates = Environment(
        loader=PackageLoader(__name__, "page"), autoescape=True, undefined=StrictUndefined
    )
    return templates.get_template(name).render(values)
