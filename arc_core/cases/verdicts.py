"""What the analyst has decided, as tables and lists under the ids that the screen shows."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cached_property, partial
from itertools import chain

import numpy as np
import pandas as pd

from arc_core.cases.identities import locate
from arc_core.cases.log import NODE, ROW, Log, Standing, Step, Subject, Verdict
from arc_core.graph import Graph

__all__ = ["Verdict", "Verdicts"]

Shown = Callable[[str, Sequence[Subject]], pd.Index]  # the ids of nodes or of rows; missing for absent ones
_TYPES = {"time": "datetime64[us, UTC]", "step": int, "period": int, "reviewed": bool}


class Verdicts:
    """A log at one moment. Each table is made when it is first asked for."""

    def __init__(self, log: Log, shown: Shown, reopened: Collection[str] = ()) -> None:
        self._log, self._shown, self._reopened = log, shown, reopened

    def within(self, graph: Graph, reopened: Collection[str] = ()) -> Verdicts:
        """Only the verdicts on this graph's nodes and rows, under its ids. The `reopened` have none."""
        return Verdicts(self._log, partial(_ids_in, graph), reopened)

    @cached_property
    def nodes(self) -> pd.DataFrame:
        """By node, for those with a verdict or a note: both, and the `time` of the last change.

        `author`, `reason`, `period` and `reviewed` are those of the step that gave the verdict.
        """
        table = self._standing(NODE)
        return table.assign(verdict=table["verdict"].mask(table.index.isin(self._reopened), ""))

    @cached_property
    def rows(self) -> pd.DataFrame:
        """As `nodes`, by row id."""
        return self._standing(ROW)

    @cached_property
    def table(self) -> pd.DataFrame:
        return self.nodes[["verdict", "note", "time"]]

    @cached_property
    def normal(self) -> list[str]:
        return _having(self.nodes, Verdict.NORMAL)

    @cached_property
    def anomalous(self) -> list[str]:
        return _having(self.nodes, Verdict.ANOMALOUS)

    @cached_property
    def dismissed(self) -> list[str]:
        return _having(self.nodes, Verdict.DISMISSED)

    @cached_property
    def victims(self) -> list[str]:
        return _having(self.nodes, Verdict.VICTIM)

    @cached_property
    def normal_rows(self) -> list[str]:
        return _having(self.rows, Verdict.NORMAL)

    @cached_property
    def anomalous_rows(self) -> list[str]:
        return _having(self.rows, Verdict.ANOMALOUS)

    @cached_property
    def reviews(self) -> tuple[int, int]:
        """How many of the nodes that were judged in review are anomalous, and how many were judged."""
        verdicts = self.nodes.loc[self.nodes["reviewed"], "verdict"]
        return int((verdicts == Verdict.ANOMALOUS).sum()), int((verdicts != Verdict.NONE).sum())

    def of(self, nodes: Iterable[str]) -> pd.Series:
        return self.nodes["verdict"].reindex(nodes, fill_value="")

    def notes(self, nodes: Iterable[str]) -> pd.Series:
        return self.nodes["note"].reindex(nodes, fill_value="")

    @property
    def steps(self) -> tuple[Step, ...]:
        return self._log.steps

    @property
    def undoable(self) -> Step | None:
        """The step that `Case.undo` would take back."""
        return self._log.done[-1].step if self._log.done else None

    @property
    def redoable(self) -> Step | None:
        return self._log.undone[-1].step if self._log.undone else None

    def nodes_of(self, step: Step) -> list[str]:
        return self._shown(NODE, [each for each in step.entries if each.about == NODE]).dropna().tolist()

    @cached_property
    def history(self) -> pd.DataFrame:
        """The whole log, oldest first: a line for each entry, and one for each change of the data."""
        of_step = ["step", "time", "author", "action", "reason", "period", "reviewed"]
        lines = [
            (*step[:5], step.period, step.reviewed, *subject, *state[:2])
            for step in self.steps
            for subject, state in step.entries.items() or [(("data", "", ""), ("", ""))]
        ]
        return _frame(lines, [*of_step, *Subject._fields, "verdict", "note"])

    @cached_property
    def log(self) -> pd.DataFrame:
        """The lines of `history` that are about nodes, each with its `node`."""
        lines = self.history[self.history["about"] == NODE]
        nodes = self._shown(
            NODE, [each for step in self.steps for each in step.entries if each.about == NODE]
        )
        lines = lines.drop(columns=list(Subject._fields)).assign(node=nodes)
        return lines[nodes.notna()].reset_index(drop=True)

    def about(self, what: str) -> dict[Subject, Standing]:
        return {subject: now for subject, now in self._log.standing.items() if subject.about == what}

    def by_period(self, about: str) -> pd.DataFrame:
        """Each subject's last verdict of each `period`, the earliest first, with `note`, `time`, `step`.

        One that was undone is left out, and so are all of a subject that is unmarked by now.
        """
        standing = {subject: now for subject, now in self.about(about).items() if now.state.verdict}
        replaced = (each for change in self._log.done for each in change.replaced.items())
        last = {
            (*subject[1:], then.judged.period): (*then.state[:2], then.judged.time, then.judged.number)
            for subject, then in chain(replaced, standing.items())
            if then and then.state.verdict and subject in standing
            if then.judged.period <= standing[subject].judged.period
        }
        table = _frame(
            [(*key, *said) for key, said in last.items()],
            ["kind", "id", "period", "verdict", "note", "time", "step"],
        )
        return table.sort_values("period", kind="stable")

    def _standing(self, about: str) -> pd.DataFrame:
        standing = self.about(about)
        lines = [
            (
                state.verdict,
                state.note,
                changed.time,
                judged.author,
                judged.reason,
                judged.period,
                judged.reviewed,
            )
            for state, changed, judged in standing.values()
        ]
        table = _frame(lines, ["verdict", "note", "time", "author", "reason", "period", "reviewed"])
        table.index = self._shown(about, list(standing)).rename(about)
        return table[table.index.notna() & ~table.index.duplicated(keep="last")]


def _frame(lines: list[tuple], columns: list[str]) -> pd.DataFrame:
    cells = zip(*lines, strict=True) if lines else [()] * len(columns)
    return pd.DataFrame(
        {name: pd.array(each, _TYPES.get(name, "str")) for name, each in zip(columns, cells, strict=True)}
    )


def _having(table: pd.DataFrame, verdict: Verdict) -> list[str]:
    return sorted(table.index[table["verdict"] == verdict].tolist())


def _ids_in(graph: Graph, about: str, subjects: Sequence[Subject]) -> pd.Index:
    if not subjects:  # spares the making of ten million row ids
        return pd.Index([], dtype=str)
    if about == ROW:
        ids, found = graph.row_ids, graph.row_ids.get_indexer([subject.id for subject in subjects])
    else:
        ids, found = graph.ids, locate(graph, subjects)
    return ids.take(found, allow_fill=True, fill_value=np.nan)
