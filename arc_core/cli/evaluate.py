"""`arc-gad evaluate`."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from arc_core.cli.flags import add_detector_flags, detector_settings
from arc_core.cli.output import check_output, save_table
from arc_core.cli.progress_bar import progress_bar
from arc_core.errors import InputError
from arc_core.io import ReadOptions
from arc_core.research.evaluation import events, protocol, scenarios
from arc_core.research.evaluation.baselines import ROW_BASELINES
from arc_core.research.evaluation.folder import Readings
from arc_core.research.evaluation.measure import METHODS, SETTINGS, evaluate
from arc_core.research.evaluation.tables import scenario_tables, tables


def add_flags(parser: ArgumentParser) -> None:
    add_detector_flags(parser)
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="of graphs, event tables or scenarios")
    parser.add_argument(
        "--method",
        choices=(*METHODS, *ROW_BASELINES),
        nargs="+",
        default=[METHODS[0], "degree-and-norm", *ROW_BASELINES],
    )
    parser.add_argument("--marks", choices=SETTINGS, nargs="+", default=SETTINGS, help="default: all")
    parser.add_argument(
        "--draws", type=int, metavar="N", help="of marks; default: 10 on graphs, 5 on event tables"
    )
    parser.add_argument(
        "--readings",
        type=Path,
        metavar="FILE.json",
        help='the reader\'s overrides for event tables and scenarios, as {"subfolder": {"source": "payer"}}',
    )
    parser.add_argument("-o", "--output", type=Path, metavar="OUT.csv", help="also save every draw's figures")


def run(flags: Namespace) -> None:
    check_output(flags.output, _inputs(flags))
    folder, methods, settings, lay_out = flags.folder, flags.method, detector_settings(flags), tables
    seeds = None if flags.draws is None else range(flags.draws)
    readings = _readings(flags.readings, folder) if flags.readings else None
    with progress_bar() as progress:
        if scenarios.scenarios(folder):
            figures = scenarios.evaluate_scenarios(folder, methods, progress, readings, **settings)
            lay_out = scenario_tables
        elif events.event_tables(folder):
            seeds = events.SEEDS if seeds is None else seeds
            figures = events.evaluate_events(
                folder, methods, flags.marks, seeds, progress, readings, **settings
            )
        else:
            seeds = protocol.SEEDS if seeds is None else seeds
            figures = evaluate(folder, methods, flags.marks, seeds, progress, **settings)
    if figures.empty:
        raise InputError(
            f"Nothing could be measured in {folder}. Choose a detector as the method. An event table needs "
            f"marks from {', '.join(events.BUDGETS)}, and more labelled rows of each class than are drawn."
        )
    for title, table in lay_out(figures).items():
        print(f"{title}\n{table.to_string()}\n")
    if flags.output:
        save_table(flags.output, figures, "Figures")


def _inputs(flags: Namespace) -> list[Path]:
    """The readings, and the files beside a truth or labels; an earlier output elsewhere may be replaced."""
    labelled = [path.parent for stem in ("truth", "labels") for path in flags.folder.rglob(f"{stem}.csv*")]
    return [*filter(None, [flags.readings]), *(path for folder in labelled for path in folder.iterdir())]


def _readings(path: Path, folder: Path) -> Readings:
    try:
        readings = {name: dict(overrides) for name, overrides in json.loads(path.read_bytes()).items()}
        for overrides in readings.values():
            ReadOptions(**overrides)
    except (ValueError, TypeError, AttributeError) as error:
        example = '{"subfolder": {"source": "payer"}}'
        raise InputError(
            f"{path} is not JSON like {example}, with the reader's overrides: {error}"
        ) from error
    if not any((folder / name).is_dir() or name == folder.resolve().name for name in readings):
        raise InputError(f"{path} names no subfolder of {folder}. Use their names as its keys.")
    return readings
