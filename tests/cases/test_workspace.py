import hashlib

import pandas as pd
import pytest

import arc_core
from arc_core.cases import (
    Case,
    Cut,
    Files,
    Settings,
    Verdict,
    Workspace,
    export_case,
    import_case,
    saved_cases,
)
from arc_core.cases.dossier import comparison, edge_rows
from arc_core.cases.filters import Filter
from arc_core.cases.review import next_to_review
from arc_core.cases.samples import SAMPLES
from arc_core.errors import DeviceError, InputError

PAYMENTS = SAMPLES["payments"]
KNOWN = ["acct-0003", "acct-0010", "acct-0400"]


@pytest.fixture
def payments():
    workspace = Workspace.of_sample(PAYMENTS)
    workspace.case.record(dict.fromkeys(KNOWN, Verdict.NORMAL))
    workspace.case.update(cut=Cut(top=10))
    return workspace


@pytest.mark.parametrize(("method", "detector"), [("arc+", "ARCPlus"), ("arc", "ARC")])
def test_findings_are_those_of_the_python_interface(payments, method, detector):
    payments.findings()
    payments.case.update(detector=method)
    graph = arc_core.read_graph(PAYMENTS.edges, PAYMENTS.nodes)
    expected = getattr(arc_core, detector)().fit(graph).score(normal=KNOWN).flagged(top=10)
    pd.testing.assert_frame_equal(payments.findings().flagged, expected)
    assert payments.findings().cut_score == expected["score"].iloc[-1]
    assert payments.data.checksums[0] == (
        "edges.csv",
        hashlib.sha256(PAYMENTS.edges.read_bytes()).hexdigest(),
    )


def test_dismissing_takes_a_node_off_the_list_and_scores_nothing_again(payments):
    before = payments.findings()
    assert payments.findings() is before
    first, second, third, *rest = before.flagged["node"]
    Case(payments.case.id).record({first: Verdict.DISMISSED})  # from another tab
    after = payments.findings()
    assert after.result is before.result
    assert after.flagged["node"].tolist() == [second, third, *rest]
    assert (next_to_review(after), next_to_review(after, [second])) == (second, third)


def test_a_sample_opens_clean_without_piling_up():
    first = Workspace.of_sample(PAYMENTS).case
    assert Workspace.of_sample(PAYMENTS).case == first
    first.record({"acct-0001": Verdict.NORMAL})
    assert Workspace.of_sample(PAYMENTS).case.verdicts.normal == []
    assert (len(saved_cases()), first.verdicts.normal) == (2, ["acct-0001"])


def test_new_data_keeps_marks_by_id_and_shows_new_flags(workspace, upload):
    workspace.case.record({"a": Verdict.NORMAL, "b": Verdict.NORMAL, "NA": Verdict.NORMAL})
    workspace.case.update(cut=Cut(share=1.0))
    newer = workspace.replace_data(Files((upload("source,target\nz,b\nb,a\na,c\nc,z\n", "april.csv"),)))
    snapshot = newer.findings()
    assert (snapshot.verdicts.normal, snapshot.alerts.nodes("new")) == (["a", "b"], ["z"])
    assert newer.case.verdicts.normal == ["NA", "a", "b"]  # kept, should the node come back
    assert [path.name for path in newer.case.folder.rglob("*.csv")] == ["april.csv"]


def test_columns_take_the_analysts_names(upload):
    rows = "".join(f"n{row % 9},n{row * row % 7},{row**3 % 50}.5,2025-01-{row + 1:02}\n" for row in range(28))
    plain = Workspace.create(Settings(), Files((upload(rows),)))
    named = plain.reread(plain.data.files, {"edge_names": {"column 3": "rating", "column 4": "day"}})
    assert (list(named.graph.rows.frame), named.graph.time_column) == (["rating", "day"], "day")
    result = Workspace.open(import_case(upload(export_case(named.case)))).findings().result
    reasons = " ".join(result.reasons(result.graph.ids, limit=5))
    assert "rating" in reasons
    assert "column" not in reasons
    with pytest.raises(InputError, match="Two columns would be called 'column 4'"):
        named.reread(named.data.files, {"edge_names": {"column 3": "column 4"}})


def test_only_the_chosen_kind_is_flagged():
    workspace = Workspace.of_sample(SAMPLES["reviews"])
    for kind, expected in [(None, "reviewer"), ("product", "product")]:
        workspace.case.update(kind=kind, cut=Cut(top=5))
        snapshot = workspace.findings()
        nodes = [*snapshot.flagged["node"], next_to_review(snapshot), *snapshot.suggestions]
        assert {node.split("-")[0] for node in nodes} == {expected}


def test_an_absent_gpu_loses_nothing(payments):
    scores = payments.findings().result.scores
    payments.case.update(device="cuda:99")
    with pytest.raises(DeviceError):
        payments.findings()
    payments.case.update(device="auto")
    pd.testing.assert_series_equal(payments.findings().result.scores, scores)


def test_lp_gad_is_outdated_by_marks_and_repeated_on_reopening(payments):
    case = payments.case
    case.update(detector="lp-gad", lp_gad={"epochs": 20})
    assert payments.findings().basis.method == "arc+"
    payments.scorer.train()
    payments.scorer.training.result()
    trained = payments.findings()
    assert (trained.basis.method, trained.basis.outdated, case.verdicts.anomalous) == ("lp-gad", False, [])
    assert trained.candidates == list(trained.result.provisional) != []

    top = trained.flagged["node"].iloc[0]
    case.record({top: Verdict.NORMAL})
    assert payments.findings().basis.outdated
    assert top not in payments.findings().flagged.index

    reopened = Workspace.open(case)
    reopened.findings()
    reopened.scorer.training.result()
    assert reopened.findings().basis.outdated
    pd.testing.assert_series_equal(reopened.findings().result.scores, trained.result.scores)


def test_filters_agree_with_the_node_table(payments):
    payments.case.record({"acct-0001": Verdict.DISMISSED})
    snapshot, table = payments.findings(), pd.read_csv(PAYMENTS.nodes, index_col=0).drop("acct-0001")
    scores = snapshot.result.scores

    def listed(*status, **rule):
        return set(snapshot.graph.ids[Filter(*status, **rule).apply(snapshot)])

    assert listed(column="region", among=("east",)) == set(table.index[table["region"] == "east"])
    assert listed(column="region", containing="EAS") == set(table.index[table["region"] == "east"])
    assert listed(column="balance", between=(100, 900)) == set(table.query("100 <= balance <= 900").index)
    assert listed(scores=(scores.max(), None)) == {scores.idxmax()}
    assert listed("Not reviewed") == set(table.index) - set(KNOWN)
    assert (listed("Dismissed"), listed("Marked normal")) == ({"acct-0001"}, set(KNOWN))


def test_the_dossier_holds_the_files_own_values(upload):
    edges = upload(
        "source,target,amount,time\na,b,5,2025-03-01\nc,a,7,2025-01-01\nb,c,9,2025-02-01\nd,c,2,2025-02-02\n"
    )
    nodes = upload("id,age,team\na,30,red\nb,40,blue\nc,70,blue\nd,22,red\n", "nodes.csv")
    workspace = Workspace.create(Settings(), Files((edges,), nodes))
    workspace.case.record({"d": Verdict.NORMAL})
    values = comparison(workspace.findings(), "a").set_index("Feature")
    assert values.loc[["age", "team"]].to_numpy().tolist() == [["30", "55", "22"], ["red", "blue", "red"]]
    ends, columns = edge_rows(workspace.graph, "a")
    assert (ends.to_numpy().tolist(), columns["amount"].tolist()) == ([["from", "c"], ["to", "b"]], [7, 5])
