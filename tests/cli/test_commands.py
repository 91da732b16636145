import io
import subprocess
import sys

import pandas as pd
import pytest

import arc_core
from arc_core.cases.samples import SAMPLES
from arc_core.cli import main
from arc_core.inspection.trials import draw_marks, scorer, trials
from arc_core.io import read_labelled

PAYMENTS = SAMPLES["payments"]


def run(*arguments):
    return main([str(argument) for argument in arguments])


def test_score_writes_what_python_gives(tmp_path):
    (tmp_path / "normal.txt").write_text("acct-0001\nacct-0002\n\nacct-0003\n")
    (tmp_path / "odd.txt").write_text("acct-0009\n")
    marks = ["--normal", tmp_path / "normal.txt", "--anomalous", tmp_path / "odd.txt"]
    assert (
        run(
            "score",
            PAYMENTS.edges,
            "--nodes",
            PAYMENTS.nodes,
            *marks,
            "--top",
            12,
            "-o",
            tmp_path / "out.csv",
        )
        == 0
    )

    graph = arc_core.read_graph(PAYMENTS.edges, PAYMENTS.nodes)
    result = arc_core.ARCPlus().fit(graph).score(["acct-0001", "acct-0002", "acct-0003"], ["acct-0009"])
    written = pd.read_csv(tmp_path / "out.csv", index_col="node")
    assert written["score"].to_dict() == pytest.approx(result.scores.to_dict())
    assert written["rank"].tolist() == list(range(1, 901))
    assert written.index[written["flagged"]].tolist() == result.flagged(top=12).index.tolist()


def test_the_module_writes_only_the_table_to_standard_output(tmp_path):
    (tmp_path / "edges.csv").write_text("from,to\n007,7\n7,NA\nNA,1234567890123456789\n")
    command = [sys.executable, "-m", "arc_core", "score", tmp_path / "edges.csv", "--method", "arc"]
    done = subprocess.run(command, capture_output=True, check=True)
    table = pd.read_csv(io.BytesIO(done.stdout), dtype=str, keep_default_na=False)
    assert sorted(table["node"]) == ["007", "1234567890123456789", "7", "NA"]
    assert b"suggested" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["score", "absent.csv"], "absent.csv"),
        (["score", PAYMENTS.edges, "--normal", "ids.txt"], "'nobody'"),
        (["score", PAYMENTS.edges, "--source", "nothing"], "nothing"),
        (["score", PAYMENTS.edges, "--top", "-1"], "cannot be -1"),
        (["score", PAYMENTS.edges, "--device", "tpu"], "no device 'tpu'"),
        (["score", PAYMENTS.edges, "--weights", "."], "missing"),
        (["score", PAYMENTS.edges, "--normal", "ids.txt", "-o", "ids.txt"], "one of the input files"),
        (["evaluate", "."], "no labelled graph"),
        (["pretrain", "absent"], "no labelled graph"),
    ],
)
def test_a_mistake_is_one_message_and_status_2(arguments, message, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "ids.txt").write_text("nobody\n")
    assert run(*arguments) == 2
    output = capsys.readouterr()
    assert output.out == ""
    assert output.err.count("\n") == 1
    assert message in output.err
    assert [path.name for path in tmp_path.iterdir()] == ["ids.txt"]


def test_evaluate_prints_the_protocols_figures(capsys):
    assert run("evaluate", PAYMENTS.edges.parents[1], "--method", "arc", "--marks", "10+0", "--draws", 3) == 0
    graph, labels = read_labelled(PAYMENTS.edges.parent)
    found = trials(
        scorer(arc_core.ARC().fit(graph)), labels, [draw_marks(labels, 10, 0, seed) for seed in range(3)]
    )
    lines = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    for metric in found:
        assert f"payments {found[metric].mean():.1f} ± {found[metric].std(ddof=0):.1f}" in lines
