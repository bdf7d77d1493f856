"""The flags that workflows share. `start`, `amend` and `run` all take them from here."""

import math

from surefoot.engine.workflow import Flag, Workflow
from surefoot.errors import InputError, did_you_mean
from surefoot.model import Json

PATHS = ("output", "scope", "context", "prior", "import", "run_folder", "project", "follow")

COMMON = (
    Flag("output", "The folder under which the run's own is made.", metavar="DIR"),
    Flag("scope", "A file, a folder or dep:NAME to read as evidence. Repeatable.", multiple=True, metavar="PATH"),
    Flag(
        "context",
        "A file, run or packet with what you know; never evidence. Repeatable.",
        multiple=True,
        metavar="PATH",
    ),
    Flag("deadline", "Seconds for one attempt at a task. Default 900.", float, metavar="SECONDS"),
    Flag("interval", "Two of these without progress end an attempt. Default 240.", float, metavar="SECONDS"),
    Flag("max_tokens", "Stop launching near this many tokens, as workers report them.", int, metavar="N"),
    Flag("max_cost", "Stop launching near this cost, as workers report it.", float, metavar="USD"),
    Flag("max_minutes", "Publish what there is by this time.", float, metavar="N"),
    Flag("model", "The model for workers, as the harness names it.", metavar="NAME"),
    Flag("effort", "The reasoning effort for workers, as the harness names it.", metavar="LEVEL"),
    Flag("html", "Also write research-briefing.html.", bool),
)
INLINE = Flag("inline", "One agent does every task, so no review is blind and nothing is verified.", bool)
PRESET = Flag("preset", "How much effort to spend. Default standard.", choices=("quick", "standard", "deep"))
TYPE = Flag("type", "A research pack: see `surefoot packs list`.", metavar="PACK")
MAX_SOURCES = Flag("max_sources", "The most web sources that the run may read.", int, metavar="N")
SMALL_CAPS = Flag("small_caps", "Give each author 8 web calls, which suits a small local model.", bool)
AGENTS = Flag("agents", "The most researchers that work at once.", int, metavar="N")
PRIOR = (
    Flag("prior", "An earlier run to build on, instead of those found. Repeatable.", multiple=True, metavar="RUN"),
    Flag("follow", "A finished run to go on from, with its sources and claims.", metavar="RUN"),
    Flag("no_prior", "Look for no earlier runs.", bool),
)


def spelling(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def check(workflow: Workflow, options: Json) -> None:
    known = {flag.name: flag for flag in (*COMMON, *workflow.flags)}
    for name, value in options.items():
        if name not in known:
            own = ", ".join(spelling(flag.name) for flag in workflow.flags)
            raise InputError(f"{workflow.name} does not take {spelling(name)}. Its own flags are: {own}.")
        flag = known[name]
        if flag.choices and value not in flag.choices:
            hint = did_you_mean(value, flag.choices)
            raise InputError(f"{spelling(name)} cannot be {value!r}.{hint} Choose from: {', '.join(flag.choices)}.")
        if flag.kind in (int, float) and not (0 <= value < math.inf):
            raise InputError(f"{spelling(name)} cannot be {value}. Give a number that is not negative.")
        if name in ("deadline", "interval", "max_sources", "max_tokens", "max_cost", "max_minutes") and not value:
            raise InputError(f"{spelling(name)} cannot be 0. Give a larger number, or leave the flag out.")
