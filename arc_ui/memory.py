"""Keeps what was worked out, so that a click or a page switch does not repeat it."""

from collections.abc import Callable, Hashable
from functools import wraps
from threading import Lock
from typing import Any, TypeVar, cast
from weakref import WeakKeyDictionary

F = TypeVar("F", bound=Callable[..., Any])

KEPT = 16  # answers of one function for one owner


def remembered(function: F) -> F:
    """Answers last as long as the first argument does, so they must not refer to it."""
    answers: WeakKeyDictionary[object, dict[Hashable, Any]] = WeakKeyDictionary()
    lock = Lock()

    @wraps(function)
    def recall(owner: object, *args: Hashable) -> Any:
        with lock:
            known = answers.setdefault(owner, {})
            known[args] = known.pop(args) if args in known else function(owner, *args)
            if len(known) > KEPT:
                del known[next(iter(known))]
            return known[args]

    return cast(F, recall)
