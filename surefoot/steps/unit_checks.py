"""What code can tell of a draft's units before anyone reads them."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from surefoot.engine.attempts import Attempt
from surefoot.engine.grading import Grader
from surefoot.model import Evidence, Json
from surefoot.prose import urls
from surefoot.prose.drafts import inline
from surefoot.prose.drafts.units import QUOTE, Setting, Unit, answer, sections, settings
from surefoot.prose.figures import check_figures
from surefoot.prose.number_words import spelt_numbers
from surefoot.prose.quotes import Haystack, fold
from surefoot.prose.sentences import quotations
from surefoot.steps.draft import Draft
from surefoot.steps.exhibits import Exhibits
from surefoot.text import DIGITS, shorten

LARGEST_TALLY = 10  # A small number in words is mostly the author's own count, as in "three sources".
BARE_HEADINGS = ("answer", "open questions", "recommendations", "other passages")
NOT_IN_ANSWER = "nothing unconfirmed may stand in the answer. Move it to a later section."
OWN_CITATION = re.compile(r"(?<![\w\]])\[\^?\d{1,3}[a-z]?(?:[,–-] ?\d{1,3})*\]|https?://[^\s<>]*[^\s<>.,;:)]")
SENTENCE_START = re.compile(r"(?:\A|[.!?。]\s+)\Z")


class UnitChecks:
    def __init__(self, attempt: Attempt, before: Draft, quotes: Iterable[Json]) -> None:
        self._task, self._state, self._before = attempt.task, attempt.run.state, before
        self._grader, self._exhibits = Grader(attempt.run, attempt.task), Exhibits(attempt.run)
        self._known = {item.id: item for unit in before.units for item in before.evidence(unit) if item.id}
        self._known |= {row["id"]: replace(self._grader.evidence(row), id=row["id"]) for row in quotes}
        self._earlier = {(unit.text, unit.citation): unit for unit in before.units if not unit.fault}
        asked = [text for question in self._task.questions for text in (question.id, question.text)]
        self._asked = [self._state.frame.question, *asked, *self._task.settings.request]

    def checked(self, units: Sequence[Unit]) -> tuple[list[Unit], dict[str, tuple[Evidence, ...]]]:
        """The units with their faults, and the passages that each cites."""
        evidence = {unit.id: self._passages(unit) for unit in units}
        leading = set() if self._task.settings.part else {unit.id for unit in answer(units)}
        places = dict(zip((unit.id for unit in units), settings(units), strict=True))
        held = {unit.id: self._held(unit, evidence[unit.id]) for unit in units}
        # An author may say which version of a manual it read.
        cited = (self._state.sources.get(item.source) for items in evidence.values() for item in items)
        versions, found = {source.details.get("version", "") for source in cited if source}, []
        for section in sections(units):
            nearby = [text for unit in (units if section[0].level == 1 else section) for text in held[unit.id]]
            nearby += sorted(versions)
            for unit in section:
                unit = self._checked(unit, places[unit.id], evidence[unit.id], held[unit.id] if unit.cites else nearby)
                is_misplaced = unit.mark == inline.UNCONFIRMED and unit.id in leading and not unit.fault
                found.append(replace(unit, fault=NOT_IN_ANSWER) if is_misplaced else unit)
        return found, evidence

    def _stands(self, unit: Unit) -> bool:
        """It passed when it was written, and keeps the passages that it had then."""
        return unit.id in self._before.by_id and not self._before.by_id[unit.id].fault

    def _checked(self, unit: Unit, setting: Setting, evidence: Sequence[Evidence], held: list[str]) -> Unit:
        if self._stands(unit):
            return replace(unit, verbatim=self._before.by_id[unit.id].verbatim)
        unit = replace(unit, verbatim=self._is_verbatim(unit, self._grounds(unit, evidence)))
        return replace(
            unit, fault=self._citations(unit) or self._markup(unit, held) or self._wording(unit, setting, held)
        )

    def _passages(self, unit: Unit) -> tuple[Evidence, ...]:
        # Two authors may each have called a quote q1, so a unit that has only moved keeps the passages that it had.
        if old := self._earlier.get((unit.text, unit.citation)):
            return tuple(item for name, items in self._before.cites(old).items() for item in items if item.id == name)
        for name in unit.cites:
            if name not in self._known and (item := self._grader.passage(name)):
                self._known[name] = item
        return tuple(self._known[name] for name in unit.cites if name in self._known)

    def _grounds(self, unit: Unit, evidence: Iterable[Evidence]) -> list[Evidence]:
        return [*evidence, *(item for f in self._before.premises(unit) for item in self._before.ledger.grounds(f))]

    def _held(self, unit: Unit, evidence: Iterable[Evidence]) -> list[str]:
        """The text from which it may take figures and quotations."""
        premises = self._before.premises(unit)
        found = [item for item in self._grounds(unit, evidence) if item.grade != "mismatch"]
        around = [text for item in found for text in self._exhibits.surroundings(item)]
        # No quote stands behind an absence's own words.
        said = [finding.claim.statement for finding in premises if finding.claim.kind != "absence"]
        lines = [f"line {n}" for item in found if item.lines for n in range(item.lines[0], item.lines[-1] + 1)]
        return [*(item.quote for item in found), *around, *said, *lines]

    def _citations(self, unit: Unit) -> str:
        if self._task.settings.one_fact and unit.kind in ("sentence", "row") and not unit.names:
            return "no reviewer reads one fact, so each sentence needs its passage or a mark. Cite it, or leave it out."
        for name in unit.cites:
            if item := self._known.get(name):
                if item.grade == "mismatch":
                    return f"{name}: {item.note}"
            elif not (finding := self._before.ledger.find(name)) or name not in self._task.claims:
                return f"{shorten(name, 40)} is no passage or claim that you were shown. Copy its id as it is printed."
            elif not finding.usable:
                return f"{name} is unsupported ({finding.reason}), so it cannot be cited."
        return ""

    def _markup(self, unit: Unit, held: list[str]) -> str:
        read = {url for s in self._state.sources.values() if s.digest for url in (s.ref, s.final_url) if url}
        for kind, value in (piece for cell in unit.cells for piece in inline.pieces(cell)):
            if kind == "html":
                return f"{shorten(value, 40)} is raw HTML. Leave it out, or put it between backticks."
            if kind == "image":
                return "it holds an image. Leave that out."
            if kind == "link" and not (urls.is_url(value) and {value, urls.canonical(value)} & read):
                return f"it links to {shorten(value, 80)}, which this run did not read. Cite a passage instead."
            if kind == "text" and inline.DAGGER in value and not any(inline.DAGGER in text for text in held):
                return f"the report's {inline.DAGGER} means reasoning. Put the note where it applies, in words."
            # An address that a passage holds is subject matter.
            for words in OWN_CITATION.findall(value) if kind == "text" else ():
                if words not in read and not any(words in text for text in (*held, *self._asked)):
                    return f"the engine alone cites. Leave out {shorten(words, 80)}, or put it between backticks."
        return ""

    def _wording(self, unit: Unit, setting: Setting, held: list[str]) -> str:
        if unit.mark or unit.verbatim:
            return ""
        held = [*held, *self._asked, setting.label]
        lent = [finding.claim.statement for finding in self._before.premises(unit)]
        if figures := _foreign_figures(unit.plain, " | ".join(setting.columns), held, lent):
            fix = "Cite the one that does, or add [@reasoning] if you worked it out."
            return f"no passage that it cites holds {figures}. {fix}"
        for words in quotations(inline.CODE_SPAN.sub(lambda span: span[0].replace('"', " "), unit.plain)):
            text = Haystack("\n".join(held).replace('"', " "))
            if not all(text.find(piece.replace("`", "")) or text.find(piece) for piece in words):
                return f"no passage that it cites has the words “{shorten(' … '.join(words), 80)}”. Quote exactly."
        return ""

    def _is_verbatim(self, unit: Unit, evidence: Sequence[Evidence]) -> bool:
        """Whole sentences of a page's main text, or a whole passage that is shown as a quotation."""
        if unit.kind == "heading":
            return unit.plain.casefold() in BARE_HEADINGS or any(_same(unit.plain, text) for text in self._asked)
        if unit.kind not in ("sentence", "code") or len(evidence) != len(unit.cites) or len(evidence) != 1:
            return False
        item = evidence[0]
        if item.grade != "matched" or unit.names != unit.cites:
            return False
        place = self._exhibits.place(item)
        if unit.kind == "code" or QUOTE in unit.nest:
            return _same(unit.plain, item.quote) and not (place.aside or place.hidden)
        span = None if place.aside or place.hidden or place.header else Haystack(item.quote).find(unit.plain)
        if not span or not _same(unit.plain, item.quote[span.start : span.end]):
            return False
        # Where the passage was given as text, it may itself begin or end in mid-sentence.
        passages, at = self._exhibits.locate(item) or (None, 0)
        block = passages.between(at, at + len(item.quote)) if passages else []
        if not (passages and block):
            return False
        before, rest = passages.text[block[0].start : at + span.start], passages.text[at + span.end - 1 : block[-1].end]
        return bool(SENTENCE_START.search(before) and re.match(r".?[.!。](?:\s|\Z)", rest))


def _same(one: str, other: str) -> bool:
    return fold(one.replace("`", "")).strip(". ") == fold(other.replace("`", "")).strip(". ")


def _foreign_figures(wording: str, header: str, held: list[str], lent: Sequence[str]) -> str:
    """A year or a version that a page lacks only warns, but an author has the passages' very words at hand.

    `lent` text may supply those, such as the number of a standard that was searched, but no quantity.
    """
    found = check_figures(wording, held, header)
    known = {digits.lstrip("0") for digits in DIGITS.findall(" ".join([*held, *lent]))} if found.warned else set()
    strangers = [figure for figure in found.warned if {digits.lstrip("0") for digits in DIGITS.findall(figure)} - known]
    spelt = [figure for figure in found.warned if any(value > LARGEST_TALLY for *_, value in spelt_numbers(figure))]
    return ", ".join(dict.fromkeys((*found.refused, *strangers, *spelt)))
