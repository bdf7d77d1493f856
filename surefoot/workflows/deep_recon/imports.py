"""Process: a finished report is filed untouched, and its cited sentences become claims, checked against their pages."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from itertools import count as count_from
from math import ceil
from pathlib import Path
from time import time

from surefoot import limits
from surefoot.config.load import Config
from surefoot.documents.reports.files import read_report_file
from surefoot.documents.reports.load import parse_report
from surefoot.documents.reports.report import Citation, Paragraph, Report, Uncited
from surefoot.engine import captures, schemas
from surefoot.engine.actions import capture_all
from surefoot.engine.grading import Grader
from surefoot.engine.journal import Run
from surefoot.engine.schemas import choice, flag, many, record
from surefoot.engine.workflow import Role, Size
from surefoot.errors import InputError, RefusedError
from surefoot.evidence.states import Finding
from surefoot.files import digest, read_bytes, write_atomic
from surefoot.model import Claim, Evidence, Frame, Json, Question, Result, Source, Task, Terms, from_json, to_json
from surefoot.prose.cited_text import CitedText
from surefoot.prose.figures import check_figures
from surefoot.prose.secrets import redact, redact_url
from surefoot.prose.sentence_check import SentenceCheck
from surefoot.prose.sentences import quotations
from surefoot.prose.terms import terms, words_of
from surefoot.slug import has_words, slug
from surefoot.state import State, timestamp
from surefoot.steps import tasks as steps
from surefoot.steps.seek import seek, seeker
from surefoot.text import DIGITS, count, shorten
from surefoot.turns import in_turns
from surefoot.workflows.deep_recon import checking, phase, standing
from surefoot.workflows.deep_recon.settings import OTHER, role_file, settings

FEWEST_WORDS = 8  # of a sentence in a report that cites nothing
LONGEST_SENTENCE = 1000
UNREAD = ("heading", "code")
CONCLUDING = re.compile(r"summary|conclu|recommend|verdict|takeaway|key finding|bottom line|tl;?dr", re.I)
NO_LINK = "The import gives no link."
NOT_LOCATED = "The page was read, but no passage of it is close to this sentence."
NOT_ALLOWED = "This run may not use the source: it is banned, an answer engine, or has a secret in its address."
CLAIMS_A_LOCATOR = 10
SENTENCES_A_SORTER = 400


@dataclass(frozen=True)
class Sentence:
    text: str
    heading: str
    links: tuple[str, ...]


def examine(frame: Frame, config: Config, earlier: State | None) -> list[Json]:
    """The reports to import, each read once now so that a bad one is refused before anything is approved."""

    done = {report["digest"]: report["file"] for report in phase.imported(earlier)} if earlier else {}
    reports: dict[str, Json] = {}
    for name in frame.options["import"]:
        data = read_report_file(config.root / name)
        if not (report := parse_report(data, name)).paragraphs:
            raise InputError(f"{name} holds no text. Export the report again.")
        reports.setdefault(digest(data), {"path": name, "digest": digest(data), "examined": _examined(report)})
    if fresh := [wanted for key, wanted in reports.items() if key not in done]:
        return fresh
    where = ", ".join(done[key] for key in reports)
    raise RefusedError(f"This has been processed already, as {where}. To check it again, use --intent refresh.")


def _examined(report: Report) -> Json:
    """How many sentences are `checked`, `of` how many that could be, and how many others are `uncited`."""
    total = len(_sentences(report))
    parts = [part for paragraph in report.paragraphs if paragraph.kind not in UNREAD for part in paragraph.parts]
    uncited = sum(isinstance(part, Uncited) and _is_sentence(part.text) for part in parts) if report.citations else 0
    return {"checked": min(total, limits.IMPORT_SENTENCES), "of": total, "uncited": uncited}


def file_and_check(run: Run, wanted: list[Json]) -> list[Json]:

    found: list[Json] = []
    for each in wanted:
        data = _unchanged(run, each)
        name = keep(run, Path(each["path"]).name, data)
        report = parse_report(data, each["path"])
        taken = _weightiest(_sentences(report), run.state.frame)
        pages = _Pages(run, [link for sentence in taken for link in sentence.links], own_source(run, name))
        rows = [
            {"id": f"s{number}", "text": sentence.text, "under": sentence.heading, **to_json(pages.check(sentence))}
            for number, sentence in enumerate(taken, 1)
        ]
        examined = _examined(report)
        provenance = _provenance(run, each, name, report, rows, examined["of"])
        task = _task_id(Path(name).stem, {*run.state.tasks, *(earlier["task"] for earlier in found)})
        filed = {"file": name, "task": task, "provenance": provenance, "examined": examined}
        found.append(each | filed | {"sentences": rows})
    return found


class _Pages:
    """What a report cites. A sentence whose passage is not found stays the import's own word, which is relayed."""

    def __init__(self, run: Run, links: list[str], own: Source) -> None:
        self._refs = {link: captures.identify(link).ref for link in links}
        self._sources, self._own = capture_all(run, self._refs.values()), own
        read = {ref: source for ref, source in self._sources.items() if source and source.digest}
        self._texts = {ref: CitedText(ref, captures.document(run, source).text) for ref, source in read.items()}
        self._grader = Grader(run, Task("import", "importer", "", sources=tuple(read)))

    def check(self, sentence: Sentence) -> Json:
        """Its `evidence`, and the `fault` if its pages do not bear it out."""
        if not sentence.links:
            return {"evidence": [Evidence(self._own.ref, sentence.text, "relayed", note=NO_LINK)], "fault": ""}
        refs = list(dict.fromkeys(self._refs[link] for link in sentence.links))
        found, fault = self._look(sentence, refs)
        rest = [self._unlocated(sentence.text, ref) for ref in refs if ref not in {item.source for item in found}]
        evidence = [*found, *(item for item in rest if not found or item.grade == "mismatch")]
        if fault:
            return {"evidence": [replace(item, grade="mismatch", note=fault) for item in evidence], "fault": fault}
        return {"evidence": evidence, "fault": "" if any(e.grade != "mismatch" for e in evidence) else rest[0].note}

    def _look(self, sentence: Sentence, refs: list[str]) -> tuple[list[Evidence], str]:
        if not (texts := [self._texts[ref] for ref in refs if ref in self._texts]):
            return [], ""
        check = SentenceCheck(texts, has_all_sources=len(texts) == len(refs))
        for link in sentence.links:
            if text := self._texts.get(self._refs[link]):
                check.link(link, text, sentence.text)
        check.sentence(sentence.text)
        graded = (self._grader.evidence({"source": p.source, "quote": p.text}) for p in dict.fromkeys(check.located))
        found = [item for item in graded if item.grade == "matched"]
        holds_figures = not check_figures(sentence.text, [item.quote for item in found]).refused
        sure = (fault.message.rstrip(".") for fault in check.faults if fault.kind != "unconfirmed")
        return found if holds_figures else [], next(sure, "")

    def _unlocated(self, sentence: str, ref: str) -> Evidence:
        source = self._sources[ref]
        if not source or not source.can_be_relayed:
            return Evidence(redact_url(ref), sentence, "mismatch", note=source.note if source else NOT_ALLOWED)
        return Evidence(ref, sentence, "relayed", note=source.note or NOT_LOCATED)


def _task_id(stem: str, taken: set[str]) -> str:
    return phase.free_id(f"import-{slug(stem) if has_words(stem) else 'report'}-r1", taken)


def _unchanged(run: Run, wanted: Json) -> bytes:
    data = read_bytes(run.root / wanted["path"], limits.REPORT_BYTES)
    if digest(data) != wanted["digest"]:
        fix = f"See the plan for it again: surefoot amend {run.folder}"
        raise RefusedError(f"{wanted['path']} has changed since the plan was approved. {fix}")
    return data


def keep(run: Run, name: str, data: bytes) -> str:
    """File a copy under imports/, byte for byte, beside any other of that name."""
    for number in count_from(1):
        kept = f"imports/{name if number == 1 else f'{Path(name).stem}-{number}{Path(name).suffix}'}"
        if not run.path(kept).exists():
            write_atomic(run.path(kept), data)
        if run.path(kept).is_file() and run.path(kept).read_bytes() == data:
            break
    return kept


def own_source(run: Run, name: str) -> Source:
    """An import as the source of what it says without a link. It is never evidence that a sentence is true."""
    source = Source(name, "import", timestamp(time()), problem="unsupported", note="An import is no source of its own.")
    return captures.record(run, source, None)


def _sentences(report: Report) -> list[Sentence]:
    """The cited sentences, or where a report cites nothing, its longer ones. One that is repeated counts once."""
    found: dict[tuple[str, tuple[str, ...]], Sentence] = {}
    heading = ""
    for paragraph in report.paragraphs:
        if paragraph.kind == "heading":
            heading = _clean(paragraph.text, 100)
        for text, links in _statements(paragraph, report):
            found.setdefault((text, links), Sentence(_clean(text, LONGEST_SENTENCE), heading, links))
    return list(found.values())


def _statements(paragraph: Paragraph, report: Report) -> Iterator[tuple[str, tuple[str, ...]]]:
    for part in paragraph.parts if paragraph.kind not in UNREAD else ():
        if isinstance(part, Citation):
            # A marker that stands alone, or after a few words, covers what comes before it.
            text = part.sentence if len(part.sentence.split()) >= FEWEST_WORDS // 2 else part.text
            if has_words(text):
                yield text.strip(), tuple(part.urls)
        elif not report.citations and _is_sentence(part.text):
            yield part.text.strip(), ()


def _is_sentence(text: str) -> bool:
    return len(text.split()) >= FEWEST_WORDS


def _weightiest(sentences: list[Sentence], frame: Frame) -> list[Sentence]:
    """As many as may be checked, in the report's order. Among equals, every heading gets its turn."""
    request = words_of(f"{frame.question} {settings(frame).decision}")
    groups: dict[tuple[bool, ...], dict[str, list[Sentence]]] = {}
    for sentence in sentences:
        groups.setdefault(_weight(sentence, request), {}).setdefault(sentence.heading, []).append(sentence)
    ranked = [each for weight in sorted(groups, reverse=True) for each in in_turns(groups[weight].values())]
    chosen = set(ranked[: limits.IMPORT_SENTENCES])
    return [sentence for sentence in sentences if sentence in chosen]


def _weight(sentence: Sentence, request: set[str]) -> tuple[bool, ...]:
    """The report's conclusions come first, then what code can catch out, then what speaks of the request."""
    concludes = bool(CONCLUDING.search(sentence.heading))
    is_exact = bool(sentence.links and (DIGITS.search(sentence.text) or quotations(sentence.text)))
    return concludes, is_exact, bool(request & words_of(sentence.text))


def _clean(text: str, length: int) -> str:
    return shorten(redact(text.strip(" |")).text, length)


def _provenance(run: Run, wanted: Json, name: str, report: Report, rows: list[Json], total: int) -> str:
    frame, noun = run.state.frame, "cited sentence" if report.citations else "uncited sentence"
    found = sum(any(item["grade"] == "matched" for item in row["evidence"]) for row in rows if not row["fault"])
    refused = sum(bool(row["fault"]) for row in rows)
    saved = date.fromtimestamp((run.root / wanted["path"]).stat().st_mtime)
    return (
        f"{name}, made by {frame.options.get('tool', 'an unnamed tool')}, saved on {saved} and filed on {frame.date} "
        f"({wanted['digest'][:19]}). Checked {len(rows)} of {count(total, noun)}: "
        f"{found} found on the cited page, "
        f"{refused} not borne out, {len(rows) - found - refused} not settled by code."
    )


def _reports(state: State) -> list[Json]:
    return list(phase.outcome(state, "imports") or ())


def most_sorters(reports: Sequence[Json]) -> Size:
    counts = (report.get("examined", {}).get("checked", 1) for report in reports)  # Format 1 did not count them.
    return Size(sum(max(ceil(number / SENTENCES_A_SORTER), 1) for number in counts))


def sort(state: State) -> list[Task]:
    return [
        Task(
            "sort",
            "sorter",
            f"Sort the claims of {report['file']}",
            questions=tuple(phase.dimensions(state)),
            input={
                "topic": state.frame.question,
                "decision": settings(state.frame).decision,
                "claim_classes": standing.claim_classes(state),
                "sentences": [{key: row[key] for key in ("id", "under", "text")} for row in hand],
            },
            settings=Terms(report=report["file"]),
        )
        for report in _reports(state)
        for hand in checking.split(report["sentences"], SENTENCES_A_SORTER)
    ]


def filing(state: State) -> list[Json]:
    """For each import, the task that the engine did itself and its result."""
    dimensions, filed = phase.dimensions(state), []
    for report in _reports(state):
        sorters = [p for p in phase.current_results(state, "sorter") if p.task.settings.report == report["file"]]
        rows: Json = {row["id"]: {} for progress in sorters for row in progress.task.input["sentences"]}
        rows |= {row["id"]: row for progress in sorters for row in progress.data["sorted"]}
        claims = []
        for number, sentence in enumerate(report["sentences"], 1):
            row = rows[sentence["id"]] if sentence["id"] in rows else {"dimension": _by_words(sentence, dimensions)}
            claims.append(_claim(report["task"], number, sentence, row))
        questions = (*dimensions, OTHER) if any(claim.question == OTHER.id for claim in claims) else tuple(dimensions)
        task = Task(report["task"], "importer", report["provenance"], questions=questions)
        task = replace(task, step=phase.named(state, "import"))
        filed.append(to_json({"task": task, "result": Result(claims=tuple(claims))}))
    return filed


def _by_words(sentence: Json, dimensions: Sequence[Question]) -> str:
    """With no model, the dimension that shares the most words with the sentence. Its heading's count double."""

    words = [*set(terms(sentence["text"])), *terms(sentence["under"]) * 2]
    asked = {each.id: set(terms(each.text)) for each in dimensions}
    shared = {name: sum(word in asked[name] for word in words) for name in asked}
    best = max(shared, key=lambda name: shared[name], default=OTHER.id)
    return best if shared.get(best, 0) >= 2 else OTHER.id


def _claim(task: str, number: int, sentence: Json, row: Json) -> Claim:
    return Claim(
        f"{task}.{number}",
        sentence["id"],
        task,
        sentence["text"],
        question=row.get("dimension", OTHER.id),
        load_bearing=row.get("load_bearing", False),
        claim_class=row.get("claim_class", "unknown"),
        evidence=tuple(from_json(Evidence, item) for item in sentence["evidence"]),
        fault=sentence["fault"],
    )


def _readable(state: State, finding: Finding) -> list[str]:
    return [item.source for item in finding.support if state.sources[item.source].digest]


def locate(state: State) -> list[Task]:
    """A report mostly paraphrases, so its key claims need a reader to find their passages."""
    owed = checking.owed(state, standing.grade(state))
    missing = [f for f in owed if _readable(state, f) and not any(item.grade == "matched" for item in f.support)]
    workers = checking.most_checkers(settings(state.frame))
    chosen = steps.fair_share(missing, workers * CLAIMS_A_LOCATOR)
    return [_locator(state, hand) for hand in checking.split(chosen, CLAIMS_A_LOCATOR)]


def _locator(state: State, findings: Sequence[Finding]) -> Task:
    task = seek("locate", "locator", findings, access="none", about=lambda f: {"sources": _readable(state, f)})
    return replace(task, sources=tuple(dict.fromkeys(ref for row in task.input["claims"] for ref in row["sources"])))


def _sort_fields(task: Task) -> Json:
    row = record(
        id=schemas.text(longest=20),
        dimension=choice([*(question.id for question in task.questions), "other"]),
        claim_class=choice((*task.input["claim_classes"], "unknown"), default="unknown"),
        load_bearing=flag("the decision would change if this were false"),
    )
    return {"sorted": many(row, "the sentences that bear on the topic", most=len(task.input["sentences"]))}


SORTER = Role(
    role_file("sorter"),
    _sort_fields,
    {"sorted": [{"id": "s1", "dimension": "other", "load_bearing": True}]},
    reviews=True,
)
LOCATOR = seeker(role_file("locator"))
