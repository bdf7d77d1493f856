import json

import pytest

from surefoot.documents.reports.memlog import parse_memlog

LEDGER = """---
topic: river ferries: hulls --- and fares
type: domain
updated: 2026-07-24T16:00
---

- (decision) three dimensions agreed
- (question) do twin hulls save fuel?
- (source) four papers on hulls
- (claim) ref=[3] status=unverified class=empirical pub=2016-02 -- twin hulls burn less
- (claim) ref=[4] status=verified class=empirical pub=2019-08 -- a fleet trial agrees
- (claim) ref=[5] status=unverified class=architectural pub=2020-08 -- ramps at both ends save turning
- (assumption) the river stays navigable
- (question) how often do fares change?
- (source by scout) two tariffs
- (claim) ref=[6] status=unverified class=empirical pub=2005-10 -- riders ignore small rises
- (claim) ref=[8] status=disputed class=contested pub=2022-03 -- a slower single hull does as well
- (claim) ref=[3] status=verified class=empirical pub=2016-02 -- checked against the tank test
- (claim) ref=[9] status=unverified class=empirical pub=2026-05 -- night boats pay their way
- (event) finished
"""
WINDOWS = '{"empirical": 24, "architectural": 120, "contested": 6}'


def staleness(surefoot, claims, *flags, code):
    text = claims if isinstance(claims, str) else json.dumps(claims)
    return surefoot.json("kit", "staleness", "-", "--today", "2026-07-24", *flags, stdin=text, code=code)


@pytest.mark.parametrize("content", [LEDGER, LEDGER.replace("\n", "\r\n").encode("utf-16")], ids=["plain", "windows"])
def test_tally_keeps_the_last_status_of_each_ref(surefoot, content):
    assert surefoot.json("kit", "tally", surefoot.write(".memlog.md", content)) == {
        "entries": 14,
        "by_type": {"assumption": 1, "claim": 7, "decision": 1, "event": 1, "question": 2, "source": 2},
        "claims": {"disputed": 1, "unverified": 3, "verified": 2},
        "claims_total": 6,
    }


@pytest.mark.parametrize("pasted", ["\x1b[32m{}\x1b[0m", "\ufeff{}", "\u200b{}"])
def test_what_a_paste_leaves_on_a_line_changes_nothing(pasted):
    text = "\n".join(map(pasted.format, LEDGER.split("\n")))
    assert parse_memlog(text, "ledger") == parse_memlog(LEDGER, "ledger")


def test_an_indented_line_is_an_entry_only_if_it_is_a_claim():
    memlog = parse_memlog("- (source) a tariff\n  - page 4\n  - (claim) ref=1 status=verified -- fares rose", "ledger")
    assert [entry.type for entry in memlog.entries] == ["source", "claim"]


def test_staleness_of_a_ledger(surefoot):
    result = staleness(surefoot, LEDGER, "--windows", WINDOWS, code=1)
    assert [(claim["ref"], claim["recheck"], claim["stale"]) for claim in result["claims"]] == [
        (3, "2018-02-01", True),
        (4, "2021-08-01", True),
        (5, "2030-08-01", False),
        (6, "2007-10-01", True),
        (8, "2022-09-01", True),
        (9, "2028-05-01", False),
    ]
    assert (result["stale_count"], result["earliest_recheck"], result["no_window_classes"]) == (4, "2007-10-01", [])


def test_staleness_keeps_the_input_and_folds_classes(surefoot):
    claims = [{"claim": "a", "class": "Size/Growth", "pub_date": 2026, "id": 7}, {"class": "Odd", "pub_date": "2001"}]
    result = staleness(surefoot, {"claims": claims}, "--type", "market", code=0)
    assert result["claims"] == [
        {**claims[0], "recheck": "2027-07-01", "stale": False, "freshness": "fresh"},
        {**claims[1], "recheck": None, "stale": None, "freshness": "no-window"},
    ]
    assert result["no_window_classes"] == ["odd"]
    assert staleness(surefoot, claims, "--type", "market", "--windows", '{"SIZE/growth": "1"}', code=1)["stale_count"]


def test_the_empty_cells_of_a_data_frame_are_printed_as_null(surefoot):
    claims = [{"claim": float("nan"), "class": "empirical", "pub_date": float("nan")}]
    [row] = staleness(surefoot, claims, "--windows", WINDOWS, code=1)["claims"]
    assert (row["claim"], row["freshness"]) == (None, "undated")


def test_an_undated_claim_is_a_finding(surefoot):
    claims = [{"class": "empirical"}, {"class": "empirical", "pub_date": "n.d."}]
    result = staleness(surefoot, claims, "--windows", WINDOWS, code=1)
    assert [(claim["stale"], claim["freshness"]) for claim in result["claims"]] == [(None, "undated")] * 2
    assert (result["stale_count"], result["undated_count"]) == (0, 2)


@pytest.mark.parametrize(
    ("text", "flags", "message"),
    [
        ('[{"pub_date": "01/02/2024"}, 5]', ["--windows", "{}"], "claim 1: pub_date '01/02/2024' could have the day"),
        ('[{"pub_date": "01/02/2024"}, 5]', ["--windows", "{}"], "claim 2: 5 is not an object"),
        ('{"rows": []}', ["--windows", "{}"], "has no claims"),
        ("[{", ["--windows", "{}"], "not valid JSON"),
        ("", ["--windows", "{}"], "neither JSON nor"),
        ("[]", ["--windows", "[3]"], "JSON object"),
        ("[]", ["--windows", '{"a": -1}'], "whole months"),
        ("[]", ["--windows", "{}", "--today", "soon"], "--today"),
        ("[]", [], "--windows"),
    ],
)
def test_bad_staleness_input(surefoot, text, flags, message):
    assert message in surefoot("kit", "staleness", "-", *flags, stdin=text, code=2).stderr


def test_front_matter_and_tags():
    memlog = parse_memlog(LEDGER + "- no tag\n  - indented\n", "log")
    assert memlog.front_matter["topic"] == "river ferries: hulls --- and fares"
    assert (memlog.entries[8].type, memlog.entries[8].by) == ("source", "scout")
    assert (memlog.entries[-1].type, memlog.entries[-1].text) == ("note", "no tag")


@pytest.mark.parametrize(
    ("lines", "claims"),
    [
        (["ref=9 status=overturned — a", "ref=9b status=verified — b"], [("9", "overturned"), ("9b", "verified")]),
        (["ref=03 status=verified — a", r"ref=\[3\], status=Disputed — a"], [("3", "disputed")]),
        (["ref=[1, 2] status=verified — a", "ref=[1] — b"], [("1,2", "verified"), ("1", "unknown")]),
        (["status=verified — a", "status=verified — a"], [("", "verified")] * 2),
        (["class=api — it answers status=404 for href=1"], [("", "unknown")]),
        (["fares rose — ref=[2] status=verified"], [("2", "verified")]),
    ],
)
def test_which_lines_are_one_claim(lines, claims):
    memlog = parse_memlog("\n".join(f"- (claim) {line}" for line in lines), "log")
    assert [(claim.ref, claim.status) for claim in memlog.claims()] == claims


def test_a_status_change_keeps_the_class_and_date():
    text = "- (claim) ref=1 class=size/growth pub=March 2024 status=unverified — big\n- (claim) ref=1 status=verified"
    (claim,) = parse_memlog(text, "log").claims()
    assert (claim.status, claim.claim_class, claim.published, claim.text) == (
        "verified",
        "size/growth",
        "March 2024",
        "big",
    )
