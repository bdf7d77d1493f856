"""Whose certificates are trusted: the public authorities, and any that the user names."""

import os
import ssl
import threading
from functools import cache
from pathlib import Path

import certifi

from surefoot.documents.document import UnreadableError

VARIABLES = ("SSL_CERT_FILE", "SSL_CERT_DIR", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "NODE_EXTRA_CA_CERTS")
_lock = threading.Lock()


def context() -> ssl.SSLContext:
    return _trust()[0]


def failure(error: BaseException | None) -> UnreadableError:
    if not isinstance(error, ssl.SSLCertVerificationError):
        reason = getattr(error, "reason", None) or "closed early"
        return UnreadableError("unreachable", f"The secure connection failed ({reason}).")
    fix = " ".join(_trust()[1]) or "If your network has its own authority, set SSL_CERT_FILE."
    reason = error.verify_message.rstrip(".")
    return UnreadableError("unreachable", f"The site's certificate is not trusted ({reason}). {fix}")


def _trust() -> tuple[ssl.SSLContext, list[str]]:
    with _lock:  # loading the authorities takes 25 ms: once, not once a thread
        return _load(tuple((name, os.environ[name]) for name in VARIABLES if os.environ.get(name)))


@cache
def _load(settings: tuple[tuple[str, str], ...]) -> tuple[ssl.SSLContext, list[str]]:
    """The context, and what is wrong with the settings. A stale one matters only to a site that needed it."""
    trusting, faults = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT), []
    trusting.load_default_certs()
    trusting.load_verify_locations(certifi.where())
    for name, path in settings:
        try:
            is_folder = name == "SSL_CERT_DIR" or Path(path).is_dir()
            trusting.load_verify_locations(*((None, path) if is_folder else (path, None)))
        except OSError:
            faults.append(f"{name} names {path}, which holds no certificates. Correct it.")
    return trusting, faults
