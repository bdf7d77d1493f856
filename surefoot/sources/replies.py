"""What a reply's status and redirects say about the page, before its body is looked at."""

from http import HTTPStatus

from surefoot.documents.document import Kind, UnreadableError
from surefoot.sources.client import Reply
from surefoot.sources.redirects import redirect_fault

PHRASES = {status.value: status.phrase for status in HTTPStatus}
GONE = (404, 410)
REFUSED = (401, 402, 403, 406, 407, 418, 429, 451, 999)


def check_reply(reply: Reply) -> None:
    """Raises unless the reply is the page that was asked for."""
    if fault := _status_fault(reply) or _redirect_fault(reply):
        raise UnreadableError(*fault, reply.status)


def describe_status(status: int) -> str:
    return f"HTTP {status} {PHRASES.get(status, '')}".strip()


def _status_fault(reply: Reply) -> tuple[Kind, str] | None:
    if reply.headers.get("cf-mitigated") == "challenge" or "x-amzn-waf-action" in reply.headers:
        return "blocked", "The site answered with a bot check."
    if reply.ok:
        return None
    if reply.status in GONE:
        return "not-found", f"The page is gone ({describe_status(reply.status)})."
    if reply.status in REFUSED:
        return "blocked", f"The site refused the request ({describe_status(reply.status)})."
    return "unreachable", f"The site answered {describe_status(reply.status)}."


def _redirect_fault(reply: Reply) -> tuple[Kind, str] | None:
    if len(reply.trail) == 1:
        return None

    return redirect_fault(reply.trail)
