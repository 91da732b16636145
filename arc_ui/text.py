"""Showing the analyst's text as text.

Streamlit reads Markdown in labels, captions, alerts, help and the options of radios and pills, where an id
such as `![x](http://…)` would make the browser fetch that address. `st.text`, `st.dataframe` and the options
of select boxes are safe as they are.
"""

import html
import math
import re

import streamlit as st


def literal(text: object) -> str:
    """Markdown that shows exactly this text. It is a code span, which app.css styles as ordinary text."""
    line = " ".join(str(text).splitlines())
    fence = "`" * (1 + max(map(len, re.findall("`+", line)), default=0))
    return f"{fence} {line} {fence}"


def plotly_text(text: object) -> str:
    """For Plotly's titles, ticks and hover labels, which read HTML and `%{…}` templates."""
    return html.escape(str(text), quote=False).replace("%{", "%&#123;")


def show_error(error: Exception | str) -> None:
    st.error(literal(error), icon=":material/error:")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def percentile_text(percentile: float) -> str:
    """Rounded down, since no node scores above all nodes."""
    digits = 2 if percentile >= 99.9 else 1
    return f"{math.floor(round(percentile * 10**digits, 6)) / 10**digits:.{digits}f}"
