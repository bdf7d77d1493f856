"""Folder names: one topic always gets the same slug, and different topics never share one."""

import re
import unicodedata
from datetime import date as Date
from secrets import token_hex

from surefoot.errors import InputError, did_you_mean
from surefoot.files import digest
from surefoot.text import shorten

LENGTH = 40
DIGEST_LENGTH = 8
DEFAULT_PATTERN = "{research_type}-{topic_slug}-{date}"
PLACEHOLDERS = ("{research_type}", "{topic_slug}", "{date}", "{run_id}")

# Punctuation that only separates words. The dot of ".NET", the minus of "-5" and the mark of "!=" are not of that kind.
SEPARATOR = re.compile(r"""[\s,:;?'"`()\[\]_/&‘’“”«»–—…、。，：？]|!(?!=)|(?<=\S)[.-]|\.(?!\w)|-(?!\d)""")
PLAIN = re.compile(r"[a-z0-9 ]+")
UNSAFE = re.compile(r'[<>:"\\|?*\x00-\x1f\x7f]')
WINDOWS_DEVICE = re.compile(r"(?:con|prn|aux|nul|com\d|lpt\d)(?=\.|$)", re.I)
NAME_BYTES = 200


def slug(topic: str) -> str:
    """Lower-case ASCII. Where that loses anything but case and punctuation, a digest of the topic keeps it apart."""
    if not has_words(topic):
        raise InputError(f"The topic {shorten(topic, 40)!r} has no word to name a folder by. Give it a few.")
    words = _words(topic)
    stem = _ascii_words(words)
    if PLAIN.fullmatch(words) and len(stem) <= LENGTH:
        return stem
    stem = stem[: LENGTH - DIGEST_LENGTH - 1].rstrip("-") or "topic"
    return f"{stem}-{digest(words).removeprefix('sha256:')[:DIGEST_LENGTH]}"


def has_words(text: str) -> bool:
    """Whether `slug` has anything to work with."""
    return any(character.isalnum() or not character.isascii() for character in _words(text))


def _words(text: str) -> str:
    return " ".join(SEPARATOR.sub(" ", unicodedata.normalize("NFC", text).lower()).split())


def _ascii_words(text: str) -> str:
    """The ASCII letters and digits of a text, accents dropped, with a hyphen between words."""
    letters = "".join(each for each in unicodedata.normalize("NFKD", text) if not unicodedata.combining(each))
    return "-".join(re.findall("[a-z0-9]+", letters.lower()))


def folder_name(pattern: str, research_type: str, topic: str, date: Date | str) -> str:
    """A run's folder, relative to the output folder. It has several parts only if the pattern has a slash."""
    values = dict(zip(PLACEHOLDERS, (research_type, slug(topic), str(date), token_hex(2)), strict=True))

    def fill(placeholder: re.Match[str]) -> str:
        if placeholder[0] not in values:
            hint = did_you_mean(placeholder[0], PLACEHOLDERS) or f" Use {', '.join(PLACEHOLDERS)}."
            raise InputError(f"The folder pattern has the unknown placeholder {placeholder[0]}.{hint}")
        return values[placeholder[0]]

    parts = re.sub(r"\{[^{}]*\}", fill, pattern).split("/")
    if not all(map(_is_safe, parts)):
        raise InputError(
            f"The folder pattern gives {shorten('/'.join(parts), 80)!r}, which is no safe folder name. "
            "Keep it short and relative, with letters, digits and hyphens around the placeholders."
        )
    return "/".join(f"_{part}" if WINDOWS_DEVICE.match(part) else part for part in parts)


def _is_safe(part: str) -> bool:
    is_a_name = part != "" and not part.endswith((".", " ")) and part.lower() != ".git"
    return is_a_name and not UNSAFE.search(part) and len(part.encode(errors="replace")) <= NAME_BYTES
