"""Progress on standard error."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from tqdm import tqdm

from arc_core.progress import Progress, Step

QUIET_SECONDS = 1


@contextmanager
def progress_bar(always: bool = False) -> Iterator[Progress]:
    """A bar for work that takes a while. Unless `always`, it is shown only on a terminal."""
    layout = "{desc} {bar} {percentage:3.0f}% [{elapsed}]"
    disable = False if always else None
    with tqdm(
        total=1, bar_format=layout, delay=QUIET_SECONDS, disable=disable, leave=False, miniters=0
    ) as bar:

        def show(step: Step) -> None:
            bar.set_description_str(step.stage, refresh=False)
            bar.update(step.done - bar.n)

        yield show
