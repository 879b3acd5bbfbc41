"""report.html: one file that works offline."""

from typing import Any

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined
from numpy.typing import NDArray

from daslam_agents.report.replay import Replay, picture
from daslam_env.maps import crop_to_known
from daslam_native import Belief, OccupancyGrid

_MOST_PATH_POINTS = 8000


def render_report(
    result: dict[str, Any],
    belief: Belief,
    replay: Replay,
    trajectory: NDArray[np.float64],
    handed_over_at: float | None,
    world: OccupancyGrid | None = None,
) -> str:
    """The trajectory has the belief's times and poses; and the true ones, if there is a `world`."""
    rows = trajectory[np.unique(np.linspace(0, len(trajectory) - 1, _MOST_PATH_POINTS).astype(int))]
    data = {
        "frames": replay.frames,
        "world": picture(world or belief.grid),
        # Entropy is taken over the final map's extent, so that the curve ignores the grid's growth.
        "mapCells": crop_to_known(belief.grid).cells.size,
        "times": rows[:, 0].round(1).tolist(),
        "truePath": rows[:, 4:6].round(3).tolist() if world else [],
        "estimatedPath": rows[:, 1:3].round(3).tolist(),
        "loops": belief.keyframes[belief.loops][..., :2].round(3).tolist(),
        "robotRadius": belief.robot.radius,
        "handedOverAt": handed_over_at,
        "frontiersLeft": [[each["x"], each["y"]] for each in result["frontiers_left"]],
    }
    return render_page("report.html", result=result, data=data)


def render_page(name: str, **values: Any) -> str:
    templates = Environment(
        loader=PackageLoader(__name__, "page"), autoescape=True, undefined=StrictUndefined
    )
    return templates.get_template(name).render(values)
