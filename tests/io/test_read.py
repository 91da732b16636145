import argparse
import io
import json
from dataclasses import asdict

import numpy as np
import pytest

from arc_core.errors import InputError
from arc_core.io import add_read_flags, labels_from, options_from_flags, read_graph, read_ids, read_labels
from arc_core.progress import Cancelled

EDGES = """from,to,amount,date
a,b,1,2024-01-31 18:00
a,b,2,2024-02-10
b,a,3,2024-02-29 23:00
c,c,4,2024-03-01
c,d,5,
,d,6,
"""
NODES = "age,id\n30,b\n40,a\n40,a\n50,c\n60,e\n"
RATINGS = "userId,movieId\n1,1\n2,1\n2,3\n"


def by_id(graph, column):
    return graph.nodes.frame[column].set_axis(graph.ids).dropna().to_dict()


def test_the_account_of_a_reading(read):
    graph = read(EDGES, NODES)
    reading = graph.reading
    assert by_id(graph, "age") == {"a": 40, "b": 30, "c": 50, "e": 60}
    assert (reading.rows_read, reading.repeated_pairs, reading.self_loops) == (6, 1, 1)
    assert reading.skipped == {"node table: repeated": 1}
    assert (reading.blank_ends, graph.sources[5], len(graph.row_ids)) == (1, -1, 6)
    assert (reading.nodes_without_edges, reading.nodes_without_row, reading.warnings) == (1, 1, ())
    assert reading.node_preview.rows["id"].tolist() == list("baace")


def test_decided_options_can_be_stored_and_given_back(read, pairs):
    graph = read("Title\n" + EDGES, NODES)
    stored = json.loads(json.dumps(asdict(graph.reading.options)))
    assert (stored["skip_rows"], stored["node_id"], stored["edge_roles"]) == (
        1,
        "id",
        {"amount": "number", "date": "date"},
    )
    again = read("Title\n" + EDGES, NODES, **stored)
    assert pairs(again) == pairs(graph)
    assert again.rows.frame.equals(graph.rows.frame)
    assert again.reading.options == graph.reading.options


def test_flags():
    add_read_flags(parser := argparse.ArgumentParser())
    flags = parser.parse_args(
        ["--no-directed", "--source", "to", "--edge-roles", "a=b=label", "--skip-rows", "2"]
    )
    assert options_from_flags(flags) == {
        "directed": False,
        "source": "to",
        "edge_roles": {"a=b": "label"},
        "skip_rows": 2,
    }


def test_date_range(read):
    for last in ("2024-02-29", "2024-02"):
        graph = read(EDGES, date_from="2024-02-01", date_to=last)
        assert (graph.rows.frame["amount"].tolist(), list(graph.ids)) == ([2, 3], ["a", "b"])
        assert graph.reading.skipped == {"no date": 2, "outside the date range": 2}
    assert read("from,to,step\na,b,1\nb,c,2\nc,d,3\n", date_to=2).num_edges == 2
    with pytest.raises(InputError, match="Widen the range"):
        read(EDGES, date_from="2025-01-01")
    with pytest.raises(InputError, match="Give a date such as"):
        read(EDGES, date_from="01/02/2024")


def test_several_files(upload, pairs):
    january = upload("from,to,amount\na,b,1\n", "jan.csv")
    graph = read_graph(
        [january, upload("Amount;To;From\n2;c;b\n"), upload("from,to,amount\n"), upload("c,d,3\n")]
    )
    assert (pairs(graph), graph.rows.frame["amount"].tolist()) == (["a>b", "b>c", "c>d"], [1, 2, 3])
    graph = read_graph([january, upload("from,to,amount\na,c,1\na,d,inf\n", "feb.csv")])
    assert "feb.csv, line 3, column 'amount'" in graph.reading.warnings[0]
    with pytest.raises(InputError, match=r"feb\.csv holds other things"):
        read_graph([january, upload("user,item\na,c\n", "feb.csv")])


def test_direction(read, pairs):
    both_ways = "from,to,w\na,b,1\nb,c,2\nb,a,1\nc,b,2\n"
    assert (read(both_ways).directed, pairs(read(both_ways))) == (False, ["a>b", "b>c"])
    assert len(pairs(read(both_ways, directed=True))) == 4
    assert read(both_ways.replace("c,b,2", "c,b,3")).directed
    assert read("Source,Target,Type\na,b,Directed\nb,a,Directed\n").directed
    assert not read("Source,Target,Type\na,b,Undirected\nb,c,Undirected\n").directed


@pytest.mark.parametrize(
    "nodes",
    [
        ",account,age\n0,2,30\n1,0,40\n2,1,50\n",
        "id,2019\n2,30\n0,40\n1,50\n",
        "2 30\n0 40\n1 50\n",
        "id;age\n2.0;30\n0.0;40\n1.0;50\n",
        "id,age\n2,30\n0,40\n1,50\nTotal,120\n",
    ],
)
def test_the_id_column_is_found(read, nodes):
    graph = read("from,to\n0,1\n1,2\n", nodes)
    assert by_id(graph, graph.nodes.frame.columns[-1]) == {"2": 30, "0": 40, "1": 50}


def test_files_that_do_not_fit(read):
    with pytest.raises(InputError, match="swapped"):
        read("id,city\na,Oslo\nb,Rome\nc,Oslo\nd,Rome\n", EDGES)
    with pytest.raises(
        InputError, match="line 4 repeats the node 'a' of line 2, but differs in the column 'age'"
    ):
        read(EDGES, "id,age\na,1\nb,2\na,3\n")
    with pytest.raises(InputError, match="no column of node ids"):
        read(EDGES, "f1,f2\n0.5,0.1\n0.2,0.3\n")
    assert "barely overlap" in read(EDGES, "id,age\nx,1\ny,2\nz,3\n").reading.warnings[0]


def test_a_node_table_of_one_kind(read):
    graph = read(RATINGS, "movie_id,year\n1,1990\n2,1995\n")
    assert by_id(graph, "year") == {"movieId:1": 1990, "movieId:2": 1995}
    assert list(graph.kinds) == [node.partition(":")[0] for node in graph.ids]
    with pytest.raises(InputError, match="which kind"):
        read(RATINGS, "id,age\n1,30\n5,40\n")
    assert by_id(read(RATINGS, "id,age\n1,30\n5,40\n", node_kind="userId"), "age") == {
        "userId:1": 30,
        "userId:5": 40,
    }
    assert by_id(read(RATINGS, "id,age\nuserId:1,30\nmovieId:1,4\n"), "age") == {
        "userId:1": 30,
        "movieId:1": 4,
    }


@pytest.mark.parametrize(
    ("ids", "doubt"),
    [
        ("1.23457E+18,b", "rounded"),
        ("Ann,ann", "case"),
        ("(1,2)", "wrongly cut"),
        ("A  B,A B", "spacing"),
    ],
)
def test_doubtful_ids_are_kept_and_reported(read, ids, doubt):
    graph = read(f"from,to\n{ids}\n")
    assert set(graph.ids) == set(ids.split(","))
    assert doubt in graph.reading.warnings[0]


def test_paths_and_progress(tmp_path):
    def cancel(step):
        raise Cancelled

    (path := tmp_path / "edges.csv").write_text(EDGES)
    steps = []
    assert read_graph(path, progress=steps.append).num_edges == 2
    assert np.all(np.diff([step.done for step in steps]) > 0)
    with pytest.raises(Cancelled):
        read_graph(path, progress=cancel)
    for wrong in (tmp_path / "absent.csv", tmp_path, 3):
        with pytest.raises(InputError, match="path"):
            read_graph(wrong)


def test_labels_of_an_edge_column(read):
    graph = read("from,to,isFraud\na,b,1\na,c,0\nc,d,\n")
    assert labels_from(graph, "isFraud", "source").to_dict() == {"a": True}
    assert labels_from(graph, "isFraud", "target").to_dict() == {"b": True, "c": False}
    assert labels_from(graph, "isFraud", "both").to_dict() == {"a": True, "b": True, "c": False}
    with pytest.raises(InputError, match="which end"):
        labels_from(graph, "isFraud")


@pytest.mark.parametrize(
    "cells",
    [
        "0,1,0,",
        "no,yes,no,NA",
        "legit,fraud,legit,unknown",
        "0,1,0,-1",
        "1,-1,1,",
        "2,1,2,unknown",
        "BENIGN,DDoS,BENIGN,",
    ],
)
def test_label_files(read, upload, cells):
    rows = [f"{node},{cell}" for node, cell in zip("cabd", cells.split(","), strict=True)]
    labels = read_labels(upload("\n".join(["node,label", *rows])), read(EDGES))
    assert list(labels.items()) == [("c", False), ("a", True), ("b", False)]


def test_label_files_that_do_not_fit(read, upload):
    assert read_labels(upload("movieId,label\n1,1\n3,0\n"), read(RATINGS)).to_dict() == {
        "movieId:1": True,
        "movieId:3": False,
    }
    with pytest.raises(InputError, match="hardly any node"):
        read_labels(upload("node,label\nx,1\ny,0\n"), read(EDGES))
    with pytest.raises(InputError, match="Write 1 for anomalous"):
        read_labels(upload("node,label\na,3\nb,4\nc,5\n"), read(EDGES))


def test_lists_of_ids(upload):
    text = '007\r\n\r\n "Lee, Ann" \nNA\n007\n'
    for source in (io.StringIO(text), upload(text.encode("utf-8-sig")), upload(text.encode("utf-16"))):
        assert read_ids(source) == ["007", "Lee, Ann", "NA"]
    assert read_ids(io.StringIO("")) == []


@pytest.mark.parametrize(
    ("name", "cells"),
    [("is_legit", "1 0 1 0"), ("not_fraud", "yes no yes no"), ("type", "normal ddos normal scanning")],
)
def test_labels_mean_what_their_name_says(read, name, cells):
    nodes = f"id,{name}\n" + "\n".join(map(",".join, zip("abcd", cells.split(), strict=True)))
    assert labels_from(read("from,to\na,b\nc,d\n", nodes), name).tolist() == [False, True, False, True]


def test_a_first_row_without_a_source_is_no_header(read, pairs):
    assert pairs(read(",2,5\n2,3,1\n3,1,2\n4,2,7\n")) == ["2>3", "3>1", "4>2"]
