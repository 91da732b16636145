"""Dense blocks: nodes that have the same partners. In lockstep, they also reach them at the same times."""

from __future__ import annotations

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.special import gammaln

from arc_core.features.runs import Runs
from arc_core.graph import NOBODY
from arc_core.patterns.matches import Matches, Search

FEWEST = 3  # members of a block, and partners that two of them share
LEAST_DENSITY = 0.4  # the share of the members that a block's partner has
MOST_PAIRS = 20_000_000
COUNTED = 4096  # one product gives both a count, in multiples of this, and a sum of smaller weights


def find_blocks(search: Search, in_lockstep: bool) -> Matches:
    """Where many nodes have such twins, as in a social network, a block proves little."""
    timeline, config = search.timeline, search.config
    graph, events = timeline.graph, timeline.pairs.firsts
    actors, partners = timeline.sources[events], timeline.targets[events]
    kept = (actors != partners) & (actors != NOBODY) & (partners != NOBODY) & ~timeline.routine[events]
    events, actors, partners = events[kept], actors[kept], partners[kept]
    venues = partners.astype(np.int64)
    if in_lockstep:
        venues = (
            venues * config.lockstep_slots
            + timeline.earliest[events] * np.int64(config.lockstep_slots) // timeline.size
        )
    elif graph.kinds is None:  # a clique's rows may run either way
        events, actors, venues = np.tile(events, 2), np.r_[actors, partners], np.r_[venues, actors]
    visits = sparse.csr_array(
        (np.ones(len(events), bool), (actors, venues)), shape=(graph.num_nodes, venues.max(initial=0) + 1)
    )
    ties = _ties(search, visits, "Lockstep groups" if in_lockstep else "Dense blocks")
    block = connected_components(ties, directed=False)[1]
    sizes = np.bincount(block)

    inside = np.flatnonzero(sizes[block[actors]] >= FEWEST)
    inside = inside[Runs.by(actors[inside], venues[inside]).firsts]
    shared = Runs.by(block[actors], venues if not in_lockstep else partners, among=inside)
    density = shared.sizes / sizes[block[actors[shared.firsts]]]
    shared, density = shared.only(density >= LEAST_DENSITY), density[density >= LEAST_DENSITY]
    owner = block[actors[shared.firsts]]
    width = np.bincount(owner, minlength=len(sizes))
    density = np.bincount(owner, density, len(sizes)) / width.clip(min=1)

    numbers, events = block[actors[shared.items]], events[shared.items]
    stake = np.bincount(numbers, search.stakes[events], len(sizes)) / np.bincount(
        numbers, minlength=len(sizes)
    ).clip(min=1)
    surprisal = np.bincount(block[ties.row], ties.data, len(sizes)) / sizes
    tied, active = np.sum(sizes[block] > 1), np.sum(np.diff(visits.indptr) > 0)
    rarity = np.log((active + 1) / (tied + 1))
    weight = config.block_weight * (stake if timeline.priced else 1)
    evidence = weight * density * search.damped(surprisal) * np.clip(rarity / 3, 0, 1) * (width >= FEWEST)
    principals = graph.relations[0][:1]
    typology, hubs = "lockstep" if in_lockstep else "dense block", np.full(len(sizes), NOBODY)
    return Matches.above_zero(typology, evidence - config.block_threshold, hubs, numbers, events, principals)


def _ties(search: Search, visits: sparse.csr_array, sought: str) -> sparse.coo_array:
    """The pairs of nodes that share more venues than any pair would by chance, and by how many nats."""
    degrees = np.diff(visits.indptr)
    able = visits.multiply((degrees >= FEWEST)[:, None]).tocsr()
    able.eliminate_zeros()
    crowds = np.bincount(able.indices, minlength=able.shape[1])
    work = np.cumsum(np.bincount(crowds, minlength=1) * np.arange(crowds.max(initial=0) + 1.0) ** 2)
    largest = (
        np.searchsorted(work, min(search.config.block_budget * visits.nnz + 1e5, MOST_PAIRS), "right") - 1
    )
    if passed_over := np.count_nonzero(crowds > largest):
        partners, least = "partners" if passed_over > 1 else "partner", crowds[crowds > largest].min()
        search.caveats.append(
            f"{sought} were sought without the {passed_over:,} busiest {partners}, "
            f"shared by {least:,} nodes or more."
        )
    able.data = (crowds[able.indices] > 1) & (crowds[able.indices] <= largest)
    able.eliminate_zeros()
    weighted = able.astype(float)
    weighted.data = COUNTED + np.log(visits.nnz / crowds[able.indices])
    product = weighted @ able.T
    product.data[product.data < FEWEST * COUNTED] = 0
    product.eliminate_zeros()
    pairs = sparse.triu(product, 1, format="coo")
    shared, rarity = np.divmod(pairs.data, COUNTED)
    one, other = degrees[pairs.row], degrees[pairs.col]
    ways = sum(gammaln(each + 1) - gammaln((each - shared).clip(min=0) + 1) for each in (one, other))
    surprisal = rarity - ways + gammaln(shared + 1) - np.log(visits.nnz + 1)
    tied = (surprisal > 0) & (shared >= search.config.block_overlap * np.sqrt(one * other.astype(float)))
    return sparse.coo_array((surprisal[tied], (pairs.row[tied], pairs.col[tied])), shape=pairs.shape)
