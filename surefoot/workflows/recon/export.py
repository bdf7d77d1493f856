"""The packet: a projection of the journal and the findings, at any point in the run. Nothing is decided here."""

from collections.abc import Iterator

from surefoot.evidence.states import Finding, Ledger
from surefoot.files import digest, pretty_json
from surefoot.model import Claim, Evidence, Json, Review
from surefoot.report.progress import run_status
from surefoot.state import Progress, State
from surefoot.steps.tasks import planned
from surefoot.text import one_line
from surefoot.workflows.recon import gaps, ledger, plan, sources, wording
from surefoot.workflows.recon.packet import contract, locators, passes, reviews
from surefoot.workflows.recon.packet.contract import (
    DRAFT,
    GATHERING,
    LEDGER,
    MANIFEST,
    RESOLUTION,
    REVIEWS,
    Packet,
    header,
)
from surefoot.workflows.recon.packet.ledgers import moves
from surefoot.workflows.recon.packet.locators import quoted
from surefoot.workflows.recon.plan import dossier_path
from surefoot.workflows.recon.settings import EXCLUDED, included_scope, settings_of

RUN_ID_PARTS = 2  # of a folder's name: the date, and what sets the run apart
DRAFTING = ("map", *GATHERING, "compile")
KEY_CLAIMS = 10  # those that the answer cites, made up to this many
BY_CODE = "Entered by the engine, with no reviewer"


class Export:
    """A packet that grows: each file may refer to those before it. `texts` is in the order of writing."""

    def __init__(self, state: State, final: Ledger) -> None:
        self._state, self._final, self._drafted = state, final, ledger.drafted(state)
        self._reviews, self._pins = ledger.reviews_of(state), sources.pins_of(state)
        self._findings, execution = ledger.in_order(self._drafted), plan.execution_of(state)
        brought = (e for verdicts in self._reviews.values() for review in verdicts.values() for e in review.evidence)
        refs = sorted({item.source for item in (*brought, *(e for f in self._findings for e in _linked(f)))})
        described = {ref: quoted(sources.describe(state, ref, execution["authority"], self._pins)) for ref in refs}
        self._sources = {ref: rows[0] for ref, rows in described.items()}
        manifest = quoted(_manifest(state, execution, [row for rows in described.values() for row in rows]))
        self._run_id = manifest["run"]["id"]
        self._files, self._digests = {MANIFEST: manifest}, locators.captures(manifest)
        self.packet, self.texts = Packet(self._files, self._digests), dict[str, str]()

        for progress in state.tasks.values():
            if progress.status == "done" and progress.task.role in DRAFTING:
                self._add(self._dossier(progress), dossier_path(progress.task.id))
        self._add(self._draft(), *((LEDGER, DRAFT) if "compile" in state.closed else (LEDGER,)))
        for mode, kind in REVIEWS.items():
            if kind.name in state.tasks:
                self._add(self._brief(mode), kind.brief_path)
            if mode in self._reviews:
                self._add(self._review(mode), kind.path)
        if ended := sources.PIN_STEP in state.closed:
            self._settle()
        manifest["artifacts"] = [self.packet.ref(path) for path in sorted(self._digests)]
        manifest["gaps"] = gaps.gaps(state, final, self.packet)
        manifest["conditionOutcomes"] = self._outcomes()
        status = run_status(state)
        if ended and status != "failed":
            status = passes.status_of(self.packet, manifest["gaps"])
        manifest["run"] |= {"status": status, "achievedProfile": passes.achieved_profile(self.packet)}
        self._add(manifest, MANIFEST)

    def _add(self, value: Json, *paths: str) -> None:
        text = pretty_json(value := quoted(value))
        for path in paths:
            self.texts.pop(path, None)
            self._files[path], self.texts[path], self._digests[path] = value, text, digest(text)

    def _dossier(self, progress: Progress) -> Json:
        task, data = progress.task, progress.data
        assert progress.result
        found = list(map(_finding, progress.result.claims)) if task.role in GATHERING else []
        allowed = [*(self._state.frame.scope if task.access == "local" else ()), *task.sources]
        return header("raw-dossier") | {
            "id": f"dossier-{task.id}",
            "runId": self._run_id,
            "waveId": task.role,
            "laneId": task.id,
            "mode": task.role.removeprefix("redundant-"),
            "outcome": "complete",
            "allowedInputs": allowed,
            "excludedInputs": ["other_lanes"] if task.role in GATHERING else [],
            "findings": found or [row for key in ("questions", "answer", "same") for row in data.get(key, ())],
            "uncertainty": [*data.get("caveats", ()), *progress.result.faults],
            "contradictions": data.get("conflicts", []),
            "gaps": [*data.get("gaps", ()), *data.get("open", ())],
        }

    def _draft(self) -> Json:
        evidence, questions = self._evidence(), ledger.open_questions(self._state, self._drafted)
        unresolved = [
            {"id": f"open-{number}", "question": f"{question.text} {why}"}
            for number, (question, why) in enumerate(questions.items(), 1)
        ]
        claims = [self._claim(finding, evidence) for finding in self._findings]
        return header("claim-ledger") | {
            "runId": self._run_id,
            "revision": 1,
            "inputArtifacts": [self.packet.ref(path) for path in self.packet.of_kind("raw-dossier")],
            "synthesis": self._synthesis() | {"unresolvedQuestionIds": [row["id"] for row in unresolved]},
            "evidence": list(evidence.values()),
            "claims": claims,
            "unresolvedQuestions": unresolved,
            "transitions": _from_genesis(claims),
        }

    def _evidence(self) -> dict[str, Json]:
        """One record for each excerpt, however many claims rest on it."""
        claims = [claim for finding in self._findings for claim in (finding.claim, *finding.merged)]
        author = {(item.source, item.quote): claim.task for claim in claims for item in claim.evidence}
        records: dict[str, Json] = {}
        for item in (item for finding in self._findings for item in _linked(finding)):
            if (key := sources.key_of(item)) not in records:
                dossier = self.packet.ref(dossier_path(author[item.source, item.quote]))
                records[key] = self._record(f"evidence-{len(records) + 1}", item, dossier)
        return records

    def _record(self, name: str, item: Evidence, provenance: Json) -> Json:
        return sources.evidence_record(name, item, self._sources[item.source], provenance, self._pins)

    def _claim(self, finding: Finding, evidence: dict[str, Json]) -> Json:
        """The format lets no reconciliation add a challenge or a qualification, so the draft has them all."""
        lanes = dict.fromkeys(claim.task for claim in (finding.claim, *finding.merged))
        links = {evidence[sources.key_of(item)]["id"]: item.relation for item in reversed(_linked(finding))}
        stale = [ledger.STALE] if any(item.source in self._pins.stale for item in finding.evidence) else []
        return {
            "id": finding.id,
            "statement": finding.claim.statement,
            "status": finding.status,
            "evidence": [{"evidenceId": name, "relation": relation} for name, relation in reversed(links.items())],
            "qualifications": [*_qualifications(finding), *stale],
            "reviewIds": [],
            "derivedFrom": [self.packet.ref(dossier_path(lane)) for lane in lanes],
            "challenges": [
                {"id": name, "material": True, "status": "unresolved"} for name in self._challenges(finding)
            ],
        }

    def _challenges(self, finding: Finding) -> list[str]:
        by = [review.other for review in finding.reviews if review.verdict == "conflicts" and finding.counter]
        review = self._reviews.get("adversarial", {}).get(finding.id)
        by += ["adversarial"] if review and review.verdict == "challenged" else []
        return [f"challenge-{name}-{finding.id}" for name in dict.fromkeys(by)]

    def _sentences(self, part: str) -> Iterator[tuple[str, list[str]]]:
        for row in wording.sentences(self._state, self._drafted, part):
            cited = dict.fromkeys(finding.id for finding in map(self._drafted.find, row["claims"]) if finding)
            yield f"{row['text']} (inference)" if row["inference"] else row["text"], list(cited)

    def _synthesis(self) -> Json:
        answer, caveats = list(self._sentences("answer")), list(self._sentences("caveats"))
        usable = [finding for finding in self._findings if finding.usable]
        leading = [finding for finding in usable if finding.load_bearing] or usable
        key = list(dict.fromkeys(name for _, cited in (*answer, *caveats) for name in cited))
        most = max(len(key), KEY_CLAIMS)
        if self._state.inventories:  # The list is the answer.
            leading, most = usable, len(self._findings)
        return {
            "answer": "\n".join(contract.cite(*sentence) for sentence in answer) or contract.NO_ANSWER,
            "keyClaimIds": list(dict.fromkeys([*key, *(each.id for each in leading)]))[:most],
            "caveats": [contract.cite(*sentence) for sentence in caveats],
        }

    def _by_code(self, mode: str) -> dict[str, Review]:
        """The format wants a verdict on every claim. One with nothing to reopen gets code's, which never affirms."""
        if not REVIEWS[mode].sees_excerpts:
            return {}
        asked, found = set(self._state.tasks[REVIEWS[mode].name].task.claims), {}
        for finding in (finding for finding in self._findings if finding.id not in asked):
            # A brief can describe no source that nobody captured.
            if all(self._state.sources[item.source].digest for item in _linked(finding)):
                if fault := finding.claim.fault:
                    found[finding.id] = Review(finding.id, "", mode, "rejected", f"{BY_CODE}: {fault}.")
                elif finding.status == "provisional" and self._final[finding.id].status != "provisional":
                    found[finding.id] = Review(finding.id, "", mode, "uncertain", f"{BY_CODE}: no excerpt shows it.")
        return found

    def _brief(self, mode: str) -> Json:
        kind, state = REVIEWS[mode], self._state
        asked = {*state.tasks[kind.name].task.claims, *self._by_code(mode)}
        claims = [claim for claim in self.packet.draft["claims"] if claim["id"] in asked]
        drafting = (each.touched_at for each in state.tasks.values() if each.task.role in DRAFTING)
        named = {"id": f"brief-{kind.name}", "createdAt": max([state.started_at, *drafting])}
        return header("review-brief") | named | reviews.brief_content(kind.brief, claims, self.packet)

    def _review(self, mode: str) -> Json:
        kind, data = REVIEWS[mode], self._state.tasks[REVIEWS[mode].name].data
        verdicts, brief = self._reviews[mode] | self._by_code(mode), self.packet.ref(kind.brief_path)
        brought = [(review.claim, item) for review in verdicts.values() for item in review.evidence]
        evidence = [self._record(f"{kind.name}-evidence-{n}", item, brief) for n, (_, item) in enumerate(brought, 1)]
        result = header("review-result") | {
            "id": f"review-{kind.name}",
            "runId": self._run_id,
            "reviewKind": kind.name,
            "reviewerLane": kind.name,
            "status": "complete",
            "brief": brief,
            "permittedInputs": [brief],
            "excludedInputs": list(reviews.EXCLUDED[kind.brief]),
            "dispositions": [{"claimId": name, "disposition": _disposition(r)} for name, r in verdicts.items()],
            "newEvidence": evidence,
            "evidenceAssociations": [
                {"evidenceId": record["id"], "claimId": name, "relation": item.relation}
                for record, (name, item) in zip(evidence, brought, strict=True)
            ],
            "coverageFindings": [_coverage_finding(n, row) for n, row in enumerate(data.get("missing", ()), 1)],
            "unresolvedIssues": list(self._issues(verdicts, data)),
        }
        if mode == RESOLUTION:
            ends = {name: "unresolved" if r.verdict == "qualified" else "resolved" for name, r in verdicts.items()}
            result["contradictionDispositions"] = [
                {"contradictionId": challenge, "claimIds": [name], "disposition": end}
                for name, end in ends.items()
                for challenge in self._challenges(self._drafted[name])
            ]
        return result

    def _issues(self, verdicts: dict[str, Review], data: Json) -> Iterator[Json]:
        """A disposition has no room for its reason, so that goes here."""
        for name, review in verdicts.items():
            holds_back = ledger.is_reservation(review) and self._final[name].status != "verified"
            if review.verdict != "affirmed" or holds_back or (review.role == RESOLUTION and review.note):
                yield {"text": review.note or "No reason was given.", "claimIds": [name]}
        for row in data.get("issues", ()):
            if not row["claims"]:
                yield {"text": row["text"], "scope": "global"}
            elif judged := [name for name in row["claims"] if name in verdicts]:
                yield {"text": row["text"], "claimIds": judged}

    def _settle(self) -> None:
        """The final ledger. It is a second revision, with the reviews' evidence, only if they make a whole profile."""
        packet, draft, results = self.packet, self.packet.draft, self.packet.reviews()
        said = reviews.by_claim(packet)
        reconciled = passes.achieved_profile(packet) in ("standard", "thorough")
        reconciled |= any(finding.status == "verified" for finding in self._final.values())  # as it was published
        claims = [claim | {"status": self._final[claim["id"]].status} for claim in draft["claims"]]
        for claim in claims:
            given = [opinion for opinion in said[claim["id"]] if opinion.given]
            claim["reviewIds"] = [results[opinion.mode]["id"] for opinion in given]
            if reconciled:
                claim["evidence"] = claim["evidence"] + [link for opinion in given for link in opinion.links]
        synthesis = self._withdrawn(draft["synthesis"])
        final = draft | {"synthesis": synthesis, "claims": claims, "transitions": _from_genesis(claims)}
        if reconciled:
            inputs = [packet.ref(DRAFT), *(packet.ref(REVIEWS[mode].path) for mode in results)]
            final |= {
                "revision": 2,
                "inputArtifacts": [*draft["inputArtifacts"], *inputs],
                "evidence": [*draft["evidence"], *(item for each in results.values() for item in each["newEvidence"])],
                "transitions": moves(draft["claims"], claims),
            }
            self._add(final, contract.RECONCILED)
            self._add(_reconciliation(packet, final, inputs), contract.RECONCILIATION)
        self._add(final, LEDGER)

    def _withdrawn(self, drafted: Json) -> Json:
        """The synthesis was written before the reviews, so what rests on a fallen claim has to go."""
        fallen = {name for name, finding in self._final.items() if not finding.usable}
        answer = drafted["answer"].split("\n")
        kept = {line for line in (*answer, *drafted["caveats"]) if fallen.isdisjoint(contract.cited(line)[1])}
        caveats = [line for line in drafted["caveats"] if line in kept]
        if lost := dict.fromkeys(name for line in answer for name in contract.cited(line)[1] if name in fallen):
            caveats.append(f"What the answer said on the strength of {', '.join(lost)} was withdrawn as unsupported.")
        return drafted | {
            "answer": "\n".join(line for line in answer if line in kept) or contract.NO_ANSWER,
            "caveats": caveats,
        }

    def _outcomes(self) -> list[Json]:
        if not (outcome := self._state.checks.get(ledger.CONDITION_STEP)):
            return []
        evidence = [
            self.packet.ref(REVIEWS[mode].path) for mode in plan.CONDITION["afterWaveIds"] if mode in self._reviews
        ]
        return [{"conditionId": plan.CONDITION["conditionId"], **outcome, "evidence": evidence}]


def _disposition(review: Review) -> str:
    """The format has no word for a claim that an adversary could not test. The issue beside it holds it back."""
    kind = REVIEWS[review.role]
    return kind.disposition(review.verdict if review.verdict in kind.verdicts.values() else "affirmed")


def _linked(finding: Finding) -> list[Evidence]:
    """What only a worker saw is left out beside a checked excerpt: the format would hold it against the claim."""
    matched = [item for item in finding.evidence if item.grade == "matched"]
    return matched if any(item.relation == "supports" for item in matched) else list(finding.evidence)


def _from_genesis(claims: list[Json]) -> list[Json]:
    return moves([claim | {"status": "provisional"} for claim in claims], claims)


def _manifest(state: State, execution: Json, described: list[Json]) -> Json:
    frame, (topic, *run_id) = state.frame, state.id.rsplit("-", RUN_ID_PARTS)
    return header("packet-manifest") | {
        "run": {
            "id": "-".join(run_id),
            "topic": topic,
            "status": "preparing",
            "requestedProfile": settings_of(frame).profile,
            "achievedProfile": None,
            "createdAt": state.started_at,
            "updatedAt": state.history[-1]["at"],
        },
        "request": {
            "objective": frame.question,
            "questions": [question.text for question in planned(state, "map")],
            "includedScope": included_scope(frame),
            "excludedScope": EXCLUDED,
            "contextReferences": list(frame.context),
            "outputPath": state.folder.as_posix(),
        },
        "execution": execution,
        "sources": described,
    }


def _finding(claim: Claim) -> Json:
    quotes = [{"source": e.source, "lines": list(e.lines), "quote": e.quote, "grade": e.grade} for e in claim.evidence]
    return {"id": claim.id, "question": claim.question, "statement": claim.statement, "evidence": quotes}


def _qualifications(finding: Finding) -> Iterator[str]:
    claim = finding.claim
    if claim.fault:
        yield f"The engine's checks refused it: {claim.fault}."
    elif claim.kind == "absence":
        yield f"An absence, which no excerpt can show. Searched: {'; '.join(claim.searched)}"
    elif finding.support and all(item.grade == "relayed" for item in finding.support):
        yield "Only the worker saw its source: the engine could not open it."
    if claim.warnings and not claim.fault:
        yield f"Its excerpts do not show: {', '.join(claim.warnings)}."
    yield from (f"It conflicts with {r.other}: {r.note}" for r in finding.reviews if r.verdict == "conflicts")


def _coverage_finding(number: int, row: Json) -> Json:
    names = {"id": f"finding-{number}", "gapId": f"gap-coverage-{number}", "code": "COVERAGE_GAP"}
    return names | {"message": one_line(row["text"]), "material": row["material"], "claimIds": row["claims"]}


def _reconciliation(packet: Packet, final: Json, inputs: list[Json]) -> Json:
    results = packet.reviews().values()
    return header("review-result") | {
        "id": "review-reconciliation",
        "runId": final["runId"],
        "reviewKind": "reconciliation",
        "reviewerLane": contract.RECONCILIATION_PLAN["producer"],
        "status": "complete",
        "inputLedger": packet.ref(DRAFT) | {"revision": 1},
        "outputRevision": final["revision"],
        "incorporatedReviewIds": [result["id"] for result in results],
        "transitions": final["transitions"],
        "coverageDispositions": [
            {"findingId": finding["id"], "gapId": finding["gapId"], "disposition": "accepted-gap"}
            for result in results
            for finding in result["coverageFindings"]
        ],
        "permittedInputs": inputs,
        **{key: [] for key in ("additions", "removals", "removalDispositions", "excludedInputs", "dispositions")},
        **{key: [] for key in ("newEvidence", "coverageFindings", "unresolvedIssues")},
    }
