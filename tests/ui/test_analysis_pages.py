"""The Features, Attention, Evaluate and Export pages, without a browser."""

import base64
import io
import json
import time

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import arc_core
from arc_core.cases import Case, Cut, Files, Settings, Verdict, Workspace
from arc_core.cases.review import next_to_review
from arc_core.cases.samples import SAMPLES
from arc_core.detectors.result import Result
from arc_core.export import Handover
from arc_core.inspection.comparison import compare_detectors
from arc_core.inspection.injection.inject import inject
from arc_core.research.synthetic.events import EVENT_FAMILIES
from arc_ui import workspaces
from arc_ui.downloads.files import FILES, write_file

PAYMENTS = SAMPLES["payments"]
LABELS = pd.read_csv(PAYMENTS.labels, index_col="node")["label"].astype(bool)
NORMAL, ANOMALOUS = LABELS.index[~LABELS][:6].tolist(), LABELS.index[LABELS][:2].tolist()


@pytest.fixture
def snapshot():
    """The payments sample with marks of both kinds, the first other flag dismissed, and a cut at 30."""
    workspace = workspaces.hold(Workspace.of_sample(PAYMENTS))
    case = workspace.case
    case.record(dict.fromkeys(NORMAL, Verdict.NORMAL) | dict.fromkeys(ANOMALOUS, Verdict.ANOMALOUS))
    case.update(cut=Cut(top=30))
    case.record({next_to_review(workspace.findings()): Verdict.DISMISSED})
    return workspace.findings()


def case_of(tmp_path, edges):
    (tmp_path / "edges.csv").write_text(f"source,target\n{edges}")
    return Workspace.create(Settings("Tiny"), Files((tmp_path / "edges.csv",))).case


def figure(app, key):
    (spec,) = [
        json.loads(chart.proto.spec)
        for chart in app.get("plotly_chart")
        if chart.proto.id.endswith(f"-{key}")
    ]
    return spec


def numbers(packed):
    values = np.frombuffer(base64.b64decode(packed["bdata"]), packed["dtype"])
    return values.reshape(json.loads(f"[{packed.get('shape', -1)}]"))


def heatmap(spec):
    x, y = (spec["layout"][axis] for axis in ("xaxis", "yaxis"))
    cells = numbers(spec["data"][0]["z"])[np.ix_(numbers(y["tickvals"]), numbers(x["tickvals"]))]
    return pd.DataFrame(cells, y["ticktext"], x["ticktext"])


def run_study(app, key):
    app.button(key=f"run {key}").click().run()
    while any(button.label == "Cancel" for button in app.button):
        time.sleep(0.1)
        app.run()
    assert not app.exception
    return app


def test_features_shows_the_real_smoothness_and_the_chosen_feature(visit, snapshot):
    app, profile = visit("features", case=snapshot.case.id), snapshot.result.profile
    np.testing.assert_allclose(
        numbers(figure(app, "smoothness")["data"][0]["y"]), profile.alignment.smoothness.cpu()
    )
    assert (
        heatmap(figure(app, "feature_values")).index[:16].tolist() == snapshot.flagged["node"].tolist()[:16]
    )
    app.selectbox(key="feature").select(3).run()
    loadings = profile.alignment.loadings[:, 2]
    assert numbers(figure(app, "makeup")["data"][0]["x"])[0] == loadings[loadings.abs().argmax()]
    assert len(figure(run_study(app, "fifths"), "accuracy_by_smoothness")["data"][0]["x"]) == 5


def test_attention_shows_the_marks_in_the_chosen_view(visit, snapshot):
    app = visit("attention", case=snapshot.case.id)
    app.segmented_control(key="view_picker").set_value("structure").run()
    shown = heatmap(figure(app, "attention"))
    assert sorted(shown.columns) == NORMAL
    np.testing.assert_allclose(
        shown, snapshot.result.attention(shown.index, "structure")[shown.columns], atol=1e-5
    )


def test_coming_back_to_a_page_recomputes_nothing(visit, snapshot, monkeypatch):
    first = [figure(visit("attention", case=snapshot.case.id), "attention")]
    listed = visit("export", case=snapshot.case.id).dataframe[0].value
    for method in ("attention", "embeddings", "reasons"):
        monkeypatch.delattr(Result, method)
    assert [figure(visit("attention", case=snapshot.case.id), "attention")] == first
    assert visit("export", case=snapshot.case.id).dataframe[0].value.equals(listed)


def test_the_metrics_agree_with_the_exported_flags_and_leave_marks_out(visit, snapshot):
    exported = visit("export", case=snapshot.case.id).dataframe[0].value["node"]
    assert len(exported) == 29
    judged = LABELS.drop(NORMAL + ANOMALOUS + snapshot.verdicts.dismissed)
    shown = {metric.label: metric.value for metric in visit("evaluate", case=snapshot.case.id).metric}
    assert shown["Precision at the cut"] == f"{judged[exported[~exported.isin(ANOMALOUS)]].mean():.1%}"
    assert shown["AUROC"] == f"{roc_auc_score(judged, snapshot.result.scores[judged.index]):.1%}"


def test_a_comparison_is_kept_and_says_when_it_is_outdated(visit, snapshot):
    run_study(visit("evaluate", case=snapshot.case.id), "detectors False")
    app = visit("evaluate", case=snapshot.case.id)
    judged = LABELS.drop(NORMAL + ANOMALOUS + snapshot.verdicts.dismissed)
    scores = arc_core.ARC().fit(snapshot.graph).score(NORMAL).scores[judged.index]
    table = app.dataframe[0].value.set_index("Detector")
    assert table.index.tolist() == ["ARC+", "ARC", "LP-GAD"]
    assert table.loc["ARC", "AUROC"] == pytest.approx(100 * roc_auc_score(judged, scores), abs=0.06)
    assert not any("have changed" in caption.value for caption in app.caption)
    snapshot.case.update(cut=Cut(top=10))
    assert any("have changed" in caption.value for caption in app.run().caption)


def test_planted_anomalies_are_judged_on_a_copy(snapshot):
    graph, planted = inject(snapshot.graph)
    scores = arc_core.ARC().fit(graph).score([node for node in NORMAL if not planted[node]]).scores
    judged = planted.drop(NORMAL + ANOMALOUS + snapshot.verdicts.dismissed)
    found = compare_detectors(snapshot, planted=True)["ARC"]
    assert found.auroc == pytest.approx(100 * roc_auc_score(judged, scores[judged.index]), abs=0.01)
    assert len(snapshot.graph.sources) == len(pd.read_csv(PAYMENTS.edges))


def test_without_labels_the_anomalies_are_named_as_planted(visit):
    case = Workspace.create(Settings("Network"), Files((SAMPLES["network"].edges,))).case
    app = run_study(visit("evaluate", case=case.id), "sizes True")
    assert "planted anomalies" in app.info[0].value
    assert not app.metric
    sizes = numbers(figure(app, "auroc_by_context_size")["data"][0]["x"])
    assert sizes.tolist() == [2, 5, 10, 20, 50, 100]


def test_the_cut_set_on_export_is_the_cut_of_the_case(visit, snapshot):
    app = visit("export", case=snapshot.case.id)
    app.number_input(key="cut_top").set_value(12).run()
    assert Case(snapshot.case.id).settings.cut == Cut(top=12)
    expected = snapshot.result.flagged(top=12)["node"].drop(snapshot.verdicts.dismissed)
    assert app.dataframe[0].value["node"].tolist() == expected.tolist()


def test_one_group_or_the_confirmed_nodes_can_be_taken_alone(visit, snapshot):
    app, group = visit("export", case=snapshot.case.id), snapshot.graph.ids[snapshot.groups[0]].tolist()
    for take, expected in [("confirmed", ANOMALOUS), (f"group of {group[-1]}", group)]:
        app.session_state[f"take downloads-{snapshot.case.id}"] = take
        assert sorted(app.run().dataframe[0].value["node"]) == sorted(expected)


def test_the_planted_test_is_of_the_chosen_kind():
    workspace = Workspace.of_sample(SAMPLES["reviews"])
    workspace.case.update(kind="product", lp_gad={"epochs": 10})
    found = compare_detectors(workspace.findings(), planted=True)["ARC"]
    assert found.nodes == (workspace.graph.kinds == "product").sum()


def test_suggestions_are_not_called_the_analysts_examples(visit):
    workspace = workspaces.hold(Workspace.of_sample(SAMPLES["reviews"]))
    workspace.case.record({"product-0001": Verdict.NORMAL})
    app = visit("attention", case=workspace.case.id)
    assert "The suggested normal examples" in [heading.value for heading in app.subheader]
    assert figure(app, "drift")["data"][0]["name"] == "Suggested examples"
    assert "ARC+, from 10 suggested typical nodes" in app.caption[0].value


def test_while_lp_gad_runs_the_ranking_is_named_and_the_downloads_wait(visit, snapshot):
    snapshot.case.update(detector="lp-gad", lp_gad={"epochs": 100_000})
    scorer = workspaces.load(snapshot.case).scorer
    scorer.train()
    try:
        explore, export = (visit(page, case=snapshot.case.id) for page in ("explore", "export"))
    finally:
        scorer.close()
    source = "ARC+, from 6 normal marks and 2 anomalous marks"
    assert any(f"Ranked by {source}." in line.value for line in explore.markdown)
    assert (len(export.dataframe), "downloads appear" in export.info[0].value) == (0, True)
    scorer.training.wait()
    assert len(export.run().dataframe) == 1
    assert f"{source} · :orange[standing in for LP-GAD" in export.caption[0].value


def test_where_nothing_is_flagged_the_top_nodes_are_offered(visit, tmp_path):
    case = case_of(tmp_path, "".join(f"n{node},n{(node + 1) % 25}\n" for node in range(25)))
    case.update(cut=Cut(top=0))
    app = visit("export", case=case.id)
    next(button for button in app.button if button.label == "Flag the top 3").click().run()
    assert len(app.dataframe[0].value) == 3


@pytest.mark.parametrize("edges", ["a,b\n", "a,b\nb,c\nc,a\n", "a,b\nb,c\nc,a\nc,d\nd,e\n"])
@pytest.mark.parametrize("marked", ["", "a", "abcde"])
def test_tiny_graphs_show_figures_or_say_why_not(visit, tmp_path, edges, marked):
    case = case_of(tmp_path, edges)
    case.record({node: Verdict.NORMAL for node in marked if node in edges})
    for page in ("features", "attention", "export"):
        app = visit(page, case=case.id)
        assert not app.error
        assert app.get("plotly_chart") or app.dataframe or app.info
    app = run_study(visit("evaluate", case=case.id), "detectors True")
    assert app.dataframe or "labels" in app.error[0].value or "labelled" in app.error[0].value


@pytest.mark.parametrize("family", ["signups", "logons"])
def test_every_page_and_file_serves_every_kind_of_node(visit, tmp_path, family):
    EVENT_FAMILIES[family](num_nodes=300, seed=1).write_csv(tmp_path / "events.csv")
    workspace = workspaces.hold(Workspace.create(Settings(cut=Cut(top=5)), Files((tmp_path / "events.csv",))))
    graph = workspace.graph
    assert len(graph.parties) > 2
    for kind in graph.kinds.categories[[0, -1]]:
        workspace.case.update(kind=kind)
        for page in ("features", "attention", "evaluate", "export"):
            app = visit(page, case=workspace.case.id)
            assert not app.error
        listed = app.dataframe[0].value["node"]
        assert graph.kinds[graph.positions(listed)].tolist() == [kind] * 5
        for file in FILES:
            write_file(
                file, workspace.findings(), Handover.of(workspace.findings()), True, stream := io.BytesIO()
            )
            if file.endswith(("nodes.csv", "edge-rows.csv", "all-rows.csv", ".html", ".graphml")):
                assert listed.iloc[0] in stream.getvalue().decode()
