"""What a reader should know about a cited paper: that it is a preprint, or has been retracted."""

import re
from urllib.parse import quote

from surefoot.model import Json
from surefoot.sources.deadline import Deadline
from surefoot.sources.network import Network
from surefoot.sources.service import Service, field, records, text
from surefoot.sources.target import host_of

CROSSREF_URL = "https://api.crossref.org"
PREPRINT_HOSTS = (
    "arxiv.org",
    "alphaxiv.org",
    "biorxiv.org",
    "medrxiv.org",
    "chemrxiv.org",
    "psyarxiv.com",
    "techrxiv.org",
    "eartharxiv.org",
    "engrxiv.org",
    "ssrn.com",
    "researchsquare.com",
    "preprints.org",
    "authorea.com",
    "eprint.iacr.org",
    "vixra.org",
)
PREPRINT_PATH = re.compile(r"://(www\.)?(osf\.io/preprints/|huggingface\.co/papers/|nber\.org/papers/)")
# bioRxiv shares 10.1101 with its publisher's journals, whose suffixes start with a letter.
PREPRINT_DOI = re.compile(
    r"\b10\.(48550/|1101/\d|64898/|2139/ssrn|21203/rs\.|20944/preprints|26434/|3123[45]/|31219/|3122[34]/|36227/|22541/)"
)
# From the gravest down. A correction is no reason to doubt a paper.
NOTICES = ("retraction", "withdrawal", "removal", "partial_retraction", "expression_of_concern")
DOI_PREFIX = re.compile(r"^(https?://(dx\.)?doi\.org/|doi:\s*)", re.IGNORECASE)

# Crossref's public pool serves a client five requests a second.
PAUSE_SECONDS = 0.2


def is_preprint(url: str, doi: str | None) -> bool:
    on_server = f".{host_of(url)}".endswith(tuple(f".{host}" for host in PREPRINT_HOSTS))
    return on_server or bool(PREPRINT_PATH.search(url) or PREPRINT_DOI.search(f"{doi or ''} {url}".lower()))


def crossref(network: Network, deadline: Deadline) -> Service:
    base = (network.crossref_url or CROSSREF_URL).rstrip("/").removesuffix("/works")
    return Service("Crossref", base, network, deadline, fixes={404: "It has no record of this DOI."}, gap=PAUSE_SECONDS)


def work_of(doi: str, network: Network, deadline: Deadline) -> Json:
    """Crossref's record of a paper."""
    api = crossref(network, deadline)
    if not isinstance(work := field(api.get(f"/works/{quote(doi, errors='replace')}"), "message"), dict):
        raise api.unexpected()
    return work


def gravest_notice(doi: str, work: Json) -> tuple[str, Json] | None:
    """Its kind, and Crossref's record of it."""
    # `update-to` marks a notice, unless it points at the work itself: some publishers retract in place.
    in_place = [row for row in records(work, "update-to") if text(row, "DOI").lower() == doi.lower()]
    rows = {text(row, "type").lower().replace("-", "_"): row for row in records(work, "updated-by") + in_place}
    return next(((notice, rows[notice]) for notice in NOTICES if notice in rows), None)


def retraction(doi: str, network: Network, *, timeout: float = 10.0) -> str | None:
    """The gravest notice that Crossref lists against a paper. None means that it lists none, which proves nothing."""
    doi = DOI_PREFIX.sub("", doi.strip())
    notice = gravest_notice(doi, work_of(doi, network, Deadline(timeout)))
    return notice[0] if notice else None
