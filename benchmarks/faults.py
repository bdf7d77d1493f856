"""Kills the runner at random points, and races 50 submitters: python -m benchmarks.faults [KILLS]"""

import json
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import Any

from tests.support.cli import PROGRAM, Surefoot
from tests.support.lead import Lead
from tests.support.site import Site, article
from tests.workers.rig import QUOTE, Rig, events, until

SUBMITTERS = 50


def claims_in(run: Path) -> list[Any]:
    """Everything about the claims but when their sources were read."""
    claims = json.loads((run / "claims.json").read_text(encoding="utf-8"))["claims"]
    return [(c["id"], c["statement"], c["status"], [(e["source"], e["quote"]) for e in c["evidence"]]) for c in claims]


def standard_run(site: Site, url: str, kill_after: float | None) -> tuple[list[Any], float, str]:
    """Its claims, the time from its first event to its exit, and the last event before the kill."""
    with tempfile.TemporaryDirectory() as folder:
        rig = Rig(Surefoot(Path(folder)))
        rig.surefoot.env |= site.env | {"TMPDIR": folder}
        rig.script(source=url, questions=4)
        with rig.background(workflow="deep-research") as driver:
            until(lambda: any(path.stat().st_size for path in rig.surefoot.project.glob("research/*/journal.jsonl")))
            start = time.perf_counter()
            try:
                driver.communicate(timeout=kill_after)
            except subprocess.TimeoutExpired:
                driver.kill()
            elapsed = time.perf_counter() - start
        run = rig.run_folder
        last = json.loads((run / "journal.jsonl").read_text().split("\n")[-2])["type"] if driver.returncode else ""
        finished = {event["task"]: event["attempt"] for event in events(run, "submitted") if event["final"]}
        rig.surefoot("run", "--resume", run, "--yes")
        rig.surefoot("verify", run)
        assert all(order["attempt"] <= finished.get(order["id"], order["attempt"]) for order in rig.starts())
        return claims_in(run), elapsed, last


def kills(wanted: int) -> bool:
    chance, points, same = random.Random(0), Counter[str](), 0
    with Site() as site:
        url = site.add("/a", article("Retries", QUOTE))
        expected, length, _ = standard_run(site, url, None)
        while points.total() < wanted:
            claims, _, last = standard_run(site, url, chance.uniform(0, length))
            if last:  # Otherwise the run had ended before the kill.
                points[last] += 1
                same += claims == expected
    print(f"{same} of {wanted} killed runs resumed to the same {len(expected)} claims, redoing no finished task")
    print("last event before the kill: " + ", ".join(f"{kind} {number}" for kind, number in points.most_common()))
    return bool(expected) and same == wanted


def race() -> bool:
    with tempfile.TemporaryDirectory() as folder:
        surefoot = Surefoot(Path(folder))
        lines = [f"The limit of pump {number} is {number + 100} m." for number in range(SUBMITTERS)]
        surefoot.write("notes.md", "\n".join(lines))
        lead = Lead(surefoot, "deep-research", "What are the limits?", "--preset", "deep", "--scope", ".")
        task = lead.play(until="explore").seen["explore"]
        run, command = lead.folder, [PROGRAM, "submit", "--task", task["handle"]]
        rows = [{"id": x, "statement": x, "evidence": [{"source": "notes.md", "quote": x}]} for x in lines]
        racers = [
            subprocess.Popen([*command, json.dumps({"claims": [row]})], env=surefoot.env, stdout=subprocess.DEVNULL)
            for row in rows
        ]
        refused = sum(bool(racer.wait()) for racer in racers)
        surefoot("next", run)
        kept = len({claim[0] for claim in claims_in(run)})
    print(f"{kept} of {SUBMITTERS} parallel submissions kept under distinct ids; {refused} refused")
    return kept == SUBMITTERS


def main() -> None:
    passed = [race(), kills(int(sys.argv[1]) if len(sys.argv) > 1 else 200)]
    sys.exit(not all(passed))


if __name__ == "__main__":
    main()
