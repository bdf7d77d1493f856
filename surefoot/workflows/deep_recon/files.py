"""The files of a recon's folder, and its headless result."""

from collections import Counter
from collections.abc import Callable

from surefoot.engine.workflow import BRIEFING
from surefoot.evidence.states import Ledger
from surefoot.model import Frame, Json, from_json
from surefoot.report.outline import Report
from surefoot.state import Progress, State
from surefoot.workflows.deep_recon import checking, phase, refresh, report, rounds, sections, selection, standing
from surefoot.workflows.deep_recon.bmad import digests, memlog, prompt, research
from surefoot.workflows.deep_recon.parts import Parts
from surefoot.workflows.deep_recon.settings import BRIEF, MEMLOG, REPORT, settings

MOST_REMEMBERED = 3


def files(state: State, ledger: Ledger, outline: Callable[[], Report]) -> dict[str, str]:
    """Nothing is written before the first approval, nor over another tool's files before they have been copied."""
    frames, taken = phase.approved_frames(state), standing.taken_over(state)
    if not (frames or state.publication) or (settings(state.frame).takes_over and not taken):
        return {}
    found = {
        f"digests/{progress.task.id}.md": _digest(state, ledger, progress)
        for progress in state.tasks.values()
        if memlog.has_digest(progress)
    }
    if drafted := [frame for frame in frames if frame["options"]["intent"] == "draft"]:
        found[BRIEF] = prompt.research_prompt(
            from_json(Frame, {key: drafted[-1][key] for key in drafted[-1].keys() - {"n", "by"}})
        )
    found[MEMLOG] = memlog.memlog(state, _about(state), taken.get("memlog", ""))
    if report.has_report(state):
        if taken.get("report"):
            found[REPORT] = research.continued(taken["report"], outline(), state)
        else:
            found[REPORT] = research.research(outline(), state, _front_matter(state, ledger))
    return found


def _about(state: State) -> Json:
    """The memlog's front matter. It is as of the last entry, whatever else has touched the journal since."""
    frame, logged = state.frame, [*state.checked, *state.notes, *state.history]
    return {
        "topic": frame.question,
        "type": frame.pack["code"],
        "decision": settings(frame).decision,
        "preset": settings(frame).preset,
        "updated": max(event["at"] for event in logged)[:16],
    }


def _front_matter(state: State, ledger: Ledger) -> Json:
    frame, about = state.frame, _about(state)
    imported = [each["file"] for each in phase.imported(state)]
    return {
        "title": f"{frame.pack['code']} research: {frame.question}",
        **{key: about[key] for key in ("type", "topic", "decision")},
        "source": ", ".join(["native run", *imported] if phase.intents(state) & {"run", "deepen"} else imported),
        "status": "complete" if state.publication else "draft",
        "preset": about["preset"],
        "validation": settings(frame).validation,
        "created": state.history[0]["frame"]["date"],
        "updated": frame.date,
        **_claim_counts(state, ledger),
    }


def _claim_counts(state: State, ledger: Ledger) -> Json:
    """BMAD's `verified` takes a second publisher. Where the authority answered and none was sought, it has no count."""
    settled = sum(finding.primary and not finding.counter for finding in ledger.usable())
    tally: Json = standing.tally(state, ledger)
    if settled and not tally["verified"] and not checking.cross_checked(state):
        tally |= {"verified": None, "unverified": None}
    return {
        "claims_checked": sum(finding.affirmed for finding in ledger.usable()),
        "claims_settled_by_primary_source": settled,
        **{f"claims_{word}": number for word, number in tally.items()},
    }


def _digest(state: State, ledger: Ledger, progress: Progress) -> str:
    claims = progress.result.claims if progress.result else ()
    standings = {
        claim.id: {
            "status": standing.word(state, finding),
            "confidence": standing.confidence(state, finding),
            "set aside": "" if finding.usable else finding.reason,
        }
        for claim in claims
        if (finding := ledger.find(claim.id))
    }
    return digests.digest(progress, state, standings)


def conclude(state: State, ledger: Ledger) -> Json:
    frame, parts = state.frame, Parts(state, ledger)
    intent, has_report = parts.chosen.intent, report.has_report(state)
    outcome: Json = {
        "intent": intent,
        "report": REPORT if has_report else BRIEF,
        "memlog": MEMLOG,
        "claims": standing.tally(state, ledger),
        "claim_states": dict(Counter(finding.status for finding in ledger.values())),
        "open_questions": [point.text for point in report.open_questions(parts)],
        "external_handoffs": frame.config.get("external_handoffs", []),
        "paths": ["report", "memlog", "brief", "briefing", "imports"],
    }
    stops = {name: stop["why"] for name, stop in rounds.last_stops(state).items()}
    proof = parts.draft.counts() if parts.proof else {}
    is_unread = proof.get("unread") and phase.current_results(state, "writer")
    is_blind = state.unsearched and not any(map(standing.is_own, ledger.usable()))
    is_short = rounds.ended_early(state) or refresh.checked_nothing(state) or is_unread or is_blind
    produced = {
        "proof": proof,
        "brief": BRIEF if "draft" in phase.intents(state) else "",
        "briefing": BRIEFING if state.wants_briefing else "",
        "imports": [each["file"] for each in phase.imported(state)],
        "deltas": [_delta(delta) for delta in phase.outcomes(state, "delta")],
        "stopped": stops,
        "status": "partial" if is_short else "",
        "memory": _memory(parts) if intent in ("run", "process") else [],
        "examined": {each["file"]: each["examined"] for each in phase.imported(state) if "examined" in each},
        "selection": _selection(parts.selection) if parts.selection else {},
        "selected_on": frame.date if _has_selected(parts) else "",
    }
    return outcome | {key: value for key, value in produced.items() if value}


def _memory(parts: Parts) -> list[Json]:
    """Findings to propose for the user's notes: those that the summary rests on."""
    cited = [finding for point in parts.written.get(sections.SUMMARY, ()) for finding in point.findings]
    sound = {f.id: f for f in cited if f.status in ("supported", "verified") and f.support}
    return [{"text": f.claim.statement, "source": f.support[0].source} for f in sound.values()][:MOST_REMEMBERED]


def _has_selected(parts: Parts) -> bool:
    is_made = parts.selection and parts.chosen.intent in ("run", "process")
    return bool(is_made) or refresh.renews_selection(parts.state, parts.ledger)


def _delta(delta: Json) -> Json:
    counts = dict.fromkeys(refresh.OUTCOMES, 0) | Counter(delta["claims"].values())
    return {key: delta[key] for key in ("intent", "date", "summary", "warnings", "new_sources")} | counts


def _selection(found: selection.Selection) -> Json:
    return {
        "pick": found.pick or None,
        "ranking": [{"name": total.name, "total": total.text} for total in found.outcome.ranking],
        "cut": [*(each.name for each in found.outcome.cut), *found.screen.cuts],
    }
