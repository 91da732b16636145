"""Which column holds each row's own id."""

from __future__ import annotations

from collections.abc import Mapping

from arc_core.graph.schema import Choice, Column, Schema
from arc_core.graph.table import Role
from arc_core.io.infer.sample import Profile, Sample
from arc_core.io.words import vocabulary as v
from arc_core.io.words.names import is_id, is_row_number


def find_row_id(sample: Sample, columns: Mapping[str, Column], cast: Schema) -> Choice:
    """It is filled, and repeats only where the event does, as in exports that overlap."""
    source, target = cast.relations[0]
    if cast.describes_source:
        return Choice("row_id", source, "Each account has one row.", 0.9)
    named = [
        column
        for name, column in sample.columns.items()
        if name in columns and _could_be_one(column, columns[name].role)
    ]
    for column in sorted(
        named, key=lambda column: (not column.says(v.RECORDS, {"event"}), not is_id(column.name))
    )[:3]:
        rows, distinct = sample.count(column.column, distinct=False), sample.count(column.column)
        if distinct == rows > 2 or (
            rows > distinct > 0.4 * rows
            and distinct == sample.count(column.column, *_essentials(sample, columns, source, target, column))
        ):
            return Choice("row_id", column.column, "It differs in every row.", 0.9)
    return Choice("row_id", None, "No column holds unique ids, so they follow from each row's cells.", 0.8)


def _could_be_one(column: Profile, role: Role) -> bool:
    leftover = is_row_number(column.column) and not column.says({"row", "rowid"})  # renumbered by each export
    foreign = (
        column.side
        or column.noun not in (None, "event", "post")
        or column.says({"name", "label"}, v.CODES - {"code"})
    )
    numbered = role == Role.IDENTIFIER or (role == Role.CATEGORY and is_id(column.name))
    return (
        numbered
        and column.filled.mean() > 0.99
        and not leftover
        and not foreign
        and column.share(r"\d") > 0.5
    )


def _essentials(
    sample: Sample, columns: Mapping[str, Column], source: str, target: str, own: Profile
) -> list[str]:
    """What two exports of one event agree on. A statement of each party lists it from that party's side."""
    typed = [
        name for name in sample.names if name in columns and columns[name].role in (Role.DATE, Role.NUMBER)
    ]
    return [name for name in dict.fromkeys([source, target, *typed[:5]]) if name != own.column]
