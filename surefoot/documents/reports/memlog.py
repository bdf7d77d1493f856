"""Reading a .memlog.md, the append-only ledger of a deep-recon run."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

from surefoot.errors import InputError
from surefoot.prose.characters import as_seen

# An indented line belongs to the entry above it, unless it is tagged as a claim.
ENTRY = re.compile(r"(?:\s+(?=.\s+\(claim\b))?[-*+•]\s+(?:\((?P<type>[\w-]+)(?: by (?P<by>[^)]*))?\)\s*)?(?P<text>.*)")
DASH = re.compile(r" (?:--|[–-]) |—")
NAMES = "ref|status|class|pub"
FIELD = re.compile(rf"\b({NAMES})=((?:(?!\b(?:{NAMES})=).){{0,120}})", re.I)
BARE_FIELD = re.compile(rf"\b(?:{NAMES})=\S* ?", re.I)
REF = re.compile(r"(?:\[[^\]]*\],? ?)+|[\w.-]+")
WORD = re.compile(r"[\w/-]+")


@dataclass(frozen=True)
class Claim:
    """`ref`, `claim_class` and `published` are as written, and empty where the line has none."""

    ref: str
    status: str
    claim_class: str
    published: str
    text: str
    line: int


@dataclass(frozen=True)
class Entry:
    type: str
    by: str
    text: str
    line: int
    claim: Claim | None


@dataclass(frozen=True)
class Memlog:
    front_matter: Mapping[str, str]
    entries: tuple[Entry, ...]

    def histories(self) -> list[list[Claim]]:
        """The lines about each claim, oldest first. Lines with one ref are one claim; a line with none stands alone."""
        lines: dict[str | int, list[Claim]] = {}
        for claim in (entry.claim for entry in self.entries if entry.claim):
            lines.setdefault(claim.ref or claim.line, []).append(claim)
        return list(lines.values())

    def claims(self) -> list[Claim]:
        """Each claim as it stands: its last line, with what that leaves out taken from the lines before."""
        return [_latest(history) for history in self.histories()]


def parse_memlog(text: str, name: str) -> Memlog:
    if "\0" in text:
        raise InputError(f"{name} is not a text file. Give the run's .memlog.md, saved as UTF-8.")
    lines = as_seen(text).split("\n")
    front_matter, body_start = _front_matter(lines)
    matches = ((number, ENTRY.match(line)) for number, line in enumerate(lines, 1) if number > body_start)
    return Memlog(front_matter, tuple(_entry(match, number) for number, match in matches if match))


def _front_matter(lines: list[str]) -> tuple[dict[str, str], int]:
    """Plain `key: value` lines, which are not YAML: a value may hold a colon or a hash without quotes."""
    rules = [at for at, line in enumerate(lines) if line.strip() == "---"]
    if len(rules) < 2 or any(line.strip() for line in lines[: rules[0]]):
        return {}, 0
    pairs = (line.partition(":") for line in lines[rules[0] + 1 : rules[1]])
    return {key.strip(): _unquoted(value.strip()) for key, colon, value in pairs if colon}, rules[1] + 1


def _unquoted(value: str) -> str:
    is_quoted = value[:1] in ("'", '"') and value.find(value[0], 1) == len(value) - 1
    return value[1:-1] if is_quoted else value


def _entry(match: re.Match[str], line: int) -> Entry:
    kind, text = (match["type"] or "note").lower(), " ".join(match["text"].split())
    return Entry(kind, match["by"] or "", text, line, _claim(text, line) if kind == "claim" else None)


def _claim(text: str, line: int) -> Claim:
    head, *tail = DASH.split(text, maxsplit=1)
    # Fields stand before the dash, so a statement that mentions `status=404` sets nothing.
    has_head = bool(tail and FIELD.search(head))
    statement = tail[0] if has_head else BARE_FIELD.sub("", text)
    found = FIELD.findall((head if has_head else text).replace("\\", ""))
    fields = {name.lower(): value.strip(" ,;\"'`") for name, value in reversed(found)}
    return Claim(
        ref=_ref(fields.get("ref", "")),
        status=_word(fields.get("status", "")).lower() or "unknown",
        claim_class=_word(fields.get("class", "")),
        published=fields.get("pub", "") if has_head else fields.get("pub", "").partition(" ")[0],
        text=statement.strip(" —"),
        line=line,
    )


def _ref(value: str) -> str:
    """`[3]`, `3` and `03` are one ref; `9b` is not `9`."""
    match = REF.match(value)
    names = re.findall(r"[\w.-]+", match[0]) if match else []
    return ",".join(re.sub(r"^0+(?=\d)", "", name.rstrip(".")) for name in names)


def _word(value: str) -> str:
    match = WORD.match(value)
    return match[0] if match else ""


def _latest(history: list[Claim]) -> Claim:
    def last(field: str) -> str:
        return next((value for claim in reversed(history) if (value := getattr(claim, field))), "")

    return replace(history[-1], claim_class=last("claim_class"), published=last("published"), text=last("text"))
