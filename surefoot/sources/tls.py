"""Securing a connection, and whose certificates are trusted."""

import os
import socket
import ssl
import threading
from functools import cache
from pathlib import Path

import certifi

from surefoot.documents.document import UnreadableError
from surefoot.sources.deadline import Deadline

VARIABLES = ("SSL_CERT_FILE", "SSL_CERT_DIR", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE")
_lock = threading.Lock()


def secure(sock: socket.socket, host: str, deadline: Deadline) -> socket.socket:
    settings = tuple((name, os.environ[name]) for name in VARIABLES if os.environ.get(name))
    with _lock:  # loading the authorities takes 25 ms: once, not once a thread
        context = _trusting(settings)
    sock.settimeout(deadline.left())
    try:
        return context.wrap_socket(sock, server_hostname=host)
    except ssl.SSLCertVerificationError as error:
        fix = "If your network has its own authority, set SSL_CERT_FILE."
        reason = error.verify_message.rstrip(".")
        raise UnreadableError("unreachable", f"The site's certificate is not trusted ({reason}). {fix}") from None
    except ssl.SSLError as error:
        reason = error.reason or "closed early"
        raise UnreadableError("unreachable", f"The secure connection failed ({reason}).") from None


@cache
def _trusting(settings: tuple[tuple[str, str], ...]) -> ssl.SSLContext:
    """Trust the authorities that the user names; with none named, the system's and certifi's."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.set_alpn_protocols(["http/1.1"])
    if not settings:
        context.load_default_certs()
        context.load_verify_locations(certifi.where())
    for path, name in {path: name for name, path in settings}.items():
        try:
            _load_authorities(context, name, path)
        except OSError:
            raise UnreadableError("offline", f"{name} names {path}, which holds no certificates. Correct it.") from None
    return context


def _load_authorities(context: ssl.SSLContext, name: str, path: str) -> None:
    if name == "SSL_CERT_DIR" or Path(path).is_dir():
        context.load_verify_locations(capath=path)
    else:
        context.load_verify_locations(cafile=path)
