"""Several sites in one indexwhen.toml, under `run` and under `serve`."""

import json
import threading

import pytest

from tests.rig import KEY, Reply, Rig, page
from tests.serving import PATIENCE, SECRET, Served, signed, until

OTHER_KEY, OTHER_SECRET = "0f0f0f0f-other-key", "another-sites-secret"


@pytest.fixture
def other(rig):
    """A second site, with its own key, secret and rules."""
    with Rig(rig.folder) as other:
        rig.fill(3)
        other.pages = {f"/docs/p{number}": page(f"Chapter {number}.", f"Title {number}") for number in range(3)}
        other.files = {f"/{OTHER_KEY}.txt": OTHER_KEY}
        (rig.folder / "indexwhen.toml").write_text(f"""
            state = "state"
            endpoint = "{rig.endpoint.url}/indexnow"

            [[site]]
            url = "{rig.url}"
            key = "{KEY}"
            webhook_secret = "{SECRET}"

            [[site]]
            url = "{other.url}/docs/"
            key = "{OTHER_KEY}"
            webhook_secret = "{OTHER_SECRET}"
            exclude = ["/docs/p2"]
        """)
        yield other


def submissions(rig):
    bodies = [json.loads(request.body) for request in rig.endpoint.requests]
    return {body["key"]: body["urlList"] for body in bodies}


def test_run_does_them_side_by_side_each_by_its_own_key_and_rules(rig, other):
    both = threading.Barrier(2, timeout=PATIENCE)  # Neither site answers until the other has been asked.
    rig.files["/robots.txt"] = other.files["/robots.txt"] = lambda request: f"# {both.wait()}"
    assert rig.cli("run").code == 0

    rig.edit("/p2")
    other.edit("/docs/p1", "/docs/p2")
    assert rig.cli("run").code == 0
    assert submissions(rig) == {KEY: [f"{rig.url}/p2"], OTHER_KEY: [f"{other.url}/docs/p1"]}


def test_one_site_failing_does_not_stop_the_rest(rig, other):
    rig.cli("run")
    (rig.state / f"127.0.0.1_{rig.site.server_port}.sqlite3").write_text("damaged")
    other.edit("/docs/p1")
    result = rig.cli("run", "--json")
    assert (result.code, [site["exit_code"] for site in result.json["sites"]]) == (1, [1, 0])
    assert submissions(rig) == {OTHER_KEY: [f"{other.url}/docs/p1"]}


def test_a_hook_names_its_site_and_needs_that_sites_secret(rig, other):
    rig.files["/sitemap.xml"] = Reply(status=404)
    name, address = f"127.0.0.1_{other.site.server_port}_docs", f"127.0.0.1:{other.site.server_port}/docs/"
    with Served(rig, "--settle", "1s", arguments=[], secret="") as server:
        assert ("baseline", 1) in server.finished(2)
        headers = signed("generic", b"", OTHER_SECRET)
        assert server.post("generic", headers=headers)[0] == 404
        assert server.post(f"generic/{name}", headers=signed("generic", b"")) == (401, "refused")
        until(lambda: server.health["sites"][name]["last_success"])
        other.edit("/docs/p1")
        assert server.post(f"generic/{name}", headers=headers) == (200, "accepted")
        assert server.post(f"generic/{address}", headers=headers) == (200, "repeated")
        until(lambda: rig.accepted)
        assert [site["last_exit_code"] for site in server.health["sites"].values()] == [1, 0]
    assert submissions(rig) == {OTHER_KEY: [f"{other.url}/docs/p1"]}
    assert [each["site"] for each in server.events("started") if each["reason"] == "deploy"] == [name]
