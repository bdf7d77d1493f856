"""What `/deep-research` needs from outside: earlier runs, a debating skill, and the folder for plans."""

from dataclasses import replace
from pathlib import Path

from surefoot.config.load import Config, load
from surefoot.engine.journal import Run
from surefoot.files import path_from
from surefoot.library.prior import with_prior
from surefoot.model import Frame

BRAINSTORM_SKILLS = [f"{harness}/skills/codex-brainstorm/SKILL.md" for harness in (".claude", ".agents", ".codex")]


def prepare(frame: Frame, config: Config, cwd: Path) -> Frame:

    facts: dict[str, object] = {}
    if any((top / skill).is_file() for top in (config.root, Path.home()) for skill in BRAINSTORM_SKILLS):
        facts["brainstorm"] = True
    if plans := config.plan_folder():
        facts["plans"] = path_from(config.root, plans)
    return with_prior(replace(frame, facts=facts), config)


def plan_folder(run: Run) -> Path | None:
    """As the project's config has it now: a journal, which anyone may have written, cannot grant a place to write."""

    return load(run.root).plan_folder()
