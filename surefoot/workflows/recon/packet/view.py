"""What is fixed about packet.md: its sections, and the digest with which ours ends."""

import re
from collections.abc import Mapping

from surefoot.evidence.states import WEAKEST_FIRST
from surefoot.files import digest

SECTIONS = (
    "Synthesis",
    "Key Claims",
    "Contradictions and Qualifications",
    "Review Downgrades",
    "Unresolved Questions",
    "Coverage Gaps",
    "Failed or Omitted Passes",
    "Intended Routing",
    "Provenance",
)
# Stored packets hold these two, so neither may change. A view that has only one of them has been edited.
SEAL_NOTE = "The digest on the last line covers this file"
SEAL = re.compile(rb"<!-- (sha256:[0-9a-f]{64}) -->\n")


def standing(status: str, requested: str, achieved: str | None, states: Mapping[str, int]) -> str:
    tally = ", ".join(f"{states[state]} {state}" for state in reversed(WEAKEST_FIRST) if states.get(state)) or "none"
    return f"Status: {status}. Profile: requested {requested}, achieved {achieved or 'none'}. Claims: {tally}."


def sealed(text: str) -> str:
    return f"{text}<!-- {digest(text)} -->\n"


def is_sealed(data: bytes) -> bool:
    return SEAL_NOTE.encode() in data or bool(SEAL.search(data))


def is_intact(data: bytes) -> bool:
    """Whether a sealed view's bytes are those that were digested."""
    seal = SEAL.fullmatch(data, max(data.rfind(b"<!--"), 0))
    return bool(seal and seal[1].decode() == digest(data[: seal.start()]))
