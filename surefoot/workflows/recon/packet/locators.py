"""Where each kind of source keeps its text, whether an excerpt is at its locator, and what passes for a secret."""

import posixpath
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from surefoot.files import digest_json
from surefoot.model import Json

REDACTION = re.compile(r"\[REDACTED[^\[\]\n]{0,64}\]")
# What the format takes for a secret, wherever it stands. It takes `token=None` for one too.
NAMED = re.compile(r"\b(token|password|secret|api[_-]?key)(?u:\s)*[:=](?u:\s*[^\s,;]+)", re.I | re.A)
PREFIXED = re.compile(r"\b(sk|ghp|xox[baprs])[-_][A-Za-z0-9_-]{8,}\b", re.A)
VERBATIM = ("displayExcerpt", "path", "root", "cwd", "outputPath", "url")  # fields that `quoted` leaves alone


def masked(text: str) -> str:
    """As the format wants an excerpt or a capture."""
    return PREFIXED.sub("[REDACTED]", NAMED.sub(r"\1=[REDACTED]", text))


def quoted(value: Any) -> Any:
    """Statements and notes have lost their secrets already. With the word in quotes they pass, and lose nothing."""
    if isinstance(value, dict):
        return {key: item if key in VERBATIM else quoted(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [quoted(item) for item in value]
    while isinstance(value, str) and (found := NAMED.search(value) or PREFIXED.search(value)):
        value = f'{value[: found.start()]}"{found[1]}"{value[found.end(1) :]}'
    return value


def unlabelled(text: str) -> str:
    return REDACTION.sub("[REDACTED]", text)


def is_exact(evidence: Json) -> bool:
    return evidence["locatorValidation"]["status"] in ("exact", "redacted-exact")


class Pin(NamedTuple):
    """A file that holds a source's text, and the digest that it had."""

    path: str
    digest: str
    is_capture: bool  # it lies in the packet; otherwise it is the source itself


def pins(source: Json) -> Iterator[Pin]:
    if source["validationState"] != "pinned":
        return
    if source["kind"] == "repository":
        for path, digest in source["contentHashes"].items():
            yield Pin(posixpath.join(source["root"], path), digest, False)
    elif source["kind"] == "file":
        yield Pin(source["path"], source["contentHash"], False)
    elif source["kind"] == "command-output":
        yield Pin(source["outputPath"], source["outputDigest"], True)
    elif {"capturePath", "captureDigest"} <= (capture := source.get("validatorState", {}) | source).keys():
        yield Pin(capture["capturePath"], capture["captureDigest"], True)


def captures(manifest: Json) -> dict[str, str]:
    """The digest of each source's text that the packet itself holds, by its path."""
    return {pin.path: pin.digest for source in manifest["sources"] for pin in pins(source) if pin.is_capture}


def pin_of(evidence: Json, source: Json) -> Pin | None:
    if source["kind"] == "repository":
        path, hashes = evidence["locator"].get("path"), source["contentHashes"]
        source = source | {"contentHashes": {path: hashes[path]} if path in hashes else {}}
    return next(pins(source), None)


def identity(source: Json) -> Json:
    """The part of a locator that its source decides."""
    kind = source["kind"]
    if kind == "command-output":
        return {"kind": kind, "artifactPath": source["outputPath"], "commandDigest": digest_json(source["argv"])}
    keys = ("kind", "revision", "path", "url", "system", "resourceId", "resourceVersion", "retrievalToken")
    retrieved = {"retrievedAt": source["observedAt"]} if kind in ("url", "connected-resource") else {}
    return {key: source[key] for key in keys if key in source} | retrieved


def span(evidence: Json, length: int) -> tuple[int, int]:
    """The first and last line that a locator names, in a text of so many lines."""
    return evidence["locator"].get("lineStart", 1), evidence["locator"].get("lineEnd", length)


def holds(lines: list[str], evidence: Json) -> bool:
    """Whether the excerpt is one unbroken part of the lines that its locator names."""
    first, last = span(evidence, len(lines))
    return last <= len(lines) and evidence["displayExcerpt"] in "\n".join(lines[first - 1 : last])


def holds_redacted(lines: list[str], evidence: Json) -> bool:
    """Whether what stands around a redacted excerpt's marks is in those lines, in order, whoever wrote the marks."""
    first, last = span(evidence, len(lines))
    text, position = "\n".join(lines[first - 1 : last]), 0
    is_masked = masked(text).strip() == evidence["displayExcerpt"].strip()
    for piece in () if is_masked else REDACTION.split(evidence["displayExcerpt"]):
        if (position := text.find(piece, position)) < 0:
            return False
        position += len(piece)
    return first <= last <= len(lines) and evidence["locatorValidation"]["status"] == "redacted-exact"


def describe(evidence: Json, source: Json) -> str:
    """A locator as a reader would type it."""
    locator = evidence["locator"]
    lines = "-".join(dict.fromkeys(str(locator[key]) for key in ("lineStart", "lineEnd") if key in locator))
    place = locator.get("path") or locator.get("artifactPath") or locator.get("url")
    section = f", {locator['fieldOrSection']}" if "fieldOrSection" in locator else ""
    place = place or f"{source['system']}/{source['resourceId']}{section}".removeprefix("file/")
    return place + (f":{lines}" if lines else "")
