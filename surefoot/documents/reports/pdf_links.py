"""Reading and changing the addresses of a PDF's links."""

import ctypes
import io
from collections.abc import Callable
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

from surefoot import limits


def link_url(document: Any, link: Any) -> str:
    address = ctypes.create_string_buffer(limits.URL_CHARS)
    pdfium.FPDFAction_GetURIPath(document, pdfium.FPDFLink_GetAction(link), address, len(address))
    return address.value.decode(errors="replace")


def replace_links(data: bytes, new_url: Callable[[str], str | None]) -> bytes:
    """The PDF with each link led where `new_url` says. The printed text stays as it is."""
    document, output = pypdfium2.PdfDocument(data), io.BytesIO()
    for page in document:
        for index in range(pdfium.FPDFPage_GetAnnotCount(page)):
            annotation = pdfium.FPDFPage_GetAnnot(page, index)
            if url := new_url(link_url(document, pdfium.FPDFAnnot_GetLink(annotation))):
                pdfium.FPDFAnnot_SetURI(annotation, url.encode())
            pdfium.FPDFPage_CloseAnnot(annotation)
    document.save(output)
    document.close()
    return output.getvalue()
