"""The sections that keep a report current: the staleness map, and a delta for each later phase."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from surefoot.evidence.states import Finding
from surefoot.model import Json
from surefoot.report.outline import Point, Section, Table, points_in
from surefoot.state import State
from surefoot.steps.reporting import MOST_LISTED
from surefoot.text import count
from surefoot.workflows.deep_recon import phase, refresh, standing
from surefoot.workflows.deep_recon.parts import MOST_REPEATS, Parts

COLUMNS = ("Claim", "Class", "Published", "Re-check by", "Now")


def staleness_map(parts: Parts, sections: Sequence[Section]) -> Section:
    """The cited claims that have a window, the soonest due first. Many with no date are only counted."""
    state = parts.state
    ages = {finding.id: standing.aging(state, finding) for finding in parts.ledger.usable()}
    cited = {finding.id: finding for point in points_in(sections) for finding in point.findings if finding.usable}
    aging = [name for name in cited if ages[name].months is not None]
    undated = [name for name in aging if not ages[name].recheck]
    listed = [name for name in aging if name not in undated or len(undated) <= MOST_REPEATS]
    listed.sort(key=lambda name: ages[name].recheck or standing.today(state))
    intro = " ".join(_counts(state, list(ages.values())))
    if not listed:
        return Section("Staleness map", intro=intro)
    table = Table(COLUMNS, tuple(_row(parts, cited[name], ages[name]) for name in listed))
    timeline = [{"published": ages[name].published, "recheck": ages[name].recheck} for name in listed]
    return Section("Staleness map", intro=intro, table=table, data={"timeline": timeline})


def _counts(state: State, ages: list[standing.Aging]) -> Iterator[str]:
    today = standing.today(state)
    yield f"Due for a re-check on {today}: {sum(age.is_due(today) for age in ages)} of {count(len(ages), 'claim')}."
    if undated := Counter(age.claim_class for age in ages if age.months is not None and not age.recheck):
        classes = ", ".join(f"{name} {number}" for name, number in undated.most_common())
        yield f"Due for want of a date: {undated.total()} ({classes}). `surefoot status --stale` lists them."
    windows = state.frame.pack["freshness"]
    if unclassed := sum(age.months is not None and age.claim_class not in windows for age in ages):
        yield f"Of no class that the pack knows, and so given {standing.USUAL_MONTHS} months: {unclassed}."
    if windowless := sum(age.months is None for age in ages):
        yield f"No window applies to {windowless}, which is not the same as fresh."
    if expiry := standing.selection_expiry(state):
        yield f"The selection itself is stale from {expiry}."


def _row(parts: Parts, finding: Finding, age: standing.Aging) -> tuple[str | Point, ...]:
    """Only a claim that is in doubt repeats its label here."""
    now = age.state(standing.today(parts.state)) + f"; confirmed on {age.confirmed}" * bool(age.confirmed)
    label = "" if finding.status in ("supported", "verified") else parts.label(finding)
    claim = replace(parts.claim(finding), label=label, children=())
    return claim, age.claim_class, age.published or "undated", str(age.recheck or "now"), now


def deltas(parts: Parts) -> list[Section]:
    return [_delta(parts, delta) for delta in phase.outcomes(parts.state, "delta")]


def _delta(parts: Parts, delta: Json) -> Section:
    points = [*map(Point, delta["warnings"]), *parts.sentences(delta["conclusions"])]
    for outcome, title in refresh.OUTCOMES.items():
        findings = (parts.ledger.find(name) for name, found in delta["claims"].items() if found == outcome)
        if children := tuple(_moved(parts, finding) for finding in findings if finding):
            points.append(Point(title, children=children))
    if sources := delta["new_sources"]:
        points.append(Point("New sources", children=tuple(map(Point, sources[:MOST_LISTED]))))
    return Section(f"Delta: {delta['intent']} of {delta['date']}", tuple(points), intro=delta["summary"])


def _moved(parts: Parts, finding: Finding) -> Point:
    """A fallen claim is noted as it was, and never cited as a fact."""
    if finding.usable:
        return parts.claim(finding)
    if standing.inherited(parts.state, finding):
        return Point(finding.claim.statement, label=f"{parts.label(finding)}; its link is dead")
    now = parts.ledger.find(finding.replaced_by)
    why = parts.point(f"Now: {now.claim.statement}", [now]) if now and now.usable else Point(f"Why: {finding.reason}")
    return Point(f"Was: {finding.claim.statement}", (finding,), label=parts.label(finding), children=(why,))
