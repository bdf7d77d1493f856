"""When a server's refusal is worth another try."""

import time
from email.message import Message
from email.utils import mktime_tz, parsedate_tz

# Seconds to wait before another try, where the server does not say.
PAUSES = {429: 1.0, 502: 0.25, 503: 0.25, 504: 0.25}


def retry_pause(status: int, headers: Message) -> float | None:
    """How long to wait before asking again, or None if asking again will not help."""
    if status not in PAUSES or "cf-mitigated" in headers:
        return None

    asked = headers.get("Retry-After", "").strip() or _spent_quota_reset(headers)
    if asked.replace(".", "", 1).isdecimal():
        return float(asked)
    try:
        moment = parsedate_tz(asked)
        return max(0.0, mktime_tz(moment) - time.time()) if moment else PAUSES[status]
    except (ValueError, OverflowError):
        return None


def _spent_quota_reset(headers: Message) -> str:
    """Brave sends no Retry-After. It lists a limit, a remainder and a wait for each window; limit 0 is no limit."""
    columns = [
        headers.get(f"X-RateLimit-{name}", "").replace(",", " ").split() for name in ("Limit", "Remaining", "Reset")
    ]
    waits = [wait for limit, left, wait in zip(*columns, strict=False) if left == "0" and limit != "0"]
    return waits[-1] if waits else ""
