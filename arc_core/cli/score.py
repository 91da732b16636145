"""`arc-gad score`."""

import hashlib
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from pathlib import Path
from typing import IO

from arc_core.cases import Cut
from arc_core.cases.flags import cut_in_words, flags_at
from arc_core.cli.edges import add_edge_flags, edge_files
from arc_core.cli.flags import add_detector_flags, detector_settings
from arc_core.cli.output import TABLE_FORMATS, TEXT_FORMATS, check_output, replacing, save_table
from arc_core.cli.progress_bar import progress_bar
from arc_core.detectors import DETECTORS, make_detector
from arc_core.export import Handover, write_graphml, write_report
from arc_core.io import add_read_flags, options_from_flags, read_graph, read_ids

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
    add_read_flags(parser)


def run(flags: Namespace) -> None:
    inputs = list(filter(None, [*map(Path, flags.edges), flags.nodes, flags.normal, flags.anomalous]))
    suffix = check_output(flags.output, inputs, [*TABLE_FORMATS, *DOCUMENTS])
    cut = Cut(flags.top, flags.share, flags.above)
    with progress_bar() as progress:
        edges = edge_files(flags, progress)
        graph = read_graph(edges, flags.nodes, progress=progress, **options_from_flags(flags))
        normal, anomalous = (read_ids(path) if path else [] for path in (flags.normal, flags.anomalous))
        graph.positions(normal + anomalous)  # a mistyped id should not wait for the fit
        detector = make_detector(flags.method, **detector_settings(flags))
        result = detector.fit(graph, progress).score(normal, anomalous, progress)
        handover = Handover(
            result,
            flags_at(result, cut, flags.kind),
            title=edges[0].name,
            cut=cut_in_words(result, cut, flags.kind),
            checksums=_checksums(inputs) if suffix in (".xlsx", *DOCUMENTS) else (),
            kind=flags.kind,
        )
    if suffix in DOCUMENTS:
        with replacing(flags.output) as stream:
            DOCUMENTS[suffix](handover, stream)
    else:
        table = handover.nodes(everyone=True, as_written=suffix in TEXT_FORMATS)
        save_table(flags.output, table, "All nodes", handover.record())
    notes = list(graph.reading.warnings) if graph.reading else []
    if result.suggested:
        notes.append("No nodes were given as normal, so suggested typical ones stood in. See --normal.")
    if result.doubtful:
        notes.append(f"These normal marks look anomalous: {', '.join(result.doubtful)}.")
    for note in notes:
        print(f"arc-gad: {note}", file=sys.stderr)


def _checksums(paths: list[Path]) -> list[tuple[str, str]]:
    found = []
    for path in filter(Path.is_file, paths):
        with path.open("rb") as content:
            found.append((path.name, hashlib.file_digest(content, "sha256").hexdigest()))
    return found
