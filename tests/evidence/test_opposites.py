from types import SimpleNamespace

import pytest

from surefoot.evidence.differences import compare
from surefoot.prose.opposites import are_opposed, may_differ

EARLIER = "Acme compresses pages by default."
OPPOSED = [
    ("Acme enables compression by default.", "Acme doesn’t enable compression by default."),
    ("Compression is enabled by default.", "Compression is disabled by default."),
    ("Compression is on by default.", "Compression is off by default."),
    ("The client is thread-safe.", "The client is thread-unsafe."),
    ("The socket call is blocking.", "The socket call is non-blocking."),
    ("Cloud revenue rose 5% in Europe.", "Cloud revenue fell 5% in Europe."),
    ("默认启用压缩功能模块", "默认不启用压缩功能模块"),
]
DIFFERENT = [
    ("Acme 15 compresses.", "Acme 16 compresses."),
    ("Acme 15 compresses.", "Acme compresses."),
    ("It needs Python 3.1.", "It needs Python 3.10."),
    ("It waits 30 ms.", "It waits 30 s."),
    ("It went from 3 to 5.", "It went from 5 to 3."),
    ("It ends in March 2027.", "It ends in May 2027."),
    ("Use `numeric(10,2)`.", "Use `numeric(12,2)`."),
    ("It reads but does not write.", "It writes but does not read."),
    ("Redis is faster than Valkey.", "Valkey is faster than Redis."),
    ("It takes at least 5 tries.", "It takes at most 5 tries."),
]
SAME = [
    ("The client retries three times.", "A failed request is retried 3 times [@s1.2]."),
    ("It never retries.", "The client does not retry."),
    ("A table holds 1,600 columns.", "Tables can have **1600** columns."),
    ("It came out on 2021-03-05.", "It was released on 5 March 2021."),
]


@pytest.mark.parametrize(
    ("one", "other", "differ", "opposed"),
    [
        *((*pair, True, True) for pair in OPPOSED),
        *((*pair, True, None) for pair in DIFFERENT),
        *((*pair, False, False) for pair in SAME),
    ],
)
def test_statements_are_told_apart_in_either_order(one, other, differ, opposed):
    assert may_differ(one, other) == may_differ(other, one) == differ
    assert opposed is None or are_opposed(one, other) == are_opposed(other, one) == opposed


def test_two_reversals_are_no_opposition():
    assert not are_opposed("Page compression is disabled by default.", "Page compression is not enabled by default.")


@pytest.mark.parametrize(
    ("statement", "judged", "kind"),
    [
        ("Acme compresses its pages by default.", (), "known"),
        ("Acme does not compress pages by default.", (), "contrary"),
        ("Acme 16 compresses pages by default.", (), "new"),
        ("Acme 16 compresses pages by default.", [{"claim": "a.1", "relation": "known", "was": EARLIER}], "new"),
    ],
)
def test_a_shared_quote_makes_only_the_same_statement_known(statement, judged, kind):
    row = {"source": "manual.md", "quote": "Compression: default in 15, optional in 16"}
    finding = SimpleNamespace(id="a.1", claim=SimpleNamespace(statement=statement), support=[SimpleNamespace(**row)])
    [difference] = compare([finding], [{"statement": EARLIER, "evidence": [row]}], {}, judged).differences
    assert difference.kind == kind
