"""What the accounts of a ring share, and in what they act alike."""

from __future__ import annotations

from collections.abc import Iterator

import pandas as pd

from arc_core.explain.episodes import Episode
from arc_core.explain.phrases import listed, number
from arc_core.graph import NOBODY, Role

MOSTLY = 0.75  # of the members, for a value to be called theirs


def ring_sentence(episode: Episode) -> str:
    timeline = episode.timeline
    shared = [_sharing(episode, party) for party in timeline.parties if not timeline.acts(party)]
    clauses = [clause for count, clause in sorted(shared, reverse=True) if count]
    if period := episode.say.period(episode.events):
        clauses.append(f"their rows are{period}")
    if habits := dict(habits_of(episode)):
        clauses.append(listed(list(habits.values())))
    return f"{len(pd.unique(episode.sources)):,} accounts share identifiers: {'; '.join(clauses)}."


def _sharing(episode: Episode, party: str) -> tuple[int, str]:
    """How many members have a value of this party in common with another, and that in words."""
    timeline, graph = episode.timeline, episode.timeline.graph
    held = pd.DataFrame({"holder": episode.sources, "value": timeline.parties[party][episode.events]})
    holders = held[held["value"] != NOBODY].drop_duplicates()["value"].value_counts()
    holders = holders[holders > 1]
    if len(holders) != 1:
        return holders.sum(), f"{holders.sum():,} have one of {len(holders):,} values of {party}"
    cells = graph.rows.cells(timeline.rows[episode.events[held["value"] == holders.index[0]]])
    spellings = pd.unique(cells[party]) if party in cells else graph.bare_ids[holders.index]
    respelt = f" (in {len(spellings):,} spellings)" if len(spellings) > 1 else ""
    return holders.sum(), f"{holders.sum():,} have the {party} {spellings[0]}{respelt}"


def habits_of(episode: Episode) -> Iterator[tuple[str, str]]:
    """By column: a category that most members have and most others lack, or a narrow range."""
    timeline, graph = episode.timeline, episode.timeline.graph
    for table, places in (
        (graph.rows, timeline.rows[episode.events]),
        (graph.nodes, pd.unique(episode.sources)),
    ):
        for name in table.columns(Role.CATEGORY):
            everyone, counts = table.frame[name], table.frame[name].iloc[places].value_counts()
            for value, count in counts[counts >= MOSTLY * len(places)].items():
                if (everyone == value).sum() < everyone.count() / 2:
                    yield name, f"{name} is {value} for {count:,} of {len(places):,}"
        for name in table.columns(Role.NUMBER):
            everyone, own = table.frame[name], table.frame[name].iloc[places].dropna()
            if len(own) and everyone.between(own.min(), own.max()).sum() < (1 - MOSTLY) * everyone.count():
                yield name, f"{name} runs from {number(own.min())} to {number(own.max())}"
