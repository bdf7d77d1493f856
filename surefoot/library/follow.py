"""A follow-up: a new run that starts with an earlier one's captures, and the claims that they still bear out."""

import time
from dataclasses import replace

from surefoot.config.load import Config, load
from surefoot.engine import cache, captures, trust
from surefoot.engine.actions import capture_all
from surefoot.engine.journal import Run
from surefoot.engine.workflow import Check, ledger_of
from surefoot.errors import InputError, RefusedError
from surefoot.evidence.banned import is_banned
from surefoot.evidence.states import Finding
from surefoot.library.recall import withdrawn_in
from surefoot.library.recheck import Today, code_as_read
from surefoot.library.rows import is_local, local_sources
from surefoot.library.standing import LOCAL, WEB, in_force, stated
from surefoot.model import Claim, Evidence, Frame, Json, Review, Source, to_json
from surefoot.state import seconds

FRESH_DAYS = 7  # A page captured longer ago is fetched again.


def following(frame: Frame, config: Config, *, web: bool, is_private: bool) -> Frame:
    """The frame of a run that `--follow` starts. Unless given a scope, it reads the files that the earlier one could.

    `is_private` says that git ignores the earlier run but will not ignore this one.
    """
    earlier = Run.open(config.root / frame.options["follow"]).sound()
    if not earlier.state.publication:
        raise RefusedError(f"{earlier.folder} is not finished. End it first: surefoot next {earlier.folder} --finish")
    if "prior" in frame.options:
        raise InputError("--follow and --prior contradict each other. Give one of them.")
    facts = {"run": earlier.state.id, "question": earlier.state.frame.question, "web": web}
    if "scope" not in frame.options and not is_private:
        # A journal may have come with a clone, so it grants nothing outside the project.
        paths = ((name, (config.root / name).resolve()) for name in earlier.state.frame.scope)
        inside = tuple(name for name, path in paths if path.is_relative_to(config.root) and path.exists())
        if frame.options.get("fact"):  # Nobody approves it, so it may read only what any run in this project would.
            inside = tuple(name for name in inside if trust.is_open(config.root, config.root / name))
        frame = replace(frame, scope=inside or frame.scope)
    return replace(frame, facts=frame.facts | {"follow": facts})


def carry(run: Run, folder: str) -> Json:
    """No model works here, and no budget is spent. What is local and what is from the web keep apart, by `task`."""
    earlier = Run.open(run.root / folder).sound()
    state, ledger, local = earlier.state, ledger_of(earlier.state), local_sources(earlier.state)
    withdrawn = withdrawn_in(load(run.root))
    findings = [each for each in in_force(state, ledger) if not withdrawn.holds(stated(ledger, each))]
    texts = _bring_sources(run, earlier, local, {item.source for each in findings for item in each.evidence})
    claims: dict[str, Claim] = {}
    reviews: list[Review] = []
    for finding in findings:
        task = LOCAL if is_local(state, ledger, finding, local) else WEB
        found = {item: _found_again(run, item, texts) for item in finding.evidence}
        premises = [claims.get(ledger.aliases.get(name, name)) for name in finding.claim.premises]
        may_hold = task == WEB or run.state.frame.scope
        if may_hold and (found or premises) and all(found.values()) and all(premises):
            name = f"{task}.{sum(claim.task == task for claim in claims.values()) + 1}"
            evidence = {item: new for item, new in found.items() if new}
            claim, judged = _renamed(finding, name, task, evidence)
            claims[finding.id] = replace(claim, premises=tuple(each.id for each in premises if each))
            reviews += judged
    return {
        "claims": to_json(list(claims.values())),
        "reviews": to_json(reviews),
        "web": sorted(texts.keys() - local),
        "local": sorted(texts.keys() & local),
        "dropped": len(findings) - len(claims),
    }


CARRY = Check("follow", lambda state: state.frame.options.get("follow"), carry)


def _bring_sources(run: Run, earlier: Run, local: set[str], cited: set[str]) -> dict[str, Today]:
    """Fresh pages come from the earlier cache. Files, and the cited pages that it lacks, are read again."""
    frame, wanted = run.state.frame, []
    for ref, source in earlier.state.sources.items():
        has_reach = (source.kind == "file" or frame.facts["follow"]["web"]) and (frame.scope or ref not in local)
        if source.kind not in ("url", "file") or not source.digest or not has_reach or is_banned(run.state, ref):
            continue
        if (source.kind == "url" and _copy(run, earlier, source)) or ref in cited:
            wanted.append(ref)
    return {
        ref: Today.captured(run, source, code_as_read(earlier, earlier.state.sources[ref]))
        for ref, source in capture_all(run, wanted).items()
        if source and source.digest
    }


def _copy(run: Run, earlier: Run, source: Source) -> bool:
    is_fresh = time.time() - seconds(source.at) < FRESH_DAYS * 86_400
    document = cache.load_document(earlier, source.digest) if is_fresh else None
    if document and source.ref not in run.state.sources:
        captures.record(run, source, document)
    return document is not None


def _found_again(run: Run, item: Evidence, texts: dict[str, Today]) -> Evidence | None:
    if item.grade != "matched" or not (today := texts.get(item.source)):
        return None
    if (key := run.state.sources[item.source].digest) == item.digest:
        return item
    standing = today.standing(item.quote, item.lines)
    stands = standing.found and item.quote in (today.text or "")
    return replace(item, digest=key, lines=standing.lines, before="", after="") if stands else None


def _renamed(finding: Finding, name: str, task: str, found: dict[Evidence, Evidence]) -> tuple[Claim, list[Review]]:
    """With the reviews that gave it its state."""
    brought = {item for review in finding.reviews for item in review.evidence} - set(finding.claim.evidence)
    own = tuple(new for item, new in found.items() if item not in brought)
    reviews = [
        replace(each, claim=name, task=task, other="", evidence=tuple(found[e] for e in each.evidence if e in found))
        for each in finding.reviews
    ]
    return replace(finding.claim, id=name, key=name, task=task, question="", evidence=own), reviews
