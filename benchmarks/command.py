"""`arc-gad score` from a cold start, and the reader beside bare pyarrow."""

from __future__ import annotations

import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import pandas as pd
import psutil
import pyarrow as pa
import torch
from pyarrow import csv

from arc_core import read_graph
from arc_core.cases.samples import SAMPLES
from arc_core.detectors import DETECTORS
from benchmarks.engine import seconds
from benchmarks.inputs import write_transfers


def score(edges: Path, device: torch.device, *flags: str | Path) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "arc_core", "score", edges, "--device", str(device), *flags]
        start, peak = time.perf_counter(), 0
        process = psutil.Popen([*command, "-o", Path(folder) / "scores.csv"], stderr=subprocess.PIPE)
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, process.memory_info().rss)
            time.sleep(0.005)
        if process.returncode:
            raise RuntimeError(
                f"arc-gad score ended with {process.returncode}: {process.stderr.read().decode()}"
            )
        return {"s": time.perf_counter() - start, "peak GiB": peak / 2**30}


def bare_read(path: Path) -> None:
    table = csv.read_csv(path)
    pa.chunked_array(table["payer"].chunks + table["payee"].chunks).dictionary_encode()


def run(folder: Path, device: torch.device) -> Iterator[tuple[str, pd.DataFrame]]:
    sample = SAMPLES["payments"].edges
    rows = {
        f"{title}, payments sample": score(sample, device, "--method", method)
        for method, title in DETECTORS.items()
    }
    with tempfile.TemporaryDirectory() as scratch:
        for size in (100_000, 1_000_000):
            path = write_transfers(Path(scratch), size)
            rows[f"ARC+, {size:,} nodes, {10 * size:,} rows"] = score(path, device)
        (anomalous := Path(scratch) / "anomalous.txt").write_text(
            "\n".join(f"acct-{node}" for node in range(500, 505))
        )
        rows["the same, 5 anomalous marks"] = score(path, device, "--anomalous", anomalous)
        yield "arc-gad score, from a cold start", pd.DataFrame(rows).T
        taken = pd.Series(
            {
                "pyarrow and dictionary encoding": seconds(lambda: bare_read(path)),
                "read_graph": seconds(lambda: read_graph(path)),
            }
        )
    yield "Reading 10,000,000 rows", pd.DataFrame({"s": taken, "times pyarrow": taken / taken.iloc[0]})


def run_huge(folder: Path, device: torch.device) -> Iterator[tuple[str, pd.DataFrame]]:
    with tempfile.TemporaryDirectory() as scratch:
        found = score(write_transfers(Path(scratch), 5_000_000), device)
    yield "arc-gad score", pd.DataFrame({"ARC+, 5,000,000 nodes, 50,000,000 rows": found}).T
