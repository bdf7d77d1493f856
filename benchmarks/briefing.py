"""Times the HTML briefing of a large report, imports included: python -m benchmarks.briefing [CLAIMS]"""

import resource
import sys
import time

from surefoot.evidence.states import Finding, Ledger
from surefoot.model import Claim, Evidence, Frame, Source
from surefoot.report.outline import Point, Report, Section
from surefoot.state import State

TODAY = "2026-03-01"
CONTEXT = "Words that stand around the quote on its page. " * 6


def finding(number: int) -> Finding:
    """With two quotes, from pages that each serve ten claims."""
    statement = f"Pump {number} lifts water {number + 20} m at most, and draws 3 kW when it runs at full speed."
    pages = (f"https://{site}.example/pumps/{number // 10}" for site in ("maker", "lab"))
    evidence = tuple(Evidence(page, statement, "matched", before=CONTEXT, after=CONTEXT) for page in pages)
    return Finding(Claim(f"c{number}", "", "research-1", statement, evidence=evidence), "supported", evidence)


def main() -> None:
    ledger = Ledger(map(finding, range(int(sys.argv[1]) if len(sys.argv) > 1 else 2000)))
    state = State("a-run", Frame("deep-research", "Which pump?", TODAY, "../.."), TODAY)
    state.sources = {e.source: Source(e.source, "url", TODAY) for found in ledger.values() for e in found.evidence}
    points = tuple(Point(f.claim.statement, (f,), f.evidence, "quote found, not reviewed") for f in ledger.values())
    start = time.perf_counter()
    from surefoot.report.briefing import briefing

    page = briefing(Report("Which pump?", (), (Section("Answer", points),)), state, ledger)
    seconds = time.perf_counter() - start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    print(f"{len(ledger):,} claims: {seconds:.2f} s, {peak:.0f} MB at peak, a page of {len(page) / 1e6:.1f} MB")


if __name__ == "__main__":
    main()
