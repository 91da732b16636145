"""What makes an id: its spellings and placeholders, the bank that it belongs to, its name, lists of ids."""

from __future__ import annotations

import re
from collections import Counter
from statistics import median
from typing import Any

import pyarrow as pa

from arc_core.graph.matching import Matching
from arc_core.graph.schema import Kind, Party
from arc_core.io.cells.text import as_text
from arc_core.io.infer.further import noun_of
from arc_core.io.infer.sample import SAMPLE_ROWS, Profile, Sample
from arc_core.io.words import vocabulary as v
from arc_core.io.words.names import words

_MATCHINGS = {"email": Matching.EMAIL, "mail": Matching.EMAIL, "phone": Matching.PHONE}
_SUSPECT = re.compile(
    r"0+|9{4,}|-1|-9+|[-0 ]{5,}|NA|127\.0\.0\.1"
    r"|(?i:extern[aeo]?l?|others?|misc|various|sonstige|diverse?|(otr|outr)os?|autres?|其他|外部)"
)


def kind_of(name: str, columns: list[Profile], identifier: bool, exact: bool) -> Kind:
    if exact:
        return Kind(name, Matching.EXACT, identifier)
    padded = max(padded_width(part) for column in columns for part in column.whole)
    plain = all(
        value.isdecimal() and (value == "0" or value[0] != "0") for c in columns for value in c.values
    )
    matching = _matching(columns[0], identifier)
    width = 0 if matching == Matching.PHONE else padded or int(plain)
    return Kind(name, matching, identifier, width, _blanks(columns, identifier))


def padded_width(cells: pa.ChunkedArray) -> int:
    """6 if a file's ids are all written like 002176, else 0."""
    ids = set(as_text(cells[:SAMPLE_ROWS]).to_pylist()) - {""}
    digits = [text for text in ids if text.isdecimal()]
    padded = len(digits) >= max(5, 0.9 * len(ids)) and min(digits)[0] == "0" and len({*map(len, digits)}) == 1
    return len(digits[0]) if padded and 1 < len(digits[0]) <= 64 else 0


def _matching(column: Profile, identifier: bool) -> Matching:
    noun = noun_of(column) or ""
    if identifier and (
        noun in _MATCHINGS or (noun in ("address", "addr", "street") and column.share(" ") > 0.5)
    ):
        return _MATCHINGS.get(noun, Matching.ADDRESS)
    if column.form == "phone":
        return Matching.PHONE
    return Matching.CASELESS if column.form in ("hex", "email", "iban") else Matching.PLAIN


def _blanks(columns: list[Profile], identifier: bool) -> tuple[str, ...]:
    """Values that are placeholders here, though they are ids elsewhere."""
    counts = Counter(value for column in columns for value in column.ids.drop_null().to_pylist())
    if len(counts) < 8:
        return ()
    suspects = set(filter(_SUSPECT.fullmatch, counts))
    if not (suspects or identifier):
        return ()
    others = counts.keys() - suspects
    numbers = sorted(int(value) for value in others if re.fullmatch(r"-?[0-9]{1,30}", value))
    step = (numbers[-1] - numbers[0]) / len(numbers) if 2 * len(numbers) > len(others) else None

    def is_blank(value: str) -> bool:
        if not re.fullmatch(r"-?\d+", value):
            hub = counts[value] > 3 * median(counts.values())
            return (
                identifier or value[0] in "-0" or (value.isalpha() and hub and columns[0].form != "country")
            )
        if step is None:  # a number among other ids
            return (
                len(value) > 1
                or identifier
                or 10 * len(numbers) < len(others) == sum(map(_has_digit, others))
            )
        if int(value) < 0:
            return numbers[0] >= 0
        return max(numbers[0] - int(value), int(value) - numbers[-1]) > max(20 * step, 100)

    blanks = set(filter(is_blank, suspects))
    if identifier and sum(map(_has_digit, others)) > 0.95 * len(others):  # "not captured" among dev_17
        blanks |= {value for value in others if not _has_digit(value) and counts[value] > 1}
    return tuple(sorted(blanks))


def _has_digit(value: str) -> bool:
    return bool(re.search(r"[\d@]", value))


def party_of(sample: Sample, column: Profile, kind: Kind, parties: list[Profile]) -> Party:
    others = [other for other in [*sample.columns.values()][:100] if other not in parties]
    nouns = v.POSTCODES if kind.matching == Matching.ADDRESS else v.BANKS | {"agent"}
    within = None if kind.matching == Matching.EXACT else qualifier(sample, column, others, nouns)
    name = None if kind.identifier else _name_column(column, others)
    separator = _separator(column, parties, kind) if column is parties[1] else None
    return Party(column.column, kind.name, within, name, separator)


def qualifier(sample: Sample, column: Profile, others: list[Profile], nouns: frozenset[str]) -> str | None:
    """The column of its bank or postcode, if the same id occurs with two of those."""
    local = v.ROLES | v.vocabulary("account acct acc address addr street shipping billing home")
    if not column.stem <= local or column.form in ("iban", "ip", "hex"):
        return None
    place, near = sample.names.index, (-1,) if "bank" in nouns else range(-3, 4)
    fitting = [
        other
        for other in others
        if other.stem & nouns
        and other.stem <= nouns | v.ROLES | column.stem | {"code", "cd"}
        and (other.side or "bank" not in nouns or not (column.side or other.says({"branch"})))
        and (other.side == column.side if column.side else place(other.column) - place(column.column) in near)
    ]
    for other in sorted(fitting, key=lambda other: abs(place(other.column) - place(column.column)))[:1]:
        if (other.codes >= 0).mean() > 0.95 and sample.count(column.column, other.column) > sample.count(
            column.column
        ):
            return other.column
    return None


def _name_column(column: Profile, others: list[Profile]) -> str | None:
    """Words that go with the id, and mostly tell ids apart."""
    for other in others:
        called = (
            "name" in words(other.name)
            and not other.numeric
            and other.stem <= column.stem | v.ENTITIES | v.ROLES | {"full"}
        )
        worded = (
            not other.stem & (v.KNOWN - v.ENTITIES - v.ROLES - column.stem)
            and other.share(r"^\p{Lu}\D* \D+$|^\p{Han}+$") > 0.8
        )
        if (
            (called or worded)
            and other.side * column.side >= 0
            and len(other.values) > 0.5 * len(column.values)
        ):
            related = called and (other.stem & column.stem or (other.side and other.side == column.side))
            if column.determines(other, evidence=0 if related else 5):
                return other.column
    return None


def _separator(column: Profile, parties: list[Profile], kind: Kind) -> Any:
    if column.form == "email" or column.share("@.*[;,].*@"):
        return None if kind.identifier else "@"
    if kind.matching == Matching.EXACT:
        return None
    if column.share(r"^\[.*\]$") > 0.5:
        return ","
    known = parties[0].values | column.values
    for mark in ";|,":
        members = [part.strip() for value in column.values if mark in value for part in value.split(mark)]
        if len(members) >= 4 and 2 * sum(member in known for member in members) > len(members):
            return mark
    return None
