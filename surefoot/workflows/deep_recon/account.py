"""What a recon's report says about itself: its banners, when it goes stale, its method, and each later change."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from surefoot.evidence.states import READINGS, Finding, Ledger
from surefoot.model import Json
from surefoot.report.outline import Mark, Point, Section, Table, points_in
from surefoot.state import State
from surefoot.steps import method as shared
from surefoot.steps.tasks import MOST_IN_BRIEF
from surefoot.text import count
from surefoot.workflows.deep_recon import checking, phase, project, refresh, rounds, standing
from surefoot.workflows.deep_recon.parts import INFERENCE, MOST_LISTED, MOST_REPEATS, Parts
from surefoot.workflows.deep_recon.settings import name_of, settings

MOST_WARNINGS = 3  # at the top
DRAFTED = "brief.md holds the prompt. Run it in your research tool, save the report, and bring it back with --import."
COLUMNS = ("Claim", "Class", "Published", "Re-check by", "Now")


def banners(parts: Parts) -> Iterator[str]:
    state = parts.state
    if parts.chosen.intent == "draft":
        yield DRAFTED
    for delta in phase.outcomes(state, "delta")[-1:]:
        yield from delta["warnings"][:MOST_WARNINGS]
        if more := delta["warnings"][MOST_WARNINGS:]:
            yield f"Warning: so too {count(len(more), 'other claim')}. The delta at the end lists them."
        yield delta["summary"]
    if standing.is_selection_stale(state):
        yield f"This selection went stale on {standing.selection_expiry(state)}. Refresh it before anyone acts on it."
    yield from _taken_over(state, parts.ledger)
    yield from _imports(state)
    if any(stop["why"] == "valve" for stop in rounds.last_stops(state).values()):
        yield "The run stopped early and wrote up what it had. What is left is under Open questions."
    is_earlier = not any(phase.is_current(state, progress.task) for progress in state.failed)
    for banner in shared.banners(state, None):
        yield banner.replace("Partial run.", "An earlier request was partial:", 1) if is_earlier else banner


def _taken_over(state: State, ledger: Ledger) -> Iterator[str]:
    inherited = [finding for finding in standing.in_force(state, ledger) if standing.inherited(state, finding)]
    if unlinked := sum(not standing.has_link(finding) for finding in inherited):
        yield (
            f"For {count(unlinked, 'claim')} of the earlier run, its files do not show beyond doubt which web page, "
            "if any, was the source. None was guessed, so a refresh cannot check them. To research them anew: "
            "`--intent deepen`."
        )
    if unlinked and (unread := standing.taken_over(state).get("unread_digests")):
        yield f"Sources were not looked for in its last {count(unread, 'digest')}."
    if matrix := standing.taken_over(state).get("matrix"):
        under = f" under “{matrix['heading']}”" if matrix["heading"] else ""
        yield (
            f"The earlier decision matrix stands{under} as it was written. Its scores were not checked here. "
            "To choose afresh, start a run with --candidate and --prefer."
        )


def _imports(state: State) -> Iterator[str]:
    """How much was examined of this request's reports, and of any earlier one that was too long."""
    current = phase.outcome(state, "imports") or ()
    for report in phase.imported(state):
        if (examined := report.get("examined")) and (report in current or examined["checked"] < examined["of"]):
            yield f"{report['file']}: {_examined(examined)}"


def _examined(examined: Json) -> str:
    text = f"examined {examined['checked']:,} of {count(examined['of'], 'sentence')}"
    if examined["checked"] < examined["of"]:
        text += ", its conclusions, figures and quotations first. To have the rest checked, split the report"
    if examined["uncited"]:
        text += f". Not examined, for want of a citation: {count(examined['uncited'], 'further sentence')}"
    return f"{text}."


def method(parts: Parts) -> Section:
    return parts.shared.method(*_method(parts))


def _method(parts: Parts) -> Iterator[str]:
    state, ledger = parts.state, parts.ledger
    yield from (f"Imported {report['provenance']}" for report in phase.imported(state))
    tally = ", ".join(f"{number} {word}" for word, number in standing.tally(state, ledger).items() if number)
    if tally:
        yield f"In the words of .memlog.md, where a claim is unverified until two publishers bear it out: {tally}."
    if inherited := sum(bool(standing.inherited(state, finding)) for finding in ledger.values()):
        yield f"Of those, {inherited} still have the status that the earlier run gave them, and were not checked here."
    yield from _stops(state)
    yield _validation(state, ledger)
    if any(progress.task.access == "local" for progress in state.tasks.values()):
        asked = count(len(project.questions_for_the_web(state)), "generic question")
        yield f"The project was read by a worker with no web. Of that, researchers got only {asked}."
    if parts.draft.units and (unseen := len(ledger.usable()) - MOST_IN_BRIEF) > 0:
        yield f"A brief holds {MOST_IN_BRIEF} claims, the load-bearing first, so the writer did not see {unseen}."
    if papers := [paper for paper in standing.papers(state).values() if paper["doi"]]:
        answered = sum(not paper["unchecked"] for paper in papers)
        yield f"Retraction notices were looked up for {answered} of {count(len(papers), 'paper')} with a DOI."
        yield from (f"{paper['source']} has a notice: {paper['notice']}." for paper in papers if paper["notice"])


def _stops(state: State) -> Iterator[str]:
    names, alike = {each.id: name_of(each) for each in state.questions}, dict[str, list[str]]()
    for code, stop in rounds.last_stops(state).items():
        if stop["why"]:
            alike.setdefault(f"after round {stop['round']} {rounds.STOPS[stop['why']]}", []).append(
                names.get(code, code)
            )
    yield from (f"{'; '.join(stopped)}: stopped {why}." for why, stopped in alike.items())
    if codes := [code for code, stop in rounds.last_stops(state).items() if stop["why"] == "cap" and stop["leads"]]:
        yield f"The leads that are left are in digests/. To follow them: `--intent deepen --dimension {codes[0]}`."


def _validation(state: State, ledger: Ledger) -> str:
    read = sum(map(_was_read, ledger.values()))
    sought = len(ledger.keys() & checking.cross_checked(state))
    skipped = sum(f.claim.kind != "absence" and not _was_read(f) for f in checking.owed(state, ledger))
    return (
        f"Validation {settings(state.frame).validation}: of {count(len(ledger), 'claim')}, {read} were read "
        f"against their quotes and a second publisher was sought for {sought}."
    ) + (f" {skipped} that this level asks for went unread." if skipped else "")


def _was_read(finding: Finding) -> bool:
    return any(review.verdict in READINGS for review in finding.reviews)


def staleness_map(parts: Parts, sections: Sequence[Section]) -> Section:
    """The cited claims that have a window, the soonest due first. Many undated or current ones are only counted."""
    state = parts.state
    ages = {finding.id: standing.aging(state, finding) for finding in parts.ledger.usable()}
    cited = {finding.id: finding for point in points_in(sections) for finding in point.findings if finding.usable}
    aging = [name for name in cited if ages[name].months is not None]
    undated = [name for name in aging if not ages[name].recheck]
    listed = [name for name in aging if name not in undated or len(undated) <= MOST_REPEATS]
    listed.sort(key=lambda name: ages[name].recheck or standing.today(state))
    said = list(_counts(state, list(ages.values())))
    current = [name for name in listed if standing.is_current(state, cited[name])]
    later = [name for name in current if ages[name].recheck != ages[current[0]].recheck]
    if len(later) > MOST_REPEATS:
        listed = [name for name in listed if name not in later]
        said.append(f"Not listed: {len(later)} read at their authority, good until {ages[later[0]].recheck} or later.")
    intro = " ".join(said)
    if not listed:
        return Section("Staleness map", intro=intro)
    table = Table(COLUMNS, tuple(_row(parts, cited[name], ages[name]) for name in listed))
    timeline = [{"published": ages[name].published, "recheck": ages[name].recheck} for name in listed]
    return Section("Staleness map", intro=intro, table=table, data={"timeline": timeline})


def _counts(state: State, ages: list[standing.Aging]) -> Iterator[str]:
    today = standing.today(state)
    if due := sum(age.is_due(today) for age in ages):
        yield f"Due for a re-check on {today}: {due} of {count(len(ages), 'claim')}."
    elif days := [age.recheck for age in ages if age.recheck]:
        yield f"No claim needs a re-check before {min(days)}."
    if undated := Counter(age.claim_class for age in ages if age.months is not None and not age.recheck):
        classes = ", ".join(f"{name} {number}" for name, number in undated.most_common())
        yield f"Due for want of a date: {undated.total()} ({classes}). `surefoot status --stale` lists them."
    windows = state.frame.pack["freshness"]
    if unclassed := sum(age.months is not None and age.claim_class not in windows for age in ages):
        yield f"Of no class that the pack knows, and so given {standing.USUAL_MONTHS} months: {unclassed}."
    if windowless := sum(age.months is None for age in ages):
        yield f"No window applies to {count(windowless, 'claim')}, which is not the same as fresh."
    if expiry := standing.selection_expiry(state):
        yield f"The selection itself is stale from {expiry}."


def _row(parts: Parts, finding: Finding, age: standing.Aging) -> tuple[str | Point, ...]:
    """Only a claim that is in doubt repeats its mark here."""
    now: str = "current" if standing.is_current(parts.state, finding) else age.state(standing.today(parts.state))
    now += f"; confirmed on {age.confirmed}" if age.confirmed else ""
    doubt = None if finding.status in ("supported", "verified") else parts.status(finding)
    claim = replace(parts.point(finding.claim.statement, [finding]), marks=(doubt,) if doubt else ())
    return claim, age.claim_class, age.published or "undated", str(age.recheck or "now"), now


def deltas(parts: Parts) -> list[Section]:
    return [_delta(parts, delta) for delta in phase.outcomes(parts.state, "delta")]


def _delta(parts: Parts, delta: Json) -> Section:
    points = list(map(Point, delta["warnings"]))
    for row in delta["conclusions"]:
        findings = [finding for finding in map(parts.ledger.find, row["claims"]) if finding and finding.usable]
        if len(findings) == len(row["claims"]):
            point = parts.point(row["text"], findings)
            points.append(replace(point, marks=(*point.marks, INFERENCE)) if row["inference"] else point)
    for outcome, title in refresh.OUTCOMES.items():
        moved = (parts.ledger.find(name) for name, found in delta["claims"].items() if found == outcome)
        if children := tuple(_moved(parts, finding) for finding in moved if finding):
            points.append(Point(title, children=children))
    if sources := delta["new_sources"]:
        more = [f"and {len(sources) - MOST_LISTED} more"] if len(sources) > MOST_LISTED else []
        points.append(Point("New sources", children=tuple(map(Point, [*sources[:MOST_LISTED], *more]))))
    return Section(f"Delta: {delta['intent']} of {delta['date']}", tuple(points), intro=delta["summary"])


def _moved(parts: Parts, finding: Finding) -> Point:
    if finding.usable:
        return parts.claims(finding)
    if standing.inherited(parts.state, finding) and (mark := parts.status(finding)):
        return Point(finding.claim.statement, marks=(Mark(mark.tone, f"{mark.text}; its link is dead"),))
    return fallen(parts, finding, f"Was: {finding.claim.statement}")


def fallen(parts: Parts, finding: Finding, text: str) -> Point:
    """A fallen claim is noted as it was, and never cited as a fact."""
    now = parts.ledger.find(finding.replaced_by)
    why = parts.claims(now, lead="Now:") if now and now.usable else Point(f"Why: {finding.reason}")
    return Point(text, (finding,), marks=tuple(filter(None, [parts.status(finding)])), children=(why,))
