"""Cases: the analyst's data, verdicts and settings, saved as they change."""

from arc_core.cases.archive import CASE_SUFFIX, export_case, import_case
from arc_core.cases.case import Case
from arc_core.cases.files import Files
from arc_core.cases.library import saved_cases
from arc_core.cases.settings import Cut, Settings
from arc_core.cases.snapshot import Snapshot
from arc_core.cases.verdicts import Verdict, Verdicts
from arc_core.cases.workspace import Workspace

__all__ = [
    "CASE_SUFFIX",
    "Case",
    "Cut",
    "Files",
    "Settings",
    "Snapshot",
    "Verdict",
    "Verdicts",
    "Workspace",
    "export_case",
    "import_case",
    "saved_cases",
]
