"""Patterns and rows on the bank sample, with a server whose every run takes a second."""

import pandas as pd
import pytest
from playwright.sync_api import expect

from arc_core.cases import Workspace
from arc_core.cases.findings import findings_of
from arc_core.cases.samples import SAMPLES

pytestmark = pytest.mark.browser


@pytest.fixture
def tab(slow_tab):
    slow_tab.open("/explore?sample=bank").ranking()
    return slow_tab.settle()


def test_a_pattern_is_judged_as_a_unit_but_never_before_it_is_on_screen(tab):
    page = tab.page
    chain = next(each for each in Workspace.open(tab.case).findings().result.patterns if each.kind == "chain")
    page.get_by_role("tab", name="Patterns").click()
    page.keyboard.press("a")
    tab.settle().page.locator(".ranking li", has_text=chain.text).locator(".main").click()
    page.keyboard.press("a")
    expect(page.locator(".said")).to_contain_text("Anomalous was not recorded")
    assert tab.settle().case.verdicts.undoable is None
    expect(page.locator(".facts")).to_contain_text(f"{len(chain.rows)} rows and {len(chain.core)} core nodes")

    page.get_by_role("button", name="Keep as finding").click()
    tab.settle().page.keyboard.press("a")
    verdicts = tab.settle().case.verdicts
    assert (verdicts.anomalous, verdicts.anomalous_rows) == (sorted(chain.core), sorted(chain.rows))

    tab.switch("Findings").page.locator(".ranking .main").click()
    victim = chain.nodes[-1]
    tab.settle().page.locator(f'.story [data-node="{victim}"]').first.click()
    page.keyboard.press("v")
    assert tab.settle().case.verdicts.victims == [victim]
    assert tab.view("view.status[view.scene.index.get(argument)] & 131", victim) == 128
    expect(page.locator(".legend")).to_contain_text("Victim")
    (finding,) = findings_of(Workspace.open(tab.case).findings()).values()
    page.get_by_label("Investigate this finding").click()
    page.wait_for_function("document.title.startsWith('Investigate')")
    assert set(finding.rows) == set(chain.rows)


def test_names_and_rows_are_found_and_a_row_takes_a_note_and_a_verdict(tab):
    page, find = tab.page, tab.page.get_by_role("combobox", name="Find a node")
    node, name = pd.read_csv(SAMPLES["bank"].nodes).drop_duplicates("name", keep=False).iloc[0, :2]
    find.fill(name[:-1].lower())
    page.get_by_role("option", name=f"{node} {name}").click()
    expect(page.locator(".review .name")).to_have_text(name)

    find.fill("T4975")
    find.press("Enter")
    expect(page.locator(".review h3")).to_have_text("Row T4975")
    tab.settle().page.get_by_role("textbox", name="Note").fill("ask the branch")
    page.keyboard.press("Enter")
    tab.settle().page.keyboard.press("n")
    rows = tab.settle().case.verdicts.rows
    assert rows[["verdict", "note"]].to_records().tolist() == [("T4975", "normal", "ask the branch")]
    page.keyboard.press("u")
    expect(page.locator(".said")).to_have_text("Took back the verdict on row T4975.")


def test_a_group_that_the_queue_brought_stays_while_a_member_is_looked_at(tab):
    drawn = tab.switch("Groups").page.locator(".st-key-own .graph")
    members, (x, y) = drawn.evaluate("({view}) => [view.scene.ids, view.point(1)]")
    drawn.locator(".stage > canvas").click(position={"x": x, "y": y})
    expect(tab.page.locator(".facts")).to_contain_text(f"Showing {members[1]}")
    tab.settle().page.keyboard.press("a")
    assert tab.settle().case.verdicts.anomalous == sorted(members)
