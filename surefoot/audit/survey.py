"""Problems about a report as a whole: its markers, its mix of sources, and what it leaves uncited."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

from surefoot.audit.citations import Checked
from surefoot.audit.pages import Page
from surefoot.audit.problems import Problem
from surefoot.documents.reports.report import Report, Uncited
from surefoot.prose.copies import are_copies, shingles
from surefoot.prose.figures import quantities
from surefoot.prose.sentences import OWN_WORD, without_examples
from surefoot.prose.urls import canonical, is_answer_engine, is_url, publisher
from surefoot.text import count

AS_WORD_OR_PDF = "Export the report from ChatGPT as Word or PDF; both keep the links."
THROUGH_DOCS = "Export the report from Gemini to Google Docs, then download it as Markdown."
ASK_FOR_LINKS = "Ask for a version with a Markdown link after each claim."
ADVICE = {
    "private-use-markers": AS_WORD_OR_PDF,
    "line-markers": AS_WORD_OR_PDF,
    "render-tags": ASK_FOR_LINKS,
    "bare-digits": THROUGH_DOCS,
    "superscripts": THROUGH_DOCS,
    "labelled-numbers": f"Copy the source list too. {THROUGH_DOCS}",
    "file-lines": "Run the audit inside the project that the report is about.",
}
REDIRECTOR = "vertexaisearch.cloud.google.com"
# One site is relied on when most citations, of enough to tell, name no other.
ONE_SITE_SHARE = 0.6
FEWEST_CITATIONS = 5
# Only pages that share one of their smallest shingles are compared in full.
SKETCH = 64
# What a report says of its own making needs no source.
OWN_SECTION = re.compile(r"^\W*(?:\d+\W+)?(?:method|methodology|score|staleness map)\W*$", re.I)
OWN_PROOF = re.compile(r"Proof: (?:\d|no reviewer)")
OWN_COUNT = re.compile(r"\b(?:\d{1,4} of )?\d{1,4} (?:source|claim|quote|search|question)(?:e?s)?\b")


def survey(report: Report, checked: tuple[Checked, ...], pages: Mapping[str, Page], offline: bool) -> list[Problem]:
    first_lines = {page.name: item.citation.line for item in reversed(checked) for page in item.pages}
    cited = [pages[name] for name in first_lines]
    return [
        *_nothing_checked(report, checked, offline),
        *_unresolvable(report),
        *_source_faults(cited, first_lines, offline),
        *_dead_listings(report, pages, first_lines),
        *_copies(cited, first_lines),
        *_one_site(report, checked),
        *_doubtful_markers(report),
        *(_uncited_figures(report) if report.citations else ()),
    ]


def _nothing_checked(report: Report, checked: tuple[Checked, ...], offline: bool) -> Iterator[Problem]:
    cites_a_page = any(reference.kind == "url" and not reference.is_mention for reference in report.references)
    if any(item.was_checked for item in checked) or (offline and cites_a_page):
        return
    if all(reference.is_mention for reference in report.references) and report.references and offline:
        message = f"The report names some addresses, but no sentence cites one as its source. {ASK_FOR_LINKS}"
    elif any(citation.urls for citation in report.citations) and not offline:
        message = "None of the cited pages could be read. Check the connection, or try again later."
    elif report.citations:
        advice = ADVICE.get(report.dialect, f"Include the source list, with its links. {ASK_FOR_LINKS}")
        message = f"The report has {count(len(report.references), 'marker')}, and none leads to a source. {advice}"
    elif report.sources:
        message = f"The report lists {count(len(report.sources), 'source')}, but no sentence cites one. {ASK_FOR_LINKS}"
    else:
        message = f"The report has no links, markers or source list. {ASK_FOR_LINKS}"
    yield Problem("nothing-checked", 0, message)


def _unresolvable(report: Report) -> Iterator[Problem]:
    lines: dict[tuple[str, str], list[int]] = defaultdict(list)
    for citation in report.citations:
        for reference in citation.references:
            if reference.kind in ("opaque", "unlinked"):
                lines[reference.key, reference.target].append(citation.line)
    for (key, title), found in lines.items():
        markers = count(len(found), "marker")
        if key:
            message = f"Source [{key}] has no link, so {markers} went unchecked. Cite it by URL or as `path:line`."
        elif title:
            message = f"This source has no link or DOI, so {markers} went unchecked. Add one."
        else:
            message = f"The export holds no address for {markers}."
        yield Problem("unresolvable-marker", found[0], message, title)


def _doubtful_markers(report: Report) -> Iterator[Problem]:
    for doubt in report.doubts:
        message = f"{doubt.key} may cite source {doubt.key}; it was read as text."
        yield Problem("doubtful-marker", doubt.line, message, doubt.text)


def _source_faults(cited: list[Page], first_lines: dict[str, int], offline: bool) -> Iterator[Problem]:
    for page in cited:
        line = first_lines[page.name]
        if is_url(page.name) and is_answer_engine(page.final_url or page.name):
            yield Problem("answer-engine", line, "A model wrote this page. Cite what it cites.", source=page.name)
        if page.notice:
            yield Problem("retracted", line, page.note or f"Its publisher has issued: {page.notice}.", source=page.name)
        if not page.document and not page.is_gone and not (offline and is_url(page.name)):
            yield Problem("unreadable", line, page.note, source=page.name)


def _dead_listings(report: Report, pages: Mapping[str, Page], cited: Mapping[str, int]) -> Iterator[Problem]:
    for source in report.sources:
        if source.url and source.url not in cited and pages[source.url].is_gone:
            yield Problem("dead-listing", source.line, pages[source.url].note, source.title, source.url)


def _copies(cited: list[Page], first_lines: dict[str, int]) -> Iterator[Problem]:
    earlier: list[tuple[Page, frozenset[int]]] = []
    holders: dict[int, list[int]] = defaultdict(list)
    for page in sorted(cited, key=lambda page: first_lines[page.name]):
        if not page.document or not is_url(page.name):
            continue
        own = shingles(page.main_text)
        sketch = sorted(own)[:SKETCH]
        rivals = (earlier[at] for at in sorted({at for shingle in sketch for at in holders[shingle]}))
        if original := next((other for other, theirs in rivals if are_copies(own, theirs)), None):
            message = f"It has the same text as {original.name}, so the two are one source."
            yield Problem("copies", first_lines[page.name], message, source=page.name)
            continue
        for shingle in sketch:
            holders[shingle].append(len(earlier))
        earlier.append((page, own))


def _one_site(report: Report, checked: tuple[Checked, ...]) -> Iterator[Problem]:
    if len(checked) < FEWEST_CITATIONS:
        return
    titles = {source.url: source.title for source in report.sources}
    cited = {page.name: page for item in checked for page in item.pages if is_url(page.name)}
    sites = {name: _site(page, titles.get(name, "")) for name, page in cited.items()}
    named = ({sites.get(page.name, "") for page in item.pages} for item in checked)
    alone = Counter(site for found in named if len(found) == 1 for site in found if site)
    for site, number in alone.most_common(1):
        if number > ONE_SITE_SHARE * len(checked):
            yield Problem("one-site", 0, f"{number} of {len(checked)} citations rest on {site} alone.")


def _site(page: Page, title: str) -> str:
    """Until a search redirect is followed, only its label tells the site."""
    url = canonical(page.final_url or page.name)
    return publisher(f"https://{title}" if f"//{REDIRECTOR}/" in url else url)


def _uncited_figures(report: Report) -> Iterator[Problem]:
    """A summary may repeat a figure that is cited elsewhere, and a single digit is mostly the report's own count."""
    known = {*"0123456789", *(digits for citation in report.citations for digits in _figure_digits(citation.text))}
    for part in _uncited_claims(report):
        text = without_examples(OWN_COUNT.sub("", part.markdown))
        candidates = [] if known.issuperset(_figure_digits(text)) else quantities(text)
        if figures := [figure for figure in candidates if not known.issuperset(_figure_digits(figure))]:
            yield Problem("uncited-figure", part.line, f"No source is given for {', '.join(figures)}.", part.text)


def _uncited_claims(report: Report) -> Iterator[Uncited]:
    is_about_itself = False
    for paragraph in report.paragraphs:
        if paragraph.kind == "heading":
            is_about_itself = bool(OWN_SECTION.search(paragraph.text))
        elif paragraph.kind != "code" and not is_about_itself and not OWN_PROOF.match(paragraph.text):
            yield from (part for part in paragraph.parts if isinstance(part, Uncited) and not _is_own(part))


def _is_own(part: Uncited) -> bool:
    return bool(re.search(OWN_WORD, part.text))


def _figure_digits(text: str) -> list[str]:
    return re.findall(r"[$€£]?\d+(?:[.,]\d+)*(?:%| ?[bm]illion)?", text)
