"""Each mishap gets a plain message and loses nothing."""

import pytest
from playwright.sync_api import expect

from arc_core.cases import export_case

pytestmark = pytest.mark.browser


def error(tab):
    return expect(tab.page.get_by_test_id("stAlertContentError"))


def test_wrong_files_leave_the_open_case_alone(tab, tmp_path):
    case = tab.open("/?sample=network").case
    case.record({"host-0007": "normal"})
    picture, damaged = tmp_path / "picture.png", tmp_path / "damaged.arccase"
    picture.write_bytes(tab.page.screenshot())
    damaged.write_bytes(export_case(case)[:-200])

    error(tab.upload(picture)).to_contain_text("picture.png")
    tab.open(f"/?case={case.id}").page.get_by_role("button", name="Import a case file").click()
    expect(tab.page.get_by_text("Case file", exact=True)).to_be_visible()
    error(tab.upload(damaged, to="Case file")).to_contain_text("damaged.arccase is damaged")
    expect(tab.go("Explore").page.get_by_role("button", name="Marks: 1")).to_be_visible()
    assert tab.case == case


def test_a_run_goes_on_through_an_upload_of_other_data(tab, tmp_path):
    page = tab.open("/explore?sample=network").page
    case = tab.case
    case.update(lp_gad={"epochs": 100_000})
    page.get_by_role("radio", name="LP-GAD").click()
    page.get_by_role("button", name="Run LP-GAD").click()
    expect(page.get_by_text("Loss ")).to_be_visible()

    (tmp_path / "other.csv").write_text("from,to\nann,bob\nbob,cy\n")
    assert sorted(tab.go("Data").upload(tmp_path / "other.csv").go("Explore").ranking()) == [
        "ann",
        "bob",
        "cy",
    ]
    tab.open(f"/explore?case={case.id}").page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_text("Cancelled")).to_be_visible()


def test_a_verdict_on_a_case_deleted_elsewhere_is_refused(tab):
    tab.open("/explore?sample=network").ranking()
    tab.case.delete()
    tab.page.keyboard.press("a")
    error(tab.settle()).to_contain_text("This case is no longer on this computer")
    expect(tab.page.get_by_text("No graph is open yet")).to_be_visible()
