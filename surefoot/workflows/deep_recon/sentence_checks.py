"""Looking for an imported sentence in the pages that it cites: its linked passages, its quotations and its figures."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from surefoot.engine import captures
from surefoot.engine.grading import Grader
from surefoot.engine.journal import Run
from surefoot.model import Evidence, Source, Task
from surefoot.prose import urls
from surefoot.prose.figures import check_figures
from surefoot.prose.passages import rank
from surefoot.prose.quotes import Haystack
from surefoot.prose.secrets import redact_url
from surefoot.prose.sentences import quotations, restates
from surefoot.text import shorten

NOT_LOCATED = "The page was read, but no passage of it is close to this sentence."
NOT_ALLOWED = "This run may not use the source: it is banned, an answer engine, or has a secret in its address."


@dataclass(frozen=True)
class Outcome:
    evidence: tuple[Evidence, ...]
    fault: str


class SentenceChecker:
    """A sentence whose passage is not found stays the import's own word, which is relayed evidence."""

    def __init__(self, run: Run, sources: Mapping[str, Source | None], own: Source) -> None:
        self._sources, self._own = sources, own
        read = {ref: source for ref, source in sources.items() if source and source.digest}
        self._texts = {ref: captures.document(run, source).text for ref, source in read.items()}
        self._haystacks = {ref: Haystack(text) for ref, text in self._texts.items()}
        self._grader = Grader(run, Task("import", "importer", "", sources=tuple(read)))

    def check(self, sentence: str, links: Sequence[str]) -> Outcome:
        if not links:
            return Outcome((Evidence(self._own.ref, sentence, "relayed", note="The import gives no link."),), "")
        refs = list(dict.fromkeys(map(urls.canonical, links)))
        found = [item for link in links for item in self._passages(sentence, link)]
        if check_figures(sentence, [item.quote for item in found]).refused:
            found = []
        rest = [self._unlocated(sentence, ref) for ref in refs if ref not in {item.source for item in found}]
        evidence = tuple(dict.fromkeys([*found, *(item for item in rest if not found or item.grade == "mismatch")]))
        if fault := self._missing(sentence, refs):
            return Outcome(tuple(replace(item, grade="mismatch", note=fault) for item in evidence), fault)
        return Outcome(evidence, "" if found or any(item.grade == "relayed" for item in rest) else rest[0].note)

    def _passages(self, sentence: str, link: str) -> list[Evidence]:
        """Those that the sentence restates, quotes from or links to."""
        ref = urls.canonical(link)
        if ref not in self._texts:
            return []
        text, pieces = self._texts[ref], [piece for each in quotations(sentence) for piece in each]
        passages = [text[each.start : each.end] for each in rank(text, sentence, 3)]
        close = [passage for passage in passages if restates(sentence, passage)][:1]
        spans = filter(None, map(self._haystacks[ref].find, [*pieces, *urls.text_fragments(link)]))
        pointed = [text[span.start : span.end] for span in spans]
        around = [next((p for p in passages if words in p), words) for words in pointed if len(words.split()) > 2]
        graded = (self._grader.evidence({"source": ref, "quote": quote}) for quote in dict.fromkeys(close or around))
        return [item for item in graded if item.grade == "matched"]

    def _unlocated(self, sentence: str, ref: str) -> Evidence:
        source = self._sources[ref]
        if not source or not source.can_be_relayed:
            return Evidence(redact_url(ref), sentence, "mismatch", note=source.note if source else NOT_ALLOWED)
        return Evidence(ref, sentence, "relayed", note=source.note or NOT_LOCATED)

    def _missing(self, sentence: str, refs: list[str]) -> str:
        """An absence counts against a sentence only if every page that it cites was read."""
        if not all(ref in self._texts for ref in refs):
            return ""
        for pieces in quotations(sentence):
            if not any(all(self._haystacks[ref].find(piece) for piece in pieces) for ref in refs):
                return f"“{shorten(' … '.join(pieces), 80)}” is not on the cited page"
        refused = check_figures(sentence, [self._texts[ref] for ref in refs]).refused
        return f"the cited page does not hold {', '.join(refused)}" if refused else ""
