"""What the Investigate page's panels can ask for. An action names the nodes, rows and finding on screen."""

from collections.abc import Sequence

import numpy as np

from arc_core.cases import Verdict, Workspace
from arc_core.cases.findings import Findings
from arc_core.cases.storage import OutdatedError
from arc_core.errors import WorkbenchError
from arc_core.investigate import Investigation
from arc_ui.actions import Action, Desk
from arc_ui.investigate.focus import Focus
from arc_ui.investigate.inquiry import Inquiries, Inquiry, Listing
from arc_ui.text import counted


def act(action: Action, workspace: Workspace, desk: Desk) -> None:
    inquiries, findings, finding = Inquiries.at(desk), Findings(workspace), action.get("finding", "")
    nodes, rows = action.get("nodes", []), action.get("rows", [])
    if action["action"] in ("narrate", "rename"):  # words hold on any data
        return _write(action, findings)
    check_version(workspace, action["version"])
    match action["action"]:
        case "open":
            snapshot = workspace.findings()
            focus = Focus.node(snapshot, nodes[0]) if nodes else Focus.row(snapshot, rows[0])
            inquiries.open(focus, action["version"])
        case "give":
            verdict, ids = Verdict(action["given"]), _row_ids(workspace, rows)
            workspace.case.record(dict.fromkeys(nodes, verdict), rows=dict.fromkeys(ids, verdict))
        case "collect":
            collect(workspace, inquiries, nodes, rows, finding)
        case "remove":
            findings.remove(finding, nodes, _row_ids(workspace, rows))
        case "cast":
            findings.add(finding, dict.fromkeys(nodes, action["text"]))
        case _ if inquiries.current and inquiries.current.id == action["inquiry"]:
            _look(action, workspace, inquiries, inquiries.current)
        case "list":
            pass  # the table is gone, and nothing is lost with its order
        case _:
            raise OutdatedError("The page had moved on to something else, so that was not done.")
    return None


def check_version(workspace: Workspace, version: int) -> None:
    if version != workspace.data.version:
        raise OutdatedError("The case's data had just changed, so that was not done. Look at it again.")


def collect(
    workspace: Workspace,
    inquiries: Inquiries,
    nodes: Sequence[str],
    rows: Sequence[int],
    finding: str = "",
    origin: str = "",
) -> None:
    """Add these to the `finding`, or make a new one of them and open it."""
    findings, ids = Findings(workspace), _row_ids(workspace, rows)
    if not finding:
        inquiries.open(Focus.finding(findings.create("", nodes, ids, origin).id), workspace.data.version)
        return
    before = findings[finding]
    findings.add(finding, nodes, ids)
    after = findings[finding]
    members, more = len(after.members) - len(before.members), len(after.rows) - len(before.rows)
    inquiries.said = f"Added {counted(members, 'member')} and {counted(more, 'row')} to {after.name}."


def _write(action: Action, findings: Findings) -> None:
    try:
        if action["action"] == "rename":
            findings.rename(action["finding"], action["text"])
        else:
            findings.narrate(action["finding"], action["text"], action["was"])
    except WorkbenchError as error:
        raise WorkbenchError(f"{error} This was not saved: “{action['text']}”") from error


def _look(action: Action, workspace: Workspace, inquiries: Inquiries, inquiry: Inquiry) -> None:
    """Changes to what is shown, and to nothing that is saved."""
    graph, nodes = workspace.graph, action.get("nodes", [])
    match action["action"]:
        case "list":
            inquiry.listings[action["table"]] = Listing(**action["listing"])
        case "hide":
            inquiry.hidden.update(nodes)
            inquiry.left_out.update(action.get("rows", []))
            inquiry.pinned = {node: rows for node, rows in inquiry.pinned.items() if node not in nodes}
        case "pin":
            named = [party[inquiry.drawn] == graph.positions(nodes)[0] for party in graph.parties.values()]
            inquiry.pinned[nodes[0]] = inquiry.drawn[np.any(named, axis=0)]
        case "unpin":
            inquiry.pinned.pop(nodes[0], None)
        case "expand":
            seen = np.union1d(inquiry.drawn, np.fromiter(inquiry.added | inquiry.left_out, int))
            more = Investigation(workspace.findings().result).expand(nodes[0], seen, action["forward"])
            inquiry.added.update(more.tolist())
            if not len(more):
                inquiries.said = f"{nodes[0]} has no further rows that way, in order of time."


def _row_ids(workspace: Workspace, rows: Sequence[int]) -> list[str]:
    return workspace.graph.row_ids[list(rows)].tolist() if len(rows) else []
