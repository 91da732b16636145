"""The analyst's narrative on a whole case. It is kept in the log, as a finding's is."""

from arc_core.cases.case import Case
from arc_core.cases.log import Subject
from arc_core.cases.snapshot import Snapshot

_NARRATIVE = Subject("case", "", "narrative")


def narrative_of(snapshot: Snapshot) -> str:
    """Empty until one is written."""
    steps = reversed(snapshot.verdicts.steps)
    return next((step.entries[_NARRATIVE].note for step in steps if _NARRATIVE in step.entries), "")


def narrate(case: Case, text: str) -> None:
    case.change({_NARRATIVE: {"note": text}}, "narrative")
