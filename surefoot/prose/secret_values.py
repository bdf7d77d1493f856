"""What a value looks like: a placeholder, words, a piece of code, or characters that could only be a secret."""

import re

MARK = "[REDACTED"

_WORDS = re.compile(
    r"(?:(?i:b(?:ase)?(?:16|32|64|85)|sha\d{1,3}|md5|utf-?\d\d?|oauth2|x509|win32|s3|ec2|v\d|int\d\d)"
    r"|OAuth2?|[A-Z]{2,15}(?![a-z])|[A-Za-z][a-z]{1,20}+(?![a-z])"
    r"|(?<=[a-z]{3})[A-Z]\b|(?<![^\W_])[^\W_](?![^\W_])|[_. :/-])++"
)
_TEMPLATE = re.compile(
    r"\$\{\{[^\n]{0,200}?\}\}|\{\{[^\n]{0,200}?\}\}|\{%[^\n]{0,200}?%\}|<%[^\n]{0,200}?%>"
    r"|\$\((?P<run>[\w./-]+)(?: [^\n]*)?\)"
    r"|[$#]?\{(?P<braced>[\w.]*+)(?:[\[(!:][^{}\n]{0,80})?\}|%\(\w+\)s|%[sdr]\b|%(?P<windows>\w+)%|\$(?:env:)?(?P<shell>\w{3,}|(?<=^\$)\w+)"
)
_PLACEHOLDER = re.compile(
    r"<\|\w+\|>|[<\[(][A-Za-z][a-z _'.-]*+[>\])]|[<\[(][A-Z _-]++[>\])]|(.)\1*+"
    r"|[\w-]{0,12}(?:x{4,}|X{4,}|\*{3,}|\.{3}|…)[\w-]{0,4}"
    r"|(?i:(?:sk-)?(?:your|insert|enter|replace)[_ -][a-z_ -]*+|change[_ -](?:me|this)"
    r"|[a-z_ -]*[_ -]here|[a-z_ -]*placeholder[a-z_ -]*)"
    r"|(?i:none|null|nil|true|false|yes|no|on|off|undefined|required|optional|str|string|bytes|text|bool|boolean|int"
    r"|number|any|pass|password|passwd|pwd|secret|token|include|omit|same-origin|inherit|read|write)"
    r"|[A-Z]++(?:_[A-Z]++)++|(?:~|\.\.?)?(?:/[a-z._-]++\d?){2,}+(?:\.\w{1,5})?|[a-z][a-z+]{1,20}://\S*+"
)
_LEET = str.maketrans("@4310$5", "aaeioss")
_MADE_UP = re.compile(
    r"(?=.*(?:pass|pw|secret|token|key|change|example|sample|dummy|fake))"
    r"(?:pass(?:word|wd|phrase)?|pwd?|secret|token|key|change|example|sample|dummy|fake|demo|test|foo|bar|baz|my|your|an?"
    r"|the|some|new|old|me|it|this|here|goes|use|very|super|top|long|strong|secure|random|api|app|db|user|admin|root"
    r"|repl(?:ica|ication|icator)?|postgres|pg|mysql|redis|[\W_])+"
)
_EXPRESSION = re.compile(
    r"(?:(?:await|new|not|lambda|yield|function|typeof|if) |[(\[{]{0,3}+(?:\*\*|!!|[-&*!@$:])?+)"
    r"(?P<name>[A-Za-z_]\w*+(?:(?:\??\.|->|::)[A-Za-z_]\w*+)*+)(?P<rest>.*)"
)
_AFTER_NAME = re.compile(
    r"!?[(\[](?:\w{0,2}['\"]|[^\n]*[)\]}]|\s*$|[^\n]*[,(\[{]$)|<\w[^\n]*>|[!?]?[,;:)\]}]++(?:\s|$)"
)
_OPERATION = re.compile(r" (?:[-+*/%|&?=]|[|&?=<>!]{2,3}|or|and|if|else|for|in|is|as) ")


def is_placeholder(value: str) -> bool:
    """Whether it stands for a value that is kept elsewhere."""
    if MARK in value or not value.strip() or _PLACEHOLDER.fullmatch(value):
        return True
    rest = _TEMPLATE.sub(_without_variable, value)
    return rest != value and (not rest or is_words(rest))


def is_made_up(value: str) -> bool:
    """Whether it says that it is a sample, as `my-secret-pw` and `Str0ngP@ssw0rd!` do. A file's own could be in use."""
    stem = re.sub(r"(?:1|12|123|1234)?!?$", "", value.lower(), count=1)
    return len(value) <= 40 and bool(_MADE_UP.fullmatch(stem.translate(_LEET)))


def _without_variable(use: re.Match[str]) -> str:
    """`$DB_PASS` is a variable, and `$up3r` part of a password."""
    name = use[use.lastgroup] if use.lastgroup else ""
    return "" if not name or is_words(name.rstrip("0123456789") or "n") else use[0]


def is_words(value: str, word_length: float = 4.5) -> bool:
    """Whether it reads as words or a name, as opposed to random characters."""
    if not _WORDS.fullmatch(value):
        return False
    # Random letters can be cut into "words" too, but only into short ones.
    humps = len(re.findall("[a-z][A-Z]", value))
    return humps < 2 or len(value) >= word_length * (humps + 1)


def is_random(value: str, shortest: int) -> bool:
    """For a name or place that may as well hold something else: `sort_key`, or a parser's `token`."""
    if len(value) < shortest or re.search(r"[ \\'\"]", value) or not value.isascii() or is_words(value):
        return False
    changes = len(re.findall(r"[A-Za-z]\d|\d[A-Za-z]|[a-z][A-Z]|[^\w./:-]", value))
    in_words = sum(map(len, re.findall(r"[A-Z]?[a-z]{4,}|[A-Z]{4,}", value)))
    is_hex = bool(re.fullmatch(r"(?=.*[a-f])[\da-f]{12,}", value))
    return changes >= 5 or (changes >= 2 and in_words < 0.8 * len(value)) or value.isalpha() or is_hex


def is_code(rest_of_line: str) -> bool:
    """Whether what follows an `=` works a value out, as `os.environ["KEY"]` and `self.password,` do."""
    if re.match(
        r"[(\[{\\|>+-]{1,3}(?:\s|$|[brf]{0,2}['\"])|(?:\(\)|\[\]|\{\}|-?\d{1,3})[,;)\]]*(?:\s|$)", rest_of_line
    ):
        return True
    if re.match(r"(?:None|True|False|null|nil|true|false)[,;)\]}]", rest_of_line):
        return True
    if re.match(r"[\w.]*[a-z\d](?:Private|Public)Key", rest_of_line):  # a class, whose name may hold any digits
        return True
    found = _EXPRESSION.match(rest_of_line)
    if not found or not is_words(re.sub(r"->|\?|(?<=[a-z]{3})\d(?!\w)", "_", found["name"]), word_length=3):
        return False
    name, rest = found["name"], found["rest"]
    if re.match(r"[^\s'\"`]*(?:[\^@#%~]|[\w)]\$)", rest):
        return False
    if (
        len(name) < 3
        and rest[:1] not in ("", " ")
        and not re.match(r"[,;)\]]+(?:\s|$)|[(\[](?:['\"]|[\w:-]*[)\]])", rest)
    ):
        return False
    if rest_of_line[: found.start("name")].endswith(" ") or _AFTER_NAME.match(rest) or _OPERATION.match(rest):
        return True
    return rest[:1] in ("", " ") and bool(re.search(r"[a-z]{2}(?:\??\.|->|::)[a-z_A-Z]|^_|^[a-z]+_[a-z_]+$", name))
