"""Rows, patterns and findings on the Export and Evaluate pages, without a browser."""

import io
from dataclasses import replace

import pandas as pd
import pytest
from sklearn.metrics import average_precision_score

from arc_core.cases import Cut, Files, Settings, Verdict, Workspace
from arc_core.cases.findings import Findings
from arc_core.cases.samples import EVENT_SAMPLES, SAMPLES
from arc_core.errors import InputError
from arc_core.inspection.comparison import compare_detectors
from arc_ui import workspaces
from arc_ui.cut import as_shown
from arc_ui.downloads.route import Order, fulfil
from arc_ui.downloads.takes import FINDING, pattern_key, takes

BANK = SAMPLES["bank"]
TRUTH = pd.read_csv(BANK.row_labels, index_col="row")["label"]


@pytest.fixture
def bank():
    return workspaces.hold(Workspace.of_sample(BANK))


def order(snapshot, file, take="all", **typed):
    screen = {
        "cut": as_shown(snapshot.settings.cut),
        "row_cut": as_shown(snapshot.settings.row_cut, rows=True),
    }
    contents = takes(snapshot, take)[take].contents
    return Order(
        file,
        snapshot.case.id,
        snapshot.fingerprint,
        snapshot.kind,
        take=take,
        contents=contents,
        neighbours=False,
        **screen | typed,
    )


def table(order):
    return pd.read_csv(io.BytesIO(fulfil(order)[1]), encoding="utf-8-sig")


def choose(app, label, option):
    next(each for each in app.button_group if each.label == label).set_value(option).run()
    assert not app.exception and not app.error


def test_rows_have_their_own_cut_and_verdicts(bank, visit):
    ranked = bank.findings().result.flagged_rows(top=8).index.tolist()
    bank.case.update(row_cut=Cut(top=8), cut=Cut(top=3))
    bank.case.record({}, rows={ranked[0]: Verdict.DISMISSED})
    bank.case.annotate([], "asked the branch", rows=[ranked[1]])
    choose(app := visit("export", case=bank.case.id), "List", "Rows")
    flagged = table(order(bank.findings(), "flagged-rows.csv"))
    assert flagged["row"].tolist() == app.dataframe[0].value["row"].tolist() == ranked[1:]
    assert flagged["note"].dropna().tolist() == ["asked the branch"]
    assert flagged["amount"].tolist() == pd.read_csv(BANK.edges, index_col=0)["amount"][ranked[1:]].tolist()
    assert len(table(order(bank.findings(), "flagged-nodes.csv"))) == 3
    everything = table(order(bank.findings(), "all-rows.csv", row_cut=["A number", "Number of rows", "4"]))
    assert (len(everything), everything["row"][everything["reasons"].notna()].tolist()) == (
        len(TRUTH),
        ranked[1:4],
    )
    choose(app, "Flag rows by", "A score")
    assert bank.case.settings.row_cut.above is not None and bank.case.settings.cut == Cut(top=3)
    assert app.dataframe[0].value["row"].tolist() == ranked[1:]


def test_take_offers_a_pattern_and_a_finding(bank, visit):
    snapshot = bank.findings()
    first, second = snapshot.result.patterns[:2]
    choose(app := visit("export", case=bank.case.id), "List", "Patterns")
    assert app.dataframe[0].value["text"].tolist() == table(order(snapshot, "patterns.csv"))["text"].tolist()
    assert set(table(order(snapshot, "flagged-rows.csv", pattern_key(second)))["row"]) == set(second.rows)
    assert table(order(snapshot, "patterns.csv", pattern_key(second)))["pattern"].tolist() == [2]

    finding = Findings(bank).from_pattern(first)
    drawn = order(bank.findings(), "flagged-nodes.csv", FINDING + finding.id)
    assert table(drawn)["node"].tolist() == first.nodes
    Findings(bank).remove(finding.id, first.nodes[:1])
    with pytest.raises(InputError, match="has been changed or deleted"):
        fulfil(drawn)


@pytest.mark.parametrize("source", ["sample", "file", "file with plain ids", "column"])
def test_evaluate_measures_the_unmarked_rows(visit, tmp_path, source):
    edges = pd.read_csv(BANK.edges)
    edges.assign(is_fraud=TRUTH[edges["transaction_id"]].to_numpy()).to_csv(
        tmp_path / "edges.csv", index=False
    )
    TRUTH.rename_axis("id").sample(frac=1, random_state=0).to_csv(tmp_path / "labels.csv")
    files = {
        "file": Files((BANK.edges,), labels=BANK.row_labels),
        "file with plain ids": Files((BANK.edges,), labels=tmp_path / "labels.csv"),
        "column": Files((tmp_path / "edges.csv",)),
    }
    workspace = workspaces.hold(
        Workspace.create(Settings(), files[source]) if source in files else Workspace.of_sample(BANK)
    )
    wrong, right = TRUTH.index[TRUTH == 0][:3], TRUTH.index[TRUTH == 1][:2]
    workspace.case.record(
        {}, rows=dict.fromkeys(wrong, Verdict.ANOMALOUS) | dict.fromkeys(right, Verdict.DISMISSED)
    )
    workspace.case.update(row_cut=Cut(top=150))
    choose(app := visit("evaluate", case=workspace.case.id), "Measure against", "Your labels on rows")
    truth, result = TRUTH.drop([*wrong, *right]), workspace.findings().result
    flags = truth[truth.index.isin(result.flagged_rows(top=150).index)]
    expected = (
        average_precision_score(truth, result.row_scores[truth.index]),
        flags.mean(),
        flags.sum() / truth.sum(),
    )
    assert [metric.value for metric in app.metric[1:]] == [f"{100 * each:.1f}%" for each in expected]
    assert any(f"Measured on {len(truth):,} labelled rows" in caption.value for caption in app.caption)


def test_labels_on_numbered_nodes_are_not_taken_for_those_of_numbered_rows(tmp_path):
    edges = pd.DataFrame(
        {
            "id": range(600),
            "payer": [row % 60 for row in range(600)],
            "payee": [row * row % 59 for row in range(600)],
        }
    )
    edges.to_csv(tmp_path / "edges.csv", index=False)
    pd.DataFrame({"id": range(70), "label": [node % 9 == 0 for node in range(70)]}).to_csv(
        tmp_path / "labels.csv", index=False
    )
    snapshot = Workspace.create(
        Settings(), Files((tmp_path / "edges.csv",), labels=tmp_path / "labels.csv")
    ).findings()
    assert (len(snapshot.labels), snapshot.dataset.row_label_sources(snapshot.settings)) == (60, {})


@pytest.mark.parametrize("sample", EVENT_SAMPLES)
def test_the_analysis_pages_tell_of_rows_over_time(visit, sample):
    for page in ("features", "attention"):
        app = visit(page, sample=sample)
        text = " ".join(
            [*(each.value for each in app.caption), *(each.proto.spec for each in app.get("plotly_chart"))]
        )
        assert not app.error
        assert "rows over time" in text.lower() and "episodes" not in text.lower()
    app = visit("evaluate", sample=sample)
    assert not app.error and float(app.metric[0].value.removesuffix("%")) > 50


def test_planted_anomalies_are_not_cut_at_the_level_of_schemes():
    snapshot = Workspace.of_sample(SAMPLES["logons"]).findings()
    snapshot.case.update(lp_gad={"epochs": 5})
    found = compare_detectors(replace(snapshot, settings=snapshot.case.settings), planted=True)["ARC+"]
    assert found.flagged == found.anomalies and found.hits > 0
