"""The buttons in the status line, clicked faster than the page follows."""

import pytest
from playwright.sync_api import expect

from arc_core.cases import Files, Settings, Verdict, Workspace
from arc_core.cases.samples import SAMPLES

pytestmark = pytest.mark.browser


def test_a_second_click_does_not_unmark_a_node_that_was_never_named(slow_tab):
    workspace = Workspace.create(Settings("Doubts"), Files((SAMPLES["payments"].edges,)))
    case, snapshot = workspace.case, workspace.findings()
    marks = [*snapshot.suggestions, *snapshot.graph.ids[snapshot.order[:4]]]
    case.record(dict.fromkeys(marks, Verdict.NORMAL))
    result = workspace.findings().result
    named, *others = sorted(result.doubtful, key=result.ranks.get)
    assert others

    line = slow_tab.open(f"/explore?case={case.id}").page.locator(".st-key-guidance")
    expect(line).to_contain_text(f"Ranked by ARC+, from {len(marks)} normal marks. {named} is marked normal")
    with slow_tab.page.expect_event("console", lambda message: message.text == "clicked twice"):
        line.get_by_role("button", name="Unmark it").evaluate(
            "b => { b.click(); setTimeout(() => { b.click(); console.log('clicked twice'); }, 400); }"
        )
    slow_tab.settle()
    assert set(marks) - set(case.verdicts.normal) == {named}
