"""Accept connections, and keep idle ones from using up the process's descriptors."""

import asyncio
import os
import socket
import sys
from time import monotonic

from aiohttp import web
from aiohttp.typedefs import Handler

from indexwhen.pipelines.values.errors import UsageError

IDLE_SECONDS = 15  # For the first request of a connection, and for each later one.
_MOST_OPEN = 512
_BACKLOG = 2048  # A connection that finds the queue full waits a second before it tries again.
_FIRST_WORD = 0.1  # Seconds in which a new connection is not closed for another: its request may be on the way.


async def listen(host: str, port: int) -> list[socket.socket]:
    """A socket for each address of `host`. asyncio only binds them: it would accept a whole backlog at a time."""
    try:
        bound = await asyncio.get_running_loop().create_server(asyncio.Protocol, host, port, start_serving=False)
        async with bound:
            listeners = [each.dup() for each in bound.sockets]
        for listener in listeners:
            listener.listen(_BACKLOG)
    except (OSError, UnicodeError) as error:
        code = getattr(error, "errno", None) or 0  # The resolver's codes are below zero.
        why = os.strerror(code) if code > 0 else "no such host"
        raise UsageError(f"The server cannot listen on {host}:{port} ({why}): choose another --listen.") from None
    return listeners


class Connections:
    """At the limit, the one that has gone longest without a request makes room, so a hook always gets in."""

    def __init__(self) -> None:
        # The other half is for stores, logs and the pipes of runs.
        self._most = _MOST_OPEN if sys.platform == "win32" else min(_MOST_OPEN, os.sysconf("SC_OPEN_MAX") // 2)
        self._open: dict[asyncio.Transport, tuple[float, socket.socket]] = {}  # In the order of their last use.

    async def accept(self, listener: socket.socket, server: web.Server) -> None:
        loop = asyncio.get_running_loop()
        with listener:
            while True:
                try:
                    connection, _ = await loop.sock_accept(listener)
                    transport, _ = await loop.connect_accepted_socket(server, connection)
                except OSError:  # The peer has gone, or the system is short of descriptors for now.
                    await asyncio.sleep(_FIRST_WORD)
                    continue
                self._open[transport] = (monotonic(), connection)
                await self._make_room()

    @web.middleware
    async def note_use(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        if request.transport and (entry := self._open.pop(request.transport, None)):
            self._open[request.transport] = (monotonic(), entry[1])
        return await handler(request)

    async def _make_room(self) -> None:
        while len(self._open) > self._most:
            self._open = {transport: entry for transport, entry in self._open.items() if entry[1].fileno() >= 0}
            if len(self._open) <= self._most:
                return
            oldest, (used, _) = next(iter(self._open.items()))
            if (wait := used + _FIRST_WORD - monotonic()) > 0:
                await asyncio.sleep(wait)
            else:
                del self._open[oldest]
                oldest.abort()
