"""Turns a draft into a graph whose ids and order give nothing away."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from arc_core.graph import NOBODY, Graph, Role, Table
from arc_core.research.synthetic.events.draft import HONEST, Draft
from arc_core.research.synthetic.events.table import EventTable, Scheme

FIRST_MONDAY = np.datetime64("2024-01-01T00:00:00", "us")
SECONDS = {"second": 1, "minute": 60, "day": 86_400}


def assemble(draft: Draft, typologies: list[str]) -> EventTable:
    """The finished table. `typologies` names each of the draft's schemes."""
    rows = draft.finish(_in_time_order(draft))
    scheme_of_row, parties = rows.pop("scheme"), {party: rows.pop(party) for party in draft.PARTIES}
    respelt = {party: np.flatnonzero(rows.pop(f"respelt {party}", [])) for party in parties}

    named = np.zeros(draft.total + 1, bool)  # here and below, the spare last place is NOBODY's
    for nodes in parties.values():
        named[nodes] = True
    kept = draft.rng.permutation(np.flatnonzero(named[:-1]))
    position = np.full(draft.total + 1, NOBODY, np.int32)
    position[kept] = np.arange(len(kept))
    kinds = _by_node(draft, draft.kinds, 0)[kept]
    ids = _node_ids(draft, kinds)
    named_kinds = pd.Categorical.from_codes(kinds, list(draft.KINDS)).remove_unused_categories()

    row_ids = _numbered(draft.ROW_ID[0].upper(), draft.rng.permutation(len(scheme_of_row))).rename("row")
    frame = pd.DataFrame({draft.ROW_ID: row_ids, **rows, "time": _clock(draft, rows["time"])}, copy=False)
    for column in draft.CATEGORIES.keys() & rows.keys():
        values = pd.Categorical.from_codes(rows[column], draft.CATEGORIES[column])
        frame[column] = values.remove_unused_categories()
    roles = {
        name: {"M": Role.DATE, "O": Role.CATEGORY}.get(cells.dtype.kind, Role.NUMBER)
        for name, cells in frame.items()
    }
    graph = Graph(
        ids,
        {party: position[nodes] for party, nodes in parties.items()},
        draft.RELATIONS,
        rows=Table(frame, roles | {draft.ROW_ID: Role.IDENTIFIER}),
        kinds=named_kinds if len(named_kinds.categories) > 1 else None,
        identifier_kinds=draft.IDENTIFIER_KINDS,
        time_column="time",
        amount_column="amount" if "amount" in rows else None,
        currency_column="currency" if "currency" in rows else None,
        row_id_column=draft.ROW_ID,
    )
    scheme_of_node = _by_node(draft, draft.culprits, HONEST)[kept]
    members, planted = _by_scheme(ids, scheme_of_node), _by_scheme(row_ids, scheme_of_row)
    return EventTable(
        graph,
        labels=pd.Series(scheme_of_node != HONEST, ids.rename("node"), name="label"),
        row_labels=pd.Series(scheme_of_row != HONEST, row_ids, name="label"),
        role=pd.Series(_by_node(draft, draft.roles, "")[kept], ids.rename("node"), str, "role"),
        schemes=[Scheme(name, members.get(at, []), planted[at]) for at, name in enumerate(typologies)],
        settings=draft.settings,
        spellings={
            party: draft.respell(party, pd.Series(graph.party_ids(party, places))).set_axis(places)
            for party, places in respelt.items()
            if len(places)
        },
    )


def _in_time_order(draft: Draft) -> dict[str, np.ndarray]:
    """All rows that happen: the planted ones, and honest ones while their parties are there."""
    since, until, share = (np.full(draft.total + 1, value, float) for value in (0, np.inf, 1))
    for nodes, *stay in draft.stays:
        since[nodes], until[nodes], share[nodes] = stay
    closeness = draft.rng.random(draft.total + 1)
    rows = {
        name: np.concatenate(
            [batch.get(name, np.zeros(len(batch["time"]), np.int8)) for batch in draft.batches]
        )
        for name in dict.fromkeys(name for batch in draft.batches for name in batch)
    }
    draft.batches.clear()
    time, (first, second) = rows["time"], (rows[party] for party in draft.RELATIONS[0])
    tie = (closeness[first] + closeness[second]) % 1  # a pair is kept or lost with all its rows
    happens = (first != second) & (time >= 0) & (time < draft.days)
    for nodes in (rows[party] for party in draft.PARTIES):
        happens &= (since[nodes] <= time) & (time < until[nodes]) & (tie < share[nodes])
    kept = np.flatnonzero(happens | (rows["scheme"] != HONEST))
    moment = time[kept] * 86_400
    if draft.resolution != "order":  # rows that the clock cannot tell apart come in random order
        moment = moment // SECONDS[draft.resolution] + 0.99 * draft.rng.random(len(kept))
    kept = kept[np.argsort(moment)]
    return {name: rows.pop(name)[kept] for name in list(rows)}


def _clock(draft: Draft, time: np.ndarray) -> np.ndarray:
    if draft.resolution == "order":
        return np.arange(len(time))
    tick = SECONDS[draft.resolution]
    start = FIRST_MONDAY + np.timedelta64(draft.setting("first_week", int(draft.rng.integers(104))), "W")
    return start + (time * 86_400 // tick * tick).astype(np.int64).astype("timedelta64[s]")


def _node_ids(draft: Draft, kinds: np.ndarray) -> pd.Index:
    parts = []
    for code, (kind, letters) in enumerate(draft.KINDS.items()):
        places = np.flatnonzero(kinds == code)
        numbers = draft.rng.permutation(len(places))
        spelt = draft.spell(kind, numbers)
        parts.append(pd.Series((_numbered(letters, numbers) if spelt is None else spelt).array, places))
    return pd.Index(pd.concat(parts).sort_index())


def _numbered(letters: str, numbers: np.ndarray) -> pd.Index:
    digits = pc.utf8_lpad(pa.array(numbers + 1).cast(pa.string()), len(str(len(numbers))), "0")
    return pd.Index(pc.binary_join_element_wise(letters, digits, ""), dtype=str)


def _by_node(draft: Draft, assignments: list, default: int | str) -> np.ndarray:
    values = np.full(draft.total, default, object if isinstance(default, str) else int)
    for nodes, value in assignments:
        values[nodes] = value
    return values


def _by_scheme(ids: pd.Index, schemes: np.ndarray) -> dict[int, list[str]]:
    planted = schemes != HONEST
    return {number: list(members) for number, members in ids[planted].groupby(schemes[planted]).items()}
