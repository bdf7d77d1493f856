"""What a reply's status and redirects say about the page, before its body is looked at."""

import re
from http import HTTPStatus
from urllib.parse import urlsplit

from surefoot.documents.document import Kind, UnreadableError
from surefoot.sources.client import Reply

PHRASES = {status.value: status.phrase for status in HTTPStatus}
GONE = (404, 410)
REFUSED = (401, 402, 403, 406, 407, 418, 429, 451, 999)
LANGUAGE = r"(en|de|fr|es|it|pt|nl|pl|ru|ja|zh|ko|sv|da|fi|no|cs|tr|us|uk|gb)([-_][a-z]{2,4})?"
INDEX = r"(index|default|home|homepage|start|welcome|main)(\.[a-z]{2,5})?"
HOME = re.compile(rf"(/({LANGUAGE}|{INDEX}))*/?")
# Addresses that are another name for a site's front door, and so may lead there.
FRONT_DOOR = re.compile(rf"(/({LANGUAGE}|{INDEX}|docs?|latest|stable|current|blog|wiki|www))*/?")
LOGIN = re.compile(r"/(log-?in|log_in|sign-?in|sign_in|sso|authwall|servicelogin|authorize)(\.[a-z]{2,5})?/?$")
LOGIN_HOST = re.compile(r"(login|signin|sso|idp|auth|accounts|consent)\.")
ERROR_PAGE = re.compile(
    r"/((errors?/)?404(\.[a-z]{2,5})?|(page-?)?not-?found(\.[a-z]{2,5})?|error-?404|404error(\.[a-z]{2,5})?)/?"
)
TRACKING = re.compile(r"(utm_\w+|ref|from|redirect\w*|lang|hl)=[^&]*&?")
RESOLVERS = ("doi.org", "dx.doi.org", "hdl.handle.net", "purl.org", "w3id.org")


def check_reply(reply: Reply) -> None:
    """Raises unless the reply is the page that was asked for."""
    if fault := _status_fault(reply) or _redirect_fault(reply.trail):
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


def _redirect_fault(trail: tuple[str, ...]) -> tuple[Kind, str] | None:
    first, last = urlsplit(trail[0].lower()), urlsplit(trail[-1].lower())
    if first.path.rstrip("/") == last.path.rstrip("/"):
        return None
    if _is_login(trail[-1]) and not _is_login(trail[0]) and not FRONT_DOOR.fullmatch(first.path):
        return "blocked", "The URL redirects to a login or consent page."
    if ERROR_PAGE.fullmatch(last.path) and not ERROR_PAGE.fullmatch(first.path):
        return "not-found", "The URL redirects to the site's not-found page."
    # A query or a new fragment can select the content on a site that has one page.
    is_home = HOME.fullmatch(last.path) and not TRACKING.sub("", last.query) and last.fragment in ("", first.fragment)
    if is_home and any(_is_inner_page(url, last.hostname or "") for url in trail[:-1]):
        return "not-found", "The URL redirects to the site's home page, so the page itself is gone."
    return None


def _is_login(url: str) -> bool:
    parts = urlsplit(url.lower())
    return bool(LOGIN.search(parts.path) or LOGIN_HOST.match(parts.netloc))


def _is_inner_page(url: str, home_host: str) -> bool:
    parts = urlsplit(url.lower())
    host = parts.hostname or ""
    if FRONT_DOOR.fullmatch(parts.path) or host in RESOLVERS:
        return False
    # From another host, a path of one word is a short link, and those may well lead to a home page.
    return host.removeprefix("www.") == home_host.removeprefix("www.") or "/" in parts.path.strip("/")
