"""The type and the role of each column, from its cells and its name."""

from __future__ import annotations

import time
from collections.abc import Mapping

import numpy as np
import pyarrow.compute as pc

from arc_core.graph.schema import TYPES, Choice, Column, Notation
from arc_core.graph.table import Role
from arc_core.io.cells import dates, numerals
from arc_core.io.cells.text import matches
from arc_core.io.infer.leaks import follows_label, leak
from arc_core.io.infer.sample import Profile, Sample
from arc_core.io.words import vocabulary as v
from arc_core.io.words.names import is_id, is_plural, is_row_number, words

MOST = 0.75  # a column with this share of numbers or dates is of that type, and its other cells are missing
_WHOSE = v.PEOPLE | v.ROLES | v.FROM | v.TO
_WHOSE |= v.vocabulary("""of code cd iso first last middle full given family date year years place group band
    range residence origin home display legal""")
Guess = tuple[Role, str]  # with its reason


def find_columns(
    sample: Sample,
    ids: list[str],
    given: Mapping[str, Role],
    known: Mapping[str, Column],
    title: str,
    of_nodes: bool,
) -> tuple[dict[str, Column], list[Choice]]:
    """Each but the `ids`: as `given`, else as `known`, else guessed. A column that was empty is not known."""
    columns, choices = {}, {}
    parties = [name for name in ids if name in sample.names]
    given = {
        name: each.role for name, each in known.items() if not each.held_as and each.role != Role.CONSTANT
    } | {**given}
    for name in dict.fromkeys(name for name in (*known, *sample.names) if name not in ids):
        if name in known and name not in given and (known[name].held_as or name not in sample.names):
            columns[name] = known[name]
            continue
        profile, question = sample.columns[name], f"role of {name} in the {title}"
        held, reason = _by_contents(profile) if len(profile.cells) else (Role.CONSTANT, "It is empty.")
        if name in given:
            choice = Choice(question, given[name], "It was given.")
        elif held != Role.CONSTANT and (found := leak(profile, held, sample)):
            choice = Choice(question, *found)
        elif held != Role.CONSTANT and (
            _is_personal(profile)
            if of_nodes
            else any(_describes(sample, party, profile) for party in parties)
        ):
            choice = Choice(question, Role.PERSONAL, "It says who or where a party is, not what it did.", 0.9)
        else:
            choice = Choice(question, held, reason, 0.5 if "not understood" in reason else 0.8)
        role = Role(str(choice.answer))
        if role in TYPES:
            held = role
        elif Role.IDENTIFIER in (role, held) or role == Role.IGNORED:
            held = Role.TEXT
        columns[name], choices[name] = Column(role, None if held == Role.CONSTANT else held), choice
    labels = [sample.columns[name] for name in choices if columns[name].role == Role.LABEL]
    for name in choices.keys() - given.keys():
        if columns[name].role in TYPES and (found := follows_label(sample.columns[name], labels)):
            columns[name] = Column(Role.LABEL, columns[name].held_as)
            choices[name] = Choice(choices[name].question, *found)
    return columns, list(choices.values())


def _describes(sample: Sample, party: str, column: Profile) -> bool:
    """Whether it is a party's own. A place must never vary: one logon from abroad is a finding."""
    owner = sample.columns[party]
    if not column.says(v.PLACES - {"nationality"}, v.POSTCODES) or column.says(v.QUANTITIES):
        return _is_personal(column) and owner.determines(column, 0)
    fixed = owner.form != "ip" and owner.determines(column, 0 if _is_personal(column) else 20)
    return fixed and sample.count(column.column, party) <= sample.count(party)


def _is_personal(column: Profile) -> bool:
    named = set(words(column.name))
    aged = "age" in named and not named.isdisjoint({"account", "acct", "card"})
    name_part = named in ({"first"}, {"last"}) and not column.share(r"\d")
    return (name_part or bool(named & v.PERSONAL)) and named <= v.PERSONAL | _WHOSE and not aged


def _by_contents(column: Profile) -> Guess:
    if is_row_number(column.name) and column.share(r"^\d+$") == 1:
        return Role.IDENTIFIER, "It numbers the rows."
    if column.plain_numbers is None:
        coded = column.says({"code", "version"}) and not column.says(v.TIMES)  # the sort code 20-11-05
        if not coded and column.share(dates.DATE) >= MOST and _parses_as_dates(column):
            return Role.DATE, "Its cells are dates."
        if is_yes_no(column) or column.share(numerals.CLOCK) >= MOST:
            return Role.NUMBER, "It holds yes and no, or hours and minutes."
        if (numerals.is_number(column.cells) | matches(column.cells, numerals.INFINITE)).mean() < MOST:
            return _by_variety(column)
    if _holds_times(column):
        return Role.DATE, "Its numbers are in the range of dates."
    if _is_code(column):
        return _by_variety(column)
    if _counts_rows(column) and not column.says(v.QUANTITIES, v.TIMES):
        return Role.IDENTIFIER, "It numbers the rows."
    return Role.NUMBER, "Its cells are numbers."


def is_yes_no(column: Profile) -> bool:
    either = f"{numerals.YES}|{numerals.NO}"
    return column.plain_numbers is None and column.share(either) > 0 and column.share(f"{either}|^[01]$") == 1


def _parses_as_dates(column: Profile) -> bool:
    orders = (Notation.DAY_FIRST, Notation.MONTH_FIRST, Notation.YEAR_FIRST)
    return any(np.isnat(dates.to_dates(column.cells[:50], order)).mean() <= 0.5 for order in orders)


def _by_variety(column: Profile) -> Guess:
    """Text is prose, an identifier or a category."""
    count, distinct = len(column.cells), len(column.cells.unique())
    varied, length = distinct / count, pc.mean(pc.count_substring(column.cells, " ")).as_py() + 1  # in words
    naming = is_id(column.name) or column.says({"label", "symbol", "email", "url", "address"}, v.PHONES)
    prose = length >= 4 or (column.says(v.PROSE, {"review", "message"}) and length > 1.2)
    few = count < 10 and not naming and not column.share(r"\d")
    if prose and not naming and (varied > 0.5 or distinct > 50):
        role, reason = Role.TEXT, "Its cells are sentences."
    elif (varied > 0.9 and not few) or (
        naming and (varied > 0.5 or (distinct > 100 and not column.says({"id"})))
    ):
        role, reason = Role.IDENTIFIER, "It differs in most rows."
    else:
        role, reason = Role.CATEGORY, "Its words or codes repeat."
    if column.says({"date", "timestamp"}) and column.share(r"\d") > 0.5 and not is_id(column.name):
        reason = (
            f"{column.cells[0].as_py()!r} in {column.column!r} was not understood as a date. Write dates as "
            "2024-01-31."
        )
    return role, reason


def _is_code(column: Profile) -> bool:
    """Whether digits here name something rather than measure it."""
    name = column.name
    measured = column.says(v.QUANTITIES, v.TIMES) and not column.says({"id", "code", "type"})
    if measured or (column.says({"block"}, v.TIMES) and column.rising) or column.share(r"^-?\d*[.,]\d*[1-9]"):
        return False
    noun = [word for word in words(name) if word not in v.DIRECTIONS | v.ROLES][-1:]
    counted = is_plural(name) or column.says({"n", "num", "number", "per"}) or column.share("^[01]$") == 1
    if is_id(name) or (not (v.CODES | v.ENTITIES).isdisjoint(noun) and not counted):
        return True
    if column.share(r"^0\d+$") > 0 or (name and column.share(r"^\+\d{8,}$|^\d{16,}$") > 0.5):
        return True
    # Quantities vary in length or end in zeros; short codes keep coming back, though they lie far apart.
    widths, distinct = {len(value) for value in column.values}, len(column.values)
    if not name or counted or distinct < 4 or len(widths) > 1 or column.share(r"^\d*[1-9]0?$") < 0.6:
        return False
    scattered = 4 * distinct <= len(column.cells) and np.ptp(column.numbers) > 20 * distinct
    return len(column.cells) >= 20 and (min(widths) >= 8 or (min(widths) >= 4 and scattered))


def _holds_times(column: Profile) -> bool:
    """Numbers are dates if the name says so and the range fits; where it says nothing, the range must."""
    if column.says(v.QUANTITIES) and words(column.name)[-2:] != ("value", "date"):
        return False
    if is_id(column.name) or column.says(v.PHONES, v.CODES):
        return False
    if column.says(v.TIMES, {"at", "on", "dt", "joined", "opened", "registered", "dob", "seen", "birth"}):
        return numbered_notation(column, sure=column.says({"date", "dob"})) is not None
    if not column.name or column.says({"start", "end"}):
        return column.is_unix_time()
    years = (
        np.ptp(dates.unix_seconds(column.numbers[column.numbers > 6e8])) / 3.2e7
        if column.is_unix_time()
        else 99
    )
    return (
        not column.noun
        and column.is_unix_time(9.5e8, time.time() + 3.2e7)
        and years > 1e-5
        and (years < 10 or column.rising)
    )


def numbered_notation(column: Profile, sure: bool) -> Notation | None:
    """How the numbers would be dates. Unless `sure`, day counts must be of 1995 to 2039."""
    numbers = column.numbers[column.numbers != 0]
    if not len(numbers):
        return None
    days = np.where(numbers < 1e8, numbers, numbers / 1e6)
    if ((days >= 19000101) & (days < 21000101)).all() and np.isnat(
        dates.numbers_to_dates(numbers, Notation.DATE_DIGITS)
    ).mean() < 0.02:
        return Notation.DATE_DIGITS
    if column.is_unix_time(1e8, 4.2e9):
        return Notation.UNIX
    low, high = (10_000, 80_000) if sure else (34_700, 51_136)
    return Notation.EXCEL if ((low <= numbers) & (numbers < high)).mean() > 0.98 else None


def _counts_rows(column: Profile) -> bool:
    """Whether the values are 0, 1, 2, ... or 1, 2, 3, ..., in any order."""
    count, numbers = sum(map(len, column.tables)), column.numbers
    if count < 5 or column.share(r"^\d+$") < 1 or not column.unique or numbers.max() > count:
        return False
    return np.ptp(numbers) == count - 1 if column.complete else np.ptp(numbers) > 0.99 * count
