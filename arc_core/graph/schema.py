"""How tables become a graph. Cases store this, so a field may be added, with a default, but never changed."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass, field, replace
from enum import StrEnum
from typing import Literal, NamedTuple

from arc_core.errors import InputError
from arc_core.graph.matching import Matching
from arc_core.graph.table import Role


class Relation(NamedTuple):
    """Two parties that each row links, by their names in `Graph.parties`."""

    source: str
    target: str


class Notation(StrEnum):
    """How one file writes the numbers, dates or ids of a column."""

    PLAIN = "plain"  # numbers without a mark
    POINT = "decimal point"
    COMMA = "decimal comma"
    YES_NO = "yes or no"
    CLOCK = "hours:minutes:seconds"
    CLOCK_DIGITS = "hhmmss"
    DATE = "date"  # in a form that leaves no doubt about the order
    DAY_FIRST = "day first"
    MONTH_FIRST = "month first"
    YEAR_FIRST = "year first"  # 24-01-15
    DATE_DIGITS = "yyyymmdd"
    UNIX = "Unix time"
    EXCEL = "Excel days"
    FLOAT_IDS = "ids with .0"
    REPADDED = "ids of another width"

    @property
    def reads(self) -> Role:
        """What cells in this notation are."""
        place = list(Notation).index
        if place(self) < place(Notation.DATE):
            return Role.NUMBER
        return Role.DATE if place(self) < place(Notation.FLOAT_IDS) else Role.IDENTIFIER


@dataclass(frozen=True)
class Choice:
    """One decision, and how sure it is: from 0 to 1, which is what the analyst or the format has said."""

    question: str
    answer: str | None
    reason: str
    confidence: float = 1.0

    @property
    def doubtful(self) -> bool:
        return self.confidence <= 0.5


@dataclass(frozen=True)
class Kind:
    name: str  # "" where there is only one
    matching: Matching = Matching.PLAIN
    identifier: bool = False  # it does not act, as a device or an address
    width: int = 0  # of ids in digits: 6 for 002176, 1 if none has a leading zero, 0 if it varies
    blanks: tuple[str, ...] = ()  # placeholders that could be ids in other data, such as 0000


@dataclass(frozen=True)
class Party:
    column: str
    kind: str = ""
    within: str | None = None  # the column that it is unique within, as an account is within its bank
    name: str | None = None  # the column of its display names
    separator: Literal["@", ",", ";", "|"] | None = None  # of a list in a cell; "@" for e-mail addresses


@dataclass(frozen=True)
class Column:
    role: Role
    held_as: Role | None = Role.TEXT  # NUMBER, DATE, CATEGORY or TEXT; None while it has had no value


@dataclass(frozen=True)
class NodeTable:
    id: str
    columns: dict[str, Column] = field(default_factory=dict)
    kind: str = ""
    mixed: bool = False  # an id that rows name is of its kind there; only the others are of `kind`
    within: str | None = None
    name: str | None = None


@dataclass(frozen=True)
class Layout:
    """How one file or sheet is written. None is left to its reader, or does not arise in its format."""

    use: Literal["edges", "nodes", "none"] = "edges"  # "none" for a sheet that is not read
    encoding: str | None = None
    separator: str | None = None
    header: bool | None = None
    skip_rows: int | None = None
    foot_rows: int | None = None  # totals and notes under the table
    matrix: bool | None = None
    decimal: str | None = None  # of a matrix
    names: tuple[str, ...] = ()  # what the Schema calls each of its columns
    notations: dict[str, Notation] = field(default_factory=dict)
    mirrored: bool = False  # it lists each link both ways
    doubts: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        _require(all(0 <= (n or 0) < 10**9 for n in (self.skip_rows, self.foot_rows)), "rows to skip")
        _require(self.decimal in (None, ".", ","), "decimal mark")
        _require(len(set(self.names)) == len(self.names), "column names")


@dataclass(frozen=True)
class Schema:
    """Columns go by their names in the first file. Only `layouts` speaks of particular files."""

    __pydantic_config__ = {"extra": "forbid"}  # noqa: RUF012

    parties: tuple[Party, ...]
    kinds: tuple[Kind, ...]  # the main source's first
    relations: tuple[Relation, ...]  # the main one first
    directed: bool = True
    describes_source: bool = False  # one row an account: the other columns are the source node's
    skip_blank: bool = False  # leave out rows that lack an end of the main relation
    columns: dict[str, Column] = field(default_factory=dict)
    row_id: str | None = None
    time: str | None = None
    time_parts: dict[Literal["month", "day", "clock"], str] = field(default_factory=dict)  # added to `time`
    amount: str | None = None
    currency: str | None = None  # the amount's own column, if its cells carry their signs
    direction: str | None = None  # says which rows came in: a word, the amount's sign, or a credit column
    date_from: str | None = None
    date_to: str | None = None
    own_nodes: NodeTable | None = None  # those that a graph format lists
    nodes: NodeTable | None = None
    layouts: dict[str, Layout] = field(default_factory=dict)  # by a fingerprint of the table's content
    choices: tuple[Choice, ...] = ()

    def __post_init__(self) -> None:
        parties, kinds = {party.column for party in self.parties}, {kind.name for kind in self.kinds}
        tables = [table for table in (self.own_nodes, self.nodes) if table]
        _require(len(parties) == len(self.parties) and len(kinds) == len(self.kinds), "names")
        _require({party.kind for party in self.parties} | {table.kind for table in tables} <= kinds, "kinds")
        _require(all(0 <= kind.width <= 64 for kind in self.kinds), "widths")
        _require(
            bool(self.relations) and all(len(parties & {*ends}) == 2 for ends in self.relations), "relations"
        )
        for columns in (self.columns, *(table.columns for table in tables)):
            for column in columns.values():
                fitting = (column.role,) if column.role in TYPES else (*TYPES, None)
                _require(column.held_as in fitting, "column types")
        _require(all(table.name in (None, *table.columns) for table in tables), "display names")
        held = {name: column.held_as for name, column in self.columns.items()}
        _require(self.time is None or held.get(self.time) in (Role.NUMBER, Role.DATE), "time")
        _require(all(held.get(part) == Role.NUMBER for part in self.time_parts.values()), "time")
        _require(self.amount is None or held.get(self.amount) == Role.NUMBER, "amount")
        _require(
            self.currency in (None, self.amount) or held.get(self.currency or "") == Role.CATEGORY, "unit"
        )
        _require(self.row_id is None or held.get(self.row_id) == Role.TEXT, "row id")
        _require(self.direction is None or (self.direction in held and not self.two_kinds), "direction")

    @property
    def two_kinds(self) -> bool:
        """Whether the ends of the main relation are different kinds of node."""
        return len({party.kind for party in self.parties if party.column in self.relations[0]}) == 2

    def deciding(self, *choices: Choice) -> Schema:
        """With these in place of earlier answers to the same questions."""
        latest = {choice.question: choice for choice in (*self.choices, *choices)}
        return replace(self, choices=tuple(latest.values()))

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def from_json(cls, text: str | bytes) -> Schema:
        """The Schema that `to_json` wrote as `text`; anything else is an `InputError`."""
        from pydantic import TypeAdapter, ValidationError

        try:
            return TypeAdapter(cls).validate_json(text, strict=True)
        except ValidationError as error:
            first = error.errors()[0]
            place = ".".join(map(str, first["loc"]))[:100] or "top"
            raise InputError(
                f"The stored reading is damaged, or of a newer version ({place}: {first['msg']}). "
                "Load the data again."
            ) from None


TYPES = (Role.NUMBER, Role.DATE, Role.CATEGORY, Role.TEXT)


def _require(sound: bool, part: str) -> None:
    if not sound:
        raise InputError(f"The reading cannot be applied: check its {part}.")
