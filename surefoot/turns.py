"""Sharing a limited number of places fairly."""

from collections.abc import Iterable, Sequence
from itertools import chain, zip_longest
from typing import TypeVar

Item = TypeVar("Item")


def in_turns(lists: Iterable[Iterable[Item]]) -> list[Item]:
    """The first of each list, then the second of each, and so on."""
    return [item for item in chain.from_iterable(zip_longest(*lists)) if item is not None]


def evenly(items: Sequence[Item], hands: int) -> list[tuple[Item, ...]]:
    """In order, into at most so many runs of about the same length, none empty."""
    size, hands = len(items), min(hands, len(items))
    return [tuple(items[at * size // hands : (at + 1) * size // hands]) for at in range(hands)]
