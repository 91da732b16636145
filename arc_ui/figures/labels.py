"""Short labels for long ids."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import takewhile

SHOWN = 4  # characters from the place where ids begin to differ


def distinct_labels(texts: Iterable[object], room: int = 22) -> list[str]:
    """Each text cut in the middle to `room` characters, or a few more where two would otherwise look alike.

    >>> distinct_labels(["account-eu-0001-current-x", "account-eu-0002-current-x", "short"], room=12)
    ['accoun…1-cu…ent-x', 'accoun…2-cu…ent-x', 'short']
    """
    wholes = [" ".join(str(text).splitlines()) for text in texts]
    kept = {
        whole: {*range(room // 2), *range(len(whole) + 1 - room // 2, len(whole))}
        if len(whole) > room
        else set(range(len(whole)))
        for whole in wholes
    }
    for _ in range(len(kept)):
        alike = defaultdict(list)
        for whole, places in kept.items():
            alike[_label(whole, places)].append(whole)
        if len(alike) == len(kept):
            break
        for rivals in alike.values():
            fork = len(list(takewhile(lambda letters: len(set(letters)) == 1, zip(*rivals, strict=False))))
            for whole in rivals:
                kept[whole] |= set(range(fork, fork + SHOWN))
    labels = [_label(whole, kept[whole]) for whole in wholes]
    return labels if len(set(labels)) == len(kept) else wholes


def _label(whole: str, places: set[int]) -> str:
    return "".join(
        letter if place in places else "…" * (place - 1 in places) for place, letter in enumerate(whole)
    )
