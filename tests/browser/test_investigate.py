import re

import pandas as pd
import pytest
from playwright.sync_api import expect

from arc_core.cases import Files, Settings, Workspace
from arc_core.cases.findings import Findings
from tests.tables import CHAIN, ids_of, payments

pytestmark = pytest.mark.browser

VICTIMS = ["p20", "p21", "p22"]


def open_bank(tab, folder, names=None):
    frame = payments(*CHAIN)
    frame.to_csv(folder / "payments.csv", index=False)
    accounts = pd.DataFrame({"account": pd.unique(frame[["payer", "payee"]].to_numpy().ravel())})
    accounts["name"] = [(names or {}).get(each, f"Holder of {each}") for each in accounts["account"]]
    accounts.to_csv(folder / "accounts.csv", index=False)
    files = Files((folder / "payments.csv",), folder / "accounts.csv")
    workspace = Workspace.create(Settings("Bank"), files, {"node_name": "name"})
    tab.open(f"/investigate?case={workspace.case.id}")
    return workspace


def find(tab, text):
    field = tab.page.get_by_placeholder("Find a name")
    field.fill(text)
    field.press("Enter")
    return tab.settle()


def press(tab, name):
    tab.page.get_by_role("button", name=name).click()
    return tab.settle()


def drawn(tab):
    return set(tab.page.locator(".flow .node").evaluate_all("boxes => boxes.map(box => box.dataset.node)"))


def on_box(tab, node, entry):
    tab.page.locator(f'.flow [data-node="{node}"]').click()
    tab.page.get_by_role("menuitem", name=entry, exact=True).click()


def test_from_one_mule_to_a_finding_of_just_the_chain_and_its_report(tab, tmp_path):
    workspace, page = open_bank(tab, tmp_path, {"p12": "Moira Mule"}), tab.page
    find(tab, "moira mule")
    assert drawn(tab) == {*VICTIMS, "p11", "p12", "p13", "exit"}
    assert "p12" not in page.url
    page.reload()
    expect(page.get_by_role("heading", name="Moira Mule")).to_be_visible()
    press(tab.settle(), "Make a finding of 12 rows")

    for victim in VICTIMS:
        page.locator(".grid tr", has_text=victim).get_by_label("Tick").check()
    page.get_by_label("Give a verdict").select_option("Victim")
    role = tab.settle().page.locator(".grid tr", has_text="Moira Mule").get_by_label("Role")
    role.fill("")
    role.press_sequentially("money mule")
    role.press("Enter")
    page.get_by_label("Name of the finding").fill("Invoice scam")
    expect(narrative := page.get_by_label("Narrative")).to_have_value(re.compile("19,100"))
    narrative.fill("Three victims paid in.")
    report = tab.download(page.get_by_role("button", name="Report")).decode()

    (finding,) = Findings(workspace).all().values()
    assert (finding.name, finding.narrative) == ("Invoice scam", "Three victims paid in.")
    assert list(finding.rows) == ids_of(CHAIN)
    assert [member.id for member in finding.members if member.role == "money mule"] == ["p12"]
    assert workspace.case.verdicts.victims == VICTIMS
    hops = payments(*CHAIN, background=[]).groupby(["payer", "payee"])["amount"].sum()
    wanted = ["Invoice scam", finding.narrative, *(f"{each:,.0f}" for each in hops)]
    assert [text for text in wanted if text not in report] == []


def test_brushing_narrows_the_trace_and_the_tables_and_the_menu_changes_the_picture(tab, tmp_path):
    open_bank(tab, tmp_path)
    page = find(tab, "p12").page
    plot = page.locator(".st-key-timeline .nsewdrag").bounding_box()
    page.mouse.move(plot["x"] + 0.4 * plot["width"], middle := plot["y"] + plot["height"] / 2)
    page.mouse.down()
    page.mouse.move(plot["x"] + 0.6 * plot["width"], middle, steps=5)
    page.mouse.up()
    expect(page.get_by_role("button", name="Make a finding of 4 rows")).to_be_visible()
    assert drawn(tab.settle()) == {"p21", "p11", "p12", "p13", "exit"}
    expect(page.locator(".grid tr", has=page.get_by_text("p11", exact=True))).to_contain_text("8,051")

    on_box(tab, "p13", "Hide")
    assert drawn(tab.settle()) == {"p21", "p11", "p12"}
    press(tab, "Reset")
    press(tab, "✕")
    assert drawn(tab) > set(VICTIMS)


def test_on_a_slow_server_words_and_verdicts_stay_with_what_they_were_meant_for(slow_tab, tmp_path):
    tab, workspace, page = slow_tab, open_bank(slow_tab, tmp_path), slow_tab.page
    press(find(tab, "p12"), "Make a finding")
    on_box(tab, "p20", "Victim")
    on_box(tab, "p21", "Victim")
    narrative = page.get_by_label("Narrative")
    narrative.fill("")
    narrative.press_sequentially("Typed while the page ran again, and again.", delay=60)
    tab.go("Features")
    (finding,) = Findings(workspace).all().values()
    assert finding.narrative == "Typed while the page ran again, and again."
    assert workspace.case.verdicts.victims == ["p20", "p21"]

    tab.go("Investigate")
    narrative.fill("Written just before the tab was reloaded.")
    page.reload()
    expect(narrative).to_have_value("Written just before the tab was reloaded.")
    tab.settle()
    assert Findings(workspace)[finding.id].narrative == "Written just before the tab was reloaded."


def test_names_stay_text_and_nothing_sticks_out_of_a_narrow_window(new_tab, server, tmp_path):
    tab, fetched = new_tab(server, "dark", 1024), []
    tab.page.on("request", lambda request: "bait" in request.url and fetched.append(request.url))
    awkward = f"<img src={server.url}/bait> ![x]({server.url}/bait) `*a*`"
    open_bank(tab, tmp_path, dict.fromkeys(["p11", "p12", "exit"], awkward))
    page = find(tab, "img src").page
    page.get_by_role("button", name="(p12)").first.click()
    expect(page.get_by_role("heading", name=awkward)).to_be_visible()
    expect(page.locator(".grid").get_by_role("button", name=awkward)).to_be_visible()
    press(tab.settle(), "Make a finding")
    page.get_by_label("Name of the finding").fill(awkward)
    page.keyboard.press("Enter")
    press(tab.settle(), "Findings (1)")
    expect(listed := page.get_by_role("button", name=f"{awkward} 7 members")).to_be_visible()
    page.keyboard.press("Escape")
    press(find(tab, "p13"), "Findings (1)")
    listed.click()
    expect(listed).to_be_hidden()
    expect(page.get_by_label("Name of the finding")).to_have_value(awkward)
    tab.settle().page.get_by_label("Search the table").press_sequentially("p21")
    expect(page.locator(".grid tbody tr")).to_have_count(1)
    assert not fetched
    for part in (page.get_by_test_id("stMain"), page.locator(".flow .sheet")):
        assert part.evaluate("part => part.scrollWidth <= part.clientWidth")
