import os
import socket

import pytest

from surefoot.sources import archive, connection, pauses
from tests.sources.wire import Server
from tests.support.apis import Apis


@pytest.fixture(autouse=True)
def names(monkeypatch):
    """The only names that resolve, as {name: [address]}. No test reaches a real resolver, proxy or other host."""
    known, dial = {"127.0.0.1": ["127.0.0.1"]}, connection._dial

    def getaddrinfo(host, port, *args, **options):
        answer = known.get(host, socket.gaierror(socket.EAI_NONAME, "unknown"))
        answer = answer() if callable(answer) else answer
        if isinstance(answer, OSError):
            raise answer
        return [(socket.AF_INET, socket.SOCK_STREAM, 0, "", (address, port)) for address in answer]

    def dial_loopback(address, port, seconds):
        assert address.startswith("127."), f"would connect to {address}"
        return dial(address, port, seconds)

    monkeypatch.setattr(socket, "getaddrinfo", getaddrinfo)
    monkeypatch.setattr(connection, "_dial", dial_loopback)
    monkeypatch.setattr(pauses, "_until", {})
    monkeypatch.setattr(archive, "_index_requests", [])
    for name in list(os.environ):
        if name.upper().endswith(("_PROXY", "_CA_BUNDLE", "_CA_CERTS")) or name.startswith("SSL_CERT_"):
            monkeypatch.delenv(name)
    return known


@pytest.fixture
def apis():
    with Apis() as apis:
        yield apis


@pytest.fixture
def serve():
    servers = []

    def start(*answers, **options):
        servers.append(Server(*answers, **options))
        return servers[-1]

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()
