"""Correcting a decision in its own folder: what a new weight, candidate, gate or fact takes, and no more."""

from dataclasses import replace
from time import time

from surefoot.documents.document import Document
from surefoot.engine import captures
from surefoot.engine.journal import Run
from surefoot.errors import InputError, did_you_mean
from surefoot.model import Claim, Evidence, Frame, Json, Result, Source, Task, to_json
from surefoot.state import State, timestamp
from surefoot.workflows.deep_recon import phase, selection, standing
from surefoot.workflows.deep_recon.selection import MOST_FINALISTS, Selection
from surefoot.workflows.deep_recon.settings import GATES, Amendment, Errand, Stated, name_of, preference, settings

CORRECTIONS = ("prefer", "candidate", "gate", "settle", "own_fact", "decision", "scope")
RESULTS = {"pass": "meets", "fail": "does not meet"}


def added_to(earlier: Frame, frame: Frame) -> Json:
    """An amendment's lists, which add to the earlier ones. A weight replaces that of its name."""
    chosen, given = settings(earlier), frame.options
    if given.get("shape") == "select" and not chosen.selects:
        raise InputError(f"{earlier.question!r} is no selection. To choose, start a new run with --candidate.")
    # The first spelling of a candidate or gate is the one that its judgments are filed under.
    found = {
        name: [*have, *(text for text in given[name] if text.casefold() not in map(str.casefold, have))]
        for name, have in (("candidate", chosen.candidates), ("gate", chosen.gates), ("scope", earlier.scope))
        if name in given
    }
    if "prefer" in given:
        new = dict(preference(earlier, text) for text in given["prefer"])
        # The matrix shows fractions as hundredths, and the user may go on in either.
        as_written = "prefer" in earlier.options and not all(weight.is_integer() for weight in new.values())
        old = dict(preference(earlier, text) for text in earlier.options["prefer"]) if as_written else chosen.criteria
        questions = {each.id: each for each in (*new, *old)}
        weights = {each.id: weight for each, weight in (*old.items(), *new.items())}
        found["prefer"] = [f"{questions[code].text}={weight:g}" for code, weight in weights.items()]
    return found


def prepare(frame: Frame, state: State | None) -> Frame:
    """The frame with all that the user has stated so far, and for an amendment, with the work that it needs."""
    earlier = phase.last_published(state) if state else None
    if state and earlier:
        frame = _with_known_spellings(frame, selection.screen(state, standing.grade(state)).field)
    field = selection.screen(replace(state, frame=frame), standing.grade(state)).field if state else ()
    settled = [_settled(text, field or settings(frame).candidates, frame) for text in frame.options.get("settle", ())]
    stated = [*(settings(earlier).stated if earlier else ()), *map(Stated, frame.options.get("own_fact", ()))]
    stated += [row for row in settled if row.result]
    if stated:
        latest = {(row.candidate, row.gate) if row.gate else row.text: row for row in stated}
        frame = replace(frame, facts=frame.facts | {"stated": to_json(list(latest.values()))})
    if not (state and earlier and frame.options["intent"] == "amend"):
        return frame
    work = _work(replace(state, frame=earlier), replace(state, frame=frame), [row for row in settled if not row.result])
    return replace(frame, facts=frame.facts | {"amendment": to_json(work)})


def _with_known_spellings(frame: Frame, field: tuple[str, ...]) -> Frame:
    known = {name.casefold(): name for name in field}
    named = [known.get(name.casefold(), name) for name in frame.options.get("candidate", ())]
    return replace(frame, options=frame.options | {"candidate": named}) if named else frame


def _settled(text: str, field: tuple[str, ...], frame: Frame) -> Stated:
    """From `CANDIDATE[: GATE][=pass|fail]`. A gate goes by its number or by words that no other has."""
    gates = settings(frame).gates
    subject, _, result = (part.strip().casefold() for part in text.rpartition("="))
    if result not in RESULTS and subject in map(str.casefold, field):
        raise InputError(f"--settle {text!r} must end in =pass or =fail, or in neither to have the gate researched.")
    subject, result = (subject, result) if result in RESULTS else (text.casefold(), "")
    names = [name for name in field if f"{subject}:".startswith(f"{name.casefold()}:")]
    if not names:
        hint = did_you_mean(text.partition(":")[0].partition("=")[0], field)
        form = f"Write it as 'NAME=pass', 'NAME=fail' or 'NAME', with one of: {', '.join(field) or 'none yet'}."
        raise InputError(f"--settle {text!r} names no candidate.{hint} {form}")
    name = max(names, key=len)
    words = subject.removeprefix(name.casefold()).strip(": ")
    exact = [gate for number, gate in enumerate(gates, 1) if words in (f"g{number}", gate.casefold())]
    if len(meant := exact or [gate for gate in gates if words in gate.casefold()]) != 1:
        listed = "; ".join(f"G{number} {gate}" for number, gate in enumerate(gates, 1)) or "none (--gate)"
        raise InputError(f"--settle {text!r} names no single gate. Write '{name}: G1=pass'. The gates: {listed}.")
    return Stated(f"{name} {RESULTS[result]} the requirement: {meant[0]}" if result else "", name, meant[0], result)


def _work(before: State, after: State, to_research: list[Stated]) -> Amendment:
    was, now = settings(before.frame), settings(after.frame)
    reads_code, told = before.frame.scope != after.frame.scope, set(now.stated) - set(was.stated)
    is_reframed = reads_code or was.decision != now.decision or any(not row.gate for row in told)
    if not now.selects:
        return Amendment((Errand("", [], []),) if reads_code else (), reads_code, writes=is_reframed)
    old, new = (selection.select(state, standing.grade(state)) for state in (before, after))
    if crowded_out := [name for name in now.candidates if name in new.screen.cuts and name not in was.candidates]:
        limit = f"A selection compares at most {MOST_FINALISTS} candidates, so {crowded_out[0]} has no place."
        raise InputError(f"{limit} Rule one out with --settle 'NAME=fail', or start a new run.")
    errands = tuple(each for each in _errands(before, after, old, new, to_research) if each.dimensions or reads_code)
    has_new_criterion = selection.criteria(after).keys() != selection.criteria(before).keys()
    scores = is_reframed or bool(errands) or has_new_criterion
    return Amendment(errands, reads_code, scores, scores or bool(told) or old.standings != new.standings)


def _errands(before: State, after: State, old: Selection, new: Selection, to_research: list[Stated]) -> list[Errand]:
    """For each candidate that is still in, what no researcher has been asked about it."""
    was, now, errands = settings(before.frame), settings(after.frame), []
    asked = {question.id for question in (*before.questions, GATES)}
    for each in (each for each in new.matrix.candidates if each not in new.outcome.cut):
        is_known = each.name in old.screen.finalists or bool(each.scores)
        gates = [gate for gate in each.gates_with("unknown") if not is_known or gate not in was.gates]
        gates += [row.gate for row in to_research if row.candidate == each.name and row.gate not in gates]
        wanted = [q.id for q in now.dimensions if q != GATES and not (is_known and q.id in asked)]
        errands.append(Errand(each.name, [GATES.id, *wanted] if gates else wanted, gates))
    named = {errand.candidate for errand in errands}
    return errands + [
        Errand(row.candidate, [GATES.id], [row.gate]) for row in to_research if row.candidate not in named
    ]


def changes(state: State) -> list[str]:
    """What this amendment changed, for its delta."""
    was, now = settings(phase.last_published(state) or state.frame), settings(state.frame)
    weights = {question.id: weight for question, weight in was.criteria.items()}
    told = [
        f"the weight of {name_of(question)} went from {weights.get(question.id, 0)} to {weight}"
        for question, weight in now.criteria.items()
        if weight != weights.get(question.id)
    ]
    told += [f"added “{each}”" for each in (*now.candidates, *now.gates) if each not in (*was.candidates, *was.gates)]
    return told + [f"you stated “{said.text}”" for said in now.stated if said not in was.stated]


def unfiled(state: State) -> list[str]:
    filed = {claim.statement for claim in state.claims if standing.is_users(claim)}
    return [row.text for row in settings(state.frame).stated if row.text not in filed]


def file_stated(run: Run, texts: list[str]) -> list[str]:
    """Each becomes a claim that rests on the user's word. The capture lets the firewall know their text."""
    filed = {progress.task.id for progress in phase.results(run.state, standing.USER)}
    name, whole = phase.free_id(standing.USER, filed), "\n".join(texts)
    source = Source(f"stated:{name}", "stated", timestamp(time()), title="Stated by the user")
    source = captures.record(run, source, Document(whole, (0, len(whole))))
    quotes = [Evidence(source.ref, text, "relayed", source_type=standing.USER, note=source.title) for text in texts]
    claims = [Claim(f"{name}.{n}", str(n), name, item.quote, evidence=(item,)) for n, item in enumerate(quotes, 1)]
    task = Task(name, standing.USER, source.title, step=phase.named(run.state, name))
    return phase.record_results(run, [to_json({"task": task, "result": Result(claims=tuple(claims))})])
