"""What every file format is read into: blocks of text runs, with their links and their place in the file."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from typing import Literal

from surefoot.prose.characters import SUPERSCRIPTS
from surefoot.prose.urls import is_url

Kind = Literal["paragraph", "heading", "item", "row", "code", "definition"]

CELL_BREAK = "\t"
RAISE = str.maketrans("0123456789", SUPERSCRIPTS)
URL_PART = r"[^\s<>\"`|()\[\],;।۔\u2018-\u201f\u3000-\u303f\uff00-\uff65\ue200-\ue2ff]+|[,;](?!https?://)"
URL_BRACKET = r"(?:\(|\[(?!\^?\d(?!\d*\]=)))"  # not one that opens a marker, though `?f[0]=x` is part of a URL
# An address keeps the brackets that it opens itself, two deep, and ends at any other.
BARE_URL = re.compile(
    rf"https?://(?:{URL_PART}|{URL_BRACKET}(?:{URL_PART}|{URL_BRACKET}(?:{URL_PART})*[)\]]?)*[)\]]?)+", re.I
)
EAST_ASIAN = r"[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]"
# Where Chinese, Japanese or Korean prose may take over from an address, with no space. `2024年` is part of a name.
GLUED = re.compile(rf"(?<=[A-Za-z\d])(?!(?<=\d)[年月]){EAST_ASIAN}|(?<=/)(?<!://)(?:에서|를|을)$")
ENDS_FOR_SURE = re.compile(r"https?://[^/]+\.[a-z]{2,}(?::\d+)?|.*\.(?:html?|php|aspx?|pdf|md|txt|json)", re.I)
ARTICLE_NAME = re.compile(rf"/(?:wiki|item)/|[?&#]\w*=?[^=&]*$|{EAST_ASIAN}")
ODD_SPACE = r"\t\n\r\f\v\xa0\u2000-\u200a\u202f"
SPACES = re.compile(rf"[ {ODD_SPACE}]{{2,}}|[{ODD_SPACE}]")


@dataclass(frozen=True, slots=True)
class Run:
    text: str
    line: int
    url: str = ""
    code: bool = False
    escaped: bool = False  # a bracket that the author escaped, so that it opens no marker


@dataclass(frozen=True)
class Block:
    kind: Kind
    runs: tuple[Run, ...]
    number: int | None = None  # of an item in a numbered list
    level: int = 0  # of a heading
    continues: bool = False  # a further line of the block before it
    is_quoted: bool = False  # set off as a block quotation
    is_header: bool = False  # a row that is known to open a table

    @cached_property
    def text(self) -> str:
        return "".join(run.text for run in self.runs)

    @cached_property
    def links(self) -> list[Run]:
        return [run for run in self.runs if run.url and is_url(run.url)]

    @property
    def line(self) -> int:
        return self.runs[0].line

    @property
    def unlinked_length(self) -> int:
        return sum(len(run.text) for run in self.runs if not run.url)

    def spans(self) -> Iterator[tuple[int, int, Run]]:
        start = 0
        for run in self.runs:
            yield start, start + len(run.text), run
            start += len(run.text)

    def cells(self) -> tuple[tuple[Run, ...], ...]:
        cells: list[list[Run]] = [[]]
        for run in self.runs:
            if run.text == CELL_BREAK:
                cells.append([])
            else:
                cells[-1].append(run)
        return tuple(map(tuple, cells))


class Writer:
    """Collects runs into blocks. It tidies spaces and turns bare URLs into links, the same for every format."""

    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self._open = Block("paragraph", ())
        self._cells: list[list[Run]] = [[]]
        self.in_quotation = self.in_header = False

    @property
    def is_empty(self) -> bool:
        return not any(run.text.strip() for cell in self._cells for run in cell)

    def add(self, run: Run) -> None:
        self._cells[-1].append(run)

    def start_cell(self) -> None:
        self._cells.append([])

    def next_line(self) -> None:
        if self._open.kind in ("row", "heading"):
            self._cells[-1] += [Run(" ", run.line) for run in self._cells[-1][-1:]]
        else:
            self.start("paragraph", continues=not self.is_empty)

    def start(self, kind: Kind, *, number: int | None = None, level: int = 0, continues: bool = False) -> None:
        if not self.is_empty:
            line = next(run.line for cell in self._cells for run in cell)
            cells = self._cells[1:] or self._cells  # only spaces stand before a row's first cell
            runs = [run for cell in cells for run in (Run(CELL_BREAK, line), *tidy(cell))]
            self.blocks += [replace(self._open, runs=tuple(runs[1:]))] if runs[1:] else []
        self._open, self._cells = Block(kind, (), number, level, continues, self.in_quotation, self.in_header), [[]]

    def code(self, text: str, line: int) -> None:
        self.start("paragraph")
        if text.strip():
            self.blocks.append(Block("code", (Run(text.strip("\n"), line, code=True),)))

    def finish(self) -> list[Block]:
        self.start("paragraph")
        return self.blocks


def superscript(text: str) -> str:
    """Raised digits stay apart from their neighbours, so that 10³ is never read as 103."""
    return text.translate(RAISE) + "\u200b" if re.fullmatch(r"[\d,\s–-]+", text) else text


def tidy(runs: Iterable[Run]) -> list[Run]:
    tidied: list[Run] = []
    for run in _merge(runs):
        text = SPACES.sub(" ", run.text)
        if not tidied or tidied[-1].text.endswith(" "):
            text = text.lstrip(" ")
        if text:
            tidied += _find_urls(run if text == run.text else Run(text, run.line, run.url, run.code, run.escaped))
    if tidied and tidied[-1].text.endswith(" "):
        last = tidied.pop()
        tidied += [replace(last, text=last.text[:-1])] if last.text != " " else []
    return tidied


def _merge(runs: Iterable[Run]) -> Iterator[Run]:
    """Word splits one link, or one word, over several runs."""
    for _, alike in groupby(runs, lambda run: run.url or (run.line, run.code, run.escaped)):
        first, *rest = alike
        yield replace(first, text=first.text + "".join(run.text for run in rest)) if rest else first


def _find_urls(run: Run) -> Iterator[Run]:
    done = 0
    for match in () if run.url or run.code or "://" not in run.text else BARE_URL.finditer(run.text):
        url = written_url(match)
        if match.start() > done:
            yield replace(run, text=run.text[done : match.start()])
        yield Run(url, run.line, url)
        done = match.start() + len(url)
    if done < len(run.text):
        yield replace(run, text=run.text[done:]) if done else run


def written_url(match: re.Match[str]) -> str:
    """The address of a match of `BARE_URL`, without the words and the punctuation of the sentence around it."""
    url = match[0]
    if glued := GLUED.search(url):
        head = url[: glued.start()]
        before, after = match.string[max(0, match.start() - 1) : match.start()], match.string[match.end() :][:2]
        # An address may have such letters of its own, but then it does not sit in the midst of a sentence.
        in_sentence = re.match(EAST_ASIAN, before) or re.match(r"[。，、；！？]| [\uac00-\ud7af]", after)
        if ENDS_FOR_SURE.fullmatch(head) or (in_sentence and not ARTICLE_NAME.search(head)):
            url = head
    return url.rstrip(".,;:!?'*")
