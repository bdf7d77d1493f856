"""A question on Stack Overflow or a sister site, with its answers and their comments."""

import html
import re
from contextlib import suppress
from datetime import UTC, datetime

from surefoot import limits
from surefoot.documents.document import UnreadableError
from surefoot.model import Json
from surefoot.prose import urls
from surefoot.sources.deadline import Deadline
from surefoot.sources.hits import HITS, Found, Hit, found
from surefoot.sources.network import Network
from surefoot.sources.readers import compose, page
from surefoot.sources.readers.base import Means, Reader, Reading
from surefoot.sources.service import Service, body_of, field, text

API_URL = "https://api.stackexchange.com"
ADDRESS = re.compile(
    r"https?://(?:www\.)?(?P<site>(?:[a-z]+\.)?stackoverflow\.com|serverfault\.com|superuser\.com|askubuntu\.com"
    r"|mathoverflow\.net|[a-z0-9.]+\.stackexchange\.com)/(?P<kind>questions|q|a)/(?P<number>[0-9]+)(?:[/?].*)?"
)
PAGE_ROWS = 100
GAP_SECONDS = 0.05  # over 30 requests a second earn a ban
THROTTLED, THROTTLED_SECONDS = "502", 60
SPENT = "Its quota is 300 requests a day: a free STACKEXCHANGE_API_KEY gives 10,000."


def service(network: Network, deadline: Deadline) -> Service:
    url = network.stackexchange_url or API_URL
    return Service("Stack Exchange's API", url, network, deadline, fixes={429: SPENT}, gap=GAP_SECONDS)


def identify(name: str, network: Network) -> str | None:
    match = ADDRESS.fullmatch(urls.canonical(name))
    return match and f"https://{match['site']}/{'a' if match['kind'] == 'a' else 'questions'}/{match['number']}"


def ask(api: Service, path: str, site: str, **query: str) -> tuple[list[Json], bool]:
    """The items, and whether there are more. The body says how long to stay away, in a good reply as in a bad one."""
    reply = api.ask(
        f"/2.3{path}", {"site": site, "filter": "withbody", "key": api.network.stackexchange_api_key, **query}
    )
    answer = body_of(reply)
    if text(answer, "error_id") == THROTTLED:
        wait = re.search(r"([0-9]{1,9}) seconds", text(answer, "error_message"))
        api.back_off(int(wait[1]) if wait else THROTTLED_SECONDS)
        raise UnreadableError("blocked", f"{api.name} is limiting requests. {SPENT}")
    api.check(reply)
    if isinstance(backoff := field(answer, "backoff"), int):
        api.back_off(backoff)
    return api.rows(field(answer, "items")), field(answer, "has_more") is True


def read(ref: str, means: Means) -> Reading:
    match = ADDRESS.fullmatch(ref)
    assert match
    api, number = service(means.network, Deadline(means.timeout)), match["number"]
    site = "stackoverflow" if match["site"] == "stackoverflow.com" else match["site"]
    try:
        if match["kind"] == "a":
            number = text(_one(api, f"/answers/{number}", site, "question_id"), "question_id")
        question = _one(api, f"/questions/{number}", site, "title")
        answers, are_more = _pages(api, f"/questions/{number}/answers", site, sort="votes", order="desc")
    except UnreadableError as error:
        return page.instead(ref, means, error, "answers")
    unread = ["Only the answers with the most votes were read."] if are_more else []
    try:
        posts = ";".join([number, *(text(row, "answer_id") for row in answers[: PAGE_ROWS - 1])])
        comments, are_more = _pages(api, f"/posts/{posts}/comments", site, sort="creation", order="asc")
        unread += ["Some comments were not read."] if are_more or len(answers) >= PAGE_ROWS else []
    except UnreadableError as error:
        comments, unread = [], [*unread, f"The comments were not read. {error}"]
    about = {"Answers": str(len(answers)), "Closed": text(question, "closed_reason")}
    parts = [compose.facts(about), compose.lines(*unread)]
    for post in (question, *answers):
        key = text(post, "answer_id") or number
        kind = "Question" if post is question else "Accepted answer" if post.get("is_accepted") else "Answer"
        parts.append(_post(kind, post, "" if post is question else key))
        parts += [_post("Comment on it", row) for row in comments if text(row, "post_id") == key]
    document = compose.document(ref, html.unescape(text(question, "title")), _day(question, "creation_date"), *parts)
    return Reading(document, details={"via": "stackexchange"})


def _one(api: Service, path: str, site: str, needs: str) -> Json:
    rows, _ = ask(api, path, site)
    if not rows or not text(rows[0], needs):
        raise UnreadableError("unreachable", f"{api.name} has no such post.")
    return rows[0]


def _pages(api: Service, path: str, site: str, **query: str) -> tuple[list[Json], bool]:
    rows: list[Json] = []
    for number in range(1, limits.STACKEXCHANGE_PAGES + 1):
        more, has_more = ask(api, path, site, page=str(number), pagesize=str(PAGE_ROWS), **query)
        rows += more
        if not has_more:
            return rows, False
    return rows, True


def _post(kind: str, row: Json, anchor: str = "") -> str:
    who = compose.handle(html.unescape(text(row, "owner", "display_name")))
    edited = f", edited {date}" if (date := _day(row, "last_edit_date")) else ""
    words = f"{kind} by {who}, {_day(row, 'creation_date')}{edited}, score {text(row, 'score') or 0}"
    return compose.heading(words, anchor) + compose.from_html(text(row, "body"))


def _day(row: Json, key: str) -> str:
    with suppress(ValueError, OverflowError, OSError):
        return datetime.fromtimestamp(int(text(row, key)), UTC).date().isoformat()
    return ""


def search(query: str, network: Network, deadline: Deadline) -> Found:
    options = {"q": query, "sort": "relevance", "order": "desc", "pagesize": str(HITS)}
    return found(map(_hit, ask(service(network, deadline), "/search/advanced", "stackoverflow", **options)[0]))


def _hit(row: Json) -> Hit:
    accepted = ", one accepted" if row.get("accepted_answer_id") else ""
    body = re.sub(r"<[^<>]*>", " ", text(row, "body")[:2000])
    snippet = f"Score {text(row, 'score')}, answers: {text(row, 'answer_count')}{accepted}. {body}"
    return Hit(text(row, "link"), text(row, "title"), snippet, _day(row, "creation_date"))


READER = Reader("stackexchange", "web", identify, read)
