"""New periods: what they raise, what they reopen, and what stays quiet."""

import numpy as np
import pandas as pd
import pytest

from arc_core.cases import Cut, Files, Settings, Verdict, Workspace, export_case, import_case
from arc_core.cases.fitted import Fitted
from arc_core.cases.id_lists import IdList, read_list
from arc_core.cases.periods import periods_of
from arc_core.cases.watchlists import watch
from arc_core.export import Handover
from arc_core.research.synthetic.events import EVENT_FAMILIES
from tests.tables import START, ordinary_payments, payments

pytestmark = pytest.mark.slow

LANDLORD, DEALER = "landlord3", "dealer"
# From day 100, the landlord passes large sums from strangers on.
TURNED = [(f"p{100 + n}", LANDLORD, 100 + n / 3, 7000 + 310 * n) for n in range(9)]
TURNED += [(LANDLORD, "taker", 100.1 + n / 3, 6800 + 300 * n) for n in range(9)]
CYCLE = [("p1", "p2", 105.0, 9000), ("p2", "p3", 105.2, 8800), ("p3", "p4", 105.5, 8700)]
CYCLE += [("p4", "p1", 106, 8500)]
# Every month the dealer takes sums just under 10,000 from other customers.
TRADE = [
    (f"p{150 + 8 * month + n}", DEALER, 30 * month + 10 + n / 2, 9200 + 90 * n)
    for month in range(6)
    for n in range(8)
]
BANK = payments(*TURNED, *CYCLE, *TRADE, background=ordinary_payments(people=250, days=180))
INVOLVED = {node for row in TURNED + CYCLE + TRADE for node in row[:2]}


def days(first, last, frame=BANK):
    return frame[(frame["time"] - START).dt.days.between(first, last - 1)]


@pytest.fixture
def file(upload):
    return lambda frame, name="next.csv": Files((upload(frame.to_csv(index=False), name),))


@pytest.fixture
def judged(file):
    def made(frame=BANK, verdict=Verdict.NORMAL, **settings):
        workspace = Workspace.create(Settings("Bank", **settings), file(days(0, 90, frame), "q1.csv"))
        workspace.case.record(dict.fromkeys([LANDLORD, DEALER, "p9", "shop1"], verdict), note="checked")
        return workspace

    return made


def reopened(workspace):
    return workspace.findings().alerts.nodes("reopened")


def test_a_cleared_node_with_new_evidence_is_reopened_until_its_next_verdict(judged, file):
    first = judged()
    assert first.findings().alerts.table.empty and DEALER in first.findings().result.doubtful
    april = first.add_data(file(days(90, 120)))
    snapshot = april.findings()
    alerts = snapshot.alerts
    assert reopened(april) == [LANDLORD]
    assert {"p1", "p2", "p3", "p4"} <= set(alerts.nodes("new")) and set(alerts.table.index) <= INVOLVED
    assert alerts.table.loc[LANDLORD, ["verdict", "note"]].tolist() == ["normal", "checked"]
    assert set(alerts.table.index) <= set(snapshot.flagged.index)
    assert snapshot.basis.normal == sorted([DEALER, "p9", "shop1"])
    assert snapshot.result.ranks[LANDLORD] <= 3 and snapshot.verdicts.of([LANDLORD]).item() == ""
    assert alerts.new_rows.tolist() == [False] * len(days(0, 90)) + [True] * len(days(90, 120))
    new = {each.number for each in snapshot.result.patterns if alerts.new_rows[each.row_numbers].any()}
    assert new and new == alerts.new_patterns & {each.number for each in snapshot.result.patterns}

    april.case.record({LANDLORD: Verdict.NORMAL, "p1": Verdict.ANOMALOUS})
    assert not {LANDLORD, "p1"} & set(april.findings().alerts.table.index)
    assert LANDLORD not in april.findings().flagged.index
    april.case.undo()
    assert reopened(april) == [LANDLORD]
    april.case.record({LANDLORD: Verdict.ANOMALOUS})  # the note was the reason for clearing it
    assert april.case.verdicts.notes([LANDLORD, DEALER]).tolist() == ["", "checked"]


def test_what_changed_can_be_counted_in_the_file(judged, file):
    snapshot = judged().add_data(file(days(90, 120))).findings()
    before = days(0, 90).query("payer == @LANDLORD or payee == @LANDLORD")
    sent = days(90, 120).query("payer == @LANDLORD")["amount"]
    change = snapshot.alerts.change(LANDLORD)
    assert f"sent 9 payments of 6,800 to 9,200 ({sent.sum():,.0f} in all) to taker" in change
    assert change.endswith(f"it has {len(before)} payments, none above {before['amount'].max():,.0f}.")
    line = Handover.of(snapshot).nodes().set_index("node").loc[LANDLORD]
    assert (line["verdict"], line["note"]) == ("normal", "checked")
    assert line["reasons"].startswith("Reopened (marked normal on 20") and change in line["reasons"]


@pytest.mark.parametrize("verdict", [Verdict.NORMAL, Verdict.DISMISSED, Verdict.VICTIM])
def test_what_goes_on_as_before_stays_quiet_in_every_period(judged, file, verdict):
    workspace = judged(verdict=verdict)
    for first in (90, 120, 150):
        workspace = workspace.add_data(file(days(first, first + 30), f"{first}.csv"))
        assert reopened(workspace) == [LANDLORD]  # which nobody has judged again
    alerts = workspace.findings().alerts  # April's are still there, until they have a verdict
    assert {"p1", "p2"} <= set(alerts.nodes("new")) and "in a pattern (cycle)" in alerts.change("p2")
    workspace.case.record({"p1": Verdict.DISMISSED})
    assert not {"p1", DEALER} & set(workspace.findings().alerts.table.index)
    workspace.case.record({DEALER: Verdict.NONE})
    assert DEALER in workspace.findings().alerts.nodes("new")  # so it was the verdict that kept it quiet


def test_the_same_pattern_with_far_larger_sums_reopens(judged, file):
    april = days(90, 120).copy()
    april.loc[april["payee"] == DEALER, "amount"] *= 10
    assert DEALER in reopened(judged().add_data(file(april)))


def test_a_pattern_across_two_periods_is_found_whole(file):
    first = Workspace.create(Settings(), file(BANK[BANK["time"] < START + pd.Timedelta(days=105.3)], "a.csv"))
    assert "cycle" not in {each.kind for each in first.findings().result.patterns if "p2" in each.nodes}
    rest = days(105, 120)
    snapshot = first.add_data(file(rest[rest["time"] >= START + pd.Timedelta(days=105.3)])).findings()
    assert {"p1", "p2", "p3", "p4"} <= set(snapshot.alerts.nodes("new"))
    assert "in a pattern (cycle)" in snapshot.alerts.change("p4")


@pytest.mark.parametrize("ids", ["own", "renumbered", "none"])
def test_a_file_that_replaces_the_old_one_with_its_rows_and_more(judged, file, ids):
    frame = BANK.drop(columns="id") if ids == "none" else BANK
    whole = days(0, 120, frame).sample(frac=1, random_state=0).assign(state="booked")
    if ids == "renumbered":
        whole["id"] = [f"T{number}" for number in range(len(whole))]
    later = Workspace.open(judged(frame).replace_data(file(whole)).case)
    assert later.findings().alerts.new_rows.tolist() == ((whole["time"] - START).dt.days >= 90).tolist()
    assert reopened(later) == [LANDLORD]


def test_files_that_hold_only_their_own_period(judged, file, upload):
    april = Workspace.open(judged().case, lazily=True).replace_data(file(days(90, 120)))
    may = april.replace_data(file(days(120, 150), "may.csv"))  # nobody has looked at April
    copy = Workspace.open(import_case(upload(export_case(may.case))))
    assert [reopened(each) for each in (may, copy)] == [[LANDLORD]] * 2
    assert "in period 2, whose file has been replaced" in may.findings().alerts.change(LANDLORD)


def test_lifting_a_date_limit_begins_a_period_once(file):
    first = Workspace.create(Settings(), file(days(0, 120)), {"date_to": "2025-03"})
    first.case.record({LANDLORD: Verdict.NORMAL})
    lifted = first.correct({"date_to": ""})
    again = lifted.correct({"date_to": "2025-02"}).correct({"date_to": ""})
    assert [(each.data.period, reopened(each)) for each in (lifted, again)] == [(2, [LANDLORD])] * 2


def test_a_verdict_from_a_tab_with_the_older_data_does_not_cover_the_newer(file):
    first = Workspace.create(Settings(), file(days(0, 90), "q1.csv"))
    first.prepare()
    april = Workspace.open(first.case, lazily=True).add_data(file(days(90, 120)))
    assert LANDLORD in april.findings().alerts.nodes("new")
    first.case.record({LANDLORD: Verdict.NORMAL, DEALER: Verdict.NORMAL})
    assert reopened(april) == [LANDLORD] and DEALER not in april.findings().alerts.table.index


@pytest.mark.parametrize("detector", ["arc", "lp-gad"])
def test_alerts_are_the_same_for_every_detector_and_cut(judged, file, detector):
    expected = judged().add_data(file(days(90, 120))).findings().alerts.table["status"]
    april = judged(detector=detector, cut=Cut(top=0), lp_gad={"epochs": 2}).add_data(file(days(90, 120)))
    if detector == "lp-gad":
        april.scorer.train()
    snapshot = april.scorer.final_snapshot()
    assert snapshot.basis.method == detector and snapshot.alerts.table["status"].equals(expected)
    assert snapshot.flagged.index.tolist() == [LANDLORD] and LANDLORD not in snapshot.basis.normal
    assert not snapshot.basis.outdated and "sent 9 payments" in snapshot.alerts.change(LANDLORD)


def test_payments_without_times(file):
    def untimed(first, last):
        return file(days(first, last)[["payer", "payee", "amount"]], f"{first}.csv")

    smurfs = pd.DataFrame(
        {"payer": [f"p{n}" for n in range(14)], "payee": "p200", "amount": range(9300, 9999, 50)}
    )
    first = Workspace.create(Settings(), untimed(0, 90))
    first.case.record(dict.fromkeys(["p200", DEALER, "p201"], Verdict.NORMAL))
    assert reopened(first.add_data(untimed(120, 150)).add_data(file(smurfs))) == ["p200"]


def test_mere_links(file):
    pairs = np.random.default_rng(0).integers(400, size=(1900, 2))
    links = pd.DataFrame([(f"n{a}", f"n{b}") for a, b in pairs], columns=["source", "target"])
    clique = pd.DataFrame([(f"n{a}", f"n{b}") for a in range(9) for b in range(a)], columns=links.columns)
    first = Workspace.create(Settings(), file(links[:1700], "first.csv"))
    first.case.record({f"n{number}": Verdict.NORMAL for number in (0, *range(20, 40))})
    alerts = first.add_data(file(pd.concat([links[1700:], clique]))).findings().alerts
    assert alerts.nodes("reopened") == ["n0"]
    assert {f"n{number}" for number in range(1, 9)} <= set(alerts.nodes("new")) and len(alerts.table) < 15


def test_each_period_has_its_alerts_verdicts_and_hit_rate(judged, file):
    april = judged().add_data(file(days(90, 120), "april.csv"))
    count = len(april.findings().alerts.table)
    april.case.record({LANDLORD: "anomalous", "p1": "anomalous", "p2": "dismissed", "shop2": "normal"})
    may = april.replace_data(file(days(120, 150), "may.csv"))
    may.case.record({"p3": Verdict.ANOMALOUS})  # an alert of April, judged late
    table = periods_of(Workspace.open(may.case).scorer.monitor)
    assert table["files"].tolist() == ["q1.csv", "april.csv", "may.csv"]
    assert table["rows"].tolist() == [len(days(0, 90)), len(days(90, 120)), len(days(120, 150))]
    assert table["verdicts"].tolist() == [4, 4, 1]
    names = ["new", "reopened", "open", "confirmed", "cleared", "hit rate"]
    assert table.loc[2, names].tolist() == [count - 1, 1, count - 4, 3, 1, 0.75]
    assert table.loc[1, ["confirmed", "cleared", "hit rate"]].tolist() == [0, 1, 0]  # the dealer


def test_a_listed_node_raises_an_alert_when_later_data_brings_it(judged, file, upload):
    first = judged()
    watch(first.case, "Mules", read_list(upload("account,why\nm77,police\n"), first.graph))
    gift = pd.DataFrame([("p8", "m77", START + pd.Timedelta(days=130), 20, "Y1")], columns=BANK.columns)
    alerts = first.add_data(file(gift)).findings().alerts
    assert alerts.nodes("new") == ["m77"] and alerts.change("m77").startswith("It is on the watchlist Mules.")


def test_a_listing_reopens_only_the_verdicts_that_came_before_it(judged, file):
    first = judged()
    watch(first.case, "Police", IdList.of(["p9", "p10"], first.graph))
    first.case.record({"p10": Verdict.NORMAL})
    assert reopened(first.add_data(file(days(120, 150)))) == ["p9"]


def test_adding_to_a_case_that_was_looked_at_scores_nothing_and_reads_once(judged, file, monkeypatch):
    first = judged()
    first.prepare()
    monkeypatch.delattr(Fitted, "detector")
    lazy = Workspace.open(first.case, lazily=True)
    assert lazy.add_data(file(days(90, 120))).data.period == 2 and "as_read" not in vars(lazy.dataset)


@pytest.mark.parametrize("family", ["logons", "signups", "ratings"])
def test_every_alert_on_other_tables_has_a_sentence_and_is_an_actor(file, family):
    frame = EVENT_FAMILIES[family](400, seed=2).frame()
    frame = frame.sort_values(frame.columns[1])
    first = Workspace.create(Settings(), file(frame[: len(frame) // 2], "first.csv"))
    first.case.record(dict.fromkeys(first.graph.ids[::7], Verdict.DISMISSED))
    later = first.add_data(file(frame[len(frame) // 2 :]))
    graph = later.graph
    named = graph.ids[graph.targets[graph.targets >= 0][-1]]
    watch(later.case, "Police", IdList.of([named], graph))
    alerts = later.findings().alerts
    changes = [alerts.change(node) for node in alerts.table.index]
    assert any("on the watchlist Police" in text for text in changes)
    assert all(text.endswith(".") and "nan" not in text.split() for text in changes)
    assert graph.kinds is None or graph.identifier_kinds.isdisjoint(graph.kinds[alerts.positions])
