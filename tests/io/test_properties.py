import csv
import gzip
import io

from hypothesis import given, settings
from hypothesis import strategies as st

from arc_core.errors import InputError
from arc_core.graph import Schema

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=100)
ids = st.one_of(
    st.integers(0, 20).map(str),
    st.integers(10**18, 10**19).map(str),
    st.sampled_from(
        ["007", "NA", "null", "1e5", "Lee, Ann", 'the "boss"', "O'Neil", "a;b", "Zoë", "北京", "#7"]
    ),
    st.from_regex(r"[A-Z][a-z]{2,5}[0-9]{1,3}", fullmatch=True),
)
rows = st.lists(st.tuples(ids, ids, st.integers(1, 10**7)), min_size=1, max_size=30)


@seeded
@given(
    rows,
    st.permutations(range(3)),
    st.sampled_from(",;\t|"),
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.sampled_from(".,"),
    st.sampled_from([[], [["Payments in March"], []]]),
    st.sampled_from([bytes, gzip.compress]),
)
def test_any_export_reads_back(
    read, pairs, rows, order, separator, ending, encoding, quoting, mark, title, pack
):
    written = [("sender", "receiver", "amount")] + [
        (a, b, f"{cents // 100}{mark}{cents % 100:02}") for a, b, cents in rows
    ]
    writer = csv.writer(text := io.StringIO(), delimiter=separator, lineterminator=ending, quoting=quoting)
    writer.writerows(title + [[row[i] for i in order] for row in written])
    graph = read(pack(text.getvalue().encode(encoding)), directed=True, exact_ids=True)
    assert pairs(graph) == [f"{a}>{b}" for a, b, _ in rows]
    assert graph.rows.frame["amount"].tolist() == [cents / 100 for *_, cents in rows]
    assert graph.num_edges == len({frozenset(row[:2]) for row in rows if row[0] != row[1]})


@seeded
@given(
    st.lists(st.tuples(st.integers(0, 30), st.integers(0, 30)), min_size=1, max_size=40),
    st.sampled_from(", \t"),
    st.randoms(),
)
def test_the_order_of_bare_rows_does_not_matter(read, pairs, rows, separator, random):
    graphs = [
        read("\n".join(f"{a}{separator}{b}" for a, b in version), directed=True, skip_rows=0)
        for version in (rows, random.sample(rows, len(rows)))
    ]
    assert graphs[0].ids.equals(graphs[1].ids)
    assert sorted(pairs(graphs[1])) == sorted(f"{a}>{b}" for a, b in rows)


PIECES = [
    *',,,;\t |\n\n\n\r"#%{}\0é',
    *["from", "to", "id", "date", "label", "a", "b", "0", "1", "2", "1.5", "-3", "inf", "NA", "Total", "²"],
    *["01/02/2024", "31/31/2024", "2024-01-31", "10:30", "*Vertices 2\n", "*Edges\n", "graph [", "<graphml>"],
]
junk = st.lists(st.sampled_from(PIECES), max_size=40).map("".join)


@settings(seeded, max_examples=300)
@given(st.sampled_from(["", "from,to,date\n"]), junk, st.none() | junk)
def test_junk_gives_a_sound_graph_or_an_input_error(read, start, edges, nodes):
    try:
        graph = read(start + edges, nodes or None)
    except InputError:
        return
    assert graph.ids.is_unique and "" not in graph.ids
    assert len(graph.rows.frame) == len(graph.sources) == len(graph.row_ids) > 0
    assert len(graph.nodes.frame) == graph.num_nodes > max(graph.sources.max(), graph.targets.max())
    again = read(start + edges, nodes or None, schema=Schema.from_json(graph.schema.to_json()))
    assert again.ids.equals(graph.ids) and again.rows.frame.equals(graph.rows.frame)
