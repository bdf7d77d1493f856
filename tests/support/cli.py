"""Runs the program as its users do: a real process, real files, and none of this machine's settings."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

PROGRAM = shutil.which("surefoot", path=Path(sys.executable).parent)


class Surefoot:
    def __init__(self, folder):
        self.project, self.home, self.bin = folder / "project", folder / "home", folder / "bin"
        for path in (self.project / ".git", self.home, self.bin):
            path.mkdir(parents=True)
        # A PATH of our own, so that no test can reach a harness that would spend its owner's money.
        for program in (PROGRAM, shutil.which("git")):
            (self.bin / Path(program).name).symlink_to(program)
        self.env = {"PATH": str(self.bin), "HOME": str(self.home), "USERPROFILE": str(self.home), "LANG": "C.UTF-8"}
        self.env["SUREFOOT_BROWSER"] = "off"
        self.env |= {name: os.environ[name] for name in ("SYSTEMROOT",) if name in os.environ}

    def __call__(self, *args, code=0, stdin="", cwd=None, timeout=120, **env):
        """Run a command and assert its exit code; `code=None` takes any that is no crash."""
        done = subprocess.run(
            [PROGRAM, *map(str, args)],
            cwd=cwd or self.project,
            env=self.env | env,
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            timeout=timeout,
        )
        assert done.returncode in ((0, 1, 2) if code is None else (code,)), done.stdout + done.stderr
        assert "Traceback" not in done.stderr, done.stderr
        return done

    def json(self, *args, **options):
        return json.loads(self(*args, "--json", **options).stdout)

    def write(self, name, content):
        """Write a file into the project, or into the home for a name that starts with `~/`."""
        path = self.home / name[2:] if name.startswith("~/") else self.project / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path
