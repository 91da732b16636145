"""Handing the private link to the owner, and to nobody who reads a log or the list of processes."""

import html
import sys
from contextlib import ExitStack
from pathlib import Path
from tempfile import NamedTemporaryFile

_PAGE = '<!doctype html><meta http-equiv="refresh" content="0;url={link}"><a href="{link}">ARC Workbench</a>'


class PrivateLink(ExitStack):
    """The link to the server at `url`, kept in a file that is removed on leaving the context."""

    page: str  # the address of that file, which only the owner can read and which leads a browser on

    def __init__(self, url: str) -> None:
        super().__init__()
        self.url = url

    def publish(self, key: str) -> str:
        """Put `key` in the link. Returns what to print: the page, unless output goes to a terminal."""
        self.close()
        link = f"{self.url}/?key={key}"
        with NamedTemporaryFile("wb", prefix="arc-gad-", suffix=".html", delete=False) as file:
            file.write(_PAGE.format(link=html.escape(link)).encode())
        self.callback(Path(file.name).unlink, missing_ok=True)
        self.page = Path(file.name).as_uri()
        return link if sys.stdout.isatty() else self.page
