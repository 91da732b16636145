"""The cases that this server holds in memory. All tabs share them."""

import gc
from collections.abc import Callable
from threading import RLock

from arc_core.cases import Case, Workspace
from arc_core.cases.upgrade import UnsettledError
from arc_core.progress import Progress, silent

KEPT = 2  # older ones are read from disk again when needed

_open: dict[Case, Workspace] = {}  # the last used last
unsettled: dict[Case, UnsettledError] = {}  # the Data page asks how these are to be read
_lock = RLock()
_reading = RLock()


def held(case: Case) -> Workspace | None:
    """The workspace, if it is in memory and no other server has changed its data."""
    with _lock:
        workspace = _open.get(case)
        current = workspace and workspace.data.version == workspace.case.data.version
        return hold(workspace) if workspace and current else None


def load(case: Case, progress: Progress = silent) -> Workspace:
    with _reading:  # a refresh during a long read waits for that read
        try:
            return held(case) or hold(Workspace.open(case, progress))
        except UnsettledError as error:
            unsettled[case] = UnsettledError(str(error), error.alternatives, error.preview)  # no traceback
            raise


def made_by(work: Callable[[Progress], Workspace], progress: Progress) -> Workspace:
    """Hold what `work` makes. A tab that finds the data changed waits for it, and does not read it again."""
    with _reading:
        return hold(work(progress))


def hold(workspace: Workspace) -> Workspace:
    with _lock:
        if _open.get(workspace.case, workspace) is not workspace:
            release(workspace.case)
        _open.pop(workspace.case, None)
        unsettled.pop(workspace.case, None)
        _open[workspace.case] = workspace
        for case in list(_open)[:-KEPT]:
            release(case)
    return workspace


def release(case: Case) -> None:
    with _lock:
        if case in _open:
            _open.pop(case).close()
            gc.collect()  # a workspace and its snapshot refer to each other
