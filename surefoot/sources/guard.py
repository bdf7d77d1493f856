"""The address guard: a page or a worker must not be able to aim a request at this machine or its network."""

import ipaddress
import queue
import socket
import threading
from collections.abc import Iterable
from functools import lru_cache
from ipaddress import IPv4Address, IPv6Address

from surefoot.documents.document import UnreadableError
from surefoot.sources.deadline import Deadline
from surefoot.sources.target import Target

Address = IPv4Address | IPv6Address

LOCAL_SUFFIXES = (".localhost", ".local", ".localdomain", ".internal", ".intranet", ".lan", ".corp", ".home.arpa")
PROXIED_SECONDS = 2.0
GLOBAL_UNICAST = ipaddress.ip_network("2000::/3")
NAT64 = ipaddress.ip_network("64:ff9b::/96")
# Python calls some of these public: protocol assignments, the 6to4 relays and Azure's host agent.
NEVER_PUBLIC = tuple(map(ipaddress.ip_network, ("192.0.0.0/24", "192.88.99.0/24", "168.63.129.16/32")))
NO_SUCH_NAME = {socket.EAI_NONAME, getattr(socket, "EAI_NODATA", socket.EAI_NONAME)}
# An offline machine may answer "no such name" for everything. This name always exists, and is only ever looked up.
CONTROL_NAME = "a.root-servers.net"


def checked_addresses(target: Target, allowed: tuple[str, ...], deadline: Deadline, *, proxied: bool) -> list[str]:
    """The addresses to connect to. Behind a proxy there may be none: often only the proxy can resolve names."""
    by_name = is_listed(target, allowed)
    if as_address(target.host):
        addresses = [target.host]
    elif proxied:
        addresses = _try_look_up(target.host, deadline.at_most(min(PROXIED_SECONDS, deadline.seconds / 3)))
    elif by_name or is_local_name(target.host):
        # An intranet name that does not resolve is not gone: the VPN may be down.
        addresses = _try_look_up(target.host, deadline)
    else:
        addresses = _resolve(target.host, deadline)
    if not by_name:
        _refuse_private(target, addresses, allowed)
    if not addresses and not proxied:
        raise UnreadableError("offline", f"The name {target.host} does not resolve here. Is its network connected?")
    return addresses


def _refuse_private(target: Target, addresses: list[str], allowed: tuple[str, ...]) -> None:
    parsed = [ipaddress.ip_address(address) for address in addresses]
    private = [address for address in parsed if not is_public(address) and not _in_ranges(address, allowed)]
    if private or (not addresses and is_local_name(target.host)):
        fix = "To let it through, add it to SUREFOOT_ALLOW_HOSTS."
        raise UnreadableError("guarded", f"{target.host} is not a public address, so it is not opened. {fix}")


def is_public(address: Address) -> bool:
    if isinstance(address, IPv6Address):
        if inner := _embedded(address):
            return is_public(inner)
        return address in GLOBAL_UNICAST and address.is_global and not address.teredo
    return address.is_global and not address.is_multicast and not any(address in net for net in NEVER_PUBLIC)


def _embedded(address: IPv6Address) -> IPv4Address | None:
    if address in NAT64:
        return IPv4Address(address.packed[-4:])
    return address.ipv4_mapped or address.sixtofour


def is_local_name(host: str) -> bool:
    return not as_address(host) and ("." not in host or host.endswith(LOCAL_SUFFIXES))


@lru_cache(1024)
def as_address(host: str) -> Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


def is_listed(target: Target, entries: Iterable[str]) -> bool:
    """Whether an entry names the target: `host`, `host:port`, `.domain`, `*.domain`, an address or a CIDR range."""
    entries = [entry.strip().lower() for entry in entries]
    if target.host in entries or target.host_and_port in entries:
        return True
    if address := as_address(target.host):
        return _in_ranges(address, entries)
    domains = tuple(entry.removeprefix("*") for entry in entries if entry.startswith((".", "*.")))
    return f".{target.host}".endswith(domains) or f".{target.host_and_port}".endswith(domains)


def _in_ranges(address: Address, entries: Iterable[str]) -> bool:
    for entry in entries:
        try:
            if address in ipaddress.ip_network(entry.strip(" []"), strict=False):
                return True
        except ValueError:
            continue  # a name, not a range
    return False


def _resolve(host: str, deadline: Deadline) -> list[str]:
    """Tells a name that is gone from a resolver that is."""
    try:
        return look_up(host, deadline)
    except TimeoutError:
        raise
    except OSError as error:
        if not _try_look_up(CONTROL_NAME, deadline):
            fix = "Check the connection or the sandbox, or set HTTPS_PROXY."
            raise UnreadableError("offline", f"This machine cannot look up names. {fix}") from None
        if error.errno in NO_SUCH_NAME:
            raise UnreadableError("not-found", f"There is no host named {host}.") from None
        raise UnreadableError("unreachable", f"The name servers of {host} gave no answer.") from None


def _try_look_up(host: str, deadline: Deadline) -> list[str]:
    try:
        return look_up(host, deadline)
    except OSError:
        return []


def look_up(host: str, deadline: Deadline) -> list[str]:
    """The system's resolver takes no time-out, so it runs in a thread that we can walk away from."""
    answers: queue.SimpleQueue[list[str] | OSError] = queue.SimpleQueue()

    def ask() -> None:
        try:
            answers.put([str(row[4][0]) for row in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)])
        except OSError as error:
            answers.put(error)

    threading.Thread(target=ask, daemon=True).start()
    try:
        answer = answers.get(timeout=deadline.left())
    except queue.Empty:
        raise TimeoutError from None
    if isinstance(answer, OSError):
        raise answer
    return list(dict.fromkeys(answer))
