"""Clicks in figures and tables, and downloads, on the Features, Attention and Export pages."""

import io
import zipfile
from functools import partial

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from PIL import Image
from playwright.sync_api import expect

import arc_core
from arc_core.cases import Cut, Files, Settings, Verdict, Workspace
from arc_core.cases.samples import SAMPLES

pytestmark = pytest.mark.browser

PAYMENTS = SAMPLES["payments"]


def new_case(edges, nodes=None):
    return Workspace.create(Settings("![x](http://127.0.0.1:9/x)"), Files((edges,), nodes)).case


def click_middle(tab, element):
    element.scroll_into_view_if_needed()
    box = element.bounding_box()
    middle = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    tab.page.mouse.move(*middle, steps=3)
    tab.page.wait_for_timeout(300)  # Plotly takes a click only after it has seen the hover
    tab.page.mouse.click(*middle)
    tab.settle()


def selection(tab):
    return tab.page.get_by_test_id("stPageLink").filter(has_text="rank")


def test_a_node_chosen_in_a_figure_or_table_is_selected_everywhere(tab):
    tab.open("/attention?sample=payments")
    heatmap = tab.page.locator(".st-key-attention")
    rows = heatmap.locator(".ytick text").all_text_contents
    expect(heatmap.locator(".ytick text")).to_have_count(24)
    for row in (2, 15, 2):
        node = rows()[row]
        click_middle(tab, heatmap.locator(".point").nth(10 * row + 4))
        expect(selection(tab)).to_contain_text(node)
    expect(selection(tab.go("Features"))).to_contain_text(node)

    table = tab.go("Export").page.locator(".st-key-flagged")
    for rank, y in ((2, 150), (1, 75)):
        table.click(position={"x": 130, "y": y})
        expect(selection(tab.settle())).to_contain_text(f"rank {rank}")


def test_a_bar_chooses_its_feature_and_a_figure_can_be_saved(tab):
    tab.open("/features?sample=payments")
    bars = tab.page.locator(".st-key-smoothness")
    click_middle(tab, bars.locator(".point").nth(2))
    expect(tab.page.get_by_text("What feature 3 is made of")).to_be_visible()

    figure = tab.page.locator(".st-key-derived_smoothness")
    image = Image.open(io.BytesIO(tab.download(figure.get_by_role("button", name="Download plot"))))
    pixels = np.asarray(image.convert("RGBA"))
    ink = (pixels != 255).any(axis=2)
    assert not ink[:, :4].any() and not ink[:, -4:].any() and not ink[:4].any() and not ink[-4:].any()
    assert ink[20:70, 30:500].any(axis=0).mean() > 0.5  # the title, above where the figure begins
    assert figure.locator(".gtitle").count() == 0


def test_every_download_holds_the_flags_of_the_python_interface(tab):
    case = new_case(PAYMENTS.edges, PAYMENTS.nodes)
    graph = arc_core.read_graph(PAYMENTS.edges, PAYMENTS.nodes)
    normal = sorted(graph.ids)[:5]
    case.record(dict.fromkeys(normal, Verdict.NORMAL))
    case.update(cut=Cut(top=20))
    flagged = arc_core.ARCPlus().fit(graph).score(normal).flagged(top=20)["node"].tolist()
    tab.open(f"/export?case={case.id}")

    def file(label):
        return io.BytesIO(tab.download(tab.page.get_by_role("button", name=label)))

    for kind, read in (("CSV", pd.read_csv), ("Excel", partial(pd.read_excel, engine="openpyxl"))):
        assert read(file(f"Flagged nodes ({kind})"))["node"].tolist() == flagged
        everyone = read(file(f"All nodes ({kind})"))
        assert (len(everyone), everyone["node"][everyone["flagged"]].tolist()) == (graph.num_nodes, flagged)
        behind = pd.read_csv(PAYMENTS.edges).query("payer in @flagged or payee in @flagged")
        assert read(file(f"Edge rows ({kind})"))["amount"].tolist() == behind["amount"].tolist()
    assert list(nx.read_graphml(file("Subgraph"))) == flagged
    assert "case.json" in zipfile.ZipFile(file("Whole case")).namelist()
    tab.page.set_content(file("Report").read().decode())
    expect(tab.page.locator("#flagged bdi")).to_have_text(flagged)
    expect(tab.page.locator(".record")).to_contain_text(case.data.checksums[0][1])


def test_ids_are_literal_text_in_figures(tab, tmp_path):
    ids = ["<b>x</b>", "![x](/x)", "<img src=x>", "007", "7", "%{x}", "&amp;", "2025-01-01"]
    edges = pd.DataFrame({"source": ids + ids[:1] * 2, "target": ids[1:] + ids[:1] + ids[3:5]})
    edges.to_csv(tmp_path / "edges.csv", index=False)
    case = new_case(tmp_path / "edges.csv")
    case.record(dict.fromkeys(ids[:2], Verdict.NORMAL))
    heatmap = tab.open(f"/attention?case={case.id}").page.locator(".st-key-attention")
    expect(heatmap.locator(".ytick text")).to_have_count(6)
    assert sorted(heatmap.locator(".xtick text, .ytick text").all_text_contents()) == sorted(ids)
    row = heatmap.locator(".ytick text").all_text_contents().index("<img src=x>")
    click_middle(tab, heatmap.locator(".point").nth(2 * row))
    expect(selection(tab)).to_contain_text("<img src=x>")


def test_tables_offer_no_unguarded_csv_of_their_own(tab):
    table = tab.open("/export?sample=payments").page.locator(".st-key-flagged")
    table.hover()
    expect(table.get_by_role("button", name="Search")).to_be_visible()
    expect(table.get_by_role("button", name="CSV")).to_have_count(0)
