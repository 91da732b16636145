"""What stands at the head of a report."""

from __future__ import annotations

from datetime import UTC, datetime

import numpy as np

from arc_core.cases.log import current_author
from arc_core.explain.phrases import Phrases, counted, listed
from arc_core.export.handover import Handover
from arc_core.export.narrative import edited
from arc_core.export.record import Record
from arc_core.export.rows import patterns_taken, rows_taken


def heading_lines(handover: Handover) -> Record:
    """On what, by whom and when."""
    now, scope = datetime.now(UTC), handover.scope
    return [
        ("Report on", scope.title if scope else "The whole case"),
        ("Case", handover.title),
        ("Prepared by", current_author()),
        ("Date", f"{now.day} {now:%B %Y}"),
    ]


def case_narrative(handover: Handover) -> tuple[str, bool]:
    """The analyst's narrative or else the draft, and whether it is the analyst's."""
    return edited(handover.narrative * (handover.scope is None), case_draft(handover))


def case_draft(handover: Handover) -> str:
    """Of a whole case, or of a set of its flags: what was examined, found and decided."""
    graph, result, scope = handover.graph, handover.result, handover.scope
    taken, rows, patterns = graph.ids[handover.positions], rows_taken(handover), patterns_taken(handover)
    found = [f"flags {counted(int(handover.is_flagged[handover.positions].sum()), 'node')}"]
    found[0] += f" and {counted(len(rows), 'row')}"
    found += [f"finds {counted(len(patterns), 'pattern')}"] if patterns else []
    if scope:
        text = f"This concerns {counted(len(taken), 'node')}, in {counted(len(handover.edge_rows), 'row')}."
    else:
        text = f"The data holds {counted(graph.num_rows, 'row')} among {counted(graph.num_nodes, 'node')}"
        text += f"{_period(handover)}."
    text += f" {'Among these, ' * bool(scope)}{result.detector} {', and '.join(found)}."
    verdicts = handover.decisions["verdict"]
    counts = (
        (verdicts[verdicts.index.isin(taken)] if scope else verdicts).value_counts().drop("", errors="ignore")
    )
    given = listed([f"{counted(count, 'node')} as {verdict}" for verdict, count in counts.items()])
    waiting = len(taken.difference(verdicts.index[verdicts != ""]))
    decided = f"The analyst has marked {given}." if given else "No node has a verdict yet."
    if given and waiting:
        decided += f" {counted(waiting, 'flagged node')} {'has' if waiting == 1 else 'have'} no verdict yet."
    if handover.findings and not scope:
        decided += f" The case holds {counted(len(handover.findings), 'finding')}."
    return f"{text}\n\n{decided}"


def _period(handover: Handover) -> str:
    timeline = handover.result.rows.events.timeline
    return Phrases(timeline).period(np.array([0, max(timeline.dated - 1, 0)]))
