"""A Schema repeats a reading without guessing, also for files that are added later."""

import hashlib
import json
from dataclasses import replace

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arc_core.errors import InputError
from arc_core.graph import Role, Schema
from arc_core.graph.schema import Column, Notation
from arc_core.io import Unclear, alternatives, read_graph
from tests.io.generated import blocks, written

MARCH = (
    ""
    ""
    ""
    ""
    ""
    ""
    ""
    ""
    ""
    ""
    ""
    ""
    ""
    ""
    "payer;payee;booked;amount;zip\na;b;13/03/2026;1,50;1011\nb;c;14/03/2026;2,25;1012\nc;a;02/03/2026;3,00;1011\n"
)
NODES = "id,size\na,1\nb,2\nc,4\n"
FORMAT_1 = {"parties": [], "exact_ids": True, "skip_blank": True, "direction": "", "row_id": ""}
EXPORTS = blocks("exports.txt")


def stored(graph):
    return Schema.from_json(graph.schema.to_json())


def forbid_guessing(monkeypatch):
    def refuse(*_, **__):
        raise AssertionError("guessed")

    monkeypatch.setattr("arc_core.io.infer.sample.text_rows", refuse)  # every guess about meaning starts here
    for name in ("delimited._sniff", "header._start", "header._is_header", "margins._count_foot"):
        monkeypatch.setattr(f"arc_core.io.sources.{name}", refuse)
    monkeypatch.setattr("chardet.detect", refuse)


@pytest.mark.parametrize("name", [*EXPORTS][::4])
def test_a_stored_schema_gives_the_same_graph_without_a_guess(read, monkeypatch, name):
    text, _ = written(EXPORTS[name].split("\n", 2)[2], 60)
    first = read(text)
    forbid_guessing(monkeypatch)
    again = read(text, name="renamed.csv", schema=stored(first))
    assert again.schema == first.schema
    assert again.ids.equals(first.ids) and again.row_ids.equals(first.row_ids)
    assert again.rows.frame.equals(first.rows.frame) and again.nodes.frame.equals(first.nodes.frame)
    assert (again.reading.options, again.reading.warnings) == (first.reading.options, first.reading.warnings)


def test_a_schema_is_obeyed_where_a_guess_would_differ(read, pairs):
    schema = read(MARCH).schema
    (key, layout), relation = *schema.layouts.items(), schema.relations[0]
    odd = replace(
        schema,
        relations=(relation._make(relation[::-1]),),
        columns=schema.columns | {"zip": Column(Role.NUMBER, Role.NUMBER)},
        layouts={key: replace(layout, notations=layout.notations | {"booked": Notation.MONTH_FIRST})},
    )
    graph = read(MARCH, schema=odd)
    assert pairs(graph) == ["b>a", "c>b", "a>c"]
    assert graph.rows.frame["zip"].sum() == 3034
    assert graph.rows.frame["booked"][2] == pd.Timestamp("2026-02-03")


@pytest.mark.parametrize(
    "april",
    [
        "payer;payee;booked;amount;zip\nc;d;01/04/2026;1.200,5;7\nd;a;02/04/2026;4;8\n",
        'April\n\nZIP,Amount,Payee,Payer,Booked\n7,"1,200.5",d,c,2026-04-01\n8,4,a,d,2026-04-02\nTotal,1204.5,,,\n',
        "c\td\t1 Apr 2026\t1200.5\t7\nd\ta\t2 Apr 2026\t4\t8\n".encode("utf-16"),
        '[{"payee": "d", "payer": "c", "booked": 1775001600, "amount": 1200.5, "zip": 7},'
        '{"payee": "a", "payer": "d", "booked": 1775088000, "amount": 4, "zip": 8}]',
    ],
)
def test_an_added_file_has_its_own_layout_and_the_stored_meaning(upload, pairs, monkeypatch, april):
    march = read_graph(upload(MARCH), upload(NODES), edge_roles={"zip": "number"})
    both = read_graph([upload(MARCH), upload(april)], upload(NODES), schema=stored(march))
    forbid_guessing(monkeypatch)
    for graph in (both, read_graph([upload(MARCH), upload(april)], upload(NODES), schema=stored(both))):
        assert pairs(graph) == ["a>b", "b>c", "c>a", "c>d", "d>a"]
        assert graph.rows.frame["amount"].tolist() == [1.5, 2.25, 3, 1200.5, 4]
        assert graph.rows.frame["booked"].dt.strftime("%m-%d").tolist()[2:] == ["03-02", "04-01", "04-02"]
        assert graph.rows.frame["zip"].tolist()[3:] == [7, 8]
        assert graph.row_ids[:3].equals(march.row_ids)


def test_dates_that_would_scatter_over_the_year_are_asked_about(upload):
    april = "payer,payee,booked,amount,zip\nc,d,04/01/2026,1,7\nd,a,04/09/2026,4,8\n"
    schema = read_graph(upload(MARCH)).schema
    with pytest.raises(Unclear) as asked:
        read_graph([upload(MARCH), upload(april, "april.csv")], schema=schema)
    assert asked.value.preview.name == "april.csv"
    answer = next(way for way in asked.value.alternatives if way.sentence == "04/01/2026 is 1 April 2026")
    graph = read_graph([upload(MARCH), upload(april)], schema=schema, **answer.overrides)
    assert graph.rows.frame["booked"].dt.month.tolist() == [3, 3, 3, 4, 4]


def test_an_override_changes_only_its_part(read, pairs):
    schema = read(MARCH, NODES, edge_roles={"zip": "number"}, date_from="2026-03-10").schema
    swapped = read(MARCH, NODES, schema=schema, source="payee")
    assert (pairs(swapped), swapped.rows.roles["zip"]) == (["b>a", "c>b"], Role.NUMBER)
    assert read(MARCH, NODES, schema=schema, date_from="").num_rows == 3
    ignoring = read(MARCH, NODES, schema=schema, edge_roles={"amount": "ignored"})
    assert (ignoring.amount_column, ignoring.rows.roles["zip"], ignoring.num_rows) == (None, Role.NUMBER, 2)
    assert (
        read(MARCH, NODES, schema=ignoring.schema, edge_roles={"amount": "number"}).amount_column == "amount"
    )
    assert read(MARCH, NODES, schema=schema, node_roles={"size": "category"}).schema.columns == schema.columns
    assert not read(MARCH, NODES, schema=schema, directed=False).directed
    assert read(MARCH, schema=schema).nodes.roles == {}


def test_a_corrected_layout_is_read_anew(read, pairs):
    text = "wolf,sheep\nfox,hen\nowl,vole\n"
    graph = read(text, schema=read(text).schema, header=True)
    assert (pairs(graph), graph.reading.warnings) == (["fox>hen", "owl>vole"], ())
    text = "from;to;x\na;b;1.500\nb;c;20\n"
    graph = read(text, schema=read(text).schema, decimal=".")
    assert (graph.rows.frame["x"].tolist(), graph.reading.warnings) == ([1.5, 20], ())


def test_a_column_is_used_once_an_added_file_makes_it_vary(upload):
    first, second = (
        "from,to,date,fee,note\na,b,2026-01-01,1,\n",
        "from,to,date,fee,note\nb,c,2026-01-02,2,7\n",
    )
    graph = read_graph(upload(first))
    assert (set(graph.rows.roles.values()), graph.time_column) == ({Role.CONSTANT}, None)
    graph = read_graph([upload(first), upload(second)], schema=graph.schema)
    assert graph.rows.roles == {"date": Role.DATE, "fee": Role.NUMBER, "note": Role.NUMBER}
    assert graph.time_column == "date"


def test_a_file_without_the_parties_is_refused_by_name(upload):
    schema = read_graph(upload(MARCH)).schema
    with pytest.raises(InputError, match=r"other\.csv has no column 'payer'"):
        read_graph([upload(MARCH), upload("user,item\nx,y\n", "other.csv")], schema=schema)


def test_every_guess_has_a_reason_and_a_confidence(read):
    choices = {choice.question: choice for choice in read(MARCH, amount="amount").reading.choices}
    assert (choices["parties"].answer, choices["time"].answer) == ("payer to payee", "booked")
    assert choices["amount"].confidence == 1
    assert all(
        0.5 < each.confidence < 1 and each.reason for name, each in choices.items() if "amount" not in name
    )


def test_the_earlier_model_is_a_set_of_overrides(read, upload):
    text = "user,src,dst\n" + "".join(f"u{i % 9},0xAB{i % 3}0000000,0xab{i % 4}0000000\n" for i in range(40))
    text += "u1,unknown,0xab00000000\nu2,lonely,\n"
    assert read(text).num_nodes == 9 + 4 + 1
    graph = read(text, **FORMAT_1)
    assert (graph.num_nodes, graph.kinds, graph.rows.roles) == (3 + 4 + 1, None, {"user": Role.CATEGORY})
    ways = [
        (way.overrides["source"], way.overrides["target"]) for way in alternatives(upload(text), **FORMAT_1)
    ]
    assert (ways[0], len(ways)) == (("src", "dst"), 3)


def test_ids_as_written_refuse_no_file_and_trim_no_list(read, upload, pairs):
    assert pairs(read("from,to\na@x,\"['b@x', 'c@x']\"\n", **FORMAT_1)) == ["a@x>['b@x'", "a@x>'c@x']"]
    stray = "".join(f"part-{i}.csv,{i}abcdefabcdef\n" for i in range(6))
    assert read_graph([upload("from,to\na,b\n"), upload(stray)], **FORMAT_1).num_rows == 7


def test_confirming_a_doubtful_guess_ends_its_warning(read):
    text = "alpha,beta,amount,zzz\n" + "".join(f"n{i % 9},n{i % 7},{i}.5,{int(i == 3)}\n" for i in range(40))
    graph = read(text)
    assert len(read(text, schema=stored(graph)).reading.warnings) == 2
    assert read(text, schema=graph.schema, source="alpha", edge_roles={"zzz": "label"}).reading.warnings == ()


JUNK = st.sampled_from([None, True, -1, 10**12, "", "x", "amount", "number", [], {}, ["x"], {"x": "y"}, 0.5])


def places(value, path=()):
    yield path
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield from places(value[key], (*path, key))


@settings(derandomize=True, database=None, deadline=None, max_examples=120)
@given(st.data())
def test_a_damaged_schema_is_refused_or_harmless(read, data):
    root = inner = json.loads(SCHEMAS.setdefault("march", None) or read(MARCH, NODES).schema.to_json())
    SCHEMAS["march"] = json.dumps(root)
    *path, last = data.draw(
        st.sampled_from([place for place in places(root) if place and place[0] != "choices"])
    )
    for key in path:
        inner = inner[key]
    inner[last] = data.draw(JUNK)
    try:
        graph = read(MARCH, NODES, schema=Schema.from_json(json.dumps(root)))
    except InputError:
        return
    assert graph.ids.is_unique and len(graph.row_ids) == graph.num_rows


SCHEMAS = {}


@pytest.mark.parametrize("text", ["", "[]", "{}", '{"parties": 3}', "[" * 5000])
def test_what_is_no_schema_is_refused(text):
    with pytest.raises(InputError, match="damaged"):
        Schema.from_json(text)


def test_the_recipe_of_row_ids_never_changes(read):
    expected = hashlib.md5(b"amount=1,50\nbooked=13/03/2026\npayee=b\npayer=a\nzip=1011").hexdigest()[:16]
    assert read(MARCH).row_ids[0] == expected
    twice = read("from,to,n\na,b,\na,b,\n").row_ids
    assert twice.tolist() == [(digest := hashlib.md5(b"from=a\nto=b").hexdigest()[:16]), f"{digest}-2"]


def test_row_ids_survive_reordering_and_corrections(read):
    ids, (header, *rows) = read(MARCH).row_ids, MARCH.splitlines()
    assert read("\n".join([header, *rows[::-1]])).row_ids[::-1].equals(ids)
    assert read("\n".join(";".join(row.split(";")[::-1]) for row in [header, *rows])).row_ids.equals(ids)
    assert read(MARCH, edge_roles={"amount": "text", "zip": "number"}, source="payee").row_ids.equals(ids)
    assert read(MARCH, date_to="2026-03-13").row_ids.equals(ids[[0, 2]])


def test_cells_are_as_written(read):
    text = (
        "when;from;amount;to\n2026-03-01T10:00:00+02:00;007;1.234,50;b\n2026-03-02T10:00:00Z;unknown;;007\n"
    )
    graph = read(text, "size,id\n01,b\n")
    assert graph.rows.cells([1, 0, 1]).fillna("-").to_dict("tight")["data"] == [
        ["2026-03-02T10:00:00Z", "unknown", "-", "007"],
        ["2026-03-01T10:00:00+02:00", "007", "1.234,50", "b"],
        ["2026-03-02T10:00:00Z", "unknown", "-", "007"],
    ]
    nodes = graph.nodes.cells(graph.positions(["007", "b"]))
    assert nodes.fillna("-").to_dict("list") == {"size": ["-", "01"], "id": ["-", "b"]}
    assert list(graph.rows.cells([]).columns) == ["when", "from", "amount", "to"]
