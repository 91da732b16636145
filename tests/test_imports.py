"""What the source imports, and when. `make lint` checks the direction of the imports."""

import ast
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).resolve().parents[1]
OURS = {"arc_core", "arc_ui", "benchmarks", "tests"}
READ_A_CSV = """
import sys
import arc_core, arc_core.cli

graph = arc_core.read_graph("sample_graphs/payments/edges.csv", nodes="sample_graphs/payments/nodes.csv")
heavy = {"torch", "torch_geometric", "sklearn", "networkx", "streamlit", "plotly"}
print(graph.num_nodes, *sorted(heavy & sys.modules.keys()))
"""


def libraries(*patterns):
    """The distributions that these files import."""
    modules = set()
    for path in (path for pattern in patterns for path in ROOT.glob(pattern)):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                modules |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                modules.add(node.module)
    names = {module.partition(".")[0] for module in modules} - OURS - sys.stdlib_module_names
    installed = packages_distributions()
    return {canonicalize_name(installed.get(name, [name])[0]) for name in names}


def pins(name):
    """The version of each library in a requirements file, and in those that it includes."""
    found = {}
    for line in (ROOT / name).read_text("utf-8").splitlines():
        found |= pins(line.removeprefix("-r ")) if line.startswith("-r ") else dict([line.split("==")])
    return found


def test_reading_a_csv_loads_no_heavy_library():
    done = subprocess.run([sys.executable, "-c", READ_A_CSV], cwd=ROOT, capture_output=True, text=True)
    assert done.stdout.split() == ["900"], done.stderr


def test_the_requirements_are_what_the_source_imports():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    ranges = {each.name: each.specifier for each in map(Requirement, project["dependencies"])}
    pinned = pins("requirements.txt")
    assert libraries("app.py", "pages/*.py", "arc_*/**/*.py") == ranges.keys() == pinned.keys()
    assert [name for name, version in pinned.items() if version not in ranges[name]] == []


def test_the_tests_and_benchmarks_have_their_requirements():
    assert libraries("tests/**/*.py") - pins("requirements-dev.txt").keys() == set()
    assert libraries("benchmarks/**/*.py") - pins("requirements-bench.txt").keys() == set()
