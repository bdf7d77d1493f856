"""Searching a repository of 100,000 files. Run `python -m benchmarks.file_search [FILES]`."""

import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from surefoot.sources.file_match import match_files
from surefoot.sources.file_search import search_files
from surefoot.sources.local import Scope

FILLER = "def handle(request):\n    return respond(request.body, status=200)\n\n" * 30


def cpu_seconds() -> float:
    return sum(sum(resource.getrusage(who)[:2]) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        for number in range(int(sys.argv[1]) if sys.argv[1:] else 100_000):
            path = root / f"part{number // 100}" / f"{number}.py"
            path.parent.mkdir(exist_ok=True)
            path.write_text(FILLER + (f'home = os.environ["HOME_{number}"]\n' if number % 100 == 99 else ""))
        subprocess.run(["git", "init", "-q", root], check=True)
        scope = Scope(root, (root,))
        searches: dict[str, Callable[[], str]] = {
            "exact": lambda: match_files(scope, "os.environ").note(),
            "regex": lambda: match_files(scope, r"environ\[.\w+", regex=True).note(),
            "ranked": lambda: search_files(scope, ["Where is the home read from the environment?"], limit=12)[0].note(),
        }
        for name, search in searches.items():
            start = cpu_seconds()
            note = search()
            print(f"{name}: {cpu_seconds() - start:.1f} s of CPU. {note}")


if __name__ == "__main__":
    main()
