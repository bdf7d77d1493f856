"""What the lead agent is told to do. It reads every byte of this, so each line has to earn its place."""

import json
import shlex

from surefoot.model import Json
from surefoot.state import State
from surefoot.text import count, shorten


def approval(state: State, run: str, plan: str, via: str) -> str:
    last = state.history[-1]
    withdrawn = [f"Not approved: {last['reason']}."] if last["type"] == "unapproved" else []
    approve = f"surefoot approve {run} --plan {state.envelope_digest[7:15]}"
    ask = ". The next call asks them itself" if via == "mcp" else " and ask once. On a yes"
    return "\n".join(
        [
            *_configured(state, "activation_steps_prepend", "First"),
            plan,
            *withdrawn,
            *_configured(state, "activation_steps_append", "Before you ask"),
            f"\nNothing has launched. Show the user this plan{ask}: {approve}",
        ]
    )


def dispatch(state: State, run: str, launch: list[Json], via: str) -> str:
    own = [task for task in launch if task["agent"] == "lead"]
    fresh = [task for task in launch if task not in own and not task["started"]]
    busy = [task["task"] for task in launch if task not in own and task["started"]]
    lines = [f"Do this one yourself: {_brief_command(task)}" for task in own]
    if fresh:
        together = ", all at once" if len(fresh) > 1 else ""
        head = f"Step {state.steps[-1]}: launch {count(len(fresh), 'fresh worker')}{together}."
        if all(task["handed_out"] for task in fresh):
            head = "Handed out already. Launch only those that you have not launched."
        lines.append(f"{head} Agent: message")
        lines += [f"- {task['agent']}{_target(task)}: {_message(task)}" for task in fresh]
        lines += _models(state, fresh)
        if via == "cli" and "targets" not in state.frame.envelope.details:
            lines.append("With no surefoot MCP tools, use the agent surefoot-shell.")
    if busy:
        wait = "Wait for their notices, and launch nothing again. If one has ended, add `--lost TASK`."
        lines.append(f"Still at work: {', '.join(busy)}. {wait}")
    return "\n".join([*lines, f"Then: surefoot next {run}"])


def _message(task: Json) -> str:
    more = f" It has {task['pages']} pages (`--page N`): get them all in one turn." if task["pages"] > 1 else ""
    return f"Run `{_brief_command(task)}` and do what it says.{more}"


def _brief_command(task: Json) -> str:
    return f"surefoot brief --task {shlex.quote(task['short'])}"


def _target(task: Json) -> str:
    return f" ({', '.join(f'{key} {value}' for key, value in task['target'].items())})" if task["target"] else ""


def _models(state: State, tasks: list[Json]) -> list[str]:
    models = state.frame.config.get("subagent_models")
    wanted = (
        models
        and "targets" not in state.frame.envelope.details
        and not all("model" in task["target"] for task in tasks)
    )
    return [f"Model: the first of these that your harness offers: {json.dumps(models)}"] if wanted else []


def ending(state: State, run: str, answer: str) -> str:
    proposals = (state.publication or {}).get("memory", ())
    memory = [f"{number}. {shorten(row['text'], 200)}" for number, row in enumerate(proposals, 1)]
    if memory:
        memory = [
            "\nProposed for the user's notes:",
            *memory,
            f"Only for those they accept: surefoot remember {run} N...",
        ]
    handoffs = [*_configured(state, "external_handoffs", "Hand off"), *_configured(state, "on_complete", "Finally")]
    return "\n".join(
        ["The run has ended. Show the user this, adding no facts of your own.\n", answer, *memory, *handoffs]
    )


def _configured(state: State, key: str, when: str) -> list[str]:
    """A team's instructions to the lead. The engine only ever shows them."""
    steps = state.frame.config.get(key, ())
    skip = "skip and report any that needs a skill or tool that you lack"
    return [f"{when}, as this project's config asks ({skip}): {json.dumps(steps, ensure_ascii=False)}"] if steps else []
