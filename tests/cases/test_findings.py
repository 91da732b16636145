import io

import pandas as pd
import pytest

from arc_core.cases import Cut, Files, Settings, Verdict, Workspace, export_case, import_case
from arc_core.cases.findings import Findings, findings_of
from arc_core.cases.samples import SAMPLES
from arc_core.cases.storage import OutdatedError
from arc_core.errors import InputError
from tests.tables import CYCLE, ids_of, payments

PAYMENTS = """tx_id,payer,payee,time,amount
T1,victim,mule,2025-01-02 10:00,900.5
T2,mule,boss,2025-01-02 11:00,880.25
T3,boss,exit,2025-01-03 09:00,870
T4,mule,shop,2025-01-04 12:00,4.2
T5,other,shop,2025-01-05 12:00,7.1
T6,victim,shop,2025-01-06 12:00,9.9
"""


@pytest.fixture
def workspace(upload):
    return Workspace.create(Settings("Small"), Files((upload(PAYMENTS),)), {"row_id": "tx_id"})


@pytest.fixture
def findings(workspace):
    return Findings(workspace)


def roles(finding, workspace):
    contents = finding.within(workspace.graph)
    return dict(zip(contents.nodes, contents.roles, strict=True))


def test_rows_bring_their_parties_whose_roles_follow_the_rows_until_one_is_given(findings, workspace):
    made = findings.create(rows=["T1", "T2"], origin="trace")
    assert (made.name, made.rows) == ("Trace 1", ("T1", "T2"))
    assert roles(made, workspace) == {"victim": "source", "mule": "intermediary", "boss": "destination"}
    findings.add(made.id, {"mule": " money mule "}, ["T3", "T2"])
    assert findings[made.id].rows == ("T1", "T2", "T3")
    assert roles(findings[made.id], workspace) == {
        "victim": "source",
        "mule": "money mule",
        "boss": "intermediary",
        "exit": "destination",
    }
    assert findings.create(origin="trace").name == "Trace 2"


def test_a_member_leaves_with_its_rows(findings, workspace):
    made = findings.create("Chain", rows=["T1", "T2", "T3", "T4"])
    findings.remove(made.id, ["shop"], ["T3"])
    assert findings[made.id].rows == ("T1", "T2")
    assert list(roles(findings[made.id], workspace)) == ["victim", "mule", "boss", "exit"]


def test_a_group_gets_the_rows_that_tie_it_together(findings):
    assert findings.from_group(["mule", "boss", "exit"]).rows == ("T2", "T3")
    assert findings.from_group(["other", "victim"]).rows == ("T5", "T6")


def test_merging_loses_nothing_and_is_undone_in_one_step(findings, workspace):
    one = findings.create("One", {"mule": "mule"}, ["T1"])
    two = findings.create("Two", {"mule": "runner", "boss": "organiser"}, ["T1", "T2"])
    findings.narrate(one.id, "First.")
    findings.narrate(two.id, "Second.")
    before = findings.all()
    findings.merge(one.id, two.id)
    (merged,) = findings.all().values()
    assert (merged.id, merged.name, merged.rows) == (one.id, "One", ("T1", "T2"))
    assert merged.narrative == "First.\n\nSecond."
    assert roles(merged, workspace) == {"mule": "mule", "victim": "source", "boss": "organiser"}
    workspace.case.undo()
    assert [(each.members, each.rows, each.narrative) for each in findings.all().values()] == [
        (each.members, each.rows, each.narrative) for each in before.values()
    ]


def test_every_change_is_in_the_audit_log_and_in_the_case_file(findings, workspace):
    made, other = findings.create("One", rows=["T1"]), findings.from_node("shop")
    findings.rename(made.id, " Mule chain ")
    findings.delete(other.id)
    actions = [step.action for step in workspace.case.verdicts.steps]
    assert actions[-4:] == ["new finding", "new finding", "renaming", "deletion"]
    assert [step.reason for step in workspace.case.verdicts.steps[-4:]] == [
        "One: members added victim, mule; rows added T1.",
        "Node 1: members added shop.",
        "Mule chain: was One.",
        "Node 1 is gone.",
    ]
    assert workspace.case.verdicts.table.empty
    copy = Workspace.open(import_case(io.BytesIO(export_case(workspace.case))))
    assert Findings(copy).all() == findings.all()
    assert [each.name for each in Findings(copy).all().values()] == ["Mule chain"]


def test_it_stays_whatever_the_cut_the_marks_and_later_data_do(findings, workspace, upload):
    made = findings.create("Chain", rows=["T1", "T2", "T3"])
    workspace.case.update(cut=Cut(top=1))
    workspace.case.record({"mule": Verdict.NORMAL})
    assert findings_of(workspace.findings()) == {made.id: made}
    without_exit = PAYMENTS.replace("T3,boss,exit", "T7,boss,new")
    later = workspace.replace_data(Files((upload(without_exit),)))
    contents = Findings(later)[made.id].within(later.graph)
    assert (contents.nodes, contents.absent_members, contents.absent_rows) == (
        ["victim", "mule", "boss"],
        1,
        1,
    )
    Findings(later).add(made.id, ["new"])
    assert Findings(later)[made.id].members[:4] == made.members
    with pytest.raises(OutdatedError, match="data had just changed"):
        findings.remove(made.id, ["mule"])


def test_a_narrative_written_in_two_tabs_keeps_both(findings):
    made = findings.create("One")
    findings.narrate(made.id, "From one tab.", was="")
    findings.narrate(made.id, "From another.", was="")
    assert findings[made.id].narrative == "From one tab.\n\nFrom another."
    findings.narrate(made.id, "Rewritten.", was=findings[made.id].narrative)
    assert findings[made.id].narrative == "Rewritten."


def test_a_narrative_is_outdated_once_its_rows_or_its_members_verdicts_change(findings, workspace):
    made, case = findings.create("One", rows=["T1"]), workspace.case

    def outdated():
        return findings[made.id].outdated(workspace.graph, case.verdicts)

    findings.narrate(made.id, "One payment.")
    findings.rename(made.id, "Renamed")
    case.record({"shop": Verdict.NORMAL})
    assert not outdated()
    for change in (
        lambda: findings.add(made.id, rows=["T2"]),
        lambda: case.record({"victim": Verdict.VICTIM}),
    ):
        change()
        assert outdated()
        case.undo()
        assert not outdated()
    findings.merge(made.id, findings.create("Two", rows=["T3"]).id)
    assert outdated()
    findings.narrate(made.id, "One payment.", was="One payment.")
    assert not outdated()


def test_bad_changes_are_refused_and_change_nothing(findings):
    made = findings.create("One", ["mule"])
    for change, message in [
        (lambda: findings.rename(made.id, " "), "needs a name"),
        (lambda: findings.add(made.id, ["nobody"]), "no node 'nobody'"),
        (lambda: findings.add(made.id, rows=["T9"]), "no row 'T9'"),
        (lambda: findings.merge(made.id, made.id), "with itself"),
    ]:
        with pytest.raises(InputError, match=message):
            change()
    with pytest.raises(OutdatedError, match="deleted or merged"):
        findings.merge(made.id, "gone")
    assert findings.all() == {made.id: made}


def test_rows_bring_what_they_newly_share_and_a_removed_identifier_stays_out():
    workspace = Workspace.of_sample(SAMPLES["signups"])
    graph, findings = workspace.graph, Findings(workspace)
    sharing = pd.Series(graph.parties["device"]).loc[lambda devices: devices >= 0]
    device = sharing.value_counts().index[0]
    first, second, third = graph.row_ids[sharing.index[sharing == device][:3]]
    made = findings.create(rows=[first])
    assert len(made.members) == 1
    findings.add(made.id, rows=[second])
    assert roles(findings[made.id], workspace)[graph.ids[device]] == "shared identifier"
    findings.remove(made.id, [graph.ids[device]])
    findings.add(made.id, rows=[third])
    assert findings[made.id].rows == (first, second, third)
    assert graph.ids[device] not in roles(findings[made.id], workspace)


@pytest.mark.slow
def test_a_pattern_becomes_a_finding_that_outlives_it(upload):
    edges = upload(payments(*CYCLE).to_csv(index=False))
    workspace = Workspace.create(Settings("Bank"), Files((edges,)))
    made = Findings(workspace).from_pattern(workspace.findings().result.patterns[0])
    assert (made.name, list(made.rows)) == ("Cycle 1", ids_of(CYCLE))
    workspace.case.record(rows=dict.fromkeys(made.rows, Verdict.NORMAL))
    assert "cycle" not in [pattern.kind for pattern in workspace.findings().result.patterns]
    assert findings_of(workspace.findings()) == {made.id: made}
