import random
from datetime import date

import pytest

from surefoot.evidence.staleness import freshness, recheck
from surefoot.prose.dates import DateError, parse_date, read_date

SPELLINGS = {
    "2025-03-04": [
        *("2025-03-04", "2025/3/4", "20250304", "2025-03-04T23:10:00+02:00", "4.3.2025", "2025年3月4日", "04-Mar-2025"),
        *("March 4th, 2025", "Tue, 04 Mar 2025 10:00:00 GMT", "4. März 2025", "4 de marzo de 2025"),
        "Last updated on Mar. 4, 2025 (accessed 2026-01-01)",
    ],
    "2025-03-24": ["24/03/2025", "3/24/2025"],
    "2025-07": ["2025-07", "07/2025", "July 2025", "Q3 2025", "2025-Q3", "2025Q3", "H2 2025", "juillet 2025"],
    "2025": ["2025", " c. 2025", "late 2025", "2025–2026", "2025-26", "２０２５", "(2025)"],
    None: ["", "n.d.", "(n.d.)", "Undated", "unknown", "N/A", "—", "undated (living page)"],
}


@pytest.mark.parametrize(("text", "expected"), [(text, key) for key, texts in SPELLINGS.items() for text in texts])
def test_dates_as_people_write_them(text, expected):
    assert read_date(text) == expected


@pytest.mark.parametrize(
    "text", ["03/04/2025", "2025-02-30", "2025-13", "0000", "last week", "3/4/25", "accessed 2026-01-01", "jui 2025"]
)
def test_a_doubtful_date_is_never_guessed(text):
    with pytest.raises(DateError):
        read_date(text)
    assert parse_date(text) is None


def test_whatever_is_read_reads_again_as_itself():
    chance = random.Random(2)
    pieces = ["2024", "0001", "9999", "31", "2", "0", "may", "q4", "-", "/", ".", " ", "T", ":", "٣", "²", "(", ")"]
    for _ in range(5000):
        read = parse_date("".join(chance.choices(pieces, k=chance.randrange(7))))
        assert parse_date(read) == read


@pytest.mark.parametrize(
    ("published", "months", "due"),
    [
        ("2024-01-31", 1, date(2024, 2, 29)),
        ("2025", 18, date(2026, 7, 1)),
        ("2025-12", 0, date(2025, 12, 1)),
        ("2025", 10**9, date.max),
        ("2025", None, None),
        (None, 3, None),
    ],
)
def test_recheck(published, months, due):
    assert recheck(published, months) == due


@pytest.mark.parametrize(
    ("published", "months", "state"),
    [
        ("2026-01-02", 3, "fresh"),
        ("2026-01-01", 3, "stale"),
        ("1970", None, "no-window"),
        (None, 3, "undated"),
        ("soon", None, "undated"),
    ],
)
def test_stale_from_the_recheck_day_and_undated_is_never_fresh(published, months, state):
    assert freshness(published, months, date(2026, 4, 1)) == state
