"""Reading a page that scripts fill in, through a browser that has no network of its own.

Each request that the page makes is answered by our client, so the address guard and the size caps hold. What cannot be
answered that way, such as a WebSocket, goes to a proxy whose name does not resolve.
"""

import asyncio
import os
import shutil
import sys
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

from playwright.async_api import Error, Page, Route, async_playwright

from surefoot import limits
from surefoot.documents.document import ANOTHER_SOURCE, Document, UnreadableError
from surefoot.documents.html.page import read_page
from surefoot.sources.client import Reply, Request, send
from surefoot.sources.deadline import Deadline
from surefoot.sources.network import Network
from surefoot.text import well_formed

POLL_SECONDS = 0.3
PATIENT_POLLS = 10  # with nothing under way, before a page that stays empty is given up
CLOSED_NETWORK = [
    "--proxy-server=http://nowhere.invalid",
    "--proxy-bypass-list=<-loopback>",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
]
PROGRAMS = (
    *("google-chrome", "google-chrome-stable", "chromium", "chromium-browser", "chrome"),
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    *(rf"{root}\Google\Chrome\Application\chrome.exe" for root in ("%ProgramFiles%", "%LocalAppData%")),
)
# Our client sets these itself, and has undone what they describe.
TRANSPORT = {
    "host",
    "connection",
    "user-agent",
    "accept-encoding",
    "content-encoding",
    "content-length",
    "transfer-encoding",
}
# The page as markup, with what its style sheets hide or strike written on each element.
SNAPSHOT = """limit => {
  const roots = [];
  const mark = root => root.querySelectorAll("*").forEach(element => {
    const style = getComputedStyle(element);
    const looks = [style.display == "none" && "hidden", style.textDecorationLine.includes("line-through") && "struck"];
    if (looks.some(Boolean)) element.setAttribute("data-shown", looks.join(" "));
    else element.removeAttribute("data-shown");
    if (element.shadowRoot) { roots.push(element.shadowRoot); mark(element.shadowRoot); }
  });
  document.querySelectorAll("noscript").forEach(element => element.remove());
  mark(document.body);
  const html = document.documentElement;
  return (html.getHTML ? html.getHTML({shadowRoots: roots}) : html.innerHTML).slice(0, limit + 1);
}"""

_browsers = threading.Semaphore(2)


@dataclass
class _Visit:
    reply: Reply  # the last that the main frame was given
    network: Network
    deadline: Deadline
    document: Document | None = None
    address: str = ""
    refusal: UnreadableError | None = None
    asked: int = 0
    loaded: int = 0
    waiting: set[Route] = field(default_factory=set)

    async def run(self) -> None:
        async with async_playwright() as playwright:
            browser = await playwright.chromium.launch(
                executable_path=_program(),
                args=CLOSED_NETWORK,
                chromium_sandbox=sys.platform == "win32" or os.geteuid() != 0,  # it does not start as root
            )
            try:
                with suppress(TimeoutError):
                    async with asyncio.timeout(self.deadline.left()):
                        context = await browser.new_context(service_workers="block", accept_downloads=False)
                        await context.route("**/*", self.answer)
                        await self.watch(await context.new_page())
            finally:
                await browser.close()

    async def watch(self, page: Page) -> None:
        """Until the page has text, waits for nothing, and has stopped changing."""
        await page.goto(self.reply.url, wait_until="commit", timeout=0)
        quiet = 0
        while quiet < (2 if self.document else PATIENT_POLLS):
            await asyncio.sleep(POLL_SECONDS)
            before, asked = self.document, self.asked
            with suppress(Error):  # the page is between two addresses
                self.read(str(await page.evaluate(SNAPSHOT, limits.PAGE_BYTES)), page.url)
            quiet = quiet + 1 if self.document == before and asked == self.asked and not self.waiting else 0

    def read(self, markup: str, url: str) -> None:
        if not url.startswith("http"):  # the browser's own error page
            self.document = None
            return
        self.address = self.reply.url if url in self.reply.trail else url
        try:
            if len(markup) > limits.PAGE_BYTES:
                raise UnreadableError(
                    "too-large", f"The page grew past {limits.size(limits.PAGE_BYTES)}. {ANOTHER_SOURCE}"
                )
            self.document = read_page(well_formed(markup), self.address, is_whole=True)
        except UnreadableError as error:
            self.document, self.refusal = None, error if error.kind != "script-shell" else None

    async def answer(self, route: Route) -> None:
        self.waiting.add(route)
        with suppress(Error):  # the page has gone on without it
            try:
                reply = await self.load(route)
            except UnreadableError:
                await route.abort()
            else:
                # Playwright would let any origin read a reply that does not say who may.
                headers = {"access-control-allow-origin": "http://nowhere.invalid"}
                headers |= {
                    name.lower(): value for name, value in reply.headers.items() if name.lower() not in TRANSPORT
                }
                await route.fulfill(status=reply.status, headers=headers, body=reply.body)
        self.waiting.discard(route)

    async def load(self, route: Route) -> Reply:
        asked = route.request
        is_needed = asked.method in ("GET", "POST") and asked.resource_type not in ("image", "media", "font", "ping")
        if not is_needed or self.asked >= limits.BROWSER_REQUESTS or self.loaded > limits.BROWSER_BYTES:
            raise UnreadableError("unsupported", "The page can do without it.")
        self.asked += 1
        if self.asked == 1:
            return self.reply
        # Leave to read a private host is no leave for another site's page to post to it.
        may_be_private = asked.method == "GET" or urlsplit(asked.url).hostname == urlsplit(self.reply.url).hostname
        request = Request(
            asked.url,
            self.network.allow_hosts if may_be_private else (),
            "POST" if asked.method == "POST" else "GET",
            retries=0,
            headers={name.title(): value for name, value in asked.headers.items() if name not in TRANSPORT},
            content=asked.post_data_buffer or b"",
            shared=self.network.shared,
        )
        reply = await asyncio.to_thread(send, request, self.deadline)
        self.loaded += len(reply.body)
        if asked.is_navigation_request() and asked.frame.parent_frame is None:
            self.reply = reply
        return reply


def render(reply: Reply, network: Network, timeout: float) -> tuple[str, Document]:
    """The final address and text of the page that `reply` starts. Its time runs from when a browser is free."""
    with _browsers:
        visit = _Visit(reply, network, Deadline(timeout))
        try:
            asyncio.run(visit.run())
        except Error as error:
            cause = f"The page needs a browser, which failed ({error.message.splitlines()[0]})."
            fix = "Install Chrome or Chromium, or name its program in SUREFOOT_BROWSER."
            raise UnreadableError("script-shell", f"{cause} {fix}") from None
    if visit.document is None:
        raise visit.refusal or UnreadableError(
            "script-shell", "The page has no text, even once a browser has run its scripts."
        )
    return visit.address, visit.document


def _program() -> str | None:
    """None is Playwright's own Chromium."""
    paths = (os.path.expandvars(name) for name in PROGRAMS)
    # On Windows the search starts in the current folder, which is the project's.
    found = (path for path in map(shutil.which, paths) if path and Path(path).is_absolute())
    return os.environ.get("SUREFOOT_BROWSER") or next(found, None)
