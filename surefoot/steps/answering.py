"""Draft first, then prove: the steps by which a question gets its answer, and the tasks of each."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from surefoot.engine.schemas import many, text
from surefoot.engine.workflow import Role, Size, Step, Work, ledger_of
from surefoot.library import follow
from surefoot.model import Envelope, Frame, Json, PlannedStep, Question, Task, Terms
from surefoot.state import State
from surefoot.steps import firewall, plan, tasks
from surefoot.steps.author import author
from surefoot.steps.critic import CRITIC, with_critics_passages
from surefoot.steps.draft import Draft, authors, current
from surefoot.steps.effort import AT_ONCE, UNITS_A_REVIEWER, Effort, estimate
from surefoot.steps.planner import PLANNER
from surefoot.steps.proof import PROOFREADER, proof_tasks

TEMPLATES = "deep-research/roles"
CALLS_A_QUESTION = 12  # for one that came out of the files
EXPERIMENTER = Role(
    f"{TEMPLATES}/experimenter.md",
    lambda task: {"ran": many(text(), "the sources that you captured")},
    {"ran": ["command:1"]},
)
REVISER = replace(author(f"{TEMPLATES}/reviser.md"), shown=with_critics_passages)


def answering_roles(craft: str) -> dict[str, Role]:
    """`craft` says how the workflow's author finds things out."""
    return {
        "planner": PLANNER,
        "author": author(craft),
        "finder": replace(author(), template=f"{TEMPLATES}/one-fact.md"),
        "surveyor": firewall.SURVEYOR,
        "editor": author(f"{TEMPLATES}/editor.md"),
        "proofreader": PROOFREADER,
        "critic": CRITIC,
        "experimenter": EXPERIMENTER,
        "reviser": REVISER,
    }


def experiment(proposed: Callable[[State], Sequence[Json]], name: str = "experiment") -> Work:
    """For a run with a lead, since only a lead can ask the user to let a command run."""

    def ask(state: State) -> list[Task]:
        rows = [] if state.frame.worker else list(proposed(state))
        task = Task(name, "experimenter", "Run experiments", input={"proposed": rows}, required=False, by_lead=True)
        return [task] if rows else []

    what, when = "the lead runs a small experiment", "one would settle an open point, and you allow the command"
    return Work(name, ask, what=what, size=Size(0), when=when)


def outputs(state: State) -> dict[str, str]:
    """What the user let the lead run, by source."""
    return {ref: source.title for ref, source in state.sources.items() if source.kind == "command"}


@dataclass(frozen=True)
class Answering:
    frame: Frame
    effort: Effort
    web: bool
    more: Json | None = None  # for the brief of whoever writes the whole answer

    @property
    def is_mixed(self) -> bool:
        return self.web and bool(self.frame.scope)

    @property
    def is_fact(self) -> bool:
        return bool(self.frame.options.get("fact"))

    def envelope(self, steps: tuple[PlannedStep, ...], *notes: str, more_workers: int = 0) -> Envelope:
        frame, parts = self.frame, len(plan.parts(self.frame))
        minutes, tokens = estimate(frame, self.effort, parts, more_workers=more_workers + self.is_mixed)
        asked = [f"Parts: {'; '.join(plan.parts(frame))}"] if parts else []
        asked += [f"Form: {frame.options['form']}"] if "form" in frame.options else []
        inline = [tasks.INLINE_NOTE] if frame.inline and not self.is_fact else []
        # With no approval, it may read only what any run in this project would.
        unasked = self.is_fact and frame.inline and not frame.options.keys() & {"scope", "context", "output", "prior"}
        unasked = unasked and sum(step.workers for step in steps) == 1
        at_once = 1 if frame.inline else min(max(frame.options.get("agents", AT_ONCE), 1), AT_ONCE)
        return Envelope(
            steps, at_once, minutes=minutes, tokens=tokens, notes=(*asked, *notes, *inline), unasked=unasked
        )

    def drafting(self) -> Iterator[Step]:
        lanes, calls = self.effort.lanes, self.effort.calls if self.web else 0
        if "follow" in self.frame.options:
            yield follow.CARRY
        if plan.needs_planner(self.frame):
            yield Work("plan", self._plan, what="split the question, only as far as it needs")
        if self.is_mixed:
            yield Work("survey", self._survey, what="read the files, and ask generic questions")
        what = "search, read and write" if self.web else "search and read the files, changing none, and write"
        yield Work("draft", self._draft, what=what, size=Size(lanes, calls))
        if lanes > 1 or self.is_mixed:
            when = "" if self.is_mixed else "there are several lanes"
            yield Work("join", self._join, closing=True, what="join the lanes into one answer", when=when)

    def writing(self) -> Step:
        """In place of `drafting`, where other steps have gathered claims."""
        size = Size(1, 0 if self.is_mixed else self.effort.reviser_calls)
        return Work("draft", self._write, closing=True, what="write from the claims and their pages", size=size)

    def proving(self, between: Iterable[Step] = ()) -> Iterator[Step]:
        if self.is_fact and self.frame.inline:
            yield from between
            return
        has_critic, on_web = self._has_critic, self.web and not self.is_mixed
        what = f"read every sentence blind, one worker to {UNITS_A_REVIEWER}"
        what += "; a critic looks for what is missing" if has_critic else ""
        size = Size(2 + has_critic, self.effort.critic_calls if has_critic and on_web else 0)
        yield Work("proof", self._proof, what=what, size=size)
        yield from between
        if not self.frame.worker:
            yield experiment(lambda state: [r for p in state.tasks.values() for r in _proposed(p.data)], "try")
        size = Size(1, self.effort.reviser_calls if on_web else 0)
        yield Work("revise", self._revise, what="repair and fill", size=size, when="they find something")
        if self.frame.context and on_web:
            yield Work("tailor", self._tailor, what="fit the answer to what you know, with no web")
        yield Work("reproof", self._reproof, what="read what changed", when="anything did")

    @property
    def _has_critic(self) -> bool:
        """Where code and web meet, the worker that joins them is the second reader of both."""
        return self.effort.has_critic and not self.is_mixed

    def _plan(self, state: State) -> list[Task]:
        scope = {} if self.web else {"answered_from_local_files": self.frame.scope}
        return [tasks.plan_task(state, 2 * self.effort.lanes + 4, most_lanes=self.effort.lanes, **scope)]

    def _task(self, state: State, name: str, role: str, title: str, calls: int = 0, **given: object) -> Task:
        """A task that has the whole question: on the web if it has `calls`, and else with the files, if any."""
        frame, found = self.frame, plan.plan_of(state, self.effort.lanes)
        is_private = not calls
        pages = [ref for ref, s in state.sources.items() if s.digest and (is_private or tasks.is_public(ref))]
        is_split = [question.text for question in found.questions] != [frame.question]
        known: Json = {"question": frame.question if is_split else "", "form": found.form}
        known |= {key: frame.config.get(key) for key in ("audience", "doc_standards")} | (self.more or {})
        known |= {"scope": frame.scope, "experiments": outputs(state)} if is_private else {}
        known |= tasks.earlier_findings(state, public=not is_private)
        return Task(
            name,
            role,
            title,
            "web" if calls else "local" if frame.scope else "none",
            calls,
            found.questions,
            sources=tuple(pages),
            input={key: value for key, value in (known | given).items() if value},
            settings=Terms(may_experiment=not (frame.worker or self.is_fact), one_fact=self.is_fact),
            sees_context=is_private and bool(frame.context),
        )

    def _survey(self, state: State) -> list[Task]:
        task = self._task(state, "survey", "surveyor", "Read the files")
        return [replace(task, settings=Terms(part=True))]

    def _draft(self, state: State) -> list[Task]:
        if self.is_mixed:
            return self._ask_the_web(state)
        calls, shares = self.effort.calls if self.web else 0, plan.plan_of(state, self.effort.lanes).shares()
        whole = self._task(state, "draft", "finder" if self.is_fact else "author", self.frame.question, calls)
        whole = _with_claims(state, whole)
        if authors(state) or len(shares) == 1:
            return [] if authors(state) else [whole]
        given = whole.input | {"write_only": "the sections on your questions; another worker adds title and answer"}
        part = replace(whole, input=given, settings=replace(whole.settings, part=True))
        return [
            replace(part, id=f"draft-{n}", title=share[0].text, questions=share) for n, share in enumerate(shares, 1)
        ]

    def _ask_the_web(self, state: State) -> list[Task]:
        """These lanes see the questions that passed the firewall, and nothing else of the run."""
        asked = state.rows("survey", "ask_the_web")
        if self.frame.worker == "extractive":
            asked = [question.text for question in plan.plan_of(state, 1).questions]
        questions = tuple(Question(f"W{number}", text) for number, text in enumerate(asked, 1))
        shares = plan.Plan(questions, self.effort.lanes, "").shares()
        given = {
            "write_only": "one short sentence on each question, with no title, answer or code: another worker has those"
        }
        return [
            Task(
                f"draft-{number}",
                "author",
                share[0].text,
                "web",
                min(CALLS_A_QUESTION * (len(share) + 1), self.effort.calls),
                share,
                input=given,
                settings=Terms(part=True),
            )
            for number, share in enumerate(shares, 1)
        ]

    def _join(self, state: State) -> list[Task]:
        if not any(state.tasks[name].task.settings.part for name in authors(state)):
            return []
        task = self._task(state, "join", "editor", "Join the lanes")
        return [self._revising(state, _with_claims(state, task), sees_passages=self.is_mixed)]

    def _write(self, state: State) -> list[Task]:
        is_private = self.is_mixed or bool(outputs(state))
        task = self._task(state, "draft", "author", self.frame.question, 0 if is_private else self.effort.reviser_calls)
        return [_with_claims(state, task)] if ledger_of(state).usable() and not authors(state) else []

    def _revising(self, state: State, task: Task, **settings: Any) -> Task:
        claims = dict.fromkeys(claim for name in authors(state) for claim in state.tasks[name].task.claims)
        return replace(
            task,
            revises=tuple(authors(state)),
            claims=tuple(claims | dict.fromkeys(task.claims)),
            settings=replace(task.settings, **settings),
        )

    def _calls(self, state: State, calls: int) -> int:
        """None for a worker that is shown anything private."""
        cited = {item.source for item in state.evidence}
        is_private = self.is_mixed or outputs(state) or not all(tasks.is_public(ref) for ref in cited)
        has_context = any(state.tasks[name].task.sees_context for name in authors(state))
        return calls if self.web and not is_private and not has_context else 0

    def _proof(self, state: State) -> list[Task]:
        draft = Draft(state, ledger_of(state))
        if not (self._has_critic and draft.units):
            return proof_tasks(draft)
        task = self._task(
            state, "critic", "critic", "Find what is missing", self._calls(state, self.effort.critic_calls)
        )
        read = [ref for name in authors(state) for ref in state.tasks[name].read if ref in task.sources]
        claims = tuple(unit.id for unit in draft.units if draft.ledger.find(unit.id))
        given = task.input | {"the_author_opened": list(dict.fromkeys(read))}
        return [
            *proof_tasks(draft),
            replace(task, revises=tuple(authors(state)), claims=claims, input=given, settings=Terms()),
        ]

    def _revise(self, state: State) -> list[Task]:
        draft = Draft(state, ledger_of(state))
        work = {"to_repair": to_repair(draft), "a_critic_misses": state.rows("proof", "missing")}
        work["a_critic_would_edit"] = state.rows("proof", "edits")
        work["disputed"] = [
            {"unit": unit.id, "against": [item.id or item.quote for item in finding.counter]}
            for unit in draft.units
            for finding in draft.findings(unit)
            if finding.status == "contested" and finding.id == unit.id
        ]
        has_tried = any(progress.result for progress in state.in_step("try")) and outputs(state)
        if not (draft.units and (any(work.values()) or has_tried)):
            return []
        task = self._task(state, "revise", "reviser", "Revise", self._calls(state, self.effort.reviser_calls), **work)
        return [self._revising(state, task, may_experiment=False)]

    def _tailor(self, state: State) -> list[Task]:
        if not authors(state) or any(state.tasks[name].task.sees_context for name in authors(state)):
            return []
        return [self._revising(state, self._task(state, "tailor", "editor", "Fit the answer"), may_experiment=False)]

    def _reproof(self, state: State) -> list[Task]:
        is_changed = any(state.tasks[name].task.step in ("revise", "tailor") for name in authors(state))
        return proof_tasks(Draft(state, ledger_of(state)), "reproof") if is_changed else []


def to_repair(draft: Draft) -> list[Json]:
    return [{"unit": unit.id, "why": why} for unit in draft.units if (why := draft.objection(unit))]


def _proposed(data: Json) -> list[Json]:
    return list(data.get("experiments", ())) if "units" in data else []


def _with_claims(state: State, task: Task) -> Task:
    """With what the run holds already, as far as the task may see it."""
    units = {unit.id for unit in current(state)}
    found = [f for f in ledger_of(state).usable() if f.id not in units]
    found = [f for f in found if task.access != "web" or tasks.is_from_web(f)]
    rows = [tasks.claim_row(finding, quotes=True) for finding in tasks.fair_share(found, tasks.MOST_IN_BRIEF)]
    return replace(task, claims=tuple(row["id"] for row in rows), input=task.input | {"claims": rows}) if rows else task
