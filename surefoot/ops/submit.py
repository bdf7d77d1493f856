"""`surefoot submit`."""

import re
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated, Any

from surefoot import limits
from surefoot.engine import briefs, lead
from surefoot.engine.attempts import Attempt
from surefoot.engine.submit import Receipt, submit
from surefoot.errors import InputError
from surefoot.files import parse_json, read_text
from surefoot.ops import Arg, Caller, Operation, Reply
from surefoot.ops._tasks import TaskHandle
from surefoot.text import count

# An allow rule stops at an apostrophe, and at a line of an argument that starts with #.
STAND_INS = str.maketrans("’＃", "'#")
JSON_START = re.compile(r'\s*(?:```(?:json)?\s*)?(?:\{|\[\s*[{"\]\[])')


@dataclass(frozen=True)
class Args:
    task: TaskHandle
    result: Annotated[str, Arg("The result: JSON, or a draft's Markdown as it stands.", "RESULT", free_text=True)]
    more: Annotated[str | None, Arg("JSON with the fields that go beside a draft.", "[JSON]")] = None


def hand_in(caller: Caller, args: Args) -> Reply:
    """Hand in a task's result: JSON, a Markdown draft, a file in the run folder, or - for stdin.

    What is good is kept, and each fault is listed with its fix. Submit again to repair them. In an argument,
    ’ stands for an apostrophe and ＃ for #.

    \b
    Examples:
      surefoot submit --task HANDLE 'One object may hold at most 5 TB [@s1.12].'
      surefoot submit --task HANDLE '{"questions": [{"text": "Does WAL work over NFS?"}]}'
    """
    attempt = Attempt.open(args.task)
    takes_draft = "markdown" in briefs.schema(attempt.run, attempt.progress)["properties"]
    result = _value(_text(caller, attempt, args.result), takes_draft)
    if args.more and isinstance(result, dict):
        more = _value(_text(caller, attempt, args.more), takes_draft and "markdown" not in result)
        if not isinstance(more, dict):
            raise InputError("The second argument must be one JSON object, with the fields that go beside the draft.")
        result |= more
    receipt = submit(attempt, result)
    lines = _lines(receipt, attempt, takes_draft)
    is_done = receipt.accepted and not receipt.faults
    if is_done and attempt.task.by_lead and attempt.run.state.frame.options.get("fact"):
        lines = [lead.directive(attempt.run, Path.cwd(), lead.step(attempt.run, lead.LeadReport()), caller.via)["text"]]
    return Reply(asdict(receipt), "\n".join(lines), 0 if is_done else 1)


def _text(caller: Caller, attempt: Attempt, given: str) -> str:
    if len(given) > limits.RESULT_BYTES:
        raise InputError(f"The result is over the limit of {limits.size(limits.RESULT_BYTES)}. Trim it.")
    if caller.via == "mcp":
        return given
    if given != "-" and (JSON_START.match(given) or "\n" in given or "[@" in given or given.lstrip().startswith("@@")):
        return given.translate(STAND_INS)
    # An allow rule may run this command outside the sandbox, so it opens nothing that is not the run's.
    if given != "-" and (len(given) > 1000 or not Path(given).resolve().is_relative_to(attempt.run.folder)):
        where = f"a file in the run folder, such as under {attempt.run.folder / 'tasks'}"
        raise InputError(f"The result must be inline JSON, a draft with citations, - for stdin, or {where}.")
    return read_text(given, limits.RESULT_BYTES)


def _value(text: str, takes_draft: bool) -> Any:
    if takes_draft and not JSON_START.match(text):
        return {"markdown": text}
    fenced = text.strip()  # Models wrap JSON in a Markdown fence out of habit.
    return parse_json(fenced.partition("\n")[2].removesuffix("```") if fenced.startswith("```") else text, "The result")


def _lines(receipt: Receipt, attempt: Attempt, takes_draft: bool) -> list[str]:
    kept = [count(n, noun) for n, noun in ((receipt.claims, "claim"), (receipt.reviews, "review")) if n]
    accepted = f"Accepted: {', '.join(kept)}." if kept else "Accepted."
    lines = [accepted if receipt.accepted else "Refused.", *receipt.notes]
    if not receipt.faults:
        return lines
    again = "Send the whole result again."
    if (result := attempt.progress.result) and takes_draft:
        again = "Send only a patch: for each, a line `@@ ID`, then its new text (or nothing, to drop it)."
    elif result and (result.claims or "readings" in result.data):
        again = "Send only the repaired rows, under the same ids."
    return [*lines, f"{count(len(receipt.faults), 'fault')} to repair. {again}", *(f"- {f}" for f in receipt.faults)]


OPERATION = Operation(args=Args, run=hand_in, who="worker", section="For workers", uses_web=True)
