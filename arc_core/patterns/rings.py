"""Rings: accounts that share identifiers and act alike. Households, dorms and kiosks only share."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.special import gammaln

from arc_core.features.runs import Runs
from arc_core.features.timeline import Timeline
from arc_core.graph import NOBODY, Role
from arc_core.patterns.matches import Matches, Search, unbeaten

FEWEST = 3
CROWDS = (3, 8, 40)  # chains of accounts are followed through values with at most so many holders
BINS = (4, 16, 64, 256)  # a number is compared at these resolutions
CONCENTRATION = 2  # of the Dirichlet prior on a ring's own habits


def find_rings(search: Search) -> Matches:
    """A column proves more the more seldom its values are shared, so a card outweighs an IP address."""
    timeline, config, size = search.timeline, search.config, search.timeline.graph.num_nodes
    holdings = [_shared(timeline, party) for party in timeline.parties if not timeline.acts(party)]
    lives = Runs.by(timeline.sources, among=np.flatnonzero(timeline.sources != NOBODY))
    proofs = [np.log(len(lives) / (len(np.unique(held.row)) + 1)) for held in holdings]
    order = np.argsort(proofs)[::-1]
    holdings, proofs = [holdings[place] for place in order], [proofs[place] for place in order]

    rings = Runs.joined(list(_candidates(holdings, size)))
    linked = np.array([proof * _linked(rings, held) for held, proof in zip(holdings, proofs, strict=True)])
    linked **= config.ring_proof_power
    proof = np.add.reduceat(
        linked.max(0) + config.ring_further * (linked.sum(0) - linked.max(0)), rings.starts
    )
    likeness = np.zeros(len(rings))
    for values in _habits(timeline, lives):
        likeness += np.max([_agreement(rings, codes) for codes in _binned(values)], axis=0).clip(min=0)
    alike = config.ring_unalike + np.tanh(likeness / rings.sizes / config.ring_alike)
    extent = np.log(rings.sizes / (1 + rings.sizes / config.ring_size)) / rings.sizes
    evidence = alike * (config.ring_weight * proof * extent + config.ring_likeness * search.damped(likeness))
    evidence -= config.ring_threshold
    kept = unbeaten(rings, evidence)
    rings, evidence = rings.only(kept), evidence[kept]

    ring_of = np.append(rings.spread(np.arange(len(rings)) + 1, size), 0)[timeline.sources]
    events, principals = np.flatnonzero(ring_of), timeline.graph.relations[0][:1]
    return Matches.above_zero(
        "ring", evidence, np.full(len(rings), NOBODY), ring_of[events] - 1, events, principals
    )


def _shared(timeline: Timeline, party: str) -> sparse.coo_array:
    """Holders x values, for the values that have several holders."""
    values = timeline.parties[party]
    known = np.flatnonzero((values != NOBODY) & (timeline.sources != NOBODY))
    held = Runs.by(values, timeline.sources, among=known).firsts
    held = held[np.bincount(values[held], minlength=1)[values[held]] > 1]
    ends = timeline.sources[held], values[held]
    return sparse.coo_array((np.ones(len(held), bool), ends), shape=(timeline.graph.num_nodes,) * 2)


def _candidates(holdings: list[sparse.coo_array], size: int) -> Iterator[Runs]:
    """The holders of each value, and the chains through the one, two or more strongest columns."""
    for held in holdings:
        holders = Runs.by(held.col)
        holders = holders.only(holders.sizes >= FEWEST)
        yield Runs(held.row[holders.items], holders.opens)
    for crowd in CROWDS:
        links, linked = sparse.csr_array((size, size), dtype=bool), np.zeros(size, bool)
        for held in holdings:
            few = np.bincount(held.col, minlength=1)[held.col] <= crowd
            links += sparse.csr_array((held.data[few], (held.row[few], held.col[few])), shape=held.shape)
            linked[held.row[few]] = True
            chains = Runs.by(connected_components(links, directed=False)[1], among=np.flatnonzero(linked))
            yield chains.only(chains.sizes >= FEWEST)


def _linked(rings: Runs, held: sparse.coo_array) -> np.ndarray:
    """For each member of each candidate, whether it shares a value of this column with another member."""
    members, values = held.tocsr()[rings.items].nonzero()
    holders = Runs.by(rings.numbers[members], values)
    return np.bincount(members[holders.only(holders.sizes > 1).items], minlength=len(rings.items)) > 0


def _habits(timeline: Timeline, lives: Runs) -> Iterator[pd.Series]:
    """Each column of the accounts, or else of their first rows, indexed by node."""
    graph, accounts = timeline.graph, timeline.sources[lives.firsts]
    seen: set[str] = set()
    for table, places in ((graph.nodes, accounts), (graph.rows, timeline.rows[lives.firsts])):
        for name in sorted({*table.columns(Role.NUMBER, Role.DATE, Role.CATEGORY)} - seen):
            seen.add(name)
            yield table.frame[name].iloc[places].set_axis(accounts)


def _binned(values: pd.Series) -> Iterator[pd.Series]:
    if isinstance(values.dtype, pd.CategoricalDtype):
        yield values.cat.codes + 1
        return
    percentiles = values.rank(pct=True)
    for bins in BINS:
        for shift in (0, 0.5):  # so that no cluster is always cut in two
            yield (percentiles * bins + shift + 1).fillna(0).astype(int)


def _agreement(rings: Runs, codes: pd.Series) -> np.ndarray:
    """The log Bayes factor for each ring having habits of its own, against everyone's."""
    usual = np.bincount(codes) / len(codes)
    own = codes.to_numpy()[codes.index.get_indexer(rings.items)]
    cells = Runs.by(rings.numbers, own)
    share = usual[own[cells.firsts]]
    gain = (
        gammaln(CONCENTRATION * share + cells.sizes)
        - gammaln(CONCENTRATION * share)
        - cells.sizes * np.log(share)
    )
    total = np.bincount(rings.numbers[cells.firsts], gain, len(rings))
    return total + gammaln(CONCENTRATION) - gammaln(CONCENTRATION + rings.sizes)
