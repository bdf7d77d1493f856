"""The lead agent's commands. Each prints what to do now and the exact next command."""

from pathlib import Path
from typing import Any

import click

from surefoot.cli.flags import WorkflowCommand, given, question_text, workflow_argument
from surefoot.cli.options import json_option
from surefoot.cli.output import has_terminal
from surefoot.cli.turn import show, take_turn
from surefoot.engine import advance
from surefoot.engine import workflow as base
from surefoot.engine.journal import Run, driving

run_argument = click.argument("folder", metavar="RUN", type=click.Path())


@click.command(cls=WorkflowCommand)
@click.argument("workflow", type=workflow_argument, metavar="WORKFLOW")
@click.argument("question")
@json_option
def start(workflow: str, question: str, as_json: bool, **flags: Any) -> None:
    """Frame a run and print its plan. Nothing launches until it is approved.

    \b
    Examples:
      surefoot start deep-research 'Can SQLite in WAL mode live on NFS?'
      surefoot start research 'Where are retries configured?' --scope src
    """
    from surefoot.engine.start import start

    if needed := base.load(workflow).skills:
        from surefoot.install.presence import require_beside

        require_beside(workflow, needed, Path.cwd(), flags["harness"])
    show(start(workflow, question_text(question), given(flags), cwd=Path.cwd()), as_json)


@click.command(cls=WorkflowCommand)
@run_argument
@click.option("--question", default="", help="A new wording, until work has begun.")
@json_option
def amend(folder: str, question: str, as_json: bool, **flags: Any) -> None:
    """Change an unfinished run's flags. The new plan needs approval.

    \b
    Example:
      surefoot amend research/deep-research-wal-on-nfs-2026-01-05 --preset quick
    """
    from surefoot.engine.start import amend

    run = Run.open(folder)
    with driving(run):
        amend(run, question, given(flags), cwd=Path.cwd())
    show(run, as_json)


@click.command()
@run_argument
@click.option("--plan", default="", metavar="DIGEST", help="Refuse unless this is still the plan that was shown.")
@click.option("--decline", is_flag=True, help="Record a no. Nothing launches.")
@json_option
def approve(folder: str, plan: str, decline: bool, as_json: bool) -> None:
    """Record the user's yes to a run's plan, and print the first step.

    \b
    Example:
      surefoot approve research/deep-research-wal-on-nfs-2026-01-05
    """
    run = Run.open(folder)
    with driving(run):
        if decline:
            advance.withdraw_approval(run, "the user declined the plan")
        else:
            advance.approve(run, "person" if has_terminal() else "agent", plan)
        # No allow rule covers this command, so it may be inside a sandbox that has no network.
        if not run.state.frame.worker:
            advance.advance(run, outside_work=False)
    show(run, as_json)


@click.command("next")
@run_argument
@click.option("--finish", "stop", is_flag=True, help="Launch nothing more, and publish what there is.")
@click.option("--lost", multiple=True, metavar="TASK", help="Its worker ended without handing in a result.")
@click.option("--refused", multiple=True, metavar="TASK", help="The harness would not launch its worker.")
@click.option("--unavailable", is_flag=True, help="The harness cannot run the approved workers at all.")
@click.option("--reason", default="", help="What the harness said, for the three flags above.")
@click.option("--resume", is_flag=True, help="Take up a run from another conversation, or redo its failed tasks.")
@json_option
def next_step(folder: str, as_json: bool, **report: Any) -> None:
    """Move a run on, and print what to do now. Safe to repeat.

    \b
    Examples:
      surefoot next research/deep-research-wal-on-nfs-2026-01-05
      surefoot next research/deep-research-wal-on-nfs-2026-01-05 --finish
    """
    take_turn(folder, as_json, **report)
