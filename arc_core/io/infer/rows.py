"""What the columns beside the parties are, and which of them are the time, the amount and the like."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from arc_core.errors import InputError
from arc_core.graph.options import ReadOptions
from arc_core.graph.schema import Choice, Column, Schema
from arc_core.graph.table import Role
from arc_core.io.infer.leaks import FLAG
from arc_core.io.infer.money import find_amount, find_currency, find_direction
from arc_core.io.infer.roles import find_columns
from arc_core.io.infer.row_id import find_row_id
from arc_core.io.infer.sample import Sample
from arc_core.io.infer.time import find_time, time_parts

_OVERRIDES = {"time": "date_column"} | {name: name for name in ("amount", "currency", "direction", "row_id")}
_IMPLIED = {"currency": Role.CATEGORY, "amount": Role.NUMBER, "row_id": Role.IDENTIFIER}


def with_rows(cast: Schema, sample: Sample, given: ReadOptions, prior: Schema | None) -> Schema:
    """`cast` has only its parties so far."""
    asked = {field: (name := getattr(given, to)) and sample.column(name) for field, to in _OVERRIDES.items()}
    stated = {sample.column(name): role for name, role in (given.edge_roles or {}).items()}
    if cast.describes_source:
        stated |= {name: role for name, role in (given.node_roles or {}).items() if name in sample.names}
    roles = {str(asked[field]): role for field, role in _IMPLIED.items() if asked[field]} | stated
    if not (prior or cast.describes_source):
        roles = {party.name: Role.IDENTIFIER for party in cast.parties if party.name} | roles
    parties, known = [party.column for party in cast.parties], prior.columns if prior else {}
    columns, choices = find_columns(sample, parties, roles, known, "rows", cast.describes_source)
    earlier = {choice.question: choice for choice in prior.choices} if prior else {}
    found: dict[str, Any] = {}

    def having(*allowed: Role) -> list[str]:
        usable = {
            name: column for name, column in columns.items() if column.role in (*allowed, Role.CONSTANT)
        }
        return [name for name, column in usable.items() if column.held_as in allowed]

    def settle(field: str, fitting: list[Any], guess: Callable[[], Choice]) -> Any:
        name, stored = asked[field], getattr(prior, field, None)
        if name and name not in fitting:
            raise InputError(
                f"{sample.name}, column {name!r} cannot be the {field.replace('_', ' ')}. Change its role, "
                "or choose another column."
            )
        reopened = roles and field in earlier and earlier[field].confidence < 1  # a new role may offer one
        if name is not None or not prior or (stored not in fitting if stored else reopened):
            choices.append(guess() if name is None else Choice(field, name or None, "It was named."))
            stored = choices[-1].answer
        return found.setdefault(field, stored)

    time = settle("time", having(Role.DATE, Role.NUMBER), lambda: find_time(sample, columns))
    free = {name: column for name, column in columns.items() if name == time or name not in stated}
    if prior and time == prior.time:
        parts = {unit: name for unit, name in prior.time_parts.items() if name in free}
    else:
        parts = time_parts(sample, free, time) if time else {}
    rest = {name: column for name, column in columns.items() if name not in (time, *parts.values())}
    numbers = [name for name in having(Role.NUMBER) if name in rest]
    amount = settle("amount", numbers, lambda: find_amount(sample, rest, cast))
    settle("currency", [amount, *having(Role.CATEGORY)], lambda: find_currency(sample, rest, amount))
    free = {name: column for name, column in rest.items() if name == amount or name not in stated}
    turning = [] if cast.two_kinds else having(Role.CATEGORY) + (numbers if amount else [])
    turned = settle("direction", turning, lambda: find_direction(sample, free, cast, amount))
    if (
        turned in numbers
        and turned != (prior and prior.direction)
        and sample.columns[turned].share(FLAG) == 1
    ):
        columns[turned] = Column(Role.CATEGORY, Role.CATEGORY)  # is_credit holds words, not credits
    free = {name: column for name, column in columns.items() if stated.get(name) != Role.CATEGORY}
    ids = parties + [name for name, column in columns.items() if column.role == Role.IDENTIFIER]
    if row_id := settle("row_id", ids, lambda: find_row_id(sample, free, cast, bool(turned))):
        columns[row_id] = Column(Role.IDENTIFIER)
    for name in ("date_from", "date_to", "skip_blank"):
        value = getattr(prior, name, None) if getattr(given, name) is None else getattr(given, name)
        found |= {name: value} if value else {}
    schema = Schema(cast.parties, cast.kinds, cast.relations, columns=columns, time_parts=parts, **found)
    schema = replace(schema, describes_source=cast.describes_source)
    return schema.deciding(*earlier.values(), *cast.choices, *choices)
