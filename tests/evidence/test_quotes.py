import random

import pytest

from surefoot.prose.quotes import Haystack, fold


def excerpt(text, quote):
    span = Haystack(text).find(quote)
    return span and text[span.start : span.end]


@pytest.mark.parametrize(
    ("source", "quote"),
    [
        ("It’s “fine” — mostly…", 'It\'s "fine" - mostly...'),
        ("Er sagte „nein“", "Er sagte 'nein'"),
        ("it´s here", "it's here"),
        ("one\n   two\u00a0three", "one two three"),
        ("the ﬁnal oﬀer", "the final offer"),
        ("Donau\u00addampf\u200bschiff", "Donaudampfschiff"),
        ("It rang\a twice\0 and\x7f stopped", "It rang twice and stopped"),
        ("cafe\u0301 au lait", "café au lait"),
        ("café", "cafe\u0301"),
        ("the hyphen-\nation of words", "the hyphenation of words"),
        ("a well\ufffeknown fact", "a well-known fact"),
        ("an imple\x02mentation", "an implementation"),
        ("from 2010–2015", "from 2010 - 2015"),
        ("−5 °C", "-5 °C"),
        ("- first item", "– first item"),
        ("--dry-run\nis safe", "--dry-run is safe"),
        ("Press-\u00a0und Hammer-", "Press- und Hammer-"),
        ("columns | 1,600 | see note", "columns 1,600 see note"),
        ("columns | 1,600 | 32", "| columns | 1,600 | 32 |"),
        ("12 | 34", "12\t34"),
        ("a limit of 10^6 rows", "a limit of 10⁶ rows"),
        ("50 m² of floor", "50 m2 of floor"),
        ("1\u202f200 euros", "1 200 euros"),
        ("价格为１２０元，含税", "价格为120元,含税"),
        ("한국어 문장", "한국어문장"),
        ("the limit is low", "The limit is low"),
    ],
)
def test_typography_does_not_matter_and_the_excerpt_is_the_sources_own(source, quote):
    assert excerpt(f"Before it:\n{source}\nAfter it.", quote) == source


@pytest.mark.parametrize(
    ("source", "quote"),
    [
        ("Choose Plan B today", "Choose Plan A today"),
        ("It is not safe", "It is safe"),
        ("made in the US today", "made in the us today"),
        ("schön", "schon"),
        ("cafe\u0301", "cafe"),
        ("return -x", "return x"),
        ("if a || b", "if a b"),
        ("x = a^b", "x = ab"),
        ("first part and the last part", "first part ... last part"),
        ("first part and the last part", "first part […] last part"),
        # Numbers
        ("a 125 m tower", "25 m tower"),
        ("it costs 125", "it costs 12"),
        ("rose 3.5 percent", "5 percent"),
        ("rose 3.5 percent", "rose 3"),
        ("rose 3.5 percent", "rose 3."),
        ("rose 3.5 percent", ".5 percent"),
        ("rose 3.5 percent", "rose 35 percent"),
        ("rose by .5 percent", "5 percent"),
        ("up to 1,600 columns", "600 columns"),
        ("up to 1,600 columns", "up to 1"),
        ("up to 1, 600 columns", "up to 1,600 columns"),
        ("kostet 1 200 Euro", "200 Euro"),
        ("kostet 1'200 Franken", "200 Franken"),
        ("at -5 degrees", "5 degrees"),
        ("at −5 degrees", "at 5 degrees"),
        ("at 5 degrees", "-5 degrees"),
        ("at 5 degrees", "at -5 degrees"),
        ("net -$5 million", "$5 million"),
        ("Total - 5 items", "Total -5 items"),
        ("in 3-5 days", "5 days"),
        ("in 3-5 days", "-5 days"),
        ("in 3-5 days", "in 35 days"),
        ("COVID-19 cases", "19 cases"),
        ("about 10² rows", "about 102 rows"),
        ("about 10⁶ rows", "about 10"),
        ("about 10^6 rows", "6 rows"),
        ("add 1½ cups", "add 11/2 cups"),
        ("12 | 34", "1234"),
        ("12\n34", "1234"),
        ("1234", "12 34"),
        ("5 | -3", "5-3"),
        ("they raised about 25 million", "they raised about 25 m"),
        ("they raised about $25M", "they raised about $25"),
        ("售价125万元", "25万元"),
        ("售价125万元", "售价125"),
        # Words
        ("it is unsafe", "safe"),
        ("unsafe for use in production", "safe for use in production"),
        ("un\u00adsafe for use in production", "safe for use in production"),
        ("un-\nsafe for use in production", "safe for use in production"),
        ("im\ufffepossible to do at all", "possible to do at all"),
        ("atypical of the whole group", "typical of the whole group"),
        ("never used in the field", "ever used in the field"),
        ("non-toxic to all fish", "toxic to all fish"),
        ("on this plan you cannot", "on this plan you can"),
        ("on this plan you can’t", "on this plan you can"),
        ("we found that it isn't", "we found that it is"),
        ("the right answer is now", "the right answer is no"),
        ("the drink is sugar-free", "the drink is sugar"),
        ("the count came to sixteen", "the count came to six"),
        ("это небезопасно", "безопасно"),
        ("set max_size here", "size here"),
    ],
)
def test_an_altered_or_cut_quote_does_not_match(source, quote):
    assert excerpt(source, quote) is None


@pytest.mark.parametrize("quote", ["", "  \n", "...", "—", "|", "\u200b", '". "'])
def test_a_quote_without_a_letter_or_digit_never_matches(quote):
    haystack = Haystack('Wait... — a | b\u200b ". " c')
    assert haystack.find(quote) is None
    assert haystack.nearest(quote) is None


@pytest.mark.parametrize(
    ("source", "quote"),
    [
        ("It ended in 2020. 5 people left.", "5 people left."),
        ("It ended in 2020. 5 people left.", "It ended in 2020"),
        ("It ended in 2020¹ or so", "It ended in 2020"),
        ("It is the largest² by far", "It is the largest"),
        ("In 2019 500 people left", "500 people left"),
        ("They left—5 of them", "5 of them"),
        ("rows | 12 | 345", "345"),
        ("unsafe here, but safe there", "safe"),
        ("数据库支持并发读取", "支持并发"),
        ("서울은 한국의 수도", "한국"),
        ("ภาษาไทยง่าย", "ไทย"),
    ],
)
def test_honest_cuts_match(source, quote):
    assert excerpt(source, quote) == quote


def test_a_clipped_word_is_restored_in_the_excerpt():
    text = "For the first time in today's world"
    assert excerpt(text, "or the first time") == "For the first time"
    assert excerpt(text, "first time in to") == "first time in today"
    assert excerpt(text, "or the") is None


def test_a_later_occurrence_is_found_when_the_first_is_inside_a_number():
    assert Haystack("125\u00a0m or 25\u00a0m").find("25 m").start == 9


def test_any_run_of_words_is_found_where_it_stands_and_no_changed_digit_is():
    chance = random.Random(1)
    stock = ["ﬁle", "naïve", "“so”", "Straße", "İz", "数据", "co\u00adop", "x²", "한국", "it’s", "3.5%", "①"]
    words = [f"{chance.choice(stock)}w{number}z" for number in range(1500)]
    text = "".join(word + chance.choice([" ", "\n", "\u00a0", "  ", " | "]) for word in words)
    haystack = Haystack(text)
    for start in chance.sample(range(1490), 150):
        run = words[start : start + chance.randint(1, 9)]
        span = haystack.find(" ".join(run))
        assert text[span.start : span.end].replace("|", "").split() == run
        assert haystack.find(" ".join(run)[:-1] + "7777z") is None


PAGE = (
    "Menu\nPricing changed in May. Customers on Plan B get 40 seats and priority support. Nothing else changed.\n"
    + "Filler sentence about the weather. " * 8
    + "Refunds are paid within thirty days."
)


@pytest.mark.parametrize(
    "quote",
    [
        "Customers on Plan A get 40 seats",
        "customers on plan b never get 45 seats and priority support",
        "Customers on Plan B ... priority support",
        "Plan A",
    ],
)
def test_nearest_gives_the_real_sentence(quote):
    assert Haystack(PAGE).nearest(quote) == "Customers on Plan B get 40 seats and priority support."


def test_nearest_spans_an_ellipsis_and_can_itself_be_quoted():
    haystack = Haystack(PAGE)
    nearest = haystack.nearest("Customers on Plan B get 40 seats … Refunds are paid within thirty days")
    assert nearest.startswith("Customers")
    assert nearest.endswith("thirty days.")
    assert haystack.find(nearest)


def test_nearest_is_none_when_nothing_is_alike():
    assert Haystack(PAGE).nearest("Quantum chromodynamics binds gluons") is None
    assert Haystack("").nearest("anything at all") is None


def test_nearest_stays_short_on_a_page_that_repeats_itself():
    haystack = Haystack("ab" * 200_000)
    assert haystack.find("abab") is None
    assert len(haystack.nearest("ab" * 50 + "c")) < 600


def test_fold_is_blind_to_typography_alone():
    assert fold("“Well-known”  ﬁles") == fold('"Wellknown" files')
    assert len({fold(text) for text in ("1 2", "12", "1-2", "1 -2", "1.2", "1. 2", "1²")}) == 7
