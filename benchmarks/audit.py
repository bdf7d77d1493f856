"""`surefoot audit` on real pages: the planted faults that it flags, and its time and memory as a whole process.

    python -m benchmarks.audit faults|speed FOLDER_OF_SAVED_HTML_PAGES [SEED]
    python -m benchmarks.audit passages REPORT_THAT_LISTS_ITS_QUOTATIONS

Sentences are taken from the pages by script, so this measures matching, and not how well a paraphrase is followed.
Needs Linux, for its loopback addresses and its count of memory.
"""

import json
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path
from typing import Any

from surefoot.audit.inputs import load_reports
from surefoot.audit.pages import open_pages
from surefoot.audit.result import audit_report
from surefoot.config.services import services
from surefoot.documents.document import UnreadableError
from surefoot.documents.extract import extract
from surefoot.limits import MB
from surefoot.report.markdown import escape
from surefoot.sources.network import Network
from tests.support.site import Site

PER_KIND = 3
HOSTS = 20
ERRORS = ("mismatch", "dead", "archived")
SENTENCE = re.compile(r"(?:^|(?<=[a-z]{3}\. ))[A-ZÄÖÜ][^.!?\n|\"“”„«»\[\]]{60,220}(?=\.(?: [A-Z]|$))", re.M)
# Chosen without the program's own reader of figures: a number with a unit, a currency or a noun, and not a year.
FIGURE = re.compile(r"(?<=[ $€£])(?!(?:19|20)\d\d\b)[1-9]\d{1,3}(?= ?%| [^\W\d]{3})")
DATE = re.compile(r" (?:Jan|Feb|M[aä]r|Apr|Ma[iy]|Ju[nl]|Aug|Sep|O[ck]t|Nov|De[cz]|Uhr)")
SOURCES = 100
DELAY = 0.2
PARAGRAPH = (
    "The {0} trial ran through the winter in the old harbour, and the crew kept **a daily log** of it. "
    "Pumps moved {0} litres an hour, which the maker calls “a modest but steady rate” [{1}]. "
    "Seals wore faster than valves did ([Log](https://logs.example/{1})). Costs rose 4.{0}% that year.\n\n"
)


def cases(text: str, chance: random.Random) -> Iterator[tuple[str, str]]:
    """Pairs of a kind and a sentence for a report."""
    sentences = list(dict.fromkeys(SENTENCE.findall(text)))
    chance.shuffle(sentences)
    for sentence in [sentence for sentence in sentences if len(sentence.split()) >= 10][:PER_KIND]:
        words = sentence.replace("'", "’").split()[1:10]
        yield "true quotation", f"The author writes “{' '.join(words)}”"
        words[chance.randrange(1, 8)] = chance.choice(["never", "nicht", "always", "rarely"])
        if " ".join(words) not in text:
            yield "altered quotation", f"The author writes “{' '.join(words)}”"
    figures = [found for sentence in sentences if (found := FIGURE.search(sentence)) and not DATE.search(sentence)]
    for figure in figures[:PER_KIND]:
        before, after = figure.string[: figure.start()].split()[-6:], figure.string[figure.end() :]
        opening = " ".join(["It reports that", *before]) + " " * (figure.string[figure.start() - 1] == " ")
        yield "true figure", f"{opening}{figure[0]}{after}"
        yield "altered figure", f"{opening}{round(int(figure[0]) * chance.choice([0.5, 0.7, 1.3, 1.6, 2]))}{after}"


def plant(folder: Path, site: Site, chance: random.Random) -> Iterator[tuple[str, str, str]]:
    for number, path in enumerate(sorted(folder.glob("*.htm*"))):
        with suppress(UnreadableError):
            data, host = path.read_bytes(), 2 + number % HOSTS
            document = extract(data, "text/html", path.name)
            url = site.add(f"/{number}", data, host, content_type="text/html")
            yield from ((kind, text, url) for kind, text in cases(document.text[slice(*document.main)], chance))
            dead = site.add(f"/{number}/old", data, host, content_type="text/html")
            site.archive(dead)
            yield "dead link", "The page says so", dead
            yield "invented link", "The page says so", f"{url}/invented-study"


def faults(folder: Path, seed: int) -> None:
    with Site() as site, tempfile.TemporaryDirectory() as home:
        planted = list(plant(folder, site, random.Random(seed)))
        report = "\n\n".join(f"{escape(text)} ([source]({url}))." for _, text, url in planted)
        command = [sys.executable, "-m", "surefoot", "audit", "-", "--json"]
        env = {"PATH": os.environ["PATH"], "HOME": home, **site.env}
        done = subprocess.run(command, input=report.encode(), env=env, stdout=subprocess.PIPE)
    totals, errors, doubts = Counter[str](), Counter[str](), Counter[str]()
    for (kind, text, _), citation in zip(planted, json.loads(done.stdout)["citations"], strict=True):
        is_true, verdict = kind.startswith("true"), citation["verdict"]
        for row in (kind, "all true" if is_true else "all faults"):
            totals[row] += 1
            errors[row] += verdict in ERRORS
            doubts[row] += verdict == "doubtful"
        if is_true == (verdict in (*ERRORS, "doubtful")):
            print(f"{kind}, judged {verdict}: {text}")
    print(f"\n{'':18}{'cases':>6}{'errors':>8}{'with warnings':>15}")
    for row, total in sorted(totals.items()):
        print(f"{row:18}{total:6}{errors[row] / total:8.1%}{(errors[row] + doubts[row]) / total:15.1%}")


def measure(label: str, report: str, env: dict[str, str], *options: str) -> None:
    with tempfile.TemporaryDirectory() as home:
        path = Path(home, "report.md")
        path.write_text(report, encoding="utf-8")
        command = [sys.executable, "-m", "surefoot", "audit", str(path), "--fail-on", "never", *options]
        start = time.perf_counter()
        with subprocess.Popen(command, env={"HOME": home, **env}, stdout=subprocess.PIPE, text=True) as process:
            printed = process.stdout.readlines() if process.stdout else []
            _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
    if status:
        sys.exit(f"The audit of {label} failed.")
    checked = next(line for line in printed if line.startswith(("Offline", "Checked")[not options])).strip()
    cpu = usage.ru_utime + usage.ru_stime
    print(f"{label}: {seconds:.2f} s ({cpu:.2f} s of CPU), {usage.ru_maxrss / 1024:.0f} MB. {checked}")


def readable_pages(folder: Path) -> list[tuple[bytes, list[str]]]:
    """Each page with a true quotation and a true figure, where it has them."""
    pages = []
    for path in sorted(folder.glob("*.htm*")):
        with suppress(UnreadableError):
            sentences = dict(cases(extract(path.read_bytes(), "text/html", path.name).text, random.Random(1)))
            true = [text for kind, text in sentences.items() if kind.startswith("true")]
            pages.append((path.read_bytes(), true or ["The page says so"]))
    return pages


def slow_sources(folder: Path) -> None:
    with Site() as site:
        answer = site.reply

        def answer_slowly(url: str) -> Any:
            time.sleep(DELAY)
            return answer(url)

        site.reply = answer_slowly
        report = ""
        for number, (data, sentences) in enumerate(islice(cycle(readable_pages(folder)), SOURCES)):
            url = site.add(f"/{number}", data, 2 + number % HOSTS, content_type="text/html")
            report += "".join(f"{escape(sentence)} ([source]({url})).\n\n" for sentence in sentences)
        for _ in range(3):
            measure(f"{SOURCES} sources", report, site.env)


def growing_reports() -> None:
    sources = "## Sources\n\n" + "".join(f"{key}. [Page](https://pumps.example/{key})\n" for key in range(1, 501))
    for megabytes in (0.5, 1, 2.5, 5):
        numbers = range(int(megabytes * MB / len(PARAGRAPH)))
        body = "".join(PARAGRAPH.format(number, number % 500 + 1) for number in numbers)
        measure(f"{megabytes} MB", body + sources, {}, "--offline")


def passages(name: str) -> None:
    """With a report's own quotations kept from the audit, how often it shows one of those of the cited source."""
    [report], _ = load_reports([name])
    pages = open_pages(report.urls, Network(**services()), 20, lambda: None)
    listed = audit_report(report, pages).quotes.passages
    blind = audit_report(replace(report, entries=tuple(replace(entry, quotes=()) for entry in report.entries)), pages)
    shown = [
        any(quote.words[:40] in each.text for quote in listed[page.name] for each in item.passages)
        for item in blind.citations
        for page in item.pages
        if listed[page.name]
    ]
    print(f"{sum(shown)} of {len(shown)} pairs of a sentence and a source show a passage that the report quotes")


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["faults", pages, *seeds]:
            faults(Path(pages), int(seeds[0]) if seeds else 1)
        case ["speed", pages]:
            slow_sources(Path(pages))
            growing_reports()
        case ["passages", report]:
            passages(report)
        case _:
            sys.exit(__doc__)
