"""Framing a run: resolving the request against the project, and making the folder. Nothing launches here."""

import os
import shutil
from collections.abc import Callable
from dataclasses import asdict, replace
from datetime import date
from pathlib import Path

from surefoot import limits
from surefoot.config.bmad import ROOT
from surefoot.config.load import Config, load
from surefoot.config.packs import load_pack
from surefoot.engine import cache, captures, flags
from surefoot.engine.advance import advance, approve
from surefoot.engine.context import gather_context
from surefoot.engine.folders import claim_folder
from surefoot.engine.journal import JOURNAL, Run
from surefoot.engine.personal import PATH_KEYS, TEXT_KEYS
from surefoot.engine.workflow import load as load_workflow
from surefoot.errors import InputError, RefusedError
from surefoot.files import digest, path_from, stored_path, write_atomic
from surefoot.model import Frame, Json, to_json
from surefoot.prose.secrets import redact, safe_line
from surefoot.slug import folder_name, has_words
from surefoot.sources.git import revision
from surefoot.sources.installed import PREFIX as DEPENDENCY
from surefoot.sources.local import check_dependencies
from surefoot.sources.search import blind_note, paid_note, provider
from surefoot.state import State, event

PLAIN_KEYS = (
    *("preset", "subagents", "max_sources_per_round", "max_depth", "validation", "red_team", "use_workflows"),
    *("output_format", "follow_links", "mode", "debate", "small_caps"),
)


def start(
    workflow: str,
    question: str,
    options: Json,
    *,
    cwd: Path,
    worker: str = "",
    prepare: Callable[[Run], None] = lambda run: None,
) -> Run:
    """A run that awaits approval. `worker` names what will run its tasks; without one, a lead agent does.

    `prepare` puts into a new folder what has to be there before the journal says that the run has started.
    """
    config = load(cwd)
    frame, context = _frame(workflow, question, options, config, cwd, worker)
    folder = load_workflow(workflow).place(frame, config, cwd) or claim_folder(wanted_folder(frame, config))
    if (folder / JOURNAL).is_file():
        if is_busy((run := Run.open(folder)).state):
            raise RefusedError(f"{folder} has work under way. End that first: surefoot next {folder} --finish")
        return _reframe(run, frame, context, config)
    run, is_ours = Run(folder), not (folder.is_dir() and any(folder.iterdir()))
    try:
        prepare(run)
        if not (attributes := run.path(".gitattributes")).exists():
            write_atomic(attributes, "# Digests cover these files' exact bytes.\n* -text\n")
        for text in context:
            cache.store_text(run, text)
        _keep_personal(run, frame, config)
        run.record(event("started", id=run.folder.name, frame=_rooted(frame, run, config), **_commit(frame, config)))
        return _settle(run)
    except OSError:
        if is_ours:  # Nobody has been told of it, and the next try makes another.
            shutil.rmtree(folder, ignore_errors=True)
        raise


def is_busy(state: State) -> bool:
    """Whether work was approved and has not been published since."""
    marks = [entry["type"] for entry in state.history if entry["type"] in ("approved", "published")]
    return not state.publication and marks[-1:] == ["approved"]


def _settle(run: Run) -> Run:
    """Render a new frame. A plan with no step and no worker launches nothing, so there is nothing to approve."""
    envelope = run.state.frame.envelope
    if not envelope.steps and not envelope.concurrency:
        approve(run, "nobody")
    advance(run, outside_work=False)
    return run


def amend(run: Run, question: str, options: Json, *, cwd: Path) -> Run:
    """Change an unfinished run's question or flags. It then needs approval again."""
    earlier = run.state.frame
    reopen = load_workflow(earlier.workflow).reopen
    if run.state.publication and not reopen:
        raise RefusedError(f"{run.folder} is finished. Start a new run, with --follow to go on from this one.")
    if question and run.state.steps:
        raise RefusedError("Work on this question has begun. Start a new run for another one.")
    if run.state.publication:
        options = reopen | options | {"run_folder": str(run.folder)}
        return start(earlier.workflow, earlier.question, options, cwd=cwd, worker=earlier.worker)
    config = load(run.root)
    # Paths in the earlier flags are relative to the root, as the frame keeps them.
    kept = {
        name: _absolute(value, run.root) if name in flags.PATHS else value for name, value in earlier.options.items()
    }
    frame, context = _frame(earlier.workflow, question or earlier.question, kept | options, config, cwd, earlier.worker)
    return _reframe(run, frame, context, config)


def change_worker(run: Run, worker: str) -> None:
    """Hand an unfinished run to another kind of worker, which is a change that needs approval again."""
    with run.editing():
        frame = replace(run.state.frame, worker=worker)
        if frame != run.state.frame and not run.state.publication:
            run.append(event("framed", frame=replace(frame, envelope=load_workflow(frame.workflow).envelope(frame))))


def _reframe(run: Run, frame: Frame, context: list[str], config: Config) -> Run:
    with run.editing():
        for text in context:
            cache.store_text(run, text)
        _keep_personal(run, frame, config)
        frame = _rooted(frame, run, config)
        if run.state.publication or to_json(frame) != to_json(run.state.frame):
            run.append(event("framed", frame=frame, new_phase=bool(run.state.publication), **_commit(frame, config)))
    return _settle(run)


def _frame(name: str, question: str, options: Json, config: Config, cwd: Path, worker: str) -> tuple[Frame, list[str]]:
    workflow = load_workflow(name)
    flags.check(workflow, options)
    options = workflow.options(options, cwd)
    options |= {key: _from_root(key, options[key], cwd, config.root) for key in flags.PATHS if key in options}
    context = gather_context(config, options.get("context", ()))
    network = captures.network()
    frame = Frame(
        name,
        _question(question),
        date.today().isoformat(),
        root=str(config.root),
        options=options,
        scope=tuple(options.get("scope", ())),
        config=_settings(config),
        pinned=tuple(key for key in PLAIN_KEYS if config.pinned(key)),
        pack=asdict(load_pack(config, options["type"])) if "type" in options else {},
        context={label: digest(text) for label, text in context.items()},
        worker=worker,
        search=provider(network) or "",
    )
    check_dependencies(config.root, frame.scope)
    frame = workflow.prepare(frame, config, cwd)
    envelope = workflow.envelope(frame)
    calls = sum(step.workers * step.calls for step in envelope.steps)
    searching = [paid_note(network, calls), blind_note(network, worker, os.environ)] if calls else []
    warnings = (*filter(None, searching), *config.warnings, *frame.pack.get("warnings", ()))
    return replace(frame, envelope=replace(envelope, notes=(*envelope.notes, *warnings))), list(context.values())


def _question(text: str) -> str:
    if len(text) > limits.QUESTION_CHARS:
        limit = f"the limit of {limits.QUESTION_CHARS:,} characters"
        raise InputError(f"The question is over {limit}. Shorten it, and pass the background with --context FILE.")
    question = safe_line(text)
    if not has_words(question):
        raise InputError("The question is empty. Put it in quotes after the workflow's name.")
    return question


def _settings(config: Config) -> Json:
    texts = {key: [text for whole in config.texts(key) for text in _items(key, whole)] for key in TEXT_KEYS}
    for key, found in texts.items():
        if key != "banned_sources" and sum(map(len, found)) > limits.SETTING_CHARS:
            limit = f"the limit of {limits.SETTING_CHARS:,} characters"
            raise InputError(f"{key} in {config.origins[key]} is over {limit}, with the files that it names. Trim it.")
    return {key: config.workflow[key] for key in PLAIN_KEYS} | {key: found for key, found in texts.items() if found}


def _items(key: str, text: str) -> list[str]:
    """A file of banned sources has one on each line."""
    if key != "banned_sources":
        return [text]
    return [line for line in map(str.strip, text.splitlines()) if line and not line.startswith("#")]


def _keep_personal(run: Run, frame: Frame, config: Config) -> None:
    """Set aside what the journal may not hold: the user's own settings, secrets, and this machine's paths."""
    root = config.root.as_posix()
    entries = [(key, entry) for key in TEXT_KEYS for entry in config.texts_with_layers(key)]
    texts = [(text, entry.layer) for key, entry in entries for text in _items(key, entry.value)]
    shared = {text for text, layer in texts if not layer.personal and redact(text).text == text}
    named = [frame.options.get(key, ()) for key in PATH_KEYS]
    paths = [*frame.context, *(path for each in named for path in ([each] if isinstance(each, str) else each))]
    secret = [text for text, _ in texts if text not in shared] + [path for path in paths if Path(path).is_absolute()]
    portable = {text.replace(root, ROOT): text for text in shared if root in text}
    if not run.folder.is_relative_to(config.root):
        portable[stored_path(run.folder, config.root)] = frame.root
    run.personal.keep(secret, portable)


def _commit(frame: Frame, config: Config) -> Json:
    """Where the files that the run may cite stand, for permalinks."""
    head = revision(config.root) if frame.scope else None
    return {"commit": head[0]} if head else {}


def _from_root(flag: str, value: str | list[str], cwd: Path, root: Path) -> str | list[str]:
    """Paths as the journal keeps them: from the project's root, so that a committed run holds in any checkout."""
    if not isinstance(value, str):
        return [str(_from_root(flag, item, cwd, root)) for item in value]
    if flag == "scope" and value.startswith(DEPENDENCY):
        return value
    path = (cwd / Path(value).expanduser()).resolve()
    if flag != "output" and not path.exists():
        path = (root / value).resolve()
        if not path.exists():
            raise InputError(f"--{flag} {value}: there is no such file or folder. Check the path.")
    return path_from(root, path) if flag in PATH_KEYS else stored_path(root, path)


def _absolute(value: str | list[str], root: Path) -> str | list[str]:
    if not isinstance(value, str):
        return [str(_absolute(item, root)) for item in value]
    return value if value.startswith(DEPENDENCY) else str(root / value)


def _rooted(frame: Frame, run: Run, config: Config) -> Frame:
    inside = run.folder.is_relative_to(config.root)
    return replace(frame, root=stored_path(run.folder, config.root)) if inside else frame


def output_folder(frame: Frame, config: Config) -> Path:
    return config.root / frame.options["output"] if "output" in frame.options else config.output_folder()


def wanted_folder(frame: Frame, config: Config) -> Path:
    kind = frame.pack.get("code", frame.workflow)
    name = folder_name(config.workflow["run_folder_pattern"], kind, frame.question, frame.date)
    return output_folder(frame, config) / (name.replace("/", "-") if "output" in frame.options else name)
