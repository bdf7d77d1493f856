"""One small real request to each service, for the user to see which of them work from this machine."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from surefoot.sources import papers
from surefoot.sources.archive import find_snapshot
from surefoot.sources.deadline import Deadline
from surefoot.sources.network import Network
from surefoot.sources.providers import PROVIDERS
from surefoot.sources.readers import arxiv, package, paper
from surefoot.sources.search import providers, search
from surefoot.sources.service import field
from surefoot.text import count

SECONDS = 15.0
QUERY = "sqlite"
DOI = "10.1038/nature14539"


@dataclass(frozen=True)
class Probe:
    name: str
    run: Callable[[], str]  # says what it got, or raises UnreadableError
    paid: bool = False


def probes(network: Network) -> list[Probe]:
    def searching(settings: Network, where: str) -> str:
        result = search(QUERY, settings, where=where, timeout=SECONDS)
        return f"A search gave {count(len(result.hits), 'result')}."

    def depsdev() -> str:
        api = package.service(network, Deadline(SECONDS))
        versions = api.rows(field(api.get("/v3/systems/pypi/packages/httpx"), "versions"))
        return f"It lists {count(len(versions), 'version')} of httpx."

    def record(ask: Callable[[str, Network, Deadline], object], name: str) -> str:
        ask(name, network, Deadline(SECONDS))
        return "It has a paper's record."

    def archive() -> str:
        snapshot = find_snapshot("https://example.com/", network, timeout=SECONDS)
        return f"It answered, with {'a' if snapshot else 'no'} copy of a page."

    alone = {name: replace(network, search_providers=(name,)) for name in providers(network)}
    keyless = {"GitHub": "github", "Stack Exchange": "stackoverflow", "Hacker News": "hn"}
    others: dict[str, Callable[[], str]] = {
        "deps.dev": depsdev,
        "Crossref": partial(record, papers.work_of, DOI),
        "OpenAlex": partial(record, paper.listing_of, DOI),
        "arXiv": partial(record, arxiv.entry_of, "1706.03762"),
        "Archive": archive,
    }
    return [
        *(
            Probe(PROVIDERS[name].label, partial(searching, one, "web"), PROVIDERS[name].is_paid)
            for name, one in alone.items()
        ),
        *(Probe(name, partial(searching, network, where)) for name, where in keyless.items()),
        *(Probe(name, run) for name, run in others.items()),
    ]
