"""One analyst's way through a case: what is under review, what was skipped, and what undo takes back."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from arc_core.cases.case import Case
from arc_core.cases.filters import Filter
from arc_core.cases.log import Step, Verdict
from arc_core.cases.notes import edited
from arc_core.cases.snapshot import Snapshot
from arc_core.cases.storage import OutdatedError


@dataclass(frozen=True)
class Item:
    """What one verdict is about. Its members are those that were on screen, however the ranking has moved."""

    nodes: tuple[str, ...] = ()
    rows: tuple[str, ...] = ()
    what: str = "node"  # or "group"
    focus: str | None = None  # the member that is being looked at

    @property
    def node(self) -> str | None:
        return self.focus if self.focus in self.nodes else next(iter(self.nodes), None)

    def __str__(self) -> str:
        ids = self.nodes or self.rows
        return ids[0] if len(ids) == 1 else f"{len(ids):,} {'nodes' if self.nodes else 'rows'}"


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
    _judged: set[str] = field(default_factory=set)  # since the filter was set
    _own: dict[int, Item | None] = field(default_factory=dict)  # the steps written here, with any queue item

    def follow(self, chosen_filter: Filter) -> None:
        """Start the queue again from the top if the filter has changed."""
        if chosen_filter != self.filter:
            self.filter, self.chosen, self._judged = chosen_filter, None, set()

    def picked(self, snapshot: Snapshot) -> Item | None:
        """The held or chosen item, unless new data has taken any of its nodes away."""
        item = self.held or self.chosen
        return item if item and (snapshot.graph.ids.get_indexer(list(item.nodes)) >= 0).all() else None

    def item(self, snapshot: Snapshot, listed: np.ndarray) -> Item | None:
        """What is under review: the picked item, or else the next of the `listed` positions."""
        if item := self.picked(snapshot):
            return item
        skipped = [node for skip in self.skips for node in skip.item.nodes]
        if self.filter.lists_judged:
            node = _first(snapshot, listed, {*skipped, *self._judged})
        else:
            node = next_to_review(snapshot, skipped, listed)
        return None if node is None else Item((node,))

    def select(self, node: str | None) -> None:
        """Look at a node. A member of the chosen group leaves the group under review."""
        if self.chosen and node in self.chosen.nodes:
            self.choose(replace(self.chosen, focus=node))
        else:
            self.choose(None if node is None else Item((node,)))

    def choose(self, item: Item | None) -> None:
        self.chosen, self.held = item, None

    def judge(self, case: Case, item: Item, verdict: Verdict) -> None:
        """Give a verdict in the queue, and move on."""
        nodes, rows = (dict.fromkeys(ids, verdict) for ids in (item.nodes, item.rows))
        self._wrote(case.record(nodes, rows=rows, reviewed=True), item)
        self._judged.update(item.nodes)
        self.chosen, self.said = None, _marked(item, verdict)

    def mark(self, case: Case, nodes: Collection[str], verdict: Verdict) -> None:
        """Give a verdict outside the queue. The nodes leave a chosen group, whose verdict would undo it."""
        self._wrote(case.record(marks := dict.fromkeys(nodes, verdict)))
        self.said = _marked(Item(tuple(marks)), verdict)
        if self.chosen and self.chosen.what == "group":
            rest = tuple(node for node in self.chosen.nodes if node not in marks)
            self.chosen = replace(self.chosen, nodes=rest) if rest else None

    def annotate(self, case: Case, item: Item, text: str, was: str) -> None:
        """Put `text` in the place of `was`, the note that was on screen. What else they have is kept."""
        notes = case.verdicts.notes(item.nodes)
        self._wrote(case.annotate_each({node: edited(note, was, text) for node, note in notes.items()}))
        self.said = f"Saved the note on {item}." if text else f"Removed the note on {item}."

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
            changed = Item(tuple(case.undo(step.number)))
            self._own[case.verdicts.steps[-1].number] = None
            self.chosen = self._own.get(step.number) or (changed if len(changed.nodes) == 1 else None)
            self._judged.difference_update(changed.nodes)
            self.said = f"Took back the {step.action} on {changed}."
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
            changed = Item(tuple(case.redo(step.number)))
            self._own[case.verdicts.steps[-1].number] = None
            self.chosen = changed if len(changed.nodes) == 1 and not step.reviewed else None
            self._judged.update(changed.nodes if step.reviewed else ())
            self.said = f"Restored the {step.action} on {changed}."
        else:
            self.said = "There is nothing to redo."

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


def next_to_review(
    snapshot: Snapshot, skipped: Collection[str] = (), listed: np.ndarray | None = None
) -> str | None:
    """The first of the `listed` positions, by default the ranking, that is neither judged nor skipped."""
    table = snapshot.verdicts.table
    passed = {*table.index[table["verdict"] != ""], *skipped}
    return _first(snapshot, snapshot.order if listed is None else listed, passed)


def _first(snapshot: Snapshot, listed: np.ndarray, passed: set[str]) -> str | None:
    return next((node for node in snapshot.graph.ids[listed[: len(passed) + 1]] if node not in passed), None)


def _number(step: Step | None) -> int:
    return step.number if step else 0


def _marked(item: Item, verdict: Verdict) -> str:
    if verdict == Verdict.DISMISSED:
        return f"Dismissed {item}."
    return f"Marked {item} {verdict}." if verdict else f"Unmarked {item}."
