"""`arc-gad case`. Standard output has only the answer; remarks go to standard error."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import pandas as pd

from arc_core.cases import (
    Files,
    Settings,
    Snapshot,
    Verdict,
    Workspace,
    export_case,
    import_case,
    saved_cases,
)
from arc_core.cases.alerts import NEW
from arc_core.cases.id_lists import read_list
from arc_core.cases.library import find_case, verdict_count
from arc_core.cases.storage import OutdatedError
from arc_core.cli.edges import add_edge_flags, edge_files
from arc_core.cli.output import TEXT_FORMATS, check_output, replacing, save_table
from arc_core.cli.progress_bar import progress_bar
from arc_core.errors import InputError, WorkbenchError
from arc_core.explain.phrases import counted
from arc_core.export import Handover
from arc_core.io import add_read_flags, options_from_flags
from arc_core.progress import Progress

MARKS = [Verdict.NORMAL, Verdict.ANOMALOUS, Verdict.DISMISSED, Verdict.VICTIM]


def add_flags(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(required=True, metavar="ACTION")

    def action(act: Callable[[Namespace], None], on_a_case: bool = True) -> ArgumentParser:
        own = actions.add_parser(act.__name__.strip("_"), help=act.__doc__, description=act.__doc__)
        own.set_defaults(act=act)
        if on_a_case:
            own.add_argument("case", metavar="CASE", help="a case's id or its name")
        return own

    new, add, mark = action(_new, on_a_case=False), action(_add), action(_mark)
    new.add_argument("name", metavar="NAME")
    for own in (new, add):
        add_edge_flags(own)
        own.add_argument("--nodes", type=Path, metavar="FILE", help="the node table")
        add_read_flags(own)
    add.add_argument("--replace", action="store_true", help="in place of the case's edge files")
    for verdict in MARKS:
        mark.add_argument(
            f"--{verdict}", type=Path, metavar="FILE", help="a list of ids, or a table with them"
        )
    mark.add_argument("--note", metavar="TEXT", help="a note for all of them")
    for own in (action(_alerts), action(_table)):
        formats = "in the format that its suffix names; default: CSV on standard output"
        own.add_argument("-o", "--output", type=Path, metavar="FILE", help=formats)
    action(_list, on_a_case=False)
    action(_import, on_a_case=False).add_argument("file", type=Path, metavar="FILE")
    action(_export).add_argument("-o", "--output", type=Path, metavar="FILE", required=True)


def run(flags: Namespace) -> None:
    flags.act(flags)


def _new(flags: Namespace) -> None:
    """Make a case of these files, and print its id."""
    if not flags.name.strip():
        raise InputError("A case needs a name. Give one before the files.")
    with progress_bar() as progress:
        files = Files(edge_files(flags, progress), flags.nodes)
        workspace = Workspace.create(Settings(flags.name.strip()), files, options_from_flags(flags), progress)
    _warn(workspace)
    print(workspace.case.id)


def _add(flags: Namespace) -> None:
    """Add the next period's files."""
    case = find_case(flags.case)
    with progress_bar() as progress:
        while True:
            with suppress(OutdatedError):  # another process came first, so add to what it has left
                before = Workspace.open(case, progress, lazily=True)
                after = _with_files(before, flags, progress)
                break
    if after is before:
        return _say("The case has these rows already, so nothing has changed.")
    _warn(after)
    if after.data.period == before.data.period:
        return _say("The files are in. They hold no new row, so no period begins.")
    return _say(f"Period {after.data.period} begins, with {counted(after.data.arrived or 0, 'new row')}.")


def _with_files(workspace: Workspace, flags: Namespace, progress: Progress) -> Workspace:
    edges = edge_files(flags, progress, None if flags.replace else workspace.data)
    return workspace.add_data(
        Files(edges, flags.nodes), progress, replacing=flags.replace, **options_from_flags(flags)
    )


def _mark(flags: Namespace) -> None:
    """Give verdicts on lists of nodes. Ids that the data lacks are kept for later data."""
    paths = {verdict: path for verdict in MARKS if (path := getattr(flags, verdict))}
    if not paths:
        raise InputError("There is nothing to mark. Give --normal, --anomalous or --dismissed with a file.")
    with progress_bar() as progress:
        workspace = Workspace.open(find_case(flags.case), progress)
    lists = {verdict: read_list(path, workspace.graph) for verdict, path in paths.items()}
    verdicts: dict[str, Verdict] = {}
    for verdict, found in lists.items():
        for node in found.ids:
            if verdicts.setdefault(node, verdict) != verdict:
                raise InputError(
                    f"{node!r} is listed as both {verdicts[node]} and {verdict}. Keep one of the two."
                )
    names = ", ".join(path.name for path in paths.values())
    workspace.case.record(verdicts, note=flags.note, reason=f"listed in {names}")
    for verdict, found in lists.items():
        _say(f"{paths[verdict].name}: {found}")


def _alerts(flags: Namespace) -> None:
    """Write what the latest data calls for: the nodes that are new or reopened, and await a verdict."""
    as_written = check_output(flags.output) in TEXT_FORMATS
    snapshot = _scored(flags.case)
    status = snapshot.alerts.table["status"]
    if snapshot.dataset.data.period == 1 and snapshot.settings.flagged_before is None:  # all of it is new
        verdicts = snapshot.verdicts.of(snapshot.flagged.index)
        status = pd.Series(NEW, verdicts.index[verdicts == Verdict.NONE])
    handover = Handover.of(snapshot)
    table = handover.describe(snapshot.graph.ids.get_indexer(status.index), as_written)
    table = table.rename(columns={"status": "status (file)"}).assign(status=status.to_numpy(object))
    save_table(flags.output, table, "Alerts", handover.record())


def _table(flags: Namespace) -> None:
    """Write every node with its score, its verdict and the reasons for its flag."""
    as_written = check_output(flags.output) in TEXT_FORMATS
    handover = Handover.of(_scored(flags.case))
    save_table(
        flags.output, handover.nodes(everyone=True, as_written=as_written), "All nodes", handover.record()
    )


def _list(flags: Namespace) -> None:
    """Print a line for each case: its id, name, number of verdicts and last change."""
    for case in saved_cases():
        try:
            facts = [
                case.settings.name,
                counted(verdict_count(case), "verdict"),
                f"{case.changed:%Y-%m-%d %H:%M} UTC",
            ]
        except WorkbenchError as error:
            facts = [str(error)]
        print(case.id, *(" ".join(fact.split()) for fact in facts), sep="\t")


def _import(flags: Namespace) -> None:
    """Save a case file as a new case, and print its id."""
    print(import_case(flags.file).id)


def _export(flags: Namespace) -> None:
    """Write the whole case as one file."""
    check_output(flags.output, formats=[flags.output.suffix.lower() or ".csv"])  # any name will do
    content = export_case(find_case(flags.case))
    with replacing(flags.output) as stream:
        stream.write(content)


def _scored(name: str) -> Snapshot:
    with progress_bar() as progress:
        workspace = Workspace.open(find_case(name), progress)
        snapshot = workspace.scorer.final_snapshot(progress)
        workspace.keep_evidence(snapshot)
    if snapshot.basis.stands_in_for:
        _say(f"{snapshot.basis.stands_in_for} has not been trained on this data, so ARC+ stands in.")
    return snapshot


def _warn(workspace: Workspace) -> None:
    for warning in workspace.graph.reading.warnings if workspace.graph.reading else ():
        _say(warning)


def _say(remark: str) -> None:
    print(f"arc-gad: {remark}", file=sys.stderr)
