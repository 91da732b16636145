import io

import pytest

from arc_core.cases import Files, Settings, Workspace


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("ARC_GAD_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def upload():
    def named(text, name="edges.csv"):
        file = io.BytesIO(text.encode() if isinstance(text, str) else text)
        file.name = name
        return file

    return named


@pytest.fixture
def workspace(upload):
    edges = upload("source,target\na,b\nb,c\nc,a\nc,d\nd,007\n007,NA\n")
    return Workspace.create(Settings("Small"), Files((edges,)))


@pytest.fixture
def case(workspace):
    return workspace.case
