"""From tables and a Schema to a Graph. Nothing is guessed here."""

from arc_core.io.build.assemble import Built, build
from arc_core.io.build.columns import prepared

__all__ = ["Built", "build", "prepared"]
