"""`surefoot recall`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from surefoot.config.load import load
from surefoot.engine.journal import Run
from surefoot.errors import InputError
from surefoot.files import path_from
from surefoot.library import recall as library
from surefoot.model import Json
from surefoot.ops import Arg, Caller, Operation, Option, Reply
from surefoot.prose.terms import terms
from surefoot.text import count, one_line, shorten

FIELDS = ("id", "statement", "status", "sources", "date", "question", "local", "why", "instead")
MOST_RETRACTED = 5


@dataclass(frozen=True)
class Args:
    words: Annotated[tuple[str, ...], Arg("What to look for, in plain words.", "WORDS", free_text=True)]
    run: Annotated[tuple[str, ...], Option("Only this run's claims. Repeatable.", "RUN", path=True)] = ()
    passages: Annotated[bool, Option("Show the passages that each claim rests on.")] = False
    retracted: Annotated[bool, Option("List the retracted claims instead.")] = False
    limit: Annotated[int, Option("The most claims to show.", "N", above=0, at_most=500, show_default=True)] = 20


def recall(caller: Caller, args: Args) -> Reply:
    """Search the claims of the project's finished runs, best first.

    A claim is as old as its date. `surefoot recheck RUN` says whether its passage is still there.

    \b
    Examples:
      surefoot recall retry backoff
      surefoot recall "WAL on NFS" --passages
    """
    if not (words := " ".join(args.words).strip()):
        raise InputError("There is nothing to look for. Give a few words.")
    found = library.recall(load(Path.cwd()), words, only=[Run.open(name).sound().folder for name in args.run])
    for problem in found.unread:
        caller.warn(f"Left out: {problem}")
    retracted = [hit for hit in found.retracted if hit.in_all]
    hits, total = (retracted, len(retracted)) if args.retracted else _without_padding(found, words)
    rows = [_row(hit, args.passages) for hit in hits[: args.limit]]
    near = [] if args.retracted else [_row(hit, False) for hit in found.retracted if hit.in_statement]
    summary = f"{len(rows):,} of {count(total, 'claim')} with some of these words."
    lines = [*map(_text, [*rows, *near[:MOST_RETRACTED]]), summary if rows else "No claim that stands has these words."]
    if len(near) > MOST_RETRACTED:
        lines.append(f"{len(near) - MOST_RETRACTED:,} more were retracted: see them with --retracted.")
    return Reply(rows, "\n\n".join(lines))


def _without_padding(found: library.Recalled, words: str) -> tuple[list[library.Hit], int]:
    """The hits and their number. One that matches only through its run's question is shown when nothing else does."""
    wanted = set(terms(words))
    own = [hit for hit in found.hits if hit.in_statement or wanted.intersection(terms(" ".join(hit.claim["sources"])))]
    return (own, len(own)) if 0 < len(own) < len(found.hits) else (found.hits, found.matches)


def _row(hit: library.Hit, passages: bool) -> Json:
    row = {"run": str(hit.folder)} | {key: hit.claim[key] for key in FIELDS if key in hit.claim}
    quoted = [{key: each[key] for key in ("source", "quote")} for each in hit.claim["evidence"]]
    return row | ({"passages": quoted} if passages else {})


def _text(row: Json) -> str:
    lines = [f"{'RETRACTED: ' if 'why' in row else ''}{row['statement']}"]
    lines += [f"{label}: {row[key]}" for key, label in (("why", "Why"), ("instead", "Instead")) if row.get(key)]
    lines.append(f"{row['status']}, {row['date']}: {path_from(Path.cwd(), Path(row['run']))} {row['id']}")
    quoted = [f"{each['source']}: “{shorten(each['quote'], 1000)}”" for each in row.get("passages", ())]
    return "\n  ".join(map(one_line, [*lines, *(quoted or row["sources"])]))


OPERATION = Operation(args=Args, run=recall, who="lead", read_only=True)
