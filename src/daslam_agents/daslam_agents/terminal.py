"""Progress bars, and Ctrl-C as a request to stop."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn


@contextmanager
def progress_bar(label: str, total: float) -> Iterator[Callable[[float, str], None]]:
    """Yields show(done, remark). The bar goes to standard error, and only if that is a terminal."""
    console = Console(stderr=True)
    with Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        TimeElapsedColumn(),
        TextColumn("{task.fields[remark]}", markup=False),
        console=console,
        disable=not console.is_terminal,
    ) as progress:
        task = progress.add_task(label, total=total, remark="")
        yield lambda done, remark: progress.update(task, completed=done, remark=remark)


@contextmanager
def stop_requests() -> Iterator[threading.Event]:
    """Within this, SIGINT and SIGTERM set the event, so that work can stop and be saved.

    A second signal acts as usual.
    """
    requested = threading.Event()

    def request(number: int, _frame: object) -> None:
        requested.set()
        signal.signal(number, previous[number])

    previous = {
        int(number): signal.signal(number, request) for number in (signal.SIGINT, signal.SIGTERM)
    }
    try:
        yield requested
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)
