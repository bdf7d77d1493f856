"""A packet's consumer view, made from the packet's own files."""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Iterator

from surefoot.evidence.states import WEAKEST_FIRST
from surefoot.model import Json
from surefoot.report import markdown as md
from surefoot.text import count
from surefoot.workflows.recon.packet import answer, envelope, locators, opinions, view
from surefoot.workflows.recon.packet.contract import LEDGER, MANIFEST, PASS_GAPS, Packet
from surefoot.workflows.recon.packet.routing_markdown import target_text

ABOUT_PASSES = (*PASS_GAPS, "PROVIDER_DIAGNOSTIC")
MOST_NAMED = 12  # claims of a gap; the manifest has them all
GENERATED = "<!-- Rendered by Surefoot from manifest.json and claims.json. -->"
MEANINGS = {
    "verified": "blind reviewers reopened its excerpts, affirmed it and found nothing against it",
    "supported": "its excerpts are in their sources, but no review cleared it",
    "provisional": "no excerpt of it could be checked",
    "unresolved": "a required review did not settle it",
    "contested": "it was challenged, and both sides are shown",
    "unsupported": "do not rely on it",
}


def packet_markdown(packet: Packet, root: str) -> str:
    """For a publishable packet. Paths below `root`, the project, are shown from there."""
    claims, gaps = _Claims(packet, root), packet.manifest["gaps"]
    bodies = (
        claims.synthesis(),
        claims.key(),
        claims.doubtful(),
        md.bullets(md.escape(downgrade(each)) for each in opinions.downgrades(packet)),
        md.bullets(md.escape(row["question"]) for row in packet.ledger["unresolvedQuestions"]),
        md.bullets(_gap(gap) for gap in gaps if gap["code"] not in ABOUT_PASSES),
        md.bullets(_gap(gap) for gap in gaps if gap["code"] in ABOUT_PASSES),
        _routing(packet),
        md.bullets(_provenance(packet, root)),
    )
    sections = (md.section(title, body or "None.") for title, body in zip(view.SECTIONS, bodies, strict=True))
    return view.sealed(md.join(_head(packet), *sections, GENERATED) + "\n")


def _head(packet: Packet) -> str:
    run, states = packet.manifest["run"], Counter(claim["status"] for claim in packet.ledger["claims"])
    return md.join(
        f"# Evidence packet: {md.escape(packet.manifest['request']['objective'])}",
        view.standing(run["status"], run["requestedProfile"], run["achievedProfile"], states),
        " ".join(f"*{state}*: {meaning}." for state, meaning in MEANINGS.items() if state in states),
    )


def downgrade(each: opinions.Downgrade) -> str:
    reviews = f"{', '.join(each.reviews)} review{'s' * (len(each.reviews) > 1)}"
    return f"{reviews}, {each.verdict}: {', '.join(each.claims)}. {' '.join(each.words)}".strip()


class _Claims:
    def __init__(self, packet: Packet, root: str) -> None:
        self._root = root
        self._synthesis = packet.ledger["synthesis"]
        self._claims = {claim["id"]: claim for claim in packet.ledger["claims"]}
        self._evidence = {item["id"]: item for item in packet.ledger["evidence"]}
        self._sources = {source["id"]: source for source in packet.manifest["sources"]}
        self._said = opinions.by_claim(packet)

    def synthesis(self) -> str:
        caveats = (f"Caveat: {self._sentence(*answer.parse(text))}" for text in self._synthesis["caveats"])
        return md.bullets([*(self._sentence(*each) for each in answer.split(self._synthesis["answer"])), *caveats])

    def _sentence(self, text: str, cited: list[str]) -> str:
        """With the state of its weakest claim, so that it reads as no firmer than it is."""
        states = [self._claims[name]["status"] for name in cited if name in self._claims]
        marker = f" *({min(states, key=WEAKEST_FIRST.index)}: {md.escape(', '.join(cited))})*" if states else ""
        return md.escape(text) + marker

    def key(self) -> str:
        key = [self._claims[name] for name in self._synthesis["keyClaimIds"]]
        shown = [claim for claim in key if claim["status"] not in ("contested", "unsupported")]
        rest = len(self._claims) - len(shown) - len(self._doubtful())
        others = f" and {count(rest, 'further claim')}" * bool(rest)
        more = f"The exact excerpts{others} are in {md.link(LEDGER, LEDGER)}." * bool(self._claims)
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
        for link in claim["evidence"]:
            sides[link["relation"]][self._place(self._evidence[link["evidenceId"]])] = None
        head = f"**{md.escape(claim['id'])}** ({claim['status']}) {md.escape(claim['statement'])}"
        head = " ".join([head, ", ".join(sides.pop("supports", {}))]).rstrip()
        details = [f"{relation.capitalize()}: {', '.join(places)}" for relation, places in sides.items()]
        details += map(md.escape, claim["qualifications"])
        if against := [o.verdict for o in self._said[claim["id"]] if o.verdict in ("challenged", "rejected")]:
            details.append(f"{' and '.join(dict.fromkeys(against)).capitalize()} in review: see Review Downgrades.")
        return "\n".join([head, *(f"  - {line}" for line in details)])

    def _place(self, item: Json) -> str:
        mark = {"invalid": " (not checked)", "stale": " (stale)"}.get(item["locatorValidation"]["status"], "")
        place = locators.describe(item, self._sources[item["sourceId"]])
        return md.code(place.removeprefix(f"{self._root}/")) + mark


def _gap(gap: Json) -> str:
    names = gap.get("claimIds", [])
    others = f" and {len(names) - MOST_NAMED:,} more" * (len(names) > MOST_NAMED)
    claims = f" Claims: {md.escape(', '.join(names[:MOST_NAMED]))}{others}." if names else ""
    return f"{md.code(gap['code'])}{' (material)' * gap['material']} {md.escape(gap['message'])}{claims}"


def _routing(packet: Packet) -> str:
    execution, groups = packet.manifest["execution"], defaultdict(list)
    for wave in packet.waves:
        lanes = f" ({len(wave['lanes'])} lanes)" * (len(wave["lanes"]) > 1)
        groups[target_text(envelope.target_of(execution, wave))].append(md.escape(wave["waveId"]) + lanes)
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
    approved = md.escape(manifest["execution"]["approval"]["approvedAt"])
    yield f"Run {md.code(manifest['run']['id'])}, approved {approved}; {count(len(sources), 'source')} cited"
    # The manifest digests every other file, so this line ties the view to all of them. `verify` reads it.
    yield f"{md.link(MANIFEST, MANIFEST)} {md.code(packet.digests[MANIFEST])}"
    yield f"{view.SEAL_NOTE}. `surefoot verify` on this folder reports any edit or changed source"


def _origin(source: Json, root: str) -> str:
    if source["kind"] == "repository":
        place, revision = posixpath.relpath(source["root"], root), source["revision"][:12]
        dirty = ", with uncommitted changes" if source["dirty"] else ""
        return f"Repository {md.code(place)} at {md.code(revision)}{dirty}"
    if source["kind"] == "command-output":
        return f"{md.code(source['outputPath'])}: {md.code(' '.join(source['argv']))}, exit {source['exitStatus']}"
    return ""
