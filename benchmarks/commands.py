"""The commands that agents call most: half a second on a usual run, and 3 s and 300 MB at ten times its size.

python -m benchmarks.commands [SOURCES...]
"""

import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any
from unittest import mock

from surefoot.steps import effort
from tests.support.cli import PROGRAM, Surefoot
from tests.support.lead import Lead, claim
from tests.support.site import Site, article

ROUNDS = 5
SIZES = (50, 500)
LANES = 4
QUESTION = "When do the valves open?"
FACTS_A_PAGE = 2
SYLLABLES = [consonant + vowel for consonant in "bdklmnrst" for vowel in "aeiou"]
WORDS = [first + second + "n" for first in SYLLABLES for second in SYLLABLES[:20]]


def run_once(surefoot: Any, args: tuple[object, ...]) -> tuple[float, float, float]:
    """A whole process's seconds, CPU seconds and peak megabytes."""
    began, command = time.perf_counter(), [PROGRAM, *map(str, args)]
    process = subprocess.Popen(command, cwd=surefoot.project, env=surefoot.env, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, command
    return time.perf_counter() - began, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def measure(surefoot: Any, name: str, *args: object) -> None:
    wall, cpu, peak = map(statistics.median, zip(*(run_once(surefoot, args) for _ in range(ROUNDS)), strict=True))
    print(f"  {name:<22}{wall:6.2f} s   CPU {cpu:5.2f} s {peak:6.0f} MB", flush=True)


def publish(site: Any, number: int) -> list[dict[str, Any]]:
    """A page of about 20 KB, and the claims that it bears out."""
    facts = [f"Valve v{number}x{fact} opens at {number + fact} bar in normal use." for fact in range(FACTS_A_PAGE)]
    pick = random.Random(number)
    filler = [" ".join(pick.choices(WORDS, k=40)).capitalize() + "." for _ in range(70)]
    url = site.add(f"/{number}", article(f"Valve {number}", *facts, *filler), host=2 + number % 20)
    return [claim(fact, url, key=fact.split()[1]) for fact in facts]


def time_commands(surefoot: Any, site: Any, sources: int) -> None:
    """No plan allows so many pages, so the lanes' budgets are raised here."""
    parts = [word for lane in range(LANES) for word in ("--part", f"Valve group {lane}?")]
    with mock.patch.object(effort, "effort", lambda *_, **__: effort.Effort(LANES, sources, 0, 0, has_critic=False)):
        lead = Lead(surefoot, "deep-research", QUESTION, *parts, "--max-sources", sources, "--debate", "off")
        lead.approve()
    *others, last = lanes = lead.launched
    shares = {
        task: [row for n in range(at, sources, len(lanes)) for row in publish(site, n)] for at, task in enumerate(lanes)
    }
    for task in others:
        assert lead.submit(task, {"claims": shares[task]})["accepted"]
    print(f"{sources} sources, {sources * FACTS_A_PAGE} sentences")
    page = shares[others[0]][0]["evidence"][0]["source"]
    measure(surefoot, "read --find", "read", "--task", lead.seen[last]["handle"], page, "--find", "valve opens")
    measure(surefoot, "next, waiting", "next", lead.folder)
    lead.play({last: {"claims": shares[last]}, "editor": {"markdown": "The valves open as listed."}})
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
