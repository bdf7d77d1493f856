"""Code, then web: a local lane's findings cross to the web only as generic questions, which code checks."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from surefoot.engine import cache, captures
from surefoot.engine.attempts import Attempt
from surefoot.engine.journal import Run
from surefoot.engine.schemas import many, text
from surefoot.engine.workflow import Checked
from surefoot.model import Json, Result, Task
from surefoot.steps.author import author, take_draft
from surefoot.text import shorten

NOTE = "Only generic questions go from your files to the web: code refuses any with their names, paths or text."
MOST_QUESTIONS = 24
COPIED_WORDS = 6
TOKEN = re.compile(r"\w+(?:[./@:-]\w+)*")
# Not a plain word: it has a joint, a digit after a letter, or a capital among small letters.
NAME = re.compile(r"_|[A-Za-z][./@:]\w|[A-Za-z]-?\d|[a-z][A-Z]|[A-Z][a-z]")
# These have a capital at the start of any question.
OPENERS = re.findall(
    r"\w+", "an and are can do does for how if in is of on should the what when where which why will with"
)
DEFINED = re.compile(
    r"(?im)(?:\b(?:def|class|function|func|fn|struct|enum|interface|trait|const|let|var|module|package"
    r"|create(?: \w+)? (?:table|index|view|trigger|function|type|schema)(?: if not exists)?)[ \t]+[\"`]?(\w+))"
    r"|^(\w+)(?:: [^=\n]{1,60})? ?= "
)


def leaks(run: Run, questions: Sequence[str], public: Sequence[str] = ()) -> dict[str, str]:
    """Each question that would carry something of the run's private sources to the web, with what that is.

    A name that the files use passes if the user's own question has it, or if it is declared `public` and the files do
    not define it.
    """
    refs = [ref for ref, source in run.state.sources.items() if captures.identify(ref).reach == "local"]
    keys = [*(run.state.sources[ref].digest for ref in refs), *run.state.frame.context.values()]
    private = "\n".join(cache.load_text(run, key) or "" for key in keys if key)
    used = {part for token in TOKEN.findall(private) for part in (token, *re.findall(r"\w+", token))}
    defined = {name for pair in DEFINED.findall(private) for name in pair if NAME.search(name)}
    paths = {name for ref in refs for name in (ref, PurePosixPath(ref).name) if NAME.search(name)}
    declared = {part for name in public for part in (name, *TOKEN.findall(name), *re.findall(r"\w+", name))}
    asked = set(TOKEN.findall(run.state.frame.question))
    secret = paths | defined | {name for name in used - declared - asked if NAME.search(name)}
    words = f" {' '.join(_words(private))} "
    found = {question: next(_leaked(question, secret, words), "") for question in questions}
    return {question: what for question, what in found.items() if what}


def _leaked(question: str, secret: set[str], words: str) -> Iterator[str]:
    names = []
    for token in TOKEN.finditer(question):
        if token[0].casefold() not in OPENERS:
            names += [name for name in (token[0], *re.findall(r"\w+", token[0])) if name in secret][:1]
    if names:
        yield ", ".join(dict.fromkeys(names))
    own = _words(question)
    for start in range(len(own) - COPIED_WORDS + 1):
        if f" {(run := ' '.join(own[start : start + COPIED_WORDS]))} " in words:
            yield f"the words “{run}”"


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())


def fields(task: Task) -> Json:
    return {
        "ask_the_web": many(text("generic, and complete in itself"), most=MOST_QUESTIONS),
        "public_names": many(text(), "names in those questions that the files use but others publish, as an API's"),
    }


def screened(attempt: Attempt, data: Json, public: Sequence[str] = ()) -> tuple[list[str], tuple[str, ...]]:
    """The questions of a result that may cross, and a fault for each of the others."""
    earlier = attempt.progress.data
    asked = data["ask_the_web"] or earlier.get("ask_the_web", [])
    leaking = leaks(attempt.run, asked, [*public, *earlier.get("public_names", ()), *data["public_names"]])
    fix = "Ask it in general terms, or list a name that is someone else's under public_names. Send them all again."
    faults = tuple(f'ask_the_web ("{shorten(q, 50)}"): {what} is from the files. {fix}' for q, what in leaking.items())
    return [question for question in asked if question not in leaking], faults


def _take(attempt: Attempt, data: Json) -> Checked:
    (passed, faults), checked = screened(attempt, data), take_draft(attempt, data)
    result = checked.result or Result({"public_names": data["public_names"]})
    result = replace(result, data=result.data | {"ask_the_web": passed})
    return Checked(data, (*faults, *checked.faults), checked.usable or bool(passed or faults), result)


SURVEYOR = replace(
    author("research/roles/in-files.md", fields),
    template="deep-research/roles/surveyor.md",
    example={
        "markdown": "- `upload()` sends the whole file in one request [@s1.40-44].",
        "ask_the_web": ["What is the largest body that Acme Store's PutObject takes in one request?"],
        "public_names": ["PutObject"],
    },
    take=_take,
)
