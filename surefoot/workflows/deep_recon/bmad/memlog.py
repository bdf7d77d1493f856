""".memlog.md, in BMAD's grammar. Each line is journaled as it happens, so that the file only ever grows."""

from collections.abc import Iterator
from itertools import count as count_from

from surefoot.engine.workflow import Check
from surefoot.evidence.states import Finding
from surefoot.model import Json, Result
from surefoot.report.progress import failure_text
from surefoot.state import Progress, State
from surefoot.text import count, one_line
from surefoot.workflows.deep_recon import phase, standing

SUFFIX = "-log"


def checkpoint(name: str) -> Check:
    """Logs whatever has happened since the last one."""
    return Check(name + SUFFIX, _news)


def _checkpoints(state: State) -> list[Json]:
    return [event for event in state.checked if event["step"].endswith(SUFFIX)]


def logged_claims(state: State) -> dict[str, Json]:
    """Each claim's last line."""
    taken: dict[str, Json] = standing.taken_over(state).get("claims", {})
    lines = (line for event in _checkpoints(state) for line in event["outcome"] if line["type"] == "claim")
    return taken | {line["claim"]: line for line in lines}


def _news(state: State) -> list[Json]:
    logged = [line for event in _checkpoints(state) for line in event["outcome"]]
    lines = [*_tasks(state), *_outcomes(state)]
    return [*(line for line in lines if line not in logged), *_claims(state)]


def _tasks(state: State) -> Iterator[Json]:
    for progress in state.tasks.values():
        if progress.status == "failed":
            yield {"type": "event", "text": failure_text(progress)}
        elif progress.result and has_digest(progress):
            result = progress.result
            batch = f"{count(len(result.claims), 'claim')} and {count(len(result.reviews), 'review')}"
            text = f"digests/{progress.task.id}.md: {batch} from {count(len(_sources_of(progress)), 'source')}"
            yield {"type": "source", "text": text}


def has_digest(progress: Progress) -> bool:
    return bool(progress.result and (progress.task.access == "web" or progress.task.role in ("importer", "locator")))


def _sources_of(progress: Progress) -> list[str]:
    result = progress.result or Result()
    quoted = [item.source for claim in result.claims for item in claim.evidence]
    quoted += [item.source for review in result.reviews for item in review.evidence]
    return list(dict.fromkeys([*progress.read, *quoted]))


def _outcomes(state: State) -> Iterator[Json]:
    for step, found in state.checks.items():
        if step.endswith("-stops"):
            for name, stop in found.items():
                if stop["why"]:
                    text = f"{name} stopped after round {stop['round']}: {stop['why']}"
                    yield {"type": "event", "text": text, "step": step}
        elif step.endswith("delta") and found:
            yield from (
                {"type": "event", "text": text, "step": step} for text in (found["summary"], *found["warnings"])
            )
        elif step.endswith("imports") and found:
            yield from ({"type": "source", "text": report["provenance"]} for report in found)


def _claims(state: State) -> Iterator[Json]:
    earlier = logged_claims(state)
    refs = [int(line["ref"]) for line in earlier.values() if line["ref"].isdecimal()]
    free = count_from(max(refs, default=0) + 1)
    for finding in standing.grade(state).values():
        last, now = earlier.get(finding.id, {}), _fields(state, finding)
        if not finding.usable:
            now["published"] = last.get("published")  # It has no source left to take a date from.
        if not standing.inherited(state, finding) and any(last.get(name) != value for name, value in now.items()):
            yield {"type": "claim", "claim": finding.id, "ref": last.get("ref") or str(next(free)), **now}


def _fields(state: State, finding: Finding) -> Json:
    dated = standing.aging(state, finding)
    aside = f" (set aside: {finding.reason})" if not finding.usable else ""
    return {
        "status": standing.word(state, finding),
        "class": dated.claim_class,
        "published": dated.published,
        "text": finding.claim.statement + aside,
    }


def _entries(state: State) -> list[Json]:
    """Every line, in the journal's order."""
    lines = [(event["n"], line) for event in _checkpoints(state) for line in event["outcome"]]
    lines += [(note["n"], {"type": note["kind"], "by": note["by"], "text": note["text"]}) for note in state.notes]
    lines += [(frame["n"], {"type": "decision", "text": _plan(frame)}) for frame in phase.approved_frames(state)]
    published = (event for event in state.history if event["type"] == "published")
    lines += [(event["n"], {"type": "event", "text": f"{event['intent']} {event['status']}"}) for event in published]
    return [line for _, line in sorted(lines, key=lambda pair: pair[0])]


def _plan(frame: Json) -> str:
    approved = "" if frame["by"] == "nobody" else f" approved by {frame['by']}"
    return f"{frame['options']['intent']}{approved} on {frame['date']}: {frame['envelope']['details']['summary']}"


def memlog(state: State, about: Json, earlier: str) -> str:
    """`earlier` is the memlog of another tool, which is continued as it stands."""
    fields = "".join(f"{key}: {one_line(value)}".rstrip() + "\n" for key, value in about.items())
    head = earlier.removesuffix("\n") + "\n" if earlier else f"---\n{fields}---\n\n"
    return head + "".join(f"{_line(entry)}\n" for entry in _entries(state))


def _line(entry: Json) -> str:
    # A memlog is read as text, but previewed as Markdown, where a page's words must open no tag or link.
    text = one_line(entry["text"]).replace("<", "\\<").replace("](", "]\\(")
    if entry["type"] == "claim":
        fields = f"status={entry['status']} class={entry['class']} pub={entry['published'] or 'undated'}"
        text = f"ref=[{entry['ref']}] {fields} — {text}"
    by = f" by {entry['by']}" if entry.get("by") else ""
    return f"- ({entry['type']}{by}) {text}"
