"""Why a row is flagged, and which episodes are the reasons for a node."""

from __future__ import annotations

from dataclasses import dataclass, replace
from itertools import islice

import numpy as np
import pandas as pd

from arc_core.detectors.events import SIGNAL_WEIGHTS, Events
from arc_core.detectors.row_result import RowResult
from arc_core.explain.grounds import Explanation, Reason
from arc_core.explain.phrases import Phrases
from arc_core.graph.cells import beside, row_cells

WEAKEST_PART = 1  # nats of a pattern's strength that make it a reason for a row or a node
WORTH_SAYING = 2.5  # nats: a signal is a reason if it is rarer than about one row in twelve
WORTH_SHARING = 0.15  # of a node's score, for a source's reasons to be told beside an episode's


@dataclass(frozen=True)
class RowExplanation:
    row: str
    shares: dict[str, float]  # each signal's share of the score, largest first; they sum to 1
    reasons: list[Reason]  # strongest first; there is always one

    def __str__(self) -> str:
        return " ".join(reason.text for reason in self.reasons)


def row_table(result: RowResult, rows: np.ndarray, reasons: int = 3) -> pd.DataFrame:
    """By row id: row, score, rank, at most so many `reasons`, and then the file's own cells."""
    ids = result.graph.row_ids[rows]
    table = pd.DataFrame({"row": ids, "score": result.values[rows], "rank": result.ranks[rows]})
    if reasons:
        table["reasons"] = pd.array([str(each) for each in explain_rows(result, rows, reasons)], dtype=str)
    return beside(table, row_cells(result.graph, rows)).set_axis(ids.rename(None))


def explain_rows(result: RowResult, rows: np.ndarray, limit: int = 5) -> list[RowExplanation]:
    """For each of the `rows`, by number, what makes up its score, and at most `limit` reasons."""
    events = result.events.timeline.events[rows]
    parts = pd.DataFrame({**result.events.evidence(events), "patterns": result.scored.in_patterns[events]})
    parts["verdicts"] = (result.scored.values[events] - parts.sum(axis=1) - 0.01).clip(lower=0)
    found = []
    for row, event, own in zip(result.graph.row_ids[rows], events, parts.to_dict("records"), strict=True):
        reasons = []
        if own["patterns"] >= WEAKEST_PART:
            reasons = result.pattern(result.events.schemes.scheme_of(event)).reasons(None, own["patterns"])
        reasons += _facts(result.events, event, limit - len(reasons))
        found.append(RowExplanation(row, _shares(own), reasons or [_no_single_value(own["verdicts"] > 1)]))
    return found


def with_episodes(result: RowResult, explanation: Explanation, position: int, limit: int) -> Explanation:
    """The `explanation` of the node at a `position`, with its patterns or else its oddest row."""
    shares = explanation.shares
    if shares["episodes"] < WORTH_SHARING:
        return explanation
    patterns = [
        each.reasons(position, part)
        for each, part in result.patterns_of(position)[:2]
        if part >= WEAKEST_PART
    ]
    if patterns:
        others = [
            each
            for each in explanation.reasons
            if each.strength and shares.get(each.view, 0) >= WORTH_SHARING
        ]
        reasons = [*patterns[0], *(first for first, *_ in patterns[1:]), *others]
    else:
        oddest = _oddest_row(result, position)
        others = [each for each in explanation.reasons if each.strength or not oddest]
        reasons = [*others[:1], *oddest, *others[1:]]
    return replace(explanation, reasons=reasons[:limit])


def _oddest_row(result: RowResult, position: int) -> list[Reason]:
    timeline = result.events.timeline
    if not len(events := timeline.events_of(position)):
        return []
    oddest, say = events[[result.scored.values[events].argmax()]], Phrases(timeline)
    if not (facts := _facts(result.events, oddest[0], 2)):
        return []
    parties = ", ".join(
        f"{say.party(party)} {say.nodes(timeline.parties[party][oddest])}" for party in timeline.actors
    )
    text = " ".join(
        [f"Its most unusual row{say.period(oddest)} has {parties}.", *(each.text for each in facts)]
    )
    return [replace(facts[0], text=text, view="episodes", nodes=say.named_besides(position))]


def _facts(events: Events, event: int, limit: int) -> list[Reason]:
    rarity = {signal: float(signal.surprisals[signal.levels[event]]) for signal in events.signals}
    weighed = sorted(rarity, key=lambda signal: -rarity[signal] * SIGNAL_WEIGHTS[signal.name])
    told = ((each, events.facts.sentence(each, event)) for each in weighed if rarity[each] >= WORTH_SAYING)
    reasons = (Reason(text, signal.name, None, "history", rarity[signal]) for signal, text in told if text)
    return list(islice(reasons, limit))


def _shares(parts: dict[str, float]) -> dict[str, float]:
    total, largest = sum(parts.values()), sorted(parts, key=parts.__getitem__, reverse=True)
    return {name: parts[name] / total for name in largest if parts[name]} or {"patterns": 1.0}


def _no_single_value(learnt: bool) -> Reason:
    cause = (
        "what it has in common with what is marked anomalous" if learnt else "several small things together"
    )
    return Reason(
        f"No single value sets it apart. Its score is for {cause}.", "no single value", None, "history", 0
    )
