"""research.md: front matter, the sections in the order of a template, and the source appendix."""

import json
import re
from collections.abc import Callable, Mapping

from surefoot.model import Json
from surefoot.report import markdown as md
from surefoot.report.outline import Report, liveness_line
from surefoot.report.report import GENERATED, Markdown
from surefoot.state import State

APPENDIX, APPENDIX_AFTER = "Source appendix", "Open questions"
FRONT_MATTER = re.compile(r"\A---\n(.*?\n)---\n", re.S)
HEADING = re.compile(r"(#{1,4}) +(?:\d+\.? +)?(.*)")
PLACEHOLDER = re.compile(r"\{\{? ?(?:research_)?(\w+) ?\}\}?")


def research(report: Report, state: State, about: Json) -> str:
    parts = Markdown(report, state, plain_numbers=True)
    sections = _sections(parts)
    if not (template := "\n\n".join(state.frame.config.get("research_template", ()))):
        return md.join(_front_matter(about), parts.head(), *sections.values(), _foot(parts, state)) + "\n"
    values = about | {"date": about["updated"]}
    own = FRONT_MATTER.match(template)
    lines = template[own.end() if own else 0 :].split("\n")
    body = _filled([_substitute(line, values) for line in lines], sections, parts)
    return md.join(_front_matter(about, own[1] if own else "", values), body, _foot(parts, state)) + "\n"


def continued(earlier: str, report: Report, state: State) -> str:
    """Another tool's report, word for word, with ours after it. Only a warning goes before its text."""
    parts = Markdown(report, state, plain_numbers=True)
    warnings = [f"> {md.escape(text)}" for text in report.banners if text.startswith("Warning")]
    start = front.end() if (front := FRONT_MATTER.match(earlier)) else 0
    kept = earlier[:start] + (f"\n{md.join(*warnings)}\n\n" if warnings else "") + earlier[start:]
    head = md.join("---", f"# Update of {state.frame.date}", _banners(parts))
    return kept.removesuffix("\n") + "\n\n" + md.join(head, *_sections(parts).values(), _foot(parts, state)) + "\n"


def _banners(parts: Markdown) -> str:
    """The head without its title."""
    return parts.head().partition("\n\n")[2]


def _foot(parts: Markdown, state: State) -> str:
    return md.join(liveness_line(state) if state.publication else "", GENERATED, parts.addresses())


def _sections(parts: Markdown) -> dict[str, str]:
    """By title. Their position keeps two deltas of one day apart. The proof's line follows the answer."""
    found = {}
    for position, section in enumerate(parts.report.sections):
        title = section.title.casefold()
        text = md.join(parts.section(section), "" if position else parts.proof())
        found[f"{title} {position}" if title in found else title] = text
        if section.title == APPENDIX_AFTER:
            found[APPENDIX.casefold()] = _appendix(parts)
    return found | ({APPENDIX.casefold(): _appendix(parts)} if parts.cited else {})


def _appendix(parts: Markdown) -> str:
    rows = [
        [
            f"[{cited.number}]",
            md.escape(note["Finding"]),
            parts.source_name(cited)
            + (f", {md.escape(cited.source.publisher)}" if cited.url and cited.source.title else ""),
            cited.source.published or "undated",
            note["Accessed"],
            md.escape(note["Confidence"]),
        ]
        for ref, cited in parts.cited.items()
        if (note := parts.report.source_notes[ref])
    ]
    header = ["#", "Finding", "Publisher", "Published", "Accessed", "Confidence"]
    return md.section(APPENDIX, md.table(header, rows) if rows else "No source is cited.")


def _front_matter(about: Json, template: str = "", values: Json | None = None) -> str:
    """JSON's strings are YAML's too. A template may add keys of its own."""
    pairs = (line.partition(":") for line in template.splitlines() if re.match(r"[\w-]+: *\S", line))
    added = {key: _substitute(value.strip(" '\""), values or {}, str) for key, _, value in pairs if key not in about}
    lines = [f"{key}: {_scalar(value)}" for key, value in (about | added).items()]
    return "\n".join(["---", *lines, "---"])


def _scalar(value: object) -> str:
    if value is None:
        return "null  # not counted: no second publisher was sought"
    is_word = value in ("complete", "draft")
    return str(value) if is_word else json.dumps(value, ensure_ascii=False).replace("<", "\\u003c")


def _substitute(text: str, values: Mapping[str, object], escape: Callable[[str], str] = md.escape) -> str:
    return PLACEHOLDER.sub(lambda found: escape(str(values[found[1]])) if found[1] in values else found[0], text)


def _filled(lines: list[str], sections: dict[str, str], parts: Markdown) -> str:
    """A heading that names a section takes its text. A template can reorder the sections, but never drop one."""
    left, filled = dict(sections), []
    banners = _banners(parts)
    for line in lines:
        heading = HEADING.fullmatch(line.strip())
        if heading and heading[2].casefold() in left:
            line = left.pop(heading[2].casefold()) + "\n"
        elif heading and heading[1] == "#" and banners:
            line, banners = f"{line}\n\n{banners}\n", ""
        filled.append(line)
    return md.join(banners, re.sub(r"\n{3,}", "\n\n", "\n".join(filled)).strip(), *left.values())
