"""packet.md: ours, made from the packet's own files, and what any producer's has to show in whatever layout."""

import posixpath
import re
import shlex
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

from surefoot.errors import Fault
from surefoot.evidence.states import WEAKEST_FIRST
from surefoot.files import digest
from surefoot.model import Json
from surefoot.report import markdown as md
from surefoot.text import count, one_line, shorten
from surefoot.workflows.recon.packet import locators, reviews, routing
from surefoot.workflows.recon.packet.contract import LEDGER, MANIFEST, PASS_GAPS, REVIEWS, VIEW, Packet, cited

SECTIONS = (
    "Synthesis",
    "Key Claims",
    "Contradictions and Qualifications",
    "Review Downgrades",
    "Unresolved Questions",
    "Coverage Gaps",
    "Failed or Omitted Passes",
    "Intended Routing",
    "Provenance",
)
# Stored packets hold these two, so neither may change. A view that has only one of them has been edited.
SEAL_NOTE = "The digest on the last line covers this file"
SEAL = re.compile(rb"<!-- (sha256:[0-9a-f]{64}) -->\n")
MISMATCH = "PACKET_VIEW_MISMATCH"
HEADING = re.compile(rf"^##[ \t]+({'|'.join(SECTIONS)})[ \t]*$", re.M)
MANIFEST_DIGEST = re.compile(rb"\(manifest\.json\) `(sha256:[0-9a-f]{64})`\r?$", re.M)
MARKUP = str.maketrans("", "", "\\`* ")
ABOUT_PASSES = (*PASS_GAPS, "PROVIDER_DIAGNOSTIC")
PASSING = {kind.disposition("affirmed") for kind in REVIEWS.values()}
MOST_NAMED = 12  # claims of a gap; the manifest has them all
GENERATED = "<!-- Rendered by Surefoot from manifest.json and claims.json. -->"
NO_COVERAGE = "No coverage review ran, so nobody looked for what the claims leave out."
MEANINGS = {
    "verified": "blind reviewers reopened its excerpts, affirmed it and found nothing against it",
    "supported": "its excerpts are in their sources, but no review cleared it",
    "provisional": "no excerpt of it could be checked",
    "unresolved": "it was not settled, by a review or by the run's own checks",
    "contested": "it was challenged, and both sides are shown",
    "unsupported": "do not rely on it",
}


def standing(status: str, requested: str, achieved: str | None, states: Mapping[str, int]) -> str:
    tally = ", ".join(f"{states[state]} {state}" for state in reversed(WEAKEST_FIRST) if states.get(state)) or "none"
    return f"Status: {status}. Profile: requested {requested}, achieved {achieved or 'none'}. Claims: {tally}."


def sealed(text: str) -> str:
    return f"{text}<!-- {digest(text)} -->\n"


def is_sealed(data: bytes) -> bool:
    return SEAL_NOTE.encode() in data or bool(SEAL.search(data))


def is_intact(data: bytes) -> bool:
    """Whether a sealed view's bytes are those that were digested."""
    seal = SEAL.fullmatch(data, max(data.rfind(b"<!--"), 0))
    return bool(seal and seal[1].decode() == digest(data[: seal.start()]))


def render(packet: Packet, root: str, wording: str) -> str:
    """For a publishable packet. Paths below `root`, the project, are shown from there.

    `wording` says how far the synthesis was read against its evidence.
    """
    claims, gaps, done = _Claims(packet, root), packet.manifest["gaps"], packet.reviews()
    coverage = md.bullets(_gap(gap) for gap in gaps if gap["code"] not in ABOUT_PASSES)
    bodies = (
        md.join(claims.synthesis(), md.escape(wording)),
        claims.key(),
        claims.doubtful(),
        md.bullets(md.escape(downgrade(each)) for each in reviews.downgrades(packet))
        or ("" if done else "No review ran."),
        md.bullets(md.escape(row["question"]) for row in packet.ledger["unresolvedQuestions"]),
        md.join(coverage, "" if "coverage" in done else NO_COVERAGE),
        md.bullets(_gap(gap) for gap in gaps if gap["code"] in ABOUT_PASSES),
        _routing(packet),
        md.bullets(_provenance(packet, root)),
    )
    sections = (md.section(title, body or "None.") for title, body in zip(SECTIONS, bodies, strict=True))
    return sealed(md.join(_head(packet), *sections, GENERATED) + "\n")


def _head(packet: Packet) -> str:
    run, states = packet.manifest["run"], Counter(claim["status"] for claim in packet.ledger["claims"])
    return md.join(
        f"# Evidence packet: {md.escape(packet.manifest['request']['objective'])}",
        standing(run["status"], run["requestedProfile"], run["achievedProfile"], states),
        " ".join(f"*{state}*: {meaning}." for state, meaning in MEANINGS.items() if state in states),
    )


def downgrade(each: reviews.Downgrade) -> str:
    by = f"{', '.join(each.reviews)} {'reviews' if len(each.reviews) > 1 else 'review'}"
    verdict = f"{each.verdict} with a reservation" if each.verdict in PASSING else each.verdict
    return f"{by}, {verdict}: {', '.join(each.claims)}. {' '.join(each.words)}".strip()


class _Claims:
    def __init__(self, packet: Packet, root: str) -> None:
        self._root = root
        self._synthesis = packet.ledger["synthesis"]
        self._claims = {claim["id"]: claim for claim in packet.ledger["claims"]}
        brought = [item for review in packet.reviews().values() for item in review["newEvidence"]]
        self._evidence = {item["id"]: item for item in (*brought, *packet.ledger["evidence"])}
        self._sources = {source["id"]: source for source in packet.manifest["sources"]}
        self._said = reviews.by_claim(packet)

    def synthesis(self) -> str:
        caveats = (f"Caveat: {self._sentence(line)}" for line in self._synthesis["caveats"])
        return md.bullets([*map(self._sentence, self._synthesis["answer"].split("\n")), *caveats])

    def _sentence(self, line: str) -> str:
        """With the state of its weakest claim, so that it reads as no firmer than it is."""
        text, names = cited(line)
        states = [self._claims[name]["status"] for name in names if name in self._claims]
        marker = f" *({min(states, key=WEAKEST_FIRST.index)}: {md.escape(', '.join(names))})*" if states else ""
        return md.escape(text) + marker

    def key(self) -> str:
        key = [self._claims[name] for name in self._synthesis["keyClaimIds"]]
        shown = [claim for claim in key if claim["status"] not in ("contested", "unsupported")]
        rest = len(self._claims) - len(shown) - len(self._doubtful())
        others = f" and {count(rest, 'further claim')}" if rest else ""
        more = f"The exact excerpts{others} are in {md.link(LEDGER, LEDGER)}." if self._claims else ""
        return md.join(md.bullets(map(self._claim, shown)), more)

    def doubtful(self) -> str:
        return md.bullets(map(self._claim, self._doubtful()))

    def _doubtful(self) -> list[Json]:
        key = set(self._synthesis["keyClaimIds"])
        return [
            claim
            for claim in self._claims.values()
            if claim["status"] in ("contested", "unsupported") or (claim["id"] not in key and self._is_doubted(claim))
        ]

    def _is_doubted(self, claim: Json) -> bool:
        """So that Review Downgrades names no claim on which a reviewer spoke and whose statement is not shown."""
        return bool(claim["qualifications"]) or any(o.given and o.holds_back for o in self._said[claim["id"]])

    def _claim(self, claim: Json) -> str:
        """A line that says where to look. An excerpt cut to fit here would show less than its locator does."""
        sides: dict[str, dict[str, None]] = defaultdict(dict)
        for link in (*claim["evidence"], *(link for opinion in self._said[claim["id"]] for link in opinion.links)):
            sides[link["relation"]][self._place(self._evidence[link["evidenceId"]])] = None
        head = f"**{md.escape(claim['id'])}** ({claim['status']}) {md.escape(claim['statement'])}"
        head = " ".join([head, ", ".join(sides.pop("supports", {}))]).rstrip()
        details = [f"{relation.capitalize()}: {', '.join(places)}" for relation, places in sides.items()]
        details += map(md.escape, claim["qualifications"])
        details += [f"Condition: {md.escape(words)}" for words in self._conditions(claim)]
        if against := [o.verdict for o in self._said[claim["id"]] if o.verdict in ("challenged", "rejected")]:
            details.append(f"{' and '.join(dict.fromkeys(against)).capitalize()} in review: see Review Downgrades.")
        return "\n".join([head, *(f"  - {line}" for line in details)])

    def _conditions(self, claim: Json) -> list[str]:
        """On which a verifier affirmed it."""
        said = (o for o in self._said[claim["id"]] if o.verdict == "affirmed" and REVIEWS[o.mode].sees_excerpts)
        return list(dict.fromkeys(words for opinion in said for words in opinion.objections))

    def _place(self, item: Json) -> str:
        mark = {"invalid": " (not checked)", "stale": " (stale)"}.get(item["locatorValidation"]["status"], "")
        place = locators.describe(item, self._sources[item["sourceId"]])
        return md.code(place.removeprefix(f"{self._root}/")) + mark


def _gap(gap: Json) -> str:
    names = gap.get("claimIds", [])
    others = f" and {len(names) - MOST_NAMED:,} more" if len(names) > MOST_NAMED else ""
    claims = f" Claims: {md.escape(', '.join(names[:MOST_NAMED]))}{others}." if names else ""
    return f"{md.code(gap['code'])}{' (material)' if gap['material'] else ''} {md.escape(gap['message'])}{claims}"


def _routing(packet: Packet) -> str:
    execution, groups = packet.manifest["execution"], defaultdict(list)
    for wave in packet.waves:
        lanes = f" ({len(wave['lanes'])} lanes)" if len(wave["lanes"]) > 1 else ""
        groups[routing.target_text(routing.target_of(execution, wave))].append(md.escape(wave["waveId"]) + lanes)
    lines = [f"{', '.join(waves)}: {target}" for target, waves in groups.items()]
    lines += [
        f"Condition {md.code(row['conditionId'])}: {row['disposition']}. {md.escape(row['reason'])}"
        for row in packet.manifest["conditionOutcomes"]
    ]
    caution = "This is what was approved. It is no proof of which model ran, what it cost, or that it was right."
    return md.join(caution, md.bullets([*lines, f"Authority: {execution['authority']}"]))


def _provenance(packet: Packet, root: str) -> Iterator[str]:
    manifest, sources = packet.manifest, packet.manifest["sources"]
    yield f"Scope: {', '.join(map(md.code, manifest['request']['includedScope']))}"
    yield from dict.fromkeys(filter(None, (_origin(source, root) for source in sources)))
    used = {item["sourceId"] for item in packet.ledger["evidence"]}
    approved = md.escape(manifest["execution"]["approval"]["approvedAt"])
    yield f"Run {md.code(manifest['run']['id'])}, approved {approved}; {count(len(used), 'source')} cited"
    # The manifest digests every other file, so this line ties the view to all of them. `verify` reads it.
    yield f"{md.link(MANIFEST, MANIFEST)} {md.code(packet.digests[MANIFEST])}"
    yield f"{SEAL_NOTE}. `surefoot verify` on this folder reports any edit or changed source"


def _origin(source: Json, root: str) -> str:
    if source["kind"] == "repository":
        place, revision = posixpath.relpath(source["root"], root), source["revision"][:12]
        dirty = ", with uncommitted changes" if source["dirty"] else ""
        return f"Repository {md.code(place)} at {md.code(revision)}{dirty}"
    if source["kind"] == "command-output":
        return f"{md.code(source['outputPath'])}: {md.code(shlex.join(source['argv']))}, exit {source['exitStatus']}"
    return ""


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
    sentences = [cited(line)[0] for line in (*synthesis["answer"].split("\n"), *synthesis["caveats"])]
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
    for each in reviews.downgrades(packet):
        if each.verdict != reviews.NO_RESULT:
            yield from each.claims
        if each.verdict not in (reviews.NO_RESULT, reviews.NOT_REVIEWED, reviews.OUTSIDE):
            yield from each.words
