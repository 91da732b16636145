"""A case's own copies of the analyst's files, each kept under its SHA-256."""

from __future__ import annotations

import hashlib
import os
import re
import shutil
import tempfile
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from arc_core.cases.storage import DamagedError, explained_failures, make_private_folder, sync_folder
from arc_core.errors import InputError
from arc_core.io import MAX_BYTES
from arc_core.io.sources.address import refuse_address

Source = Path | IO[bytes]  # a file object has a `name`


@dataclass(frozen=True)
class Files:
    edges: tuple[Source, ...]
    nodes: Source | None = None
    labels: Source | None = None

    def listed(self) -> list[tuple[str, Source]]:
        """Each file after the part that it plays."""
        parts = [*(("edges", file) for file in self.edges), ("nodes", self.nodes), ("labels", self.labels)]
        return [(part, file) for part, file in parts if file is not None]

    @staticmethod
    def of(listed: list[tuple[str, Source]]) -> Files:
        single = dict(listed)
        edges = tuple(file for part, file in listed if part == "edges")
        return Files(edges, single.get("nodes"), single.get("labels"))


def files_at(typed: str) -> list[Path]:
    """The path as typed or pasted; a `*` in the file's name stands for any text."""
    if not (text := typed.strip().strip("\"'")):
        return []
    path = Path(os.path.expanduser(text))  # noqa: PTH111  (Path.expanduser raises on an unknown user)
    return sorted(path.parent.glob(re.sub(r"\*+", "*", path.name))) or [path] if "*" in path.name else [path]


def keep(source: Source, folder: Path) -> Path:
    """Copy a file to `folder/<its SHA-256>/<its name>`."""
    if isinstance(source, Path) and source.parent.parent == folder:
        return source
    name = (
        re.sub(r'[<>:"|?*\x00-\x1f]', "_", re.split(r"[/\\]", source.name)[-1])[-120:].strip(". ") or "data"
    )
    with opened(source) as content, explained_failures():
        if content.seek(0, os.SEEK_END) > MAX_BYTES:
            raise InputError(
                f"{name} is larger than the limit of {MAX_BYTES // 2**30} GiB. Split it, or cut it down."
            )
        content.seek(0)
        make_private_folder(folder)
        with tempfile.NamedTemporaryFile(dir=folder, delete=False) as copy:
            shutil.copyfileobj(content, copy, 2**20)
            copy.flush()
            os.fsync(copy.fileno())
        kept = folder / _checksum(Path(copy.name)) / name
        make_private_folder(kept.parent)
        Path(copy.name).replace(kept)
        sync_folder(kept.parent)
        return kept


def verify(kept: Path) -> None:
    with explained_failures():
        if not kept.is_file() or _checksum(kept) != kept.parent.name:
            raise DamagedError(f"its copy of {kept.name} is missing or has changed")


def keep_only(wanted: list[Path], folder: Path) -> None:
    """Remove replaced files, and what an interrupted copy left behind."""
    for path in sorted(folder.rglob("*"), reverse=True):
        if path.is_file() and path not in wanted:
            path.unlink()
        elif path.is_dir() and not any(path.iterdir()):
            path.rmdir()


def opened(source: Source) -> IO[bytes] | nullcontext[IO[bytes]]:
    if not isinstance(source, Path):
        return nullcontext(source)
    refuse_address(source)
    if not source.is_file() or not os.access(source, os.R_OK):
        raise InputError(f"There is no readable file at {source}. Check the path, or upload the file.")
    return source.open("rb")


def _checksum(path: Path) -> str:
    with path.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()
