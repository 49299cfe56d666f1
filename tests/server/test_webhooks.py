"""What the running server makes of each sender's deliveries."""

import gzip
import json
import socket
import time
from datetime import datetime
from hashlib import sha256
from urllib.parse import urlencode
from uuid import uuid4

import pytest
from hypothesis import given
from hypothesis import strategies as st

from indexwhen.config.options import Config
from indexwhen.pipelines.values.site import Site
from indexwhen.server.hook import Deploy, Hook, Ignored
from indexwhen.server.routes import MAX_BODY
from indexwhen.server.senders import SENDERS, announced, is_authentic
from tests.rig import Rig
from tests.serving import SECRET, Served, jws, signed, standard, until

REPOSITORY = {"repository": {"full_name": "acme/site"}}
JOB = {"status": "success", "environment": {"name": "live", "action": "start", "deployment_tier": "production"}}

# Each is a live deploy. The first word is the sender, and GitHub's second is its event.
LIVE = {
    "github deployment_status": REPOSITORY
    | {"deployment_status": {"state": "success"}, "deployment": {"environment": "production"}},
    "github page_build": REPOSITORY | {"build": {"status": "built"}},
    "github workflow_run": REPOSITORY
    | {
        "action": "completed",
        "workflow_run": {
            "name": "Deploy",
            "path": ".github/workflows/site.yml",
            "event": "push",
            "head_branch": "main",
            "conclusion": "success",
            "head_repository": {"full_name": "acme/site"},
        },
    },
    "gitlab deployment": {
        "object_kind": "deployment",
        "status": "success",
        "environment": "live",
        "environment_tier": "production",
        "project": {"id": 7, "path_with_namespace": "acme/site"},
    },
    "gitlab pipeline": {
        "object_kind": "pipeline",
        "object_attributes": {"ref": "main", "status": "success"},
        "builds": [{"status": "success", "environment": None}, JOB],
    },
    "netlify deploy": {"id": "UNIQUE", "site_id": "s1", "state": "ready", "context": "production"},
    "vercel promoted": {"id": "UNIQUE", "type": "deployment.promoted", "payload": {"project": {"id": "prj_1"}}},
    "vercel succeeded": {"id": "UNIQUE", "type": "deployment.succeeded", "payload": {"target": "production"}},
    "cloudflare pages": {
        "alert_type": "pages_event_alert",
        "ts": "UNIQUE",
        "data": {"project_name": "site", "event": "EVENT_DEPLOYMENT_SUCCESS", "environment": "ENVIRONMENT_PRODUCTION"},
    },
    "cloudflare workers": {
        "type": "cf.workersBuilds.worker.build.succeeded",
        "payload": {"buildUuid": "UNIQUE", "buildTriggerMetadata": {"branch": "main"}},
    },
    "render deploy": {"type": "deploy_ended", "data": {"serviceId": "srv-1", "status": "succeeded"}},
    "webflow publish": {"triggerType": "site_publish", "payload": {"publishedOn": "UNIQUE", "domains": ["a.example"]}},
    "generic curl": {},
}


def delivery(name, place=None, value=None):
    """The sender, body and event header of a live deploy, with the value at one dotted place replaced."""
    sender, event = name.split()
    payload = target = json.loads(json.dumps(LIVE[name]).replace("UNIQUE", str(uuid4())))
    if place:
        *above, last = place.split(".")
        for step in above:
            target = target[step]
        target[last] = value
    return sender, json.dumps(payload).encode(), {"x-github-event": event}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """Its triggers never settle, so that they can be counted."""
    with Rig(tmp_path_factory.mktemp("hooks")) as rig:
        rig.fill(1)
        with Served(rig, "--settle", "1d") as server:
            server.finished(1)
            yield server


@pytest.mark.parametrize("name", LIVE)
def test_a_signed_deploy_is_taken_once_and_an_unsigned_one_never(server, name):
    sender, body, event = delivery(name)
    before, headers = server.site["waiting_triggers"], signed(sender, body) | event

    assert server.post(sender, body, event) == (401, "refused")
    assert server.post(sender, body, signed(sender, body, "whsec_b3RoZXIh") | event) == (401, "refused")
    for junk in ("", "\xff\xfe", "v1,", "a.b.c"):
        assert server.post(sender, body, dict.fromkeys(headers, junk)) == (401, "refused")
    assert server.site["waiting_triggers"] == before

    assert server.post(sender, body, headers) == (200, "accepted")
    assert server.post(sender, body, headers) == (200, "repeated")
    assert server.site["waiting_triggers"] == before + 1


@pytest.mark.parametrize("name", ["github page_build", "netlify deploy", "vercel promoted", "render deploy"])
def test_a_signature_covers_the_body(server, name):
    sender, body, event = delivery(name)
    assert server.post(sender, body + b" ", signed(sender, body) | event) == (401, "refused")


@pytest.mark.parametrize(
    ("name", "place", "value", "result"),
    [
        ("github deployment_status", "deployment.environment", "Production", "accepted"),
        ("github deployment_status", "deployment.environment", "GitHub-Pages", "accepted"),
        ("github deployment_status", "deployment.environment", "Production – shop", "accepted"),
        ("github deployment_status", "deployment.environment", "shop (Production)", "accepted"),
        ("github deployment_status", "deployment.environment", "Preview", "ignored"),
        ("github deployment_status", "deployment.environment", "Preview – production-notes", "ignored"),
        ("github deployment_status", "deployment.environment", "pre-production", "ignored"),
        ("github workflow_run", "workflow_run.head_branch", "gh-pages", "accepted"),
        ("github workflow_run", "workflow_run.head_branch", "v2.1.0", "accepted"),
        ("github workflow_run", "workflow_run.head_branch", "vendor-update", "ignored"),
        ("gitlab pipeline", "object_attributes", {"status": "success", "ref": "spring", "tag": True}, "accepted"),
        ("gitlab pipeline", "builds", [{"name": "publish-docs", "status": "success"}], "accepted"),
        ("gitlab pipeline", "builds", [{"name": "publish-docs", "status": "manual"}], "ignored"),
        ("gitlab pipeline", "builds", [{"name": "unit tests", "status": "success"}], "ignored"),
        ("gitlab pipeline", "builds", [{"name": "build", "status": "success"}, JOB | {"status": "manual"}], "ignored"),
        ("webflow publish", "payload.domains", ["shop.webflow.io"], "ignored"),
        ("github deployment_status", "deployment_status.state", "failure", "ignored"),
        ("github deployment_status", "deployment_status.state", "in_progress", "ignored"),
        ("github page_build", "build.status", "errored", "ignored"),
        ("github workflow_run", "action", "requested", "ignored"),
        ("github workflow_run", "workflow_run.conclusion", "failure", "ignored"),
        ("github workflow_run", "workflow_run.name", "Lint", "ignored"),
        ("github workflow_run", "workflow_run.head_branch", "draft", "ignored"),
        ("github workflow_run", "workflow_run.event", "pull_request", "ignored"),
        ("github workflow_run", "workflow_run.head_repository.full_name", "fork/site", "ignored"),
        ("gitlab deployment", "status", "running", "ignored"),
        ("gitlab deployment", "environment_tier", "staging", "ignored"),
        ("gitlab deployment", "object_kind", "push", "ignored"),
        ("gitlab pipeline", "object_attributes.status", "failed", "ignored"),
        ("gitlab pipeline", "object_attributes.ref", "draft", "ignored"),
        ("gitlab pipeline", "builds", [JOB | {"status": "skipped"}], "ignored"),
        ("gitlab pipeline", "builds", [JOB | {"environment": {"name": "production", "action": "stop"}}], "ignored"),
        ("gitlab pipeline", "builds", [{"name": "pages", "status": "success"}], "accepted"),
        ("netlify deploy", "context", "deploy-preview", "ignored"),
        ("netlify deploy", "state", "error", "ignored"),
        ("vercel succeeded", "payload.target", None, "ignored"),
        ("vercel succeeded", "payload.target", "staging", "ignored"),
        ("vercel succeeded", "type", "deployment.error", "ignored"),
        ("cloudflare pages", "data.event", "EVENT_DEPLOYMENT_FAILED", "ignored"),
        ("cloudflare pages", "data.environment", "ENVIRONMENT_PREVIEW", "ignored"),
        ("cloudflare pages", "alert_type", "billing_usage_alert", "ignored"),
        ("cloudflare pages", "alert_type", None, "accepted"),
        ("cloudflare pages", "data", None, "accepted"),
        ("cloudflare workers", "type", "cf.workersBuilds.worker.build.failed", "ignored"),
        ("cloudflare workers", "payload.buildTriggerMetadata.branch", "draft", "ignored"),
        ("render deploy", "data.status", "failed", "ignored"),
        ("render deploy", "data.serviceName", "site PR #12", "ignored"),
        ("render deploy", "type", "build_ended", "ignored"),
    ],
)
def test_only_a_live_deploy_starts_anything(server, name, place, value, result):
    sender, body, event = delivery(name, place, value)
    before = server.site["waiting_triggers"]
    assert server.post(sender, body, signed(sender, body) | event) == (200, result)
    assert server.site["waiting_triggers"] == before + (result == "accepted")


@pytest.mark.parametrize("sender", sorted(SENDERS.keys() - {"generic"}))
def test_pings_and_signed_nonsense_are_ignored(server, sender):
    for body in (b'{"zen": "Hello.", "text": "A test."}', b"", b"[]", b"\xff", b"payload=", b"[" * 100_000):
        assert server.post(sender, body, signed(sender, body) | {"X-GitHub-Event": "ping"}) == (200, "ignored")


def test_github_may_send_a_form(server):
    _, payload, event = delivery("github deployment_status")
    body = urlencode({"payload": payload}).encode()
    assert server.post("github", body, signed("github", body) | event) == (200, "accepted")


def test_gitlab_may_sign_and_a_stale_signature_is_refused(server):
    _, body, _ = delivery("gitlab deployment")
    assert server.post("gitlab", body, standard(body, SECRET, "old", int(time.time()) - 3600)) == (401, "refused")
    assert server.post("gitlab", body, standard(body, SECRET, "new", int(time.time()))) == (200, "accepted")


def test_netlify_needs_its_own_issuer_and_algorithm_and_a_rollback_is_no_repeat(server):
    _, body, _ = delivery("netlify deploy")
    claims = {"iss": "netlify", "sha256": sha256(body).hexdigest()}
    for token in (jws(claims, algorithm="none"), jws(claims | {"iss": "other"}), jws({"iss": "netlify"})):
        assert server.post("netlify", body, {"X-Webhook-Signature": token}) == (401, "refused")
    restored = json.dumps(json.loads(body) | {"published_at": "2026-02-01T00:00:00Z"}).encode()
    for each in (body, restored):
        assert server.post("netlify", each, signed("netlify", each)) == (200, "accepted")


def test_a_line_of_curl_is_never_a_repeat(server):
    for _ in range(2):
        assert server.post("generic", headers={"Authorization": f"bearer {SECRET}"}) == (200, "accepted")


def test_an_oversized_body_is_refused_however_it_is_sent(server):
    headers = signed("generic", b"")
    assert server.post("generic", b"x" * MAX_BODY, signed("generic", b"")) == (200, "accepted")
    assert server.post("generic", b"x" * (MAX_BODY + 1), headers) == (413, "oversized")
    assert server.post("generic", iter([b"x" * 100_000] * 30), headers) == (413, "oversized")
    assert server.post("generic", None, headers | {"Content-Length": "9" * 11}) == (413, "oversized")
    packed = gzip.compress(b"x" * 10 * MAX_BODY)
    assert server.post("vercel", packed, signed("vercel", packed) | {"Content-Encoding": "gzip"}) == (200, "ignored")


def test_wrong_addresses_and_broken_requests_leave_no_trace_of_their_text(server):
    assert server.post("jenkins")[0] == 404
    assert server.post("generic/other.example", headers=signed("generic", b""))[0] == 404
    assert server.post("generic/%5B%00", headers=signed("generic", b""))[0] == 404
    assert server.request("GET", "/hooks/generic")[0] == 405
    start = b"POST /hooks/generic HTTP/1.1\r\nHost: x\r\n"
    for rest in (
        b"Private words\r\n\r\n",
        b"Transfer-Encoding: chunked\r\n\r\nPrivate words\r\n",
        b"Content-Length: 99\r\n\r\nPrivate words",
    ):
        with socket.create_connection(server.address) as connection:
            connection.sendall(start + rest)
            connection.shutdown(socket.SHUT_WR)
            assert b" 200 " not in connection.recv(1000)
    until(lambda: "did not arrive whole" in server.output)
    assert not [word for word in ("Private", "Traceback", SECRET, "acme") if word in server.output]


def test_without_a_secret_no_hook_is_accepted(known):
    with Served(known, secret="") as server:
        for name in LIVE:
            sender, body, event = delivery(name)
            assert server.post(sender, body, signed(sender, body, "") | event) == (401, "refused")
        assert "INDEXWHEN_WEBHOOK_SECRET" in server.output
        assert server.site["waiting_triggers"] == 0


@pytest.mark.parametrize(
    ("name", "settings", "is_live"),
    [
        ("github page_build", {"project": "Acme/Site"}, True),
        ("github page_build", {"project": "acme/other"}, False),
        ("github workflow_run", {"workflow": ("site.yml",)}, True),
        ("github workflow_run", {"workflow": ("Publish",)}, False),
        ("github workflow_run", {"branch": ("live",)}, False),
        ("gitlab deployment", {"environment": ("live",), "project": "7"}, True),
        ("gitlab deployment", {"environment": ("staging",)}, False),
        ("gitlab deployment", {"environment": ("LI*",)}, True),
        ("github workflow_run", {"branch": ("release/*", "ma?n")}, True),
        ("netlify deploy", {"project": "s2"}, False),
        ("vercel promoted", {"project": "prj_1"}, True),
        ("vercel promoted", {"project": "prj_2"}, False),
        ("cloudflare pages", {"project": "other"}, False),
        ("render deploy", {"project": "srv-1"}, True),
        ("render deploy", {"project": "srv-2"}, False),
        ("generic curl", {"project": "any"}, True),
    ],
)
def test_settings_choose_what_is_live(name, settings, is_live):
    sender, body, event = delivery(name)
    assert isinstance(announced(SENDERS[sender], Hook(event, body), Config(**settings)), Deploy) == is_live


@pytest.mark.parametrize(
    ("name", "place", "value"),
    [
        ("github deployment_status", "deployment.sha", "abc123"),
        ("github page_build", "build.commit", "abc123"),
        ("github workflow_run", "workflow_run.head_sha", "abc123"),
        ("gitlab deployment", "commit_url", "https://git.example/acme/site/-/commit/abc123"),
        ("gitlab pipeline", "object_attributes.sha", "abc123"),
        ("netlify deploy", "commit_ref", "abc123"),
        ("netlify deploy", "id", "abc123"),
        ("vercel promoted", "payload.deployment", {"id": "dpl_1", "meta": {"githubCommitSha": "abc123"}}),
        ("cloudflare workers", "payload.buildTriggerMetadata.commitHash", "abc123"),
        ("render deploy", "data.id", "abc123"),
        ("generic curl", "deploy", "abc123"),
    ],
)
def test_a_deploy_names_its_commit(name, place, value):
    sender, body, event = delivery(name, place, value)
    assert announced(SENDERS[sender], Hook(event, body), Config()).commit == "abc123"


def test_several_secrets_may_be_listed_but_a_short_part_of_one_is_none():
    def passes(secret, setting):
        return is_authentic(SENDERS["generic"], Hook({"authorization": f"Bearer {secret}"}, b""), setting)

    assert passes("a" * 20, f"{'a' * 20}, {'b' * 32}")
    assert passes("b" * 32, f"{'a' * 20}, {'b' * 32}")
    assert passes(f"a,{'b' * 32}", f"a,{'b' * 32}")
    assert not passes("a", f"a,{'b' * 32}")
    assert not passes("", f",{'b' * 32}")


@given(
    st.sampled_from([(name, place) for name, payload in LIVE.items() for place in payload]),
    st.recursive(st.none() | st.floats() | st.integers() | st.text(), lambda inner: st.lists(inner, max_size=2)),
)
def test_a_payload_of_any_shape_has_an_answer(where, value):
    sender, body, event = delivery(*where, value)
    assert isinstance(
        announced(SENDERS[sender], Hook(event, body), Config(url=Site("https://a.example/"), project="x")),
        Deploy | Ignored,
    )


def test_githubs_published_vector(known):
    signature = "sha256=757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17"
    with Served(known, secret="It's a Secret to Everybody") as server:
        assert server.post("github", b"Hello, World!", {"X-Hub-Signature-256": signature}) == (200, "ignored")
        assert server.post("github", b"Hello, World?", {"X-Hub-Signature-256": signature}) == (401, "refused")
        # This secret is not base64, as a Standard Webhooks one would be.
        assert server.post("render", b"{}", signed("render", b"{}")) == (401, "refused")


@pytest.mark.parametrize("sender", ["render", "gitlab"])
def test_standard_webhooks_published_vector(sender, monkeypatch):
    class Then(datetime):
        @classmethod
        def now(cls, tz=None):
            return datetime.fromtimestamp(1614265330, tz)

    headers = {
        "webhook-id": "msg_p5jXN8AQM9LWM0D4loKWxJek",
        "webhook-timestamp": "1614265330",
        "webhook-signature": "v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE=",
    }
    hook, secret = Hook(headers, b'{"test": 2432232314}'), "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw"
    assert not SENDERS[sender].is_signed(hook, secret)
    monkeypatch.setattr("standardwebhooks.webhooks.datetime", Then)
    assert SENDERS[sender].is_signed(hook, secret)
