"""Two pumps, four publishers, and workers that play their parts through the command line."""

import json
import re
from datetime import date, timedelta
from types import SimpleNamespace

from tests.support.lead import Lead, claim
from tests.support.site import article

TOPIC = "Borehole pumps"
RECENT = str(date.today() - timedelta(days=3))
LIFT = "The Aqua pump lifts water 120 m at most."
TESTED = "In our test the Aqua pump reached 120 m at most."
DOUBT = "Our Aqua pump never got past 80 m."
SERVICE = "The Aqua pump needs a service every 500 hours."
BORO_LIFT = "The Boro pump lifts water 200 m at most."
BORO_SERVICE = "The Boro pump needs a service every 100 hours."
BORO_MAINS = "The Boro pump runs on three-phase mains only."
SECTIONS = (
    "Executive summary",
    "Findings by dimension",
    "Cross-dimension insights",
    "Contrary evidence",
    "Recommendations",
    "Open questions",
    "Source appendix",
    "Staleness map",
)


def publish(site):
    return SimpleNamespace(
        maker=site.add("/aqua", article("Aqua", LIFT, date=RECENT), host=2),
        manual=site.add("/manual", article("Manual", SERVICE, date="2020-01-02"), host=2),
        lab=site.add("/test", article("Test", TESTED, date=RECENT), host=3),
        forum=site.add("/thread", article("Thread", DOUBT), host=4),
        boro=site.add("/boro", article("Boro", BORO_LIFT, BORO_SERVICE, BORO_MAINS, date=RECENT), host=5),
    )


def configure(surefoot, text):
    surefoot.write(".surefoot/config.toml", f"[workflow]\n{text}\n")


def found(*claims, **fields):
    """A researcher that hands in these claims and has nothing more to ask."""
    return lambda given: {"claims": list(claims), "answered": [row["id"] for row in given["questions"]], **fields}


def review(claim_id, verdict, source, quote, **fields):
    return {"claim": claim_id, "verdict": verdict, "evidence": [{"source": source, "quote": quote}], **fields}


def sentence(text, *claims, inference=False):
    names = [*claims, "reasoning"] if inference else claims
    return f"{text[:-1]} [@{'; @'.join(names)}]." if names else text


def write(given, answer=None, verdict=(), insights=(), recommendations=(), **fields):
    """A writer that gives each dimension's claims a section, and leads with the first."""
    claims = [row for row in given["claims"] if "question" in row]
    parts = {"Executive summary": answer or [sentence(row["statement"], row["id"]) for row in given["claims"][:1]]}
    for code, name in given["headings"].items():
        parts[name] = [sentence(row["statement"], row["id"]) for row in claims if row["question"] == code]
    parts |= {"Verdict": verdict, "Cross-dimension insights": insights, "Recommendations": recommendations}
    texts = (f"## {title}\n\n" + "".join(f"- {row}\n" for row in rows) for title, rows in parts.items() if rows)
    return {"markdown": "\n".join(texts), **fields}


class Recon(Lead):
    def __init__(self, surefoot, *flags, topic=TOPIC):
        super().__init__(surefoot, "deep-recon", topic, *flags)

    def play(self, script=None, until=None):
        return super().play({"writer": write} | (script or {}), until)

    def file(self, name):
        return (self.folder / name).read_text(encoding="utf-8")

    def section(self, title):
        return re.search(rf"^(#+) {re.escape(title)}.*?(?=^(?!\1#)#+ |\Z)", self.file("research.md"), re.M | re.S)[0]

    def kit(self, command, name, *flags):
        return json.loads(self("kit", command, self.folder / name, *flags, code=None).stdout)

    def roles(self, role):
        return [name for name, task in self.seen.items() if task["role"] == role]


def usual(web):
    """Patterns: the lift, which a lab confirms. Operations: the service interval, from an old manual."""
    return {
        "patterns-r1-1": found(claim(LIFT, web.maker, claim_class="performance")),
        "operations-r1-1": found(claim(SERVICE, web.manual, claim_class="patterns")),
        "cross-checker": lambda given: {
            "reviews": [
                review(c["id"], "corroborated", web.lab, TESTED) for c in given["claims"] if c["statement"] == LIFT
            ]
        },
    }


def explore(surefoot, web, script=None, *flags, until=None):
    lead = Recon(surefoot, "--dimension", "patterns", "--dimension", "operations", *flags)
    return lead.play(usual(web) | (script or {}), until)


def cell(candidate, criterion, score, claim_id):
    return {"candidate": candidate, "criterion": criterion, "score": str(score), "claims": [claim_id]}


def choosing(web):
    """Boro lifts higher and Aqua needs less care."""
    return {
        "aqua-r1-1": found(
            claim(LIFT, web.maker, question="lift"), claim(SERVICE, web.manual, key="c2", question="care")
        ),
        "boro-r1-1": found(
            claim(BORO_LIFT, web.boro, question="lift"), claim(BORO_SERVICE, web.boro, key="c2", question="care")
        ),
        "scorer": lambda given: {
            "cells": [
                row
                for row in (
                    cell("Aqua", "lift", 3, "aqua-r1-1.1"),
                    cell("Aqua", "care", 4, "aqua-r1-1.2"),
                    cell("Boro", "lift", 5, "boro-r1-1.1"),
                    cell("Boro", "care", 2, "boro-r1-1.2"),
                )
                if row["candidate"] in given["candidates"]
            ]
        },
    }


def select(surefoot, web, script=None, *flags, until=None):
    frame = ("--candidate", "Aqua", "--candidate", "Boro", "--prefer", "lift=3", "--prefer", "care=2")
    return Recon(surefoot, *frame, "--max-depth", "1", *flags).play(choosing(web) | (script or {}), until)
