"""For tests of unattended use: the real `indexwhen serve`, each sender's way of signing, and a stand-in for cron."""

import base64
import hashlib
import hmac
import http.client
import json
import os
import re
import signal
import socket
import subprocess
import threading
import time
from uuid import uuid4

from tests.warm import WarmProcess

SECRET = "whsec_" + base64.b64encode(b"a secret that tests sign with...").decode()
PATIENCE = 90


def until(condition):
    """Wait for another process."""
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return found


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as spare:
        return spare.getsockname()[1]


def run_crontab(text, env=None):
    """Each line's command, as cron would run it. Gives what cron would mail."""
    variables = dict(re.findall(r"^(\w+)=(.*)", text, re.M))
    commands = re.findall(r"^[\d*](?:\S* ){5}(.*)", text, re.M)
    assert commands
    options = {"env": (env or os.environ) | variables, "capture_output": True, "text": True}
    results = [subprocess.run(["/bin/sh", "-c", command], **options) for command in commands]
    return "".join(result.stdout + result.stderr for result in results)


def signed(sender, body, secret=SECRET, delivery=None):
    """Headers, made from the senders' specifications and not with the libraries that the server uses."""
    key, delivery = secret.encode(), delivery or str(uuid4())
    in_base64, now = base64.b64encode(hmac.digest(key, body, "sha256")).decode(), str(int(time.time() * 1000))
    match sender:
        case "github":
            signature = hmac.digest(key, body, "sha256").hex()
            return {"X-Hub-Signature-256": f"sha256={signature}", "X-GitHub-Delivery": delivery}
        case "gitlab":
            return {"X-Gitlab-Token": secret, "Idempotency-Key": delivery}
        case "netlify":
            return {"X-Webhook-Signature": jws({"iss": "netlify", "sha256": hashlib.sha256(body).hexdigest()}, secret)}
        case "vercel":
            return {"X-Vercel-Signature": hmac.digest(key, body, "sha1").hex()}
        case "cloudflare":
            return {"Cf-Webhook-Auth": secret}
        case "render":
            return standard(body, secret, delivery, int(time.time()))
        case "woocommerce":
            return {"X-WC-Webhook-Signature": in_base64, "X-WC-Webhook-Delivery-ID": "shared by one second's events"}
        case "shopify":
            return {"X-Shopify-Hmac-SHA256": in_base64, "X-Shopify-Webhook-Id": delivery}
        case "ghost":
            return {"X-Ghost-Signature": f"sha256={hmac.digest(key, body + now.encode(), 'sha256').hex()}, t={now}"}
        case "webflow":
            signature = hmac.digest(key, f"{now}:".encode() + body, "sha256").hex()
            return {"X-Webflow-Signature": signature, "X-Webflow-Timestamp": now}
    return {"Authorization": f"Bearer {secret}", "Idempotency-Key": delivery}


def standard(body, secret, delivery, moment):
    digest = hmac.digest(base64.b64decode(secret[6:]), f"{delivery}.{moment}.".encode() + body, "sha256")
    signature = f"v1a,b3RoZXI= v1,{base64.b64encode(digest).decode()}"
    return {"Webhook-Id": delivery, "Webhook-Timestamp": str(moment), "Webhook-Signature": signature}


def jws(claims, secret=SECRET, algorithm="HS256"):
    def encode(data):
        return base64.urlsafe_b64encode(data).rstrip(b"=")

    head = b".".join(encode(json.dumps(part).encode()) for part in ({"alg": algorithm, "typ": "JWT"}, claims))
    return (head + b"." + encode(hmac.digest(secret.encode(), head, "sha256") if algorithm != "none" else b"")).decode()


class Gate:
    """A page that keeps a crawl waiting until the gate is opened."""

    def __init__(self, rig, path):
        self.reached, self.open, self.body = threading.Event(), threading.Event(), rig.pages[path]
        rig.files[path] = self

    def __call__(self, request):
        self.reached.set()
        self.open.wait(PATIENCE)
        return self.body


class Served:
    """With no `arguments`, it serves the rig's site."""

    def __init__(self, rig, *flags, arguments=None, secret=SECRET, env=None, **options):
        site = [rig.url, *rig.flags] if arguments is None else arguments
        usual = ["--json", "--listen", "127.0.0.1:0", "--settle", "0", "--recheck-after", "0"]
        command = list(map(str, ["serve", *site, *usual, *flags]))
        environment = rig.env | {"INDEXWHEN_WEBHOOK_SECRET": secret} | (env or {})
        reading, writing = os.pipe()
        with os.fdopen(writing, "w") as output:
            if options:
                self.process = rig.start(*command, env=environment, stdout=output, stderr=output, **options)
            else:
                self.process = WarmProcess(command, environment, rig.folder, output)
        self.lines, self._stdout = [], os.fdopen(reading)
        self._reader = threading.Thread(target=lambda: self.lines.extend(self._stdout), daemon=True)
        self._reader.start()
        assert until(lambda: self.lines)[0].startswith("{"), self.output
        self.url = json.loads(self.lines[0])["url"]
        self.address = ("127.0.0.1", int(self.url.rpartition(":")[2]))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()
        assert "Traceback" not in self.output, self.output

    def stop(self):
        """Returns once its children have gone too, since they share its output."""
        self.process.send_signal(signal.SIGTERM)
        self._reader.join(PATIENCE)
        assert not self._reader.is_alive(), "a process outlived the server"
        self._stdout.close()
        return self.process.wait()

    @property
    def output(self):
        return "".join(self.lines)

    def events(self, name):
        events = [json.loads(line) for line in list(self.lines) if line.startswith("{")]
        return [event for event in events if event["event"] == name]

    @property
    def started(self):
        return [event["reason"] for event in self.events("started")]

    def finished(self, count):
        """Waits for that many runs, and gives the reason and exit code of each."""
        until(lambda: len(self.events("finished")) >= count)
        return [(event["reason"], event["summary"]["exit_code"]) for event in self.events("finished")[:count]]

    def request(self, method, path, body=None, headers=None):
        connection = http.client.HTTPConnection(self.url.removeprefix("http://"), timeout=PATIENCE)
        try:
            connection.request(method, path, body, headers or {})
            reply = connection.getresponse()
            return reply.status, reply.read().decode()
        finally:
            connection.close()

    def post(self, path, body=b"", headers=None):
        status, text = self.request("POST", f"/hooks/{path}", body, headers)
        return status, json.loads(text)["result"] if text.startswith("{") else text

    def deploy(self, delivery=None):
        return self.post("generic", headers=signed("generic", b"", delivery=delivery))

    def name(self, *urls):
        body = json.dumps({"urls": urls}).encode()
        return self.post("generic", body, signed("generic", body))

    @property
    def health(self):
        status, text = self.request("GET", "/healthz")
        assert status == 200
        return json.loads(text)

    @property
    def site(self):
        (site,) = self.health["sites"].values()
        return site
