"""A digest: what one worker, or one import, brought in."""

from collections.abc import Mapping

from surefoot.model import Claim, Evidence, Json, Result, Review
from surefoot.report import markdown as md
from surefoot.report.report import GENERATED, QUOTE_CHARS
from surefoot.state import Progress, State
from surefoot.text import shorten


def digest(progress: Progress, state: State, standings: Mapping[str, Json]) -> str:
    """`standings` holds, by claim, what the run has made of it since."""
    result, data = progress.result or Result(), progress.data
    statements = {claim.id: claim.statement for claim in state.claims} if result.reviews else {}
    leads = [
        f"{'Contradiction: ' if lead['contradiction'] else ''}{lead['ask']} {lead.get('where', '')}"
        for lead in data.get("leads", ())
    ]
    return (
        md.join(
            f"# Digest {progress.task.id}",
            md.escape(progress.task.title),
            md.section("Claims", "\n".join(_claim(claim, state, standings[claim.id]) for claim in result.claims)),
            md.section("Checks", "\n".join(_review(each, statements[each.claim], state) for each in result.reviews)),
            md.section("Leads", md.bullets(map(md.escape, leads))),
            md.section("Looked for and not found", md.bullets(md.escape(gap["text"]) for gap in data.get("gaps", ()))),
            "" if result.claims or result.reviews else "It brought no claim.",
            GENERATED,
        )
        + "\n"
    )


def _claim(claim: Claim, state: State, standing: Json) -> str:
    fields = {"id": claim.id, "dimension": claim.question, "class": claim.claim_class, **standing}
    about = [f"{name}: {value}" for name, value in fields.items() if value]
    lines = ["; ".join([*about, "load-bearing"] if claim.load_bearing else about)]
    lines += [f"inferred from {', '.join(claim.premises)}"] if claim.premises else []
    lines += [f"searched: {'; '.join(claim.searched)}"] if claim.searched else []
    return _item(claim.statement, [*map(md.escape, lines), *(_evidence(e, state) for e in claim.evidence)])


def _review(review: Review, statement: str, state: State) -> str:
    verdict = md.escape(f"{review.claim}: {review.verdict}. {review.note}")
    return _item(statement, [verdict, *(_evidence(item, state) for item in review.evidence)])


def _item(statement: str, details: list[str]) -> str:
    return "\n".join([f"- {md.escape(statement)}", *(f"  - {detail}" for detail in details)])


def _evidence(item: Evidence, state: State) -> str:
    """Only a quote that was found is shown as one, with a link."""
    if item.grade != "matched":
        return f"source: {md.code(item.source)}; {item.grade}. {md.escape(item.note)}".strip()
    source = state.sources[item.source]
    dates = f"pub_date: {source.published or 'undated'}; accessed: {source.at[:10]}"
    where = (
        f"source: {md.link(source.title or source.publisher, item.source)}; publisher: {md.escape(source.publisher)}"
    )
    return f"{where}; {dates}; quote: “{md.escape(shorten(item.quote, QUOTE_CHARS))}”"
