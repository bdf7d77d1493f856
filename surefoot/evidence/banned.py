"""Which sources a project has ruled out."""

from surefoot.prose import urls
from surefoot.state import State


def is_banned(state: State, ref: str) -> bool:
    """Entries with a space are descriptions, which only a worker can judge."""
    rules = state.frame.config.get("banned_sources", ())
    return any(" " not in rule and urls.is_url(ref) and urls.covers(rule, ref) for rule in rules)
