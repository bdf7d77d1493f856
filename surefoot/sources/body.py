"""Reading a response's body under a cap that holds after decompression."""

import zlib
from collections.abc import Iterator
from http.client import HTTPException, HTTPResponse, IncompleteRead

from surefoot import limits
from surefoot.documents.document import ANOTHER_SOURCE, UnreadableError

PIECE_BYTES = 64 * 1024
# The first byte of each format. A piece of the body may be no longer than that.
GZIP, ZLIB = b"\x1f", b"\x78"


def read_whole(response: HTTPResponse, limit: int) -> bytes:
    if (response.length or 0) > limit:
        raise _too_large(limit)
    pieces, size = [], 0
    for piece in _decoded(response):
        pieces.append(piece)
        size += len(piece)
        if size > limit:
            pieces.clear()  # the error's traceback would keep them in memory
            raise _too_large(limit)
    return b"".join(pieces)


def _too_large(limit: int) -> UnreadableError:
    return UnreadableError("too-large", f"The reply is over the limit of {limits.size(limit)}. {ANOTHER_SOURCE}")


def read_start(response: HTTPResponse, limit: int) -> tuple[bytes, bool]:
    """As much of the first `limit` bytes as arrives, and whether that is the whole body."""
    body = bytearray()
    try:
        for piece in _decoded(response):
            body += piece
            if len(body) > limit:
                return bytes(body[:limit]), False
    except (OSError, HTTPException, UnreadableError):
        return bytes(body), False
    return bytes(body), True


def _decoded(response: HTTPResponse) -> Iterator[bytes]:
    encoding = ",".join(response.headers.get_all("Content-Encoding", [])).strip().lower()
    if encoding in ("gzip", "x-gzip", "deflate"):
        return _inflated(_received(response))
    if encoding in ("br", "zstd", "compress") or "," in encoding:
        raise UnreadableError("unsupported", "The server compressed its reply in a way that was not asked for.")
    return _received(response)


def _received(response: HTTPResponse) -> Iterator[bytes]:
    while piece := response.read1(PIECE_BYTES):
        yield piece
    if response.length:  # half a page would turn true quotes into mismatches
        raise IncompleteRead(b"")


def _inflated(pieces: Iterator[bytes]) -> Iterator[bytes]:
    data = next(pieces, b"")
    # "deflate" comes with a zlib header or, from some servers, with none.
    has_header = data.startswith((GZIP, ZLIB))
    inflater = zlib.decompressobj(zlib.MAX_WBITS + 32 if has_header else -zlib.MAX_WBITS)
    try:
        while data:
            yield inflater.decompress(data, PIECE_BYTES)
            if inflater.eof:
                data = inflater.unused_data or next(pieces, b"")
                if not data.startswith(GZIP):
                    return
                inflater = zlib.decompressobj(zlib.MAX_WBITS + 32)
            else:
                data = inflater.unconsumed_tail or next(pieces, b"")
        yield inflater.flush()
    except zlib.error:
        raise UnreadableError("unreachable", "The server sent a damaged compressed reply.") from None
    if not inflater.eof:
        raise IncompleteRead(b"")
