"""A loopback web that misbehaves the way cited URLs do, with the right cite-check status for each case.

    with FixtureWeb() as web:
        assert check(web.case_url("head-405")) == CASES["head-405"].verdict

Other routes: /page/N?delay=MS and /wayback/available?url=URL.
Hosts are 127.0.0.1 upwards, on one port. macOS has only the first, so that is the default.
"""

from __future__ import annotations

import asyncio
import json
import socket
import struct
import threading
import time
from collections import Counter
from contextlib import ExitStack, suppress
from http.client import responses
from typing import Literal, NamedTuple
from urllib.parse import SplitResult, parse_qs, unquote, urlsplit


def html(title: str, text: str = "") -> bytes:
    return f"<!doctype html><title>{title}</title><h1>{title}</h1><p>{text}</p>".encode()


ARTICLE = html("Tidal power in 2024", "Installed capacity rose by nine percent. " * 50)
NOT_FOUND = html("Page not found", "Sorry, the page you are looking for does not exist.")
SNAPSHOT_TIME = "20240301120000"


class Reply(NamedTuple):
    status: int = 200
    body: bytes = ARTICLE
    headers: tuple[tuple[str, str], ...] = ()
    fault: Literal["hang", "reset", "drip", "endless"] | None = None


class Case(NamedTuple):
    verdict: Literal["live", "wayback", "dead", "unknown"]
    path: str
    get: Reply = Reply()
    head: Reply | None = None  # set when HEAD is answered differently from GET
    archived: int | None = None  # the status recorded in the archive's snapshot


def error(status: int, *headers: tuple[str, str]) -> Reply:
    return Reply(status, html(responses.get(status, "Request denied")), headers)


def redirect(status: int, location: str, *headers: tuple[str, str]) -> Reply:
    return Reply(status, b"", (("Location", location), *headers))


CHALLENGE = Reply(403, html("Just a moment..."), (("cf-mitigated", "challenge"),))
PDF = Reply(200, b"%PDF-1.4\n" + b"%\n" * 2**20 + b"%%EOF", (("Content-Type", "application/pdf"),))

# Paths are opaque, so that a checker cannot read the verdict off the URL.
CASES: dict[str, Case] = {
    "plain-200": Case("live", "/a/01"),
    "head-405": Case("live", "/a/02", head=error(405)),
    "head-403": Case("live", "/a/03", head=error(403)),
    "head-404": Case("live", "/a/04", head=error(404)),
    "head-501": Case("live", "/a/05", head=error(501)),
    "head-hangs": Case("live", "/a/06", head=Reply(fault="hang")),
    "head-resets": Case("live", "/a/07", head=Reply(fault="reset")),
    "redirect-chain": Case("live", "/a/08", redirect(301, "{origin}/hop/3")),
    "redirect-relative": Case("live", "/a/old/09", redirect(302, "../01")),
    "redirect-cookie": Case("live", "/a/10"),  # redirects to itself until its cookie comes back
    "redirect-loop": Case("dead", "/a/11", redirect(302, "/a/11")),
    "redirect-to-home": Case("dead", "/a/2019/reports/12", redirect(301, "/")),
    "soft-404": Case("dead", "/a/13", Reply(200, NOT_FOUND)),
    "404": Case("dead", "/a/14", error(404)),
    "410": Case("dead", "/a/15", error(410)),
    "404-archived": Case("wayback", "/a/16", error(404), archived=200),
    "404-archived-as-404": Case("dead", "/a/17", error(404), archived=404),
    "429-then-200": Case("live", "/a/18"),  # 429 for one second from the first request
    "503-then-200": Case("live", "/a/19"),  # 503 for the first request only
    "500": Case("unknown", "/a/20", error(500)),
    "bot-challenge": Case("unknown", "/a/21", CHALLENGE),
    "paywall-401": Case("unknown", "/a/22", error(401)),
    "status-999": Case("unknown", "/a/23", error(999)),
    "never-answers": Case("unknown", "/a/24", Reply(fault="hang")),
    "drip-body": Case("live", "/a/25", Reply(fault="drip")),
    "endless-body": Case("live", "/a/26", Reply(fault="endless")),
    "parentheses": Case("live", "/wiki/Mercury_(planet)"),
    "non-ascii": Case("live", "/wiki/Zürich_東京"),
    "text-fragment": Case("live", "/a/29#:~:text=rose%20by%20nine"),
    "refused": Case("unknown", "/a/30"),  # case_url() points it at a port that does not listen
    "pdf": Case("live", "/a/31.pdf", PDF),
    "410-archived": Case("wayback", "/a/32", error(410), archived=200),
    # Controls: these fail when soft-404 or home-page detection is too eager.
    "article-about-404": Case("live", "/a/33", Reply(200, ARTICLE + b"A 404 is: page not found.")),
    "index-to-home": Case("live", "/index.html", redirect(301, "/")),
}
NAMES = {urlsplit(case.path).path: name for name, case in CASES.items()}


def as_json(value: object) -> Reply:
    return Reply(200, json.dumps(value).encode(), (("Content-Type", "application/json"),))


class FixtureWeb:
    """Serves CASES from a background thread for the length of a `with` block."""

    def __init__(self, hosts: int = 1) -> None:
        self.hosts = [f"127.0.0.{n}" for n in range(1, hosts + 1)]
        self.port = 0
        self._active: Counter[str] = Counter()
        self.reset()

    def __enter__(self) -> FixtureWeb:
        with ExitStack() as stack:
            listeners = []
            for host in self.hosts:
                listeners.append(stack.enter_context(socket.create_server((host, self.port))))
                self.port = listeners[0].getsockname()[1]
            reserved = stack.enter_context(socket.socket())  # held so nothing else can listen
            reserved.bind((self.hosts[0], 0))
            self._closed_port: int = reserved.getsockname()[1]
            stop = threading.Event()
            thread = threading.Thread(target=lambda: asyncio.run(self._run(listeners, stop)))
            thread.start()
            stack.callback(thread.join)
            stack.callback(stop.set)
            self._cleanup = stack.pop_all()
        return self

    def __exit__(self, *exc_info: object) -> None:
        self._cleanup.close()

    @property
    def env(self) -> dict[str, str]:
        return {"SUREFOOT_ALLOW_HOSTS": "127.0.0.0/8", "SUREFOOT_WAYBACK_URL": self.url("/wayback/available")}

    def url(self, path: str, host: int = 0) -> str:
        return f"http://{self.hosts[host % len(self.hosts)]}:{self.port}{path}"

    def case_url(self, name: str) -> str:
        """The URL of a case; cases are spread over the hosts."""
        if name == "refused":
            return f"http://{self.hosts[0]}:{self._closed_port}{CASES[name].path}"
        return self.url(CASES[name].path, list(CASES).index(name))

    def reset(self) -> None:
        """Zero the counts per host and re-arm the cases that fail only at first."""
        self.requests: Counter[str] = Counter()
        self.body_bytes: Counter[str] = Counter()
        self.peak: Counter[str] = Counter()
        self._first_seen: dict[str, float] = {}

    async def _run(self, listeners: list[socket.socket], stop: threading.Event) -> None:
        servers = [await asyncio.start_server(self._serve, sock=s, backlog=1024) for s in listeners]
        await asyncio.to_thread(stop.wait)
        for server in servers:
            server.close()

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        try:
            with suppress(OSError, EOFError, ValueError, asyncio.LimitOverrunError):
                while await self._exchange(reader, writer):
                    pass
                writer.close()
                await writer.wait_closed()
        except asyncio.CancelledError:
            pass  # the server is shutting down
        finally:
            writer.transport.abort()

    async def _exchange(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> bool:
        """Answer one request; return whether the connection stays open."""
        line, _, headers = (await reader.readuntil(b"\r\n\r\n")).decode().partition("\r\n")
        method, target, _ = line.split(" ")
        host = writer.get_extra_info("sockname")[0]
        url = urlsplit(f"http://{host}:{self.port}{target}")
        self.requests[host] += 1
        self._active[host] += 1
        self.peak[host] = max(self.peak[host], self._active[host])
        try:
            reply = await self._route(method, url, headers)
            if reply.fault == "hang":
                await reader.read()
            elif reply.fault == "reset":
                no_linger = (socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
                writer.get_extra_info("socket").setsockopt(*no_linger)
            else:
                writer.write(self._head(reply, url))
                if method != "HEAD":
                    await self._send_body(reply, writer, host)
            return reply.fault is None and "connection: close" not in headers.lower()
        finally:
            self._active[host] -= 1

    @staticmethod
    def _head(reply: Reply, url: SplitResult) -> bytes:
        fields = {"Content-Type": "text/html; charset=utf-8", **dict(reply.headers)}
        if reply.fault:
            fields["Connection"] = "close"
        else:
            fields["Content-Length"] = str(len(reply.body))
        lines = [f"HTTP/1.1 {reply.status} {responses.get(reply.status, 'Request denied')}"]
        lines += [f"{key}: {value}" for key, value in fields.items()]
        return "\r\n".join([*lines, "", ""]).replace("{origin}", f"http://{url.netloc}").encode()

    async def _send_body(self, reply: Reply, writer: asyncio.StreamWriter, host: str) -> None:
        # The endless body is paced (under 7 MB/s) so a client that buffers it stays small.
        chunk, pause = (b".", 1.0) if reply.fault == "drip" else (ARTICLE * 30, 0.01)
        while reply.fault:
            writer.write(chunk)
            await writer.drain()
            self.body_bytes[host] += len(chunk)
            await asyncio.sleep(pause)
        for start in range(0, len(reply.body), 2**16):
            chunk = reply.body[start : start + 2**16]
            writer.write(chunk)
            await writer.drain()
            self.body_bytes[host] += len(chunk)

    async def _route(self, method: str, url: SplitResult, headers: str) -> Reply:
        path, query = unquote(url.path), parse_qs(url.query)
        if path == "/":
            return Reply(200, html("Welcome", "Products, news and contact details."))
        if path.startswith("/page/"):
            await asyncio.sleep(int(query.get("delay", ["0"])[0]) / 1000)
            return Reply()
        if path.startswith("/hop/"):
            left = int(path.removeprefix("/hop/"))
            return redirect((302, 307, 308)[left % 3], f"/hop/{left - 1}") if left else Reply()
        if path == "/wayback/available":
            return self._availability(query.get("url", [""])[0])
        if path.startswith(prefix := f"/web/{SNAPSHOT_TIME}/"):
            return Reply() if self._archived(path.removeprefix(prefix)) == 200 else error(404)
        if (name := NAMES.get(path)) is None:
            return Reply(404, NOT_FOUND)
        is_first = url.geturl() not in self._first_seen
        age = time.monotonic() - self._first_seen.setdefault(url.geturl(), time.monotonic())
        if name == "redirect-cookie" and "consent=yes" not in headers:
            return redirect(302, path, ("Set-Cookie", "consent=yes; Path=/"))
        if name == "429-then-200" and age < 1:
            return error(429, ("Retry-After", "1"))
        if name == "503-then-200" and is_first:
            return error(503)
        case = CASES[name]
        return case.head if method == "HEAD" and case.head else case.get

    @staticmethod
    def _archived(url: str) -> int | None:
        name = NAMES.get(unquote(urlsplit(url if "//" in url else f"//{url}").path))
        return CASES[name].archived if name else None

    def _availability(self, url: str) -> Reply:
        """Answer in the shape of the Wayback Machine's availability API."""
        snapshots = {}
        if status := self._archived(url):
            snapshots["closest"] = {
                "status": str(status),
                "available": True,
                "url": self.url(f"/web/{SNAPSHOT_TIME}/{url}"),
                "timestamp": SNAPSHOT_TIME,
            }
        return as_json({"url": url, "archived_snapshots": snapshots})
