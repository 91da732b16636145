"""Paths and uploads as unpacked files of a permitted size."""

from __future__ import annotations

import bz2
import gzip
import io
import lzma
import os
import re
import tarfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import IO, Any

import pyarrow as pa

from arc_core.errors import InputError
from arc_core.io.sources.address import refuse_address
from arc_core.io.words.names import says
from arc_core.io.words.vocabulary import KNOWN

MAX_BYTES = 4 * 2**30
MAX_ROWS = 100_000_000
MAX_NODES = 20_000_000  # as declared by a matrix or a Pajek file
BLOCK = 2**17
# Of the code pages, only the usual ones: on a few names, detection mistakes them for others too often.
ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
ENCODINGS += ["gb18030"]
SET_ENCODING = 'Save it as "CSV UTF-8", or set the encoding (such as cp1250, cp1251, shift_jis or gb18030).'
PACKING = r"(?i)^__MACOSX|/$|(^|/)(\.[^/]|readme|licen[sc]e|meta\.)[^/]*$"  # what comes with the data
UNPACKERS: dict[bytes, Any] = {rb"\x1f\x8b": gzip.open, rb"BZh\d1AY": bz2.open, rb"\xfd7zXZ": lzma.open}


@dataclass(frozen=True)
class File:
    name: str
    content: Path | bytes  # a path is streamed, so that a large file is never held twice

    @property
    def suffix(self) -> str:
        return PurePath(re.sub(r"\.(gz|bz2|xz)$", "", self.name.lower())).suffix

    @property
    def size(self) -> int:
        return self.content.stat().st_size if isinstance(self.content, Path) else len(self.content)

    def open(self) -> IO[bytes]:
        return self.content.open("rb") if isinstance(self.content, Path) else io.BytesIO(self.content)

    def stream(self) -> pa.NativeFile:
        return (
            pa.OSFile(str(self.content)) if isinstance(self.content, Path) else pa.BufferReader(self.content)
        )

    def read(self, size: int = -1) -> bytes:
        with self.open() as stream:
            return stream.read(size)

    def blocks(self) -> Iterator[bytes]:
        with self.open() as stream:
            while block := stream.read(BLOCK):
                yield block

    def ends(self) -> bytes:
        """Its first and its last block."""
        with self.open() as stream:
            stream.seek(max(self.size - BLOCK, 0))
            return self.read(BLOCK) + stream.read()

    def head_lines(self) -> list[str]:
        lines = re.split(r"\r*\n|\r", self.read(8 * BLOCK).decode("utf-8-sig", "replace"))
        return lines[:-1] if self.size > 8 * BLOCK and len(lines) > 1 else lines

    def text(self) -> str:
        with reading_as(self.name, "text", SET_ENCODING):
            return re.sub(r"\r\n?", "\n", self.read().decode("utf-8-sig"))


@contextmanager
def reading_as(name: str, kind: str, remedy: str = "Export it again, or save it as CSV.") -> Iterator[None]:
    """Libraries report a damaged file with any exception at all; the analyst gets one kind."""
    try:
        yield
    except (InputError, MemoryError):
        raise
    except Exception as error:
        raise InputError(
            f"{name} cannot be read as {kind}: {str(error)[:200].rstrip('.')}. {remedy}"
        ) from error


def check_size(name: str, size: int, limit: int, unit: str) -> None:
    if size > limit:
        raise InputError(
            f"{name} holds more than the limit of {limit:,} {unit}. Export a smaller part of it."
        )


def open_file(source: Any) -> File:
    refuse_address(source)
    if isinstance(source, str | os.PathLike):
        path = Path(source)
        with reading_as(str(path), "a file", "Check the path."):
            path = path.expanduser()
            check_size(path.name, path.stat().st_size, MAX_BYTES, "bytes")
            if not path.is_file():
                raise InputError(f"{path} is not a file. Give the path of one file.")
            return _unpacked(File(path.name, path))
    if not hasattr(source, "read"):
        raise InputError(
            f"A {type(source).__name__} cannot be read. Give a path, an open file or a DataFrame."
        )
    name = PurePath(str(getattr(source, "name", "the upload"))).name
    with reading_as(name, "a file"):
        if getattr(source, "seekable", bool)():
            source.seek(0)
        data = source.getvalue() if hasattr(source, "getvalue") else source.read(MAX_BYTES + 1)
    check_size(name, len(data), MAX_BYTES, "bytes")
    return _unpacked(File(name, data.encode() if isinstance(data, str) else data))


def _unpacked(file: File) -> File:
    with reading_as(file.name, "an archive", "It may be cut short: copy or download it again."):
        return _decompressed(_extracted(_decompressed(file)))


def _decompressed(file: File) -> File:
    for magic, unpack in UNPACKERS.items():
        if re.match(magic, file.read(8)):
            with file.open() as packed, unpack(packed) as stream:
                while stream.read(2**22):  # measured first, so that an oversized one takes no memory
                    check_size(file.name, stream.tell(), MAX_BYTES, "bytes when unpacked")
                size = stream.tell()
                stream.seek(0)
                return File(file.name, stream.read(size))
    return file


def _extracted(file: File) -> File:
    """The one data file of a zip or tar archive."""
    start = file.read(263)
    with file.open() as packed:
        if start.startswith(b"PK\x03\x04"):
            archive = zipfile.ZipFile(packed)
            sizes = {member.filename: member.file_size for member in archive.infolist()}
            extract: Any = archive.open
        elif start[257:] in (b"ustar\0", b"ustar "):
            tar = tarfile.TarFile(fileobj=packed)
            sizes, extract = {member.name: member.size for member in tar if member.isfile()}, tar.extractfile
        else:
            return file
        check_size(file.name, sum(sizes.values()), MAX_BYTES, "bytes when unpacked")
        if {"[Content_Types].xml", "mimetype"} & set(sizes):  # workbooks are zip files too
            return file
        names = [name for name in sizes if not re.search(PACKING, name)]
        if len(names) != 1:
            raise InputError(f"{file.name} holds {len(names)} files. Unpack it and open the ones you need.")
        return File(PurePath(names[0]).name, extract(names[0]).read())


def as_utf8(file: File, given: str | None) -> tuple[File, str, list[str]]:
    """The file in UTF-8, the encoding that it had, and for a code page a word for the analyst to check."""
    import chardet

    blocks = file.blocks()  # the sample starts where the encoding first matters
    sample = (
        b""
        if given
        else next((part + next(blocks, b"") for part in blocks if not part.isascii()), file.read(BLOCK))
    )
    encoding = given or chardet.detect(sample, include_encodings=ENCODINGS, compat_names=False)["encoding"]
    if encoding is None:
        raise InputError(f"{file.name} is not text in a usual encoding, nor a graph format. {SET_ENCODING}")
    if encoding in ("ascii", "utf-8", "utf-8-sig"):
        return file, encoding.replace("ascii", "utf-8"), []
    with reading_as(file.name, f"{encoding} text", SET_ENCODING), file.stream() as stream:
        file = File(file.name, pa.transcoding_input_stream(stream, encoding, "utf-8").read())
    text = "" if encoding.startswith("utf") else sample.decode(encoding, "ignore")
    words = re.findall(r"[a-zA-Z]{0,20}[^\0-\x7f\xa0€£‘’“”–][^\0-@]*", text)
    garbled = [word for word in words if len(set(word) - set(map(chr, range(128)))) > max(2, len(word) / 2)]
    if encoding == "gb18030":
        garbled = [] if any(says(word, KNOWN) for word in words[:50]) else words
    if len(garbled) > len(words) / 3:
        raise InputError(f"{file.name} is not in Unicode, and {garbled[0][:30]!r} is garbled. {SET_ENCODING}")
    doubt = "{} was read as {}. If {!r} is misspelled, set the encoding."
    return file, encoding, [doubt.format(file.name, encoding, word[:30]) for word in words[:1]]
