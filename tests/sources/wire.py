"""A loopback server that sends exactly the bytes that a test gives it."""

import json
import socketserver
import threading
import time
from contextlib import suppress
from email import message_from_bytes
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit

import pytest

from surefoot.documents.document import UnreadableError
from surefoot.sources.network import Network

LOOPBACK = Network(allow_hosts=("127.0.0.0/8",))


def reply(body=b"Tides turn twice a day.", status=200, **headers):
    body = body.encode() if isinstance(body, str) else body
    fields = {"Content_Type": "text/plain", "Content_Length": len(body), **headers}
    lines = "".join(f"{name.replace('_', '-')}: {value}\r\n" for name, value in fields.items() if value is not None)
    return f"HTTP/1.1 {status} X\r\n{lines}\r\n".encode() + body


def json_reply(value, status=200, **headers):
    return reply(json.dumps(value), status, Content_Type="application/json", **headers)


def html_reply(markup):
    return reply(markup, Content_Type="text/html")


def redirect(location, **headers):
    return reply(b"", 302, Location=location, **headers)


def drip(start):
    yield start
    for _ in range(400):
        time.sleep(0.05)
        yield b"x"


class Asked(NamedTuple):
    method: str
    target: str
    headers: dict

    @property
    def query(self):
        return dict(parse_qsl(urlsplit(self.target).query))


class Handler(socketserver.StreamRequestHandler):
    def handle(self):
        with suppress(OSError):
            if self.server.tls and not self.server.tunnels:
                self._start_tls()
            if self.server.socks:
                self._greet()
            self._answer()

    def _greet(self):
        """SOCKS5 with no login, asked for a name."""
        self.rfile.read(3)
        self.wfile.write(b"\x05\x00")
        name = self.rfile.read(self.rfile.read(5)[-1] + 2)[:-2]
        self.server.asked.append(Asked("SOCKS", name.decode(), {}))
        self.wfile.write(b"\x05\x00\x00\x01" + bytes(6))

    def _start_tls(self):
        self.request = self.server.tls.wrap_socket(self.request, server_side=True)
        self.setup()

    def _answer(self):
        method, target, _ = self.rfile.readline().decode().split(" ")
        head = b"".join(iter(lambda: self.rfile.readline() or b"\r\n", b"\r\n"))
        self.server.asked.append(Asked(method, target, dict(message_from_bytes(head))))
        answer = self.server.answers.pop(0) if len(self.server.answers) > 1 else self.server.answers[0]
        for chunk in [answer] if isinstance(answer, bytes) else answer:
            self.wfile.write(chunk)
        if method == "CONNECT" and self.server.tunnels:
            self._start_tls()
            self._answer()

    def finish(self):
        super().finish()
        self.request.close()


class Server(socketserver.ThreadingTCPServer):
    """Gives its answers in turn, and the last from then on. With `tunnels` it plays a proxy and the site behind it."""

    daemon_threads = True

    def __init__(self, *answers, tls=None, tunnels=False, socks=False):
        super().__init__(("127.0.0.1", 0), Handler)
        self.answers, self.tls, self.tunnels, self.asked = list(answers), tls, tunnels, []
        self.socks = socks
        self.port = self.server_address[1]
        self.url = f"http://127.0.0.1:{self.port}"
        threading.Thread(target=self.serve_forever, args=(0.005,), daemon=True).start()


def failure(function, *args, **options):
    with pytest.raises(UnreadableError) as caught:
        function(*args, **options)
    return caught.value
