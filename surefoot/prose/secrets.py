"""Taking credentials out of sources and URLs before they are stored or shown.

Give `redact` a whole source: the middle of a key, or a value without its name, looks like nothing.
Every pattern starts at a literal or at the start of a word, and its repeats are bounded or possessive: linear time.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from urllib.parse import unquote

from surefoot.prose.secret_names import Secret, named_secrets, read_name
from surefoot.prose.secret_values import MARK, is_placeholder, is_random, is_words
from surefoot.prose.urls import is_session, without_parameters
from surefoot.text import one_line, well_formed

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
BY_CONTEXT = ("password", "secret", "token")  # known by a name or a place, and not by their own look
ANY_TOKEN = re.compile(r"(?<![\w-])(?:" + "|".join(f"({token})" for token in TOKENS.values()) + ")", re.ASCII)
SHORTEST_TOKEN = 16
TOKEN_CHARACTERS = bytes(ord("x" if re.match(r"[\w.-]", chr(byte), re.ASCII) else " ") for byte in range(256))
# Secrets known by where they stand: a hint without which the pattern is not tried, and the group `secret`, which goes.
PLACES = (
    ("password", "://", r"://[^\s/:@'\"\[]{0,128}+:(?!\d{1,5}[/?#,])(?P<secret>[^\s'\"]{1,256})@(?=[\w\[$<{])"),
    # `:80/a@b` is a port and a path on the web, but no database has an @ in its name.
    ("password", "://", r"(?<!http)(?<!https)://\w{0,64}+:(?P<secret>\d[^\s'\"]{1,256})@(?=\w)"),
    ("token", "://", r"://(?P<secret>[\w-]{20,256}+)@"),
    (
        "token",
        "authorization",
        r"(?i:authorization)['\"\]]{0,2} ?[:=,] ?['\"]?(?i:basic|token|bearer) (?P<secret>[\w.~+/=-]{8,}+)",
    ),
    ("token", "bearer ", r"Bearer (?P<secret>[\w.~+/=-]{20,}+)"),
    ("token", "cookie:", r"[Cc]ookie: ?(?P<secret>[\w.-]{1,64}+=[^\s;'\"\\]{12,}+(?:; ?[\w.-]{1,64}+=[^\s;'\"]++)*+)"),
    ("webhook", "hooks.", r"hooks\.slack\.com/(?:services|workflows|triggers)/(?P<secret>[\w/]{20,}+)"),
    ("webhook", "discord", r"discord(?:app)?\.com/api/webhooks/(?P<secret>[\w/-]{30,}+)"),
    ("password", "curl ", r"curl [^\n]{0,200}?(?:-u|--user) ['\"]?[\w.@-]{1,64}+:(?P<secret>[^\s'\"]++)"),
    ("password", "mysql", r"mysql\w{0,8} (?:[^\n]{0,200}? )?-p['\"]?(?P<secret>[^\s'\"`]{3,}+)"),
    ("password", "redis-cli", r"redis-cli (?:[^\n]{0,200}? )?-a ['\"]?(?P<secret>[^\s'\"`]++)"),
    ("password", " login ", r"(?:docker|podman|az|oc) login (?:[^\n]{0,200}? )?-p ['\"]?(?P<secret>[^\s'\"`]++)"),
    ("password", "auth", r"[Aa]uth ?=? ?\(['\"][^'\"\n]{1,64}+['\"], ?['\"](?P<secret>[^'\"\n]{1,256}+)['\"]\)"),
    ("password", ":5432:", r"(?m):5432:[\w*-]++:[\w*-]++:(?P<secret>\S++)$"),
    ("password", "sshpass", r"sshpass -p ?['\"]?(?P<secret>[^\s'\"`]++)"),
    ("password", "password '", r"(?:PASSWORD|with password) '(?P<secret>[^'\n]{1,256}+)'"),
    ("password", "identified by", r"(?i:identified by) '(?P<secret>[^'\n]{1,256}+)'"),
    ("password", "</", r"<\w{0,30}(?i:password|passphrase|secret|apikey)>(?P<secret>[^<\s]{1,256}+)</"),
    ("token", "token>", r"<\w{0,30}(?i:token)>(?P<secret>[^<\s]{1,256}+)</"),
)
# A key block that an excerpt cuts short has no END line, so the body is known by its look.
PRIVATE_KEY = re.compile(
    r"-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----"
    r"(?P<secret>(?:(?:[\s'\"+,#>*]|\\[nr]){0,40}+(?:[A-Za-z0-9+/=]{16,}+"
    r"|(?:Proc-Type|DEK-Info|Version|Comment):[^\n\\]*+"
    r"|[A-Za-z0-9+/=]{1,15}+(?=(?:[\s'\"+,#>*]|\\[nr]){0,40}+(?:-----END|=\w{4}\s))))++)",
    re.ASCII,
)
KEY_TAIL = re.compile(
    r"(?<![\w+/=])(?P<secret>(?:[A-Za-z0-9+/=]++\s{1,40}+)++)(?P<end>-----END [A-Z0-9 ]{0,30}PRIVATE KEY)?", re.ASCII
)
KEY_LINE = re.compile(r"(?<!\\)[A-Za-z0-9+/=]++(?::[^\n\\]*+)?|(?<=\\[nr])[A-Za-z0-9+/=]++", re.ASCII)
PARAMETER = re.compile(r"[?&;#](?P<name>[\w.%-]{1,64}+)=(?P<secret>[^\s&#;?'\"<>)\]]++)", re.ASCII)
ADDRESS = re.compile(r"(?i)https?://[^\s<>\"]*[^\s<>\".,;)]", re.ASCII)
SIGNATURE = re.compile(r"(?i)(?:.*[_.-])?(?:sig|signature|jwt)", re.ASCII)


@dataclass(frozen=True)
class Redacted:
    text: str
    categories: tuple[str, ...]


def find_secrets(text: str) -> list[Secret]:
    lower = text.encode("ascii", errors="replace").lower().decode()
    return [*_private_keys(text), *_tokens(text), *_placed(text, lower), *_in_urls(text), *named_secrets(text, lower)]


def redact(text: str, is_sample: Callable[[str], bool] = lambda value: False) -> Redacted:
    """The text with each secret replaced by `[REDACTED:category]`, line for line."""
    found = [s for s in find_secrets(text) if not (s.category in BY_CONTEXT and is_sample(text[s.start : s.end]))]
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
    """A URL that is safe to publish. A visit's own values are left out; a password, signature or token is marked."""
    url = without_parameters(url, lambda name, value: is_session(name, value) or _is_grant(name, value))
    return redact(PARAMETER.sub(_redact_parameter, url)).text


def redact_shown(text: str) -> str:
    """An address, or words that may hold some."""
    return redact(ADDRESS.sub(lambda found: redact_url(found[0]), text)).text


def _is_grant(name: str, value: str) -> bool:
    """What lets one visitor in: a shared link's key, or what a login sends back. `?code=404` is neither."""
    is_vague = name.lower() in ("code", "state", "ticket", "nonce", "session_state", "oauth_verifier")
    return name.lower() in ("rlkey", "resourcekey") or (is_vague and is_random(unquote(value), 10))


def _redact_parameter(match: re.Match[str]) -> str:
    name, value = read_name(spelt := unquote(match["name"])), match["secret"]
    # `?key=price` chooses a page; a credential is longer.
    is_named = name and (name.is_plain or spelt.lower().endswith("token") or (len(value) >= 16 and not is_words(value)))
    if MARK not in value and (is_named or SIGNATURE.fullmatch(spelt)):
        return f"{match[0].removesuffix(value)}{MARK}:token]"
    return match[0]


def _private_keys(text: str) -> Iterator[Secret]:
    if "PRIVATE KEY" not in text:
        return
    tails = (match for match in KEY_TAIL.finditer(text) if match["end"])
    for block in (*PRIVATE_KEY.finditer(text), *tails):
        for line in KEY_LINE.finditer(text, *block.span("secret")):
            if line[0] != "+":
                yield Secret(*line.span(), "private-key")


def _tokens(text: str) -> Iterator[Secret]:
    categories = list(TOKENS)
    # Each lies in a long run of such characters, which is ten times quicker to find than any of them.
    shapes, end = text.encode("ascii", errors="replace").translate(TOKEN_CHARACTERS) + b" ", 0
    while (start := shapes.find(b"x" * SHORTEST_TOKEN, end)) >= 0:
        end = shapes.find(b" ", start)
        for match in ANY_TOKEN.finditer(text, start, end):
            yield Secret(*match.span(), categories[(match.lastindex or 1) - 1])


def _placed(text: str, lower: str) -> Iterator[Secret]:
    for category, hint, source in PLACES:
        for match in re.finditer(source, text, re.ASCII) if hint in lower else ():
            if not is_placeholder(match["secret"]) and not (category == "token" and is_words(match["secret"])):
                yield Secret(*match.span("secret"), category)


def _in_urls(text: str) -> Iterator[Secret]:
    for match in PARAMETER.finditer(text):
        name, value = match["name"], match["secret"]
        is_signed = len(value) >= 16 and SIGNATURE.fullmatch(name)
        if (is_signed or is_session(name, value) or _is_grant(name, value)) and not is_placeholder(value):
            yield Secret(*match.span("secret"), "token")
