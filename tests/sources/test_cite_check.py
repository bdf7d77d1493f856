import json
import subprocess
import sys

import pytest

from surefoot import limits
from surefoot.bundle import bundle
from tests.sources.wire import reply
from tests.support.fixture_web import CASES, FixtureWeb


@pytest.fixture
def web(surefoot):
    with FixtureWeb() as web:
        surefoot.env |= web.env
        yield web


@pytest.mark.parametrize("flags", [[], ["--no-sniff"]])
def test_every_kind_of_link(surefoot, web, flags):
    urls = [web.case_url(name) for name in CASES]
    rows = surefoot.json("cite-check", "--file", "-", "--timeout", 3, *flags, stdin="\n".join(urls), code=1)
    expected = {name: case.verdict for name, case in CASES.items()} | ({"soft-404": "live"} if flags else {})
    assert {name: row["status"] for name, row in zip(CASES, rows, strict=True)} == expected
    assert [row["url"] for row in rows] == urls


def test_what_a_person_reads(surefoot, web):
    live, gone, blocked = map(web.case_url, ("redirect-relative", "404-archived", "paywall-401"))
    assert surefoot("cite-check", live, gone, blocked, code=1).stdout.splitlines() == [
        f"live     {live}",
        f"         Leads to {web.url('/a/01')}",
        f"wayback  {gone}",
        "         The page is gone (HTTP 404 Not Found).",
        f"         Use {web.url('/web/20240301120000/')}{gone}",
        f"unknown  {blocked}",
        "         The site refused the request (HTTP 401 Unauthorized).",
        "",
        "Checked 2 of 3 URLs: 1 live, 1 wayback, 0 dead, 1 unknown.",
    ]


def test_a_repeated_url_is_asked_once(surefoot, web):
    url = web.case_url("pdf")
    surefoot.write("urls.txt", f"{url}\r\n{url}\r\n".encode("utf-16"))
    assert surefoot.json("cite-check", "--file", "urls.txt") == [{"url": url, "status": "live", "http_status": 200}] * 2
    assert web.requests.total() == 1


def test_a_host_gets_eight_requests_at_a_time_and_queueing_costs_a_url_nothing(surefoot, web):
    urls = [web.url(f"/page/{number}?delay=100") for number in range(200)]
    surefoot("cite-check", "-", "--timeout", 2, stdin="\n".join(urls))
    assert 1 < max(web.peak.values()) <= limits.REQUESTS_PER_HOST


def test_a_guarded_url_goes_nowhere_not_even_to_the_archive(surefoot, web):
    [row] = surefoot.json("cite-check", web.case_url("404-archived"), code=1, SUREFOOT_ALLOW_HOSTS="")
    assert row["status"] == "unknown" and "SUREFOOT_ALLOW_HOSTS" in row["note"]
    assert not web.requests


@pytest.mark.parametrize("flags", [[], ["--json"]])
def test_no_password_or_token_is_printed(surefoot, web, flags):
    secret, url = "k3Jd9sLq0PzX7vB2mN5w", web.url("/page/1")
    done = surefoot("cite-check", url.replace("//", f"//ann:{secret}@"), f"{url}?token={secret}", *flags, code=1)
    assert secret not in done.stdout + done.stderr and done.stdout.count("/page/1") == 2


def test_an_archive_outage_is_disclosed(surefoot, web, serve):
    [row] = surefoot.json("cite-check", web.case_url("404"), code=1, SUREFOOT_WAYBACK_URL=serve(reply(status=500)).url)
    assert row["status"] == "dead" and "The archive answered HTTP 500" in row["note"]


@pytest.mark.parametrize(
    ("args", "message"),
    [
        ([], "no URL"),
        (["ftp://a"] * 33, "--file"),
        (["not a url"], "Not a URL"),
        (["empty.txt"], "--file empty.txt"),
        (["--file", "empty.txt"], "holds no URL"),
        (["--file", "missing.txt"], "Cannot read"),
        (["--file", "long.txt"], "10,000"),
        (["ftp://a", "--timeout", "nan"], "--timeout"),
    ],
)
def test_bad_input(surefoot, args, message):
    surefoot.write("empty.txt", "# nothing yet\n")
    surefoot.write("long.txt", "ftp://a\n" * (limits.URLS_IN_FILE + 1))
    assert message in surefoot("cite-check", *args, code=2).stderr


def test_a_command_that_fetches_nothing_does_not_load_httpx():
    code = "import sys, surefoot.engine.actions, surefoot.sources.probes; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"httpx", "httpcore"} & set(loaded)


def test_the_script_prints_json_through_a_symlink(surefoot, web):
    link = surefoot.project / "check.py"
    link.symlink_to(bundle() / "scripts/cite_check.py")
    done = subprocess.run([sys.executable, link, web.case_url("404")], env=surefoot.env, capture_output=True)
    assert (done.returncode, json.loads(done.stdout)[0]["status"]) == (1, "dead")


def test_the_script_says_how_to_get_the_program(tmp_path):
    code = "import runpy, sys; sys.executable = 'nowhere/python'; runpy.run_path(sys.argv[1], run_name='__main__')"
    command = [sys.executable, "-c", code, bundle() / "scripts/cite_check.py"]
    done = subprocess.run(command, env={"PATH": str(tmp_path)}, capture_output=True, text=True)
    assert done.returncode == 2 and "uv tool install" in done.stderr
