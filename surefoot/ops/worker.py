"""The extractive worker as a command."""

from surefoot import limits
from surefoot.errors import InputError
from surefoot.files import parse_json, read_text
from surefoot.ops import Caller, Operation
from surefoot.ops._shared import NoArgs
from surefoot.workers.extractive.work import answer


def worker(caller: Caller, args: NoArgs) -> object:
    """Do one task with no model: the task as JSON on stdin, the result on stdout.

    It ranks real passages and hands in the best word for word. It declines every review.

    \b
    Examples:
      surefoot run research 'Where are retries configured?' --worker extractive --yes
      surefoot worker < task.json
    """
    if caller.can_ask:
        raise InputError("This command reads a task on stdin. To use it in a run: surefoot run --worker extractive")
    return answer(parse_json(read_text("-", limits.TEXT_FILE_BYTES), "The task"))


OPERATION = Operation(args=NoArgs, run=worker, section="For workers")
