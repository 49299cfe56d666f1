"""Check the key file as a search engine will, and name the cause of a fault."""

import asyncio
from contextlib import suppress

from w3lib.encoding import read_bom

from indexwhen.crawler.fetching import replies
from indexwhen.crawler.fetching.failures import FetchError
from indexwhen.crawler.fetching.fetcher import Fetcher
from indexwhen.pipelines.delivery.indexnow_client import check_key_file
from indexwhen.pipelines.delivery.protocol import KEY
from indexwhen.pipelines.running.job import Job
from indexwhen.pipelines.values.site import origin_of
from indexwhen.setup.checks import FAILED, OK, Check

_PUBLISH = (
    "Deploy the key file that `indexwhen init` wrote, so that it answers at that address; *** stands for the key."
)


async def check_key(job: Job, fetcher: Fetcher, pages: list[str]) -> list[Check]:
    account = job.account
    if account is None or account.key is None:
        cure = f"Make one with `indexwhen init {job.site.url}`, or put yours in the `key` setting."
        return [Check("key file", FAILED, "There is no key, so changes would only wait in the outbox.", cure)]
    checks = []
    # Each of http, https, with `www.` and without needs to answer for its own pages.
    for page in {origin_of(url): url for url in pages or [job.site.url]}.values():
        url = account.key_url(page)
        if fault := await asyncio.to_thread(check_key_file, account, page):
            checks.append(await _diagnose(fetcher, url, fault.message))
        else:
            checks.append(Check("key file", OK, f"{url} holds the key."))
    if outside := [url for url in pages if not account.covers(url)]:
        message = f"The key file covers only its own folder: {len(outside):,} pages are outside, such as {outside[0]}"
        cure = "Publish it in a folder above all pages, and change `key_location`; at the root, remove that setting."
        checks.append(Check("key scope", FAILED, message, cure))
    elif pages:
        checks.append(Check("key scope", OK, "The key file's folder covers every listed page."))
    return checks


async def _diagnose(fetcher: Fetcher, url: str, fault: str) -> Check:
    with suppress(FetchError):
        response = await fetcher.fetch(url, allowed=fetcher.config.site.has_host)
        if replies.is_challenge(response) or response.status in (401, 403):
            message, cure = f"is refused: {replies.refusal(response)}", "Open it to everyone: engines have no login."
        elif response.status == 200:
            message, cure = _wrong_content(response.body, str(fetcher.config.key))
        elif onward := replies.location(response):
            message, cure = f"redirects to {onward}", "Serve it on the site's own host, with no redirect."
        else:
            message, cure = f"answers {response.status}", _PUBLISH
        return Check("key file", FAILED, f"{url} {message}.", cure)
    return Check("key file", FAILED, fault, _PUBLISH)


def _wrong_content(body: bytes, key: str) -> tuple[str, str]:
    text = body.decode("utf-8-sig", "replace").strip()
    if read_bom(body)[0] not in (None, "utf-8") or b"\0" in body:
        return "is saved as UTF-16 or UTF-32, and engines read UTF-8", "Save it again as UTF-8."
    if text == key:
        return "answers only with this machine's login", "Open it to everyone: engines have no login."
    if text.startswith("<"):
        return "answers with a web page, as the site may do for any unknown address", _PUBLISH
    if KEY.fullmatch(text):
        return "holds another key", "Make the file and the `key` setting agree, in letter case too."
    cause = "holds more than the key" if key in text else "does not hold the key" if text else "is empty"
    return cause, "Put the key in the file, and nothing else."
