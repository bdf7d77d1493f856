"""Pages that scripts fill in, through a real browser on loopback."""

import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from surefoot.sources import fetch as fetching
from surefoot.sources.fetch import fetch
from surefoot.sources.network import Network
from tests.sources.wire import failure

OWN = Network(allow_hosts=("127.0.0.1",))
FACT = "The scheduler keeps at most 48 jobs in flight for each tenant."


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        content = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        self.server.asked.append((self.path, self.headers.get("Cookie"), content))
        body = self.server.pages.get(self.path, "")
        self.send_response(302 if body.startswith("http") else 200)
        self.send_header("Location", body if body.startswith("http") else "/")
        self.send_header("Content-Type", "text/javascript" if self.path.endswith(".js") else "text/html; charset=utf-8")
        self.end_headers()
        self.wfile.write(body.encode())

    def do_POST(self):
        self.do_GET()

    def log_message(self, *args):
        pass


@pytest.fixture
def web(names):
    servers = []

    def start(pages, address="127.0.0.1"):
        server = ThreadingHTTPServer((address, 0), Handler)
        server.pages, server.asked, server.url = pages, [], f"http://{address}:{server.server_port}"
        names[address] = [address]
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        servers.append(server)
        return server

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.fixture
def browser(monkeypatch):
    program = os.environ.get("SUREFOOT_TEST_BROWSER") or pytest.skip("SUREFOOT_TEST_BROWSER names no browser")
    monkeypatch.setenv("SUREFOOT_BROWSER", program)


def shell(script):
    return {"/": "<title>App</title><div id=root></div><script type=module src=/app.js></script>", "/app.js": script}


def test_a_shell_is_read_as_its_scripts_and_styles_leave_it(web, browser):
    script = """
        const fact = await (await fetch("/api", {method: "POST", body: "jobs"})).text();
        root.innerHTML = `<style>div .shut {display: none}</style>`;
        root.innerHTML += `<h1>Limits</h1><p>${fact}<p class=shut>Was 12.<p id=host>`;
        host.attachShadow({mode: "open"}).innerHTML = "In a shadow.";
        history.replaceState(null, "", "/limits");
    """
    server = web({**shell(script), "/api": FACT})
    page = fetch(server.url + "/", OWN, timeout=60)
    assert page.document.text == f"Limits\n{FACT}\n[hidden] Was 12.\nIn a shadow."
    assert page.final_url == server.url + "/limits"
    assert server.asked == [("/", None, ""), ("/app.js", None, ""), ("/api", None, "jobs")]


def test_no_kind_of_request_gets_past_the_guard(web, browser):
    try:
        private = web({}, "127.0.0.2")
    except OSError:
        pytest.skip("this system has one loopback address")
    script = f"""
        const url = "{private.url}/";
        const ended = thing => new Promise(done => {{ thing.onerror = thing.onload = thing.onmessage = done; }});
        const frame = Object.assign(document.createElement("iframe"), {{src: url}});
        const work = `fetch("${{url}}").finally(() => postMessage(1))`;
        navigator.sendBeacon(url);
        window.open(url);
        await Promise.allSettled([
            fetch(url), fetch("/onward"), import(url), ended(new WebSocket(url.replace("http", "ws"))),
            ended(new EventSource(url)), ended(document.body.appendChild(frame)),
            ended(new Worker(URL.createObjectURL(new Blob([work])))),
        ]);
        root.textContent = "{FACT}";
    """
    server = web({**shell(script), "/onward": private.url})
    assert fetch(server.url + "/", OWN, timeout=60).document.text == FACT
    assert private.asked == []


def test_a_script_that_never_ends_is_given_up(web, browser):
    assert failure(fetch, web(shell("for (;;);")).url + "/", OWN, timeout=3).kind == "script-shell"


def test_a_wall_that_a_script_draws_is_still_a_wall(web, browser):
    server = web(shell("root.innerHTML = '<h1>Page not found</h1>'"))
    assert failure(fetch, server.url + "/", OWN, timeout=60).kind == "not-found"


def test_without_the_extra_or_a_browser_the_message_says_what_to_install(web, monkeypatch, tmp_path):
    pytest.importorskip("playwright")
    url = web(shell("")).url + "/"
    monkeypatch.setenv("SUREFOOT_BROWSER", str(tmp_path / "none"))
    assert "Install Chrome" in str(failure(fetch, url, OWN))
    monkeypatch.setattr(fetching, "find_spec", lambda name: None)
    assert "[browser]" in str(failure(fetch, url, OWN))
