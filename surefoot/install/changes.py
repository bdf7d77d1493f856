"""Install, update and remove: each turns a request into the lock that should hold afterwards, and plans for it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from surefoot import __version__
from surefoot.errors import InputError, RefusedError, did_you_mean
from surefoot.install import catalogue, origin
from surefoot.install.harnesses import detect, harnesses, named, titles
from surefoot.install.lock import Lock, read_lock, release
from surefoot.install.plan import Plan, make_plan
from surefoot.install.scope import Scope, user_scope


@dataclass(frozen=True)
class Selection:
    """One skill, one pack, or with neither, everything."""

    skill: str = ""
    pack: str = ""

    def skills(self) -> set[str]:
        if self.skill:
            return {self.skill}
        return {skill for skill, pack in catalogue.skill_packs().items() if self.pack in (pack, "")}

    def is_in(self, lock: Lock) -> bool:
        if self.skill:
            return self.skill in lock.skills
        return self.pack in catalogue.with_needs(lock.packs) if self.pack else not lock.is_empty


def select(name: str = "", pack: str = "") -> Selection:
    """A name is a skill's, unless only a pack has it."""
    if name in catalogue.skill_packs():
        return Selection(skill=name)
    if name and name not in catalogue.packs():
        hint = did_you_mean(name, [*catalogue.skill_packs(), *catalogue.packs()])
        raise InputError(f"No skill or pack is called {name!r}.{hint} `surefoot tools list` shows what is installed.")
    return Selection(pack=catalogue.find_pack(name or pack).name if name or pack else "")


def plan_install(
    scope: Scope, pack: str, harness_names: Sequence[str], *, allow: bool | None, source: str, force: bool
) -> Plan:
    before = read_lock(scope)
    _refuse_downgrade(before, force)
    chosen, notes = _choose_harnesses(scope, before, harness_names)
    added = catalogue.shipped_skills([pack])
    goal = replace(
        before,
        source=source or before.source or origin.own_url(),
        packs=sorted({*before.packs, pack}),
        without=[skill for skill in before.without if skill not in added],
        harnesses=chosen,
        allow=before.allow if allow is None else allow,
    )
    goal = replace(goal, skills=dict.fromkeys(_wanted_skills(goal), __version__))
    plan = make_plan(scope, before, goal, force=force, consent=bool(allow))
    return replace(plan, notes=[*notes, *_install_notes(scope, goal), *plan.notes])


def _choose_harnesses(scope: Scope, before: Lock, names: Sequence[str]) -> tuple[list[str], list[str]]:
    # Detection is for a first install only: after that, what a team committed does not vary by machine.
    if chosen := [*before.harnesses, *names] or detect([scope, user_scope()]):
        return [harness.name for harness in named(chosen)], []
    chosen = [name for name, harness in harnesses().items() if harness.default]
    return chosen, [f"No harness was detected, so this is for {titles(chosen)}. Name others with --harness."]


def _install_notes(scope: Scope, goal: Lock) -> list[str]:
    if not catalogue.commands(goal.skills):
        return []
    notes = []
    if not goal.allow:
        notes.append("No allow rules were written, so agents will ask before Surefoot's commands. --allow adds them.")
    elif asking := [harness.name for harness in named(goal.harnesses) if not harness.takes_rules(scope)]:
        notes.append(f"No allow rules can be written at this scope for {titles(asking)}: expect to be asked.")
    if scope.is_project and not goal.source:
        notes.append("Teammates cannot be told where to get the program. Give its git URL with --source.")
    return notes


def plan_update(scope: Scope, selection: Selection, *, force: bool = False) -> Plan:
    before = read_lock(scope)
    _refuse_downgrade(before, force)
    return plan_refresh(scope, before, selection, force=force)


def plan_refresh(scope: Scope, before: Lock, selection: Selection, *, force: bool = False) -> Plan:
    """Brings the selection to this release, whichever release wrote it."""
    chosen = selection.skills() | set(catalogue.shipped_skills([selection.pack] if selection.pack else []))
    spared = {skill: version for skill, version in before.skills.items() if skill not in chosen}
    fresh = {skill: __version__ for skill in _wanted_skills(before) if skill in chosen}
    skills = {skill: (spared | fresh)[skill] for skill in catalogue.skill_packs() if skill in spared | fresh}
    return make_plan(scope, before, replace(before, skills=skills), spared=spared, force=force)


def plan_remove(scope: Scope, selection: Selection, *, force: bool = False) -> Plan:
    before = read_lock(scope)
    pack_of = catalogue.skill_packs()
    left = {pack_of[skill] for skill in before.skills if skill not in selection.skills()}
    packs = [pack for pack in before.packs if pack in left]
    _refuse_if_needed(selection, packs)
    staying = {skill for skill, pack in pack_of.items() if pack in catalogue.with_needs(packs)}
    skills = {skill: version for skill, version in before.skills.items() if skill in staying - selection.skills()}
    if skills:
        _refuse_downgrade(before, force)
    without = sorted({*before.without, *selection.skills()} & staying)
    allow = before.allow and bool(catalogue.commands(skills))
    goal = replace(before, packs=packs, skills=skills, without=without, allow=allow)
    plan = make_plan(scope, before, goal, spared=skills, force=force)
    if selection.skill in packs:
        note = f"That was the skill {selection.skill}. To remove the pack of that name, use --pack {selection.skill}."
        return replace(plan, notes=[note, *plan.notes])
    return plan


def _wanted_skills(lock: Lock) -> list[str]:
    return [skill for skill in catalogue.shipped_skills(lock.packs) if skill not in lock.without]


def _refuse_if_needed(selection: Selection, packs: Collection[str]) -> None:
    for pack in packs:
        if selection.skills() & set(catalogue.shipped_skills(catalogue.packs()[pack].needs)):
            raise RefusedError(
                f"The {pack} pack needs {selection.skill or selection.pack}. "
                f"Remove that first, with `surefoot tools remove --pack {pack}`."
            )


def _refuse_downgrade(lock: Lock, force: bool) -> None:
    if release(lock.newest) > release(__version__) and not force:
        raise RefusedError(
            f"This install is from Surefoot {lock.newest}, and the program is {__version__}. "
            f"Upgrade with {origin.how_to_install(lock.source, again=True)}, or use --force to go back."
        )
