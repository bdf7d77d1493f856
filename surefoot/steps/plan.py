"""The plan: what is asked, in how many lanes, and in what form. A lead gives it as flags; otherwise a planner does."""

from dataclasses import dataclass

from surefoot import limits
from surefoot.engine import flags
from surefoot.engine.workflow import Flag
from surefoot.errors import InputError
from surefoot.model import Frame, Json, Question
from surefoot.prose.secrets import safe_line
from surefoot.state import State
from surefoot.steps.effort import MOST_LANES
from surefoot.steps.tasks import planned
from surefoot.turns import evenly

TEXTS = ("part", "item", "aspect")
FLAGS = (
    Flag("fact", "One fact: you look it up yourself, with no worker and no approval.", bool),
    Flag("part", "One part of the question. Repeatable.", multiple=True, metavar="TEXT"),
    Flag("item", "One of the things to compare. Repeatable.", multiple=True, metavar="TEXT"),
    Flag("aspect", "What to compare the items on. Repeatable.", multiple=True, metavar="TEXT"),
    Flag("form", "The shape that the asker wants, such as a table or numbered steps.", metavar="TEXT"),
    Flag("lanes", f"Authors side by side, 1-{MOST_LANES}, who share the parts or items. Default 1.", int, metavar="N"),
)


@dataclass(frozen=True)
class Plan:
    questions: tuple[Question, ...]
    lanes: int
    form: str

    def shares(self) -> list[tuple[Question, ...]]:
        """Each lane's questions, in the plan's order."""
        return evenly(self.questions, self.lanes)


def checked(options: Json) -> Json:
    """The flags with every text fit to be kept."""
    for name in TEXTS:
        if len(options.get(name, ())) > limits.PLAN_PARTS:
            raise InputError(
                f"{flags.spelling(name)} is given over the limit of {limits.PLAN_PARTS} times. Group them."
            )
    texts = [options.get("form", ""), *(text for name in TEXTS for text in options.get(name, ()))]
    if max(map(len, texts)) > limits.OPTION_CHARS:
        raise InputError(f"A part of the plan is over the limit of {limits.OPTION_CHARS:,} characters. Shorten it.")
    if ("item" in options) != ("aspect" in options):
        raise InputError("--item and --aspect go together. Give both, or use --part.")
    found = options | {name: [safe_line(text) for text in options[name]] for name in TEXTS if name in options}
    return found | ({"form": safe_line(options["form"])} if "form" in options else {})


def parts(frame: Frame) -> list[str]:
    aspects = "; ".join(frame.options.get("aspect", ()))
    return [*frame.options.get("part", ()), *(f"{item}: {aspects}" for item in frame.options.get("item", ()))]


def needs_planner(frame: Frame) -> bool:
    return bool(frame.worker) and not (parts(frame) or frame.options.keys() & {"fact", "follow"})


def most_lanes(frame: Frame, ceiling: int = MOST_LANES) -> int:
    if frame.inline:
        return 1
    wanted = frame.options.get("lanes", ceiling if needs_planner(frame) else 1)
    return max(min(wanted, ceiling, ceiling if needs_planner(frame) else len(parts(frame))), 1)


def plan_of(state: State, lanes: int) -> Plan:
    """`lanes` is the most that was approved."""
    frame = state.frame
    if "plan" in state.tasks:
        said = state.tasks["plan"].data
        wanted = frame.options.get("lanes") or said.get("lanes") or 1
        return Plan(
            tuple(planned(state)), max(min(wanted, lanes), 1), frame.options.get("form") or said.get("form", "")
        )
    questions = tuple(Question(f"Q{n}", text) for n, text in enumerate(parts(frame) or [frame.question], 1))
    return Plan(questions, lanes, frame.options.get("form", ""))
