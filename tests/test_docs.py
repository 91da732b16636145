"""The examples in the manual and in the docstrings run, and the manual's links lead somewhere."""

import doctest
import re
import shlex
import shutil
from importlib import import_module
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

from arc_core.cli import main

ROOT = Path(__file__).resolve().parents[1]
PAGES = sorted(page for folder in (".", "docs", "pretrained") for page in (ROOT / folder).glob("*.md"))
MODULES = [
    ".".join(path.relative_to(ROOT).with_suffix("").parts)
    for path in sorted((ROOT / "arc_core").rglob("*.py"))
    if b">>> " in path.read_bytes()
]


def parsed(page):
    return MarkdownIt().enable("table").parse(page.read_text("utf-8"))


def examples(page):
    """The language, first line and text of each Python block and each `arc-gad score` command."""
    for block in (token for token in parsed(page) if token.type == "fence"):
        if block.info == "python":
            yield "python", block.map[0] + 1, block.content
        elif block.info == "sh":
            lines = block.content.replace("\\\n", " ").splitlines()
            yield from (("sh", block.map[0] + 1, line) for line in lines if line.startswith("arc-gad score "))


def anchors(page):
    """As GitHub makes them from the headings."""
    tokens = parsed(page)
    titles = (tokens[n + 1].content for n, token in enumerate(tokens) if token.type == "heading_open")
    return {re.sub(r"[^\w\- ]", "", title).lower().replace(" ", "-") for title in titles}


def name(page):
    return page.relative_to(ROOT).as_posix()


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    """A working folder with the samples, and no saved cases."""
    shutil.copytree(ROOT / "sample_graphs", tmp_path / "sample_graphs")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ARC_GAD_HOME", str(tmp_path / "home"))


@pytest.mark.parametrize("module", MODULES)
def test_docstring_examples(module, scratch):
    results = doctest.testmod(import_module(module), verbose=False)
    assert results.attempted and not results.failed


@pytest.mark.parametrize("page", [page for page in PAGES if any(examples(page))], ids=name)
def test_examples_in_the_manual(page, scratch):
    namespace = {"__name__": "__main__"}
    for language, line, text in examples(page):
        if language == "python":
            exec(compile("\n" * line + text, page, "exec"), namespace)  # tracebacks give the page's lines
        else:
            command = re.split(r" [|>] ", text)[0]
            assert main(shlex.split(command, comments=True)[1:]) == 0, text


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_links_and_images_resolve(page):
    broken = []
    for token in (child for block in parsed(page) for child in block.children or []):
        link = token.attrGet("href") or token.attrGet("src")
        if link and not (parts := urlsplit(link)).scheme:
            target = (page.parent / unquote(parts.path) if parts.path else page).resolve()
            found = target.exists() and target.is_relative_to(ROOT)
            if not found or (parts.fragment and unquote(parts.fragment) not in anchors(target)):
                broken.append(link)
    assert broken == []
