"""What the flags and the project's config come to. The request beats a pinned key, and that beats the preset."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from surefoot.engine import flags
from surefoot.engine.workflow import Flag
from surefoot.errors import InputError
from surefoot.model import Frame, Question
from surefoot.slug import slug
from surefoot.text import one_line, shorten

REPORT, MEMLOG, BRIEF = "research.md", ".memlog.md", "brief.md"
PRESETS = {"quick": (2, 5, 1), "standard": (3, 8, 2), "deep": (6, 12, 3)}
CEILINGS = (10, 25, 5)
KNOBS = (("agents", "subagents"), ("max_sources_per_round",) * 2, ("max_depth",) * 2)  # a flag and its key
SUBAGENTS = {"none": 0, "low": 2, "normal": 3, "high": 6}
GATES = Question("hard-gates", "Hard gates: does it meet each of them?")
COST = Question("cost-and-lock-in", "Cost and lock-in: what does it cost to run over the years, and to leave?")
OTHER = Question("other", "Other findings")

FLAGS = (
    Flag("intent", "What to do. Default run.", choices=("run", "draft", "process", "refresh", "deepen")),
    Flag("decision", "The decision that the research serves.", metavar="TEXT"),
    flags.TYPE,
    Flag("dimension", "One of the pack's, or 'Name: what to ask'. Repeatable.", multiple=True, metavar="NAME"),
    Flag("shape", "Understand a subject, or choose between candidates.", choices=("explore", "select")),
    Flag("gate", "Select: what the winner must do. Repeatable.", multiple=True, metavar="TEXT"),
    Flag("prefer", "Select: a weighted preference. Repeatable.", multiple=True, metavar="NAME=WEIGHT"),
    Flag("candidate", "Select: one to consider. Repeatable.", multiple=True, metavar="NAME"),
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
class Knob:
    value: Any
    origin: str


@dataclass(frozen=True)
class Settings:
    intent: str
    preset: Knob
    workers: Knob
    sources: Knob
    rounds: Knob
    validation: Knob
    red_team: Knob
    topology: Knob
    selects: bool
    dimensions: tuple[Question, ...]
    weights: dict[str, int]  # by dimension
    gates: tuple[str, ...]
    candidates: tuple[str, ...]

    @property
    def concurrency(self) -> int:
        return 1 if self.topology.value == "straightforward" else max(int(self.workers.value), 1)

    @property
    def most_rounds(self) -> int:
        return 1 if self.topology.value == "straightforward" else int(self.rounds.value)


def settings(frame: Frame) -> Settings:
    options, preset, validation = frame.options, _choice(frame, "preset"), _choice(frame, "validation")
    workers, sources, rounds = (_number(frame, position, preset.value) for position in range(len(KNOBS)))
    red_team = _choice(frame, "red_team")
    if validation.value != "normal" and "red_team" not in options:
        red_team = Knob("on", f"validation {validation.value}")
    dimensions, weights = _dimensions(frame, PRESETS[preset.value][0])
    return Settings(
        options["intent"],
        preset,
        workers,
        sources,
        rounds,
        validation,
        red_team,
        _topology(frame, dimensions),
        options.get("shape") == "select",
        dimensions,
        weights,
        _distinct(options.get("gate", ())),
        _distinct(options.get("candidate", ())),
    )


def _choice(frame: Frame, key: str) -> Knob:
    if key in frame.options:
        return Knob(frame.options[key], "an earlier request" if key in frame.facts.get("kept", ()) else "the request")
    return Knob(frame.config[key], "config" if key in frame.pinned else "default")


def _number(frame: Frame, position: int, preset: str) -> Knob:
    (flag, key), ceiling = KNOBS[position], CEILINGS[position]
    follows_preset = "" if key == "subagents" else 0
    if (value := frame.options.get(flag, follows_preset)) != follows_preset:
        return Knob(min(value, ceiling), "the request" + f", capped at {ceiling}" * (value > ceiling))
    if (value := frame.config[key]) != follows_preset:
        return Knob(SUBAGENTS.get(value, value), "config")
    return Knob(PRESETS[preset][position], f"the {preset} preset")


def _topology(frame: Frame, dimensions: tuple[Question, ...]) -> Knob:
    if "topology" in frame.options:
        return Knob(frame.options["topology"], "the request")
    if len(dimensions) == 1 and frame.options.get("shape") != "select":
        return Knob("depth-first", "there is one dimension")
    return Knob("breadth-first", "default")


def _dimensions(frame: Frame, usual: int) -> tuple[tuple[Question, ...], dict[str, int]]:
    """What to research, and for a selection the weight of each preference among those."""
    options, intent = frame.options, frame.options["intent"]
    named = [dimension(frame, text) for text in options.get("dimension", ())]
    of_pack = pack_dimensions(frame)
    pruned = of_pack if intent in ("draft", "process") else of_pack[:usual]
    if options.get("shape") != "select":
        return _by_id(named or pruned), {}
    preferred = dict(_preference(frame, text) for text in options.get("prefer", ()))
    preferred = preferred or dict.fromkeys(of_pack[:usual], 1.0)
    every = [*[GATES] * ("gate" in options), *preferred, COST, *named]
    return _by_id(named if intent == "deepen" else every), _whole({each.id: n for each, n in preferred.items()})


def _whole(weights: dict[str, float]) -> dict[str, int]:
    """Fractions become hundredths, since the matrix counts in whole numbers."""
    scale = 1 if all(weight.is_integer() for weight in weights.values()) else 100
    whole = {name: round(weight * scale) for name, weight in weights.items()}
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
    return _question(code, name[0].upper() + name[1:], ask)


def pack_dimensions(frame: Frame) -> list[Question]:
    return [_question(row["code"], row["name"], row["ask"]) for row in frame.pack["dimensions"]]


def _question(code: str, name: str, ask: str) -> Question:
    return Question(code, f"{name}: {ask}" if ask else name)


def name_of(question: Question) -> str:
    return question.text.partition(": ")[0]


def _preference(frame: Frame, text: str) -> tuple[Question, float]:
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
