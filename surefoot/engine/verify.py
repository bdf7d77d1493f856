"""Checking that a run's journal, captures and rendered files agree."""

from pathlib import Path

from surefoot.engine import cache, publish
from surefoot.engine.journal import JOURNAL, Run, altered
from surefoot.engine.workflow import load
from surefoot.errors import DamagedJournalError, RefusedError, Verification
from surefoot.files import digest
from surefoot.model import Evidence


def verify_run(folder: Path, found: Verification) -> None:
    try:
        run = Run.open(folder)
        with run.naming_damage():
            _journal(run, found)
            _quotes(run, _captures(run, found), found)
            _files(run, found)
            load(run.state.frame.workflow).verify(run, found)
    except DamagedJournalError as error:
        found.add("JOURNAL_ALTERED", JOURNAL, str(error))


def _journal(run: Run, found: Verification) -> None:
    events, approved = run.events(), False
    for number in altered(events):
        found.add("JOURNAL_ALTERED", JOURNAL, f"Event {number} is not as it was written. Restore the file.")
    for entry in events:
        if entry["type"] == "issued" and not approved:
            found.add("UNAPPROVED_WORK", JOURNAL, f"Task {entry['task']} was issued with no approval in force.")
        approved = entry["type"] == "approved" or (approved and entry["type"] not in ("framed", "unapproved"))
    found.examined["events"] = len(events), len(events)
    rendered, published = {*run.state.files, *run.state.beside}, run.state.publication or {}
    expected = [published["report"]] if published.get("report") else []
    present = [name for name in ("report.md", "plan.md", "packet.md") if not published and run.path(name).is_file()]
    if any(name not in rendered for name in (*expected, *present)):
        fix = "If the run was killed at its very end, `surefoot render` completes it."
        found.add("JOURNAL_ALTERED", JOURNAL, f"The journal ends before the report was recorded. {fix}")


def _captures(run: Run, found: Verification) -> dict[str, str]:
    """The captured texts that are intact, by digest."""
    names = {source.digest: ref for ref, source in run.state.sources.items() if source.digest}
    names |= {item.digest: item.source for item in _matched(run)}
    texts = {key: text for key in names if (text := cache.load_text(run, key)) is not None}
    for key in [key for key, text in texts.items() if digest(text) != key]:
        found.add("CAPTURE_ALTERED", "cache", f"The captured text of {names[key]} has changed since it was read.")
    if missing := len(names) - len(texts):
        why = "The cache is not committed, so a checkout has none; their quotes could not be checked."
        found.add("CAPTURE_MISSING", "cache", f"{missing} of {len(names)} captures are not here. {why}", "warning")
    found.examined["captures"] = len(texts), len(names)
    return {key: text for key, text in texts.items() if digest(text) == key}


def _matched(run: Run) -> list[Evidence]:
    return [item for item in run.state.evidence if item.grade == "matched"]


def _quotes(run: Run, texts: dict[str, str], found: Verification) -> None:
    matched = _matched(run)
    checkable = [item for item in matched if item.digest in texts]
    for item in checkable:
        if item.quote not in texts[item.digest]:
            found.add("QUOTE_NOT_IN_CAPTURE", JOURNAL, f"A quote recorded as matched is not in {item.source}.")
    found.examined["quotes"] = len(checkable), len(matched)


def _files(run: Run, found: Verification) -> None:
    state = run.state
    for name, expected in state.files.items():
        try:
            actual = publish.digest_of(publish.place(run, name))
        except RefusedError as error:
            found.add("PATH_ESCAPE", name, str(error))
            continue
        if actual is None:
            found.add("FILE_MISSING", name, f"{name} is missing. `surefoot render` writes it again.")
        elif actual != expected:
            fix = "`surefoot render` writes the checked text beside it."
            found.add("FILE_EDITED", name, f"{name} is not what the journal renders. {fix}")
    for name, other in state.beside.items():
        if publish.digest_of(publish.place(run, name)) not in (None, state.files[other]):
            found.add("FILE_EDITED", name, f"{name} was edited. The checked text is in {other}.")
    found.examined["files"] = len(state.files), len(state.files)
