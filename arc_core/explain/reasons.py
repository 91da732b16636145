"""Why a node is flagged, in the analyst's own column names and units.

Every number in a reason can be counted in the analyst's file, and no reason is a value in the normal range.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from arc_core.explain.grounds import Explanation, Grounds, Reason
from arc_core.explain.neighbours import marked_neighbours, unlike_in_a_column, unshared_terms
from arc_core.explain.outlying import OutlyingValues
from arc_core.features import Kind

WORTH_SAYING = 1.0  # deviations, for any reason but the first

# What is unusual about a node that has no outlying value, by the largest source of its score.
_IN_COMBINATION = {
    "activity": "the combination of its counts, amounts and times",
    "affinity": "how little its columns resemble those of the nodes around it",
    "attributes": "the combination of its own columns",
    "company": "the activity of the nodes around it",
    "episodes": "several small things about one of its rows",
    "residual": "how it differs from its neighbours",
    "structure": "the pattern of its links",
    "verdicts": "what it has in common with the nodes marked anomalous",
}


def explain_nodes(grounds: Grounds, positions: np.ndarray, limit: int) -> list[Explanation]:
    """An explanation for the node at each of the `positions`, with at most `limit` reasons."""
    found: dict[int, Explanation] = {}
    for kind in grounds.examples:
        if len(own := positions[kind.holds(positions)]):
            found |= dict(zip(own.tolist(), _explain_kind(grounds, kind, own, limit), strict=True))
    return [found[position] for position in positions.tolist()]


def _explain_kind(grounds: Grounds, kind: Kind, positions: np.ndarray, limit: int) -> list[Explanation]:
    parts = np.stack([part[positions] for part in grounds.evidence.values()]) + 1e-12
    shares = dict(zip(grounds.evidence, parts / parts.sum(0), strict=True))
    outlying = OutlyingValues(grounds, kind).reasons(positions, shares, limit)
    unlike = zip(
        unlike_in_a_column(grounds, kind, positions), unshared_terms(grounds, kind, positions), strict=True
    )
    explanations = []
    for row, (position, reasons, others) in enumerate(zip(positions, outlying, unlike, strict=True)):
        own = dict(
            sorted(((view, float(share[row])) for view, share in shares.items()), key=lambda item: -item[1])
        )
        columns = {reason.column for reason in reasons} - {None}
        reasons += [reason for reason in others if reason and reason.column not in columns]
        if reasons and (marked := marked_neighbours(grounds, position)):
            reasons.append(
                replace(marked, strength=min(marked.strength, max(each.strength for each in reasons)))
            )
        first, *further = sorted(reasons, key=lambda reason: -reason.strength) or [
            _no_single_value(next(iter(own)))
        ]
        kept = [first, *(reason for reason in further if reason.strength >= WORTH_SAYING)][:limit]
        explanations.append(Explanation(grounds.features.graph.ids[position], own, kept))
    return explanations


def _no_single_value(view: str) -> Reason:
    cause = _IN_COMBINATION.get(view, view)
    text = f"No single value sets it apart. The largest part of its score is for {cause}."
    return Reason(text, "no single value", None, view, 0.0)
