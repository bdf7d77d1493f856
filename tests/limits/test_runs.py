"""The limits on what goes into a run, and on what its workers hand in."""

import json
import os
import shlex
import sys
from pathlib import Path

import pytest

from surefoot import limits
from surefoot.limits import MB, size
from tests.limits.excess import CONFIG, MEMORY, assert_refusal, sparse
from tests.support.lead import Lead, claim
from tests.support.pumps import LIFT, QUESTION, deep
from tests.support.site import article


@pytest.fixture
def task(surefoot):
    """The flag of an explorer's task, in a run over the project's files."""
    surefoot.write("pump.md", LIFT)
    lead = Lead(surefoot, "research", QUESTION).play(until="draft")
    return f"--task={lead.seen['draft']['handle']}"


def searched(capped, task):
    """Past a limit, a search of local files is not refused: it says how much it read."""
    found = json.loads(capped("search", task, "pump", "--json", code=0))
    assert [hit["source"] for hit in found["hits"]] == ["pump.md"]
    return found["examined"], found["total"]


def test_a_search_covers_more_text_than_memory_holds(surefoot, capped, task):
    first = surefoot.write("0.txt", b"word " * (MB // 5))
    for number in range(1, 600):
        os.link(first, first.with_stem(str(number)))
    assert searched(capped, task) == (601, 601)


def test_search_file_bytes(surefoot, capped, task):
    surefoot.write("log.txt", "pump " * limits.SEARCH_FILE_BYTES)
    assert searched(capped, task) == (1, 2)


def test_question_chars(capped):
    assert_refusal(capped("start", "research", "Why? " * 5 * limits.QUESTION_CHARS), limits.QUESTION_CHARS)


def test_option_chars(capped):
    decision = "Which? " * 5 * limits.OPTION_CHARS
    assert_refusal(capped("start", "deep-recon", QUESTION, "--decision", decision), limits.OPTION_CHARS)


def test_option_repeats(capped):
    gates = [f"--gate=Lifts {number} m" for number in range(10 * limits.OPTION_REPEATS)]
    assert_refusal(capped("start", "deep-recon", QUESTION, *gates), limits.OPTION_REPEATS)


@pytest.mark.parametrize("words", [["-"], [QUESTION, "--context", "big.md"]], ids=["stdin", "flag"])
def test_context_bytes(surefoot, capped, words):
    sparse(surefoot, "big.md")
    assert_refusal(capped("start", "research", *words), size(limits.CONTEXT_BYTES))


@pytest.mark.parametrize("key", ["memory_files", "doc_standards"])
def test_context_bytes_of_many_files(surefoot, capped, key):
    for number in range(2 * MEMORY // limits.CONTEXT_BYTES):
        sparse(surefoot, f"notes/{number}.md", limits.CONTEXT_BYTES - 1)
    surefoot.write(CONFIG, f"[workflow]\n{key} = ['file:notes']")
    assert_refusal(capped("start", "research", QUESTION), size(limits.CONTEXT_BYTES))


def test_result_bytes(capped, task):
    assert_refusal(capped("submit", task, "-"), size(limits.RESULT_BYTES))


@pytest.fixture
def reader(surefoot, pages):
    """The flag of a task that hands in claims."""
    return f"--task={deep(surefoot, pages, until='read-1').seen['read-1']['handle']}"


def submit(capped, task, claims):
    result = Path(task.removeprefix("--task=")) / "big.json"
    result.write_text(json.dumps({"claims": claims}))
    return capped("submit", task, result, code=1)


def test_claims_per_result(capped, reader):
    rows = [claim(LIFT, "pump.md")] * limits.CLAIMS_PER_RESULT + [{}] * 2000 * limits.CLAIMS_PER_RESULT
    assert_refusal(submit(capped, reader, rows), limits.CLAIMS_PER_RESULT)


def test_quote_chars(capped, reader):
    assert_refusal(
        submit(capped, reader, [claim(LIFT, "pump.md", "a " * 400 * limits.QUOTE_CHARS)]), limits.QUOTE_CHARS
    )


def test_field_chars(capped, reader):
    assert_refusal(
        submit(capped, reader, [claim("a " * 400 * limits.FIELD_CHARS, "pump.md", LIFT)]), limits.FIELD_CHARS
    )


def test_evidence_per_claim(capped, reader):
    row = claim(LIFT, "pump.md") | {"evidence": [{"source": "a", "quote": "b"}] * 5000 * limits.EVIDENCE_PER_CLAIM}
    assert_refusal(submit(capped, reader, [row]), limits.EVIDENCE_PER_CLAIM)


def test_brief_context_chars(surefoot, capped):
    surefoot.write("notes.md", "word " * 4 * limits.BRIEF_CONTEXT_CHARS)
    [first] = Lead(surefoot, "research", QUESTION, "--context", "notes.md").approve()["launch"]
    brief = json.loads(capped("brief", "--task", first["handle"], "--json", code=0))["brief"]
    assert "[cut here]" in brief
    assert len(brief) < 2 * limits.BRIEF_CONTEXT_CHARS


def test_import_sentences(surefoot, capped, site, monkeypatch):
    monkeypatch.setattr(limits, "IMPORT_SENTENCES", 400)
    url, total = site.add("/pump", article("Pump", LIFT)), 3 * limits.IMPORT_SENTENCES
    surefoot.write("theirs.md", "".join(f"Pump {number} is quiet ([source]({url})).\n\n" for number in range(total)))
    lead = Lead(surefoot, "deep-recon", "Pumps", "--import", "theirs.md")
    lead.approve()
    capped("next", lead.folder, code=0, IMPORT_SENTENCES=limits.IMPORT_SENTENCES)
    assert f"examined {limits.IMPORT_SENTENCES:,} of {total:,} sentences" in lead.next("--finish")["text"] + lead.report


def test_upstream_digests(surefoot, capped, site):
    folder, said = "research/technical-pumps-2020-08-02", {"a": LIFT, "z": "Seals need grease every 500 hours."}
    lines = "".join(f"- (claim) ref={n} status=verified class=versions pub=2020 -- {said[n]}\n" for n in said)
    surefoot.write(f"{folder}/.memlog.md", f"---\ntopic: Pumps\ntype: technical\n---\n\n{lines}")
    for name, text in said.items():
        surefoot.write(f"{folder}/digests/{name}.md", f"- claim: {text}\n  source: {site.url(f'/{name}')}\n")
    for number in range(10 * limits.UPSTREAM_DIGESTS):
        surefoot.write(f"{folder}/digests/m{number}.md", "- Nothing.")
    lead = Lead(surefoot, "deep-recon", folder, "--intent", "refresh")
    lead.approve()
    capped("next", lead.folder, code=0)
    lead.next("--finish")
    sources = [row["evidence"][0]["source"] for row in lead.claims.values()]
    assert sources == [site.url("/a"), "imports/earlier-memlog.md"]


def test_packet_faults(surefoot, capped):
    path = Lead(surefoot, "recon", QUESTION).folder / "manifest.json"
    unknown = {f"field{number}": 1 for number in range(1000 * limits.PACKET_FAULTS)}
    surefoot.write("manifest.json", json.dumps(json.loads(path.read_bytes()) | unknown))
    assert_refusal(capped("prepare-routing", "--manifest", "manifest.json", code=1), limits.PACKET_FAULTS)


FLOOD = [sys.executable, "-c", "while True: print('a' * 100_000)"]


def test_command_output_bytes(surefoot, capped):
    run = Lead(surefoot, "recon", QUESTION).folder
    assert_refusal(capped("capture", run, "--", *FLOOD, code=1), size(limits.COMMAND_OUTPUT_BYTES))


def test_command_output_bytes_of_a_worker(capped):
    printed = capped("run", "research", QUESTION, "--worker", shlex.join(FLOOD), "--yes", code=1)
    assert_refusal(printed, size(limits.COMMAND_OUTPUT_BYTES))
