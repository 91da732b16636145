"""`arc-gad score`."""

import hashlib
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import IO, Any

from arc_core.cases import Cut
from arc_core.cases.flags import cut_in_words, flags_at
from arc_core.cli.edges import add_edge_flags, edge_files
from arc_core.cli.flags import add_detector_flags, detector_settings
from arc_core.cli.output import TABLE_FORMATS, TEXT_FORMATS, check_output, replacing, write_table
from arc_core.cli.progress_bar import progress_bar
from arc_core.detectors import DETECTORS, make_detector
from arc_core.errors import InputError
from arc_core.export import (
    Handover,
    pattern_sheets,
    pattern_table,
    row_table,
    write_excel,
    write_graphml,
    write_report,
)
from arc_core.io import add_read_flags, options_from_flags, read_graph, read_ids

Writer = Callable[[Handover, IO[bytes], str], None]  # into a stream, in the format of a suffix
DOCUMENTS: dict[str, Callable[[Handover, IO[bytes]], None]] = {
    ".html": write_report,
    ".graphml": write_graphml,
}


def add_flags(parser: ArgumentParser) -> None:
    add_detector_flags(parser)
    add_edge_flags(parser)
    parser.add_argument("--nodes", type=Path, metavar="FILE", help="the node table")
    parser.add_argument("--normal", type=Path, metavar="FILE", help="ids known to be normal, one a line")
    parser.add_argument("--anomalous", type=Path, metavar="FILE", help="ids known to be anomalous")
    parser.add_argument("--normal-rows", type=Path, metavar="FILE", help="ids of rows known to be normal")
    parser.add_argument(
        "--anomalous-rows", type=Path, metavar="FILE", help="ids of rows known to be anomalous"
    )
    parser.add_argument(
        "--peers", metavar="COLUMN", help="compare nodes within the classes of this node column"
    )
    parser.add_argument("--method", choices=DETECTORS, default=next(iter(DETECTORS)))
    cut = parser.add_mutually_exclusive_group()
    cut.add_argument("--top", type=int, metavar="N", help="flag this many nodes; default: the automatic cut")
    cut.add_argument("--share", type=float, help="flag this share of the nodes, such as 0.02")
    cut.add_argument("--above", type=float, metavar="SCORE", help="flag the nodes above this score")
    parser.add_argument("--kind", help="with several kinds of node, flag only this one")
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        metavar="FILE",
        help="in the format that its suffix names; default: CSV on standard output",
    )
    parser.add_argument("--rows-out", type=Path, metavar="FILE", help="also write every row with its score")
    parser.add_argument("--patterns-out", type=Path, metavar="FILE", help="also write the patterns")
    add_read_flags(parser)


def run(flags: Namespace) -> None:
    lists = [flags.normal, flags.anomalous, flags.normal_rows, flags.anomalous_rows]
    inputs = list(filter(None, [*map(Path, flags.edges), flags.nodes, *lists]))
    outputs = _outputs(flags, inputs)
    cut = Cut(flags.top, flags.share, flags.above)
    with progress_bar() as progress:
        edges = edge_files(flags, progress)
        graph = read_graph(edges, flags.nodes, progress=progress, **options_from_flags(flags))
        normal, anomalous, normal_rows, anomalous_rows = (read_ids(path) if path else [] for path in lists)
        graph.positions(normal + anomalous)  # a mistyped id should not wait for the fit
        graph.row_positions(normal_rows + anomalous_rows)
        detector = make_detector(flags.method, peers=flags.peers, **detector_settings(flags)).fit(
            graph, progress
        )
        result = detector.score(
            normal, anomalous, progress, normal_rows=normal_rows, anomalous_rows=anomalous_rows
        )
        recorded = any(suffix in (".xlsx", *DOCUMENTS) for *_, suffix in outputs)
        handover = Handover(
            result,
            flags_at(result, cut, flags.kind),
            title=edges[0].name,
            cut=cut_in_words(result, cut, flags.kind),
            checksums=_checksums(inputs) if recorded else (),
            kind=flags.kind,
        )
    with ExitStack() as drafts:  # no file is replaced until all are complete
        for write, path, suffix in outputs:
            write(handover, drafts.enter_context(replacing(path)), suffix)
    notes = list(graph.reading.warnings) if graph.reading else []
    if len(outputs) > 1 or "episodes" in result.evidence:
        notes += result.caveats
    if result.suggested:
        notes.append("No nodes were given as normal, so suggested typical ones stood in. See --normal.")
    if result.doubtful:
        notes.append(f"These normal marks look anomalous: {', '.join(result.doubtful)}.")
    for note in notes:
        print(f"arc-gad: {note}", file=sys.stderr)


def _outputs(flags: Namespace, inputs: list[Path]) -> list[tuple[Writer, Path | None, str]]:
    """The nodes come last, since what goes to standard output cannot be taken back."""
    further: list[tuple[Writer, Any]] = [(_write_rows, flags.rows_out), (_write_patterns, flags.patterns_out)]
    outputs = [(write, path, check_output(path, inputs)) for write, path in further if path]
    outputs.append(
        (_write_nodes, flags.output, check_output(flags.output, inputs, [*TABLE_FORMATS, *DOCUMENTS]))
    )
    files = [path.resolve() for _, path, _ in outputs if path and (path.is_file() or not path.exists())]
    if len(set(files)) < len(files):
        raise InputError("Two of -o, --rows-out and --patterns-out name the same file. Give each its own.")
    return outputs


def _write_nodes(handover: Handover, stream: IO[bytes], suffix: str) -> None:
    if suffix in DOCUMENTS:
        DOCUMENTS[suffix](handover, stream)
    else:
        table = handover.nodes(everyone=True, as_written=suffix in TEXT_FORMATS)
        write_table(stream, suffix, table, "All nodes", handover.record())


def _write_rows(handover: Handover, stream: IO[bytes], suffix: str) -> None:
    table = row_table(handover, everyone=True, as_written=suffix in TEXT_FORMATS)
    write_table(stream, suffix, table, "All rows", handover.record(with_rows=True))


def _write_patterns(handover: Handover, stream: IO[bytes], suffix: str) -> None:
    if suffix == ".xlsx":
        write_excel(pattern_sheets(handover), stream, handover.record(with_rows=True))
    else:
        write_table(stream, suffix, pattern_table(handover, lists=suffix not in TEXT_FORMATS), "Patterns", ())


def _checksums(paths: list[Path]) -> list[tuple[str, str]]:
    found = []
    for path in filter(Path.is_file, paths):
        with path.open("rb") as content:
            found.append((path.name, hashlib.file_digest(content, "sha256").hexdigest()))
    return found
