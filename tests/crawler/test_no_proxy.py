"""The crawl and delivery read `no_proxy` alike."""

import pytest

from indexwhen.pipelines.values.proxies import bypasses_proxy


@pytest.mark.parametrize(
    ("entry", "url", "is_direct"),
    [
        ("example.com:443", "https://www.example.com/a", True),
        ("example.com:8080", "https://example.com/a", False),
        ("a.test, 10.0.0.0/8", "http://10.1.2.3:81/", True),
        ("10.0.0.0/8", "http://11.1.2.3/", False),
        ("fd00::/8", "http://[fd00::1]/", True),
        ("[::1]:81", "http://[::1]:81/", True),
        ("*", "http://example.com/", True),
        (".example.com", "http://notexample.com/", False),
    ],
)
def test_forms(monkeypatch, entry, url, is_direct):
    monkeypatch.setenv("no_proxy", entry)
    assert bypasses_proxy(url) == is_direct


def test_a_run_reaches_the_ports_that_are_named(known):
    known.edit("/p1")
    ports = ",".join(each.removeprefix("http://") for each in (known.url, known.endpoint.url))
    assert known.run(env={"no_proxy": ports}).sent == ["/p1"]
