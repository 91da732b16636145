"""A server of the app, and a browser tab on it."""

import os
import re
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import parse_qs, urlsplit
from urllib.request import ProxyHandler, build_opener, url2pathname

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from arc_core.cases import Case

APP = Path(__file__).resolve().parents[2] / "app.py"
SLOW_STREAMLIT = Path(__file__).with_name("slow_streamlit.py")
WITHOUT_ACCOUNTS = """
from arc_ui.access import peer
from streamlit.web.cli import main

peer.account_of = lambda client, server: None
main(prog_name="streamlit")
"""
FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
PATIENCE = 300  # seconds, enough for a machine that is busy with other work
IDLE = '[data-test-script-state="notRunning"][data-test-connection-state="CONNECTED"]'
BUSY = f'[data-testid="stApp"]:not({IDLE}), [data-unsaved], [data-testid="stSkeleton"]'
# The page's own timers and frames come first, however slowly it runs.
AFTER_PENDING_WORK = (
    "new Promise(done => setTimeout(() => requestAnimationFrame(() => setTimeout(done, 50)), 50))"
)


@contextmanager
def launch_chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=FLAGS, timeout=1000 * PATIENCE
        )
        yield browser
        browser.close()


class Server:
    """`delay` makes every run of a page or fragment that many seconds longer.

    Unless it `knows_accounts`, the server cannot tell who connects, as on macOS and Windows.
    """

    def __init__(self, home, delay=0, *, knows_accounts=True, script=APP):
        self.home, self.script = home, script
        self.streamlit = [SLOW_STREAMLIT, str(delay)] if delay else ["-m", "streamlit"]
        if not knows_accounts:
            self.streamlit = ["-c", WITHOUT_ACCOUNTS]
        home.mkdir(parents=True, exist_ok=True)
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self.port = probe.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"

    def start(self):
        command = [sys.executable, *self.streamlit, "run", self.script, "--server.headless=true"]
        if self.script != APP:  # the app's settings are not found, and Streamlit's own would call other hosts
            command += ["--server.address=127.0.0.1", "--browser.gatherUsageStats=false"]
        with (self.home / "server.log").open("a") as log:
            self.process = subprocess.Popen(
                [*command, f"--server.port={self.port}"],
                cwd=self.home,  # the private defaults must hold from any folder
                env=os.environ | {"ARC_GAD_HOME": str(self.home), "TMPDIR": str(self.home)},
                stdout=log,
                stderr=log,
            )
        while self.process.poll() is None:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", self.port)) == 0:
                    return self
            time.sleep(0.02)
        raise RuntimeError((self.home / "server.log").read_text())

    def private_page(self):
        """The file that the newest private link in the server's output names."""
        with suppress(HTTPError):  # it answers only after it has printed
            build_opener(ProxyHandler({})).open(f"{self.url}/_stcore/health", timeout=PATIENCE).close()
        printed = re.findall(r"file://(\S+)", (self.home / "server.log").read_text())
        return Path(url2pathname(printed[-1]))

    def private_link(self):
        return re.search('href="(.+?)"', self.private_page().read_text())[1]

    def kill(self):
        self.process.kill()
        self.process.wait()

    __enter__ = start

    def __exit__(self, *_):
        self.kill()


class Tab:
    """`page` is the Playwright page."""

    def __init__(self, browser, server, theme="light", width=1440):
        self.server, self.faults = server, []
        self.runs, self._run_asked_for = 0, False
        self.context = browser.new_context(viewport={"width": width, "height": 900}, color_scheme=theme)
        self.context.set_default_timeout(1000 * PATIENCE)
        self.context.on("request", lambda request: self._check_host(request.url))
        self.page = self.context.new_page()
        self.page.on("websocket", self._listen)
        self.page.on("pageerror", lambda error: self.faults.append(f"JavaScript: {error}"))

    @property
    def case(self):
        return Case(parse_qs(urlsplit(self.page.url).query)["case"][0])

    def open(self, path="/"):
        if sys.platform != "linux":
            self.context.request.get(self.server.private_link())
        self.page.goto(self.server.url + path)
        self.page.get_by_test_id("stTopNavLink").first.wait_for()
        return self.settle()

    def link(self, title):
        return self.page.get_by_test_id("stTopNavLink").filter(has_text=title).first

    def go(self, title):
        """Switch to a page through the navigation."""
        self.link(title).click()
        self.page.wait_for_function("title => document.title.startsWith(title)", arg=title)
        return self.settle()

    def settle(self):
        """Wait until every run that the page has asked for is over and drawn, with every click saved."""
        deadline, runs = time.monotonic() + PATIENCE, None
        while runs != self.runs or self._run_asked_for or self.page.locator(BUSY).count():
            assert time.monotonic() < deadline, "the page does not come to rest"
            runs = self.runs
            self.page.evaluate(AFTER_PENDING_WORK)
        return self

    def upload(self, *paths, to="Edge list"):
        uploader = self.page.get_by_test_id("stFileUploader").filter(has_text=to).filter(visible=True).last
        with self.page.expect_response(lambda response: "upload_file" in response.url) as response:
            uploader.locator("input[type=file]").set_input_files(paths)
        response.value.finished()
        return self.settle()

    def switch(self, name):
        """Choose one of Explore's lists, or one of the views beside it."""
        self.page.locator(".bar").get_by_role("tab", name=name).click()
        return self.settle()

    def view(self, script, argument=None):
        """Evaluate JavaScript on the first canvas (on Explore, the whole graph), which is `view`."""
        if self.page.get_by_role("tab", name="Whole graph", selected=False).count():
            self.switch("Whole graph")
        graph = self.page.locator(".graph").first
        self.page.wait_for_function("({view}) => view?.data && view.overview", arg=graph.element_handle())
        return graph.evaluate(f"({{view}}, argument) => {script}", argument)

    def point(self, node):
        """Where a node is drawn, in the window."""
        x, y = self.view("view.point(view.scene.index.get(argument))", node)
        frame = self.page.locator(".graph .stage").first.bounding_box()
        return frame["x"] + x, frame["y"] + y

    def central_nodes(self, count):
        """Some nodes that are drawn well clear of the canvas's buttons."""
        nodes = self.view("view.scene.ids.filter((_, node) => view.onScreen(node, 120))")
        return nodes[:: len(nodes) // count][:count]

    def ranking(self):
        rows = self.page.locator(".ranking li")
        rows.first.wait_for()
        return rows.evaluate_all("rows => rows.map(row => row.dataset.node)")

    def download(self, button):
        with self.page.expect_download() as started:
            button.click()
        return Path(started.value.path()).read_bytes()

    def close(self):
        """Everything that went wrong in this tab."""
        if self.page.get_by_test_id("stException").count():
            self.faults.append((self.server.home / "server.log").read_text()[-3000:])
        self.context.close()
        return self.faults

    def _listen(self, connection):
        """The page looks idle from asking for a run until that starts, which can take a while."""

        def sent(frame):
            self._run_asked_for |= BackMsg.FromString(frame).HasField("rerun_script")

        def received(frame):
            if ForwardMsg.FromString(frame).HasField("new_session"):
                self.runs, self._run_asked_for = self.runs + 1, False

        self._check_host(connection.url)
        connection.on("framesent", sent)
        connection.on("framereceived", received)

    def _check_host(self, url):
        address = urlsplit(url)
        if (
            address.scheme not in ("blob", "data", "file")
            and address.netloc != urlsplit(self.server.url).netloc
        ):
            self.faults.append(f"request to {url}")
