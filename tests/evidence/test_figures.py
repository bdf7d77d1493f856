import random

import pytest

from surefoot.prose.figures import FigureCheck, check_figures, quantities

OK = [
    ("Sales rose 9%.", "Costs rose 5% and sales 9%."),
    ("Costs rose 5%.", "Costs rose 5% and sales 9%."),
    ("It has no figures.", "Nor has this."),
    ("It produces 2011 megawatts.", "Output (MW) | 2011 | 1870"),
    ("It produces 2011 megawatts.", "In 2011 it reached 2011 MW."),
    ("It waits 2000 ms.", "It gives up in 2000 ms."),
    ("In 2010 times were hard.", "It closed in 2010."),
    ("It allows 1600 columns.", "columns per table | 1,600 | see note"),
    ("Profit was 2.1 per share.", "a profit of 2.10"),
    ("It employs 1,200 people.", "Die Firma hat 1.200 Mitarbeiter"),
    ("It employs 1,200 people.", "1\u202f200 salariés"),
    ("It costs CHF 1,200.", "1'200 Franken"),
    ("It costs €1,234.56.", "1.234,56 €"),
    ("It has 1,250,000 users.", "12,50,000 users"),
    ("Inflation was 3.5%.", "Inflation: 3,5 %"),
    ("Inflation was 3.5 percent.", "３．５％"),
    ("It has 1,200 stars.", "1.2k stars"),
    ("It raised $1.5 billion.", "raised US$1.5bn"),
    ("It raised $5M.", "5 million dollars"),
    ("It raised 2.5 million euros.", "2,5 Mio. Euro"),
    ("It sold 35,000 cars.", "售出3.5万辆"),
    ("Sales were 120 million yuan.", "销售额1.2亿元"),
    ("Sales were 120 million yen.", "売上は1億2000万円"),
    ("It sold 3 million cars.", "售出三百万辆"),
    ("It grew 30%.", "增长百分之三十"),
    ("Revenue was $4.2 billion.", "Revenue ($ in millions) | 4,213"),
    ("Growth was 15%.", "Growth (%) | 15 | 12"),
    ("The tower is 25 metres high.", "a 25 m tower"),
    ("It is 10% to 60% faster.", "between 10-60% faster"),
    ("It is 10–60% faster.", "from 10 percent to 60 percent"),
    ("It costs $5 million to $10 million.", "$5-10 million"),
    ("It is 1.25 times as fast.", "a 1.25x speedup"),
    ("It fell 5%.", "Change: −5%"),
    ("The change was -5%.", "Sales declined 5%"),
    ("It was -5 °C.", "minus 5 degrees Celsius"),
    ("It rose 12%.", "rose 12.4%"),
    ("It has 1.2 million users.", "1,234,567 users"),
    ("It has 1,200 users.", "1,187 users"),
    ("It has about 50 users.", "48 users"),
    ("It has over 1,000 users.", "1,180 users"),
    ("It has more than 10,000 users.", "13,400 users"),
    ("It has nearly 500 users.", "489 users"),
    ("It has 12 members.", "a dozen members"),
    ("It has twenty-five members.", "25 members"),
    ("It has 2,300,000 members.", "two million three hundred thousand members"),
    ("Some 50% agreed.", "half of them agreed"),
    ("It is one of the first third-party tools.", "an early tool"),
    ("The season was 2018–19.", "the 2018-2019 season"),
    ("It came out on 5 March 2021.", "2021-03-05"),
    ("It came out on 15 July 2019.", "15 Jul 19"),
    ("Python 3.11 added it.", "New in version 3.11.2"),
    ("See https://example.org/2024/55 [3] and [12, 14].", "nothing"),
    ("| Window functions | 3.25 |", "Added in 3.25.0"),
    ("They came with 3.25.0.", "version 3.25.0 (2018-09-15)"),
    ("SQLite 3.25.0 added them.", "SQLite 3.25 added them."),
    ("It came out in September 2018.", "3.25.0 (2018-09-15), 3.26.0 (2018-12-01)"),
    # Source code
    ("It waits 30 seconds.", "TIMEOUT = 30"),
    ("It waits 30 seconds.", "timeout: float = 30.0"),
    ("It keeps 10,000 rows.", "ROWS = 10_000"),
    ("It keeps 86,400 seconds.", "TTL = 24 * 60 * 60"),
    ("It reads 65,536 bytes.", "CHUNK = 1 << 16"),
    ("It reads 20 MB.", "LIMIT = 20 * MB"),
    ("The mask is 255.", "MASK = 0xFF"),
    ("The rate is 0.001.", "lr=1e-3"),
    ("The rate is 0.5.", "rate = .5f"),
    ("It allows 1 million rows.", "up to 10⁶ rows"),
    ("It retries on 502 and 503.", "RETRY = (500,502,503)"),
    ("It returns -1.", "return -1;"),
    ("It subtracts 1.", "last = size-1"),
    ("The default is 100.", "The default is typically 100 connections"),
]
WARN = [
    ("Sales rose 5%.", "Costs rose 5% and sales 9%."),
    ("The read timeout is 5 seconds.", "Connect timeout | 5 s\nRead timeout | 30 s"),
    ("Python 3.11 is 25% faster.", "It is 25% faster than Python 3.10."),
    ("The 2017 film won.", "Reshoots began in 2018."),
    ("It opened in the 1990s.", "It opened long ago."),
    ("It opened on March 14.", "It opened in March."),
    ("It opened on 14 March at 10:30.", "It opened in March."),
    ("It opened on 2021-03-05.", "It opened."),
    ("In 2019 sales rose, as the 2020 results show.", "Sales rose."),
    ("It is the third release.", "the fourth release"),
    ("In C++17 it is O(n²).", "It is quadratic."),
    ("It has five members.", "It has 6 members."),
    ("PostgreSQL 15 allows 1,600 columns.", "columns per table | 1,600"),
    ("PostgreSQL 14, 15 and 16 allow it.", "It is allowed."),
    ("Python 3.11 is 25% faster than 3.10.", "It is 25% faster."),
    ("It needs version 2.4 or v3.1.4.", "It needs a new one."),
    ("It requires numpy 1.26.", "It requires numpy."),
    ("It pins click>=8.2.", "click"),
    ("It hashes with SHA-256, in UTF-8, on x86_64 and S3.", "hashlib"),
    ("GPT-4o beats Llama-3.1-70B on an H100.", "It wins."),
    ("It follows RFC 9110 and answers HTTP 404.", "NOT_FOUND"),
    ("It is set in client.py:42 and on lines 110-120.", "RETRIES"),
    ("It supports 5G and 2FA.", "It supports both."),
    ("It is 5 km long.", "3.1 miles long"),
    ("It weighs 10 kg.", "a 23-pound projectile"),
    ("It waits 30 seconds.", "timeout_ms = 30000"),
    ("It waits 5 minutes.", "TTL = 300"),
    ("It reads 1 MB.", "LIMIT = 1024 * 1024"),
    ("It samples 15%.", "RATE = 0.15"),
    ("It was 20 °C.", "68°F"),
    ("Growth was 15%.", "Germany | 15 | 12"),
    ("It rose 2 percentage points.", "It rose 2%."),
    ("They hosted the 2016 Euro.", "They were hosts in 2016."),
    ("It has 2011 members.", "It was founded in 2011."),
]
REFUSED = [
    ("It came 3rd.", "It came 4th."),
    ("It opened in 2019.", "It opened in 2018."),
    ("Unlike Python 3.1, it works.", "Python 3.10"),
    ("In 2019 the plant opened.", "The plant opened in 2018."),
    ("Support ends on 2028-09-01.", "Support ends on 2028-01-09."),
    ("Support ends on 1 May 2028.", "Support ends on 2028-03-01."),
    ("It was released in March 2021.", "It was released in May 2021."),
    ("Python 3.12 added it.", "Added in version 3.9."),
    ("It needs Node 18.", "Requires Node 20 or later."),
    ("It needs v2.4.1.", "It needs v2.4.11."),
    ("The console is on Port 8080.", "ADMIN_PORT = 8443"),
    ("It is at localhost:3000.", "Open localhost:5000."),
    ("It needs PostgreSQL 15.", "It needs PostgreSQL 9.15."),
    ("It hashes with SHA-256.", "It hashes with SHA-512."),
    ("40% of them left.", "Only 40 of them left."),
    ("40% of them left.", "Only 40 of them left, and 5% came back."),
    ("40 of them left.", "40% of them left."),
    ("| Window functions | 3.25 |", "Added in 3.2"),
    ("| Window functions | 3.25 |", "Added in 3.26"),
    ("| Pattern matching | 3.1 |", "New in version 3.10."),
    ("SQLite 3.25 added them.", "Added in 3.26.0"),
    ("The default is `100`.", "The default is 200."),
    ("It rose **15**%.", "15 people came"),
    ("It rose 15%.", "It rose 51%."),
    ("It rose 40%.", "It rose 42%."),
    ("It rose 13%.", "It rose 12.4%."),
    ("It rose 12.4%.", "It rose 12%."),
    ("It rose 15%.", "15 people came"),
    ("15 people came.", "It rose 15%."),
    ("It rose 5%.", "Change: -5%"),
    ("The change was -5%.", "It rose 5%."),
    ("It costs $20.", "It costs €20."),
    ("It costs US$20.", "It costs CA$20."),
    ("It raised $5 billion.", "It raised $5 million."),
    ("It raised $5.", "It raised $5M."),
    ("It sold 35,000 cars.", "售出3.5亿辆"),
    ("It has 25 rooms.", "It has 125 rooms."),
    ("It allows 600 columns.", "It allows 1,600 columns."),
    ("It allows 1,664 columns.", "It allows 1,600 columns."),
    ("It takes 1.2 ms.", "It takes 1,200 ms."),
    ("It has 3,142 parts.", "The ratio is 3.142."),
    ("It has 102 rows.", "10² rows"),
    ("It has 1234 rows.", "12 | 34"),
    ("It has 2,000 users.", "It opened in 2019."),
    ("It has 2000 users.", "It has 3000 users."),
    ("The default is 2000.", "The default is 3000."),
    ("It has 50 users.", "It has 48 users."),
    ("It has 1 million users.", "It has 600,000 users."),
    ("It has over 500 users.", "It has 489 users."),
    ("It has about 100 users.", "It has 149 users."),
    ("It is 10–70% faster.", "10-60% faster"),
    ("It is 5 km long.", "It is 5 miles long."),
    ("It waits 30 ms.", "It waits 30 seconds."),
    ("About 40 people came.", "Many came."),
    ("In 2020, 500 people came.", "In 2020 many came."),
    ("In PostgreSQL 15, 200 connections are allowed.", "PostgreSQL 15 allows 100."),
    ("SQLite allows 2000 columns.", "SQLite allows 1600 columns."),
    ("It scored 4.5.", "It scored 4.7."),
    ("It retries 5 times.", "RETRIES = 3"),
    ("It listens on port 8080.", "PORT = 8000"),
    ("It sets timeout=30.", "timeout=20"),
    ("It produces 2011 megawatts.", "The plant opened in 2011."),
    ("It costs $2,019.", "Prices as of March 2019"),
    ("It waits 30 seconds.", "Released on 30 May 2020."),
    ("It allows 30 connections.", "Released on May 30, 2020."),
    ("It holds 5 GB.", "Updated 2024-05-30"),
]


@pytest.mark.parametrize(
    ("verdict", "statement", "quote"),
    [(verdict, *pair) for verdict, pairs in {"ok": OK, "warn": WARN, "refused": REFUSED}.items() for pair in pairs],
)
def test_verdict(verdict, statement, quote):
    assert check_figures(statement, [quote]).verdict == verdict


def test_figures_may_come_from_different_quotes_but_never_from_their_seam():
    assert check_figures("It rose from 12% to 34%.", ["was 12%", "now 34%"]).verdict == "ok"
    assert check_figures("It has 1,200 users.", ["rank 1", "200 users"]).verdict == "refused"


def test_each_figure_is_named_once_as_written():
    statement = "In 2021 it raised $4.5 million, 12% more, and 12% of its 30 staff left."
    assert check_figures(statement, ["30 staff"]) == FigureCheck("refused", ("$4.5 million", "12%"), ("2021",))


def test_a_warning_names_the_whole_name_or_date():
    assert check_figures("Since 2021-03-05, sqlite3_open uses SHA-256.", []).warned == (
        "2021-03-05",
        "sqlite3_open",
        "SHA-256",
    )


def test_quantities_are_the_figures_that_need_a_source():
    text = "1. Since May 2020, Python 3.11 and two others cut 1,600 jobs, or 3.5%, for €2bn [4]."
    assert quantities(text) == ["1,600", "3.5%", "€2bn"]


def test_any_text_supports_its_own_figures():
    chance = random.Random(2)
    pieces = [
        *"0123456789" * 3,
        *".,.,  --^%$€'_ekMx/:(万²½٣",
        " million",
        " to ",
        " two ",
        "0x",
        "<<",
        "**",
        " about ",
    ]
    for _ in range(3000):
        text = "".join(chance.choices(pieces, k=chance.randint(1, 25)))
        assert check_figures(text, [text]).verdict == "ok", text


@pytest.mark.parametrize("text", ["9" * 5000, "1," * 2500, "1e99 trillion " * 100, "trillion " * 500, "9*" * 2500])
def test_absurd_numbers_are_read_without_overflow(text):
    assert check_figures(f"about {text}", [text]).verdict == "ok"


@pytest.mark.parametrize(
    ("statement", "quote", "verdict"),
    [
        ("It opened on March 8.", "It opens on March 6, with 8 guests.", "refused"),
        ("It opened on March 8.", "Open 6-8 March.", "ok"),
        ("It opened on 8 March.", "Published 2019-03-08.", "ok"),
        ("The vote was 4-4.", "The vote was 5 to 4.", "warn"),
        ("The vote was 5-4.", "The vote was 5 to 4.", "ok"),
        ("In the 2019-18 year.", "In 2019, for the 2017-18 year.", "warn"),
        ("She holds position 8.", "She was sworn in at 8:00 pm.", "warn"),
        ("She was the first woman to win.", "She was the third woman to win.", "warn"),
        ("He won one title.", "He won three titles.", "warn"),
    ],
)
def test_a_small_number_must_play_the_same_part_in_the_quote(statement, quote, verdict):
    assert check_figures(statement, [quote]).verdict == verdict


@pytest.mark.parametrize(
    ("markdown", "header", "figures"),
    [
        ("| 11 | `numeric(10,2)` | 38 digits [@s2.14] |", "", ["38"]),
        ("| 11 | ends in 2023 |", "| # | Note |", ["2023"]),
        ("| 11 | ends in 2023 |", "| Version | Note |", ["11", "2023"]),
        ("12. In step 3, wait **30 s** (see rows 11 and 12, and table 2 below).", "", ["30 s"]),
        ("Before section 3, and as finding 4 says, wait 30 s.", "", ["30 s"]),
        ("## 2. Options: (1) wait, or (2) call ``sleep(5)``", "", []),
        ("It is `128MB` since [9.3](/docs/9.3/x#a12) [@a1; @b22][^3].", "", ["128MB", "9.3"]),
        ("It reads 500 rows.", "", ["500"]),
    ],
)
def test_only_some_digits_of_markdown_are_claims(markdown, header, figures):
    found = check_figures(markdown, (), header)
    assert sorted(found.refused + found.warned) == sorted(figures)


def test_a_whole_page_holds_no_rival():
    assert check_figures("It opened in 2019.", ["It opened in 2018. " * 201]).verdict == "warn"
