"""A passage as a claim's statement, which is one line of Markdown. The whole passage stays in the quote."""

import re
from itertools import chain, groupby
from pathlib import PurePosixPath

from surefoot.prose import urls
from surefoot.prose.terms import terms
from surefoot.text import one_line
from surefoot.workers.extractive.queries import definitions, split

PROSE_FILES = ("", ".md", ".markdown", ".mdx", ".rst", ".txt", ".adoc", ".pdf")
COMMENT = re.compile(r"""^(?:#+:?(?= |$)|//[/!]?|/\*+|\*(?= |$)|--(?= )|r?\"{3}|r?'{3})|(?:\*/|\"{3}|'{3})$""")
KEYWORD = r"if|elif|else|for|while|return|raise|import|from \S+ import|class|try"
CODE = re.compile(rf"[=;{{}}\[\]]|\w\(|^\w+: [\w.]+(?: \| [\w.]+)*,?$|^(?:{KEYWORD})\b")
CODE_SPAN = re.compile(r"`+([^`]+)`+")
ROLE = re.compile(r":\w{2,9}:(?=`)")  # of reStructuredText
BLANK_LINE = re.compile(r"\n[ \t]*\n")
LINK = re.compile(r"\[([^\[\]]{1,200})\]\([^()\s]{1,500}\)")
HEADING = re.compile(r"#{1,6} +(.+)")
UNMARKED_HEADING = re.compile(r"\A(.{0,70}\w)\n(?=[A-Z])")
WORDS = re.compile(r"[^\W\d_]+(?: [^\W\d_]+)+")
RULE = re.compile(r"[-=~^*_|: ]{3,}|`{3,}.*")
DEFINITION = re.compile(
    r"([ \t]*)(?:(?:export|pub|public|private|static|async|default) )*"
    r"(?:def|class|function|fn|func|struct|impl|interface) ([A-Za-z_]+)\b"
)
MOST_CODE_LINES = 4


def statement(source: str, passage: str, query: str, before: str) -> str:
    """`before` is the source's text up to the passage."""
    if urls.is_url(source):
        return one_line(UNMARKED_HEADING.sub(r"\1: ", passage))
    wanted = set(terms(query))
    wanted |= {bound + term for bound in ("max", "min") for term in wanted}
    if PurePosixPath(source).suffix.lower() in PROSE_FILES:
        lines = [line for line in _lines(passage) if line[0] != "|" or wanted & set(terms(line))]
        return " ".join(map(_plain, lines)) or one_line(passage)
    place = _enclosing(before, passage)
    settings = [definitions(part, passage) for part in split(query) if set(terms(part)) & set(terms(passage))]
    if settings and all(settings):
        passage = "\n".join(dict.fromkeys(chain.from_iterable(settings)))
    lines = [line for block in BLANK_LINE.split(passage) if wanted & set(terms(block)) for line in _lines(block)]
    text = " ".join(_parts(lines, wanted)).strip("… ") or _span(one_line(passage))
    return f"In `{place}`: {text}" if place else text


def _plain(line: str) -> str:
    """A line of a document, without the marks of a heading, a table row or a link."""
    if heading := HEADING.match(line):
        return f"{heading[1]}:"
    row = line.strip("| ").replace(" | ", ": ", 1).replace(" | ", "; ") if line[0] == "|" else line
    return LINK.sub(r"\1", row).replace("**", "")


def _lines(text: str) -> list[str]:
    return [line for line in map(one_line, text.split("\n")) if line and not RULE.fullmatch(line)]


def _parts(lines: list[str], wanted: set[str]) -> list[str]:
    """Comments as prose, and of the code only the lines that the query is about."""
    parts = []
    code = [line for line in lines if not _is_prose(line)]
    matching = sorted((line for line in code if wanted & set(terms(line))), key=lambda x: -len(wanted & set(terms(x))))
    shown = (code if len(code) <= 2 and matching else matching)[:MOST_CODE_LINES]
    for prose, group in groupby(lines, _is_prose):
        if prose:
            text = " ".join(COMMENT.sub("", line).strip() for line in group)
            parts.append(CODE_SPAN.sub(r"`\1`", ROLE.sub("", text)).strip())
        else:
            parts += [_span(line) if line in shown else "…" for line in group]
    return [part for part, _ in groupby(filter(None, parts))]


def _is_prose(line: str) -> bool:
    words = CODE_SPAN.sub("", line)
    wordy = len(words.split()) > 3 or words.endswith(".") or WORDS.fullmatch(words) is not None or not words
    return bool(COMMENT.match(line)) or (wordy and not CODE.search(words.removesuffix(";")) and line[0] not in "\"'")


def _span(code: str) -> str:
    return f"`{code.replace('`', '')}`"


def _enclosing(before: str, passage: str) -> str:
    """The class and function that a passage lies in, by indentation."""
    *earlier, opening = before.split("\n")
    depth, names = _indent(opening + passage), []
    for line in reversed(earlier):
        if line.strip() and _indent(line) < depth and line.lstrip()[0] not in ")#":
            depth = _indent(line)
            names += [found[2]] if (found := DEFINITION.match(line)) else []
    return ".".join(reversed(names))


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip(" \t"))
