"""Runs the library's long calls on a thread of their own.

The caller's thread only waits. So it can receive Ctrl-C, and it is the one that shows progress and raises warnings.
"""

import logging
import os
import queue
import sys
import threading
import warnings
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Any, TypeVar

from . import _core
from ._progress import ProgressBar

T = TypeVar("T")
ProgressChoice = bool | Callable[[_core.Progress], object] | None
Inbox = queue.SimpleQueue[_core.Message | _core.Progress | None]

# A signal may be delivered to any thread, so the caller wakes this often to look for one.
_WAKE_SECONDS = 0.1
_log = logging.getLogger("kerma")


class KermaWarning(UserWarning):
    """The input can be used, but perhaps not as its author meant."""


# Python shows a warning once for each line, but forgets that it has whenever a filter is set, as pandas does in many of
# its calls. So this remembers the warnings that were not to be repeated, each with the filters that said so.
_given: dict[tuple[str, str, int], list[object]] = {}
_MOST_REMEMBERED = 10_000


def warn(text: str) -> None:
    """Issues a warning that points at the line from which the package was called."""
    frame = sys._getframe()
    while frame.f_back is not None and frame.f_globals.get("__package__") == __package__:
        frame = frame.f_back
    key = (text, frame.f_code.co_filename, frame.f_lineno)
    if _given.get(key) == warnings.filters:
        return
    registry: dict[Any, Any] = {}
    warnings.warn_explicit(text, KermaWarning, key[1], key[2], frame.f_globals.get("__name__", "<string>"), registry)
    if (text, KermaWarning, key[2]) in registry:
        if len(_given) >= _MOST_REMEMBERED:
            _given.clear()
        _given[key] = list(warnings.filters)


class _Engine:
    """The library's runner, with the one thread that may use it."""

    def __init__(self, options: _core.RunnerOptions) -> None:
        # The list holds whatever receives the messages of the call in progress. The log must not refer to `self`, since
        # Python cannot collect a cycle that passes through the library.
        receivers: list[Callable[[_core.Message], None]] = [lambda _: None]
        self.receivers = receivers
        self.runner = _core.Runner(options, lambda message: receivers[0](message))
        self.thread = ThreadPoolExecutor(1, "kerma")
        self.process = os.getpid()


# A forked process inherits engines whose threads are gone, and whose GPU memory is not its own to free.
_inherited: list[_Engine] = []


class Worker:
    """Makes one call to the library at a time, whichever threads ask. It starts at the first call."""

    def __init__(self, options: _core.RunnerOptions, progress: ProgressChoice) -> None:
        self._options = options
        self._progress = progress
        self._engine: _Engine | None = None
        self._lock = threading.Lock()

    def call(self, work: Callable[[_core.Runner, _core.Control], T]) -> T:
        """Returns what `work` does. Any exception in this thread, such as Ctrl-C, first stops the work."""
        engine, inbox, control = self._started(), Inbox(), _core.Control()
        bar = ProgressBar(False if callable(self._progress) else self._progress)
        # Waking the caller's thread slows a loop over short scans, so it is sent only the news that it will show.
        if bar.is_shown or callable(self._progress):
            control.report_to(inbox.put)
        wants_status = bar.is_shown or _log.isEnabledFor(logging.INFO)

        def receive(message: _core.Message) -> None:
            if message.is_warning or wants_status:
                inbox.put(message)

        def job() -> T:
            engine.receivers[0] = receive
            return work(engine.runner, control)

        future: Future[T] | None = None
        try:
            future = engine.thread.submit(job)
            future.add_done_callback(lambda _: inbox.put(None))
            self._follow(inbox, bar)
        except BaseException:
            control.request_stop()
            if future is not None and not future.cancel():
                wait([future])
            raise
        error = future.exception()
        if isinstance(error, _core.InputError):
            # The message says all that there is to say, so the frames of the other thread are left out.
            raise error.with_traceback(None)
        return future.result()

    def close(self) -> None:
        """Waits for the calls in progress, and frees the caches and the GPU's memory."""
        with self._lock:
            self._forget_inherited()
            engine, self._engine = self._engine, None
        if engine is not None:
            engine.thread.shutdown()

    def _forget_inherited(self) -> None:
        if self._engine is not None and self._engine.process != os.getpid():
            _inherited.append(self._engine)
            self._engine = None

    def _started(self) -> _Engine:
        with self._lock:
            self._forget_inherited()
            if self._engine is None:
                self._engine = _Engine(self._options)
            return self._engine

    def _follow(self, inbox: Inbox, bar: ProgressBar) -> None:
        with bar:
            while True:
                try:
                    news = inbox.get(timeout=_WAKE_SECONDS)
                except queue.Empty:
                    continue
                if news is None:
                    return
                if isinstance(news, _core.Progress):
                    (self._progress if callable(self._progress) else bar.show_histories)(news)
                elif news.is_warning:
                    warn(news.text)
                else:
                    _log.info("%s", news.text)
                    bar.show_status(news)
