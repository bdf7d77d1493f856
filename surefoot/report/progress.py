"""A run as its user sees it: the plan to approve, how far it has come, and what it found."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from surefoot.model import Json, PlannedStep
from surefoot.state import Progress, State
from surefoot.text import count, shorten

FAILURES = {
    "timeout": "timed out",
    "rate-limit": "was rate-limited",
    "no-login": "has no login",
    "provider": "met a provider error",
    "dispatch": "could not be launched",
    "no-output": "ended without a result",
    "invalid": "handed in an invalid result",
    "source": "could reach no source",
    "declined": "was declined",
    "interrupted": "was interrupted",
    "cut-short": "was cut short",
}
INTERNAL = ("v", "n", "at", "type", "sum", "states")  # fields of the journal's event
BUDGETS = {"max_tokens": "{:,} tokens", "max_cost": "${:g} as workers report it", "max_minutes": "{:g} minutes"}


def plan_text(state: State) -> str:
    frame, envelope = state.frame, state.frame.envelope
    caps = [f"{count(envelope.concurrency, 'worker')} at once", f"{frame.deadline:g} s an attempt"]
    caps += [count(envelope.max_sources, "web source")] if envelope.max_sources else []
    caps += [f"{envelope.per_site} a site at triage"] if envelope.per_site else []
    caps += [form.format(frame.options[name]) for name, form in BUDGETS.items() if name in frame.options]
    lines = [f"{frame.workflow}: {frame.question}", *_step_lines(envelope.steps), f"Caps: {', '.join(caps)}."]
    if envelope.minutes and frame.worker != "extractive":
        least, most = envelope.minutes
        lines.append(f"Estimate: {least}-{most} minutes, about {envelope.tokens:,} tokens.")
    target = [f"{name} {frame.options[name]}" for name in ("model", "effort") if name in frame.options]
    facts = {
        "Workers": ", ".join([frame.worker, *target] if frame.worker else target),
        "May read": ", ".join(frame.scope),
        "Context, never evidence": ", ".join(frame.context),
        "Builds on": ", ".join(prior["run"] for prior in frame.facts.get("prior", ())),
    }
    return "\n".join([*lines, *(f"{name}: {value}" for name, value in facts.items() if value), *envelope.notes])


def _step_lines(steps: Sequence[PlannedStep]) -> Iterator[str]:
    width = max((len(step.name) for step in steps), default=0) + 2
    for step in steps:
        who = "1 worker" if step.workers == 1 else f"up to {step.workers} workers"
        calls = f", {step.calls} web calls{' each' if step.workers > 1 else ''}" if step.calls else ""
        size = f" ({who}{calls})" if step.workers else ""
        condition = f"; only if {step.condition}" if step.condition else ""
        yield f"  {step.name:<{max(width, 11)}}{step.what}{size}{condition}"


def failure_text(progress: Progress) -> str:
    failure = progress.failures[-1]
    return f"{progress.task.id} {FAILURES[failure.kind]}: {failure.reason.rstrip('.')}."


def usage(state: State) -> Json:
    """What workers reported. A total is "unknown" if none did, and `unreported` counts the attempts left out of it."""
    tokens = [used.tokens for used in state.usage if used.tokens is not None]
    costs = [used.cost for used in state.usage if used.cost is not None]
    attempts = sum(state.attempts.values()) - sum(progress.status == "running" for progress in state.tasks.values())
    attempts = max(attempts, len(state.usage))
    return {
        "tokens": sum(tokens) if tokens else "unknown",
        "cost": round(sum(costs), 4) if costs else "unknown",
        "unreported": {"tokens": attempts - len(tokens), "cost": attempts - len(costs)},
    }


def usage_text(state: State) -> str:
    spent, parts = usage(state), []
    for name, form in (("tokens", "{:,}"), ("cost", "${:.2f}")):
        known = spent[name] != "unknown"
        floor = "at least " if known and spent["unreported"][name] else ""
        parts.append(f"{name} {floor}{form.format(spent[name]) if known else 'unknown'}")
    return ", ".join(parts)


def confinement(state: State) -> dict[str, int]:
    """How many tasks' workers the harness held to the task's own tools, and how many only their brief did."""
    known = [progress.confined for progress in state.tasks.values()]
    return {"confined": known.count(True), "unconfined": known.count(False)}


def sources_read(state: State) -> int:
    return sum(bool(source.digest) for source in state.sources.values())


def run_status(state: State) -> str:
    if state.publication:
        return str(state.publication["status"])
    return "running" if state.approved else "awaiting-approval"


def summary(state: State, folder: Path) -> Json:
    """The JSON that `run`, `status` and the last `next` print."""
    outcome = {key: value for key, value in (state.publication or {}).items() if key not in INTERNAL}
    paths = {key: _path(state, folder, outcome[key]) for key in outcome.pop("paths", ["report"]) if outcome.get(key)}
    tasks = [
        {"id": p.task.id, "role": p.task.role, "status": p.status, "attempt": p.attempt}
        | (
            {"failure": p.failures[-1].kind, "reason": p.failures[-1].reason}
            if p.failures and p.status != "done"
            else {}
        )
        for p in state.tasks.values()
    ]
    known: Json = {"status": run_status(state), "run": str(folder), "report": None, "claims": {}, "open_questions": []}
    known["proof"] = dict.fromkeys(("units", "affirmed", "repaired", "withheld", "unread"), 0)
    about = {"workflow": state.frame.workflow, "question": state.frame.question, "updated_at": state.updated_at}
    about |= {"type": state.frame.pack["code"]} if state.frame.pack else {}
    work = {"tasks": tasks, "sources": sources_read(state), "usage": usage(state), "workers": confinement(state)}
    return known | outcome | paths | about | work


def _path(state: State, folder: Path, name: str | list[str]) -> str | list[str]:
    if not isinstance(name, str):
        return [str(_path(state, folder, each)) for each in name]
    return str((folder / state.beside.get(name, name)).resolve())


def status_text(state: State, folder: Path) -> str:
    lines = [f"{state.frame.workflow}: {state.frame.question}", f"{run_status(state)}, last heard {state.updated_at}"]
    for progress in state.tasks.values():
        failing = progress.failures and progress.status != "done"
        why = f"  ({progress.failures[-1].blame}) {failure_text(progress)}" if failing else ""
        lines.append(f"  {progress.status:<8} {progress.task.id:<14} {shorten(progress.task.title, 60)}{why}")
    found = summary(state, folder)
    return "\n".join([*lines, totals_text(state), *([f"Report: {found['report']}"] if found["report"] else [])])


def totals_text(state: State) -> str:
    outcome = state.publication or {}
    # deep-recon's `claims` are in BMAD's words, where a manual's word on its own product is `unverified`.
    states = outcome.get("claim_states") or outcome.get("claims", {})
    claims = ", ".join(f"{number} {label}" for label, number in states.items())
    return f"{count(sources_read(state), 'source')} read; claims: {claims or len(state.claims)}; {usage_text(state)}"
