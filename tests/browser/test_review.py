"""An analyst who never waits, on a server whose every run takes a second."""

import re
from itertools import pairwise

import pytest
from playwright.sync_api import expect

from arc_core.cases import Cut, Files, Workspace

pytestmark = pytest.mark.browser

NOTE = "and dormant since June"  # holds every review key


@pytest.fixture
def tab(slow_tab):
    slow_tab.open("/explore?sample=payments").ranking()
    return slow_tab.switch("Whole graph")


def shown(tab):
    return tab.settle().page.locator(".review h3").inner_text()


def saved(tab):
    table = tab.settle().case.verdicts.table
    return {node: (verdict, note) for node, verdict, note, _ in table.itertuples()}


def note(tab):
    return tab.page.get_by_role("textbox", name="Note")


def at_once(tab, *steps):
    """Keys, or the focus into `.parts` of the panel, with no chance for a run to come between them."""
    tab.page.locator(".review").evaluate(
        """(panel, steps) => steps.forEach((step) => step[0] === "."
            ? panel.querySelector(step).focus()
            : panel.dispatchEvent(new KeyboardEvent("keydown", { key: step, composed: true })))""",
        list(steps),
    )


def row(tab, node):
    return tab.page.locator(f'.ranking li[data-node="{node}"] .main')


def test_a_note_begun_just_after_a_verdict_stays_with_its_node(tab):
    first, page = shown(tab), tab.page
    at_once(tab, "a", ".note")
    page.keyboard.type(NOTE, delay=120)
    assert shown(tab) == first
    expect(page.locator(".st-key-evidence")).to_be_visible()
    expect(page.locator(".keys")).to_contain_text("Keys off")
    page.keyboard.press("Enter")
    assert saved(tab) == {first: ("anomalous", NOTE)}
    second = shown(tab)
    expect(note(tab)).to_have_value("")
    page.keyboard.press("d")
    assert saved(tab) == {first: ("anomalous", NOTE), second: ("dismissed", "")}

    page.get_by_role("button", name="Add why").click()
    page.keyboard.type("payroll\n")
    assert saved(tab) == {first: ("anomalous", NOTE), second: ("dismissed", "payroll")}


def test_one_key_judges_one_node_and_a_key_too_early_is_refused(tab):
    first = shown(tab)
    at_once(tab, "a", "n", "d")
    assert saved(tab) == {first: ("anomalous", "")}
    expect(tab.page.locator(".said")).to_contain_text("Dismiss was not recorded")


def test_an_item_that_has_only_just_appeared_cannot_be_judged(tab):
    first = shown(tab)
    tab.page.locator(".review h3").evaluate(
        """(title) => new MutationObserver(() => dispatchEvent(new KeyboardEvent("keydown", { key: "n" })))
            .observe(title, { childList: true })"""
    )
    tab.page.keyboard.press("a")
    assert saved(tab) == {first: ("anomalous", "")}
    expect(tab.page.locator(".said")).to_contain_text("Normal was not recorded")


def test_words_typed_beside_the_note_and_a_held_key_judge_nothing_more(tab):
    at_once(tab, *f"x{NOTE}")
    assert saved(tab) == {}
    tab.page.wait_for_function("(panel) => performance.now() > panel.typedAt + 400", arg=panel(tab))
    first = shown(tab)
    tab.page.keyboard.down("a")
    assert shown(tab) != first
    tab.page.keyboard.down("a")
    assert saved(tab) == {first: ("anomalous", "")}


def panel(tab):
    return tab.page.locator(".review").evaluate_handle("(root) => root.panel")


def test_a_note_is_kept_however_the_writing_ends(tab):
    page, nodes = tab.page, tab.ranking()[:5]
    for node, following in pairwise(nodes[:3]):
        note(tab).click()
        page.keyboard.type(f"{NOTE} {node}")
        row(tab, following).click()
    note(tab).click()
    page.keyboard.type("left the page")
    assert len(saved(tab.go("Data"))) == 3

    def go_back():
        while page.locator(".review").count():  # a page can be in the history twice
            page.go_back()
            tab.settle()

    for node, leave in [(nodes[3], page.reload), (nodes[4], go_back)]:
        row(tab.go("Data").go("Explore"), node).click()
        note(tab).press_sequentially(f"left {node}")
        leave()
        page.get_by_test_id("stTopNavLink").first.wait_for()
        tab.settle()
    texts = [
        *(f"{NOTE} {node}" for node in nodes[:2]),
        "left the page",
        *(f"left {node}" for node in nodes[3:]),
    ]
    assert saved(tab) == {node: ("", text) for node, text in zip(nodes, texts, strict=True)}
    assert page.evaluate("Object.keys(localStorage).filter((key) => key.startsWith('arc-unsaved'))") == []


def test_a_note_that_could_not_be_sent_is_saved_when_the_case_is_next_opened(new_tab, fresh_server):
    tab = new_tab(fresh_server).open("/explore?sample=network")
    node, address = shown(tab), f"/explore?case={tab.case.id}"
    fresh_server.kill()
    note(tab).press_sequentially(NOTE)
    tab.page.goto("about:blank")
    fresh_server.start()
    assert saved(tab.open(address)) == {node: ("", NOTE)}


def test_undo_takes_back_a_skip_first_and_redo_repeats_both(tab):
    keyboard, first = tab.page.keyboard, shown(tab)
    keyboard.press("a")
    second = shown(tab)
    at_once(tab, "s", "u")
    assert (shown(tab), saved(tab)) == (second, {first: ("anomalous", "")})
    keyboard.press("u")
    assert (shown(tab), saved(tab)) == (first, {})
    tab.page.get_by_role("button", name="Redo").click()
    keyboard.press("r")
    assert shown(tab) not in (first, second)
    assert saved(tab) == {first: ("anomalous", "")}


def test_undo_after_a_refused_skip_spares_the_verdict(tab):
    first = shown(tab)
    at_once(tab, "a", "s")
    tab.settle().page.wait_for_function("(panel) => performance.now() > panel.typedAt + 400", arg=panel(tab))
    tab.page.keyboard.press("u")
    expect(tab.page.locator(".said")).to_contain_text("Skip was not recorded. Undo again")
    assert saved(tab) == {first: ("anomalous", "")}


def test_actions_from_different_panels_keep_their_order(tab):
    first, second, third = tab.central_nodes(3)
    for node in (first, second):
        tab.page.mouse.click(*tab.point(node))
    tab.page.keyboard.press("u")
    tab.page.mouse.click(*tab.point(third), button="right")
    tab.page.keyboard.press("d")
    assert saved(tab) == {first: ("normal", ""), third: ("dismissed", "")}


def test_undo_does_not_take_back_an_unseen_step_of_another_tab(tab):
    tab.page.keyboard.press("a")
    tab.settle().case.record({"acct-0007": "normal"})
    tab.page.keyboard.press("u")
    assert len(saved(tab)) == 2
    refusal = tab.go("Data").page.locator(".arc-refusals").get_by_role("alert")
    expect(refusal).to_contain_text("changed elsewhere")
    refusal.get_by_role("button", name="Close").click()
    expect(refusal).to_have_count(0)


def test_a_verdict_on_data_that_has_been_replaced_is_refused(tab, tmp_path):
    first = shown(tab)
    (tmp_path / "newer.csv").write_text(f"source,target\n{first},b\nb,c\n")
    Workspace.open(tab.case).reread(Files((tmp_path / "newer.csv",)), {})
    tab.page.keyboard.press("n")
    assert saved(tab) == {}
    expect(tab.page.locator(".arc-refusals")).to_contain_text(f"The verdict on {first} was not saved")


def test_the_keys_work_or_say_that_they_are_off(tab):
    page, keys = tab.page, tab.page.locator(".keys")
    page.get_by_role("radio", name="ARC", exact=True).click()
    judged = [shown(tab)]
    page.keyboard.press("d")

    page.get_by_role("combobox", name="Find a node").click()
    expect(keys).to_contain_text("Keys off")
    page.keyboard.type(" acct-0123 \nd")
    judged.append("acct-0123")

    tab.settle().page.get_by_role("button", name="Marks:").click()
    expect(keys).to_contain_text("Keys off")
    page.keyboard.press("a")
    page.keyboard.press("Escape")
    expect(keys).to_have_text("Keys on")

    page.get_by_role("combobox", name="Show").click()
    expect(keys).to_contain_text("Keys off")
    page.get_by_role("option", name="Suggested normal").click()
    expect(keys).to_have_text("Keys on")
    judged.append(shown(tab))
    assert tab.ranking()[0] == judged[-1]
    page.keyboard.press("d")
    assert saved(tab) == dict.fromkeys(judged, ("dismissed", ""))


def test_a_group_stays_under_review_while_its_members_are_looked_at(tab):
    page = tab.page
    tab.case.update(cut=Cut(top=60))
    row(tab, tab.ranking()[1]).click()
    page.get_by_role("tab", name="Groups").click()
    page.locator(".ranking li", has_text="Group 1").first.locator(".main").click()
    drawn = tab.settle().page.locator(".st-key-evidence .graph")
    members = drawn.evaluate("({view}) => view.scene.ids")
    page.get_by_role("switch").uncheck()
    page.get_by_role("switch").check()  # the focus stays on it
    drawn = tab.settle().page.locator(".st-key-evidence .graph")
    x, y = drawn.evaluate("({view}) => view.point(1)")
    drawn.locator(".stage > canvas").click(position={"x": x, "y": y})
    expect(page.locator(".facts")).to_contain_text(f"Showing {members[1]}")

    tab.case.update(cut=Cut(top=1))  # the group on screen is no longer one of the ranking's
    page.mouse.click(*tab.point(members[-1]))
    page.keyboard.press("a")
    assert saved(tab) == dict.fromkeys(members, ("anomalous", ""))
    page.keyboard.press("u")
    assert (shown(tab), saved(tab)) == (f"Group of {len(members)} nodes", {})


# Marks a node, and clicks a button once the server has run the page anew but the browser has not drawn it.
CLICK_BEFORE_THE_REDRAW = """async (button, node) => {
    const { view } = document.querySelector('[class*="st-key-graph-"] [data-testid=stBidiComponentIsolated]')
        .shadowRoot.querySelector(".graph");
    view.click(view.scene.index.get(node));
    await new Promise((sent) => setTimeout(sent, 300));
    for (const end = Date.now() + 3000; Date.now() < end; );
    button.click();
}"""


def test_removing_all_marks_spares_one_that_was_not_yet_counted(tab):
    page, (first, second) = tab.page, tab.central_nodes(2)
    page.mouse.click(*tab.point(first))
    tab.settle().page.get_by_role("button", name="Marks: 1").click()
    tab.settle().page.get_by_role("button", name="Remove all marks").evaluate(CLICK_BEFORE_THE_REDRAW, second)
    assert saved(tab) == {second: ("normal", "")}


# As soon as the part is redrawn, clicks whatever is then at the point.
CLICK_AS_IT_MOVES = """(part, [x, y]) => {
    const watcher = new MutationObserver(() => {
        if (window.arcOutbox.after(window.arcOutbox.receipt).length) return;
        watcher.disconnect();
        const target = part.getRootNode().elementFromPoint(x, y);
        for (const type of ["pointerdown", "pointerup", "click"]) {
            const at = { clientX: x, clientY: y, detail: 1, pointerId: 1, bubbles: true };
            target.dispatchEvent(new PointerEvent(type, at));
        }
    });
    watcher.observe(part, { childList: true });
}"""


def test_a_line_that_has_just_slid_under_the_pointer_is_not_marked(tab):
    page, first = tab.page, shown(tab)
    box = page.get_by_label("Mark as normal").first.bounding_box()
    page.locator(".ranking ol").evaluate(CLICK_AS_IT_MOVES, [box["x"] + 9, box["y"] + 9])
    page.keyboard.press("d")
    assert saved(tab) == {first: ("dismissed", "")}
    expect(page.locator(".ranking .warning")).to_contain_text("Nothing was marked")


def test_a_picture_that_has_just_moved_is_not_marked(tab):
    page, box = tab.page, tab.page.locator(".stage").bounding_box()
    page.mouse.move(*(centre := [box["x"] + box["width"] / 2, box["y"] + box["height"] / 2]))
    page.locator(".legend").evaluate(CLICK_AS_IT_MOVES, centre)
    page.get_by_role("combobox", name="Find a node").fill("acct-0123")
    page.keyboard.press("Enter")
    assert saved(tab) == {}
    expect(page.locator(".remark")).to_contain_text("Nothing was marked")


def test_find_takes_a_bare_id_or_offers_a_choice(slow_tab, tmp_path):
    rows = "".join(f"{user},{film}\n" for user in range(1, 30) for film in range(1, 4 + user % 3))
    (tmp_path / "ratings.csv").write_text(f"user,film\n{rows}")
    tab = slow_tab.open().upload(tmp_path / "ratings.csv").go("Explore")
    page, search = tab.page, tab.page.get_by_role("combobox", name="Find a node")
    search.fill("17 ")
    search.press("Enter")
    assert shown(tab) == "user:17"
    expect(page.locator(".keys")).to_have_text("Keys on")
    search.fill("2")
    search.press("Enter")
    expect(page.locator(".choices p")).to_have_text(re.compile("Choose"))
    choices = page.locator(".choices").get_by_role("option").all_inner_texts()
    assert (shown(tab), set(choices[:2])) == ("user:17", {"user:2", "film:2"})
    for key in ["ArrowDown", "ArrowDown", "Enter", "a"]:
        page.keyboard.press(key)
    assert saved(tab) == {choices[1]: ("anomalous", "")}
