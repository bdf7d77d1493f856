"""What the flags and the project's config come to. A mode beats a flag, and a flag beats config."""

from dataclasses import dataclass

from surefoot.engine import flags
from surefoot.engine.workflow import Flag
from surefoot.errors import InputError
from surefoot.model import Frame
from surefoot.steps import plan

BUDGETS = {"low": ("quick", "off"), "medium": ("standard", "auto"), "high": ("deep", "force")}
RESEARCHERS = {"quick": 1, "standard": 4, "deep": 6}
SOURCES = {"quick": 8, "standard": 44, "deep": 50}  # for the deep preset, and with small caps
SUBAGENTS = {"none": 1, "low": 2, "normal": 3, "high": 6}
MOST_AGENTS = 3

FLAGS = (
    *plan.FLAGS,
    flags.PRESET,
    Flag(
        "budget",
        "A preset with its debate rule: quick and none, standard and auto, deep and forced.",
        choices=tuple(BUDGETS),
    ),
    Flag("mode", "Weights the score and sets when to debate.", choices=("exploratory", "compliance", "decision")),
    Flag("debate", "Whether two workers argue over the key claims. Default auto.", choices=("auto", "force", "off")),
    flags.AGENTS,
    flags.TYPE,
    flags.MAX_SOURCES,
    flags.SMALL_CAPS,
    Flag(
        "primary_site",
        "Deep preset: a primary source's site, free of the cap of 3. Repeatable.",
        multiple=True,
        metavar="DOMAIN",
    ),
    Flag("follow_links", "Deep preset: readers may follow links from the chosen sources.", bool),
    flags.INLINE,
    *flags.PRIOR,
)


@dataclass(frozen=True)
class Settings:
    preset: str
    mode: str
    debate: str
    researchers: int
    is_capped: bool  # The user said how many may work at once.
    follows_up: bool
    follows_links: bool

    @property
    def deep(self) -> bool:
        return self.preset == "deep"

    @property
    def usual_sources(self) -> int:
        return SOURCES[self.preset]

    @property
    def debate_rounds(self) -> int:
        return 3 if self.deep else 1


def settings(frame: Frame) -> Settings:
    options, config = frame.options, frame.config
    named, rule = BUDGETS.get(options.get("budget", ""), ("", ""))
    if named and options.get("preset", named) != named:
        raise InputError(
            f"--budget {options['budget']} is the {named} preset, not {options['preset']}. Give one of them."
        )
    given = config | options
    if options.get("fact") and (named or options.get("preset", "quick")) != "quick":
        raise InputError("--fact is the smallest run, and takes no larger preset. Give one of them.")
    preset, mode = "quick" if options.get("fact") else named or given["preset"], given["mode"]
    usual = "off" if preset == "quick" and config["debate"] == "auto" else config["debate"]
    return Settings(
        preset,
        mode,
        "force" if mode == "compliance" else "off" if options.get("fact") else options.get("debate") or rule or usual,
        _researchers(frame, preset),
        is_capped=frame.inline or "agents" in options or config["subagents"] != "",
        follows_up=preset != "quick" and config["max_depth"] != 1,
        follows_links=given["follow_links"],
    )


def _researchers(frame: Frame, preset: str) -> int:
    if frame.inline:
        return 1
    if "agents" in frame.options:
        return min(max(int(frame.options["agents"]), 1), MOST_AGENTS)
    if (pinned := frame.config["subagents"]) == "":
        return RESEARCHERS[preset]
    return min(max(SUBAGENTS[pinned] if pinned in SUBAGENTS else int(pinned), 1), RESEARCHERS[preset])
