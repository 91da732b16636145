"""Every number in a reason can be counted in the analyst's file: here, with pandas."""

import re
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest

from arc_core import ARC, ARCPlus
from arc_core.features import GraphFeatures, Unit
from arc_core.research.synthetic import FAMILIES
from tests.graphs import graph_of, logons

pytestmark = pytest.mark.slow

NUMBER = r"-?\d[\d,]*(?:\.\d+)?(?:e[-+]\d+)?"
PER_DAY = {"days": 1, "hours": 24, "minutes": 1440, "seconds": 86400}


def transfers(currencies=("EUR",), **fields):
    """With repeats, self-loops, blank ends, refunds, empty cells, a stray date and nodes without rows."""
    rng = np.random.default_rng(0)
    pairs = (rng.random((1500, 2)) ** 2 * 120).astype(int)
    pairs[rng.random(pairs.shape) < 0.03] = -1
    times = pd.Series(pd.Timestamp("2026-03-01") + pd.to_timedelta(rng.integers(0, 10**5, 1500) * 36, "s"))
    times[7] = pd.Timestamp(0)
    currency = rng.choice(currencies, 1500)
    amounts = rng.lognormal(4, 1.5, 1500) * rng.choice([1, 1, 1, -1, np.nan], 1500)
    columns = {
        "at": times,
        "amount": (amounts * np.where(currency == "JPY", 160, 1)).round(2),
        "ccy": currency,
    }
    nodes = {
        "balance": np.where(rng.random(150) < 0.04, np.nan, rng.lognormal(8, 1, 150).round(2)),
        "opened": pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(0, 2000, 150), "D"),
        "plan": rng.choice(["free", "gold", "staff"], 150, p=[0.7, 0.27, 0.03]),
    }
    return graph_of(pairs, 150, nodes, columns, amount_column="amount", currency_column="ccy", **fields)


GRAPHS = {
    "transfers": transfers,
    "currencies": lambda: transfers(("EUR", "JPY")),
    "undirected": lambda: transfers(directed=False),
    "logons": logons,
    "reviews": lambda: FAMILIES["reviews"](200).graph,
}


def links(graph, relations):
    pairs = pd.concat(pd.DataFrame({"a": graph.parties[a], "b": graph.parties[b]}) for a, b in relations)
    return pairs.query("a != b and a >= 0 and b >= 0").drop_duplicates()


def contacts(graph, relations):
    arcs = links(graph, relations)
    both = pd.concat([arcs, arcs.rename(columns={"a": "b", "b": "a"})])
    return (
        both.groupby("a")["b"]
        .apply(set)
        .reindex(range(graph.num_nodes))
        .map(lambda s: s if s == s else set())
    )


def in_bursts(times, window):
    times = np.sort(times.dropna())
    starts = [start for start in range(len(times) - 2) if times[start + 2] - times[start] <= window]
    return len({start + step for start in starts for step in range(3)})


def from_links(graph, name):
    around, main = contacts(graph, graph.relations), links(graph, graph.relations[:1])
    degree = around.map(len)
    triangles = around.map(lambda own: sum(len(own & around[other]) for other in own) / 2)
    if found := re.fullmatch(r"distinct (\w+) in its rows as (\w+)", name):
        return links(graph, [found.groups()[::-1]]).groupby("a").size().reindex(degree.index, fill_value=0)
    mutual = main.merge(main, left_on=["a", "b"], right_on=["b", "a"]).groupby("a_x").size()
    return {
        "neighbours": degree,
        "triangles it is part of": triangles,
        "share of its neighbours linked to each other": 2 * triangles / (degree * (degree - 1)),
        "contacts it shares with an average neighbour": 2 * triangles / degree,
        "links of its typical neighbour": around.map(lambda own: np.exp(np.log(degree[list(own)]).mean())),
        "nodes it sends to": main.groupby("a").size().reindex(degree.index, fill_value=0),
        "nodes it receives from": main.groupby("b").size().reindex(degree.index, fill_value=0),
        "share of partners linked both ways": mutual.reindex(degree.index, fill_value=0)
        / contacts(graph, graph.relations[:1]).map(len),
    }.get(name)


def from_rows(graph, feature):
    name, side = re.fullmatch(r"(.*?)(?: \((outgoing|incoming)\))?", feature.name).groups()
    column, everyone, main = feature.column, range(graph.num_nodes), graph.relations[0]
    frame = graph.rows.frame.assign(row=range(graph.num_rows))
    if "multiples of the median amount in the same ccy" in feature.note:
        frame["amount"] /= frame["amount"].abs().groupby(frame["ccy"], observed=True).transform("median")

    def by_node(*parties):
        named = pd.concat(frame.assign(node=graph.parties[party]) for party in parties)
        named = named.drop_duplicates(["row", "node"]).query("node >= 0")
        return named.groupby(pd.Categorical(named["node"], everyone), observed=False)

    if re.fullmatch("share of its .* outgoing", name):
        size = (lambda rows: rows[column].abs().sum()) if column else len
        return by_node(main.source).apply(size) / by_node(*main).apply(size)
    rows = by_node(*{"outgoing": main[:1], "incoming": main[1:], None: graph.parties}[side])
    if name.startswith("rows in bursts"):
        window = pd.Timedelta(re.fullmatch("3 or more within (.*)", feature.note)[1])
        return rows[column].apply(in_bursts, window).fillna(0)
    if found := re.fullmatch(f"share of rows where {column} is (.*)", name):
        return rows[column].apply(lambda cells: (cells == found[1]).mean())
    if name == "rows per partner":
        partners = {"outgoing": "nodes it sends to", "incoming": "nodes it receives from", None: "neighbours"}
        return rows.size().to_numpy() / from_links(graph, partners[side]).replace(0, np.nan)
    if name == f"span of {column}":
        return ((rows[column].max() - rows[column].min()) / pd.Timedelta(days=1)).where(
            rows[column].count() > 1
        )
    if name == "rows":
        return rows.size()
    statistics = {
        "mean": "mean",
        "standard deviation of": "std",
        "lowest": "min",
        "highest": "max",
        "total": "sum",
    }
    return rows[column].agg(statistics[name.removesuffix(f" {column}")])


def from_table(graph, feature):
    cells, value = graph.nodes.frame[feature.column], feature.name.partition(" is ")[2]
    if value:
        return cells.isna() if value == "empty" else cells == value
    return (cells - pd.Timestamp(0)) / pd.Timedelta(days=1) if feature.unit is Unit.DATE else cells


@cache
def counted(name):
    """The graph, and by name each feature that can be a reason, with the values that pandas gives it."""
    graph, found = GRAPHS[name](), {}
    for feature, view in GraphFeatures(graph).named.items():
        if feature.priority:
            values = from_table(graph, feature) if view == "attributes" else from_links(graph, feature.name)
            found[feature.name] = (
                feature,
                np.asarray(from_rows(graph, feature) if values is None else values, float),
            )
    return graph, found


@pytest.mark.parametrize("name", GRAPHS)
def test_every_feature_that_can_be_a_reason_is_what_pandas_counts(name):
    graph, found = counted(name)
    assert len(found) > 15
    for feature, expected in found.values():
        known = ~np.isnan(feature.values)
        assert feature.values[known] == pytest.approx(expected[known], rel=1e-9, abs=1e-9), feature.name
        kinds = np.zeros(graph.num_nodes) if graph.kinds is None else graph.kinds.codes
        assert np.isnan(expected[~known & np.isin(kinds, kinds[known])]).all(), feature.name


def reads_as(text, value):
    """Whether the text is the value, correctly rounded to the digits that it shows."""
    if re.match(r"\d{4}-", text):
        return pd.Timestamp(text) == pd.Timestamp(0) + pd.Timedelta(days=value)
    digits, unit = re.fullmatch(f"({NUMBER}) ?(.*)", text).groups()
    factor, step = {"": 1, "%": 100, **PER_DAY}[unit], 10.0 ** -len(digits.partition(".")[2])
    shown, value = float(digits.replace(",", "")), value * factor
    whole_number_hides_a_part = not unit and step == 1 and abs(shown - value) > 1e-6
    return abs(shown - value) <= step / 2 + 1e-9 and not whole_number_hides_a_part


def members(graph, node, words):
    """The nodes that a reason calls so."""
    if words == "its neighbours":
        return graph.neighbours(node)
    chosen = np.ones(graph.num_nodes, bool) if graph.kinds is None else graph.kinds == graph.kinds[node]
    has_rows = np.isin(range(graph.num_nodes), np.concatenate(list(graph.parties.values())))
    chosen &= ~has_rows if "without rows" in words else has_rows
    if found := re.search(r"plan (free|gold|staff)", words):
        chosen &= graph.nodes.frame["plan"] == found[1]
    if "a value of plan that fewer than 10 have" in words:
        chosen &= graph.nodes.frame["plan"] == "staff"
    if found := re.search(r"(?:fewer than (\d+)|(\d+) to (\d+)|(\d+) or more) neighbours", words):
        under, low, high, least = (int(each or 0) for each in found.groups())
        chosen &= (graph.degrees >= low + least) & (graph.degrees <= (under - 1 if under else high or np.inf))
    return np.flatnonzero(chosen)


@pytest.mark.parametrize(
    ("name", "detector"),
    [*((name, ARCPlus()) for name in GRAPHS), ("transfers", ARC()), ("transfers", ARCPlus(peers="plan"))],
)
def test_every_number_in_a_reason_is_right_and_outside_the_normal_range(name, detector):
    graph, found = counted(name)
    result, checked = detector.fit(graph).score(graph.ids[10:40], graph.ids[40:43]), 0
    for node, explanation in enumerate(result.explanations(graph.ids)):
        same = (
            np.arange(graph.num_nodes)
            if graph.kinds is None
            else np.flatnonzero(graph.kinds == graph.kinds[node])
        )
        assert explanation.reasons[0].feature != "neighbours marked anomalous"
        for reason in (each for each in explanation.reasons if "normal examples" in each.text):
            feature, values = found[reason.feature]
            values, checked = pd.Series(values), checked + 1
            own, normal, *besides, rarity = reason.text.removesuffix(".").split("; ")
            examples = values[np.intersect1d(result.examples.positions, same[same != node])].dropna()
            shown, normal = re.sub(r" \(.*", "", own.partition(": ")[2]), normal.partition(": ")[2]
            assert not examples.min() <= values[node] <= examples.max(), reason.text
            if feature.unit is Unit.YES_NO:
                assert (shown, normal) == (
                    ["no", "yes"][int(values[node])],
                    f"yes in {examples.sum():.0f} of {len(examples)}",
                )
            else:
                assert reads_as(shown, values[node]), reason.text
                ends = normal.split(" to ")
                assert (
                    normal == "none has one"
                    if examples.empty
                    else reads_as(ends[0], examples.min()) and reads_as(ends[-1], examples.max())
                ), reason.text
                assert shown not in ends
            for words, usual in (clause.split(": ") for clause in besides):
                others = values[members(graph, node, words)].dropna()
                if feature.unit is Unit.YES_NO:
                    assert usual == f"yes in {others.sum():.0f} of {len(others)}"
                else:
                    assert reads_as(usual.removeprefix("median "), others.median()), reason.text
            gaps = (values[same] - values[node]).round(9)
            how, count, total = re.match(r"(?:as|the) (\w+) in (\d+) of (\d+)", rarity).groups()
            as_far = {
                "high": gaps >= 0,
                "late": gaps >= 0,
                "low": gaps <= 0,
                "early": gaps <= 0,
                "same": gaps == 0,
            }
            assert (int(count), int(total)) == (as_far[how].sum(), len(same)), reason.text
    assert checked > 20


def test_a_user_in_logons_has_activity_and_a_host_none_of_a_users():
    graph, found = counted("logons")
    users = graph.kinds == "user"
    for name in "rows", "mean bytes", "span of at", "distinct destination in its rows as user":
        assert (found[name][0].values[users] > 0).all()
        assert np.isnan(found[name][0].values[~users]).all()
    assert np.isnan(found["rows (outgoing)"][0].values[users]).all()


def test_a_number_that_does_not_follow_the_currency_is_left_as_it_is():
    graph = transfers(("EUR", "JPY"))
    frame = graph.rows.frame.assign(items=np.arange(graph.num_rows) % 7 + 1.0)
    rows = replace(graph.rows, frame=frame, roles={**graph.rows.roles, "items": graph.rows.roles["amount"]})
    notes = {feature.name: feature.note for feature in GraphFeatures(replace(graph, rows=rows)).activity}
    assert (notes["total items (outgoing)"], "median" in notes["total amount (outgoing)"]) == ("", True)
