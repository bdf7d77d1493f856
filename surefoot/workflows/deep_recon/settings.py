"""What the flags and the project's config come to. The request beats a pinned key, and that beats the preset."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal, get_args

from surefoot.config.rules import SUBAGENTS
from surefoot.engine import flags
from surefoot.engine.workflow import Flag
from surefoot.errors import InputError
from surefoot.model import Frame, Json, Question
from surefoot.slug import slug
from surefoot.text import one_line, shorten

Intent = Literal["run", "draft", "process", "refresh", "deepen", "amend"]

REPORT, MEMLOG, BRIEF = "research.md", ".memlog.md", "brief.md"
PRESETS = {"quick": (2, 5, 1), "standard": (3, 8, 2), "deep": (6, 12, 3)}
CEILINGS = (10, 25, 5)
KNOBS = (("agents", "subagents"), ("max_sources_per_round",) * 2, ("max_depth",) * 2)  # a flag and its key
GATES = Question("hard-gates", "Hard gates: does it meet each of them?")
COST = Question("cost-and-lock-in", "Cost and lock-in: what does it cost to run over the years, and to leave?")
FIT = Question("fit", "Fit with our code: does it offer what the project relies on?")
OTHER = Question("other", "Other findings")

FLAGS = (
    Flag("intent", "What to do. Default run.", choices=get_args(Intent)),
    Flag("decision", "The decision that the research serves.", metavar="TEXT"),
    flags.TYPE,
    Flag("dimension", "One of the pack's, or 'Name: what to ask'. Repeatable.", multiple=True, metavar="NAME"),
    Flag("shape", "Understand a subject, or choose between candidates.", choices=("explore", "select")),
    Flag("gate", "Select: what the winner must do. Repeatable.", multiple=True, metavar="TEXT"),
    Flag("prefer", "Select: a weighted preference. Repeatable.", multiple=True, metavar="NAME=WEIGHT"),
    Flag("candidate", "Select: one to consider. Repeatable.", multiple=True, metavar="NAME"),
    Flag(
        "settle",
        "Amend: settle a candidate's gate on your word, or with no result have it researched. Repeatable.",
        multiple=True,
        metavar="'CANDIDATE[: GATE][=pass|fail]'",
    ),
    Flag("own_fact", "A fact of your own: evidence, shown as yours. Repeatable.", multiple=True, metavar="TEXT"),
    Flag("topology", "How the work is split.", choices=("breadth-first", "depth-first", "straightforward")),
    flags.PRESET,
    flags.AGENTS,
    Flag("max_sources_per_round", "The most pages read for one dimension in one round.", int, metavar="N"),
    Flag("max_depth", "The most rounds for one dimension.", int, metavar="N"),
    flags.MAX_SOURCES,
    Flag("validation", "Which claims are cross-checked.", choices=("normal", "high", "max")),
    Flag("red_team", "Whether a sceptic attacks each main conclusion.", choices=("off", "offer", "on")),
    Flag(
        "stop_after", "Stop and write after this much work. Default: well past the estimate.", float, metavar="MINUTES"
    ),
    Flag("tool", "The research tool that a draft is for, or that made an import.", metavar="NAME"),
    Flag("import", "A finished report to process. Repeatable.", multiple=True, metavar="FILE"),
    Flag("run_folder", "The existing folder to work in, if its topic does not find it.", metavar="DIR"),
    flags.INLINE,
)


@dataclass(frozen=True)
class Stated:
    """What the user vouches for: a fact, or a candidate's result on a gate."""

    text: str
    candidate: str = ""
    gate: str = ""
    result: str = ""


@dataclass(frozen=True)
class Errand:
    """What an amendment has to find out about one candidate."""

    candidate: str
    dimensions: list[str]
    gates: list[str]


@dataclass(frozen=True)
class Amendment:
    """The work that a correction needs. With none of it, the engine only adds up again."""

    errands: tuple[Errand, ...] = ()
    reads_code: bool = False
    scores: bool = False
    writes: bool = False


@dataclass(frozen=True)
class Settings:
    intent: Intent
    decision: str
    preset: Literal["quick", "standard", "deep"]
    validation: Literal["normal", "high", "max"]
    red_team: Literal["off", "offer", "on"]
    topology: Literal["breadth-first", "depth-first", "straightforward"]
    workers: int
    sources: int  # for one dimension in one round
    rounds: int
    origins: dict[str, str]  # where each of the knobs above came from
    dimensions: tuple[Question, ...]  # that this request works on
    selects: bool
    criteria: dict[Question, int]  # with their weights
    gates: tuple[str, ...]
    candidates: tuple[str, ...]
    continues: bool  # the folder has a report already
    takes_over: bool  # from another tool
    imports: tuple[Json, ...]
    stated: tuple[Stated, ...]  # in this request or an earlier one
    amendment: Amendment
    reads_code: bool
    has_lead: bool

    @property
    def may_experiment(self) -> bool:
        """Only a lead can ask the user to let a command run."""
        return self.has_lead and (bool(self.amendment.errands) or (self.researches and not self.is_lean))

    @property
    def caps_pages(self) -> bool:
        """Whether the user set the number of sources."""
        return self.origins["sources"] != f"the {self.preset} preset"

    @property
    def concurrency(self) -> int:
        return 1 if self.topology == "straightforward" else max(self.workers, 1)

    @property
    def most_rounds(self) -> int:
        return 1 if self.topology == "straightforward" else self.rounds

    @property
    def researches(self) -> bool:
        return self.intent in ("run", "deepen")

    @property
    def is_lean(self) -> bool:
        """A quick selection gathers, scores, verifies, writes and proves, each once, unless asked for more."""
        return (
            self.selects and (self.preset, self.validation) == ("quick", "normal") and self.intent in ("run", "amend")
        )


def settings(frame: Frame) -> Settings:
    options, facts, selects = frame.options, frame.facts, frame.options.get("shape") == "select"
    knobs = {key: _choice(frame, key) for key in ("preset", "validation", "red_team")}
    preset, validation = knobs["preset"][0], knobs["validation"][0]
    knobs |= {name: _number(frame, position, preset) for position, name in enumerate(("workers", "sources", "rounds"))}
    if validation != "normal" and "red_team" not in options:
        knobs["red_team"] = "on", f"validation {validation}"
    usual, fit = pack_dimensions(frame)[: PRESETS[preset][0]], [FIT] if frame.scope else []
    criteria = _criteria(frame, usual + fit) if selects else {}
    dimensions = _dimensions(frame, usual, criteria)
    dimensions = _by_id([*dimensions, *fit]) if options["intent"] in ("run", "process", "amend") else dimensions
    work = facts.get("amendment", {})
    amendment = Amendment(**work | {"errands": tuple(Errand(**row) for row in work.get("errands", ()))})
    knobs["topology"] = _topology(frame, is_narrow=len(dimensions) == 1 and not selects)
    return Settings(
        intent=options["intent"],
        decision=options.get("decision", ""),
        **{name: value for name, (value, _) in knobs.items()},
        origins={name: origin for name, (_, origin) in knobs.items()},
        dimensions=dimensions,
        selects=selects,
        criteria=criteria,
        gates=_distinct(options.get("gate", ())),
        candidates=_distinct(options.get("candidate", ())),
        continues=facts.get("continues", False),
        takes_over="upstream" in facts,
        imports=tuple(facts.get("imports", ())),
        stated=tuple(Stated(**row) for row in facts.get("stated", ())),
        amendment=amendment,
        has_lead=not frame.worker,
        reads_code=amendment.reads_code or (bool(frame.scope) and options["intent"] in ("run", "deepen", "process")),
    )


def _choice(frame: Frame, key: str) -> tuple[Any, str]:
    if key in frame.options:
        return frame.options[key], "an earlier request" if key in frame.facts.get("kept", ()) else "the request"
    return frame.config[key], "config" if key in frame.pinned else "default"


def _number(frame: Frame, position: int, preset: str) -> tuple[int, str]:
    (flag, key), ceiling = KNOBS[position], CEILINGS[position]
    follows_preset = "" if key == "subagents" else 0
    if (value := frame.options.get(flag, follows_preset)) != follows_preset:
        return (ceiling, f"the request, capped at {ceiling}") if value > ceiling else (value, "the request")
    if (value := frame.config[key]) != follows_preset:
        return SUBAGENTS[value] if isinstance(value, str) else value, "config"
    return PRESETS[preset][position], f"the {preset} preset"


def _topology(frame: Frame, *, is_narrow: bool) -> tuple[str, str]:
    if "topology" in frame.options:
        return frame.options["topology"], "the request"
    return ("depth-first", "there is one dimension") if is_narrow else ("breadth-first", "default")


def _dimensions(frame: Frame, usual: list[Question], criteria: dict[Question, int]) -> tuple[Question, ...]:
    intent, named = frame.options["intent"], [dimension(frame, text) for text in frame.options.get("dimension", ())]
    if criteria and intent != "deepen":
        return _by_id([*([GATES] if "gate" in frame.options else []), *criteria, COST, *named])
    return _by_id(named or (pack_dimensions(frame) if intent in ("draft", "process") else usual))


def _criteria(frame: Frame, usual: list[Question]) -> dict[Question, int]:
    """Fractions become hundredths, since the matrix counts in whole numbers."""
    given = dict(preference(frame, text) for text in frame.options.get("prefer", ())) or dict.fromkeys(usual, 1.0)
    weights = {question.id: weight for question, weight in given.items()}
    scale = 1 if all(weight.is_integer() for weight in weights.values()) else 100
    whole = {question: round(weights[question.id] * scale) for question in _by_id(given)}
    if not any(whole.values()):
        raise InputError("Every --prefer has the weight 0, so nothing could win. Give one a larger weight.")
    return whole


def dimension(frame: Frame, text: str) -> Question:
    """One of the pack's, by its code or name, or the user's own. Its text is `Name: what to ask`."""
    name, _, ask = (part.strip() for part in one_line(text).partition(": "))
    code = slug(name)
    for row in frame.pack["dimensions"]:
        if code in (row["code"], slug(row["name"])):
            return _question(row["code"], row["name"], ask or row["ask"])
    if own := next((each for each in (FIT, COST) if code in (each.id, slug(name_of(each)))), None):
        return _question(own.id, name_of(own), ask) if ask else own
    return _question(code, name[0].upper() + name[1:], ask)


def pack_dimensions(frame: Frame) -> list[Question]:
    return [_question(row["code"], row["name"], row["ask"]) for row in frame.pack["dimensions"]]


def _question(code: str, name: str, ask: str) -> Question:
    return Question(code, f"{name}: {ask}" if ask else name)


def name_of(question: Question) -> str:
    return question.text.partition(": ")[0]


def preference(frame: Frame, text: str) -> tuple[Question, float]:
    name, equals, number = text.rpartition("=")
    try:
        weight = float(number.strip().removesuffix("%")) if equals else 1.0
    except ValueError:
        weight = math.nan
    if not 0 <= weight <= 1_000_000:
        raise InputError(f"--prefer {shorten(text, 60)!r} has no weight from 0 to 1,000,000. Write it as 'latency=3'.")
    return dimension(frame, name if equals else text), weight


def _by_id(questions: Iterable[Question]) -> tuple[Question, ...]:
    return tuple({question.id: question for question in questions}.values())


def _distinct(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple({one_line(text).casefold(): one_line(text) for text in texts}.values())


def role_file(name: str) -> str:
    return f"deep-recon/roles/{name}.md"
