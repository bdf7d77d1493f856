"""The outside services that the user chose. A project has no say in these."""

import os
from functools import lru_cache
from typing import Any, NamedTuple

from surefoot.config.check import check_layer, refuse
from surefoot.config.layers import Layer, parse_toml, read_layer, user_layer
from surefoot.config.rules import TABLES, Fault

# Keys go by the names that each service's own tools use.
VARIABLES = {key: key.upper() if key.endswith("_key") else f"SUREFOOT_{key.upper()}" for key in TABLES["services"]}
VARIABLES["github_api_key"] = "GH_TOKEN"
SECOND_CHOICE = {"GH_TOKEN": "GITHUB_TOKEN"}
# What a tool server needs in order to read and search, where a harness passes it only the variables that are named.
USUAL_VARIABLES = (
    *VARIABLES.values(),
    *SECOND_CHOICE.values(),
    *("HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"),
    *("HTTPS_PROXY", "HTTP_PROXY", "ALL_PROXY", "NO_PROXY", "https_proxy", "http_proxy", "all_proxy", "no_proxy"),
    *("SSL_CERT_FILE", "SSL_CERT_DIR", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "NODE_EXTRA_CA_CERTS"),
    *("SUREFOOT_BROWSER", "VIRTUAL_ENV", "CARGO_HOME", "GOPATH", "GOMODCACHE"),
)
UNSET = {key: rule("") for key, rule in TABLES["services"].items()}


class Service(NamedTuple):
    value: Any
    origin: str


def services() -> dict[str, Any]:
    """The keyword arguments of `Network`."""
    values = UNSET | {key: service.value for key, service in chosen_services().items()}
    return {key: tuple(value) if isinstance(value, list) else value for key, value in values.items()}


def variables() -> list[str]:
    """The usual ones, and those that hold the user's logins."""
    named = [entry.rpartition(":")[2] for entry in services()["host_headers"]]
    return list(dict.fromkeys([*USUAL_VARIABLES, *named]))


def chosen_services() -> dict[str, Service]:
    """The services that are set, by a variable or else in the user's own config."""
    layer = user_layer()
    names = (*VARIABLES.values(), *SECOND_CHOICE.values())
    return dict(_chosen(layer, read_layer(layer), tuple((name, os.environ.get(name, "")) for name in names)))


@lru_cache(1)
def _chosen(layer: Layer, text: str, variables: tuple[tuple[str, str], ...]) -> dict[str, Service]:
    """Asked for every source that is named, and checked again only when the file or a variable has changed."""
    document, environment = parse_toml(text, layer.label), dict(variables)
    values, faults, _ = check_layer(layer, {name: table for name, table in document.items() if name != "workflow"})
    chosen = {key: Service(value, layer.label) for key, value in values.items() if key in VARIABLES}
    for key, first in VARIABLES.items():
        variable = first if environment[first] else SECOND_CHOICE.get(first, first)
        try:
            if value := TABLES["services"][key](environment[variable]):
                chosen[key] = Service(value, variable)
        except Fault as fault:
            faults.append(f"The variable {variable} {fault}")
    refuse(faults)
    return chosen
