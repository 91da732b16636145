import io
import json
import math
import zipfile

import pandas as pd
import pytest

from arc_core.cases import Cut, Files, Verdict, Workspace, export_case, import_case, saved_cases
from arc_core.errors import WorkbenchError


def rewritten(content, change=None, data=None):
    packed = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(packed, "w") as new:
        new.writestr("case.json", json.dumps(json.loads(old.read("case.json")) | (change or {})))
        for name in old.namelist()[1:]:
            new.writestr(name, data or old.read(name))
    return packed.getvalue()


def test_a_moved_case_is_the_same_case(workspace, upload, monkeypatch, tmp_path):
    workspace = workspace.reread(workspace.data.files, {"directed": False})
    case = workspace.case
    case.record({"007": Verdict.NORMAL, "NA": Verdict.NORMAL})
    case.record({"c": Verdict.ANOMALOUS}, reviewed=True)
    case.annotate(["c"], "Zoë's\nnote")
    case.update(cut=Cut(top=2), detector="arc")
    here, content = workspace.findings(), export_case(case)
    monkeypatch.setenv("ARC_GAD_HOME", str(tmp_path / "another computer"))

    there = Workspace.open(import_case(upload(content))).findings()
    assert (there.settings, there.dataset.data.checksums, there.graph.directed) == (
        here.settings,
        here.dataset.data.checksums,
        False,
    )
    pd.testing.assert_frame_equal(there.verdicts.log, here.verdicts.log)
    pd.testing.assert_series_equal(there.result.scores, here.result.scores)


def with_entry(content, verdict):
    tables = json.loads(zipfile.ZipFile(io.BytesIO(content)).read("case.json"))["tables"]
    return tables | {"entries": [[1, "node", "", "a", verdict, "", ""]]}


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda content: b"source,target", "not a case file"),
        (lambda content: content[:-60], "damaged"),
        (lambda content: rewritten(content, {"version": 3}), "newer"),
        (
            lambda content: rewritten(content, {"version": 1, "files": [], "options": {}, "steps": []}),
            "no edge file",
        ),
        (lambda content: rewritten(content, {"tables": with_entry(content, "guilty")}), "guilty"),
        (lambda content: rewritten(content, {"settings": {"cut": {"top": "many"}}}), "damaged"),
        (lambda content: rewritten(content, {"settings": {"name": 7}}), "damaged"),
        (lambda content: rewritten(content, {"settings": {"lp_gad": {"weights": "elsewhere"}}}), "damaged"),
        (lambda content: rewritten(content, data="source,target\nx,y"), "checksum"),
    ],
)
def test_a_spoilt_file_is_refused_and_leaves_nothing(case, upload, spoil, message):
    with pytest.raises(WorkbenchError, match=message):
        import_case(upload(spoil(export_case(case)), "march.arccase"))
    assert saved_cases() == [case]


RUN = {"normal": ["a"], "anomalous": [], "arguments": {}}


@pytest.mark.parametrize(
    "settings",
    [
        *({"cut": cut} for cut in [{"top": -1}, {"top": 2.5}, {"top": True}, {"top": 10**30}, {"share": 7}]),
        *({"cut": {"above": score}} for score in (math.nan, math.inf)),
        *(
            {"lp_gad": given}
            for given in [{"epochs": 10**9}, {"hops": 0}, {"hops": 1.5}, {"alpha": math.nan}]
        ),
        {"trained_on": {"arguments": {}}},
        {"trained_on": RUN | {"normal": 5}},
        {"trained_on": RUN | {"arguments": {"epochs": 10**9}}},
        {"flagged_before": [["a"]]},
        {"label_end": "middle"},
        {"name": "x" * 10**5},
    ],
)
def test_absurd_settings_are_refused(case, upload, settings):
    with pytest.raises(WorkbenchError, match="cannot be"):
        import_case(upload(rewritten(export_case(case), {"settings": settings})))
    assert saved_cases() == [case]


def test_settings_given_to_the_export_reach_only_the_file(case, upload):
    moved = import_case(upload(export_case(case, cut=Cut(top=3), trained_on=RUN)))
    assert (moved.settings.cut, moved.settings.trained_on, case.settings.cut) == (Cut(top=3), RUN, Cut())


def test_a_file_name_cannot_lead_out_of_the_case(workspace, upload):
    files = Files((upload("source,target\nx,y\n", "../..\\../up.csv"),))
    ((_, path),) = workspace.reread(files, {}).data.paths
    assert (path.name, path.parents[2]) == ("up.csv", workspace.case.folder)
