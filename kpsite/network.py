"""Opening the site's port, and naming the address by which others reach it."""

import errno
import ipaddress
import socket

import psutil

from corpus.errors import InputError


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise InputError(
                f"port {port} is in use. Stop the other program, or set KPSITE_PORT to a free port."
            ) from error
        raise InputError(f"cannot listen on {host}, port {port}: {error.strerror}") from error


def own_address() -> str:
    running = {name for name, status in psutil.net_if_stats().items() if status.isup}
    addresses = (
        ipaddress.ip_address(address.address)
        for name, found in psutil.net_if_addrs().items()
        for address in found
        if name in running and address.family == socket.AF_INET
    )
    shared = (a for a in addresses if not (a.is_loopback or a.is_link_local))
    return str(next(shared, socket.gethostname()))


def url_of(listener: socket.socket, host: str) -> str:
    address, port = listener.getsockname()[:2]
    if ipaddress.ip_address(address).is_unspecified:
        host = own_address()
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
