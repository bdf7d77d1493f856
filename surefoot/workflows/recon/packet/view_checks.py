"""Whether packet.md shows what the format requires, in whatever layout its producer chose."""

import re
from collections.abc import Iterator

from surefoot.errors import Fault
from surefoot.model import Json
from surefoot.text import one_line, shorten
from surefoot.workflows.recon.packet import answer, opinions
from surefoot.workflows.recon.packet.contract import LEDGER, MANIFEST, VIEW, Packet
from surefoot.workflows.recon.packet.view import SECTIONS, is_intact, is_sealed

MISMATCH = "PACKET_VIEW_MISMATCH"
HEADING = re.compile(rf"^##[ \t]+({'|'.join(SECTIONS)})[ \t]*$", re.M)
MANIFEST_DIGEST = re.compile(rb"\(manifest\.json\) `(sha256:[0-9a-f]{64})`\r?$", re.M)
MARKUP = str.maketrans("", "", "\\`* ")


def check_view_digests(data: bytes, packet: Packet) -> Iterator[Fault]:
    """Those that the view records, if any: its own, and the manifest's, which ties it to every other file."""
    if is_sealed(data) and not is_intact(data):
        yield Fault(MISMATCH, VIEW, "It has been edited: the digest on its last line is not that of its text.")
    if (named := MANIFEST_DIGEST.findall(data)) and named[-1].decode() != packet.digests[MANIFEST]:
        yield Fault(MISMATCH, VIEW, f"It names another digest for {MANIFEST}: one of the two was changed.")


def check_view_content(text: str, packet: Packet) -> Iterator[Fault]:
    """For a packet whose other files are valid."""
    head, *rest = HEADING.split(text)
    titles, sections = rest[::2], dict(zip(rest[::2], rest[1::2], strict=True))
    if wrong := [title for title in SECTIONS if titles.count(title) != 1]:
        yield Fault(MISMATCH, VIEW, f"It needs each of these sections once: {', '.join(wrong)}.")
        return
    for what in (*_unstated(head, packet.manifest["run"]), *_unshown(sections, packet), *_unquoted(sections, packet)):
        yield Fault(MISMATCH, VIEW, f"It does not show {what}, as {MANIFEST} and {LEDGER} give it.")


def _plain(text: str) -> str:
    """Without the spaces, escapes and emphasis in which two renderings of one text may differ."""
    return one_line(text).translate(MARKUP)


def _unstated(head: str, run: Json) -> Iterator[str]:
    words = re.findall(r"[a-z]+", head.lower())
    for key in ("status", "requestedProfile", "achievedProfile"):
        if run[key] and run[key] not in words:
            yield f"the run's {key}, {run[key]}"


def _unshown(sections: dict[str, str], packet: Packet) -> Iterator[str]:
    """Each key, contested or unsupported claim needs an entry with its id, its statement and its state."""
    entries = [*_entries(sections["Key Claims"]), *_entries(sections["Contradictions and Qualifications"])]
    key = set(packet.ledger["synthesis"]["keyClaimIds"])
    for claim in packet.ledger["claims"]:
        if claim["id"] in key or claim["status"] in ("contested", "unsupported"):
            name, statement = _plain(claim["id"]), _plain(claim["statement"])
            state = re.compile(f"(?<!un){claim['status']}")
            own = (entry for entry in entries if name in entry and statement in entry)
            # The statement itself may hold the state's word.
            if not any(len(state.findall(entry)) > len(state.findall(statement)) for entry in own):
                yield f"claim {shorten(claim['id'], 80)} with its statement and state"


def _entries(section: str) -> list[str]:
    """An entry starts at a heading or, where there is none, at a line that is not indented."""
    start = r"\n(?=###)" if "\n###" in section else r"\n(?=\S)"
    return [_plain(entry) for entry in re.split(start, section)]


def _unquoted(sections: dict[str, str], packet: Packet) -> Iterator[str]:
    synthesis = packet.ledger["synthesis"]
    sentences = [answer.parse(line)[0] for line in (*synthesis["answer"].split("\n"), *synthesis["caveats"])]
    required = {
        ("Synthesis",): sentences,
        ("Review Downgrades",): list(_downgraded(packet)),
        ("Unresolved Questions",): [row["question"] for row in packet.ledger["unresolvedQuestions"]],
        ("Coverage Gaps", "Failed or Omitted Passes"): [gap["message"] for gap in packet.manifest["gaps"]],
    }
    for titles, texts in required.items():
        shown = _plain(" ".join(sections[title] for title in titles))
        for text in dict.fromkeys(texts):
            if _plain(text) not in shown:
                yield f'"{shorten(text, 60)}" under {" or ".join(titles)}'


def _downgraded(packet: Packet) -> Iterator[str]:
    """The claims that a review with a result held back, and the words of each that gave a verdict."""
    for each in opinions.downgrades(packet):
        if each.verdict != opinions.NO_RESULT:
            yield from each.claims
        if each.verdict not in (opinions.NO_RESULT, opinions.NOT_REVIEWED, opinions.OUTSIDE):
            yield from each.words
