"""The records of a run. They outlive the process, so each one is plain JSON in the journal."""

from collections.abc import Mapping
from dataclasses import Field, dataclass, field, fields, is_dataclass
from functools import cache
from typing import Any, Literal, TypeVar, cast, get_args, get_origin

Json = dict[str, Any]
Grade = Literal["matched", "relayed", "mismatch"]
Status = Literal["verified", "supported", "provisional", "unresolved", "contested", "unsupported"]
Access = Literal["web", "local", "none"]
FailureKind = Literal[
    "timeout",  # silent for two intervals, or past its deadline
    "rate-limit",
    "no-login",
    "provider",  # the model's service failed
    "dispatch",  # the harness would not launch the worker
    "no-output",
    "invalid",
    "source",  # the worker could reach no source
    "declined",
    "interrupted",  # the driver died or was stopped
    "cut-short",  # the run was told to finish
]


@dataclass(frozen=True)
class Source:
    """A page, file or command output that the engine captured, or tried to."""

    ref: str  # a canonical URL, a path from the project's root, or `kind:name`
    kind: str  # url, file, command, import or resource
    at: str
    digest: str = ""  # of the captured text; empty when the source could not be read
    title: str = ""
    publisher: str = ""
    published: str | None = None
    problem: str = ""  # the kind of `UnreadableError`
    note: str = ""
    final_url: str = ""
    snapshot: str = ""  # the archive's copy, read because the page itself is gone
    copies: tuple[str, ...] = ()  # earlier sources with the same article
    details: Json = field(default_factory=dict)

    @property
    def can_be_relayed(self) -> bool:
        """Whether a worker may have seen what the engine could not. Nobody has seen a page that does not exist."""
        return self.kind != "file" and self.problem not in ("not-found", "out-of-scope")


@dataclass(frozen=True)
class Evidence:
    """A quote located in a source. Once matched, `quote` is the source's own text, secrets aside."""

    source: str
    quote: str
    grade: Grade
    relation: str = "supports"  # or contradicts, or qualifies
    source_type: str = "unknown"  # official, community or code
    digest: str = ""  # the capture that it was found in
    lines: tuple[int, ...] = ()  # first and last
    page: int = 0
    before: str = ""
    after: str = ""
    redactions: tuple[str, ...] = ()
    note: str = ""
    id: str = ""  # by which a draft cites it


@dataclass(frozen=True)
class Claim:
    id: str
    key: str  # the worker's own name for it, by which a repair replaces it
    task: str
    statement: str
    kind: str = "quoted"  # or inferred, or absence
    question: str = ""
    load_bearing: bool = False
    claim_class: str = ""  # one of the research pack's
    evidence: tuple[Evidence, ...] = ()
    premises: tuple[str, ...] = ()
    searched: tuple[str, ...] = ()
    fault: str = ""  # why the engine's checks refused it
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True)
class Review:
    """One worker's judgment of one claim. `evidence.states` says what each verdict does."""

    claim: str
    task: str
    role: str
    verdict: str
    note: str = ""
    evidence: tuple[Evidence, ...] = ()
    other: str = ""  # the claim that it repeats, conflicts with or is replaced by
    confirmed_by: tuple[str, ...] = ()  # sources that each bear out the whole claim
    primary: bool = False
    counter: str = "none"  # what becomes of the counter-evidence: stands, dismissed or prevails
    major: bool = False
    blind: bool = False
    claim_class: str = ""  # for a claim that came without one


@dataclass(frozen=True)
class Question:
    id: str
    text: str


@dataclass(frozen=True)
class Permit:
    """How a task's access is narrowed or widened."""

    search: bool = True
    read: bool = True
    sites: tuple[str, ...] = ()  # the only pages that it may read, with those below them
    resources: bool = False  # it may cite what only its connector can open
    max_sources: int = 0  # 0 is no cap of its own


@dataclass(frozen=True)
class Terms:
    """What a role's code and the driver need to know of a task. No brief shows it."""

    part: bool = False  # its draft is a part, which another task joins to the rest
    one_fact: bool = False
    may_experiment: bool = False  # it may propose a command for the lead to run
    sees_passages: bool = False  # behind every unit of the draft that it starts from
    request: tuple[str, ...] = ()  # the user's words beside the question, from which a draft may take figures
    draft: tuple[str, ...] = ()  # the units as they stood when a proof was planned
    bare_challenges: bool = False  # it may doubt a claim without a quote
    other_harness: bool = False  # it goes to a second harness, if there is one
    of: str = ""  # the check whose outcome holds its material
    share: int = 0  # which part of that
    report: str = ""  # the imported file that it reads
    reopened: tuple[list[str], ...] = ()  # each candidate and gate that it may judge anew


@dataclass(frozen=True)
class Task:
    """One worker's job in one role."""

    id: str
    role: str
    title: str
    access: Access = "none"
    budget: int = 0  # new searches and fetches
    questions: tuple[Question, ...] = ()
    claims: tuple[str, ...] = ()  # those that it may review
    sources: tuple[str, ...] = ()  # captured sources that it may read whatever its access
    input: Json = field(default_factory=dict)  # shown in the brief, as data
    settings: Terms = Terms()
    required: bool = True
    by_lead: bool = False
    sees_context: bool = False
    step: str = ""
    permit: Permit = Permit()
    revises: tuple[str, ...] = ()  # the tasks whose drafts it starts from, and replaces


@dataclass(frozen=True)
class Result:
    """What the engine kept of a worker's submissions."""

    data: Json = field(default_factory=dict)
    claims: tuple[Claim, ...] = ()
    reviews: tuple[Review, ...] = ()
    faults: tuple[str, ...] = ()
    withdraws: tuple[str, ...] = ()  # earlier claims that were units of a draft, and are no longer
    restores: tuple[str, ...] = ()  # withdrawn ones that stand again, as their rewording failed


@dataclass(frozen=True)
class Failure:
    kind: FailureKind
    reason: str

    @property
    def blame(self) -> str:
        """Whose failure it is. A worker that was never launched, or was stopped, has not failed."""
        own = dict.fromkeys(("timeout", "no-output", "declined"), "worker")
        return (own | {"invalid": "contract validation", "source": "source availability"}).get(
            self.kind, "provider/dispatch"
        )


@dataclass(frozen=True)
class Usage:
    """What one attempt cost, by its worker's own account; None where it gave none."""

    task: str
    attempt: int
    worker: str
    tokens: int | None = None
    cost: float | None = None
    turns: int | None = None


@dataclass(frozen=True)
class PlannedStep:
    name: str
    what: str
    workers: int = 0
    calls: int = 0  # each
    condition: str = ""


@dataclass(frozen=True)
class Envelope:
    """What the user approves. A cap of 0 is no cap."""

    steps: tuple[PlannedStep, ...] = ()
    concurrency: int = 1
    max_sources: int = 0
    per_site: int = 0  # at triage. Whoever fills a gap later may need any page of the authority's site
    exempt_sites: tuple[str, ...] = ()
    minutes: tuple[int, ...] = ()  # an estimate: least and most
    tokens: int = 0  # an estimate
    notes: tuple[str, ...] = ()
    details: Json = field(default_factory=dict)
    unasked: bool = False  # so small that it needs no approval


@dataclass(frozen=True)
class Frame:
    """The request and everything resolved for it, so that later changes to the project never alter the run."""

    workflow: str
    question: str
    date: str
    root: str  # the project, relative to the run folder when that lies inside it
    options: Json = field(default_factory=dict)  # the flags that were given
    scope: tuple[str, ...] = ()
    config: Json = field(default_factory=dict)
    pinned: tuple[str, ...] = ()  # the keys of `config` that an override set
    pack: Json = field(default_factory=dict)
    context: Json = field(default_factory=dict)  # name -> digest of what the user knows; never evidence
    worker: str = ""  # what runs the tasks; empty when a lead agent dispatches them
    search: str = ""
    facts: Json = field(default_factory=dict)  # what `prepare` found out; a file to be read is under a key `path`
    envelope: Envelope = Envelope()

    @property
    def inline(self) -> bool:
        """Whether the lead does every task itself, in which case no review is blind."""
        asked = self.options.get("inline") or self.options.get("fact") or self.options.get("budget") == "low"
        return not self.worker and bool(asked)

    @property
    def deadline(self) -> float:
        """Seconds for one attempt."""
        return float(self.options.get("deadline", 900))

    @property
    def interval(self) -> float:
        """Seconds in which a worker should show progress; two silent ones end its attempt."""
        return float(self.options.get("interval", 240))

    def target(self, task: Task) -> Json:
        """The approved `model` and `effort`, where given: those of the task's role, or else the run's."""
        approved = self.envelope.details.get("targets", {}).get(task.role) or self.options
        return {key: approved[key] for key in ("model", "effort") if approved.get(key)}


Kind = TypeVar("Kind")


def to_json(value: Any) -> Any:
    """A record as plain JSON, without the fields that are empty by default and empty here."""
    if isinstance(value, str | int | float | None):
        return value
    if isinstance(value, list | tuple):
        return [to_json(item) for item in value]
    if isinstance(value, Mapping):
        return {key: to_json(item) for key, item in value.items()}
    given = ((spec, getattr(value, spec.name)) for spec in fields(value))
    return {spec.name: to_json(item) for spec, item in given if not _is_unsaid(spec, item)}


def _is_unsaid(spec: Field[Any], item: Any) -> bool:
    return bool(item == spec.default) and (not item or isinstance(item, Permit | Terms))


def from_json(kind: type[Kind], data: Json) -> Kind:
    values = data.copy()
    for name, nested in _converted(cast(type, kind)):
        if (value := values.get(name)) is None:
            continue
        if type(value) is not list:
            values[name] = from_json(nested, value)
        else:
            values[name] = tuple([from_json(nested, item) for item in value] if nested else value)
    return kind(**values)


@cache
def _converted(kind: Any) -> list[tuple[str, Any]]:
    """The fields that JSON cannot hold as they are, each with the kind of record in it, or None for a plain tuple."""
    found = []
    for spec in fields(kind):
        is_tuple = get_origin(spec.type) is tuple
        inner = get_args(spec.type)[0] if is_tuple else spec.type
        if is_tuple or is_dataclass(inner):
            found.append((spec.name, inner if is_dataclass(inner) else None))
    return found
