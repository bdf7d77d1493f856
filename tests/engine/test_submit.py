import json
import random

import pytest
from jsonschema import validate

from tests.support.damage import damage
from tests.support.lead import Lead, claim, drafted
from tests.support.pumps import LIFT, QUESTION, deep, found, lift
from tests.support.site import article


@pytest.fixture
def lead(surefoot, pages):
    return deep(surefoot, pages, None, "--follow-links", until="read-1")


def states(lead):
    lead.next("--finish")
    return list(lead.states.values())


def test_a_misquote_is_a_mismatch_with_the_nearest_real_passage(lead, site):
    url = site.add("/plans", article("Plans", "Customers on Plan B get support at night."))
    receipt = lead.submit("read-1", {"claims": [claim("Customers on Plan A get support at night.", url)]})
    assert "Customers on Plan B get support at night." in receipt["faults"][0]
    assert states(lead) == ["unsupported"]
    assert "Plan A" not in lead.report


def test_a_figure_that_the_quote_lacks_is_refused(lead, pages):
    receipt = lead.submit("read-1", {"claims": [claim("The pump lifts water 210 m.", pages.maker, LIFT)]})
    assert "do not hold 210" in receipt["faults"][0]
    assert states(lead) == ["unsupported"]


def test_a_version_that_only_the_pages_title_gives_draws_no_warning(lead, site):
    url = site.add("/manual", article("PumpOS 15 manual", LIFT))
    rows = [claim(f"In PumpOS {n}, the pump lifts water 120 m.", url, LIFT, key=f"v{n}") for n in (15, 16)]
    receipt = lead.submit("read-1", {"claims": rows})
    assert receipt["notes"] == ["claim v16 is kept and needs no repair, though its quotes do not show: 16."]


def test_a_day_in_may_is_found_however_its_source_sets_the_month(lead, site):
    quotes = ["The pump shipped on 05-MAY-2020.", "The valve shipped on may 5, 2020."]
    url = site.add("/log", article("Log", *quotes))
    rows = [claim("It shipped on May 5, 2020.", url, quote, key=f"c{n}") for n, quote in enumerate(quotes)]
    receipt = lead.submit("read-1", {"claims": rows})
    assert not receipt["faults"] and not receipt["notes"]


def test_a_brief_requires_only_what_the_engine_does(lead):
    schema = json.loads(lead.brief("read-1").split("Schema:")[1].split("```json\n")[1].split("\n")[0])
    assert (schema["required"], schema["properties"]["claims"]["items"]["required"]) == ([], ["id", "statement"])


def test_good_rows_are_kept_every_fault_is_listed_and_a_repair_replaces_only_its_row(lead, pages):
    rows = [lift(pages), claim("It draws 4 kW.", pages.maker, key="c2"), {"id": "c3"}, {"id": "c4", "statement": "So."}]
    receipt = lead.submit("read-1", {"claims": rows})
    assert (receipt["claims"], len(receipt["faults"])) == (1, 3)
    lead.submit("read-1", {"claims": [claim("It draws 3 kW.", pages.maker, key="c2")]})
    assert states(lead) == ["supported", "supported", "unsupported"]
    assert lead.claims["read-1.2"]["statement"] == "It draws 3 kW."


def test_a_worker_cannot_set_a_state_or_a_grade(lead, pages):
    row = claim("It is silent.", pages.maker, status="verified")
    row["evidence"][0]["grade"] = "matched"
    assert "claims[0].status: no such field" in " ".join(lead.submit("read-1", {"claims": [row]})["faults"])
    assert states(lead) == ["unsupported"]


def test_a_snippet_from_an_unreadable_page_is_relayed_and_verifies_nothing(surefoot, site, pages):
    walled = site.add("/paper", article("Forbidden"), host=5, status=403)
    row = lift(pages)
    row["evidence"].append({"source": walled, "quote": "It lifts 120 m."})
    confirmed = {"unit": "read-1.1", "verdict": "affirmed", "quote": "120 m", "confirmed_by": [pages.maker, walled]}
    lead = deep(
        surefoot,
        pages,
        {"read-1": {"claims": [row, claim("It is quiet.", walled, key="c2")]}, "verify": {"reviews": [confirmed]}},
        "--follow-links",
    )
    assert list(lead.states.values()) == ["supported", "provisional"]
    assert "It is quiet. [[2a]]" in lead.report
    assert "(link not confirmed) *(relayed, not checked)*" in lead.report


@pytest.mark.parametrize(
    ("script", "quote", "state"),
    [
        ("<script>fill()</script>", "It is blue.", "provisional"),
        ("<script>fill()</script>", "The pump lifts water 190 m at most.", "unsupported"),
        ("", "It is blue.", "unsupported"),
    ],
)
def test_a_browser_reading_is_relayed_only_where_scripts_could_explain_it(lead, site, script, quote, state):
    url = site.add(
        "/app", article("Pump", LIFT, *["It is a well-made machine, sold all over the world."] * 40) + script
    )
    lead.submit("read-1", {"claims": [claim(quote, url, seen_in_browser=True)]})
    assert states(lead) == [state]


@pytest.mark.parametrize("status", [404, 200])
def test_a_page_that_is_not_there_supports_nothing_whatever_its_status(lead, site, status):
    url = site.add("/gone", article("Page not found", "Sorry, this page does not exist."), status=status)
    lead.submit("read-1", {"claims": [claim("Sorry, this page does not exist.", url, seen_in_browser=True)]})
    assert states(lead) == ["unsupported"]
    assert url not in lead.report.split("## Sources")[1]


def test_an_inference_never_outranks_its_premises_and_cannot_loop(lead, pages):
    def inferred(key, *premises):
        return {"id": key, "statement": f"So {key}.", "kind": "inferred", "premises": list(premises)}

    rows = [lift(pages), claim("It flies.", pages.maker, key="c2"), inferred("a", "c1"), inferred("b", "c1", "c2")]
    lead.submit("read-1", {"claims": [*rows, inferred("c", "d"), inferred("d", "c"), inferred("e")]})
    assert states(lead) == ["supported", "unsupported", "supported", *["unsupported"] * 4]


def test_an_absence_must_record_its_search(lead):
    rows = [{"id": key, "statement": f"No {key} is named.", "kind": "absence"} for key in ("price", "weight")]
    lead.submit("read-1", {"claims": [rows[0] | {"searched": ["pump price"]}, rows[1]]})
    assert states(lead) == ["provisional", "unsupported"]
    assert lead.last["open_questions"] == [QUESTION]


def test_the_line_hint_picks_among_repeated_lines(surefoot):
    surefoot.write("net.py", "def a():\n    retry()\ndef b():\n    retry()\n")
    rows = [
        claim("b retries.", "net.py", "retry()", line=4),
        claim("a retries.", "net.py", "1\tdef a():\n2\t    retry()", "c2"),
    ]
    lead = Lead(surefoot, "research", "Who retries?").play({"author": {"claims": rows}})
    assert [row["evidence"][0]["lines"] for row in lead.claims.values()] == [[4, 4], [1, 2]]


def test_a_result_comes_inline_from_stdin_or_from_a_file_of_the_run_as_windows_saves_it(surefoot, lead, pages):
    text = json.dumps({"claims": [lift(pages)]}, indent=1).replace("\n", "\r\n")
    inside = lead.folder / "tasks" / "result.json"
    inside.write_bytes(text.encode("utf-16"))
    assert lead.work("read-1", "submit", inside).stdout == "Accepted: 1 claim.\n"
    assert lead.work("read-1", "submit", "-", stdin=text).stdout == "Accepted: 1 claim.\n"
    assert "in the run folder" in lead.work("read-1", "submit", surefoot.write("r.json", text), code=2).stderr


@pytest.mark.parametrize(("text", "said"), [("{'a': 1}", "line 1, column 2"), ("[" * 99 + "]" * 99, "nests deeper")])
def test_what_is_not_json_gets_its_cause(lead, text, said):
    assert said in lead.work("read-1", "submit", text, code=2).stderr


@pytest.mark.parametrize("line", [2, 2.0, "2", 1e300])
@pytest.mark.parametrize("form", ["{}", "```json\n{}\n```\n"])
def test_a_result_as_models_write_it_is_kept(surefoot, line, form):
    surefoot.write("notes.md", f"Pumps\n{LIFT}\n")
    lead = Lead(surefoot, "research", "How high?").play(until="draft")
    result = json.dumps(drafted([claim(LIFT, "notes.md", line=line)]))
    assert lead.work("draft", "submit", form.format(result)).stdout == "Accepted: 1 claim.\n"


def test_damaged_results_never_crash(lead, pages):
    rng = random.Random(1)
    results = [{"claims": damage([lift(pages)], rng), "outcome": "done"} for _ in range(120)]
    receipts = [lead.submit("read-1", result) for result in results]
    assert sum(bool(receipt["faults"]) for receipt in receipts) > 60
    assert lead.next("--finish")["status"] == "partial"


def test_a_late_result_never_overwrites_its_successors(lead, pages):
    late = lead.seen["read-1"]["handle"]
    lead.next("--lost", "read-1")
    lead.submit("read-1", {"claims": [lift(pages)]})
    result = json.dumps({"claims": [claim("It draws 3 kW.", pages.maker)]})
    assert "given up" in lead("submit", "--task", late, result, code=1).stderr
    lead.next()
    assert "moved on" in lead.work("read-1", "submit", result, code=1).stderr
    assert [row["statement"] for row in lead.claims.values()] == [LIFT]


def test_a_successor_starts_from_what_was_read(lead, pages):
    lead.work("read-1", "read", pages.maker)
    lead.next("--lost", "read-1")
    assert pages.maker in lead.brief("read-1").split("## Checkpoint")[1]


@pytest.mark.parametrize(("preset", "roles"), [("standard", 5), ("deep", 11)])
def test_every_briefs_example_fits_its_schema(surefoot, pages, preset, roles):
    surefoot.write("a.txt", "Pumps.")
    rows = [claim("It manages 120 m.", pages.maker, LIFT)]
    script = {"survey": {"ask_the_web": ["How?"]}, "draft-1": {"claims": rows}, "search-1": found(pages.maker)}
    lead = Lead(surefoot, "deep-research", QUESTION, "--scope", "a.txt", "--debate", "force", "--preset", preset)
    lead.play(script | {"read-1": {"claims": rows}})
    for task in lead.seen:
        blocks = lead.brief(task).split("## Your result")[1].split("```json\n")[1:3]
        schema, example = (json.loads(block.split("\n")[0]) for block in blocks)
        validate(example, schema)
    assert len({task["role"] for task in lead.seen.values()}) >= roles
