"""What a ranking rests on: its detector, and the marks that this detector was given."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np

from arc_core.detectors import DETECTORS
from arc_core.explain.phrases import listed

if TYPE_CHECKING:
    from arc_core.detectors.result import Result

DEAF_TO_ANOMALIES = DETECTORS["arc"]


@dataclass(frozen=True, eq=False)
class Basis:
    """The marks are read from the result, so they are those of the scores, whatever was marked since."""

    result: Result
    kind: str | None = None  # the kind of node that is described; None for all
    arguments: dict[str, Any] = field(default_factory=dict)  # the detector's, where not the defaults
    outdated: bool = False  # marks or arguments have changed since the detector was trained
    stands_in_for: str | None = None  # the title of the chosen detector, which has no scores yet
    awaited: bool = False  # and those scores are being worked out

    @property
    def method(self) -> str:
        """The detector's key in `DETECTORS`."""
        return next(method for method, title in DETECTORS.items() if title == self.result.detector)

    @property
    def examples(self) -> list[str]:
        """The normal marks that the nodes are compared with: all of them, unless they are very many."""
        return self._ids(np.intersect1d(self.result.examples.positions, self.result.marks.normal))

    @property
    def suggested(self) -> list[str]:
        """The typical nodes that stand in for normal marks, while there are none."""
        examples = self.result.examples.positions
        return self._ids(examples[~np.isin(examples, self.result.marks.normal)])

    @property
    def normal(self) -> list[str]:
        return self._ids(self.result.marks.normal)

    @property
    def anomalous(self) -> list[str]:
        return self._ids(self.result.marks.anomalous)

    @property
    def normal_rows(self) -> list[str]:
        return self._row_ids(self.result.marks.normal_rows)

    @property
    def anomalous_rows(self) -> list[str]:
        return self._row_ids(self.result.marks.anomalous_rows)

    @property
    def peers(self) -> str | None:
        """The node column that the peer groups were taken from."""
        return self.result.peer_groups.column

    @property
    def provisional(self) -> list[str]:
        """The top candidates that stand in for anomalous marks."""
        return self._ids(self.result.graph.positions(self.result.provisional))

    def __str__(self) -> str:
        """Such as "ARC+, from 6 normal marks and 2 anomalous marks"."""
        examples, normal, anomalous = len(self.examples), len(self.normal), len(self.anomalous)
        marks = self.result.marks
        used = [
            (len(self.suggested), "suggested typical node"),
            (normal, "normal mark"),
            (anomalous * (self.result.detector != DEAF_TO_ANOMALIES), "anomalous mark"),
            (len(self.provisional), "provisional candidate"),
            (len(marks.normal_rows) + len(marks.anomalous_rows), "marked row"),
        ]
        parts = [f"{count:,} {noun}{'s' * (count != 1)}" for count, noun in used if count]
        text = f"{self.result.detector}, from {listed(parts)}"
        if examples < normal:
            text += f" ({examples:,} of the normal ones serve as examples)"
        if others := len(marks.normal) + len(marks.anomalous) - normal - anomalous:
            text += f", besides {others:,} mark{'s' * (others != 1)} on other kinds of node"
        return text if self.peers is None else f"{text}, with peers by {self.peers}"

    def _row_ids(self, rows: np.ndarray) -> list[str]:
        return self.result.graph.row_ids[rows].tolist() if len(rows) else []  # making them all takes time

    def _ids(self, positions: np.ndarray) -> list[str]:
        graph = self.result.graph
        if self.kind is not None and graph.kinds is not None:
            positions = positions[graph.kinds[positions] == self.kind]
        return graph.ids[positions].tolist()
