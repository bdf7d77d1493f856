"""A report as one HTML file that needs no network. It shows the outline that the Markdown shows."""

import json
import re
from base64 import b64encode
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import date
from functools import cache
from hashlib import sha256
from pathlib import Path

import jinja2
from markupsafe import Markup, escape

from surefoot import __version__
from surefoot.evidence.matrix import HIGHEST, Matrix, rank, weight_flip
from surefoot.evidence.states import Ledger, links
from surefoot.model import Evidence
from surefoot.prose.urls import is_url
from surefoot.report import badges, markdown, theme
from surefoot.report.outline import Cited, Point, Report, Section, citations, liveness_line, location, points_in
from surefoot.report.timeline import timeline
from surefoot.report.written_html import written_html
from surefoot.state import State
from surefoot.text import count, printable

TEMPLATES = Path(__file__).with_name("templates")


@dataclass(frozen=True)
class Marker:
    """A citation in the text."""

    cited: Cited
    place: str  # `path:line`; empty for a web page
    anchors: list[str]  # of the quotes that it opens


class Quotes:
    """Every cited quote, with the anchor that it has in the list of sources."""

    def __init__(self, points: Iterable[Point], cited: dict[str, Cited]) -> None:
        self._cited = cited
        self._anchors: dict[tuple[str, str], str] = {}
        self.by_source: dict[str, dict[str, Evidence]] = {ref: {} for ref in cited}
        for item in (item for point in points for item in point.evidence):
            listed = self.by_source[item.source]
            anchor = f"quote-{cited[item.source].number}-{len(listed) + 1}"
            listed.setdefault(self._anchors.setdefault((location(item), item.quote), anchor), item)

    def markers(self, evidence: Iterable[Evidence]) -> list[Marker]:
        """One for each web page, and one for each place in a file."""
        found: dict[str, Marker] = {}
        for item in evidence:
            cited = self._cited[item.source]
            place = "" if cited.url else location(item)
            marker = found.setdefault(place or item.source, Marker(cited, place, []))
            if (anchor := self._anchors[location(item), item.quote]) not in marker.anchors:
                marker.anchors.append(anchor)
        return list(found.values())


def briefing(report: Report, state: State, ledger: Ledger) -> str:
    points, cited = list(points_in(report.sections)), citations(report, state)
    tones = {badge.tone for point in points for badge in badges.badges(point)}
    wishes = [text for text in state.frame.config.get("html_theme", ()) if text.strip()]
    look = theme.read_theme(wishes)
    style, script = theme.variables(look) + _asset("briefing.css"), _asset("briefing.js")
    on_the_web = links(state) or any(source.url for source in cited.values())
    plain, quotes = _plain_text(state), Quotes(points, cited)
    page = _environment(plain).get_template("briefing.html")
    return page.render(
        report=report,
        state=state,
        claims=len(ledger),
        sections=_anchored(report.sections),
        cited=cited,
        quotes=quotes,
        written=lambda points, cite, badge: written_html(points, plain, cite, badge),
        key={tone: meaning for tone, meaning in badges.MEANINGS.items() if tone in tones},
        liveness=liveness_line(state) if on_the_web else "",
        today=date.fromisoformat(state.frame.date),
        theme_unread=bool(wishes and not look),
        style=Markup(style),
        script=Markup(script),
        policy=Markup(_policy(style, script)),
    )


@cache
def _asset(name: str) -> str:
    return (TEMPLATES / name).read_text(encoding="utf-8")


def _policy(style: str, script: str) -> str:
    """The browser runs these two texts and loads nothing, whatever else might reach the page."""
    style_hash, script_hash = (b64encode(sha256(text.encode()).digest()).decode() for text in (style, script))
    allowed = f"style-src 'sha256-{style_hash}'; script-src 'sha256-{script_hash}'"
    return f"default-src 'none'; {allowed}; base-uri 'none'; form-action 'none'"


def _environment(plain: Callable[[str], str]) -> jinja2.Environment:
    def prose(text: str) -> Markup:
        """Text whose code spans are kept, as they are in the Markdown."""
        if "`" not in text:
            return escape(plain(text))
        parts = enumerate(markdown.CODE_SPAN.split(plain(text)))
        return Markup("".join(f"<code>{escape(part[1:-1])}</code>" if at % 2 else escape(part) for at, part in parts))

    environment = jinja2.Environment(
        loader=jinja2.FunctionLoader(_asset),
        autoescape=True,
        optimized=False,  # folding constants takes longer than it saves in one rendering
        undefined=jinja2.StrictUndefined,
        finalize=lambda value: plain(value) if type(value) is str else value,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {"prose": prose, "href": markdown.target, "location": location, "counted": count}
    environment.filters |= {"badges": badges.badges, "loudest": badges.loudest, "anchored": _anchored}
    environment.tests["url"] = lambda text: is_url(text) and text == text.lstrip()
    environment.globals |= {"version": __version__, "timeline": timeline}
    environment.globals |= {"rank": rank, "highest": HIGHEST, "slider_reach": _slider_reach, "scores": _scores}
    return environment


def _plain_text(state: State) -> Callable[[str], str]:
    """Cleans a text of control codes, and of the folders that would show a recipient the author's machine."""
    files = [source.ref for source in state.sources.values() if source.kind == "file"]
    paths = [path for path in (*state.frame.scope, *files) if _is_absolute(path) or path.startswith("../")]
    paths += [state.frame.root] if _is_absolute(state.frame.root) else []
    folders = {folder for path in paths if (folder := re.sub(r"[/\\][^/\\]*$", "", path))}
    if not folders:
        return printable
    # The shortest folder wins, so that what is left of two paths still tells them apart.
    private = re.compile(rf"(?<![\w./%-])(?:{'|'.join(map(re.escape, sorted(folders, key=len)))})(?=[/\\])")
    return lambda text: private.sub("…", printable(text))


def _is_absolute(path: str) -> bool:
    return path.startswith("/") or path[1:3] in (":/", ":\\")


def _anchored(sections: Iterable[Section], parent: str = "section") -> dict[str, Section]:
    """The sections that have something to show, by anchor."""
    return {f"{parent}-{number}": section for number, section in enumerate(filter(None, sections), 1)}


def _slider_reach(matrix: Matrix) -> int:
    """Far enough to show the flip that the report names."""
    flip = weight_flip(matrix)
    return max(10, flip.now if flip else 0, *(2 * criterion.weight for criterion in matrix.criteria))


def _scores(matrix: Matrix) -> str:
    """For the page's script: a row of numbers for each candidate."""
    return json.dumps([[each.scores.get(c.name) for c in matrix.criteria] for each in matrix.candidates])
