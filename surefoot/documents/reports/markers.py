"""The explicit ways to cite: links, bracketed numbers, footnotes, and ids that lead nowhere."""

import re
from collections.abc import Iterator, Set
from dataclasses import dataclass
from functools import partial

from surefoot import limits
from surefoot.documents.reports.blocks import Block, Run
from surefoot.prose.characters import FULL_STOPS, SUPERSCRIPTS
from surefoot.prose.urls import is_url

MASK = "\ufffc"
LOWER = str.maketrans(SUPERSCRIPTS + "\u200b˒", "0123456789,,")
NUMBERS = r"\d{1,3}(?:(?: ?[,;，、–-] ?| and )(?:(?:cite|web): ?|\^)?\d{1,3}){0,60}"
LABEL = r"(?:cite|web|source|ref|citation|file|attached_file)s?"
PAGES = r", pp?\. ?[\d–-]{1,12}"
FOOTNOTE_KEY = r"[\w.:-]{1,40}"
TURN = r"turn\d{1,4}[a-z_]{1,20}\d{1,5}(?:\ue202?L\d{1,6}(?:-L\d{1,6})?)?"
LETTERED = r"[A-Z]{1,2}\d{1,3}(?:\.\d{1,3})?|\d{1,3}[a-z]"
LETTERED_MARKER = re.compile(rf"\[({LETTERED})\]")
KEYED_FORMS = {
    "footnotes": re.compile(rf"\[\^({FOOTNOTE_KEY})\^?\]"),
    "labelled-numbers": re.compile(rf"\[{LABEL}:? ?({NUMBERS})\]", re.I),
    "numbers": re.compile(rf"[\[【［] ?(?:\^(?=\d+,))?({NUMBERS})(?:{PAGES})? ?[\]】］]"),
}
OPAQUE_FORMS = {
    "private-use-markers": re.compile(
        rf"\ue200(?:file)?cite\ue202[^\ue200\ue201]{{1,2000}}\ue201|【{TURN}】"
        rf"|\ue200?(?:file)?cite(?:[\ue202 ]?{TURN}){{1,60}}\ue201?"
    ),
    "line-markers": re.compile(
        r"【[^【】†]{1,300}†[^【】]{0,80}】|\[\d{1,4}†[^\[\]]{0,80}\]"
        r"|:{0,2}contentReference\[oaicite:\d+\](?:\{index=\d+\})?"
    ),
    "render-tags": re.compile(r"<grok:render/>|<grok:render\b.{0,600}?</grok:render>"),
}
ENTITY = re.compile(r'\ue200?(?:product_)?entity\ue202?\["[^"]{0,80}", ?"([^"]{0,200})"[^\]]{0,400}\]\ue201?')
DEBRIS = re.compile(r"\ue200[^\ue200\ue201]{0,2000}\ue201|\[cite_(?:start|end)\]|[⁂↩\ufe0e\ue200-\ue206]")
FILE_AND_LINE = re.compile(
    r"(?![\d.]+:)(?![\w.-]+\.(?:com|org|net|io):)(?=[^\s:]*?[./][^\s:])[^\s:]+:\d{1,7}(?:[-–]\d{1,7})?"
)
DOMAIN_LABEL = re.compile(
    r"[\w-]+(?:\.[\w-]+)*\.[a-z]{2,}(?:/\S*| ?\+\d+)?|https?://.*|oai_citation:.*|source|link", re.I
)
ASIDE_OPENS = r"[(（\[【](?:(?i:sources?|see|via):? )?"
ASIDE_CLOSES = r"[)）\]】]"
ONLY_LINKS = re.compile(rf"{ASIDE_OPENS}{MASK}[{MASK} ,;，；、]*{ASIDE_CLOSES}")
ATTRIBUTION = re.compile(r"(?:^|\b(?:according to|per|from|says|by) |[:,–—\t(-] ?)$", re.I)
AFTER_STOP = re.compile(rf"(?:[.!?{FULL_STOPS}][\"”’)]?|{MASK}[,;]?|\b[Ss]ources?:) ?$")


@dataclass(frozen=True, slots=True)
class Mark:
    """A stretch of a block that cites. In the plain text, `text` takes its place."""

    start: int
    end: int
    form: str = ""  # none for an export's debris, which cites nothing
    keys: tuple[str, ...] = ()
    target: str = ""
    text: str = ""
    is_mention: bool = False  # a bare address that is a word of its sentence, as in "open http://localhost"


def find_marks(block: Block, keys: Set[str]) -> tuple[list[Mark], str]:
    """The marks in a block, and its text with them and its code masked out. `keys` are the source lists'."""
    marks = list(_links(block))
    masked = "".join(MASK * len(run.text) if _is_sealed(run) else run.text for run in block.runs)
    for find in (_entities, _opaque, _keyed, _debris, partial(_lettered, keys=keys)):
        found = list(find(masked))
        marks += found
        masked = mask(masked, found)
    return marks, masked


def mask(text: str, marks: list[Mark]) -> str:
    return overwrite(text, [(mark.start, MASK * (mark.end - mark.start)) for mark in marks])


def overwrite(text: str, patches: list[tuple[int, str]]) -> str:
    """The text with each patch written over it at its position. The length stays."""
    if not patches:
        return text
    characters = list(text)
    for start, patch in patches:
        characters[start : start + len(patch)] = patch
    return "".join(characters)


def _is_sealed(run: Run) -> bool:
    return run.code or run.escaped or _cites(run)


def _cites(run: Run) -> bool:
    return (bool(run.url) and is_url(run.url)) or (run.code and bool(FILE_AND_LINE.fullmatch(run.text)))


def _links(block: Block) -> Iterator[Mark]:
    spans = [span for span in block.spans() if _cites(span[2])]
    masked = mask(block.text, [Mark(start, end) for start, end, _ in spans])
    asides = {at for aside in ONLY_LINKS.finditer(masked) for at in range(*aside.span())} if spans else set()
    for start, end, run in spans:
        is_apart = start in asides or _stands_apart(masked, start, end)
        if not is_url(run.url):
            yield Mark(start, end, "file-lines", target=run.text, text="" if is_apart else run.text)
        elif numbers := _numbers_in_label(run.text):
            yield Mark(start, end, "numbered-links", numbers, run.url)
        else:
            is_aside = is_apart or _is_tag(run, masked[end : end + 2])
            is_attributed = is_apart or ATTRIBUTION.search(masked, max(0, start - 15), start)
            is_mention = run.text == run.url and not is_attributed
            yield Mark(start, end, "links", target=run.url, text="" if is_aside else run.text, is_mention=is_mention)


def _is_tag(link: Run, after: str) -> bool:
    """Whether a link's label only names its source, and is no part of the sentence."""
    return bool(DOMAIN_LABEL.fullmatch(link.text.strip())) or (":~:text=" in link.url and not re.match(" [a-z]", after))


def _numbers_in_label(label: str) -> tuple[str, ...]:
    """Neighbouring links to one address arrive as one run, such as `[3][7]`."""
    plain = label.translate(LOWER).strip(" ,")
    is_numbers = re.fullmatch(r"\^?\d{1,3}|(?:\[\^?\d{1,3}\] ?)+", plain)
    return tuple(re.findall(r"\d+", plain)) if is_numbers else ()


def _stands_apart(masked: str, start: int, end: int) -> bool:
    """Whether a link follows a finished sentence, and is not the first words of the next."""
    follows = AFTER_STOP.search(masked, max(0, start - 10), start)
    return bool(follows) and not re.match(r"[,:’']? ?[a-z]|:", masked[end : end + 3])


def _entities(text: str) -> Iterator[Mark]:
    return (Mark(*match.span(), text=match[1]) for match in ENTITY.finditer(text))


def _opaque(text: str) -> Iterator[Mark]:
    return (Mark(*match.span(), form) for form, pattern in OPAQUE_FORMS.items() for match in pattern.finditer(text))


def _debris(text: str) -> Iterator[Mark]:
    return (Mark(*match.span()) for match in DEBRIS.finditer(text))


def _keyed(text: str) -> Iterator[Mark]:
    for form, pattern in KEYED_FORMS.items():
        for match in pattern.finditer(text):
            keys = (match[1],) if form == "footnotes" else expand(match[1])
            # Sources count from 1, so `argv[0]` and the interval [0, 1] cite nothing.
            if keys and "0" not in keys:
                yield Mark(*match.span(), form, keys)


def _lettered(text: str, keys: Set[str]) -> Iterator[Mark]:
    """`[S1]` or `[9b]`, which is a marker only where the source list has that key."""
    return (Mark(*found.span(), "numbers", (found[1],)) for found in LETTERED_MARKER.finditer(text) if found[1] in keys)


def expand(numbers: str) -> tuple[str, ...]:
    """The keys that `1, 4-6` names; none if a range runs backwards or is too long to be one of sources."""
    keys: list[int] = []
    for first, last in re.findall(r"(\d+)(?:,? ?[–-],? ?(\d+))?", numbers):
        span = range(int(first), int(last or first) + 1)
        if not 0 < len(span) <= limits.MARKER_RANGE:
            return ()
        keys += span
    return tuple(map(str, dict.fromkeys(keys)))
