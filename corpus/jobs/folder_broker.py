"""Kombu's broker in a folder, made to outlive crashes and a full disk.

It also joins Celery's event loop, as Redis does, and so gets the same pool, in which each process
has its own pipe. In the other pool, idle processes wait under one lock, and one that is killed or
stopped there leaves the rest waiting for ever.
"""

import time
import uuid
from contextlib import suppress
from pathlib import Path
from queue import Empty
from typing import Any

from kombu.transport import filesystem, virtual
from kombu.utils.json import dumps


class Channel(filesystem.Channel):
    # Bindings stay in memory. Their file, once left half written, would stop every later start.
    supports_fanout = False
    get_table = virtual.Channel.get_table
    # The watcher sends again what a stopped worker held.
    do_restore = False

    def _put(self, queue: str, message: Any, **options: Any) -> None:  # type: ignore[override]
        """Under another name until it is whole, or a consumer could take it while it is empty."""
        file = Path(self.data_folder_out, f"{time.time_ns()}_{uuid.uuid4()}.{queue}.msg")
        draft = file.with_suffix(".draft")
        try:
            draft.write_text(dumps(message))
            draft.replace(file)
        finally:
            draft.unlink(missing_ok=True)

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        try:
            return super()._get(queue)
        except ValueError:
            # A power cut left it half written. Nothing is lost: the watcher sends it again.
            raise Empty from None


class Transport(filesystem.Transport):
    Channel = Channel
    implements = filesystem.Transport.implements.extend(asynchronous=True)

    def register_with_event_loop(self, connection: Any, loop: Any) -> None:
        loop.call_repeatedly(self.polling_interval, self.deliver)
        # The end of a batch wakes the loop, and by then the job's next message is there.
        loop.on_tick.add(self.deliver)

    def deliver(self) -> None:
        for channel in self.channels:
            with suppress(Empty):
                while True:
                    channel.drain_events()
