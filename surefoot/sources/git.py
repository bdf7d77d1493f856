"""Which commit a folder is at. A repository's config can name programs for git to run, so those are switched off."""

import os
import subprocess
from pathlib import Path

SECONDS = 10
SAFE_CONFIG = {"core.fsmonitor": "false", "core.hooksPath": os.devnull, "protocol.allow": "never"}


def revision(root: Path) -> tuple[str, bool] | None:
    """HEAD and whether tracked files differ from it; None without git, a repository or a commit."""
    head = _git(root, SAFE_CONFIG, "rev-parse", "--verify", "HEAD")
    if not head:
        return None
    filters = _git(root, SAFE_CONFIG, "config", "--null", "--name-only", "--get-regexp", r"^filter\.") or ""
    config = SAFE_CONFIG | dict.fromkeys(filter(None, filters.split("\0")), "")
    changes = _git(root, config, "status", "--porcelain", "--untracked-files=no", "--ignore-submodules", "--no-renames")
    return head.strip(), changes != ""


def _git(root: Path, config: dict[str, str], *args: str) -> str | None:

    env = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    env |= {"GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1", "GIT_CONFIG_COUNT": str(len(config))}
    for number, (key, value) in enumerate(config.items()):
        env |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
    try:
        done = subprocess.run(
            ["git", "-C", root, *args], env=env, stdin=subprocess.DEVNULL, capture_output=True, timeout=SECONDS
        )
    except (OSError, subprocess.TimeoutExpired):
        return None
    return os.fsdecode(done.stdout) if done.returncode == 0 else None
