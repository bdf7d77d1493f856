"""Taking credentials out of excerpts and URLs before they are stored or shown.

Every pattern starts at a literal or at the start of a word, and its repeats are bounded or possessive: linear time.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from urllib.parse import unquote

from surefoot.text import one_line, well_formed

MARK = "[REDACTED"

# Tokens that their issuers made recognisable.
TOKENS = {
    "aws-key": r"(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}\b",
    "github-token": r"gh[pousr]_[A-Za-z0-9]{30,}+|github_pat_\w{30,}+",
    "gitlab-token": r"gl(?:pat|rt|dt|ptt)-[\w-]{20,}+",
    "slack-token": r"(?:xox[abeoprs]|xapp)-\d[A-Za-z0-9-]{10,}+",
    "google-key": r"AIza[\w-]{30,}+|ya29\.[\w.-]{30,}+|GOCSPX-[\w-]{20,}+",
    "stripe-key": r"[sr]k_(?:live|test)_[A-Za-z0-9]{16,}+|whsec_[A-Za-z0-9]{24,}+",
    "api-key": (
        r"sk-(?:ant|proj|svcacct|admin|or|live|test)-[\w-]{16,}+|sk-[A-Za-z0-9]{20,}+"
        r"|(?:hf|npm|gsk|r8|shpat|shpss|dop_v1|lin_api|ntn|sbp)_[A-Za-z0-9]{30,}+|(?:xai|pplx)-[A-Za-z0-9]{40,}+"
        r"|pypi-AgE[\w-]{40,}+|SG\.[\w-]{20,24}\.[\w-]{40,}+|hv[sb]\.[\w-]{24,}+|dckr_pat_[\w-]{20,}+"
        r"|dapi[a-f0-9]{32}\b|AGE-SECRET-KEY-1[A-Z0-9]{50,}+"
    ),
    "jwt": r"eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*+",
}
# Secrets known by where they stand; the group `secret` is what goes.
PLACES = (
    ("password", r"://[^\s/:@'\"\[]{0,128}+:(?P<secret>[^\s/'\"?#]{1,256})@(?=[\w\[$<{])"),
    ("token", r"://(?P<secret>[\w-]{20,256}+)@"),
    ("token", r"(?i:authorization)['\"\]]{0,2} ?[:=,] ?['\"]?(?i:basic|token|bearer) (?P<secret>[\w.~+/=-]{8,}+)"),
    ("token", r"Bearer (?P<secret>[\w.~+/=-]{20,}+)"),
    ("token", r"[Cc]ookie: ?(?P<secret>[\w.-]{1,64}+=[^\s;'\"]{12,}+(?:; ?[\w.-]{1,64}+=[^\s;'\"]++)*+)"),
    ("webhook", r"hooks\.slack\.com/(?:services|workflows|triggers)/(?P<secret>[\w/]{20,}+)"),
    ("webhook", r"discord(?:app)?\.com/api/webhooks/(?P<secret>[\w/-]{30,}+)"),
    ("password", r"curl [^\n]{0,200}?(?:-u|--user) ['\"]?[\w.@-]{1,64}+:(?P<secret>[^\s'\"]++)"),
    ("password", r"(?:PASSWORD|IDENTIFIED BY) '(?P<secret>[^'\n]{1,256}+)'"),
    ("password", r"--password (?P<secret>(?=[a-zA-Z]{0,64}+[\d!@#])[^\s'\"]++)"),
    ("password", r"<(?i:password|secret|token|apikey)>(?P<secret>[^<\s]{1,256}+)</"),
    ("token", r"[?&](?i:sig|signature|x-amz-signature|x-goog-signature|key)=(?P<secret>[\w%+/=.~-]{16,}+)"),
)
NAMES = (
    r"pass(?:word|wd|phrase)|(?<![a-z])(?:pass|pwd)|secret(?:[_-]?key(?:_base)?)?|token|credentials?"
    r"|(?:api|access|account|private|signing|encryption|master|auth|license|client|app|subscription)[_-]?key"
)
ASSIGNMENT = (
    rf"(?P<name>(?i:{NAMES}))(?:\\?['\"]\]?)?(?:: ?(?:str|string|String|&str)(?= ?=))?"
    r"(?P<operator>[ \t]{0,40}+(?::=|=>|=(?!=)|:(?!:))[ \t]{0,40}+)"
    r"(?:[bru]?(?P<mark>\\?['\"])(?P<quoted>(?:(?!(?P=mark))[^\n]){1,4096}+)(?P=mark)|(?P<bare>[^\s'\"`,;&]{1,4096}+))"
)
# A key block that an excerpt cuts short has no END line, so the body is known by its look.
PRIVATE_KEY = (
    r"-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----"
    r"(?P<secret>(?:(?:[\s'\"+,#>*]|\\[nr]){0,40}+(?:[A-Za-z0-9+/=]{16,}+"
    r"|(?:Proc-Type|DEK-Info|Version|Comment):[^\n\\]*+"
    r"|[A-Za-z0-9+/=]{1,15}+(?=(?:[\s'\"+,#>*]|\\[nr]){0,40}+(?:-----END|=\w{4}\s))))++)"
)
KEY_TAIL = r"(?<![\w+/=])(?P<secret>(?:[A-Za-z0-9+/=]++\s{1,40}+)++)(?P<end>-----END [A-Z0-9 ]{0,30}PRIVATE KEY)?"
PLACEHOLDER = (
    r"(?i)^(?:\$\w+$|%\w+%$|%\(|[<\[(].*[>\])]$|~?/[\w.-]+/|\.\.|…|:\w+$|(.)\1*$)|\$[{(]|\{\w*\}"
    r"|\{\{|%s|x{4}|\*{3}|\.{3}"
    r"|your[_ -]|[_ -]here$|placeholder"
    r"|^(?:none|null|nil|true|false|yes|no|on|off|undefined|required|optional|str|string|bytes|text|bool|int|any"
    r"|pass|password|passwd|pwd|secret|token|include|omit|same-origin)$"
)
URL_PARAMETER = (
    rf"(?i)(?:.*[_.-])?(?:{NAMES}|key|sig|signature|auth|jwt|session|sessionid|jsessionid|sid|(?:access|auth|id)token)"
)


@dataclass(frozen=True)
class Redacted:
    text: str
    categories: tuple[str, ...]


@dataclass(frozen=True)
class _Secret:
    start: int
    end: int
    category: str


def redact(text: str) -> Redacted:
    """The text with each secret replaced by `[REDACTED:category]`, line for line."""
    found = [*_private_keys(text), *_tokens(text), *_placed(text), *_assigned(text)]
    pieces, categories, done = [], [], 0
    # The sort is stable, so of two findings with one span the more specific names the category.
    for secret in sorted(found, key=lambda secret: (secret.start, -secret.end)):
        if secret.start >= done:
            pieces += [text[done : secret.start], f"{MARK}:{secret.category}]"]
            categories.append(secret.category)
        done = max(done, secret.end)
    return Redacted("".join(pieces) + text[done:], tuple(dict.fromkeys(categories)))


def safe_line(text: str) -> str:
    """What a user typed, as one line that is fit to store: valid Unicode, with no control code and no secret."""
    return redact(one_line(well_formed(text))).text


def redact_url(url: str) -> str:
    """A URL that is safe to publish: without its password, signatures and tokens."""
    return redact(re.sub(r"(?<=[?&#;])([^=&#?;/]{1,64}+)=([^&#;]++)", _redact_parameter, url)).text


def _redact_parameter(match: re.Match[str]) -> str:
    name, value = unquote(match[1]), match[2]
    # `?key=price` and `?session=2024` choose a page; a credential is longer.
    is_vague = name.lower().endswith(("key", "session", "sid", "auth")) and "api" not in name.lower()
    if _pattern(URL_PARAMETER).fullmatch(name) and MARK not in value and (len(value) >= 16 or not is_vague):
        return f"{match[1]}={MARK}:token]"
    return match[0]


@cache
def _pattern(source: str) -> re.Pattern[str]:
    """Compiled on first use: most commands that import this module never redact."""
    return re.compile(source, re.ASCII)


def _private_keys(text: str) -> Iterator[_Secret]:
    if "PRIVATE KEY" not in text:
        return
    tails = (match for match in _pattern(KEY_TAIL).finditer(text) if match["end"])
    for block in (*_pattern(PRIVATE_KEY).finditer(text), *tails):
        for line in _pattern(r"(?<!\\)[A-Za-z0-9+/=]++(?::[^\n\\]*+)?|(?<=\\[nr])[A-Za-z0-9+/=]++").finditer(
            text, *block.span("secret")
        ):
            if line[0] != "+":
                yield _Secret(*line.span(), "private-key")


def _tokens(text: str) -> Iterator[_Secret]:
    categories = list(TOKENS)
    source = r"(?<![A-Za-z0-9_-])(?:" + "|".join(f"({token})" for token in TOKENS.values()) + ")"
    for match in _pattern(source).finditer(text):
        yield _Secret(*match.span(), categories[(match.lastindex or 1) - 1])


def _placed(text: str) -> Iterator[_Secret]:
    for category, source in PLACES:
        for match in _pattern(source).finditer(text):
            if not _is_placeholder(match["secret"]) and not (category == "token" and _is_words(match["secret"])):
                yield _Secret(*match.span("secret"), category)


def _assigned(text: str) -> Iterator[_Secret]:
    for match in _pattern(ASSIGNMENT).finditer(text):
        group = "quoted" if match["quoted"] else "bare"
        name = match["name"].lower()
        category = (
            "password" if name.startswith("p") and "key" not in name else "token" if name == "token" else "secret"
        )
        if not _is_placeholder(match[group]) and _is_literal(match, category) and _looks_secret(match[group], category):
            yield _Secret(match.start(group), _value_end(match, group), category)


def _value_end(match: re.Match[str], group: str) -> int:
    """On a line of an environment file, `;`, `&` and `,` belong to the value."""
    is_variable = _pattern(r"(?:export )?[A-Z0-9_]*+").fullmatch(_line_before(match)) and match["name"].isupper()
    rest = _pattern(r"\S{0,256}+").match(match.string, match.end())
    return rest.end() if rest and is_variable and group == "bare" else match.end(group)


def _line_before(match: re.Match[str]) -> str:
    return match.string[max(0, match.start() - 80) : match.start()].rpartition("\n")[2]


def _is_literal(match: re.Match[str], category: str) -> bool:
    """Whether the right-hand side is a value, as opposed to code that fetches one or a sentence about one."""
    if match["quoted"]:
        # In `input("Password: ")` the mark closes a string.
        return not match["quoted"].startswith((")", ",", " ", ";"))
    value = match["bare"]
    if _pattern(r"[A-Za-z_][\w.:>-]*+[(\[<{]|[A-Za-z_]\w*+(?:(?:\.|->|::|\?\.)[A-Za-z_]\w*+)++\W*$").match(value):
        return False
    if value[0] in "-&!@=|<>\\$%{[(*/~":
        return False
    if _pattern(r"[A-Za-z_]++[).:\]}]*+").fullmatch(value) is None:
        return True
    # A bare word is a variable in code, and the password itself in an environment, YAML or INI file.
    before, after = _line_before(match), match.string[match.end() : match.end() + 1]
    stands_alone = bool(_pattern(r"\s*+(?:export |ENV |- )?[\w.-]*+").fullmatch(before)) and after in ("", "\n")
    is_setting = match["operator"] in ("=", ": ") and value.isalpha() and not _pattern(f"(?i){NAMES}").search(value)
    return category != "token" and is_setting and (stands_alone or before.endswith(";"))


def _is_placeholder(value: str) -> bool:
    return MARK in value or bool(_pattern(PLACEHOLDER).search(value))


def _looks_secret(value: str, category: str) -> bool:
    if "://" in value or value.startswith("-----") or _pattern(r"[A-Z]++(?:_[A-Z]++)++").fullmatch(value):
        return False
    if category == "token":
        # Parsers and language models have tokens too.
        return len(value) >= 8 and " " not in value and not _is_words(value)
    is_message = " " in value and bool(_pattern(f"(?i){NAMES}").search(value))
    return len(value) >= 4 and not is_message


def _is_words(value: str) -> bool:
    """Whether a value reads as words or a name, as opposed to random characters."""
    return bool(_pattern(r"(?:[A-Z]?[a-z]{2,15}+(?![a-z])|[A-Z]{2,15}+(?![A-Za-z])|[\W_])++").fullmatch(value))
