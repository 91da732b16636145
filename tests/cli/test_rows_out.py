"""`score` with rows and patterns."""

import csv

import pandas as pd
import pytest

import arc_core
from arc_core.cases.samples import SAMPLES
from arc_core.cli import score
from tests.cli.test_commands import run
from tests.tables import CYCLE, STRUCTURING, ids_of, payments

pytestmark = pytest.mark.slow

FILE = payments(
    *[(payer.replace("p2", "p;2"), payee.replace("p2", "p;2"), *rest) for payer, payee, *rest in CYCLE],
    *STRUCTURING,
)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    FILE.assign(currency="EUR").to_csv("edges.csv", index=False)
    return tmp_path


def test_every_row_and_pattern_is_written_as_python_gives_it(folder, capfd):
    (folder / "good.txt").write_text("X5\n")
    (folder / "bad.txt").write_text("T7\n")
    marks = "--normal-rows", "good.txt", "--anomalous-rows", "bad.txt"
    assert run("score", "edges.csv", *marks, "--rows-out", "rows.csv", "--patterns-out", "patterns.csv") == 0
    result = (
        arc_core.ARCPlus()
        .fit(arc_core.read_graph("edges.csv"))
        .score(normal_rows=["X5"], anomalous_rows=["T7"])
    )
    assert capfd.readouterr().out.startswith("node,")

    rows = pd.read_csv("rows.csv", index_col="row", parse_dates=["time"])
    assert rows["score"].to_dict() == pytest.approx(result.row_scores.to_dict())
    assert rows["rank"].tolist() == list(range(1, len(FILE) + 1))
    assert rows["reasons"].dropna().to_dict() == result.flagged_rows()["reasons"].to_dict()
    assert rows.index[rows["flagged"]].tolist() == result.flagged_rows().index.tolist()
    assert rows["verdict"].dropna().to_dict() == {"X5": "normal", "T7": "anomalous"}
    pd.testing.assert_frame_equal(
        rows.loc[FILE["id"], list(FILE)].reset_index(drop=True), FILE, check_dtype=False
    )

    patterns = pd.read_csv("patterns.csv", parse_dates=["start", "end"])
    assert patterns["text"].tolist() == [pattern.text for pattern in result.patterns]
    cycle, own = patterns.set_index("kind").loc["cycle"], FILE[FILE["id"].isin(ids_of(CYCLE))]
    assert cycle["rows"].split(";") == ids_of(CYCLE)
    assert set(next(csv.reader([cycle["nodes"]], delimiter=";"))) == set(own["payer"])
    assert cycle[["total EUR", "start", "end"]].tolist() == [
        own["amount"].sum(),
        own["time"].min(),
        own["time"].max(),
    ]
    assert rows.index[rows["pattern"] == cycle["pattern"]].sort_values().tolist() == ids_of(CYCLE)


def test_caveats_go_to_standard_error(folder, capfd):
    caveats = arc_core.ARCPlus().fit(arc_core.read_graph(SAMPLES["bank"].edges)).score().caveats
    assert run("score", SAMPLES["bank"].edges, "--patterns-out", "patterns.csv") == 0
    assert f"arc-gad: {caveats[0]}\n" in capfd.readouterr().err


def test_the_suffixes_name_the_formats(folder):
    for suffix in ("xlsx", "parquet", "jsonl"):
        assert (
            run(
                "score",
                "edges.csv",
                "-o",
                "nodes.csv",
                "--rows-out",
                "rows.parquet",
                "--patterns-out",
                f"p.{suffix}",
            )
            == 0
        )
    sheets, lists = (
        pd.read_excel("p.xlsx", sheet_name=None, engine="openpyxl"),
        pd.read_parquet("p.parquet")["rows"],
    )
    assert list(sheets) == ["Patterns", "Pattern nodes", "Pattern rows", "Record"]
    assert sheets["Pattern rows"]["row"].tolist() == lists.explode().tolist()
    assert pd.read_json("p.jsonl", lines=True)["rows"].tolist() == lists.map(list).tolist()
    assert pd.read_parquet("rows.parquet")["amount"].sum() == pytest.approx(FILE["amount"].sum())


def test_a_failure_leaves_every_file_as_it_was(folder, monkeypatch):
    def fail(*_, **__):
        raise arc_core.InputError("no room")

    monkeypatch.setattr(score, "pattern_table", fail)
    (folder / "rows.csv").write_text("earlier")
    assert (
        run("score", "edges.csv", "-o", "nodes.csv", "--rows-out", "rows.csv", "--patterns-out", "p.csv") != 0
    )
    assert sorted(path.name for path in folder.iterdir()) == ["edges.csv", "rows.csv"]
    assert (folder / "rows.csv").read_text() == "earlier"


@pytest.mark.parametrize(
    ("flags", "complaint"),
    [
        (["--rows-out", "edges.csv"], "is one of the input files"),
        (["--patterns-out", "p.html"], "names no format"),
        (["--rows-out", "a.csv", "-o", "./a.csv"], "name the same file"),
        (["--normal-rows", "ids.txt"], "has no row 'nowhere'"),
        (["--peers", "branch"], "branch"),
    ],
)
def test_mistakes_are_named(folder, capfd, flags, complaint):
    (folder / "ids.txt").write_text("nowhere\n")
    assert run("score", "edges.csv", *flags) != 0
    assert complaint in capfd.readouterr().err


def test_peers_come_from_a_column_and_names_follow_the_ids(folder):
    ids = pd.unique(FILE[["payer", "payee"]].to_numpy().ravel())
    nodes = pd.DataFrame({"account": ids, "name": [f"Holder of {each}" for each in ids]})
    nodes.assign(sector=["home" if each[0] == "p" else "trade" for each in ids]).to_csv(
        "nodes.csv", index=False
    )
    assert run("score", "edges.csv", "--nodes", "nodes.csv", "--peers", "sector", "-o", "out.csv") == 0
    table, graph = pd.read_csv("out.csv", index_col="node"), arc_core.read_graph("edges.csv", "nodes.csv")
    by_sector, by_behaviour = (
        arc_core.ARCPlus(peers=peers).fit(graph).score().scores for peers in ("sector", None)
    )
    assert table["score"].to_dict() == pytest.approx(by_sector.to_dict())
    assert not by_sector.equals(by_behaviour)
    assert table.columns[0] == "name" and "name (original)" not in table
    assert table["name"].to_dict() == dict(nodes.to_numpy())
