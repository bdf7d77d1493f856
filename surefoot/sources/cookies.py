"""The cookies that one request's redirects and refreshes hand on. None outlives it."""

from collections.abc import Sequence

import httpx

from surefoot.sources.target import HEADER_CHARSET


def header(given: Sequence[tuple[str, str]], url: str) -> str:
    """The Cookie header for a URL. `given` is each Set-Cookie so far, after the URL that sent it."""
    jar = httpx.Cookies()
    try:
        for sender, cookie in given:
            response = httpx.Response(200, request=httpx.Request("GET", sender))
            response.headers = httpx.Headers({"Set-Cookie": cookie}, HEADER_CHARSET)
            jar.extract_cookies(response)
        request = httpx.Request("GET", url)
    except httpx.InvalidURL:
        return ""
    request.headers.encoding = HEADER_CHARSET
    jar.set_cookie_header(request)
    return str(request.headers.get("Cookie", ""))
