"""The cases on this computer."""

from contextlib import suppress
from itertools import chain, count

from arc_core.cases import storage
from arc_core.cases.case import CASE_ID, Case
from arc_core.cases.migrations import format_of
from arc_core.cases.settings import Settings
from arc_core.errors import InputError, WorkbenchError


def saved_cases() -> list[Case]:
    """The last changed comes first."""
    with storage.explained_failures():
        folders = [folder for folder in storage.cases_folder().glob("*") if CASE_ID.fullmatch(folder.name)]
    changed = {}
    for case in (Case(folder.name) for folder in folders):
        with suppress(WorkbenchError):  # deleted just now
            changed[case] = case.changed
    return sorted(changed, key=changed.__getitem__, reverse=True)


def find_case(text: str) -> Case:
    """The case with this id, or else the one with this name."""
    named = []
    for case in saved_cases():
        if case.id == text:
            return case
        with suppress(WorkbenchError):
            if case.settings.name == text.strip() and case.data:  # not one whose making was cut short
                named.append(case)
    if len(named) > 1:
        ids = ", ".join(case.id for case in named)
        raise InputError(f"{len(named)} cases are called {text!r}. Give the id of one: {ids}.")
    if not named:
        raise InputError(f"There is no case {text!r} in {storage.cases_folder()}. See `arc-gad case list`.")
    return named[0]


def verdict_count(case: Case) -> int:
    """For a list of cases: it neither replays the log nor upgrades an older format."""
    with storage.transaction(case.database, as_stored=True) as database:
        subject = "node" if format_of(database) == 1 else "about, kind, id"
        latest = f"SELECT verdict, max(step) FROM entries GROUP BY {subject}"
        return database.execute(f"SELECT count(*) FROM ({latest}) WHERE verdict != ''").fetchone()[0]


def unused_name(name: str) -> str:
    """So that two files called edges.csv make cases that can be told apart."""
    taken = set()
    for case in saved_cases():
        with suppress(WorkbenchError):
            taken.add(case.settings.name)
    return next(free for free in chain([name], (f"{name} ({n})" for n in count(2))) if free not in taken)


def untouched_case(settings: Settings) -> Case | None:
    """A saved case with just these settings and nothing done to it, which serves as well as a new one."""
    for case in saved_cases():
        with suppress(WorkbenchError):
            if case.settings == settings and [step.action for step in case.verdicts.steps] == ["create"]:
                return case
    return None
