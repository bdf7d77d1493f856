"""The fixed names of the packet format. It calls a step's tasks a wave, and a task a lane."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from surefoot.evidence.states import READINGS
from surefoot.model import Json

MANIFEST = "manifest.json"
LEDGER = "claims.json"
VIEW = "packet.md"
DRAFT = "raw/drafts/claims-v1.json"
RECONCILED = "raw/drafts/claims-v2.json"
RECONCILIATION = "reviews/reconciliation.json"
BRIEFS = "reviews/briefs/"

NO_ANSWER = "No answer was compiled."
PUBLISHABLE = ("complete", "partial")
TASK_CLASSES = ("mechanical-recon", "intelligent-recon", "default-implementation", "hard-reasoning", "consequential")
TARGET_AXES = ("provider", "route", "role", "model", "effort", "reasoningMode", "serviceTier")
APPROVAL = "explicit-user-approval"
PASS_GAPS = ("PASS_FAILED", "PASS_OMITTED")

RESOLUTION = "contradiction-resolution"
GATHERING = ("gather", "redundant-gather")  # the only modes whose wave may have several lanes
ASSIGNMENTS = {
    "map": "split the question and find where to look",
    "gather": "collect claims with exact excerpts",
    "redundant-gather": "collect them again, unaware of the first pass",
    "compile": "merge the claims, keep their conflicts, and sum up",
    "semantic-verification": "judge whether each excerpt bears out its claim",
    "adversarial": "look for counter-examples",
    "coverage": "look for what the claims leave out",
    "redundant-verification": "judge the excerpts again, unaware of the first verdicts",
    RESOLUTION: "look for evidence that settles the disputed claims",
}


@dataclass(frozen=True)
class Profile:
    modes: tuple[str, ...]  # its required waves, in order
    lanes: int  # at most, without those of map and compile
    concurrency: int
    conditions: int


CORE_REVIEWS = ("semantic-verification", "adversarial", "coverage")
PROFILES = {
    "quick": Profile(("map", "gather", "compile"), 4, 4, 0),
    "standard": Profile(("map", "gather", "compile", *CORE_REVIEWS), 10, 6, 1),
    "thorough": Profile(("map", *GATHERING, "compile", *CORE_REVIEWS, "redundant-verification"), 20, 8, 1),
}


@dataclass(frozen=True)
class ReviewKind:
    name: str
    brief: str  # the mode of its brief
    verdicts: Mapping[str, str]  # the engine's word for each of the format's

    def disposition(self, verdict: str) -> str:
        return next((word for word, ours in self.verdicts.items() if ours == verdict), verdict)

    @property
    def sees_excerpts(self) -> bool:
        return self.brief == "verify"

    @property
    def path(self) -> str:
        return f"reviews/{self.name}.json"

    @property
    def brief_path(self) -> str:
        return f"{BRIEFS}{self.name}.json"


READING = {verdict: verdict for verdict in READINGS}
REVIEWS = {  # by wave mode
    "semantic-verification": ReviewKind("semantic", "verify", READING),
    "adversarial": ReviewKind("adversarial", "adversary", {"unchallenged": "affirmed", "challenged": "challenged"}),
    "coverage": ReviewKind("coverage", "coverage", {"covered": "affirmed", "gap": "qualified"}),
    "redundant-verification": ReviewKind("redundant-verification", "verify", READING),
    RESOLUTION: ReviewKind(
        RESOLUTION, "adversary", {"resolved": "affirmed", "unresolved": "qualified", "rejected": "rejected"}
    ),
}

RECONCILIATION_PLAN: Json = {
    "producer": "controller:reconcile-ledger-v1",
    "inputLedger": DRAFT,
    "outputLedger": RECONCILED,
    "outputReview": RECONCILIATION,
    "requiredReviews": [REVIEWS[mode].path for mode in CORE_REVIEWS],
    "conditionalReviews": [kind.path for mode, kind in REVIEWS.items() if mode not in CORE_REVIEWS],
}


def achieved(modes: Collection[str]) -> str | None:
    """The highest profile that waves of these modes, each with a complete lane, make. A compiler is not counted."""
    return next((name for name in reversed(PROFILES) if {*modes, "compile"} >= set(PROFILES[name].modes)), None)


def required_reviews(requested: str, reached: str | None) -> tuple[str, ...]:
    if requested == "quick":
        return ()
    return (*CORE_REVIEWS, "redundant-verification") if reached == "thorough" else CORE_REVIEWS


def cite(text: str, claims: Sequence[str]) -> str:
    """A line of the synthesis: a sentence, and the ids of the claims that it rests on."""
    return f"{text} [{', '.join(claims)}]" if claims else text


def cited(line: str) -> tuple[str, list[str]]:
    text, _, claims = line.rpartition(" [")
    return (text, claims[:-1].split(", ")) if text and claims.endswith("]") else (line, [])


def header(kind: str) -> Json:
    return {"kind": f"recon.{kind}", "schemaVersion": 2 if kind == "packet-manifest" else 1}


def may_write(lane: Json, path: str) -> bool:
    return PurePosixPath(path).is_relative_to(lane["writeRoot"])


def is_legal(before: str, after: str) -> bool:
    """Whether a claim may go from one state to another."""
    if before == "unsupported" or after == "provisional":
        return (before, after) == ("unsupported", "provisional")
    return before != after and (before, after) != ("verified", "supported")


@dataclass(frozen=True)
class Packet:
    """A packet's JSON files by their paths, with the digest of each one's bytes."""

    files: Mapping[str, Json]
    digests: Mapping[str, str]

    @property
    def manifest(self) -> Json:
        return self.files[MANIFEST]

    @property
    def ledger(self) -> Json:
        return self.files[LEDGER]

    @property
    def draft(self) -> Json:
        """The ledger before any review. A packet that was never reconciled need not keep it apart."""
        return self.files.get(DRAFT) or self.ledger

    @property
    def profile(self) -> str:
        """The one that was requested."""
        return str(self.manifest["run"]["requestedProfile"])

    @property
    def waves(self) -> list[Json]:
        waves: list[Json] = self.manifest["execution"]["waves"]
        return waves

    def ref(self, path: str) -> Json:
        return {"path": path, "digest": self.digests[path]}

    def of_kind(self, kind: str) -> dict[str, Json]:
        return {path: file for path, file in self.files.items() if file["kind"] == f"recon.{kind}"}

    def reviews(self) -> dict[str, Json]:
        """The complete review results, by wave mode."""
        found = {mode: self.files.get(kind.path, {}) for mode, kind in REVIEWS.items()}
        return {mode: review for mode, review in found.items() if review.get("status") == "complete"}
