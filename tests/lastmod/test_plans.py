"""`stamp --plan` before a deploy and `submit --plan` after it, on machines that keep nothing."""

import json
import re
import shutil

import pytest

from indexwhen.lastmod.headers_file import closed_pages
from indexwhen.lastmod.plan_file import Plan, PlannedChange, read_plan, write_plan
from indexwhen.pipelines.reading.rules import Selectors
from indexwhen.pipelines.values.errors import UsageError
from indexwhen.pipelines.values.site import Site
from tests.builds import SITE, Pipeline, contents, dated_urlset, is_recent
from tests.rig import Reply
from tests.sites import post

NOINDEX = "<head><meta name=robots content=noindex>"


@pytest.fixture
def site(rig):
    """Deployed once, with an old date of its own on every page."""
    site = Pipeline(rig)
    site.build(dates={path: f"2021-03-{number + 10}" for number, path in enumerate(site.pages)})
    assert "first deploy" in site.stamp("--quiet", built=True).err
    site.first = site.deploy()
    return site


def moved(before, after):
    return sorted(path for path in after if after[path] != before.get(path))


def test_each_page_is_sent_once_it_is_live_and_never_before(rig, site):
    site.state = rig.state
    site.edit("/p1", "/p2")
    site.pages["/new"] = post(40)
    del site.pages["/p3"]
    assert '"More." was added' in site.stamp(env={"GITHUB_SHA": "c0ffee"}).out
    early = site.submit(code=1)
    assert (early.sent, re.findall(r"not live: http://[^/]+(.*)", early.err)) == ([], ["/new", "/p1", "/p2", "/p3"])

    site.special["/p2/"] = Reply(post(2).replace("</p>", " Neither the old text nor the new.</p>", 1))
    site.special["/p1/"] = Reply(site.pages["/p1"].replace("</h1>", "</h1><p>A line that the host adds.</p>"))
    site.deploy()
    assert site.submit(code=1).sent == ["/new", "/p1", "/p3"]
    del site.special["/p2/"]
    assert site.submit().sent == ["/p2"]
    assert site.submit().sent == []
    assert {event["deploy"] for event in rig.events("queued")} == {"c0ffee"}
    assert "never been run" not in rig.cli("status", "--state", rig.state).out


def test_an_edit_is_seen_on_a_page_that_the_host_rewrites(site):
    def serve():
        site.special["/p1/"] = Reply(site.pages["/p1"].replace("Ask Ann.", "Ask [name hidden]."))

    site.pages["/p1"] = site.pages["/p1"].replace("</p>", "</p><p>Ask Ann.</p>", 1)
    serve()
    site.edit("/p1")
    site.stamp()
    assert site.submit(code=1).sent == []
    site.deploy()
    serve()
    assert site.submit().sent == ["/p1"]


def test_a_headers_file_that_closes_the_site_stops_the_build(site):
    def stamp(*flags, code):
        (site.build() / "_headers").write_text("/*\n  X-Robots-Tag: noindex\n")
        return site.stamp(*flags, built=True, code=code)

    assert "_headers file marks 12 listed pages noindex" in stamp(code=1).err
    stamp("--no-hold", code=0)
    site.special |= {f"{path}/": Reply(html, headers={"X-Robots-Tag": "noindex"}) for path, html in site.pages.items()}
    stamp(code=0)


@pytest.mark.parametrize(
    ("text", "closed"),
    [
        ("# Staging\r\n/*\r\n\tx-robots-tag: none\r\n\tX-Robots-Tag: nosnippet", ["/", "/docs/a"]),
        ("/:folder/*\n  X-Robots-Tag: noindex", ["/docs/a"]),
        (f"{SITE}/*\n  X-Robots-Tag: noindex\n/docs/*\n  ! X-Robots-Tag", ["/"]),
        ("https://:project.pages.dev/*\n  X-Robots-Tag: noindex", []),
        ("/*\n  X-Robots-Tag: googlebot: noindex\n  # X-Robots-Tag: noindex", []),
    ],
)
def test_the_pages_that_a_headers_file_closes(text, closed):
    assert closed_pages(text, Site(f"{SITE}/"), [f"{SITE}/", f"{SITE}/docs/a"]) == [SITE + path for path in closed]


def test_it_waits_for_the_deploy_and_for_an_endpoint_that_fails_once(rig, site):
    site.edit("/p1")
    site.stamp()
    serve, replies = rig.site.answer, iter([Reply(status=503, headers={"Retry-After": "0"}), Reply()])

    def deploy_after_one_look(request):
        reply = serve(request)
        if request.path == "/p1/":
            site.deploy()
        return reply

    rig.site.answer, rig.endpoint_answer = deploy_after_one_look, lambda urls: next(replies)
    assert site.submit("--wait", "1m").sent == ["/p1"]


def test_with_no_state_each_change_goes_with_one_more_deploy(site):
    site.edit("/p1")
    del site.pages["/p3"]
    site.stamp()
    second = site.deploy()  # Its `submit` never ran.
    site.edit("/p2")
    site.stamp()
    assert moved(second, site.deploy()) == ["/p2"]
    key_file = site.special.popitem()
    assert site.submit(code=1).sent == []
    site.stamp()
    site.deploy()
    site.special.update([key_file])
    assert site.submit().sent == ["/p1", "/p2", "/p3"]
    site.stamp()
    site.deploy()
    assert site.submit().sent == []


def test_with_receipts_a_change_is_owed_until_it_is_sent_and_no_longer(rig, site):
    site.state = rig.state
    site.submit()
    for path in ("/p1", "/p2", "/p3"):
        site.edit(path)
        site.stamp()
        site.deploy()
    assert site.submit().sent == ["/p1", "/p2", "/p3"]
    site.edit("/p1", word="The fix.")
    site.stamp()
    site.deploy()
    assert site.submit().sent == ["/p1"]


def test_a_build_that_would_deindex_the_site_fails_and_its_mending_does_not(site):
    good = site.pages
    site.pages = {path: text.replace("<head>", NOINDEX) for path, text in good.items()}
    before = contents(site.build())
    assert "noindex" in site.stamp(built=True, code=1).err
    assert (contents(site.public), site.plan.exists()) == (before, False)

    for path, text in site.pages.items():
        site.special[f"{path}/"] = Reply(text)
    site.special["/robots.txt"] = Reply("User-agent: *\nDisallow: /")
    site.pages = good
    assert len(site.stamp("--hold-min", "5", "--json").json["plan"]) == 12
    assert site.dates == site.first


def test_a_wave_is_held_and_moves_no_date(site):
    site.pages = {path: post(number + 100) for number, path in enumerate(site.pages)}
    assert "12 changes held" in site.stamp("--hold-min", "5", code=3).err
    assert site.dates == site.first
    held = site.plan.read_text()
    site.stamp("--hold-min", "5", "--no-hold")
    assert all(map(is_recent, site.deploy().values()))
    site.plan.write_text(held)
    assert site.submit(code=3).sent == []
    assert len(site.submit("--no-hold").sent) == 12


def test_a_preview_moves_no_date_sends_nothing_and_never_fails(rig, site):
    site.edit("/p1")
    before = contents(site.build())
    shown = site.stamp(built=True, env={"CONTEXT": "deploy-preview"})
    assert (f"{rig.url}/p1  changed" in shown.out, contents(site.public)) == (True, before)
    site.deploy()
    assert site.submit().sent == []
    site.special["/sitemap.xml"] = Reply(status=403)
    assert "would stop" in site.stamp(env={"GITHUB_EVENT_NAME": "pull_request"}).err


@pytest.mark.parametrize("status", [403, 200])
def test_a_site_that_is_down_is_no_first_deploy(rig, status):
    site = Pipeline(rig, 3)
    rig.site.answer = lambda request: Reply("<h1>Back soon</h1>", status)
    assert "could not be read" in site.stamp(code=1).err


def test_a_site_that_leads_every_page_to_a_notice_is_down(site):
    site.special |= {path: Reply(status=302, headers={"Location": "/p0"}) for path in site.pages if path != "/p0"}
    assert "For 11 of its pages, it redirects" in site.stamp(code=1).err


def test_a_lost_seal_and_old_copies_move_no_date_in_silence(rig, site):
    old_page, old_sitemap = site.pages["/p1"], (site.live / "sitemap.xml").read_text()
    site.edit("/p1")
    site.stamp()
    second = site.deploy()

    site.special["/p1/"] = Reply(old_page)
    assert "cache's old copy" in site.stamp("--quiet").err
    assert site.dates == second
    assert site.submit(code=1).sent == []

    del site.special["/p1/"]
    site.special["/sitemap.xml"] = Reply(re.sub("<!--.*?-->", "", (site.live / "sitemap.xml").read_text()))
    assert "lost its seal" in site.stamp("--quiet").err
    assert site.dates == second

    site.special |= {"/sitemap.xml": Reply(old_sitemap, headers={"Age": "90"}), "/p1/": Reply(old_page)}
    assert "from a cache" in site.stamp("--quiet").err
    serve, fresh = rig.site.answer, Reply((site.live / "sitemap.xml").read_text())
    rig.site.answer = lambda request: fresh if "?" in request.path else serve(request)
    site.stamp()
    assert site.dates == second

    del site.special["/p1/"]
    site.special["/sitemap.xml"] = Reply(old_sitemap)
    assert "sitemap is older" in site.stamp("--quiet").err
    assert (moved(site.first, site.dates), site.submit().sent) == (["/p1"], ["/p1"])


def test_a_page_that_moves_to_another_spelling_keeps_its_date_and_is_sent(rig, site):
    (site.build() / "p1/index.html").rename(site.public / "p1.html")
    (site.public / "sitemap.xml").write_text(
        dated_urlset(dict.fromkeys(site.pages.keys() ^ {"/p1", "/p1.html"}), rig.url)
    )
    site.stamp(built=True)
    assert site.deploy()["/p1.html"] == site.first["/p1"]
    assert "/p1.html" in site.submit().sent


def test_a_seal_of_the_first_release_is_read(rig):
    site, date = Pipeline(rig), "2024-01-02T03:04:05+00:00"
    sealed = dated_urlset(dict.fromkeys(site.pages, date), rig.url).replace(
        "<urlset", "<!-- Dated by indexwhen c50a8e56 -->\n<urlset"
    )
    (shutil.copytree(site.build(), site.live) / "sitemap.xml").write_text(sealed)
    assert (site.stamp("--quiet").err, set(site.dates.values())) == ("", {date})
    assert rig.cli("audit", rig.url).code == 0


def test_a_rollback_is_told_and_its_pages_are_sent_again(rig, site):
    site.state, pages = rig.state, site.pages
    shutil.copytree(site.live, rig.folder / "first")
    site.edit("/p1")
    site.stamp()
    site.deploy()
    site.submit()
    site.pages = pages
    assert "back to the version before" in site.stamp("--quiet").err
    site.live = rig.folder / "first"
    assert "rolled back" in site.stamp("--quiet").err
    assert (moved(site.first, site.deploy()), site.submit().sent) == (["/p1"], ["/p1"])


def test_pages_of_another_build_or_of_a_server_are_not_removed(rig, site):
    robots = f"Sitemap: {rig.url}/sitemap.xml\nSitemap: {rig.url}/docs/sitemap.xml\n"
    site.special |= {"/robots.txt": Reply(robots), "/docs/a": Reply(post(50)), "/rendered": Reply(post(51))}
    site.special["/docs/sitemap.xml"] = Reply(dated_urlset({"/docs/a": None}, rig.url))
    for _ in range(2):
        (site.build(dates={"/rendered": None}) / "robots.txt").write_text(robots)
        assert site.stamp("--json", built=True).json["plan"] == []
        site.deploy()


def test_a_live_site_with_no_sitemap_is_compared_by_the_pages_of_the_build(rig):
    site = Pipeline(rig, 4)
    shutil.copytree(site.build(), site.live, ignore=shutil.ignore_patterns("*.xml"))
    site.edit("/p1")
    (site.build() / "sitemap.xml").unlink()
    site.stamp("--url", rig.url, built=True)
    assert (moved({}, site.deploy()), site.submit().sent) == (["/p1/"], ["/p1/"])


def test_a_plan_for_another_site_is_refused(rig, site):
    assert "another site" in site.submit("--url", SITE, code=2).err
    assert "--wait must be" in site.submit("--wait", "soon", code=2).err


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("\n}", "", "Expecting"),
        ("indexwhen_plan", "other", "not a plan"),
        ('plan": 1', 'plan": 2', "another version"),
        (f"{SITE}/a", "https://other.example/a", "is not on"),
        ('"changed"', '"edited"', "neither added"),
        ('"at": 5', '"at": NaN', "`at`"),
        ('"held": false', '"held": "no"', "`held`"),
        ('"changes"', '"chances"', "`changes`"),
        ('"main"', '"main["', "selector"),
    ],
)
def test_a_damaged_plan_is_a_clear_error(tmp_path, old, new, words):
    plan = Plan(
        f"{SITE}/", 5, selectors=(Selectors(content="main"),), changes=[PlannedChange(f"{SITE}/a", "changed", "é", 5)]
    )
    write_plan(plan, file := tmp_path / "plan.json")
    text = file.read_text()
    file.write_text(json.dumps(json.loads(text), ensure_ascii=False), "utf-16")
    assert read_plan(file) == plan
    file.write_text(text.replace(old, new))
    with pytest.raises(UsageError, match=words):
        read_plan(file)


def test_a_released_wave_outlives_a_missed_submit_with_no_state(rig):
    pipeline = Pipeline(rig, 60)
    pipeline.stamp()
    pipeline.deploy()
    pipeline.edit(*pipeline.pages)
    pipeline.stamp(code=3)
    pipeline.deploy()
    pipeline.stamp("--no-hold")
    pipeline.deploy()
    pipeline.stamp()
    pipeline.deploy()
    assert pipeline.submit().sent == sorted(pipeline.pages)
