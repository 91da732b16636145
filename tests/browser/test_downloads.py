"""A download is of what was on screen when it was clicked, or is refused in plain sight. Reruns are slow."""

import io
import json
import zipfile

import pandas as pd
import pytest
from playwright.sync_api import expect

from arc_core.cases import Cut, Files, Settings, Verdict, Workspace
from arc_core.cases.findings import Findings
from arc_core.cases.samples import SAMPLES
from arc_core.export import Scope
from arc_core.export.narrative import draft_narrative
from arc_core.research.synthetic.events import EVENT_FAMILIES
from arc_ui.investigate.links import Focus, link_to
from tests.export.reports import Report

pytestmark = pytest.mark.browser

FLAGGED = "Flagged nodes (CSV)"
BANK = Files((SAMPLES["bank"].edges,), SAMPLES["bank"].nodes)
PAYMENTS = Files((SAMPLES["payments"].edges,), SAMPLES["payments"].nodes)


class Export:
    """The page on a new case that flags its top 40, and that case's ranking."""

    def __init__(self, tab, files=PAYMENTS):
        self.workspace = Workspace.create(Settings("Zoë's case", cut=Cut(top=40)), files)
        self.tab, self.page, self.case = tab, tab.page, self.workspace.case
        self.snapshot = self.workspace.findings()
        self.field, self.take = tab.page.get_by_role("spinbutton"), tab.page.get_by_label("Take")
        self.refusal = tab.page.get_by_role("alert").filter(has_text="Nothing was downloaded")
        tab.open(f"/export?case={self.case.id}")

    def top(self, count):
        return self.snapshot.graph.ids[self.snapshot.order[:count]].tolist()

    def button(self, name):
        return self.page.get_by_role("button", name=name)

    def nodes(self):
        return pd.read_csv(io.BytesIO(self.tab.download(self.button(FLAGGED))))["node"].tolist()


@pytest.fixture
def export(slow_tab):
    return Export(slow_tab)


def test_a_cut_typed_without_enter_is_the_cut_of_the_file(export):
    export.field.fill("12")
    assert export.nodes() == export.top(12)
    export.field.fill("13")
    packed = zipfile.ZipFile(io.BytesIO(export.tab.download(export.button("Whole case"))))
    assert json.loads(packed.read("case.json"))["settings"]["cut"]["top"] == 13
    export.tab.settle()
    assert export.case.settings.cut == Cut(top=13)


def test_a_rerun_does_not_wipe_what_is_typed_meanwhile(export):
    export.field.fill("12")
    export.field.press("Enter")
    export.field.fill("15")
    expect(export.page.get_by_text("12 of 900 nodes flagged")).to_be_visible()
    export.tab.settle()
    expect(export.field).to_have_value("15")
    assert export.nodes() == export.top(15)


def test_each_of_two_quick_clicks_gets_its_own_cut_even_after_leaving_the_page(export):
    files = []
    export.page.on("download", lambda file: files.append(file))
    for count in ("5", "6"):
        export.field.fill(count)
        export.button(FLAGGED).click()
    export.tab.go("Evaluate")
    while len(files) < 2:
        export.page.wait_for_event("download")
    assert sorted(len(pd.read_csv(file.path())) for file in files) == [5, 6]


def test_a_new_rule_starts_from_the_number_just_typed(export):
    export.field.fill("9")
    export.page.get_by_role("radio", name="A score").click()
    assert export.nodes() == export.top(9)
    export.tab.settle()
    assert export.case.settings.cut.above == float(export.field.input_value())
    assert export.nodes() == export.top(9)
    export.page.get_by_role("radio", name="Automatic").click()
    assert export.nodes() == export.snapshot.result.flagged()["node"].tolist()


def test_a_kind_just_chosen_is_the_kind_of_the_file(slow_tab):
    export = Export(slow_tab, Files((SAMPLES["reviews"].edges,)))
    export.page.get_by_role("radio", name="product").click()
    assert export.nodes() == export.snapshot.result.flagged(top=40, kind="product")["node"].tolist()


def test_a_group_just_chosen_is_downloaded_alone_and_stays_chosen(export):
    group = list(Scope.group(export.snapshot, 2).nodes)
    export.take.select_option(label=f"Group 2 ({len(group)}), with {group[0]}")
    with export.page.expect_download() as started:
        export.button("Report").click()
    report = started.value.path().read_text("utf-8")
    assert started.value.suggested_filename == "zoë-s-case-group-2-report.html"
    assert [node for node in export.top(40) if node in report] == group

    export.case.annotate(group[:1], "seen")
    export.tab.settle().go("Evaluate").go("Export")
    expect(export.page.get_by_text(f"Group 2: {len(group)} of the 40 flags")).to_be_visible()
    export.tab.open(f"/export?case={export.case.id}")
    assert export.nodes() == group


def test_a_group_that_the_typed_cut_changes_is_refused_and_never_widened(export):
    group = Scope.group(export.snapshot, 1).nodes
    export.take.select_option(label=f"Group 1 ({len(group)}), with {group[0]}")
    export.field.fill("1")
    export.button(FLAGGED).click()
    expect(export.refusal).to_contain_text("holds no node")
    export.tab.settle()
    expect(export.take.locator("option:checked")).to_have_text(f"The group of {group[0]} (none now)")
    export.field.fill("400")
    export.button(FLAGGED).click()
    expect(export.refusal).to_contain_text("has become Group")
    export.tab.settle()
    assert export.nodes() == export.snapshot.at(Cut(top=400), None).group_of(group[0])


def test_a_change_from_elsewhere_or_a_bad_cut_is_refused(export):
    first, *others = export.top(40)
    export.case.record({first: Verdict.DISMISSED})
    export.button(FLAGGED).click()
    expect(export.refusal).to_contain_text("have changed since this page was drawn")
    expect(export.page.get_by_text("39 of 900 nodes flagged")).to_be_visible()
    export.tab.settle()
    assert export.nodes() == others
    export.field.fill("-3")
    export.button(FLAGGED).click()
    expect(export.refusal).to_contain_text("cannot be -3")


def test_after_a_restart_the_downloads_are_lp_gads(new_tab, fresh_server):
    export = Export(new_tab(fresh_server))
    export.case.update(detector="lp-gad", lp_gad={"epochs": 60})
    export.workspace.scorer.train()
    expected = export.workspace.scorer.final_snapshot().flagged
    fresh_server.kill()
    export.button(FLAGGED).click()
    expect(export.refusal).to_contain_text("does not answer")
    export.page.goto("about:blank")
    fresh_server.start()
    export.page.goto(f"{fresh_server.url}/export?case={export.case.id}")
    content = export.tab.download(export.button(FLAGGED))
    table = pd.read_csv(io.BytesIO(content))
    assert content.startswith(b"\xef\xbb\xbfnode,")
    assert set(table["detector"]) == {"LP-GAD"}
    assert table["score"].tolist() == pytest.approx(expected["score"].tolist(), rel=1e-4)


def test_nothing_collapses_or_sticks_out_in_a_narrow_window(new_tab, server):
    export = Export(new_tab(server, width=1024), BANK)
    export.case.record(dict.fromkeys(export.top(2), Verdict.ANOMALOUS), note="a note of some length " * 5)
    export.tab.open(f"/export?case={export.case.id}")
    assert export.field.bounding_box()["width"] > 80
    for control in [export.field, export.take, *export.page.locator(".downloads button").all()]:
        box = control.bounding_box()
        assert box["x"] + box["width"] < 1024
        assert control.evaluate("each => each.scrollWidth <= each.clientWidth + 1")
    for listed in ("Nodes", "Rows", "Patterns"):
        export.page.get_by_role("radio", name=listed, exact=True).click()
        grid = export.tab.settle().page.locator(".dvn-scroller")
        assert grid.evaluate("each => each.scrollWidth <= each.clientWidth")


def test_a_cut_among_the_rows_and_a_summary_typed_just_before_the_click_are_in_the_file(slow_tab):
    export = Export(slow_tab, BANK)
    export.page.get_by_text("Summary at the head of the report").click()
    export.field.fill("7")
    assert "flags 7 nodes" in export.tab.download(export.button("Report")).decode()
    export.tab.settle().page.get_by_role("textbox", name="Summary").fill("Two schemes, one exit.")
    assert "Two schemes, one exit." in export.tab.download(export.button("Report")).decode()

    export.tab.settle().page.get_by_role("radio", name="Rows", exact=True).click()
    export.tab.settle().page.get_by_role("radio", name="A number").click()
    export.tab.settle().page.get_by_role("spinbutton", name="Number of rows").fill("9")
    rows = pd.read_csv(io.BytesIO(export.tab.download(export.button("Flagged rows (CSV)"))))
    assert rows["row"].tolist() == export.snapshot.result.flagged_rows(top=9).index.tolist()
    assert export.nodes() == export.top(7)


def test_a_findings_name_and_narrative_typed_just_before_the_click_are_in_its_report(slow_tab):
    workspace = Workspace.create(Settings("Bank"), BANK)
    finding = Findings(workspace).from_pattern(workspace.findings().result.patterns[0])
    link = link_to(workspace.case, Focus.finding(finding.id))
    page, report = (
        slow_tab.open("/" + link).page,
        slow_tab.page.get_by_role("button", name="Report (HTML)"),
    )
    assert (
        Report(slow_tab.download(report).decode()).narrative.split()
        == draft_narrative(workspace.findings(), finding).split()
    )
    page.locator(".st-key-finding_name textarea").fill("Round trip")
    page.locator(".st-key-narrative textarea").fill("Typed a moment ago.")
    filed = Report(slow_tab.download(report).decode())
    assert (filed.lines, "<h1>Round trip</h1>" in filed.html) == (["Typed a moment ago."], True)


def test_a_kind_just_chosen_from_a_list_of_many_is_the_kind_of_the_file(slow_tab, tmp_path):
    EVENT_FAMILIES["signups"](num_nodes=300, seed=1).write_csv(tmp_path / "signups.csv")
    export = Export(slow_tab, Files((tmp_path / "signups.csv",)))
    kind = export.snapshot.graph.kinds.categories[2]
    export.page.get_by_role("combobox", name="Kind of node to rank").click()
    export.page.get_by_role("option", name=kind, exact=True).click()
    assert export.nodes() == export.snapshot.result.flagged(top=40, kind=kind)["node"].tolist()
