"""Validated settings, read from YAML files and from KEY=VALUE overrides."""

import io
from collections.abc import Iterable
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError
from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from daslam_env.errors import InputError, suggest
from daslam_env.files import write_files

MAX_YAML_BYTES = 1 << 20

Model = TypeVar("Model", bound=BaseModel)


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


def read_yaml(path: Path) -> dict[str, Any]:
    try:
        if path.stat().st_size > MAX_YAML_BYTES:
            raise InputError(f"{path} is over 1 MiB; check that it is the YAML file that you meant")
        data = YAML(typ="safe", pure=True).load(path)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}; check the path") from error
    except (YAMLError, RecursionError, ValueError) as error:
        if isinstance(error, InputError):
            raise
        mark = getattr(error, "problem_mark", None)
        problem = getattr(error, "problem", None) or getattr(error, "reason", "unreadable value")
        place = f"line {mark.line + 1}" if mark else "the file"
        raise InputError(f"{path} is not valid YAML ({problem}); correct {place}") from error
    if not isinstance(data, dict):
        raise InputError(f"{path} holds no settings; write one 'key: value' to a line")
    return data


def write_yaml(path: Path, data: dict[str, Any]) -> None:
    write_files({path: yaml_bytes(data)})


def yaml_bytes(data: dict[str, Any]) -> bytes:
    yaml = YAML(typ="safe", pure=True)
    yaml.sort_base_mapping_type_on_output = False  # type: ignore[assignment]
    yaml.dump(data, text := io.BytesIO())
    return text.getvalue()


def validate(model: type[Model], data: Any, source: object) -> Model:
    """Builds `model`, or names the first thing that is wrong in `source`."""
    try:
        return model.model_validate(data)
    except ValidationError as error:
        # A misspelt key also leaves the right one missing. The misspelling is the cause.
        problem = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
        key = ".".join(str(part) for part in problem["loc"])
        if problem["type"] == "extra_forbidden":
            message = f"unknown key '{key}'; {suggest(key, _dotted_keys(model))}"
        elif problem["type"] == "missing":
            message = f"'{key}' is missing; add it"
        else:
            reason = problem["msg"].removeprefix("Value error, ")
            message = f"correct '{key}': {reason[0].lower()}{reason[1:]}" if key else reason
        raise InputError(f"{source}: {message}") from error


def override(settings: Model, assignments: Iterable[str]) -> Model:
    """Applies `--set` assignments such as 'slam.close_loops=false'."""
    data = settings.model_dump()
    for assignment in assignments:
        key, equals, text = assignment.partition("=")
        if not equals:
            raise InputError(f"--set {assignment} has no value; write it as KEY=VALUE")
        *parents, name = key.strip().split(".")
        section = data
        for parent in parents:
            section = section.get(parent, ...)
            if not isinstance(section, dict):
                remedy = suggest(key, _dotted_keys(type(settings)))
                raise InputError(f"--set: unknown key '{key}'; {remedy}")
        try:
            section[name] = YAML(typ="safe", pure=True).load(text)
        except YAMLError as error:
            raise InputError(f"--set {assignment}: write the value as YAML") from error
    return validate(type(settings), data, "--set")


def find_named(name: str, folder: Path, suffix: str, kind: str, others: Iterable[str] = ()) -> Path:
    """The shipped file called `name`, or else the user's file at that path."""
    if name in names_in(folder, suffix):
        return folder / f"{name}{suffix}"
    path = Path(name)
    if path.is_file():
        return path
    if path.suffix or len(path.parts) > 1:
        raise InputError(f"there is no {kind} file at {name}; check the path")
    raise InputError(
        f"unknown {kind} '{name}'; {suggest(name, [*names_in(folder, suffix), *others])}"
    )


def names_in(folder: Path, suffix: str) -> list[str]:
    return sorted(path.stem for path in folder.glob(f"*{suffix}"))


def _dotted_keys(model: type[BaseModel]) -> list[str]:
    keys = []
    for name, field in model.model_fields.items():
        if isinstance(field.annotation, type) and hasattr(field.annotation, "model_fields"):
            keys += [f"{name}.{key}" for key in _dotted_keys(field.annotation)]
        else:
            keys.append(name)
    return keys
