import io

import pandas as pd
import pytest
from playwright.sync_api import expect

import arc_core

pytestmark = pytest.mark.browser


@pytest.mark.shared
def test_from_an_upload_to_the_flagged_nodes(tab, shared):
    edges = shared / "graphs/dev/bitcoin_otc/edges.csv"
    page = tab.open().upload(edges).page
    expect(page.get_by_test_id("stMetricValue")).to_have_text(["5,881", "21,492", "35,592"])
    page.get_by_role("button", name="Explore").click()
    before = tab.ranking()

    nodes = tab.settle().central_nodes(5)
    for node in nodes:
        page.mouse.click(*tab.point(node))
    result = arc_core.ARCPlus().fit(arc_core.read_graph(edges)).score(normal=nodes)
    assert tab.settle().ranking() != before
    expect(page.locator(".ranking li").first).to_be_in_viewport()
    assert tab.ranking()[:20] == result.scores.nlargest(20).index.tolist()

    columns = tab.go("Attention").page.locator(".st-key-attention .xtick text")
    expect(columns).to_have_count(5)
    assert sorted(columns.all_text_contents()) == sorted(nodes)

    content = tab.download(tab.go("Export").page.get_by_role("button", name="Flagged nodes (CSV)"))
    exported, expected = pd.read_csv(io.BytesIO(content), dtype={"node": str}), result.flagged()
    assert exported["node"].tolist() == expected["node"].tolist() != []
    assert exported["score"].tolist() == pytest.approx(expected["score"].tolist(), rel=1e-4)


def test_lp_gad_runs_through_clicks_and_a_refresh_until_cancelled(tab):
    page = tab.open("/explore?sample=payments").page
    tab.ranking()
    tab.case.update(lp_gad={"epochs": 100_000})
    page.get_by_role("radio", name="LP-GAD").click()
    page.get_by_role("button", name="Run LP-GAD").click()
    expect(page.get_by_text(" left")).to_be_visible()
    page.mouse.click(*tab.point(tab.central_nodes(1)[0]))
    expect(page.get_by_role("button", name="Marks: 1")).to_be_visible()
    page.reload()
    expect(page.get_by_text("Loss ")).to_be_visible()
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_text("Cancelled")).to_be_visible()

    tab.case.update(lp_gad={"epochs": 20})
    page.get_by_role("button", name="Run LP-GAD").click()
    expect(page.get_by_text("not your marks")).to_be_visible()
    assert tab.case.verdicts.anomalous == []
    page.get_by_role("button", name="Confirm candidates").click()
    page.get_by_test_id("stPopoverBody").get_by_role("button", name="Anomalous").first.click()
    expect(page.get_by_text("Outdated")).to_be_visible()
    assert len(tab.case.verdicts.anomalous) == 1


def test_a_case_is_exported_deleted_and_imported(tab, tmp_path):
    page = tab.open("/?sample=network").page
    case = tab.case
    case.record({"host-0007": "normal"})
    row, file = page.locator(f".st-key-case-{case.id}"), tmp_path / "network.arccase"
    file.write_bytes(tab.download(row.get_by_role("button", name="Export")))
    row.get_by_role("button", name="Delete").click()
    page.get_by_role("button", name="Delete for good").click()
    expect(row).to_have_count(0)
    assert not case.folder.exists()

    tab.settle().page.get_by_role("button", name="Import a case file").click()
    expect(page.get_by_text("Case file", exact=True)).to_be_visible()
    assert tab.upload(file, to="Case file").case.verdicts.normal == ["host-0007"]


def test_a_column_of_a_headerless_file_can_be_named(tab, tmp_path):
    edges = tmp_path / "bare.csv"
    edges.write_text("".join(f"n{row % 9},n{row * row % 7},{row**3 % 50}.5\n" for row in range(28)))
    page = tab.open().upload(edges).page
    page.get_by_text("Correct a guess").click()
    editor = page.get_by_test_id("stForm").get_by_test_id("stDataFrame")
    field = page.locator("#portal textarea")
    for _ in range(20):  # the grid ignores clicks until it has been measured and drawn, and gives no sign
        editor.dblclick(position={"x": editor.bounding_box()["width"] - 30, "y": 50})
        if tab.settle() and field.is_visible():
            break
    field.fill("rating", timeout=10_000)
    page.keyboard.press("Enter")
    expect(editor.get_by_role("gridcell", include_hidden=True).last).to_have_text("rating")
    tab.settle().page.get_by_role("button", name="Read again").click()
    expect(page.get_by_text("Edge columns in use")).to_contain_text("rating (number)")
    assert tab.case.data.options == {"edge_names": {"column 3": "rating"}}
