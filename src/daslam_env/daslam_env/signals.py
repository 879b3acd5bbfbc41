"""Ctrl-C and its kin as a request to stop."""

import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

# One Ctrl-C can arrive twice, from the terminal and from a launcher that passes it on.
_ECHO_SECONDS = 2


@contextmanager
def stop_requests() -> Iterator[threading.Event]:
    """Within this, SIGINT, SIGTERM and SIGHUP set the event, so that work can stop and be saved.

    The same signal again, two seconds later or more, acts as usual.
    """
    requested = threading.Event()
    first_at: dict[int, float] = {}

    def request(number: int, _frame: object) -> None:
        requested.set()
        if time.monotonic() > first_at.setdefault(number, time.monotonic()) + _ECHO_SECONDS:
            signal.signal(number, previous[number])
            signal.raise_signal(number)

    numbers = [signal.SIGINT, signal.SIGTERM]
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # as under nohup
        numbers.append(signal.SIGHUP)
    previous = {int(number): signal.signal(number, request) for number in numbers}
    try:
        yield requested
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)
