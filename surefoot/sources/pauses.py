"""Leaving a server alone for as long as it asks: in this process and, through a folder, in all of a run's workers."""

import re
import threading
import time
from collections.abc import Mapping
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass
from email.utils import mktime_tz, parsedate_tz
from pathlib import Path

from surefoot import limits
from surefoot.documents.document import UnreadableError
from surefoot.files import digest, write_atomic
from surefoot.sources.deadline import Deadline

# Seconds to wait before another try, where the server does not say.
RETRY_SECONDS = {429: 1.0, 502: 0.25, 503: 0.25, 504: 0.25}
EPOCH = 10**9  # a larger wait is a moment

_lock = threading.Lock()
_until: dict[str, float] = {}


@dataclass(frozen=True)
class Pace:
    """The requests that share a limit."""

    key: str
    shared: Path | None = None
    gap: float = 0.0  # seconds between two of them

    def hold(self, seconds: float) -> None:
        with _lock, self._locked():
            self._set(max(self._get(), time.time() + min(seconds, limits.PAUSE_SECONDS)))

    def wait(self, deadline: Deadline) -> None:
        """Sleep until it is this request's turn. Raises `blocked` if that is past the deadline."""
        with _lock, self._locked() if self.gap else nullcontext():
            seconds = max(0.0, self._get() - time.time())
            if seconds and not deadline.allows(seconds + 0.1):
                span = f"{seconds / 60:.0f} minutes" if seconds > 90 else f"{seconds:.0f} s"
                raise UnreadableError("blocked", f"The site is limiting requests, and is left alone for {span}.")
            if self.gap:
                self._set(time.time() + seconds + self.gap)
        if seconds:
            time.sleep(seconds)

    def _path(self, folder: Path) -> Path:
        return folder / digest(self.key)[-32:]

    def _locked(self) -> AbstractContextManager[object]:
        if not self.shared:
            return nullcontext()
        from filelock import FileLock  # Slow to load, and only a run shares its pauses.

        return FileLock(self.shared / "lock")

    def _get(self) -> float:
        with suppress(OSError, ValueError):
            if self.shared:
                return float(self._path(self.shared).read_bytes())
        return _until.get(self.key, 0.0)

    def _set(self, moment: float) -> None:
        _until[self.key] = moment
        if self.shared:
            write_atomic(self._path(self.shared), str(moment))


def asked_pause(status: int, headers: Mapping[str, str]) -> float | None:
    """The seconds that a refusal asks for, if it says. GitHub refuses with 403."""
    if status != 403 and status not in RETRY_SECONDS:
        return None
    asked = headers.get("retry-after", "").strip() or _spent_quota_reset(headers)
    if re.fullmatch(r"[0-9]{1,30}(\.[0-9]+)?", asked):
        return max(0.0, float(asked) - time.time()) if float(asked) > EPOCH else float(asked)
    try:
        moment = parsedate_tz(asked)
        return max(0.0, mktime_tz(moment) - time.time()) if moment else None
    except (ValueError, OverflowError):
        return limits.PAUSE_SECONDS


def _spent_quota_reset(headers: Mapping[str, str]) -> str:
    """Brave lists a limit, a remainder and a wait for each window, and GitHub for one. Limit 0 is no limit."""
    lefts, waits, sizes = (
        headers.get(f"x-ratelimit-{name}", "").replace(",", " ").split() for name in ("remaining", "reset", "limit")
    )
    windows = zip(lefts, waits, sizes or [""] * len(lefts), strict=False)
    spent = [wait for left, wait, size in windows if left == "0" and size != "0"]
    return spent[-1] if spent else ""
