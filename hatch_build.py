"""Moves the app's scripts, the weights and the samples into the two packages when a wheel is built."""

from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class ShippedFiles(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version != "editable":  # that reads them from the checkout, and copies would go stale
            build_data["force_include"] |= self.config["shipped"]
