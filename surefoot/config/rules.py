"""What each setting may hold. A rule takes a value as written and returns it in its one normal form."""

import re
from collections.abc import Callable, Iterable
from typing import Any

from surefoot.errors import InputError, did_you_mean
from surefoot.slug import folder_name
from surefoot.text import printable, shorten, without_colours

Rule = Callable[[Any], Any]

CODE = re.compile(r"[^\W_][\w.-]{0,63}")
# In double quotes, TOML takes the "\r" of "docs\research" for one of these.
CONTROL_CODE = re.compile("[\x00-\x08\x0b-\x1f]")
BACKSLASH_FIX = "Write paths with forward slashes, or in 'single quotes'."
SUBAGENTS = {"none": 0, "low": 2, "normal": 3, "high": 6}
TYPE_FIELDS = ("code", "name", "when", "pack")


class Fault(Exception):
    """The rest of a sentence that starts with the key. `repaired` is what a lenient reader takes the value for."""

    def __init__(self, message: str, repaired: Any = None) -> None:
        super().__init__(message)
        self.repaired = repaired


def shown(value: object) -> str:
    return shorten(str(value).lower() if isinstance(value, bool) else repr(value), 60)


def nearest(word: str, choices: Iterable[str]) -> str:
    """A sentence that names the nearest choice, or all of them when none is near."""
    names = list(choices)
    return did_you_mean(word.lower(), names) or f" The choices are {', '.join(names)}."


def text(value: Any) -> str:
    if not isinstance(value, str):
        raise Fault("must be text in quotes.")
    if CONTROL_CODE.search(without_colours(value).replace("\r\n", "\n").strip()):
        raise Fault(f"holds a control character. Remove it. {BACKSLASH_FIX}")
    return printable(value).strip()


def folder(value: Any) -> str:
    if re.search("[\n\t]", path := text(value)):
        raise Fault(f"holds a tab or a line break. {BACKSLASH_FIX}")
    return path


def texts(value: Any) -> list[str]:
    if isinstance(value, str):
        raise Fault("must be a list. Put it in [brackets].", repaired=texts([value]))
    if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
        raise Fault('must be a list of texts, such as ["one", "two"].')
    return [item for item in map(text, value) if item]


def text_or_texts(value: Any) -> str | list[str]:
    return text(value) if isinstance(value, str) else texts(value)


def flag(value: Any) -> bool:
    if not isinstance(value, bool):
        raise Fault(f"must be true or false, without quotes, not {shown(value)}.")
    return value


def choice(*choices: str) -> Rule:
    def rule(value: Any) -> str:
        word = ("on" if value else "off") if isinstance(value, bool) else str(value).strip().lower()
        if word not in choices:
            raise Fault(f"cannot be {shown(value)}.{nearest(word, filter(None, choices))}")
        return word

    return rule


def number(ceiling: int) -> Rule:
    def rule(value: Any) -> int:
        if not re.fullmatch(r"[0-9]{1,18}", str(value)):
            raise Fault(f"must be a whole number from 0 to {ceiling}, not {shown(value)}.")
        if int(value) > ceiling:
            raise Fault(f"is {value}, over the ceiling of {ceiling}. Lower it.", repaired=ceiling)
        return int(value)

    return rule


def worker_count(value: Any) -> str | int:
    rule = number(10) if str(value).lstrip("-").isdigit() else choice("", *SUBAGENTS)
    count: str | int = rule(value)
    return count


def url(value: Any) -> str:
    address = text(value)
    if address and not re.match(r"https?://[^\s/]\S*$", address, re.I):
        raise Fault("must be a URL that starts with http:// or https://.")
    return address


def hosts(value: Any) -> list[str]:
    entries = texts([value] if isinstance(value, str) else value)
    return [host for entry in entries for host in entry.replace(",", " ").split()]


def host_headers(value: Any) -> list[str]:
    # What is wrong is not shown: it may be the secret itself.
    if not all(re.fullmatch(r"(https?://)?[^/=@]+/?=[A-Za-z0-9-]+:[A-Z_][A-Z0-9_]*", entry) for entry in hosts(value)):
        raise Fault(
            "must list HOST=HEADER:VARIABLE, as in wiki.example=Authorization:WIKI_LOGIN, with no secret in it."
        )
    return hosts(value)


def search_providers(value: Any) -> list[str]:
    return [choice("searxng", "brave", "tavily", "exa")(name) for name in hosts(value)]


def code(value: Any) -> str:
    if not isinstance(value, str) or not CODE.fullmatch(value.strip()):
        raise Fault(f'needs a code of letters, digits and hyphens, such as "user-voice", not {shown(value)}.')
    return value.strip().lower()


def research_types(value: Any) -> list[dict[str, str]]:
    if not isinstance(value, list) or not all(isinstance(item, dict) for item in value):
        raise Fault("must be tables, each under its own [[workflow.research_types]], with double brackets.")
    entries = [_research_type(item) for item in value]
    for item in value:
        if unknown := [key for key in item if key not in TYPE_FIELDS]:
            hint = did_you_mean(unknown[0], TYPE_FIELDS) or " Other keys go above the first research type."
            raise Fault(f"has the unknown key {shown(unknown[0])} in {item['code']!r}.{hint}", repaired=entries)
        if "pack" not in item:
            raise Fault(f'has no pack for {item["code"]!r}. Name a file, or "" to turn it off.', repaired=entries)
    return entries


def _research_type(item: dict[str, Any]) -> dict[str, str]:
    if wrong := [key for key in TYPE_FIELDS if not isinstance(item.get(key, ""), str)]:
        raise Fault(f"needs text in quotes for {wrong[0]}.")
    return {key: text(item.get(key, "")) for key in TYPE_FIELDS} | {"code": code(item.get("code", ""))}


def folder_pattern(value: Any) -> str:

    try:
        folder_name(text(value), "type", "topic", "2000-01-01")
    except InputError as error:
        raise Fault(f"cannot be used. {error}") from None
    return text(value)


TABLES: dict[str, dict[str, Rule]] = {
    "workflow": {
        "preset": choice("quick", "standard", "deep"),
        "subagents": worker_count,
        "max_sources_per_round": number(25),
        "max_depth": number(5),
        "small_caps": flag,
        "subagent_models": texts,
        "use_workflows": choice("off", "offer", "on"),
        "validation": choice("normal", "high", "max"),
        "red_team": choice("off", "offer", "on"),
        "mode": choice("exploratory", "compliance", "decision"),
        "debate": choice("auto", "force", "off"),
        "preferred_sources": texts,
        "banned_sources": texts,
        "external_sources": texts,
        "follow_links": flag,
        "persistent_facts": texts,
        "memory_files": texts,
        "research_output_path": folder,
        "run_folder_pattern": folder_pattern,
        "plan_output_path": folder,
        "research_template": text,
        "output_format": choice("auto", "html", "md", "both"),
        "html_theme": text,
        "audience": text,
        "doc_standards": texts,
        "activation_steps_prepend": texts,
        "activation_steps_append": texts,
        "external_handoffs": texts,
        "on_complete": text_or_texts,
        "research_types": research_types,
    },
    "run": {"worker": text},
    "services": {
        "allow_hosts": hosts,
        "host_headers": host_headers,
        "contact": text,
        "search_providers": search_providers,
        **{f"{name}_api_key": text for name in ("brave", "tavily", "exa", "github", "stackexchange", "openalex")},
        **{f"{name}_url": url for name in ("searxng", "brave", "tavily", "exa", "wayback", "github", "depsdev")},
        **{f"{name}_url": url for name in ("crossref", "openalex", "arxiv", "stackexchange", "hn")},
    },
}
TABLE_OF = {key: table for table, rules in TABLES.items() for key in rules}
