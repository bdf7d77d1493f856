"""GitHub's issues, pull requests, releases, files and repositories, through its REST API."""

import re
from collections.abc import Callable
from dataclasses import replace
from urllib.parse import quote, unquote

from surefoot import limits
from surefoot.documents.document import Document, UnreadableError
from surefoot.documents.extract import decode_page, extract
from surefoot.model import Json
from surefoot.prose import urls
from surefoot.sources.deadline import Deadline
from surefoot.sources.hits import HITS, Found, Hit, day, found
from surefoot.sources.network import Network
from surefoot.sources.readers import compose, page
from surefoot.sources.readers.base import Means, Reader, Reading
from surefoot.sources.service import Service, field, records, text
from surefoot.text import count

API_URL, SITE = "https://api.github.com", "https://github.com"
ADDRESS = re.compile(
    r"https?://(?:www\.)?github\.com/(?P<repo>[\w-]+/[\w.-]+?)(?:\.git)?"
    r"(?P<rest>/(?:issues|pull)/[0-9]+|/releases(?:/latest|/tag/[^?]+?)?|/blob/[^/?]+/[^?]+?)?/?(?:\?plain=1)?",
    re.ASCII,
)
NOT_OWNERS = {"about", "advisories", "apps", "collections", "enterprise", "features", "marketplace", "orgs", "pricing"}
NOT_OWNERS |= {"resources", "security", "settings", "solutions", "sponsors", "topics", "trending", "users"}
PAGE_ROWS, RELEASES = 100, 30
QUERY_CHARS = 256
UTF_8 = "text/plain; charset=utf-8"
STANDING = {
    **dict.fromkeys(("OWNER", "MEMBER", "COLLABORATOR"), "maintainer"),
    "CONTRIBUTOR": "past contributor, not a maintainer",
}
KIND_GIVEN = re.compile(r"\b(is|type):(issue|pr|pull-request)\b")


def service(network: Network, deadline: Deadline, quota: str = "") -> Service:
    token = network.github_api_key
    headers = {"Accept": "application/vnd.github+json", "Authorization": f"Bearer {token}" if token else ""}
    spent = "Its quota may be spent." if token else "Its quota is 60 requests an hour: set GH_TOKEN for 5,000."
    fixes = {401: "Check GH_TOKEN.", 403: spent, 429: spent, 422: "Check the query's qualifiers."}
    return Service("GitHub's API", network.github_url or API_URL, network, deadline, headers, fixes, quota=quota)


def identify(name: str, network: Network) -> str | None:
    match = ADDRESS.fullmatch(urls.canonical(name))
    is_ours = match and match["repo"].partition("/")[0].lower() not in NOT_OWNERS
    return f"{SITE}/{match['repo']}{match['rest'] or ''}" if match and is_ours else None


def read(ref: str, means: Means) -> Reading:
    match = ADDRESS.fullmatch(ref)
    assert match
    repo, (kind, _, rest) = match["repo"], (match["rest"] or "").removeprefix("/").partition("/")
    api = service(means.network, Deadline(means.timeout))
    try:
        _refuse_private(api, repo, means, f"{repo} is")
        document, address = KINDS[kind](api, repo, rest)
        moved = ADDRESS.fullmatch(address)
        if moved and moved["repo"].lower() != repo.lower():
            _refuse_private(api, moved["repo"], means, f"{ref} has moved to")
    except UnreadableError as error:
        if error.kind == "out-of-scope":
            raise
        return replace(page.instead(ref, means, error, "comments and who wrote them"), publisher=_owner(repo))
    address = address if moved and address.lower() != ref.lower() else ""
    return Reading(document, address, _owner(moved["repo"] if moved else repo), details={"via": "github"})


def _refuse_private(api: Service, repo: str, means: Means, subject: str) -> None:
    """The user's token opens their private repositories, and a task that has the web must not see into those."""
    if means.scope and means.network.github_api_key and field(api.get(f"/repos/{repo}"), "private") is not False:
        raise UnreadableError("out-of-scope", f"{subject} a private repository. Clone it, and put it in the scope.")


def _owner(repo: str) -> str:
    return f"github.com/{repo.partition('/')[0].lower()}"


def _thread(api: Service, repo: str, number: str) -> tuple[Document, str]:
    issue = api.record(f"/repos/{repo}/issues/{number}", "title")
    state, reason = text(issue, "state"), text(issue, "state_reason").replace("_", " ")
    state += f" ({reason})" if reason else ""
    lists = {"Comment": f"issues/{number}/comments"}
    if is_pull := bool(issue.get("pull_request")):
        lists |= {"Review": f"pulls/{number}/reviews", "Review comment": f"pulls/{number}/comments"}
        pull = api.record(f"/repos/{repo}/pulls/{number}", "state")
        merged, commit = day(text(pull, "merged_at")), text(pull, "merge_commit_sha")
        state = f"merged into {text(pull, 'base', 'ref')} on {merged} as {commit}" if merged else f"{state}, not merged"
    posts, unread = [], []
    unsent: list[str] = []  # the token's owner sees their own review, and its comments, before sending it
    for kind, path in lists.items():
        rows, failure = _every_page(api, f"/repos/{repo}/{path}")
        unsent += [text(row, "id") for row in rows if row.get("state") == "PENDING"]
        review = "id" if kind == "Review" else "pull_request_review_id"
        rows = [row for row in rows if text(row, review) not in unsent]
        posts += [(_moment(row), _post(kind, row)) for row in rows if text(row, "body") or kind == "Review"]
        unread += [f"Only the first {count(len(rows), kind.lower())} could be read. {failure}"] if failure else []
    about = {
        "State": state,
        "Closed": day(text(issue, "closed_at")),
        "Last activity": day(text(issue, "updated_at")),
        "Labels": ", ".join(text(label, "name") for label in records(issue, "labels")),
        "Milestone": text(issue, "milestone", "title"),
    }
    title = f"{text(issue, 'title')} ({repo} {'pull request' if is_pull else 'issue'} #{number})"
    later = ["A later comment may say otherwise."] if unread else []
    parts = compose.facts(about), compose.lines(*unread, *later), _post("Opened", issue)
    address = text(issue, "html_url")
    thread = (post for _, post in sorted(posts, key=lambda pair: pair[0]))
    return compose.document(address or SITE, title, day(_moment(issue)), *parts, *thread), address


def _every_page(api: Service, path: str) -> tuple[list[Json], str]:
    """The rows, and why there may be more."""
    rows: list[Json] = []
    for number in range(1, limits.GITHUB_COMMENT_PAGES + 1):
        try:
            reply = api.ask(path, {"per_page": str(PAGE_ROWS), "page": str(number)})
            rows += api.rows(api.json_of(reply))
        except UnreadableError as error:
            return rows, str(error)
        if 'rel="next"' not in reply.headers.get("link", ""):
            return rows, ""
    return rows, f"The limit is {limits.GITHUB_COMMENT_PAGES} pages."


def _moment(row: Json) -> str:
    return text(row, "submitted_at") or text(row, "created_at")


def _post(kind: str, row: Json) -> str:
    standing = STANDING.get(text(row, "author_association"), "not a maintainer")
    standing = "bot" if text(row, "user", "type") == "Bot" else standing
    detail = text(row, "state").lower().replace("_", " ") if kind == "Review" else text(row, "path")
    who = f"{kind} by {compose.handle(text(row, 'user', 'login'))} ({standing})"
    words = ", ".join(filter(None, (who, day(_moment(row)), detail)))
    return compose.heading(words, text(row, "html_url").partition("#")[2]) + compose.from_markdown(text(row, "body"))


def _releases(api: Service, repo: str, which: str) -> tuple[Document, str]:
    if not which:
        rows = api.rows(api.get(f"/repos/{repo}/releases", {"per_page": str(RELEASES)}))
        rows = [row for row in rows if not row.get("draft")]  # a token may see what is not published
        listed = f"These are the newest {count(len(rows), 'release')}." if rows else "It has published no release."
        date = day(text(rows[0], "published_at")) if rows else ""
        return compose.document(SITE, f"Releases of {repo}", date, compose.lines(listed), *map(_release, rows)), ""
    path = "latest" if which == "latest" else f"tags/{quote(unquote(which.removeprefix('tag/')), safe='')}"
    row = api.record(f"/repos/{repo}/releases/{path}", "tag_name")
    tag, address = text(row, "tag_name"), text(row, "html_url")
    document = compose.document(address or SITE, f"{repo} {tag}", day(text(row, "published_at")), _release(row))
    return replace(document, version=tag), address


def _release(row: Json) -> str:
    tag, name = text(row, "tag_name"), text(row, "name")
    words = f"{'Pre-release' if row.get('prerelease') else 'Release'} {tag}, {day(text(row, 'published_at'))}"
    return (
        compose.heading(words) + compose.lines("" if name == tag else name) + compose.from_markdown(text(row, "body"))
    )


def _raw(api: Service, path: str, media: str, query: dict[str, str] | None = None) -> bytes:
    asking = replace(api, headers={**api.headers, "Accept": f"application/vnd.github.{media}"})
    return api.check(asking.ask(path, query)).body


def _text_of(api: Service, path: str, media: str) -> str:
    return decode_page(_raw(api, path, media), UTF_8)


def _file(api: Service, repo: str, rest: str) -> tuple[Document, str]:
    revision, _, path = rest.partition("/")
    is_commit = re.compile("[0-9a-f]{40}").fullmatch
    commit = revision if is_commit(revision) else _text_of(api, f"/repos/{repo}/commits/{revision}", "sha").strip()
    if not is_commit(commit):
        raise api.unexpected()
    address = f"{SITE}/{repo}/blob/{commit}/{path}"
    data = _raw(api, f"/repos/{repo}/contents/{path}", "raw+json", {"ref": commit})
    document = extract(data, UTF_8, address)
    version = commit[:12] if commit == revision else f"{unquote(revision)} at {commit[:12]}"
    return replace(document, title=f"{repo}: {unquote(path)}", version=version), address


def _repository(api: Service, repo: str, rest: str) -> tuple[Document, str]:
    row = api.record(f"/repos/{repo}", "full_name")
    status = {True: "archived (read-only, no longer maintained here)", False: "active (not archived)"}
    about = {
        "Description": text(row, "description"),
        "Status": status[row["archived"]] if isinstance(row.get("archived"), bool) else "not stated",
        "Last push": day(text(row, "pushed_at")),
        "Created": day(text(row, "created_at")),
        "Fork of": text(row, "parent", "full_name"),
        "Licence": text(row, "license", "name"),
        "Stars": text(row, "stargazers_count"),
        "Open issues and pull requests": text(row, "open_issues_count"),
    }
    try:
        readme = compose.from_markdown(_text_of(api, f"/repos/{repo}/readme", "raw+json"), breaks=False)
    except UnreadableError as error:
        readme = compose.lines("It has none." if error.http_status == 404 else f"It could not be read. {error}")
    parts = compose.facts(about), compose.link("Home page", text(row, "homepage")), compose.heading("README"), readme
    base = f"{SITE}/{repo}/blob/HEAD/"  # for the README's own links
    return compose.document(base, text(row, "full_name"), about["Last push"], *parts), text(row, "html_url")


def search(query: str, network: Network, deadline: Deadline) -> Found:
    if re.search(r"\bOR\b", query):  # `is:public` would hold for only one side of it
        network = replace(network, github_api_key="")
    api = service(network, deadline, quota="search")
    # GitHub refuses a query that does not say which kind it wants. With a token it would search private ones too.
    added = ([] if KIND_GIVEN.search(query) else ["is:issue"]) + (["is:public"] if network.github_api_key else [])
    words = re.sub(r"(?i)\b(is|visibility):(private|internal)\b|[()]", " ", query) if network.github_api_key else query
    answer = api.get("/search/issues", {"q": " ".join([words[:QUERY_CHARS], *added]), "per_page": str(HITS)})
    notes = [
        "These are issues. Add is:pr for pull requests, or repo:OWNER/NAME." if "is:issue" in added else "",
        "GitHub ran out of time, so there may be more." if field(answer, "incomplete_results") else "",
    ]
    return found(map(_hit, api.rows(field(answer, "items"))), " ".join(notes))


def _hit(row: Json) -> Hit:
    snippet = f"{text(row, 'state')}, comments: {text(row, 'comments') or 0}. {text(row, 'body')[:1000]}"
    return Hit(text(row, "html_url"), text(row, "title"), snippet, text(row, "created_at"))


KINDS: dict[str, Callable[[Service, str, str], tuple[Document, str]]] = {
    "": _repository,
    "issues": _thread,
    "pull": _thread,
    "releases": _releases,
    "blob": _file,
}
READER = Reader("github", "web", identify, read)
