"""The bookkeeping of a deep-recon run, with the JSON of BMAD's recon_kit: the ledger's counts and what is stale."""

import json
import re
from collections import Counter
from collections.abc import Mapping
from datetime import date
from typing import Any

from surefoot import files
from surefoot.config.check import refuse
from surefoot.config.rules import shown
from surefoot.documents.reports.memlog import Memlog, parse_memlog
from surefoot.errors import InputError
from surefoot.evidence.staleness import freshness, recheck
from surefoot.prose.dates import DateError, first_day, parse_date, read_date
from surefoot.slug import has_words, slug
from surefoot.text import without_colours

Row = dict[str, Any]
Windows = Mapping[str, int | None]

DATE_FIX = "Write it as YYYY-MM-DD, YYYY-MM or YYYY"


def tally(memlog: Memlog) -> dict[str, Any]:
    claims = memlog.claims()
    return {
        "entries": len(memlog.entries),
        "by_type": dict(sorted(Counter(entry.type for entry in memlog.entries).items())),
        "claims": dict(sorted(Counter(claim.status for claim in claims).items())),
        "claims_total": len(claims),
    }


def staleness(claims: list[Row], windows: Windows, today: date) -> dict[str, Any]:
    """`stale` is null where it cannot be told: for a class with no window, and for a claim with no date."""
    by_code = {_class_code(name): months for name, months in windows.items()}
    rows, unknown_classes, undated = [], set(), 0
    for claim in claims:
        name, published = _text(claim, "class").lower(), _text(claim, "pub_date")
        months = by_code.get(_class_code(name))
        due, state = recheck(published, months), freshness(published, months, today)
        rows.append({**claim, "recheck": due and str(due), "stale": due and state == "stale", "freshness": state})
        undated += state == "undated" and months is not None
        if _class_code(name) not in by_code:
            unknown_classes.add(name)
    return {
        "today": str(today),
        "claims": rows,
        "stale_count": sum(row["freshness"] == "stale" for row in rows),
        "undated_count": undated,
        "earliest_recheck": min((row["recheck"] for row in rows if row["recheck"]), default=None),
        "no_window_classes": sorted(unknown_classes),
    }


def read_claims(text: str, name: str) -> list[Row]:
    """The claims of a JSON list, of an object with one under `claims`, or of a ledger."""
    if text.lstrip().startswith(("[", "{")):
        return _json_claims(files.parse_json(text, name), name)
    memlog = parse_memlog(text, name)
    if not memlog.entries and not memlog.front_matter:
        raise InputError(f"{name} is neither JSON nor a .memlog.md. Give a list of {{claim, class, pub_date}}.")
    # A ledger is never edited, so a date in it that cannot be read counts as none.
    return [
        {
            "ref": int(claim.ref) if re.fullmatch("[0-9]{1,9}", claim.ref) else claim.ref or None,
            "claim": claim.text,
            "status": claim.status,
            "class": claim.claim_class,
            "pub_date": claim.published or None,
        }
        for claim in memlog.claims()
    ]


def read_windows(text: str) -> Windows:
    windows = files.parse_json(text, "--windows")
    if not isinstance(windows, dict):
        raise InputError("""--windows must be a JSON object of months by class, such as '{"pricing": 3}'.""")
    given = {name: months for name, months in windows.items() if months is not None}
    refuse(
        [
            f"--windows gives {shown(name)} {shown(months)}. Write whole months, or null for a class that never ages."
            for name, months in given.items()
            if not re.fullmatch(r"[0-9]{1,9}(\.0)?", str(months))
        ]
    )
    return windows | {name: int(float(months)) for name, months in given.items()}


def read_day(text: str | None, flag: str) -> date:
    """The day that a flag names; today if it is not given."""
    if not text:
        return date.today()
    day = parse_date(text)
    if day is None:
        raise InputError(f"{flag} {shown(text)} cannot be read as one date. Write it as YYYY-MM-DD.")
    return first_day(day)


def _json_claims(document: Any, name: str) -> list[Row]:
    claims = document.get("claims") if isinstance(document, dict) else document
    if not isinstance(claims, list):
        raise InputError(f'{name} has no claims. Give a list of {{claim, class, pub_date}}, or {{"claims": [...]}}.')
    # Rows are printed back, and the NaN with which a data frame fills an empty cell is no JSON.
    claims = json.loads(json.dumps(claims), parse_constant=lambda name: None)
    faults = ((number, _claim_fault(claim)) for number, claim in enumerate(claims, 1))
    refuse([f"{name}, claim {number}: {fault}" for number, fault in faults if fault])
    return list(claims)


def _claim_fault(claim: object) -> str | None:
    if not isinstance(claim, dict):
        return f"{shown(claim)} is not an object. Write {{claim, class, pub_date}}."
    try:
        read_date(_text(claim, "pub_date"))
    except DateError as error:
        return f"pub_date {shown(claim['pub_date'])} {error}. {DATE_FIX}, or null if the source has none."
    return None


def _text(claim: Row, key: str) -> str:
    return "" if claim.get(key) is None else without_colours(str(claim[key])).strip()


def _class_code(name: str) -> str:
    """As packs spell it, so that "Size/Growth" finds the window of size-growth."""
    return slug(name) if has_words(name) else name
