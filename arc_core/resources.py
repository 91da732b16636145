"""Finds shipped files, which lie inside a package in the wheel and beside it in a checkout."""

from pathlib import Path


def shipped(name: str, package: str = "arc_core") -> Path:
    root = Path(__file__).resolve().parents[1]
    installed = root / package / name
    return installed if installed.exists() else root / name
