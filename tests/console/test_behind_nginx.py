"""The console under a folder of a real nginx, with TLS."""

import shutil
import socket
import subprocess
from contextlib import contextmanager, suppress

import pytest

from tests.console.using import PASSWORD, button, serve, shop, text
from tests.inbox import Inbox
from tests.rig import ROOT
from tests.serving import free_port, until

NGINX = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")


def listens(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
        return True


@contextmanager
def proxy(folder, port, upstream):
    """With the manual's own lines."""
    location = (ROOT / "docs/console.md").read_text().partition("```nginx")[2].partition("```")[0]
    certify = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=127.0.0.1 -keyout key.pem -out cert.pem"
    subprocess.run(certify.split(), cwd=folder, check=True, capture_output=True)
    scratch = "".join(f"{each}_temp_path {each};" for each in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    (folder / "nginx.conf").write_text(
        f"""daemon off; master_process off; pid nginx.pid; events {{}}
        http {{ access_log off; {scratch}
            server {{ listen 127.0.0.1:{port} ssl; ssl_certificate cert.pem; ssl_certificate_key key.pem;
                {location.replace("http://127.0.0.1:8787", upstream)} }} }}"""
    )
    with subprocess.Popen([NGINX, "-p", folder, "-c", folder / "nginx.conf", "-e", "stderr"]) as nginx:
        try:
            until(lambda: listens(port) or nginx.poll())
            yield
        finally:
            nginx.terminate()


@pytest.mark.skipif(not (NGINX and shutil.which("openssl")), reason="It needs nginx and openssl.")
def test_an_alerts_link_leads_through_the_login_to_its_answer(rig, browser):
    port = free_port()
    public = f"https://127.0.0.1:{port}/tools/indexwhen/"
    shop(rig, 12)
    rig.run()
    shop(rig, 12, posted=range(8))
    with (
        Inbox() as inbox,
        serve(rig, "--hold-max", "5", "--notify", inbox.notify, "--console-url", public) as server,
        proxy(rig.folder, port, server.url),
        browser.new_context(ignore_https_errors=True) as context,
    ):
        server.deploy()
        until(lambda: inbox.requests)
        (alert,), _ = inbox.take()
        shown, asked = context.new_page(), []
        shown.on("request", lambda request: asked.append(request.url))
        shown.goto(alert.splitlines()[-1])
        shown.get_by_label("Password").fill(PASSWORD)
        button(shown, "main", "Log in").click()
        assert "held on 8 pages" in text(shown, "li:focus")
        button(shown, ".held-changes", "Approve").click()
        assert "Approved: 8 URLs" in text(shown)
        until(lambda: len(rig.accepted) == 8)
        button(shown, "main", "Run now").click()
        shown.get_by_text("Finished.").wait_for()
        assert [(each["path"], each["secure"]) for each in context.cookies()] == [("/tools/indexwhen", True)]
        assert [url for url in asked if not url.startswith(public)] == []
