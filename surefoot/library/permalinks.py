"""Addresses of cited files at the commit that was read, on the repository's own host."""

from functools import cache
from urllib.parse import quote, urlsplit

from surefoot.engine.journal import Run
from surefoot.library import history

# By a word in the host's name: the way to a file, to its first line, and on to its last. Others follow GitHub.
GITHUB = ("blob", "L", "-L")
HOSTS = {"gitlab": ("-/blob", "L", "-"), "bitbucket": ("src", "lines-", ":"), "codeberg": ("src/commit", "L", "-L")}
RENDERED = (".md", ".markdown", ".mdx", ".rst", ".adoc", ".csv")  # Hosts show these with no line numbers unless asked.


class Permalinks:
    def __init__(self, run: Run, remote: str) -> None:
        """`remote` is a URL without credentials, or empty."""
        parts = urlsplit(remote.removeprefix("git+"))
        host = parts.netloc if parts.scheme in ("http", "https") else parts.hostname
        scheme = "http" if parts.scheme == "http" else "https"
        self._base = f"{scheme}://{host}{parts.path.rstrip('/').removesuffix('.git')}" if host else ""
        self._style = next((style for word, style in HOSTS.items() if word in (host or "")), GITHUB)
        self._prefix = history.git(run.root, "rev-parse", "--show-prefix").strip("\n")
        self.commit = cache(lambda ref: history.commit_as_read(run, run.state.sources[ref])[0])

    def url(self, ref: str, lines: tuple[int, ...] = ()) -> str:
        """Empty if there is no host, or the file was never committed as the run read it."""
        if not self._base or not (commit := self.commit(ref)):
            return ""
        way, first, last = self._style
        url = f"{self._base}/{way}/{commit}/{quote(self._prefix + ref)}"
        if not lines:
            return url
        plain = "?plain=1" if ref.lower().endswith(RENDERED) else ""
        return f"{url}{plain}#{first}{lines[0]}" + (f"{last}{lines[-1]}" if lines[-1] > lines[0] else "")


def remote_of(run: Run) -> str:
    """As git has it, credentials and all."""
    names = history.git(run.root, "remote").split()
    name = "origin" if "origin" in names else next(iter(names), "")
    return history.git(run.root, "config", "--get", f"remote.{name}.url") if name else ""
