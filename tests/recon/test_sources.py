"""The five kinds of source, their locators, and `capture`."""

import json
import shutil
import sys

import pytest

from surefoot import limits
from surefoot.files import digest
from tests.recon.subject import (
    CHALLENGE,
    CLAIMS,
    GOOD,
    LIMIT,
    NET,
    OVERRIDE,
    codes,
    commit,
    forge,
    verdicts,
    without_journal,
)
from tests.support.lead import Lead, call, claim
from tests.support.site import article

SECRET = "ghp_" + "a1B2" * 9
FACT = "The service retries a request 5 times."


def only(run):
    [source], [evidence] = run.manifest["sources"], run.file("claims.json")["evidence"]
    return source, evidence


def gathering(*claims):
    return {"gather": {"claims": list(claims)}}


def test_a_repository_is_pinned_by_its_revision_and_the_cited_files_alone(recon, surefoot):
    commit(surefoot.project)
    source, evidence = only(recon().play(gathering(CLAIMS[1])).verified())
    assert (source["kind"], source["dirty"], source["contentHashes"]) == (
        "repository",
        False,
        {"src/net.py": digest(NET)},
    )
    lines = {"lineStart": 5, "lineEnd": 5}
    assert evidence["locator"] == {"kind": "repository", "revision": source["revision"], "path": "src/net.py"} | lines


def test_a_file_outside_the_project_as_windows_saves_it(recon, surefoot):
    path = surefoot.write("../docs/a b.txt", "Café\r\nis open\r\nlate\r\n".encode("utf-8-sig")).resolve()
    source, evidence = only(
        recon("--scope", path).play(gathering(claim("It is open.", str(path), "Café\nis open"))).verified()
    )
    assert (source["kind"], source["path"], evidence["locator"]["lineEnd"]) == ("file", path.as_posix(), 2)


NOTEBOOK = {"nbformat": 4, "cells": [{"cell_type": "markdown", "source": ["NOT-CITED\n", "Café is open"]}]}
NOT_AS_READ = {
    "utf-16.txt": "NOT-CITED\r\nCafé is open\r\n".encode("utf-16"),
    "cp1252.txt": "NOT-CITED\r\nCafé is open\r\n".encode("cp1252"),
    "mac.txt": "NOT-CITED\rCafé is open\r".encode(),
    "colours.log": "NOT-CITED\nCafé is \x1b[32mopen\x1b[0m\n".encode(),
    "notes.ipynb": json.dumps(NOTEBOOK).encode(),
}


@pytest.mark.parametrize("name", NOT_AS_READ)
def test_of_a_file_whose_bytes_are_not_its_text_the_excerpts_are_copied_and_a_change_still_shows(recon, surefoot, name):
    path = surefoot.write(f"src/{name}", NOT_AS_READ[name])
    run = recon().play(gathering(claim("It is open.", f"src/{name}", "Café is open"))).verified()
    [capture] = run.folder.glob("raw/captures/*")
    assert (run.states[LIMIT], "NOT-CITED" in capture.read_text(encoding="utf-8")) == ("verified", False)
    assert f"`src/{name}, lines " in run.section("Key Claims")
    path.write_bytes(NOT_AS_READ[name] + b"  ")
    assert codes(surefoot, run.folder) == {"SOURCE_DRIFT"}


def test_such_a_file_that_was_read_before_and_after_a_change_is_stale(recon, surefoot):
    surefoot.write("src/mac.txt", NOT_AS_READ["mac.txt"])
    run = recon().play(gathering(claim("It is open.", "src/mac.txt", "Café is open")), until="adversarial")
    surefoot.write("src/mac.txt", NOT_AS_READ["mac.txt"] + b"It is shut\r")
    shut = CHALLENGE | {"evidence": [{"source": "src/mac.txt", "quote": "It is shut"}]}
    run.play({"adversarial": verdicts("affirmed", {LIMIT: shut})}).verified()
    assert (run.last["status"], "SOURCE_STALE" in run.gaps) == ("partial", True)


@pytest.mark.parametrize("change", [lambda path: path.write_text(NET + "\n"), lambda path: path.unlink()])
def test_a_source_that_changes_after_publication_has_drifted(recon, surefoot, change):
    run = recon().play()
    surefoot.write("src/upload.py", "Not cited.")
    assert codes(surefoot, run.folder) == set()
    change(surefoot.project / "src/net.py")
    assert codes(surefoot, run.folder) == {"SOURCE_DRIFT"}


@pytest.mark.parametrize("profile", ["quick", "standard"])
def test_a_source_that_changes_during_the_run_supports_nothing(recon, surefoot, profile):
    run = recon("--profile", profile).play(until="compile")
    surefoot.write("src/net.py", "\n" + NET)
    run.play().verified()
    assert (run.last["status"], set(run.states.values())) == ("partial", {"unsupported"})
    assert "SOURCE_STALE" in run.section("Coverage Gaps")


def test_a_capture_that_is_lost_during_the_run_supports_nothing(recon):
    run = recon("--profile", "quick")
    run("capture", run.folder, *python(f"print('{FACT}')"))
    run.play(gathering(claim(FACT, "command:1")), until="compile")
    shutil.rmtree(run.folder / "cache")
    assert (run.play().verified().states, run.last["status"]) == ({LIMIT: "unsupported"}, "partial")


def test_a_secret_is_redacted_and_that_is_recorded(recon, surefoot, tmp_path):
    line = f'client = Client("{SECRET}", verify=True)'
    surefoot.write("src/auth.py", f"{line}\n")
    run = recon().play(gathering(claim("The client verifies.", "src/auth.py", line))).verified()
    _, evidence = only(run)
    assert evidence["locatorValidation"]["status"] == "redacted-exact"
    assert (evidence["redaction"]["applied"], evidence["redaction"]["originalPersisted"]) == (True, False)
    assert not any(SECRET.encode() in path.read_bytes() for path in run.folder.rglob("*") if path.is_file())

    packet = without_journal(run.folder, tmp_path / "packet")
    forge(packet, "claims.json", lambda ledger: ledger["evidence"][0].update(displayExcerpt=line))
    assert "UNREDACTED_SECRET" in codes(surefoot, packet)
    assert SECRET not in call(surefoot, "verify", packet, code=1).stdout


@pytest.mark.parametrize(
    ("line", "quote", "excerpt"),
    [
        ("def send(url, token=None, tries=2):", "def send(url,", "def send(url, token=[REDACTED], tries=2):"),
        ("    API_KEY = os.environ['K']", "API_KEY = os.environ['K']", "API_KEY=[REDACTED]"),
        (f"login('AKIA{'Q7' * 8}', verify_the_host=True)", None, "', verify_the_host=True)"),
    ],
)
def test_what_the_format_takes_for_a_secret_is_written_its_way_and_the_statement_loses_nothing(
    recon, surefoot, line, quote, excerpt
):
    surefoot.write("src/auth.py", f"# NOT-CITED\n{line}\n# NOT-CITED\n")
    run = (
        recon()
        .play(gathering(claim("It has token=None for sk_learn_models.", "src/auth.py", quote or line)))
        .verified()
    )
    assert (only(run)[1]["displayExcerpt"], run.states[LIMIT]) == (excerpt, "verified")
    assert run.claims[LIMIT]["statement"] == 'It has "token"=None for "sk"_learn_models.'
    assert not any("NOT-CITED" in path.read_text() for path in run.folder.rglob("*.json") if "cache" not in path.parts)


def test_the_formats_mask_is_not_used_where_it_would_show_part_of_a_secret(recon, surefoot):
    surefoot.write("src/auth.py", line := f'connect(token=None, key="AKIA{"Q7" * 8}")')
    run = recon("--profile", "quick").play(gathering(claim("It connects.", "src/auth.py", line)))
    assert run.verified().states == {LIMIT: "supported"}
    assert not any(b"Q7Q7" in path.read_bytes() for path in run.folder.rglob("*") if path.is_file())


def test_a_capture_is_masked_and_its_excerpts_are_still_found(recon):
    run = recon("--profile", "quick")
    run("capture", run.folder, *python(f"print('Each token:\\nis checked.\\n{FACT}\\nSend token=None always')"))
    run.play(gathering(claim(FACT, "command:1"), claim("It is sent.", "command:1", "Send token", "c2"))).verified()
    found = [(item["displayExcerpt"], item["locator"]["lineStart"]) for item in run.file("claims.json")["evidence"]]
    assert found == [(FACT, 2), ("Send token=[REDACTED]", 3)]


def test_of_a_file_in_gits_history_the_packet_keeps_only_the_cited_lines(recon, surefoot):
    commit(surefoot.project)
    run = recon().play(gathering(claim("It is 3.", "git:HEAD:src/net.py", "MAX_RETRIES = 3"))).verified()
    assert (only(run)[0]["system"], run.states[LIMIT]) == ("git", "verified")
    [capture] = run.folder.glob("raw/captures/*")
    assert "MAX_RETRIES = 3" in capture.read_text()
    assert "def get" not in capture.read_text()


def test_a_claim_that_loses_one_of_its_sources_is_unresolved(recon, surefoot):
    both = CLAIMS[0] | {"evidence": [*CLAIMS[0]["evidence"], *OVERRIDE]}
    run = recon().play(gathering(both), until="semantic")
    surefoot.write("src/upload.py", "")
    assert (run.play().verified().states, run.gaps) == ({LIMIT: "unresolved"}, ["SOURCE_STALE"])


def test_a_page_is_captured_in_the_packet_and_no_lane_has_both_it_and_files(recon, surefoot, site, tmp_path):
    url = site.add("/docs/retry", article("Retries", FACT))
    outside = site.add("/blog", article("Blog", FACT))
    run = recon("--scope", "src", "--scope", site.url("/docs/retry", 2))
    run.approve()
    run.work("map", "read", "src/net.py", code=1)
    run.play(until="gather-web")
    run.work("gather-web", "read", "src/net.py", code=1)
    run.work("gather-web", "search", "retries", code=1)
    run.work("gather-1", "read", url, code=1)
    assert "outside the approved scope" in run.work("gather-web", "read", outside, code=1).stderr
    assert "src" not in json.dumps(run.given("gather-web"))
    run.play({"gather-web": {"claims": [claim(FACT, url)]}})
    assert run.states["gather-web.1"] == "verified"
    assert ("GET", outside) not in site.requests

    packet = without_journal(run.folder, tmp_path / "packet")
    assert codes(surefoot, packet) == set()
    [capture] = packet.glob("raw/captures/*")
    capture.write_bytes(capture.read_bytes() + b" ")
    assert codes(surefoot, packet) == {"ARTIFACT_DIGEST_MISMATCH"}


def test_a_page_that_cannot_be_read_is_a_gap_and_verifies_nothing(recon, site):
    url = site.add("/paid", "No.", status=403)
    run = recon("--scope", url).play(gathering(claim(FACT, url))).verified()
    assert (run.states, run.last["status"]) == ({"gather-web.1": "unresolved"}, "partial")
    assert only(run)[0]["validationState"] == "unavailable"
    assert "SOURCE_UNAVAILABLE" in run.gaps


def test_what_only_a_connector_saw_is_provisional(recon):
    script = gathering(claim(FACT, "resource:jira/OPS-1"), CLAIMS[0] | {"id": "c2"})
    run = recon("--scope", "src", "--scope", "resource:jira/OPS-1", "--profile", "quick").play(script).verified()
    source = next(source for source in run.manifest["sources"] if source["kind"] == "connected-resource")
    assert (source["system"], source["validationState"], source["authority"]) == ("jira", "unpinned", "unavailable")
    assert (run.states[LIMIT], run.gaps) == ("provisional", ["SOURCE_UNAVAILABLE"])


def python(code):
    return "--", sys.executable, "-c", code


@pytest.mark.parametrize(
    ("flags", "kind"), [((), "command-output"), (("--resource", "jira/OPS-1"), "connected-resource")]
)
def test_a_captured_command_is_a_source(recon, surefoot, tmp_path, flags, kind):
    run = recon()
    surefoot.env["DEPLOY_KEY"] = "VALUE-OF-A-VARIABLE"
    code = f"import sys; print('Start', flush=True); sys.exit('{FACT}')"
    captured = json.loads(run("capture", run.folder, *flags, "--json", *python(code), "--token", "hunter2").stdout)
    assert (captured["source"], captured["exit_status"]) == ("command:1", 1)
    run.play(gathering(claim(FACT, "command:1"))).verified()
    source, evidence = only(run)
    assert (source["kind"], evidence["locator"]["kind"], run.states[LIMIT]) == (kind, kind, "verified")
    assert "command:1" in run.given("gather-1")["command_outputs"]
    assert codes(surefoot, without_journal(run.folder, tmp_path / "packet")) == set()
    journal = (run.folder / "journal.jsonl").read_text()
    assert "DEPLOY_KEY" in journal
    assert "VALUE-OF-A-VARIABLE" not in journal
    assert "hunter2" not in journal
    assert "finished" in run("capture", run.folder, *python("pass"), code=1).stderr


def test_the_map_may_propose_an_experiment_whose_output_is_then_cited(recon):
    mapped = GOOD["map"] | {"experiments": [{"command": "python retry.py", "why": "It counts the tries."}]}
    run = recon().play({"map": mapped}, until="experiment")
    assert ("experiment" in run.plan, run.seen["experiment"]["agent"]) == (True, "lead")
    run("capture", run.folder, *python(f"print('{FACT}')"))
    run.play(gathering(claim(FACT, "command:1"))).verified()
    assert (run.last["status"], run.states) == ("complete", {LIMIT: "verified"})


def test_any_workflow_can_capture_and_the_output_is_cleaned(surefoot):
    run = Lead(surefoot, "research", "What happens?")
    run("capture", run.folder, *python("pass"))
    printed = run("capture", run.folder, *python("print('\\x1b[31mghp_' + 'a1B2' * 9)")).stdout
    assert "command:2" in printed
    assert "REDACTED" in printed
    assert "\x1b" not in printed


@pytest.mark.parametrize(
    ("args", "code", "named"),
    [
        (("--", "no-such-program"), 2, "No shell"),
        (("--timeout", "0.2", *python("import time; time.sleep(60)")), 1, "--timeout"),
        (python("while True: print('x' * 999)"), 1, "over the limit"),
        (("--timeout", "nan", *python("pass")), 2, "--timeout"),
        (("--resource", "jira", *python("pass")), 2, "SYSTEM/ID"),
    ],
)
def test_a_command_that_cannot_be_captured_records_nothing(recon, monkeypatch, args, code, named):
    monkeypatch.setattr(limits, "COMMAND_OUTPUT_BYTES", limits.MB)
    run = recon()
    assert named in run("capture", run.folder, *args, code=code).stderr
    assert "captured" not in (run.folder / "journal.jsonl").read_text()
