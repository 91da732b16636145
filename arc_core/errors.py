"""Errors whose messages are written for the analyst and can be shown as they are."""


class WorkbenchError(Exception):
    """A problem that the user can put right; the message says how."""


class InputError(WorkbenchError, ValueError):
    """A mistake in the user's input. The message names the file, the line or column, and the remedy."""


class WeightsError(WorkbenchError):
    """The pretrained weights are missing, damaged, or made for other features."""


class DeviceError(WorkbenchError):
    """The requested device is absent or out of memory. The same work can run on the CPU."""
