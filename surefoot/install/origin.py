"""The git URL that a teammate installs the program from. It is committed, so it never holds a credential."""

import json
import re
import subprocess
from importlib.metadata import distributions
from urllib.parse import quote, urlsplit, urlunsplit
from urllib.request import url2pathname

from surefoot.errors import InputError

SCP_STYLE = re.compile(r"([\w.-]+@[\w.-]+):/?(.+)")
SAFE_HOST = re.compile(r"(?:[\w.-]+@)?\w[\w.-]*(?::\d+)?", re.ASCII)


def clean_url(url: str) -> str:
    """A git URL as `uv` and `pipx` take it, safe to paste into any shell; empty for anything else."""
    url = url.strip().removeprefix("git+")
    if scp := SCP_STYLE.fullmatch(url):
        url = f"ssh://{scp[1]}/{scp[2]}"
    try:
        parts = urlsplit(url)
        path = quote(parts.path, safe="/%@+~:")
    except ValueError:
        return ""
    host = parts.netloc.rpartition("@")[2]
    # Over HTTP the user name is often the token itself. Over SSH it is the account, and needed.
    if parts.scheme == "ssh" and parts.username:
        host = f"{parts.username}@{host}"
    is_remote = parts.scheme in ("https", "http", "ssh", "git") and SAFE_HOST.fullmatch(host)
    is_local = parts.scheme == "file" and not host
    if not (is_remote or is_local) or not path.strip("/"):
        return ""
    return "git+" + urlunsplit((parts.scheme, host, path, "", ""))


def given_url(url: str) -> str:
    if cleaned := clean_url(url):
        return cleaned
    # The value is not repeated: it may hold a token.
    raise InputError(
        "--source is not a git URL. Give one such as https://HOST/TEAM/surefoot or git@HOST:TEAM/surefoot."
    )


def own_url() -> str:
    """Where this program came from. A local clone gives its own remote, if it has one. Empty if that is no git URL."""
    records = (found.read_text("direct_url.json") for found in distributions(name="surefoot"))
    record = json.loads(next(records, None) or "{}")
    url = record.get("url", "")
    remote = _remote_of(url) if url.startswith("file:") and "archive_info" not in record else ""
    if not clean_url(remote) or remote.startswith("file:"):
        remote = url if "vcs_info" in record else ""  # A local git URL serves a team that shares a disk.
    revision = record.get("vcs_info", {}).get("requested_revision")
    return clean_url(f"{remote}@{revision}" if remote and revision else remote)


def _remote_of(folder_url: str) -> str:
    # Naming the .git folder keeps git from climbing into a repository that merely surrounds the source.
    git_folder = f"{url2pathname(urlsplit(folder_url).path)}/.git"
    command = ["git", "--git-dir", git_folder, "config", "--local", "--get", "remote.origin.url"]
    try:
        return subprocess.run(command, capture_output=True, errors="replace", timeout=5).stdout.strip()
    except (OSError, subprocess.TimeoutExpired):
        return ""


def how_to_install(url: str, again: bool = False) -> str:
    """Never by bare name: on the package index that name is someone else's."""
    command = f"`uv tool install {'--reinstall ' if again else ''}{url or 'git+URL'}`"
    return command if url else f"{command} (URL is the git repository that Surefoot came from)"
