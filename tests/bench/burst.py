"""1,000 webhooks while a crawl runs: `python -m tests.bench.burst [AT_ONCE...]`."""

import asyncio
import json
import sys
from statistics import median, quantiles
from time import perf_counter

from tests.bench.measure import heading, row
from tests.bench.sites import manual, nginx
from tests.rig import Rig
from tests.serving import Served, signed, until

DELIVERIES, PAGES = 1000, 3000
# Padded to the size of a real one.
BODY = json.dumps(
    {
        "deployment_status": {"state": "success"},
        "deployment": {"environment": "production"},
        "repository": {f"field_{number}": "x" * 80 for number in range(100)},
    }
).encode()


def request():
    headers = signed("github", BODY) | {"X-GitHub-Event": "deployment_status", "Content-Length": len(BODY)}
    lines = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
    return f"POST /hooks/github HTTP/1.1\r\nHost: 127.0.0.1\r\nConnection: close\r\n{lines}\r\n".encode() + BODY


async def burst(port, at_once):
    """Milliseconds for each delivery, on a connection of its own, from connecting to the end of the reply."""
    requests, times = [request() for _ in range(DELIVERIES)], []

    async def sender():
        while requests:
            data, began = requests.pop(), perf_counter()
            reader, writer = await asyncio.open_connection("127.0.0.1", port)
            writer.write(data)
            reply = await reader.read()
            times.append(1000 * (perf_counter() - began))
            writer.close()
            assert b'"accepted"' in reply, reply

    await asyncio.gather(*(sender() for _ in range(at_once)))
    return times


def scene(rig, url, at_once):
    with Served(rig, "--settle", "2s", "--recheck-after", "5s", arguments=[url, "--state", rig.state]) as server:
        runs = len(rig.events("run_started"))
        server.deploy()
        until(lambda: len(rig.events("run_started")) > runs)
        began = perf_counter()
        times = asyncio.run(burst(int(server.url.rpartition(":")[2]), at_once))
        seconds = perf_counter() - began
        assert not server.events("finished"), "the crawl ended before the burst"
        assert server.site["waiting_triggers"] == DELIVERIES + 1
        assert server.finished(3) == [("deploy", 0), ("deploy", 0), ("recheck", 0)]
    figures = (median(times), quantiles(times, n=100)[98], max(times))
    row(at_once, f"{DELIVERIES / seconds:,.0f}", *(f"{each:.1f} ms" for each in figures), ", ".join(server.started))


def main(widths):
    with nginx() as host, Rig(host.folder) as rig:
        host.deploy(manual(PAGES))
        assert rig.cli("run", host.url, "--state", rig.state).code == 0
        print(
            f"{DELIVERIES:,} signed GitHub deliveries of {len(BODY) / 1000:.0f} KB, during a crawl of {PAGES:,} pages.\n"
        )
        heading("At once", "A second", "Median", "99th percentile", "Slowest", "Runs, from the one under way")
        for at_once in widths:
            scene(rig, host.url, at_once)


if __name__ == "__main__":
    main(list(map(int, sys.argv[1:])) or [10, 50])
