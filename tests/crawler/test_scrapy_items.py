"""A user's middleware, pipeline and feed, as the manual shows them."""

import json
import re
import shlex

import pytest

from tests.rig import KEY, ROOT, page


@pytest.fixture
def crawl(known):
    blocks = dict(re.findall(r"```(\w+)\n(.*?)```", (ROOT / "docs/scrapy.md").read_text(), re.S))
    (known.folder / "scrapy.cfg").write_text(blocks["ini"])
    (known.folder / "mine.py").write_text(blocks["python"])
    words = shlex.split(blocks["sh"].replace("\\\n", "").replace("https://example.com", known.url))
    settings = {"STATE": known.state, "KEY": KEY, "ENDPOINT": f"{known.endpoint.url}/indexnow"}
    env = {f"INDEXWHEN_{name}": str(value) for name, value in settings.items()}
    known.site.requests.clear()
    return lambda: known.finish(known.start(*words[1:], program=words[0], env=env))


def test_the_manuals_middleware_pipeline_and_feed(known, crawl):
    known.edit("/p1")
    known.pages["/drafts/a"] = page("Not yet.")
    result = crawl()
    assert (result.code, result.sent) == (0, ["/p1"])
    assert {each.headers.get("x-token") for each in known.site.requests if each.path in known.pages} == {"let-me-in"}
    items = [json.loads(line) for line in (known.folder / "changes.jsonl").read_text().splitlines()]
    assert sorted((each["url"][-2:], each["outcome"]) for each in items) == [
        (f"p{number}", "changed" if number == 1 else "unchanged") for number in range(5)
    ]
    assert {each["url"]: each["revision"] for each in items}.items() <= dict(
        known.sql("SELECT url, revision FROM pages")
    ).items()
    assert "'item_scraped_count': 5" in result.err
    assert [(each["url"], each["reason"]) for each in known.events("dropped")] == [
        (f"{known.url}/drafts/a", "it is a draft")
    ]
    assert known.run().sent == []


@pytest.mark.parametrize("slip", ["raise KeyError(", "return print("])
def test_a_pipeline_that_fails_loses_no_change(known, crawl, slip):
    file = known.folder / "mine.py"
    file.write_text(file.read_text().replace("raise DropItem(", slip))
    known.pages["/drafts/a"] = page("Not yet.")
    process = known.start
    known.start = lambda *words, **options: process(*words, "--nolog", **options)
    result = crawl()
    assert (result.code, result.sent, known.events("problem")[-1]["code"]) == (1, [], "pipeline_loss")
    assert known.run().sent == ["/drafts/a"]
