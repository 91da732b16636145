"""`arc-gad reproduce`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from arc_core.cli.flags import add_detector_flags, detector_settings
from arc_core.cli.progress_bar import progress_bar
from arc_core.research.reproduction.experiments import Experiments, find_graphs
from arc_core.research.reproduction.report import paragraphs


def add_flags(parser: ArgumentParser) -> None:
    add_detector_flags(parser)
    parser.add_argument("folders", type=Path, nargs="+", metavar="FOLDER", help="with files such as cora.mat")


def run(flags: Namespace) -> None:
    with progress_bar() as progress:
        done = Experiments(find_graphs(flags.folders), **detector_settings(flags)).run(progress)
    print(*paragraphs(done), sep="\n\n")
