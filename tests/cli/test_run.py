"""The main job from end to end, and what it prints."""

import os
import pty
import re
from contextlib import suppress

from tests.rig import KEY, ROOT, Reply, Rig, page


def snapshot(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_a_baseline_a_rebuild_and_then_an_edit_an_addition_and_a_deletion(rig):
    rig.fill(5)
    first = rig.run()
    assert re.fullmatch(
        r"\S+: 5 pages in [\d.]+ s: 5 baseline\nThis is the baseline, so nothing was sent.*\n", first.out
    )

    rig.pages = {path: body.replace("</head>", "<script>build(2)</script></head>") for path, body in rig.pages.items()}
    rebuild = rig.run("--json").json
    assert (rebuild["bytes_changed"], rebuild["counts"]["unchanged"], rig.endpoint.requests) == (5, 5, [])

    rig.edit("/p1")
    rig.pages["/new"] = page("Something new.")
    del rig.pages["/p4"]
    third = rig.run()
    assert (third.sent, third.err) == (["/new", "/p1", "/p4"], "")
    assert f'{rig.url}/p1  changed: "More." was added' in third.out
    assert third.out.endswith("Sent 3 URLs.\n")
    assert rig.run().sent == []


def test_json_is_one_object_that_names_the_urls(known):
    known.edit("/p2")
    result = known.run("--json").json
    url = f"{known.url}/p2"
    assert (result["changed"], result["sent"], result["exit_code"], result["run"]) == ([url], [url], 0, 2)
    assert result["reasons"][url].startswith("changed: ")

    misuse = known.run("--json", "--timeout", "soon", code=2).json
    assert (misuse["exit_code"], len(misuse["problems"])) == (2, 1)


def test_quiet_speaks_only_when_something_needs_attention(known):
    known.edit("/p0")
    known.pages["/dead"] = Reply("", 404)
    result = known.run("--quiet")
    assert (result.sent, result.out, result.err) == (["/p0"], "", "")

    known.files["/sitemap.xml"] = "<urlset><url>"
    result = known.run("--quiet", code=1)
    assert result.out == ""
    assert result.err.startswith(f"{known.url}/: Error: The sitemap")


def test_a_dry_run_changes_nothing(rig):
    rig.fill(3)
    rig.run("--dry-run")
    assert not rig.state.exists()
    rig.run()
    rig.edit("/p1")
    before = snapshot(rig.state)

    result = rig.run("--dry-run")

    assert f"{rig.url}/p1" in result.out
    assert "Dry run: 1 URL would be sent." in result.out
    assert (snapshot(rig.state), rig.endpoint.requests) == (before, [])
    assert rig.run().sent == ["/p1"]


def test_a_terminal_gets_a_progress_bar(rig):
    rig.fill(3)
    near, far = pty.openpty()
    process = rig.start("run", rig.url, *rig.flags, stdout=far, stderr=far, env={"TERM": "xterm", "COLUMNS": "120"})
    os.close(far)
    shown = b""
    with suppress(OSError), os.fdopen(near, "rb", buffering=0) as terminal:  # Linux ends a terminal with an error.
        while chunk := terminal.read(4096):
            shown += chunk
    assert process.wait() == 0
    assert "━" in shown.decode()
    assert "3 baseline" in shown.decode()


def test_a_sites_text_cannot_steer_the_terminal_and_the_key_is_never_shown(known):
    known.pages["/p0"] = page(f"Now \u202e\x1b[2J 日本語 and {KEY}.", "Page 0")
    known.endpoint_answer = lambda urls: Reply(f'{{"errorCode": "No {KEY}\\u001b[2J"}}', 403)
    refused = known.run(code=1, env={"PYTHONIOENCODING": "ascii"})
    del known.files[f"/{KEY}.txt"]
    missing = known.run("--json", code=1)

    assert f"{known.url}/***.txt answers 404" in missing.err
    for text in (refused.out, refused.err, missing.out, missing.err, next(known.state.glob("*.jsonl")).read_text()):
        assert not re.search(f"{KEY}|\x1b|\u202e", text)


def test_each_configured_site_is_run_and_one_failure_does_not_stop_the_rest(rig):
    with Rig(rig.folder) as empty:
        rig.fill(2)
        (rig.folder / "indexwhen.toml").write_text(f'[[site]]\nurl = "{empty.url}"\n[[site]]\nurl = "{rig.url}"\n')
        result = rig.cli("run", *rig.flags, "--json")
    assert result.code == result.json["exit_code"] == 1
    assert [(site["exit_code"], site["pages"]) for site in result.json["sites"]] == [(1, 0), (0, 2)]
    assert result.err.startswith(f"{empty.url}/: Error: No pages")


def test_scrapy_crawl_does_the_same_job_with_the_same_exit_codes(known):
    def crawl(**more):
        given = {"url": known.url, "state": known.state, "key": KEY, "endpoint": known.endpoint.url} | more
        arguments = [word for name, value in given.items() for word in ("-a", f"{name}={value}")]
        return known.cli("crawl", "site", *arguments, program="scrapy", cwd=ROOT)

    known.edit("/p3")
    result = crawl()
    assert (result.code, result.sent) == (0, ["/p3"])
    for stat in ("'outcome/changed': 1", "'outcome/unchanged': 4", "'outcome/removed': 0", "'indexnow/sent': 1"):
        assert stat in result.err
    assert not re.search(f"{KEY}|[Ll]istening on|WARNING:|ERROR:", result.err)

    result = crawl(resend_afer="1m")
    assert result.code == 2
    assert "Did you mean resend_after?" in result.err
    known.files["/sitemap.xml"] = "\n"
    assert crawl().code == 1


def test_the_demo_measures_its_own_story(rig):
    result = rig.cli("demo")
    assert (result.code, result.err) == (0, "")
    assert "105 baseline" in result.out
    assert "The bytes of 105 pages changed. The endpoint received 0 URLs." in result.out
    assert "The endpoint received 3 URLs." in result.out
    edited = re.findall(r"^  http://[\d.:]+(\S+)  changed", result.out, re.M)
    assert sorted(edited) == ["/about/", "/guides/watering/", "/seeds/early-pea/"]
    assert not (rig.folder / "xdg-state").exists()
