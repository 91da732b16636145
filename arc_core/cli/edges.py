"""Where a command's rows come from: files, or a database and a query."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from arc_core.cases.data import Data
from arc_core.cases.fetching import new_rows, source_of
from arc_core.cases.files import Source
from arc_core.errors import InputError
from arc_core.io.sources.address import is_address
from arc_core.io.sources.database import Query
from arc_core.progress import Progress


def add_edge_flags(parser: ArgumentParser) -> None:
    places = "one or more edge files, or postgresql://user@host/database or sqlite:///file"
    parser.add_argument("edges", nargs="+", metavar="EDGES", help=places)
    parser.add_argument("--query", metavar="SQL", help="the SELECT that gives a database's rows")


def edge_files(flags: Namespace, progress: Progress, held: Data | None = None) -> tuple[Source, ...]:
    """The files, or the query's result as one. Of that, only the rows that a case's data `held` lacks."""
    if flags.query is None and not any(map(is_address, flags.edges)):
        return tuple(map(Path, flags.edges))
    if len(flags.edges) > 1:
        raise InputError("A query is read from one database. Give its address, and no file beside it.")
    source = source_of(held) if held else None
    query = Query.of(flags.edges[0], source.sql if source and flags.query is None else flags.query or "")
    file = new_rows(held, query, progress) if held else query.extract(progress)
    return (file,) if file else ()
