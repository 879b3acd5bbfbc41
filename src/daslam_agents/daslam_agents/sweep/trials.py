"""A sweep's trials, each kept in a folder of its own, and their table."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from daslam_agents.sweep.space import Values, as_text
from daslam_env.errors import InputError
from daslam_env.files import atomic_write, write_text


class Trial(BaseModel):
    """Stored as trial.json when it starts, and again when it ends."""

    number: int
    values: Values
    state: Literal["started", "done", "failed"] = "started"
    score: float | None = None
    figures: dict[str, float] = {}
    reason: str = ""  # of a failure

    def folder(self, sweep: Path) -> Path:
        return sweep / "trials" / f"{self.number:04d}"

    def save(self, sweep: Path, files: Mapping[str, bytes] | None = None) -> None:
        folder = self.folder(sweep)
        for name, data in (files or {}).items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            with atomic_write(folder / name) as file:
                file.write(data)
        folder.mkdir(parents=True, exist_ok=True)
        # Last, so that a trial that is done has all its files.
        write_text(folder / "trial.json", self.model_dump_json(indent=2))


def load_trials(sweep: Path) -> list[Trial]:
    trials = []
    for path in sorted(sweep.glob("trials/*/trial.json")):
        try:
            trials.append(Trial.model_validate_json(path.read_bytes()))
        except ValidationError as error:
            raise InputError(f"{path} is damaged; move {path.parent} away") from error
    return trials


def ranked(trials: Iterable[Trial]) -> list[Trial]:
    """The best first, and the earlier of two equals. Those without a score come last."""
    return sorted(trials, key=lambda each: (each.score is None, -(each.score or 0), each.number))


def table_rows(trials: Iterable[Trial]) -> list[dict[str, Any]]:
    trials = ranked(trials)
    figures = dict.fromkeys(name for trial in trials for name in trial.figures)
    return [
        {"trial": trial.number, "state": trial.state, "score": trial.score}
        | {key: _cell(value) for key, value in trial.values.items()}
        | (figures | trial.figures)
        | {"reason": trial.reason}
        for trial in trials
    ]


def _cell(value: Any) -> Any:
    return value if type(value) in (int, float, str) else as_text(value)
