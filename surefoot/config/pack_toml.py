"""Reading a pack that is written as TOML."""

import re
from collections import Counter
from typing import Any

from surefoot.config import rules
from surefoot.config.check import refuse
from surefoot.config.layers import parse_toml
from surefoot.config.rules import Fault, Rule, nearest, shown
from surefoot.errors import did_you_mean
from surefoot.pack import Dimension, Pack
from surefoot.slug import has_words, slug

WINDOW_WORDS = {"always": 0, "never": None}
DIMENSION_FIELDS = ("code", "name", "ask")


def read_toml_pack(text: str, name: str) -> Pack:
    document: dict[str, Any] = {"dimensions": [], **parse_toml(text, name)}
    values: dict[str, Any] = {"code": "", "name": ""}
    faults = []
    for key, value in document.items():
        try:
            if key not in FIELDS:
                raise Fault(f"is not a part of a pack.{nearest(key, FIELDS)}")
            values[key] = FIELDS[key](value)
        except Fault as fault:
            faults.append(f"{name}: {key} {fault}")
    refuse(faults)
    pack = Pack(**values)
    return Pack(**values, warnings=tuple(f"{name}: {warning}" for warning in _warnings(pack)))


def _warnings(pack: Pack) -> list[str]:
    if not pack.freshness:
        return ["there is no [freshness] table, so no class of claim has a window of its own. Add one."]
    return [
        f"the two-source class {code!r} has no window. Add it to [freshness].{did_you_mean(code, pack.freshness)}"
        for code in pack.two_source
        if code not in pack.freshness
    ]


def _dimensions(value: Any) -> tuple[Dimension, ...]:
    if not value or not isinstance(value, list):
        raise Fault("needs at least one [[dimensions]] table, with a name and what to ask.")
    dimensions = tuple(_dimension({"name": item} if isinstance(item, str) else item) for item in value)
    if repeated := [code for code, times in Counter(each.code for each in dimensions).items() if times > 1]:
        raise Fault(f"has the code {repeated[0]!r} twice. Give each its own.")
    return dimensions


def _dimension(item: Any) -> Dimension:
    if not isinstance(item, dict) or not all(isinstance(value, str) for value in item.values()):
        raise Fault("must be tables of texts: name, ask and code. The pack's other keys go above the first table.")
    if unknown := [key for key in item if key not in DIMENSION_FIELDS]:
        raise Fault(f"has the unknown key {shown(unknown[0])}.{nearest(unknown[0], DIMENSION_FIELDS)}")
    name = rules.text(item.get("name", item.get("code", "")))
    if not has_words(name):
        raise Fault("has a table without a name. Give it one.")
    return Dimension(rules.code(item.get("code", slug(name))), name, " ".join(item.get("ask", name).split()))


def _freshness(value: Any) -> dict[str, int | None]:
    if not isinstance(value, dict):
        raise Fault("must be a table of months by claim class, such as pricing = 3.")
    return {_class_code(name): _window(name, months) for name, months in value.items()}


def _window(name: str, months: Any) -> int | None:
    if isinstance(months, str) and months.lower() in WINDOW_WORDS:
        return WINDOW_WORDS[months.lower()]
    if isinstance(months, str) and re.fullmatch("[0-9]{1,4}", months):
        return int(months)
    if name in FIELDS and not isinstance(months, int):
        raise Fault(f"holds {name}, which belongs above the first table. Move it up.")
    if not isinstance(months, int) or isinstance(months, bool) or months < 0:
        raise Fault(f'gives {shown(name)} {shown(months)}. Write whole months, "always" (re-check) or "never" (stale).')
    return months


def _class_code(name: str) -> str:
    if not has_words(name):
        raise Fault(f"has the class {shown(name)}. Name it with a word.")
    return slug(name)


def _craft(value: Any) -> str:
    craft = rules.text_or_texts(value)
    return craft if isinstance(craft, str) else "\n".join(f"- {' '.join(line.split())}" for line in craft)


FIELDS: dict[str, Rule] = {
    "code": rules.code,
    "name": rules.text,
    "when": rules.text,
    "craft": _craft,
    "two_source": lambda value: tuple(map(_class_code, rules.texts(value))),
    "two_source_note": lambda value: " ".join(rules.text(value).split()),
    "feeds": lambda value: tuple(rules.texts(value)),
    "anonymise": rules.flag,
    "freshness": _freshness,
    "dimensions": _dimensions,
}
