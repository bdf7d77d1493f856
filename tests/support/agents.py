"""A scripted model that does as it is told: a lead that follows the engine's output, and workers that follow briefs."""

import json
import re
import shlex
import time

import click
from click.core import ParameterSource

from surefoot.cli.commands import cli
from tests.support.lead import USUAL, drafted, task_data
from tests.support.mock_model import lead_and_workers

LAUNCH = re.compile(r"^- (surefoot.\w+)[^:]*: (Run `.*)$", re.M)
COMMAND = re.compile(r"(?:On a yes|itself|Then|by them): (surefoot (?:approve|next) .*)")
BRIEF = re.compile(r"Run `surefoot brief --task ([^`]+)`")


def obedient(harness, start, results, verbs=lambda role: (), lead_uses="shell", agent=None):
    """`results` maps a role to its result, as for `Lead.play`; `verbs` gives what a worker runs before it submits.

    The lead uses the "shell" or the "tools". It launches the agents that it is told to, or else `agent`.
    """
    return lead_and_workers(_lead(harness, start, lead_uses, agent), _worker(harness, USUAL | results, verbs))


def as_tool(harness, words, prefix=""):
    """The tool call that does what `surefoot WORDS` does."""
    verb, *args = words
    context = cli.get_command(click.Context(cli), verb).make_context(verb, args)
    typed = (name for name in context.params if context.get_parameter_source(name) == ParameterSource.COMMANDLINE)
    return harness.tool(prefix + verb, **{name: context.params[name] for name in typed})


def _lead(harness, start, uses, agent):
    def do(command, by):
        return harness.shell(command) if by == "shell" else as_tool(harness, shlex.split(command)[1:])

    def turns():
        launched = set()
        printed = (yield do(start, uses)).tool_results[-1]
        for _ in range(60):  # An interactive session does not wait for a server that it has just been told to use.
            if "No such tool available" in printed:
                time.sleep(1)
                printed = (yield do(start, uses)).tool_results[-1]
        while command := COMMAND.search(printed):
            launches = [launch for launch in LAUNCH.findall(printed) if launch not in launched]
            launched.update(launches)
            if launches:
                calls = [harness.spawn(agent or named, message) for named, message in launches]
                if harness.is_waiting((yield calls)):
                    yield harness.wait()
            elif "surefoot next" in command[1] and launched:
                yield harness.wait()
            printed = (yield do(command[1], "shell" if "by them" in command[0] else uses)).tool_results[-1]
        while True:
            yield printed

    script, started = turns(), []

    def reply(request):
        if not harness.is_conversation(request):
            return "A title"
        answer = script.send(request if started else None)
        started.append(True)
        return answer

    return reply


def _worker(harness, results, verbs):
    def reply(request):
        if not harness.is_conversation(request):
            return "Working"
        [handle], done = shlex.split(BRIEF.search(request.text)[1]), request.tool_results

        def do(verb, *args):
            if "Call the surefoot tool" in request.text:
                return as_tool(harness, [verb, "--task", handle, *args], "task_")
            typeable = (arg.translate(str.maketrans("'#", "’＃")) if verb == "submit" else arg for arg in args)
            return harness.shell(shlex.join(["surefoot", verb, "--task", handle, *typeable]))

        if not done:
            return do("brief")
        role = re.search(r"^# (\w+)", done[0], re.M)[1].lower()
        result = results.get(role, {"outcome": "done"})
        result = result(task_data(done[0])) if callable(result) else result
        if isinstance(result, dict) and "claims" in result and '"markdown"' in done[0]:
            result = drafted(result["claims"])
        steps = [*verbs(role), ("submit", result if isinstance(result, str) else json.dumps(result))]
        return do(*steps[len(done) - 1]) if len(done) <= len(steps) else "The result is on file."

    return reply
