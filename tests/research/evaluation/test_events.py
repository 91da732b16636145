import json
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import average_precision_score, roc_auc_score

from arc_core import InputError
from arc_core.cli import main
from arc_core.research.evaluation import events
from arc_core.research.synthetic.events import EVENT_FAMILIES

BASELINE = "amount-and-rarity"


@pytest.fixture
def folder(tmp_path):
    """Two tables without ids, in which every seventh row has no label."""
    for seed, name in enumerate(["north", "south"]):
        table = EVENT_FAMILIES["bank"](200, seed, resolution="day", outside="none", currencies=1, rounds=2)
        truth = pd.DataFrame({"label": table.row_labels.to_numpy(int)}).rename_axis("row")
        (tmp_path / name).mkdir()
        table.frame().drop(columns="transaction_id").to_csv(tmp_path / name / "events.csv.gz", index=False)
        truth[truth.index % 7 > 0].to_csv(tmp_path / name / "truth.csv.gz")
    return tmp_path


def baseline_by_hand(path):
    rows, truth = (pd.read_csv(path / f"{stem}.csv.gz") for stem in ("events", "truth"))
    repeats = rows.groupby(["payer", "payee"])["amount"].transform("count")
    scores = ((-repeats).rank(pct=True) + rows["amount"].rank(pct=True))[truth["row"]]
    return 100 * roc_auc_score(truth["label"], scores), 100 * average_precision_score(truth["label"], scores)


def test_the_command_prints_each_table_and_their_mean(folder, capsys):
    assert main(["evaluate", str(folder), "--method", BASELINE, "-o", str(folder / "out.csv")]) == 0
    lines = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    north, south = baseline_by_hand(folder / "north"), baseline_by_hand(folder / "south")
    figures = pd.read_csv(folder / "out.csv")
    assert figures.query("setting == 'no-marks'")["value"].tolist() == pytest.approx(
        [*north, *south], abs=0.01
    )
    assert figures.groupby("setting")["draw"].nunique().to_dict() == {"no-marks": 1, "10+5": 5, "80+20": 5}
    for mean in np.mean([north, south], axis=0):
        assert any(line.startswith("mean of all graphs") and f"{mean:.1f} ± 0.0" in line for line in lines)


def test_a_detector_gets_row_marks_of_each_class_and_is_judged_on_the_others(folder, monkeypatch):
    _, labels = events.read_event_table(folder / "north")
    budgets = []

    def score(normal_rows, anomalous_rows):
        """Right about every row but the marked ones."""
        assert not labels[normal_rows].any() and labels[anomalous_rows].all()
        budgets.append((len(normal_rows), len(anomalous_rows)))
        return SimpleNamespace(row_scores=labels != labels.index.isin(normal_rows + anomalous_rows))

    detector = SimpleNamespace(fit=lambda graph: detector, score=score)
    monkeypatch.setattr(events, "make_detector", lambda method: detector)
    assert set(events.evaluate_events(folder / "north", ["arc+"])["value"]) == {100}
    assert budgets == [(0, 0), *[(10, 5)] * 5, *[(80, 20)] * 5]


def test_readings_reach_the_reader(folder, capsys):
    (readings := folder / "readings.json").write_text(json.dumps({"south": {"source": "no such column"}}))
    assert main(["evaluate", str(folder), "--method", BASELINE, "--readings", str(readings)]) != 0
    assert "no such column" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("readings", "flags", "message"),
    [
        ("[1]", [], "is not JSON like"),
        ('{"north": {"sauce": "payer"}}', [], "sauce"),
        ('{"west": {}}', [], "names no subfolder"),
        ('{"north": {}}', ["--marks", "review"], "Nothing could be"),
    ],
)
def test_the_command_says_what_is_wrong(folder, capsys, readings, flags, message):
    (path := folder / "readings.json").write_text(readings)
    assert main(["evaluate", str(folder), "--method", BASELINE, "--readings", str(path), *flags]) != 0
    assert message in capsys.readouterr().err


@pytest.mark.parametrize(
    ("truth", "message"),
    [
        ("row,fraud\n0,1", "no column 'label'"),
        ("row,label\n0,yes", "the label 'yes'"),
        ("row,label\n999999,1", "no row '999999'"),
    ],
)
def test_a_bad_truth_is_refused(folder, truth, message):
    (folder / "north" / "truth.csv").write_text(truth)
    with pytest.raises(InputError, match=message):
        events.read_event_table(folder / "north")


def test_the_output_never_replaces_the_data(folder, capsys):
    before = (truth := folder / "north" / "truth.csv.gz").read_bytes()
    assert main(["evaluate", str(folder), "--method", BASELINE, "-o", str(truth)]) != 0
    assert "one of the input files" in capsys.readouterr().err and truth.read_bytes() == before
