"""A run's .memlog.md, in the grammar of BMAD's memlog: plain front matter, then one line for each entry."""

from collections.abc import Iterable

from surefoot.model import Json
from surefoot.text import one_line


def memlog(about: Json, entries: Iterable[Json], earlier: str = "") -> str:
    """`earlier` is the memlog of another tool, which is continued as it stands."""
    fields = "".join(f"{key}: {one_line(value)}".rstrip() + "\n" for key, value in about.items())
    head = earlier.removesuffix("\n") + "\n" if earlier else f"---\n{fields}---\n\n"
    return head + "".join(f"{_line(entry)}\n" for entry in entries)


def _line(entry: Json) -> str:
    # A memlog is read as text, but previewed as Markdown, where a page's words must open no tag or link.
    text = one_line(entry["text"]).replace("<", "\\<").replace("](", "]\\(")
    if entry["type"] == "claim":
        fields = f"status={entry['status']} class={entry['class']} pub={entry['published'] or 'undated'}"
        text = f"ref=[{entry['ref']}] {fields} — {text}"
    by = f" by {entry['by']}" if entry.get("by") else ""
    return f"- ({entry['type']}{by}) {text}"
