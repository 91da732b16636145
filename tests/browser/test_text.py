import csv

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.browser

PARTS = """.st-key-toolbar, .st-key-guidance, .bar, .bar .list, .graph .tools, .legend, .ranking footer,
    .ranking .head, .review, .card, .verdicts, .onward, .st-key-evidence [role=tablist]"""
OVERFLOWING = """(parts) => parts.filter((part) => {
    const frame = part.getBoundingClientRect();
    const boxes = [...part.querySelectorAll("p, button, span")].map((inner) => inner.getBoundingClientRect());
    return part.scrollWidth > part.clientWidth + 1
        || boxes.some((box) => box.height && (box.top < frame.top - 2 || box.bottom > frame.bottom + 2));
}).map((part) => part.className)"""


def test_ids_notes_and_names_are_shown_literally(tab, tmp_path):
    # Anything that these fetched would come from the test's own server.
    bait = f"{tab.server.url}/bait"
    awkward = [f"![x]({bait})", f"<img src={bait}>", "=1+1", "`*a*` $b$ :red[c] :smile: -> d"]
    fetched = []
    tab.page.on("request", lambda request: "bait" in request.url and fetched.append(request.url))
    edges = tmp_path / "_edges_ [a](b).csv"
    with edges.open("w", newline="") as file:
        rows = [
            (awkward[step % 4], f"n{step % 7}", step * step, f"2025-01-{step + 1:02}") for step in range(24)
        ]
        csv.writer(file).writerows([("source", "target", f"<img src={bait}> ![y]({bait})", "time"), *rows])
    page = tab.open().upload(edges).page
    expect(page.get_by_role("heading", name=edges.stem, exact=True)).to_be_visible()
    assert set(awkward) <= set(tab.go("Explore").ranking())

    for node, panel in zip(awkward, ["Why", "Values", "Rows", "Neighbours"], strict=True):
        page.mouse.click(*tab.point(node))
        expect(page.locator(".tip b").first).to_have_text(node)
        expect(page.locator(".review h3")).to_have_text(node)
        tab.settle().page.get_by_placeholder("Add a note").fill(awkward[1])
        page.locator(".st-key-evidence").get_by_role("tab", name=panel).click()
        tab.settle()
    expect(page.locator(".ranking small", has_text=awkward[1])).to_have_count(4)

    page.get_by_role("button", name="Marks: 4").click()
    page.get_by_label("Paste ids").fill(f"n1\n![z]({bait})")
    page.get_by_role("button", name="Mark them").click()
    expect(page.get_by_test_id("stAlertContentSuccess")).to_contain_text("1 of 2 ids")
    assert tab.case.verdicts.normal == sorted([*awkward, "n1", f"![z]({bait})"])
    page.keyboard.press("Escape")
    for name in ["Selected", "Rows", "Patterns", "Log"]:
        tab.switch(name)
    for title in ["Features", "Attention", "Export"]:
        tab.go(title)
    assert fetched == []


@pytest.mark.parametrize("width", [1024, 1100])
def test_long_ids_can_be_told_apart_and_a_narrow_window_clips_nothing(new_tab, server, tmp_path, width):
    # They differ at the start, in the middle or at the end alone.
    ids = [f"{a}-holding-company-{b}-settlement-account-{c}" for a in "xyz" for b in range(4) for c in "pq"]
    rows = (
        f"{node},{ids[(place * step + 1) % len(ids)]}\n" for place, node in enumerate(ids) for step in (2, 5)
    )
    (tmp_path / "long.csv").write_text("source,target\n" + "".join(rows))
    tab = new_tab(server, width=width).open().upload(tmp_path / "long.csv").go("Explore")
    tab.ranking()
    names = tab.settle().page.locator(".ranking .name").all_inner_texts()
    assert len(set(names)) == len(ids)
    for sample in [None, "reviews", "bank"]:
        if sample:
            tab.open(f"/explore?sample={sample}").ranking()
        parts = tab.settle().page.locator(PARTS)
        assert parts.count() > len(ids)
        assert parts.evaluate_all(OVERFLOWING) == []


def test_a_status_of_two_lines_is_shown_whole(new_tab, server):
    tab = new_tab(server, width=1024).open("/explore?sample=logons")
    tab.case.record(dict.fromkeys(tab.ranking()[:3], "normal"))
    line = tab.switch("Patterns").page.locator(".st-key-guidance")
    expect(line).to_contain_text("looks anomalous")
    assert line.evaluate_all(OVERFLOWING) == []
