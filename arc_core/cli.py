"""The `arc-gad` command. Each subcommand imports only what it needs."""

from __future__ import annotations

import argparse
import os
import runpy
import sys
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from arc_core.detectors import DETECTORS, make_detector
from arc_core.errors import InputError, WorkbenchError
from arc_core.evaluation.report import METHODS, SETTINGS, evaluate, tables
from arc_core.io import add_read_flags, options_from_flags, read_graph, read_ids
from arc_core.resources import shipped
from arc_core.terminal import progress_bar


def main(arguments: Sequence[str] | None = None) -> int:
    flags = _parser().parse_args(arguments)
    try:
        flags.run(flags)
    except BrokenPipeError:  # the reader of our output, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (WorkbenchError, OSError) as error:
        print(f"arc-gad: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="arc-gad", description="Find the anomalous nodes of a graph.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    engine = argparse.ArgumentParser(add_help=False)
    engine.add_argument("--device", default="auto", help="auto (the default), cpu, cuda or cuda:N")
    engine.add_argument("--seed", type=int, default=0)
    detector = argparse.ArgumentParser(add_help=False, parents=[engine])
    detector.add_argument("--weights", type=Path, metavar="FOLDER", help="made by pretrain; default: shipped")

    app = commands.add_parser("app", help="open the workbench in a browser")
    app.add_argument("--port", type=int, help="default: 8501, or the next free one")
    app.add_argument("--no-browser", action="store_true", help="only print the address")
    app.set_defaults(run=_app)

    score = commands.add_parser("score", parents=[detector], help="rank every node of a graph")
    score.add_argument("edges", type=Path, nargs="+", metavar="EDGES", help="one or more edge files")
    score.add_argument("--nodes", type=Path, metavar="FILE", help="the node table")
    score.add_argument("--normal", type=Path, metavar="FILE", help="ids known to be normal, one a line")
    score.add_argument("--anomalous", type=Path, metavar="FILE", help="ids known to be anomalous")
    score.add_argument("--method", choices=DETECTORS, default=next(iter(DETECTORS)))
    cut = score.add_mutually_exclusive_group()
    cut.add_argument("--top", type=int, metavar="N", help="flag this many nodes; default: the automatic cut")
    cut.add_argument("--share", type=float, help="flag this share of the nodes, such as 0.02")
    cut.add_argument("--above", type=float, metavar="SCORE", help="flag the nodes above this score")
    score.add_argument("--kind", help="with two kinds of node, flag only this one")
    score.add_argument("-o", "--output", type=Path, metavar="OUT.csv", help="default: standard output")
    add_read_flags(score)
    score.set_defaults(run=_score)

    measure = commands.add_parser("evaluate", parents=[detector], help="measure accuracy on labelled graphs")
    measure.add_argument("folder", type=Path, metavar="FOLDER")
    measure.add_argument("--method", choices=METHODS, nargs="+", default=[METHODS[0], "degree-and-norm"])
    measure.add_argument("--marks", choices=SETTINGS, nargs="+", default=SETTINGS, help="default: all")
    measure.add_argument("--draws", type=int, default=10, metavar="N", help="of marks; default: 10")
    measure.add_argument(
        "-o", "--output", type=Path, metavar="OUT.csv", help="also save every draw's figures"
    )
    measure.set_defaults(run=_evaluate)

    papers = commands.add_parser("reproduce", parents=[detector], help="repeat the papers' experiments")
    papers.add_argument("folders", type=Path, nargs="+", metavar="FOLDER", help="with files such as cora.mat")
    papers.set_defaults(run=_reproduce)

    train = commands.add_parser("pretrain", parents=[engine], help="train the weights of ARC and ARC+")
    train.add_argument("folder", type=Path, metavar="FOLDER", help="labelled graphs and clean ones")
    train.add_argument("--epochs", type=int, default=40, help="default: 40; 0 leaves the encoder untrained")
    train.add_argument("--authors-size", action="store_true", help="the paper's layers, 1024 wide")
    train.add_argument(
        "-o", "--output", type=Path, default=Path("pretrained"), metavar="FOLDER", help="default: pretrained"
    )
    train.set_defaults(run=_pretrain)
    return parser


def _app(flags: argparse.Namespace) -> None:
    options = [f"--server.port={flags.port}"] if flags.port else []
    options += ["--server.headless=true"] if flags.no_browser else []
    sys.argv = ["streamlit", "run", str(shipped("app.py", "arc_ui")), *options]
    runpy.run_module("streamlit", run_name="__main__")


def _score(flags: argparse.Namespace) -> None:
    from arc_core.export import Handover, write_csv

    inputs = filter(None, [*flags.edges, flags.nodes, flags.normal, flags.anomalous])
    if flags.output and flags.output.resolve() in {path.resolve() for path in inputs}:
        raise InputError(f"{flags.output} is one of the input files. Choose another name for the output.")
    with progress_bar() as progress:
        graph = read_graph(flags.edges, flags.nodes, progress=progress, **options_from_flags(flags))
        normal, anomalous = (read_ids(path) if path else [] for path in (flags.normal, flags.anomalous))
        graph.positions(normal + anomalous)  # a mistyped id should not wait for the fit
        detector = make_detector(flags.method, **_detector_settings(flags))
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


def _evaluate(flags: argparse.Namespace) -> None:
    with progress_bar() as progress:
        figures = evaluate(
            flags.folder, flags.method, flags.marks, range(flags.draws), progress, **_detector_settings(flags)
        )
    for title, table in tables(figures).items():
        print(f"{title}\n{table.to_string()}\n")
    if flags.output:
        figures.to_csv(flags.output, index=False)


def _reproduce(flags: argparse.Namespace) -> None:
    from arc_core.reproduction.experiments import Experiments, find_graphs
    from arc_core.reproduction.report import paragraphs

    with progress_bar() as progress:
        done = Experiments(find_graphs(flags.folders), **_detector_settings(flags)).run(progress)
    print(*paragraphs(done), sep="\n\n")


def _pretrain(flags: argparse.Namespace) -> None:
    from arc_core.nn.network import AUTHORS_SIZE
    from arc_core.training.pretrain import RECORD_FILE, pretrain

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


def _detector_settings(flags: argparse.Namespace) -> dict[str, Any]:
    return {"device": flags.device, "seed": flags.seed, "weights": flags.weights}
