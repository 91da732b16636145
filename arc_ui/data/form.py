"""Widgets for reading options, which note where the analyst departs from what was decided."""

from collections.abc import Sequence
from dataclasses import fields
from typing import Any

import streamlit as st

from arc_core.io import SEPARATORS, ReadOptions

# The command line's way to say "none" is an entry of the list here.
_HELP = {option.name: option.metadata["help"].replace('; "" for none', "") for option in fields(ReadOptions)}
_NAMES = {True: "Yes", False: "No", "": "None", ".": "point"} | {
    mark: name for name, mark in SEPARATORS.items()
}


class Form:
    """With `settled`, `decided` is a reading's outcome: what it leaves empty is absent, not undecided."""

    def __init__(self, key: str, decided: ReadOptions, *, settled: bool) -> None:
        self.key, self.decided, self.settled = key, decided, settled
        self.changes: dict[str, Any] = {}

    def choose(self, name: str, label: str, choices: Sequence[Any], *, own: bool = False) -> None:
        current = getattr(self.decided, name)
        if current is None and self.settled and "" in choices:
            current = ""
        choices = [*choices, *([] if current is None or current in choices else [current])]
        chosen = st.selectbox(
            label,
            choices,
            None if current is None else choices.index(current),
            format_func=lambda choice: _NAMES.get(choice, str(choice)),
            placeholder="Automatic",
            accept_new_options=own,
            **self._common(name),
        )
        self._note(name, chosen, current)

    def several(self, name: str, label: str, choices: Sequence[str]) -> None:
        current, empty = getattr(self.decided, name) or [], "None" if self.settled else "Automatic"
        choices = list(dict.fromkeys([*choices, *current]))
        self._note(
            name, st.multiselect(label, choices, current, placeholder=empty, **self._common(name)), current
        )

    def count(self, name: str, label: str) -> None:
        current = getattr(self.decided, name)
        self._note(
            name,
            st.number_input(label, 0, value=current, placeholder="Automatic", **self._common(name)),
            current,
        )

    def write(self, name: str, label: str) -> None:
        current = getattr(self.decided, name) or ""
        self._note(
            name,
            st.text_input(label, current, placeholder="YYYY-MM-DD", **self._common(name)).strip(),
            current,
        )

    def _common(self, name: str) -> dict[str, Any]:
        return {"key": f"{self.key} {name}", "help": _HELP[name]}

    def _note(self, name: str, value: Any, before: Any) -> None:
        if value != before:
            self.changes[name] = value
