"""The synthesis's answer: a sentence a line, each ending with the ids of the claims that it rests on."""

from collections.abc import Iterable, Sequence

NONE = "No answer was compiled."


def join(sentences: Iterable[tuple[str, Sequence[str]]]) -> str:
    return "\n".join(cite(text, claims) for text, claims in sentences) or NONE


def cite(text: str, claims: Sequence[str]) -> str:
    return f"{text} [{', '.join(claims)}]" if claims else text


def split(answer: str) -> list[tuple[str, list[str]]]:
    return [parse(line) for line in answer.split("\n")]


def parse(line: str) -> tuple[str, list[str]]:
    text, _, cited = line.rpartition(" [")
    return (text, cited[:-1].split(", ")) if text and cited.endswith("]") else (line, [])
