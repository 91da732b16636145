"""The analyst's choices for one case."""

from __future__ import annotations

import json
import reprlib
import sqlite3
from dataclasses import asdict, dataclass, field
from types import UnionType
from typing import Any, get_args, get_origin, get_type_hints

from arc_core.cases.storage import parsing
from arc_core.detectors import DETECTORS
from arc_core.errors import InputError

ARC_PLUS, LP_GAD = "arc+", "lp-gad"
LP_GAD_ARGUMENTS: dict[str, tuple[float, float]] = {  # the least and the most
    "hops": (1, 10),
    "alpha": (0.0, 1.0),
    "temperature": (0.01, 10.0),
    "epochs": (1, 100_000),
}
LONGEST_NAME = 1000
_CUTS: dict[str, tuple[float, float]] = {"top": (0, 10**12), "share": (0.0, 1.0), "above": (-1e300, 1e300)}


@dataclass(frozen=True)
class Cut:
    """Where flagging stops: one keyword of `Result.flagged`, or none for the automatic cut."""

    top: int | None = None
    share: float | None = None
    above: float | None = None

    def __post_init__(self) -> None:
        if len(self.keywords) > 1:
            raise InputError("A cut is one number: a count, a share or a score.")
        _check_numbers("A cut", self.keywords, _CUTS)

    @property
    def keywords(self) -> dict[str, Any]:
        return {rule: value for rule, value in vars(self).items() if value is not None}

    def __str__(self) -> str:
        if self.top is not None:
            return f"top {self.top:,}"
        if self.share is not None:
            return f"top {100 * self.share:g}%"
        return "automatic" if self.above is None else f"score above {self.above:g}"


@dataclass(frozen=True)
class Settings:
    name: str = ""
    sample: str | None = None  # the sample that the case was opened from
    detector: str = ARC_PLUS
    device: str = "auto"
    kind: str | None = None  # of two kinds of node, the one being ranked; None for the first
    cut: Cut = field(default_factory=Cut)
    row_cut: Cut = field(default_factory=Cut)
    peers: str | None = None  # a node column; nodes are set against those of their own class
    label_column: str | None = None  # ground truth for evaluation, where there is no file of labels
    label_end: str | None = None  # for an edge column: source, target or both
    lp_gad: dict[str, Any] = field(default_factory=dict)  # LP-GAD's arguments
    trained_on: dict[str, Any] | None = None  # marks and arguments of the last LP-GAD run that finished
    flagged_before: list[str] | None = None  # when the period began, for rows that are only links

    def __post_init__(self) -> None:
        for name in ("cut", "row_cut"):
            if isinstance(cut := getattr(self, name), dict):
                object.__setattr__(self, name, Cut(**cut))
        for name, annotation in _TYPES.items():  # a case file may hold anything
            options = get_args(annotation) if isinstance(annotation, UnionType) else [annotation]
            if not isinstance(getattr(self, name), tuple(get_origin(each) or each for each in options)):
                raise InputError(f"The setting {name} cannot be {getattr(self, name)!r}.")
        run = self.trained_on or {}
        for arguments in (self.lp_gad, run.get("arguments", {})):
            _check_numbers("LP-GAD", arguments, LP_GAD_ARGUMENTS)
        marks = {name: ids for name, ids in run.items() if name != "arguments"}
        for name, sound in [
            ("trained_on", not run or {"arguments", "normal", "anomalous"} <= set(run)),
            ("trained_on", all(map(_are_ids, marks.values()))),
            ("flagged_before", _are_ids(self.flagged_before or [])),
            ("label_end", self.label_end in (None, "source", "target", "both")),
            ("name", len(self.name) <= LONGEST_NAME),
        ]:
            if not sound:
                raise InputError(f"The setting {name} cannot be {reprlib.repr(getattr(self, name))}.")
        if self.detector not in DETECTORS:
            raise InputError(f"There is no detector {self.detector!r}. Choose from: {', '.join(DETECTORS)}.")


_TYPES = get_type_hints(Settings)


def _check_numbers(owner: str, given: dict[str, Any], limits: dict[str, tuple[float, float]]) -> None:
    for name, value in given.items():
        if name not in limits:
            raise InputError(f"{owner} has no {name!r}. Choose from: {', '.join(limits)}.")
        least, most = limits[name]
        whole = isinstance(least, int)
        if isinstance(value, bool) or not isinstance(value, int if whole else int | float):
            raise InputError(f"{owner}'s {name} cannot be {value!r}. Give a {'whole ' * whole}number.")
        if not least <= value <= most:
            raise InputError(
                f"{owner}'s {name} cannot be {value!r}. Give a number from {least:,} to {most:,}."
            )


def _are_ids(ids: object) -> bool:
    return isinstance(ids, list) and all(isinstance(each, str) for each in ids)


def read_settings(database: sqlite3.Connection) -> Settings:
    row = database.execute("SELECT value FROM settings WHERE name = 'settings'").fetchone()
    with parsing("settings"):
        return Settings(**json.loads(row[0]))


def write_settings(database: sqlite3.Connection, settings: Settings) -> None:
    database.execute("REPLACE INTO settings VALUES ('settings', ?)", [json.dumps(asdict(settings))])
