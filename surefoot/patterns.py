"""Regular expressions that compile when first used. Compiling them all would double a command's start."""

import re
from typing import Any, cast


class _Uncompiled:
    def __init__(self, pattern: str, flags: int) -> None:
        self.pattern, self._flags = pattern, flags

    def __getattr__(self, name: str) -> Any:
        found = getattr(re.compile(self.pattern, self._flags), name)
        setattr(self, name, found)
        return found


def regex(pattern: str, flags: int = 0) -> re.Pattern[str]:
    """As `re.compile`, for a constant. Call its own methods: `re.sub` and its kin do not take it."""
    return cast("re.Pattern[str]", _Uncompiled(pattern, flags))
