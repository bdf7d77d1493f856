"""`recall` among many runs, and whether a rebuilt index answers as one that grew: python -m benchmarks.recall [RUNS]"""

import random
import resource
import shutil
import sys
import tempfile
import time
from itertools import accumulate, product
from pathlib import Path
from typing import Any

from tests.library.runs import write_run
from tests.support.cli import Surefoot

CLAIMS_A_RUN = 100
SYLLABLES = [consonant + vowel for consonant, vowel in product("bdklmnrt", "aiou")]
WORDS = ["".join(parts) + "k" for parts in product(SYLLABLES, repeat=3)][:20_000]
ZIPF = list(accumulate(1 / rank for rank in range(1, len(WORDS) + 1)))
QUERIES = {"rare words": WORDS[5_000:5_003], "usual words": WORDS[50:53], "the commonest words": WORDS[:3]}


def add_runs(project: Path, numbers: range) -> None:
    for number in numbers:
        pick = random.Random(number)
        question, *said = (" ".join(pick.choices(WORDS, cum_weights=ZIPF, k=14)) for _ in range(CLAIMS_A_RUN + 1))
        rows = [(text, f"https://site{at % 10}.example/{number}", text) for at, text in enumerate(said)]
        write_run(project, f"run-{number}", question, rows)


def timed(surefoot: Any, name: str, words: list[str]) -> Any:
    began, used = time.perf_counter(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    found = surefoot.json("recall", *words, "--limit", 100, timeout=1800)
    cpu = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - used
    print(f"{name:<28}{time.perf_counter() - began:7.2f} s, of which CPU {cpu:.2f} s", flush=True)
    return found


def main() -> None:
    runs = int(sys.argv[1]) if len(sys.argv) > 1 else 1_000
    with tempfile.TemporaryDirectory() as folder:
        surefoot = Surefoot(Path(folder))
        add_runs(surefoot.project, range(runs // 10, runs + 5))
        timed(surefoot, "first index", WORDS[:1])
        add_runs(surefoot.project, range(runs // 10))
        for number in range(runs, runs + 5):
            shutil.rmtree(surefoot.project / f"research/run-{number}")
        timed(surefoot, "after a tenth more arrive", WORDS[:1])
        grown = [timed(surefoot, name, words) for name, words in QUERIES.items()]
        shutil.rmtree(surefoot.project / ".surefoot")
        timed(surefoot, "rebuilding", WORDS[:1])
        is_equal = grown == [timed(surefoot, name, words) for name, words in QUERIES.items()] and all(grown)
    print(f"{runs:,} runs, {runs * CLAIMS_A_RUN:,} claims; the rebuilt index answers the same: {is_equal}")
    sys.exit(not is_equal)


if __name__ == "__main__":
    main()
