"""MathML on one line, as a person would type it."""

import re

from selectolax.lexbor import LexborNode

from surefoot.documents.layout import grouped, lowered, raised

DEPTH = 60
UNSEEN = ("annotation", "annotation-xml", "mphantom", "-comment")
INVISIBLE_OPERATORS = re.compile("[\u2061-\u2064]")
SEPARATORS = {"mtable": "; ", "mtr": ", ", "mlabeledtr": ", ", "mmultiscripts": " "}


def formula(node: LexborNode) -> str:
    return " ".join(_read(node, DEPTH).split())


def _read(node: LexborNode, depth: int) -> str:
    tag = node.tag or ""
    if tag in UNSEEN:
        return ""
    if tag in ("mi", "mn", "mo", "mtext", "ms", "-text") or not depth:
        text = INVISIBLE_OPERATORS.sub("", node.text(separator=" "))
        is_word = tag == "mtext" or (tag == "mi" and len(text.strip()) > 1)
        return f" {text} " if is_word else text.strip()
    children = [child for child in node.iter(include_text=True) if child.is_element_node or child.text().strip()]
    inner = [_read(child, depth - 1) for child in children]
    return _arrange(node, inner) or _join(inner, SEPARATORS.get(tag, "")) or (" " if tag == "mspace" else "")


def _arrange(node: LexborNode, inner: list[str]) -> str:
    match node.tag, [text.strip() for text in inner]:
        case "mfrac", [top, bottom]:
            has_bar = not re.fullmatch(r"0[a-z]*", node.attributes.get("linethickness") or "")
            return f" {grouped(top)}/{grouped(bottom)} " if has_bar else f"{top} choose {bottom}"
        case "msup" | "mover", [base, high]:
            return _base(base) + _power(high, base)
        case "msub" | "munder", [base, low]:
            return _base(base) + lowered(low)
        case "msubsup" | "munderover", [base, low, high]:
            return f"{_base(base)}{lowered(low)}^{grouped(high)} "
        case "msqrt", _:
            return f"√{grouped(_join(inner, ''))}"
        case "mroot", [base, index]:
            return f"{grouped(base)}^(1/{index})"
        case "mfenced", _:
            return (
                f"{node.attributes.get('open', '(') or ''}{', '.join(inner)}{node.attributes.get('close', ')') or ''}"
            )
    return ""


def _base(text: str) -> str:
    return text if text.endswith((")", "]", "|")) else grouped(text)


def _power(text: str, base: str) -> str:
    if text.isalpha():  # never an ordinal here
        return f"^{text} "
    return raised(text, base)


def _join(pieces: list[str], separator: str) -> str:
    """Two numbers side by side stay two numbers."""
    text = ""
    for piece in filter(None, pieces):
        text += (separator if text else "") or (" " if text[-1:].isdigit() and piece[0].isdigit() else "")
        text += piece
    return text
