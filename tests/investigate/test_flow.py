from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

from arc_core.investigate import flow_of, flow_svg
from arc_core.investigate.drawing import Drawing
from tests.tables import CHAIN, CYCLE, graph_from, payments

SVG = "{http://www.w3.org/2000/svg}"


def whole(frame, **options):
    graph = graph_from(frame, **options)
    return flow_of(graph, range(graph.num_rows))


def name(flow, box):
    return "+".join(flow.graph.ids[flow.boxes[box].positions])


def columns(flow):
    return {name(flow, place): box.column for place, box in enumerate(flow.boxes)}


def arrows(flow):
    return {(name(flow, arrow.tail), name(flow, arrow.head)): arrow for arrow in flow.arrows}


def words(flow, **options):
    return [text.text for text in ElementTree.fromstring(flow_svg(flow, **options)).iter(f"{SVG}text")]


def test_a_chain_runs_from_left_to_right_with_the_sums_and_dates_that_pandas_gives():
    frame = payments(*CHAIN, background=[])
    frame["currency"] = pd.Categorical(np.where(frame["time"].dt.month == 3, "USD", "EUR"))
    flow = whole(frame)
    assert columns(flow) == {"p20": 0, "p21": 0, "p22": 0, "p11": 1, "p12": 2, "p13": 3, "exit": 4}
    assert {pair: tuple(arrow.tally) for pair, arrow in arrows(flow).items()} == {
        pair: (
            len(own),
            own.groupby("currency")["amount"].sum().to_dict(),
            own["time"].min(),
            own["time"].max(),
        )
        for pair, own in frame.groupby(["payer", "payee"])
    }
    assert {"13,968 EUR", "4,559 USD", "3 payments", "11 Jan – 13 Mar", "6,100 EUR"} <= set(words(flow))


@pytest.mark.parametrize("days", [[40, 40.2, 40.5, 41], [40, 40, 40, 40]])
def test_only_the_closing_link_of_a_cycle_runs_back(days):
    rows = [(payer, payee, day, amount) for (payer, payee, _, amount), day in zip(CYCLE, days, strict=True)]
    flow = whole(payments(*[rows[place] for place in (2, 0, 3, 1)], background=[]))
    assert columns(flow) == {"p1": 0, "p2": 1, "p3": 2, "p4": 3}
    assert [course.back for course in Drawing(flow).courses] == [False, False, False, True]


def test_a_full_column_folds_its_smallest_and_loses_no_money():
    frame = payments(*[(f"s{each}", "hub", each, 100 + each) for each in range(500)], background=[])
    graph = graph_from(frame)
    flow = flow_of(graph, range(500), pinned=graph.positions(["s0"]), per_column=5)
    assert {box for box in columns(flow) if "+" not in box} == {"hub", "s0", "s497", "s498", "s499"}
    assert sum(arrow.tally.totals[""] for arrow in flow.arrows) == frame["amount"].sum()
    assert "496 more" in words(flow) and not flow.undrawn


@pytest.mark.parametrize("seed", range(4))
def test_in_a_tangle_nothing_overlaps_and_what_is_left_out_is_counted(seed):
    rng = np.random.default_rng(seed)
    ends = rng.integers(8 + 15 * seed, size=(200, 2))
    flow = whole(payments(*[(f"n{a}", f"n{b}", rng.random(), 10) for a, b in ends], background=[]))
    drawing = Drawing(flow)
    for one, other in combinations(drawing.boxes + [course.label for course in drawing.courses], 2):
        assert one.left != other.left or abs(one.middle - other.middle) >= (one.height + other.height) / 2
    assert flow.undrawn == 200 - sum(len(arrow.rows) for arrow in flow.arrows) > 0
    assert f"{flow.undrawn} rows of these are not drawn" in flow.caption


def test_blank_ends_make_no_cycle():
    flow = whole(payments((None, "a", 1, 50), ("a", None, 2, 40), background=[]))
    assert [box.column for box in flow.boxes] == [0, 1, 2]
    assert words(flow).count("Not named") == 2


def test_accounts_are_drawn_with_only_what_they_share():
    frame = pd.DataFrame({"account": [*"abc"], "device": ["d1", "d1", "d2"], "card": ["c1", "c2", "c2"]})
    flow = whole(frame, parties=[*frame], kinds=[*frame], identifier_kinds=frozenset(["device", "card"]))
    assert set(arrows(flow)) == {("a", "d1"), ("b", "d1"), ("b", "c2"), ("c", "c2")}
    assert all(arrow.sharing for arrow in flow.arrows)
    device = flow.graph.positions(["d1"])
    assert set(arrows(flow_of(flow.graph, range(3), device))) == {("a", "d1"), ("b", "d1")}
    assert set(arrows(flow_of(flow.graph, range(3), hidden=device))) == {("b", "c2"), ("c", "c2")}


def test_a_path_of_logons_names_its_credentials():
    frame = pd.DataFrame({"src": ["h1", "h2"], "dst": ["h2", "h3"], "user": ["ann", "root"], "time": [1, 2]})
    graph = graph_from(frame, parties=["src", "dst", "user"], kinds=["host", "host", "user"])
    flow = flow_of(graph, [0, 1], range(graph.num_nodes))
    assert columns(flow) == {"h1": 0, "h2": 1, "h3": 2}
    assert {"user ann", "user root"} <= set(words(flow))


def test_a_failed_logon_is_told_from_one_that_got_in():
    frame = pd.DataFrame({"src": [*"aaab"], "dst": [*"bbcd"], "time": [1, 2, 3, 4], "bytes": [7, 8, 7, 8]})
    frame["outcome"] = pd.Categorical(["failed", "ok", "failed", "ok"])
    flow = whole(frame, parties=["src", "dst"])
    assert {pair: sorted(arrow.remarks) for pair, arrow in arrows(flow).items()} == {
        ("a", "b"): ["outcome failed (1)", "outcome ok (1)"],
        ("a", "c"): ["outcome failed"],
        ("b", "d"): ["outcome ok"],
    }
    assert "outcome failed" in words(flow)


@pytest.mark.parametrize("seed", range(3))
def test_a_daisy_chain_is_drawn_whole_and_in_its_order(seed):
    links = [(f"a{each}", f"d{each // 2}", f"c{(each + 1) // 2}") for each in range(14)]
    frame = pd.DataFrame(links, columns=["account", "device", "card"]).sample(frac=1, random_state=seed)
    flow = whole(frame, parties=[*frame], kinds=[*frame], identifier_kinds=frozenset(["device", "card"]))
    downwards = [name(flow, box) for box in np.argsort([box.middle for box in Drawing(flow).boxes])]
    accounts = [int(box[1:]) for box in downwards if box.startswith("a")]
    assert accounts in (list(range(14)), list(range(14))[::-1])


def test_a_node_without_rows_is_a_box_and_nothing_is_an_empty_picture():
    graph = graph_from(payments(*CYCLE, background=[]))
    assert words(flow_of(graph, [], graph.positions(["p2"]))) == ["p2"]
    assert words(flow_of(graph, [])) == []


def test_the_analysts_text_stays_text():
    odd = '"><script>x</script>\x00&'
    flow = whole(payments((odd, "b", 1, 5), background=[]))
    picture = ElementTree.fromstring(flow_svg(flow, {"b": "victim"}, {"b": "<b>role</b>"}))
    assert {part.tag.removeprefix(SVG) for part in picture.iter()} == {
        "svg",
        "g",
        "title",
        "path",
        "rect",
        "text",
    }
    assert [box.get("data-node") for box in picture if box.get("data-node")] == [odd.replace("\0", " "), "b"]
    assert {"<b>role</b>", "victim"} <= {text.text for text in picture.iter(f"{SVG}text")}
