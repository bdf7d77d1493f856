"""The task of each approved lane, and what the engine checks between them."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import cycle

from surefoot.model import Access, Json, Permit, Question, Task
from surefoot.prose import urls
from surefoot.state import State
from surefoot.steps import tasks as steps
from surefoot.workflows.recon import sources
from surefoot.workflows.recon.assemble import assemble, brief_time
from surefoot.workflows.recon.names import CONDITION_STEP, lanes_of
from surefoot.workflows.recon.packet import briefs, contract
from surefoot.workflows.recon.packet.contract import GATHERING, RESOLUTION, REVIEWS

WEB_CALLS = 12
QUESTIONS_A_LANE = 2
CLAIMS_A_QUESTION, FEWEST_CLAIMS = 5, 8  # what a gatherer is asked to keep to
ANGLES = (
    "where it is defined, and what happens there",
    "what calls, configures or overrides it",
    "what the tests and documents say of it",
    "errors, edge cases and the paths that are seldom taken",
)


def _given(**values: object) -> Json:
    return {name: value for name, value in values.items() if value}


def mapping(state: State) -> list[Task]:
    """Its questions go to every lane, so where one of those reads the web it sees no file."""
    frame = state.frame
    reads = bool(frame.scope) and "url" not in frame.options
    given = _given(
        question=frame.question,
        focus=frame.options.get("focus"),
        scope=frame.scope if reads else (),
        most_questions=QUESTIONS_A_LANE * len(lanes_of(state.frame, "gather")) + 1,
    )
    access: Access = "local" if reads else "none"
    return [Task("map", "map", "Map the question", access, input=given, sees_context=bool(frame.context))]


def gathering(state: State) -> list[Task]:
    asked, tasks = steps.planned(state, "map"), []
    lanes = {mode: lanes_of(state.frame, mode) for mode in GATHERING}
    for mode, names in lanes.items():
        local = [name for name in names if not name.endswith("-web")]
        for name, (share, angle) in zip(local, _shares(list(asked), len(local)), strict=True):
            # The second pass gets none of the map's pointers, or it would retrace the first.
            hints = [asked[question] for question in share] if mode == "gather" else []
            given = _assignment(state, share) | _pointers(state, hints) | _given(angle=angle)
            permit = Permit(resources="resource" in state.frame.options)
            outputs = tuple(_outputs(state))
            task = Task(name, mode, share[0].text, "local", questions=share, sources=outputs)
            tasks.append(replace(task, input=given, permit=permit))
        for name in (name for name in names if name not in local):
            on_web = _on_web(state, _assignment(state, tuple(asked)))
            tasks.append(Task(name, mode, state.frame.question, questions=tuple(asked), **on_web))
    return tasks


def _assignment(state: State, share: tuple[Question, ...]) -> Json:
    most = max(CLAIMS_A_QUESTION * len(share), FEWEST_CLAIMS)
    return _given(overall_question=state.frame.question, focus=state.frame.options.get("focus"), most_claims=most)


def _shares(asked: list[Question], lanes: int) -> Iterator[tuple[tuple[Question, ...], str]]:
    """Each lane's questions. Every approved lane works: with too few questions, lanes share one from two angles."""
    hands = steps.deal(asked, lanes)
    for lane, hand in zip(range(lanes), cycle(hands)):
        turn, sharing = lane // len(hands), len(range(lane % len(hands), lanes, len(hands)))
        yield tuple(hand), "; ".join(ANGLES[turn % len(ANGLES) :: sharing]) if sharing > 1 else ""


def _pointers(state: State, hints: list[Json]) -> Json:
    return _given(
        scope=state.frame.scope,
        start_at=list(dict.fromkeys(name for row in hints for name in row.get("start_at", ()))),
        queries_to_try=[query for row in hints for query in row.get("queries", ())],
        command_outputs=_outputs(state),
        connected_resources=state.frame.options.get("resource"),
    )


def _outputs(state: State) -> dict[str, str]:
    return {ref: source.title for ref, source in state.sources.items() if source.kind == "command"}


def _on_web(state: State, given: Json) -> Json:
    """What makes a task read the pages in scope, and nothing else."""
    pages = state.frame.options["url"]
    return {
        "access": "web",
        "budget": WEB_CALLS + len(pages),
        "sources": tuple(map(urls.canonical, pages)),
        "input": given | {"start_at": pages},
        "permit": Permit(search=False, sites=tuple(pages)),
        "settings": {"bare_challenges": True},
    }


def compiling(state: State) -> list[Task]:
    task = steps.review_task(state, "compile", "compile", "Compile the ledger", {})
    return [task] if task.claims else []


def reviewing(state: State) -> list[Task]:
    """The reviews are blind to each other, so they run together."""
    return _reviews(state, [mode for mode in REVIEWS if mode != RESOLUTION])


def _reviews(state: State, modes: list[str]) -> list[Task]:
    packet = assemble(state).packet
    made = {mode: briefs.build(mode, packet, brief_time(state)) for mode in modes if lanes_of(state.frame, mode)}
    return [task for mode, brief in made.items() if (task := review_task(state, mode, brief)).claims]


def review_task(state: State, mode: str, brief: Json) -> Task:
    """A reviewer is shown its blind brief and nothing else, with each source under the name that `read` takes.

    `verify` holds a stored run's tasks to this `input`, so its shape is part of the journal's format.
    """
    name, title = REVIEWS[mode].name, contract.ASSIGNMENTS[mode].capitalize()
    rows = briefs.rows(brief)
    claims = tuple(row["id"] for row in rows)
    if brief["mode"] == "verify":
        refs = {sources.source_id(ref): ref for ref in state.sources}
        shown = [row | {"evidence": [_excerpt(item, refs) for item in row["evidence"]]} for row in rows]
        cited = tuple(refs[source["id"]] for source in brief["sources"])
        return Task(name, mode, title, claims=claims, sources=cited, input={"claims": shown})
    given = {"scope": brief["scope"], "questions": brief["questions"], "claims": rows}
    if all(lane.endswith("-web") for lane in lanes_of(state.frame, "gather")):
        return Task(name, mode, title, claims=claims, **_on_web(state, given))
    return Task(name, mode, title, "local", claims=claims, input=given, settings={"bare_challenges": True})


def _excerpt(item: Json, refs: dict[str, str]) -> Json:
    return _given(source=refs[item["sourceId"]], line=item["locator"].get("lineStart"), quote=item["displayExcerpt"])


def condition(state: State) -> Json:
    """Only a completed review triggers the wave. A failed one is never made up for."""
    packet = assemble(state).packet
    if "adversarial" not in packet.reviews():
        return {"disposition": "unresolved", "reason": "The adversarial pass has no complete result."}
    if disputed := [claim["id"] for claim in briefs.claims_for(RESOLUTION, packet)]:
        return {"disposition": "triggered", "reason": f"Challenged: {', '.join(disputed)}."}
    return {"disposition": "not-triggered", "reason": "No claim was challenged."}


def resolving(state: State) -> list[Task]:
    return _reviews(state, [RESOLUTION]) if state.checks[CONDITION_STEP]["disposition"] == "triggered" else []


def pins(state: State) -> list[list[str]]:
    """Each cited source that the engine read, with the capture that its excerpts were found in."""
    read = {(item.source, item.digest or state.sources[item.source].digest) for item in sources.cited(state)}
    return [list(pair) for pair in sorted(read) if pair[1]]
