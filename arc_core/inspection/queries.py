"""Which nodes a figure shows, when it cannot show them all."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from arc_core.detectors.result import Result

Groups = dict[str, list[str]]  # a heading, and the ids under it

MOST_ANOMALOUS, FLAGGED, TYPICAL = "Most anomalous", "Flagged", "Typical"
EXAMPLES, SUGGESTED, SELECTED = "Normal examples", "Suggested examples", "Selected"
TYPICAL_SHARE = 0.7  # typical nodes come from this lower part of the ranking


def spread(items: np.ndarray, count: int) -> np.ndarray:
    """At most `count` items, evenly spaced."""
    return items[np.linspace(0, len(items) - 1, min(count, len(items))).round().astype(int)]


def examples_among(result: Result, order: np.ndarray) -> np.ndarray:
    """The normal examples of the kind of node that `order` ranks."""
    examples = result.examples.positions
    return examples[np.isin(examples, order)]


def examples_title(result: Result, order: np.ndarray) -> str:
    """Suggestions are never passed off as the analyst's examples."""
    return EXAMPLES if np.isin(examples_among(result, order), result.marks.normal).any() else SUGGESTED


def anomalous_and_typical(result: Result, order: np.ndarray, count: int) -> Groups:
    """The head of the ranking `order`, and nodes from all over its lower part. Neither holds an example."""
    queries = order[~np.isin(order, result.examples.positions)]
    head = _head(queries, count)
    return _named(result, {MOST_ANOMALOUS: head, TYPICAL: _typical(result, queries, head, count)})


def flagged_and_normal(result: Result, order: np.ndarray, flagged: np.ndarray, count: int) -> Groups:
    """Where nothing is flagged, the head of the ranking stands in."""
    examples = examples_among(result, order)
    examples = examples[~np.isin(examples, flagged)]
    heading, flagged = FLAGGED, flagged[np.isin(flagged, order)]
    if not len(flagged):
        heading, flagged = MOST_ANOMALOUS, _head(order[~np.isin(order, examples)], count)
    return _named(
        result,
        {
            heading: flagged[:count],
            examples_title(result, order): spread(examples, count // 2),
            TYPICAL: _typical(result, order, np.r_[flagged, examples], count // 2),
        },
    )


def with_selected(groups: Groups, node: str | None) -> Groups:
    if node is None or any(node in nodes for nodes in groups.values()):
        return groups
    return {SELECTED: [node]} | groups


def _head(order: np.ndarray, count: int) -> np.ndarray:
    return order[: min(count, max(1, round(len(order) * (1 - TYPICAL_SHARE))))]


def _typical(result: Result, order: np.ndarray, taken: np.ndarray, count: int) -> np.ndarray:
    lower = order[round(len(order) * (1 - TYPICAL_SHARE)) :]
    return spread(lower[~np.isin(lower, np.r_[taken, result.marks.anomalous])], count)


def _named(result: Result, groups: dict[str, np.ndarray]) -> Groups:
    return {
        name: result.graph.ids[positions].tolist() for name, positions in groups.items() if len(positions)
    }
