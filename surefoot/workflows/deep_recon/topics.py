"""Finding the folder of a recon's topic on a later day, and what a new request takes over from the earlier ones."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from surefoot.config.load import Config
from surefoot.engine.folders import folders_with, usual_place
from surefoot.engine.journal import JOURNAL, Run
from surefoot.engine.start import is_busy
from surefoot.errors import InputError, RefusedError, did_you_mean
from surefoot.files import stored_path
from surefoot.model import Frame, Json
from surefoot.slug import has_words, slug
from surefoot.state import State
from surefoot.workflows.deep_recon import amending, phase, standing
from surefoot.workflows.deep_recon.bmad import takeover
from surefoot.workflows.deep_recon.settings import MEMLOG

KEPT = ("type", "decision", "shape", "gate", "prefer", "candidate", "preset", "validation", "html", "scope")
LATER = ("refresh", "deepen", "amend")  # the intents that need a report
KEPT_FROM_DRAFT = ("tool", "dimension")


@dataclass(frozen=True)
class Folder:
    path: Path
    topic: str
    options: Json  # of the requests that it has served, the latest on top
    state: State | None  # None for a folder that another tool wrote

    @property
    def intents(self) -> set[str]:
        own = phase.intents(self.state) if self.state else set()
        return own | ({"run"} if takeover.is_foreign(self.path) else set())


def recon_folders(config: Config, output: Path | None = None) -> list[Path]:
    """The folders that hold a memlog or a journal, the last changed first."""
    place = (output, 1) if output else usual_place(config)
    return folders_with((JOURNAL, MEMLOG), [place])


def read_folder(path: Path) -> Folder:
    state = Run.open(path).state if (path / JOURNAL).is_file() else None
    if state and state.frame.workflow != "deep-recon":
        raise InputError(f"{path} is a {state.frame.workflow} run. Name a deep-recon folder, or start a new one.")
    if takeover.is_foreign(path):
        about = takeover.read_memlog(path).front_matter
        options = {key: about[key] for key in ("type", "decision") if has_words(about.get(key, ""))}
        return Folder(path, about["topic"] if has_words(about.get("topic", "")) else path.name, options, state)
    if not state:
        raise InputError(f"{path} holds neither {JOURNAL} nor {MEMLOG}. Name a deep-recon run's folder.")
    return Folder(path, state.frame.question, _kept(state), state)


def _kept(state: State) -> Json:
    kept: Json = {}
    for frame in phase.approved_frames(state):
        options = {**frame["options"], "type": frame["pack"]["code"]}
        names = KEPT + KEPT_FROM_DRAFT if options["intent"] == "draft" else KEPT
        kept = {name: options[name] for name in names if name in options}
    return kept


def find(frame: Frame, config: Config, cwd: Path) -> Folder | None:
    """The folder that the request goes into, or None for a new one."""
    intent, named = frame.options["intent"], _named(frame, config, cwd)
    output = config.root / frame.options["output"] if "output" in frame.options else None
    known = [read_folder(named)] if named else list(_readable(config, output))
    same = known if named else [folder for folder in known if _is_about(folder, frame)]
    if intent == "run" and not named:
        # A second run of a topic is a fresh start; the first goes where its draft or imports are.
        same = [folder for folder in same if folder.intents and folder.intents <= {"draft", "process"}]
        return next((folder for folder in same if not (folder.state and is_busy(folder.state))), None)
    if intent in LATER:
        same = [folder for folder in same if folder.intents - {"draft"}]
        if not same:
            hint = did_you_mean(frame.question, {folder.topic for folder in known} - {frame.question})
            fix = "Name its folder with --run-folder, or research it first."
            raise InputError(f"There is no report on {frame.question!r} to {intent}.{hint} {fix}")
    return next((folder for folder in same if named or folder.intents), None)


def _named(frame: Frame, config: Config, cwd: Path) -> Path | None:
    """By the flag, or in the topic's place."""
    if "run_folder" in frame.options:
        path: Path = config.root / frame.options["run_folder"]
        return path.parent if path.is_file() else path
    with suppress(OSError, ValueError):  # Most topics are no valid path.
        if any((cwd / frame.question / name).is_file() for name in (JOURNAL, MEMLOG)):
            return (cwd / frame.question).resolve()
    return None


def _readable(config: Config, output: Path | None) -> Iterator[Folder]:
    for path in recon_folders(config, output):
        with suppress(InputError):  # Another workflow's run, or a damaged one, is no reason to refuse this request.
            yield read_folder(path)


def _is_about(folder: Folder, frame: Frame) -> bool:
    is_of_type = not frame.pack or folder.options.get("type", frame.pack["code"]) == frame.pack["code"]
    return is_of_type and slug(folder.topic) == slug(frame.question)


def continuing(frame: Frame, folder: Folder, config: Config) -> Frame:
    """The request with what it leaves unsaid taken from the folder."""
    intent = frame.options["intent"]
    if takeover.is_foreign(folder.path) and intent in ("draft", "amend"):
        raise RefusedError(
            f"Another tool wrote {folder.path}. Refresh it first, or start afresh with --output elsewhere."
        )
    if takeover.is_foreign(folder.path) and intent == "refresh" and not takeover.read_memlog(folder.path).claims():
        fix = "Bring its report in with --import instead."
        raise InputError(f"{folder.path / MEMLOG} lists no claim, so there is nothing to refresh. {fix}")
    dropped: tuple[str, ...] = KEPT_FROM_DRAFT if intent in LATER else ()
    dropped += ("gate", "prefer", "candidate") if frame.options.get("shape") == "explore" else ()
    kept = {name: value for name, value in folder.options.items() if name not in (*frame.options, *dropped)}
    path = folder.path.resolve()
    where = stored_path(config.root, path)
    taken_over = takeover.is_foreign(path) or bool(folder.state and standing.taken_over(folder.state))
    continues = taken_over or bool(folder.state and _has_report(folder.state))
    facts = frame.facts | {"kept": sorted(kept), "continues": continues, "taken_over": taken_over}
    options = kept | frame.options | {"run_folder": where}
    if intent == "amend":
        if not (folder.state and (earlier := phase.last_published(folder.state))):
            raise RefusedError(f"{folder.path} is not finished. Change its plan with: surefoot amend {folder.path}")
        options |= amending.added_to(earlier, frame)
    return replace(frame, question=folder.topic, options=options, scope=tuple(options.get("scope", ())), facts=facts)


def _has_report(state: State) -> bool:
    return any(event["type"] == "published" and event["intent"] != "draft" for event in state.history)
