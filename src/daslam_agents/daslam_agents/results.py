"""The figures of result.json. Its format is in docs/formats.md."""

import math
from typing import Any

from daslam_agents.mission import Ending
from daslam_native import Belief

FORMAT = 1
_FIGURES = (
    "completeness", "estimated_completeness", "floor_m2", "known_area_m2", "path_m", "time_s",
    "path_to_95_m", "time_to_95_s", "path_to_99_m", "time_to_99_s", "collisions",
    "shield_interventions", "fallback_m", "ate_m", "odometry_error_m", "map_precision",
    "map_recall", "loop_closures", "mean_d_opt", "d_opt_to_95", "bits_per_m", "aim",
)  # fmt: skip


def make_result(ending: Ending | None, belief: Belief, **figures: float) -> dict[str, Any]:
    """Figures that are not given, or that the run never reached, are None."""
    figures |= {
        "estimated_completeness": belief.estimated_completeness(),
        "known_area_m2": belief.known_area,
        "loop_closures": len(belief.loops),
    }
    outcome, reason = ending or (None, "no run has ended")
    blank = {"format": FORMAT, "outcome": outcome, "reason": reason} | dict.fromkeys(_FIGURES)
    return blank | tidied(figures)


def tidied(figures: dict[str, float]) -> dict[str, Any]:
    return {
        key: value
        if isinstance(value, int)
        else None
        if math.isnan(value)
        else float(f"{value:.6g}")
        for key, value in figures.items()
    }
