"""A small code base, and workers' results that make a good packet about it."""

import json
import os
import shutil
import subprocess

from surefoot.files import digest
from surefoot.workflows.recon.packet import view
from tests.recon import oat
from tests.support.lead import Lead, call, claim, sentence

QUESTION = "How often does the client retry?"
NET = "MAX_RETRIES = 3\n\n\ndef get(url):\n    return attempt(url, MAX_RETRIES)\n"
UPLOAD = "def upload(data):\n    return attempt(data, settings.upload_retries)\n"
LIMIT, USE = "gather-1.1", "gather-1.2"
CLAIMS = [
    claim("MAX_RETRIES is 3.", "src/net.py", "MAX_RETRIES = 3"),
    claim("Every request is tried MAX_RETRIES times.", "src/net.py", "return attempt(url, MAX_RETRIES)", "c2"),
]
OVERRIDE = [{"source": "src/upload.py", "quote": "attempt(data, settings.upload_retries)"}]


def verdicts(usual, others=None, **fields):
    """A reviewer that says `usual` of every claim but those in `others`, whose row is None to leave one out."""

    def review(given):
        quotes = {row["id"]: row["quote"][:1000] for row in given.get("passages", ())}
        rows = []
        for unit in given["units"]:
            if row := (others or {}).get(unit["id"], {"verdict": usual}):
                rows.append({"unit": unit["id"], **({"quote": quotes[unit["cites"][0]]} if quotes else {}), **row})
        return {"reviews": rows, **fields}

    return review


CHALLENGE = {"verdict": "contradicted", "note": "Uploads have their own limit.", "evidence": OVERRIDE}
CHALLENGER = verdicts("affirmed", {USE: CHALLENGE})
GOOD = {
    "map": {"questions": [{"text": "What limits the retries?", "queries": ["MAP-HINT"]}]},
    "gather": {"claims": CLAIMS},
    "redundant-gather": {"claims": CLAIMS[:1]},
    "compile": lambda given: {
        "answer": [sentence(f"In sum: {row['statement']}", row["id"]) for row in given["claims"][:8]]
    },
    "semantic-verification": verdicts("affirmed"),
    "adversarial": verdicts("affirmed"),
    "coverage": verdicts("affirmed"),
    "redundant-verification": verdicts("affirmed"),
    "contradiction-resolution": lambda given: {
        "reviews": [{"unit": row["id"], "verdict": "not-shown", "note": "Run it."} for row in given["units"]]
    },
}


def write_sources(surefoot):
    surefoot.write("src/net.py", NET)
    surefoot.write("src/upload.py", UPLOAD)


def commit(folder):
    settings = "user.name=t", "user.email=t@example.com", "gc.auto=0", "maintenance.auto=false"
    git, env = ["git", *(word for each in settings for word in ("-c", each))], {"PATH": os.environ["PATH"]}
    for command in ("init", "add -A", "commit -m Start"):
        subprocess.run([*git, *command.split()], cwd=folder, check=True, capture_output=True, env=env)


class Recon(Lead):
    def __init__(self, surefoot, *flags):
        super().__init__(surefoot, "recon", QUESTION, *flags)

    def play(self, script=None, until=None):
        return super().play(GOOD | (script or {}), until)

    def file(self, name):
        return json.loads((self.folder / name).read_bytes())

    @property
    def manifest(self):
        return self.file("manifest.json")

    @property
    def gaps(self):
        return [gap["code"] for gap in self.manifest["gaps"]]

    def section(self, title):
        return self.report.split(f"## {title}\n")[1].split("\n## ")[0]

    def verified(self):
        self("verify", self.folder)
        assert list(oat.broken_rules(self.folder)) == []
        return self


def codes(surefoot, folder):
    """The codes of the errors that `verify` finds."""
    done = call(surefoot, "verify", folder, "--json", code=None)
    found = {error["code"] for error in json.loads(done.stdout)["errors"] if error["severity"] == "error"}
    assert done.returncode == bool(found)
    return found


def without_journal(folder, place):
    return shutil.copytree(folder, place, ignore=shutil.ignore_patterns("journal.jsonl", "cache", "tasks"))


def forge(folder, name, change):
    """Change a file and bring every digest up to date, as one who knows the format would."""
    value = json.loads((folder / name).read_bytes())
    change(value)
    _replace(folder, folder / name, (json.dumps(value, indent=2) + "\n").encode())
    reseal(folder / "packet.md")


def reseal(path):
    if view.is_sealed(data := path.read_bytes()):
        path.write_bytes(view.sealed(data[: data.rindex(b"<!--")].decode()).encode())


def _replace(folder, path, data):
    old, new = digest(path.read_bytes()).encode(), digest(data).encode()
    twins = [other for other in folder.rglob("*.json") if other.read_bytes() == path.read_bytes()]
    for twin in (path, *twins):
        twin.write_bytes(data)
    for other in [*folder.rglob("*.json"), folder / "packet.md"] if old != new else ():
        if old in other.read_bytes():
            _replace(folder, other, other.read_bytes().replace(old, new))


def put(path, value):
    """A change at a dotted path: None removes what is there, and a last `+` appends."""

    def change(file):
        *parents, last = [int(key) if key.lstrip("-").isdigit() else key for key in path.split(".")]
        for key in parents:
            file = file[key]
        if value is None:
            del file[last]
        elif last == "+":
            file.append(value)
        else:
            file[last] = value

    return change
