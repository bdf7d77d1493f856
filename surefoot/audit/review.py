"""The blind review: a worker reads each cited sentence beside its passages, and nothing else."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Any

from surefoot.audit.citations import Checked
from surefoot.audit.problems import Problem
from surefoot.audit.result import Audit
from surefoot.prose.cited_text import Passage
from surefoot.prose.quotes import Haystack
from surefoot.report.pages import untrusted
from surefoot.text import count, one_line, shorten

Json = dict[str, Any]
# From a brief and a schema to a reply that fits the schema. Raises NoReviewError.
Ask = Callable[[str, Json], Json]

SENTENCES_PER_BRIEF = 10
PASSAGES_PER_SENTENCE = 6
WORKERS = 4
OPENING_CHARS = 1200
REVIEW = {
    "type": "object",
    "properties": {
        "id": {"type": "integer"},
        "verdict": {"type": "string", "enum": ["affirmed", "contradicted", "not-shown", "unknown"]},
        "quote": {"type": "string"},
        "reason": {"type": "string"},
    },
    "required": ["id", "verdict", "quote", "reason"],
    "additionalProperties": False,
}
SCHEMA = {
    "type": "object",
    "properties": {"reviews": {"type": "array", "items": REVIEW, "maxItems": SENTENCES_PER_BRIEF}},
    "required": ["reviews"],
    "additionalProperties": False,
}


class NoReviewError(Exception):
    """The worker gave no usable answer. That says nothing about the sentence."""


def reviewable(audit: Audit) -> list[int]:
    return [at for at, item in enumerate(audit.citations) if item.was_read]


def review(audit: Audit, ask: Ask, progress: Callable[[], None]) -> Audit:
    places, citations = reviewable(audit), list(audit.citations)
    batches = [places[at : at + SENTENCES_PER_BRIEF] for at in range(0, len(places), SENTENCES_PER_BRIEF)]
    causes: list[str] = []
    pool = ThreadPoolExecutor(WORKERS)
    try:
        answers = pool.map(lambda batch: _review_batch([audit.citations[at] for at in batch], ask), batches)
        for at, outcome in zip(places, (outcome for batch in answers for outcome in batch), strict=True):
            if isinstance(outcome, NoReviewError):
                causes.append(str(outcome))
            else:
                citations[at] = outcome
            progress()
    finally:
        pool.shutdown(cancel_futures=True)
    gaps = [
        Problem("not-reviewed", 0, f"{count(causes.count(cause), 'citation')} got no review. {cause}")
        for cause in dict.fromkeys(causes)
    ]
    return replace(audit, citations=tuple(citations), general=(*audit.general, *gaps))


def _review_batch(items: list[Checked], ask: Ask) -> list[Checked | NoReviewError]:
    shown = [_passages(item) for item in items]
    try:
        rows = ask(_brief(items, shown), SCHEMA)["reviews"]
    except NoReviewError as error:
        return [error] * len(items)
    return [_judge(item, shown[at], [row for row in rows if row["id"] == at + 1]) for at, item in enumerate(items)]


def _passages(item: Checked) -> list[Passage]:
    """A page in another language shares no word with the sentence, so its opening stands in."""
    pages = [page for page in item.pages if page.document]
    openings = [Passage(page.name, page.main_text[:OPENING_CHARS]) for page in pages]
    return list(item.passages or openings)[:PASSAGES_PER_SENTENCE]


def _brief(items: Sequence[Checked], shown: Sequence[list[Passage]]) -> str:
    sections = [Path(__file__).with_name("templates").joinpath("verifier.md").read_text(encoding="utf-8").strip()]
    for number, (item, excerpts) in enumerate(zip(items, shown, strict=True), 1):
        lines = [f"Before it: {one_line(sentence)}" for sentence in item.citation.lead[-1:]]
        lines.append(f"Sentence: {one_line(item.citation.sentence)}")
        lines += [f"Passage from {passage.source}: {one_line(passage.text)}" for passage in excerpts]
        sections.append(f"## Sentence {number}\n\n" + untrusted("\n".join(lines)))
    return "\n\n".join(sections) + "\n"


def _judge(item: Checked, shown: list[Passage], rows: list[Json]) -> Checked | NoReviewError:
    if len(rows) != 1:
        return NoReviewError("The worker's reply left them out, or judged them twice.")
    verdict, reason = rows[0]["verdict"], shorten(rows[0]["reason"], 400)
    basis = next((passage for passage in shown if Haystack(passage.text).find(rows[0]["quote"])), None)
    if verdict in ("affirmed", "contradicted") and not basis:
        return NoReviewError("The worker's verdict rested on words that are not in the passages.")
    item = replace(item, review=verdict, reason=reason, passages=(basis,) if basis else tuple(shown[:2]))
    if verdict in ("affirmed", "unknown"):
        return item
    kind = "contradicted" if verdict == "contradicted" else "not-borne-out"
    citation, passage = item.citation, basis or shown[0]
    problem = Problem(kind, citation.line, reason, citation.sentence.strip(" |"), passage.source, passage.text)
    return replace(item, problems=(*item.problems, problem))
