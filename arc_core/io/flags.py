"""The reader's overrides on the command line."""

import argparse
from dataclasses import fields
from typing import Any

from arc_core.graph.options import ReadOptions


def add_read_flags(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("reading", "Each of these is guessed unless you set it.")
    for option in fields(ReadOptions):
        group.add_argument("--" + option.name.replace("_", "-"), **option.metadata)


def options_from_flags(flags: argparse.Namespace) -> dict[str, Any]:
    """The flags that were set, as keywords for `read_graph`."""
    given = {option.name: getattr(flags, option.name) for option in fields(ReadOptions)}
    for name in ("edge_roles", "node_roles"):
        if given[name]:
            given[name] = dict(pair.rpartition("=")[::2] for pair in given[name])
    return {name: value for name, value in given.items() if value is not None}
