"""From tables to a proposed Schema, one file a question. Every guess is made here, and has its reason."""

from arc_core.io.infer.files import Tables, gather
from arc_core.io.infer.propose import propose, readings
from arc_core.io.infer.unclear import Unclear, UnclearParties

__all__ = ["Tables", "Unclear", "UnclearParties", "gather", "propose", "readings"]
