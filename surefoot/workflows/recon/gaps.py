"""All that a run could not do. A material gap makes its packet partial."""

from collections.abc import Iterator

from surefoot.evidence.states import Ledger
from surefoot.model import Json
from surefoot.prose import urls
from surefoot.report.progress import FAILURES
from surefoot.state import Progress, State
from surefoot.steps import inventory
from surefoot.steps import tasks as steps
from surefoot.text import count, one_line
from surefoot.workflows.recon import ledger, wording
from surefoot.workflows.recon.packet.contract import RESOLUTION, REVIEWS, Packet, required_reviews
from surefoot.workflows.recon.packet.passes import achieved_profile
from surefoot.workflows.recon.plan import can_continue
from surefoot.workflows.recon.settings import settings_of
from surefoot.workflows.recon.sources import PIN_STEP, source_id


def _gap(code: str, message: str, material: bool = True, **more: object) -> Json:
    return {"code": code, "message": one_line(message), "material": material, **more}


def gaps(state: State, found: Ledger, packet: Packet) -> list[Json]:
    """While a run goes on, only what has gone wrong so far."""
    own = [*_diagnostics(state), *_lanes(state, packet)]
    if PIN_STEP in state.closed:
        own += [*_sources(state, packet), *_questions(state, found), *_omissions(state, packet)]
        own += [*_disputes(state, found), *_inventories(state, found)]
        if (draft := wording.draft_of(state, found)) and (unread := draft.unread()):
            own.append(
                _gap("WORDING_NOT_READ", f"No proofreader read {count(len(unread), 'sentence')} of the synthesis.")
            )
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
    for wave in packet.waves:
        for lane in wave["lanes"]:
            progress, where = state.tasks.get(lane["laneId"]), {"waveId": wave["waveId"], "laneId": lane["laneId"]}
            if progress and progress.status == "failed":
                never_ran = progress.failures[-1].kind == "cut-short" and not progress.attempt
                yield _gap("PASS_OMITTED" if never_ran else "PASS_FAILED", _failure(state, progress), **where)
            elif not progress and PIN_STEP in state.closed and (ledger.is_triggered(state) or not wave["conditional"]):
                yield _gap("PASS_OMITTED", f"The {wave['mode']} pass had nothing to work on.", **where)


def _failure(state: State, progress: Progress) -> str:
    failure, task = progress.failures[-1], progress.task
    text = f"{failure.blame}: in the {task.role} pass, lane {task.id} {FAILURES[failure.kind]}: {failure.reason}"
    if failure.kind != "dispatch":
        return f"{text.rstrip('.')}."
    way_on = "`--resume` tries again, once approved" if can_continue(state, progress) else "its work needs a new run"
    return f"{text.rstrip('.')}. No other route was approved; {way_on}."


def _sources(state: State, packet: Packet) -> Iterator[Json]:
    owner = {item["id"]: item["sourceId"] for item in packet.ledger["evidence"]}
    listed = {source["id"]: source["validationState"] for source in packet.manifest["sources"]}
    named = set(map(urls.canonical, settings_of(state.frame).url))
    for ref, source in sorted(state.sources.items()):
        name, unread = source_id(ref), f"source availability: {ref} was not read. {source.note}"
        if listed.get(name, "pinned") != "pinned":
            claims = [
                c["id"]
                for c in packet.ledger["claims"]
                if any(owner[link["evidenceId"]] == name for link in c["evidence"])
            ]
            changed = f"source availability: {ref} changed during the run, so its excerpts no longer count."
            code, message = ("SOURCE_STALE", changed) if listed[name] == "stale" else ("SOURCE_UNAVAILABLE", unread)
            yield _gap(code, message, sourceIds=[name], claimIds=claims)
        elif not source.digest and (ref in named or source.problem != "not-found"):
            yield _gap("SOURCE_UNAVAILABLE", unread, ref in named)


def _questions(state: State, found: Ledger) -> Iterator[Json]:
    """A question that is contested, or open only in part, has been characterised; one whose claims all fell has not."""
    answered = {name for finding in found.usable() for name in finding.questions}
    still_open = ledger.open_questions(state, ledger.drafted(state))
    for question in steps.planned(state, "map"):
        if question in still_open or question.id not in answered:
            why = still_open.get(question, "Every claim on it is unsupported.")
            yield _gap("QUESTION_UNANSWERED", f"{question.text} {why}")
    for text in dict.fromkeys(row["text"] for row in state.rows("gather", "gaps")):
        yield _gap("NOT_FOUND", f"Not found: {text}", False)


def _inventories(state: State, found: Ledger) -> Iterator[Json]:
    for each in inventory.tallies(state, [item for finding in found.usable() for item in finding.support]):
        left = [f"Not examined: {inventory.named(each.unexamined)}."] if each.unexamined else []
        code = "INVENTORY_INCOMPLETE" if left else "INVENTORY"
        yield _gap(code, " ".join([each.counts, *left, *each.exclusions]), bool(left))


def _omissions(state: State, packet: Packet) -> Iterator[Json]:
    """Each claim that a required review passed over, unless another has rejected or challenged it."""
    results = packet.reviews()
    rows = [row for result in results.values() for row in result["dispositions"]]
    spoken_for = {row["claimId"] for row in rows if row["disposition"] in ("rejected", "challenged")}
    for mode in (mode for mode in required_reviews(packet.profile, achieved_profile(packet)) if mode in results):
        name, judged = REVIEWS[mode].name, spoken_for | {row["claimId"] for row in results[mode]["dispositions"]}
        if claims := [claim["id"] for claim in packet.ledger["claims"] if claim["id"] not in judged]:
            asked = set(state.tasks[name].task.claims)
            did = "was not shown" if asked.isdisjoint(claims) else "gave no verdict on"
            message = f"The {name} review {did} {count(len(claims), 'claim')}."
            yield _gap("REVIEW_DISPOSITION_OMITTED", message, waveId=mode, laneId=name, claimIds=claims)


def _disputes(state: State, found: Ledger) -> Iterator[Json]:
    contested = {name for name, finding in found.items() if finding.status == "contested"}
    major = (review for review in state.reviews if review.major and review.verdict in ("challenged", "conflicts"))
    if claims := sorted({review.claim for review in major} & contested):
        yield _gap("UNRESOLVED_CHALLENGE", "The answer turns on claims that are still contested.", claimIds=claims)
    settled = ledger.reviews_of(state).get(RESOLUTION, {})
    if claims := [name for name, review in settled.items() if review.verdict == "affirmed" and name in contested]:
        message = (
            "New evidence bears out contested claims. Weighing it against the challenge takes a judgment that no "
            "approved wave makes, so that is for the reader or a new run."
        )
        yield _gap("OUT_OF_ENVELOPE", message, False, claimIds=claims)
