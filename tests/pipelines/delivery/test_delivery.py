"""The outbox and each reply of IndexNow. A row leaves only when it is accepted."""

import ssl
from email.utils import formatdate
from threading import Event

import pytest
import trustme

from indexwhen.pipelines.delivery import web
from indexwhen.pipelines.store import open_store
from tests.post import Post
from tests.rig import KEY, Reply, Server, page

DAY = 86_400


@pytest.fixture
def post(rig):
    with open_store(rig.folder / "site.sqlite3") as store:
        post = Post(rig, store)
        post.queue("/a")
        yield post


def test_a_batch_is_what_the_protocol_asks_for(post):
    assert post.deliver().sent == [f"{post.rig.url}/a"]
    assert post.batches == [{"host": "127.0.0.1", "key": KEY, "urlList": [f"{post.rig.url}/a"]}]
    request = post.rig.endpoint.requests[0]
    assert (request.method, request.headers["content-type"]) == ("POST", "application/json; charset=utf-8")
    assert post.waiting == []


def test_202_is_accepted_and_recorded_as_pending(post):
    post.answer(202)
    assert post.deliver().exit_code == 0
    assert post.waiting == []
    assert post.store.db.execute("SELECT status, reply FROM submissions").fetchall() == [
        (202, "pending validation of the key")
    ]


def test_a_batch_has_one_host_and_at_most_ten_thousand_urls(post):
    post.queue(*(f"/{number}" for number in range(10_000)))
    with Server(lambda request: Reply(KEY)) as other:
        post.queue(f"{other.url}/b")
        post.deliver()
    assert sorted(len(batch["urlList"]) for batch in post.batches) == [1, 1, 10_000]
    assert [f"{other.url}/b"] in [batch["urlList"] for batch in post.batches]
    assert [request.path for request in other.requests] == [f"/{KEY}.txt"]


@pytest.mark.parametrize(
    ("status", "body", "code", "words"),
    [
        (400, '{"errorCode": "InvalidRequestParameters"}', 0, "refused"),
        (422, "", 0, "refused"),
        (403, '{"errorCode": "SiteVerificationNotCompleted"}', 0, "not yet verified"),
        (403, '{"errorCode": "UserForbiddedToAccessSite"}', 1, "UserForbiddedToAccessSite"),
        (403, "<h1>Forbidden</h1>", 1, "publish a new key"),
        (429, "[]", 0, "deferred"),
        (500, "null", 0, "deferred"),
        (503, b"\xff\x00", 0, "deferred"),
        (301, "", 1, "check the address"),
        (404, "", 1, "check the address"),
        (405, "", 1, "check the address"),
    ],
)
def test_any_other_reply_keeps_the_url_for_a_later_try(post, status, body, code, words):
    post.answer(status, body)
    summary = post.deliver()
    assert (summary.exit_code, summary.sent, post.waiting) == (code, [], ["/a"])
    assert words in " ".join(summary.warnings + summary.problems)

    post.answer(200)
    summary = post.deliver(after=59)
    assert (summary.exit_code, post.batches) == (code, [])
    assert "later try" in " ".join(summary.warnings + summary.problems)
    assert post.deliver(after=1).sent


def test_no_answer_in_time_keeps_the_url(post, monkeypatch):
    monkeypatch.setattr(web, "TIMEOUT", 0.2)
    released = Event()
    post.rig.endpoint_answer = lambda urls: released.wait(60) and Reply()
    summary = post.deliver()
    released.set()
    assert (summary.exit_code, post.waiting) == (0, ["/a"])
    assert "timed out" in summary.warnings[0]


def test_an_endless_reply_is_cut_short(post):
    post.rig.endpoint_answer = lambda urls: Reply(iter(lambda: b"x" * 1000, None))
    assert post.deliver().sent


def test_the_back_off_doubles_up_to_six_hours(post):
    post.answer(500)
    waits = [0]
    for _ in range(11):
        post.deliver(after=waits[-1])
        waits.append(post.store.outbox.next_due(600, now=post.now) - post.now)
    assert waits[1:] == [60, 120, 240, 480, 960, 1920, 3840, 7680, 15360, 21600, 21600]


@pytest.mark.parametrize("as_date", [False, True])
def test_retry_after_is_obeyed_also_for_later_changes(post, as_date):
    post.answer(429, **{"Retry-After": formatdate(post.now + 600, usegmt=True) if as_date else 600})
    post.deliver()
    post.answer(200)
    post.give_up("/a")
    post.queue("/b")
    assert "asked for a pause" in post.deliver(after=599).warnings[0]
    assert post.batches == []
    assert post.deliver(after=1).sent == [f"{post.rig.url}/b"]


@pytest.mark.parametrize("asked", ["999999999", "9" * 400, "Fri, 31 Dec 9999 23:59:59 GMT", str(DAY + 1), "-1"])
def test_an_absurd_retry_after_is_passed_over(post, asked):
    post.answer(429, **{"Retry-After": asked})
    post.deliver()
    post.answer(200)
    assert post.deliver(after=60).sent


@pytest.mark.parametrize("fast_by", [2 * DAY, 3650 * DAY])
@pytest.mark.parametrize("status", [200, 503])
def test_a_clock_that_once_ran_fast_blocks_nothing(post, status, fast_by):
    post.answer(status)
    post.deliver(after=fast_by, resend_after="10m")
    post.answer(200)
    assert post.store.outbox.next_due(600, now=post.now - fast_by) in (None, 0)
    summary = post.deliver("/a", after=-fast_by, resend_after="10m")
    assert (len(summary.sent), summary.warnings, summary.next_try) == (1, [], None)


def test_a_fix_follows_at_once_but_a_page_that_keeps_changing_is_spaced(post):
    sent = [bool(post.deliver("/a", after=after).sent) for after in (0, 60, 60, 479, 1, 599, 1, 1200, 1, 1)]
    assert sent == [True, True, False, False, True, False, True, True, True, False]


def test_a_page_that_is_back_after_its_removal_never_waits(post):
    post.settings = {"resend_after": "1h"}
    post.queue("/a", outcome="removed")
    post.deliver()
    post.queue("/a", outcome="added")
    assert post.deliver(after=60).sent
    assert not post.deliver("/a", after=60).sent


def test_a_private_authority_is_trusted_beside_the_public_ones(rig, monkeypatch):
    def server(authority):
        authority.issue_cert("127.0.0.1").configure_cert(context := ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER))
        return Server(lambda request: Reply(), context)

    private, public, unknown = trustme.CA(), trustme.CA(), trustme.CA()
    private.cert_pem.write_to_path(rig.folder / "private.pem")
    public.cert_pem.write_to_path(rig.folder / "public.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(rig.folder / "private.pem"))
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(rig.folder / "missing.pem"))
    monkeypatch.setattr(web, "DEFAULT_CA_BUNDLE_PATH", rig.folder / "public.pem")
    for authority, answer in ((private, "200"), (public, "200"), (unknown, "no answer (SSLError)")):
        with server(authority) as host, web.WebClient() as client:
            assert str(client.ask("POST", host.url)) == answer


def test_a_new_key_does_not_wait_out_the_old_ones_back_off(post):
    post.answer(403)
    post.deliver()
    post.answer(200)
    post.rig.files["/another-key.txt"] = "another-key"
    assert post.deliver(key="another-key").sent


def test_one_refused_url_does_not_block_the_rest(post):
    post.queue(*(f"/{number}" for number in range(500)))
    post.rig.endpoint_answer = lambda urls: Reply(status=422 if f"{post.rig.url}/250" in urls else 200)
    summary = post.deliver()
    assert (summary.exit_code, len(summary.sent), post.waiting) == (0, 500, ["/250"])
    assert len(post.batches) < 20
    assert f"refused {post.rig.url}/250 (422)" in summary.warnings[0]


def test_many_refused_urls_are_sifted_out_over_a_few_runs(post):
    paths = [f"/{number:03}" for number in range(300)]
    post.queue(*paths)
    bad = {post.rig.url + path for path in paths[::10]}
    post.rig.endpoint_answer = lambda urls: Reply(status=422 if bad.intersection(urls) else 200)
    for _ in range(5):
        post.deliver(after=600)
    assert post.waiting == paths[::10]


def test_an_endpoint_that_refuses_everything_is_not_hammered(post):
    post.queue(*(f"/{number}" for number in range(999)))
    post.answer(422)
    summary = post.deliver()
    assert (len(post.batches), len(post.waiting), len(summary.warnings)) == (60, 1000, 1)
    assert "refused every URL" in summary.problems[0]


@pytest.mark.parametrize(
    ("reply", "code", "words"),
    [
        (Reply("", 404), 1, "answers 404"),
        (Reply(page(f"Checking your browser for /{KEY}.txt")), 1, "does not hold just the key"),
        (Reply(""), 1, "does not hold just the key"),
        (Reply(f"{KEY}\r\n".encode("utf-16")), 1, "is saved as UTF-16"),
        (Reply("", 302, {"Location": f"/{KEY}.txt"}), 1, "answers 302"),
        (Reply("", 503), 0, "could not be checked"),
    ],
)
def test_nothing_is_posted_until_the_key_file_is_right(post, reply, code, words):
    post.rig.files[f"/{KEY}.txt"] = reply
    summary = post.deliver()
    (message,) = summary.problems + summary.warnings
    assert (summary.exit_code, post.batches) == (code, [])
    assert f"/***.txt {words}" in message

    post.rig.files[f"/{KEY}.txt"] = f"\ufeff{KEY}\r\n"
    assert post.deliver().sent


def test_runs_with_a_wrong_key_file_do_not_lengthen_the_back_off(post):
    del post.rig.files[f"/{KEY}.txt"]
    for _ in range(10):
        post.deliver()
    post.rig.files[f"/{KEY}.txt"] = KEY
    post.answer(403, '{"errorCode": "SiteVerificationNotCompleted"}')
    post.deliver()
    assert post.store.outbox.next_due(600) == post.now + 60


def test_a_key_file_covers_only_its_own_folder(post):
    post.rig.files["/keys/k.txt"] = KEY
    post.queue("/keys/inside", "/keys-beside")
    summary = post.deliver(key_location=f"{post.rig.url}/keys/k.txt")
    assert [(batch["keyLocation"], batch["urlList"]) for batch in post.batches] == [
        (f"{post.rig.url}/keys/k.txt", [f"{post.rig.url}/keys/inside"])
    ]
    assert "move it to the root" in summary.problems[0]
    assert len(post.deliver().sent) == 2


def test_three_edits_within_the_resend_gap_are_one_row_that_is_sent_later(known):
    gap = ("--resend-after", "10m")
    known.edit("/p0")
    assert known.run(*gap).sent == ["/p0"]
    known.edit("/p0")
    assert "The outbox keeps 1 URL, for a run after 20" in known.run(*gap).out
    known.edit("/p0", "/p1")
    assert known.run(*gap).sent == ["/p1"]
    known.sql("UPDATE deliveries SET at = at - 600")
    assert known.run(*gap).sent == ["/p0"]
    assert known.sql("SELECT * FROM outbox") == []


def test_without_a_key_changes_wait_for_one(known):
    known.edit("/p0")
    result = known.cli("run", known.url, "--state", known.state, "--endpoint", known.endpoint.url)
    assert (result.code, known.endpoint.requests) == (0, [])
    assert "There is no key" in result.err
    assert known.run().sent == ["/p0"]


def test_an_outbox_that_is_stuck_for_a_day_fails_and_its_cure_works(known):
    known.endpoint_answer = lambda urls: Reply(status=422)
    known.edit("/p0")
    known.run()
    known.sql("UPDATE outbox SET failing_since = failing_since - ?", DAY)
    error = known.run(code=1).err
    assert "stuck since" in error
    assert "indexwhen discard URL" in error
    assert "1 URL discarded" in known.cli("discard", f"{known.url}/p0", "--state", known.state).out
    assert known.run().err == ""


def test_a_web_page_that_answers_200_is_no_endpoint(known):
    known.edit("/p1")
    result = known.run("--endpoint", f"{known.url}/p0", code=1)
    assert "200 with a web page" in result.err
    assert "Sent 0 URLs" in result.out
    assert not known.cli("log", "--json", *known.flags).json["sites"][0]["submissions"][0]["accepted"]
    assert known.run().sent == ["/p1"]


@pytest.mark.parametrize(("had_key", "code"), [(True, 1), (False, 0)])
def test_a_key_that_went_missing_makes_the_outbox_stuck(rig, had_key, code):
    keyless = ("run", rig.url, "--state", rig.state, "--endpoint", rig.endpoint.url, "--quiet")
    rig.fill(3)
    rig.cli(*keyless, *(["--key", KEY] if had_key else []))
    rig.edit("/p1")
    assert rig.cli(*keyless).code == 0
    rig.sql("UPDATE outbox SET queued = queued - 90000")
    result = rig.cli(*keyless)
    assert (result.code, "--config" in result.err) == (code, had_key)
    assert rig.run().sent == ["/p1"]
