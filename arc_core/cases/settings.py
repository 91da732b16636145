"""The analyst's choices for one case."""

from __future__ import annotations

import json
import sqlite3
from dataclasses import asdict, dataclass, field
from types import UnionType
from typing import Any, get_args, get_origin, get_type_hints

from arc_core.cases.storage import parsing
from arc_core.detectors import DETECTORS
from arc_core.errors import InputError

ARC_PLUS, LP_GAD = "arc+", "lp-gad"
LP_GAD_ARGUMENTS = ("hops", "alpha", "temperature", "epochs")


@dataclass(frozen=True)
class Cut:
    """Where flagging stops: one keyword of `Result.flagged`, or none for the automatic cut."""

    top: int | None = None
    share: float | None = None
    above: float | None = None

    def __post_init__(self) -> None:
        given = list(self.keywords.values())
        if len(given) > 1 or not all(isinstance(value, int | float) for value in given):
            raise InputError("A cut is one number: a count, a share or a score.")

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
    label_column: str | None = None  # ground truth for evaluation, where there is no file of labels
    label_end: str | None = None  # for an edge column: source, target or both
    lp_gad: dict[str, Any] = field(default_factory=dict)  # LP-GAD's arguments
    trained_on: dict[str, Any] | None = None  # marks and arguments of the last LP-GAD run that finished
    flagged_before: list[str] | None = None  # when the data was last replaced

    def __post_init__(self) -> None:
        if isinstance(self.cut, dict):
            object.__setattr__(self, "cut", Cut(**self.cut))
        for name, annotation in get_type_hints(Settings).items():  # a case file may hold anything
            options = get_args(annotation) if isinstance(annotation, UnionType) else [annotation]
            if not isinstance(getattr(self, name), tuple(get_origin(each) or each for each in options)):
                raise InputError(f"The setting {name} cannot be {getattr(self, name)!r}.")
        for arguments in [self.lp_gad, *([self.trained_on["arguments"]] if self.trained_on else [])]:
            if not all(
                name in LP_GAD_ARGUMENTS and isinstance(value, int | float)
                for name, value in arguments.items()
            ):
                raise InputError(f"LP-GAD takes a number for each of: {', '.join(LP_GAD_ARGUMENTS)}.")
        if self.detector not in DETECTORS:
            raise InputError(f"There is no detector {self.detector!r}. Choose from: {', '.join(DETECTORS)}.")


def read_settings(database: sqlite3.Connection) -> Settings:
    row = database.execute("SELECT value FROM settings WHERE name = 'settings'").fetchone()
    with parsing("settings"):
        return Settings(**json.loads(row[0]))


def write_settings(database: sqlite3.Connection, settings: Settings) -> None:
    database.execute("REPLACE INTO settings VALUES ('settings', ?)", [json.dumps(asdict(settings))])
