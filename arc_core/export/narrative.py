"""A finding in words: who, what, when and how much, and why it is unusual. Every figure is in the file."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
import pandas as pd

from arc_core.cases import Snapshot
from arc_core.cases.finding import Finding
from arc_core.explain.phrases import Phrases, counted, listed
from arc_core.export.evidence import Evidence
from arc_core.export.handover import Handover
from arc_core.export.scope import Scope
from arc_core.export.unusual import why_unusual
from arc_core.graph import NOBODY, Role
from arc_core.investigate.names import display_names
from arc_core.investigate.roles import is_identifier

MOST_HOPS = 40  # beyond these, a node's one-way partners are told together
MOST_LINES = 200
MOST_NAMED = 12
OUTDATED = (
    "The members, rows or verdicts have changed since this narrative was written. The tables are current."
)
VERDICTS = {"anomalous": "as anomalous", "normal": "as normal", "dismissed": "as dismissed"}


def draft_narrative(snapshot: Snapshot, finding: Finding) -> str:
    """Plain text on a `finding` as it stands at this `snapshot`, whatever the analyst has written on it."""
    return draft(Evidence(Handover.of(snapshot, Scope.finding(snapshot, finding))))


def narrative(evidence: Evidence) -> tuple[str, bool]:
    """The analyst's narrative or else the draft, and whether it is the analyst's."""
    return edited(evidence.scope.narrative, draft(evidence))


def edited(written: str, drafted: str) -> tuple[str, bool]:
    """The text to show, and whether it is other than the draft."""
    changed = written.split() not in ([], drafted.split())
    return written.strip().replace("\r\n", "\n") if changed else drafted, changed


def draft(evidence: Evidence) -> str:
    """Paragraphs, with an empty line between them."""
    if not len(evidence.handover.positions) and not len(evidence.rows):
        return "This finding has no members or rows yet."
    say = _Naming(evidence)
    if not len(evidence.rows):
        paragraphs = [f"This concerns {say.nodes(evidence.handover.positions)}. It holds no rows."]
    elif evidence.flows:
        paragraphs = [_overview(evidence, say), _steps(evidence, say), " ".join(_balances(evidence, say))]
    else:
        paragraphs = _ring(evidence, say)
    if unusual := " ".join(why_unusual(evidence)):
        paragraphs.append(f"Why it is unusual: {unusual}")
    paragraphs.append(_assessment(evidence, say))
    return "\n\n".join(filter(None, paragraphs))


class _Naming(Phrases):
    """Gives a node's name with its id, the first time."""

    def __init__(self, evidence: Evidence) -> None:
        super().__init__(evidence.timeline if len(evidence.rows) else evidence.whole_timeline)
        self._evidence = evidence

    def node(self, position: int) -> str:
        first = position != NOBODY and position not in self.named
        name = display_names(self.graph, np.array([position]))[0] if first else ""
        return f"{super().node(position)} ({name})" if name else super().node(position)

    def nodes(self, positions: np.ndarray) -> str:
        distinct = pd.unique(positions)
        named = distinct if len(distinct) <= MOST_NAMED else distinct[: MOST_NAMED - 1]
        rest = len(distinct) - len(named)
        return listed([*map(self.node, named), *[f"{rest:,} more"] * bool(rest)])

    def rows(self, events: np.ndarray) -> str:
        """A row without an amount is counted, and is no payment of 0."""
        unpriced = self.timeline.priced and self._evidence.ledger["amount"].iloc[events].isna().to_numpy()
        if not np.any(unpriced):
            return super().rows(events)
        blank = f"{counted(int(np.sum(unpriced)), self.noun)} without an amount"
        return blank if np.all(unpriced) else f"{super().rows(events[~np.asarray(unpriced)])} and {blank}"


def _overview(evidence: Evidence, say: _Naming) -> str:
    timeline, events = evidence.timeline, np.arange(len(evidence.rows))
    sources, targets = timeline.sources, timeline.targets
    parties = np.setdiff1d(np.concatenate([timeline.parties[party] for party in evidence.actors]), NOBODY)
    count = f"{len(parties):,} {'party' if len(parties) == 1 else 'parties'}"
    extent = f"{count} and {counted(len(events), say.noun)}"
    total = f", {say.total(events)} in all" if timeline.priced and len(events) > 1 else ""
    mixed = "".join(
        f" Of these, {name} is {_tallied(cells)}."
        for name, cells in evidence.outcomes.items()
        if cells.nunique() > 1
    )
    if not len(through := evidence.through):
        return f"This concerns {extent}{say.period(events)}{total}.{mixed}"
    entering, leaving = (events[~np.isin(ends, through)] for ends in (sources, targets))
    if not timeline.priced:
        course = f" from {say.nodes(sources[entering])}" if len(entering) else ""
        course += f" through {say.nodes(through)}"
        course += f" to {say.nodes(targets[leaving])}" if len(leaving) else ""
        return f"This concerns {extent}{say.period(events)}.{mixed} They go{course}."
    moved = f"{'passed through' if len(entering) else 'went round'} {counted(len(through), 'account')}"
    text = f"Money {moved}{say.period(events)}: {say.nodes(through)}."
    text += (
        f" It came from {say.nodes(sources[entering])}, who sent {say.total(entering)}."
        if len(entering)
        else ""
    )
    text += (
        f" At the end, {say.total(leaving)} went to {say.nodes(targets[leaving])}." if len(leaving) else ""
    )
    return f"{text} This concerns {extent}{total}, which counts money again at each hop."


def _steps(evidence: Evidence, say: _Naming) -> str:
    timeline = evidence.timeline
    ends = pd.DataFrame({"source": timeline.sources, "target": timeline.targets})
    hops = ends.drop_duplicates()
    if len(hops) > MOST_HOPS:  # a fan's many ends make one step; the hops between intermediaries stay apart
        met = hops.stack().value_counts()
        outer = {
            end: ~ends[end].isin(ends[other]) for end, other in zip(ends, ends.columns[::-1], strict=True)
        }
        lesser = met[ends["source"]].to_numpy() < met[ends["target"]].to_numpy()
        ends.loc[outer["source"] & lesser, "source"] = NOBODY - 1
        ends.loc[outer["target"] & ~lesser, "target"] = NOBODY - 1
    steps = sorted(ends.groupby(["source", "target"]).indices.values(), key=lambda events: events[0])
    lines = [
        f"{number}. {_step(evidence, say, events)}" for number, events in enumerate(steps[:MOST_LINES], 1)
    ]
    if len(steps) > MOST_LINES:
        lines.append(f"The tables hold the other {len(steps) - MOST_LINES:,} steps.")
    return "\n".join(["In order of time:" if evidence.timed else "In the file's order:", *lines])


def _step(evidence: Evidence, say: _Naming, events: np.ndarray) -> str:
    timeline = evidence.timeline
    source, target = say.nodes(timeline.sources[events]), say.nodes(timeline.targets[events])
    source = (
        source.replace("an unnamed", "An unnamed", 1) if timeline.sources[events[0]] == NOBODY else source
    )
    others = "".join(
        f", with {say.party(party)} {say.nodes(timeline.parties[party][events])}"
        for party in evidence.actors[2:]
    )
    for name, cells in evidence.outcomes.iloc[events].items():
        if cells.notna().any():
            others += f"; {name} {cells.iloc[0] if len(events) == 1 else _tallied(cells)}"
    if not evidence.graph.directed:
        return f"{source} and {target}: {say.rows(events)}{say.period(events)}{others}."
    if timeline.priced:
        return f"{source} sent {say.rows(events)} to {target}{say.period(events)}{others}."
    return f"{source} to {target}: {say.rows(events)}{say.period(events)}{others}."


def _tallied(cells: pd.Series) -> str:
    return listed([f"{value} in {count:,}" for value, count in cells.value_counts().items()])


def _balances(evidence: Evidence, say: _Naming) -> Iterator[str]:
    """What each intermediary took in and passed on."""
    timeline = evidence.timeline
    if not timeline.priced or len(evidence.through) > MOST_NAMED:
        return
    for node in evidence.through:
        received, sent = (np.flatnonzero(ends == node) for ends in (timeline.targets, timeline.sources))
        sums = timeline.amounts[received].sum(), timeline.amounts[sent].sum()
        comparable = 0 < sums[1] <= sums[0] and not np.ptp(timeline.currencies[np.r_[received, sent]])
        share = f" ({sums[1] / sums[0]:.0%})" if comparable else ""
        yield f"{say.node(node)} received {say.total(received)} and sent {say.total(sent)}{share}."


def _ring(evidence: Evidence, say: _Naming) -> list[str]:
    shared, events = evidence.shared, np.arange(len(evidence.rows))
    accounts, nodes = np.setdiff1d(evidence.graph.sources, NOBODY), evidence.graph.nodes
    opening = f"This concerns {counted(len(accounts), 'account')}, in {say.rows(events)}{say.period(events)}."
    own = nodes.frame.reindex(accounts)[nodes.columns(Role.CATEGORY)].dropna(axis=1)
    if len(accounts) > 1 and (
        alike := [f"{name} {each.iloc[0]}" for name, each in own.items() if each.nunique() == 1]
    ):
        opening += f" All have {listed(alike)}."
    if shared.empty:
        return [f"{opening} No identifier is shared among these rows."]
    lines = [
        f"{number}. The {kind} {identifier}{f', in {spellings:,} spellings,' * (spellings > 1)} is shared by "
        f"{count:,} accounts: {say.nodes(holders)}."
        for number, (kind, identifier, spellings, count, holders) in enumerate(
            shared[:MOST_HOPS].to_numpy(), 1
        )
    ]
    if len(shared) > MOST_HOPS:
        lines.append(f"The tables hold the other {len(shared) - MOST_HOPS:,} identifiers.")
    return [opening, "\n".join(["What they share:", *lines])]


def _assessment(evidence: Evidence, say: _Naming) -> str:
    subjects = evidence.subjects
    positions, verdicts = evidence.graph.ids.get_indexer(subjects["node"]), subjects["verdict"].to_numpy()
    victims = {"victim": "as a victim" if (verdicts == "victim").sum() == 1 else "as victims"}
    clauses = [
        f"{say.nodes(positions[verdicts == verdict])} {words}"
        for verdict, words in (VERDICTS | victims).items()
        if verdict in verdicts
    ]
    waiting = int(((verdicts == "") & ~is_identifier(evidence.graph, positions)).sum())
    if not clauses:
        return "Assessment: no subject has a verdict yet."
    rest = f" {counted(waiting, 'subject')} {'has' if waiting == 1 else 'have'} no verdict yet."
    return f"Assessment: the analyst has marked {'; '.join(clauses)}.{rest * bool(waiting)}"
