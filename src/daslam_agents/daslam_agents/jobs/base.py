"""What a job is, and how a worker carries it out."""

import socket
import traceback
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple, Protocol

from daslam_env.errors import InputError


class Site(NamedTuple):
    """Where a job runs. It gives the names that the user's worlds and files have there."""

    folder: Path  # the job's own, removed afterwards
    copies: Mapping[tuple[str, str], str]  # by kind and name

    def world(self, name: str) -> str:
        return self.copies.get(("world", name), name)

    def file(self, name: str) -> str:
        return self.copies.get(("file", name), name)


class Call(NamedTuple):
    """A job, its function, and all that it reads. The function must be importable."""

    function: Callable[[Any, Site], Any]
    job: Any
    worlds: Sequence[str] = ()
    files: Sequence[str] = ()


class Failure(NamedTuple):
    # The job's input was bad, it raised an error, its worker died, or no job can run there.
    kind: Literal["input", "error", "lost", "setup"]
    reason: str  # one line
    details: str = ""


class Workers(Protocol):
    def cores(self) -> int: ...

    def room(self) -> int:
        """How many short jobs must be under way to keep every core busy."""

    def start(self, call: Call) -> object:
        """Returns a ticket."""

    def collect(self, timeout: float) -> list[tuple[object, Any]]:
        """The tickets of jobs that have ended, each with its result or its `Failure`."""

    def close(self) -> None: ...


def attempt(work: Callable[[], Any]) -> Any:
    """Its result, or a `Failure`: an exception might not survive the way back."""
    try:
        return work()
    except InputError as error:
        return Failure("input", str(error))
    except InterruptedError as error:
        return Failure("lost", str(error))
    except ModuleNotFoundError as error:
        return Failure("setup", f"{socket.gethostname()} lacks {error.name}; install it there")
    except Exception as error:
        first_line = str(error).strip().partition("\n")[0]
        return Failure("error", f"{type(error).__name__}: {first_line}", traceback.format_exc())
