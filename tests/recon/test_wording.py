"""The proof of a packet's sentences."""

from tests.recon.subject import LIMIT, USE
from tests.support.lead import sentence

FALSE = {"compile": {"answer": [sentence("The client never retries.", LIMIT), sentence("It tries again.", USE)]}}


def faulting(given):
    rows = [{"unit": "answer.1", "verdict": "contradicted", "note": "The limit is not zero."}]
    return {"reviews": [*rows, {"unit": "answer.2", "verdict": "affirmed", "quote": "attempt(url, MAX_RETRIES)"}]}


def test_a_sentence_that_its_claim_does_not_bear_out_gives_way_to_the_claim(recon):
    run = recon("--html").play(FALSE | {"proof": faulting}).verified()
    for name in ("packet.md", "claims.json", "research-briefing.html"):
        assert "never retries" not in (run.folder / name).read_text(encoding="utf-8")
    assert f"- MAX_RETRIES is 3. *(verified: {LIMIT})*\n- It tries again. *(verified" in run.section("Synthesis")
    assert "1 of 2 sentences passed a blind reading, or repeat a claim; 1 withheld" in run.section("Synthesis")
    assert (run.last["status"], run.last["proof"]["withheld"]) == ("complete", 1)


def test_the_proof_is_in_the_plan_and_in_no_wave(recon):
    run = recon("--model", "usual", "--wave-model", "coverage=other").play(until="proof")
    assert "one proofreader" in run.plan
    assert run.seen["proof"]["target"] == {"model": "usual"}
    assert "proof" not in str(run.play().manifest["execution"])


def test_a_sentence_that_nobody_read_says_so_and_the_packet_is_partial(recon):
    run = recon().play(FALSE | {"proof": None}).verified()
    assert "The client never retries. (wording not read)" in run.section("Synthesis")
    assert (run.last["status"], run.gaps) == ("partial", ["WORDING_NOT_READ"])


def test_a_refused_proof_goes_on_under_a_new_approval(recon):
    run = recon().play(until="proof")
    run.next("--refused", "proof")
    assert run.play().last["status"] == "partial"
    run.next("--resume")
    assert run.play().verified().last["status"] == "complete"


def test_a_sentence_rests_on_claims_and_cannot_mark_itself(recon):
    run = recon().play(until="compile")
    rows = [
        sentence("It is safe."),
        sentence("It waits 45 s.", LIMIT, "reasoning"),
        sentence("It waits 45 s [@reasoning].", LIMIT),
    ]
    receipt = run.submit("compile", {"answer": rows})
    assert (receipt["accepted"], len(receipt["faults"])) == (False, 3)


def test_a_quick_packet_says_that_its_wording_was_not_read(recon):
    run = recon("--profile", "quick").play(FALSE).verified()
    assert "No reviewer read the wording" in run.section("Synthesis")
    assert "proof" not in run.plan
    assert "proof" not in run.seen


def test_a_claim_repeated_word_for_word_needs_no_proofreader(recon):
    run = recon().play({"compile": {"answer": [sentence("MAX_RETRIES is 3.", LIMIT)]}}).verified()
    assert ("proof" in run.seen, run.last["status"]) == (False, "complete")
