"""A run's claims as data, for other programs and for later runs."""

from surefoot.evidence.states import Finding, Ledger, links
from surefoot.model import Evidence, Json
from surefoot.state import State

FORMAT = 1


def claims_json(state: State, ledger: Ledger) -> Json:
    checked = links(state)
    sources = [
        {
            "source": ref,
            "kind": source.kind,
            "title": source.title,
            "publisher": source.publisher,
            "published": source.published,
            "captured_at": source.at,
            "digest": source.digest or None,
            "problem": source.problem or None,
            "copies": list(source.copies),
            "link": checked[ref]["status"] if ref in checked else None,
        }
        for ref, source in sorted(state.sources.items())
    ]
    return {
        "format": FORMAT,
        "run": state.id,
        "workflow": state.frame.workflow,
        "question": state.frame.question,
        "questions": [{"id": question.id, "text": question.text} for question in state.questions],
        "claims": [_claim(finding) for finding in ledger.values()],
        "sources": sources,
    }


def _claim(finding: Finding) -> Json:
    claim, cited = finding.claim, {(item.source, item.quote) for item in finding.evidence}
    refused = [item for item in claim.evidence if (item.source, item.quote) not in cited]
    return {
        "id": claim.id,
        "statement": claim.statement,
        "status": finding.status,
        "kind": claim.kind,
        "question": claim.question,
        "load_bearing": finding.load_bearing,
        "class": claim.claim_class or None,
        "affirmed": finding.affirmed,
        "corroborated": finding.corroborated,
        "primary": finding.primary,
        "refuted": finding.refuted,
        "reason": finding.reason or None,
        "qualifications": list(finding.qualifications),
        "unchecked_figures": list(claim.warnings),
        "evidence": [_evidence(item) for item in (*finding.evidence, *refused)],
        "premises": list(claim.premises),
        "searched": list(claim.searched),
        "merged": [other.id for other in finding.merged],
        "reviews": [
            {"task": review.task, "verdict": review.verdict, "note": review.note} for review in finding.reviews
        ],
    }


def _evidence(item: Evidence) -> Json:
    extra = {"lines": list(item.lines), "page": item.page, "redactions": list(item.redactions), "note": item.note}
    known = {"source": item.source, "quote": item.quote, "grade": item.grade, "relation": item.relation}
    return known | {name: value for name, value in extra.items() if value}


def established(state: State, ledger: Ledger) -> Json:
    """What a later run takes as its prior. The YAML appendix of a deep report has the same shape."""
    claims = [
        {
            "id": finding.id,
            "statement": finding.claim.statement,
            "status": finding.status,
            "evidence": [{"source": item.source, "quote": item.quote} for item in finding.support],
        }
        for finding in ledger.usable()
    ]
    return {"run": state.id, "question": state.frame.question, "date": state.frame.date, "claims": claims}
