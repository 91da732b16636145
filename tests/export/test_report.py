"""Reports, read back from their HTML and set against what pandas gives from the file."""

import io
import re
from datetime import UTC, datetime

import numpy as np
import pandas as pd
import pytest

from arc_core.cases import Cut, Verdict, Workspace
from arc_core.cases.findings import Findings
from arc_core.cases.narrative import narrate
from arc_core.cases.samples import SAMPLES
from arc_core.export import Handover, Scope, pattern_table, row_table, write_csv, write_graphml
from arc_core.export.narrative import draft_narrative
from tests.export.reports import Report, case_of, figures, handover_of, workbook
from tests.tables import CHAIN, STRUCTURING, ids_of, payments

pytestmark = pytest.mark.slow

MULES = ["p11", "p12", "p13"]
OF_THE_CHAIN = ids_of(CHAIN)
OF_THE_OTHER = ids_of(CHAIN + STRUCTURING)[len(CHAIN) :]


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("ARC_GAD_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("ARC_GAD_AUTHOR", "analyst-7")


@pytest.fixture
def file():
    """A chain, whose last run is in dollars, and structuring that pays into the same exit."""
    frame = payments(*CHAIN, *STRUCTURING)
    frame["currency"] = np.where(frame["id"].isin(OF_THE_CHAIN[-4:]) | (frame.index % 9 == 0), "USD", "EUR")
    frame.loc[frame["id"].isin(OF_THE_CHAIN[:-4] + OF_THE_OTHER), "currency"] = "EUR"
    frame.loc[frame["id"].isin(OF_THE_CHAIN), "amount"] += 0.35
    frame["memo"] = [f"invoice {row} of week {row % 50}, thank you" for row in frame.index]
    frame.loc[frame["id"] == "X1", "memo"] = "half of it is for P50, <b>Holder-p50</b>"
    return frame.sample(frac=1, random_state=0)


@pytest.fixture
def workspace(tmp_path, file):
    ids = pd.unique(file[["payer", "payee"]].to_numpy().ravel())
    return case_of(tmp_path, file, pd.DataFrame({"account": ids, "name": [f"Holder-{each}" for each in ids]}))


@pytest.fixture
def chain(workspace):
    workspace.case.record(dict.fromkeys(MULES, Verdict.ANOMALOUS), note="one phone for all three")
    workspace.case.record({"p20": Verdict.VICTIM}, rows={"X0": Verdict.ANOMALOUS})
    return Findings(workspace).create("Mules", rows=OF_THE_CHAIN)


def summed(rows, keys):
    groups = rows.sort_values("time").groupby(keys, sort=False)
    return groups.agg(
        rows=("id", "size"), total=("amount", "sum"), first=("time", "min"), last=("time", "max")
    )


def assert_equal(shown, expected):
    assert figures(shown["Rows"]) == expected["rows"].tolist()
    assert figures(shown["Total"]) == pytest.approx(expected["total"].tolist(), abs=1e-6)
    for end in ("first", "last"):
        assert pd.to_datetime(shown[end.capitalize()]).tolist() == expected[end].tolist()


def money(amount):
    return f"{amount:,.2f}".removesuffix(".00")


def sums(rows):
    return " and ".join(
        f"{money(total)} {unit}" for unit, total in rows.groupby("currency")["amount"].sum().items()
    )


def test_every_figure_in_the_tables_is_what_pandas_gives(workspace, chain, file):
    report, rows = Report.on(handover_of(workspace, chain)), file[file["id"].isin(OF_THE_CHAIN)]
    in_time, shown = rows.sort_values("time"), report["transactions"]
    assert shown[["Row", "From", "To", "Currency"]].to_numpy().tolist() == (
        in_time[["id", "payer", "payee", "currency"]].to_numpy().tolist()
    )
    assert figures(shown["Amount"]) == pytest.approx(in_time["amount"].tolist(), abs=1e-6)
    assert pd.to_datetime(shown["Time"]).tolist() == in_time["time"].tolist()

    assert report["totals"]["Currency"].tolist() == ["EUR", "USD"]
    assert_equal(report["totals"], summed(rows, "currency").sort_index())
    hops = summed(rows, ["payer", "payee", "currency"])
    assert list(report["hops"][["From", "To", "Currency"]].itertuples(index=False)) == hops.index.tolist()
    assert_equal(report["hops"], hops)

    subjects = report["subjects"].set_index("Id")
    assert subjects["Role"].to_dict() == (
        dict.fromkeys(["p20", "p21", "p22"], "source")
        | dict.fromkeys(MULES, "intermediary")
        | {"exit": "destination"}
    )
    assert subjects["Name"].tolist() == [f"Holder-{node}" for node in subjects.index]
    for way, party in (("Received", "payee"), ("Sent", "payer")):
        for unit, own in rows.groupby("currency"):
            expected = own.groupby(party)["amount"].sum().reindex(subjects.index)
            assert figures(subjects[f"{way} {unit}"]) == pytest.approx(expected.tolist(), nan_ok=True)
    assert [report.facts[name] for name in ("Subjects", "Transactions", "Turnover, over all hops")] == [
        "7",
        "12",
        sums(rows),
    ]
    assert report.facts["Came in"] == sums(rows[~rows["payer"].isin(MULES)])
    assert report.facts["Period"] == "Between 11 January and 13 March 2025"
    for (_, _, unit), total in hops["total"].items():
        assert f"{money(total)} {unit}" in report.drawn


def test_the_narrative_names_every_hop_with_its_sums_and_dates(workspace, chain, file):
    report, rows = Report.on(handover_of(workspace, chain)), file[file["id"].isin(OF_THE_CHAIN)]
    assert report.narrative.split() == draft_narrative(workspace.findings(), chain).split()
    steps = [line for line in report.lines if re.match(r"\d+\. ", line)]
    for step, ((payer, payee), own) in zip(
        steps, rows.sort_values("time").groupby(["payer", "payee"], sort=False), strict=True
    ):
        first, last = own["time"].min(), own["time"].max()
        when = (
            f"on {last.day} {last:%B %Y} at {last:%H:%M}".removesuffix(" at 00:00")
            if len(own) == 1
            else f"between {first.day} {first:%B} and {last.day} {last:%B %Y}"
        )
        what = sums(own) if len(own) == 1 else f"{len(own)} payments ({sums(own)} in all)"
        assert step.partition(". ")[2] == f"{payer} sent {what} to {payee} {when}."
    received, sent = ({node: sums(own) for node, own in rows.groupby(party)} for party in ("payee", "payer"))
    assert re.sub(r" \(Holder-\w+\)", "", report.lines[0]) == (
        "Money passed through 3 accounts between 11 January and 13 March 2025: p11, p12 and p13. "
        f"It came from p20, p21 and p22, who sent {received['p11']}. "
        f"At the end, {received['exit']} went to exit. "
        f"This concerns 7 parties and 12 payments, {sums(rows)} in all, which counts money again at each hop."
    )
    for mule in MULES:
        assert report.narrative.count(f"{mule} (Holder-{mule})") == 1
        assert f"{mule} received {received[mule]} and sent {sent[mule]}." in report.narrative
    assert report.lines[-1] == (
        "Assessment: the analyst has marked p11, p12 and p13 as anomalous; p20 as a victim. "
        "3 subjects have no verdict yet."
    )


def test_what_is_said_to_be_unusual_can_be_counted_in_the_bank_sample():
    workspace, checked = Workspace.of_sample(SAMPLES["bank"]), set()
    file = pd.read_csv(SAMPLES["bank"].edges, index_col="transaction_id")
    for pattern in workspace.findings().result.patterns[:8]:
        report = Report.on(Handover.of(workspace.findings(), Scope.pattern(pattern)))
        assert report.record["Limit of the search"] == workspace.findings().result.caveats[-1]
        text = report.narrative
        rows, others = file.loc[pattern.rows], file.drop(pattern.rows)
        for node, least, few, count in re.findall(
            r"Every payment of (\w+) here is (\S+) or more, and (?:only )?(\w+) of its (\S+)", text
        ):
            here, usual = (
                each.query("payer == @node or payee == @node", local_dict={"node": node})["amount"]
                for each in (rows, others)
            )
            assert [least, few, count] == [
                money(here.min()),
                str((usual >= here.min()).sum() or "none"),
                f"{len(usual):,}",
            ]
            checked.add("amounts")
        for alone, total in re.findall(r"In (?:all )?(\d+)(?: of the (\d+))? hops", text):
            met = {frozenset(pair) for pair in others[["payer", "payee"]].to_numpy()}
            hops = rows[["payer", "payee"]].drop_duplicates().to_numpy()
            assert [int(alone), int(total or alone)] == [
                sum(frozenset(hop) not in met for hop in hops),
                len(hops),
            ]
            checked.add("strangers")
        for count, low, high in re.findall(
            r"(\d+) of the amounts are at least (\S+) and under ([\d,]+)", text
        ):
            assert int(count) == rows["amount"].between(*figures(pd.Series([low, high])), "left").sum()
            checked.add("limit")
        for node, share in re.findall(r"(\w+) received \S+ and sent \S+ \((\d+%)\)", text):
            sent, received = (rows["amount"][rows[party] == node].sum() for party in ("payer", "payee"))
            assert share == f"{sent / received:.0%}"
            checked.add("shares")
    assert checked == {"amounts", "strangers", "limit", "shares"}


def test_the_report_is_signed_and_stands_alone(workspace, chain):
    Findings(workspace).narrate(chain.id, "<script>x()</script> was reported.\n\nSee <a href=//x>this</a>.")
    report, today = Report.on(handover_of(workspace, chain)), datetime.now(UTC)
    assert report.lines == ["<script>x()</script> was reported.", "See <a href=//x>this</a>."]
    assert "Written by the analyst." in report.html
    assert [report.facts["Prepared by"], report.facts["Date"]] == ["analyst-7", f"{today.day} {today:%B %Y}"]
    assert report.parts == [
        "Narrative",
        "Subjects",
        "Flow",
        "Transactions",
        "Verdicts and notes",
        "How this was made",
    ]
    assert report["decisions"][["On", "Verdict", "Note", "By"]].to_numpy().tolist() == [
        ["p11, p12, p13", "anomalous", "one phone for all three", "analyst-7"],
        ["p20", "victim", "", "analyst-7"],
        ["Rows: X0", "anomalous", "", "analyst-7"],
    ]
    assert [report.record["Rows marked anomalous"], report.record["Victims"]] == ["X0", "p20"]
    assert not report.tags & {"script", "a", "link", "img", "iframe", "use", "b"}
    assert not report.attributes & {"src", "href", "xlink:href"}
    assert not re.search(r"url\(|@import", report.html)
    assert "since this narrative was written" not in report.html
    Findings(workspace).remove(chain.id, ["p22"])
    assert "since this narrative was written" in Report.on(handover_of(workspace, chain)).html
    assert "since this narrative was written" in workbook(handover_of(workspace, chain))["Summary"].to_csv()


def test_a_finding_holds_nothing_of_another(workspace, chain):
    """They share the exit, whose note, reasons and patterns tell of both."""
    other = Findings(workspace).create("Operation Larch", rows=OF_THE_OTHER)
    Findings(workspace).narrate(other.id, "the larch story")
    workspace.case.record(
        {"p50": Verdict.ANOMALOUS}, rows={OF_THE_OTHER[0]: Verdict.ANOMALOUS}, note="larch note"
    )
    workspace.case.record({"exit": Verdict.ANOMALOUS, "p31": Verdict.VICTIM})
    workspace.case.annotate(["exit"], "also paid by p50 and Holder-p33")
    workspace.case.update(cut=Cut(top=37), row_cut=Cut(top=500))

    def everything(handover):
        stream = io.BytesIO()
        for table in (handover.nodes(), handover.edges(), row_table(handover), pattern_table(handover)):
            write_csv(table.drop(columns=["score", "rank", "percentile"], errors="ignore"), stream)
        write_graphml(handover, stream, neighbours=True)
        sheets = "".join(sheet.to_csv() for sheet in workbook(handover).values())
        return Report.on(handover).html + sheets + stream.getvalue().decode()

    secrets = [
        "p50",
        r"p3[0-8]\b",
        "larch",
        "110,000",
        "top 37",
        "structuring",
        *(rf"\b{row}\b" for row in OF_THE_OTHER),
    ]
    own, whole = everything(handover_of(workspace, chain)), everything(Handover.of(workspace.findings()))
    assert [secret for secret in secrets if re.search(secret, own, re.IGNORECASE)] == []
    assert [secret for secret in secrets if not re.search(secret, whole, re.IGNORECASE)] == []
    assert "also paid by (withheld) and (withheld)" in own
    assert "half of it is for (withheld), <b>(withheld)</b>" in own


def test_a_suspect_outside_the_scope_is_in_the_sums_but_not_named_or_drawn(workspace, chain, file):
    report = Report.on(Handover.of(workspace.findings(), Scope("Part", ("p12", "p13"), ("X1", "X2"))))
    assert "p11" not in report.html
    assert report["transactions"]["From"].tolist() == ["(withheld)", "p12"]
    assert report.facts["Turnover, over all hops"] == sums(file[file["id"].isin(["X1", "X2"])])
    assert "1 of the 2 rows" in report.html


def test_the_workbook_holds_the_same_evidence(workspace, chain, file):
    sheets, rows = (
        workbook(handover_of(workspace, chain)),
        file[file["id"].isin(OF_THE_CHAIN)].sort_values("time"),
    )
    assert list(sheets) == ["Summary", "Subjects", "Transactions", "Totals", "Hops", "Record"]
    for name in ("id", "payer", "payee", "time", "amount", "currency"):
        assert sheets["Transactions"][name].tolist() == rows[name].tolist()
    assert sheets["Totals"]["amount"].tolist() == pytest.approx(
        rows.groupby("currency")["amount"].sum().tolist()
    )
    assert sheets["Subjects"].set_index("node").loc["p20", ["name", "role", "verdict"]].tolist() == [
        "Holder-p20",
        "source",
        "victim",
    ]
    assert set(Report.on(handover_of(workspace, chain)).lines) <= set(sheets["Summary"]["value"])


def test_a_cases_report_leads_with_findings_and_patterns(workspace, chain, file):
    Findings(workspace).create("Empty")
    snapshot = workspace.findings()
    report = Report.on(Handover.of(snapshot))
    assert report.parts[:5] == ["Summary", "Finding: ", "Mules", "Strongest patterns", "Flagged nodes"]
    nodes = len(set(file["payer"]) | set(file["payee"]))
    assert report.lines[0].startswith(
        f"The data holds {len(file):,} rows among {nodes} nodes between 1 January and 31 March 2025."
    )
    assert report["patterns"]["What happened"].tolist() == [
        each.text for each in snapshot.result.patterns[:20]
    ]
    assert [cell.strip() for cell in report["flagged"]["Node"]] == snapshot.flagged["node"].tolist()
    assert_equal(report["totals"], summed(file[file["id"].isin(OF_THE_CHAIN)], "currency").sort_index())
    assert workbook(Handover.of(snapshot))["Transactions"]["finding"].tolist() == ["Mules"] * 12

    narrate(workspace.case, "Two schemes.")
    assert Report.on(Handover.of(workspace.findings())).lines[0] == "Two schemes."
    assert "Two schemes." not in Report.on(Handover.of(workspace.findings(), Scope.confirmed(snapshot))).html


def test_negative_and_missing_cells_are_summed_as_pandas_does_and_declared(tmp_path):
    file = payments(
        ("p1", "p2", 3, 50.5), ("p1", "p2", 4, -20), ("p2", "p3", 5, np.nan), (None, "p1", 2, 7.125)
    )
    file.loc[file["id"] == "X2", "time"] = pd.NaT
    workspace = case_of(tmp_path, file)
    report = Report.on(handover_of(workspace, Findings(workspace).create(rows=["X0", "X1", "X2", "X3"])))
    assert figures(report["totals"]["Total"]) == [37.625]
    assert report["transactions"][["Row", "From", "Amount"]].to_numpy().tolist() == [
        ["X3", "(blank)", "7.125"], ["X0", "p1", "50.50"], ["X1", "p1", "-20.00"], ["X2", "p2", ""],
    ]  # fmt: skip
    assert "p1 sent 2 payments of -20 to 50.50 (30.50 in all) to p2" in report.narrative
    assert "p2 sent 1 payment without an amount to p3." in report.narrative
    assert len(re.findall("1 of the 4 rows ha", report.html)) == 3


def test_a_wide_fan_is_told_in_one_step_and_a_long_chain_hop_by_hop(tmp_path):
    fan = [(f"p{100 + row}", "m0", 20 + row / 100, 100) for row in range(60)]
    hops = [(f"m{hop}", f"m{hop + 1}", 22 + hop, 6000 - hop) for hop in range(20)]
    workspace = case_of(tmp_path, payments(*fan, *hops))
    report = Report.on(handover_of(workspace, Findings(workspace).create(rows=ids_of(fan + hops))))
    first, *steps = (line for line in report.lines if re.match(r"\d+\. ", line))
    assert "and 49 more sent 60 payments of 100 (6,000 in all) to m0" in first
    assert [step.split()[1:6] for step in steps] == [
        [one, "sent", money(amount), "to", other] for one, other, _, amount in hops
    ]
    assert len(report["hops"]) == 80
    strips = np.array(re.findall(r'class="strip" viewBox="(\d+) \d+ (\d+)', report.html), int)
    assert len(strips) > 1 and strips[:, 1].max() <= 960
    assert (strips[1:, 0] < strips[:-1].sum(1)).all()


def test_a_table_without_times_or_amounts_gets_no_empty_part(tmp_path):
    workspace = case_of(tmp_path, payments(*CHAIN)[["payer", "payee"]])
    report = Report.on(handover_of(workspace, Findings(workspace).from_group(MULES)))
    assert report["hops"].to_numpy().tolist() == [["p11", "p12", "3"], ["p12", "p13", "3"]]
    assert list(report["transactions"]) == ["Row", "From", "To"]
    assert "totals" not in report.tables and "Period" not in report.facts
    assert not re.search("money|payment|sent", report.narrative, re.IGNORECASE)

    alone = Report.on(handover_of(workspace, Findings(workspace).from_node("p12")))
    assert alone.parts == ["Narrative", "Subjects", "Verdicts and notes", "How this was made"]
    assert (
        draft_narrative(workspace.findings(), Findings(workspace).create())
        == "This finding has no members or rows yet."
    )


def test_a_ring_is_reported_by_what_it_shares():
    workspace, file = Workspace.of_sample(SAMPLES["signups"]), pd.read_csv(SAMPLES["signups"].edges)
    ring = file.groupby("card")["account"].agg(list).loc[lambda own: own.map(len).idxmax()]
    rows = file[file["account"].isin(ring)].sort_values("time")
    report = Report.on(handover_of(workspace, Findings(workspace).from_group(ring)))
    shared = report["shared"].set_index(["Kind", "Identifier"])
    for kind in ("card", "device", "ip"):
        expected = {value: ", ".join(own) for value, own in rows.groupby(kind)["account"] if len(own) > 1}
        assert {value: own for (of, value), own in shared["Holders"].items() if of == kind} == expected
    assert f"is shared by {len(ring)} accounts" in report.narrative
    assert report["transactions"]["email"].tolist() == rows["email"].fillna("").tolist()
    assert (
        f"At least {int(100 * (file['card'].value_counts() == 1).mean())}% of the values of card"
        in report.narrative
    )
    assert report.facts["Subjects"] == str(len(ring))
    orders = report["subjects"].set_index("Id")["First_order"][rows["account"]]
    assert figures(orders) == pytest.approx(rows["first_order"].tolist(), nan_ok=True)
    assert (f"promotion {rows['promotion'].iloc[0]}" in report.lines[0]) == (rows["promotion"].nunique() == 1)
    edges = Handover.of(workspace.findings(), Scope("Ring", tuple(ring))).edges(as_written=True)
    assert edges["email"].fillna("").tolist() == rows.sort_index()["email"].fillna("").tolist()
    assert not {"hops", "totals"} & set(report.tables)


def test_a_logon_path_is_reported_with_its_credentials():
    workspace = Workspace.of_sample(SAMPLES["logons"])
    path = next(each for each in workspace.findings().result.patterns if each.kind == "rare path")
    rows = pd.read_csv(SAMPLES["logons"].edges, index_col="event_id").loc[path.rows]
    report = Report.on(handover_of(workspace, Findings(workspace).from_pattern(path)))
    hops = rows.groupby(["source_host", "destination_host", "user"], sort=False)["time"].agg(
        ["size", "min", "max"]
    )
    assert report["hops"].to_numpy().tolist() == hops.reset_index().astype(str).to_numpy().tolist()
    assert all(f"with user {user}" in report.narrative for user in rows["user"])
    assert report["transactions"]["status"].tolist() == rows["status"].tolist()
    steps = [line for line in report.lines if re.match(r"\d+\. ", line)]
    assert "failure" in set(rows["status"])
    for step, (_, own) in zip(
        steps, rows.groupby(["source_host", "destination_host"], sort=False), strict=True
    ):
        for status, count in own["status"].value_counts().items():
            assert (f"{status} in {count}" if len(own) > 1 else status) in step.partition("; status ")[2]
