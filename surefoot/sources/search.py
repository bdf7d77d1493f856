"""Searching the web, or one of the places that need no key. An outage is an error, never an empty list."""

import re
import tomllib
from collections.abc import Mapping
from importlib import import_module
from pathlib import Path

from surefoot import limits
from surefoot.documents.document import UnreadableError
from surefoot.errors import InputError
from surefoot.files import read_text
from surefoot.model import Json
from surefoot.sources.deadline import Deadline
from surefoot.sources.hits import Found
from surefoot.sources.network import Network
from surefoot.sources.providers import PROVIDERS
from surefoot.sources.service import field, text
from surefoot.text import count, one_line

# Each place's reader, which is imported when it is searched.
KEYLESS = {"github": "github", "stackoverflow": "stackexchange", "papers": "paper", "hn": "hn"}
PLACES = ("web", *KEYLESS)
WHAT_TO_SET = (
    "Set SUREFOOT_SEARXNG_URL, BRAVE_API_KEY, TAVILY_API_KEY or EXA_API_KEY. "
    "`search --in github`, `stackoverflow`, `papers` and `hn` need no key."
)
NO_PROVIDER = f"No search provider is set. {WHAT_TO_SET}"
# Only what leaves little doubt: a wrong language hides every good result, and the searcher can always say.
LANGUAGE_SIGNS = {
    "ja": r"[ぁ-ヿ]",
    "ko": r"[가-힣]",
    "zh": r"[一-鿿]{2}",
    "uk": r"[іїєґ]",
    "ru": r"[а-я]{3}",
    "de": r"\b(und|für|nicht|wie|eine?|oder|welche[rs]?|ist|zwischen|über|warum|beim?|werden|wird)\b",
    "fr": r"\b(avec|pourquoi|quel(le)?s?|une|dans|les|est-ce|aux)\b",
    "es": r"¿|\b(cómo|qué|cuál|cuánto|dónde)\b",
    "pt": r"\b(não|uma|são|qual)\b|ção\b",
    "it": r"\b(della|degli|perché|quale|nella)\b",
}
ENGLISH = re.compile(r"\b(the|of|how|what|why|does|is|with|and|for|to)\b")
# Claude Code's WebSearch is a service of Anthropic's own API.
BLIND_CLAUDE = {"CLAUDE_CODE_USE_BEDROCK": "Amazon Bedrock", "CLAUDE_CODE_USE_FOUNDRY": "Foundry hosted on Azure"}


def providers(network: Network) -> list[str]:
    """Those that are asked, in order. One stands in for another only where the user listed both."""
    ready = [name for name, entry in PROVIDERS.items() if getattr(network, entry.setting)]
    return [name for name in dict.fromkeys(network.search_providers or ready[:1]) if name in ready]


def provider(network: Network) -> str | None:
    """The providers, as a run records them."""
    return ",".join(providers(network)) or None


def paid_note(network: Network, calls: int) -> str:
    """What a plan of at most `calls` searches and fetches has to say about money."""
    paid = [PROVIDERS[name].label for name in providers(network) if PROVIDERS[name].is_paid]
    if not paid or not calls:
        return ""
    bills = f"{paid[0]}, which bills" if len(paid) == 1 else f"{' and '.join(paid)}, which each bill"
    return f"Web searches go to {bills} your key by the search: at most {count(calls, 'search', 'searches')}."


def blind_note(network: Network, worker: str, environment: Mapping[str, str]) -> str:
    """What to say when no provider is set, and the harness is known to have no web search either."""
    cause = "" if providers(network) else why_blind(worker, environment)
    return f"This run may be unable to search the web: {cause}. {WHAT_TO_SET}" if cause else ""


def why_blind(worker: str, environment: Mapping[str, str]) -> str:
    """With no worker named, the harness is the one that runs this command."""
    hosts = [host for name, host in BLIND_CLAUDE.items() if environment.get(name, "").lower() not in ("", "0", "false")]
    if worker == "codex" or (not worker and environment.get("CODEX_THREAD_ID")):
        is_blind = _is_codex_blind(environment)
        return "Codex has no web search with a custom provider and its default model" if is_blind else ""
    is_opencode = worker == "opencode" or (not worker and environment.get("OPENCODE"))
    if is_opencode and not environment.get("OPENCODE_ENABLE_EXA"):
        return "opencode has websearch only with its own provider or OPENCODE_ENABLE_EXA"
    return f"Claude Code has no WebSearch on {hosts[0]}" if hosts and worker in ("", "claude") else ""


def codex_config(environment: Mapping[str, str]) -> Json:
    """The user's own. If it is damaged, that is for Codex to say."""
    path = Path(environment.get("CODEX_HOME") or Path.home() / ".codex", "config.toml")
    try:
        return tomllib.loads(read_text(path, limits.CONFIG_BYTES))
    except (InputError, ValueError, RecursionError):
        return {}


def _is_codex_blind(environment: Mapping[str, str]) -> bool:
    config = codex_config(environment)
    name = text(config, "model_provider")
    return name not in ("", "openai") and not field(config, "model_providers", name, "supports_standalone_web_search")


def search(query: str, network: Network, *, where: str = "web", language: str = "", timeout: float = 15.0) -> Found:
    """`language` is an ISO 639 code. Without one it is taken from the query, where that shows it."""
    query = " ".join(one_line(query).split()[: limits.SEARCH_QUERY_WORDS])[: limits.SEARCH_QUERY_CHARS]
    names = _approved(network) if where == "web" else []
    if not query.strip("!: "):  # every service answers an empty query with an error
        return Found([])
    deadline = Deadline(timeout)
    if where != "web":
        found: Found = import_module(f"surefoot.sources.readers.{KEYLESS[where]}").search(query, network, deadline)
        return found
    failures: list[UnreadableError] = []
    for name in names:
        share = deadline.at_most(timeout if name == names[-1] else timeout / len(names))
        try:
            return PROVIDERS[name].ask(query, language.lower() or _language_of(query), network, share)
        except UnreadableError as error:
            failures.append(error)
    raise UnreadableError(failures[-1].kind, " ".join(map(str, failures)))


def _approved(network: Network) -> list[str]:
    if not (names := providers(network)):
        raise UnreadableError("offline", NO_PROVIDER)
    named = names if network.approved is None else network.approved
    if allowed := [name for name in names if name in named or not PROVIDERS[name].is_paid]:
        return allowed
    label = PROVIDERS[names[0]].label
    raise UnreadableError(
        "blocked", f"{label} bills by the search, and this run's plan does not name it. A new run's will."
    )


def _language_of(query: str) -> str:
    words = query.lower()
    if ENGLISH.search(words):
        return ""
    return next((code for code, sign in LANGUAGE_SIGNS.items() if re.search(sign, words)), "")
