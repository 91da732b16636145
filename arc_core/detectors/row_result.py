"""What can be asked about the event rows and the patterns, for one set of marks."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from arc_core.detectors.cut import descending, select
from arc_core.detectors.marks import Marks
from arc_core.detectors.rows import RowScores
from arc_core.explain.patterns import Pattern

MOST_PATTERNS = 1000
WEAKEST_PATTERN = 2  # nats; weaker ones still count in the scores


class RowResult:
    """Rows are given by their number in the file, from 0. Each part is worked out once, on demand."""

    def __init__(self, scored: RowScores) -> None:
        self.scored, self.events, self.graph = scored, scored.events, scored.events.graph
        self._patterns: dict[int, Pattern] = {}

    @cached_property
    def values(self) -> np.ndarray:
        return self.scored.values[self.events.timeline.events].astype(float)

    @cached_property
    def order(self) -> np.ndarray:
        """The numbers of all rows, most anomalous first."""
        return descending(self.values)

    @cached_property
    def ranks(self) -> np.ndarray:
        ranks = np.empty(len(self.order), np.int32)
        ranks[self.order] = np.arange(1, len(ranks) + 1)
        return ranks

    @cached_property
    def patterns(self) -> list[Pattern]:
        """The strongest first. One whose rows are all marked normal is gone."""
        order = descending(self.scored.strengths)[:MOST_PATTERNS]
        return [
            self.pattern(number) for number in order[self.scored.strengths[order] >= WEAKEST_PATTERN].tolist()
        ]

    @property
    def caveats(self) -> list[str]:
        """Where a search or a list was cut short."""
        caveats, config = list(self.events.schemes.caveats), self.events.config
        if (found := np.count_nonzero(self.scored.strengths >= WEAKEST_PATTERN)) > MOST_PATTERNS:
            caveats.append(f"Of {found:,} patterns, the strongest {MOST_PATTERNS:,} are listed.")
        if len(self.scored.marks.anomalous_rows) and self.graph.num_rows > config.most_learnt:
            caveats.append(
                f"Only {config.most_learnt:,} rows, the highest among them, learnt from the marks."
            )
        return caveats

    def pattern(self, number: int) -> Pattern:
        """The scheme with this `Pattern.number`."""
        if number not in self._patterns:
            self._patterns[number] = Pattern(
                self.events.schemes, number, float(self.scored.strengths[number])
            )
        return self._patterns[number]

    def patterns_of(self, position: int) -> list[tuple[Pattern, float]]:
        """The schemes that a node takes part in, each with its part in the strength, the largest first."""
        numbers, shares = self.events.schemes.schemes_of(position)
        parts = self.events.schemes.strengths[numbers] * shares
        return [(self.pattern(int(numbers[place])), float(parts[place])) for place in np.argsort(-parts)]

    def flagged(self, marks: Marks, top: int | None, share: float | None, above: float | None) -> np.ndarray:
        """The rows that one of these rules flags, or else the automatic cut; the highest first."""
        if top is None and share is None and above is None:
            above = self.scored.cut
        return select(self.values, self.order, marks.normal_rows, marks.anomalous_rows, top, share, above)
