"""A loopback site and IndexNow endpoint, and the real `indexwhen` command to run against them."""

import json
import os
import re
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from xml.sax.saxutils import escape

from tests.warm import WarmProcess

KEY = "5f1c9e0b7a3d4c28b6e1f0a9d8c7b6a5"
BIN = Path(sys.executable).parent
ROOT = Path(__file__).parent.parent

# The user's settings, and what tells of a CI job, in which the suite itself may be running.
_NOT_INHERITED = (
    "INDEXWHEN_",
    "GITHUB_",
    "GITLAB_",
    "CI_",
    "NETLIFY",
    "VERCEL",
    "CF_PAGES",
    "WORKERS_CI",
    "RENDER",
    "CONTEXT",
    "COMMIT_REF",
    "DEPLOY_ID",
    "IS_PULL_REQUEST",
    "READTHEDOCS",
    "BITBUCKET_",
    "SYSTEM_PULLREQUEST",
)


def guarded_environment(home):
    """Every address but loopback goes to a proxy that is not there, so nothing can reach a real site."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith(_NOT_INHERITED)}
    kept = {name: value for name, value in kept.items() if not name.lower().endswith("_proxy")}
    kept.pop("PYTHONDONTWRITEBYTECODE", None)  # Or every command would compile the project again.
    proxies = dict.fromkeys(("http_proxy", "https_proxy"), "http://127.0.0.1:1") | {"no_proxy": "127.0.0.1,localhost"}
    folders = {
        "HOME": str(home),
        "XDG_STATE_HOME": str(home / "xdg-state"),
        "XDG_CONFIG_HOME": str(home / "xdg-config"),
    }
    return kept | proxies | folders | {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}


@dataclass
class Reply:
    body: object = b""  # Text, bytes, or an iterator of bytes that is streamed until it ends.
    status: int = 200
    headers: dict = field(default_factory=dict)  # A list as a value repeats the header.


@dataclass
class Request:
    method: str
    path: str
    headers: dict  # Names in lower case.
    body: bytes


class Server(ThreadingHTTPServer):
    """Answers each request with `answer(request)`, and keeps the requests."""

    request_queue_size = 256

    def __init__(self, answer, tls=None):
        super().__init__(("127.0.0.1", 0), Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.answer = answer
        self.requests = []
        self.url = f"http{'s' if tls else ''}://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        if not isinstance(sys.exception(), OSError):  # A client may hang up.
            super().handle_error(*_)


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        headers = {name.lower(): value for name, value in self.headers.items()}
        request = Request(self.command, self.path, headers, self.rfile.read(int(headers.get("content-length", 0))))
        self.server.requests.append(request)
        reply = self.server.answer(request)
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        framing = {"Content-Length": len(body)} if isinstance(body, bytes) else {"Connection": "close"}
        self.send_response(reply.status)
        for name, values in ({"Content-Type": "text/html; charset=utf-8"} | framing | reply.headers).items():
            for value in values if isinstance(values, list) else [values]:
                self.send_header(name, str(value))
        self.end_headers()
        with suppress(OSError):
            self.wfile.writelines([body] if isinstance(body, bytes) else body)

    do_POST = do_PUT = do_GET

    def log_message(self, *_):
        pass


def page(text, title="A page", head="", after=""):
    """`after` stands in the main landmark, behind the article."""
    body = text if text.startswith("<") else f"<p>{text}</p>"
    return (
        f"<!doctype html><html><head><title>{title}</title>{head}</head><body><nav><a href='/'>Home</a></nav>"
        f"<main><article><h1>{title}</h1>{body}</article>{after}</main><footer>The footer</footer></body></html>"
    )


def urlset(*urls):
    entries = "".join(f"<url><loc>{escape(url)}</loc></url>" for url in urls)
    return f'<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</urlset>'


def index(*urls):
    entries = "".join(f"<sitemap><loc>{escape(url)}</loc></sitemap>" for url in urls)
    return f'<sitemapindex xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</sitemapindex>'


@dataclass
class Result:
    code: int
    out: str
    err: str
    sent: list  # The paths that the endpoint accepted, sorted.

    @property
    def json(self):
        return json.loads(self.out)


class Rig:
    """`pages` are served and listed in /sitemap.xml; `files` are only served.

    A value of either is text, bytes, a `Reply`, or a function from a `Request` to one of those.
    """

    def __init__(self, folder, tls=None):
        self.folder = Path(folder)
        self.state = self.folder / "state"
        self.env = guarded_environment(self.folder)
        self.pages = {}
        self.files = {f"/{KEY}.txt": KEY}
        self.endpoint_answer = lambda urls: Reply()
        self.accepted = []
        self.site = Server(self._serve, tls)
        self.endpoint = Server(self._receive)
        self.url = self.site.url

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.site.__exit__()
        self.endpoint.__exit__()

    def fill(self, count):
        """Pages /p0, /p1 and so on, each with its own text."""
        self.pages |= {f"/p{number}": page(f"The text of page {number}.", f"Page {number}") for number in range(count)}

    def edit(self, *paths):
        for path in paths:
            self.pages[path] = self.pages[path].replace("</p>", " More.</p>", 1)

    @property
    def flags(self):
        return [
            "--state",
            self.state,
            "--key",
            KEY,
            "--endpoint",
            f"{self.endpoint.url}/indexnow",
            "--resend-after",
            "0",
        ]

    def start(self, *arguments, program="indexwhen", env=None, cwd=None, **options):
        command = [BIN / program, *map(str, arguments)]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        return subprocess.Popen(command, env=self.env | (env or {}), cwd=cwd or self.folder, **pipes | options)

    def start_warm(self, *arguments, env=None, cwd=None):
        env = {name: str(value) for name, value in (self.env | (env or {})).items()}
        return WarmProcess(list(map(str, arguments)), env, cwd or self.folder)

    def finish(self, process):
        try:
            out, err = process.communicate(timeout=120)
        finally:
            process.kill()
        assert not re.search(r"Traceback|\w+Warning: ", err), err
        sent, self.accepted = sorted(url.removeprefix(self.url) for url in self.accepted), []
        return Result(process.returncode, out, err, sent)

    def cli(self, *arguments, env=None, cwd=None, **options):
        """Whatever bears on the start of Python itself gets a new interpreter."""
        if options or any(name.startswith(("PYTHON", "LC_", "LANG", "TZ", "TMP", "SSL_")) for name in env or ()):
            return self.finish(self.start(*arguments, env=env, cwd=cwd, **options))
        return self.finish(self.start_warm(*arguments, env=env, cwd=cwd))

    def run(self, *flags, path="/", code=0, **options):
        """`indexwhen run` on the site. It must exit with `code`, unless that is None."""
        self.site.requests.clear()
        result = self.cli("run", self.url + path, *self.flags, *flags, **options)
        assert code is None or result.code == code, result
        return result

    def events(self, name=None):
        lines = [json.loads(line) for log in self.state.glob("*.jsonl") for line in log.read_text().splitlines()]
        return [line for line in lines if name in (None, line["event"])]

    def sql(self, statement, *values):
        """Tests move time by moving what the store remembers."""
        (store,) = self.state.glob("*.sqlite3")
        with closing(sqlite3.connect(store)) as db, db:
            return db.execute(statement, values).fetchall()

    def outcome(self, path):
        return self.sql("SELECT outcome FROM pages WHERE url = ?", self.url + path)[0][0]

    def _serve(self, request):
        answer = self.files.get(request.path, self.pages.get(request.path))
        if answer is None and request.path == "/sitemap.xml":
            answer = urlset(*(self.url + path for path in self.pages))
        if callable(answer):
            answer = answer(request)
        if answer is None:
            return Reply("<h1>Nothing here</h1>", 404)
        return answer if isinstance(answer, Reply) else Reply(answer)

    def _receive(self, request):
        urls = json.loads(request.body)["urlList"]
        reply = self.endpoint_answer(urls)
        if reply.status in (200, 202):
            self.accepted += urls
        return reply
