"""What all long calls share: their limits, and how they show progress."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from . import _native
from ._checks import whole

Path = str | os.PathLike[str]
Listener = Callable[[str, int, int | None], object]

QUIET_SECONDS = 0.5
"""A call that is over so soon shows nothing."""


@dataclass(slots=True)
class Settings:
    """The settings of every later call. Change those of `kalmar.settings`."""

    tables: Path | None = None
    """The tables folder. None is the command line's: $KALMAR_TABLES, or in the data folder."""
    memory: int | str | None = None
    """The memory budget, in bytes or as "512M". None is most of what is available."""
    threads: int | None = None
    """How many threads a call uses. None is all cores."""
    progress: bool | Listener | None = None
    """Whether to show progress on standard error; None does in a terminal or a notebook.

    A function gets it instead, as (phase, done, total), where the total may be None.
    """


settings = Settings()


class Display:
    """The progress of one call, on one line that is wiped at the end."""

    def __init__(self, progress: bool | Listener | None) -> None:
        if progress is None:
            progress = "ipykernel" in sys.modules or bool(sys.stderr and sys.stderr.isatty())
        self.progress = progress
        self.began = time.monotonic()
        self.line = ""

    def show(self, phase: str, done: int, total: int | None) -> None:
        seconds = time.monotonic() - self.began
        if callable(self.progress):
            self.progress(phase, done, total)
        elif self.progress and seconds >= QUIET_SECONDS:
            amount = f"{min(done / total, 1):.0%}" if total else f"{done:,}"
            self.write(f"{phase or 'working'}: {amount}, {seconds:.0f} s")

    def note(self, message: str) -> None:
        if settings.progress is not False:
            self.write("")
            print(f"note: {message}", file=sys.stderr)

    def write(self, line: str) -> None:
        if line != self.line:
            end = "" if line else "\r"
            print(f"\r{line.ljust(len(self.line))}", end=end, file=sys.stderr, flush=True)
            self.line = line


@contextmanager
def job(memory: int | str | None = None, tables: Path | None = None) -> Iterator[_native.Job]:
    """The settings for one call, of which it may override these."""
    memory = settings.memory if memory is None else memory
    threads = 0 if settings.threads is None else whole("threads", settings.threads, 1, 1024)
    display = Display(settings.progress)
    try:
        budget = None if memory is None else str(memory)
        yield _native.Job(budget, threads, tables or settings.tables, display)
    finally:
        display.write("")
