"""The files of a recon's folder, and its headless result."""

from collections import Counter
from collections.abc import Callable

from surefoot.engine.workflow import BRIEFING
from surefoot.evidence.states import Ledger
from surefoot.model import Frame, Json, from_json
from surefoot.report.outline import Report
from surefoot.state import Progress, State
from surefoot.workflows.deep_recon import phase, refresh, report, rounds, selection, standing
from surefoot.workflows.deep_recon.bmad import digests, memlog, prompt, research
from surefoot.workflows.deep_recon.parts import parts_of
from surefoot.workflows.deep_recon.settings import BRIEF, MEMLOG, REPORT, settings


def files(state: State, ledger: Ledger, outline: Callable[[], Report]) -> dict[str, str]:
    """Nothing is written before the first approval, nor over another tool's files before they have been copied."""
    frames, taken = phase.approved_frames(state), standing.taken_over(state)
    if not (frames or state.publication) or ("upstream" in state.frame.facts and not taken):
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
        "decision": frame.options.get("decision", ""),
        "preset": settings(frame).preset,
        "updated": max(event["at"] for event in logged)[:16],
    }


def _front_matter(state: State, ledger: Ledger) -> Json:
    frame, about = state.frame, _about(state)
    imported = [each["file"] for each in phase.imported(state)]
    return {
        "title": f"{frame.pack['code']} research: {frame.question}",
        **{key: about[key] for key in ("type", "topic", "decision")},
        "source": ", ".join(["native run"] * bool(phase.intents(state) & {"run", "deepen"}) + imported),
        "status": "complete" if state.publication else "draft",
        "preset": about["preset"],
        "validation": settings(frame).validation,
        "created": state.history[0]["frame"]["date"],
        "updated": frame.date,
        **{f"claims_{word}": number for word, number in standing.tally(state, ledger).items()},
    }


def _digest(state: State, ledger: Ledger, progress: Progress) -> str:
    claims = progress.result.claims if progress.result else ()
    standings = {
        claim.id: {
            "status": standing.word(state, finding),
            "confidence": standing.confidence(state, finding),
            "set aside": finding.reason * (not finding.usable),
        }
        for claim in claims
        if (finding := ledger.find(claim.id))
    }
    return digests.digest(progress, state, standings)


def conclude(state: State, ledger: Ledger) -> Json:
    frame, parts = state.frame, parts_of(state, ledger)
    intent, has_report = frame.options["intent"], report.has_report(state)
    outcome: Json = {
        "intent": intent,
        "report": REPORT if has_report else BRIEF,
        "memlog": MEMLOG,
        "claims": standing.tally(state, ledger),
        "claim_states": dict(Counter(finding.status for finding in ledger.values())),
        "open_questions": list(report.open_questions(parts)),
        "external_handoffs": frame.config.get("external_handoffs", []),
        "paths": ["report", "memlog", "brief", "briefing", "imports"],
    }
    stops = {name: stop["why"] for name, stop in rounds.last_stops(state).items()}
    produced = {
        "brief": BRIEF * ("draft" in phase.intents(state)),
        "briefing": BRIEFING * state.wants_briefing,
        "imports": [each["file"] for each in phase.imported(state)],
        "deltas": [_delta(delta) for delta in phase.outcomes(state, "delta")],
        "stopped": stops,
        "status": "partial" * (rounds.ended_early(state) or refresh.checked_nothing(state)),
        "memory": parts.conclusion()["memory"] if intent in ("run", "process") else [],
        "examined": {each["file"]: each["examined"] for each in phase.imported(state) if "examined" in each},
        "selection": _selection(state, ledger) if report.has_selection(state) else {},
        "selected_on": frame.date if _has_selected(state, ledger) else "",
    }
    return outcome | {key: value for key, value in produced.items() if value}


def _has_selected(state: State, ledger: Ledger) -> bool:
    is_made = report.has_selection(state) and state.frame.options["intent"] in ("run", "process")
    return is_made or refresh.renews_selection(state, ledger)


def _delta(delta: Json) -> Json:
    counts = dict.fromkeys(refresh.OUTCOMES, 0) | Counter(delta["claims"].values())
    return {key: delta[key] for key in ("intent", "date", "summary", "warnings", "new_sources")} | counts


def _selection(state: State, ledger: Ledger) -> Json:
    found = selection.select(state, ledger)
    return {
        "pick": found.pick or None,
        "ranking": [{"name": total.name, "total": total.text} for total in found.outcome.ranking],
        "cut": [*(each.name for each in found.outcome.cut), *found.screen.cuts],
    }
