"""The evidence that guesses rest on: each column's name, and its cells in rows from all over the tables."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from arc_core.errors import InputError
from arc_core.graph.matching import Matching, are_placeholders, cleaned
from arc_core.graph.schema import Notation
from arc_core.graph.table import text_rows
from arc_core.io.cells import numerals
from arc_core.io.cells.dates import unix_seconds
from arc_core.io.cells.text import MISSING, as_text, listed, matches
from arc_core.io.sources import RawTable
from arc_core.io.words import names
from arc_core.io.words import vocabulary as v

SAMPLE_ROWS = 5000
PROBE_ROWS = 100_000  # for what a sample is too sparse to show: whether values ever repeat
WHOLE = r"(?i)^\+?\d+(\.0+)?$|^\d(\.\d+)?e\+?\d+$"
_FORMS = {
    "ip": r"^\d{1,3}(\.\d{1,3}){3}(:\d+)?$|^[0-9a-fA-F]*(:[0-9a-fA-F]*){3,7}$",
    "email": r"\w@\w",
    "hex": r"(?i)^(0x[0-9a-f]{8,}|\d*[a-f][0-9a-f]{11,}|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12})$",
    "iban": r"^[A-Z]{2}\d\d ?[A-Z0-9]{4}[\d A-Z]{7,}$",
    "phone": r"^\(?\+\d[\d ()./-]{6,}$|^\(?\d{2,5}\)?[ -]\d{3,4}[ -]\d{3,4}$",
    "street": r"(?i)\d.*\b(street|st|road|rd|avenue|ave|lane|drive|rue)\b|(\b(calle|rua)\b|str(\.|a.+e)).*\d",
    "file": r"(?i)\w\.(csv|txt|xlsx?|pdf|json|xml|dat|log|zip|gz|pcap|eml|docx?|jpe?g|png)$",
    "domain": r"^([a-z][\w-]*\.)+(com|net|org|io)\.?$|^([a-z][\w-]*\.){2,}[a-z]{2,}\.?$",
    "country": r"^[A-Z]{2}$",
    "currency": rf"(?i)^({numerals.CURRENCY_CODES}|[$€£¥])$",
}


@dataclass(frozen=True, eq=False)
class Profile:
    """One column."""

    column: str
    name: str  # blank where the table's names say nothing
    sample: pa.Array  # trimmed text, row by row like the other columns'
    tables: Sequence[RawTable]

    @cached_property
    def whole(self) -> list[pa.ChunkedArray]:
        return [table.cells[self.column] for table in self.tables if self.column in table.names]

    @cached_property
    def complete(self) -> bool:
        return sum(map(len, self.tables)) <= SAMPLE_ROWS

    @cached_property
    def filled(self) -> np.ndarray:
        return ~matches(self.sample, MISSING)

    @cached_property
    def cells(self) -> pa.Array:
        """Those that are not missing; of a nearly empty column, also from beyond the sample."""
        if self.complete or self.filled.sum() >= 100:
            return self.sample.filter(self.filled)
        return self.levels.filter(~matches(self.levels, MISSING))[:SAMPLE_ROWS]

    @cached_property
    def levels(self) -> pa.Array:
        """The distinct cells of the whole column."""
        return pa.concat_arrays(
            [as_text(part.unique()).cast(pa.large_string()) for part in self.whole]
        ).unique()

    @cached_property
    def ids(self) -> pa.Array:
        """The sample as ids, null where there is none."""
        ids = cleaned(self.sample, Matching.PLAIN)
        return pc.if_else(matches(ids, "^$") | are_placeholders(ids, Matching.PLAIN), None, ids)

    @cached_property
    def codes(self) -> np.ndarray:
        return self.ids.dictionary_encode().indices.fill_null(-1).to_numpy().astype(np.int64)

    @cached_property
    def values(self) -> set[str]:
        return set(self.ids.drop_null().unique().to_pylist())

    @cached_property
    def plain_numbers(self) -> np.ndarray | None:
        """The cells, if all are numbers as programs write them."""
        try:
            return self.cells.cast(pa.float64()).to_numpy()
        except pa.ArrowInvalid:
            return None

    @cached_property
    def numbers(self) -> np.ndarray:
        """The cells that are finite numbers."""
        if (values := self.plain_numbers) is None:
            values = numerals.to_numbers(
                self.cells, max(numerals.proven_marks(self.cells), default=Notation.POINT)
            )
        return values[np.isfinite(values)]

    @property
    def unique(self) -> bool:
        return len(self.values) == len(self.sample)

    @cached_property
    def variety(self) -> float:
        """Distinct values for each filled cell, in the first rows of the first file."""
        cells = as_text(self.whole[0][:PROBE_ROWS])
        cells = cells.filter(pc.not_equal(cells, ""))
        return len(cells.unique()) / max(len(cells), 1)

    @cached_property
    def share(self) -> Callable[[str], float]:
        """Gives the share of the cells that match a pattern."""
        cells = self.cells
        return cache(lambda pattern: int(matches(cells, pattern).sum()) / max(len(cells), 1))

    def says(self, *vocabularies: frozenset[str] | set[str]) -> bool:
        return names.says(self.name, *vocabularies)

    @cached_property
    def numeric(self) -> bool:
        return self.share(WHOLE) > 0.5

    @cached_property
    def form(self) -> str | None:
        """What the cells plainly are, whatever the column is called."""
        cells = self.cells[:200]
        return next(
            (form for form, way in _FORMS.items() if matches(cells, way).sum() > 0.6 * len(cells)), None
        )

    @cached_property
    def shape(self) -> str:
        shapes = [
            re.sub(r"[^\W\d]+", "a", re.sub(r"\w*\d\w*", "9", cell)) for cell in self.cells[:50].to_pylist()
        ]
        return "number" if self.numeric else max(sorted(set(shapes)), key=shapes.count, default="")

    @cached_property
    def rising(self) -> bool:
        """Whether the numbers never fall, but where a file ends."""
        return len(self.numbers) >= 20 and (np.diff(self.numbers) < 0).sum() < len(self.tables)

    def is_unix_time(self, earliest: float = 6e8, latest: float = 2.2e9) -> bool:
        """All but a few stray cells; by default of 1989 to 2039."""
        seconds = unix_seconds(self.numbers[self.numbers != 0])
        return len(seconds) > 0 and ((earliest <= seconds) & (seconds <= latest)).mean() > 0.98

    @cached_property
    def side(self) -> float:
        """Below zero for the name of a source, above for that of a target; a half where the word is weak."""
        for strength, first, second in [
            (1, v.FROM, v.TO),
            (1, v.SENDERS, v.RECEIVERS),
            (0.5, frozenset("1"), frozenset("2")),
            (0.5, v.FIRST, v.SECOND | v.RELATIVES),
        ]:
            if side := self.says(second) - self.says(first):
                return strength * side
        return 0

    @cached_property
    def stem(self) -> frozenset[str]:
        """The words that say what stands in the column."""
        said = {word for word in names.words(self.name) if not word.isdigit()} - v.DIRECTIONS - v.IDS
        return frozenset(said | {self.noun} if self.noun else said)

    @cached_property
    def noun(self) -> str | None:
        """What kind of thing the name speaks of: a shop_user is a user."""
        seen = "domain" if self.name and not self.side and self.form == "domain" else None
        return next((word for word in reversed(names.words(self.name)) if word in v.ENTITIES), seen)

    def copies(self, other: Profile) -> float:
        """The share of rows in which both columns agree."""
        return pc.mean(pc.equal(self.sample, other.sample)).as_py()

    def overlap(self, other: Profile) -> float:
        """The share of their values that both columns have; a mere copy of the column has none."""
        shared = len(self.values & other.values) / max(len(self.values | other.values), 1)
        return (1 - self.copies(other)) * shared

    def determines(self, other: Profile, evidence: int = 5) -> bool:
        """Whether a value here always comes with the same one there, in at least `evidence` repeats."""
        both = (self.codes >= 0) & (other.codes >= 0)
        distinct = len(np.unique(self.codes[both]))
        repeats = both.sum() - distinct
        exceptions = len(np.unique(self.codes[both] * SAMPLE_ROWS + other.codes[both])) - distinct
        return bool(distinct and repeats >= evidence and exceptions <= 0.03 * repeats and other.codes.max())


@dataclass(frozen=True, eq=False)
class Sample:
    """Tables with their columns matched by name."""

    tables: Sequence[RawTable]

    @property
    def name(self) -> str:
        return ", ".join(table.name for table in self.tables)

    @cached_property
    def names(self) -> list[str]:
        return list(dict.fromkeys(name for table in self.tables for name in table.names))

    @cached_property
    def columns(self) -> dict[str, Profile]:
        total = sum(map(len, self.tables))
        rows = np.sort(np.random.default_rng(0).choice(total, min(total, SAMPLE_ROWS), replace=False))
        text = text_rows([table.cells for table in self.tables], rows).combine_chunks()
        stems = [name.rstrip("0123456789") for name in self.names[:4] if not names.is_row_number(name)]
        named = self.tables[0].named and (len(stems) <= 2 or len(set(stems)) > 1)  # not V1, V2, V3
        return {
            name: Profile(name, name if named else "", as_text(text[name]).combine_chunks(), self.tables)
            for name in self.names
        }

    def column(self, given: str | int) -> str:
        """The name of a column that the user has asked for."""
        if isinstance(given, int) and 0 <= given < len(self.names):
            return self.names[given]
        if given in self.names:
            return str(given)
        raise InputError(f"{self.name} has no column {given!r}. Choose from: {listed(self.names, 30)}.")

    def count(self, *columns: str, distinct: bool = True) -> int:
        """Of the tables' first rows, those that fill the first of `columns`: all, or the distinct."""
        heads = [table.cells[:PROBE_ROWS] for table in self.tables if {*columns} <= {*table.names}]
        if not heads:
            return 0
        cells = pa.concat_tables(
            pa.table({name: as_text(head[name]).cast(pa.large_string()) for name in columns})
            for head in heads
        )
        cells = cells.filter(pc.not_equal(cells[0], ""))
        return len(cells.group_by(cells.column_names).aggregate([]) if distinct else cells)
