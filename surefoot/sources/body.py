"""Reading a response's body under a cap that holds after decompression. httpx would inflate without a bound."""

import zlib
from collections.abc import Iterator, Mapping

import brotli  # type: ignore[import-untyped]
import zstandard

from surefoot import limits
from surefoot.documents.document import UnreadableError, too_large

PIECE_BYTES = 64 * 1024
# zstandard takes no bound on its output, but this much input cannot give over 2 MB.
ZSTD_STEP_BYTES = 64
ZSTD_WINDOW_BYTES = 8 * limits.MB  # the most that RFC 9659 lets a server use
# The first byte of each format. A piece of the body may be no longer than that.
GZIP, ZLIB = b"\x1f", b"\x78"


def read_whole(headers: Mapping[str, str], raw: Iterator[bytes], limit: int) -> bytes:
    length = headers.get("content-length", "")
    if length.isdecimal() and int(length) > limit:
        raise too_large(limits.size(limit), "The reply")
    pieces, size = [], 0
    for piece in _decoded(headers, raw):
        pieces.append(piece)
        size += len(piece)
        if size > limit:
            pieces.clear()  # the error's traceback would keep them in memory
            raise too_large(limits.size(limit), "The reply")
    return b"".join(pieces)


def read_start(headers: Mapping[str, str], raw: Iterator[bytes], limit: int) -> tuple[bytes, bool]:
    """As much of the first `limit` bytes as arrives, and whether that is the whole body."""
    body = bytearray()
    try:
        for piece in _decoded(headers, raw):
            body += piece
            if len(body) > limit:
                return bytes(body[:limit]), False
    except (OSError, ValueError, UnreadableError):
        return bytes(body), False
    return bytes(body), True


def _decoded(headers: Mapping[str, str], raw: Iterator[bytes]) -> Iterator[bytes]:
    encoding = headers.get("content-encoding", "").strip().lower()
    if encoding == "compress" or "," in encoding:
        raise UnreadableError("unsupported", "The server compressed its reply in a way that was not asked for.")
    unpackers = {"gzip": _inflated, "x-gzip": _inflated, "deflate": _inflated, "br": _from_brotli, "zstd": _from_zstd}
    try:
        yield from unpackers[encoding](raw) if encoding in unpackers else raw
    except (zlib.error, brotli.error, zstandard.ZstdError, EOFError):
        # Half a page would turn true quotes into mismatches.
        raise UnreadableError("unreachable", "The server's compressed reply is damaged or cut short.") from None


def _inflated(pieces: Iterator[bytes]) -> Iterator[bytes]:
    data = next(pieces, b"")
    # "deflate" comes with a zlib header or, from some servers, with none.
    has_header = data.startswith((GZIP, ZLIB))
    inflater = zlib.decompressobj(zlib.MAX_WBITS + 32 if has_header else -zlib.MAX_WBITS)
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
    if not inflater.eof:
        raise EOFError


def _from_brotli(pieces: Iterator[bytes]) -> Iterator[bytes]:
    unpacker = brotli.Decompressor()
    for data in pieces:
        yield unpacker.process(data, output_buffer_limit=PIECE_BYTES)
        while not unpacker.is_finished() and (more := unpacker.process(b"", output_buffer_limit=PIECE_BYTES)):
            yield more
    if not unpacker.is_finished():
        raise EOFError


def _from_zstd(pieces: Iterator[bytes]) -> Iterator[bytes]:
    unpacker = zstandard.ZstdDecompressor(max_window_size=ZSTD_WINDOW_BYTES)
    frame = unpacker.decompressobj()
    for piece in pieces:
        for start in range(0, len(piece), ZSTD_STEP_BYTES):
            data = piece[start : start + ZSTD_STEP_BYTES]
            while data:
                frame = unpacker.decompressobj() if frame.eof else frame
                yield frame.decompress(data)
                data = frame.unused_data if frame.eof else b""
    if not frame.eof:
        raise EOFError
