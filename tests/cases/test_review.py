from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from arc_core.cases import Verdict
from arc_core.cases.dossier import edge_rows
from arc_core.cases.filters import Filter
from arc_core.cases.items import Item
from arc_core.cases.notes import shared
from arc_core.cases.review import Review
from arc_core.cases.search import find, pasted_ids
from arc_core.cases.storage import OutdatedError
from arc_core.errors import InputError
from arc_core.graph import NOBODY, Graph, Relation, Role, Table

GROUP = Item(("a", "b", "c"), what="group")


@pytest.fixture
def review():
    return Review()


def standing(case):
    return case.verdicts.table["verdict"].to_dict()


def up_next(review, workspace):
    snapshot = workspace.findings()
    return review.item(snapshot, review.filter.apply(snapshot))


def test_undo_and_redo_match_a_plain_history(review, case):
    rng = np.random.default_rng(0)
    past, future = [({}, [])], []
    for action in rng.choice(["judge", "skip", "undo", "redo"], 150, p=[0.25, 0.2, 0.3, 0.25]):
        (verdicts, skips), node = past[-1], str(rng.choice(list("abcd")))
        if action == "judge":
            verdict = Verdict.NORMAL if verdicts.get(node) != "normal" else Verdict.ANOMALOUS
            review.judge(case, Item((node,)), verdict)
            past, future = [*past, (verdicts | {node: verdict}, skips)], []
        elif action == "skip":
            review.skip(case, Item((node,)))
            past, future = [*past, (verdicts, [*skips, node])], []
        elif action == "undo":
            review.undo(case, seen=10**6)
            future += [past.pop()] if len(past) > 1 else []
        else:
            review.redo(case, seen=10**6)
            past += [future.pop()] if future else []
        assert (standing(case), [skip.item.node for skip in review.skips]) == past[-1]


def test_undo_passes_its_own_unseen_steps_but_not_those_of_others(review, case):
    seen = case.record({"d": Verdict.NORMAL})
    review.mark(case, ["a"], Verdict.NORMAL)
    review.undo(case, seen)
    case.record({"b": Verdict.NORMAL})
    with pytest.raises(OutdatedError, match="changed elsewhere"):
        review.undo(case, seen)
    assert standing(case) == {"d": "normal", "b": "normal"}


def test_a_group_keeps_its_members_but_those_judged_apart(review, workspace):
    review.choose(GROUP)
    review.select("b")
    review.mark(workspace.case, ["c"], Verdict.NORMAL)
    assert up_next(review, workspace) == Item(("a", "b"), what="group", focus="b")
    review.select("d")
    assert up_next(review, workspace) == Item(("d",))


def test_a_verdict_on_rows_goes_to_the_rows(review, workspace):
    rows = tuple(workspace.graph.row_ids[:2])
    review.judge(workspace.case, Item(rows=rows, what="row"), Verdict.ANOMALOUS)
    assert (workspace.case.verdicts.anomalous_rows, standing(workspace.case)) == (sorted(rows), {})


def test_a_filter_on_a_verdict_goes_through_those_nodes_once(review, workspace):
    workspace.case.record(dict.fromkeys("abd", Verdict.ANOMALOUS))
    review.select("c")
    review.follow(Filter("Marked anomalous"))
    visited = []
    while item := up_next(review, workspace):
        visited.append(item.node)
        review.judge(workspace.case, item, Verdict.ANOMALOUS)
    assert sorted(visited) == ["a", "b", "d"]


def test_a_note_never_overwrites_what_its_writer_did_not_see(review, case):
    case.annotate(["a"], "own")
    review.annotate(case, GROUP, "ring", was="")
    assert shared(case.verdicts.notes(GROUP.nodes)) == "ring"
    review.annotate(case, GROUP, "mules", was="ring")
    review.annotate(case, Item(("b",)), "from a stale tab", was="")
    assert case.verdicts.notes(GROUP.nodes).tolist() == ["own | mules", "mules | from a stale tab", "mules"]
    review.annotate(case, Item(("a",)), "", was="own | mules")
    assert case.verdicts.notes(["a"]).item() == ""


def nodes_only(ids, **fields):
    return Graph.of_edges(pd.Index(ids), np.array([0], np.int32), np.array([1], np.int32), **fields)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a,b, c", "a|b|c"),
        ("a;b\tc  a\r\n", "a|b|c"),
        ("Smith, John\na b", "Smith, John|a b"),
        ("Smith, John; c", "Smith, John|c"),
        ("\"Smith, John\",c,'a'", "Smith, John|a|c"),
        ("a b,c", "a b|c"),
        (" ,\n", ""),
        ("a, Jo Doe;c x", "Jo Doe|a|c|x"),
    ],
)
def test_pasted_ids_are_split_but_never_inside_an_id(text, expected):
    graph = nodes_only(["a", "b", "c", "a b", "Smith, John"])
    assert "|".join(sorted(pasted_ids(graph, text))) == expected


def test_find_takes_only_a_whole_id_or_name():
    names = Table(pd.DataFrame({"name": ["Ann Lee", "Ann", None, "Up"]}), {"name": Role.TEXT})
    graph = nodes_only(
        ["user:7", "user:17", "film:7", "film:X9"],
        kinds=pd.Categorical(["user", "user", "film", "film"], ["user", "film"]),
        prefixed=True,
    )
    graph = replace(graph, nodes=names, name_column="name")
    snapshot = SimpleNamespace(graph=graph, result=SimpleNamespace(order=np.array([1, 2, 0, 3])))
    taken = {text: find(snapshot, text).node for text in ["user:7 ", " 17", "x9", "ann", "lee", ".*"]}
    assert list(taken.values()) == ["user:7", "user:17", "film:X9", "user:17", None, None]
    assert find(snapshot, "7") == (None, ["film:7", "user:7", "user:17"], 3)
    with pytest.raises(InputError, match=r"Nothing was marked.*could be 'user:7' or 'film:7'"):
        pasted_ids(graph, "17, 7")


def test_rows_of_any_party_are_listed_and_blank_ends_stay_blank():
    parties = {"payer": [0, NOBODY, 0], "payee": [1, 0, NOBODY], "device": [2, NOBODY, 2]}
    relations = Relation("payer", "payee"), Relation("payer", "device")
    graph = Graph(pd.Index(["a", "b", "phone"]), {k: np.array(v) for k, v in parties.items()}, relations)
    assert edge_rows(graph, "a")[0].to_dict("list") == {
        "direction": ["to", "from", "to"],
        "partner": ["b", "", ""],
        "device": ["phone", "", "phone"],
    }
    assert edge_rows(graph, "phone")[0][["partner", "payee"]].to_numpy().tolist() == [["a", "b"], ["a", ""]]
