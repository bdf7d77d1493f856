"""A preprint on arXiv: its record from the API, and the text of its PDF."""

import re
from dataclasses import replace
from xml.etree.ElementTree import Element, ParseError, fromstring

from surefoot.documents.document import UnreadableError
from surefoot.prose import urls
from surefoot.sources.deadline import Deadline
from surefoot.sources.hits import day
from surefoot.sources.network import Network
from surefoot.sources.readers import compose, page, paper
from surefoot.sources.readers.base import Means, Reader, Reading
from surefoot.sources.service import Service
from surefoot.text import one_line

API_URL, SITE = "https://export.arxiv.org", "https://arxiv.org"
NAME = re.compile(
    r"(?:arxiv: ?|https?://(?:www\.|export\.)?arxiv\.org/(?:abs|pdf)/|(?:doi:|https?://(?:dx\.)?doi\.org/)10\.48550/arxiv\.)"
    r"([0-9]{4}\.[0-9]{4,5}(?:v[0-9]+)?|[a-z-]+(?:\.[a-z]{2})?/[0-9]{7}(?:v[0-9]+)?)(?:\.pdf)?/?",
    re.IGNORECASE,
)
GAP_SECONDS = 3.0  # as its terms of use ask
# The API has no field for it. A withdrawn version's comment says so, in these words or near them.
WITHDRAWN = re.compile(r"^withdrawn\b|\b(paper|article|manuscript|submission|work) (has been|is|was) withdrawn\b", re.I)


def identify(name: str, network: Network) -> str | None:
    match = NAME.fullmatch(urls.canonical(name) if urls.is_url(name) else name)
    return f"{SITE}/abs/{match[1]}" if match else None


def entry_of(number: str, network: Network, deadline: Deadline) -> Element:
    headers = {"Accept": "application/atom+xml"}
    api = Service("arXiv's API", network.arxiv_url or API_URL, network, deadline, headers, retries=0, gap=GAP_SECONDS)
    try:
        entry = fromstring(api.check(api.ask("/api/query", {"id_list": number})).body).find("{*}entry")
    except (ParseError, ValueError, LookupError):
        raise api.unexpected() from None
    # An error comes as an entry too.
    if entry is None or "/abs/" not in _text(entry, "id"):
        raise UnreadableError("unreachable", f"arXiv's API has no record of {number}.")
    return entry


def read(ref: str, means: Means) -> Reading:
    number = ref.partition("/abs/")[2]
    try:
        entry = entry_of(number, means.network, Deadline(means.timeout))
    except UnreadableError as error:
        try:
            return page.instead(f"{SITE}/pdf/{number}", means, error, "word of a withdrawal")
        except UnreadableError:
            return page.instead(ref, means, error, "the full text")
    exact = _text(entry, "id").partition("/abs/")[2]
    notice = "withdrawal" if any(WITHDRAWN.search(_text(entry, key)) for key in ("comment", "summary")) else ""
    about = {
        "Authors": paper.names([_text(author, "name") for author in entry.findall("{*}author")]),
        "Preprint": f"arXiv:{exact}. arXiv does not peer-review.",
        "First submitted": day(_text(entry, "published")),
        "This version": day(_text(entry, "updated")),
        "Comment": _text(entry, "comment"),
        "Published as": _text(entry, "journal_ref"),
        "DOI of the published paper": _text(entry, "doi"),
    }
    parts = [compose.facts(about), compose.heading("Abstract"), compose.lines(_text(entry, "summary"))]
    link = entry.find("{*}link[@title='pdf']")
    places = {f"{SITE}/pdf/{exact}" if link is None else link.get("href", ""): "Full text"}
    reading = paper.with_text(ref, _text(entry, "title"), about["First submitted"], parts, places, means, notice)
    version = re.search(r"v[0-9]+$", exact)
    document = replace(reading.document, version=version[0] if version else "", doi=_text(entry, "doi") or None)
    return replace(reading, document=document)


def _text(element: Element, name: str) -> str:
    return one_line(element.findtext(f"{{*}}{name}") or "")


READER = Reader("arxiv", "web", identify, read)
