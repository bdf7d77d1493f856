"""Adding to a user's JSON settings. The text is edited in place, so that their formatting and comments survive."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from surefoot.errors import InputError
from surefoot.files import parse_json
from surefoot.install.saved import line_end
from surefoot.text import plain_line_ends

RULES = ("permissions", "allow")
STRING = r'"(?:[^"\\]|\\.)*"'
COMMENT = re.compile(rf"({STRING})|//[^\r\n]*|/\*(?s:.*?)\*/")
COMMA = re.compile(rf"{COMMENT.pattern}|,")
LAST_COMMA = re.compile(rf"({STRING})|,(?=\s*[\]}}])")
BETWEEN_VALUES = re.compile(r"[ \t\r\n,:]*")
INDENT = re.compile(r"[\r\n]([ \t]+)\S")
DECODER = json.JSONDecoder()


@dataclass(frozen=True)
class Member:
    """A key with its value in an object, or an item in a list."""

    label: object
    start: int
    value_start: int
    end: int


@dataclass(frozen=True)
class Container:
    """An object or a list, by the positions of its brackets."""

    start: int
    end: int
    members: Sequence[Member]

    def find(self, label: str) -> Member | None:
        # Of two equal keys, the last counts.
        return next((member for member in reversed(self.members) if member.label == label), None)


def plain(text: str) -> str:
    """With spaces for the comments and last commas that some harnesses allow, so that every position holds."""
    with suppress(ValueError, RecursionError):
        json.loads(text)
        return text  # It has none. Claude Code's own file runs to many megabytes, which the patterns take seconds over.
    for pattern in (COMMENT, LAST_COMMA):
        text = pattern.sub(lambda found: found[1] or re.sub(r"[^\r\n]", " ", found[0]), text)
    return text


def parse(text: str, name: str) -> object:
    return parse_json(text, name) if text.strip() else {}


def allowed_rules(text: str, name: str) -> list[object]:
    """The rules that the settings hold. Refuses what is not plain JSON of the expected shape."""
    try:
        settings = parse(text, name)
    except InputError as error:
        hint = " Comments and trailing commas are not JSON." if "not valid JSON" in str(error) else ""
        raise InputError(f"{error}{hint}") from None
    permissions = settings.get(RULES[0], {}) if isinstance(settings, dict) else None
    rules = permissions.get(RULES[1], []) if isinstance(permissions, dict) else None
    if not isinstance(rules, list):
        raise InputError(f'{name} must have the shape {{"permissions": {{"allow": [...]}}}}. Correct it there.')
    return rules


def room_to_make(text: str, keys: Sequence[str]) -> tuple[int, str]:
    """What undoing a first addition needs: how many levels it makes, and what the container held if that was empty."""
    levels = _levels(text, keys)
    is_empty = levels and not levels[-1].members
    blank = text[levels[-1].start + 1 : levels[-1].end] if is_empty else ""
    return len(keys) + 1 - len(levels), "" if blank.strip() else plain_line_ends(blank)


def add(text: str, keys: Sequence[str], label: str, value: object = None) -> str:
    """Under `keys`, add a string to a list, or with a `value` a member to an object."""
    if not plain(text).strip():
        text = "{}" + line_end(text) + text
    while len(levels := _levels(text, keys)) <= len(keys):
        empty = "[]" if value is None and len(levels) == len(keys) else "{}"
        text = _append(text, levels, f'"{keys[len(levels) - 1]}": {empty}')
    member = json.dumps(label) if value is None else f'"{label}": {json.dumps(value, indent=_indent(text))}'
    return _append(text, levels, member.replace("\n", line_end(text) + _indent(text) * len(levels)))


def remove(text: str, keys: Sequence[str], label: str, made: int, blank: str) -> str:
    """Also removes the levels that were `made`, once they are empty. The user's comments stay."""
    for depth, name in reversed(list(enumerate([*keys, label]))):
        container = _levels(text, keys)[depth]
        text = _remove(text, container, name, blank.replace("\n", line_end(text)))
        left = _levels(text, keys)[depth]
        if text[left.start + 1 : left.end].strip() or len(keys) - depth >= made:
            return text
    root = _levels(text, keys)[0]
    return text[: root.start] + text[root.end + 1 :].removeprefix(line_end(text))


def _levels(text: str, keys: Sequence[str]) -> list[Container]:
    """The containers from the whole document down to the last of the keys, as far as they exist."""
    if not (text := plain(text)).strip():
        return []
    levels = [_container(text, text.index("{"))]
    for key in keys:
        if not (member := levels[-1].find(key)):
            break
        levels.append(_container(text, member.value_start))
    return levels


def _indent(text: str) -> str:
    return found[1] if (found := INDENT.search(plain(text))) else "  "


def _container(text: str, start: int) -> Container:
    members, position = [], _next_value(text, start + 1)
    while text[position] not in "]}":
        label, end = DECODER.raw_decode(text, position)
        value_start = position
        if text[start] == "{":
            value_start = _next_value(text, end)
            _, end = DECODER.raw_decode(text, value_start)
        members.append(Member(label, position, value_start, end))
        position = _next_value(text, end)
    return Container(start, position, members)


def _next_value(text: str, position: int) -> int:
    between = BETWEEN_VALUES.match(text, position)
    return between.end() if between else position


def _append(text: str, levels: Sequence[Container], member: str) -> str:
    container = levels[-1]
    if container.members:
        space, end = text[container.start + 1 : container.members[0].start], container.members[-1].end
        if space.strip():  # a comment
            space = line_end(text) + _indent(text) * len(levels)
        return f"{text[:end]},{space or ' '}{member}{text[end:]}"
    indent = _indent(text)
    outer = line_end(text) + indent * (len(levels) - 1)
    comments = text[container.start + 1 : container.end]
    rest = comments if comments.strip() else outer
    return f"{text[: container.start + 1]}{outer}{indent}{member}{rest}{text[container.end :]}"


def _remove(text: str, container: Container, label: str, blank: str) -> str:
    members = container.members
    position = max(index for index, member in enumerate(members) if member.label == label)
    member = members[position]
    if len(members) == 1:
        start, end = container.start + 1, container.end
    elif position == 0:
        start, end, blank = member.start, members[1].start, ""
    else:
        start, end, blank = members[position - 1].end, member.end, ""
    around = text[start : member.start].rstrip(" \t") + text[member.end : end]
    if COMMENT.search(around):
        if len(members) == 1 and not text[start : member.start].strip():
            around = text[member.end : end]
        blank = COMMA.sub(lambda found: found[0].removeprefix(","), around)
    return text[:start] + blank + text[end:]
