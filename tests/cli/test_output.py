import os
import stat
from functools import partial

import networkx as nx
import pandas as pd
import pytest

from arc_core.cases.samples import SAMPLES
from arc_core.cli.output import save_table
from tests.cli.test_commands import run

TABLE = pd.DataFrame({"node": ["Zoë", "b"], "score": [1.5, 0.25]})
SCORE = ["score", SAMPLES["network"].edges, "--method", "arc", "--top", 5]


@pytest.mark.parametrize(
    ("name", "read"),
    [
        ("out", pd.read_csv),
        ("out.CSV", pd.read_csv),
        ("out.csv.gz", pd.read_csv),
        ("out.tsv", pd.read_table),
        ("out.xlsx", partial(pd.read_excel, engine="openpyxl")),
        ("out.parquet", pd.read_parquet),
        ("out.json", pd.read_json),
        ("out.jsonl", partial(pd.read_json, lines=True)),
    ],
)
def test_the_suffix_names_the_format(tmp_path, name, read):
    save_table(tmp_path / name, TABLE)
    pd.testing.assert_frame_equal(read(tmp_path / name), TABLE)
    assert [path.name for path in tmp_path.iterdir()] == [name]


def test_score_writes_a_workbook_a_report_or_a_subgraph(tmp_path):
    for suffix in ("xlsx", "html", "graphml"):
        assert run(*SCORE, "-o", tmp_path / f"out.{suffix}") == 0
    nodes, record = pd.read_excel(tmp_path / "out.xlsx", sheet_name=None, engine="openpyxl").values()
    flagged = nodes.query("flagged")["node"].tolist()
    assert (len(flagged), set(nodes["detector"])) == (5, {"ARC"})
    assert dict(record.to_numpy())["Cut"] == "top 5"
    assert list(nx.read_graphml(tmp_path / "out.graphml")) == flagged
    assert all(f"<bdi>{node}</bdi>" in (tmp_path / "out.html").read_text("utf-8") for node in flagged)


@pytest.mark.parametrize(("failure", "status"), [(OSError("No space left"), 2), (KeyboardInterrupt(), 130)])
def test_a_failure_in_mid_write_leaves_the_old_file(tmp_path, monkeypatch, failure, status):
    def fail(table, stream, **_):
        stream.write(b"node,sc")
        raise failure

    monkeypatch.setattr("arc_core.cli.output.write_csv", fail)
    (tmp_path / "out.csv").write_text("old")
    assert run(*SCORE, "-o", tmp_path / "out.csv") == status
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"out.csv": "old"}


@pytest.mark.parametrize(
    ("name", "message"), [("out.xls", ".xlsx"), ("absent/out.csv", "folder that exists")]
)
def test_a_bad_output_is_refused_before_any_work(tmp_path, capsys, name, message):
    assert run("score", "absent.csv", "-o", tmp_path / name) == 2
    assert message in capsys.readouterr().err


@pytest.mark.skipif(os.name != "posix", reason="needs modes and links")
def test_a_replaced_file_keeps_its_mode_and_its_links(tmp_path):
    real, link = tmp_path / "real.csv", tmp_path / "link.csv"
    real.touch(0o600)
    link.symlink_to(real)
    save_table(link, TABLE)
    assert (link.is_symlink(), stat.S_IMODE(real.stat().st_mode), len(pd.read_csv(real))) == (True, 0o600, 2)


def test_a_confirmed_node_of_another_kind_is_flagged(tmp_path):
    (tmp_path / "odd.txt").write_text("product-0001\n")
    flags = ["--kind", "reviewer", "--top", 3, "--anomalous", tmp_path / "odd.txt", "--method", "arc"]
    assert run("score", SAMPLES["reviews"].edges, *flags, "-o", tmp_path / "out.csv") == 0
    flagged = pd.read_csv(tmp_path / "out.csv").query("flagged")
    assert flagged["kind"].value_counts().to_dict() == {"reviewer": 3, "product": 1}
