"""A column as a candidate for holding ids, judged by its name and a sample of its cells."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cached_property

import pyarrow as pa
import pyarrow.compute as pc

from arc_core.io import names
from arc_core.io.dates import DATE, epoch_unit
from arc_core.io.names import ENTITIES, ROLES, says, words
from arc_core.io.numerals import CLOCK, is_number
from arc_core.io.raw import RawTable, matches, sample_of

WHOLE = r"(?i)^\+?\d+(\.0+)?$|^\d(\.\d+)?e\+?\d+$"
NEVER = -5  # the merit of a name that rules a column out


@dataclass(eq=False)
class Candidate:
    column: str
    name: str  # blank where the table's names say nothing
    sample: pa.Array

    @classmethod
    def of(cls, table: RawTable, column: str) -> Candidate:
        stems = [name.rstrip("0123456789") for name in table.names[:4] if not names.is_row_number(name)]
        meaningless = len(stems) > 2 and len(set(stems)) == 1  # V1, V2, V3
        return cls(column, column if table.named and not meaningless else "", sample_of(table.cells[column]))

    @cached_property
    def cells(self) -> pa.Array:
        return self.sample.filter(matches(self.sample, "."))

    @cached_property
    def values(self) -> set[str]:
        return {value.removesuffix(".0") for value in self.cells.unique().to_pylist()}

    @property
    def unique(self) -> bool:
        return len(self.values) == len(self.sample)

    def mostly(self, pattern: str) -> bool:
        return 2 * matches(self.cells, pattern).sum() > len(self.cells)

    @cached_property
    def numeric(self) -> bool:
        return self.mostly(WHOLE)

    @cached_property
    def could_be_ids(self) -> bool:
        """Amounts, dates and yes or no could not, unless the column is called just "source" or the like."""
        if not self.values or self.mostly(f"{DATE}|{CLOCK}|^(true|false)$"):
            return False
        numbers = is_number(self.cells)
        fractions = numbers & ~matches(self.cells, rf"{WHOLE}|^[-+]?[\d ]+$|^\d+(\.\d+){{2,}}$")
        return (abs(self.side) == 1 and not self.stem) or numbers.mean() < 0.9 or fractions.mean() < 0.1

    @cached_property
    def is_epoch(self) -> bool:
        whole = self.cells.filter(matches(self.cells, r"^\d+$"))
        return self.numeric and len(whole) > 0 and epoch_unit(whole.cast(pa.float64()).to_numpy()) is not None

    @cached_property
    def shape(self) -> str:
        cells = self.cells[:50].to_pylist()
        shapes = [re.sub(r"[^\W\d]+", "a", re.sub(r"\w*\d\w*", "9", cell)) for cell in cells]
        return "number" if self.numeric else max(sorted(set(shapes)), key=shapes.count, default="")

    @cached_property
    def side(self) -> float:
        """Below zero for the name of a source, above for that of a target; a half where the word is weak."""
        for strength, first, second in [
            (1, names.FROM, names.TO),
            (1, names.SENDERS, names.RECEIVERS),
            (0.5, frozenset("1"), frozenset("2")),
            (0.5, names.FIRST, names.SECOND | names.RELATIVES),
        ]:
            if side := says(self.name, second) - says(self.name, first):
                return strength * side
        return 0

    @cached_property
    def stem(self) -> frozenset[str]:
        """The words that say what stands in the column."""
        return (
            frozenset(word for word in words(self.name) if not word.isdigit()) - names.DIRECTIONS - names.IDS
        )

    @cached_property
    def merit(self) -> float:
        """How much the name alone sounds like an end of an edge."""
        name, stem = self.name, self.stem
        describing = names.QUANTITIES | names.TIMES | names.LABELS | names.PREDICTIONS | names.PROSE
        if stem & (describing - {"t"}):
            return -2 if names.is_id(name) or stem <= {"label", "title"} else NEVER
        if (
            not stem & (ENTITIES | ROLES)
            and not self.side
            and (stem & names.RECORDS or words(name) == ("id",))
        ):
            return -3 if self.unique else -1
        if stem & (names.CODES - ENTITIES - ({"code"} if stem & ENTITIES else set())):
            return -2
        if self.numeric and (names.is_plural(name) or name.lower() in ("start", "end", "debit", "credit")):
            return -1.5
        identified = -0.5 if says(name, {"name"}) else 0.5 * names.is_id(name)
        if stem & ENTITIES or (abs(self.side) == 1 and not stem):
            return 2 + identified
        return 1.5 * bool(stem & ROLES) + identified

    def overlap(self, other: Candidate) -> float:
        """The share of their values that both columns have; a mere copy of the column has none."""
        copied = pc.mean(pc.equal(self.sample, other.sample.cast(self.sample.type))).as_py()
        return (1 - copied) * len(self.values & other.values) / max(len(self.values | other.values), 1)


def candidates(table: RawTable) -> list[Candidate]:
    """The columns that could hold ids; in a wide table, those at the start and those so named."""
    named = [name for name in table.names[30:] if says(name, names.FROM, names.TO, ROLES, ENTITIES, {"id"})]
    found = [Candidate.of(table, name) for name in table.names[:30] + named[:30]]
    return [one for one in found if one.could_be_ids and not (names.is_row_number(one.column) and one.unique)]
