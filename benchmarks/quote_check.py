"""How many pages a second `surefoot quote-check` gets through, start-up included.

Usage: python -m benchmarks.quote_check [FOLDER_OF_HTML_PAGES]

Each page is checked for two passages that it holds and one that it does not. Without a folder, pages are generated.
"""

import json
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from surefoot.documents.document import UnreadableError
from surefoot.documents.extract import extract

PAGES = 600
RUNS = 5
TARGET = 200


def generate_page(chance: random.Random) -> bytes:
    """About 100 KB, of which a tenth is prose: the proportions of a news page."""

    def words(count: int) -> str:
        return " ".join("".join(chance.choices("etaoinshrdlü", k=chance.randint(2, 9))) for _ in range(count))

    menu = "".join(f'<li class="item"><a href="/section/{number}">{words(2)}</a></li>' for number in range(200))
    prose = "".join(f"<p>{words(30)} <b>{chance.randrange(9999)}</b> “{words(30)}”.</p>" for _ in range(25))
    script = "track({id: 1});" * 5000
    return f"<!doctype html><title>{words(5)}</title><script>{script}</script><nav>{menu}</nav><main>{prose}".encode()


def quotes_of(page: bytes, chance: random.Random) -> list[str]:
    """Two true quotes and an altered one; none if the page has no prose."""
    try:
        lines = [line.split() for line in extract(page, "text/html", "page.html").text.splitlines()]
    except UnreadableError:
        return []
    prose = [words[:25] for words in lines if len(words) >= 12]
    if not prose:
        return []
    first, second, third = chance.choices(prose, k=3)
    return [" ".join(first), " ".join(second), " ".join([*third[:5], "never", *third[5:]])]


def write_rows(folder: Path, pages: list[bytes], chance: random.Random) -> None:
    """PAGES files, going round the pages as often as it takes, and the list of quotes to check in them."""
    usable = [(page, quotes) for page in pages if (quotes := quotes_of(page, chance))]
    if not usable:
        sys.exit("The folder holds no .html page with prose.")
    rows = []
    for number in range(PAGES):
        page, quotes = usable[number % len(usable)]
        (folder / f"{number}.html").write_bytes(page)
        rows += [{"source": f"{number}.html", "quote": quote} for quote in quotes]
    (folder / "rows.json").write_text(json.dumps(rows), encoding="utf-8")
    size = statistics.mean(len(page) for page, _ in usable)
    print(f"{PAGES} files of {len(usable)} different pages, {size / 1000:.0f} KB each on average")


def run(folder: Path) -> tuple[float, str]:
    program = shutil.which("surefoot", path=Path(sys.executable).parent) or "surefoot"
    started = time.perf_counter()
    done = subprocess.run([program, "quote-check", "rows.json", "--json"], cwd=folder, capture_output=True, check=False)
    if done.returncode != 1:
        sys.exit(done.stderr.decode())
    return time.perf_counter() - started, done.stderr.decode().strip()


def main() -> None:
    chance = random.Random(0)
    if len(sys.argv) > 1:
        pages = [path.read_bytes() for path in sorted(Path(sys.argv[1]).rglob("*.html"))[:PAGES]]
    else:
        pages = [generate_page(chance) for _ in range(100)]
    with tempfile.TemporaryDirectory() as scratch:
        write_rows(Path(scratch), pages, chance)
        runs = [run(Path(scratch)) for _ in range(RUNS)]
    seconds = statistics.median(seconds for seconds, _ in runs)
    print(runs[0][1])
    print(f"{PAGES / seconds:.0f} pages a second (median of {RUNS} runs, {seconds:.2f} s; the target is {TARGET})")


if __name__ == "__main__":
    main()
