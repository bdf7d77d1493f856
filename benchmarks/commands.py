"""The commands that agents call most: half a second on a usual run, and 3 s and 300 MB at ten times its size.

python -m benchmarks.commands [SOURCES...]
"""

import json
import random
import re
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any
from unittest import mock

from surefoot.steps import effort
from tests.support.cli import PROGRAM, Surefoot
from tests.support.lead import Lead
from tests.support.site import Site, article

ROUNDS = 3
SIZES = (50, 500)
LANES = 4
QUESTION = "When do the valves open?"
FACTS_A_PAGE = 4
READ_AT_ONCE = 10
NEW_PAGES = 4  # in one read
SYLLABLES = [consonant + vowel for consonant in "bdklmnrst" for vowel in "aeiou"]
WORDS = [first + second + "n" for first in SYLLABLES for second in SYLLABLES[:20]]
# A child's peak memory starts at its parent's, so a small process stands between this one and the command.
METER = """
import resource, subprocess, sys, time
began = time.perf_counter()
subprocess.run(sys.argv[1:], check=True)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print([time.perf_counter() - began, used.ru_utime + used.ru_stime, used.ru_maxrss], file=sys.stderr)
"""


class Meter:
    """Runs commands as whole processes, and keeps each one's seconds, CPU seconds and peak kilobytes."""

    def __init__(self, surefoot: Any) -> None:
        self.surefoot, self.taken = surefoot, list[list[float]]()

    def __call__(self, *args: object, **options: object) -> subprocess.CompletedProcess[str]:
        command = [sys.executable, "-c", METER, PROGRAM, *map(str, args)]
        done = subprocess.run(command, cwd=self.surefoot.project, env=self.surefoot.env, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        self.taken.append(json.loads(done.stderr.splitlines()[-1]))
        return done

    def report(self, name: str, pick: Callable[[Sequence[float]], float] = statistics.median) -> None:
        wall, cpu, peak = map(pick, zip(*self.taken, strict=True))
        print(f"  {name:<28}{wall:6.2f} s   CPU {cpu:5.2f} s {peak / 1024:6.0f} MB", flush=True)


def measure(surefoot: Any, name: str, *args: object, rounds: int = ROUNDS) -> None:
    """A command that changes the run is timed once."""
    meter = Meter(surefoot)
    for _ in range(rounds):
        meter(*args)
    meter.report(name)


def finish(lead: Any) -> None:
    """Plays the proof and the rest. Each turn is timed, and a submission of each turn."""
    turns, submissions, in_process = Meter(lead.surefoot), Meter(lead.surefoot), Lead.__call__

    def call(lead: Any, verb: str, *args: object, **options: object) -> Any:
        if verb == "next":
            return turns(verb, *args)
        if verb == "submit" and len(submissions.taken) < len(turns.taken):
            (result := lead.folder / "tasks/result.json").write_text(args[2])
            return submissions(verb, *args[:2], result, *args[3:])
        return in_process(lead, verb, *args, **options)

    with mock.patch.object(Lead, "__call__", call):
        lead.next()
        lead.play({"editor": {"markdown": "The valves open as listed."}})
    submissions.report("submit, slowest of the rest", max)
    turns.report(f"next, slowest of {len(turns.taken)} turns", max)


def publish(site: Any, number: int) -> str:
    """A page of about 20 KB that states some facts."""
    facts = [f"Valve v{number}x{fact} opens at {number + fact} bar in normal use." for fact in range(FACTS_A_PAGE)]
    pick = random.Random(number)
    filler = [" ".join(pick.choices(WORDS, k=40)).capitalize() + "." for _ in range(70)]
    url: str = site.add(f"/{number}", article(f"Valve {number}", *facts, *filler), host=2 + number % 20)
    return url


def drafted(lead: Any, task: str, urls: list[str]) -> str:
    """Reads the pages, and cites each fact by its passage, in other words so that it needs a proofreader."""
    batches = (urls[at : at + READ_AT_ONCE] for at in range(0, len(urls), READ_AT_ONCE))
    printed = "".join(lead.work(task, "read", *batch, "--find", "valve opens").stdout for batch in batches)
    facts = re.findall(r"^\[(s[\w.-]+)\] Valve (v.*) in normal use", printed, re.MULTILINE)
    assert len(facts) == len(urls) * FACTS_A_PAGE
    return "\n\n".join(f"In normal use, valve {fact} [@{name}]." for name, fact in facts)


def time_commands(surefoot: Any, site: Any, sources: int) -> None:
    """No plan allows so many pages, so the lanes' budgets are raised here."""
    parts = [word for lane in range(LANES) for word in ("--part", f"Valve group {lane}?")]
    with mock.patch.object(effort, "effort", lambda *_, **__: effort.Effort(LANES, sources, 0, 0, has_critic=False)):
        lead = Lead(surefoot, "deep-research", QUESTION, *parts, "--max-sources", sources, "--debate", "off")
        lead.approve()
    *others, last = lead.launched
    pages = [publish(site, number) for number in range(sources)]
    print(f"{sources} sources, {sources * FACTS_A_PAGE} sentences", flush=True)
    for at, task in enumerate(others):
        assert not lead.submit(task, drafted(lead, task, pages[at::LANES]))["faults"]
    own, share = ("--task", lead.seen[last]["handle"]), pages[LANES - 1 :: LANES]
    drafted(lead, last, share[NEW_PAGES:])
    measure(surefoot, "brief", "brief", *own)
    measure(surefoot, f"read, {NEW_PAGES} new pages", "read", *own, *share[:NEW_PAGES], rounds=1)
    measure(surefoot, "read --find", "read", *own, share[0], "--find", "valve opens")
    measure(surefoot, "next, waiting", "next", lead.folder)
    draft = lead.folder / "tasks/draft.md"
    draft.write_text(drafted(lead, last, share[1:]))  # less a page, to leave room for the editor's sentence
    measure(surefoot, "submit, a lane's draft", "submit", *own, draft, rounds=1)
    finish(lead)
    print(f"  {lead.last['status']}: {lead.last['claims']}")
    measure(surefoot, "status", "status", lead.folder)
    measure(surefoot, "next, once finished", "next", lead.folder)
    measure(surefoot, "render", "render", lead.folder)
    measure(surefoot, "render --html", "render", lead.folder, "--html")


def main() -> None:
    for sources in map(int, sys.argv[1:] or SIZES):
        with tempfile.TemporaryDirectory() as folder, Site() as site:
            surefoot = Surefoot(Path(folder))
            surefoot.env |= site.env
            time_commands(surefoot, site, sources)


if __name__ == "__main__":
    main()
