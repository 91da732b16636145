import pandas as pd

import arc_core
from arc_core.export import Handover

FLAGGED = {"=1+1", "<img src=x>", "-5"}


def test_all_nodes_come_most_anomalous_first_with_reasons_for_the_flags_only(handover, result):
    table = handover.nodes(everyone=True).set_index("node")
    assert table["score"].to_dict() == result.scores.to_dict()
    assert table["score"].is_monotonic_decreasing
    assert table["rank"].tolist() == list(range(1, 11))
    assert set(table.index[table["flagged"]]) == FLAGGED
    assert table["reasons"][table["flagged"]].to_dict() == result.reasons(sorted(FLAGGED)).to_dict()
    assert set(table["reasons"][~table["flagged"]]) == {""}
    assert table.loc["NA", ["verdict", "note"]].tolist() == ["dismissed", "payroll"]
    assert table.loc["Zoë", ["verdict", "note"]].tolist() == ["", ""]


def test_flagged_nodes_are_those_rows_of_the_full_table(handover):
    everyone = handover.nodes(everyone=True)
    pd.testing.assert_frame_equal(handover.nodes(), everyone[everyone["flagged"]].reset_index(drop=True))


def test_linked_flags_share_a_group_number(handover):
    groups = handover.nodes(everyone=True).set_index("node")["group"]
    assert groups.dropna().to_dict() == {"=1+1": 1, "<img src=x>": 1, "-5": 1}


def test_original_columns_survive_a_clash_of_names(handover):
    row = handover.nodes().set_index("node").loc["=1+1"]
    assert row[["score (original) (original)", "score (original)"]].tolist() == [1.5, 5]


def test_edge_rows_are_those_that_touch_a_flag(handover):
    edges = handover.edges()
    assert edges["source (original)"].tolist() == [-3, -4, -5, -6, -7, -11]
    assert edges.iloc[0, :4].tolist() == ["1234567890123456789", "-5", False, True]


def test_without_verdicts_the_marks_are_the_verdicts(result):
    table = Handover(result, result.flagged(top=3)).nodes(everyone=True)
    expected = dict.fromkeys(FLAGGED, "anomalous") | {"007": "normal", "7": "normal"}
    assert {node: verdict for node, verdict in table[["node", "verdict"]].to_numpy() if verdict} == expected


def test_the_record_tells_suggestions_from_marks(result):
    unmarked = arc_core.ARC().adopt(result.profile).score()
    record = dict(Handover(unmarked, unmarked.flagged()).record())
    assert record["Marked normal"] == "none"
    assert record["Suggested as normal, not confirmed"] == ", ".join(unmarked.context)
