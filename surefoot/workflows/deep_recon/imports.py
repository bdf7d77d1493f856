"""Process: the cited sentences of a finished report become claims. A model sorts them and finds what code could not."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from surefoot.engine.workflow import Check, Step
from surefoot.evidence.states import Finding
from surefoot.model import Claim, Evidence, Json, Question, Result, Task, from_json, to_json
from surefoot.prose.terms import terms
from surefoot.state import State
from surefoot.steps import tasks as steps
from surefoot.workflows.deep_recon import checking, filing, phase, rounds, standing
from surefoot.workflows.deep_recon.settings import OTHER, settings

CLAIMS_A_LOCATOR = 10


def import_steps(state: State) -> Iterator[Step]:
    yield Check(phase.named(state, "imports"), lambda state: state.frame.facts["imports"], filing.file_and_check)
    yield checking.work(state, "sort", _sort)
    yield Check(phase.named(state, "file"), _filing, filing.record_results, closing=True)
    yield checking.check_papers(state, "import")
    yield checking.work(state, "locate", _locate)
    yield checking.work(state, "reconcile", lambda state: checking.reconcile(state, "import"))
    yield checking.verify_step(state, "import")


def _reports(state: State) -> list[Json]:
    return list(phase.outcome(state, "imports") or ())


def _sort(state: State) -> list[Task]:
    return [
        Task(
            "sort",
            "sorter",
            f"Sort the claims of {report['file']}",
            questions=tuple(rounds.dimensions(state)),
            input={
                "topic": state.frame.question,
                "decision": state.frame.options.get("decision", ""),
                "claim_classes": standing.claim_classes(state),
                "sentences": [{key: row[key] for key in ("id", "under", "text")} for row in report["sentences"]],
            },
            settings={"report": report["file"]},
        )
        for report in _reports(state)
        if report["sentences"]
    ]


def _filing(state: State) -> list[Json]:
    """For each import, the task that the engine did itself and its result."""
    dimensions, filed = rounds.dimensions(state), []
    for report in _reports(state):
        sorters = [p for p in phase.current_results(state, "sorter") if p.task.settings["report"] == report["file"]]
        rows = {row["id"]: row for progress in sorters for row in progress.data["sorted"]}
        claims = []
        for number, sentence in enumerate(report["sentences"], 1):
            row = rows.get(sentence["id"], {}) if sorters else {"dimension": _by_words(sentence, dimensions)}
            claims.append(_claim(report["task"], number, sentence, row))
        questions = (*dimensions, *[OTHER] * any(claim.question == OTHER.id for claim in claims))
        task = Task(report["task"], "importer", report["provenance"], questions=questions)
        task = replace(task, step=phase.named(state, "import"))
        filed.append(to_json({"task": task, "result": Result(claims=tuple(claims))}))
    return filed


def _by_words(sentence: Json, dimensions: Sequence[Question]) -> str:
    """With no model, the dimension that shares the most words with the sentence. Its heading's count double."""

    words = [*set(terms(sentence["text"])), *terms(sentence["under"]) * 2]
    asked = {each.id: set(terms(each.text)) for each in dimensions}
    shared = {name: sum(word in asked[name] for word in words) for name in asked}
    best = max(shared, key=lambda name: shared[name], default=OTHER.id)
    return best if shared.get(best, 0) >= 2 else OTHER.id


def _claim(task: str, number: int, sentence: Json, row: Json) -> Claim:
    return Claim(
        f"{task}.{number}",
        sentence["id"],
        task,
        sentence["text"],
        question=row.get("dimension", OTHER.id),
        load_bearing=row.get("load_bearing", False),
        claim_class=row.get("claim_class", "unknown"),
        evidence=tuple(from_json(Evidence, item) for item in sentence["evidence"]),
        fault=sentence["fault"],
    )


def _readable(state: State, finding: Finding) -> list[str]:
    return [item.source for item in finding.support if state.sources[item.source].digest]


def _locate(state: State) -> list[Task]:
    """A report mostly paraphrases, so its key claims need a reader to find their passages."""
    owed = checking.owed(state, standing.grade(state))
    missing = [f for f in owed if _readable(state, f) and not any(item.grade == "matched" for item in f.support)]
    workers = checking.most_checkers(settings(state.frame))
    chosen = steps.fair_share(missing, workers * CLAIMS_A_LOCATOR)
    return [_locator(state, chosen[at : at + CLAIMS_A_LOCATOR]) for at in range(0, len(chosen), CLAIMS_A_LOCATOR)]


def _locator(state: State, findings: Sequence[Finding]) -> Task:
    rows = [{"id": f.id, "statement": f.claim.statement, "sources": _readable(state, f)} for f in findings]
    sources = tuple(dict.fromkeys(ref for finding in findings for ref in _readable(state, finding)))
    claims = tuple(finding.id for finding in findings)
    return Task("locate", "locator", "Find the passages", claims=claims, sources=sources, input={"claims": rows})
