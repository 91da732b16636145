"""Writes the CSV files of the samples."""

from pathlib import Path

import pandas as pd

from arc_core.research.synthetic import FAMILIES, Generated, event_samples
from arc_core.research.synthetic.population import Style

# Sparse, close-knit and blatant, so that the picture shows both the communities and the fraud.
STYLE = Style(activity=2.2, tail=0.7, cohesion=0.98, closure=0.4, community_size=110, blatancy=1)
# The names of the two end columns, nodes, anomaly share and typologies.
RECIPES = {
    "payments": (("payer", "payee"), 900, 0.035, ["laundering ring", "fan-in"]),
    "reviews": (("reviewer", "product"), 1000, 0.035, ["dense block"]),
    "network": (("source", "target"), 800, 0.025, ["scanner", "dense block"]),
}


def generate_sample(name: str) -> Generated:
    _, num_nodes, share, typologies = RECIPES[name]
    return FAMILIES[name](num_nodes, anomaly_share=share, seed=0, typologies=typologies, style=STYLE)


def graph_sample_files(name: str) -> dict[str, pd.DataFrame]:
    """Each CSV file by its stem."""
    (source, target), generated = RECIPES[name][0], generate_sample(name)
    graph, labels = generated.graph, generated.labels
    ends = pd.DataFrame({source: graph.ids[graph.sources], target: graph.ids[graph.targets]})
    files = {
        "edges": ends.join(graph.rows.frame),
        "labels": pd.DataFrame({"node": labels.index, "label": labels.to_numpy(int)}),
    }
    if graph.nodes.roles:
        files["nodes"] = pd.DataFrame({"node": graph.ids}).join(graph.nodes.frame)
    return files


def write_samples(folder: Path) -> None:
    samples = {name: graph_sample_files(name) for name in RECIPES}
    samples |= {name: event_samples.event_sample_files(name) for name in event_samples.RECIPES}
    for name, files in samples.items():
        (folder / name).mkdir(parents=True, exist_ok=True)
        for stem, table in files.items():
            table.to_csv(folder / name / f"{stem}.csv", index=False, lineterminator="\n")
