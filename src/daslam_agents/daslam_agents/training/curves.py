"""Learning curves, of one training run or of several seeds."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

from daslam_env.files import atomic_write

_POINTS = 60
# Each panel's file, column and title.
_PANELS = (
    ("episodes.csv", "return", "Return in training"),
    ("evaluations.csv", "final_completeness", "Floor seen in evaluation"),
    ("evaluations.csv", "share_at_95", "Evaluation runs that reach 95%"),
)


def draw_curves(runs: Sequence[Path], path: Path) -> None:
    """A line for each run's folder and, if there are several, their mean."""
    figure = Figure(figsize=(12, 3.4), layout="constrained")
    for axes, (file, column, title) in zip(figure.subplots(1, 3), _PANELS, strict=True):
        curves = [_read_curve(run / file, column) for run in runs]
        for run, curve in zip(runs, curves, strict=True):
            axes.plot(*curve, ".-", linewidth=1, markersize=3, label=run.name)
        if len(runs) > 1 and all(len(steps) for steps, _ in curves):
            steps = min((steps for steps, _ in curves), key=np.max)
            mean = np.mean([np.interp(steps, *curve) for curve in curves], axis=0)
            axes.plot(steps, mean, color="black", linewidth=2, label="mean")
        axes.set(title=title, xlabel="steps")
        if file == "evaluations.csv":
            axes.set(xlim=(0, None), ylim=(0, 1.02))
        axes.grid(alpha=0.3)
    if len(runs) > 1:
        axes.legend()
    with atomic_write(path) as image:
        figure.savefig(image, format="png", dpi=110)


def _read_curve(path: Path, column: str) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    header, *lines = path.read_text().splitlines()
    if not lines:
        return np.zeros(0), np.zeros(0)
    rows = np.loadtxt(lines, delimiter=",", usecols=(0, header.split(",").index(column)), ndmin=2)
    means = np.array([part.mean(axis=0) for part in np.array_split(rows, min(_POINTS, len(rows)))])
    return means[:, 0], means[:, 1]
