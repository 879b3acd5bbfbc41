"""A CSV file that grows with training, and is cut back to a checkpoint on resuming."""

from collections.abc import Sequence
from pathlib import Path

from daslam_env.files import write_text


class Journal:
    """The first column is the step."""

    def __init__(self, path: Path, columns: Sequence[str], up_to_step: int) -> None:
        self._path = path
        # A last line without its end was cut off by a kill.
        lines = path.read_text().split("\n")[1:-1] if path.exists() else []
        lines = [line for line in lines if int(line.partition(",")[0]) <= up_to_step]
        # A run begun by an earlier release has fewer columns.
        lines = [line + ",nan" * (len(columns) - line.count(",")) for line in lines]
        write_text(path, "".join(f"{line}\n" for line in (",".join(("step", *columns)), *lines)))
        self.earlier_rows = [[float(value) for value in line.split(",")] for line in lines]

    def add(self, step: int, rows: Sequence[Sequence[float]]) -> None:
        with self._path.open("a") as file:
            for row in rows:
                file.write(",".join((str(step), *(f"{value:.6g}" for value in row))) + "\n")
