"""The limits on tokens, cost and minutes: near one nothing more is launched, and the writer still runs."""

from surefoot.engine import advance
from surefoot.engine.flags import spelling
from surefoot.engine.journal import Run
from surefoot.state import State

LIMITS = {"max_tokens": "tokens", "max_cost": "cost"}
KEPT_ATTEMPTS = 2  # the next one to be launched, and the writer
# Shares of --max-minutes: nothing more is launched after the first, and only the writer runs after the second.
LAST_LAUNCH, LAST_WORK = 0.7, 0.85


def enforce(run: Run, elapsed: float, *, filing: bool) -> None:
    """`filing` says that a finished result is being checked, which no limit on spending should throw away."""
    run.refresh()
    state = run.state
    time_used = elapsed / (60 * state.frame.options.get("max_minutes", float("inf")))
    spent = "max_minutes" if time_used >= 1 else "" if filing else _over(state)
    if spent:
        advance.finish(run, f"{_limit(state, spent)} was reached")
    elif flag := "max_minutes" if time_used >= LAST_LAUNCH else near(state):
        advance.finish(run, f"{_limit(state, flag)} was nearly reached", write=True)
    if time_used >= LAST_WORK:
        _cut_all_but_closing(run)


def near(state: State) -> str:
    """The flag whose limit leaves no room for another attempt and the writer, if those running cost the usual."""
    paid = {(used.task, used.attempt) for used in state.usage}
    running = sum(p.status == "running" and (task, p.attempt) not in paid for task, p in state.tasks.items())
    for flag, amounts in _reported(state).items():
        if sum(amounts) * (1 + (running + KEPT_ATTEMPTS) / len(amounts)) > state.frame.options[flag]:
            return flag
    return ""


def _over(state: State) -> str:
    return next((flag for flag, amounts in _reported(state).items() if sum(amounts) >= state.frame.options[flag]), "")


def _reported(state: State) -> dict[str, list[float]]:
    """For each limit that is set, what the attempts that gave a figure cost."""
    limited = {flag: name for flag, name in LIMITS.items() if flag in state.frame.options}
    found = {
        flag: [getattr(used, name) for used in state.usage if getattr(used, name)] for flag, name in limited.items()
    }
    return {flag: amounts for flag, amounts in found.items() if amounts}


def _limit(state: State, flag: str) -> str:
    return f"{spelling(flag)} {state.frame.options[flag]:.12g}"


def _cut_all_but_closing(run: Run) -> None:
    closing = {step.name for step in advance.workflow_of(run).steps(run.state) if step.closing}
    for task, progress in list(run.state.tasks.items()):
        if progress.status == "running" and progress.task.step not in closing:
            advance.fail(run, task, "cut-short", f"{_limit(run.state, 'max_minutes')} was nearly reached")
