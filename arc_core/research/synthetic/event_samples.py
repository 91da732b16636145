"""The samples of the three jobs: payments, shared identifiers and logs."""

from typing import Any

import numpy as np
import pandas as pd

from arc_core.research.synthetic.events import EVENT_FAMILIES, EventTable
from arc_core.research.synthetic.events.signups.spelling import BIRDS, COLOURS, TREES, words

_FIRST_QUARTER: dict[str, Any] = {"first_week": 53, "rounds": 1, "night": 0.1}
# The seeds give schemes long enough to be worth tracing.
RECIPES: dict[str, dict[str, Any]] = {
    "bank": {
        "num_nodes": 900,
        "seed": 1,
        "typologies": [
            "repeated cycle",
            "mule chain",
            "scatter-gather",
            "structuring",
            "dormant",
            "takeover",
        ],
        "days": 84,
        "resolution": "minute",
        "scale": 1,
        "threshold": 10_000,
        "currencies": 1,
        "outside": "none",
        "one_off": False,
        "channel": True,
        "activity": 6,
        "stakes": 9000,
        "pace": 0.3,
        "cover": 0.8,
    },
    "signups": {
        "num_nodes": 1800,
        "typologies": ["device farm", "one card", "daisy chain", "respelt e-mail", "small ring"],
        "days": 84,
        "resolution": "minute",
        "sharing": 1,
        "placeholders": True,
    },
    "logons": {
        "num_nodes": 400,
        "seed": 13,
        "typologies": ["lateral movement", "password spraying"],
        "days": 28,
        "resolution": "second",
        "activity": 32,
        "roaming": 0.01,
        "pace": 0.02,
        "outcome": True,
    },
}
HEADERS = {"source": "source_host", "destination": "destination_host", "outcome": "status"}
# What a business is called. Other accounts are personal, so a name tells of no scheme.
TRADES = {
    "shop": "Store",
    "employer": "Works",
    "landlord": "Lettings",
    "utility": "Utilities",
    "exchange": "Exchange",
    "notary": "Notaries",
    "escrow": "Escrow",
    "car dealer": "Motors",
    "remitter": "Remittances",
    "correspondent": "Overseas Bank",
    "marketplace": "Market",
    "group company": "Holdings",
}


def generate_event_sample(name: str) -> EventTable:
    return EVENT_FAMILIES[name](**_FIRST_QUARTER, **RECIPES[name])


def event_sample_files(name: str) -> dict[str, pd.DataFrame]:
    """Each CSV file by its stem. Identifiers do not act, so they have no label."""
    table = generate_event_sample(name)
    graph = table.graph
    labels = table.labels if graph.kinds is None else table.labels[~graph.kinds.isin(graph.identifier_kinds)]
    edges, row_labels = table.frame().rename(columns=HEADERS), table.row_labels.astype(int)
    if name == "signups":  # one row an account, so that the account names the row
        edges, row_labels = edges.drop(columns=graph.row_id_column), row_labels.set_axis(edges["account"])
    files = {
        "edges": edges,
        "labels": labels.astype(int).sort_index().reset_index(),
        "row_labels": row_labels.rename_axis("row").reset_index(),
    }
    return files | {"nodes": _accounts(table.role.sort_index())} if name == "bank" else files


def _accounts(roles: pd.Series) -> pd.DataFrame:
    """Distinct names made of colours, birds and trees, which belong to nobody."""
    trade = roles.map(TRADES).reset_index(drop=True)
    numbers = np.random.default_rng(0).permutation(
        len(COLOURS.split()) * len(BIRDS.split()) * len(TREES.split())
    )
    colour, bird, tree, _ = words(numbers[: len(roles)], COLOURS.title(), BIRDS.title(), TREES)
    personal = colour + " " + tree + "-" + bird
    return pd.DataFrame(
        {
            "account": roles.index,
            "name": personal.where(trade.isna(), colour + " " + bird + " " + tree + " " + trade),
            "type": np.where(trade.isna(), "personal", "business"),
        }
    )
