"""ARC+'s signals. Each module here has `signals(profile, config)`, which yields those that a graph allows.

A new signal needs only a new module. Until the weights are trained again, its weight is 1.
"""

from importlib import import_module
from pkgutil import iter_modules

from arc_core.detectors.config import Config
from arc_core.detectors.profile import Profile
from arc_core.detectors.signal import Signal


def measure(profile: Profile, config: Config) -> dict[str, Signal]:
    """By name. ARC's own comes first, since its view is the default one."""
    modules = [import_module(f"{__name__}.{module.name}") for module in iter_modules(__path__)]
    found = {signal.name: signal for module in modules for signal in module.signals(profile, config)}
    found = {"residual": found["residual"]} | found
    return {name: signal for name, signal in found.items() if name not in config.without}
