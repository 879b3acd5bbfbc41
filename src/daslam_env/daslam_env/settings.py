"""Validated settings, read from YAML files and from KEY=VALUE overrides."""

import io
import re
from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator
from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError
from ruamel.yaml.nodes import CollectionNode, MappingNode, Node
from ruamel.yaml.reader import ReaderError

from daslam_env.errors import InputError, suggest
from daslam_env.files import write_files

MAX_YAML_BYTES, MAX_YAML_DEPTH, MAX_YAML_VALUES = 1 << 20, 32, 100_000
_ODD_SPACE = re.compile("\t|\N{NO-BREAK SPACE}".encode())

Model = TypeVar("Model", bound=BaseModel)


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _empty_section(cls, data: Any) -> Any:
        """YAML makes nothing of a section whose lines are all commented out."""
        return {} if data is None else data


def read_yaml(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            text = file.read(MAX_YAML_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}; check the path") from error
    if len(text) > MAX_YAML_BYTES:
        raise InputError(f"{path} is over 1 MiB; check that it is the YAML file that you meant")
    if not isinstance(data := _parse(text, path), dict):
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
        section[name] = _parse(text, f"--set {assignment}")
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


def _parse(text: bytes | str, source: object) -> Any:
    too_large = InputError(
        f"{source} nests over {MAX_YAML_DEPTH} deep or holds over {MAX_YAML_VALUES:,} values; "
        "check its brackets and aliases"
    )
    yaml = YAML(typ="safe", pure=True)
    try:
        root = yaml.compose(text)
        if root is None or _is_within_limits(root):
            return None if root is None else yaml.constructor.construct_document(root)
    except RecursionError as error:
        raise too_large from error
    # Besides its own errors, ruamel lets out those of the conversions that it tries.
    except (YAMLError, ValueError, TypeError, LookupError, AssertionError, OverflowError) as error:
        mark = getattr(error, "problem_mark", None)
        problem = getattr(error, "problem", None) or getattr(error, "reason", "unreadable value")
        remedy = f"correct line {mark.line + 1}" if mark else "correct it"
        if isinstance(error, ReaderError):
            remedy = "save it as UTF-8 text"
        elif _ODD_SPACE.search(text if isinstance(text, bytes) else text.encode(errors="replace")):
            remedy += ", and put plain spaces for any tabs or no-break spaces"
        raise InputError(f"{source} is not valid YAML ({problem}); {remedy}") from error
    raise too_large


def _is_within_limits(root: Node) -> bool:
    """Aliases count in full: a few lines of them can stand for billions of values."""
    waiting, count = [(root, 0)], 0
    while waiting:
        node, depth = waiting.pop()
        if isinstance(node, CollectionNode):
            inner = chain(*node.value) if isinstance(node, MappingNode) else node.value
            waiting += [(each, depth + 1) for each in inner]
            count += len(node.value)
        if depth > MAX_YAML_DEPTH or count > MAX_YAML_VALUES:
            return False
    return True


def _dotted_keys(model: type[BaseModel]) -> list[str]:
    keys = []
    for name, field in model.model_fields.items():
        if isinstance(field.annotation, type) and hasattr(field.annotation, "model_fields"):
            keys += [f"{name}.{key}" for key in _dotted_keys(field.annotation)]
        else:
            keys.append(name)
    return keys
