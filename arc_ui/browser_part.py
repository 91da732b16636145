"""Components that are made of static files, and send nothing through the outbox."""

from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

STATIC = Path(__file__).with_name("static")


@cache
def browser_part(name: str, html: str | None = None) -> Any:
    """The component made of the static files of this name, perhaps with the `html` of another."""
    files = {part: STATIC / f"{name}.{part}" for part in ("css", "js")} | {
        "html": STATIC / f"{html or name}.html"
    }
    parts: dict[str, Any] = {part: file.read_text("utf-8") for part, file in files.items() if file.exists()}
    return st.components.v2.component(f"arc_{html or name}", **parts)
