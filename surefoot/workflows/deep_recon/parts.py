"""A recon's sentences and their labels."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from surefoot.evidence.states import Finding, Ledger
from surefoot.model import Json
from surefoot.report import labels
from surefoot.report.outline import Point
from surefoot.state import State
from surefoot.steps.reporting import Writeup
from surefoot.workflows.deep_recon import selection, standing, writing

DOUBTED, UNDATED, LONELY = "low confidence", "undated", "needs a second source"
MOST_REPEATS = 3  # claims; a caveat that holds for more, and for all that it could, is said once


@dataclass(frozen=True)
class Parts(Writeup):
    @cached_property
    def _doubts(self) -> dict[str, str]:
        return writing.doubts(self.state)

    @cached_property
    def _papers(self) -> dict[str, Json]:
        return standing.papers(self.state)

    @cached_property
    def _proofread(self) -> set[str]:
        return writing.proofread_texts(self.state)

    @cached_property
    def shared_caveats(self) -> dict[str, str]:
        """The labels that would stand on every sentence, each with what the summary says in their place."""
        quoted = [finding for finding in self.ledger.usable() if finding.claim.kind == "quoted" and self.draft]
        owing = [finding for finding in quoted if standing.needs_two_sources(self.state, finding)]
        found = {}
        if len(quoted) > MOST_REPEATS and not any(standing.published(self.state, f) for f in quoted):
            found[UNDATED] = "No source gives a date, so nothing here is known to be current."
        if len(owing) > MOST_REPEATS and not any(finding.corroborated for finding in owing):
            classes = ", ".join(dict.fromkeys(finding.claim.claim_class for finding in owing))
            found[LONELY] = f"Claims on {classes} need a second, independent source; none of the {len(owing)} has one."
        return found

    def age(self, finding: Finding) -> str:
        age = standing.aging(self.state, finding).state(standing.today(self.state))
        return "" if age in self.shared_caveats else age

    def point(self, text: str, findings: Sequence[Finding], *, inference: bool = False) -> Point:
        point = super().point(text, findings, inference=inference)
        words = [point.label, *dict.fromkeys(self.paper_note(item.source) for item in point.evidence)]
        if LONELY not in self.shared_caveats and any(map(self._lacks_second_source, findings)):
            words.append(LONELY)
        if text in self._doubts:
            words.append(DOUBTED)
            doubt = Point(f"The final check found that the sources say less. {self._doubts[text]}".strip())
            point = replace(point, children=(*point.children, doubt))
        return replace(point, label=", ".join(filter(None, words)))

    def _lacks_second_source(self, finding: Finding) -> bool:
        is_alone = finding.status == "supported" and not finding.corroborated
        return is_alone and standing.needs_two_sources(self.state, finding)

    def paper_note(self, source: str) -> str:
        paper = self._papers.get(source, {})
        return (paper.get("notice") or "").replace("_", " ") or "preprint" * bool(paper.get("preprint"))

    def confidence(self, point: Point) -> str:
        """That of its weakest claim."""
        proofread = point.text in self._proofread
        levels = [standing.confidence(self.state, finding, proofread=proofread) for finding in point.findings]
        return "low" if DOUBTED in point.label else min(levels, key=standing.CONFIDENCE.index, default="low")


def parts_of(state: State, ledger: Ledger) -> Parts:
    def label(finding: Finding) -> str:
        if row := standing.inherited(state, finding):
            source = "" if standing.has_link(finding) else ", source not known"
            return f"{row['status']} by the earlier run's account, not checked here{source}"
        return "overturned" if finding.refuted else labels.label(finding)

    draft = writing.draft(state)
    if draft.get("pick") and draft["pick"] != selection.select(state, ledger).pick:
        draft |= {key: [] for key in writing.CONCLUDING}  # It argues for a pick that no longer is one.
    return Parts(state, ledger, draft, label)
