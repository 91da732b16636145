"""The account of how a set of flags was made."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from datetime import UTC, datetime

import pandas as pd

from arc_core.cases.basis import Basis

Record = list[tuple[str, str]]


def record_of(
    basis: Basis, verdicts: pd.Series, within: Collection[str] | None, sources: Record, choices: Record
) -> Record:
    """The marks that the scores rest on are kept apart from the verdicts that were given later.

    Args:
        basis: The scores and their marks.
        verdicts: By node, as they stand now.
        within: The only nodes that may be named or counted; None for all.
        sources: Lines on the input files.
        choices: Lines on the settings, the cut and the scope.
    """
    result, graph, marks = basis.result, basis.result.graph, Basis(basis.result)

    def named(nodes: Iterable[str]) -> list[str]:
        return list(nodes) if within is None else list(filter(set(within).__contains__, nodes))

    changes = changed_marks(marks, verdicts)
    when = " when scored" if changes else ""
    scored_with = {f"Marked normal{when}": marks.normal, f"Marked anomalous{when}": marks.anomalous}
    if_any = {
        "Suggested as normal, not confirmed": named(marks.suggested),
        "Taken as anomalous, not confirmed": named(marks.provisional),
        "Changed since the scores were made": [f"{node} ({changes[node]})" for node in named(changes)],
        "Dismissed": named(verdicts.index[verdicts == "dismissed"]),
        "Victims": named(verdicts.index[verdicts == "victim"]),
    }
    none = "none" if within is None else "none in this scope"
    return [
        ("Made", f"{datetime.now(UTC):%Y-%m-%d %H:%M} UTC"),
        *sources,
        ("Graph", f"{graph.num_nodes:,} nodes, {graph.num_edges:,} links, {graph.num_rows:,} edge rows"),
        ("Detector", f"{result.detector}, seed {result.profile.seed}"),
        ("Weights", f"SHA-256 {result.profile.network.checksum}"),
        ("Scores", str(basis) if within is None else f"{result.detector}, from the marks of the whole case"),
        *choices,
        *((name, ", ".join(named(nodes)) or none) for name, nodes in scored_with.items()),
        *((name, ", ".join(nodes)) for name, nodes in if_any.items() if nodes),
    ]


def row_marks(verdicts: pd.Series) -> Record:
    """The ids of the rows that have each of the `verdicts`."""
    given = verdicts[verdicts != ""]
    return [(f"Rows marked {verdict}", ", ".join(own.index)) for verdict, own in given.groupby(given)]


def changed_marks(basis: Basis, verdicts: pd.Series) -> dict[str, str]:
    """For each node whose mark is not the one that it was scored with, such as "was normal, now unmarked"."""
    then = dict.fromkeys(basis.normal, "normal") | dict.fromkeys(basis.anomalous, "anomalous")
    now = verdicts[verdicts != ""].to_dict()
    return {
        node: f"was {then.get(node, 'unmarked')}, now {now.get(node, 'unmarked')}"
        for node in [*then, *verdicts.index[verdicts.isin(["normal", "anomalous"])]]
        if then.get(node) != now.get(node)
    }
