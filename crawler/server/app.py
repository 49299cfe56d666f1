"""Start the server, and stop it."""

import asyncio
import logging
import os
import re
import signal
from collections.abc import Sequence
from contextlib import ExitStack, closing, suppress

from aiohttp import web
from aiohttp.http import HttpProcessingError

from crawler.alerts import notifiers
from crawler.config.options import Config
from crawler.server.console import Console
from crawler.server.keeper import Keeper
from crawler.server.routes import Routes
from pipelines.errors import UsageError

_RUNS_AT_ONCE = 4
_BACKLOG = 2048  # A connection that finds the queue full waits a second before it tries again.
_ADDRESS = re.compile(r"(?:(?:\[(?P<v6>[^\]]+)\]|(?P<host>[\w.-]*)):)?(?P<port>[0-9]{1,5})", re.ASCII)


def serve_sites(sites: Sequence[Config]) -> None:
    """Until SIGINT or SIGTERM."""
    _check(sites)
    host, port = _address(sites[0].listen)
    console = Console(as_json=sites[0].json)
    with ExitStack() as stack, suppress(KeyboardInterrupt):
        keepers = [Keeper(config, console) for config in sites]
        for keeper in keepers:
            stack.enter_context(closing(keeper.triggers))
        asyncio.run(_serve(keepers, host, port, console))


def _check(sites: Sequence[Config]) -> None:
    if len({config.listen for config in sites}) > 1:
        raise UsageError("One server has one address: put `listen` above the [[site]] tables.")
    if len({config.site.name for config in sites}) < len(sites):
        raise UsageError("One site is configured twice, and a webhook could not tell the two apart.")
    for config in sites:
        if config.dry_run:
            raise UsageError("The server has no dry run: remove the dry_run setting, or use `indexwhen run`.")
        notifiers(config)


def _address(listen: str) -> tuple[str, int]:
    found = _ADDRESS.fullmatch(listen)
    if not found or int(found["port"]) > 65535:
        raise UsageError(f"--listen must be HOST:PORT, such as 127.0.0.1:8787, and not {listen!r}.")
    return found["v6"] or found["host"] or "127.0.0.1", int(found["port"])


async def _serve(keepers: Sequence[Keeper], host: str, port: int, console: Console) -> None:
    stopped = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        with suppress(NotImplementedError):  # On Windows.
            asyncio.get_running_loop().add_signal_handler(number, stopped.set)
    logging.getLogger("aiohttp.server").addFilter(_is_own_fault)
    # Signatures cover the bytes that were sent.
    runner = web.AppRunner(Routes(keepers).application(), access_log=None, auto_decompress=False, shutdown_timeout=2)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, host, port, backlog=_BACKLOG).start()
        except (OSError, UnicodeError) as error:
            code = getattr(error, "errno", None) or 0  # The resolver's codes are below zero.
            why = os.strerror(code) if code > 0 else "no such host"
            raise UsageError(f"The server cannot listen on {host}:{port} ({why}): choose another --listen.") from None
        _greet(keepers, f"http://{f'[{host}]' if ':' in host else host}:{runner.addresses[0][1]}", console)
        turns = asyncio.Semaphore(_RUNS_AT_ONCE)
        async with asyncio.TaskGroup() as group:
            keeping = [group.create_task(keeper.keep(turns)) for keeper in keepers]
            await stopped.wait()
            for task in keeping:
                task.cancel()
    finally:
        await runner.cleanup()
    console.say("stopped", None, "Stopped. What is unfinished goes on at the next start.")


def _is_own_fault(record: logging.LogRecord) -> bool:
    """aiohttp's report of a malformed request quotes it, tokens and all."""
    return not (record.exc_info and isinstance(record.exc_info[1], HttpProcessingError | web.RequestPayloadError))


def _greet(keepers: Sequence[Keeper], url: str, console: Console) -> None:
    console.say("listening", None, f"Listening on {url}", url=url)
    for keeper in keepers:
        if keeper.config.webhook_secret:
            path = f"/hooks/SENDER/{keeper.name}" if len(keepers) > 1 else "/hooks/SENDER"
            console.say("ready", keeper.name, f"Webhooks go to {url}{path}")
        elif not keeper.config.every:
            message = "Warning: no hook is accepted and nothing is scheduled: set INDEXWHEN_WEBHOOK_SECRET or --every."
            console.say("warning", keeper.name, message)
