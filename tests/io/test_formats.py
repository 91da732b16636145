import gzip
import io
import json
import tarfile
import zipfile
from datetime import datetime

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from openpyxl import Workbook
from scipy import sparse
from scipy.io import savemat

from arc_core.errors import InputError
from arc_core.graph import Role
from arc_core.io import read_graph, read_labelled


def saved(save):
    save(stream := io.BytesIO())
    return stream.getvalue()


@pytest.mark.shared
def test_real_files(shared):
    folder = shared / "edge_lists"
    for entry in json.loads((folder / "expected.json").read_text()):
        if entry["kind"] == "nodes":
            with pytest.raises(InputError, match="looks like a node table"):
                read_graph(folder / entry["file"])
        else:
            graph = read_graph(folder / entry["file"])
            assert (graph.num_nodes, graph.num_edges) == (entry["nodes"], entry["edges"]), entry["file"]
            assert not graph.reading.warnings


@pytest.mark.shared
@pytest.mark.parametrize(
    ("name", "counts"),
    [
        ("cora.mat", (2708, 5802, 150, 2708)),
        ("bitcoin_otc", (5881, 21492, 180, 316)),
        ("amlsim", (20000, 117021, 1804, 20000)),
    ],
)
def test_labelled_graphs(shared, name, counts):
    graph, labels = read_labelled(shared / "graphs" / "dev" / name)
    assert (graph.num_nodes, graph.num_edges, labels.sum(), len(labels)) == counts


def test_excel(read, pairs):
    book = Workbook()
    book.active.append(["Read me first"])
    edges, nodes = book.create_sheet("March"), book.create_sheet("Nodes")
    for row in [
        ["Payments"],
        [],
        [None, "from", "to", "amount", "date"],
        [None, 1, "007", 1.234, datetime(2024, 2, 1)],
        [None, "NA", 1.0, 2, datetime(2024, 2, 3, 10, 30)],
        [None, "Total", None, 3.234],
    ]:
        edges.append(row)
    for row in [["id", "age"], [1, 30], ["007", 40], ["NA", 50]]:
        nodes.append(row)
    graph = read(saved(book.save), name="book.xlsx")
    assert pairs(graph) == ["1>007", "NA>1"]
    assert graph.rows.frame.to_dict("list") == {
        "amount": [1.234, 2],
        "date": [datetime(2024, 2, 1), datetime(2024, 2, 3, 10, 30)],
    }
    assert graph.nodes.frame["age"].tolist() == [30, 40, 50]
    with pytest.raises(InputError, match="Choose from: 'Sheet', 'March', 'Nodes'"):
        read(saved(book.save), sheet="April")
    edges["XFD1048576"] = 1
    with pytest.raises(InputError, match="limit of 100,000,000 cells"):
        read(saved(book.save))


def test_parquet_and_dataframes(read, pairs):
    frame = pd.DataFrame(
        {
            "when": pd.to_datetime(["2024-02-01 01:00", "2024-02-02 01:00", None]).tz_localize(
                "Europe/Paris"
            ),
            "src": [2**62 + 1, 5, 5],
            "dst": [5.0, 6.0, np.nan],
            "type": pd.Categorical(["wire", "cash", "cash"]),
            "online": [True, False, True],
            "tags": [["a"], [], None],
        },
        index=[4, 9, 11],
    )
    for graph in (read_graph(frame), read(saved(frame.to_parquet))):
        assert pairs(graph) == [f"{2**62 + 1}>5", "5>6"]
        assert graph.rows.frame["when"].tolist() == [datetime(2024, 2, 1), datetime(2024, 2, 2), pd.NaT]
        assert graph.rows.frame["online"].tolist() == [1, 0, 1]
        assert graph.rows.cells([0])["when"][0].endswith("+0100")
    assert pairs(read_graph(pd.DataFrame([("a", 1), (1, "b")]))) == ["a>1", "1>b"]
    indexed = read_graph(
        pd.DataFrame({"from": ["a"], "to": ["b"]}), pd.DataFrame({"age": [3, 4]}, ["b", "a"])
    )
    assert dict(zip(indexed.ids, indexed.nodes.frame["age"], strict=True)) == {"b": 3, "a": 4}


@pytest.mark.parametrize("kind", [nx.MultiGraph, nx.MultiDiGraph])
@pytest.mark.parametrize("write", [None, nx.write_graphml, nx.write_gexf, nx.write_gml, nx.write_pajek])
def test_graph_formats(read, pairs, write, kind):
    network = kind()
    network.add_nodes_from(
        [("007", {"age": 30}), ("7", {"age": 45}), ("Zoë Ray", {"age": 50}), ("alone", {"age": 9})]
    )
    network.add_weighted_edges_from([("007", "7", 1.5), ("007", "7", 2.5), ("7", "Zoë Ray", 4.0)])
    if write is nx.write_pajek:
        for node in network:
            network.nodes[node].clear()
    graph = read(saved(lambda stream: write(network, stream)), name="graph") if write else read_graph(network)
    assert list(graph.ids) == list(network)
    assert pairs(graph) == ["007>7", "007>7", "7>Zoë Ray"]
    assert graph.rows.frame["weight"].tolist() == [1.5, 2.5, 4]
    assert graph.directed == network.is_directed()
    if write is not nx.write_pajek:
        assert graph.nodes.frame["age"].tolist() == [30, 45, 50, 9]


@pytest.mark.parametrize(
    ("name", "text", "expected", "nodes"),
    [
        ("g.sif", "a pp b c\nd\n", ["a>b", "a>c"], 4),
        ("g.sif", "a 1\tbinds to\tb\n", ["a 1>b"], 2),
        ("g.edgelist", "a b {'weight': np.float64(2.0), 'k': 'x y'}\nb c {}\n", ["a>b", "b>c"], 3),
        ("g.adjlist", "# made\na b c\nb\nd\n", ["a>b", "a>c"], 4),
        ("g.net", "% note\n*Vertices 4\n*Arcslist\n1 2 3\n*Edges\n2 3\n", ["1>2", "1>3", "2>3", "3>2"], 4),
        ("g.net", '*Vertices 3\n1 "x"\n2 "x"\n3 "y"\n*Arcs\n1 2\n', ["1>2"], 3),
        (
            "g.gml",
            "graph\n[ node [ id 1 ] node [ id 2 ] edge [ source 1 target 2 ] edge [ source 1 target 2 ] ]",
            ["1>2"] * 2,
            2,
        ),
        ("g.mtx", "%%MatrixMarket matrix coordinate real general\n3 3 2\n1 2 5\n3 1 6\n", ["1>2", "3>1"], 3),
        ("g.mtx", "%%MatrixMarket matrix coordinate pattern general\n1 2 1\n1 1\n", ["row:1>column:1"], 2),
        ("g.mtx", "%MatrixMarket matrix coordinate pattern symmetric\n3 3 2\n2 1\n3 1\n", ["2>1", "3>1"], 3),
        ("m.csv", ",a,b,c\na,0,1,0\nb,1,0,0\nc,0,0,0\n", ["a>b"], 3),
        ("m.csv", "id;c;a;b\na;;;0,5\nb;2;;\nc;;;\n", ["a>b", "b>c"], 3),
        ("m.csv", "node,1,2,3\n1,0,1,0\n2,0,0,1\n3,0,0,0\n", ["1>2", "2>3"], 3),
        ("m.csv", ",0,1,2\n0,0,1,0\n1,0,0,1\n2,0,0,0\n", ["0>1", "1>2"], 3),
        ("m.txt", '"a" "b" "c"\n"a" 0 1 0\n"b" 0 0 1\n"c" 0 0 0\n', ["a>b", "b>c"], 3),
        ("m.csv", "a,b,c\n0,1,0\n0,0,1\n0,0,0\n", ["a>b", "b>c"], 3),
        ("m.txt", "0 1 0\n1 0 1\n0 1 0\n", ["0>1", "1>2"], 3),
        ("m.csv", ",w,x,y,z\nann,1,0,0,1\nbob,0,1,0,0\n", ["ann>w", "ann>z", "bob>x"], 5),
    ],
)
def test_small_files(read, pairs, name, text, expected, nodes):
    graph = read(text, name=name)
    assert (pairs(graph), graph.num_nodes) == (expected, nodes)


@pytest.mark.parametrize("store", [np.array, sparse.csc_array])
def test_mat(read, pairs, store):
    def mat(features):
        content = {
            "Network": store([[0.0, 1, 0], [1, 0, 0], [0, 0, 0]]),
            "Attributes": store(features),
            "Label": [0, 1, 0],
        }
        return read(saved(lambda stream: savemat(stream, content)), name="g.mat")

    graph = mat(np.eye(3))
    assert (list(graph.ids), pairs(graph), graph.directed) == (["0", "1", "2"], ["0>1"], False)
    assert graph.nodes.roles == {"Label": Role.LABEL}
    assert isinstance(graph.attributes, sparse.csr_array)
    assert graph.attributes.toarray().tolist() == np.eye(3).tolist()
    assert mat(np.full((3, 1), 2.0)).attributes.tolist() == [[2], [2], [2]]
    with pytest.raises(InputError, match="infinite"):
        mat(np.full((3, 2), np.inf))
    with pytest.raises(InputError, match="one row for each of the 3 nodes"):
        mat(np.eye(2))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_xml_entities_are_not_expanded(read, encoding):
    text = '<!DOCTYPE g [<!ENTITY a "aaaa">]><graphml><graph><node id="&a;"/></graph></graphml>'
    with pytest.raises(InputError, match="XML entities"):
        read(text.encode(encoding))


@pytest.mark.parametrize(
    "text",
    [
        "%%MatrixMarket matrix coordinate pattern general\n3000000000 3000000000 1\n1 2\n",
        "%%MatrixMarket matrix coordinate pattern general\n9 9 3000000000\n1 2\n",
        "%%MatrixMarket matrix array real general\n100000 100000\n1\n",
        "*Vertices 3000000000\n",
    ],
)
def test_declared_sizes_are_refused(read, text):
    with pytest.raises(InputError, match="more than the limit"):
        read(text)


EDGES = b"from,to\na,b\nb,c\n"


def test_archives_may_hold_notes_beside_the_data(read, pairs):
    def zipped(stream):
        with zipfile.ZipFile(stream, "w") as archive:
            archive.writestr("data/README.txt", "About the data")
            archive.writestr("data/edges.csv.gz", gzip.compress(EDGES))

    def tarred(stream):
        with tarfile.open(fileobj=stream, mode="w:bz2") as archive:
            for name in ("x/meta.x", "x/out.x", "x/README.x"):
                member = tarfile.TarInfo(name)
                member.size = len(EDGES)
                archive.addfile(member, io.BytesIO(EDGES))

    for write in (zipped, tarred):
        assert pairs(read(saved(write))) == ["a>b", "b>c"]


def test_an_adjacency_list_needs_no_suffix(pairs):
    graph = read_graph(io.StringIO("1 2 3 4\n2 3\n3 4 5\n4\n"))
    assert pairs(graph) == ["1>2", "1>3", "1>4", "2>3", "3>4", "3>5"]


def test_mat_with_other_names(read, pairs):
    features = np.arange(1.0, 7).reshape(3, 2)
    graph = read(saved(lambda stream: savemat(stream, {"M": np.eye(3, k=1), "fea": features.T})))
    assert pairs(graph) == ["0>1", "1>2"]
    np.testing.assert_array_equal(graph.attributes, features)


def test_sheets_of_one_layout_are_joined_unless_they_are_copies(read, pairs):
    def workbook(february):
        def write(stream):
            with pd.ExcelWriter(stream, engine="openpyxl") as book:
                pd.DataFrame({"id": range(9), "age": 30}).to_excel(book, sheet_name="People", index=False)
                for name, rows in {"Jan": [["a", "b"], ["b", "c"]], "Feb": february}.items():
                    pd.DataFrame(rows, columns=["payer", "payee"]).to_excel(
                        book, sheet_name=name, index=False
                    )

        return saved(write)

    assert pairs(read(workbook([["c", "d"]]))) == ["a>b", "b>c", "c>d"]
    assert pairs(read(workbook([["c", "d"]]), sheet="Feb")) == ["c>d"]
    assert pairs(read(workbook([["a", "b"]]))) == ["a>b", "b>c"]
