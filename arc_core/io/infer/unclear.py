"""The errors that one click can settle."""

from collections.abc import Sequence

from arc_core.errors import InputError
from arc_core.graph.reading import Alternative, Preview


class Unclear(InputError):
    """Several readings fit. `alternatives` are the best, and `preview` the first rows of the file."""

    def __init__(self, message: str, alternatives: Sequence[Alternative], preview: Preview) -> None:
        super().__init__(message)
        self.alternatives, self.preview = tuple(alternatives), preview


class UnclearParties(Unclear):
    def __init__(self, alternatives: Sequence[Alternative], preview: Preview) -> None:
        way = "\n- {} (--source {source!r} --target {target!r})"
        ways = "".join(way.format(each.sentence, **each.overrides) for each in alternatives)
        message = f"It is unclear which columns of {preview.name} are the parties. Choose a reading:{ways}"
        super().__init__(message, alternatives, preview)
