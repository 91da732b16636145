"""Patterns, rows and the analyst's own findings as units of work, on a table with a cycle and a chain."""

import pytest

from arc_core.cases import Cut, Files, Settings, Verdict, Workspace
from arc_core.cases.filters import Filter
from arc_core.cases.findings import Findings, findings_of
from arc_core.cases.items import Item, renewed, with_rows
from arc_core.cases.picture import story_of
from arc_core.cases.review import Review
from arc_core.cases.search import find_items
from arc_core.cases.storage import OutdatedError
from arc_core.cases.worklists import Patterns, standing_of
from tests.tables import CHAIN, CYCLE, ids_of, ordinary_payments, payments

pytestmark = pytest.mark.slow

FRAME = payments(*CHAIN, *CYCLE, background=ordinary_payments(people=120))
CHAIN_ROWS, MULES = set(ids_of(CHAIN)), {"p11", "p12", "p13"}


@pytest.fixture
def workspace(upload):
    return Workspace.create(Settings(), Files((upload(FRAME.to_csv(index=False)),)))


def reviewing(what, *status, **rule):
    return Review(filter=Filter(*status, what=what, **rule))


def listed(workspace, what, *status, **rule):
    return Filter(*status, what=what, **rule).apply(workspace.findings()).tolist()


def up_next(review, workspace):
    snapshot = workspace.findings()
    return review.item(snapshot, review.filter.apply(snapshot))


def chain(workspace):
    """Its number, and the item that the page would show."""
    snapshot = workspace.findings()
    patterns = Patterns(snapshot)
    number = next(each for each in patterns.ranked() if "p12" in snapshot.result.rows.pattern(each).nodes)
    return number, patterns.item(number)


def judge(review, workspace, item, verdict):
    review.judge(workspace.case, with_rows(workspace.findings(), item), verdict)


def test_a_verdict_on_a_pattern_goes_to_its_rows_and_core_as_one_step(workspace):
    review, (number, item) = reviewing("pattern"), chain(workspace)
    judge(review, workspace, item, Verdict.ANOMALOUS)
    verdicts = workspace.case.verdicts
    assert set(verdicts.anomalous_rows) == CHAIN_ROWS
    assert MULES <= set(verdicts.anomalous) <= MULES | {"exit"}
    assert review.said == f"Marked the pattern's 12 rows and {len(item.nodes)} nodes anomalous."
    assert listed(workspace, "pattern", "Marked anomalous") == [number]
    assert up_next(review, workspace).key != item.key
    review.undo(workspace.case, seen=10**6)
    assert (workspace.case.verdicts.anomalous_rows, up_next(review, workspace)) == ([], item)


def test_a_cleared_pattern_stays_findable_with_its_verdict_and_note(workspace):
    review, (number, item) = reviewing("pattern"), chain(workspace)
    review.annotate(workspace.case, with_rows(workspace.findings(), item), "a notary", was="")
    judge(review, workspace, item, Verdict.NORMAL)
    snapshot = workspace.findings()
    assert number not in [pattern.number for pattern in snapshot.result.patterns]
    assert listed(workspace, "pattern")[-1] == number
    assert listed(workspace, "pattern", "With a note") == [number]
    assert standing_of(snapshot, renewed(snapshot, item)) == ("normal", "a notary")


def test_a_verdict_on_a_pattern_spares_members_that_were_judged_otherwise(workspace):
    workspace.case.record({"p11": Verdict.VICTIM, "p12": Verdict.DISMISSED})
    for verdict in (Verdict.NORMAL, Verdict.ANOMALOUS):
        judge(reviewing("pattern"), workspace, chain(workspace)[1], verdict)
        assert workspace.case.verdicts.of(sorted(MULES)).tolist() == ["victim", "dismissed", verdict]


def test_a_pattern_of_other_data_is_gone(workspace, upload):
    item = chain(workspace)[1]
    newer = workspace.replace_data(Files((upload(FRAME[10:].to_csv(index=False), "newer.csv"),)))
    assert renewed(newer.findings(), item) is None
    assert with_rows(newer.findings(), item).rows == ()
    with pytest.raises(OutdatedError, match="no nodes or rows"):
        Review().annotate(newer.case, Item(what="pattern", key=item.key), "a notary", was="")


def test_rows_are_skipped_judged_annotated_and_undone(workspace):
    review, case = reviewing("row"), workspace.case
    first, second, third = workspace.findings().result.row_scores.nlargest(3).index
    review.skip(case, up_next(review, workspace))
    item = up_next(review, workspace)
    assert item.rows == (second,)
    review.annotate(case, item, "ask the branch", was="")
    review.judge(case, item, Verdict.DISMISSED)
    assert up_next(review, workspace).rows == (third,)
    assert case.verdicts.rows[["verdict", "note"]].to_dict("index") == {
        second: {"verdict": "dismissed", "note": "ask the branch"}
    }
    assert second not in FRAME["id"][listed(workspace, "row")].tolist()
    for _ in range(3):
        review.undo(case, seen=10**6)
    assert (up_next(review, workspace).rows, len(case.verdicts.rows)) == ((first,), 0)


def test_filters_on_rows_and_patterns_agree_with_the_file(workspace):
    large = listed(workspace, "row", column="amount", between=(8000, None))
    assert sorted(large) == FRAME.index[FRAME["amount"] >= 8000].tolist()
    paid = listed(workspace, "row", column="payee", containing="EXIT")
    assert sorted(paid) == FRAME.index[FRAME["payee"] == "exit"].tolist()
    assert listed(workspace, "pattern", column="Kind", among=("chain",)) == [chain(workspace)[0]]


def test_a_pattern_is_kept_once_and_stays_as_it_was_left(workspace):
    review, item = reviewing("finding"), chain(workspace)[1]
    for _ in range(2):
        review.keep(workspace.findings(), item)
    (finding,) = findings_of(workspace.findings()).values()
    Findings(workspace).remove(finding.id, rows=["X0"])
    kept = up_next(review, workspace)
    assert set(kept.rows) == CHAIN_ROWS - {"X0"}
    assert MULES <= set(kept.nodes) <= MULES | {"exit"}
    review.judge(workspace.case, kept, Verdict.NORMAL)
    assert (listed(workspace, "finding", "Marked normal"), up_next(review, workspace)) == ([0], None)
    assert renewed(workspace.findings(), kept) == kept


def test_an_item_is_pictured_by_its_own_rows(workspace):
    snapshot = workspace.findings()
    for item in [chain(workspace)[1], Item(("p12",)), Item(rows=("X1",), what="row")]:
        assert set(FRAME["id"][story_of(snapshot, item).rows]) == CHAIN_ROWS
    assert story_of(snapshot, Item(("p100",))) is None
    row = FRAME[(FRAME["payer"] == "firm4") & (FRAME["payee"] == "p100")].index[0]
    following = FRAME.loc[row:].query("payer == 'p100'").index[:3]
    around = story_of(snapshot, Item(rows=(FRAME["id"][row],), what="row"))
    assert around.rows.tolist() == [row, *following]


def test_in_a_large_pattern_a_node_is_pictured_by_its_own_rows(upload):
    planted = [(f"p{20 + row}", f"p{11 + row % 2}", 44 + row / 4, 9100 + 30 * row) for row in range(24)]
    planted += [("p11", "p13", 51.0, 110_000), ("p12", "p13", 51.1, 111_000), ("p13", "exit", 51.5, 220_000)]
    frame = payments(*planted, background=ordinary_payments(people=120))
    snapshot = Workspace.create(Settings(), Files((upload(frame.to_csv(index=False)),))).findings()
    own = frame["id"].str.startswith("X") & (frame[["payer", "payee"]] == "p11").any(axis=1)
    assert {"p11", "p12"} <= set(snapshot.result.patterns[0].nodes)
    assert sorted(story_of(snapshot, Item(("p11",))).rows) == frame.index[own].tolist()


def test_groups_keep_two_schemes_apart_and_leave_out_their_victims(upload):
    frame = payments(*CHAIN, *CYCLE, ("p3", "p12", 80.0, 12.5), background=ordinary_payments(people=120))
    workspace = Workspace.create(Settings(cut=Cut(top=12)), Files((upload(frame.to_csv(index=False)),)))
    snapshot = workspace.findings()
    assert {"p20", "p21", "p22"} & set(snapshot.flagged.index)
    assert set(snapshot.group_of("p3")) == {"p1", "p2", "p3", "p4"}
    assert MULES <= set(snapshot.group_of("p12")) <= MULES | {"exit"}


def test_find_reaches_rows_by_their_ids(workspace):
    snapshot = workspace.findings()
    assert find_items(snapshot, " X12 ") == ([Item(rows=("X12",), what="row")], 1, True)
    assert find_items(snapshot, "row:X1").sure
    assert find_items(snapshot, "x1").total == FRAME["id"].str.contains("X1").sum()
    assert find_items(snapshot, "X12", rows=False).total == 0
