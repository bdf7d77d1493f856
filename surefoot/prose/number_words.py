"""Numbers that are spelt out, in English and in Chinese or Japanese numerals."""

import re
from collections.abc import Iterator

SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen""".split()  # noqa: SIM905
TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
SMALL_ORDINALS = """zeroth first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth
    fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth""".split()  # noqa: SIM905
CARDINALS = {word: value for value, word in enumerate(SMALL)} | {word: 20 + 10 * n for n, word in enumerate(TENS)}
ORDINALS = {word: value for value, word in enumerate(SMALL_ORDINALS)} | {
    f"{word[:-1]}ieth": CARDINALS[word] for word in TENS
}
MULTIPLIERS = {"dozen": 12, "hundred": 100, "thousand": 1e3, "million": 1e6, "billion": 1e9, "trillion": 1e12}
# Words that bear a number out without being figures themselves.
IMPLIED = {
    **dict.fromkeys(("no", "none", "empty"), 0),
    **dict.fromkeys(("once", "single"), 1),
    **dict.fromkeys(("twice", "double", "doubled", "both", "pair", "couple", "duo", "twin"), 2),
    **dict.fromkeys(("thrice", "triple", "tripled", "trio"), 3),
    **dict.fromkeys(("quadrupled", "quartet"), 4),
    "decade": 10,
    "century": 100,
}
SHARES = {"half": 2, "halved": 2, "third": 3, "quarter": 4, "fifth": 5, "tenth": 10}

HAN_DIGITS = {digit: value for value, digit in enumerate("〇一二三四五六七八九")} | {"零": 0, "两": 2, "兩": 2}
HAN_MULTIPLIERS = {"十": 10, "百": 100, "千": 1e3, "万": 1e4, "萬": 1e4, "亿": 1e8, "億": 1e8}

_PART = "|".join(sorted([*CARDINALS, *ORDINALS, *MULTIPLIERS], key=len, reverse=True))
_ANY = re.compile(rf"\b(?:{_PART})\b", re.IGNORECASE)
_HAN = re.compile(f"(?<![\\d\\s])[{''.join([*HAN_DIGITS, *HAN_MULTIPLIERS])}]{{1,20}}")


def spelt_numbers(text: str) -> Iterator[tuple[int, int, float]]:
    """The start, end and value of each English number in words."""
    run: list[re.Match[str]] = []
    for word in _ANY.finditer(text):
        if run and not _continues(run, word):
            yield _number(run)
            run = []
        run.append(word)
    if run:
        yield _number(run)


def han_numbers(text: str) -> Iterator[tuple[int, int, float]]:
    for match in _HAN.finditer(text):
        if all(character in HAN_DIGITS for character in match[0]):
            yield *match.span(), int("".join(str(HAN_DIGITS[character]) for character in match[0]))
        else:
            yield *match.span(), _total([(HAN_DIGITS.get(part), HAN_MULTIPLIERS.get(part)) for part in match[0]])


def _continues(run: list[re.Match[str]], word: re.Match[str]) -> bool:
    last, following = run[-1][0].casefold(), word[0].casefold()
    gap = word.string[run[-1].end() : word.start()]
    if len(run) >= 12 or last in ORDINALS:
        return False
    if last in MULTIPLIERS:
        return gap in (" ", "-") or (gap == " and " and last == "hundred")
    is_digit = 0 < (CARDINALS | ORDINALS).get(following, 0) < 10 and (following, gap) != ("second", " ")
    return gap in (" ", "-") and (following in MULTIPLIERS or (last in TENS and is_digit))


def _number(run: list[re.Match[str]]) -> tuple[int, int, float]:
    words = [word[0].casefold() for word in run]
    value = _total([(CARDINALS.get(word, ORDINALS.get(word)), MULTIPLIERS.get(word)) for word in words])
    return run[0].start(), run[-1].end(), value


def _total(parts: list[tuple[int | None, float | None]]) -> float:
    """Add up (digit, multiplier) parts: a multiplier applies to all the smaller groups before it."""
    groups: list[float] = []
    for digit, multiplier in parts:
        if multiplier is None:
            groups.append(digit or 0)
            continue
        smaller = 0.0
        while groups and groups[-1] < multiplier:
            smaller += groups.pop()
        groups.append((smaller or 1) * multiplier)
    return sum(groups)
