"""The briefing's colours and fonts, from `html_theme`.

The setting is CSS or prose, and may come with a cloned project. So none of it is copied into the page: colours are
read into numbers and font names into plain words, and the style sheet is written from those.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from surefoot.report.colours import WHITE, Colour, find_colour, from_hex, is_dark, mix, readable, to_hex

LIGHT = {"paper": "fbfaf7", "ink": "1f2328", "aside": "59616b", "accent": "0b57b0"}
LIGHT |= {"error": "b3261e", "warning": "8a5a00", "good": "1a6e3c"}
DARK = {"paper": "15171b", "ink": "e6e6e3", "aside": "a3aab3", "accent": "8ab8f5"}
DARK |= {"error": "ff9288", "warning": "e8b552", "good": "74cf95"}
FONTS = {"body": "Charter, Georgia, serif", "heading": "system-ui, sans-serif", "code": "ui-monospace, monospace"}
GENERIC_FONTS = ("serif", "sans-serif", "monospace", "system-ui")

# The first role whose words a clause holds is its role.
COLOUR_ROLES = {
    "": r"border|shadow|outline|muted|error|warning|success|danger",
    "accent": r"accents?|brand|links?|highlights?|head(?:ing|line)s?|h[1-6]|^a(?= +color)|primary(?![ _-]text)",
    "paper": r"background|bg|paper|^on",
    "ink": r"text|ink|foreground|fg|body|(?<![\w-])color(?= ?:)",
}
FONT_ROLES = {
    "code": r"code|pre|font.mono|mono.font",
    "heading": r"head(?:ing|line|er)s?|titles?|display|h[1-6]",
    "body": r"body|text|fonts?|typefaces?",
}
CLAUSE_BREAK = re.compile(r",(?![^()]{0,40}\))| (?:and|with) | (?=on )|\. ")
FONT_DECLARATION = re.compile(r"font(?![ _-](?:size|weight|style|variant|colou?r))[\w -]{0,20}[:=](.+)", re.I)
FONT_NAME = re.compile(r"[^\W\d][\w -]{0,40}")
NOT_A_FONT = "|".join([*FONT_ROLES.values(), "use|set|make|keep|please|prefer|the|an?|our|all|for|we|i"])
PROSE_FONT = re.compile(rf"\b(?!(?i:{NOT_A_FONT})\b)[A-Z]\w*(?: [A-Z0-9]\w*){{0,3}}|\b(?:sans-serif|serif|monospace)\b")


@dataclass(frozen=True)
class Theme:
    colours: dict[str, list[Colour]] = field(default_factory=dict)  # by role, in the order given
    fonts: dict[str, list[str]] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return bool(self.colours or self.fonts)


def read_theme(texts: Iterable[str]) -> Theme:
    theme = Theme()
    for statement in _statements("\n".join(texts)):
        if declared := FONT_DECLARATION.search(statement):
            _add_fonts(theme, statement[: declared.start(1)], _declared_fonts(declared[1]))
            if not re.search(r"colou?r|accent|background", declared[1], re.I):
                continue
        for clause in CLAUSE_BREAK.split(statement):
            _read_clause(theme, clause.strip())
    return theme


def _statements(text: str) -> Iterator[str]:
    """Lines and declarations, each declaration after its selector."""
    selector = ""
    for statement, end in re.findall(r"([^;{}\n]*)([;{}\n]|$)", text):
        if end != "{" and statement.strip():
            yield " ".join(f"{selector} {statement}".split())
        selector = {"{": statement.strip().replace(",", " ")[-80:], "}": ""}.get(end, selector)


def _read_clause(theme: Theme, clause: str) -> None:
    words = clause.lower()
    if colour := find_colour(words):
        if role := _role(words, COLOUR_ROLES, "accent"):
            theme.colours.setdefault(role, []).append(colour)
    elif re.search(r"\bdark (?:theme|mode|background)$", words):
        theme.colours.setdefault("paper", []).append(from_hex(DARK["paper"]))
    else:
        _add_fonts(theme, PROSE_FONT.sub("", clause), PROSE_FONT.findall(clause))


def _declared_fonts(value: str) -> list[str]:
    """The families of a `font-family` or `font` value, less the sizes that the latter begins with."""
    families = re.sub(r"^.{0,40}?\d(?:px|pt|r?em|%)\S{0,12} ", "", value.partition("!")[0])
    names = (name.strip(" \"'`*.") for name in families.split(","))
    return [name for name in names if FONT_NAME.fullmatch(name) and not find_colour(name)]


def _add_fonts(theme: Theme, phrase: str, names: list[str]) -> None:
    if names and (role := _role(phrase.lower(), FONT_ROLES, "")):
        theme.fonts.setdefault(role, names)


def _role(words: str, roles: dict[str, str], otherwise: str) -> str:
    words = words.replace("_", "-")
    return next((role for role, pattern in roles.items() if re.search(rf"\b(?:{pattern})\b", words)), otherwise)


def variables(theme: Theme) -> str:
    """The custom properties that the style sheet uses: for light screens, dark screens and paper."""
    papers = theme.colours.get("paper", [])
    # A theme whose only background is dark asks for a dark page on every screen.
    light = min(papers, key=is_dark, default=from_hex(LIGHT["paper"]))
    dark = next(filter(is_dark, papers), from_hex(DARK["paper"]))
    return (
        f":root {{ {_fonts(theme)} {_palette(theme, light)} }}\n"
        f"@media (prefers-color-scheme: dark) {{ :root {{ {_palette(theme, dark)} }} }}\n"
        f"@media print {{ :root {{ {_palette(theme, WHITE)} }} }}\n"
    )


def _fonts(theme: Theme) -> str:
    chosen = {"heading": theme.fonts.get("body", [])} | theme.fonts
    declarations = []
    for role, fallback in FONTS.items():
        names = [name if name in GENERIC_FONTS else f'"{name}"' for name in chosen.get(role, [])]
        declarations.append(f"--{role}-font: {', '.join([*names, fallback])};")
    return " ".join(declarations)


def _palette(theme: Theme, paper: Colour) -> str:
    palette = {name: from_hex(digits) for name, digits in (DARK if is_dark(paper) else LIGHT).items()}
    for role in ("ink", "accent"):
        given = theme.colours.get(role, [])
        suited = [colour for colour in given if readable(colour, paper) == colour]
        palette[role] = [*suited, *(given if role == "accent" else ()), palette[role]][0]
    raised = mix(paper, WHITE, 0.04 if is_dark(paper) else 0.8)
    card = raised if is_dark(raised) == is_dark(paper) else paper
    palette = {name: readable(readable(colour, paper), card) for name, colour in palette.items()}
    palette |= {"paper": paper, "card": card, "rule": mix(paper, palette["ink"], 0.15)}
    declarations = " ".join(f"--{name}: {to_hex(colour)};" for name, colour in palette.items())
    return f"color-scheme: {'dark' if is_dark(paper) else 'light'}; {declarations}"
