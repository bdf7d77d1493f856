"""Small helpers for text from users, pages and workers."""

import re

CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
DIGITS = re.compile(r"\d+")
# Colours and cursor moves, links and window titles, and choices of character set.
TERMINAL_CODE = r"\x1b(?:\[[0-?]{0,64}[ -/]{0,4}[@-~]|\]\d{1,4};[^\x07\x1b\n]{0,2100}(?:\x07|\x1b\\)|[()][0-B])"


def without_colours(text: str) -> str:
    """A log as its reader sees it. What was left of a code would break a quote, or hide the start of a secret."""
    return re.sub(TERMINAL_CODE, "", text) if "\x1b" in text else text


def printable(text: str) -> str:
    """Without the control codes that would steer a terminal or reverse the text."""
    return text if text.isprintable() else CONTROL.sub("", without_colours(text))


def well_formed(text: str) -> str:
    """Without the lone surrogates that an argument in another encoding, or a JSON escape, can bring in."""
    return text.encode(errors="replace").decode()


def plain_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def shorten(text: str, length: int) -> str:
    line = one_line(text)
    return line if len(line) <= length else line[: length - 1].rstrip() + "…"


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def letters(number: int) -> str:
    """1 is a, 26 is z and 27 is aa."""
    return letters((number - 1) // 26) + chr(ord("a") + (number - 1) % 26) if number else ""
