"""Short queries from a question, and whether a passage bears on one. Ranking by words does poorly on long queries."""

import math
import re
from dataclasses import dataclass

from surefoot.model import Question
from surefoot.prose.terms import terms, word_pattern, word_terms
from surefoot.workers.orders import Order

ASKS = r"what|which|where|when|why|who|how|does|do|is|are|can|should|whether|will"
CLAUSE_END = re.compile(rf"[?;？；。]\s*|[.:!]\s+|,?\s+(?:and|or|but)\s+(?=(?:{ASKS})\b)|,\s+(?=(?:{ASKS})\b)", re.I)
LIST_BREAK = re.compile(r",\s+(?:and\s+|or\s+)?|\s+(?:and|or|versus|vs\.?)\s+", re.I)
# Words that say how a question is put, and not what it is about.
FRAMING = frozenset(
    terms(
        "allow code codebase configured currently defined describe exactly explain find get handled implemented "
        "mean number please project repo repository say set tell use used work"
    )
)
THE_PROJECT = re.compile(r"\b(?:in |of )?(?:this|the|our) (?:project|repo|repository|codebase)\b(?!')", re.I)
NAME = r"[A-Z][A-Z0-9_]{2,60}|(?:max|min|default)\w{2,60}"
VALUE = r"""(?:\d|["'][^"'\n]).*"""
CONSTANT = re.compile(rf"^[ \t]*(?:[a-z#]+ ){{0,4}}_?({NAME})(?:: [^=\n]{{1,40}})? ?= ?{VALUE}", re.M)
RUN_ON = re.compile(r"^(MAX|MIN|DEFAULT)(?=[A-Z]{4})")  # as in MAXHEADERS
DEFINITION_WEIGHT = 1.5
QUALIFIERS = frozenset(terms("max min default num seconds bytes"))
HEADING_MARK = 8  # characters that may stand before a question which heads its own answer
ECHO_WEIGHT = 0.3
LONGEST = 6  # words that matter
MOST = 6


@dataclass(frozen=True)
class Query:
    about: str  # what a passage must bear on
    angle: str = ""  # a research pack's general question, which means nothing without the run's topic

    @property
    def text(self) -> str:
        return f"{self.about} {self.angle}".strip()

    def share(self, passage: str, context: str) -> float:
        """How much of the query a passage holds, or 0 if that is too little to bear on it."""
        angle = [word for word in subject(self.angle) if word not in subject(self.about)]
        return coverage(self.about, passage, context) if not angle or _held(angle, set(terms(passage))) else 0


def of(question: Question, topic: str, *, first: bool) -> list[Query]:
    """What a topic itself turns up goes under the run's first question, so that it is not listed under each."""
    if not topic:
        return list(map(Query, split(question.text)))
    angles = ["", question.text] if first else [question.text]
    return [Query(clause, angle) for angle in angles for clause in split(topic)]


def questions(order: Order) -> list[Question]:
    given = [Question(row["id"], row["text"]) for row in order.questions]
    text = str(order.input.get("question") or order.title)
    return given or ([Question("", text)] if text else [])


def split(question: str) -> list[str]:
    """Each thing that the question asks. A clause of one word, as in "and why?", leans on the one before."""
    found: list[str] = []
    for clause in CLAUSE_END.split(" ".join(THE_PROJECT.sub("", question).split())):
        clause = clause.strip()
        if found and len(subject(clause)) == 1:
            found.append(f"{found[-1]} {clause}")
        elif subject(clause):
            found += [clause, *_parts(clause)]
    return list(dict.fromkeys(found))[:MOST] or [question]


def _parts(clause: str) -> list[str]:
    if len(subject(clause)) <= LONGEST:
        return []
    return [part for part in LIST_BREAK.split(clause) if len(subject(part)) > 1]


def subject(query: str) -> list[tuple[str, ...]]:
    """The words that matter, each as its terms: an identifier has the whole and then its parts."""
    words = dict.fromkeys(filter(None, map(word_terms, word_pattern(query).findall(query))))
    # A run of Chinese or Japanese is many words.
    split_up = [part for word in words for part in ([word] if word[0].isascii() else [(term,) for term in word])]
    return [word for word in split_up if word[0] not in FRAMING] or split_up


def coverage(query: str, passage: str, context: str) -> float:
    """The share of the query's subject that a passage holds, or 0 if that is too little to bear on it.

    `context` is the source's name or title: a page about SQLite need not say so in every sentence.
    """
    words, own = subject(query), set(terms(passage))
    inside, around = _held(words, own), _held(words, own | set(terms(context)))
    enough = min(len(words), max(2, math.ceil(min(len(words), LONGEST) / 2)))
    if definitions(query, passage):
        return DEFINITION_WEIGHT
    if not inside or around < enough:
        return 0
    # Text that goes on to quote the question, as an example in a manual does, seldom answers it.
    echo = len(words) < len(query.split()) and passage.casefold().find(query.casefold()) > HEADING_MARK
    return (inside + around) / 2 / len(words) * (ECHO_WEIGHT if echo else 1)


def definitions(query: str, passage: str) -> list[str]:
    """The lines that set a constant named in the query's words alone: `MAX_REDIRECTS` for "how many redirects"."""
    words = subject(query)
    asked, lines = {term for word in words for term in word}, []
    for line in CONSTANT.finditer(passage):
        name = set(terms(" ".join(_name_parts(line[1]))))
        if name - QUALIFIERS and name - QUALIFIERS <= asked and len(name & asked) >= len(words) / 3:
            lines.append(line[0])
    return lines


def _name_parts(name: str) -> list[str]:
    return re.split(r"_|(?<=[a-z])(?=[A-Z])", RUN_ON.sub(r"\1_", name))


def _held(words: list[tuple[str, ...]], present: set[str]) -> int:
    return sum(whole in present or (bool(parts) and present.issuperset(parts)) for whole, *parts in words)
