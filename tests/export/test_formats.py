"""Each export, read back by another library."""

import csv
import io
from datetime import datetime
from html.parser import HTMLParser

import networkx as nx
import numpy as np
import openpyxl
import pandas as pd
import pytest

from arc_core import InputError
from arc_core.export import EXCEL_ROWS, Handover, write_csv, write_excel, write_graphml, write_report

KEPT = [
    "007",
    "NA",
    "1234567890123456789",
    "-5",
    "+4412345",
    "-1.5e3",
    "-",
    "@ada_l",
    "a=1",
    "'tis",
    'a,"b"\nc',
]
FORMULAS = [
    "=1+1",
    "+1+1",
    "-1+1",
    "-A1",
    "@SUM(A1)",
    "-cmd|' /c calc'!A0",
    "\t=1",
    "\r=1",
    " =1",
    "＝1",
    "-5\n=1",
]


def written(write, content, **options):
    stream = io.BytesIO()
    write(content, stream, **options)
    stream.seek(0)
    return stream


def csv_rows(table):
    return list(csv.reader(io.TextIOWrapper(written(write_csv, table), "utf-8", newline="")))


def excel_rows(table):
    return list(openpyxl.load_workbook(written(write_excel, {"Nodes": table}))["Nodes"].rows)


@pytest.mark.parametrize("dtype", [object, "string", "category"])
def test_csv_changes_only_text_that_could_run(dtype):
    rows = csv_rows(pd.DataFrame({"=name": pd.Series(KEPT + FORMULAS, dtype=dtype)}))
    assert [text for (text,) in rows] == ["'=name", *KEPT, *(f"'{text}" for text in FORMULAS)]


def test_csv_keeps_ids_distinct_that_differ_by_an_apostrophe():
    assert csv_rows(pd.DataFrame({"node": ["=1", "'=1"]}))[1:] == [["'=1"], ["''=1"]]


def test_csv_writes_numbers_dates_and_gaps_plainly():
    table = pd.DataFrame(
        {
            "amount": [-0.1, np.nan],
            "big": [2**62 + 1, -3],
            "when": pd.to_datetime(["2025-01-02 03:04:05", None]),
            "exact": pd.to_datetime(["2025-01-02 03:04:05.25", None]).as_unit("ms"),
            "text": ["Zoë", None],
        }
    )
    assert csv_rows(table)[1:] == [
        ["-0.1", "4611686018427387905", "2025-01-02 03:04:05", "2025-01-02 03:04:05.250", "Zoë"],
        ["", "-3", "", "", ""],
    ]


def test_csv_scores_read_back_exactly(handover, result):
    rows = csv_rows(handover.nodes(everyone=True))[1:]
    assert {node.removeprefix("'"): float(score) for node, score, *_ in rows} == result.scores.to_dict()


def test_excel_holds_any_text_as_a_text_cell():
    texts = [text for text in [*KEPT, *FORMULAS, "#N/A", "TRUE"] if "\r" not in text]
    cells = [cell for (cell,) in excel_rows(pd.DataFrame({"=name": texts}))]
    assert [(cell.value, cell.data_type) for cell in cells] == [(text, "s") for text in ["=name", *texts]]


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (-4.5, -4.5),
        (True, True),
        (np.nan, None),
        (pd.NaT, None),
        (pd.Timestamp("2025-01-02 03:04:05"), datetime(2025, 1, 2, 3, 4, 5)),
        (pd.Timestamp("1850-01-02"), "1850-01-02 00:00:00"),
        (2**62 + 1, "4611686018427387905"),
        (np.inf, "inf"),
        ("a\x00b\x1b", "a␀b␛"),
        pytest.param("x" * 40_000, "x" * 32_766 + "…", id="long"),
    ],
)
def test_excel_keeps_each_value_or_spells_it_out(value, expected):
    cell = excel_rows(pd.DataFrame({"value": [value], "other": 1}))[1][0]
    assert (cell.value, type(cell.value)) == (expected, type(expected))


def test_excel_refuses_more_rows_than_a_sheet_holds():
    with pytest.raises(InputError, match=r"1,048,576 rows.*CSV"):
        excel_rows(pd.DataFrame({"score": np.zeros(EXCEL_ROWS + 1)}))


def test_graphml_holds_the_flags_and_the_rows_among_them(handover, result):
    graph = nx.read_graphml(written(write_graphml, handover))
    assert set(graph) == {"=1+1", "<img src=x>", "-5"}
    assert set(graph.edges) == {("=1+1", "<img src=x>"), ("=1+1", "-5")}
    assert graph.edges["=1+1", "-5"]["when"] == "2025-01-12 08:30:00"
    node = graph.nodes["<img src=x>"]
    assert (node["label"], node["label (original)"], node["note"]) == ("<img src=x>", "<b>x</b>", "=2+2")
    assert (node["score"], node["flagged"]) == (result.scores["<img src=x>"], True)


def test_graphml_with_neighbours_holds_every_row_behind_the_flags(handover):
    graph = nx.read_graphml(written(write_graphml, handover, neighbours=True))
    unflagged = {node for node, flagged in graph.nodes(data="flagged") if not flagged}
    assert unflagged == {"1234567890123456789", "+4412345", 'a,"b"\nc'}
    assert graph.number_of_edges() == 6


class Page(HTMLParser):
    def __init__(self, handover):
        super().__init__()
        self.tags, self.attributes, self.texts = set(), set(), []
        self.feed(written(write_report, handover).read().decode())

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes.update(name for name, _ in attributes)

    def handle_data(self, text):
        self.texts.append(text.strip())


def test_the_report_shows_text_literally_and_loads_nothing(handover):
    page = Page(handover)
    assert {"<img src=x>", "<script>alert(1)</script>", "<i>Case</i>", "payroll"} <= set(page.texts)
    assert not page.tags & {"img", "script", "i", "link"}
    assert not page.attributes & {"src", "href"}


def test_the_report_records_how_the_flags_were_made(handover, result):
    assert {
        f"edges.csv, SHA-256 {'ab' * 32}",
        f"SHA-256 {result.profile.network.checksum}",
        "ARC, seed 0",
        "top 3",
        "007, 7",
        "=1+1, <img src=x>, -5",
        "2026-03-04 05:06 UTC",
        *(reason.text for reason in result.explain("=1+1").reasons[:1]),
    } <= set(Page(handover).texts)


def test_every_format_can_hold_no_flags(result):
    empty = Handover(result, result.flagged(top=3).iloc[:0])
    assert [row[:3] for row in csv_rows(empty.nodes())] == [["node", "score", "rank"]]
    assert len(excel_rows(empty.edges())) == 1
    assert len(nx.read_graphml(written(write_graphml, empty))) == 0
    assert "No node is flagged at this cut." in Page(empty).texts
