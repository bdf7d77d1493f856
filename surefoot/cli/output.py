"""Printing: results on stdout, everything else on stderr, and no control codes from outside text on either."""

import json
import os
import shutil
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import click

from surefoot.ops import Caller, Styled
from surefoot.text import CONTROL, printable

ERASE_LINE_ABOVE = "\x1b[1A\x1b[2K"
TONES: dict[str, dict[str, Any]] = {
    "error": {"fg": "red", "bold": True},
    "warning": {"fg": "yellow", "bold": True},
    "pass": {"fg": "green", "bold": True},
    "aside": {"dim": True},
}


def say(text: str = "") -> None:
    print(printable(text), flush=True)


def say_text(text: str | Styled) -> None:
    if not isinstance(text, str):
        for line, tone in text:
            click.secho(printable(line), **TONES.get(tone, {"reset": False}))
    elif text:
        say(text)


def warn(text: str) -> None:
    print(printable(text), file=sys.stderr, flush=True)


def say_json(value: object) -> None:
    text = json.dumps(value, indent=2, ensure_ascii=False)
    print(CONTROL.sub(lambda code: f"\\u{ord(code[0]):04x}", text), flush=True)


class Terminal(Caller):
    def __init__(self, wants_json: bool) -> None:
        self.wants_json = wants_json
        self.can_ask = bool(sys.stdin) and sys.stdin.isatty() and sys.stderr.isatty()
        self.can_redraw = sys.stderr.isatty() and os.environ.get("TERM") != "dumb"
        self._height = 0

    def warn(self, text: str) -> None:
        warn(text)

    def confirm(self, question: str) -> bool:
        return self.can_ask and click.confirm(printable(question), err=True)

    @contextmanager
    def progress(self, label: str, total: int) -> Iterator[Callable[[], None]]:
        hidden = not total or not sys.stderr.isatty()
        with click.progressbar(length=total, label=label, show_pos=True, hidden=hidden, file=sys.stderr) as bar:
            yield lambda: bar.update(1)

    def board(self, lasting: Sequence[str], passing: Sequence[str]) -> None:
        # Passing lines must never wrap, even where every character is wide, or they could not be erased.
        columns, height = shutil.get_terminal_size()
        fitting = [*passing[:-1][: max(height - 3, 1)], *passing[-1:]]
        fitting = [line[: columns - 1 if line.isascii() else columns // 2 - 1] for line in fitting]
        text = "".join(f"{printable(line)}\n" for line in (*lasting, *fitting))
        with suppress(OSError):  # A closed terminal or a full log must not end the work.
            click.echo(ERASE_LINE_ABOVE * self._height + text, err=True, nl=False)
        self._height = len(fitting)
