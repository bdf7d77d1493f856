"""Code, then web: a local lane's findings cross to the web only as generic questions, which code checks."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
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
JOINT = re.compile(r"[./@:]")
# Not a plain word: it has a joint, a digit after a letter or a capital among small letters, or is an IP address.
NAME = re.compile(r"_|[A-Za-z][./@:]\w|[A-Za-z]-?\d|[a-z][A-Z]|[A-Z][a-z]|\d(?:\.\d+){3}")
# These only look like names. Most have a capital at the start of any question.
PLAIN = TOKEN.findall(
    "an and are can do does e.g for how i.e if in is of on should the what when where which why will with"
)
DEFINED = re.compile(
    r"(?im)(?:\b(?:def|class|function|func|fn|struct|enum|interface|trait|const|let|var|module|package"
    r"|create(?: \w+)? (?:table|index|view|trigger|function|type|schema)(?: if not exists)?)[ \t]+[\"`]?(\w+))"
    r"|^(\w+)(?:: [^=\n]{1,60})? ?= "
)


@dataclass(frozen=True)
class _Private:
    """What the web may not learn."""

    names: set[str]
    spellings: set[tuple[str, ...]]  # of the names that have several words, to know them in any case and joint
    tokens: str  # every other token with a joint, to know a piece of a host's name or a path
    allowed: set[str]
    words: str
    spoken: str  # words that go to the web in any case

    def leaked(self, question: str) -> Iterator[str]:
        tokens = (token for token in TOKEN.findall(question) if token.casefold() not in PLAIN)
        names = (next(filter(self._is_name, _with_pieces(token)), "") for token in tokens)
        if found := list(dict.fromkeys(filter(None, names))):
            yield ", ".join(found)
        own = _words(question)
        for start in range(len(own) - COPIED_WORDS + 1):
            run = " ".join(own[start : start + COPIED_WORDS])
            if f" {run} " in self.words and run not in self.spoken:
                yield f"the words “{run}”"

    def _is_name(self, name: str) -> bool:
        if name in self.names or not NAME.search(name):
            return name in self.names
        may_be_piece = name not in self.allowed and JOINT.search(name)
        is_piece = may_be_piece and re.search(rf"\b{re.escape(name)}\b", self.tokens, re.I)
        return bool(is_piece) or _spelling(name) in self.spellings


def leaks(
    run: Run, questions: Sequence[str], public: Sequence[str] = (), private: str = "", spoken: str = ""
) -> dict[str, str]:
    """Each question that would carry something of the run's own sources, or of `private`, to the web, and what that is.

    A name that the files use passes if the user's own question has it, or if it is declared `public` and the files do
    not define it. So does whatever is in `spoken`, which the web is told anyway.
    """
    refs = [ref for ref, source in run.state.sources.items() if captures.identify(ref).reach == "local"]
    keys = [*(run.state.sources[ref].digest for ref in refs), *run.state.frame.context.values()]
    whole = "\n".join([*(cache.load_text(run, key) or "" for key in keys if key), private])
    used = {part for token in set(TOKEN.findall(whole)) for part in _with_pieces(token)}
    defined = {name for pair in DEFINED.findall(whole) for name in pair if NAME.search(name)}
    paths = {name for ref in refs for name in (ref, PurePosixPath(ref).name) if NAME.search(name)}
    allowed = {part for name in (*public, spoken) for token in TOKEN.findall(name) for part in _with_pieces(token)}
    allowed |= set(TOKEN.findall(run.state.frame.question))
    others = {name for name in used - allowed if NAME.search(name)}
    spellings = set(map(_spelling, others)) - set(map(_spelling, allowed)) | set(map(_spelling, defined))
    known = _Private(
        paths | defined | others,
        {spelling for spelling in spellings if len(spelling) > 1},
        " ".join(filter(JOINT.search, others)),
        allowed,
        f" {' '.join(_words(whole))} ",
        " ".join(_words(spoken)),
    )
    found = {question: next(known.leaked(question), "") for question in questions}
    return {question: what for question, what in found.items() if what}


def _with_pieces(token: str) -> list[str]:
    return [token, *re.findall(r"\w+", token)]


def _spelling(name: str) -> tuple[str, ...]:
    """`acme_invoices`, `ACME_INVOICES` and `AcmeInvoices` are one name."""
    return tuple(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).casefold()))


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())


def public_names() -> Json:
    return {
        "public_names": many(
            text(), "names in your questions that the user's files or notes use but others publish, as an API's"
        )
    }


def fields(task: Task) -> Json:
    return {"ask_the_web": many(text("generic, and complete in itself"), most=MOST_QUESTIONS), **public_names()}


def refusal(field: str, question: str, what: str) -> str:
    fix = "Ask it in general terms. Only someone else's name may go under public_names. Send every question again."
    return f'{field} ("{shorten(question, 50)}"): {what} is from the files or notes. {fix}'


def screened(
    attempt: Attempt, data: Json, public: Sequence[str] = (), private: str = ""
) -> tuple[list[str], tuple[str, ...]]:
    """The questions of a result that may cross, and a fault for each of the others."""
    earlier = attempt.progress.data
    asked = data["ask_the_web"] or earlier.get("ask_the_web", [])
    leaking = leaks(attempt.run, asked, [*public, *earlier.get("public_names", ()), *data["public_names"]], private)
    faults = tuple(refusal("ask_the_web", question, what) for question, what in leaking.items())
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
