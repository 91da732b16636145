"""The same data, saved another way, gives the same ranking."""

import io

import numpy as np
import pandas as pd
import pytest

from arc_core import read_graph
from arc_core.cases.samples import SAMPLES
from arc_core.detectors import make_detector


def shuffled(edges, nodes, rng):
    return edges.sample(frac=1, random_state=rng), nodes.sample(frac=1, random_state=rng), {}, {}


def renamed(edges, nodes, rng):
    names = dict(zip(nodes["node"], (f"X{number}" for number in rng.permutation(len(nodes))), strict=True))
    edges = edges.assign(payer=edges["payer"].map(names), payee=edges["payee"].map(names))
    return edges, nodes.assign(node=nodes["node"].map(names)), names, {}


def reordered(edges, nodes, rng):
    return edges[rng.permutation(edges.columns)], nodes[rng.permutation(nodes.columns)], {}, {}


def in_other_units(edges, nodes, rng):
    nodes = nodes.assign(balance=nodes["balance"] / 1000, account_age_days=nodes["account_age_days"] / 365)
    return edges.assign(amount=(edges["amount"] * 100).round()), nodes, {}, {}


def european(edges, nodes, rng):
    saving = {"sep": ";", "decimal": ",", "encoding": "utf-16", "date_format": "%d.%m.%Y %H:%M:%S"}
    return edges, nodes, {}, saving


def scores(method, marks, edges, nodes, names, saving):
    files = [io.BytesIO(), io.BytesIO()]
    for frame, file in zip((edges, nodes), files, strict=True):
        frame.to_csv(file, index=False, **saving)
        file.seek(0)
    detector = make_detector(method).fit(read_graph(*files))
    found = detector.score(*([names.get(node, node) for node in marked] for marked in marks)).scores
    return found.rename({new: old for old, new in names.items()})


@pytest.mark.parametrize("change", [shuffled, renamed, reordered, in_other_units, european])
@pytest.mark.parametrize(
    ("method", "normal", "anomalous"), [("arc", 10, 0), ("arc", 0, 0), ("arc+", 0, 0), ("arc+", 10, 3)]
)
def test_the_ranking_survives(change, method, normal, anomalous):
    rng = np.random.default_rng(0)
    edges, nodes = (
        pd.read_csv(SAMPLES["payments"].edges, parse_dates=["time"]),
        pd.read_csv(SAMPLES["payments"].nodes),
    )
    marks = np.split(rng.choice(nodes["node"], normal + anomalous, replace=False), [normal])
    before, after = (
        scores(method, marks, edges, nodes, {}, {}),
        scores(method, marks, *change(edges, nodes, rng)),
    )
    assert len(after) == len(before)
    assert before.corr(after, method="spearman") >= 0.99
