"""Parties beyond the two ends: the user of a logon, the device of a payment, all that an account shares."""

from __future__ import annotations

import re

from arc_core.io.infer.ends import merit
from arc_core.io.infer.sample import Profile, Sample
from arc_core.io.words import vocabulary as v
from arc_core.io.words.names import is_id, words

_FEWEST = 8  # values; fewer make a category
_NOUNS = {"ip": "ip", "email": "email", "iban": "iban", "phone": "phone", "street": "address"}
_ENROLMENTS = v.vocabulary("application signup registration profile claim policy loan")


def noun_of(column: Profile) -> str | None:
    """What stands in the column, by the form of its cells, else by its name, else by ids such as dev_17."""
    if column.form in _NOUNS:
        return _NOUNS[column.form]
    if column.noun or column.stem & v.KNOWN or not len(column.cells):
        return "phone" if column.noun in v.PHONES else column.noun
    prefix = re.match(r"([a-z]{3,})[-_]?\w*\d", column.cells[0].as_py().lower())
    word = prefix and prefix[1].replace("dev", "device", prefix[1] == "dev")
    return word if prefix and word in v.ENTITIES and column.share(f"(?i)^{prefix[1]}") > 0.9 else None


def is_shared(column: Profile) -> bool:
    """Whether it holds identifiers that do not act."""
    return noun_of(column) in v.SHARED


def _is_entity(column: Profile) -> bool:
    if column.says({"token", "contract", "bcc"}) or (column.form == "email" and column.says({"cc"})):
        return False
    if column.form in _NOUNS or not column.noun:
        return merit(column) > -2 and noun_of(column) in v.SHARED | v.ACTORS
    coded = column.share(r"\d") > 0.9 and not column.numeric
    counted = column.numeric and not is_id(column.name) and column.share(r"^\d{1,2}$") > 0.9
    named = merit(column) >= 1.5 or (merit(column) >= 1 and coded)
    return (
        named
        and not counted
        and noun_of(column) in v.SHARED | v.ACTORS
        and (column.share(r"\d") > 0.5 or not is_shared(column))
    )


def account_column(sample: Sample, columns: list[Profile]) -> Profile | None:
    """In a table with one row for each account and its identifiers, the column of the accounts."""
    shared = [column for column in columns if _is_entity(column) and is_shared(column)]
    actors = [column for column in columns if _is_entity(column) and not is_shared(column)]
    if not shared or any(
        (a.side * b.side < 0 and a.stem == b.stem) or a.side * b.side == -1
        for a in columns
        for b in columns
        if min(merit(a), merit(b)) > 0
    ):
        return None
    own = [column for column in shared if column.variety > 0.7]  # in a log, all identifiers keep coming back
    keys = sorted((column for column in actors if column.noun in v.PEOPLE), key=merit, reverse=True)[:1]
    others = [
        c for c in columns if c.name and c not in shared + actors and (is_id(c.name) or c is columns[0])
    ]
    if len(shared) >= 2 and own:
        unnamed = [column for column in others if not actors and not column.stem & v.KNOWN]
        keys += [
            *(column for column in others if column.says(_ENROLMENTS) and (own[1:] or not actors)),
            *unnamed,
        ][:1]
    linked = len(shared) >= 2 or (not actors[1:] and len(shared[0].values) < (shared[0].codes >= 0).sum())
    single = (
        key for key in keys if len(key.cells) >= 10 and (key.codes >= 0).mean() > 0.9 and key.variety >= 0.95
    )
    return next(single, None) if linked else None


def further_parties(
    sample: Sample, columns: list[Profile], ends: list[Profile], of_accounts: bool
) -> list[Profile]:
    """Columns of things that recur and are not just another name for a party."""
    found: list[Profile] = []
    for column in sorted(columns, key=merit, reverse=True):
        if column in ends or not _is_entity(column):
            continue
        recurs = len(column.values) >= _FEWEST and column.variety < (0.99 if is_shared(column) else 0.9)
        if (of_accounts and is_shared(column)) or (
            recurs and not any(_restates(sample, column, party) for party in ends + found)
        ):
            found.append(column)
    return sorted(found, key=columns.index)


def _restates(sample: Sample, column: Profile, party: Profile) -> bool:
    if column.side * party.side < 0:
        return False
    related = column.stem & party.stem or (column.side and column.side == party.side)
    if related and (column.says({"name"}) or column.stem == party.stem) and column.side == party.side:
        return True
    if party.noun in v.THINGS and party.noun in words(column.name)[:-1] and column.noun != party.noun:
        return True  # the merchant's address
    if not party.determines(column, evidence=0):
        return False
    return column.share(r"^\D+ \D+$") > 0.5 or sample.count(column.column) == sample.count(
        column.column, party.column
    )
