import sys
import time

_BAR_WIDTH = 24
_LOG_INTERVAL_S = 15


class Progress:
    """A bar on a terminal or in a notebook, and a line now and then in a log."""

    def __init__(self, what: str, is_shown: bool) -> None:
        self._what = what
        self._total = 0
        self._batches = 0
        self._is_shown = is_shown
        self._redraws = sys.stderr.isatty() or "ipykernel" in sys.modules
        self._done = 0
        self._failed = 0
        self._start = self._last = time.monotonic()

    def expect(self, runs: int) -> None:
        self._total += runs
        self._batches += 1
        if self._redraws:
            self._show()

    def advance(self, has_failed: bool) -> None:
        self._done += 1
        self._failed += has_failed
        if time.monotonic() - self._last > (0.1 if self._redraws else _LOG_INTERVAL_S):
            self._show()

    def close(self) -> None:
        if self._is_shown and self._total:
            self._show()
            print(end="\n" * self._redraws, file=sys.stderr)

    def _show(self) -> None:
        self._last = time.monotonic()
        if not self._is_shown:
            return
        elapsed = self._last - self._start
        text = f"{self._what}: {self._done}/{self._total} runs in {elapsed:.0f} s"
        if self._failed:
            text += f", {self._failed} failed"
        # A search does not know how many batches are to come.
        if 0 < self._done < self._total and self._batches == 1:
            text += f", about {elapsed * (self._total / self._done - 1):.0f} s left"
        if self._redraws:
            bar = "#" * (_BAR_WIDTH * self._done // self._total)
            print(f"\r[{bar:{_BAR_WIDTH}}] {text}\x1b[K", end="", file=sys.stderr, flush=True)
        else:
            print(text, file=sys.stderr, flush=True)
