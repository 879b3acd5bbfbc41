"""The error for input that a user can correct."""

import difflib
from collections.abc import Iterable


class InputError(ValueError):
    """One line that names the cause and the remedy."""

    def __init__(self, message: str) -> None:
        super().__init__(" ".join(line.strip() for line in message.splitlines()))


def suggest(wrong: str, known: Iterable[str]) -> str:
    """The remedy for a name that is not among those known."""
    names = sorted(known)
    nearest = difflib.get_close_matches(wrong, names, n=1)
    return f"did you mean '{nearest[0]}'?" if nearest else f"choose from {', '.join(names)}"
