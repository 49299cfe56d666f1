"""Start the server, and stop it."""

import asyncio
import logging
import re
import signal
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing, suppress

from aiohttp import web
from aiohttp.http import HttpProcessingError

from indexwhen.alerts import notifiers
from indexwhen.config.options import Config
from indexwhen.console.routes import link_alerts, mount
from indexwhen.pipelines.values.errors import UsageError
from indexwhen.server.connections import IDLE_SECONDS, Connections, listen
from indexwhen.server.printing import Output
from indexwhen.server.routes import Routes
from indexwhen.server.schedule import interval
from indexwhen.server.served_site import ServedSite
from indexwhen.server.site_runs import SiteRuns

_RUNS_AT_ONCE = 4
_ADDRESS = re.compile(r"(?:(?:\[(?P<v6>[^\]]+)\]|(?P<host>[\w.-]*)):)?(?P<port>[0-9]{1,5})", re.ASCII)


def serve_sites(sites: Sequence[Config], ready: Callable[[str], object] = str) -> None:
    """Until SIGINT or SIGTERM. `ready` is given the server's address once it listens."""
    _check(sites)
    host, port = _address(sites[0].listen)
    output = Output(as_json=sites[0].json)
    with ExitStack() as stack, suppress(KeyboardInterrupt):
        served_sites = [ServedSite(config, output) for config in sites]
        for served in served_sites:
            stack.enter_context(closing(served.triggers))
        asyncio.run(_serve(served_sites, host, port, output, ready))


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


async def _serve(
    served_sites: Sequence[ServedSite], host: str, port: int, output: Output, ready: Callable[[str], object]
) -> None:
    stopped = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        with suppress(NotImplementedError):  # On Windows.
            asyncio.get_running_loop().add_signal_handler(number, stopped.set)
    logging.getLogger("aiohttp.server").addFilter(_is_own_fault)
    application, connections = Routes(served_sites).application(), Connections()
    has_console = mount(application, served_sites)
    application.middlewares.append(connections.note_use)
    # Signatures cover the bytes that were sent.
    runner = web.AppRunner(
        application, access_log=None, auto_decompress=False, shutdown_timeout=2, keepalive_timeout=IDLE_SECONDS
    )
    await runner.setup()
    assert runner.server
    try:
        listeners = await listen(host, port)
        url = f"http://{f'[{host}]' if ':' in host else host}:{listeners[0].getsockname()[1]}"
        link_alerts(served_sites, url)
        _greet(served_sites, url, output, has_console=has_console)
        ready(url)
        limits = asyncio.Semaphore(_RUNS_AT_ONCE), asyncio.Semaphore(_RUNS_AT_ONCE)
        async with asyncio.TaskGroup() as group:
            keeping = [group.create_task(connections.accept(listener, runner.server)) for listener in listeners]
            keeping += [group.create_task(SiteRuns(served).keep(*limits)) for served in served_sites]
            await stopped.wait()
            for task in keeping:
                task.cancel()
    finally:
        await runner.cleanup()
    output.say("stopped", None, "Stopped. What is unfinished goes on at the next start.")


def _is_own_fault(record: logging.LogRecord) -> bool:
    """aiohttp's report of a malformed request quotes it, tokens and all."""
    return not (record.exc_info and isinstance(record.exc_info[1], HttpProcessingError | web.RequestPayloadError))


def _greet(served_sites: Sequence[ServedSite], url: str, output: Output, *, has_console: bool) -> None:
    output.say("listening", None, f"Listening on {url}", url=url)
    if has_console:
        output.say("console", None, f"The console is at {url}/")
    for served in served_sites:
        if served.config.webhook_secret:
            path = f"/hooks/SENDER/{served.name}" if len(served_sites) > 1 else "/hooks/SENDER"
            output.say("ready", served.name, f"Webhooks go to {url}{path}")
        elif not (interval(served.config) or served.config.console_password):
            message = "Warning: no hook is accepted and nothing is scheduled: set INDEXWHEN_WEBHOOK_SECRET or --every."
            output.say("warning", served.name, message)
