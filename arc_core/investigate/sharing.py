"""Traces and paths where rows tie accounts to identifiers. Nothing flows there, so time plays no part."""

from __future__ import annotations

import numpy as np

from arc_core.explain.phrases import counted
from arc_core.investigate.ledger import Ledger
from arc_core.investigate.roles import is_identifier
from arc_core.investigate.trail import BOTH, Limits, Stop, Trail

MOST_NODES = 2000
MOST_ROUTES = 5


def trace_shared(ledger: Ledger, starts: np.ndarray, limits: Limits) -> Trail:
    """The accounts within so many hops of the nodes at `starts`. A hop leads through one identifier."""
    graph = ledger.graph
    levels, stops = _levels(ledger, starts, 2 * limits.hops - int(is_identifier(graph, starts).all()), limits)
    hops = np.zeros(graph.num_nodes + 1, int)
    for level, nodes in enumerate(levels):
        hops[nodes] = (level + 1) // 2
    reached = np.concatenate(levels)
    accounts = reached[~is_identifier(graph, reached)]
    if len(accounts) > MOST_NODES:
        stops.append(Stop(None, BOTH, "size", f"It was cut off at {MOST_NODES:,} accounts."))
    elif len(levels[-1]):
        stops.append(Stop(None, BOTH, "hops", f"The limit of {counted(limits.hops, 'hop')} was reached."))
    else:
        stops.append(Stop(None, BOTH, "end", "Nothing more is shared."))
    rows = _rows_of(ledger, accounts[:MOST_NODES])
    return Trail(graph, rows, hops[graph.sources[rows]], starts, stops)


def paths_shared(ledger: Ledger, source: int, target: int, limits: Limits) -> Trail:
    """The shortest ways from one node to the other through what is shared."""
    graph = ledger.graph
    levels, stops = _levels(ledger, np.array([source]), 2 * limits.hops, limits, target)
    routes = [[target]] * (target in levels[-1])
    for nodes in levels[-2::-1]:
        nodes = nodes if limits.cross_hubs else nodes[~ledger.is_hub(nodes) | (nodes == source)]
        longer = (
            [node, *route] for route in routes for node in np.intersect1d(graph.neighbours(route[0]), nodes)
        )
        routes = list(longer)[:MOST_ROUTES]
    steps = {node: (place + 1) // 2 for route in routes for place, node in enumerate(route)}
    on_route = np.array(list(steps), int)
    rows = _rows_of(ledger, on_route[~is_identifier(graph, on_route)])
    hops = np.array([steps[node] for node in graph.sources[rows].tolist()], int)
    none = Stop(
        None, BOTH, "hops", f"Nothing that is shared links them within {counted(limits.hops, 'hop')}."
    )
    ids = [graph.ids[route].tolist() for route in routes]
    return Trail(graph, rows, hops, np.array([source, target]), [] if routes else [none, *stops], ids)


def _levels(
    ledger: Ledger, starts: np.ndarray, depth: int, limits: Limits, target: int | None = None
) -> tuple[list[np.ndarray], list[Stop]]:
    graph, levels, stops = ledger.graph, [starts], []
    seen = np.zeros(graph.num_nodes, bool)
    seen[[*starts, *limits.avoid]] = True
    text = f"A hub, shared by over {ledger.hub_size:,} accounts, is not crossed."
    while len(levels) <= depth and len(frontier := levels[-1]) and target not in frontier:
        hubs = ledger.is_hub(frontier) & (len(levels) > 1 and not limits.cross_hubs)
        stops += [Stop(node, BOTH, "hub", text) for node in graph.ids[frontier[hubs]]]
        found = np.unique(graph.adjacency[frontier[~hubs]].indices)
        levels.append(found[~seen[found]])
        seen[found] = True
    return levels, stops


def _rows_of(ledger: Ledger, accounts: np.ndarray) -> np.ndarray:
    return ledger.timeline.rows[np.sort(ledger.events_at(accounts, forward=True)[0])]
