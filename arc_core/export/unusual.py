"""Why the rows of a scheme are unusual: the patterns that they are in, and their parties' other rows."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

import numpy as np
import pandas as pd

from arc_core.explain.episodes import Episode
from arc_core.explain.patterns import GROUP_KINDS, KINDS
from arc_core.explain.phrases import Phrases, listed, number
from arc_core.explain.rings import habits_of
from arc_core.export.evidence import Evidence
from arc_core.graph import NOBODY
from arc_core.patterns.structuring import ROUND_SUMS, round_sum_above

COMPARED = 3  # subjects whose amounts are set against their usual ones
MOST_EXAMINED = 200  # subjects; the busiest ones
SELDOM = 0.1  # of a node's other payments
FEWEST_USUAL = 5  # rows
JUST_UNDER = 0.8  # of a round sum


def why_unusual(evidence: Evidence) -> Iterator[str]:
    """Sentences, each only where the file bears it out. Failing all, the reasons of the flagged subjects."""
    told: list[str] = []
    if len(evidence.rows):
        told += _patterns(evidence)
        if evidence.flows:
            told += [*_strangers(evidence), *_large_amounts(evidence)]
        elif len(evidence.shared):
            told += _sharing(evidence)
    yield from told or _reasons(evidence)


def _patterns(evidence: Evidence) -> Iterator[str]:
    """Only this scheme's rows are counted, since a pattern may reach into other findings."""
    kinds, own = Counter[str](), np.zeros(evidence.handover.graph.num_rows, bool)
    own[evidence.rows] = True
    for pattern in evidence.handover.result.patterns:
        if shared := int(own[pattern.row_numbers].sum()):
            kinds[pattern.kind] += shared
    for kind, count in kinds.most_common(2):
        total, meaning = len(evidence.rows), KINDS[kind]
        part = f"{count:,} of the {total:,} rows" if count < total else "All of the rows"
        verb = "is" if count == 1 < total else "are"
        fits = evidence.priced or kind in GROUP_KINDS  # the other kinds are explained in terms of money
        meaning = f": {meaning[0].lower()}{meaning[1:]}" if fits else "."
        yield f"{part} {verb} in a pattern of the kind “{kind}”{meaning}"
        if kind == "structuring":
            yield from _under_a_round_sum(evidence)


def _strangers(evidence: Evidence) -> Iterator[str]:
    """The pairs that have no row but these."""
    whole, own = evidence.whole_timeline, evidence.graph
    named = (own.sources != NOBODY) & (own.targets != NOBODY) & (own.sources != own.targets)
    pairs = pd.DataFrame({"source": own.sources, "target": own.targets})[named].drop_duplicates()
    if not 0 < len(pairs) <= MOST_EXAMINED:
        return
    others, alone = _others(evidence, np.unique(pairs["source"])), 0
    ends = whole.sources[others], whole.targets[others]
    for source, target in pairs.to_numpy():
        alone += not any(((one == source) & (other == target)).any() for one, other in (ends, ends[::-1]))
    if len(pairs) == alone == 1:
        yield "The two parties have no other row with each other in the data."
    elif alone > len(pairs) / 2:
        part = (
            ("both" if alone == 2 else f"all {alone:,}")
            if alone == len(pairs)
            else f"{alone:,} of the {len(pairs):,}"
        )
        yield f"In {part} hops, the two parties have no other row with each other in the data."


def _large_amounts(evidence: Evidence) -> Iterator[str]:
    """The subjects that seldom have a payment as large as their smallest one here."""
    if not evidence.priced:
        return
    whole, own, found = evidence.whole_timeline, evidence.timeline, []
    say, alike = Phrases(whole), " in that currency" * (evidence.graph.currency_column is not None)
    for position in _busiest(evidence):
        here = np.flatnonzero((own.sources == position) | (own.targets == position))
        if not len(here) or own.amounts[here].min() <= 0 or np.ptp(own.currencies[here]):
            continue
        first, others = whole.events[evidence.rows[here[0]]], _others(evidence, np.array([position]))
        usual, least = (
            whole.amounts[others[whole.currencies[others] == whole.currencies[first]]],
            own.amounts[here].min(),
        )
        if len(usual) >= FEWEST_USUAL and (as_large := int((usual >= least).sum())) <= SELDOM * len(usual):
            few = f"only {as_large:,}" if as_large else "none"
            found.append(
                f"Every payment of {say.node(position)} here is {say.money(least, first)} or more, and {few} "
                f"of its {len(usual):,} others{alike} {'is' if as_large < 2 else 'are'}."
            )
        if len(found) == COMPARED:
            break
    yield from found


def _sharing(evidence: Evidence) -> Iterator[str]:
    """How seldom the most widely shared kind of identifier is shared at all, and what else is alike."""
    graph, whole, kind = evidence.handover.graph, evidence.whole_timeline, evidence.shared["kind"][0]
    holders = graph.degrees[np.asarray(graph.kinds == kind)]
    if (alone := int(100 * (holders == 1).mean())) > 50:  # exact counts would tell of the other rings
        yield f"At least {alone}% of the values of {kind} in the data belong to one account only."
    if habits := dict(habits_of(Episode(whole, whole.events[evidence.rows]))):
        yield f"Unlike most others here, {listed(list(habits.values()))}."


def _under_a_round_sum(evidence: Evidence) -> Iterator[str]:
    own = evidence.timeline
    if not evidence.priced or np.ptp(own.currencies):
        return
    limit = ROUND_SUMS[round_sum_above(np.median(own.amounts))]
    floor, say = round(JUST_UNDER * limit, 8), Phrases(own)
    if (under := int(((own.amounts >= floor) & (own.amounts < limit)).sum())) >= FEWEST_USUAL:
        yield f"{under:,} of the amounts are at least {number(floor)} and under {say.money(limit, 0)}."


def _reasons(evidence: Evidence) -> Iterator[str]:
    handover = evidence.handover
    positions = handover.positions[handover.is_flagged[handover.positions]][:COMPARED]
    for node, reasons in zip(handover.graph.bare_ids[positions], handover.reasons(positions), strict=True):
        if reasons:
            yield f"Of {node}, {handover.result.detector} reports: {reasons[0]}"


def _busiest(evidence: Evidence) -> list[int]:
    named = pd.Series(np.concatenate([*evidence.graph.parties.values()]))
    return named[named != NOBODY].value_counts().index[:MOST_EXAMINED].tolist()


def _others(evidence: Evidence, positions: np.ndarray) -> np.ndarray:
    """The events of the whole table that name these nodes and are not the scheme's."""
    whole = evidence.whole_timeline
    events = np.concatenate([whole.events_of(position) for position in positions])
    return events[~np.isin(events, whole.events[evidence.rows])]
