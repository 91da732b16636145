"""Which column holds each row's own id."""

from __future__ import annotations

from collections.abc import Mapping

from arc_core.graph.schema import Choice, Column, Schema
from arc_core.graph.table import Role
from arc_core.io.infer.sample import Profile, Sample
from arc_core.io.infer.time import with_role
from arc_core.io.words import vocabulary as v
from arc_core.io.words.names import is_id, is_row_number


def find_row_id(sample: Sample, columns: Mapping[str, Column], cast: Schema, turned: bool) -> Choice:
    """It repeats only where the event does: in overlapping exports or, `turned`, in two statements."""
    if cast.describes_source:
        return Choice("row_id", cast.relations[0].source, "Each account has one row.", 0.9)
    event = [column.column for column in with_role(sample, columns, Role.DATE)[:1]]
    if not (turned and event):
        event += [
            *cast.relations[0],
            *(column.column for column in with_role(sample, columns, Role.NUMBER)[:4]),
        ]
    found = [*filter(_could_be_one, with_role(sample, columns, Role.IDENTIFIER, Role.CATEGORY))]
    found.sort(key=lambda column: (not column.says(v.RECORDS, {"event"}), not is_id(column.name)))
    for name in (column.column for column in found[:3]):
        rows, distinct = sample.count(name, distinct=False), sample.count(name)
        if distinct == rows > 2 or (
            rows > distinct > max(0.4 * rows, 9) and distinct == sample.count(name, *event)
        ):
            return Choice("row_id", name, "It differs in every row.", 0.9)
    return Choice("row_id", None, "No column holds unique ids, so they follow from each row's cells.", 0.8)


def _could_be_one(column: Profile) -> bool:
    leftover = is_row_number(column.column) and not column.says({"row", "rowid"})  # renumbered by each export
    foreign = (
        column.says(v.ROLES)
        or column.noun not in (None, "event", "post")
        or column.says({"name", "label"}, v.CODES - {"code"})
    )
    varied = column.filled.mean() > 0.99 and len(column.values) > 0.4 * len(column.sample)
    return varied and not leftover and not foreign and column.share(r"\d") > 0.5
