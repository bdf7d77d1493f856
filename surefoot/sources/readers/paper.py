"""A paper by its DOI: Crossref's record and notices, and the open copy that OpenAlex knows of."""

import html
import re
from dataclasses import replace
from urllib.parse import quote, unquote

from surefoot.documents.document import UnreadableError
from surefoot.model import Json
from surefoot.prose import urls
from surefoot.prose.secrets import redact_url
from surefoot.sources import papers
from surefoot.sources.deadline import Deadline
from surefoot.sources.hits import HITS, Found, Hit, day, found
from surefoot.sources.network import Network
from surefoot.sources.readers import compose, page
from surefoot.sources.readers.base import Means, Reader, Reading
from surefoot.sources.service import Service, field, records, text
from surefoot.text import one_line

OPENALEX_URL = "https://api.openalex.org"
AUTHORS = 12
WARNINGS = {
    "retraction": ("RETRACTED", "This paper has been retracted"),
    "withdrawal": ("WITHDRAWN", "This paper has been withdrawn"),
    "removal": ("REMOVED", "This paper has been removed by its publisher"),
    "partial_retraction": ("PARTLY RETRACTED", "Part of this paper has been retracted"),
    "expression_of_concern": ("UNDER CONCERN", "Its publisher has issued an expression of concern about this paper"),
}
COPIES = {"submittedVersion": "the preprint, before peer review", "acceptedVersion": "the accepted manuscript"}


def openalex(network: Network, deadline: Deadline, quota: str = "") -> Service:
    fixes = {429: "Its daily quota may be spent: a free OPENALEX_API_KEY raises it."}
    return Service("OpenAlex", network.openalex_url or OPENALEX_URL, network, deadline, fixes=fixes, quota=quota)


def listing_of(doi: str, network: Network, deadline: Deadline) -> Json:
    return openalex(network, deadline).record(f"/works/doi:{quote(doi)}", "id", {"api_key": network.openalex_api_key})


def identify(name: str, network: Network) -> str | None:
    name = urls.canonical(name) if urls.is_url(name) else name
    doi = papers.DOI_PREFIX.sub("", name)
    doi = unquote(doi.partition("?")[0]) if urls.is_url(name) else doi
    if not papers.DOI_PREFIX.match(name) or not re.fullmatch(r"10\.[0-9.]+/\S+", doi):
        return None
    return urls.canonical(f"https://doi.org/{quote(doi.lower(), safe='/:;()', errors='replace')}")


def read(ref: str, means: Means) -> Reading:
    doi, network = unquote(papers.DOI_PREFIX.sub("", ref)), means.network
    work, failure = {}, None
    try:
        work = papers.work_of(doi, network, Deadline(means.timeout / 2))
    except UnreadableError as error:
        failure = error
    try:
        listed = listing_of(doi, network, Deadline(means.timeout / 2))
    except UnreadableError:
        listed = {}
    title = _plain(text(work, "title") or text(listed, "display_name"))
    if failure and not title:
        return page.instead(ref, means, failure, "word of a retraction")
    notice, status = _status(doi, work, listed, failure)
    date = _date(field(work, "issued")) or day(text(listed, "publication_date"))
    authors = [f"{text(row, 'given')} {text(row, 'family') or text(row, 'name')}" for row in records(work, "author")]
    about = {
        "Authors": names(authors),
        "Published in": text(work, "container-title") or text(listed, "primary_location", "source", "display_name"),
        "Publisher": text(work, "publisher"),
        "Date": date,
        "Type": "preprint, not peer-reviewed" if papers.is_preprint(ref, doi) else text(work, "type"),
        "DOI": doi,
    }
    abstract = _plain(text(work, "abstract")) or _abstract(listed)
    parts = [compose.lines(status), compose.facts(about)]
    parts += [compose.heading("Abstract"), compose.lines(abstract)] if abstract else []
    copy = field(listed, "best_oa_location")
    label = f"Full text ({COPIES[text(copy, 'version')]})" if text(copy, "version") in COPIES else "Full text"
    places = {text(copy, "pdf_url"): label, text(copy, "landing_page_url"): "The open copy's page"}
    reading = with_text(ref, title or doi, date, parts, places | {ref: "The publisher's page"}, means, notice)
    home = text(work, "resource", "primary", "URL") or text(listed, "primary_location", "landing_page_url")
    publisher = urls.publisher(home) if urls.publisher(home) not in ("", "doi.org") else text(work, "publisher")
    note = " ".join(filter(None, (status if notice or failure else "", reading.note)))
    return replace(reading, document=replace(reading.document, doi=doi), publisher=publisher, note=note)


def with_text(
    ref: str, title: str, date: str, parts: list[str], places: dict[str, str], means: Means, notice: str
) -> Reading:
    """A paper's record, above the text of the first of `places` that opens."""
    # In the title it reaches every reviewer, and the report's list of sources.
    if notice and not title.upper().startswith(WARNINGS[notice][0]):
        title = f"{WARNINGS[notice][0]}: {title}"
    details: Json = {"via": "paper"} | ({"notice": notice} if notice else {})
    deadline, cause = Deadline(means.timeout), ""
    for url, label in places.items():
        try:
            if url and deadline.allows(1):
                copy = page.read(url, replace(means, timeout=deadline.left()))
                address = redact_url(copy.address)
                head = compose.document(ref, title, date, *parts, compose.heading(f"{label}, from {address}"))
                return Reading(compose.joined(head, copy.document), details=details | {"text_from": address})
        except UnreadableError as error:
            cause = str(error)
    note = f"The full text could not be read, so this is only the paper's record. {cause}".strip()
    record = compose.document(ref, title, date, *parts, compose.lines("The full text could not be read."))
    # A browser may well show more, so a quote that is not here is not thereby false.
    return Reading(replace(record, has_scripts=True), note=note, details=details | {"partial": True})


def names(authors: list[str]) -> str:
    return ", ".join(map(one_line, authors[:AUTHORS])) + (" and others" if len(authors) > AUTHORS else "")


def _status(doi: str, work: Json, listed: Json, failure: UnreadableError | None) -> tuple[str, str]:
    """The gravest notice, and a sentence about it."""
    if gravest := papers.gravest_notice(doi, work):
        notice, row = gravest
        named = f"doi:{text(row, 'DOI')}" if text(row, "DOI") else ""
        when = ", ".join(filter(None, (_date(field(row, "updated")), named)))
        return notice, f"{WARNINGS[notice][1]}{f' (notice: {when})' if when else ''}."
    if field(listed, "is_retracted") is True:
        return "retraction", "This paper has been retracted, according to OpenAlex."
    if failure:
        return "", f"Whether it has been retracted could not be checked. {failure}"
    return "", "Crossref lists no retraction of it."


def _date(value: object) -> str:
    match field(value, "date-parts"):
        case [[int(year), *rest]]:
            return "-".join([str(year), *(f"{part:02}" for part in rest if isinstance(part, int))])
    return ""


def _plain(markup: str) -> str:
    """Crossref's titles and abstracts are JATS. A raised or lowered digit must not join its neighbours."""
    markup = re.sub(r"<(?:jats:)?su([pb])>", lambda tag: "^" if tag[1] == "p" else "_", markup)
    markup = re.sub(r"<jats:title>Abstract</jats:title>|</(?:jats:)?(?:p|title)>", " ", markup)
    return one_line(html.unescape(re.sub(r"</?[a-zA-Z][^<>]*>", "", markup)))


def _abstract(listed: Json) -> str:
    """OpenAlex gives each word with its positions."""
    index = field(listed, "abstract_inverted_index")
    places = index.items() if isinstance(index, dict) else ()
    words = {at: word for word, spots in places if isinstance(spots, list) for at in spots if isinstance(at, int)}
    return " ".join(words[at] for at in sorted(words))


def search(query: str, network: Network, deadline: Deadline) -> Found:
    api = openalex(network, deadline.at_most(deadline.seconds / 2), quota="search")
    try:
        answer = api.get("/works", {"search": query, "per-page": str(HITS), "api_key": network.openalex_api_key})
        return found(map(_listed_hit, api.rows(field(answer, "results"))))
    except UnreadableError as error:
        api = papers.crossref(network, deadline)
        answer = api.get("/works", {"query.bibliographic": query, "rows": str(HITS)})
        return found(map(_work_hit, api.rows(field(answer, "message", "items"))), f"These are Crossref's. {error}")


def _listed_hit(row: Json) -> Hit:
    url = text(row, "doi") or text(row, "primary_location", "landing_page_url")
    mark = "RETRACTED. " if row.get("is_retracted") is True else ""
    return Hit(url, text(row, "display_name"), mark + _abstract(row), text(row, "publication_date"))


def _work_hit(row: Json) -> Hit:
    notice = papers.gravest_notice(doi := text(row, "DOI"), row)
    snippet = (f"{WARNINGS[notice[0]][0]}. " if notice else "") + _plain(text(row, "abstract"))
    url = identify(f"doi:{doi}", Network()) or ""
    return Hit(url, _plain(text(row, "title")), snippet, _date(field(row, "issued")))


READER = Reader("doi", "web", identify, read)
