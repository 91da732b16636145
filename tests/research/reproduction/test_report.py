import re

import numpy as np
import pandas as pd
import pytest
from scipy.io import savemat

from arc_core.cli import main
from arc_core.research.evaluation.measure import evaluate
from arc_core.research.reproduction import published
from arc_core.research.reproduction.experiments import Experiments, find_graphs
from arc_core.research.reproduction.report import beside, paragraphs
from tests.graphs import random_graph


def save(path, anomalies=25):
    graph, odd = random_graph(150), np.arange(150) < anomalies
    path.parent.mkdir(exist_ok=True)
    savemat(path, {"Network": graph.adjacency, "Attributes": graph.attributes + odd[:, None], "Label": odd})
    return path


def test_graphs_are_found_in_any_letter_case_and_the_first_folder_wins(tmp_path):
    acm, cora = save(tmp_path / "a" / "acm.MAT"), save(tmp_path / "b" / "CORA.mat")
    save(tmp_path / "b" / "ACM.mat"), save(tmp_path / "b" / "other.mat")
    assert find_graphs([tmp_path / "a", tmp_path / "b"]) == {"Cora": cora, "ACM": acm}


def test_published_figures_stand_above_measured_ones():
    measured = pd.DataFrame({"variant": "w/o A", "graph": ["Weibo", "Weibo", "Cora"], "auprc": [10, 20, 5]})
    assert beside(measured, "auprc", published.ARC["auprc"]).to_dict("index") == {
        "w/o A, published": {"Weibo": "67.36", "Cora": "-"},
        "w/o A": {"Weibo": "15.0 ± 5.0", "Cora": "5.0 ± 0.0"},
    }


def test_a_folder_like_the_authors_gives_the_figures_of_evaluate(tmp_path):
    acm, _ = save(tmp_path / "ACM.mat"), save(tmp_path / "YelpChi.mat")
    done = Experiments(find_graphs([tmp_path]), seeds=[3]).run()
    found = done.figures.set_index(["experiment", "variant"])["auroc"].to_dict()
    for method, marks, keys in [
        ("arc", "10+0", [("arc", "ARC"), ("ablation", "ARC"), ("context", 10)]),
        ("lp-gad", "80+20", [("lp-gad", "LP-GAD")]),
    ]:
        expected = evaluate(acm, [method], [marks], [3])["value"][0]
        assert [found[key] for key in keys] == pytest.approx([expected] * len(keys))
    assert len({found["ablation", variant] for variant in published.ARC["auroc"]}) == 4

    notes, sizes, *_ = paragraphs(done)
    assert "measured: Cora, CiteSeer, BlogCatalog, Facebook, Weibo, Reddit, Amazon, Flickr, PubMed." in notes
    assert "fitted on YelpChi." in notes
    assert re.search(r"anomalies +25 \(1217\) +25 \(597\)", sizes)


def test_the_command_prints_only_the_tables_that_its_graphs_belong_to(tmp_path, capsys):
    save(tmp_path / "Facebook.mat")
    assert main(["reproduce", str(tmp_path)]) == 0
    printed = capsys.readouterr().out
    assert re.search(r"ARC, published +67\.56", printed)
    assert "fitted on generated graphs" in printed and "LP-GAD" not in printed


@pytest.mark.parametrize(
    ("name", "message"), [("mine.mat", "named as in the papers"), ("pubmed.mat", "pubmed.mat is too small")]
)
def test_unsuitable_graphs_are_refused(name, message, tmp_path, capsys):
    save(tmp_path / name, anomalies=5)
    assert main(["reproduce", str(tmp_path)]) == 2
    assert message in capsys.readouterr().err
