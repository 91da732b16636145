"""Which two columns hold the ends of the main relation."""

from __future__ import annotations

import math
from itertools import combinations
from typing import NamedTuple

import numpy as np

from arc_core.io.cells.dates import DATE
from arc_core.io.cells.numerals import CLOCK, is_number
from arc_core.io.cells.text import matches
from arc_core.io.infer.sample import WHOLE, Profile, Sample
from arc_core.io.words import vocabulary as v
from arc_core.io.words.names import is_id, is_plural, is_row_number, says, words

NEVER = -5  # the merit of a name that rules a column out
_CODED_ID = r"^\w*(\pL[-_]?\d|\d{5})[-\w]*$"  # as AC1234, or five digits or more
_ADDRESSES = ("ip", "email", "hex", "iban", "phone")


class Pair(NamedTuple):
    score: float
    source: Profile
    target: Profile


def could_be_ids(column: Profile) -> bool:
    """Amounts, dates and yes or no could not, unless the column is called just "source" or the like."""
    if not column.values or column.share(f"{DATE}|{CLOCK}|^(true|false)$") > 0.5:
        return False
    numbers = is_number(column.cells)
    fractions = numbers & ~matches(column.cells, rf"{WHOLE}|^[-+]?[\d ]+$|^\d+(\.\d+){{2,}}$|^\d+\pL$")
    return (
        (abs(column.side) == 1 and not column.stem)
        or numbers.sum() <= 0.9 * len(numbers)
        or fractions.mean() < 0.1
    )


def candidates(sample: Sample) -> list[Profile]:
    """The columns that could hold ids; in a wide table, those at the start and those so named."""
    named = [name for name in sample.names[30:] if says(name, v.FROM, v.TO, v.ROLES, v.ENTITIES, {"id"})]
    found = [sample.columns[name] for name in sample.names[:30] + named[:30]]
    return [one for one in found if could_be_ids(one) and not (is_row_number(one.column) and one.unique)]


def merit(column: Profile) -> float:
    """How much the name alone sounds like a party."""
    name, stem = column.name, column.stem
    if stem & ((v.QUANTITIES | v.TIMES | v.LABELS | v.PREDICTIONS | v.PROSE) - {"t"}):
        return -2 if is_id(name) or stem <= {"label", "title"} else NEVER
    if not stem & (v.ENTITIES | v.ROLES) and not column.side and (stem & v.RECORDS or words(name) == ("id",)):
        return -3 if column.unique else -1
    if codes := stem & (v.CODES - v.ENTITIES - ({"code", "cd", "bank"} if stem & v.ENTITIES else set())):
        return -1 + is_id(name) / 2 if codes <= {"bank", "institution"} else -2
    if column.numeric and (is_plural(name) or name.lower() in ("start", "end", "debit", "credit")):
        return -1.5
    identified = -0.5 if column.says({"name"}) else 0.5 * is_id(name)
    if stem & v.ENTITIES or (abs(column.side) == 1 and not stem):
        qualified = [word for word in words(name) if word in stem][-1:] if stem else []
        lesser = column.noun in v.GO_BETWEENS or not (v.KNOWN.issuperset(qualified) or is_id(name))
        lesser = lesser or words(name)[-2:] == ("last", "4")
        return 2 + identified - lesser  # send_agent, card_present, card_last4
    return (
        1.5 * bool(stem & v.ROLES)
        + identified
        + (bool(name) and column.form in _ADDRESSES and not column.unique)
    )


def acts_on(actor: Profile, thing: Profile) -> bool:
    people = v.PEOPLE | {"rater", "buyer", "voter"}
    return bool(actor.stem & people) and not actor.stem & v.THINGS and thing.noun in v.THINGS


def ranked_pairs(columns: list[Profile]) -> list[Pair]:
    """Every pair of these, best first."""
    varied = [one for one in columns if one.name or len(one.values) > 1 or len(one.sample) < 10]
    columns = varied if len(varied) >= 2 else columns
    own = _own_scores(columns)
    pairs = [
        Pair(own[a] + own[b] + _score(a, b, columns), *_ordered(a, b)) for a, b in combinations(columns, 2)
    ]
    return sorted(pairs, key=lambda pair: -pair.score)


def _own_scores(columns: list[Profile]) -> dict[Profile, float]:
    """What speaks for each column whatever its partner: its name and variety, and that it is no attribute."""
    most = max((len(column.values) for column in columns), default=0)
    few = {column for column in columns if len(column.values) <= min(12, most / 4)}
    aliases = {
        one for one in columns if one.name and any(_is_alias(one, other, columns) for other in columns)
    }
    coded = [one for one in columns if one not in few and merit(one) > -2 and one.share(_CODED_ID) > 0.9]
    twins = {end for pair in combinations(coded, 2) if pair[0].overlap(pair[1]) > 0.2 for end in pair}

    def is_attribute(column: Profile) -> bool:
        worded = not column.noun and column.share(r"\d") < 0.1
        return (
            column.form in ("country", "currency", "file")
            or bool(merit(column) < 0 and column.stem & v.CODES)
            or bool(column in few and column.stem - v.ROLES - v.ENTITIES)
            or (
                column in few
                and not column.side
                and any(one.determines(column, 50) for one in columns if one not in few)
            )
            or (worded and any(len(twin.values) > 2 * len(column.values) for twin in twins))
        )

    attributes = set(filter(is_attribute, columns))
    rivals = [one for one in columns if one not in attributes | few | aliases and _looks_like_party(one)]
    scores = {}
    for column in columns:
        attribute = column in attributes
        score = -3 * (column.codes < 0).mean() - 2 * (column in few and (abs(column.side) < 1 or attribute))
        score -= 2 * (column in few and len(column.values) <= 3 and not column.side and len(rivals) >= 2)
        score -= 5 * (attribute and len(rivals) >= 2) + 3 * (column.form == "file") + 3 * (column in aliases)
        if column.name:
            score += merit(column) + math.log1p(len(column.values)) / math.log1p(most) / 2
            score -= 3 * (merit(column) <= 0.5 and not column.side and _numbers_rows(column))
            score += merit(column) < 1 and (column in twins or holds_parties(column))
        else:
            score -= 3 * (
                _numbers_rows(column) and column.variety > 0.97 and column not in twins and len(rivals) >= 2
            )
        scores[column] = score
    return scores


def holds_parties(column: Profile) -> bool:
    """Whether the cells are like those of a party, and the name does not deny it: many ids that recur."""
    named = merit(column) >= 1
    shaped = column.form in _ADDRESSES or column.share(rf"{_CODED_ID}|^\p{{Lu}}\S* \p{{Lu}}") > 0.9
    sized = column.numeric and (
        (column.variety > 0.5 and column.is_unix_time()) or len({*map(len, column.values)}) > 2
    )
    many = (
        len(column.values) > 12
        and column.variety < 0.9
        and column.form not in ("country", "currency", "file")
    )
    return many and (named or (merit(column) >= -0.5 and shaped and not sized and not _numbers_rows(column)))


def _looks_like_party(column: Profile) -> bool:
    long = column.share(r"^.{5,}") > 0.9 and not column.is_unix_time()
    return merit(column) >= 0.5 or (
        merit(column) > -2 and not _numbers_rows(column) and (long or not column.numeric)
    )


def _numbers_rows(column: Profile) -> bool:
    """As a document number does: each value stands in one row, or in a few that follow each other."""
    runs = 1 + np.count_nonzero(np.diff(column.codes))
    once = len(column.cells) >= 100 and column.variety > 0.97
    return once or (len(column.sample) >= 20 and runs == len(column.values) > len(column.sample) / 10)


def _is_alias(column: Profile, other: Profile, columns: list[Profile]) -> bool:
    """Whether the other column is the better id of the same party, and this one follows from it."""

    def rank(one: Profile) -> tuple[float, ...]:
        opposite = [end for end in columns if end.side * one.side < 0]
        lone = one.noun in v.CONTACTS and all(end.noun != one.noun for end in opposite)
        unfit = lone * (4 if any(end.says({"name"}) for end in opposite) else 1)
        return merit(one) - 2 * one.share(r"^\D+ \D+$") - unfit, len(one.values), -columns.index(one)

    same_side = column.side * other.side > 0
    alike = same_side or (len(column.values) > 0.6 * len(other.values) and column.side * other.side == 0)
    return alike and rank(other) > rank(column) and other.determines(column) and not _numbers_rows(other)


def _score(one: Profile, other: Profile, columns: list[Profile]) -> float:
    """The evidence that these two go together."""
    numeric, overlap = one.numeric and other.numeric, one.overlap(other)
    score = 3 * overlap * (min(1, len(one.sample) / 30) if numeric else 1)  # a few numbers overlap by chance
    if numeric and one.stem and other.stem and not (one.side or other.side or one.stem & other.stem):
        score /= 3  # different things that both count from 1
    addresses = one.form == other.form and one.form in _ADDRESSES and not (one.unique or other.unique)
    ways = ((one, other), (other, one))
    follows = any(
        a.determines(b, 10) and (a.noun not in v.CONTACTS or b.noun not in v.PEOPLE) for a, b in ways
    )
    score -= 3 * (follows and overlap < 0.05 and one.side * other.side >= 0)  # an id and its name or branch
    score -= 6 * (one.copies(other) > 0.5 and len(one.sample) >= 20)
    coded = min(one.share(_CODED_ID), other.share(_CODED_ID)) > 0.9
    if one.name:
        score -= 4 * (one.noun in v.GO_BETWEENS and other.noun in v.GO_BETWEENS)  # they share values too
        score -= any(a.side and a.form == "ip" and b.noun in v.PEOPLE and not b.side for a, b in ways)
        score += 1.5 * (overlap > 0.01 and coded)  # no chance
        return score + _pairing(one, other) + (one.shape == other.shape) / 2 + addresses
    first, second = columns.index(one), columns.index(other)
    timed = [end.numeric and end.is_unix_time() for end in (one, other)]
    score += 5 * (addresses or (overlap > 0.2 and coded and not any(timed)))
    score += one.shape == other.shape and not numeric
    late = 0.6 * (first + second) + 2 * (first > 1)
    return score - late - 2 * (timed[0] != timed[1] or (timed[0] and first > 0))


def _pairing(one: Profile, other: Profile) -> float:
    """How well the two names go together."""
    alike = one.stem - v.ROLES == other.stem - v.ROLES
    if one.side * other.side < 0:
        strength = min(abs(one.side), abs(other.side))
        return 1 + 2 * strength + alike + (one.says(v.ROLES) == other.says(v.ROLES)) / 2
    if one.side and other.side:  # sender_name and sender_id
        return -4 if one.side * other.side == 1 or one.stem else 2  # but u and i
    acting = 2 * (acts_on(one, other) or acts_on(other, one))
    if one.side or other.side:
        refers = ("id",) in (words(one.name), words(other.name)) and one.overlap(other) > 0.1  # and parent_id
        served = any(a.noun in v.PEOPLE and b.says({"seller"}) for a, b in ((one, other), (other, one)))
        return max(abs(one.side + other.side) + 2 * served + bool(one.stem & other.stem) + 4 * refers, acting)
    if alike and one.stem:  # user_name and user_id
        return -3 * (one.overlap(other) < 0.05)
    return acting - any(end.noun in v.SHARED - v.PEOPLE for end in (one, other))


def _ordered(one: Profile, other: Profile) -> tuple[Profile, Profile]:
    """As their names say, or else as they stand."""
    if one.side * other.side < 0 or 1 in (abs(one.side), abs(other.side)):
        swapped = one.side > other.side and not acts_on(one, other)
    else:
        swapped = acts_on(other, one)
    return (other, one) if swapped else (one, other)
