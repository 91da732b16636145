"""Long work on a thread of its own, which can be watched and cancelled from any other."""

from collections.abc import Callable
from threading import Event, Thread
from time import monotonic
from typing import Generic, TypeVar

from arc_core.progress import Cancelled, Progress, Step

T = TypeVar("T")


class Run(Generic[T]):
    """Starts `work(progress)` at once. The work stops at its next report after `cancel`.

    >>> Run(lambda progress: 6 * 7).result()
    42
    """

    _value: T

    def __init__(self, work: Callable[[Progress], T], clock: Callable[[], float] = monotonic) -> None:
        self.step = Step("Starting", 0.0)
        self.losses: list[float] = []
        self.error: BaseException | None = None
        self._clock = clock
        self._stage_began = clock(), 0.0
        self._stop, self._ended = Event(), Event()
        Thread(target=self._perform, args=(work,), daemon=True).start()

    @property
    def running(self) -> bool:
        return not self._ended.is_set()

    @property
    def succeeded(self) -> bool:
        return not self.running and self.error is None

    @property
    def cancelled(self) -> bool:
        return isinstance(self.error, Cancelled)

    @property
    def seconds_left(self) -> float | None:
        """Estimated from the pace of the present stage; None until that has advanced."""
        (began, done_then), done = self._stage_began, self.step.done
        return (self._clock() - began) * (1 - done) / (done - done_then) if done > done_then else None

    def cancel(self) -> None:
        self._stop.set()

    def wait(self, seconds: float | None = None) -> bool:
        """Whether the work ended within that time."""
        return self._ended.wait(seconds)

    def result(self) -> T:
        """Wait for the work, then return what it returned or raise what it raised."""
        self.wait()
        if self.error is not None:
            raise self.error.with_traceback(self._traceback)
        return self._value

    def _perform(self, work: Callable[[Progress], T]) -> None:
        try:
            self._value = work(self._report)
        except BaseException as error:
            self.error, self._traceback = error, error.__traceback__
        finally:
            self._ended.set()

    def _report(self, step: Step) -> None:
        if self._stop.is_set():
            raise Cancelled
        if step.stage != self.step.stage:
            self._stage_began = self._clock(), step.done
        if step.loss is not None:
            self.losses.append(step.loss)
        self.step = step
