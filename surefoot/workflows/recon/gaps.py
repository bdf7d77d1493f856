"""All that a run could not do. A material gap makes its packet partial."""

from collections import defaultdict
from collections.abc import Iterator

from surefoot.evidence.states import Ledger
from surefoot.model import Json
from surefoot.prose import urls
from surefoot.report.progress import FAILURES
from surefoot.state import Progress, State
from surefoot.steps import tasks as steps
from surefoot.text import count, one_line
from surefoot.workflows.recon import draft
from surefoot.workflows.recon.approval import can_continue
from surefoot.workflows.recon.names import CONDITION_STEP, PIN_STEP
from surefoot.workflows.recon.packet import opinions
from surefoot.workflows.recon.packet.contract import RESOLUTION, REVIEWS, Packet
from surefoot.workflows.recon.sources import source_id


def _gap(code: str, message: str, material: bool = True, **more: object) -> Json:
    return {"code": code, "message": one_line(message), "material": material, **more}


def gaps(state: State, found: Ledger, packet: Packet) -> list[Json]:
    """While a run goes on, only what has gone wrong so far."""
    own = [*_diagnostics(state), *_lanes(state, packet)]
    if PIN_STEP in state.closed:
        own += [*_sources(state, packet), *_questions(state, found, packet), *_omissions(packet)]
        own += _disputes(state, packet)
    coverage = [
        {"id": row["gapId"]}
        | _gap(row["code"], row["message"], row["material"], claimIds=row["claimIds"], coverageFindingIds=[row["id"]])
        for review in packet.reviews().values()
        for row in review["coverageFindings"]
    ]
    return [*({"id": f"gap-{number}"} | gap for number, gap in enumerate(own, 1)), *coverage]


def _diagnostics(state: State) -> Iterator[Json]:
    if (last := state.history[-1])["type"] == "unapproved":
        yield _gap("AWAITING_APPROVAL", last["reason"], False)
    for progress in state.tasks.values():
        for text in progress.diagnostics:
            message = f"provider/dispatch: {progress.task.id} had handed in its result, which stands, when: {text}"
            yield _gap("PROVIDER_DIAGNOSTIC", message, False, waveId=progress.task.role, laneId=progress.task.id)


def _lanes(state: State, packet: Packet) -> Iterator[Json]:
    triggered = (state.checks.get(CONDITION_STEP) or {}).get("disposition") == "triggered"
    for wave in packet.waves:
        for lane in wave["lanes"]:
            progress, where = state.tasks.get(lane["laneId"]), {"waveId": wave["waveId"], "laneId": lane["laneId"]}
            if progress and progress.status == "failed":
                never_ran = progress.failures[-1].kind == "cut-short" and not progress.attempt
                yield _gap("PASS_OMITTED" if never_ran else "PASS_FAILED", _failure(state, progress), **where)
            elif not progress and PIN_STEP in state.closed and (triggered or not wave["conditional"]):
                yield _gap("PASS_OMITTED", f"The {wave['mode']} pass had no claim to work on.", **where)


def _failure(state: State, progress: Progress) -> str:
    failure, task = progress.failures[-1], progress.task
    text = f"{failure.blame}: in the {task.role} pass, lane {task.id} {FAILURES[failure.kind]}: {failure.reason}"
    if failure.kind != "dispatch":
        return f"{text.rstrip('.')}."
    way_on = "`--resume` tries again, once approved" if can_continue(state, progress) else "its work needs a new run"
    return f"{text.rstrip('.')}. No other route was approved; {way_on}."


def _sources(state: State, packet: Packet) -> Iterator[Json]:
    owner = {item["id"]: item["sourceId"] for item in packet.ledger["evidence"]}
    for ref in state.checks[PIN_STEP] or ():
        claims = [
            claim["id"]
            for claim in packet.ledger["claims"]
            if any(owner[link["evidenceId"]] == source_id(ref) for link in claim["evidence"])
        ]
        message = f"source availability: {ref} changed during the run, so its excerpts no longer count."
        yield _gap("SOURCE_STALE", message, sourceIds=[source_id(ref)], claimIds=claims)
    named = set(map(urls.canonical, state.frame.options.get("url", ())))
    for ref, source in sorted(state.sources.items()):
        if not source.digest and (ref in named or source.problem != "not-found"):
            yield _gap("SOURCE_UNAVAILABLE", f"source availability: {ref} was not read. {source.note}", ref in named)


def _questions(state: State, found: Ledger, packet: Packet) -> Iterator[Json]:
    """A question that is contested, or open only in part, has been characterised; one whose claims all fell has not."""
    standing = {claim["id"] for claim in packet.ledger["claims"] if claim["status"] != "unsupported"}
    answered = {name for finding in found.values() if finding.id in standing for name in finding.questions}
    still_open = draft.open_questions(state, found)
    for question in steps.planned(state, "map"):
        if question in still_open or question.id not in answered:
            why = still_open.get(question, "Every claim on it is unsupported.")
            yield _gap("QUESTION_UNANSWERED", f"{question.text} {why}")
    for text in dict.fromkeys(row["text"] for row in state.rows("gather", "gaps")):
        yield _gap("NOT_FOUND", f"Not found: {text}", False)


def _omissions(packet: Packet) -> Iterator[Json]:
    unresolved = {claim["id"] for claim in packet.ledger["claims"] if claim["status"] == "unresolved"}
    left_out = defaultdict(list)
    for claim, said in opinions.by_claim(packet).items():
        for opinion in (opinion for opinion in said if opinion.required and claim in unresolved):
            left_out[opinion.mode, opinion.verdict].append(claim)
    for (mode, why), claims in left_out.items():
        name, some = REVIEWS[mode].name, count(len(claims), "claim")
        about: Json = {"waveId": mode, "laneId": name, "claimIds": claims}
        if why == opinions.NOT_REVIEWED:
            yield _gap("REVIEW_DISPOSITION_OMITTED", f"The {name} review gave no verdict on {some}.", **about)
        elif why == opinions.OUTSIDE:
            yield _gap("REVIEW_BRIEF_FULL", f"The {name} review's brief had no room for {some}.", **about)


def _disputes(state: State, packet: Packet) -> Iterator[Json]:
    contested = {claim["id"] for claim in packet.ledger["claims"] if claim["status"] == "contested"}
    major = (review for review in state.reviews if review.major and review.verdict in ("challenged", "conflicts"))
    if claims := sorted({review.claim for review in major} & contested):
        yield _gap("UNRESOLVED_CHALLENGE", "The answer turns on claims that are still contested.", claimIds=claims)
    rows = packet.reviews().get(RESOLUTION, {}).get("dispositions", ())
    if claims := [row["claimId"] for row in rows if row["disposition"] == "resolved" and row["claimId"] in contested]:
        message = (
            "New evidence bears out contested claims. Weighing it against the challenge takes a judgment that no "
            "approved wave makes, so that is for the reader or a new run."
        )
        yield _gap("OUT_OF_ENVELOPE", message, False, claimIds=claims)
