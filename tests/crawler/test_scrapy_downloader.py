"""Scrapy's own commands and downloader settings, from any folder with a copy of scrapy.cfg."""

import json
import shutil
from itertools import pairwise
from time import monotonic

import pytest

from tests.rig import KEY, ROOT, Reply, page

MIDDLEWARE = """
from scrapy.exceptions import IgnoreRequest

class Own:
    def process_request(self, request):
        request.headers["X-Own"] = "1"
        if request.url.endswith("/p4"):
            raise IgnoreRequest

    def process_response(self, request, response):
        return response.replace(body=response.text.replace("Noise.", "")) if "/p" in request.url else response
"""


@pytest.fixture
def scrapy(rig):
    shutil.copy(ROOT / "scrapy.cfg", rig.folder)
    return lambda *arguments, **env: rig.finish(rig.start(*arguments, program="scrapy", env=env))


def test_a_users_middleware_and_delay_apply_beside_ours(known, scrapy):
    (known.folder / "mine.py").write_text(MIDDLEWARE)
    known.edit("/p1", "/p4")
    known.pages["/p2"] = known.pages["/p2"].replace("</p>", "Noise.</p>")
    usual, times = known.site.answer, []
    known.site.requests.clear()
    known.site.answer = lambda request: times.append(monotonic()) or usual(request)
    given = {"url": known.url, "state": known.state, "key": KEY, "endpoint": known.endpoint.url, "auth": "ann:secret"}
    settings = {
        "DOWNLOADER_MIDDLEWARES": json.dumps({"mine.Own": 543}),
        "DOWNLOAD_DELAY": 0.05,
        "DOWNLOAD_DELAY_JITTER": 0,
    }
    result = scrapy(
        "crawl", "site", *(f"-a{k}={v}" for k, v in given.items()), *(f"-s{k}={v}" for k, v in settings.items())
    )
    assert (result.code, result.sent) == (0, ["/p1"])
    assert known.outcome("/p4") == "unknown"
    asked = [each for each in known.site.requests if KEY not in each.path]
    assert {"/robots.txt", "/sitemap.xml", "/p0"} < {each.path for each in asked}
    assert all({"x-own", "authorization"} <= each.headers.keys() for each in asked)
    assert not any("accept-language" in each.headers for each in asked)
    assert sum(b - a for a, b in pairwise(times[: len(asked)])) > 0.04 * (len(asked) - 2)
    assert "Warning" not in result.err


def test_fetch_and_shell_ask_as_a_run_does(rig, scrapy):
    rig.files = {"/old": Reply("", 301, {"Location": "/new"}), "/new": page("Here.", "Pots")}
    fetched = scrapy("fetch", f"{rig.url}/old", INDEXWHEN_URL=rig.url, INDEXWHEN_AUTH="ann:secret")
    assert (fetched.code, fetched.out.strip()) == (0, rig.files["/new"])
    assert all(
        "authorization" in each.headers and "indexwhen" in each.headers["user-agent"] for each in rig.site.requests
    )
    shown = scrapy("shell", f"{rig.url}/old", "-c", "response.css('h1::text').get()")
    assert (shown.code, shown.out.strip()) == (0, "Pots")


SUBCLASS = """
from indexwhen.pipelines.fingerprint import FingerprintPipeline

class Quiet(FingerprintPipeline):
    async def process_item(self, item):
        if getattr(item, "body", None):
            item.body = item.body.replace(b"Noise.", b"")
        return await super().process_item(item)
"""


def crawl(rig, scrapy, *settings):
    given = {"url": rig.url, "state": rig.state, "key": KEY, "endpoint": rig.endpoint.url}
    arguments = [word for name, value in given.items() for word in ("-a", f"{name}={value}")]
    return scrapy("crawl", "site", *arguments, *(word for each in settings for word in ("-s", each)))


def test_a_subclass_takes_the_place_of_our_pipeline(known, scrapy):
    (known.folder / "mine.py").write_text(SUBCLASS)
    known.edit("/p1")
    known.pages["/p2"] = known.pages["/p2"].replace("</p>", "Noise.</p>")
    assert crawl(known, scrapy, 'ITEM_PIPELINES={"mine.Quiet": 100}').sent == ["/p1"]


def test_scrapys_retries_and_sizes_apply_and_our_handler_stays(known, scrapy):
    known.pages |= {"/p1": Reply("Busy", 503), "/p2": page("Long. " * 2000)}
    known.site.requests.clear()
    result = crawl(known, scrapy, "RETRY_TIMES=0", "DOWNLOAD_MAXSIZE=5000", 'DOWNLOAD_HANDLERS={"s3": null}')
    assert (result.sent, [each.path for each in known.site.requests].count("/p1")) == ([], 1)
    assert "larger than" in known.cli("why", "/p2", "--state", known.state).out


@pytest.mark.parametrize(
    "setting", ["COOKIES_ENABLED=1", 'SPIDER_MIDDLEWARES={"scrapy.spidermiddlewares.depth.DepthMiddleware": 1}']
)
def test_a_setting_that_cannot_apply_is_refused_by_name(known, scrapy, setting):
    result = crawl(known, scrapy, setting)
    assert (result.code, f"setting {setting.partition('=')[0]} does not apply" in result.err) == (2, True)
