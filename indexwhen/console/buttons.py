"""What the console's buttons do. Each ends in a redirect, so that reloading repeats nothing."""

from time import time

from aiohttp import web

from indexwhen.console.links import page_link
from indexwhen.console.replies import Asked, redirect
from indexwhen.pipelines.errors import UsageError


async def check(asked: Asked) -> web.Response:
    served, now = asked.served, int(time())
    if not served.check_now(asked["url"]):
        raise UsageError("That page is not on this site.")
    return redirect(f"{page_link(served.name, asked['url'])}&after={now}")
