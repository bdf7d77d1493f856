"""Finding a report's source lists, which are not prose: a listed source is not a cited one."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from surefoot.documents.reports.authors import is_reference
from surefoot.documents.reports.blocks import Block, Run
from surefoot.documents.reports.listed_quotes import is_quotation, quotes_under, quotes_within
from surefoot.documents.reports.markers import FILE_AND_LINE, FOOTNOTE_KEY, KEYED_FORMS, LETTERED
from surefoot.documents.reports.report import Entry
from surefoot.documents.reports.superscripts import SUPERSCRIPT
from surefoot.prose.characters import FULL_STOPS
from surefoot.prose.urls import is_url

LIST_NAMES = (
    r"sources?|references?|citations?|bibliograph(?:y|ie)|(?:foot|end)notes|works|further reading|urls|"
    r"quellen(?:verzeichnis|angaben)?|literatur(?:verzeichnis)?|referenzen|r[eé]f[eé]rences|refer[eê]ncias|fontes|"
    r"opere citate|nguồn trích dẫn|fuentes|obras|ouvrages|fonti|riferimenti|bibliograf[ií]a|"
    r"bronnen|geciteerd werk|źródła|cytowane prace|"
    r"kaynak(?:lar|ça)|referensi|daftar pustaka|sumber|karya yang dikutip|источники|список литературы|джерела|"
    r"[参參]考(?:文[献獻]|[资資]料|来源|链接)?|引用(?:文[献獻]|的著作|来源)?|(?:资料)?来源|出典|"
    r"참고 ?(?:자료|문헌)|출처"
)
LIST_HEADING = re.compile(
    r"\W{0,4}(?:(?:appendix \w|\d{1,2}|[ivx]{1,4}|[一二三四五六七八九十]+)\W{1,3})?"
    r"(?:(?:key|main|primary|selected|cited|additional|all|other|full|web|research|visited|list of) ){0,2}"
    rf"(?:{LIST_NAMES})(?: (?:and|&) [\w ]{{3,20}}| (?:cited|consulted|used|list|appendix|citad[ao]s|citée?s))?"
    r"(?: \([^()]{1,40}\))?\W{0,3}",
    re.I,
)
NUMBERED = r"(?:(?:cite|web): ?)?(\d{1,4}(?:, ?\d{1,4}){0,30})"
KEY = re.compile(rf"[•●]? ?\[(?:\^?((?<=\^){FOOTNOTE_KEY}|{LETTERED})\^?|{NUMBERED})\][:.,]? ?")
FOOTNOTE = re.compile(rf"\[\^{FOOTNOTE_KEY}\^?\]:")
ORDINAL = re.compile(r"(\d{1,4})(?:[.)、][\s\u200b]*(?!\d)|\t)")
LEADS_TO_URL = re.compile(r"(?:^|[,:，：–—-]|\d{4}[.)]?) ?<?$")
FILE_NAME = re.compile(r"\S{1,200}\.\w{2,5}")
UPLOAD = re.compile(r"[^/:]{1,200}\.(?:pdf|docx?|xlsx?|pptx?|txt|md|csv|jpe?g|png)", re.I)
DOI = re.compile(r"(?<![\w.])10\.\d{4,9}/(?:[^\s()\"<>]|\([^\s()]{1,20}\)){1,200}")
NO_TITLE = re.compile(r"http|\[\d")
LONGEST_TITLE = 400
LONGEST_ENTRY = 3000
# A long list still closes its report when a footer with a link or two follows it.
ENTRIES_PER_FOOTER_LINK = 5


def split_lists(blocks: list[Block]) -> list[Block | Entry]:
    """The blocks in order, with those of a source list turned into entries."""
    listed = set(_under_headings(blocks))
    listed |= set(_without_headings(blocks, listed))
    for at, block in enumerate(blocks):
        is_wrapped = block.continues and not _keys(block) and _is_unfinished(blocks[at - 1], block)
        if at - 1 in listed and (is_quotation(block) or is_wrapped) and not _has_markers(block):
            listed.add(at)
    items: list[Block | Entry] = []
    for is_listed, group in groupby(enumerate(blocks), lambda pair: pair[0] in listed):
        members = [block for _, block in group]
        if is_listed and items and isinstance(items[-1], Block) and _is_list_heading(items[-1]):
            items.pop()
        items += _entries(members) if is_listed else members
    return items


def _is_list_heading(block: Block) -> bool:
    return block.kind != "row" and len(block.text) < 80 and bool(LIST_HEADING.fullmatch(block.text))


def _under_headings(blocks: list[Block]) -> Iterator[int]:
    heading, last = None, -1
    for at, block in enumerate(blocks):
        if _is_list_heading(block):
            heading = heading if heading and 0 < heading.level < block.level else block
        elif heading and block.kind == "heading":
            heading = heading if 0 < heading.level < block.level else None
        elif heading and (not _is_prose(block) or (block.continues and last == at - 1 and not _has_markers(block))):
            last = at
            yield at
        elif heading and not heading.level:
            heading = None  # a mere caption does not reach past the next paragraph


def _is_prose(block: Block) -> bool:
    """Whether a block under a list's heading is a remark about the sources rather than one of them."""
    if block.kind == "code":
        return True
    if _keys(block) or block.kind == "row" or (is_reference(block) and not _has_markers(block)):
        return False
    if is_quotation(block) and not block.is_quoted:
        return False
    if block.links:
        return _ends_in_citation(block) or (block.kind == "paragraph" and block.unlinked_length > LONGEST_TITLE)
    is_sentence = block.kind == "paragraph" and not block.continues and block.text.endswith((".", *FULL_STOPS))
    return _has_markers(block) or is_sentence


def _ends_in_citation(block: Block) -> bool:
    """`Valves fail ([Guide](URL)).` is a sentence, wherever it stands."""
    *before, last = block.runs
    return last.text in (").", "）。") and bool(before[-1].url) and not before[-1].text.startswith("http")


def _without_headings(blocks: list[Block], listed: set[int]) -> Iterator[int]:
    """Lists that show what they are by their form alone."""
    rest = [(at, block) for at, block in enumerate(blocks) if at not in listed]
    for at, block in rest:
        if _is_keyed_entry(block, blocks[at + 1 : at + 2]) and not _closes_sentence(block, blocks[at - 1]):
            yield at
            yield from _address_lines(blocks, at)
    awaits_list = not listed and any(map(_has_markers, blocks))
    with_links = [at for at, block in rest if block.links]
    for shape, group in groupby(rest, lambda pair: _shape(pair[1])):
        places, members = zip(*group, strict=True)
        links_after = len(with_links) - bisect_right(with_links, places[-1])
        is_closing = places[0] > 0 and links_after * ENTRIES_PER_FOOTER_LINK <= len(members)
        named = sum(bool(block.links) or _is_upload(block) for block in members)
        linked = named * 2 >= len(members) and any(block.links for block in members)
        if shape and linked and (is_closing or shape == "row") and _is_list(members, shape, awaits_list):
            yield from places


def _closes_sentence(block: Block, before: Block) -> bool:
    """Whether a line opens with the marker and stop of a sentence that was wrapped just before them."""
    return block.continues and bool(re.match(r"\[\d+\][.,] ", block.text)) and not _keys(before)


def _shape(block: Block) -> str:
    if _ordinal(block) or (block.kind == "row" and _keys(block)):
        return "row" if block.kind == "row" else "numbered"
    return "addresses" if block.kind != "row" and _is_title_and_address(block) else ""


def _is_list(members: tuple[Block, ...], shape: str, awaits_list: bool) -> bool:
    if shape == "addresses":
        return len(members) >= 3
    if shape == "row" and all(KEY.match(block.text) for block in members):
        return True
    if awaits_list and not any(_has_markers(block) for block in members):
        return True
    return shape == "numbered" and len(members) >= 2 and sum(map(_is_title_and_address, members)) * 2 > len(members)


def _is_keyed_entry(block: Block, following: list[Block]) -> bool:
    if block.kind == "definition" or FOOTNOTE.match(block.text):
        return True
    if block.kind in ("row", "code", "heading") or not _bracket_keys(block)[0]:
        return False
    # A marker that wrapped to the start of a line has prose after it, and no address.
    has_address = any(not KEY.match(link.text) and not link.text.isdigit() for link in block.links)
    if has_address or any(map(_is_address, following)):
        return True
    title = block.text[_bracket_keys(block)[1] :]
    if not title:
        return block.text.isdigit()  # `[2](URL)` is an entry, and `[2]` a marker on a line of its own
    return bool(FILE_NAME.fullmatch(title)) or any(other.links and _bracket_keys(other)[0] for other in following)


def _address_lines(blocks: list[Block], at: int) -> list[int]:
    return [at + 1] if at + 1 < len(blocks) and _is_address(blocks[at + 1]) else []


def _is_address(block: Block) -> bool:
    return len(block.runs) == 1 and bool(block.links) and block.text.lower().startswith("http")


def _is_title_and_address(block: Block) -> bool:
    """`Title, accessed May 1, URL` or a lone link, unlike a sentence that ends in its citation."""
    if len(block.links) != 1 or block.runs[-1] is not block.links[0]:
        return _is_upload(block)
    label = block.runs[-1].text
    title = ORDINAL.sub("", block.text[: -len(label)], count=1)
    if title.strip() and "." not in label:
        return False  # `A claim - [Publisher](URL)`
    return len(title) < LONGEST_TITLE and bool(LEADS_TO_URL.search(title[-8:]))


def _is_upload(block: Block) -> bool:
    return block.kind != "code" and not block.links and bool(UPLOAD.fullmatch(block.text))


def _has_markers(block: Block) -> bool:
    text = "".join(run.text for run in block.runs if not run.code)[_bracket_keys(block)[1] :]
    return any(pattern.search(text) for pattern in (*KEYED_FORMS.values(), SUPERSCRIPT))


def _bracket_keys(block: Block) -> tuple[tuple[str, ...], int]:
    """The keys that open a block, and where they end."""
    first = block.runs[0]
    if first.code or first.escaped:
        return (), 0
    if first.url and first.text.isdecimal() and len(first.text) < 4:
        return (first.text,), len(first.text)
    keys: list[str] = []
    end = 0
    while key := KEY.match(block.text, end):
        keys += [key[1]] if key[1] else re.findall(r"\d+", key[2])
        end = key.end()
    return tuple(keys), end


def _ordinal(block: Block) -> str:
    if block.number is not None:
        return str(block.number)
    ordinal = None if block.kind in ("heading", "code") else ORDINAL.match(block.text)
    return ordinal[1] if ordinal else ""


def _keys(block: Block) -> tuple[str, ...]:
    return _bracket_keys(block)[0] or tuple(filter(None, [_ordinal(block)]))


def _unwrapped(blocks: list[Block]) -> list[Block]:
    """A quotation or a reference that is wrapped over several lines, as one block."""
    joined: list[Block] = []
    for block in blocks:
        if joined and block.continues and not _keys(block) and _is_unfinished(joined[-1], block):
            joined[-1] = replace(joined[-1], runs=(*joined[-1].runs, Run(" ", block.line), *block.runs))
        else:
            joined.append(block)
    return joined


def _is_unfinished(block: Block, following: Block) -> bool:
    if len(block.text) > LONGEST_ENTRY:
        return False
    if block.text.count("“") > block.text.count("”") or block.text.count('"') % 2:
        return True
    if block.is_quoted and is_quotation(block):
        return not following.links and not following.text.startswith(("—", "“", '"'))
    return is_reference(block) and not block.links and not DOI.search(block.text) and not is_reference(following)


def _entries(lines: list[Block]) -> list[Entry]:
    blocks = _unwrapped(lines)
    has_keys = any(map(_keys, blocks))
    groups: list[list[Entry]] = []
    for block, following in zip(blocks, [*blocks[1:], None], strict=True):
        entry = _entry(block)
        is_title = following is not None and _is_address(following)
        if groups and not entry.keys and is_quotation(block) and not is_title and any(e.targets for e in groups[-1]):
            groups[-1].append(Entry((), "", (), block.line, quotes=tuple(quotes_under(block))))
        elif groups and not entry.keys and _belongs_to(groups[-1], block, has_keys):
            groups[-1].append(entry)
        elif entry.keys or entry.targets or not (has_keys or block.kind == "row"):
            groups.append([entry])
    entries = list(map(_joined, groups))
    # Pasting as plain text loses a list's numbers. Bullets never had any, so nothing is guessed for them.
    if not has_keys and all(block.kind == "paragraph" for block in blocks):
        return [replace(entry, keys=(str(number),)) for number, entry in enumerate(entries, 1)]
    return entries


def _belongs_to(group: list[Entry], block: Block, has_keys: bool) -> bool:
    """Whether an unnumbered block carries on the entry before it, as a wrapped title or its address does."""
    if has_keys and block.kind != "row" and (block.continues or _is_address(block)):
        return True
    if not block.links or any(part.targets for part in reversed(group)):
        return False
    return block.kind != "row" if has_keys else _is_address(block) and not UPLOAD.fullmatch(group[0].title)


def _joined(group: list[Entry]) -> Entry:
    title = " ".join(part.title for part in group if part.title)
    targets = dict.fromkeys(target for part in group for target in part.targets)
    return replace(group[0], title=title, targets=tuple(targets), quotes=tuple(q for e in group for q in e.quotes))


def _names_source(code: Run) -> bool:
    """A code span that is a link to a file, a place in one, or an address."""
    return bool(code.url or FILE_AND_LINE.fullmatch(code.text)) or (is_url(code.text) and " " not in code.text)


def _entry(block: Block) -> Entry:
    ordinal = ORDINAL.match(block.text) if block.number is None else None
    start = _bracket_keys(block)[1] or (ordinal.end() if ordinal else 0)
    words = "".join(
        run.text[max(0, start - at) :] for at, _, run in block.spans() if not (run.url and NO_TITLE.match(run.text))
    )
    if block.kind == "row" and block.links:
        words = block.links[0].text
    in_code = [run.text for run in block.runs if run.code and _names_source(run)]
    dois = [f"https://doi.org/{doi.rstrip('.,;')}" for doi in DOI.findall(block.text)]
    targets = tuple(dict.fromkeys([link.url for link in block.links] or in_code or dois))
    title = " ".join(words.replace("\t", " · ").split()).strip(" ,:·–—-")
    cells = block.cells() if block.kind == "row" else ()
    return Entry(_keys(block), title, targets, block.line, cells, tuple(quotes_within(block)))
