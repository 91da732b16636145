"""`arc-gad pretrain`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from arc_core.cli.flags import add_engine_flags
from arc_core.cli.progress_bar import progress_bar
from arc_core.nn.network import AUTHORS_SIZE
from arc_core.research.training.pretrain import RECORD_FILE, pretrain


def add_flags(parser: ArgumentParser) -> None:
    add_engine_flags(parser)
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="labelled graphs and clean ones")
    parser.add_argument("--epochs", type=int, default=40, help="default: 40; 0 leaves the encoder untrained")
    parser.add_argument("--authors-size", action="store_true", help="the paper's layers, 1024 wide")
    parser.add_argument(
        "-o", "--output", type=Path, default=Path("pretrained"), metavar="FOLDER", help="default: pretrained"
    )


def run(flags: Namespace) -> None:

    architecture = AUTHORS_SIZE if flags.authors_size else None
    with progress_bar(always=True) as progress:
        pretrain(
            flags.folder,
            flags.output,
            architecture,
            flags.epochs,
            device=flags.device,
            seed=flags.seed,
            progress=progress,
        )
    print(f"The weights are in {flags.output}; {RECORD_FILE} there records the run.")
