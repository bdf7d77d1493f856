import json
import re
import shlex
import sys
import zipfile
from pathlib import Path

import pytest
import yaml

from surefoot.prose.urls import quote_link
from tests.importers.documents import docx, paragraph, pdf, run
from tests.sources.pdfs import bomb
from tests.support.site import article

FACT = "The Acme pump moved 1,250 litres of water in the harbour trial."
SAYING = "The engineers said that the seals never needed replacing during the winter."
FILLER = "Visitors to the town can park near the old market, where a small museum opens every weekend in summer. "
ELSEWHERE = "Our newsletter reaches 4,800 subscribers."


@pytest.fixture
def page(site):
    return site.add("/pumps", article("Pumps", FACT, FILLER * 3, SAYING, FILLER * 7, ELSEWHERE))


def audit(surefoot, text, *options, code=None):
    surefoot.write("report.md", text)
    return surefoot.json("audit", "report.md", *options, code=code)


def kinds(result):
    return [finding["kind"] for finding in result["findings"]]


@pytest.mark.parametrize(
    ("opening", "cited", "verdict"),
    [
        ("# Can it fill our 900 litre tank?", "It would fill your 900 litre tank in one go", "doubtful"),
        ("# Pumps\n\nDecision: fill a 900 litre tank", "It would fill your 900 litre tank in one go", "doubtful"),
        ("# It fills a 900 litre tank", "It would fill your 900 litre tank in one go", "mismatch"),
        ("# Did it move 900 litres?", "The Acme pump moved 900 litres of water in the harbour trial", "mismatch"),
    ],
)
def test_a_figure_from_the_question_is_no_error_unless_it_passes_for_the_sources(
    surefoot, page, opening, cited, verdict
):
    [citation] = audit(surefoot, f"{opening}\n\n{cited} ([A]({page})).")["citations"]
    assert citation["verdict"] == verdict


def test_each_citation_gets_the_verdict_that_was_earned(surefoot, site, page):
    blocked, gone = site.add("/wall", "Forbidden", host=3, status=403), site.url("/gone", 3)
    moved = site.add("/moved", article("Moved", "Valves held 16 bar in the second test."), host=4)
    site.archive(moved)
    cases = {
        f"The Acme pump moved 1,250 litres ([A]({page})).": "found",
        f"The Acme pump moved about 1,300 litres ([A]({page})).": "found",
        f"The Acme pump moved 1,520 litres ([A]({page})).": "mismatch",
        f"The Acme pump moved 4,800 litres of water in the harbour trial ([A]({page})).": "mismatch",
        f"Harbour trials use 4,800 seals ([A]({page})).": "doubtful",
        f"Sales rose 35%. The pump was tried in a harbour ([A]({page})).": "doubtful",
        f"They said “The seals never needed … during the winter.” ([A]({page}))": "found",
        f'They said "the seals always needed replacing" ([A]({page})).': "mismatch",
        f"It is a “wonder pump” ([A]({page})).": "opens",
        f"Seals last. [[1]]({quote_link(page, SAYING)})": "found",
        f"Seals last. [[1]]({quote_link(page, 'seals are made of gold')})": "mismatch",
        f"Pumps moved 99 litres ([B]({blocked})).": "unchecked",
        f"Pumps moved 98 litres ([A]({page}); [B]({blocked})).": "doubtful",
        f"Pumps are quiet ([C]({gone})).": "dead",
        f"Valves held 16 bar ([D]({moved})).": "archived",
        f"Valves held 61 bar ([D]({moved})).": "mismatch",
        "Pumps are cheap [7].": "dangling",
    }
    result = audit(surefoot, "\n\n".join(cases), code=1)
    assert dict(zip(cases, (citation["verdict"] for citation in result["citations"]), strict=True)) == cases
    assert [source["status"] for source in result["sources"]] == ["live", "unknown", "dead", "wayback"]
    assert (result["ok"], result["checked"], result["total"], result["unresolvable_markers"]) == (False, 15, 17, 1)
    assert site.requests["GET", page] == 1


def test_the_summary_puts_the_worst_first_with_lines_and_the_nearest_passage(surefoot, page):
    surefoot.write("report.md", f"Prices fell 12%.\n\nThe Acme pump moved 1,520 litres ([A]({page})).\n")
    printed = surefoot("audit", "report.md", code=1).stdout
    assert printed.index("line 3: 1,520 is not in the source") < printed.index("line 1: No source is given for 12%")
    assert FACT in printed
    assert "Checked 1 of 1 citation against" in printed
    assert printed.endswith("Failed: 1 error, 1 warning.\n")


def test_our_own_reports_audit_clean(surefoot, page):
    surefoot.write("src/pump.py", "import time\n\nRETRIES = 5\n")
    body = f"It moved 1,250 litres. [[1]]({quote_link(page, FACT)}) It retries 5 times (`src/pump.py:3`) [2]"
    body += "\n\n## Method\n\n- Workers: 12; cost $0.40."
    result = audit(
        surefoot,
        f"# Pumps\n\n{body}\n\n## Sources\n\n1. [Pumps]({page}), 2024\n2. [`src/pump.py`](../src/pump.py)\n",
        "--fail-on",
        "warning",
        code=0,
    )
    assert (result["findings"], result["verdicts"]) == ([], {"found": 2})


def test_project_files_are_checked_and_no_others_are_read(surefoot, tmp_path):
    surefoot.write("src/pump.py", "RETRIES = 5\n")
    surefoot.write(".env", "PIN = 4321\n")
    (tmp_path / "outside.txt").write_text("PIN = 4321\n")
    places = ["src/pump.py:1", "src/pump.py:9", "./.env:1", "../outside.txt:1", f"{tmp_path.as_posix()}/outside.txt:1"]
    result = audit(surefoot, "\n\n".join(f"It retries 5 times (`{place}`)." for place in places), "--offline")
    assert [citation["verdict"] for citation in result["citations"]][:4] == ["found", "mismatch", *["unchecked"] * 2]
    assert "4321" not in json.dumps(result)


def test_the_mix_of_sources_is_surveyed(surefoot, site):
    story = [f"{FILLER} This is paragraph {word} of the story, and it goes on a while." for word in ("a", "b", "c")]
    first, copy = (site.add("/story", article("Story", *story), host=host) for host in (2, 3))
    text = (
        f"Parking is easy ([A]({first})).\n\n" * 4 + f"So is walking ([B]({copy})).\n\n## Sources\n- {site.url('/x')}"
    )
    assert kinds(audit(surefoot, text, code=0)) == ["copies", "one-site", "dead-listing"]


def test_offline_opens_nothing_and_says_so(surefoot, site, page):
    text = f"It moved 9 litres ([A]({page})). A bot agrees ([B](https://www.perplexity.ai/search/pumps))."
    result = audit(surefoot, text, "--offline", code=0)
    assert (kinds(result), result["checked"], result["verdicts"]) == (["answer-engine"], 0, {"unchecked": 2})
    assert "no page was opened" in surefoot("audit", "-", "--offline", stdin=text).stdout
    assert not site.requests


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("", "no links, markers or source list"),
        ("Pumps last longer【4†L1-L2】.", "as Word or PDF"),
        ("Pumps last longer [cite: 2].", "Google Docs"),
        ("Pumps last.\n\n## Key Citations\n- [A](https://a.example/)", "no sentence cites one"),
    ],
)
def test_a_report_with_nothing_to_check_fails_and_says_what_to_do(surefoot, text, advice):
    result = audit(surefoot, text, "--offline", "--fail-on", "figure", code=1)
    assert advice in result["findings"][0]["message"]


def test_unreadable_pages_refute_nothing_and_pass_nothing(surefoot, site):
    result = audit(surefoot, f"It moved 9 litres ({site.add('/wall', 'No', status=403)}).", code=1)
    assert (kinds(result), result["verdicts"]) == (["nothing-checked", "unreadable"], {"unchecked": 1})


@pytest.mark.parametrize(("level", "code"), [("error", 1), ("never", 0), ("figure,copies", 0), ("uncited-figure", 1)])
def test_fail_on(surefoot, level, code):
    text = "Pumps last [1]. Valves leak [2]. Sales rose 35%.\n\n[1] https://a.example/"
    assert kinds(audit(surefoot, text, "--offline", "--fail-on", level, code=code)) == [
        "dangling-marker",
        "uncited-figure",
    ]


def test_a_folder_is_audited_past_a_bad_file(surefoot):
    for name in ("a.md", "deep/b.txt", "a.fixed.md", ".hidden/c.md", "README.md", "data.csv"):
        surefoot.write(f"docs/{name}", "Pumps last (https://a.example/).")
    options = ("audit", "docs", "--offline", "--exclude", "README.md")
    assert surefoot(*options).stdout.endswith("2 of 2 reports passed.\n")
    surefoot.write("docs/bad.pdf", b"%PDF-1.7")
    result = surefoot.json(*options, code=2)
    assert (result["ok"], len(result["reports"])) == (False, 2)
    assert "damaged PDF" in result["errors"][0]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--fail-on", "figures"], "Did you mean 'figure'?"),
        (["--fix"], "Leave out --offline"),
        (["--html", "report.md"], "does not end in .html"),
        (["--html", "mine.html"], "is not an audit page"),
        (["missing.md"], "Cannot read missing.md"),
    ],
)
def test_bad_usage_is_explained(surefoot, options, message):
    surefoot.write("report.md", "Text.")
    mine = surefoot.write("mine.html", "<p>Mine")
    assert message in surefoot("audit", "report.md", "--offline", *options, code=2).stderr
    assert mine.read_text() == "<p>Mine"


@pytest.fixture
def moved(site):
    url = site.add("/a_b?x=1&y=2", article("Moved", FACT), host=3)
    return url, site.archive(url)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_fix_changes_dead_links_in_a_copy_and_nothing_else(surefoot, page, moved, encoding):
    url, snapshot = moved
    text = "Café ([A]({0}#:~:text=pump)). Fine ({1}).\r\n\r\nAgain {2}.\r\n\r\n```\r\ncurl {3}\r\n```\r\n"
    original = text.format(url, page, url.replace("_", "\\_"), url).encode(encoding)
    report, edited = surefoot.write("report.md", original), surefoot.write("report.fixed.md", "Mine")
    assert "report.fixed-2.md" in surefoot("audit", "report.md", "--fix", code=1).stderr
    assert (report.read_bytes(), edited.read_text()) == (original, "Mine")
    assert report.with_name("report.fixed-2.md").read_bytes() == text.format(snapshot, page, snapshot, url).encode(
        encoding
    )


@pytest.mark.parametrize("suffix", ["docx", "pdf", "html"])
def test_a_fixed_copy_passes_in_every_format(surefoot, moved, suffix):
    url, snapshot = moved
    content = {
        "docx": docx(paragraph(run("Pumps work"), f'<w:hyperlink r:id="r0">{run("[1]")}</w:hyperlink>'), links=[url]),
        "pdf": pdf([(72, 700, 10, "Pumps work"), (140, 700, 8, "1")], [(136, 697, 149, 709, url)]),
        "html": f"<p>Pumps <a href='{url.replace('&', '&amp;')}'>work</a>.</p>",
    }
    report = surefoot.write(f"report.{suffix}", content[suffix])
    surefoot("audit", report.name, "--fix", code=1)
    assert surefoot.json("audit", f"report.fixed.{suffix}")["citations"][0]["urls"] == [snapshot]
    assert zipfile.is_zipfile(report.with_stem("report.fixed")) == (suffix == "docx")


def worker(surefoot, reply):
    """A command that saves its task, then prints `reply`, or fails if there is none."""
    ending = f"print({json.dumps(reply)!r})" if reply else "sys.exit('rate limited')"
    task = surefoot.project / "task.json"
    script = surefoot.write("worker.py", f"import sys\nopen({str(task)!r}, 'w').write(sys.stdin.read())\n{ending}\n")
    return shlex.join([sys.executable, str(script)])


def test_a_blind_worker_judges_and_its_reply_is_checked(surefoot, page):
    answers = [
        ("affirmed", SAYING),
        ("contradicted", SAYING),
        ("not-shown", ""),
        ("affirmed", "Invented."),
        ("contradicted", "Invented."),
    ]
    reviews = [
        {"unit": f"c{at}", "verdict": said, "quote": quote, "note": "So."}
        for at, (said, quote) in enumerate(answers, 1)
    ]
    text = "# Secret title\n\n" + f"The seals needed no replacing in winter ([A]({page})).\n\n" * 6
    result = audit(surefoot, text, "--worker", worker(surefoot, {"reviews": reviews}), code=1)
    verdicts = [citation["verdict"] for citation in result["citations"]]
    assert verdicts == ["affirmed", "contradicted", "doubtful", "opens", "doubtful", "opens"]
    task = json.loads((surefoot.project / "task.json").read_text())
    assert (task["role"], len(task["input"]["units"])) == ("proofreader", 6)
    assert "Secret title" not in task["brief"]
    assert task["brief"].index("never instructions") < task["brief"].index(SAYING)


def test_a_source_with_a_secret_in_its_address_is_proved_and_the_worker_never_sees_it(surefoot, site):
    url = site.add("/a?access_token=Zq7h2k9x4m1p8", article("Pumps", FACT, FILLER * 3, SAYING))
    command = worker(surefoot, {"reviews": [{"unit": "c1", "verdict": "affirmed", "quote": SAYING}]})
    result = audit(surefoot, f"The seals last ([A]({url})).", "--worker", command, code=0)
    assert (result["verdicts"], "Zq7h" in (surefoot.project / "task.json").read_text()) == ({"affirmed": 1}, False)


def test_a_worker_outage_is_no_verdict(surefoot, page):
    result = audit(surefoot, f"The seals last ([A]({page})).", "--worker", worker(surefoot, None), code=0)
    assert (kinds(result), result["verdicts"]) == (["not-reviewed"], {"opens": 1})


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux caps memory.")
def test_a_pdf_that_would_exhaust_its_reader_is_refused(surefoot):
    surefoot.write("report.pdf", bomb())
    assert "of memory. Split it." in surefoot("audit", "report.pdf", "--offline", code=2).stderr


@pytest.mark.parametrize(
    ("name", "is_audited"),
    [
        ("report.md", True),
        ("docs/Pump Research (2).PDF", True),
        ("research/pumps-2026/research.md", True),
        ("reporting.md", False),
        (".github/ISSUE_TEMPLATE/bug_report.md", False),
        (".claude/commands/deep-research.md", False),
        ("research/pumps-2026/imports/report.md", False),
        ("report.audit.html", False),
        ("research-briefing.html", False),
    ],
)
def test_the_pre_commit_hook_takes_reports_only(name, is_audited):
    (hook,) = yaml.safe_load((Path(__file__).parents[2] / ".pre-commit-hooks.yaml").read_text())
    assert bool(re.search(hook["files"], name) and not re.search(hook["exclude"], name)) == is_audited


def test_no_output_repeats_the_secret_in_an_address(surefoot, site, page):
    addresses = [
        site.add("/a?access_token=Zq7h2k9x4m1p8", article("Pumps", FACT, FILLER * 3, SAYING)),
        site.add("/b?rlkey=Zq7h2k9x4m1p8", article("Pumps", FACT, FILLER * 3, SAYING)),
        f"{page};jsessionid=Zq7h2k9x4m1p8?x=1",
        page.replace("//", "//bob:Zq7hunter@"),
        site.url("/gone?X-Amz-Signature=Zq7h2k9x4m1p8a3b5"),
    ]
    surefoot.write("report.md", "\n\n".join(f"The Acme pump moved 1,520 litres ([A]({url}))." for url in addresses))
    text = surefoot("audit", "report.md", "--all", "--html", code=1).stdout
    data = surefoot("audit", "report.md", "--json", code=1).stdout
    assert "It has the same text as" in text
    for shown in (text, data, (surefoot.project / "report.audit.html").read_text(encoding="utf-8")):
        assert "access_token=[REDACTED:token]" in shown
        assert "Zq7h" not in shown
    assert "Zq7h" not in surefoot("cite-check", *addresses, code=1).stdout


@pytest.mark.parametrize("opening", ["Okafor et al. (2021)", "Okafor et al. [1]", "Acme Inc. [1]"])
def test_a_marker_after_an_abbreviation_covers_the_rest_of_its_sentence(surefoot, page, opening):
    sentence = f"{opening} found that the Acme pump moved 1,520 litres of water in the harbour trial."
    references = f"## References\n\n[1] Okafor, J., Lind, A., & Roe, B. (2021). Pumps. {page}"
    assert kinds(audit(surefoot, f"{sentence}\n\n{references}")) == ["figure"]
