"""Notes that several hands write to. A note on a group joins each member's own, and so does another tab's."""

from collections.abc import Iterable

JOINT = " | "


def shared(notes: Iterable[str]) -> str:
    """What all of these notes say."""
    first, *others = (_parts(note) for note in dict.fromkeys(notes))
    return JOINT.join(part for part in first if all(part in other for other in others))


def edited(note: str, was: str, text: str) -> str:
    """`note` with `text` in the place of `was`. Parts that its writer never saw are kept."""
    unseen = [part for part in _parts(note) if part not in _parts(was) + _parts(text)]
    return JOINT.join(unseen + _parts(text))


def _parts(note: str) -> list[str]:
    return [part for part in note.split(JOINT) if part]
