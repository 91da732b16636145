"""`arc-gad score`."""

import sys
from argparse import ArgumentParser, Namespace
from contextlib import nullcontext
from pathlib import Path

from arc_core.cli.flags import add_detector_flags, detector_settings
from arc_core.cli.progress_bar import progress_bar
from arc_core.detectors import DETECTORS, make_detector
from arc_core.errors import InputError
from arc_core.export import Handover, write_csv
from arc_core.io import add_read_flags, options_from_flags, read_graph, read_ids


def add_flags(parser: ArgumentParser) -> None:
    add_detector_flags(parser)
    parser.add_argument("edges", type=Path, nargs="+", metavar="EDGES", help="one or more edge files")
    parser.add_argument("--nodes", type=Path, metavar="FILE", help="the node table")
    parser.add_argument("--normal", type=Path, metavar="FILE", help="ids known to be normal, one a line")
    parser.add_argument("--anomalous", type=Path, metavar="FILE", help="ids known to be anomalous")
    parser.add_argument("--method", choices=DETECTORS, default=next(iter(DETECTORS)))
    cut = parser.add_mutually_exclusive_group()
    cut.add_argument("--top", type=int, metavar="N", help="flag this many nodes; default: the automatic cut")
    cut.add_argument("--share", type=float, help="flag this share of the nodes, such as 0.02")
    cut.add_argument("--above", type=float, metavar="SCORE", help="flag the nodes above this score")
    parser.add_argument("--kind", help="with two kinds of node, flag only this one")
    parser.add_argument("-o", "--output", type=Path, metavar="OUT.csv", help="default: standard output")
    add_read_flags(parser)


def run(flags: Namespace) -> None:

    inputs = filter(None, [*flags.edges, flags.nodes, flags.normal, flags.anomalous])
    if flags.output and flags.output.resolve() in {path.resolve() for path in inputs}:
        raise InputError(f"{flags.output} is one of the input files. Choose another name for the output.")
    with progress_bar() as progress:
        graph = read_graph(flags.edges, flags.nodes, progress=progress, **options_from_flags(flags))
        normal, anomalous = (read_ids(path) if path else [] for path in (flags.normal, flags.anomalous))
        graph.positions(normal + anomalous)  # a mistyped id should not wait for the fit
        detector = make_detector(flags.method, **detector_settings(flags))
        result = detector.fit(graph, progress).score(normal, anomalous, progress)
        flagged = result.flagged(flags.top, flags.share, flags.above, flags.kind)
        table = Handover(result, flagged).nodes(everyone=True)
    notes = list(graph.reading.warnings) if graph.reading else []
    if result.suggested:
        notes.append("No nodes were given as normal, so suggested typical ones stood in. See --normal.")
    if result.doubtful:
        notes.append(f"These normal marks look anomalous: {', '.join(result.doubtful)}.")
    with flags.output.open("wb") if flags.output else nullcontext(sys.stdout.buffer) as stream:
        write_csv(table, stream)
    for note in notes:
        print(f"arc-gad: {note}", file=sys.stderr)
