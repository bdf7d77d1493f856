import random
from itertools import pairwise

import pytest

from surefoot.prose.passages import LONGEST, rank
from surefoot.prose.terms import may_hold, terms, word_terms

MANUAL = """Contents
Maximum length of a string
Maximum number of columns
Maximum depth of a tree
Index
Introduction
This page is about the limits of the engine. Every program that runs on a real machine has limits of some kind, and \
we test each of them before a release.
Maximum length of a string
A string may hold one billion bytes. The same bound applies to a whole row, because a row is stored as one string.
Maximum number of columns
The default is 2000. It can be raised at compile time to 32767, though few well-designed schemas need even a hundred.
Concurrency
All processes must be on the same host; the log does not work over a network filesystem. Writers take turns, so \
there is one at a time.
Item | Upper bound | Comment
indexes per table | unlimited | bounded by the disk
partition keys | 32 | can be raised by recompiling
"""
CODE = """import time
from settings import retry_policy, max_retries

MAX_RETRIES = 5
_MAXHEADERS = 100


def send(request):
    for attempt in range(MAX_RETRIES):
        reply = transport.send(request)
        if reply.ok:
            return reply


def parseHttpDate(value):
    return time.strptime(value, "%a, %d %b %Y %H:%M:%S GMT")
"""


def best(text, query):
    passage = rank(text, query, 1)[0]
    return text[passage.start : passage.end]


@pytest.mark.parametrize(
    ("text", "query", "answer"),
    [
        (MANUAL, "maximum number of columns", "The default is 2000."),
        (MANUAL, "Does it work on network file systems?", "must be on the same host"),
        (MANUAL, "How many partition keys?", "partition keys | 32 | can be raised by recompiling"),
        (CODE, "Where is the retry limit configured?", "MAX_RETRIES = 5"),
        (CODE, "maximum headers", "_MAXHEADERS = 100"),
        (CODE, "How are HTTP dates parsed?", "def parseHttpDate(value):\n    return time.strptime"),
        ("今天天气很好。" * 40 + "数据库最多支持两千列。" + "明天可能下雨。" * 40, "数据库支持多少列", "两千列"),
        ("Il pleut.\n" * 40 + "Le café ferme à midi.", "cafe", "ferme à midi"),
    ],
)
def test_the_best_passage_holds_the_answer(text, query, answer):
    assert answer in best(text, query)


def test_a_passage_ends_before_the_next_section():
    assert best(MANUAL, "maximum number of columns").endswith("even a hundred.")


def test_a_wrapped_sentence_stays_whole():
    sentence = (
        "When the log has grown past a thousand pages, the next commit\n"
        "runs a checkpoint, which copies the pages back into the main\nfile and lets the log start again."
    )
    assert best(f"Another paragraph.\n\n{sentence}\n\nAnd one more.", "checkpoint") == sentence


@pytest.mark.parametrize("query", ["zebra migration", "what is the", "", "?!"])
def test_nothing_is_returned_without_a_shared_term(query):
    assert rank(MANUAL, query, 5) == []


def test_scores_compare_across_texts():
    on_topic = "The cache size is set per connection. A larger cache size uses more memory.\n" * 20
    in_passing = "Nothing much happens here, on any day of the week.\n" * 50 + "Size matters. We cache nothing."
    assert rank(on_topic, "cache size", 1)[0].score > rank(in_passing, "cache size", 1)[0].score


def test_passages_are_bounded_ordered_and_apart_on_any_text():
    chance = random.Random(6)
    pieces = ["cache ", "Size ", "x" * 700, ". ", "\n", "\n\n", " | ", "。", "word " * 30, " ", "= 1"]
    for _ in range(300):
        text = "".join(chance.choices(pieces, k=chance.randint(0, 60)))
        passages = rank(text, "cache size", 4)
        assert len(passages) <= 4
        assert all(a.score >= b.score for a, b in pairwise(passages))
        assert all(a.end <= b.start for a, b in pairwise(sorted(passages, key=lambda passage: passage.start)))
        for passage in passages:
            assert 0 < passage.end - passage.start <= LONGEST
            assert set(terms(text[passage.start : passage.end])) & set(terms("cache size"))


@pytest.mark.parametrize(
    "forms",
    ["retry retries retried retrying", "cache caches cached caching", "index indexes", "log logs logging", "Café cafe"],
)
def test_forms_of_a_word_are_one_term(forms):
    assert len(set(terms(forms))) == 1


def test_identifiers_count_whole_and_in_parts_and_versions_stay_whole():
    assert terms("the readHTTPBody of 3.11") == ["readhttpbody", "read", "http", "body", "3.11"]
    assert terms("read_http_body") == terms("readHTTPBody")


def test_no_word_is_passed_over_for_a_term_that_it_holds():
    pick = random.Random(5)
    parts = ["limit", "Data", "base", "s", "ies", "ied", "ing", "MAX", "_", "tr", "x", "3.1", "é", "written", "Config"]
    for _ in range(3000):
        word = "".join(pick.choices(parts, k=pick.randint(1, 4)))
        assert all(may_hold([word], {term}) for term in word_terms(word)), word
    assert may_hold(["pump", "Limits", "maximal"], {"max"}) == ["Limits", "maximal"]
