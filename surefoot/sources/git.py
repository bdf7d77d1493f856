"""Asking git. A repository's config can name programs for git to run, so those are switched off."""

import os
import subprocess
from pathlib import Path

SECONDS = 30
SAFE_CONFIG = {
    "core.fsmonitor": "false",
    "core.hooksPath": os.devnull,
    "protocol.allow": "never",
    "log.showSignature": "false",
}
# These say where the user's own config is, and so which files they ignore. The others could name another repository.
KEPT_VARIABLES = ("GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_CONFIG_NOSYSTEM")


def revision(root: Path) -> tuple[str, bool] | None:
    """HEAD and whether tracked files differ from it; None without git, a repository or a commit."""
    head = ask(root, "rev-parse", "--verify", "HEAD")
    if not head:
        return None
    status = ("status", "--porcelain", "--untracked-files=no", "--ignore-submodules", "--no-renames")
    return head.strip(), ask(root, *status, config=without_filters(root)) != ""


def without_filters(root: Path) -> dict[str, str]:
    """The config for a command that reads the working tree's files, which git would pass through filter programs."""
    filters = ask(root, "config", "--null", "--name-only", "--get-regexp", r"^filter\.") or ""
    return dict.fromkeys(filter(None, filters.split("\0")), "")


def ask(folder: Path, *args: str, config: dict[str, str] | None = None) -> str | None:
    """What git prints; None if it fails."""
    done = run(folder, *args, config=config)
    return os.fsdecode(done.stdout) if done and done.returncode == 0 else None


def run(
    folder: Path, *args: str, config: dict[str, str] | None = None, given: bytes = b""
) -> subprocess.CompletedProcess[bytes] | None:
    """None if git is not installed or takes too long."""
    settings = SAFE_CONFIG | (config or {})
    env = {name: value for name, value in os.environ.items() if not name.startswith("GIT_") or name in KEPT_VARIABLES}
    env |= {"GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1", "GIT_CONFIG_COUNT": str(len(settings))}
    for number, (key, value) in enumerate(settings.items()):
        env |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
    try:
        return subprocess.run(["git", "-C", folder, *args], env=env, input=given, capture_output=True, timeout=SECONDS)
    except (OSError, ValueError, subprocess.TimeoutExpired):
        return None
