"""Shows the progress of one call in a terminal or a notebook."""

from __future__ import annotations

import sys
import time
from typing import TYPE_CHECKING, Any

from . import _core

if TYPE_CHECKING:
    from typing_extensions import Self

# A call that ends sooner than this shows nothing, so that a loop over short scans stays quiet.
_QUIET_SECONDS = 1.0


def _is_watched() -> bool:
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())


class ProgressBar:
    """Counts the steps of work that has them, such as the cases of a sweep, and otherwise the histories."""

    def __init__(self, is_shown: bool | None) -> None:
        self.is_shown = _is_watched() if is_shown is None else is_shown
        self._started = time.monotonic()
        self._bar: Any = None
        self._unit = ""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._close()

    def show_histories(self, progress: _core.Progress) -> None:
        if self._unit != "steps":
            self._show("histories", progress.done, progress.total)

    def show_status(self, message: _core.Message) -> None:
        if message.steps > 0:
            self._show("steps", message.steps_done, message.steps)

    def _close(self) -> None:
        if self._bar is not None:
            self._bar.close()
            self._bar = None

    def _show(self, unit: str, done: int, total: int) -> None:
        if unit != self._unit or (unit == "histories" and self._bar is not None and done < self._bar.n):
            self._close()
        self._unit = unit
        if not self.is_shown or time.monotonic() - self._started < _QUIET_SECONDS:
            return
        if self._bar is None:
            from tqdm import tqdm

            self._bar = tqdm(desc="kerma", total=total, initial=done, unit=f" {unit}", unit_scale=unit == "histories")
        self._bar.total = total
        self._bar.update(done - self._bar.n)
