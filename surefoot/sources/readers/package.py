"""A package's versions, licence, advisories and repository, from deps.dev."""

import re
from dataclasses import replace
from urllib.parse import quote, unquote

from surefoot import limits
from surefoot.documents.document import UnreadableError
from surefoot.model import Json
from surefoot.prose import urls
from surefoot.sources.deadline import Deadline
from surefoot.sources.hits import day
from surefoot.sources.network import Network
from surefoot.sources.readers import compose
from surefoot.sources.readers.base import Means, Reader, Reading
from surefoot.sources.service import Service, field, records, text
from surefoot.text import count

API_URL, SITE = "https://api.deps.dev", "https://deps.dev"
SYSTEMS = ("pypi", "npm", "cargo", "go", "maven", "nuget", "rubygems")
SYSTEM_OF_TYPE = {"golang": "go", "gem": "rubygems"}
PACKAGE_URL = re.compile(r"pkg:/*([a-z]+)/(@?[^@?#\s]+?)/?(?:@([^?#\s]+))?(?:[?#].*)?", re.IGNORECASE)
ADDRESS = re.compile(r"https://deps\.dev/(?!project/|advisory/)([a-z]+)/([^/?]+)(?:/([^/?]+))?")


def service(network: Network, deadline: Deadline) -> Service:
    return Service("deps.dev", network.depsdev_url or API_URL, network, deadline)


def identify(name: str, network: Network) -> str | None:
    if not (match := PACKAGE_URL.fullmatch(name)):
        return ref if ADDRESS.fullmatch(ref := urls.canonical(name)) else None
    kind, package, version = match[1].lower(), unquote(match[2]), unquote(match[3] or "")
    package = package.replace("/", ":") if kind == "maven" else package
    package = re.sub(r"[-_.]+", "-", package).lower() if kind == "pypi" else package
    parts = (SYSTEM_OF_TYPE.get(kind, kind), package, version)
    return "/".join([SITE, *(_part(part) for part in parts if part)])


def _part(value: str) -> str:
    return quote(value, safe="", errors="replace")


def read(ref: str, means: Means) -> Reading:
    """Its own page is filled in by scripts, so there is no plain page to fall back on."""
    match = ADDRESS.fullmatch(ref)
    assert match
    system, name, wanted = match[1], unquote(match[2]), unquote(match[3] or "")
    if system not in SYSTEMS:
        raise UnreadableError(
            "unsupported", "The package's type must be pypi, npm, cargo, golang, maven, nuget or gem."
        )
    api, path = service(means.network, Deadline(means.timeout)), f"/v3/systems/{system}/packages/{_part(name)}"
    reply = api.ask(path)
    if reply.status == 404:
        raise UnreadableError("not-found", f"deps.dev knows no {system} package named {name}. Check its spelling.")
    rows = sorted(api.rows(field(api.json_of(reply), "versions")), key=lambda row: text(row, "publishedAt"))[::-1]
    default = next((_number(row) for row in rows if row.get("isDefault")), "")
    version = _meant(wanted or default, [_number(row) for row in rows], name)
    record = api.record(f"{path}/versions/{_part(version)}", "versionKey.version")
    date, licences = day(text(record, "publishedAt")), field(record, "licenses")
    about = {
        "Package": f"{name} ({system})",
        "Version": version + (f", published {date}" if date else ""),
        "Default version, which an unpinned install gets": default,
        "Licence": ", ".join(map(str, licences)) if isinstance(licences, list) and licences else "not stated",
        "Deprecated": (text(record, "deprecatedReason") or "yes") if record.get("isDeprecated") else "",
    }
    links = [compose.link(_label(row), text(row, "url")) for row in records(record, "links")]
    parts = [compose.facts(about), *links, *_advisories(api, f"{name} {version}", record)]
    if default and default != version and records(record, "advisoryKeys"):
        parts.append(_on_default(api, f"{path}/versions/{_part(default)}", f"{name} {default}"))
    dated = [f"{_number(row)}: {day(text(row, 'publishedAt')) or 'undated'}" for row in rows[: limits.PACKAGE_VERSIONS]]
    parts += [compose.heading(f"Versions: the newest {len(dated)} of {len(rows)}"), compose.lines(*dated)]
    document = replace(compose.document(ref, f"{name} {version} ({system})", date, *parts), version=version)
    note = f"There is no version {wanted}, so this is {version}." if wanted and wanted != version else ""
    address = "" if wanted == version else f"{SITE}/{system}/{_part(name)}/{_part(version)}"
    return Reading(document, address, note=note, details={"via": "package"})


def _number(row: Json) -> str:
    return text(row, "versionKey", "version")


def _label(link: Json) -> str:
    label = text(link, "label")
    return "Repository" if label == "SOURCE_REPO" else label.replace("_", " ").capitalize()


def _meant(wanted: str, newest_first: list[str], name: str) -> str:
    """The version as written, with the zeros that it leaves off, or else the newest of its series."""
    spellings = [f"{prefix}{wanted}{zeros}" for prefix in ("", "v") for zeros in ("", ".0", ".0.0")]
    exact = [number for number in spellings if number in newest_first]
    series = [number for number in newest_first if not wanted or number.startswith((f"{wanted}.", f"v{wanted}."))]
    if not exact and not series:
        known = ", ".join(newest_first[:5]) or "none"
        raise UnreadableError("not-found", f"deps.dev knows no version {wanted} of {name}. The newest: {known}.")
    return (exact or series)[0]


def _verdict(what: str, record: Json) -> str:
    if not isinstance(field(record, "advisoryKeys"), list):
        return f"deps.dev did not say whether any advisory affects {what}."
    ids = [text(key, "id") for key in records(record, "advisoryKeys")]
    if not ids:
        return f"No known advisory affects {what} itself. Its dependencies are not covered."
    return f"{what} is affected by {count(len(ids), 'known advisory', 'known advisories')}: {', '.join(ids)}."


def _advisories(api: Service, what: str, record: Json) -> list[str]:
    parts = [compose.heading("Security advisories"), compose.lines(_verdict(what, record))]
    for key in records(record, "advisoryKeys")[: limits.PACKAGE_ADVISORIES]:
        try:
            row = api.get(f"/v3/advisories/{_part(text(key, 'id'))}")
        except UnreadableError as error:
            return [*parts, compose.lines(f"The details of {text(key, 'id')} and any after it were not read. {error}")]
        aliases, score = field(row, "aliases"), field(row, "cvss3Score")
        words = f"{text(key, 'id')}: {text(row, 'title').rstrip('.')}."
        words += f" Also known as {', '.join(map(str, aliases))}." if isinstance(aliases, list) and aliases else ""
        words += f" CVSS 3 score {score}." if score else ""  # 0 stands for no score
        parts += [compose.lines(words), compose.link("Advisory", text(row, "url"))]
    return parts


def _on_default(api: Service, path: str, what: str) -> str:
    try:
        return compose.lines(_verdict(f"{what} (the default version)", api.get(path)))
    except UnreadableError as error:
        return compose.lines(f"Whether they affect {what} was not read. {error}")


READER = Reader("package", "web", identify, read)
