"""What a run hands over: its files, its recorded outcome, a few lines for the terminal, and the briefing's outline."""

from collections import Counter
from pathlib import Path

from surefoot.engine.workflow import ledger_of
from surefoot.evidence.states import Ledger
from surefoot.files import pretty_json
from surefoot.model import Json
from surefoot.report.outline import Point, Report, Section
from surefoot.state import State
from surefoot.steps.method import NO_MODEL
from surefoot.steps.reporting import Writeup
from surefoot.text import shorten
from surefoot.workflows.recon import ledger, wording
from surefoot.workflows.recon.export import Export
from surefoot.workflows.recon.packet import reviews, verify, view
from surefoot.workflows.recon.packet.contract import PASS_GAPS, PUBLISHABLE, VIEW, cited
from surefoot.workflows.recon.settings import absolute

FAILURE = "raw/failure.json"
WORDING = "reviews/wording.md"
FAULTS_KEPT, FAULTS_SHOWN, FAILURE_CHARS = 20, 3, 300
UNFINISHED = ("cut-short", "interrupted", "timeout")  # the failures of a worker that was never heard to end


def files(state: State, found: Ledger, outline: object) -> dict[str, str]:
    """packet.md comes last, and only for a run that was found publishable."""
    made = Export(state, found)
    if not state.publication:
        return made.texts
    if not state.publication["report"]:
        return made.texts | {FAILURE: pretty_json({key: state.publication[key] for key in ("failures", "faults")})}
    read = wording.summary(state, found)
    return made.texts | {WORDING: f"{read}\n", VIEW: view.render(made.packet, absolute(state), read)}


def conclude(state: State, found: Ledger) -> Json:
    """The engine's own packet passes the same validation as anyone's, or the run has failed."""
    packet = Export(state, found).packet
    run, gaps = packet.manifest["run"], packet.manifest["gaps"]
    faults = (verify.check_shapes(packet) or list(verify.check_content(packet))) if run["status"] in PUBLISHABLE else []
    status = "failed" if faults else run["status"]
    heard_from = (each for each in state.failed if each.touched_at != each.issued_at)
    return {
        "status": status,
        "report": VIEW if status in PUBLISHABLE else None,
        "open_questions": [question.text for question in ledger.open_questions(state, ledger.drafted(state))],
        "profile": {"requested": run["requestedProfile"], "achieved": run["achievedProfile"]},
        "failures": [
            {"task": each.task.id, "label": each.failures[-1].blame, "reason": each.failures[-1].reason}
            for each in state.failed
        ],
        "unfinished_lanes": [each.task.id for each in heard_from if each.failures[-1].kind in UNFINISHED],
        "material_gaps": [{"code": gap["code"], "message": gap["message"]} for gap in gaps if gap["material"]],
        "faults": [f"{fault.code} {fault.path}: {fault.message}" for fault in faults[:FAULTS_KEPT]],
    } | ({"proof": draft.counts()} if (draft := wording.draft_of(state, found)) else {})


def handoff(state: State, folder: Path) -> str:
    """A path and a short status: the findings stay in the packet, for whoever needs them."""
    where = f"No packet was published. The run is in {folder}"
    if state.publication and state.publication["report"]:
        where = f"Packet: {folder / state.beside.get(VIEW, VIEW)}"
    return "\n".join([where, *status_lines(state)])


def status_lines(state: State) -> list[str]:
    assert state.publication
    outcome, gaps = state.publication, _material_gaps(state)
    head = view.standing(outcome["status"], states=outcome["claims"], **outcome["profile"])
    labelled = [gap for gap in gaps if gap["code"].startswith(("PASS_", "SOURCE_"))]
    lines = [f"{head} {_lanes(outcome['unfinished_lanes'])}"]
    lines += [shorten(gap["message"], FAILURE_CHARS) for gap in labelled]
    lines += [f"contract validation: {fault}" for fault in outcome["faults"][:FAULTS_SHOWN]]
    if others := Counter(gap["code"] for gap in gaps if gap not in labelled):
        lines.append(f"Material gaps: {', '.join(f'{number} {code}' for code, number in others.items())}.")
    return lines


def _material_gaps(state: State) -> list[Json]:
    if state.publication and "material_gaps" in state.publication:
        return list(state.publication["material_gaps"])
    # A stored run may not have recorded them.
    return [gap for gap in Export(state, ledger_of(state)).packet.manifest["gaps"] if gap["material"]]


def _lanes(unfinished: list[str]) -> str:
    if unfinished:
        return f"Accepted, but without a terminal result: {', '.join(unfinished)}."
    return "Every accepted lane reached a terminal result."


def outline(state: State, found: Ledger) -> Report:
    packet, parts = Export(state, found).packet, Writeup(state, found, lambda finding: finding.status)

    def sentence(line: str) -> Point:
        text, names = cited(line)
        return parts.point(text, [found[name] for name in names]) if names else Point(text)

    synthesis = packet.ledger["synthesis"]
    gaps = [gap["message"] for gap in packet.manifest["gaps"] if gap["code"] not in PASS_GAPS]
    gaps += [] if "coverage" in packet.reviews() else [view.NO_COVERAGE]
    key = [found[name] for name in synthesis["keyClaimIds"] if found[name].usable]
    sections = (
        Section(
            "Synthesis", tuple(map(sentence, synthesis["answer"].split("\n"))), prose=state.frame.worker != "extractive"
        ),
        Section("Caveats", tuple(map(sentence, synthesis["caveats"]))),
        Section("Key Claims", tuple(map(parts.claim, key))),
        parts.disputes("Contradictions"),
        Section("Review Downgrades", tuple(Point(view.downgrade(each)) for each in reviews.downgrades(packet))),
        Section("Unresolved Questions", tuple(Point(row["question"]) for row in packet.ledger["unresolvedQuestions"])),
        Section("Coverage Gaps", tuple(map(Point, gaps))),
        parts.method(),
    )
    no_model = [NO_MODEL] if state.frame.worker == "extractive" else []
    return Report(state.frame.question, (*status_lines(state), wording.summary(state, found), *no_model), sections)
