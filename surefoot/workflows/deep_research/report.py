"""The report of a web run: `report.md`, or under the deep preset `research.md` and `plan.md`."""

import posixpath
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from surefoot.engine.workflow import ledger_of
from surefoot.evidence.states import READINGS, Finding, Ledger
from surefoot.model import Json
from surefoot.report import badges, labels
from surefoot.report.claims import established
from surefoot.report.outline import Mark, Point, Report, Section, points_in
from surefoot.report.progress import failure_text
from surefoot.report.report import markdown
from surefoot.state import State
from surefoot.steps import tasks
from surefoot.steps.answer import Answer
from surefoot.steps.draft import authors
from surefoot.steps.verifier import is_reviewable
from surefoot.text import count
from surefoot.workflows.deep_research import debate, phases, scoring
from surefoot.workflows.deep_research.settings import settings

TAGS = {"verified": "VERIFIED", "supported": "LIKELY"}
MOST_TAGGED_LIKELY = 8  # with more, the tag is the rule, and would hide the exceptions
LEGEND = "A cited sentence with no tag is LIKELY: its source bears it out, and no independent one confirmed it."
FLAGS = {
    "load-bearing": "the answer turns on it",
    "conflated": "it may take two things for one",
    "convenient": "it is just what one would hope to hear",
}


def report_name(state: State) -> str:
    return "research.md" if settings(state.frame).deep else "report.md"


def _tags(findings: Sequence[Finding]) -> list[Mark]:
    """Of a sentence's weakest claim."""
    if not findings:
        return []
    weakest = labels.weakest(findings)
    tag = "CORRECTED" if weakest.replaced_by else TAGS.get(weakest.status, "UNVERIFIED")
    return [Mark({"VERIFIED": "verified", "LIKELY": "checked"}.get(tag, "unverified"), tag)]


def _parts(state: State, ledger: Ledger) -> Answer:
    if not settings(state.frame).deep:
        return Answer(state, ledger)
    tagged = Answer(state, ledger, lambda finding: _tags([finding])[0].text, _tags)
    marks = [mark for point in points_in(tagged.body()) for mark in point.marks]
    if sum(mark.text == "LIKELY" for mark in marks) <= MOST_TAGGED_LIKELY:
        return tagged
    return replace(tagged, more_marks=lambda found: [m for m in _tags(found) if m.text != "LIKELY"], legend=LEGEND)


def handoff(state: State, folder: Path) -> str:
    return _parts(state, ledger_of(state)).handoff(folder)


def outline(state: State, ledger: Ledger) -> Report:
    parts = _parts(state, ledger)
    answer, *rest = parts.body()
    if not settings(state.frame).deep:
        method = parts.method(*_method(state, ledger))
        return parts.report(answer, parts.differences(), *rest, parts.disputes(), *parts.closing(), method)
    report = parts.report(
        answer,
        parts.differences(),
        *(section for section in rest if not _is_advice(section)),
        _minority(parts),
        parts.disputes("Tensions"),
        _reassessment(parts),
        *parts.closing(),
        parts.method(*_phases(state), _reviewed(state, ledger), *_method(state, ledger)),
        _appendix(state, ledger),
    )
    notes = {
        row["url"]: {"Tier": row["tier"], "Relevance": row["relevance"]} for row in state.checks["triage"]["chosen"]
    }
    return replace(report, source_notes={"": {"Tier": "", "Relevance": ""}} | notes)


def _is_advice(section: Section) -> bool:
    return section.title.casefold() == "recommendations"


def files(state: State, ledger: Ledger, report: Callable[[], Report]) -> dict[str, str]:
    found = {}
    if state.publication and settings(state.frame).deep:
        name, root = plan_place(state)
        found[name] = markdown(_plan(_parts(state, ledger)), state, root=root)
    return found | {report_name(state): markdown(report(), state)} if state.publication else {}


def plan_place(state: State) -> tuple[str, str]:
    """The plan's name from the run folder, and the way from its folder to the project."""
    if not (folder := state.frame.facts.get("plans")):
        return "plan.md", state.frame.root
    up = "/".join(".." for _ in folder.split("/")) if folder != "." else "."
    return posixpath.join(state.frame.root, folder, f"{state.id}-plan.md"), up


def conclude(state: State, ledger: Ledger) -> Json:
    outcome = {
        "report": report_name(state),
        "score": scoring.run_score(state, ledger),
        "debate": state.checks["trigger"],
    }
    if settings(state.frame).deep:
        outcome |= {"plan": plan_place(state)[0], "paths": ["report", "plan"]}
    return outcome | _parts(state, ledger).conclusion()


def _method(state: State, ledger: Ledger) -> Iterator[str]:
    if state.frame.options.get("fact"):
        return
    if agreed := scoring.consensus(state, ledger):
        yield f"Consensus: separate workers reached {count(agreed, 'claim')} from independent sources."
    found = (state.publication or {}).get("score") or scoring.run_score(state, ledger)
    lowered = f", lowered for {count(found['corrections'], 'correction')}" if found["corrections"] else ""
    # The score counts publishers, so it is low where one authority settles the matter, and that is no ground for doubt.
    why = ": the key points rest on primary or agreeing sources" if found["confidence"] == "high" else lowered
    yield f"Confidence is {found['confidence']}{why}. Breadth, which counts publishers, scores {found['total']} of 100."
    if state.checks["trigger"]["held"]:
        yield debate.account(state)


def _reviewed(state: State, ledger: Ledger) -> str:
    gathered = [f for f in ledger.values() if f.claim.key != f.id]
    due = [f for f in gathered if is_reviewable(f) or any(r.verdict in READINGS for r in f.reviews)]
    done = [finding for finding in due if any(review.verdict in READINGS for review in finding.reviews)]
    if not due:
        return ""
    reader = "The same agent" if state.frame.inline else "A blind verifier"
    line = f"{reader} read {len(done)} of {count(len(due), 'claim')} against their quotes."
    failed = [failure_text(progress) for progress in state.in_step("verify") if progress.status == "failed"]
    why = " ".join(failed) or "they got no verdict."
    return f"{line} {len(due) - len(done)} not reviewed: {why}" if len(done) < len(due) else line


def _phases(state: State) -> Iterator[str]:
    chosen, cut = state.checks["triage"]["chosen"], Counter(state.checks["triage"]["cut"].values())
    by_task = Counter(row["task"] for row in state.searches)
    if state.frame.search:
        contrarian, hops = by_task["search-against"], by_task["hop"]
        yield f"Searches: {by_task.total()}, of which {contrarian} contrarian and {hops} along relations."
    reasons = "".join(f"; {number} {why}" for why, number in cut.items())
    yield f"Triage kept {len(chosen)} of {count(len(chosen) + cut.total(), 'candidate')}{reasons}."
    if not any(row["tier"] == "authoritative" for row in chosen):
        yield "Gap: no authoritative source was found and read."
    refined = any(progress.result and progress.task.role != "cross-checker" for progress in state.in_step("refine"))
    yield f"The reassessment led to {'one' if refined else 'no'} refinement cycle."


def _minority(parts: Answer) -> Section:
    against = {row["url"] for row in parts.state.checks["triage"]["chosen"] if row["contrarian"]}
    findings = [f for f in parts.ledger.usable() if f.support and all(e.source in against for e in f.support)]
    intro = "From sources that only the contrarian queries found." if findings else ""
    return Section("Minority views", tuple(map(parts.claim, tasks.fair_share(findings, 10))), intro=intro)


def _reassessment(parts: Answer) -> Section:
    state, points = parts.state, []
    if not any(phases.DOUBTS in state.tasks[name].task.input for name in authors(state)):
        points += [Point(f"On {name.replace('_', ' ')}: {said}") for name, said in phases.framing(state).items()]
    for claim_id, row in phases.flagged(state).items():
        if finding := parts.ledger.find(claim_id):
            concern = Point(f"Flagged because {FLAGS.get(row.get('kind', ''), 'a command could test it')}.")
            verdict = _verdict(finding)
            # Alone, UNVERIFIABLE would read as doubt of a line from the official manual.
            standing = Mark(
                badges.tone(finding), f"no independent source settled it; as it stands: {labels.label(finding)}"
            )
            marks = (standing,) if verdict == "UNVERIFIABLE" else ()
            points.append(Point(f"{verdict}: {finding.claim.statement}", (finding,), (), (concern,), marks=marks))
    return Section("Reassessment", tuple(points))


def _verdict(finding: Finding) -> str:
    """A checker's word counts only with a matched quote, and a second page of the same site confirms nothing."""
    if finding.refuted:
        return "CORRECTED"
    checks = [review for review in finding.reviews if review.role == "checker"]
    agreeing = (item for review in checks if review.verdict == "corroborated" for item in review.evidence)
    tested = any(item.source.startswith("command:") for item in agreeing)
    if finding.corroborated or (tested and finding.usable):
        return "CONFIRMED"
    return "UNVERIFIABLE" if checks else "Not checked"


def _appendix(state: State, ledger: Ledger) -> Section:
    import yaml

    data = established(state, ledger)
    for claim in data["claims"]:
        claim |= {"tag": TAGS.get(claim["status"], "UNVERIFIED"), "dated": labels.published(state, ledger[claim["id"]])}
    text = yaml.safe_dump({"surefoot": 1, **data}, sort_keys=False, allow_unicode=True, width=110)
    return Section("Appendix", intro="For programs, and for a later run's --prior.", yaml=text)


def _plan(parts: Answer) -> Report:
    state = parts.state
    advice = next(filter(_is_advice, parts.body()[1:]), Section("Recommendations", intro="None was made."))
    proposed = [Point(f"{row['command']} ({row['why']})") for row in state.rows("reassess", "experiments")]
    sections = (
        advice,
        Section("Experiments that a worker proposed", tuple(proposed)),
    )
    banner = (
        f"Advice drawn from the run {state.id} on {state.frame.date}. It ages faster than the facts in research.md."
    )
    return Report(f"Plan: {parts.report().title}", (banner,), sections, proof=parts.report().proof)
