"""The flags that several commands share."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any


def add_engine_flags(parser: ArgumentParser) -> None:
    parser.add_argument("--device", default="auto", help="auto (the default), cpu, cuda or cuda:N")
    parser.add_argument("--seed", type=int, default=0)


def add_detector_flags(parser: ArgumentParser) -> None:
    add_engine_flags(parser)
    parser.add_argument("--weights", type=Path, metavar="FOLDER", help="made by pretrain; default: shipped")


def detector_settings(flags: Namespace) -> dict[str, Any]:
    return {"device": flags.device, "seed": flags.seed, "weights": flags.weights}
