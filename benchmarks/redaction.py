"""Both errors of redaction: seeded random secrets that survive it, and lines of real code that it changes.

Run `python -m benchmarks.redaction [FOLDER] [--show]`. The code is Python's own library unless a folder is given.
"""

import random
import string
import sys
import sysconfig
import time
from collections.abc import Iterator
from pathlib import Path

from surefoot.prose.secrets import redact

FORMS = (
    "DB_PASSWORD=%s",
    "export SMTP_PASS_PROD=%s",
    "SECRET_KEY = '%s'",
    '  "clientSecret": "%s",',
    "  password: %s",
    "password = %s",
    "spring.datasource.password=%s",
    "define('DB_PASSWORD', '%s');",
    "- name: API_KEY\n  value: %s",
    'pw = os.environ.get("DB_PASSWORD", "%s")',
    'const key = process.env.API_KEY || "%s";',
    "**Password:** `%s`",
    "DATABASE_URL=postgres://app:%s@db.example.com/app",
    "MAPS_KEY=%s",
    "CI_TOKEN: %s",
)
ALPHABETS = (
    string.ascii_letters + string.digits + "!#$%&()*+,-./:;<=>?@[]^_{|}~",
    string.ascii_letters + string.digits + "+/",
    string.ascii_lowercase + string.digits + "!@#$%^&*(-_=+)",
    string.digits + "abcdef",
)


def leaks(seed: int, each: int) -> Iterator[str]:
    """The lines of which six characters of the value, in a row, are left."""
    chance = random.Random(seed)
    for form in FORMS:
        for number in range(each):
            value = "".join(chance.choices(ALPHABETS[number % len(ALPHABETS)], k=chance.randint(12, 40)))
            left = redact(form % value).text
            if any(value[at : at + 6] in left for at in range(len(value) - 5)):
                yield form % value


def main() -> None:
    show, folders = "--show" in sys.argv, [Path(word) for word in sys.argv[1:] if word != "--show"]
    leaked = list(leaks(seed=1, each=400))
    changed: list[str] = []
    lines, size, seconds = 0, 0, 0.0
    folder = folders[0] if folders else Path(sysconfig.get_path("stdlib"))
    for path in sorted(path for suffix in ("py", "js", "ts", "md") for path in folder.rglob(f"*.{suffix}")):
        if not path.is_file() or {"test", "tests", "site-packages"} & set(path.relative_to(folder).parts):
            continue
        text = path.read_text(encoding="utf-8", errors="replace")
        start = time.process_time()
        left = redact(text).text
        seconds += time.process_time() - start
        pairs = list(zip(text.split("\n"), left.split("\n"), strict=True))
        changed += [
            f"{path.name}: {after.strip()[:150]} <- {line.strip()[:99]}" for line, after in pairs if line != after
        ]
        lines, size = lines + len(pairs), size + len(text)
    if show:
        print(*leaked, *changed, sep="\n")
    print(f"Secrets left: {len(leaked)} of {400 * len(FORMS):,}")
    print(f"Lines of code changed: {len(changed)} of {lines:,}, at {size / 1e6 / seconds:.0f} MB/s")


if __name__ == "__main__":
    main()
