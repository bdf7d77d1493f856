"""A PDF's lines as a report's blocks. A run's line is the number of its page."""

from surefoot.documents.pdf.read import parse_pdf
from surefoot.documents.reports.blocks import Block, Run, Writer, superscript


def read_pdf(data: bytes) -> list[Block]:
    writer, last_url = Writer(), ""
    for page, joint, cells, _ in parse_pdf(data, with_links=True)["lines"]:
        runs = [run for cell in cells for run in cell]
        if joint == "block":
            writer.start("paragraph")
        elif joint == "space":
            writer.add(Run(" ", page, last_url if last_url == runs[0][1] else ""))
        for at, (text, last_url, shift) in enumerate(runs, 1):
            words = text.rstrip()
            writer.add(Run(superscript(words) if shift == "raised" else words, page, last_url))
            writer.add(Run(text[len(words) :] if at < len(runs) else "", page))
    return writer.finish()
