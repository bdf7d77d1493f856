"""The smallest PDFs that a reader accepts."""

import zlib


def _assemble(streams, filters=b""):
    kids = b" ".join(b"%d 0 R" % (4 + 2 * number) for number in range(len(streams)))
    objects = [b"<</Type/Catalog/Pages 2 0 R>>", b"<</Type/Pages/Kids[%s]/Count %d>>" % (kids, len(streams))]
    objects.append(b"<</Type/Font/Subtype/Type1/BaseFont/Courier/Encoding/WinAnsiEncoding>>")
    for stream in streams:
        page = b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources<</Font<</F 3 0 R>>>>/Contents %d 0 R>>"
        objects.append(page % (len(objects) + 2))
        objects.append(b"<</Length %d/Filter[%s]>>stream\n%s\nendstream" % (len(stream), filters, stream))
    body = b"".join(b"%d 0 obj\n%s\nendobj\n" % numbered for numbered in enumerate(objects, 1))
    return b"%PDF-1.4\n" + body + b"trailer<</Root 1 0 R>>\n%%EOF"


def _drawn(text):
    return f"BT /F 12 Tf 50 700 Td ({text}) Tj ET\n".encode()


def pdf(*pages):
    return _assemble([_drawn(text) for text in pages])


def drawn(*pages):
    """Each page is a list of (x, y, size, words), drawn in that order. A letter is 0.6 of the size wide."""
    streams = ("".join(f"BT /F {size} Tf {x} {y} Td ({words}) Tj ET\n" for x, y, size, words in page) for page in pages)
    return _assemble([stream.encode("cp1252") for stream in streams])


def bomb():
    """Two kilobytes that draw a word three million times."""
    return _assemble([zlib.compress(zlib.compress(_drawn("tide") * 3_000_000, 1))], b"/FlateDecode/FlateDecode")
