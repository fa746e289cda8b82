"""Worker processes that all visitors share. Jobs take turns, a slice at a time."""

import os
import threading
import time
from collections import deque
from concurrent.futures import Future
from functools import partial
from queue import SimpleQueue
from typing import Any, Generic

from loky import ProcessPoolExecutor, cpu_count
from loky.process_executor import BrokenProcessPool

from . import limits
from .errors import InputError
from .jobs import TASK_BYTES, Job, Result, Task, work_on

SLICE_SECONDS = 0.04
# A job that nobody has asked after for this long has lost its visitor.
ABANDONED_SECONDS = 10.0
_WORKER_ENVIRONMENT = {
    # The workers are the parallelism, and threads within them would only compete.
    **dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1"),
    # Otherwise glibc gives each temporary array back to the system, which halves the speed.
    "MALLOC_MMAP_THRESHOLD_": "8000000",
    "MALLOC_TRIM_THRESHOLD_": str(TASK_BYTES),
}


class Ticket(Generic[Result]):
    """A job on its way through the pool."""

    def __init__(self, job: Job[Result]) -> None:
        self.job = job
        self.is_cancelled = False
        self._last_asked = time.monotonic()
        self._outcome: Future[Result] = Future()
        self._waiting: deque[tuple[int, Task | None]] = deque((n, None) for n in range(job.parts))
        self._progress: dict[int, float] = {}
        self._results: dict[int, Any] = {}

    @property
    def progress(self) -> float:
        return sum(self._progress.copy().values()) / self.job.parts

    def result(self, seconds: float = 0) -> Result | None:
        """Waits up to `seconds`. None until the job is done; raises whatever the job raised."""
        self._last_asked = time.monotonic() + seconds
        try:
            return self._outcome.result(seconds)
        except TimeoutError:
            return None

    @property
    def has_succeeded(self) -> bool:
        return self._outcome.done() and self._outcome.exception() is None

    def cancel(self) -> None:
        self.is_cancelled = not self._outcome.done()


class Pool:
    def __init__(self, workers: int | None = None, memory: int = limits.POOL_BYTES) -> None:
        self.workers = workers or min(cpu_count(), limits.POOL_WORKERS)
        self._memory = memory - self.workers * TASK_BYTES
        self._executor = self._start_workers()
        self._queued: deque[Ticket[Any]] = deque()
        self._active: deque[Ticket[Any]] = deque()
        self._busy = 0
        # All scheduling happens on one thread, fed by this queue, so it needs no locks.
        self._events: SimpleQueue[Any] = SimpleQueue()
        threading.Thread(target=self._serve, name="job-pool", daemon=True).start()

    def _start_workers(self) -> Any:
        executor = ProcessPoolExecutor(self.workers, initializer=_prepare, env=_WORKER_ENVIRONMENT)
        executor.submit(int)  # starts them now, ahead of the first real job
        return executor

    def submit(self, job: Job[Result]) -> Ticket[Result]:
        if job.result_bytes > self._memory:
            raise InputError("this needs more memory than the server sets aside for all its work")
        ticket = Ticket(job)
        self._events.put(partial(self._queued.append, ticket))
        return ticket

    def close(self) -> None:
        self._events.put(None)
        self._executor.shutdown(kill_workers=True)

    def _serve(self) -> None:
        while event := self._events.get():
            event()
            self._admit()
            while self._busy < self.workers and (ticket := self._next_in_turn()):
                self._dispatch(ticket)

    def _admit(self) -> None:
        for tickets in (self._active, self._queued):
            for ticket in list(tickets):
                if time.monotonic() - ticket._last_asked > ABANDONED_SECONDS:
                    ticket.cancel()
                if ticket.is_cancelled or ticket._outcome.done():
                    tickets.remove(ticket)
                    ticket._waiting.clear()
                    ticket._results.clear()
        held = sum(ticket.job.result_bytes for ticket in self._active)
        while self._queued and held + self._queued[0].job.result_bytes <= self._memory:
            held += self._queued[0].job.result_bytes
            self._active.appendleft(self._queued.popleft())

    def _next_in_turn(self) -> Ticket[Any] | None:
        for _ in range(len(self._active)):
            self._active.rotate(-1)
            if self._active[-1]._waiting:
                return self._active[-1]
        return None

    def _dispatch(self, ticket: Ticket[Any]) -> None:
        part, task = ticket._waiting.popleft()
        # With no one else waiting for a turn, longer slices spend less time changing hands.
        seconds = SLICE_SECONDS * (3 if len(self._active) == 1 else 1)
        arguments = (None if task else ticket.job, part, task, seconds)
        try:
            future = self._executor.submit(work_on, *arguments)
        except BrokenProcessPool:  # a worker was killed, perhaps for memory
            self._executor = self._start_workers()
            future = self._executor.submit(work_on, *arguments)
        except RuntimeError:  # the server is shutting down
            ticket.cancel()
            return
        self._busy += 1
        future.add_done_callback(
            lambda done: self._events.put(partial(self._collect, ticket, part, done))
        )

    def _collect(self, ticket: Ticket[Any], part: int, future: Future[Any]) -> None:
        self._busy -= 1
        if ticket.is_cancelled or ticket._outcome.done():
            return
        try:
            task, result = future.result()
            ticket._progress[part] = task.progress if task else 1
            if task:
                # Begun parts go first, so only about as many as there are workers are in memory.
                ticket._waiting.appendleft((part, task))
                return
            ticket._results[part] = result
            if len(ticket._results) == ticket.job.parts:
                results = [ticket._results[n] for n in range(ticket.job.parts)]
                ticket._outcome.set_result(ticket.job.combine(results))
        except BrokenProcessPool:
            ticket._outcome.set_exception(InputError("the server ran short of memory; try again"))
        except Exception as error:
            ticket._outcome.set_exception(error)


def _prepare() -> None:
    if hasattr(os, "nice"):
        os.nice(5)  # a visitor's edit comes before anyone's training
    threading.Thread(target=_leave_with_parent, args=(os.getppid(),), daemon=True).start()


def _leave_with_parent(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(2)
    os._exit(0)
