"""The file's own cells, and graphs with further parties and blank ends."""

import io
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import arc_core
from arc_core.export import Handover, write_csv, write_graphml
from arc_core.export.cells import own_cells
from arc_core.graph import NOBODY, Graph, Relation, Role, Table
from arc_core.graph.table import Written
from tests.export.test_formats import Page, excel_rows, written

NOON = pd.Timestamp("2025-02-01 12:00")


@pytest.mark.parametrize(
    ("cell", "read_as", "typed"),
    [
        ("10.50", 10.5, True),
        ("-1,234.50", -1234.5, True),
        ("1.234,5", 1234.5, True),
        ("2025-02-01T12:00:00", NOON, True),
        ("01/02/2025 12:00", NOON, True),
        ("007", 7, False),
        ("+441234", 441234, False),
        ("1.6 M", 1.6e6, False),
        ("-20", 20, False),
        ("yes", 1, False),
        ("12345678901234567", 12345678901234567.0, False),
        ("2025-02-01T14:00:00+02:00", NOON, False),
        ("2025-02-01 12:00:00Z", NOON, False),
        ("2025-02-01 12:00 CET", NOON, False),
        ("2025-02-01", NOON, False),
        ("1738411200", NOON, False),
    ],
)
def test_a_cell_is_typed_only_where_that_loses_nothing(cell, read_as, typed):
    table = Table(
        pd.DataFrame({"x": [read_as] * 2}), {"x": Role.NUMBER}, Written((pa.table({"x": [cell, None]}),))
    )
    first, gap = own_cells(table, np.arange(2), as_written=False)["x"]
    assert (first, pd.isna(gap)) == (read_as if typed else cell, True)
    assert own_cells(table, np.arange(2), as_written=True)["x"][0] == cell


@pytest.fixture(scope="module")
def logons():
    """Users 0 to 3 go from host to host. One row lacks its destination. Only the first user is flagged."""
    ids = pd.Index([*(f"u{number}" for number in range(4)), *(f"h{number}" for number in range(4))])
    parties = {"from": [4, 5, 6, 7, 4], "to": [5, NOBODY, 7, 4, 6], "user": [0, 0, 1, 2, 3]}
    times = [f"2025-02-0{day}T14:00:00+02:00" for day in range(1, 6)]
    rows = pd.DataFrame({"id": [f"T{row}" for row in range(5)], "at": pd.date_range(NOON, periods=5)})
    cells = pa.table({"id": rows["id"], "at": times, "fee": ["-1,50"] * 5})
    graph = Graph(
        ids,
        {party: np.array(nodes, np.int32) for party, nodes in parties.items()},
        (Relation("from", "to"), Relation("user", "from")),
        nodes=Table(pd.DataFrame({"name": ["Zoë", *[None] * 7]}), {"name": Role.PERSONAL}),
        rows=Table(rows, {"id": Role.IDENTIFIER, "at": Role.DATE}, Written((cells,))),
        kinds=pd.Categorical(["user"] * 4 + ["host"] * 4, ["host", "user"]),
        name_column="name",
        row_id_column="id",
    )
    result = arc_core.ARC().fit(graph).score(anomalous=["u0"])
    return Handover(result, result.flagged(top=1, kind="user"))


def test_rows_carry_every_party_their_id_and_their_cells(logons):
    assert written(write_csv, logons.edges(as_written=True)).read().decode().replace(
        '"', ""
    ).splitlines() == [
        "source,target,user node,source flagged,target flagged,user node flagged,row,detector,id,at,fee",
        "h0,h1,u0,false,false,true,T0,ARC,T0,2025-02-01T14:00:00+02:00,-1,50",
        "h1,,u0,false,,true,T1,ARC,T1,2025-02-02T14:00:00+02:00,-1,50",
    ]


def test_graphml_links_every_relation_and_names_are_shown(logons):
    graph = nx.read_graphml(written(write_graphml, logons, neighbours=True))
    assert list(graph.edges(data="row")) == [("u0", "h0", "T0"), ("u0", "h1", "T1")]
    assert dict(graph.nodes(data="label")) == {"u0": "Zoë (u0)", "h0": "h0", "h1": "h1"}
    assert "Zoë" in Page(logons).texts


def test_graphml_has_no_key_that_gephi_misreads_and_lower_case_booleans(handover):
    root = ElementTree.parse(written(write_graphml, handover, neighbours=True)).getroot()
    keys = {key.get("id"): key for key in root.findall("{*}key")}
    assert "d3" not in keys
    assert keys["label"].get("attr.name") == "label"
    data = root.findall(".//{*}data")
    assert {each.text for each in data if keys[each.get("key")].get("attr.type") == "boolean"} == {
        "true",
        "false",
    }


def test_only_a_csv_for_excel_starts_with_a_byte_order_mark(handover):
    plain, marked = (
        written(write_csv, handover.nodes(everyone=True), bom=bom).read() for bom in (False, True)
    )
    assert plain.startswith(b"node,")
    assert marked == b"\xef\xbb\xbf" + plain


def test_rows_come_back_as_the_file_has_them():
    rows = [
        f"T{row},a{row % 7},a{row * row % 5 + 7},{row + 1}.50,2025-03-{row + 1:02}T00:30:00+02:00,00{row},Zoë"
        for row in range(20)
    ]
    file = io.StringIO("\n".join(["tx_id,payer,payee,amount,booked_at,branch,clerk", *rows]))
    result = arc_core.ARC().fit(arc_core.read_graph(file)).score()
    handover = Handover(result, result.flagged(share=1))
    text = pd.read_csv(written(write_csv, handover.edges(as_written=True)), dtype=str)
    assert list(map(",".join, text.loc[:, "tx_id":].to_numpy())) == rows
    assert text["row"].equals(text["tx_id"])
    header, first, *_ = ([cell.value for cell in row] for row in excel_rows(handover.edges()))
    assert first[header.index("source flagged")] is True
    assert first[header.index("amount") :] == [1.5, "2025-03-01T00:30:00+02:00", "000", "Zoë"]
