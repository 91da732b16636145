"""One analyst's way through a case: what is under review, what was skipped, and what undo takes back."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from arc_core.cases.case import Case
from arc_core.cases.filters import Filter
from arc_core.cases.findings import Findings
from arc_core.cases.items import GROUP, PATTERN, Item, pattern_of, renewed
from arc_core.cases.log import NODE, ROW, Step, Verdict
from arc_core.cases.notes import edited
from arc_core.cases.snapshot import Snapshot
from arc_core.cases.storage import OutdatedError
from arc_core.cases.worklists import WORKLISTS


class Skip(NamedTuple):
    item: Item
    after: int  # the step that undo would have taken back before it, or 0


@dataclass
class Review:
    """Every change names its item, and none reads it from the queue. `said` tells the last one in words."""

    chosen: Item | None = None  # picked by the analyst; otherwise the queue decides
    held: Item | None = None  # stays on screen while its note is being written
    filter: Filter = field(default_factory=Filter)
    skips: list[Skip] = field(default_factory=list)
    said: str = ""
    _unskipped: list[Skip] = field(default_factory=list)
    _passed_over: set[int] = field(default_factory=set)  # undone steps whose redo a skip has ended
    _judged: list[Item] = field(default_factory=list)  # since the filter was set
    _own: dict[int, Item | None] = field(default_factory=dict)  # the steps written here, with any queue item

    def follow(self, chosen_filter: Filter) -> None:
        """Start the queue again from the top if the filter has changed. A pick outlasts a change of list."""
        if chosen_filter != self.filter:
            kept = None if chosen_filter.what == self.filter.what else self.chosen
            self.filter, self.chosen, self._judged = chosen_filter, kept, []

    def picked(self, snapshot: Snapshot) -> Item | None:
        """The held or chosen item, unless new data has taken it away."""
        item = self.held or self.chosen
        return item and renewed(snapshot, item)

    def place(self, snapshot: Snapshot, listed: np.ndarray) -> int | None:
        """Where the queue stands among the `listed` entries: at the first that is not judged or skipped."""
        entries, again = WORKLISTS[self.filter.what](snapshot), self.filter.lists_judged
        passed = entries.numbers([skip.item for skip in self.skips] + self._judged * again)
        passed += [] if again else entries.judged.tolist()
        waiting = np.flatnonzero(~np.isin(listed[: len(passed) + 1], passed))
        return int(waiting[0]) if len(waiting) else None

    def item(self, snapshot: Snapshot, listed: np.ndarray) -> Item | None:
        """What is under review: the picked item, or else the next of the `listed` entries."""
        if item := self.picked(snapshot):
            return item
        place = self.place(snapshot, listed)
        return None if place is None else WORKLISTS[self.filter.what](snapshot).item(listed[place])

    def select(self, node: str | None) -> None:
        """Look at a node. A member of the chosen group leaves the group under review."""
        if self.chosen and self.chosen.what == GROUP and node in self.chosen.nodes:
            self.choose(replace(self.chosen, focus=node))
        else:
            self.choose(None if node is None else Item((node,)))

    def choose(self, item: Item | None) -> None:
        self.chosen, self.held = item, None

    def judge(self, case: Case, item: Item, verdict: Verdict) -> None:
        """Give a verdict in the queue, and move on."""
        _check_members(item)
        nodes, rows = (dict.fromkeys(ids, verdict) for ids in (item.nodes, item.rows))
        self._wrote(case.record(nodes, rows=rows, reviewed=True), item)
        self._judged.append(item)
        self.chosen, self.said = None, _marked(item, verdict)

    def mark(self, case: Case, nodes: Collection[str], verdict: Verdict, rows: Collection[str] = ()) -> None:
        """Give a verdict outside the queue. The nodes leave a chosen group, whose verdict would undo it."""
        marks = dict.fromkeys(nodes, verdict)
        self._wrote(case.record(marks, rows=dict.fromkeys(rows, verdict)))
        self.said = _marked(Item(tuple(marks), tuple(rows)), verdict)
        if self.chosen and self.chosen.what == GROUP:
            rest = tuple(node for node in self.chosen.nodes if node not in marks)
            self.chosen = replace(self.chosen, nodes=rest) if rest else None

    def annotate(self, case: Case, item: Item, text: str, was: str) -> None:
        """Put `text` in the place of `was`, the note that was on screen. What else they have is kept."""
        _check_members(item)
        verdicts = case.verdicts
        notes = verdicts.notes(item.nodes), verdicts.rows["note"].reindex(list(item.rows), fill_value="")
        nodes, rows = ({each: edited(note, was, text) for each, note in part.items()} for part in notes)
        self._wrote(case.annotate_each(nodes, rows))
        self.said = f"Saved the note on {item}." if text else f"Removed the note on {item}."

    def keep(self, snapshot: Snapshot, item: Item) -> None:
        """Make a finding of a pattern or a group, unless it is one already."""
        findings, pattern = Findings(snapshot), pattern_of(snapshot, item)
        if item.what == PATTERN and pattern is None:
            raise OutdatedError("The case's data had just changed, so the pattern was not kept. Look again.")
        for finding in findings.all().values():
            if pattern:
                same = set(finding.rows) == set(pattern.rows)
            else:
                same = finding.origin == GROUP and set(item.nodes) == set(
                    finding.within(snapshot.graph).nodes
                )
            if same:
                self.said = f"It is under Findings already, as {finding.name}."
                return
        finding = findings.from_pattern(pattern) if pattern else findings.from_group(item.nodes)
        self._wrote(finding.step)
        self.said = f"Kept under Findings, as {finding.name}."

    def skip(self, case: Case, item: Item) -> None:
        self.skips.append(Skip(item, _number(case.verdicts.undoable)))
        self._unskipped.clear()
        self._passed_over.add(_number(case.verdicts.redoable))
        self.chosen, self.said = None, f"Skipped {item}."

    def revisit(self) -> None:
        """Put the skipped items back in the queue."""
        self.skips, self._unskipped, self.said = [], [], ""

    def can_redo(self, snapshot: Snapshot) -> bool:
        return bool(self._unskipped) or _number(snapshot.verdicts.redoable) not in {0, *self._passed_over}

    def undo(self, case: Case, seen: int) -> None:
        """Take back the last verdict, note or skip. `seen` is the log's last step when it was asked for."""
        self._check(case, seen, "undone")
        step = case.verdicts.undoable
        if self.skips and self.skips[-1].after >= _number(step):
            self._unskipped.append(skip := self.skips.pop())
            self.chosen, self.said = skip.item, f"Took back the skip of {skip.item}."
        elif step:
            changed, judged = self._reverted(case, step, case.undo(step.number))
            self.chosen = judged or _alone(changed)
            self._judged = [item for item in self._judged if item != judged]
            self.said = f"Took back the {_words(step, judged or changed)}."
        else:
            self.said = "There is nothing to undo."

    def redo(self, case: Case, seen: int) -> None:
        """Repeat what was last taken back; `seen` is as for `undo`."""
        self._check(case, seen, "redone")
        verdicts = case.verdicts
        if self._unskipped and self._unskipped[-1].after <= _number(verdicts.undoable):
            self.skips.append(skip := self._unskipped.pop())
            self.chosen, self.said = None, f"Skipped {skip.item} again."
        elif (step := verdicts.redoable) and step.number not in self._passed_over:
            changed, judged = self._reverted(case, step, case.redo(step.number))
            self.chosen = None if step.reviewed else _alone(changed)
            self._judged += [judged] if judged else []
            self.said = f"Restored the {_words(step, judged or changed)}."
        else:
            self.said = "There is nothing to redo."

    def _reverted(self, case: Case, step: Step, nodes: list[str]) -> tuple[Item, Item | None]:
        """What the step changed, and the item that it judged here."""
        self._own[case.verdicts.steps[-1].number] = None
        rows = tuple(subject.id for subject in step.entries if subject.about == ROW)
        return Item(tuple(nodes), rows, NODE if nodes else ROW), self._own.get(step.number)

    def _wrote(self, step: int | None, item: Item | None = None) -> None:
        if step is not None:
            self._own[step] = item
            self._unskipped.clear()

    def _check(self, case: Case, seen: int, done: str) -> None:
        later = (step for step in case.verdicts.steps if step.number > seen and step.entries)
        if any(step.number not in self._own for step in later):
            raise OutdatedError(
                f"Nothing was {done}, because the case had just been changed elsewhere. "
                "Look at the Log, and try again."
            )


def next_to_review(snapshot: Snapshot, skipped: Collection[str] = ()) -> str | None:
    """The first node of the worklist that is neither judged nor among the `skipped`."""
    review = Review(skips=[Skip(Item(tuple(skipped)), 0)])
    item = review.item(snapshot, review.filter.apply(snapshot))
    return item.node if item else None


def _check_members(item: Item) -> None:
    if not (item.nodes or item.rows):
        raise OutdatedError("It has no nodes or rows in the present data.")


def _alone(item: Item) -> Item | None:
    return item if len(item.nodes + item.rows) == 1 else None


def _number(step: Step | None) -> int:
    return step.number if step else 0


def _words(step: Step, changed: Item) -> str:
    """A change to a finding or a watchlist has no nodes or rows of its own."""
    return f"{step.action} on {changed}" if str(changed) else step.action


def _marked(item: Item, verdict: Verdict) -> str:
    if verdict == Verdict.DISMISSED:
        return f"Dismissed {item}."
    if verdict == Verdict.VICTIM:
        return f"Marked {item} as victim."
    return f"Marked {item} {verdict}." if verdict else f"Unmarked {item}."
