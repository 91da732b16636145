import io

import pytest
from PIL import Image
from playwright.sync_api import expect

from arc_core.cases import Cut
from arc_core.investigate.scene import MAX_NODES

pytestmark = pytest.mark.browser


@pytest.fixture
def explore(tab):
    tab.open("/explore?sample=payments").ranking()
    return tab.switch("Whole graph")


def test_ten_fast_clicks_all_arrive_and_the_camera_stays(explore):
    tab, mouse = explore, explore.page.mouse
    before, overview = tab.ranking(), tab.view("view.camera")
    mouse.move(*tab.point(tab.central_nodes(1)[0]))
    mouse.wheel(0, -200)
    mouse.down()
    mouse.move(760, 520)
    mouse.up()
    camera, nodes = tab.view("view.camera"), tab.central_nodes(10)
    assert camera["scale"] > overview["scale"]

    for point in [tab.point(node) for node in nodes]:
        mouse.click(*point)
    assert tab.settle().case.verdicts.log["node"].tolist() == nodes
    assert tab.view("view.scene.ids.filter((_, node) => view.status[node] % 4 === 1)") == nodes
    assert tab.ranking() != before
    assert tab.view("view.camera") == camera
    assert tab.view("view.data.scene") is None  # the geometry is not sent again

    mouse.click(*tab.point(nodes[0]))
    assert tab.settle().case.verdicts.normal == sorted(nodes[1:])
    assert tab.go("Data").go("Explore").view("view.camera") == camera


def lasso(tab, centre):
    """Draw a square around a node. Returns the nodes that are surely inside it, and those that may be."""
    page, (x, y) = tab.page, tab.point(centre)
    frame = page.locator(".stage").bounding_box()
    points = tab.view("view.scene.ids.map((id, node) => [id, ...view.point(node)])")
    reach = {node: max(abs(frame["x"] + px - x), abs(frame["y"] + py - y)) for node, px, py in points}
    page.keyboard.down("Shift")
    page.mouse.move(x - 30, y - 30)
    page.mouse.down()
    for dx, dy in [(30, -30), (30, 30), (-30, 30)]:
        page.mouse.move(x + dx, y + dy)
    page.mouse.up()
    page.keyboard.up("Shift")
    return ({node for node in reach if reach[node] < limit} for limit in (29, 31))


def test_a_lasso_leaves_flagged_nodes_out_and_says_so(explore):
    tab = explore
    flagged = set(tab.view("view.scene.ids.filter((_, node) => view.status[node] & 4)"))
    centre = min(flagged & set(tab.view("view.scene.ids.filter((_, node) => view.onScreen(node, 60))")))
    surely, perhaps = lasso(tab, centre)
    assert set() < surely - flagged <= set(tab.settle().case.verdicts.normal) <= perhaps - flagged
    expect(tab.page.locator(".remark")).to_contain_text("Left out")


def test_a_lasso_marks_what_it_encloses_as_one_step(explore):
    tab, page = explore, explore.page
    page.locator(".graph").get_by_role("button", name="Mark anomalous").click()
    surely, perhaps = lasso(tab, tab.central_nodes(1)[0])
    assert surely <= set(tab.settle().case.verdicts.anomalous) <= perhaps
    page.get_by_role("button", name="Undo").click()
    assert tab.settle().case.verdicts.table.empty


def test_search_hover_inspect_and_image(explore):
    tab, page = explore, explore.page
    search = page.get_by_role("combobox", name="Find a node")
    search.press_sequentially("ands")  # the review keys
    search.press("Enter")
    expect(page.locator(".choices")).to_have_text("No name or id contains “ands”.")
    search.fill("T-0123")
    search.press("Enter")
    expect(page.locator(".choices p")).to_have_text("Choose one.")
    assert page.locator(".review h3").inner_text() != "acct-0123"
    page.get_by_role("option", name="acct-0123").click()
    expect(page.locator(".review h3")).to_have_text("acct-0123")
    frame = tab.settle().page.locator(".stage").bounding_box()
    centre = frame["x"] + frame["width"] / 2, frame["y"] + frame["height"] / 2
    assert tab.point("acct-0123") == pytest.approx(centre, abs=1)

    other = tab.central_nodes(2)[1]
    page.mouse.move(*tab.point(other))
    expect(page.locator(".tip b")).to_have_text(other)
    page.mouse.click(*tab.point(other), button="right")
    expect(page.locator(".review h3")).to_have_text(other)
    assert tab.settle().case.verdicts.log.empty

    image = Image.open(io.BytesIO(tab.download(page.get_by_role("button", name="Save as image"))))
    assert len(image.getcolors(10**6)) > 100
    assert len(image.crop((0, 0, 200, 30)).getcolors(10**6)) > 2  # the title


def test_review_by_keys_and_marks_from_the_table(explore):
    tab, page = explore, explore.page
    heading, reviewed = page.locator(".review h3"), []
    page.get_by_placeholder("Add a note").fill("and so on")
    page.locator(".tally").click()
    for key in "asdn":
        reviewed.append(tab.settle() and heading.inner_text())
        page.keyboard.press(key)
        expect(heading).not_to_have_text(reviewed[-1])
    verdicts = tab.settle().case.verdicts
    assert verdicts.of(reviewed).tolist() == ["anomalous", "", "dismissed", "normal"]
    assert verdicts.notes(reviewed).tolist() == ["and so on", "", "", ""]
    assert reviewed[2] not in tab.ranking()
    expect(page.get_by_text("1 hit in 3 reviews")).to_be_visible()
    page.keyboard.press("u")
    expect(heading).to_have_text(reviewed[3])

    node = tab.settle().ranking()[7]
    page.locator(f'li[data-node="{node}"]').get_by_label("Mark as normal").click()
    assert tab.settle().case.verdicts.normal == [node]


def test_a_group_is_judged_as_one(explore):
    tab, page = explore, explore.page
    tab.case.update(cut=Cut(top=60))
    group = tab.switch("Groups").page.locator(".ranking li", has_text="Group 1").first
    size = int(group.locator(".alias").inner_text().split()[0])
    group.locator(".main").click()
    drawn = tab.settle().page.locator(".st-key-evidence .graph")
    assert drawn.evaluate("({view}) => view.scene.ids.length") == size
    page.locator(".review").get_by_role("button", name="Anomalous").first.click()
    assert tab.settle().case.verdicts.reviews == (size, size)


def test_a_large_graph_is_drawn_in_part_and_search_reaches_the_rest(tab, tmp_path):
    size = MAX_NODES + 1
    pairs = [(f"n{node}", f"n{(node * step + 1) % size}") for node in range(size) for step in (node, 7, 11)]
    rows = (f"{source},{target}\n" for source, target in pairs)
    (tmp_path / "large.csv").write_text("source,target\n" + "".join(rows))
    page = tab.open().upload(tmp_path / "large.csv").go("Explore").page
    expect(page.locator(".remark")).to_contain_text(f"of {size:,} nodes")
    drawn, nodes = tab.settle().view("view.scene.own.ids"), tab.central_nodes(3)
    for node in nodes:
        page.mouse.click(*tab.point(node))
        assert tab.settle().view("view.scene.own.ids") == drawn  # it holds still under the pointer
    assert tab.case.verdicts.normal == sorted(nodes)

    hidden = min({f"n{node}" for node in range(size)} - set(drawn))
    page.get_by_role("combobox", name="Find a node").fill(hidden)
    page.keyboard.press("Enter")
    expect(page.locator(".review h3")).to_have_text(hidden)
    assert tab.settle().view("view.scene.ids[view.selected]") == hidden
    assert set(nodes) <= set(tab.view("view.scene.ids"))

    rim = tab.view("view.scene.own.ids.at(-1)")
    neighbours = {node for pair in pairs if rim in pair for node in pair} - {rim}
    assert not neighbours <= set(tab.view("view.scene.ids"))
    page.get_by_role("combobox", name="Find a node").fill(rim)
    page.keyboard.press("Enter")
    linked = tab.settle().view("[...view.ownLinks].map((node) => view.scene.ids[node])")
    assert set(linked) == {rim, *neighbours}
