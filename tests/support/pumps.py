"""A small subject for whole runs: what a pump can do, according to a few publishers."""

from types import SimpleNamespace

from tests.support.lead import Lead, claim
from tests.support.site import article

QUESTION = "How high does the pump lift water?"
LIFT = "The pump lifts water 120 m at most."
TESTED = "In our test the pump reached 120 m and no more."
DOUBT = "Our pump never got past 80 m."


def publish(site):
    return SimpleNamespace(
        maker=site.add("/limits", article("Limits", LIFT, "It draws 3 kW.", date="2020-01-02"), host=2),
        maker_faq=site.add("/faq", article("FAQ", "No pump of ours goes above 120 m."), host=2),
        lab=site.add("/test", article("Test", TESTED), host=3),
        forum=site.add("/thread", article("Thread", DOUBT), host=4),
    )


def review(claim_id, verdict, source, quote, **fields):
    return {"claim": claim_id, "verdict": verdict, "evidence": [{"source": source, "quote": quote}], **fields}


def research(surefoot, claims, script=None, *flags, until=None):
    """A web run, with no debate unless a flag asks, whose one author states these claims."""
    flags = flags if {"--debate", "--budget", "--mode"} & set(flags) else (*flags, "--debate", "off")
    lead = Lead(surefoot, "deep-research", QUESTION, *flags)
    return lead.play({"draft": {"claims": claims}} | (script or {}), until)


def lift(pages, **fields):
    return claim(LIFT, pages.maker, **{"source_type": "official"} | fields)


def found(*urls, tier="authoritative"):
    return {"candidates": [{"url": url, "question": "Q1", "tier": tier, "relevance": "high"} for url in urls]}


def deep(surefoot, pages, script=None, *flags, until=None):
    """A run of the deep preset, whose reader hands in claims for a verifier and an author."""
    flags = flags if "--debate" in flags else (*flags, "--debate", "off")
    usual = {"search-1": found(pages.maker), "read-1": {"claims": [lift(pages)]}}
    return Lead(surefoot, "deep-research", QUESTION, "--preset", "deep", *flags).play(usual | (script or {}), until)
