"""Quotes against a text as it is displayed, and against what format 1 stored."""

import pytest

from surefoot.documents.extract import extract
from surefoot.prose.quotes import Haystack


@pytest.mark.parametrize(
    ("source", "quote"),
    [
        ('It holds **24** by [_default_](/a_(b) "c"), or `max`.', "It holds 24 by default, or max."),
        ("> It holds\n> all of R&amp;D\\_1", "It holds all of R&D_1"),
        (r'{"a": "It said \"no\"\nto <b>TCP\/IP<\/b> then"}', 'It said "no" to TCP/IP then'),
        ("built in stone[^4] after", "built in stone after"),
        ("built in stone[^4] after", "built in stone[4] after"),
        ("built in stone,¹² after", "built in stone, after"),
        ("It is [struck: 10]20 now", "It is 20 now"),
        ("It is [struck: 10]20 now", "It is [struck: 10]20"),
        ("It is ~~$10~~ $20 now", "It is $20 now"),
        ("[hidden] One.\n[hidden] Two.", "One. Two."),
        ("40 m² of CO₂", "40 m^2 of CO2"),
        ("Basic | 120 | north", "Basic,120,north"),
        ("~~ is LIKE, ~~* is ILIKE and !~~ is not", "is ILIKE"),
    ],
)
def test_a_true_quote_matches(source, quote):
    assert Haystack(source).find(quote)


@pytest.mark.parametrize(
    ("source", "quote"),
    [
        ("It is [struck: 10]20 now", "It is 1020 now"),
        ("It is [struck: 10]20 now", "It is 10 now"),
        ("[struck: Calls are free.]", "Calls are free."),
        ("~~Calls are free.~~", "Calls are free."),
        ("about 12[^4]3 of them", "about 123 of them"),
        ("about 40 m² of it", "about 40 m of it"),
        ("about 10^6 of it", "about 10 of it"),
        ("up to 2^n", "up to 2"),
        ("is a * b * c here", "is a b c here"),
        ("call a[i](x) here", "call a i here"),
        ("it is **not** safe", "it is safe"),
        ("it is <b>not</b> safe", "it is safe"),
        ("it has 1 | 600 rows", "it has 1,600 rows"),
    ],
)
def test_an_altered_quote_does_not(source, quote):
    assert Haystack(source).find(quote) is None


def test_every_place_is_found_in_order():
    text = "a **big** pump, a big pumpkin, a big pump"
    assert [text[span.start : span.end] for span in Haystack(text).find_all("a big pump")] == [
        "a **big** pump",
        "a big pump",
    ]


@pytest.mark.parametrize(
    ("markup", "stored", "changed"),
    [
        ("<p>It is <del>10</del><ins>20</ins> now", "It is 1020 now", "It is 1021 now"),
        ("<p>At <s>-5</s> degrees", "At -5 degrees", "5 degrees"),
        ("<pre><span class=lineno>1</span>a = 3\n<span class=lineno>2</span>b", "1a = 3\n2b", "1a = 4\n2b"),
        ("<table><tr><td rowspan=2>A<td>1<tr><td>2</table>", "A | 1\n2", "A | 1\n3"),
    ],
)
def test_a_quote_that_format_1_stored_holds_and_is_no_new_evidence(markup, stored, changed):
    document = extract(markup.encode(), "text/html", "x")
    earlier = Haystack(document.text, document.verbatim)
    assert earlier.holds(stored) and not earlier.holds(changed)
    assert not earlier.find(stored) and not Haystack(document.text).holds(stored)
