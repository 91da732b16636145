from threading import Event

import pytest

from arc_core.background import Run
from arc_core.errors import DeviceError
from arc_core.progress import Cancelled, Step


def paused_training(now):
    """A run that waits after 1 s of preparation and 6 s of training."""
    paused, resume = Event(), Event()

    def work(progress):
        for now[0], step in [(1, Step("Training", 0.2, 0.9)), (7, Step("Training", 0.5, 0.4))]:
            progress(step)
        paused.set()
        resume.wait()
        progress(Step("Training", 1, 0.1))
        return "trained"

    run = Run(work, clock=lambda: now[0])
    paused.wait()
    return run, resume


def test_a_run_can_be_watched():
    run, resume = paused_training([0])
    assert (run.running, run.step.done, run.losses) == (True, 0.5, [0.9, 0.4])
    assert run.seconds_left == pytest.approx(10)  # 0.3 took 6 s, and 0.5 remains
    resume.set()
    assert (run.result(), run.succeeded, run.losses) == ("trained", True, [0.9, 0.4, 0.1])


def test_a_cancelled_run_stops_at_its_next_report():
    run, resume = paused_training([0])
    run.cancel()
    resume.set()
    with pytest.raises(Cancelled):
        run.result()
    assert (run.cancelled, run.succeeded, run.losses) == (True, False, [0.9, 0.4])


def test_an_error_reaches_the_caller():
    def work(progress):
        raise DeviceError("No GPU")

    run = Run(work)
    with pytest.raises(DeviceError, match="No GPU"):
        run.result()
    assert not run.cancelled
