"""Writing a file so that it is either whole or absent."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from io import BufferedWriter
from pathlib import Path


@contextmanager
def atomic_write(path: Path) -> Iterator[BufferedWriter]:
    with _replacing() as partials, _writing(path, partials) as file:
        yield file


def write_files(contents: Mapping[Path, bytes]) -> None:
    """For files that belong together: none is replaced until all are on the disk."""
    with _replacing() as partials:
        for path, content in contents.items():
            with _writing(path, partials) as file:
                file.write(content)


def write_text(path: Path, text: str) -> None:
    write_files({path: text.encode(errors="replace")})  # a file's name need not be UTF-8


@contextmanager
def _replacing() -> Iterator[dict[Path, Path]]:
    partials: dict[Path, Path] = {}
    try:
        yield partials
        for path, partial in partials.items():
            partial.replace(path)
    finally:
        for partial in partials.values():
            partial.unlink(missing_ok=True)


@contextmanager
def _writing(path: Path, partials: dict[Path, Path]) -> Iterator[BufferedWriter]:
    partials[path] = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        with partials[path].open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
    except OSError as error:
        raise OSError(
            f"cannot write {path}: {error.strerror or error}; make room, or choose another folder"
        ) from error
