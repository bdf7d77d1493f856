"""Passages as a reviewer sees them: each in its place. They come from the cache, so the journal need not hold them."""

from collections.abc import Iterable, Mapping

from surefoot.engine import cache
from surefoot.engine.journal import Run
from surefoot.engine.passages import Passages, Place, source_id
from surefoot.model import Evidence, Json
from surefoot.text import shorten

AROUND_LINES, AROUND_CHARS = 4, 240


class Exhibits:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._texts: dict[str, Passages | None] = {}

    def locate(self, item: Evidence) -> tuple[Passages, int] | None:
        if item.digest not in self._texts:
            document = cache.load_document(self._run, item.digest) if item.digest else None
            self._texts[item.digest] = Passages(document) if document else None
        if not (passages := self._texts[item.digest]):
            return None
        start = passages.span(item.lines[0], item.lines[0]).start if item.lines else 0
        at = passages.text.find(item.before + item.quote, 0 if item.before else start)
        return (passages, at + len(item.before)) if at >= 0 else None

    def place(self, item: Evidence) -> Place:
        return found[0].place(found[1]) if (found := self.locate(item)) else Place()

    def surroundings(self, item: Evidence) -> list[str]:
        """What else a passage's reader has before them, and so may repeat."""
        source, place = self._run.state.sources[item.source], self.place(item)
        # With "in" before it, a date can be repeated as a date but not as a quantity.
        about = [f"in {source.published}" if source.published else "", source.details.get("version", "")]
        return [text for text in (source.title, *about, *place.under, place.lead_in, place.header) if text]

    def passage(self, item: Evidence, *, around: bool = True) -> Json:
        place, (before, after) = self.place(item), self._around(item) if around else ("", "")
        row = {
            "source": item.source,
            "lines": "-".join(map(str, dict.fromkeys(item.lines))),
            "under": " > ".join(place.under),
            "lead_in": place.lead_in,
            "table_header": place.header,
            "at": place.cell,
            "before": "" if place.header or before.strip() in (*place.under, place.lead_in) else before,
            "quote": item.quote,
            "after": "" if place.header else after,
            "caution": _caution(item, place),
        }
        return {name: value for name, value in row.items() if value}

    def whole(self, item: Evidence) -> str:
        """All the text that its reviewer is shown."""
        row = self.passage(item)
        return "\n".join([*self.surroundings(item), f"{row.get('before', '')} {row['quote']} {row.get('after', '')}"])

    def _around(self, item: Evidence) -> tuple[str, str]:
        if not (item.lines and (found := self.locate(item))):
            return item.before.rstrip("\n").rpartition("\n")[2], item.after.lstrip("\n").partition("\n")[0]
        before, after = found[0].text[: found[1]], found[0].text[found[1] + len(item.quote) :]
        return (
            "\n".join(before[-AROUND_CHARS:].split("\n")[-AROUND_LINES - 1 :]),
            "\n".join(after[:AROUND_CHARS].split("\n")[: AROUND_LINES + 1]),
        )

    def listed(self, names: Mapping[Evidence, str]) -> Json:
        """The passages under these ids, and their sources."""
        passages = [
            {"id": name, **self.passage(item), "source": source_id(self._run.state, item.source)}
            for item, name in names.items()
        ]
        return {"sources": self.sources(names), "passages": passages}

    def sources(self, evidence: Iterable[Evidence]) -> list[Json]:
        state, rows = self._run.state, []
        for ref in dict.fromkeys(item.source for item in evidence):
            source = state.sources[ref]
            row = {
                "id": source_id(state, ref),
                "source": ref,
                "redirected_to": source.final_url,
                "title": source.title,
                "version": source.details.get("version"),
                "date": source.published,
                "note": shorten(source.note, 300),
            }
            rows.append({name: value for name, value in row.items() if value})
        return rows


def _caution(item: Evidence, place: Place) -> str:
    if item.grade == "relayed":
        return "only a worker saw this; take the words as given"
    if place.hidden:
        return "hidden on the page until a reader opens it"
    return "outside the page's main text, as comments and menus are" if place.aside else ""
