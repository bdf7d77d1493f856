"""How each installed skill compares with the one in this release."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from surefoot import __version__
from surefoot.install import catalogue
from surefoot.install.changes import Selection, plan_refresh
from surefoot.install.lock import read_lock, release
from surefoot.install.plan import Plan
from surefoot.install.scope import Scope
from surefoot.install.steps import Step


@dataclass(frozen=True)
class SkillStatus:
    """`status` is current, edited, outdated, newer, not-bundled, or not-installed for one that is new in its pack."""

    name: str
    pack: str
    scope: str
    version: str | None
    status: str
    harnesses: Sequence[str]
    files: Sequence[str]
    edited: Sequence[str]


def pending_update(scope: Scope) -> Plan:
    return plan_refresh(scope, read_lock(scope), Selection())


def skill_statuses(plan: Plan) -> list[SkillStatus]:
    """From the plan of a full update. Agents, rules and the quick reference count with each skill that uses them."""
    statuses = []
    for skill in {**plan.before.skills, **plan.after.skills}:
        owners = (skill, "") if catalogue.command(skill) else (skill,)
        steps = [step for step in plan.steps if step.spot.skill in owners]
        version = plan.before.skills.get(skill)
        status = SkillStatus(
            name=skill,
            pack=catalogue.skill_packs()[skill],
            scope=plan.scope.name,
            version=version,
            status=_status(skill, version, steps),
            harnesses=plan.before.harnesses,
            files=[step.spot.name for step in steps if step.spot.recorded],
            edited=[step.spot.name for step in steps if step.action == "keep"],
        )
        statuses.append(status)
    return statuses


def _status(skill: str, version: str | None, steps: Sequence[Step]) -> str:
    if version is None:
        return "not-installed"
    if release(version) > release(__version__):
        return "newer"
    if not catalogue.is_shipped(skill):
        return "not-bundled"
    if version != __version__ or any(step.writes for step in steps):
        return "outdated"
    return "edited" if any(step.action == "keep" for step in steps) else "current"


def describe(selection: Selection) -> dict[str, Any]:
    """What the catalogue says of a skill or pack."""
    if selection.pack:
        pack = catalogue.find_pack(selection.pack)
        return {"name": pack.name, "kind": "pack", "description": pack.description, "needs": pack.needs}
    pack = catalogue.find_pack(catalogue.skill_packs()[selection.skill])
    skill = selection.skill
    description = catalogue.skill_texts(skill)[0] if catalogue.is_shipped(skill) else "Not part of this release."
    return {"name": skill, "kind": "skill", "description": description, "needs": pack.needs}
