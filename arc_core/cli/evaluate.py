"""`arc-gad evaluate`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from arc_core.cli.flags import add_detector_flags, detector_settings
from arc_core.cli.progress_bar import progress_bar
from arc_core.research.evaluation.measure import METHODS, SETTINGS, evaluate
from arc_core.research.evaluation.tables import tables


def add_flags(parser: ArgumentParser) -> None:
    add_detector_flags(parser)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("--method", choices=METHODS, nargs="+", default=[METHODS[0], "degree-and-norm"])
    parser.add_argument("--marks", choices=SETTINGS, nargs="+", default=SETTINGS, help="default: all")
    parser.add_argument("--draws", type=int, default=10, metavar="N", help="of marks; default: 10")
    parser.add_argument("-o", "--output", type=Path, metavar="OUT.csv", help="also save every draw's figures")


def run(flags: Namespace) -> None:
    with progress_bar() as progress:
        figures = evaluate(
            flags.folder, flags.method, flags.marks, range(flags.draws), progress, **detector_settings(flags)
        )
    for title, table in tables(figures).items():
        print(f"{title}\n{table.to_string()}\n")
    if flags.output:
        figures.to_csv(flags.output, index=False)
