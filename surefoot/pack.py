"""A research pack: what to ask about one kind of subject, and how much evidence is enough."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Dimension:
    code: str
    name: str
    ask: str


@dataclass(frozen=True)
class Pack:
    code: str
    name: str
    when: str = ""
    dimensions: tuple[Dimension, ...] = ()
    craft: str = ""
    # Months by claim class: 0 is always due for a re-check, and None never is.
    freshness: Mapping[str, int | None] = field(default_factory=dict)
    two_source: tuple[str, ...] = ()
    two_source_note: str = ""
    feeds: tuple[str, ...] = ()
    anonymise: bool = False
    warnings: tuple[str, ...] = ()

    @property
    def classes(self) -> tuple[str, ...]:
        """Every claim class that the pack has a rule for."""
        return tuple(dict.fromkeys([*self.freshness, *self.two_source]))
