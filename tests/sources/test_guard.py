import errno
import socket
import threading

import pytest

from surefoot.sources import connection
from surefoot.sources.deadline import Deadline
from surefoot.sources.guard import CONTROL_NAME, checked_addresses
from surefoot.sources.liveness import check_links
from surefoot.sources.network import Network
from surefoot.sources.target import parse_target
from tests.sources.wire import LOOPBACK, failure, json_reply, redirect, reply

PUBLIC = "93.184.215.14"


def check(url, *allowed, proxied=False):
    """Decides on a URL and connects to nothing."""
    return checked_addresses(parse_target(url), allowed, Deadline(5), proxied=proxied)


@pytest.mark.parametrize("proxied", [False, True])
@pytest.mark.parametrize(
    "host",
    [
        *(
            "127.0.0.1",
            "127.1",
            "2130706433",
            "0x7f.1",
            "0177.0.0.1",
            "0",
            "127.0.0.1.",
            "１２７。0.0.1",
            "%31%30.0.0.1",
        ),
        *("10.0.0.1", "172.16.0.1", "192.168.0.1", "169.254.1.1", "100.64.0.1", "224.0.0.1", "192.0.0.100"),
        *("[::1]", "[::]", "[fe80::1]", "[fd00::1]", "[fec0::1]", "[ff02::1]", "[::ffff:10.0.0.1]", "[::10.0.0.1]"),
        *("[64:ff9b::a00:1]", "[64:ff9b:1::1]", "[2002:a00:1::]", "[2001:0:a00:1::1]", "[fe80::1%25eth0]"),
        *("localhost", "a.localhost", "wiki", "db.internal", "private.example", "mixed.example"),
    ],
)
def test_private_addresses_are_refused_however_they_are_spelt(names, host, proxied):
    names |= {"private.example": ["10.0.0.1"], "mixed.example": [PUBLIC, "::1"]}
    assert failure(check, f"http://{host}/", proxied=proxied).kind == "guarded"


@pytest.mark.parametrize(
    "url",
    [
        "file:///a",
        "ftp://a.example/",
        "http://me:pw@a.example/",
        "http://",
        "http://a b/",
        "http://[",
        "http://a:99999",
    ],
)
def test_other_schemes_credentials_and_malformed_urls_are_refused(url):
    assert failure(parse_target, url).kind == "guarded"


@pytest.mark.parametrize("host", [PUBLIC, "[2606:2800::1]", f"[::ffff:{PUBLIC}]", f"[64:ff9b::{PUBLIC}]"])
def test_public_addresses_pass(host):
    assert len(check(f"http://{host}/")) == 1


@pytest.mark.parametrize("entry", ["wiki.corp", "WIKI.corp:80", "*.corp", ".corp", "10.0.0.0/8", "10.1.2.3"])
def test_the_user_can_allow_a_host_or_range(names, entry):
    names |= {"wiki.corp": ["10.1.2.3"], "wiki.notcorp": ["192.168.0.1"]}
    assert check("http://wiki.corp/", entry) == ["10.1.2.3"]
    assert failure(check, "http://wiki.notcorp/", entry).kind == "guarded"


def test_urls_go_out_as_ascii():
    target = parse_target("HTTPS://Straße.example:443/東 京%20?q=ü\r\nX: y#part")
    assert target.url == "https://xn--strae-oqa.example/%E6%9D%B1%20%E4%BA%AC%20?q=%C3%BCX:%20y"


def test_every_hop_is_guarded(serve):
    inner = serve(reply())
    outer = serve(redirect(inner.url))
    [link] = check_links([outer.url], Network(allow_hosts=(f"127.0.0.1:{outer.port}",)))
    assert (link.status, len(outer.asked), inner.asked) == ("unknown", 1, [])


def test_the_address_that_was_checked_is_the_one_used(serve, names):
    server, answers = serve(reply()), iter([["127.0.0.1"], ["10.0.0.1"]])
    names["rebind.example"] = lambda: next(answers)
    assert check_links([f"http://rebind.example:{server.port}/"], LOOPBACK)[0].status == "live"
    assert server.asked[0].headers["Host"] == f"rebind.example:{server.port}"


@pytest.mark.parametrize(
    ("code", "resolver_works", "status"),
    [(socket.EAI_NONAME, True, "dead"), (socket.EAI_NONAME, False, "unknown"), (socket.EAI_AGAIN, True, "unknown")],
)
def test_a_missing_name_is_dead_only_if_the_resolver_works(serve, names, code, resolver_works, status):
    archive = serve(json_reply({"archived_snapshots": {}}))
    names["gone.example"] = socket.gaierror(code, "no")
    names |= {CONTROL_NAME: [PUBLIC]} if resolver_works else {}
    assert check_links(["http://gone.example/a"], Network(wayback_url=archive.url))[0].status == status
    assert len(archive.asked) == (status == "dead")


def test_a_resolver_that_hangs_meets_the_deadline(names):
    names["slow.example"] = lambda: threading.Event().wait(5) or []
    assert "within 0.2 s" in check_links(["http://slow.example/"], Network(), timeout=0.2)[0].note


@pytest.mark.parametrize("code", [errno.ENETUNREACH, errno.EPERM])
def test_no_route_or_a_sandbox_is_our_fault(monkeypatch, code):
    def refuse(*args):
        raise OSError(code, "no")

    monkeypatch.setattr(connection, "_dial", refuse)
    [link] = check_links(["http://127.0.0.1/"], LOOPBACK)
    assert link.status == "unknown" and "This machine" in link.note
