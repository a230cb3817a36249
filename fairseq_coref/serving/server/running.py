"""Listen, serve, and stop without waiting for clients that have stalled."""

import asyncio
import socket
import sys
import time

import uvicorn
from fastapi import FastAPI

from fairseq_coref.core.errors import InputError

GRACE_SECONDS = 5
_UNREAD_SECONDS = 60
_SWITCH_SECONDS = 0.0002


def listening(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except (OSError, OverflowError, TypeError) as error:
        raise InputError(f"cannot listen on {host}:{port} ({error}). Try another --port.") from None
    # asyncio sets this only on its own sockets. Without it, each answer waits 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    if sys.platform == "linux":  # or an answer that nobody reads stays in memory
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, _UNREAD_SECONDS * 1000)
    return listener


def serve(app: FastAPI, listener: socket.socket) -> None:
    # After each of torch's calls, a short text waits this long for a thread that splits a book.
    sys.setswitchinterval(_SWITCH_SECONDS)
    Server(app).run([listener])


class Server(uvicorn.Server):
    def __init__(self, app: FastAPI) -> None:
        super().__init__(uvicorn.Config(app, log_config=None, access_log=False))
        self._service = app.state.service

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        cutting = asyncio.create_task(self._cut_off_stalled())
        await super().shutdown(sockets)
        cutting.cancel()

    async def _cut_off_stalled(self) -> None:
        """uvicorn's own time limit would also end a book that the model is still reading."""
        last_busy = time.monotonic()
        while time.monotonic() < last_busy + GRACE_SECONDS:
            await asyncio.sleep(0.1)
            if self._service.waiting:
                last_busy = time.monotonic()
        for connection in list(self.server_state.connections):
            connection.transport.abort()
