"""Tells whether two machines, or two commands, run the same code."""

import hashlib
from collections.abc import Iterable
from functools import cache
from importlib import resources
from pathlib import Path

import daslam_native


@cache
def source_digest() -> str:
    """Of the Python code alone, as each machine compiles the core for itself."""
    digest = hashlib.sha256()
    for package in ("daslam_agents", "daslam_env"):
        for path in sorted(Path(str(resources.files(package))).rglob("*.py")):
            digest.update(path.read_bytes())
    return digest.hexdigest()


def code_digest(plugins: Iterable[Path]) -> "hashlib._Hash":
    """With the core and the plugins. The caller adds its other inputs."""
    digest = hashlib.sha256(source_digest().encode())
    for path in (Path(daslam_native._core.__file__), *plugins):
        digest.update(path.read_bytes())
    return digest
