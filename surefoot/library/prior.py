"""Earlier runs in the project: finding them, and taking what they established."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from surefoot.config.load import Config
from surefoot.engine.folders import run_folders
from surefoot.engine.journal import JOURNAL, Run
from surefoot.engine.workflow import ledger_of
from surefoot.errors import InputError
from surefoot.files import read_text
from surefoot.model import Frame, Json
from surefoot.prose.terms import terms
from surefoot.report.claims import established

MOST_RUNS = 3
MOST_CLAIMS = 150  # from each
APPENDIX = re.compile(r"^(`{3,})yaml\n(surefoot: 1\n.*?)^\1$", re.M | re.S)


def with_prior(frame: Frame, config: Config) -> Frame:
    """The frame with the findings of the runs that `--prior` names, or else of the related ones."""
    if frame.options.get("no_prior"):
        if "prior" in frame.options:
            raise InputError("--prior and --no-prior contradict each other. Give one of them.")
        return frame
    if named := frame.options.get("prior"):
        prior = [load_prior(config.root / name) for name in named]
    else:
        folders = run_folders(config, *([config.root / frame.options["output"]] if "output" in frame.options else []))
        prior = list(_related(frame.question, folders))
    return replace(frame, facts=frame.facts | {"prior": _still_believed(prior)}) if prior else frame


def _still_believed(runs: list[Json]) -> list[Json]:
    """Without the claims that one of these runs has already seen leave their sources, which is no news twice."""
    lost = [row for run in runs for row in run.pop("lost", ())]

    def stands(claim: Json) -> bool:
        return not claim["evidence"] or any(row not in lost for row in claim["evidence"])

    return [run | {"claims": list(filter(stands, run["claims"]))} for run in runs]


def load_prior(path: Path) -> Json:
    """`{run, question, date, claims}` from a run folder, or from the YAML appendix of a report on its own."""
    if path.is_file() and not (path.parent / JOURNAL).is_file():
        return _from_appendix(path)
    with (run := Run.open(path)).naming_damage():
        found = established(run.state, ledger_of(run.state))
        rechecked = run.state.checks.get("prior") or ()
        lost = [{"source": row["source"], "quote": row["quote"]} for row in rechecked if row["found"] is False]
    return found | {"claims": found["claims"][:MOST_CLAIMS], "lost": lost}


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


def _related(question: str, folders: Iterable[Path]) -> Iterator[Json]:
    """The closest finished runs. Overlap is taken on the shorter question, so a narrow one finds a broad one."""
    ours = set(terms(question))
    scored = []
    for folder in folders:
        theirs = set(terms(_question_of(folder)))
        shared, fewest = len(ours & theirs), min(len(ours), len(theirs))
        if fewest and shared / fewest >= 0.5 and shared >= min(2, fewest):
            scored.append((shared / len(ours | theirs), folder))
    taken = 0
    for _, folder in sorted(scored, key=lambda pair: -pair[0]):
        with suppress(InputError):  # Someone else's damaged run is no reason to refuse this one.
            if taken < MOST_RUNS and Run.open(folder).state.publication and (prior := load_prior(folder))["claims"]:
                taken += 1
                yield prior


def _question_of(folder: Path) -> str:
    """From the journal's first line alone, as there may be hundreds of runs."""
    try:
        with (folder / JOURNAL).open("rb") as journal:
            return str(json.loads(journal.readline())["frame"]["question"])
    except (OSError, ValueError, KeyError, TypeError):
        return ""
