"""Reading a pack that is written as prose under labels or headings, as BMAD's are."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from textwrap import dedent

from surefoot.config.prose_classes import read_two_source, read_windows
from surefoot.errors import InputError
from surefoot.pack import Dimension, Pack
from surefoot.prose.characters import INVISIBLE
from surefoot.slug import has_words, slug
from surefoot.text import printable, shorten

PARTS = {
    "serves": "serves|when",
    "dimensions": "(?:priority |prioriti[sz]ed |research )?dimensions",
    "craft": "(?:source )?(?:craft|rules?)",
    "freshness": "freshness",
    "two_source": "(?:two|2)[- ]source",
    "feeds": "feeds",
}
PART = "|".join(f"(?P<{name}>{words})" for name, words in PARTS.items())
LABEL_WORDS = rf"(?:{PART})(?: (?:bars?|windows?|class(?:es)?|claims))?(?: \([^()]*\))?"
LABEL = re.compile(rf"(?P<italic>[*_]?){LABEL_WORDS}(?P=italic)?(?: ?[:：](?P=italic)?| [—–] |$)", re.I)
FRONT_MATTER = re.compile(r"\A---\n[\w-]+:.*?\n---\n", re.S)
HEADING = re.compile(r"#{1,6} +(?:\d{1,2}\. )?")
ITEM = re.compile(r"( *)(?:\d{1,3}[.)]?|[-*+•]) +(.*)")
NAME_END = re.compile(r" [—–-]{1,2} |—|: ")
ANONYMOUS = re.compile(r"\b(?:anonymi[sz]e|user ?names|redact)", re.I)


def read_prose_pack(text: str, name: str) -> Pack:
    parts = _parts(_as_seen(text))
    above, listed = _dimension_items(parts["dimensions"])
    dimensions = _dimensions(listed)
    if not dimensions:
        raise InputError(f'{name} lists no dimensions. Add a line "Dimensions:" with a numbered list under it.')
    freshness, unread = read_windows(_items(parts["freshness"]))
    two_source = _items(parts["two_source"])
    # Windows that could not be read as data still reach the researchers as words.
    craft = [parts["craft"], parts["other"], *(f"Freshness: {phrase}" for phrase in unread)]
    return Pack(
        code="",
        name=parts["title"],
        when=" ".join(parts["serves"].split()),
        dimensions=dimensions,
        craft="\n\n".join(filter(None, craft)),
        freshness=freshness,
        two_source=read_two_source(two_source, freshness),
        two_source_note="; ".join(two_source),
        feeds=tuple(feed.strip(" .") for item in _items(parts["feeds"]) for feed in re.split("[·;]", item)),
        anonymise=bool(ANONYMOUS.search(parts["craft"])),
        warnings=tuple(f"{name}: {warning}" for warning in _warnings(above, bool(freshness), unread)),
    )


def _warnings(above: str, has_windows: bool, unread: list[str]) -> Iterator[str]:
    if above and not above.endswith(":"):
        yield f"{shorten(above, 60)!r} stands above the list of dimensions, so it is none. Number it if it is one."
    fix = 'Write each under "Freshness:" as in "pricing ≤ 3 mo".'
    if not has_windows:
        yield f"no freshness windows could be read, so no class of claim has its own. {fix}"
    else:
        yield from (f"the freshness window {phrase!r} could not be read. {fix}" for phrase in unread)


def _as_seen(text: str) -> str:
    """Without colour codes, odd spaces and all else that does not show, any of which would hide a label."""
    lines = "\n".join(printable(line) for line in text.splitlines())
    visible = re.sub(f"[{INVISIBLE}]", "", lines).expandtabs(4)
    return unicodedata.normalize("NFC", re.sub(r"[^\S\n]", " ", visible))


def _parts(text: str) -> dict[str, str]:
    """The text under each label. What stands under a heading that is none of ours goes to "other"."""
    lines: dict[str, list[str]] = defaultdict(list)
    part = "other"
    for line in FRONT_MATTER.sub("", text).replace("**", "").split("\n"):
        heading = HEADING.match(line)
        bare = line[heading.end() if heading else 0 :].replace("__", "").strip()
        if label := LABEL.match(bare):
            part = str(label.lastgroup)
            lines[part].append(bare[label.end() :].strip())
        elif heading and not lines["title"] and part == "other":
            lines["title"].append(bare)
        else:
            part = "other" if heading else part
            lines[part].append(line.rstrip())
    return defaultdict(str, {part: dedent("\n".join(found)).strip() for part, found in lines.items()})


def _items(text: str) -> list[str]:
    """The items of a list or the rows of a table, or else the paragraphs, each on one line."""
    items: list[list[str]] = []
    is_open = False
    for line in text.split("\n"):
        item = ITEM.match(line)
        if line.startswith("|"):
            cells = [cell.strip() for cell in line.strip("| ").split("|")]
            if set(line) <= set("|-: "):
                del items[-1:]  # The row above the rule is the header.
            else:
                items.append([": ".join(cells[1:] if cells[0].isdigit() else cells)])
        elif item and not (items and len(item[1]) >= 2):
            items.append([item[2]])
        elif line and items and (is_open or line.startswith(" ")):
            items[-1].append(line)
        elif line:
            items.append([line])
        is_open = bool(line)
    return [" ".join(" ".join(item).split()) for item in items]


def _dimension_items(text: str) -> tuple[str, list[str]]:
    """The words above a list or table, and its items. With neither, the dimensions are phrases."""
    lines = text.split("\n")
    first = next((at for at, line in enumerate(lines) if ITEM.match(line) or line.startswith("|")), None)
    if first is None:
        return "", re.split("[;·→]", " ".join(lines))
    return " ".join(lines[:first]).strip(), _items("\n".join(lines[first:]))


def _dimensions(items: list[str]) -> tuple[Dimension, ...]:
    dimensions: dict[str, Dimension] = {}
    for position, item in enumerate(items, 1):
        name, *ask = (piece.strip(" .*_") for piece in NAME_END.split(item, maxsplit=1))
        if has_words(name):
            code = slug(name)
            while code in dimensions:
                code += f"-{position}"
            dimensions[code] = Dimension(code, name, ask[0] if ask else name)
    return tuple(dimensions.values())
