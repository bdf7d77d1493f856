"""What a recon's report says about its own making: the banners at its top, and its method."""

from collections.abc import Iterator

from surefoot.evidence.states import READINGS, Finding, Ledger
from surefoot.model import Json
from surefoot.state import State
from surefoot.text import count
from surefoot.workflows.deep_recon import checking, phase, rounds, standing, writing
from surefoot.workflows.deep_recon.parts import Parts
from surefoot.workflows.deep_recon.settings import settings

MOST_WARNINGS = 3  # at the top
DRAFTED = "brief.md holds the prompt. Run it in your research tool, save the report, and bring it back with --import."


def banners(parts: Parts) -> Iterator[str]:
    state = parts.state
    if state.frame.options["intent"] == "draft":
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
    for banner in parts.banners():
        yield banner.replace("Partial run.", "An earlier request was partial:", 1) if is_earlier else banner


def _taken_over(state: State, ledger: Ledger) -> Iterator[str]:
    inherited = [finding for finding in standing.in_force(state, ledger) if standing.inherited(state, finding)]
    if unlinked := sum(not standing.has_link(finding) for finding in inherited):
        yield (
            f"For {count(unlinked, 'claim')} of the earlier run, its files do not show beyond doubt which web page, "
            "if any, was the source. None was guessed, so a refresh cannot check them. To research them anew: "
            "`--intent deepen`."
        )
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


def method(parts: Parts) -> Iterator[str]:
    state, ledger = parts.state, parts.ledger
    yield from (f"Imported {report['provenance']}" for report in phase.imported(state))
    tally = ", ".join(f"{number} {word}" for word, number in standing.tally(state, ledger).items() if number)
    if tally:
        yield f"In the words of .memlog.md, where a claim is unverified until two publishers bear it out: {tally}."
    if inherited := sum(bool(standing.inherited(state, finding)) for finding in ledger.values()):
        yield f"Of those, {inherited} still have the status that the earlier run gave them, and were not checked here."
    yield _validation(state, ledger)
    if texts := {row["text"] for row in writing.sentences(parts.draft)}:
        doubted = len(texts & writing.doubts(state).keys())
        checked = len(texts - writing.unread_sentences(state, ledger).keys())
        yield f"{checked} of {count(len(texts), 'sentence')} were read against their quotes; {doubted} lost confidence."
    if papers := [paper for paper in standing.papers(state).values() if paper["doi"]]:
        answered = sum(not paper["unchecked"] for paper in papers)
        yield f"Retraction notices were looked up for {answered} of {count(len(papers), 'paper')} with a DOI."
        yield from (f"{paper['source']} has a notice: {paper['notice']}." for paper in papers if paper["notice"])


def _validation(state: State, ledger: Ledger) -> str:
    read = sum(map(_was_read, ledger.values()))
    sought = len(ledger.keys() & checking.cross_checked(state))
    skipped = sum(f.claim.kind != "absence" and not _was_read(f) for f in checking.owed(state, ledger))
    return (
        f"Validation {settings(state.frame).validation}: of {count(len(ledger), 'claim')}, {read} were read "
        f"against their quotes and a second publisher was sought for {sought}."
    ) + f" {skipped} that this level asks for went unread." * bool(skipped)


def _was_read(finding: Finding) -> bool:
    return any(review.verdict in READINGS for review in finding.reviews)
