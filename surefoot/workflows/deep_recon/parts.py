"""A recon's sentences: the writer's by section, and claims as the engine prints them. Only exceptions are marked."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from surefoot.evidence.states import Finding, Ledger
from surefoot.model import Json
from surefoot.report import labels
from surefoot.report.outline import Mark, Point
from surefoot.state import State
from surefoot.steps.draft import Draft, authors
from surefoot.steps.published import UNREAD, proof_line, published
from surefoot.steps.reporting import Writeup
from surefoot.workflows.deep_recon import phase, sections, selection, standing
from surefoot.workflows.deep_recon.settings import Settings, settings

UNDATED, LONELY = Mark("undated", "undated"), Mark("unverified", "needs a second source")
STALE = Mark("stale", "stale")
USERS, INFERENCE = Mark("relayed", "your own statement"), Mark("reasoning", "inference")
TONES = {"provisional": "relayed", "unresolved": "doubted", "contested": "disputed", "unsupported": "overturned"}
MOST_REPEATS = 3  # claims; a caveat that holds for more, and for all that it could, is said once
MOST_LISTED = 25


@dataclass(frozen=True)
class Parts:
    state: State
    ledger: Ledger

    @cached_property
    def chosen(self) -> Settings:
        return settings(self.state.frame)

    @property
    def shared(self) -> Writeup:
        return Writeup(self.state, self.ledger)

    @cached_property
    def draft(self) -> Draft:
        return Draft(self.state, self.ledger, sections.standing_units(self.state))

    @cached_property
    def selection(self) -> selection.Selection | None:
        """One that has only been drafted has no verdict."""
        is_drafted = self.chosen.intent == "draft" and not standing.selection_expiry(self.state)
        return selection.select(self.state, self.ledger) if self.chosen.selects and not is_drafted else None

    @cached_property
    def written(self) -> dict[str, tuple[Point, ...]]:
        """What stands of each section. Conclusions that argue for a pick which no longer is one do not."""
        points = {p.unit.id: p for section in published(self.draft, self._caveats)[1] for p in section.points if p.unit}
        pick = sections.written_for(self.state)
        outdated = sections.CONCLUDING if pick and self.selection and self.selection.pick != pick else ()
        found = {
            title: tuple(self._remarked(points[unit.id]) for unit in units if unit.id in points)
            for title, units in sections.by_title(self.state, self.draft.units).items()
        }
        return {title: points for title, points in found.items() if points and title not in outdated}

    @property
    def proof(self) -> str:
        return proof_line(self.draft) if authors(self.state) else ""

    def _remarked(self, point: Point) -> Point:
        marks = list(point.marks)
        if all(item.source_type == standing.USER for item in point.evidence if item.grade == "relayed"):
            marks = [mark for mark in marks if mark.tone != USERS.tone or mark == USERS]
        if UNREAD in marks and not authors(self.state):
            marks = [mark for mark in marks if mark != UNREAD] + self._proofread_in_format_1(point.text)
        return replace(point, marks=tuple(marks))

    def _proofread_in_format_1(self, text: str) -> list[Mark]:
        """Its reader could lower a sentence's confidence, but not withhold it."""
        read = [progress.data for progress in phase.results(self.state, "claim-proofreader")]
        if doubts := [row["note"] for data in read for row in data["doubts"] if text.endswith(row["text"])]:
            return [Mark("doubted", f"low confidence: {doubts[0]}")]
        affirmed = (finding.claim.statement for finding in self.ledger.values() if finding.affirmed)
        return [] if text.endswith((*affirmed, *(each for data in read for each in data["proofread"]))) else [UNREAD]

    @cached_property
    def shared_caveats(self) -> dict[Mark, str]:
        """The marks that would stand on every sentence, each with what the summary says in their place."""
        aging = [f for f in self.ledger.usable() if standing.aging(self.state, f).months is not None]
        owing = [finding for finding in aging if standing.needs_two_sources(self.state, finding)]
        found = {}
        if len(aging) > MOST_REPEATS and all(self._age(finding) == UNDATED for finding in aging):
            found[UNDATED] = "No source gives a date, so nothing here is known to be current."
        if len(owing) > MOST_REPEATS and all(map(self._lacks_second_source, owing)):
            classes = ", ".join(dict.fromkeys(finding.claim.claim_class for finding in owing))
            found[LONELY] = f"Claims on {classes} need a second, independent source; none of the {len(owing)} has one."
        return found if self.draft.units else {}

    def _age(self, finding: Finding) -> Mark | None:
        """What its authority still published when it was read is not stale, but a fact that dates shows its year."""
        aging, today = standing.aging(self.state, finding), standing.today(self.state)
        age = aging.state(today)
        if age == "stale" and standing.is_current(self.state, finding):
            return None if standing.is_lasting(finding) else Mark(age, f"as of {str(aging.published)[:4]}")
        return Mark(age, age) if age == "stale" or (age == "undated" and aging.is_due(today)) else None

    def _lacks_second_source(self, finding: Finding) -> bool:
        is_alone = finding.status == "supported" and not finding.corroborated
        return is_alone and standing.needs_two_sources(self.state, finding) and not self.is_settled(finding)

    def is_settled(self, finding: Finding) -> bool:
        """By one source: the user, their code, or at the usual level the authority, unless on its price or speed."""
        if standing.is_own(finding):
            return True
        if finding.claim.kind == "inferred" and (premises := self.premises(finding)):
            return finding.affirmed and all(map(self.is_settled, premises))
        is_sold_on = finding.claim.claim_class in standing.SELECTION_CLASSES and not standing.is_lasting(finding)
        return self.chosen.validation == "normal" and not is_sold_on and standing.is_primary(self.state, finding)

    def premises(self, *findings: Finding) -> list[Finding]:
        return [found for f in findings for found in map(self.ledger.find, f.claim.premises) if found]

    @cached_property
    def _papers(self) -> dict[str, Json]:
        return standing.papers(self.state)

    def paper_note(self, source: str) -> str:
        paper = self._papers.get(source, {})
        return (paper.get("notice") or "").replace("_", " ") or ("preprint" if paper.get("preprint") else "")

    def _caveats(self, findings: Sequence[Finding]) -> list[Mark]:
        """What a proved sentence still has against it. Of several old pages, the oldest speaks for all."""
        marks = [mark for finding in (*findings, *self.premises(*findings)) for mark in self._caveats_of(finding)]
        years = sorted(mark for mark in marks if mark.tone == STALE.tone and mark != STALE)
        return [mark for mark in dict.fromkeys(marks) if mark not in (*self.shared_caveats, *set(years) - {*years[:1]})]

    def _caveats_of(self, finding: Finding) -> Iterator[Mark]:
        if standing.is_users(finding.claim):
            yield USERS
        if age := self._age(finding):
            yield age
        yield from (Mark("unverified", note) for item in finding.support if (note := self.paper_note(item.source)))
        if self._lacks_second_source(finding):
            yield LONELY

    def status(self, finding: Finding) -> Mark | None:
        """None for a claim that a blind reviewer affirmed and nothing stands against."""
        if row := standing.inherited(self.state, finding):
            source = "" if standing.has_link(finding) else ", source not known"
            return Mark("relayed", f"{row['status']} by the earlier run's account, not checked here{source}")
        if finding.usable and standing.is_users(finding.claim) and not finding.counter:
            return None
        if finding.claim.kind == "absence" and finding.status == "provisional":
            return Mark("unverified", labels.label(finding))
        if tone := TONES.get(finding.status):
            return Mark(tone, "overturned" if finding.refuted else labels.label(finding))
        if not finding.affirmed:
            return UNREAD
        return INFERENCE if finding.claim.kind == "inferred" else None

    def point(self, text: str, findings: Sequence[Finding]) -> Point:
        evidence = tuple(dict.fromkeys(item for finding in findings for item in self.ledger.grounds(finding)))
        marks = dict.fromkeys([*filter(None, map(self.status, findings)), *self._caveats(findings)])
        return Point(text, tuple(findings), evidence, marks=tuple(marks))

    def claims(self, *findings: Finding, lead: str = "") -> Point:
        """In their own words, which no writer has fitted to the conditions that a reviewer found."""
        said = [text for finding in findings for text in (finding.claim.statement, *finding.qualifications)]
        return self.point(" ".join(filter(None, [lead, *said])), findings)

    def confidence(self, point: Point) -> str:
        """That of its weakest claim."""
        proved = bool(point.unit and self.draft.outcome(self.draft.by_id[point.unit.id]) == "affirmed")
        levels = [standing.confidence(self.state, finding, proved=proved) for finding in point.findings]
        is_doubted = any(mark.tone == "doubted" for mark in point.marks)
        return "low" if is_doubted else min(levels, key=standing.CONFIDENCE.index, default="low")
