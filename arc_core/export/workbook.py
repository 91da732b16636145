"""The evidence of a report as an Excel workbook."""

from __future__ import annotations

from typing import IO

import pandas as pd

from arc_core.export.evidence import Evidence
from arc_core.export.excel import write_excel
from arc_core.export.handover import Handover
from arc_core.export.narrative import OUTDATED, narrative
from arc_core.export.rows import pattern_sheets, row_table
from arc_core.export.summary import case_narrative, heading_lines


def write_evidence(handover: Handover, stream: IO[bytes]) -> None:
    """Writes what the report on a `handover` rests on into `stream`, with no table cut short."""
    if handover.is_scheme:
        evidence = Evidence(handover)
        lines = [*heading_lines(handover), *_summary_of(evidence)]
        sheets = _sheets_of(evidence)
    else:
        findings = [Evidence(each) for each in handover.each_finding()]
        lines = [*heading_lines(handover), *_told(*case_narrative(handover))]
        for evidence in findings:
            lines += [("Finding", evidence.scope.title), *_summary_of(evidence)]
        sheets = _stacked(findings) | pattern_sheets(handover)
        sheets |= {"Flagged nodes": handover.nodes(), "Flagged rows": row_table(handover)}
    summary = pd.DataFrame(lines, columns=["item", "value"])
    write_excel({"Summary": summary, **sheets}, stream, handover.record(with_rows=True))


def _summary_of(evidence: Evidence) -> list[tuple[str, str]]:
    notes = [*[OUTDATED] * evidence.scope.outdated, *evidence.caveats]
    return [*evidence.facts, *_told(*narrative(evidence)), *(("Note", note) for note in notes)]


def _sheets_of(evidence: Evidence) -> dict[str, pd.DataFrame]:
    shared = evidence.shared_in_words
    optional = {"Totals": evidence.totals, "Hops": evidence.hops, "Shared identifiers": shared}
    return {
        "Subjects": evidence.subjects,
        "Transactions": evidence.transactions(),
        **{title: table for title, table in optional.items() if len(table)},
    }


def _stacked(findings: list[Evidence]) -> dict[str, pd.DataFrame]:
    """Each kind of sheet once, with the finding's name in front of every line."""
    parts: dict[str, list[pd.DataFrame]] = {}
    for evidence in findings:
        for title, table in _sheets_of(evidence).items():
            named = table.rename(columns={"finding": "finding (original)"})
            named.insert(0, "finding", evidence.scope.title)
            parts.setdefault(title, []).append(named)
    return {title: pd.concat(tables, ignore_index=True) for title, tables in parts.items()}


def _told(text: str, written: bool) -> list[tuple[str, str]]:
    """A line for each paragraph or step, since Excel shows a long cell badly."""
    label = "Narrative, by the analyst" if written else "Narrative, drafted from the data"
    return [(label if place == 0 else "", line) for place, line in enumerate(filter(None, text.splitlines()))]
