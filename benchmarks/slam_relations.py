"""The error of a trajectory over reference relations (Kümmerle et al., 2009).

python benchmarks/slam_relations.py runs/intel-slam/trajectory.csv intel.relations
"""

import argparse
from pathlib import Path

import numpy as np
from numpy.typing import NDArray


def relation_errors(
    trajectory: NDArray[np.float64], relations: NDArray[np.float64]
) -> NDArray[np.float64]:
    """Per relation: metres, radians, and metres in its length alone.

    Rows are `t x y yaw` and `t1 t2 x y z roll pitch yaw`.
    """
    first, second = (
        trajectory[np.abs(trajectory[:, :1] - relations[:, end]).argmin(axis=0)] for end in (0, 1)
    )
    _, x, y, yaw = (second - first).T
    shift = (x + 1j * y) * np.exp(-1j * first[:, 3]) - (relations[:, 2] + 1j * relations[:, 3])
    length = np.hypot(x, y) - np.hypot(relations[:, 2], relations[:, 3])
    return np.abs([shift, np.angle(np.exp(1j * (yaw - relations[:, 7]))), length])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trajectory", type=Path)
    parser.add_argument("relations", type=Path)
    options = parser.parse_args()
    trajectory = np.loadtxt(options.trajectory, delimiter=",", skiprows=1)[:, :4]
    metres, radians, _ = relation_errors(trajectory, np.loadtxt(options.relations))
    print(
        f"{len(metres)} relations: mean {metres.mean():.4f} m (most {metres.max():.3f} m), "
        f"mean {np.degrees(radians.mean()):.2f}°"
    )


if __name__ == "__main__":
    main()
