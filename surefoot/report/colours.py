"""Colours as people write them, and keeping them readable."""

import colorsys
import re

Colour = tuple[int, int, int]
BLACK, WHITE = (0, 0, 0), (255, 255, 255)
READABLE = 4.5  # WCAG's least contrast for text
NAMES = {
    "black": "000",
    "white": "fff",
    "grey": "808080",
    "gray": "808080",
    "silver": "c0c0c0",
    "charcoal": "36454f",
    "slate": "708090",
    "cream": "fffdd0",
    "ivory": "fffff0",
    "beige": "f5f5dc",
    "linen": "faf0e6",
    "red": "f00",
    "crimson": "dc143c",
    "maroon": "800000",
    "burgundy": "800020",
    "brown": "a52a2a",
    "coral": "ff7f50",
    "orange": "ffa500",
    "amber": "ffbf00",
    "gold": "ffd700",
    "yellow": "ff0",
    "olive": "808000",
    "green": "008000",
    "teal": "008080",
    "turquoise": "40e0d0",
    "cyan": "0ff",
    "blue": "00f",
    "navy": "000080",
    "indigo": "4b0082",
    "purple": "800080",
    "violet": "ee82ee",
    "magenta": "f0f",
    "pink": "ffc0cb",
}
HEX = re.compile(r"#([0-9a-f]{6}|[0-9a-f]{3})(?:[0-9a-f]{1,2})?\b")
FUNCTION = re.compile(r"\b(rgb|hsl)a?\( ?" + r"(?:deg|%)?[, ]{1,3}".join([r"(\d{1,3})(?:\.\d{1,9})?"] * 3))
NAMED = re.compile(rf"\b(dark|deep|light|pale)?[ -]?({'|'.join(NAMES)})\b")


def from_hex(digits: str) -> Colour:
    red, green, blue = bytes.fromhex(digits if len(digits) == 6 else "".join(digit * 2 for digit in digits))
    return red, green, blue


def to_hex(colour: Colour) -> str:
    return f"#{bytes(colour).hex()}"


def find_colour(text: str) -> Colour | None:
    """The colour that a lower-case phrase gives: in hex, `rgb()` or `hsl()`, or else by a common name."""
    if found := HEX.search(text):
        return from_hex(found[1])
    if found := FUNCTION.search(text):
        first, second, third = (int(number) for number in found.groups()[1:])
        if found[1] == "rgb":
            return min(first, 255), min(second, 255), min(third, 255)
        red, green, blue = colorsys.hls_to_rgb(first / 360, min(third, 100) / 100, min(second, 100) / 100)
        return round(255 * red), round(255 * green), round(255 * blue)
    if found := NAMED.search(text):
        colour = from_hex(NAMES[found[2]])
        if found[1] in ("light", "pale"):
            return mix(colour, WHITE, 0.85)
        return mix(colour, BLACK, 0.5) if found[1] else colour
    return None


def mix(colour: Colour, other: Colour, share: float) -> Colour:
    red, green, blue = (round(own + (theirs - own) * share) for own, theirs in zip(colour, other, strict=True))
    return red, green, blue


def contrast(colour: Colour, other: Colour) -> float:
    darker, lighter = sorted((_luminance(colour), _luminance(other)))
    return (lighter + 0.05) / (darker + 0.05)


def _luminance(colour: Colour) -> float:
    red, green, blue = (part / 3294.6 if part <= 10 else ((part / 255 + 0.055) / 1.055) ** 2.4 for part in colour)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def is_dark(colour: Colour) -> bool:
    return contrast(colour, WHITE) > contrast(colour, BLACK)


def readable(colour: Colour, background: Colour) -> Colour:
    """The colour, made only as much lighter or darker as the background requires."""
    shades = (mix(colour, WHITE if is_dark(background) else BLACK, step / 20) for step in range(21))
    return next(shade for shade in shades if contrast(shade, background) >= READABLE)
