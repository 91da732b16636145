"""One version of a case's data: its files, how they are read, and what the log must know of the graph."""

from __future__ import annotations

import json
import re
import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import pandas as pd

from arc_core.cases.files import Files
from arc_core.cases.log import AS_SHOWN, NODE, Moved, Subject
from arc_core.cases.naming import EDGE_NAMES, NODE_NAMES, reading_options
from arc_core.cases.storage import DamagedError, parsing, texts
from arc_core.graph import Graph, Schema
from arc_core.io import ReadOptions, read_graph
from arc_core.progress import Progress, silent

_KEPT_FILE = re.compile(r"data/[0-9a-f]{64}/(?!\.\.?$)[^/\\:]+")


@dataclass(frozen=True)
class Data:
    paths: list[tuple[str, Path]]  # as `Files.listed`
    options: dict[str, Any]  # what the analyst has said: keywords of `read_graph`, and names (see `naming`)
    schema: Schema | None = None  # None until the files have been read
    version: int = 1  # rises with every change
    period: int = 1  # rises when rows come in that the case has not had, and not with a correction
    kinds: list[str] = field(default_factory=list)  # none where all nodes are of one kind
    prefixed: bool = False
    rows: int | None = None
    until: str | float | None = None  # the latest time among the rows, which is what a verdict covers
    moved: Moved = field(default_factory=dict)
    arrivals: str = field(default="", repr=False)  # each row's period, packed; see `arrivals`
    arrived: int | None = None  # how many rows came with this period

    @property
    def files(self) -> Files:
        return Files.of([*self.paths])

    @property
    def checksums(self) -> list[tuple[str, str]]:
        """The name and SHA-256 of each file."""
        return [(path.name, path.parent.name) for _, path in self.paths]

    @property
    def episodic(self) -> bool:
        """Whether the rows hold more than the links do: times, amounts or shared identifiers."""
        schema = self.schema
        return bool(
            schema and (schema.time or schema.amount or any(kind.identifier for kind in schema.kinds))
        )

    def read(self, progress: Progress = silent, overrides: dict[str, Any] | None = None) -> Graph:
        """By the Schema, apart from `overrides`. Without a Schema, whatever they leave open is guessed."""
        files, given = self.files, reading_options(overrides or {})
        return read_graph(files.edges, files.nodes, schema=self.schema, progress=progress, **given)

    def describing(self, graph: Graph) -> Data:
        """With the facts of the graph that it was read as."""
        latest: Any = None if graph.time_column is None else graph.rows.frame[graph.time_column].max()
        until = (
            None if pd.isna(latest) else str(latest) if isinstance(latest, pd.Timestamp) else float(latest)
        )
        kinds = [] if graph.kinds is None else list(graph.kinds.categories)
        return replace(
            self, schema=graph.schema, kinds=kinds, prefixed=graph.prefixed, rows=graph.num_rows, until=until
        )

    def shown(self, about: str, subjects: Sequence[Subject]) -> pd.Index:
        """Their ids as this data's graph writes them, whether it has them or not."""
        ids = [f"{kind}:{name}" if kind and self.prefixed else name for _, kind, name in subjects]
        return pd.Index(ids, dtype=str)

    def named(self, node: str) -> Subject | None:
        """The node with this id, where its kind can be told without the graph."""
        if not self.kinds:
            return Subject(NODE, "" if self.schema else AS_SHOWN, node)
        kind = next((kind for kind in self.kinds if node.startswith(f"{kind}:")), None)
        return None if kind is None else Subject(NODE, kind, node[len(kind) + 1 :])


def read_data(database: sqlite3.Connection, folder: Path, known: Data | None = None) -> Data:
    """The version in force. A version never changes, so that is `known` again if it has its number."""
    (version,) = database.execute("SELECT max(version) FROM versions").fetchone()
    if version is None:
        raise DamagedError("its data was never saved in full")
    if known and known.version == version:
        return known
    period, text = database.execute(
        "SELECT period, data FROM versions WHERE version = ?", [version]
    ).fetchone()
    with parsing("list of files"):
        saved = json.loads(text)
        if not all(_KEPT_FILE.fullmatch(path) for _, path in saved["paths"]):
            raise ValueError("it names a file outside the case")
        ReadOptions(**reading_options(saved["options"]))
        saved["paths"] = [(part, folder / path) for part, path in saved["paths"]]
        saved["moved"] = {(on, Subject(*old)): Subject(*new) for (on, old), new in saved.get("moved", [])}
        if "schema" in saved:
            saved["schema"] = Schema.from_json(json.dumps(saved["schema"]))
        data = Data(**saved, version=version, period=int(period))
        if not data.files.edges:
            raise ValueError("it has no edge file")
        names = [name for key in (EDGE_NAMES, NODE_NAMES) for name in data.options.get(key, {}).values()]
        texts(*data.kinds, *names, *(part for subject in data.moved.values() for part in subject))
        return data


def write_data(database: sqlite3.Connection, folder: Path, data: Data) -> None:
    paths = [(part, path.relative_to(folder).as_posix()) for part, path in data.paths]
    assert data.schema is not None
    saved = vars(data) | {
        "paths": paths,
        "schema": json.loads(data.schema.to_json()),
        "moved": list(data.moved.items()),
    }
    row = saved.pop("version"), saved.pop("period"), json.dumps(saved)
    database.execute("INSERT INTO versions VALUES (?, ?, ?)", row)
