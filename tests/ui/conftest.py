"""For tests of the pages that need no browser."""

import pytest
from streamlit.testing.v1 import AppTest

from arc_core.resources import shipped


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("ARC_GAD_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def visit():
    """`visit("export", sample="payments")` or `visit("export", case=case.id)` runs that page in a new tab."""

    def run(page, **query):
        app = AppTest.from_file(str(shipped("app.py", "arc_ui")), default_timeout=120)
        if page != "data":
            app.switch_page(f"pages/{page}.py")
        app.query_params.update(query)
        app.run()
        assert not app.exception
        return app

    return run
