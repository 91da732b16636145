"""Answers a click on a download with the file of what was on screen, or with the reason why not."""

import io
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import quote

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from arc_core.cases import Case, Snapshot
from arc_core.errors import InputError, WorkbenchError
from arc_core.export import Handover, Scope
from arc_ui import workspaces
from arc_ui.cut import ShownCut, cut_on_screen
from arc_ui.downloads.files import FILES, NEVER_NARROWED, write_file
from arc_ui.downloads.takes import FINDING, scope_of, takes

LOOK_AGAIN = "Check the list, and click again."


@dataclass(frozen=True)
class Order:
    """A click, with the screen as static/downloads.js read it at that moment."""

    file: str
    case: str
    fingerprint: str  # of the snapshot that the page was drawn from
    kind: str | None
    cut: list[Any]  # a `ShownCut`
    row_cut: list[Any]
    take: str
    contents: str  # of that take, as it was listed
    neighbours: bool
    name: str | None = None  # of a finding, as typed
    narrative: str | None = None
    case_narrative: str | None = None


def fulfil(order: Order) -> tuple[str, bytes]:
    """The file's name and content. A `WorkbenchError` says why there is none."""
    snapshot = workspaces.load(Case(order.case)).scorer.final_snapshot()
    if snapshot.fingerprint != order.fingerprint:
        raise InputError(f"The scores, verdicts or data have changed since this page was drawn. {LOOK_AGAIN}")
    if order.kind not in ([None] if snapshot.graph.kinds is None else snapshot.graph.kinds.categories):
        raise InputError("No kind of node is chosen. Choose one, and click again.")
    snapshot = snapshot.at(snapshot.settings.cut, order.kind)
    cut = cut_on_screen(lambda: snapshot, ShownCut(*order.cut))
    row_cut = cut_on_screen(lambda: snapshot, ShownCut(*order.row_cut), rows=True)
    snapshot = snapshot.at(cut, order.kind)
    if row_cut != snapshot.settings.row_cut:
        snapshot = replace(snapshot, settings=replace(snapshot.settings, row_cut=row_cut))
    stream = io.BytesIO()
    handover = Handover.of(snapshot, _scope(snapshot, order))
    if order.case_narrative is not None:
        handover = replace(handover, narrative=order.case_narrative)
    name = write_file(order.file, snapshot, handover, order.neighbours, stream)
    return name, stream.getvalue()


def _scope(snapshot: Snapshot, order: Order) -> Scope | None:
    if order.file in NEVER_NARROWED:
        return None
    scope, take = scope_of(snapshot, order.take), takes(snapshot, order.take)[order.take]
    if scope is None:
        return None
    if order.take.startswith(FINDING):
        if take.contents != order.contents:
            raise InputError(
                f"This finding has been changed or deleted since this page was drawn. {LOOK_AGAIN}"
            )
        if not scope.nodes:
            raise InputError("This finding holds nothing yet. Add members or rows to it.")
        narrative = scope.narrative if order.narrative is None else order.narrative
        outdated = scope.outdated and narrative.split() == scope.narrative.split()
        title = (order.name or "").strip() or scope.title
        return replace(scope, title=title, narrative=narrative, outdated=outdated)
    if not scope.nodes:
        raise InputError("What you chose under Take holds no node at this cut. Choose something else.")
    if take.contents != order.contents:
        raise InputError(f"At this cut, the group that you chose has become {take.label}. {LOOK_AGAIN}")
    return scope


async def _download(request: Request) -> Response:
    try:
        order = Order(**await request.json())
        FILES.index(order.file)
    except (TypeError, ValueError):
        return PlainTextResponse("This page is out of date. Reload it, and click again.", 400)
    try:
        name, content = await run_in_threadpool(fulfil, order)
    except WorkbenchError as error:
        return PlainTextResponse(str(error), 409)
    headers = {"File-Name": quote(name), "Cache-Control": "no-store"}
    return Response(content, media_type="application/octet-stream", headers=headers)


routes = [Route("/download", _download, methods=["POST"])]
