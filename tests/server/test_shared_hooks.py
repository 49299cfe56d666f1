"""One hook for pages in several places."""

import json

from tests.rig import KEY, Rig, page
from tests.serving import SECRET, Served, signed, until


def test_urls_find_their_own_sites_among_those_with_the_secret(rig, tmp_path):
    with Rig(tmp_path) as french, Rig(tmp_path) as stranger:
        sites = {rig: SECRET, french: SECRET, stranger: "another secret"}
        tables = (f'[[site]]\nurl = "{each.url}"\nwebhook_secret = "{secret}"\n' for each, secret in sites.items())
        shared = f'key = "{KEY}"\nendpoint = "{rig.endpoint.url}"\nresend_after = 0\n'
        (tmp_path / "indexwhen.toml").write_text(shared + "".join(tables))
        for each in sites:
            each.fill(3)
        assert rig.cli("run").code == 0
        with Served(rig, arguments=[], secret="") as server:
            for number, address in enumerate(("generic", f"generic/{rig.url.removeprefix('http://')}")):
                for each in sites:
                    each.edit(f"/p{number}")
                urls = [f"{each.url}/p{number}" for each in sites]
                body = json.dumps({"urls": urls}).encode()
                assert server.post(address, body, signed("generic", body, "wrong")) == (401, "refused")
                assert server.post(address, body, signed("generic", body)) == (200, "accepted")
                until(lambda: len(rig.accepted) == 2)
                assert {rig.accepted.pop(), rig.accepted.pop()} == {*urls[:2]}
            assert server.name(f"{stranger.url}/p0") == (200, "ignored")
            assert server.deploy()[0] == 404


def test_a_shopify_product_is_checked_in_every_market(rig):
    paths = ["/en-ca/products/jug", "/fr/products/jug", "/products/jug"]
    rig.fill(5)
    rig.pages |= {path: page(f"The jug at {path}.", path) for path in paths}
    rig.run()
    rig.edit(*paths)
    with Served(rig) as server:
        body = b'{"id": 7, "handle": "jug"}'
        server.post("shopify", body, signed("shopify", body) | {"X-Shopify-Topic": "products/update"})
        until(lambda: len(rig.accepted) == 3)
    assert sorted(rig.accepted) == [rig.url + path for path in paths]
