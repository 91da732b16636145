"""The report on a finding or a case: one HTML file that needs nothing else, and prints on A4."""

from __future__ import annotations

from pathlib import Path
from typing import IO

from arc_core.cases.basis import Basis
from arc_core.export.case_report import case_parts
from arc_core.export.evidence import Evidence
from arc_core.export.handover import Handover
from arc_core.export.record import changed_marks
from arc_core.export.scheme_report import scheme_parts
from arc_core.export.summary import heading_lines

LINES = 2_000  # of a table; a browser is slow with more


def write_report(handover: Handover, stream: IO[bytes]) -> None:
    """Writes the report on a `handover` into `stream`. With a scope, it counts and names only that."""
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    if handover.is_scheme:
        template, parts = "scheme.html", {"scheme": scheme_parts(Evidence(handover), LINES)}
    else:
        template, parts = "case.html", case_parts(handover)
    page = environment.get_template(template).render(
        title=handover.title,
        scope=handover.scope and handover.scope.title,
        heading=heading_lines(handover),
        detector=handover.result.detector,
        suggested=bool(Basis(handover.result, handover.kind).suggested),
        changes=changed_marks(Basis(handover.result), handover.decisions["verdict"]),
        record=handover.record(with_rows=True),
        **parts,
    )
    stream.write(page.encode())
