"""Choosing what to read from what the searches turned up."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from surefoot.prose import urls
from surefoot.turns import in_turns

TIERS = ("authoritative", "reputable", "community", "weak", "unreliable")
RELEVANCE = ("high", "medium", "low")


@dataclass(frozen=True)
class Candidate:
    url: str
    question: str
    tier: str = "community"
    relevance: str = "medium"
    contrarian: bool = False  # only Challenge queries found it

    @property
    def rank(self) -> tuple[int, int]:
        return TIERS.index(self.tier), RELEVANCE.index(self.relevance)


@dataclass(frozen=True)
class Triage:
    chosen: tuple[Candidate, ...]
    cut: Mapping[str, str]  # URL -> why


def triage(
    candidates: Sequence[Candidate],
    limit: int,
    per_site: int,
    exempt: Sequence[str],
    copies: Mapping[str, Sequence[str]],
) -> Triage:
    """The best candidates within the caps, with a turn for every question.

    The best authoritative source and the best contrarian one go first, so that no majority crowds them out.
    """
    unique = _unique(candidates)
    cut = {each.url: "unreliable" for each in unique if each.tier == "unreliable"}
    ranked = sorted((each for each in unique if each.url not in cut), key=lambda each: each.rank)
    reserved = [
        *[each for each in ranked if each.tier == "authoritative"][:1],
        *[each for each in ranked if each.contrarian][:1],
    ]
    questions = dict.fromkeys(each.question for each in ranked)
    turns = in_turns([each for each in ranked if each.question == question] for question in questions)
    chosen: list[Candidate] = []
    sites: Counter[str] = Counter()
    for each in dict.fromkeys([*reserved, *turns]):
        site = urls.publisher(each.url)
        if any(other.url in copies.get(each.url, ()) or each.url in copies.get(other.url, ()) for other in chosen):
            cut[each.url] = "a copy of another"
        elif sites[site] >= per_site and not any(urls.covers(rule, each.url) for rule in exempt):
            cut[each.url] = "over the cap for its site"
        elif len(chosen) >= limit:
            cut[each.url] = "over the cap on sources"
        else:
            chosen.append(each)
            sites[site] += 1
    return Triage(tuple(chosen), cut)


def _unique(candidates: Sequence[Candidate]) -> list[Candidate]:
    """One for each canonical URL: as first found, and contrarian only if no other query found it too."""
    found: dict[str, Candidate] = {}
    for each in candidates:
        if urls.is_url(each.url):
            first = found.get(url := urls.canonical(each.url), each)
            found[url] = replace(first, url=url, contrarian=first.contrarian and each.contrarian)
    return list(found.values())
