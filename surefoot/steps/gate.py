"""The gate between a writer's sentences and the report: each cites usable claims, and holds only their figures."""

import re
from collections.abc import Sequence

from surefoot.evidence.states import Finding, Ledger
from surefoot.model import Json
from surefoot.prose.figures import check_figures
from surefoot.prose.number_words import spelt_numbers
from surefoot.prose.terms import terms
from surefoot.state import State
from surefoot.text import DIGITS, one_line, shorten

MARKDOWN_LINK = re.compile(r"\[([^\[\]]{0,300})\]\(([^()\s]{1,2000})\)")
URL = re.compile(r" ?\(?<?((?:https?://|www\.)[^\s<>`]*[^\s<>`.,;:)])>?\)?", re.I)
MARKER = re.compile(
    r"(?<![\w\]`]) ?\[(?:\^?\d{1,3}(?:[,–-] ?\d{1,3}){0,9}|[a-z][a-z0-9-]{0,60}-\d{1,3}\.\d{1,4})\]| \[\d{1,3}\]"
)
LARGEST_TALLY = 10


class Gate:
    """Passes the sentences that the evidence allows, and keeps a fault for each of the others."""

    def __init__(self, state: State, ledger: Ledger, request: Sequence[str] = ()) -> None:
        """`request` is what the user said besides the question. A sentence may repeat its figures."""
        self._state, self._ledger, self._request = state, ledger, (state.frame.question, *request)
        self.faults: list[str] = []
        self.dropped_links = self.dropped_sentences = 0

    def sentences(self, rows: list[Json], where: str) -> list[Json]:
        kept = []
        for number, row in enumerate(rows):
            findings = [self._ledger.find(claim) for claim in row["claims"]]
            held = self._held([finding for finding in findings if finding])
            wording = self._without_links(row["text"], held)
            if fault := self._fault(row, wording, findings, held):
                self.faults.append(f'{where}[{number}] ("{shorten(wording, 50)}"): {fault}')
                self.dropped_sentences += 1
            else:
                kept.append(row | {"text": wording})
        return kept

    def remark(self, wording: str, where: str) -> str:
        """Text that cites nothing, such as a heading; empty if it holds a figure that the run does not."""
        return self._uncited(wording, where, self._held(self._ledger.usable()))

    def open_points(self, rows: list[Json]) -> list[Json]:
        """What is open asserts nothing, so it may also repeat what the workers asked and looked for."""
        state = self._state
        gaps = [gap["text"] for progress in state.tasks.values() for gap in progress.data.get("gaps", ())]
        searched = [text for f in self._ledger.usable() for text in (f.claim.statement, *f.claim.searched)]
        asked = [state.frame.date, *(question.text for question in state.questions)]
        held = [*self._held(self._ledger.usable()), *gaps, *searched, *asked]
        return [
            row | {key: self._uncited(row[key], f"open[{number}].{key}", held) for key in ("part", "why")}
            for number, row in enumerate(rows)
        ]

    def _uncited(self, wording: str, where: str, held: list[str]) -> str:
        wording = self._without_links(wording, held)
        if figures := _foreign_figures(wording, held):
            self.faults.append(f"{where}: no claim holds {figures}. Leave the figure out.")
            return ""
        return wording

    def _fault(self, row: Json, wording: str, findings: list[Finding | None], held: list[str]) -> str:
        if not findings:
            return "it cites no claim. Name the claims that it rests on; what no claim answers belongs under `open`."
        for name, finding in zip(row["claims"], findings, strict=True):
            if not finding or not finding.usable:
                why = f"is unsupported ({finding.reason})" if finding else "is no claim of this run"
                return (
                    f"{shorten(name, 40)} {why}, so it cannot be cited. Use a claim from your brief, or leave this out."
                )
        is_claim = any(finding and finding.claim.statement == wording for finding in findings)
        if not is_claim and len(wording.split()) < 2 and len(terms(wording)) < 3:
            return "it says nothing. Write a sentence."
        absences = [finding.claim.statement for finding in findings if finding and finding.claim.kind == "absence"]
        if not row["inference"] and (figures := _foreign_figures(wording, held, absences)):
            fix = "Cite the one that does, or set `inference` if you worked it out."
            return f"no claim that it cites holds {figures}. {fix}"
        return ""

    def _held(self, findings: list[Finding]) -> list[str]:
        """The text from which a sentence may take figures. No quote stands behind an absence's own words."""
        quotes = [item for finding in findings for item in finding.evidence]
        # With "in" before it, a source's date can be repeated as a date but not as a quantity.
        dates = [f"in {day}" for item in quotes if (day := self._state.sources[item.source].published)]
        statements = [finding.claim.statement for finding in findings if finding.claim.kind != "absence"]
        return [*self._request, *statements, *(item.quote for item in quotes), *dates]

    def _without_links(self, wording: str, held: list[str]) -> str:
        """The engine alone cites. An address that a cited quote holds is subject matter, and stays."""

        def drop(address: str, whole: str, label: str = "") -> str:
            if any(address in known for known in held):
                return whole
            self.dropped_links += 1
            return label

        wording = MARKDOWN_LINK.sub(
            lambda link: drop(link[2], link[0], link[1]) if URL.match(link[2]) else link[0], one_line(wording)
        )
        wording = URL.sub(lambda url: drop(url[1], url[0]), wording)
        return MARKER.sub(
            lambda mark: mark[0] if any(mark[0].strip() in known for known in held) else "", wording
        ).strip()


def _foreign_figures(wording: str, held: list[str], unquoted: Sequence[str] = ()) -> str:
    """Years, versions and the like only warn against a page, but the writer has the claims' exact words before it.

    `unquoted` text may lend those, such as the number of a standard that was searched, but no quantity.
    """
    found = check_figures(wording, held)
    known = {digits.lstrip("0") for digits in DIGITS.findall(" ".join([*held, *unquoted]))} if found.warned else set()
    strangers = [figure for figure in found.warned if {digits.lstrip("0") for digits in DIGITS.findall(figure)} - known]
    # A small number in words is mostly the writer's own tally, as in "both" or "three sources".
    spelt = [figure for figure in found.warned if any(value > LARGEST_TALLY for *_, value in spelt_numbers(figure))]
    return ", ".join(dict.fromkeys((*found.refused, *strangers, *spelt)))
