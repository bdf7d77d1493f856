"""What copying from a terminal or a web page leaves in a text file."""

import re

from surefoot.prose.characters import INVISIBLE
from surefoot.text import without_colours

UNSEEN_LINE_START = re.compile(f"^[{INVISIBLE}]+", re.M)


def as_seen(text: str) -> str:
    """Without colour codes, and without the invisible characters that would hide what a line begins with."""
    return UNSEEN_LINE_START.sub("", without_colours(text))
