"""Work on many URLs at once. A URL starts only when its host has room, so its time limit is not spent in a queue."""

import queue
import threading
from collections import defaultdict, deque
from collections.abc import Callable, Sequence
from typing import TypeVar

from surefoot import limits
from surefoot.sources.target import host_of

T = TypeVar("T")
# They share one processor, so with many more a busy machine would spend a URL's time limit on the others.
THREADS = 128


def map_urls(work: Callable[[str], T], urls: Sequence[str], progress: Callable[[], None] | None = None) -> list[T]:
    """Results in input order. A repeated URL is worked on once; `progress` is called in this thread, once a URL."""
    by_host: dict[str, deque[str]] = defaultdict(deque)
    for url in dict.fromkeys(urls):
        by_host[host_of(url)].append(url)
    # A host's queue appears once for each request that it may have open.
    turns = deque(todo for n in range(limits.REQUESTS_PER_HOST) for todo in by_host.values() if n < len(todo))
    finished: queue.SimpleQueue[tuple[str, T] | Exception] = queue.SimpleQueue()
    for _ in range(min(THREADS, len(turns))):
        # Daemon threads, unlike an executor's, let Ctrl-C end the program at once.
        threading.Thread(target=_take_turns, args=(work, turns, finished), daemon=True).start()
    results: dict[str, T] = {}
    try:
        for _ in range(len(set(urls))):
            outcome = finished.get()
            if isinstance(outcome, Exception):
                raise outcome
            results[outcome[0]] = outcome[1]
            if progress:
                progress()
    finally:
        for todo in by_host.values():
            todo.clear()
    return [results[url] for url in urls]


def _take_turns(
    work: Callable[[str], T], turns: deque[deque[str]], finished: "queue.SimpleQueue[tuple[str, T] | Exception]"
) -> None:
    while (todo := _pop(turns)) is not None:
        if (url := _pop(todo)) is not None:
            try:
                finished.put((url, work(url)))
            except Exception as error:
                finished.put(error)
            turns.append(todo)


def _pop(items: deque[T]) -> T | None:
    try:
        return items.popleft()
    except IndexError:
        return None
