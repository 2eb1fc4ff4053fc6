"""Kombu's broker in a folder, made to outlive crashes and a full disk."""

from queue import Empty
from typing import Any

from kombu.transport import filesystem, virtual


class Channel(filesystem.Channel):
    # Bindings stay in memory. Their file, once left half written, would stop every later start.
    supports_fanout = False
    get_table = virtual.Channel.get_table

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        try:
            return super()._get(queue)
        except ValueError:
            # It was half written. Nothing is lost: the watcher sends it again.
            raise Empty from None


class Transport(filesystem.Transport):
    Channel = Channel
