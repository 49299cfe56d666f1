"""Which pages each CMS's payloads name, and what is stored of them."""

import hmac
import json
import time
from contextlib import closing

import pytest

from indexwhen.config.options import Config
from indexwhen.pipelines.store.triggers import PageEvent, Stage
from indexwhen.pipelines.values.site import Site
from indexwhen.server.hook import Hook, Ignored, PagesNamed
from indexwhen.server.looks import due_pages
from indexwhen.server.printing import Output
from indexwhen.server.schedule import RunKind
from indexwhen.server.senders import SENDERS, announced
from indexwhen.server.served_site import ServedSite
from tests.serving import SECRET, signed

SHOP = "https://shop.example"


@pytest.fixture
def served(tmp_path):
    served = ServedSite(Config(url=Site(f"{SHOP}/"), state=tmp_path), Output(as_json=False))
    with closing(served.triggers):
        yield served


def named(served, sender, payload, topic=""):
    """The pages that are then due, each with whether it brings in the sitemap. They are taken as looked at."""
    hook = Hook({"x-wc-webhook-topic": topic, "x-shopify-topic": topic}, json.dumps(payload).encode())
    news = announced(SENDERS[sender], hook, served.config)
    if isinstance(news, Ignored):
        return None
    served.trigger(sender, news._replace(events=served.own_pages(news.events)))
    due = served.triggers.named_pages(0, 100)
    served.triggers.looked(dict.fromkeys(due))
    return {each.page.removeprefix(SHOP): bool(each.relist) for each in due}


def test_woocommerce(served):
    def product(event, slug, status="publish", **more):
        link = f"{SHOP}/product/{slug}/" if status == "publish" else f"{SHOP}/?post_type=product&p=7"
        payload = {"id": 7, "slug": slug, "status": status, "permalink": link} | more
        return named(served, "woocommerce", payload, f"product.{event}")

    assert product("created", "jug") == {"/product/jug/": True}
    assert product("updated", "jug") == {"/product/jug/": False}
    variation = {"id": 8, "type": "variation", "permalink": f"{SHOP}/product/jug/?attribute_pa_size=2&attribute_x=1"}
    assert product("updated", "jug-2", **variation) == {"/product/jug/": False}
    assert product("updated", "ewer") == {"/product/jug/": True, "/product/ewer/": True}
    assert named(served, "woocommerce", {"id": 7}, "product.deleted") == {"/product/ewer/": True}
    assert product("updated", "ewer", "draft") == {"/product/ewer/": True, "*/ewer": True}
    assert named(served, "woocommerce", {"id": 99}, "product.deleted") == {"": True}
    assert named(served, "woocommerce", {"id": 7, "permalink": f"{SHOP}/order/7"}, "order.created") is None


def test_ghost(served):
    def post(current, previous, kind="post"):
        return named(served, "ghost", {kind: {"current": current, "previous": previous}})

    live = {"id": "a1", "slug": "kiln", "status": "published", "url": f"{SHOP}/kiln/"}
    draft = live | {"status": "draft", "url": f"{SHOP}/p/1234/"}
    assert post(draft, {"title": "Old"}) is None
    assert post(live, {"status": "draft"}) == {"/kiln/": True}
    assert post(live, {"title": "Old"}, "page") == {"/kiln/": False}
    assert post(live | {"id": "b2"}, {"slug": "oven"}) == {"/kiln/": True, "*/oven": True}
    assert post(draft, {"status": "published"}) == {"/kiln/": True, "*/kiln": True}
    assert post({}, {"slug": "глина", "status": "published"}) == {"*/%D0%B3%D0%BB%D0%B8%D0%BD%D0%B0": True}
    assert post({}, {"slug": "never-out", "status": "draft"}) is None
    assert post({"id": "t", "url": f"{SHOP}/tag/clay/"}, {}, "tag") == {"/tag/clay/": False}
    assert post({"id": "m", "email": "a@b.example"}, {}, "member") is None


def test_shopify(served):
    assert named(served, "shopify", {"id": 1, "handle": "jug"}, "products/update") == {"*/jug": False}
    assert named(served, "shopify", {"id": 1, "handle": "all"}, "collections/create") == {"*/all": True}
    renamed = named(served, "shopify", {"id": 1, "handle": "ewer"}, "products/update")
    assert renamed == {"*/jug": True, "*/ewer": True}
    assert named(served, "shopify", {"id": 1}, "products/delete") == {"*/ewer": True}
    assert named(served, "shopify", {"id": 1}, "orders/create") is None


def test_webflow(served):
    def event(kind, payload):
        return named(served, "webflow", {"triggerType": kind, "payload": payload})

    jug, cup = ({"id": slug, "fieldData": {"slug": slug}} for slug in ("jug", "cup"))
    assert event("collection_item_changed", jug) == {"*/jug": False}
    assert event("collection_item_published", {"items": [jug, cup]}) == {"*/jug": False, "*/cup": False}
    assert event("collection_item_deleted", {"id": "cup"}) == {"*/cup": True}
    assert event("page_metadata_updated", {"pageId": "p", "publishedPath": "/about"}) == {"/about": False}
    assert event("form_submission", {"name": "Contact"}) is None


def test_a_payload_chooses_only_among_the_sites_own_pages(served):
    strangers = ["https://other.example/a", "//other.example/b", f"{SHOP}.other.example/", f"{SHOP}@other.example/"]
    junk = ["file:///a", "", "/\ud800", "*/\ud800", "/" + "x" * 3000]
    own = ["/a#top", "http://www.shop.example/b", "c d"]
    pages = named(served, "generic", {"urls": strangers + junk + own})
    assert set(pages) == {"/a", "http://www.shop.example/b", "/c%20d"}
    assert (served.check_now("https://other.example/"), served.check_now(f"{SHOP}/a")) == (False, True)


@pytest.mark.parametrize("sender", ["woocommerce", "ghost", "shopify", "webflow"])
def test_a_signature_covers_the_body_and_needs_the_secret(sender):
    headers = {name.lower(): value for name, value in signed(sender, b"{}").items()}
    is_signed = SENDERS[sender].is_signed
    assert is_signed(Hook(headers, b"{}"), SECRET)
    assert not is_signed(Hook(headers, b"{} "), SECRET)
    assert not is_signed(Hook(headers, b"{}"), "another")
    for junk in ("", "\udcff", "sha256=, t=", "9" * 5000, "²"):
        assert not is_signed(Hook(dict.fromkeys(headers, junk), b"{}"), SECRET)


def test_the_senders_other_ways_of_signing(monkeypatch):
    older = f"sha256={hmac.digest(SECRET.encode(), b'{}', 'sha256').hex()}, t=1600000000000"
    assert SENDERS["ghost"].is_signed(Hook({"x-ghost-signature": older}, b"{}"), SECRET)
    events = {name.lower().removeprefix("x-"): value for name, value in signed("shopify", b"{}").items()}
    assert SENDERS["shopify"].is_signed(Hook(events, b"{}"), SECRET)
    hook = Hook({name.lower(): value for name, value in signed("webflow", b"{}").items()}, b"{}")
    monkeypatch.setattr("indexwhen.server.senders.webflow.time", lambda: time.time() + 301)
    assert not SENDERS["webflow"].is_signed(hook, SECRET)


def test_a_page_that_is_named_during_its_run_is_due_again(served):
    triggers, news = served.triggers, PagesNamed((PageEvent("/a"), PageEvent("/b")))
    served.trigger("generic", news)
    running, pending = triggers.named_pages(0, 10), triggers.pending(Stage.PAGES_RUN)
    served.trigger("generic", PagesNamed(news.events[:1]))
    triggers.looked(dict.fromkeys(running, (1, time.time() + 1e9)))
    triggers.advance(pending.newest, [Stage.PAGES_RUN], Stage.NOTHING, time.time())
    assert [each.page for each in triggers.named_pages(0, 10)] == ["/a"]
    assert triggers.pending(Stage.PAGES_RUN).hooks == {"generic": 1}
    triggers.rewind(time.time(), 3000)
    assert [each.page for each in triggers.named_pages(time.time(), 10)] == ["/a", "/b"]


def test_a_run_of_named_pages_shows_its_failure_and_hides_none(served):
    def shown(crawl, pages):
        served.last_crawl, served.last_pages_run = crawl, pages
        return served.last_exit_code

    assert [shown((1, 0), (2, 1)), shown((1, 1), (2, 0)), shown((3, 0), (2, 1))] == [1, 1, 0]


def test_a_few_late_looks_go_along_with_the_first_ones(served):
    served.triggers.add_pages("generic", None, [PageEvent(f"/{number}") for number in range(300)], 1)
    served.triggers.looked(dict.fromkeys(served.triggers.named_pages(0, 300), (1, 1000)))
    served.triggers.add_pages("generic", None, [PageEvent("/new")], 1)
    assert [each.page for each in due_pages(served.triggers, RunKind.PAGES, 1010)] == ["/new"]
    assert len(due_pages(served.triggers, RunKind.PAGES, 1040)) == 21


def test_urls_are_read_in_any_encoding_of_json_and_broken_ones_start_no_crawl():
    def read(body):
        return announced(SENDERS["generic"], Hook({}, body), Config())

    for encoding in ("utf-8", "utf-8-sig", "utf-16"):
        assert read('{"urls":\r\n["/é"]}'.encode(encoding)) == PagesNamed((PageEvent("/é"),))
    for body in (b"{urls: [/a]}", b'\'{"urls": ["/a"]}\'', b'{"urls": ["/a"', b"urls=/a", b'{"urls": [1]}'):
        assert read(body).is_mistake
