"""Which column says how much flowed, in which unit, and which way."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from arc_core.graph.schema import Choice, Column, Schema
from arc_core.graph.table import Role
from arc_core.io.cells.numerals import CURRENCY_CODES, INCOMING, OUTGOING, currency_signs
from arc_core.io.cells.text import matches
from arc_core.io.infer.leaks import FLAG
from arc_core.io.infer.sample import Profile, Sample
from arc_core.io.infer.time import with_role
from arc_core.io.words import vocabulary as v

_LESSER = (
    (v.QUANTITIES - v.MONEY)
    | (v.LABELS - {"sar"})
    | v.vocabulary("old new refund discount cashback vat freight shipping avg mean max min unit")
)
_OUT, _IN = v.vocabulary("debit out withdrawal withdrawals"), v.vocabulary("credit in deposit deposits")


def find_amount(sample: Sample, columns: Mapping[str, Column], cast: Schema) -> Choice:
    numbers = with_role(sample, columns, Role.NUMBER)

    def fitness(column: Profile) -> tuple[bool, bool, bool, float]:
        given = column.side <= 0 and not column.says({"received"})
        total = not column.says({"price", "cost"})
        return column.says({"amount", "amt"}), total, given, round(column.filled.mean(), 1)

    if cast.describes_source:
        return Choice("amount", None, "The rows are accounts, so nothing flows.", 0.9)
    if _is_statement(sample, cast) and (pair := _debit_and_credit(numbers)):
        return Choice("amount", pair[0].column, "Debits and credits have a column each.", 0.9)
    if named := [column for column in numbers if column.says(v.MONEY) and not column.says(_LESSER)]:
        return Choice("amount", max(named, key=fitness).column, "It is named like an amount.", 0.9)
    for column in numbers:
        priced = column.says({*CURRENCY_CODES.lower().split("|")}) and not column.says(_LESSER - {"qty"})
        cents = column.share(r"[.,]\d\d\D*$") > 0.5 and not column.share(r"[.,]\d{3,}$")
        unknown = cents and not column.stem & v.KNOWN and np.median(abs(column.numbers)) > 5
        if (priced or unknown) and len(column.values) >= 10:
            return Choice("amount", column.column, "Its numbers are written like money.", 0.6)
    return Choice("amount", None, "No column looks like money.", 0.8)


def find_currency(sample: Sample, columns: Mapping[str, Column], amount: str | None) -> Choice:
    if amount not in sample.columns:
        return Choice("currency", None, "There is no amount.", 0.9)
    money, place = sample.columns[amount], sample.names.index
    units = [
        column
        for name, column in sample.columns.items()
        if name in columns and columns[name].held_as == Role.CATEGORY and columns[name].role != Role.LABEL
        if column.form == "currency"
        or (column.says(v.CURRENCIES) and not column.says({"type", "decimal", "id"}))
    ]

    def fitness(column: Profile) -> tuple[int, bool, float]:
        received = column.side > 0 or column.says({"received"})
        return len(column.stem & money.stem), not received, -abs(place(column.column) - place(amount) - 0.1)

    if units:
        return Choice("currency", max(units, key=fitness).column, "It holds currencies.", 0.9)
    if len(currency_signs(money.cells).drop_null().unique()) > 1:
        return Choice("currency", amount, "The amounts carry different signs.", 0.9)
    return Choice("currency", None, "No column holds currencies.", 0.8)


def find_direction(sample: Sample, columns: Mapping[str, Column], cast: Schema, amount: str | None) -> Choice:
    if not _is_statement(sample, cast):
        return Choice("direction", None, "The rows run from the source to the target.", 0.9)
    amounts = sample.columns[amount].numbers if amount in sample.columns else np.empty(0)
    if (amounts < 0).sum() > 0.15 * len(amounts):
        return Choice("direction", amount, "Negative amounts left the account; positive ones came in.", 0.8)
    for column in with_role(sample, columns, Role.CATEGORY, Role.NUMBER):
        if column.share(FLAG) == 1 and not column.says({"credit", "incoming", "inbound"}):
            continue
        incoming, outgoing = column.share(INCOMING), column.share(OUTGOING)
        if (
            incoming + outgoing > 0.99
            and (min(incoming, outgoing) > 0 or column.says({"direction", "credit"}))
            and not column.says({"card"})
        ):
            return Choice("direction", column.column, "It says whether each row came in or went out.", 0.9)
    if (pair := _debit_and_credit(with_role(sample, columns, Role.NUMBER))) and pair[0].column == amount:
        return Choice("direction", pair[1].column, "Debits and credits have a column each.", 0.9)
    return Choice("direction", None, "Nothing says that any row came in.", 0.7)


def _is_statement(sample: Sample, cast: Schema) -> bool:
    """Whether the rows are told from one party's side: an account and its counterparty."""
    source, target = (sample.columns[end] for end in cast.relations[0])
    own = bool(source.name) and abs(source.side) < 1 and not source.says({"1"})
    return not cast.two_kinds and own and (source.noun is not None or target.says(v.OTHER_SIDE))


def _debit_and_credit(numbers: list[Profile]) -> tuple[Profile, Profile] | None:
    debit, credit = (
        next((c for c in numbers if c.says(side) and not c.says(_LESSER)), None) for side in (_OUT, _IN)
    )
    if debit is None or credit is None or debit is credit:
        return None
    owed, due = (column.filled & ~matches(column.sample, "^[0.,]*$") for column in (debit, credit))
    return None if (owed & due).any() else (debit, credit)
