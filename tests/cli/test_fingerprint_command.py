"""`indexwhen fingerprint`, and the Python call behind it."""

from indexwhen import fingerprint
from tests.rig import Reply


def test_a_url_a_file_the_python_call_and_a_run_give_one_digest(known):
    url, html = f"{known.url}/p1", known.pages["/p1"]
    digest = fingerprint(html, url)
    (known.folder / "saved.html").write_text(html, "utf-16")

    shown = known.cli("fingerprint", url.removeprefix("http://"), *known.flags).out
    assert shown.startswith("Title: Page 1\n")
    assert "The text of page 1." in shown
    assert "The footer" not in shown
    assert shown.endswith(f"Fingerprint: {digest}\n")
    assert known.cli("fingerprint", "saved.html", "--url", url, "--json").json["fingerprint"] == digest
    assert known.sql("SELECT fingerprint FROM pages WHERE url = ?", url) == [(digest,)]


def test_a_page_with_nothing_to_read_has_no_fingerprint(rig):
    (rig.folder / "shell.html").write_text('<title>Shop</title><div id="app"></div>')
    result = rig.cli("fingerprint", "shell.html", "--json")
    assert (result.code, result.json["fingerprint"]) == (1, None)
    assert "nothing to read" in result.err


def test_a_page_that_cannot_be_had_gets_one_sentence(rig):
    rig.files["/private"] = Reply("", 401)
    for name, code, words in (("missing.html", 2, "No such file"), (f"{rig.url}/private", 1, "401")):
        result = rig.cli("fingerprint", name)
        assert (result.code, result.err.count("\n")) == (code, 1)
        assert words in result.err
