"""A report read back from its HTML, and cases to make reports on."""

import io
from html.parser import HTMLParser

import pandas as pd

from arc_core.cases import Files, Settings, Workspace
from arc_core.cases.findings import Findings
from arc_core.export import Handover, Scope, write_evidence, write_report


class Report(HTMLParser):
    """`tables` holds, by name, each table of that name as text; `beneath` the names under its ids."""

    def __init__(self, html):
        super().__init__()
        self.html, self.tags, self.attributes = html, set(), set()
        self.tables, self.facts, self.beneath, self.parts, self.drawn, self.lines = {}, {}, {}, [], [], []
        self._open, self._table = [], []
        self.feed(html)

    @classmethod
    def on(cls, handover):
        write_report(handover, stream := io.BytesIO())
        return cls(stream.getvalue().decode())

    def __getitem__(self, name):
        header, *lines = self.tables[name][0]
        return pd.DataFrame(lines, columns=header)

    @property
    def narrative(self):
        return "\n".join(self.lines)

    @property
    def record(self):
        return dict(self.tables["record"][0])

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        self.tags.add(tag)
        self.attributes.update(attributes)
        if tag != "meta":
            self._open.append("narrative" if attributes.get("class") == "narrative" else tag)
        if tag == "table":
            self._table = []
            self.tables.setdefault(attributes.get("data-table") or attributes["id"], []).append(self._table)
        elif tag == "tr":
            self._table.append([])
        elif tag in ("th", "td"):
            self._table[-1].append("")

    def handle_endtag(self, tag):
        self._open.pop()

    def handle_data(self, text):
        within = set(self._open)
        if {"td", "small"} <= within:
            self.beneath[self._table[-1][-1]] = text
        elif within & {"th", "td"}:
            self._table[-1][-1] += text
        elif "dt" in within:
            self._term = text
        elif "dd" in within:
            self.facts.setdefault(self._term, text)
        elif {"narrative", "p"} <= within:
            self.lines.append(text)
        elif "h2" in within:
            self.parts.append(text)
        elif {"svg", "text"} <= within:
            self.drawn.append(text)


def figures(texts):
    return pd.to_numeric(texts.str.replace(",", "")).tolist()


def case_of(folder, edges, nodes=None):
    edges.to_csv(folder / "edges.csv", index=False)
    if nodes is not None:
        nodes.to_csv(folder / "nodes.csv", index=False)
    files = Files((folder / "edges.csv",), None if nodes is None else folder / "nodes.csv")
    return Workspace.create(Settings("Spring"), files)


def handover_of(workspace, finding):
    snapshot = workspace.findings()
    return Handover.of(snapshot, Scope.finding(snapshot, Findings(workspace)[finding.id]))


def workbook(handover):
    write_evidence(handover, stream := io.BytesIO())
    return pd.read_excel(stream, sheet_name=None, engine="openpyxl")
