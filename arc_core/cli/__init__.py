"""The `arc-gad` command. Each subcommand is a module with `add_flags` and `run`, loaded only when named."""

from __future__ import annotations

import argparse
import os
import re
import sys
from collections.abc import Sequence
from importlib import import_module

from arc_core.errors import WorkbenchError

COMMANDS = {
    "app": "open the workbench in a browser",
    "score": "rank every node of a graph",
    "case": "keep a case up to date, and get its alerts",
    "evaluate": "measure accuracy on labelled graphs",
    "reproduce": "repeat the papers' experiments",
    "pretrain": "train the weights of ARC and ARC+",
}


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command with these arguments, by default the program's, and return its exit status."""
    arguments = sys.argv[1:] if arguments is None else arguments
    try:
        flags = _parser(arguments[0] if arguments else None).parse_args([*map(_discreet, arguments)])
        flags.run(flags)
    except BrokenPipeError:  # the reader of our output, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (WorkbenchError, OSError) as error:
        print(f"arc-gad: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return 0


def _discreet(argument: str) -> str:
    """A database's address gives up its password before any message, even argparse's, can quote it."""
    if not (found := re.fullmatch(r"(?is)(-[\w-]+=)?(\s*postgres\S*://.*)", argument)):
        return argument
    from arc_core.io.sources.address import Address

    return found[1] + Address.of(found[2]) if found[1] else Address.of(argument)


def _parser(chosen: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="arc-gad", description="Find the anomalous nodes of a graph.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, purpose in COMMANDS.items():
        command = commands.add_parser(name, help=purpose)
        if name == chosen:
            module = import_module(f"{__name__}.{name}")
            module.add_flags(command)
            command.set_defaults(run=module.run)
    return parser
