"""Event tables for the tests of patterns and rows: an ordinary background, and rows planted by hand."""

import numpy as np
import pandas as pd

from arc_core.graph import Graph, Relation, Role, Table
from tests.graphs import table

START = pd.Timestamp("2025-01-01")
COLUMNS = ["payer", "payee", "time", "amount"]


def at_days(days):
    return (START + pd.to_timedelta(days, "D")).floor("s")


def ordinary_payments(seed=0, people=400, days=90):
    """Card payments, gifts, a monthly salary and a monthly rent for everyone."""
    rng, count = np.random.default_rng(seed), 25 * people
    payers = rng.integers(people, size=count)
    payees = np.where(
        rng.random(count) < 0.8,
        [f"shop{shop}" for shop in (payers + rng.integers(6, size=count)) % 30],
        [f"p{friend}" for friend in rng.integers(people, size=count)],
    )
    rows = list(
        zip(
            [f"p{payer}" for payer in payers],
            payees,
            rng.uniform(0, days, count),
            rng.lognormal(3.4, 1, count).round(2),
            strict=True,
        )
    )
    for person, pay in enumerate(rng.lognormal(7.7, 0.3, people).round(2)):
        for month in range(0, days, 30):
            rows.append((f"firm{person % 8}", f"p{person}", month + 24 + person % 8 / 10, pay))
            rows.append((f"p{person}", f"landlord{person % 12}", month + rng.uniform(0, 3), round(pay / 3)))
    return rows


def payments(*planted, background=None):
    """In order of time. The planted rows, given as (payer, payee, day, amount), have ids X0, X1…"""
    background = ordinary_payments() if background is None else background
    frame = pd.DataFrame([*background, *planted], columns=COLUMNS)
    frame["id"] = [f"T{row}" for row in range(len(background))] + [f"X{row}" for row in range(len(planted))]
    return frame.assign(time=at_days(frame["time"].to_numpy())).sort_values("time", ignore_index=True)


def graph_from(frame, parties=("payer", "payee"), kinds=None, **fields):
    """Further parties are linked to the first. `kinds` names each party's kind; ids must not collide."""
    codes, ids = pd.factorize(pd.concat([frame[party] for party in parties]).astype("string"))
    nodes = dict(zip(parties, codes.astype(np.int32).reshape(len(parties), -1), strict=True))
    rows = table(frame.drop(columns=[*parties, "id"], errors="ignore").reset_index(drop=True))
    if "id" in frame:
        rows = Table(rows.frame.assign(id=frame["id"].to_numpy()), rows.roles | {"id": Role.IDENTIFIER})
    if kinds:
        kind_of = np.empty(len(ids), object)
        for party, kind in zip(parties, kinds, strict=True):
            kind_of[nodes[party][nodes[party] >= 0]] = kind
        fields["kinds"] = pd.Categorical(kind_of, list(dict.fromkeys(kinds)))
    named = {
        "time_column": "time",
        "amount_column": "amount",
        "currency_column": "currency",
        "row_id_column": "id",
    }
    columns = {field: column for field, column in named.items() if column in frame}
    relations = tuple(Relation(parties[0], party) for party in parties[1:])
    return Graph(pd.Index(ids, dtype=str), nodes, relations, rows=rows, **columns, **fields)


def ids_of(planted):
    return [f"X{row}" for row in range(len(planted))]


CYCLE = [("p1", "p2", 40.0, 9000), ("p2", "p3", 40.2, 8800), ("p3", "p4", 40.5, 8700), ("p4", "p1", 41, 8500)]
CHAIN = [
    (payer, payee, start + hop / 10, round(amount * 0.97**hop))
    for victim, start, amount in (("p20", 10.0, 6100), ("p21", 44.0, 8300), ("p22", 71.0, 4700))
    for hop, (payer, payee) in enumerate(
        zip((victim, "p11", "p12", "p13"), ("p11", "p12", "p13", "exit"), strict=True)
    )
]
STRUCTURING = [(f"p{30 + row % 9}", "p50", 44 + 0.8 * row, 9100 + 70 * row) for row in range(12)]
STRUCTURING += [("p50", "exit", 55.0, 110_000)]
TAKEOVER = [("p60", f"p{61 + row % 4}", 64.1 + row / 400, 1700 + 213 * row) for row in range(8)]
