"""Name look-ups that end at a deadline, and that tell a name that is gone from a resolver that is."""

import queue
import socket
import threading

from surefoot.documents.document import UnreadableError
from surefoot.sources.deadline import Deadline

NO_SUCH_NAME = {socket.EAI_NONAME, getattr(socket, "EAI_NODATA", socket.EAI_NONAME)}
# An offline machine may answer "no such name" for everything. This name always exists, and is only ever looked up.
CONTROL_NAME = "a.root-servers.net"


def resolve(host: str, deadline: Deadline) -> list[str]:
    try:
        return look_up(host, deadline)
    except TimeoutError:
        raise
    except OSError as error:
        if not try_look_up(CONTROL_NAME, deadline):
            fix = "Check the connection or the sandbox, or set HTTPS_PROXY."
            raise UnreadableError("offline", f"This machine cannot look up names. {fix}") from None
        if error.errno in NO_SUCH_NAME:
            raise UnreadableError("not-found", f"There is no host named {host}.") from None
        raise UnreadableError("unreachable", f"The name servers of {host} gave no answer.") from None


def try_look_up(host: str, deadline: Deadline) -> list[str]:
    try:
        return look_up(host, deadline)
    except OSError:
        return []


def look_up(host: str, deadline: Deadline) -> list[str]:
    """The system's resolver takes no time-out, so it runs in a thread that we can walk away from."""
    answers: queue.SimpleQueue[list[str] | OSError] = queue.SimpleQueue()

    def ask() -> None:
        try:
            answers.put([str(row[4][0]) for row in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)])
        except OSError as error:
            answers.put(error)

    threading.Thread(target=ask, daemon=True).start()
    try:
        answer = answers.get(timeout=deadline.left())
    except queue.Empty:
        raise TimeoutError from None
    if isinstance(answer, OSError):
        raise answer
    return list(dict.fromkeys(answer))
