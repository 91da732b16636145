"""The Python interface, beside the baseline in the same process."""

from __future__ import annotations

import io
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import torch

from arc_core import read_graph
from arc_core.detectors import DETECTORS, make_detector
from arc_core.graph import Graph
from benchmarks.baseline import PaperARC, dominant
from benchmarks.inputs import SHAPES, narrow_dense

PUBLIC = ("cora", "reddit", "amazon", "blogcatalog")
LARGE = 100_000
FAST = ("arc", "arc+")


def seconds(work: Callable[[], object], budget: float = 1.5) -> float:
    """The median of as many runs as fit in the budget, and of at least one."""
    runs: list[float] = []
    while sum(runs) < budget and len(runs) < 15:
        start = time.perf_counter()
        work()
        if torch.cuda.is_available():
            torch.cuda.synchronize()
        runs.append(time.perf_counter() - start)
    return float(np.median(runs))


def from_scratch(method: str, graph: Graph, device: torch.device) -> pd.Series:
    """On a copy of the graph with nothing worked out, by a detector that has yet to load its weights."""
    return make_detector(method, device=str(device)).fit(replace(graph)).score(graph.ids[:10]).scores


def graph_to_scores(graphs: dict[str, Graph], device: torch.device) -> pd.DataFrame:
    baseline = PaperARC(device)

    def row(graph: Graph) -> dict[str, float]:
        found = {"baseline s": seconds(lambda: baseline.fit(replace(graph)).score(np.arange(10)))}
        for method in FAST:
            found[f"{DETECTORS[method]} s"] = taken = seconds(partial(from_scratch, method, graph, device))
            found[f"{DETECTORS[method]} ratio"] = found["baseline s"] / taken
        return found

    row(narrow_dense(500))  # libraries start their threads on first use
    table = pd.DataFrame({name: row(graph) for name, graph in graphs.items()}).T
    table.loc["geometric mean"] = np.exp(np.log(table).mean())
    return table


def clicks(graph: Graph, device: torch.device) -> pd.DataFrame:
    baseline, normal, odd = PaperARC(device).fit(graph), graph.ids[:10], graph.ids[10:15]
    arc, plus = (make_detector(method, device=str(device)).fit(graph) for method in FAST)
    taken = pd.Series(
        {
            "baseline": seconds(lambda: baseline.score(np.arange(10))),
            "ARC": seconds(lambda: arc.score(normal).scores),
            "ARC+": seconds(lambda: plus.score(normal).scores),
            "ARC+, 5 anomalous marks": seconds(lambda: plus.score(normal, odd).scores),
        }
    )
    return pd.DataFrame({"ms": 1000 * taken, "ratio": taken["baseline"] / taken})


def features(graph: Graph, device: torch.device) -> dict[str, float]:
    """Seconds for each thing that the app asks of the engine."""
    from arc_core.export import Handover, write_csv, write_excel, write_graphml, write_report
    from arc_core.investigate.layout import lay_out

    arc, plus, lp_gad = (make_detector(method, device=str(device)) for method in (*FAST, "lp-gad"))
    normal, odd = graph.ids[:10], graph.ids[10:15]
    work: dict[str, Callable[[], object]] = {
        "ARC fit": lambda: arc.fit(replace(graph)),
        "ARC click": lambda: arc.score(normal).scores,
        "ARC+ fit": lambda: plus.fit(replace(graph)),
        "ARC+ click": lambda: plus.score(normal).scores,
    }
    found = {name: seconds(each, 0.5) for name, each in work.items()}
    result = plus.score(normal, odd)
    flagged = result.flagged(top=200)
    lp_gad.adopt(plus.profile)
    work = {
        "ARC+ click, anomalous marks": lambda: plus.score(normal, odd).scores,
        "LP-GAD training": lambda: lp_gad.score(normal, odd).scores,
        "reasons for a node": lambda: result.explain(flagged.index[0]),
        "layout": lambda: lay_out(graph.adjacency),
        "CSV of all nodes": lambda: write_csv(Handover(result, flagged).nodes(everyone=True), io.BytesIO()),
        "Excel of 200 flags": lambda: write_excel({"Nodes": Handover(result, flagged).nodes()}, io.BytesIO()),
        "GraphML of 200 flags": lambda: write_graphml(Handover(result, flagged), io.BytesIO()),
        "report of 200 flags": lambda: write_report(Handover(result, flagged), io.BytesIO()),
    }
    return found | {name: seconds(each, 0.5) for name, each in work.items()}


def limits(device: torch.device) -> pd.Series:
    square, long = torch.randn(2048, 2048, device=device), torch.randn(1 << 26, device=device)
    return pd.Series(
        {
            "matrix product, GFLOP/s": 2 * 2048**3 / 1e9 / seconds(lambda: square @ square),
            "reading memory, GB/s": long.nbytes / 1e9 / seconds(long.sum),
        }
    )


def stages(graph: Graph, device: torch.device) -> pd.DataFrame:
    """ARC's hot stages, beside the least time that their arithmetic or their memory traffic would allow."""
    from arc_core.nn.encoder import propagate

    flops, bandwidth = 1e9 * limits(device)
    arc = make_detector("arc", device=str(device)).fit(graph)
    profile, context = arc.profile, arc.profile.residual.embeddings[:10]
    steps, embeddings = profile.steps(), profile.residual.embeddings
    size, width = steps[0].shape
    _, hidden, out = arc.network.architecture.widths
    rows = {
        "propagation (memory)": (
            lambda: propagate(steps[0], profile.adjacency, len(steps) - 2),
            (len(steps) - 1) * (graph.adjacency.nnz * (8 + 4 * width) + 4 * size * width) / bandwidth,
        ),
        "encoder (arithmetic)": (
            lambda: arc.network.encoder.embed(steps),
            2 * size * hidden * (len(steps) * width + (len(steps) - 1) * out) / flops,
        ),
        "attention (memory)": (
            lambda: arc.network.attention.drift(embeddings, context),
            embeddings.nbytes / bandwidth,
        ),
    }
    table = pd.DataFrame(
        {name: {"ms": 1000 * seconds(work), "limit ms": 1000 * least} for name, (work, least) in rows.items()}
    ).T
    return table.assign(**{"times the limit": table["ms"] / table["limit ms"]})


def run(folder: Path, device: torch.device) -> Iterator[tuple[str, pd.DataFrame]]:
    public = {name: read_graph(path) for name in PUBLIC if (path := folder / f"{name}.mat").exists()}
    large = narrow_dense(LARGE)
    yield "Graph to scores", graph_to_scores(public | {f"{LARGE:,} nodes": large}, device)
    yield f"New marks to new scores, {LARGE:,} nodes", clicks(large, device)
    yield "The machine's limits", limits(device).to_frame("measured")
    yield f"Hot stages, {LARGE:,} nodes", stages(large, device)


def run_shapes(folder: Path, device: torch.device) -> Iterator[tuple[str, pd.DataFrame]]:
    shapes = {name: make(20_000) for name, make in SHAPES.items()}
    yield "Graph to scores by shape, 20,000 nodes", graph_to_scores(shapes, device)
    sizes = (2_000, LARGE, 1_000_000)
    yield (
        "Seconds by size",
        pd.DataFrame({f"{size:,}": features(narrow_dense(size), device) for size in sizes}),
    )


def run_peer(folder: Path, device: torch.device) -> Iterator[tuple[str, pd.DataFrame]]:
    graph = read_graph(path) if (path := folder / "cora.mat").exists() else SHAPES["wide sparse"](2_700)
    taken = pd.Series({"DOMINANT": seconds(lambda: dominant(graph, device))})
    for method, title in DETECTORS.items():
        taken[title] = seconds(partial(from_scratch, method, graph, device))
    yield (
        f"Beside PyGOD, {graph.num_nodes:,} nodes",
        pd.DataFrame({"s": taken, "ratio": taken["DOMINANT"] / taken}),
    )
