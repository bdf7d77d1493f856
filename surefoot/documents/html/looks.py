"""What an element's tag, classes and attributes say about how it is shown."""

import re
from collections import Counter
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from selectolax.lexbor import LexborHTMLParser, LexborNode

from surefoot.documents.flow import Style

Attributes = Mapping[str, str | None]
Looks = frozenset[str]

NONE: Looks = frozenset()
BY_TAG = {
    **dict.fromkeys(("del", "s", "strike"), frozenset({"struck"})),
    **dict.fromkeys(("code", "kbd", "samp", "tt"), frozenset({"code"})),
    **dict.fromkeys(("b", "strong"), frozenset({"bold"})),
    **dict.fromkeys(("button", "select", "noscript"), frozenset({"control"})),
    "sup": frozenset({"raised"}),
    "sub": frozenset({"lowered"}),
    "nav": frozenset({"aside", "control"}),
    "mjx-container": frozenset({"formula"}),
}
BY_ROLE = {
    **dict.fromkeys(("navigation", "banner", "contentinfo", "search", "menubar", "doc-toc"), "aside"),
    "doc-noteref": "note",
    "deletion": "struck",
    "superscript": "raised",
    "subscript": "lowered",
}
BY_CLASS = {
    "unseen": r"headerlink|hash-link|header-anchor|mw-editsection|mw-cite-backlink|copybutton|MathJax_Preview",
    "numbering": r"linenos?|linenodiv|line-?num(ber)?s?(-rows)?|ln[t]?|gutter|blob-num|hljs-ln-numbers|rouge-gutter"
    r"|react-syntax-highlighter-line-number|(CodeMirror|cm)-(linenumber|gutters?)|crayon-nums|code-line-number",
    "line": r"line|code-line|token-line|cm-line|ec-line",
    "formula": r"katex|mwe-math-element|MathJax(_CHTML|_SVG|_Display|_SVG_Display)?",
    "note": r"footnote-?ref(erence)?|footnote-(anchor|link)|fn-?ref|noteref",
    "struck": r"line-through|strike(through|out)?|text-decoration-line-through|a-text-strike|(old|was)-price",
    "hidden": r"hidden|d-none|is-hidden",
    "responsive": r"[\w-]+:(block|flex|grid|inline|table|contents)[\w-]*|d-(sm|md|lg|xl|xxl)-(?!none)[\w-]+",
    "admonition": r"note|tip|caution|warning|important|danger|admonition|alert|callout|notecard",
    "label": r"sr-only|visually-?hidden|screen-reader-text",
    "yes": r"(fa|bi|icon|mdi|glyphicon|lucide|octicon|ti)-(circle-|square-)?(check(mark)?|tick|ok)"
    r"(-circle|-lg)?(-fill)?",
    "no": r"(fa|bi|icon|mdi|glyphicon|lucide|octicon|ti)-(circle-)?(x|xmark|times|cross|close|remove|ban)"
    r"(-circle|-lg)?(-fill)?",
    "menu": r"(?i:(.*[-_])?(toc|toctree|menu|nav|navbar|navigation|breadcrumbs?|pagination|share|related)([-_].*)?"
    r"|(main|sub|top)(menu|nav)|navbox|contents|table-?of-?contents|sphinxsidebar)",
    "trim": r"(?i:(site-|page-)?footer|search-?(menu|form|box)|cookie-?(banner|notice|consent|bar)"
    r"|skip-link|nav(head|foot)er)",
}
CLASS = re.compile("|".join(f"(?P<{look}>{names})" for look, names in BY_CLASS.items()))
BY_STYLE = {
    "hidden": r"display\s*:\s*none|visibility\s*:\s*hidden|(?:font-size|opacity)\s*:\s*0(?:px)?\s*(?:;|$)",
    "struck": r"text-decoration[\w-]*\s*:[^;]{0,40}line-through",
    "raised": r"vertical-align\s*:\s*super",
    "lowered": r"vertical-align\s*:\s*sub\b",
}
STYLE = re.compile("|".join(f"(?P<{look}>{rule})" for look, rule in BY_STYLE.items()), re.IGNORECASE)
TYPE_RULE = re.compile(r"line-through|vertical-align\s*:\s*su[pb]")
NOT_DISPLAYED = re.compile(r"display\s*:\s*none")
CLASS_NAME = re.compile(r"\.([\w-]+)")
OWN_CLASS = re.compile(r"\s*(?:span)?\.([\w-]+)\s*")
# An icon that decides what the words beside it mean.
VERDICT = re.compile(
    r"(?:(?:not?|partial(?:ly)?|partly|full[y]?) ?)?(?:yes|no|true|false|(?:in|ex)cluded|(?:un)?supported|support"
    r"|(?:un)?available|enabled|disabled|limited|partial|deprecated"
    r"|(?:green |red )?(?:check(?:ed| ?mark)?|tick|cross|x)"
    r"|warning|caution|pass(?:ed)?|fail(?:ed)?|ja|nein|oui|non|sí)(?: icon| mark)?[:.]?|[^\w\s]{1,8}",
    re.IGNORECASE,
)
LABEL_CHARS = 60
NOTE_MARK = re.compile(r"[\[(]? ?(\d{1,3}|[a-z*†‡§]|(note|nb|n) ?\d{1,3}) ?[\])]?", re.IGNORECASE)
NOTE_TARGET = re.compile(r"#.{0,20}(fn|ftn|note|ref|bib)", re.IGNORECASE)
IDLE_BUTTONS = ("copy", "copy code", "copied", "copied!", "copy to clipboard", "hide", "show")


@lru_cache(8192)
def by_class(classes: str) -> Looks:
    found = {match.lastgroup or "" for name in classes.split()[:30] if (match := CLASS.fullmatch(name[:60]))}
    return frozenset(found - {"hidden", "responsive"} if "responsive" in found else found)


@lru_cache(1024)
def by_style(declarations: str) -> Looks:
    return frozenset(match.lastgroup or "" for match in STYLE.finditer(declarations))


def styled_classes(tree: LexborHTMLParser) -> dict[str, Looks]:
    """The classes that the page's own style sheets strike, raise, lower or hide."""
    sheets = [node.text() for node in tree.css("style")]
    found = {}
    for sheet in filter(TYPE_RULE.search, sheets):
        for rule in filter(TYPE_RULE.search, sheet.split("}")):
            selectors, _, declarations = rule.partition("{")
            for match in filter(None, map(OWN_CLASS.fullmatch, selectors.split(","))):
                found[match[1]] = by_style(declarations) - {"hidden"}
    return found | dict.fromkeys(_always_hidden(tree), frozenset({"hidden"}))


def _always_hidden(tree: LexborHTMLParser) -> set[str]:
    """A class that a second rule names, or one for some screens only, may well be shown."""
    sheets = "\n".join(node.text() for node in tree.css("style:not([media]), style[media=all], style[media=screen]"))
    names, depth, done = set(), 0, 0
    for rule in NOT_DISPLAYED.finditer(sheets):
        depth += sheets.count("{", done, rule.start()) - sheets.count("}", done, rule.start())
        selectors = sheets[done : rule.start()].rpartition("}")[2].rpartition("{")[0] if depth == 1 else ""
        names |= {match[1] for match in map(OWN_CLASS.fullmatch, selectors.split(",")) if match}
        done = rule.start()
    uses = Counter(CLASS_NAME.findall(sheets) if names else ())
    return {name for name in names if uses[name] == 1 and "hidden" not in by_class(name)}  # `by_class` judges those


def looks_of(tag: str, attributes: Attributes, styled: Mapping[str, Looks]) -> Looks:
    looks = BY_TAG.get(tag, NONE)
    if classes := attributes.get("class"):
        looks |= by_class(classes)
        if styled:
            looks = looks.union(*(styled.get(name, NONE) for name in classes.split()))
    if name := attributes.get("id"):
        looks |= by_class(name) & {"menu", "trim"}
    if declarations := attributes.get("style"):
        looks |= by_style(declarations)
    if shown := attributes.get("data-shown"):  # by our own browser
        looks |= {"hidden", "struck"}.intersection(shown.split())
    if (role := attributes.get("role")) in BY_ROLE:
        looks |= {BY_ROLE[role]}
    # React streams the page's own content in hidden pieces, which its script then moves into place.
    if "hidden" in attributes and not (name or "").startswith("S:"):
        looks |= {"hidden"}
    return looks


def restyled(style: Style, looks: Looks, node: LexborNode, is_block: bool) -> Style:
    shift = style.shift
    if shift != "note":
        is_note = "note" in looks or ("raised" in looks and re.fullmatch(r"(\[[^\[\]]{1,30}\])+", node.text().strip()))
        shift = "note" if is_note else "raised" if "raised" in looks else "lowered" if "lowered" in looks else shift
    shown: dict[str, Any] = dict.fromkeys(looks & {"code", "bold", "struck", "hidden", "control"}, True)
    return style._replace(shift=style.shift if is_block else shift, **shown)


def is_note(link: LexborNode, style: Style) -> bool:
    is_raised = style.shift == "raised" or (link.first_child is not None and link.first_child.tag == "sup")
    leads_to_note = "#" in style.url and (is_raised or NOTE_TARGET.search(style.url))
    return bool(leads_to_note and NOTE_MARK.fullmatch(link.text().strip()))


def titles_a_box(heading: LexborNode) -> bool:
    """The "Note" over a note starts no section."""
    box = heading.parent
    return (
        heading.tag not in ("h1", "h2")
        and box is not None
        and "admonition" in by_class(box.attributes.get("class") or "")
    )


def is_left_out(node: LexborNode, looks: Looks, in_code: bool) -> bool:
    """Line numbers, the signs that link to a heading, and buttons that copy."""
    if "numbering" in looks:
        return (in_code or node.tag in ("td", "div")) and not re.search(r"[^\d\s.:|]", node.text())
    if "unseen" in looks:
        return node.tag in ("span", "button") or len(node.text(strip=True)) < 3
    return node.tag == "button" and node.text(strip=True).lower() in IDLE_BUTTONS


def is_icon(child: LexborNode | None, attributes: Attributes, looks: Looks) -> bool:
    is_named = "aria-label" in attributes or "title" in attributes
    if is_named and attributes.get("role") == "img":
        return True
    if not (is_named or "yes" in looks or "no" in looks) or "href" in attributes:
        return False
    return child is None or (child.next is None and child.tag in ("svg", "i", "-text") and not child.text(strip=True))


def icon_label(node: LexborNode, attributes: Attributes, looks: Looks) -> str:
    title = node.css_first("title") if node.tag == "svg" else None
    label = attributes.get("alt") or attributes.get("aria-label") or attributes.get("title") or (title and title.text())
    return " ".join((label or "").split()) or ("✓" if "yes" in looks else "✗" if "no" in looks else "")
