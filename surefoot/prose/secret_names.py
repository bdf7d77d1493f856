"""Secrets known by their names. Under a plainly secret name, any literal value is one, whatever its characters."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from surefoot.prose.secret_values import is_code, is_placeholder, is_random, is_words
from surefoot.prose.terms import STOP_WORDS

LONGEST_NAME = 80
LONGEST_VALUE = 8192
EXAMINED = 200  # characters of an unquoted value, which are enough to tell what it is
NEARBY = 4000


class Secret(NamedTuple):
    start: int
    end: int
    category: str


class Name(NamedTuple):
    category: str
    # Otherwise, as with `token` or `cache_key`, only a value that looks random is taken.
    is_plain: bool


_HINT = re.compile(r"pass|pw|secret|token|key|cred|auth|salt|pepper|psk")
_MAY_LINK = re.compile(r"[ \t]*+[-:=?|：'\"`\]*\\!]| is| string| \S{1,80}+$| \S{0,80}\d|\n\s*+value", re.MULTILINE)
_NAME_END = re.compile(rf"[\w.-]{{0,{LONGEST_NAME}}}+", re.ASCII)
_PART = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_OWNER = (
    r"(?:api|access|account|private|secret|signing|encryption|master|auth|licen[sc]e|client|app|subscription|bearer"
    r"|refresh|admin|bot|shared)"
)
_PLAIN = (
    ("password", r"[a-z]*pass_?(?:word|wd|phrase|code)|(?:db|require|ssh|store|key|smtp|user|root)?(?:pass|pwd?)"),
    ("secret", rf"[a-z]*secret(?:_?key)?|{_OWNER}_?key|credentials?|psk"),
    ("token", rf"{_OWNER}_?token"),
)
_VAGUE = (("token", r"[a-z]*token|auth"), ("secret", r"keys?|salt|pepper|secrets|passwords|creds"))
# After the telling word, these say which one it is.
_WHICH = re.compile(
    r"(?:_(?:prod|production|dev|development|test|staging|stage|qa|local|live|old|new|admin|root|default|value|base"
    r"|primary|secondary|backup|plain|b|v|ro|rw|db|eu|us))*"
)
# And these, that it is something about a secret.
_ABOUT = re.compile(
    r"_(?:file|path|dir|url|uri|name|id|ids|arn|ref|field|type|length|len|size|min|max|count|env|var|header|prefix"
    r"|pattern|regex|re|label|prompt|format|algorithm|policy|endpoint)(?:_|$)"
)
_QUOTED = re.compile(
    r"[brufBRUF@]{0,2}(?P<mark>\\?(?:\"\"\"|'''|['\"`]))(?P<quoted>(?:(?!(?P=mark))(?:\\.|[^\n]))*+)(?P=mark)"
)
# What may stand between a name and its value.
_CLOSE = r"(?:\\?['\"`]\]?|\]|\*\*)?"
_ASSIGNS = re.compile(
    rf"{_CLOSE}(?:\??: ?&?[\w.\[\]]{{1,30}}(?: \| None)?(?= =)| string(?= =))?"
    r"[ \t]{0,40}+(?::=|\?=|=>(?=[\s'\"])|[=!]==?(?= ?['\"])|=|:-(?=[^\s}]+\})|:(?!:)|：)"
    r"(?:\*\*(?= ))?[ \t]{0,40}+"
    r"(?:[(\\]\n\s{0,40}+(?=['\"])|(?:Secret(?:Str)?|String(?:::from)?)\((?=['\"]))?"
)
_PAIRED = re.compile(
    r"['\"]?,?(?:\n[ \t]{0,40}+| )['\"]?value['\"]? ?[:=] ?"  # Kubernetes, XML and JSON
    r"|: [|>]-?\n[ \t]{1,40}+(?![\w-]+:)"  # a YAML block
    r"|['\"]?[\])]? (?:\|\||\?\?|or) (?=['\"])"  # a fallback
)
_ARGUMENT = re.compile(r"['\"], ?(?:default ?= ?)?(?=['\"])")
_SETTER = re.compile(r"(?i)(?:define|env|environ\.get|fetch|put|set\w{0,20}|config|property)\( ?['\"]$")
_SAID = re.compile(rf"{_CLOSE}(?: is:? | \| |[ \t]{{1,20}}+)")
_DIRECTIVE = re.compile(r"(?:^ENV |\blogin \S+ |^requirepass|^masterauth)")
_OPENS_LINE = re.compile(r"[\s#;>*-]*+(?:(?:export|set|ENV|ARG) )?['\"]?")
_TYPE = r"^[A-Z]\w*(?:Str|String|Type|Field|Bytes)$|^(?:[A-Z][a-z]+)*(?:Secret|Password|Token|Key|Credentials?)$|[.:]$"


def named_secrets(text: str, lower: str) -> Iterator[Secret]:
    """`lower` is the text in lower case, offset for offset."""
    done = 0
    for hint in _HINT.finditer(lower):
        if hint.start() < done:
            continue
        done = hint.start() + len(_name_part(text, hint.start()))
        if not _MAY_LINK.match(text, done):
            continue
        line = text[max(0, hint.start() - 2 * LONGEST_NAME) : hint.start()].rpartition("\n")[2]
        head = _name_part(line[::-1])[::-1]
        spelt, before = head + text[hint.start() : done], line.removesuffix(head)
        if before.endswith("[REDACTED:") or not (name := read_name(spelt)):
            continue
        if span := _value(text, done, before, spelt, name):
            value = text[span[0] : span[1]]
            near = text[max(0, done - NEARBY) : done + NEARBY]
            is_bare = text[span[0] - 1] not in "'\"`"
            # In `password = given`, a word that the text nearby uses as a variable is one.
            if is_bare and "=" in text[done : span[0]] and text[span[0] - 1] == " " and _is_variable(value, near):
                continue
            yield Secret(*span, name.category)
            done = span[1]


def _is_variable(word: str, text: str) -> bool:
    name = re.escape(word)
    return word.isidentifier() and bool(re.search(rf"\b{name}(?: ?:?=|[,)(]|\.\w|: \w)|\b(?:as|import) {name}\b", text))


def _name_part(text: str, start: int = 0) -> str:
    return match[0] if (match := _NAME_END.match(text, start)) else ""


@lru_cache(4096)
def read_name(spelt: str) -> Name | None:
    words = "_" + "_".join(_PART.findall(spelt)).lower()
    for is_plain, kinds in ((True, _PLAIN), (False, _VAGUE)):
        for category, pattern in kinds:
            for found in re.finditer(rf"_(?:{pattern})(?=_|$)", words):
                if _ABOUT.search(rest := words[found.end() :]) or words[: found.start()].endswith(("_public", "_pub")):
                    continue
                # A compiler has a `first_pass`.
                is_word = found[0] in ("_pass", "_pw", "_pwd") and re.search(r"(?:first|second|next|last|one)_p", words)
                return Name(category, is_plain and not is_word and bool(_WHICH.fullmatch(rest)))
    return None


def _value(text: str, end: int, before: str, spelt: str, name: Name) -> tuple[int, int] | None:
    """Where the literal lies that is given to the name that ends at `end`."""
    link = _PAIRED.match(text, end) or _ASSIGNS.match(text, end)
    link = link or (_ARGUMENT.match(text, end) if _SETTER.search(before) else None)
    is_said = not link and not _DIRECTIVE.search(before + spelt)
    if not (link := link or _SAID.match(text, end)):
        return None
    if before.endswith(("'", '"')) and link[0][0] not in "'\"\\" and text.startswith(before[-1], link.end()):
        return None  # in `input("Password: ")` the mark closes a string
    start, line = link.end(), text[link.end() : link.end() + LONGEST_VALUE].partition("\n")[0]
    if quoted := _QUOTED.match(line):
        start, value = start + quoted.start("quoted"), quoted["quoted"]
        if value.startswith((") ", ", ", " ", "; ")) or _is_message(value):
            return None
    else:
        value = _bare(line[:EXAMINED], before, spelt, link[0])
        value = line.split(maxsplit=1)[0] if len(value) == EXAMINED else value
    if not value or is_placeholder(value):
        return None
    if is_said:
        is_told = " is" in link[0] or ("|" in link[0] and before.startswith("|")) or spelt.startswith("--")
        value = value if quoted else value.rstrip(".,")
        is_typed = name.is_plain and is_told and re.search(r"[A-Za-z]\S*\d|\d\S*[A-Za-z]", value) and len(value) >= 6
        is_secret = bool(is_typed and not is_words(value)) or (is_told and is_random(value, 16))
    elif name.is_plain:
        is_secret = len(value) >= 3 and not _letters(spelt).endswith(_letters(value))
    else:
        is_pattern = bool(quoted and line.startswith("r"))
        is_secret = not is_pattern and is_random(value, 8 if name.category != "secret" or spelt.isupper() else 16)
    return (start, start + len(value)) if is_secret else None


def _bare(line: str, before: str, spelt: str, link: str) -> str:
    """The unquoted value that opens `line`; empty if that is code or a sentence."""
    word = line.split(maxsplit=1)[0] if line[:1].strip() else ""
    is_test_result = spelt == "PASS" and link != "="
    if not word or is_test_result or (link == ":" and is_words(word.rstrip(",;)}]"))):
        return ""
    opens_line, is_tight = bool(_OPENS_LINE.fullmatch(before)), link == "="
    at_margin = opens_line and not before[:1].isspace()
    if word[0] in "=~>" and link.endswith("=") and not (is_tight and at_margin):  # a comparison
        return ""
    if link == ":-":
        return word.partition("}")[0]
    if is_tight and before.endswith((";", "?", "&")):  # a connection string or a query
        return re.split(r"[;'\"]" if before.endswith(";") else r"[&#'\"<>)]", word)[0]
    if is_tight and before.endswith(("'", '"', "`")) and not is_code(line):
        return word.partition(before[-1])[0]
    word = _before_closing_mark(word, before) if is_tight else word
    if not opens_line and link in ("=", ":") and re.match(r"[a-z_$]\w?(?:\.[A-Za-z]+)*[,;:)}]|[a-z]+[:,][a-z]", word):
        return ""  # code without spaces
    if is_placeholder(whole := re.split(r"\s+#|,?\s*$", line)[0]) or is_placeholder(word.rstrip(",;:.)]}'\"`")):
        return ""
    # At the margin, NAME=value is a line of an environment file, in which no character is special.
    if is_tight and at_margin and spelt.isupper():
        value = whole if re.fullmatch(r"[A-Za-z]+(?: [A-Za-z]+){2,}", whole) else word
        return "" if word.startswith(("$(", "`", "os.", "process.env")) else value
    if is_code(line) or word.startswith(("!Ref", "!Sub", "!vault", "!secret")):
        return ""
    if not is_words(word.rstrip(",;:.")):
        return word if opens_line and word == whole else word.rstrip(",;)}")
    if is_tight and (spelt.isupper() or spelt.startswith("-") or re.search(r"\w=[^\s,]+ $", before)):
        return word
    is_own_line = opens_line or "\n" in link
    return whole if (is_own_line and _is_setting(spelt, whole)) or _DIRECTIVE.search(before + spelt) else ""


def _before_closing_mark(word: str, before: str) -> str:
    """The last setting in a quoted string ends where the string does."""
    closed = re.fullmatch(r"(.+)(['\"])[,;)]*", word)
    return closed[1] if closed and before.count(closed[2]) % 2 else word


def _is_setting(spelt: str, value: str) -> bool:
    """A word is a password in YAML or INI, but also a type, or the start of a parameter's description."""
    words = value.split()
    if not words or spelt.startswith(("self.", "this.")) or re.search(_TYPE, words[0]):
        return False
    is_phrase = len(words) > 2 and all(word.isalpha() and word.islower() and word not in STOP_WORDS for word in words)
    return len(words) == 1 or is_phrase


def _is_message(value: str) -> bool:
    """As "Enter your password" is, and "my secret password" is not."""
    is_sentence = re.search(r"^[A-Z]|\b(?:is|must|not|no|your|the|invalid|missing|wrong|required)\b", value)
    return bool(" " in value and is_sentence and re.search(r"(?i)\b(?:pass|secret|token|key|credential)", value))


def _letters(text: str) -> str:
    return re.sub("[_. -]", "", text).lower()
