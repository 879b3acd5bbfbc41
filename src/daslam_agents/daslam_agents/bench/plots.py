"""A bench's pictures, as PNG in base64."""

import base64
import io
import math
from collections.abc import Sequence

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from daslam_agents.bench.figures import figure_of, grouped
from daslam_agents.bench.runs import Record
from daslam_env.maps import crop_to_known, to_image
from daslam_native import OccupancyGrid

_DPI = 90
_PER_ROW = 4


def coverage_plot(records: Sequence[Record]) -> str:
    """Each agent's mean completeness against distance, over a band from its quartiles."""
    figure = Figure(figsize=(10, 4), dpi=_DPI, layout="constrained")
    axes = figure.subplots()
    ends = [record["path_to_99_m"] or record["path_m"] for record in records]
    metres = np.linspace(0, max(float(np.percentile(ends, 90)), 1), 200)
    agents, lines = grouped(records, "agent"), []
    for i, runs in enumerate(agents.values()):
        curves = [100 * np.interp(metres, *np.array(run["track"]).T[:2]) for run in runs]
        lines += axes.plot(metres, np.mean(curves, axis=0), color=f"C{i}")
        axes.fill_between(metres, *np.percentile(curves, [25, 75], axis=0), fc=f"C{i}", alpha=0.12)
    axes.axhline(95, color="grey", linestyle=":", linewidth=1)
    axes.set(
        xlabel="metres driven", ylabel="% of the floor seen", xlim=(0, metres[-1]), ylim=(0, 101)
    )
    axes.grid(alpha=0.3)
    for text in figure.legend(lines, list(agents), loc="outside right upper").get_texts():
        text.set_parse_math(False)
    return _encoded(figure)


def trajectories_plot(grid: OccupancyGrid, records: Sequence[Record]) -> str:
    """Each agent's true path in one world, on the first seed."""
    firsts = [runs[0] for runs in grouped(records, "agent").values()]
    grid, rows = crop_to_known(grid, 2), math.ceil(len(firsts) / _PER_ROW)
    image, (left, bottom) = to_image(grid), grid.origin
    right, top = np.add(grid.origin, np.multiply(image.size, grid.resolution)).tolist()
    height = 2.9 * min(image.height / image.width, 1.3) + 0.5
    figure = Figure(figsize=(3 * _PER_ROW, height * rows), dpi=_DPI, layout="constrained")
    for i, run in enumerate(firsts):
        axes = figure.add_subplot(rows, _PER_ROW, i + 1)
        axes.imshow(image, cmap="gray", vmin=0, vmax=255, extent=(left, right, bottom, top))
        _, _, x, y = np.array(run["track"]).T
        axes.plot(x, y, "-o", color=f"C{i}", linewidth=1.3, markevery=[0], markersize=5)
        verdict = "" if figure_of(run, "success") else ", failed"
        title = f"{run['agent']}\n{run['completeness']:.1%} in {run['path_m']:.0f} m{verdict}"
        axes.set_title(title, fontsize=10, parse_math=False)
        axes.set_axis_off()
    return _encoded(figure)


def _encoded(figure: Figure) -> str:
    pixels, size = FigureCanvasAgg(figure).print_to_buffer()  # type: ignore[no-untyped-call]
    png = io.BytesIO()
    Image.frombytes("RGBA", size, pixels).quantize(128).save(png, "PNG")
    return base64.b64encode(png.getvalue()).decode()
