"""Arguments that several verbs take."""

from dataclasses import dataclass
from typing import Annotated

from surefoot import limits
from surefoot.files import read_text
from surefoot.ops._operation import Arg, Option

RunFolder = Annotated[str, Arg("The run's folder.", "RUN", path=True)]


@dataclass(frozen=True)
class NoArgs:
    pass


def seconds(what: str) -> Option:
    return Option(what, "SECONDS", above=0, at_most=3600, show_default=True)


def text_or_stdin(given: str) -> str:
    return read_text("-", limits.CONTEXT_BYTES) if given == "-" else given
