import random
import re

import pytest

from surefoot.report.colours import READABLE, contrast, from_hex, to_hex
from surefoot.report.theme import read_theme, variables
from tests.briefing.pages import briefing_of, page_of
from tests.support.browser import open_page
from tests.support.pumps import lift, research

CSS = """
:root { --brand-color: #0a7d55; }
body {
  background-color: rgb(250, 245, 235);
  color: #222;
  font: 16px/1.5 "Lora", serif;
}
h1, h2 { font-family: Inter !important; font-size: 2rem; }
td { border-color: red; }
"""


def understood(text):
    theme = read_theme([text])
    colours = {role: " ".join(map(to_hex, found)) for role, found in theme.colours.items()}
    return colours | {role: ", ".join(names) for role, names in theme.fonts.items()}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (CSS, {"accent": "#0a7d55", "paper": "#faf5eb", "ink": "#222222", "body": "Lora, serif", "heading": "Inter"}),
        ("accent: #C0392B; font-family: 'IBM Plex Sans', Arial", {"accent": "#c0392b", "body": "IBM Plex Sans, Arial"}),
        ("--bg: hsl(0, 0%, 100%); --font-mono: Fira Code", {"paper": "#ffffff", "code": "Fira Code"}),
        (
            "Navy accents on cream, headings in Georgia.",
            {"accent": "#000080", "paper": "#fffdd0", "heading": "Georgia"},
        ),
        ("White text on a dark blue background", {"ink": "#ffffff", "paper": "#000080"}),
        ("Our brand is teal. Use Open Sans for body text", {"accent": "#008080", "body": "Open Sans"}),
        ("- **Primary**: `#123456`\r\n- **Heading font**: Lora\r\n", {"accent": "#123456", "heading": "Lora"}),
        ("Headings: Playfair Display. Body in Fira Code", {"heading": "Playfair Display", "body": "Fira Code"}),
        ("a dark theme", {"paper": "#15171b"}),
        ("Make it look serious", {}),
    ],
)
def test_css_and_prose_give_colours_and_fonts(text, expected):
    assert understood(text) == expected


def test_whatever_the_setting_holds_only_colours_and_names_come_out():
    draw = random.Random(5)
    pieces = [
        *"{};:,\"'\\\n()",
        "font-family:",
        "accent ",
        "</style>",
        "url(//a.example)",
        "@import",
        "#f00",
        "A",
        "/*",
    ]
    value = r'#\w{6}|light|dark|(?:"[\w -]+", )*[A-Za-z, -]+'
    for _ in range(1000):
        sheet = variables(read_theme(["".join(draw.choices(pieces, k=12))]))
        rest = re.sub(rf"(?:--[a-z-]+|color-scheme): (?:{value});|\s", "", sheet)
        assert rest == ":root{}@media(prefers-color-scheme:dark){:root{}}@mediaprint{:root{}}"


def test_text_stays_readable_with_any_colours():
    draw = random.Random(6)
    for _ in range(100):
        theme = read_theme(f"{role}: #{draw.randbytes(3).hex()}" for role in ("background", "text", "accent"))
        for scheme in variables(theme).splitlines():
            palette = {name: from_hex(digits) for name, digits in re.findall(r"--(\w+): #(\w+)", scheme)}
            inks = palette.keys() - {"paper", "card", "rule"}
            assert min(contrast(palette[ink], palette[on]) for ink in inks for on in ("paper", "card")) >= READABLE


@pytest.mark.parametrize(("setting", "said"), [([], False), (["teal"], False), (["Make it look serious"], True)])
def test_a_theme_that_cannot_be_read_is_mentioned(setting, said):
    assert ("names no colour or font" in page_of(config={"html_theme": setting})) == said


def test_a_theme_file_takes_effect_in_the_browser(surefoot, pages):
    surefoot.write("brand.css", f"@import url(https://fonts.example/a.css);\n{CSS}".encode("utf-16"))
    surefoot("config", "set", "html_theme", "file:brand.css")
    with open_page(briefing_of(research(surefoot, [lift(pages)], None, "--html"))) as page:
        styles = {
            ("body", "backgroundColor"): "rgb(250, 245, 235)",
            (".cite", "color"): "rgb(10, 125, 85)",
            ("h1", "fontFamily"): "Inter, system-ui, sans-serif",
        }
        look_up = "([selector, name]) => getComputedStyle(document.querySelector(selector))[name]"
        assert {key: page.evaluate(look_up, list(key)) for key in styles} == styles
