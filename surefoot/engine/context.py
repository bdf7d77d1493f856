"""What the user already knows. It shapes the questions and is never evidence."""

from collections.abc import Iterable
from pathlib import Path

from surefoot import limits
from surefoot.config.load import Config
from surefoot.errors import InputError
from surefoot.files import path_from, read_text
from surefoot.prose.secrets import redact

REPORTS = ("packet.md", "research.md", "report.md")


def gather_context(config: Config, named: Iterable[str]) -> dict[str, str]:
    """Texts by name: the files that config and `--context` name, and the project's standing facts."""
    paths = [*config.paths("memory_files"), *config.paths("persistent_facts"), *(config.root / name for name in named)]
    files = list(dict.fromkeys(map(_report, paths)))
    _check_size(sum(path.stat().st_size for path in files))
    texts = {path_from(config.root, path): read_text(path, limits.CONTEXT_BYTES).strip() for path in files}
    if facts := [fact for fact in config.texts("persistent_facts") if fact not in texts.values()]:
        texts["persistent_facts"] = "\n".join(facts)
    _check_size(sum(map(len, texts.values())))
    if binary := [name for name, text in texts.items() if "\0" in text]:
        raise InputError(f"{binary[0]} is not text, so it cannot be context. Save it as Markdown or plain text.")
    return {name: redact(text).text for name, text in texts.items() if text}


def _check_size(size: int) -> None:
    if size > limits.CONTEXT_BYTES:
        limit = limits.size(limits.CONTEXT_BYTES)
        raise InputError(f"The context is over the limit of {limit}. Name fewer files, or trim them.")


def _report(path: Path) -> Path:
    """A packet or run folder stands for its report."""
    if not path.is_dir():
        return path
    if found := next((path / name for name in REPORTS if (path / name).is_file()), None):
        return found
    raise InputError(f"--context {path} holds none of {', '.join(REPORTS)}. Name a file, or a published run or packet.")
