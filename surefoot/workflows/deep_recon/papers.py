"""Labelling preprints, and looking up whether a paper has been retracted."""

from surefoot.documents.document import UnreadableError
from surefoot.engine import captures
from surefoot.engine.journal import Run
from surefoot.model import Json
from surefoot.sources.papers import is_preprint, retraction


def check_papers(run: Run, refs: list[str]) -> list[Json]:
    rows, outage = [], ""
    for ref in refs:
        doi = run.state.sources[ref].details.get("doi")
        row = {"source": ref, "doi": doi, "preprint": is_preprint(ref, doi), "notice": None, "unchecked": outage}
        try:
            rows.append(row | {"notice": retraction(doi, captures.network())} if doi and not outage else row)
        except UnreadableError as error:
            rows.append(row | {"unchecked": str(error)})
            # A service that is down would cost every other paper its timeout too.
            outage = str(error) if error.kind in ("timeout", "offline", "blocked") else ""
    return rows
