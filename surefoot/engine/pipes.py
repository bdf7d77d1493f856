"""Listening to a process."""

import io
import threading

from surefoot.files import decode

CHUNK_BYTES = 65536


class Listener(threading.Thread):
    """Drains a pipe, so that no process blocks on one, and keeps its end."""

    def __init__(self, pipe: object, keep: int) -> None:
        super().__init__(daemon=True)
        assert isinstance(pipe, io.BufferedReader)
        self._pipe, self._keep, self._data = pipe, keep, bytearray()
        self.total = 0
        self.start()

    def run(self) -> None:
        with self._pipe:
            while chunk := self._pipe.read1(CHUNK_BYTES):
                self.total += len(chunk)
                self._data += chunk
                del self._data[: -self._keep]

    def text(self) -> str:
        self.join(1)  # A process that left its group may hold the pipe open for ever.
        return decode(bytes(self._data))
