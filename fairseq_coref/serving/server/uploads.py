"""Read requests' bodies within bounds on their size, their time and their memory."""

import asyncio

from starlette.exceptions import HTTPException
from starlette.requests import Request

STALL_SECONDS = 10
_SLOWEST = 10_000  # bytes a second
_FULL_BODIES = 16  # that all unfinished uploads together may hold


class Uploads:
    def __init__(self, body_bytes: int) -> None:
        self._limit = body_bytes
        self._held_bytes = 0
        self.under_way = 0

    async def read(self, request: Request) -> bytearray:
        declared = int(request.headers.get("content-length", 0))
        self._check_size(declared)
        body, now = bytearray(), asyncio.get_running_loop().time
        began = now()
        self.under_way += 1
        try:
            async with asyncio.timeout(STALL_SECONDS) as deadline:
                async for part in request.stream():
                    body += part
                    self._held_bytes += len(part)
                    self._check_size(len(body))
                    if len(body) != declared:  # one that is whole waits for nothing more
                        self._check_memory(len(body))
                    deadline.reschedule(min(now(), began + len(body) / _SLOWEST) + STALL_SECONDS)
        except TimeoutError:
            cause = f"the body came too slowly, and was given up after {len(body):,} bytes."
            raise HTTPException(408, cause, {"Connection": "close"}) from None
        finally:
            self.under_way -= 1
            self._held_bytes -= len(body)
        return body

    def _check_size(self, size: int) -> None:
        if size > self._limit:
            raise HTTPException(413, f"a body may have {self._limit:,} bytes. Split it.")

    def _check_memory(self, size: int) -> None:
        """A small body passes, so that stalled large ones lock nobody else out."""
        if self._held_bytes > _FULL_BODIES * self._limit and size > self._limit // 100:
            raise busy(f"{self.under_way} uploads are under way")


def busy(cause: str) -> HTTPException:
    return HTTPException(503, f"{cause}. Try again soon.", {"Retry-After": "1"})
