"""A finished run for other places: a pull request's comment, a spreadsheet, a bibliography."""

import csv
import io
import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from urllib.parse import quote, unquote

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from surefoot.engine import publish
from surefoot.engine.journal import Run
from surefoot.engine.workflow import ledger_of, load
from surefoot.errors import InputError
from surefoot.files import path_from
from surefoot.library.permalinks import Permalinks
from surefoot.library.standing import own_claims
from surefoot.model import Json, Source
from surefoot.prose import urls
from surefoot.report import markdown as md
from surefoot.slug import slug
from surefoot.text import one_line, printable, shorten

COMMENT_CHARS = 3_000  # that a reader sees, so without the links' addresses
COMMENT_SOURCE_CHARS = 60_000  # GitHub takes 65,536
MOST_RETRACTIONS = 10  # in a comment
FRONT_MATTER = re.compile(r"\A---\n.*?\n---\n", re.S)
LABEL = r"(?:`[^`\n]*`|\\.|\[\w+\]|[^\]\[\n`\\])*"
LINK = rf"\[(?P<label>{LABEL})\]\((?P<target>[^()\s]*)\)"
REFERENCE = re.compile(rf"\\.|(`+).+?\1|{LINK}|\[(?P<text>{LABEL})\]\[(?P<full>\w+)\]|\[(?P<short>\w+)\]")
# What is looked at in a comment. Escapes and code come first, and stay; a mention would notify a stranger.
INLINE = re.compile(
    rf"\\.|(`+)(?P<code>.+?)\1|{LINK}(?P<close>\)?)(?P<number> \[\d+\])?|(?P<mention>(?<![\w`])[@#]\w[\w/-]*)"
)
FORMULA = re.compile(r"\s*[=+@＝＋－＠-](?![\d.,]+%?\Z)|\s*[=@＝＠]|[\t\r]")
TEX = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
# BibTeX counts braces even behind a backslash.
TEX |= {"{": r"\textbraceleft{}", "}": r"\textbraceright{}"} | {mark: f"\\{mark}" for mark in "#$%&_"}


def _report(run: Run) -> tuple[str, list[str], SyntaxTreeNode, dict[str, str]]:
    """The report's name, lines, blocks and link references, as the journal renders it: edits are not checked."""
    name, found = (run.state.publication or {})["report"], Json()
    text = FRONT_MATTER.sub("", publish.render(run, load(run.state.frame.workflow))[name])
    tree = SyntaxTreeNode(MarkdownIt().enable("table").parse(text, found))
    return name, text.split("\n"), tree, {label: row["href"] for label, row in found.get("references", {}).items()}


def _inlined(text: str, references: dict[str, str]) -> str:
    """With each link's address in its place, since the list at the report's end stays behind."""

    def inline(match: re.Match[str]) -> str:
        address = references.get((match["full"] or match["short"] or "").upper())
        return f"[{match['text'] or match['short']}]({md.target(address)})" if address else match[0]

    return REFERENCE.sub(inline, text)


def comment(run: Run, links: Permalinks) -> str:
    """The report as far as the end of its first section that cites anything, which is its answer."""
    name, lines, tree, references = _report(run)
    retracted = INLINE.sub(lambda match: _portable(match, run, links), _retractions(run))
    room = COMMENT_SOURCE_CHARS - len(retracted)
    kept, shown, has_cited, is_cut = "", 0, False, False
    for gap, node in _pieces(tree):
        assert node.map
        written = "\n".join(lines[node.map[0] : node.map[1]]).strip("\n")
        if node.type == "heading" and (has_cited or written.endswith("# Sources")):
            break
        written = written if node.type == "fence" else _inlined(written, references)
        shown += len(re.sub(LINK, r"\g<label>", written))
        text = written if node.type == "fence" else INLINE.sub(lambda match: _portable(match, run, links), written)
        if is_cut := (has_cited and shown > COMMENT_CHARS) or len(kept + text) > room:
            break
        has_cited |= any(each.type == "link" or _place(each.content, run) for each in node.walk())
        kept += gap + (f"##{text}" if node.type == "heading" else text)
    where = path_from(run.root, run.folder / name) if run.folder.is_relative_to(run.root) else name
    more = "The answer goes on in" if is_cut else "The rest, with every quoted passage, is in"
    return md.join(kept.strip(), retracted, f"{more} {md.code(where)} ({run.state.frame.date}).")


def _retractions(run: Run) -> str:
    """The report has the user's reasons further down, where the comment does not reach. The answer's come first."""
    ledger, lines = ledger_of(run.state), []
    found = [(finding, said) for name, said in run.state.retractions.items() if (finding := ledger.find(name))]
    for finding, said in sorted(found, key=lambda pair: not pair[0].load_bearing)[:MOST_RETRACTIONS]:
        told = {"Retracted": finding.claim.statement, "Why": said["why"], "Instead": said.get("instead")}
        lines.append(" ".join(f"**{label}:** {md.escape(shorten(text, 500))}" for label, text in told.items() if text))
    left = len(found) - len(lines)
    return md.bullets([*lines, f"And {left} more."] if left else lines)


def _pieces(tree: SyntaxTreeNode) -> Iterator[tuple[str, SyntaxTreeNode]]:
    """Blocks, each with what goes before it. A list or table may be cut between its items or rows."""
    for node in tree.children:
        if node.type in ("bullet_list", "ordered_list"):
            yield from (("\n" if at else "\n\n", item) for at, item in enumerate(node.children))
        elif node.type == "table":
            head, *body = node.children
            yield "\n\n", head
            rule = "\n|" + " --- |" * len(head.children[0].children) + "\n"
            yield from (("\n" if at else rule, row) for part in body for at, row in enumerate(part.children))
        elif node.type != "html_block":
            yield "\n\n", node


def _portable(match: re.Match[str], run: Run, links: Permalinks) -> str:
    """A place in the project becomes a permalink, and loses its number in a list of sources that stays behind."""
    if match["mention"]:
        return f"`{match[0]}`"
    if match["code"] and (place := _place(match["code"].strip(), run)):
        return _permalink(match[0], *place, links)
    if match["target"] is None or urls.is_url(match["target"]):
        return match[0]
    path, _, anchor = match["target"].partition("#")
    ref = unquote(path).removeprefix(posixpath.join(run.state.frame.root, ""))
    if ref not in run.state.sources:
        return f"{match['label']}{match['close']}"
    _, lines = _place(match["label"].strip("`"), run) or (ref, tuple(map(int, re.findall(r"L(\d{1,9})", anchor))))
    return _permalink(match["label"], ref, lines, links) + match["close"]


def _place(text: str, run: Run) -> tuple[str, tuple[int, ...]] | None:
    """The source and lines, if the text is `file:3` or `file:3-9`."""
    found = re.fullmatch(r"(.+):(\d{1,9}(?:-\d{1,9})?)", text)
    return (found[1], tuple(map(int, found[2].split("-")))) if found and found[1] in run.state.sources else None


def _permalink(label: str, ref: str, lines: tuple[int, ...], links: Permalinks) -> str:
    if url := links.url(ref, lines):
        return f"[{label}]({url})"
    return f"{label} at {commit[:12]}" if (commit := links.commit(ref)) else f"{label}, not committed as read"


def claims_csv(run: Run) -> str:
    state, ledger = run.state, ledger_of(run.state)
    rows = [("id", "statement", "status", "sources", "passages", "date")]
    for finding in own_claims(state, ledger):
        grounds = ledger.grounds(finding)
        sources = dict.fromkeys(f"{e.source}:{e.lines[0]}" if e.lines else e.source for e in grounds)
        passages = "\n\n".join(item.quote for item in grounds)
        rows.append(
            (finding.id, finding.claim.statement, finding.status, "\n".join(sources), passages, state.frame.date)
        )
    return _csv(rows)


def table_csv(run: Run, number: int) -> str:
    """One of the report's tables, with the pages that each row cites in a last column."""
    name, _, tree, _ = _report(run)
    tables = [node for node in tree.walk() if node.type == "table"]
    if number > len(tables):
        raise InputError(f"{name} has no table {number}: it has {len(tables)}. Leave --table out for the claims.")
    header, *body = (node for node in tables[number - 1].walk() if node.type == "tr")
    rows = [[*map(_cell, header.children), "Links"]]
    for row in body:
        targets = (str(node.attrs["href"]).partition("#:~:")[0] for node in row.walk() if node.type == "link")
        rows.append([*map(_cell, row.children), "\n".join(dict.fromkeys(filter(urls.is_url, targets)))])
    return _csv(rows)


def _cell(cell: SyntaxTreeNode) -> str:
    return "".join(node.content for node in cell.walk() if node.type in ("text", "code_inline")).strip()


def _csv(rows: Iterable[Sequence[str]]) -> str:
    """A cell that a spreadsheet would run as a formula gets the apostrophe that marks text."""
    out = io.StringIO()
    cells = ([f"'{cell}" if FORMULA.match(cell) else cell for cell in map(printable, row)] for row in rows)
    csv.writer(out, lineterminator="\n").writerows(cells)
    return out.getvalue().removesuffix("\n")


def bibtex(run: Run, links: Permalinks) -> str:
    ledger, entries = ledger_of(run.state), dict[str, str]()
    cited = ((*ledger.grounds(finding), *finding.evidence) for finding in own_claims(run.state, ledger))
    refs = dict.fromkeys(item.source for items in cited for item in items)
    for source in (run.state.sources[ref] for ref in refs):
        stem = slug(source.publisher if source.kind == "url" else f"{source.kind} {posixpath.basename(source.ref)}")
        key = next(key for number in count(1) if (key := f"{stem}-{number}") not in entries)
        fields = "".join(f"  {name} = {{{value}}},\n" for name, value in _fields(source, links).items() if value)
        entries[key] = f"@misc{{{key},\n{fields}}}"
    return "\n\n".join(entries.values())


def _fields(source: Source, links: Permalinks) -> dict[str, str]:
    is_page = source.kind == "url"
    url = source.snapshot or source.final_url or source.ref if is_page else ""
    title = source.ref if source.kind == "file" else source.title or source.ref
    return {
        "title": f"{{{_tex(title)}}}",  # The second pair keeps its capitals.
        "howpublished": _tex(source.publisher) if is_page else "",
        "year": (source.published or "")[:4],
        "date": source.published or "",
        "doi": quote(source.details.get("doi", ""), safe="/():;"),
        "url": quote(links.url(source.ref) if source.kind == "file" else url, safe="%/:?#@!$&'()*+,;=~"),
        "urldate": source.at[:10],
    }


def _tex(text: str) -> str:
    return "".join(TEX.get(character, character) for character in one_line(text))
