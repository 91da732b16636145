"""Every guess that the readers make, as a keyword and as a command-line flag."""

from __future__ import annotations

import argparse
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from arc_core.errors import InputError
from arc_core.graph.table import Role

SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "pipe": "|", "space": " "}


def _option(text: str, **flag: Any) -> Any:
    return field(default=None, metadata={"help": text, **flag})


def _switch(text: str) -> Any:
    return _option(text, action=argparse.BooleanOptionalAction)


def _role_flag(table: str) -> dict[str, str]:
    text = f"What a column of the {table} is used for: {', '.join(Role)}."
    return {"help": text, "action": "append", "metavar": "COLUMN=ROLE"}


@dataclass(frozen=True)
class ReadOptions:
    """None means "guess", and "" no column. A column is given by its name, or by its position from 0."""

    header: bool | None = _switch("Whether the edge file's first row holds column names.")
    separator: str | None = _option(f"What parts the edge file's cells: {', '.join(SEPARATORS)} or any text.")
    skip_rows: int | None = _option("How many rows stand above the edge table.", type=int, metavar="N")
    sheet: str | None = _option("The Excel sheet that holds the edges.")
    matrix: bool | None = _switch("Whether the edge file is an adjacency matrix, not a list of edges.")
    source: str | int | None = _option("The column where each edge starts.", metavar="COLUMN")
    target: str | int | None = _option("The column where each edge ends.", metavar="COLUMN")
    directed: bool | None = _switch("Whether an edge from A to B differs from one from B to A.")
    two_kinds: bool | None = _switch("Whether the two ends are different kinds of thing, as users and films.")
    parties: Sequence[str] | None = _option(
        'A further party of each row, such as a user or a device; "" for none.',
        action="append",
        metavar="COLUMN",
    )
    exact_ids: bool | None = _switch("Whether to take ids as written: merge no spellings, keep placeholders.")
    skip_blank: bool | None = _switch("Whether to leave out the rows that lack a source or a target.")
    row_id: str | None = _option('The column of each row\'s own id; "" for none.', metavar="COLUMN")
    amount: str | None = _option('The column that says how much flowed; "" for none.', metavar="COLUMN")
    currency: str | None = _option('The column of each amount\'s unit; "" for none.', metavar="COLUMN")
    direction: str | None = _option(
        'The column whose word or sign says which rows came in to the source; "" for none.', metavar="COLUMN"
    )
    edge_roles: dict[str, Role] | None = field(default=None, metadata=_role_flag("edge file"))
    date_column: str | None = _option("The edge column that orders the rows in time.", metavar="COLUMN")
    date_from: str | None = _option("Keep edge rows from this date or step on.", metavar="YYYY-MM-DD")
    date_to: str | None = _option(
        "Keep edge rows up to and including this date or step.", metavar="YYYY-MM-DD"
    )
    node_header: bool | None = _switch("Whether the node table's first row holds column names.")
    node_separator: str | None = _option("What parts the node table's cells.")
    node_skip_rows: int | None = _option("How many rows stand above the node table.", type=int, metavar="N")
    node_sheet: str | None = _option("The Excel sheet that holds the node table.")
    node_id: str | int | None = _option("The node table's column of ids.", metavar="COLUMN")
    node_name: str | None = _option('The node table\'s column of names; "" for none.', metavar="COLUMN")
    node_kind: str | None = _option("With several kinds of node, the one that the node table describes.")
    node_roles: dict[str, Role] | None = field(default=None, metadata=_role_flag("node table"))
    encoding: str | None = _option("The encoding of text files, such as utf-8 or cp1252.")
    decimal: str | None = _option("The decimal mark: a point or a comma.", choices=[".", ","], metavar="MARK")
    day_first: bool | None = _switch("Whether 01/02/2024 is the first of February.")
    year_first: bool | None = _switch("Whether 24-01-15 is in 2024.")

    def __post_init__(self) -> None:
        for name in ("separator", "node_separator"):
            given = getattr(self, name)
            object.__setattr__(self, name, "\t" if given == r"\t" else SEPARATORS.get(given, given) or None)
        for name in ("edge_roles", "node_roles"):
            if (roles := getattr(self, name)) is not None:
                object.__setattr__(
                    self, name, {column: _role(column, role) for column, role in roles.items()}
                )
        for name in ("date_from", "date_to"):
            if (bound := getattr(self, name)) is not None:
                object.__setattr__(self, name, str(bound))
        if self.parties is not None:
            columns = [self.parties] if isinstance(self.parties, str) else self.parties
            object.__setattr__(self, "parties", [column for column in columns if column != ""])
        if self.decimal not in (None, ".", ","):
            raise InputError(f"The decimal mark cannot be {self.decimal!r}. Choose '.' or ','.")


def _role(column: str, role: str) -> Role:
    try:
        return Role(role.replace("_", " "))
    except ValueError:
        raise InputError(f"Column {column!r} cannot be a {role!r}. Choose from: {', '.join(Role)}.") from None
