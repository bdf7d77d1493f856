"""Changing the addresses of a PDF's links."""

import io
from collections.abc import Callable

import pypdfium2
import pypdfium2.raw as pdfium

from surefoot.documents.pdf.glyphs import link_url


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
