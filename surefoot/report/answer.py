"""What a finished run says in the terminal."""

from collections.abc import Sequence
from pathlib import Path

from surefoot.report.outline import Section, location
from surefoot.report.progress import summary
from surefoot.state import State

MOST_SENTENCES = 12


def answer_text(answer: Section, banners: Sequence[str], state: State, folder: Path) -> str:
    """A finished run in brief: the answer, its caveats and where the rest is."""
    found, lines = summary(state, folder), []
    for point in answer.points[:MOST_SENTENCES]:
        places = list(dict.fromkeys(map(location, point.evidence)))
        cited = ", ".join(places[:3]) + (f" and {len(places) - 3} more" if places[3:] else "")
        about = "; ".join(part for part in (point.label, cited) if part)
        lines += [f"{point.text} ({about})" if about else point.text, *(f"  {child.text}" for child in point.children)]
    caveats = [*banners, *(f"Open: {question}" for question in found["open_questions"])]
    caveats += [f"{name} was edited, so the new text is in {other}." for name, other in state.beside.items()]
    lines += ["", "Caveats:", *(f"- {caveat}" for caveat in caveats)] if caveats else []
    return "\n".join([*lines, "", f"Report ({found['status']}): {found['report'] or 'none was published'}"]).strip()
