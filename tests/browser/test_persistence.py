import pytest
from playwright.sync_api import expect

from arc_core.cases import Cut

pytestmark = pytest.mark.browser


def marks(tab, count):
    expect(tab.page.get_by_role("button", name=f"Marks: {count}")).to_be_visible()
    return tab.settle().view("view.scene.ids.filter((_, node) => view.status[node] % 4 === 1)")


def test_marks_outlast_a_refresh_a_second_tab_and_a_restart(fresh_server, new_tab):
    first = new_tab(fresh_server).open("/explore?sample=network")
    first.ranking()
    nodes = first.central_nodes(4)
    first.page.mouse.click(*first.point(nodes[0]))
    first.settle().go("Data").go("Explore").page.reload()
    assert marks(first, 1) == nodes[:1]

    second = new_tab(fresh_server).open(f"/explore?case={first.case.id}")
    second.page.mouse.click(*second.point(nodes[1]))
    assert marks(second, 2) == nodes[:2]
    first.page.mouse.click(*first.point(nodes[2]))  # this tab has not yet seen the other's mark
    assert marks(first, 3) == nodes[:3]
    ranking = first.ranking()
    dismissed = ranking[0]  # after a restart nothing is selected, and the queue is at its head

    fresh_server.kill()
    fresh_server.start()
    second.page.reload()
    assert (marks(second, 3), second.ranking()) == (nodes[:3], ranking)
    first.settle().page.keyboard.press("d")  # left open, it reconnects by itself, and heeds the first key
    first.settle().page.mouse.click(*first.point(nodes[3]))
    assert marks(first, 4) == nodes
    assert first.case.verdicts.log["node"].tolist() == [*nodes[:3], dismissed, nodes[3]]


def test_a_closed_panel_does_not_undo_a_change_from_elsewhere(tab):
    page = tab.open("/explore?sample=network").page
    page.get_by_role("button", name="Flagged:").click()
    page.get_by_role("radio", name="A number").click()
    expect(page.get_by_role("spinbutton", name="Number of nodes")).to_be_visible()
    tab.settle().page.keyboard.press("Escape")
    tab.case.update(cut=Cut(top=33))
    for node in tab.central_nodes(2):
        page.mouse.click(*tab.point(node))
        tab.settle()
    expect(page.get_by_role("button", name="Flagged: 33")).to_be_visible()
