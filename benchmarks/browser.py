"""The app in Chromium, from the analyst's action to the frame that shows its outcome."""

from __future__ import annotations

import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd
import psutil

from benchmarks.inputs import write_transfers
from tests.browser.harness import IDLE, Server, Tab, launch_chromium

if TYPE_CHECKING:
    import torch

SIZES = (100_000, 1_000_000)  # nodes, with ten rows each
TIMED_CLICKS, CLICKS, UPLOADS, UPLOADED_NODES = 5, 200, 20, 5_000
SAMPLE = "/explore?sample=payments"

# What each page shows once it is drawn.
LANDMARKS = {
    "Features": ".st-key-feature_values .heatmaplayer image",
    "Attention": ".st-key-attention .heatmaplayer image",
    "Evaluate": ".st-key-context_methods",
    "Export": '[data-testid="stDataFrame"] canvas',
    "Data": '[data-testid="stFileUploader"]',
    "Explore": ".ranking li",
}
# Playwright's own waiting looks only every half second. This looks in every frame, also inside components.
SHOWS = """selectors => {
  const roots = [document, ...[...document.querySelectorAll("div")].flatMap((each) => each.shadowRoot ?? [])];
  return selectors.every((selector) => roots.some((root) => root.querySelector(selector)));
}"""
STOPWATCH = """([{view}, list]) => {
  const ranking = () => [...list.querySelectorAll(".rank")].map((rank) => rank.title).join();
  const before = ranking();
  window.stopwatch = new Promise((done) => addEventListener("pointerup", ({timeStamp}) => {
    let painted;
    view.painter.paint = () => {
      delete view.painter.paint;
      view.painter.paint();
      painted = performance.now() - timeStamp;
    };
    const look = () => requestAnimationFrame(() =>
      ranking() === before ? look() : setTimeout(() => done([painted, performance.now() - timeStamp])));
    look();
  }, {once: true, capture: true}));
}"""


def run(folder: Path, device: torch.device) -> Iterator[tuple[str, pd.DataFrame]]:
    """The app picks its own device, as it does for an analyst."""
    starts, clicks, switches, downloads = {}, {}, {}, {}
    with tempfile.TemporaryDirectory() as name, launch_chromium() as browser:
        scratch = Path(name)
        with _cold(browser, scratch, "/", LANDMARKS["Data"]) as (tab, starts["first page"]):
            uploads = _memory_over_uploads(tab, write_transfers(scratch, UPLOADED_NODES))
        with _cold(browser, scratch, SAMPLE, LANDMARKS["Explore"]) as (tab, starts["ranked sample"]):
            clicks["payments sample"] = _clicks(tab)
            switches["payments sample"] = _switches(tab)
            verdicts = {"payments sample": _verdicts(tab)}
        yield "From a cold start of the server", pd.DataFrame({"s": starts})

        opened = {}
        for size in SIZES:
            title, path = f"{size:,} nodes", write_transfers(scratch, size)
            with _cold(browser, scratch, "/", LANDMARKS["Data"]) as (tab, _):
                opened[title] = _open_by_path(tab, path)
                clicks[title], switches[title] = _clicks(tab), _switches(tab)
                verdicts[title] = _verdicts(tab)
                downloads[title] = _downloads(tab)
                opened[title]["server GiB after all pages"] = _mebibytes(tab) / 1024
                if size == SIZES[0]:
                    clicked = _memory_over_clicks(tab)
    yield "Opening a CSV by path, ten rows a node", pd.DataFrame(opened).T
    yield f"A click on the graph, median of {TIMED_CLICKS}", pd.DataFrame(clicks).T
    yield f"From a verdict's key to the next item, median of {TIMED_CLICKS}, s", pd.DataFrame(verdicts).T
    yield "Switching to a page, s", pd.concat(switches, axis=1).T
    yield "Downloads at the automatic cut, s", pd.DataFrame(downloads).T
    yield f"Server memory over clicks at {SIZES[0]:,} nodes", clicked
    yield f"Server memory over uploads of {10 * UPLOADED_NODES:,} rows, each ranked", uploads


@contextmanager
def _cold(browser: Any, scratch: Path, path: str, landmark: str) -> Iterator[tuple[Tab, float]]:
    """A tab on a new server, and the seconds from starting that until the tab showed the landmark."""
    server = Server(Path(tempfile.mkdtemp(dir=scratch)))
    tab, start = Tab(browser, server), time.perf_counter()
    tab.context.set_default_timeout(600_000)
    with server:
        _until(tab, lambda: tab.page.goto(server.url + path, wait_until="commit"), landmark)
        taken = time.perf_counter() - start
        yield tab.settle(), taken
        if faults := tab.close():
            raise RuntimeError(faults)


def _until(tab: Tab, action: Callable[[], object], *selectors: str) -> float:
    start = time.perf_counter()
    action()
    tab.page.wait_for_function(SHOWS, arg=list(selectors))
    return time.perf_counter() - start


def _switch(tab: Tab, title: str) -> float:
    box = tab.link(title).bounding_box()
    taken = _until(tab, lambda: tab.page.mouse.click(box["x"] + 9, box["y"] + 9), LANDMARKS[title], IDLE)
    tab.settle()
    return taken


def _switches(tab: Tab) -> pd.DataFrame:
    return pd.DataFrame(
        {visit: {title: _switch(tab, title) for title in LANDMARKS} for visit in ("first", "again")}
    )


def _clicks(tab: Tab) -> pd.Series:
    page, times = tab.page, []
    for turn in range(TIMED_CLICKS):
        point = tab.point(tab.central_nodes(TIMED_CLICKS)[turn])
        parts = [page.locator(part).first.element_handle() for part in (".graph", ".ranking ol")]
        page.evaluate(STOPWATCH, parts)
        page.mouse.click(*point)
        times.append(page.evaluate("stopwatch"))
        tab.settle()
    return pd.DataFrame(times, columns=["mark painted, ms", "new ranking, ms"]).median()


def _verdicts(tab: Tab) -> pd.Series:
    """With each list in turn, beside the item's own picture. The first showing of a list is not counted."""
    page, times = tab.switch("Selected").page, {}
    for name in ("Patterns", "Rows", "Nodes"):
        panel, taken = tab.switch(name).page.locator(".review").element_handle(), list[float]()
        while len(taken) < TIMED_CLICKS and panel.evaluate("({panel}) => Boolean(panel.card)"):
            start = time.perf_counter()
            page.keyboard.press("a")
            page.wait_for_function("({panel}) => !panel.pending.length", arg=panel)
            taken.append(time.perf_counter() - start)
            tab.settle()
        times[name] = pd.Series(taken, dtype=float).median()
    return pd.Series(times)


def _open_by_path(tab: Tab, path: Path) -> dict[str, float]:
    tab.page.get_by_text("Open large files by path").click()
    field = tab.page.get_by_role("textbox", name="Path of the edge list")
    field.fill(str(path))
    read = _until(tab, lambda: field.press("Enter"), '[data-testid="stMetricValue"]', IDLE)
    return {"read, s": read, "ranked and laid out, s": _switch(tab, "Explore")}


def _downloads(tab: Tab) -> dict[str, float]:
    tab.go("Export")
    taken = {}
    for label in ("Flagged nodes (CSV)", "All nodes (CSV)", "Report (HTML)"):
        start = time.perf_counter()
        tab.download(tab.page.get_by_role("button", name=label))
        taken[label] = time.perf_counter() - start
    return taken


def _memory_over_clicks(tab: Tab) -> pd.DataFrame:
    """Marks on the graph and verdicts in the queue, in turn. Each is scored before the next."""
    tab.go("Explore")
    used = {}
    for click in range(1, CLICKS + 1):
        runs = tab.runs
        if click % 2:
            tab.view("view.click(argument)", 10 * click)
        else:
            tab.settle().page.keyboard.press("n")  # an early key is refused
        while tab.runs == runs:
            tab.page.wait_for_timeout(5)
        tab.page.wait_for_function(SHOWS, arg=[IDLE])
        if click % (CLICKS // 4) == 0 or click == 1:
            used[click] = _mebibytes(tab)
    return pd.DataFrame({"MiB": used}).rename_axis("clicks")


def _memory_over_uploads(tab: Tab, path: Path) -> pd.DataFrame:
    used = {}
    for upload in range(1, UPLOADS + 1):
        tab.upload(path)
        _switch(tab, "Explore")
        _switch(tab, "Data")
        if upload % (UPLOADS // 4) == 0 or upload == 1:
            used[upload] = _mebibytes(tab)
    return pd.DataFrame({"MiB": used}).rename_axis("uploads")


def _mebibytes(tab: Tab) -> float:
    return psutil.Process(tab.server.process.pid).memory_info().rss / 2**20
