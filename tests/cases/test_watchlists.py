"""Lists of ids as people have them."""

import io

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from arc_core import read_graph
from arc_core.cases import Files, Settings, Verdict, Workspace, export_case, import_case
from arc_core.cases.audit import audit_log
from arc_core.cases.id_lists import read_list
from arc_core.cases.watchlists import FARTHEST, unwatch, watch
from arc_core.errors import InputError
from arc_core.export import Handover

PAYMENTS = 'payer,payee\nDE8937040044,AC17\nAC17,"Lee, Ann"\nAC18,007\n7,12\n12,AC18\n'
SIGNUPS = "account_id,email,phone,device_id\n" + "".join(
    f"U{n},user{n // 2}@gmail.com,+44 7700 900{n // 3:03},dev-{n // 4:x}a\n" for n in range(60)
)


def lists_of(workspace):
    return workspace.scorer.monitor.watchlists(workspace.case.verdicts)


@pytest.mark.parametrize(
    ("text", "matched", "absent"),
    [
        ("AC17\nAC99\n", ["AC17"], ["AC99"]),
        ("AC99\nAC17\nAC17\n", ["AC17"], ["AC99"]),
        ("account\nAC17\nAC99\n", ["AC17"], ["AC99"]),
        ("Lee, Ann\n", ["Lee, Ann"], []),
        ("007\n", ["007"], []),
        ("12.0\n", ["12"], []),
        ("IBAN\nde89 3704 0044\n", ["DE8937040044"], []),
        ("AC99,fraud\nAC17,mule\n", ["AC17"], ["AC99"]),
        ("score;added;account\n7;2024-01-02;AC98\n12;2024-03-04;AC99\n", [], ["AC98", "AC99"]),
        ("reported_by,account\nAC17,AC99\nAC18,007\n", ["007"], ["AC99"]),
        ("ref,name,wallet\nK1,Ann,AC99\nK2,Bob,AC18\n", ["AC18"], ["AC99"]),
        (",id\n7,AC99\n12,AC18\n", ["AC18"], ["AC99"]),
        ("", [], []),
    ],
)
def test_the_ids_are_found_among_the_columns(upload, text, matched, absent):
    found = read_list(upload(text), read_graph(upload(PAYMENTS)))
    assert (found.ids, found.absent) == (matched + absent, absent)
    assert str(found).startswith(f"{len(matched)} of {len(matched + absent)} id")


def test_a_workbook(upload):
    pd.DataFrame({"Why": ["a", "b"], "Account": [12, 99]}).to_excel(book := io.BytesIO(), index=False)
    assert read_list(upload(book.getvalue(), "list.xlsx"), read_graph(upload(PAYMENTS))).ids == ["12", "99"]


def test_identifiers_of_any_kind_in_other_spellings(upload):
    graph = read_graph(upload(SIGNUPS))
    expected = {"user3@gmail.com", "+44 7700 900005"}
    columns = "mail,mobile,note\nUser.3+x@GMAIL.com,,a\n,07700 900005,b\nno@one.org,07700 900777,c\n"
    mixed = "type,value\ne-mail,User.3+x@GMAIL.com\nphone,07700 900005\ne-mail,no@one.org\n"
    for text in (columns, mixed):
        found = read_list(upload(text), graph)
        assert (set(graph.ids[found.entries.index]), len(found.absent)) == (expected, 1)


def test_where_kinds_share_ids_a_column_is_about_one_kind(upload):
    graph = read_graph(upload("user,film\n1,2\n2,1\n3,1\n"), two_kinds=True)
    assert read_list(upload("film\n1\n9\n"), graph).ids == ["film:1", "film:9"]
    assert read_list(upload("1\n3\n"), graph).ids == ["user:1", "user:3"]
    assert sorted(read_list(upload("film:1\nuser:2\n"), graph).ids) == ["film:1", "user:2"]


def test_marks_on_absent_ids_wait_for_later_data_of_any_kind(upload):
    first = Workspace.create(Settings(), Files((upload("user,film\nu1,f1\nu2,f1\n"),)), {"two_kinds": True})
    first.case.record(dict.fromkeys(read_list(upload("u1\nf7\nu8\nx\n"), first.graph).ids, Verdict.ANOMALOUS))
    assert first.case.verdicts.within(first.graph).anomalous == ["u1"]
    later = first.add_data(Files((upload("user,film\nu8,f7\n", "later.csv"),)))
    assert later.case.verdicts.within(later.graph).anomalous == ["f7", "u1", "u8"]


def test_distances_agree_with_networkx(upload):
    peer = nx.gnm_random_graph(200, 190, seed=1)
    text = "source,target\n" + "".join(f"n{a},n{b}\n" for a, b in peer.edges)
    workspace = Workspace.create(Settings(), Files((upload(text),)))
    listed = np.array(peer.edges)[[0, 99], [0, 1]].tolist()
    cells = "id,why\n" + "".join(f"n{node},mule\n" for node in (*listed, 999))
    watch(workspace.case, "Police", read_list(upload(cells), workspace.graph))
    links = nx.multi_source_dijkstra_path_length(peer, listed, cutoff=FARTHEST)
    expected = [links.get(int(node[1:]), -1) for node in workspace.graph.ids]
    lists = lists_of(workspace)
    assert lists.distances["Police"].tolist() == expected and {-1, 0, FARTHEST} <= set(expected)
    assert lists.describe(expected.index(0)) == ["On Police (known bad): why mule."]
    assert lists.describe(expected.index(-1)) == []
    far = expected.index(2)
    (text,) = lists.describe(far)
    end, through = (int(word.strip(".")[1:]) for word in np.array(text.split())[[3, -1]])
    assert text.startswith("2 links from") and end in listed
    assert nx.is_path(peer, [int(workspace.graph.ids[far][1:]), through, end])


@pytest.mark.slow
def test_a_list_is_matched_again_with_later_data_and_is_exported(workspace, upload):
    watch(workspace.case, "Staff", read_list(upload("id\nz\n"), workspace.graph), good=True)
    assert str(lists_of(workspace).lists["Staff"]).startswith("0 of 1")
    later = workspace.add_data(Files((upload("source,target\nz,a\n", "later.csv"),)))
    copy = Workspace.open(import_case(upload(export_case(later.case))))
    table = Handover.of(copy.findings()).nodes(everyone=True).set_index("node")
    assert table.loc[["z", "a", "d"], "links to Staff (known good)"].tolist() == [0, 1, 3]
    unwatch(copy.case, "Staff")
    assert not copy.findings().watchlists
    copy.case.undo()
    assert list(copy.findings().watchlists.lists) == ["Staff"]


def test_an_empty_list_is_refused(workspace, upload):
    with pytest.raises(InputError, match="no entries"):
        watch(workspace.case, "Empty", read_list(upload("account\n"), workspace.graph))


def test_the_audit_log_says_who_did_what_on_which_data(workspace, upload, monkeypatch):
    monkeypatch.setenv("ARC_GAD_AUTHOR", "day shift")
    later = Workspace.open(workspace.case).reread(Files((upload("source,target\nz,a\n", "may.csv"),)), {})
    step = workspace.case.record({"a": Verdict.NORMAL}, reason="ticket 7")
    later.case.undo()
    log = audit_log(later.case).iloc[1:]
    assert log[["author", "action", "id", "files"]].to_numpy().tolist() == [
        ["day shift", "replace", "", "may.csv"],
        ["day shift", "verdict", "a", "edges.csv"],
        ["day shift", "undo", "a", "may.csv"],
    ]
    assert (log["reason"].iloc[1], log["reverts"].iloc[2]) == ("ticket 7", step)
    assert log["SHA-256"].iloc[2] == later.data.checksums[0][1]
