"""`arc-gad app`."""

import runpy
import sys
from argparse import ArgumentParser, Namespace

from arc_core.resources import shipped


def add_flags(parser: ArgumentParser) -> None:
    parser.add_argument("--port", type=int, help="default: 8501, or the next free one")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")


def run(flags: Namespace) -> None:
    options = [f"--server.port={flags.port}"] if flags.port else []
    options += ["--server.headless=true"] if flags.no_browser else []
    sys.argv = ["streamlit", "run", str(shipped("app.py", "arc_ui")), *options]
    runpy.run_module("streamlit", run_name="__main__")
