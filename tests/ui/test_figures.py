import numpy as np
import pandas as pd

from arc_core.inspection.attention import AttentionMap, Plane
from arc_ui.figures.attention import attention_heatmap, drift_figure
from arc_ui.figures.features import makeup_bars
from arc_ui.figures.labels import distinct_labels

TAG = '<a href="x">y</a>'
ESCAPED = '&lt;a href="x"&gt;y&lt;/a&gt;'


def test_each_cell_of_a_heatmap_lies_at_its_node_and_example():
    examples = ["007", "7", TAG]
    blocks = {
        "Most anomalous": pd.DataFrame([[0.5, 0.3, 0.2]], ["2025-01-01"], examples),
        "Typical": pd.DataFrame([[0.1, 0.2, 0.7], [0, 1, 0]], ["1e3", TAG], examples),
    }
    figure = attention_heatmap(AttentionMap(blocks, pd.Series([1, 1, 2], examples)), "Examples", "1e3")
    (cells, points), x, y = figure.data, figure.layout.xaxis, figure.layout.yaxis
    assert (x.ticktext, y.ticktext) == (("007", "7", ESCAPED), ("2025-01-01", "1e3", ESCAPED))
    np.testing.assert_array_equal(cells.z[np.ix_(y.tickvals, x.tickvals)], pd.concat(blocks))
    assert dict(zip(points.y, (node for (node,) in points.customdata), strict=True)) == dict(
        zip(y.tickvals, ["2025-01-01", "1e3", TAG], strict=True)
    )
    assert points.hovertext[-1] == f"<b>{ESCAPED}</b><br>gives 0% of its attention to {ESCAPED}"
    assert [shape.y0 + 0.5 for shape in figure.layout.shapes] == [y.tickvals[1]]
    assert {note.text for note in figure.layout.annotations} >= {"Kind 1", "Kind 2", "<b>Typical</b>"}


def test_arrows_lead_from_each_node_to_its_reconstruction():
    nodes = pd.DataFrame([[1, 2, 3, 4, 9]], [TAG], ["x", "y", "rebuilt_x", "rebuilt_y", "drift"])
    plane = Plane(pd.DataFrame({"x": [0], "y": [0]}, ["e"]), {"Typical": nodes}, 1)
    _, arrows, _, dots, _ = drift_figure(plane, "Examples", None, {TAG: "<Ada>", "e": ""}.get).data
    assert (arrows.x, arrows.y) == ((1, 3, None), (2, 4, None))
    assert dots.hovertext == (f"<b>{ESCAPED}</b> &lt;Ada&gt;<br>Drift 9",)


def test_column_names_are_shown_literally():
    figure = makeup_bars(pd.Series({TAG: 0.8, "2024": -0.6}))
    assert figure.layout.yaxis.ticktext == (ESCAPED, "2024")
    assert figure.data[0].hovertext[0] == f"{ESCAPED}<br>0.8"


def test_long_ids_stay_distinct_wherever_they_differ():
    whole = "0x" + "ab" * 20
    ids = [whole, whole + "ab", *(whole[:place] + "Z" + whole[place + 1 :] for place in range(0, 42, 7))]
    assert len(set(distinct_labels(ids))) == len(ids)
    ids = [f"customer-account-{number:04}-northern-branch" for number in range(24)]
    labels = distinct_labels(ids)
    assert len(set(labels)) == 24
    assert max(map(len, labels)) <= 30
