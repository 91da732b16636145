"""What every command's `-o` does: write the format that the suffix names, and destroy nothing on failure."""

from __future__ import annotations

import gzip
import os
import secrets
import shutil
import sys
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, cast

import pandas as pd

from arc_core.errors import InputError
from arc_core.export import write_csv, write_excel

TEXT_FORMATS = (".csv", ".txt", ".tsv", ".csv.gz")  # these have no types, so they get cells as written
TABLE_FORMATS = (*TEXT_FORMATS, ".xlsx", ".parquet", ".json", ".jsonl")


def check_output(
    path: Path | None, inputs: Iterable[Path] = (), formats: Collection[str] = TABLE_FORMATS
) -> str:
    """Call it before the work, so that a mistake costs no time. Returns the format, by its suffix.

    Args:
        path: The output. Standard output, for None, and a name without a suffix are CSV.
        inputs: Files that must not be replaced.
        formats: The suffixes that the command can write.
    """
    if path is None:
        return ".csv"
    if path.exists() and any(each.exists() and path.samefile(each) for each in inputs):
        raise InputError(f"{path} is one of the input files. Choose another name for the output.")
    if path.is_dir() or not path.parent.is_dir():
        raise InputError(f"{path} cannot be written. Name a file in a folder that exists.")
    suffix = ".csv.gz" if path.name.lower().endswith(".csv.gz") else path.suffix.lower() or ".csv"
    if suffix not in formats:
        raise InputError(f"{path.name} names no format that can be written. End it in {', '.join(formats)}.")
    return suffix


@contextmanager
def replacing(path: Path | None) -> Iterator[IO[bytes]]:
    """A stream whose content replaces `path` only if the block succeeds; for None, standard output."""
    if path is None:
        yield sys.stdout.buffer
    elif path.exists() and not path.is_file():  # a pipe or a device
        with path.open("wb") as stream:
            yield stream
    else:
        target = path.resolve()  # a link keeps leading to the file
        draft = target.with_name(f".{secrets.token_hex(8)}.part")
        try:
            with draft.open("xb") as stream:
                if target.exists():
                    shutil.copymode(target, draft)
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


def save_table(
    path: Path | None, table: pd.DataFrame, title: str = "Table", record: Sequence[tuple[str, str]] = ()
) -> None:
    """Write `table` to `path` in one of `TABLE_FORMATS`. A workbook also gets `title` and `record`."""
    suffix = check_output(path)
    with replacing(path) as stream:
        write_table(stream, suffix, table, title, record)


def write_table(
    stream: IO[bytes], suffix: str, table: pd.DataFrame, title: str, record: Sequence[tuple[str, str]]
) -> None:
    """As `save_table`, into a `stream`, in the format of this `suffix`."""
    match suffix:
        case ".xlsx":
            write_excel({title: table}, stream, record)
        case ".parquet":
            table.to_parquet(stream, index=False)
        case ".json" | ".jsonl":
            lines = suffix == ".jsonl"
            table.to_json(stream, orient="records", lines=lines, date_format="iso", double_precision=15)
        case ".csv.gz":
            with gzip.GzipFile("", "wb", 6, stream) as packed:
                write_csv(table, cast(IO[bytes], packed))
        case _:
            write_csv(table, stream, separator="\t" if suffix == ".tsv" else ",")
