"""What a new run is told of earlier ones. It goes into that run's journal and briefs, so privacy is decided here."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from surefoot import limits
from surefoot.config.load import Config
from surefoot.documents.document import UnreadableError
from surefoot.engine import captures
from surefoot.engine.journal import JOURNAL, Run
from surefoot.engine.start import wanted_folder
from surefoot.errors import InputError
from surefoot.files import read_text
from surefoot.library import history
from surefoot.library.follow import following
from surefoot.library.recall import Hit, recall
from surefoot.library.rows import claim_rows
from surefoot.library.standing import Withdrawn, statement_key
from surefoot.model import Frame, Json
from surefoot.prose.terms import terms
from surefoot.sources.local import Scope

MOST_RUNS = 5
MOST_CLAIMS = 150  # of those recalled, and from each run that is named
MOST_RETRACTED = 20
TOLD = ("statement", "why", "instead", "evidence")  # of one that was retracted
APPENDIX = re.compile(r"^(`{3,})yaml\n(surefoot: 1\n.*?)^\1$", re.M | re.S)


@dataclass(frozen=True)
class Audience:
    """The new run."""

    web: bool  # Its planner writes questions for tasks that read the web.
    files: Scope

    def may_see(self, claim: Json) -> bool:
        """A local claim goes only to a run that stays off the web, and could have read all its files itself."""
        if not claim["local"]:
            return True
        return not self.web and bool(claim["sources"]) and all(map(self._may_read, claim["sources"]))

    def _may_read(self, ref: str) -> bool:
        try:
            self.files.resolve(ref)
        except UnreadableError as error:
            return error.kind == "not-found" and ":" not in ref  # A file that has gone from the scope is news.
        return True


def with_prior(frame: Frame, config: Config, *, web: bool = True, leads: bool = True) -> Frame:
    """The frame with what `--follow` or `--prior` names, or else with recalled `leads`. And with what was retracted."""
    if frame.options.get("no_prior") and (
        other := next((key for key in ("prior", "follow") if key in frame.options), "")
    ):
        raise InputError(f"--{other} and --no-prior contradict each other. Give one of them.")

    @cache
    def is_private(folder: Path) -> bool:
        """Whether the team would see, through the new run, one that is kept from them."""
        is_hidden = history.is_ignored(config.root, folder / JOURNAL)
        return is_hidden and not history.is_ignored(config.root, wanted_folder(frame, config) / JOURNAL)

    followed: set[str] = set()
    if "follow" in frame.options:
        frame = following(frame, config, web=web, is_private=is_private(config.root / frame.options["follow"]))
        earlier = Run.open(config.root / frame.options["follow"]).state
        followed = {statement_key(claim.statement) for claim in earlier.claims}
    audience = Audience(web, Scope(config.root, tuple((config.root / name).resolve() for name in frame.scope)))
    found = recall(
        config, frame.question, *([config.root / frame.options["output"]] if "output" in frame.options else [])
    )
    needed = _words_needed(frame.question)

    def may_tell(hit: Hit) -> bool:
        return audience.may_see(hit.claim) and not is_private(hit.folder)

    # One that is only near the subject costs a line, and its return would cost the user's trust.
    near = (hit for hit in found.retracted if hit.in_all or statement_key(hit.claim["statement"]) in followed)
    retracted = [{key: hit.claim[key] for key in TOLD} for hit in filter(may_tell, near)]
    close = (hit for hit in found.hits if hit.in_all >= needed)
    if named := frame.options.get("prior"):
        withdrawn = Withdrawn(hit.claim for hit in found.retracted)
        prior = [_named(config.root / name, audience, withdrawn) for name in named]
    else:
        prior = [] if not leads or {"no_prior", "follow"} & frame.options.keys() else _by_run(filter(may_tell, close))
    facts = {"prior": prior, "retracted": retracted[:MOST_RETRACTED]}
    return replace(frame, facts=frame.facts | {key: rows for key, rows in facts.items() if rows})


def _words_needed(question: str) -> int:
    """Half of a short question's words, and a falling share of a long one's."""
    words = min(len(set(terms(question))), limits.RECALL_WORDS)
    return min(words, max(2, min((words + 1) // 2, 3 + words // 8)))


def _by_run(hits: Iterable[Hit]) -> list[Json]:
    """`{run, question, date, claims}`, the closest run first, with each statement once."""
    runs: dict[Path, list[Json]] = {}
    seen: set[str] = set()
    for hit in hits:
        if (key := statement_key(hit.claim["statement"])) not in seen and (hit.folder in runs or len(runs) < MOST_RUNS):
            seen.add(key)
            runs.setdefault(hit.folder, []).append(hit.claim)
        if len(seen) == MOST_CLAIMS:
            break
    return [_prior(folder.name, claims[0]["question"], claims[0]["date"], claims) for folder, claims in runs.items()]


def _prior(run: str, question: str, date: str, claims: list[Json]) -> Json:
    kept = [{key: claim[key] for key in ("id", "statement", "status", "evidence")} for claim in claims[:MOST_CLAIMS]]
    return {"run": run, "question": question, "date": date, "claims": kept}


def _named(path: Path, audience: Audience, withdrawn: Withdrawn) -> Json:
    """From a run folder, or from the YAML appendix of a report on its own."""
    if path.is_file() and not (path.parent / JOURNAL).is_file():
        found = _from_appendix(path)
        about, claims = (found["run"], found["question"], found["date"]), list(map(_with_reach, found["claims"]))
    else:
        run = Run.open(path).sound()
        about, claims = (run.state.id, run.state.frame.question, run.state.frame.date), claim_rows(run)
    standing = (claim for claim in claims if not withdrawn.holds(claim))
    return _prior(*about, list(filter(audience.may_see, standing)))


def _with_reach(claim: Json) -> Json:
    sources = [row["source"] for row in claim["evidence"]]
    return claim | {
        "sources": sources,
        "local": not sources or any(captures.identify(s).reach != "web" for s in sources),
    }


def _from_appendix(path: Path) -> Json:
    import yaml

    fix = "Name a run folder, or a research.md whose YAML appendix is as Surefoot wrote it."
    if not (block := APPENDIX.search(read_text(path))):
        raise InputError(f"--prior {path} is no run and has no YAML appendix. {fix}")
    try:
        if any(isinstance(token, yaml.AliasToken) for token in yaml.scan(block[2])):
            raise ValueError  # We write none, and a few can stand for gigabytes.
        data = yaml.safe_load(block[2])
        claims = [
            {key: str(claim[key]) for key in ("id", "statement", "status")}
            | {"evidence": [{key: str(row[key]) for key in ("source", "quote")} for row in claim["evidence"]]}
            for claim in data["claims"][:MOST_CLAIMS]
        ]
        return {key: str(data[key]) for key in ("run", "question", "date")} | {"claims": claims}
    except (yaml.YAMLError, KeyError, TypeError, ValueError, RecursionError):
        raise InputError(f"The YAML appendix of {path} is damaged. {fix}") from None
