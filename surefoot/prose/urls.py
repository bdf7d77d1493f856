"""URLs as evidence: one spelling for each, who publishes it, and links that open at a quote."""

import re
from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from typing import Any
from urllib.parse import SplitResult, quote, unquote, urlsplit, urlunsplit

import idna

PORTS = {"http": 80, "https": 443}
TRACKING = re.compile(r"(?:utm_\w*|gclid|fbclid|msclkid|mc_cid|mc_eid)(?:=|$)", re.IGNORECASE)
SESSION = re.compile(
    r"(?:php|j|asp|asp\.net_|_)?sess(?:ion)?[_-]?id\w*|cfid|cftoken|oscsid|zenid|(?P<vague>sid|sess|session)",
    re.IGNORECASE,
)
# Pages whose text a model wrote in answer to a prompt. The makers' own documentation and blogs are not among them.
ANSWER_ENGINES = (
    "chatgpt.com",
    "chat.openai.com",
    "claude.ai",
    "gemini.google.com",
    "g.co/gemini",
    "copilot.microsoft.com",
    "bing.com/chat",
    "bing.com/copilotsearch",
    "perplexity.ai/search",
    "perplexity.ai/page",
    "perplexity.ai/discover",
    "you.com/search",
    "phind.com",
    "poe.com",
    "grok.com",
    "x.com/i/grok",
    "chat.deepseek.com",
    "chat.mistral.ai",
    "meta.ai",
)
WHOLE_QUOTE_WORDS = 10
EDGE_WORDS = 4
EDGE_CHARS = 60

_UNRESERVED = re.compile(r"[A-Za-z0-9._~-]")
_ESCAPE = re.compile(r"%([0-9A-Fa-f]{2})?")
_SNAPSHOT = re.compile(r"/(?:web/)?\d{4,14}(?:[a-z]{2}_)?/(?:(https?):/+)?([^/]+[.:].+)", re.IGNORECASE)
_ARCHIVES = re.compile(r"(?:.*\.)?archive\.(?:org|today|ph|is|md|li)|localhost|127\.[\d.]+")


def is_url(text: str) -> bool:
    return text.lstrip()[:8].lower().startswith(("http://", "https://"))


@lru_cache(4096)
def canonical(url: str) -> str:
    """One spelling for the addresses of one page. What cannot be parsed comes back as it is."""
    parts = _split(without_parameters(url, is_session))
    if not parts.hostname:
        return url.strip()
    login, at, _ = parts.netloc.rpartition("@")
    host = f"[{parts.hostname}]" if ":" in parts.hostname else _ascii_host(parts.hostname)
    port = "" if parts.port in (None, PORTS.get(parts.scheme)) else f":{parts.port}"
    query = "&".join(pair for pair in _escaped(parts.query).split("&") if not TRACKING.match(pair))
    path = _without_dot_segments(_escaped(parts.path))
    return urlunsplit((parts.scheme, f"{login}{at}{host}{port}", path, query, ""))


def is_session(name: str, value: str) -> bool:
    """Whether a parameter names the visitor. `?session=2024` and `?sessionId=311` choose a page."""
    known = SESSION.fullmatch(name)
    is_vague = known and (known["vague"] or name.lower().startswith("session"))
    return bool(known and (len(value) >= (16 if known["vague"] else 8) if is_vague else value))


def without_parameters(url: str, unwanted: Callable[[str, str], bool]) -> str:
    """The URL less some parameters of its query, or of its path as in `/a;jsessionid=1`."""
    page, mark, fragment = url.partition("#")
    page = re.sub(r";([\w.]+)=([^;?&/]*)", lambda pair: "" if unwanted(pair[1], pair[2]) else pair[0], page)
    path, _, query = page.partition("?")
    kept = [pair for pair in query.split("&") if not unwanted(*pair.partition("=")[::2])]
    return (page if "&".join(kept) == query else f"{path}?{'&'.join(kept)}".removesuffix("?")) + mark + fragment


def publisher(url: str) -> str:
    """The registrable domain, or the IP address. An archive's snapshot belongs to the original's publisher."""
    host = _host(_original(url))
    if not host or ":" in host or host.replace(".", "").isdigit():
        return host
    return str(_suffix_list().privatesuffix(host) or host)


def covers(pattern: str, url: str) -> bool:
    """Whether a domain (with its subdomains) or a URL prefix includes `url`, or the page that `url` archives."""
    return _any_covers([pattern], url)


def is_answer_engine(url: str) -> bool:
    return _any_covers(ANSWER_ENGINES, url)


def _any_covers(patterns: Iterable[str], url: str) -> bool:
    addresses = [_place(address) for address in {url, _original(url)}]
    return any(_includes(*_wanted(pattern), *address) for pattern in patterns for address in addresses)


def _place(url: str) -> tuple[str, SplitResult]:
    """A URL's host without its `www.`, and its parts."""
    url = canonical(url)
    return _host(url).removeprefix("www."), _split(url)


@cache
def _wanted(pattern: str) -> tuple[str, SplitResult]:
    pattern = pattern.strip().removeprefix("*").removeprefix(".").removesuffix("*")
    return _place(pattern if is_url(pattern) else f"https://{pattern}")


@lru_cache(4096)
def quote_link(url: str, quote: str) -> str:
    """A link at which browsers scroll to the quote and highlight it."""
    # A browser matches each term within one block, so a quote that spans lines or cells is named by its two ends.
    blocks = [words for block in re.split(r"\n| \| ", quote) if (words := block.split())]
    if not blocks:
        return url
    first, last = blocks[0], blocks[-1]
    if len(blocks) > 1 or len(first) > WHOLE_QUOTE_WORDS:
        terms = [" ".join(first[:EDGE_WORDS]), " ".join(last[-EDGE_WORDS:])]
    elif len(whole := " ".join(first)) > 3 * EDGE_CHARS:
        terms = _clause_ends(whole)
    else:
        terms = [whole]
    page, _, fragment = url.partition("#")
    return f"{page}#{fragment.partition(':~:')[0]}:~:text={','.join(map(_fragment_term, terms))}"


def text_fragments(url: str) -> list[str]:
    """The passages that a link's `#:~:text=` directives say are on the page. A range gives its two ends."""
    directives = url.partition("#")[2].partition(":~:")[2].split("&")
    terms = [term for directive in directives if directive.startswith("text=") for term in directive[5:].split(",")]
    passages = [unquote(term).strip() for term in terms if not term.startswith("-") and not term.endswith("-")]
    return [passage for passage in passages if passage]


def _clause_ends(text: str) -> list[str]:
    """The first and last clause of text without spaces: a browser matches only whole words."""
    clauses = re.findall(r"[^，。、；！？]+", text) or [text]
    return [clauses[0], clauses[-1]] if len(clauses) > 1 else clauses


def _fragment_term(text: str) -> str:
    # With the space kept, a term of plain words has nothing to quote, which `quote` sees at once.
    return quote(text, safe=" ", errors="replace").replace(" ", "%20").replace("-", "%2D")


def _split(url: str) -> SplitResult:
    """The parts of a URL; all are empty if it is malformed."""
    try:
        parts = urlsplit(url.strip())
        _ = parts.port
    except ValueError:
        return urlsplit("")
    return parts


def _host(url: str) -> str:
    return _ascii_host(_split(url).hostname or "").rstrip(".")


def _ascii_host(host: str) -> str:
    if host.isascii():
        return host
    # The standard codec would turn straße.de into strasse.de, which is another site.
    try:
        return idna.encode(host, uts46=True).decode()
    except UnicodeError:
        return host


def _escaped(part: str) -> str:
    return _ESCAPE.sub(_normal_escape, quote(part, safe="%/:@!$&'()*+,;=?[]", errors="backslashreplace"))


def _normal_escape(match: re.Match[str]) -> str:
    if not match[1]:
        return "%25"
    character = chr(int(match[1], 16))
    return character if _UNRESERVED.match(character) else match[0].upper()


def _without_dot_segments(path: str) -> str:
    segments = path.split("/")[1:]
    kept: list[str] = []
    for segment in segments:
        if segment == "..":
            del kept[-1:]
        elif segment != ".":
            kept.append(segment)
    if segments and segments[-1] in (".", ".."):
        kept.append("")
    return "/" + "/".join(kept)


def _original(url: str) -> str:
    """The address that an archive's snapshot is a copy of; any other URL is its own original."""
    parts = _split(url)
    snapshot = _SNAPSHOT.fullmatch(f"{parts.path}?{parts.query}".removesuffix("?"))
    return f"{snapshot[1] or 'http'}://{snapshot[2]}" if snapshot and _ARCHIVES.fullmatch(_host(url)) else url


def _includes(domain: str, wanted: SplitResult, host: str, url: SplitResult) -> bool:
    if not domain or not f".{host}".endswith(f".{domain}") or wanted.port not in (None, url.port):
        return False
    if wanted.query:
        return url.path == wanted.path and f"{url.query}&".startswith(f"{wanted.query}&")
    # A path belongs to one host: `example.com/blog` says nothing of `docs.example.com/blog`.
    path = wanted.path.rstrip("/")
    return not path or (host == domain and f"{url.path}/".startswith(f"{path}/"))


@cache
def _suffix_list() -> Any:
    from publicsuffixlist import PublicSuffixList

    return PublicSuffixList()
