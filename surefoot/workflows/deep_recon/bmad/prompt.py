"""brief.md: a prompt for the user's own research tool. The whole file is the prompt, so it says nothing of us."""

import re
from collections.abc import Iterator

from surefoot.model import Frame
from surefoot.report import markdown as md
from surefoot.text import count, one_line
from surefoot.workflows.deep_recon.settings import Settings, name_of, settings

RULES = (
    "Support every claim with a source that you opened: its full URL and its publication date. If the page shows no "
    'date, write "undated"; do not use today\'s.',
    "Put the citation right after the sentence, as an inline Markdown link, with the date beside it. Use no footnotes, "
    "numbered markers or citation widgets: they lose their URLs when the report is copied.",
    "Make one claim in a sentence, and name its subject there. Keep figures in the source's own units. Where a "
    "conclusion turns on a claim, quote the source's words. Each sentence will be checked against its page.",
    "Cite the original: documentation, filing, standard or paper. Never cite an AI-written answer or a page that only "
    "retells another. Two pages of one organisation are one source.",
    "Look for contrary evidence and report it. Where sources disagree, give both; do not average them.",
    "Admit gaps. Say what you looked for and could not find, and fill in nothing from memory. A short report is better "
    "than a padded one.",
)
EXAMPLE = "Acme Store limits one object to 5 TB ([Acme Store limits](https://example.com/docs/limits), 2025-03)."
TOOLS = {
    "chatgpt": "Start without asking me anything; state any assumption. Write each URL out as a Markdown link, since "
    "your own citation chips do not survive copying.",
    "gemini": "Keep to these headings in your research plan. Besides your list of sources, link each claim in the text "
    "to the page itself, not to a search redirect.",
    "perplexity": "Read the pages, not only their snippets, and take the headings one at a time. Link each claim in "
    "the text; a numbered list at the end is not enough.",
    "grok": "Use posts on X for what practitioners say, and link each post with its date. A post shows one person's "
    "experience: take facts and figures from primary sources.",
    "claude": "Start without asking me anything; state any assumption. Write each citation as a Markdown link in the "
    "text, so that it survives export.",
}


def research_prompt(frame: Frame) -> str:
    """The user's context stays out of it, as it does from every brief that goes to the web."""
    chosen = settings(frame)
    decision, dimensions, tool = (
        chosen.decision,
        chosen.dimensions,
        frame.options.get("tool", "").casefold().replace(" ", ""),
    )
    headings = ["Summary", *map(name_of, dimensions), "Contrary evidence", "Gaps"]
    questions = "\n".join(f"{number}. {md.escape(each.text)}" for number, each in enumerate(dimensions, 1))
    return (
        md.join(
            f"# Research: {md.escape(frame.question)}",
            f"Today is {frame.date}. "
            + (f"The research serves this decision: {md.escape(decision)}" if decision else ""),
            md.section("What to find out, most important first", questions),
            md.section("The choice", md.bullets(map(md.escape, _choice(chosen)))) if chosen.selects else "",
            md.section("Rules", md.bullets(RULES)),
            md.section("Sources", md.bullets(map(md.escape, _sources(frame)))),
            md.section("What a specialist would watch for", md.bullets(map(md.escape, _craft(frame)))),
            md.section(
                "Format",
                f"Markdown, under these headings: {md.escape('; '.join(headings))}. Write each claim like this:",
                md.fenced(EXAMPLE),
                next((advice for name, advice in TOOLS.items() if name in tool), ""),
            ),
        ).replace(" \n", "\n")
        + "\n"
    )


def _choice(choice: Settings) -> Iterator[str]:
    named = f"Candidates: {', '.join(choice.candidates)}. " if choice.candidates else ""
    field = "Name the leaders, the challengers and one wildcard; cut them to 3-5 finalists, and say why for each cut."
    yield named + field if len(choice.candidates) < 2 else named.strip()
    yield from (f"Hard gate (a candidate that fails it is out): {gate}" for gate in choice.gates)
    yield f"Preferences and their weights: {', '.join(f'{name_of(each)} {n}' for each, n in choice.criteria.items())}."
    yield "Give the evidence for each finalist on each point, or say that it is unknown. Leave the scoring to me."


def _sources(frame: Frame) -> Iterator[str]:
    pack, config = frame.pack, frame.config
    windows = [f"{name} {count(months, 'month')}" for name, months in pack["freshness"].items() if months]
    if windows:
        yield f"Say so when the best source is older than this: {', '.join(windows)}."
    if always := [name for name, months in pack["freshness"].items() if months == 0]:
        yield f"Check against the text now in force: {', '.join(always)}."
    if pack["two_source"]:
        yield f"Give two independent sources for: {', '.join(pack['two_source'])}. {pack['two_source_note']}"
    if pack["anonymise"]:
        yield "Leave out people's handles, e-mail addresses and profile links."
    for key, verb in (("preferred_sources", "Prefer"), ("banned_sources", "Do not use")):
        if key in config:
            yield f"{verb}: {'; '.join(config[key])}."


def _craft(frame: Frame) -> list[str]:
    """Its list items and paragraphs, however they are wrapped."""
    return [one_line(item) for item in re.split(r"\n\s*\n|^ *[-*•] ", frame.pack["craft"], flags=re.M) if item.strip()]
