"""Allow rules in a user's JSON settings. The text is edited in place, so that the user's formatting survives."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass

from surefoot.errors import InputError
from surefoot.files import parse_json
from surefoot.install.saved import line_end, plain_line_ends

KEYS = ("permissions", "allow")
BETWEEN_VALUES = re.compile(r"[ \t\r\n,:]*")
INDENT = re.compile(r"[\r\n]([ \t]+)")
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


def allowed_rules(text: str, name: str) -> list[object]:
    """The rules that the settings hold. Refuses what is not plain JSON of the expected shape."""
    try:
        settings = parse_json(text, name) if text.strip() else {}
    except InputError as error:
        hint = " Comments and trailing commas are not JSON." if "not valid JSON" in str(error) else ""
        raise InputError(f"{error}{hint}") from None
    permissions = settings.get(KEYS[0], {}) if isinstance(settings, dict) else None
    rules = permissions.get(KEYS[1], []) if isinstance(permissions, dict) else None
    if not isinstance(rules, list):
        raise InputError(f'{name} must have the shape {{"permissions": {{"allow": [...]}}}}. Correct it there.')
    return rules


def room_to_make(text: str) -> tuple[int, str]:
    """What undoing a first addition needs: how many levels it makes, and what the container held if that was empty."""
    levels = _levels(text)
    is_empty = levels and not levels[-1].members
    blank = text[levels[-1].start + 1 : levels[-1].end] if is_empty else ""
    return len(KEYS) + 1 - len(levels), plain_line_ends(blank)


def add_rule(text: str, rule: str) -> str:
    if not text.strip():
        text = "{}" + line_end(text) + text
    while len(levels := _levels(text)) <= len(KEYS):
        empty = "[]" if len(levels) == len(KEYS) else "{}"
        text = _append(text, levels, f'"{KEYS[len(levels) - 1]}": {empty}')
    return _append(text, levels, json.dumps(rule))


def remove_rule(text: str, rule: str, made: int, blank: str) -> str:
    """Also removes the levels that were `made`, once they are empty."""
    for depth, label in reversed(list(enumerate([*KEYS, rule]))):
        container = _levels(text)[depth]
        text = _remove(text, container, label, blank.replace("\n", line_end(text)))
        if len(container.members) > 1 or len(KEYS) - depth >= made:
            return text
    root = _levels(text)[0]
    return text[: root.start] + text[root.end + 1 :].removeprefix(line_end(text))


def _levels(text: str) -> list[Container]:
    """The containers from the whole document down to the list of rules, as far as they exist."""
    if not text.strip():
        return []
    levels = [_container(text, text.index("{"))]
    for key in KEYS:
        if not (member := levels[-1].find(key)):
            break
        levels.append(_container(text, member.value_start))
    return levels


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
        return f"{text[:end]},{space or ' '}{member}{text[end:]}"
    indent = found[1] if (found := INDENT.search(text)) else "  "
    outer = line_end(text) + indent * (len(levels) - 1)
    return f"{text[: container.start + 1]}{outer}{indent}{member}{outer}{text[container.end :]}"


def _remove(text: str, container: Container, label: str, blank: str) -> str:
    members = container.members
    if len(members) == 1:
        return text[: container.start + 1] + blank + text[container.end :]
    position = max(index for index, member in enumerate(members) if member.label == label)
    if position == 0:
        return text[: members[0].start] + text[members[1].start :]
    return text[: members[position - 1].end] + text[members[position].end :]
