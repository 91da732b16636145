"""How long work reports its progress, and how it is cancelled."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Step:
    stage: str  # what is being done, in the analyst's words
    done: float  # share of the whole call, 0 to 1
    loss: float | None = None  # while training


Progress = Callable[[Step], None]


class Cancelled(Exception):
    """Raise this from a progress callback to stop the work."""


def silent(step: Step) -> None:
    """The progress callback that reports nothing."""
